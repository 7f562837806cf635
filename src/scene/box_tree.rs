//! A bounding volume hierarchy, to find the boxes that touch another or that lie together.

use super::Aabb;

/// In a heap of overlapping things, only this many are visited.
const MOST_NEIGHBOURS: usize = 200;

struct Node {
    bounds: Aabb,
    /// The first node that is not below this one.
    end: usize,
    /// The box's number, in a leaf.
    number: Option<u32>,
}

/// Numbered boxes. Each node comes just before those below it.
pub struct BoxTree(Vec<Node>);

impl BoxTree {
    pub fn new(boxes: impl Iterator<Item = Aabb>) -> Self {
        let mut tree = Self(Vec::new());
        tree.add(&mut Vec::from_iter(boxes.zip(0..)));
        tree
    }

    fn add(&mut self, boxes: &mut [(Aabb, u32)]) {
        let (at, end) = (self.0.len(), self.0.len() + (2 * boxes.len()).saturating_sub(1));
        match *boxes {
            [] => {}
            [(bounds, number)] => self.0.push(Node { bounds, end, number: Some(number) }),
            _ => {
                self.0.push(Node { bounds: Aabb::default(), end, number: None });
                halves(boxes).into_iter().for_each(|half| self.add(half));
                let first = &self.0[at + 1];
                self.0[at].bounds = first.bounds.union(self.0[first.end].bounds);
            }
        }
    }

    /// The numbers of those that touch a box.
    pub fn near(&self, bounds: Aabb) -> impl Iterator<Item = usize> {
        let mut at = 0;
        let next = move || loop {
            let node = self.0.get(at)?;
            let touches = (node.bounds.min.cmple(bounds.max) & bounds.min.cmple(node.bounds.max)).all();
            at = if touches { at + 1 } else { node.end };
            if let (true, Some(number)) = (touches, node.number) {
                return Some(number as usize);
            }
        };
        std::iter::from_fn(next).take(MOST_NEIGHBOURS)
    }
}

/// The leaves of such a hierarchy, each with at most `most` things and the box around them.
pub fn leaves<T: Copy>(boxes: &mut [(Aabb, T)], most: usize) -> Vec<(Aabb, Vec<T>)> {
    match boxes.len() {
        0 => Vec::new(),
        count if count <= most => vec![(boxes.iter().map(|it| it.0).collect(), boxes.iter().map(|it| it.1).collect())],
        _ => halves(boxes).into_iter().flat_map(|half| leaves(half, most)).collect(),
    }
}

/// Halving by the side that varies most also parts large boxes from small ones.
fn halves<T>(boxes: &mut [(Aabb, T)]) -> [&mut [(Aabb, T)]; 2] {
    let lows = Aabb::around(boxes.iter().map(|(it, _)| it.min.into())).half_size();
    let highs = Aabb::around(boxes.iter().map(|(it, _)| it.max.into())).half_size();
    let by_high = highs.max_element() > lows.max_element();
    let (axis, half) = (if by_high { highs } else { lows }.max_position(), boxes.len() / 2);
    let side = |(it, _): &(Aabb, T)| if by_high { it.max[axis] } else { it.min[axis] };
    boxes.select_nth_unstable_by(half, |a, b| side(a).total_cmp(&side(b)));
    boxes.split_at_mut(half).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Vec3;

    #[test]
    fn it_finds_each_box_that_touches_and_no_other() {
        let mut random = fastrand::Rng::with_seed(5);
        let mut cube = || Aabb::around([Vec3::from([(); 3].map(|()| random.f32()))]).grown(0.2 * random.f32().powi(4));
        let mut found = 0;
        for count in [0, 1, 2, 3, 300] {
            let boxes: Vec<Aabb> = (0..count).map(|_| cube()).collect();
            let tree = BoxTree::new(boxes.iter().copied());
            for bounds in (0..100).map(|_| cube()) {
                let mut near: Vec<usize> = tree.near(bounds).collect();
                near.sort_unstable();
                assert_eq!(near, Vec::from_iter((0..count).filter(|&at| !boxes[at].intersection(bounds).is_empty())));
                found += near.len();
            }
        }
        assert!(found > 100);
    }

    #[test]
    fn leaves_hold_neighbours_and_lose_none() {
        let mut row = Vec::from_iter((0..16).map(|at| 7 * at % 16).map(|at| (Aabb::around([Vec3::X * at as f32]), at)));
        let spans = leaves(&mut row, 4).into_iter().map(|(bounds, own)| (bounds.min.x, bounds.max.x, own.len()));
        assert_eq!(Vec::from_iter(spans), [(0.0, 3.0, 4), (4.0, 7.0, 4), (8.0, 11.0, 4), (12.0, 15.0, 4)]);
    }
}
