//! A bounding volume hierarchy, to find the boxes that touch another.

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
        let lows = Aabb::around(boxes.iter().map(|(it, _)| it.min.into()));
        let highs = Aabb::around(boxes.iter().map(|(it, _)| it.max.into()));
        let (bounds, end) =
            (Aabb { min: lows.min, max: highs.max }, self.0.len() + (2 * boxes.len()).saturating_sub(1));
        match boxes {
            [] => {}
            [(_, number)] => self.0.push(Node { bounds, end, number: Some(*number) }),
            _ => {
                self.0.push(Node { bounds, end, number: None });
                // Halving by the side that varies most also parts large boxes from small ones.
                let by_high = highs.half_size().max_element() > lows.half_size().max_element();
                let (axis, half) = (if by_high { highs } else { lows }.half_size().max_position(), boxes.len() / 2);
                let side = |(it, _): &(Aabb, u32)| if by_high { it.max[axis] } else { it.min[axis] };
                boxes.select_nth_unstable_by(half, |a, b| side(a).total_cmp(&side(b)));
                <[_; 2]>::from(boxes.split_at_mut(half)).into_iter().for_each(|half| self.add(half));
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
}
