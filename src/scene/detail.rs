//! Getting a mesh ready to be drawn fast: levels of detail, clusters, occluders and vertex order.

use super::Aabb;
use super::mesh::{Cluster, FaceKind, Level, Mesh, Part, Topology, renumber};
use super::simplify::{Draft, FEWEST_TO_SIMPLIFY, Piece};
use glam::Vec3;
use rayon::prelude::*;

/// A level with fewer triangles than this is not worth culling in pieces.
const FEWEST_TO_CLUSTER: usize = 128;
/// A blended part is sorted in this many runs at most.
const MOST_SORTED_RUNS: usize = 512;
const MOST_OCCLUDERS: usize = 2048;
/// An occluder may stray by this share of its part's radius, which is enough to merge the faces of a plane.
const OCCLUDER_ERROR: f32 = 1e-5;

/// A level, and its indices before they have a place in the mesh.
type Loose = (Level, Vec<u32>);

impl Mesh {
    /// Cuts a blended part into runs that can be drawn from back to front: single triangles, if it has few.
    pub(super) fn cut_for_sorting(&mut self, part: usize) {
        self.cut_into_runs(part, (self.parts[part].triangles as usize).div_ceil(MOST_SORTED_RUNS).max(1));
    }

    /// Clusters that cost next to nothing to make: the triangles in the order that they came in.
    pub(super) fn cut_into_runs(&mut self, part: usize, triangles: usize) {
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
        self.parts[part].levels.truncate(1);
        self.parts[part].levels[0].clusters = runs;
    }

    pub(super) fn optimize(&mut self, with_clusters: bool) {
        let made: Vec<[Vec<Loose>; 2]> =
            self.parts.par_iter().map(|it| self.levels_and_shapes(it, with_clusters)).collect();
        self.indices = Vec::with_capacity(made.iter().flatten().flatten().map(|(_, indices)| indices.len()).sum());
        for (part, chains) in self.parts.iter_mut().zip(made) {
            let mut place = |(mut level, indices): Loose| {
                let start = self.indices.len() as u32;
                for range in level.clusters.iter_mut().map(|it| &mut it.indices).chain([&mut level.indices]) {
                    *range = start + range.start..start + range.end;
                }
                self.indices.extend(indices);
                level
            };
            [part.levels, part.shapes] = chains.map(|chain| chain.into_iter().map(&mut place).collect());
        }
        let order = renumber(&mut self.indices);
        let new_numbers = self.vertices.gather(&order);
        for edge in self.parts.iter_mut().flat_map(|part| &mut part.edges.0).flatten() {
            edge.vertices = edge.vertices.map(|old| new_numbers[old as usize].expect("a face uses it"));
        }
        for part in 0..self.parts.len() {
            self.parts[part].occluders = self.largest_triangles(&self.parts[part]);
        }
    }

    fn levels_and_shapes(&self, part: &Part, with_clusters: bool) -> [Vec<Loose>; 2] {
        let loose =
            |indices: Vec<u32>, error, clusters| (Level { indices: 0..indices.len() as u32, error, clusters }, indices);
        let indices = self.indices_of(&part.levels[0]).to_vec();
        if part.topology != Topology::Triangles || indices.len() < 3 * FEWEST_TO_SIMPLIFY {
            return [vec![loose(indices, 0.0, Vec::new())], Vec::new()];
        }
        let ordered = |piece: &Piece, (indices, error): Draft| {
            let (indices, clusters) = if with_clusters && indices.len() >= 3 * FEWEST_TO_CLUSTER {
                piece.clustered(&self.vertices, &indices)
            } else {
                (meshopt::optimize_vertex_cache(&indices, piece.positions.len()), Vec::new())
            };
            loose(indices.into_iter().map(|index| piece.origins[index as usize]).collect(), error, clusters)
        };
        let piece = Piece::cut(&self.vertices, part.has, indices);
        // An error that is measured at rest says nothing of a mesh that bends.
        if self.deforms() {
            return [vec![ordered(&piece, (piece.indices.clone(), 0.0))], Vec::new()];
        }
        let chain = |piece: &Piece| piece.levels().into_par_iter().map(|draft| ordered(piece, draft)).collect();
        rayon::join(|| chain(&piece), || chain(&piece.shape(&self.vertices))).into()
    }

    fn largest_triangles(&self, part: &Part) -> Vec<([Vec3; 3], f32)> {
        if part.topology != Topology::Triangles || self.deforms() {
            return Vec::new();
        }
        let level = part.shapes.iter().rfind(|it| it.error <= OCCLUDER_ERROR * part.bounds.radius());
        let triangles = self.indices_of(level.unwrap_or(&part.levels[0])).chunks_exact(3);
        let with_area = |corners @ [a, b, c]: [Vec3; 3]| (corners, 0.5 * (b - a).cross(c - a).length());
        let mut all: Vec<_> = triangles.map(|it| with_area(self.vertices.corners(it))).collect();
        all.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        all[..all.len().min(MOST_OCCLUDERS)].into()
    }
}
