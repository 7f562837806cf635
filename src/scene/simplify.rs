//! A part's levels of detail.

use super::Aabb;
use super::mesh::{Attributes, Vertices, at_corners, face_normal, pack_color, renumber};
use glam::{Vec2, Vec3, Vec4};
use meshopt::{SimplifyOptions, SimplifyVertex, VertexDataAdapter};

/// A level with fewer triangles than this is not worth simplifying.
pub const FEWEST_TO_SIMPLIFY: usize = 96;
/// Above this many triangles each level halves the last. Below, finer steps cost little to make and fit a view better.
const DENSE: usize = 250_000;
/// The simplifier averages its error over an area, and the worst point strays further. Where it also weighs
/// attributes, they add about as much.
const WORST_OVER_MEAN_ERROR: f32 = 1.6;
/// In multiples of a level's error. A shorter move would not repay a copy of the vertex.
const LEAST_MOVE: f32 = 0.1;
/// Likewise, how much of a move may show, since the simplifier does not count it in that error.
const MOST_SHOWN: f32 = 4.0;
/// A move counts this many times over on a seam, which may be the sharp edge of a colour.
const ON_SEAM: f32 = 4.0;

/// What the simplifier makes of a level. Its indices are into its own lists.
struct Simplified {
    indices: Vec<u32>,
    /// In the piece.
    vertices: Vec<u32>,
    positions: Vec<Vec3>,
    attributes: Vec<f32>,
    error: f32,
}

impl Simplified {
    /// For each vertex, how much of its move from its place among `old` can show. A slide along its faces cannot,
    /// and to hold it back while its neighbours move would fold them. On a seam, every move can.
    fn shown_moves(&self, old: &[Vec3]) -> Vec<f32> {
        let moved = |at: usize| self.positions[at] - old[self.vertices[at] as usize];
        let mut shown = vec![0.0f32; self.vertices.len()];
        for face in self.indices.as_chunks::<3>().0 {
            let normal = face_normal(at_corners(&self.positions, face));
            for at in face.map(|it| it as usize) {
                shown[at] = shown[at].max(normal.dot(moved(at)).abs());
            }
        }
        let first_here = meshopt::generate_position_remap(&adapter(&self.positions));
        for (at, first) in first_here.into_iter().enumerate().filter(|&(at, first)| at != first as usize) {
            [shown[at], shown[first as usize]] = [ON_SEAM * moved(at).length(); 2];
        }
        shown
    }
}

pub fn adapter(positions: &[Vec3]) -> VertexDataAdapter<'_> {
    VertexDataAdapter::new(bytemuck::cast_slice(positions), size_of::<Vec3>(), 0).expect("positions are whole")
}

/// One part with only its own vertices, so that work on it does not grow with the rest of the mesh.
pub struct Piece {
    pub indices: Vec<u32>,
    /// For each vertex, the one in the mesh that it is, or is a moved copy of.
    pub origins: Vec<u32>,
    pub positions: Vec<Vec3>,
    /// The vertices from here on are the copies.
    pub first_moved: usize,
    has: Attributes,
    /// Not if the mesh deforms, since each copy would have to be posed in every frame.
    may_move: bool,
    /// What the simplifier should keep besides shape, interleaved, with a weight for each component.
    attributes: Vec<f32>,
    weights: Vec<f32>,
}

impl Piece {
    pub fn cut(vertices: &Vertices, has: Attributes, mut indices: Vec<u32>) -> Self {
        let origins = renumber(&mut indices);
        let mut attributes = Vec::new();
        let is_skinned = !vertices.influences.is_empty();
        for &origin in &origins {
            let origin = origin as usize;
            if has.normals {
                attributes.extend(vertices.normals[origin].to_array());
            }
            if has.colors {
                attributes.extend(vertices.colors[origin].map(|channel| f32::from(channel) / 65535.0));
            }
            for set in (0..2).filter(|&set| has.uvs[set]) {
                attributes.extend(vertices.uvs[set][origin].to_array());
            }
            if is_skinned {
                attributes.extend(vertices.bend(origin).to_array());
            }
        }
        let positions = origins.iter().map(|&origin| vertices.positions[origin as usize]).collect();
        let weighed = [
            (has.normals, 3, 0.25),
            (has.colors, 4, 2.0),
            (has.uvs[0], 2, 4.0),
            (has.uvs[1], 2, 4.0),
            (is_skinned, 3, 2.0),
        ];
        let weights =
            weighed.into_iter().filter(|(has, ..)| *has).flat_map(|(_, count, weight)| vec![weight; count]).collect();
        Self {
            indices,
            first_moved: origins.len(),
            origins,
            positions,
            has,
            may_move: !vertices.deforms(),
            attributes,
            weights,
        }
    }

