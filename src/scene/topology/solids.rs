//! Finds the shells whose backs can be seen only through a few openings, such as the cut at the foot of a scan.

use super::adjacency::{Faces, Sets};
use super::shells::Shells;
use crate::scene::{Aabb, Mesh};
use glam::Vec3;
use std::collections::BTreeMap;

/// A smaller shell is mostly opening.
const FEWEST_FACES_WITH_OPENINGS: usize = 2000;
/// Each cluster is tested against all of a mesh's openings in every frame.
const MOST_OPENINGS: usize = 12;

/// The edges around one opening.
#[derive(Default)]
struct Rim {
    bounds: Aabb,
    /// Points out of the opening.
    facing: Vec3,
    /// The end of any edge.
    point: Vec3,
}

/// `Vertices::is_on_solid` and `Mesh::openings`.
pub fn find(mesh: &Mesh, faces: &Faces, shells: &Shells) -> (Vec<bool>, Vec<Aabb>) {
    let mut is_solid: Vec<bool> = shells.all.iter().map(|it| it.could_be_solid() && !it.is_open).collect();
    let mut large: Vec<usize> =
        (0..is_solid.len()).filter(|&at| shells.all[at].could_be_solid() && !is_solid[at]).collect();
    large.retain(|&at| shells.all[at].faces >= FEWEST_FACES_WITH_OPENINGS && !mesh.deforms());
    large.sort_by_key(|&at| usize::MAX - shells.all[at].faces);
    let mut openings = Vec::new();
    for shell in large.into_iter().take(MOST_OPENINGS) {
        let members: Vec<usize> = (0..faces.corners.len()).filter(|&it| shells.of_face[it] as usize == shell).collect();
        let rims = rims(mesh, faces, &members);
        if openings.len() + rims.len() <= MOST_OPENINGS {
            is_solid[shell] = true;
            openings.extend(rims.iter().map(|rim| opening(mesh, faces, &members, rim)));
        }
    }
    let mut at_position = vec![true; faces.id_count];
    for (corners, &shell) in faces.corners.iter().zip(&shells.of_face) {
        if is_solid.get(shell as usize) == Some(&false) {
            corners.iter().for_each(|&vertex| at_position[faces.ids[vertex as usize] as usize] = false);
        }
    }
    (faces.ids.iter().map(|&id| at_position[id as usize]).collect(), openings)
}

fn rims(mesh: &Mesh, faces: &Faces, members: &[usize]) -> Vec<Rim> {
    let halves = members.iter().flat_map(|face| 3 * face..3 * face + 3);
    let borders: Vec<usize> = halves.filter(|&half| faces.twin(half).is_none()).collect();
    let (mut loops, mut rims) = (Sets::new(faces.id_count), BTreeMap::<usize, Rim>::new());
    borders.iter().map(|&half| faces.ends(half)).for_each(|[from, to]| loops.join(from as usize, to as usize));
    for half in borders {
        let [from, to, _] = mesh.vertices.corners(&faces.vertices(half));
        let rim = rims.entry(loops.root(faces.ends(half)[0] as usize)).or_insert(Rim { point: from, ..Rim::default() });
        rim.bounds = rim.bounds.union(Aabb::around([from, to]));
        rim.facing += (to - rim.point).cross(from - rim.point);
    }
    rims.into_values().collect()
}

/// Where a shell dips out through a wide opening, as a pit does below a terrain's rim, its backs face the outside.
/// So the opening takes in all that lies beyond the rim, and is not far to one side of it.
fn opening(mesh: &Mesh, faces: &Faces, members: &[usize], Rim { bounds, facing, .. }: &Rim) -> Aabb {
    let corners = members.iter().flat_map(|&face| mesh.vertices.corners(&faces.corners[face]));
    let is_beyond = |corner: &Vec3| {
        let offset = *corner - Vec3::from(bounds.centre());
        offset.dot(*facing) > 0.0 && offset.length() < 2.0 * bounds.radius()
    };
    bounds.union(Aabb::around(corners.filter(is_beyond)))
}
