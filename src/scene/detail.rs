//! Getting a mesh ready to be drawn fast: levels of detail, clusters, occluders and vertex order.

use super::Aabb;
use super::mesh::{Cluster, FaceKind, Level, Mesh, Part, Topology, at_corners, face_area, renumber};
use super::simplify::{Draft, FEWEST_TO_SIMPLIFY, Piece};
use glam::Vec3;
use rayon::prelude::*;

/// A blended part is sorted in this many runs at most.
const MOST_SORTED_RUNS: usize = 512;
const MOST_OCCLUDERS: usize = 2048;
/// An occluder may stray by this share of its part's radius, which is enough to merge the faces of a plane.
const OCCLUDER_ERROR: f32 = 1e-5;
/// A part gets separate levels for its shape if welding its seams leaves less than this share of its vertices.
const SEAMLESS: f32 = 0.75;
/// A level is crude if its error, squared, is more than this share of a mean triangle's area, which marks the loss of
/// fine relief, or if its error is more than this share of the part's radius, which moves much of its silhouette.
const CRUDE_OF_AREA: f32 = 0.027;
const CRUDE_OF_RADIUS: f32 = 0.003;

/// A level, and its indices before they have a place in the mesh.
type Loose = (Level, Vec<u32>);
/// Levels, and the piece whose vertices they index.
type Chain = (Vec<Loose>, Piece);

fn area(positions: &[Vec3], indices: &[u32]) -> f32 {
    indices.as_chunks::<3>().0.iter().map(|it| f64::from(face_area(at_corners(positions, it)))).sum::<f64>() as f32
}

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
        self.is_optimized = true;
        let faces = self.parts.iter().filter(|it| it.topology == Topology::Triangles);
        let faces = faces.map(|it| (area(&self.vertices.positions, self.indices_of(&it.levels[0])), it.triangles));
        let (total, count) = faces.fold((0.0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        let chains = |part| self.chains(part, with_clusters, total / count as f32);
        let mut made: Vec<Vec<Chain>> = self.parts.par_iter().map(chains).collect();
        let in_mesh = |(levels, piece): &Chain| levels[0].1.iter().map(|&it| piece.origins[it as usize]).collect();
        let order = renumber(&mut made.iter().map(|chains| in_mesh(&chains[0])).collect::<Vec<Vec<u32>>>().concat());
        let new_numbers = self.vertices.gather(&order);
        let renumbered = |old: &mut u32| *old = new_numbers[*old as usize].expect("a face uses it");
        made.iter_mut().flatten().flat_map(|(_, piece)| &mut piece.origins).for_each(renumbered);
        let edges = self.parts.iter_mut().flat_map(|part| &mut part.edges.0).flatten();
        edges.flat_map(|edge| &mut edge.vertices).for_each(renumbered);

        let copied = made.iter().flatten().flat_map(|(_, piece)| &piece.origins[piece.first_moved..]);
        self.moved = self.vertices.clone();
        self.moved.gather(&copied.copied().collect::<Vec<u32>>());
        self.indices = Vec::with_capacity(made.iter().flatten().flat_map(|it| &it.0).map(|it| it.1.len()).sum());
        let mut first_moved = 0;
        for (part, chains) in self.parts.iter_mut().zip(made) {
            for (placed, (levels, piece)) in [&mut part.levels, &mut part.shapes].into_iter().zip(chains) {
                let number = |own: u32| match (own as usize).checked_sub(piece.first_moved) {
                    Some(copy) => (order.len() + first_moved + copy) as u32,
                    None => piece.origins[own as usize],
                };
                let place = |(mut level, indices): Loose| {
                    let start = self.indices.len() as u32;
                    for range in level.clusters.iter_mut().map(|it| &mut it.indices).chain([&mut level.indices]) {
                        *range = start + range.start..start + range.end;
                    }
                    self.indices.extend(indices.into_iter().map(number));
                    level
                };
                *placed = levels.into_iter().map(place).collect();
                piece.store_moved(&mut self.moved, first_moved);
                first_moved += piece.origins.len() - piece.first_moved;
            }
        }
        for part in 0..self.parts.len() {
            self.parts[part].occluders = self.largest_triangles(&self.parts[part]);
        }
    }

    /// A part's levels, then those of its shape if it has them.
    fn chains(&self, part: &Part, with_clusters: bool, mean_area: f32) -> Vec<Chain> {
        let piece = Piece::cut(&self.vertices, part.has, self.indices_of(&part.levels[0]).to_vec());
        let is_faces = part.topology == Topology::Triangles;
        // An error that is measured at rest says nothing of a mesh that bends.
        let simplifies = is_faces && piece.indices.len() >= 3 * FEWEST_TO_SIMPLIFY && !self.deforms();
        let shape = simplifies.then(|| piece.shape(&self.vertices));
        let shape = shape.filter(|it| (it.origins.len() as f32) < SEAMLESS * piece.origins.len() as f32);
        let chain = |mut piece: Piece| {
            let drafts = if simplifies { piece.levels() } else { vec![(piece.indices.clone(), 0.0)] };
            let area = area(&piece.positions, &piece.indices);
            let ordered = |(indices, error): Draft| {
                let is_crude = error * error * (indices.len() / 3) as f32 > CRUDE_OF_AREA * area
                    || error > CRUDE_OF_RADIUS * part.bounds.radius();
                let (indices, clusters) = match is_faces {
                    true if with_clusters => piece.clustered(&self.vertices, &indices, mean_area),
                    true if indices.len() >= 3 * FEWEST_TO_SIMPLIFY => {
                        (meshopt::optimize_vertex_cache(&indices, piece.positions.len()), Vec::new())
                    }
                    _ => (indices, Vec::new()),
                };
                (Level { indices: 0..indices.len() as u32, error, is_crude, clusters }, indices)
            };
            (drafts.into_par_iter().map(ordered).collect(), piece)
        };
        [piece].into_par_iter().chain(shape).map(chain).collect()
    }

    fn largest_triangles(&self, part: &Part) -> Vec<([Vec3; 3], f32)> {
        if part.topology != Topology::Triangles || self.deforms() {
            return Vec::new();
        }
        let level = part.levels_of_shape().iter().rfind(|it| it.error <= OCCLUDER_ERROR * part.bounds.radius());
        let triangles = self.indices_of(level.unwrap_or(&part.levels[0])).as_chunks::<3>().0.iter();
        let position = |vertex: u32| match (vertex as usize).checked_sub(self.vertices.len()) {
            Some(copy) => self.moved.positions[copy],
            None => self.vertices.positions[vertex as usize],
        };
        let with_area = |corners: [Vec3; 3]| (corners, face_area(corners));
        let mut all: Vec<_> = triangles.map(|it| with_area(it.map(position))).collect();
        all.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        all[..all.len().min(MOST_OCCLUDERS)].into()
    }
}

