//! The faces of a part that are most likely to hide other things.

use super::Aabb;
use super::box_tree::leaves;
use super::mesh::{Mesh, Occluder, Part, Topology, face_area};
use glam::Vec3;

const MOST_FACES: usize = 16_384;
const FACES_IN_OCCLUDER: usize = 16;
/// They may stray by this share of the part's radius, which is enough to merge the faces of a plane.
const MOST_ERROR: f32 = 1e-5;

impl Mesh {
    /// The one with the largest face comes first.
    pub(super) fn occluders(&self, part: &Part) -> Vec<Occluder> {
        if part.topology != Topology::Triangles || self.deforms() {
            return Vec::new();
        }
        let level = part.levels_of_shape().iter().rfind(|it| it.error <= MOST_ERROR * part.bounds.radius());
        let position = |vertex: u32| match (vertex as usize).checked_sub(self.vertices.len()) {
            Some(copy) => self.moved.positions[copy],
            None => self.vertices.positions[vertex as usize],
        };
        let triangles = self.indices_of(level.unwrap_or(&part.levels[0])).as_chunks::<3>().0;
        let corners = |&[a, b, c]: &[u32; 3]| [position(a), position(b), position(c)];
        let mut largest: Vec<(f32, u32)> = triangles.iter().map(corners).map(face_area).zip(0..).collect();
        if largest.len() > MOST_FACES {
            largest.select_nth_unstable_by(MOST_FACES, |a, b| b.0.total_cmp(&a.0));
            largest.truncate(MOST_FACES);
        }
        let faces = largest.into_iter().map(|(_, at)| corners(&triangles[at as usize]));
        let mut boxes: Vec<(Aabb, [Vec3; 3])> = faces.map(|it| (Aabb::around(it), it)).collect();
        let occluder = |(bounds, faces): (Aabb, Vec<[Vec3; 3]>)| Occluder {
            bounds,
            largest_area: faces.iter().copied().map(face_area).fold(0.0, f32::max),
            faces,
        };
        let mut all: Vec<Occluder> = leaves(&mut boxes, FACES_IN_OCCLUDER).into_iter().map(occluder).collect();
        all.sort_by(|a, b| b.largest_area.total_cmp(&a.largest_area));
        all
    }
}