    /// Moves copies of its vertices, which start at `first` in `to`, to where its levels have them.
    pub fn store_moved(&self, to: &mut Vertices, first: usize) {
        for (vertex, target) in (self.first_moved..self.positions.len()).zip(first..) {
            let mut values = &self.attributes[vertex * self.weights.len()..];
            let mut take = |count: usize| values.split_off(..count).expect("`cut` stored them");
            to.positions[target] = self.positions[vertex];
            if self.has.normals {
                to.normals[target] = Vec3::from_slice(take(3)).normalize_or(to.normals[target]);
            }
            if self.has.colors {
                to.colors[target] = pack_color(Vec4::from_slice(take(4)));
            }
            for set in (0..2).filter(|&set| self.has.uvs[set]) {
                to.uvs[set][target] = Vec2::from_slice(take(2));
            }
        }
    }

    /// The same faces with one vertex at each position, and no other attribute.
    pub fn shape(&self, vertices: &Vertices) -> Self {
        let first_here = meshopt::generate_position_remap(&adapter(&self.positions));
        let welded = self.indices.iter().map(|&index| self.origins[first_here[index as usize] as usize]);
        Self::cut(vertices, Attributes::default(), welded.collect())
    }

    /// The full level, then ever coarser ones for as long as that works. `finish` gets each one's triangles and error,
    /// while the next is being made. The vertices of the mesh that are `locked` are in every level.
    pub fn levels<T: Send>(&mut self, locked: &[bool], finish: impl Fn(&Self, &[u32], f32) -> T + Sync) -> Vec<T> {
        let bounds = Aabb::around(self.positions.iter().copied());
        let to_worst = if self.weights.is_empty() { WORST_OVER_MEAN_ERROR } else { 1.0 };
        let (mut levels, mut indices, mut error) = (Vec::new(), std::mem::take(&mut self.indices), 0.0f32);
        loop {
            let (next, level) = rayon::join(|| self.coarser(&indices, locked), || finish(self, &indices, error));
            levels.push(level);
            let Some(next) = next else { return levels };
            // Successive errors are at different places, and seldom add up in full.
            error = error.hypot(to_worst * next.error);
            indices = self.adopt(next, bounds);
        }
    }

    /// The level after this one, unless it would save too little. The vertices that are left move to where they best
    /// stand in for those that went, which saves a quarter of the triangles for the same picture.
    fn coarser(&self, last: &[u32], locked: &[bool]) -> Option<Simplified> {
        let triangles = Some(last.len() / 3).filter(|&it| it >= FEWEST_TO_SIMPLIFY)?;
        // Borders stay where they are, so that no crack opens toward a neighbour at another level.
        // A seam may be crossed, at the price of the error in its attributes.
        let options = SimplifyOptions::LockBorder | SimplifyOptions::ErrorAbsolute | SimplifyOptions::Permissive;
        let (mut indices, mut error) = (last.to_vec(), 0.0);
        let (vertices, width) = (renumber(&mut indices), self.weights.len());
        let mut positions: Vec<Vec3> = vertices.iter().map(|&it| self.positions[it as usize]).collect();
        let own = |&vertex: &u32| &self.attributes[vertex as usize * width..][..width];
        let mut attributes: Vec<f32> = vertices.iter().flat_map(own).copied().collect();
        let is_locked = |&vertex: &u32| locked.get(self.origins[vertex as usize] as usize) == Some(&true);
        let lock = |vertex| if is_locked(vertex) { SimplifyVertex::Lock } else { SimplifyVertex::None };
        let count = meshopt::simplify_with_update(
            &mut indices,
            bytemuck::cast_slice_mut(&mut positions),
            &mut attributes,
            &self.weights,
            size_of_val(&self.weights[..]),
            Some(&Vec::from_iter(vertices.iter().map(lock))),
            3 * if triangles > DENSE { triangles / 2 } else { triangles * 7 / 10 },
            f32::MAX,
            options,
            Some(&mut error),
        );
        indices.truncate(count);
        let saves_enough = count > 0 && count <= last.len() / 20 * 17;
        saves_enough.then_some(Simplified { indices, vertices, positions, attributes, error })
    }

    /// Adds copies of the vertices that have moved, and returns the triangles.
    fn adopt(&mut self, mut level: Simplified, bounds: Aabb) -> Vec<u32> {
        let (width, shown) = (self.weights.len(), level.shown_moves(&self.positions));
        for (at, (vertex, position)) in level.vertices.iter_mut().zip(level.positions).enumerate() {
            let position = position.clamp(bounds.min.into(), bounds.max.into());
            let distance = position.distance(self.positions[*vertex as usize]);
            if self.may_move && distance > LEAST_MOVE * level.error && shown[at] < MOST_SHOWN * level.error {
                self.origins.push(self.origins[*vertex as usize]);
                self.attributes.extend(&level.attributes[at * width..][..width]);
                *vertex = self.positions.len() as u32;
                self.positions.push(position);
            }
        }
        level.indices.iter().map(|&it| level.vertices[it as usize]).collect()
    }
}