#[cfg(test)]
mod tests {
    use super::super::Vertices;
    use super::*;
    use glam::Vec3Swizzles;

    /// Ripples over the square from 0 to 1, with UVs that equal x and y.
    fn rippled_sheet() -> Mesh {
        let point = |at: u32| glam::vec2((at % 81) as f32, (at / 81) as f32) / 80.0;
        let lifted = |it: glam::Vec2| it.extend(0.03 * (20.0 * it.x).sin() * (17.0 * it.y).sin());
        let uvs: Vec<_> = (0..81 * 81).map(point).collect();
        let vertices = Vertices {
            positions: uvs.iter().copied().map(lifted).collect(),
            uvs: [uvs, Vec::new()],
            ..Vertices::default()
        };
        let corners = (0..81 * 80).filter(|at| at % 81 != 80);
        let mut mesh =
            Mesh::of_triangles(vertices, corners.flat_map(|at| [0, 1, 82, 0, 82, 81].map(|it| at + it)).collect());
        mesh.optimize(false);
        mesh
    }

    #[test]
    fn coarser_levels_move_copies_of_inner_vertices_and_take_their_uvs_along() {
        let mesh = rippled_sheet();
        let full = mesh.indices_of(&mesh.parts[0].levels[0]);
        assert!(mesh.vertices.len() == 81 * 81 && full.iter().all(|&it| it < 81 * 81) && mesh.moved.len() > 1000);
        for (position, uv) in mesh.moved.positions.iter().zip(&mesh.moved.uvs[0]) {
            assert!(
                position.xy().distance(*uv) < 0.01 && (position.xy() - 0.5).abs().max_element() < 0.5,
                "{position} {uv}"
            );
        }
    }

    #[test]
    fn a_level_is_crude_once_it_has_few_triangles_to_a_ripple() {
        let mesh = rippled_sheet();
        let levels = &mesh.parts[0].levels;
        assert!(
            levels.iter().any(|it| it.is_crude) && levels.iter().all(|it| !it.is_crude || it.indices.len() < 3 * 3000)
        );
    }
}
