//! What follows from how faces join: their winding, normals, the hull, and the edges that are inked.

mod adjacency;
mod edges;
mod junctions;
mod normals;
mod shells;
mod solids;

pub use adjacency::Faces;
pub use junctions::find_junctions;
pub use normals::{LEAST_WELDED, MAX_MITRE, remade_welded_normals};

use super::{Material, Mesh};
use shells::Shells;

impl Mesh {
    /// Mends its winding, and gives it normals, a form and edges. There is a material for each part.
    /// Returns the connected piece that each vertex is in.
    pub(super) fn analyze(&mut self, materials: &[&Material]) -> Vec<edges::Piece> {
        let mut faces = Faces::new(self);
        let mut shells = Shells::new(self, &faces, materials);
        if shells.turn_outward(self, &mut faces) {
            faces.link();
            shells = Shells::new(self, &faces, materials);
        }
        for (part, own) in self.parts.iter_mut().zip(&faces.parts) {
            part.area = faces.areas[own.clone()].iter().copied().map(f64::from).sum::<f64>() as f32;
        }
        normals::make_missing(self, &mut faces);
        let hull = || normals::welded(&faces, &self.vertices.positions, |face| shells.has_hull(face));
        let (form, solids, pieces);
        ((form, solids), (self.vertices.welded, pieces)) = rayon::join(
            || (shells.form(self, &faces), solids::find(self, &faces, &shells)),
            || (hull(), edges::pieces(&faces)),
        );
        ((self.form, self.facing), (self.vertices.is_on_solid, self.openings)) = (form, solids);
        edges::list(self, &faces, &pieces, materials);
        pieces
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{EdgeList, Vertices};
    use glam::Vec3;

    /// Whether a tube that is open at both ends has a hull, and how many of its edges may be silhouettes.
    fn tube(sides: u32, double_sided: bool) -> (bool, usize) {
        let point = |at: u32| {
            let (sine, cosine) = ((at / 2) as f32 / sides as f32 * std::f32::consts::TAU).sin_cos();
            Vec3::new(sine, 3.0 * (at % 2) as f32, cosine)
        };
        let vertices = Vertices { positions: (0..2 * sides).map(point).collect(), ..Vertices::default() };
        let indices = (0..sides).flat_map(|side| [0, 2, 3, 0, 3, 1].map(|it| (2 * side + it) % (2 * sides)));
        let mut mesh = Mesh::of_triangles(vertices, indices.collect());
        mesh.analyze(&[&Material { double_sided, ..Material::default() }]);
        (mesh.parts[0].has_hull, mesh.parts[0].edges.0[EdgeList::Silhouettes as usize].len())
    }

    #[test]
    fn an_open_shell_is_outlined_from_its_edges_if_it_is_faceted_and_one_sided() {
        assert_eq!([tube(4, false), tube(24, false), tube(4, true)], [(false, 4), (true, 0), (true, 0)]);
    }
}
