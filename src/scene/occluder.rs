//! The faces of a part that are most likely to hide other things.

use super::Aabb;
use super::box_tree::leaves;
use super::mesh::{Mesh, Occluder, Part, Topology, face_area};

const MOST_FACES: usize = 16_384;
const FACES_IN_OCCLUDER: usize = 16;
/// They may stray by this share of the part's radius, which is enough to merge the faces of a plane.
const MOST_ERROR: f32 = 1e-5;

/// Leaves at most so many, in no order.
pub fn keep_largest<T>(items: &mut Vec<T>, most: usize, size: impl Fn(&T) -> f32) {
    if items.len() > most {
        items.select_nth_unstable_by(most, |a, b| size(b).total_cmp(&size(a)));
        items.truncate(most);
    }
}

impl Mesh {
    /// The one with the largest face comes first.
    pub(super) fn occluders(&self, part: &Part) -> Vec<Occluder> {
        if part.topology != Topology::Triangles || self.deforms() {
            return Vec::new();
        }
        let level = part.levels_of_shape().iter().rfind(|it| it.error <= MOST_ERROR * part.bounds.radius());
        let triangles = self.indices_of(level.unwrap_or(&part.levels[0])).as_chunks::<3>().0;
        let area = |face: &[u32; 3]| face_area(self.corners(face));
        let mut largest: Vec<(f32, u32)> = triangles.iter().map(area).zip(0..).collect();
        keep_largest(&mut largest, MOST_FACES, |(area, _)| *area);
        let faces = largest.into_iter().map(|(_, at)| triangles[at as usize]);
        let mut boxes: Vec<(Aabb, [u32; 3])> = faces.map(|it| (Aabb::around(self.corners(&it)), it)).collect();
        let occluder = |(bounds, faces): (Aabb, Vec<[u32; 3]>)| Occluder {
            bounds,
            largest_area: faces.iter().map(area).fold(0.0, f32::max),
            faces,
        };
        let mut all: Vec<Occluder> = leaves(&mut boxes, FACES_IN_OCCLUDER).into_iter().map(occluder).collect();
        all.sort_by(|a, b| b.largest_area.total_cmp(&a.largest_area));
        all
    }
}
