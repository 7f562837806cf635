//! Cuts a level into clusters, which are culled one by one.

use super::Aabb;
use super::box_tree::leaves;
use super::mesh::{Cluster, FaceKind, Mesh, Topology, Vertices, at_corners, face_area, face_normal};
use super::simplify::{FEWEST_TO_SIMPLIFY, Piece, adapter};
use glam::Vec3;
use rayon::prelude::*;
use std::collections::BTreeMap;

/// A face that is this many times the size of its mesh's mean one goes in a cluster of at most so many. Such faces
/// fill most of the picture, so it pays to cull and sort them more finely.
const LARGE_FACES: [(f32, usize); 2] = [(256.0, 2), (64.0, 8)];
/// A large mesh is first cut into this many neighbours at most, for threads to share.
const FACES_IN_JOB: usize = 1 << 16;
/// For a single frame, a part of this many triangles or fewer keeps the file's order, which decides between layers
/// that lie in one plane.
const MOST_UNCUT: usize = 256;
/// A blended part is sorted in this many runs at most.
const MOST_SORTED_RUNS: usize = 512;

/// Small clusters have narrow cones and boxes, but a large mesh would have too many to cull in each frame.
fn usual_size(triangles: usize) -> usize {
    (triangles / 2048).clamp(16, 128)
}

impl Mesh {
    /// Cuts a blended part into runs that can be drawn from back to front: single triangles, if it has few.
    pub(super) fn cut_for_sorting(&mut self, part: usize) {
        self.cut_into_runs(part, (self.parts[part].triangles as usize).div_ceil(MOST_SORTED_RUNS).max(1));
    }

    /// Clusters that cost next to nothing to make, for a single frame.
    pub(super) fn cut_for_culling(&mut self, part: usize) {
        let triangles = self.parts[part].triangles as usize;
        if triangles > MOST_UNCUT {
            self.cut_into_runs(part, usual_size(triangles));
        }
    }

    /// The triangles stay in the order that they came in.
    fn cut_into_runs(&mut self, part: usize, triangles: usize) {
        if self.parts[part].topology != Topology::Triangles {
            return;
        }
        let (level, vertices) = (&self.parts[part].levels[0], &self.vertices);
        let run = |(start, indices): (u32, &[u32])| {
            let kinds = || indices.as_chunks().0.iter().map(|&triangle| vertices.kind_of(triangle));
            Cluster {
                indices: start..start + indices.len() as u32,
                bounds: Aabb::around(indices.iter().map(|&it| vertices.positions[it as usize])),
                cone_axis: Vec3::ZERO,
                cone_cutoff: 1.0,
                kind: FaceKind {
                    is_on_solid: kinds().all(|it| it.is_on_solid),
                    has_hull: kinds().any(|it| it.has_hull),
                },
            }
        };
        let starts = level.indices.clone().step_by(3 * triangles);
        let runs = starts.zip(self.indices_of(level).chunks(3 * triangles)).map(run).collect();
        self.parts[part].levels[0].clusters = runs;
    }
}

impl Piece {
    /// The triangles in the order to draw them, and the clusters that they make up.
    pub fn clustered(&self, vertices: &Vertices, indices: &[u32], mean_area: f32) -> (Vec<u32>, Vec<Cluster>) {
        let usual = usual_size(indices.len() / 3);
        // A small part keeps the file's order on each side, which decides between layers that lie in one plane.
        let is_small = indices.len() < 3 * FEWEST_TO_SIMPLIFY;
        // Faces that turn toward one side of a cube go together, so that a box's fronts are parted from its backs.
        let mut alike: BTreeMap<(FaceKind, usize, bool, Option<usize>), Vec<u32>> = BTreeMap::new();
        for triangle in indices.as_chunks::<3>().0 {
            let (kind, corners) =
                (vertices.kind_of(at_corners(&self.origins, triangle)), at_corners(&self.positions, triangle));
            let (normal, area) = (face_normal(corners), face_area(corners));
            let most = LARGE_FACES.iter().find(|(times, _)| area > times * mean_area).map_or(usual, |&(_, most)| most);
            let axis = normal.abs().max_position();
            alike.entry((kind, axis, normal[axis] < 0.0, (!is_small).then_some(most))).or_default().extend(triangle);
        }
        let cut = |((kind, .., most), indices): (&(FaceKind, _, _, Option<usize>), &Vec<u32>)| {
            let runs = most.map_or_else(|| vec![indices.clone()], |most| self.neighbours(indices, most));
            runs.into_par_iter().map(|run| (self.cluster(&run, *kind), run)).collect::<Vec<_>>()
        };
        let (mut ordered, mut clusters) = (Vec::with_capacity(indices.len()), Vec::new());
        for (cluster, run) in alike.par_iter().flat_map(cut).collect::<Vec<_>>() {
            clusters.push(Cluster { indices: ordered.len() as u32..(ordered.len() + run.len()) as u32, ..cluster });
            ordered.extend(run);
        }
        (ordered, clusters)
    }

    fn cluster(&self, indices: &[u32], kind: FaceKind) -> Cluster {
        let cone = meshopt::compute_cluster_bounds(indices, &adapter(&self.positions));
        Cluster {
            indices: 0..indices.len() as u32,
            bounds: self.bounds(indices),
            cone_axis: cone.cone_axis.into(),
            cone_cutoff: cone.cone_cutoff,
            kind,
        }
    }

    fn bounds(&self, indices: &[u32]) -> Aabb {
        Aabb::around(indices.iter().map(|&vertex| self.positions[vertex as usize]))
    }

    /// Runs of at most so many triangles that lie together, each in the order that suits the vertex cache.
    fn neighbours(&self, indices: &[u32], most: usize) -> Vec<Vec<u32>> {
        let run = |meshlet: meshopt::Meshlet<'_>| {
            let corners: Vec<u32> = meshlet.triangles.iter().map(|&corner| corner.into()).collect();
            let corners = meshopt::optimize_vertex_cache(&corners, meshlet.vertices.len());
            corners.into_iter().map(|corner| meshlet.vertices[corner as usize]).collect()
        };
        let runs = |indices: &[u32]| {
            let meshlets =
                meshopt::build_meshlets_spatial(indices, &adapter(&self.positions), 128, most.div_ceil(4), most, 0.0);
            Vec::from_iter(meshlets.iter().map(run))
        };
        if indices.len() <= 3 * FACES_IN_JOB {
            return runs(indices);
        }
        let mut boxes = Vec::from_iter(indices.as_chunks::<3>().0.iter().map(|face| (self.bounds(face), *face)));
        leaves(&mut boxes, FACES_IN_JOB).into_par_iter().flat_map(|(_, faces)| runs(faces.as_flattened())).collect()
    }
}
