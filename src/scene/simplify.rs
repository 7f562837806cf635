//! A part's levels of detail.

use super::mesh::{Attributes, Vertices, renumber};
use glam::Vec3;
use meshopt::{SimplifyOptions, VertexDataAdapter};

/// A level with fewer triangles than this is not worth simplifying.
pub const FEWEST_TO_SIMPLIFY: usize = 96;
/// Above this many triangles each level halves the last. Below, finer steps cost little to make and fit a view better.
const DENSE: usize = 250_000;
/// The simplifier reports an error that is averaged over an area, and the worst point strays further.
const WORST_OVER_MEAN_ERROR: f32 = 1.4;

/// A level's triangles and their error, before they have a place in the mesh.
pub type Draft = (Vec<u32>, f32);

/// One part with only its own vertices, so that work on it does not grow with the rest of the mesh.
pub struct Piece {
    pub indices: Vec<u32>,
    /// Each vertex's number in the mesh.
    pub origins: Vec<u32>,
    pub positions: Vec<Vec3>,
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
        Self { indices, origins, positions, attributes, weights }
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

    /// The full level, then ever coarser ones for as long as that works.
    pub fn levels(&self) -> Vec<Draft> {
        let mut levels = vec![(self.indices.clone(), 0.0f32)];
        // Borders stay where they are, so that no crack opens toward a neighbour at another level.
        // A seam may be crossed, at the price of the error in its attributes.
        let options = SimplifyOptions::LockBorder | SimplifyOptions::ErrorAbsolute | SimplifyOptions::Permissive;
        while let Some((indices, error)) = levels.last().filter(|(indices, _)| indices.len() >= 3 * FEWEST_TO_SIMPLIFY)
        {
            let (triangles, mut added_error) = (indices.len() / 3, 0.0);
            let fewer = meshopt::simplify_with_attributes_and_locks(
                indices,
                &self.adapter(),
                &self.attributes,
                &self.weights,
                size_of_val(&self.weights[..]),
                &vec![meshopt::SimplifyVertex::None; self.positions.len()],
                3 * if triangles > DENSE { triangles / 2 } else { triangles * 7 / 10 },
                f32::MAX,
                options,
                Some(&mut added_error),
            );
            if fewer.is_empty() || fewer.len() > indices.len() / 20 * 17 {
                break;
            }
            // Successive errors are at different places, and seldom add up in full.
            levels.push((fewer, error.hypot(WORST_OVER_MEAN_ERROR * added_error)));
        }
        levels
    }
}
