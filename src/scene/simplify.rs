//! A part's levels of detail.

use super::Aabb;
use super::mesh::{Attributes, Vertices, pack_color, renumber};
use glam::{Vec2, Vec3, Vec4};
use meshopt::{SimplifyOptions, VertexDataAdapter};

/// A level with fewer triangles than this is not worth simplifying.
pub const FEWEST_TO_SIMPLIFY: usize = 96;
/// Above this many triangles each level halves the last. Below, finer steps cost little to make and fit a view better.
const DENSE: usize = 250_000;
/// The simplifier averages its error over an area, and the worst point strays further. Where it also weighs
/// attributes, they add about as much.
const WORST_OVER_MEAN_ERROR: f32 = 1.6;
/// A vertex moves only if it is by between these multiples of its level's error. Less would not repay a copy of it,
/// and the simplifier does not count the move in that error.
const MOVES: std::ops::Range<f32> = 0.1..4.0;

/// A level's triangles and their error, before they have a place in the mesh.
pub type Draft = (Vec<u32>, f32);

/// One part with only its own vertices, so that work on it does not grow with the rest of the mesh.
pub struct Piece {
    pub indices: Vec<u32>,
    /// For each vertex, the one in the mesh that it is, or is a moved copy of.
    pub origins: Vec<u32>,
    pub positions: Vec<Vec3>,
    /// The vertices from here on are the copies.
    pub first_moved: usize,
    has: Attributes,
    /// What the simplifier should keep besides shape, interleaved, with a weight for each component.
    attributes: Vec<f32>,
    weights: Vec<f32>,
}

impl Piece {
    pub fn cut(vertices: &Vertices, has: Attributes, mut indices: Vec<u32>) -> Self {
        let origins = renumber(&mut indices);
        let mut attributes = Vec::new();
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
        }
        let weighed = [(has.normals, 3, 0.25), (has.colors, 4, 2.0), (has.uvs[0], 2, 4.0), (has.uvs[1], 2, 4.0)];
        let weights =
            weighed.into_iter().filter(|(has, ..)| *has).flat_map(|(_, count, weight)| vec![weight; count]).collect();
        let positions = origins.iter().map(|&origin| vertices.positions[origin as usize]).collect();
        Self { indices, first_moved: origins.len(), origins, positions, has, attributes, weights }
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
        let first_here = meshopt::generate_position_remap(&self.adapter());
        let welded = self.indices.iter().map(|&index| self.origins[first_here[index as usize] as usize]);
        Self::cut(vertices, Attributes::default(), welded.collect())
    }

    pub fn adapter(&self) -> VertexDataAdapter<'_> {
        VertexDataAdapter::new(bytemuck::cast_slice(&self.positions), size_of::<Vec3>(), 0)
            .expect("positions are whole")
    }

    /// The full level, then ever coarser ones for as long as that works. The vertices that are left in each move to
    /// where they best stand in for those that went, which saves a quarter of the triangles for the same picture.
    pub fn levels(&mut self) -> Vec<Draft> {
        // Borders stay where they are, so that no crack opens toward a neighbour at another level.
        // A seam may be crossed, at the price of the error in its attributes.
        let options = SimplifyOptions::LockBorder | SimplifyOptions::ErrorAbsolute | SimplifyOptions::Permissive;
        let (bounds, width) = (Aabb::around(self.positions.iter().copied()), self.weights.len());
        let mut levels = vec![(self.indices.clone(), 0.0f32)];
        while let Some((last, error)) = levels.last().filter(|(last, _)| last.len() >= 3 * FEWEST_TO_SIMPLIFY) {
            let (triangles, mut indices, mut added_error) = (last.len() / 3, last.clone(), 0.0);
            let mut used = renumber(&mut indices);
            let mut positions: Vec<Vec3> = used.iter().map(|&it| self.positions[it as usize]).collect();
            let own = |&vertex: &u32| &self.attributes[vertex as usize * width..][..width];
            let mut attributes: Vec<f32> = used.iter().flat_map(own).copied().collect();
            let count = meshopt::simplify_with_update(
                &mut indices,
                bytemuck::cast_slice_mut(&mut positions),
                &mut attributes,
                &self.weights,
                size_of_val(&self.weights[..]),
                None,
                3 * if triangles > DENSE { triangles / 2 } else { triangles * 7 / 10 },
                f32::MAX,
                options,
                Some(&mut added_error),
            );
            if count == 0 || count > last.len() / 20 * 17 {
                break;
            }
            for (at, (vertex, position)) in used.iter_mut().zip(positions).enumerate() {
                let position = position.clamp(bounds.min.into(), bounds.max.into());
                if MOVES.contains(&(position.distance(self.positions[*vertex as usize]) / added_error)) {
                    self.origins.push(self.origins[*vertex as usize]);
                    self.attributes.extend(&attributes[at * width..][..width]);
                    *vertex = self.positions.len() as u32;
                    self.positions.push(position);
                }
            }
            // Successive errors are at different places, and seldom add up in full.
            let error = error.hypot(if width == 0 { WORST_OVER_MEAN_ERROR * added_error } else { added_error });
            levels.push((indices[..count].iter().map(|&it| used[it as usize]).collect(), error));
        }
        levels
    }
}
