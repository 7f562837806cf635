//! Cuts a level into clusters, which are culled one by one.

use super::Aabb;
use super::mesh::{Cluster, FaceKind, Vertices, at_corners, face_area, face_normal};
use super::simplify::Piece;
use std::collections::BTreeMap;

/// A face that is this many times the size of its mesh's mean one goes in a cluster of at most so many. Such faces
/// fill most of the picture, so it pays to cull and sort them more finely.
const LARGE_FACES: [(f32, usize); 2] = [(256.0, 2), (64.0, 8)];

impl Piece {
    /// The triangles in the order to draw them, and the clusters that they make up.
    pub fn clustered(&self, vertices: &Vertices, indices: &[u32], mean_area: f32) -> (Vec<u32>, Vec<Cluster>) {
        // Small clusters have narrow cones, but a large mesh would have too many to cull in each frame.
        let usual = (indices.len() / 3 / 2048).clamp(16, 128);
        // Faces that turn toward one side of a cube go together, so that a box's fronts are parted from its backs.
        let mut alike: BTreeMap<(FaceKind, usize, bool, usize), Vec<u32>> = BTreeMap::new();
        for triangle in indices.as_chunks::<3>().0 {
            let (kind, corners) =
                (vertices.kind_of(at_corners(&self.origins, triangle)), at_corners(&self.positions, triangle));
            let (normal, area) = (face_normal(corners), face_area(corners));
            let most = LARGE_FACES.iter().find(|(times, _)| area > times * mean_area).map_or(usual, |&(_, most)| most);
            let axis = normal.abs().max_position();
            alike.entry((kind, axis, normal[axis] < 0.0, most)).or_default().extend(triangle);
        }
        let (adapter, mut ordered, mut clusters) = (self.adapter(), Vec::with_capacity(indices.len()), Vec::new());
        for ((kind, .., most), indices) in alike {
            let meshlets = meshopt::build_meshlets_spatial(&indices, &adapter, 128, most.div_ceil(4), most, 0.0);
            for meshlet in meshlets.iter() {
                let cone = meshopt::compute_meshlet_bounds(meshlet, &adapter);
                let start = ordered.len();
                let corners: Vec<u32> = meshlet.triangles.iter().map(|&corner| corner.into()).collect();
                let corners = meshopt::optimize_vertex_cache(&corners, meshlet.vertices.len());
                ordered.extend(corners.into_iter().map(|corner| meshlet.vertices[corner as usize]));
                clusters.push(Cluster {
                    indices: start as u32..ordered.len() as u32,
                    bounds: Aabb::around(meshlet.vertices.iter().map(|&vertex| self.positions[vertex as usize])),
                    cone_axis: cone.cone_axis.into(),
                    cone_cutoff: cone.cone_cutoff,
                    kind,
                });
            }
        }
        (ordered, clusters)
    }
}
