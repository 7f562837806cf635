//! Getting a mesh ready to be drawn fast: vertex order, levels of detail and clusters.

use super::Aabb;
use super::mesh::{Cluster, Level, Mesh, Part, Topology, Vertices, face_normal, renumber};
use glam::Vec3;
use meshopt::{SimplifyOptions, SimplifyVertex, VertexDataAdapter};
use rayon::prelude::*;

/// A level with fewer triangles than this is not worth halving.
const FEWEST_TO_SIMPLIFY: usize = 96;
/// Nor is one with fewer than this worth culling in pieces.
const FEWEST_TO_CLUSTER: usize = 128;
/// The simplifier reports an error that is averaged over an area, and the worst point strays further.
const WORST_OVER_MEAN_ERROR: f32 = 1.4;
/// A blended part is sorted in this many runs at most.
const MOST_SORTED_RUNS: usize = 512;

/// A level's triangles and their error, before they have a place in the mesh.
type Draft = (Vec<u32>, f32);

impl Mesh {
    /// Cuts a blended part into runs that can be drawn from back to front: single triangles, if it has few.
    pub(super) fn cut_for_sorting(&mut self, part: usize) {
        let level = &self.parts[part].levels[0];
        let length = 3 * (level.indices.len() / 3).div_ceil(MOST_SORTED_RUNS).max(1);
        let run = |(start, indices): (u32, &[u32])| Cluster {
            indices: start..start + indices.len() as u32,
            centre: Aabb::around(indices.iter().map(|&it| self.vertices.positions[it as usize])).centre().into(),
            radius: f32::MAX,
            cone_axis: Vec3::ZERO,
            cone_cutoff: 1.0,
        };
        let runs = level.indices.clone().step_by(length).zip(self.indices_of(level).chunks(length)).map(run).collect();
        self.parts[part].levels.truncate(1);
        self.parts[part].levels[0].clusters = runs;
    }

    pub(super) fn optimize(&mut self, with_clusters: bool) {
        // Errors and cones measured at rest say nothing of a mesh that bends.
        let is_rigid = !self.deforms();
        let drafts: Vec<Vec<(Draft, Vec<Cluster>)>> = (self.parts.par_iter())
            .map(|part| {
                let indices = self.indices_of(&part.levels[0]).to_vec();
                if part.topology != Topology::Triangles || indices.len() < 3 * FEWEST_TO_SIMPLIFY {
                    return vec![((indices, 0.0), Vec::new())];
                }
                let piece = Piece::cut(&self.vertices, part, indices);
                let levels = if is_rigid { piece.levels() } else { vec![(piece.indices.clone(), 0.0)] };
                levels.into_par_iter().map(|level| piece.ordered(level, with_clusters)).collect()
            })
            .collect();

        self.indices = Vec::with_capacity(drafts.iter().flatten().map(|((indices, _), _)| indices.len()).sum());
        for (part, drafts) in self.parts.iter_mut().zip(drafts) {
            part.levels.clear();
            for ((indices, error), mut clusters) in drafts {
                let start = self.indices.len() as u32;
                for cluster in &mut clusters {
                    if !is_rigid {
                        // Good for ordering draws, but never a reason to cull.
                        cluster.radius = f32::MAX;
                        cluster.cone_cutoff = 1.0;
                    }
                    cluster.indices = start + cluster.indices.start..start + cluster.indices.end;
                }
                self.indices.extend(indices);
                part.levels.push(Level { indices: start..self.indices.len() as u32, error, clusters });
            }
        }
        let order = renumber(&mut self.indices);
        let new_numbers = self.vertices.gather(&order);
        for edge in self.parts.iter_mut().flat_map(|part| &mut part.edges.0).flatten() {
            edge.vertices = edge.vertices.map(|old| new_numbers[old as usize].expect("a face uses it"));
        }
    }
}

/// One part with only its own vertices, so that work on it does not grow with the rest of the mesh.
struct Piece {
    indices: Vec<u32>,
    /// Each vertex's number in the mesh.
    origins: Vec<u32>,
    positions: Vec<Vec3>,
    /// What the simplifier should keep besides shape, interleaved, with a weight for each component.
    attributes: Vec<f32>,
    weights: Vec<f32>,
    /// How many of each vertex's attributes, from the first, are its normal.
    normal_components: usize,
}

impl Piece {
    fn cut(vertices: &Vertices, part: &Part, mut indices: Vec<u32>) -> Self {
        let origins = renumber(&mut indices);
        let mut attributes = Vec::new();
        for &origin in &origins {
            let origin = origin as usize;
            if part.has.normals {
                attributes.extend(vertices.normals[origin].to_array());
            }
            if part.has.colors {
                attributes.extend(vertices.colors[origin].map(|channel| f32::from(channel) / 65535.0));
            }
            for set in (0..2).filter(|&set| part.has.uvs[set]) {
                attributes.extend(vertices.uvs[set][origin].to_array());
            }
        }
        let weighed = [
            (part.has.normals, 3, 0.25),
            (part.has.colors, 4, 2.0),
            (part.has.uvs[0], 2, 4.0),
            (part.has.uvs[1], 2, 4.0),
        ];
        let weights =
            weighed.into_iter().filter(|(has, ..)| *has).flat_map(|(_, count, weight)| vec![weight; count]).collect();
        let positions = origins.iter().map(|&origin| vertices.positions[origin as usize]).collect();
        Self {
            indices,
            origins,
            positions,
            attributes,
            weights,
            normal_components: if part.has.normals { 3 } else { 0 },
        }
    }

