//! Getting a mesh ready to be drawn fast: its levels of detail, and the order of its vertices.

use super::mesh::{Level, Mesh, Part, Topology, renumber};
use super::simplify::{FEWEST_TO_SIMPLIFY, Piece};
use rayon::prelude::*;

/// A part gets separate levels for its shape if welding its seams leaves less than this share of its vertices.
const SEAMLESS: f32 = 0.75;
/// A level is crude if its error, squared, is more than this share of a mean triangle's area, which marks the loss of
/// fine relief, or if its error is more than this share of the part's radius, which moves much of its silhouette.
const CRUDE_OF_AREA: f32 = 0.027;
const CRUDE_OF_RADIUS: f32 = 0.003;
/// In pixels, for a level that is crude, for most, and for one that keeps most of its faces, few of which stray at all.
pub const UNSEEN_ERROR: f32 = 0.07;
const USUAL_ERROR: f32 = 1.0;
pub const LARGEST_ERROR: f32 = 1.6;

/// A level, and its indices before they have a place in the mesh.
type Loose = (Level, Vec<u32>);
/// Levels, and the piece whose vertices they index.
type Chain = (Vec<Loose>, Piece);

/// How many pixels a level's error may cover.
fn tolerance(part: &Part, triangles: usize, error: f32) -> f32 {
    if error * error * triangles as f32 > CRUDE_OF_AREA * part.area || error > CRUDE_OF_RADIUS * part.bounds.radius() {
        UNSEEN_ERROR
    } else if 3 * triangles > 2 * part.triangles as usize {
        LARGEST_ERROR
    } else {
        USUAL_ERROR
    }
}

impl Mesh {
    /// `is_sorted` says which parts are drawn from back to front, and so only ever in full.
    pub(super) fn optimize(&mut self, with_clusters: bool, is_sorted: impl Fn(usize) -> bool + Sync) {
        let mean_area = self.parts.iter().map(|it| it.area).sum::<f32>() / self.triangles() as f32;
        // An error that is measured at rest says nothing of a face that morphs.
        let locked = self.near_morphs();
        let chains = |(at, part)| self.chains(part, !is_sorted(at), &locked, with_clusters.then_some(mean_area));
        let mut made: Vec<Vec<Chain>> = self.parts.par_iter().enumerate().map(chains).collect();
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
    }

    /// A part's levels, then those of its shape if it has them. They get clusters if the mesh's mean area is given.
    fn chains(&self, part: &Part, may_simplify: bool, locked: &[bool], mean_area: Option<f32>) -> Vec<Chain> {
        let piece = Piece::cut(&self.vertices, part.has, self.indices_of(&part.levels[0]).to_vec());
        let is_faces = part.topology == Topology::Triangles;
        let simplifies = may_simplify && part.triangles as usize >= FEWEST_TO_SIMPLIFY;
        // Vertices at one position may part as the mesh deforms.
        let shape = (simplifies && !self.deforms()).then(|| piece.shape(&self.vertices));
        let shape = shape.filter(|it| (it.origins.len() as f32) < SEAMLESS * piece.origins.len() as f32);
        let ordered = |piece: &Piece, indices: &[u32], error: f32| {
            let (indices, clusters) = match mean_area {
                Some(mean_area) if is_faces => piece.clustered(&self.vertices, indices, mean_area),
                None if is_faces && indices.len() >= 3 * FEWEST_TO_SIMPLIFY => {
                    (meshopt::optimize_vertex_cache(indices, piece.positions.len()), Vec::new())
                }
                _ => (indices.to_vec(), Vec::new()),
            };
            let tolerance = tolerance(part, indices.len() / 3, error);
            (Level { indices: 0..indices.len() as u32, error, tolerance, clusters }, indices)
        };
        let chain = |mut piece: Piece| {
            (if simplifies { piece.levels(locked, ordered) } else { vec![ordered(&piece, &piece.indices, 0.0)] }, piece)
        };
        [piece].into_par_iter().chain(shape).map(chain).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::super::mesh::{at_corners, face_normal};
    use super::super::{Material, Vertices};
    use super::*;
    use glam::Vec3Swizzles;

    /// Ripples over the square from 0 to 1, with so many vertices along a side, and UVs that equal x and y.
    fn rippled_sheet(side: u32) -> Mesh {
        let point = |at: u32| glam::vec2((at % side) as f32, (at / side) as f32) / (side - 1) as f32;
        let lifted = |it: glam::Vec2| it.extend(0.03 * (20.0 * it.x).sin() * (17.0 * it.y).sin());
        let uvs: Vec<_> = (0..side * side).map(point).collect();
        let vertices = Vertices {
            positions: uvs.iter().copied().map(lifted).collect(),
            uvs: [uvs, Vec::new()],
            ..Vertices::default()
        };
        let quad = |at: u32| [0, 1, side + 1, 0, side + 1, side].map(|it| at + it);
        let corners = (0..side * (side - 1)).filter(|at| at % side != side - 1);
        let mut mesh = Mesh::of_triangles(vertices, corners.flat_map(quad).collect());
        mesh.analyze(&[&Material::default()]);
        mesh.optimize(false, |_| false);
        mesh
    }

    #[test]
    fn coarser_levels_move_copies_of_inner_vertices_and_take_their_uvs_along() {
        let mesh = rippled_sheet(81);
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
    fn few_faces_of_a_level_are_far_steeper_than_the_surface() {
        let mesh = rippled_sheet(161);
        let positions = [&mesh.vertices.positions[..], &mesh.moved.positions].concat();
        let faces = mesh.indices_of(&mesh.parts[0].levels[4]).as_chunks::<3>().0;
        let is_tilted = |face: &&[u32; 3]| face_normal(at_corners(&positions, *face)).z < 0.7;
        let tilted = faces.iter().filter(is_tilted).count();
        assert!(1000 * tilted < faces.len(), "{tilted} of {}", faces.len());
    }

    #[test]
    fn a_level_is_crude_once_it_has_few_triangles_to_a_ripple() {
        let mesh = rippled_sheet(81);
        let crude = Vec::from_iter(mesh.parts[0].levels.iter().filter(|it| it.tolerance == UNSEEN_ERROR));
        assert!(!crude.is_empty() && crude.iter().all(|it| it.indices.len() < 3 * 3000));
    }
}
