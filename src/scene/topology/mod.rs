//! What follows from how faces join: their winding, normals, the hull, and the edges that are inked.

mod adjacency;
mod edges;
mod junctions;
mod normals;
mod shells;
mod solids;

pub use junctions::find_junctions;
pub use normals::{LEAST_WELDED, MAX_MITRE, remade_welded_normals};

use super::{Material, Mesh};
use adjacency::Faces;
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