    fn adapter(&self) -> VertexDataAdapter<'_> {
        VertexDataAdapter::new(bytemuck::cast_slice(&self.positions), size_of::<Vec3>(), 0)
            .expect("positions are whole")
    }

    /// Protects the vertices where colour or UVs jump. A jump in normals alone may be simplified away,
    /// or a faceted mesh would have no levels at all.
    fn seams(&self) -> Vec<SimplifyVertex> {
        let stride = self.weights.len();
        let paint = |vertex: usize| &self.attributes[vertex * stride..][self.normal_components..stride];
        let first_here = meshopt::generate_position_remap(&self.adapter());
        let flag = |(vertex, &first): (usize, &u32)| {
            if paint(vertex) == paint(first as usize) { SimplifyVertex::None } else { SimplifyVertex::Protect }
        };
        first_here.iter().enumerate().map(flag).collect()
    }

    /// The full level, then each next one at half the triangles, for as long as that works.
    fn levels(&self) -> Vec<Draft> {
        let mut levels = vec![(self.indices.clone(), 0.0f32)];
        let seams = self.seams();
        // Borders stay where they are, so that no crack opens toward a neighbour at another level.
        let options = SimplifyOptions::LockBorder | SimplifyOptions::ErrorAbsolute | SimplifyOptions::Permissive;
        while let Some((indices, error)) = levels.last().filter(|(indices, _)| indices.len() >= 3 * FEWEST_TO_SIMPLIFY)
        {
            let mut added_error = 0.0;
            let halved = meshopt::simplify_with_attributes_and_locks(
                indices,
                &self.adapter(),
                &self.attributes,
                &self.weights,
                self.weights.len() * size_of::<f32>(),
                &seams,
                indices.len() / 6 * 3,
                f32::MAX,
                options,
                Some(&mut added_error),
            );
            if halved.is_empty() || halved.len() > indices.len() / 5 * 4 {
                break;
            }
            // Successive errors are at different places, and seldom add up in full.
            levels.push((halved, error.hypot(WORST_OVER_MEAN_ERROR * added_error)));
        }
        levels
    }

    /// Puts a level's triangles in the order to draw them, and back in the mesh's numbering.
    fn ordered(&self, (indices, error): Draft, with_clusters: bool) -> (Draft, Vec<Cluster>) {
        let (mut indices, clusters) = if with_clusters && indices.len() >= 3 * FEWEST_TO_CLUSTER {
            self.clustered(&indices)
        } else {
            (meshopt::optimize_vertex_cache(&indices, self.positions.len()), Vec::new())
        };
        indices.iter_mut().for_each(|index| *index = self.origins[*index as usize]);
        ((indices, error), clusters)
    }

    fn mean_normal(&self, indices: &[u32]) -> Vec3 {
        let normal = |triangle: &[u32; 3]| face_normal(triangle.map(|index| self.positions[index as usize]));
        indices.as_chunks().0.iter().map(normal).sum::<Vec3>().normalize_or_zero()
    }

    fn clustered(&self, indices: &[u32]) -> (Vec<u32>, Vec<Cluster>) {
        let adapter = self.adapter();
        // Small clusters have narrow cones, but a large mesh would have too many to cull in each frame.
        let triangles = (indices.len() / 3 / 64).clamp(32, 128).next_multiple_of(4);
        let meshlets = meshopt::build_meshlets(indices, &adapter, 128, triangles, 0.8);
        let mut bounded: Vec<_> =
            meshlets.iter().map(|meshlet| (meshlet, meshopt::compute_meshlet_bounds(meshlet, &adapter))).collect();
        // Clusters that face the same way are culled together. Side by side, the survivors merge into few draws.
        bounded.sort_by_key(|(_, bounds)| bounds.cone_axis.map(|component| (2.0 * component).round() as i8));

        let mut ordered = Vec::with_capacity(indices.len());
        let mut clusters = Vec::with_capacity(bounded.len());
        for (meshlet, bounds) in bounded {
            let start = ordered.len() as u32;
            let corners: Vec<u32> = meshlet.triangles.iter().map(|&corner| corner.into()).collect();
            let corners = meshopt::optimize_vertex_cache(&corners, meshlet.vertices.len());
            ordered.extend(corners.into_iter().map(|corner| meshlet.vertices[corner as usize]));
            clusters.push(Cluster {
                indices: start..ordered.len() as u32,
                centre: bounds.center.into(),
                radius: bounds.radius,
                // meshopt gives no axis for a cone wider than a hemisphere, but ordering still has a use for one.
                cone_axis: Vec3::from(bounds.cone_axis)
                    .try_normalize()
                    .unwrap_or_else(|| self.mean_normal(&ordered[start as usize..])),
                cone_cutoff: bounds.cone_cutoff,
            });
        }
        (ordered, clusters)
    }
}
