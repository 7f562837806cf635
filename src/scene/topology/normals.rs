//! The hull's normals, and shading normals for a file that has none.

use super::adjacency::Faces;
use crate::scene::mesh::{at_corners, face_normal};
use crate::scene::{Mesh, Vertices};
use glam::{Vec3, Vec3A, Vec3Swizzles, Vec4};
use std::collections::HashMap;

/// The furthest a corner of the hull may stand out, in outline widths. A cube's needs √3.
pub const MAX_MITRE: f32 = 1.75;
/// Where the mean of the faces' normals is shorter than this, they cancel and there is no hull.
pub const LEAST_WELDED: f32 = 0.02;
const NONE: u32 = u32::MAX;

/// The angle at each corner, to within a thousandth of a radian, for a fraction of `acos`'s cost.
#[inline]
fn corner_angles(corners: [u32; 3], positions: &[Vec3]) -> [f32; 3] {
    let [a, b, c] = at_corners(positions, &corners);
    let (ab, bc, ca) = (b - a, c - b, a - c);
    // One corner in each lane.
    let lengths = Vec3A::new(ab.length_squared(), bc.length_squared(), ca.length_squared()).sqrt();
    let cosines = -Vec3A::new(ab.dot(ca), bc.dot(ab), ca.dot(bc)) / (lengths * lengths.zxy());
    let sizes = cosines.abs().min(Vec3A::ONE);
    let acute = (1.0 - sizes).sqrt() * (1.5703 + sizes * (-0.2055 + sizes * 0.0514));
    Vec3A::select(cosines.cmplt(Vec3A::ZERO), std::f32::consts::PI - acute, acute).into()
}

/// For each position, the sum of these faces' normals weighted by their angles there, and the sum of the angles.
/// A face whose normal is `None` has no hull, and so leaves none at its corners.
fn weighted_sums(all: &Faces, positions: &[Vec3], faces: impl Iterator<Item = ([u32; 3], Option<Vec3>)>) -> Vec<Vec4> {
    let mut sums = vec![Vec4::ZERO; all.id_count];
    for (corners, normal) in faces.filter(|(_, normal)| *normal != Some(Vec3::ZERO)) {
        for (vertex, angle) in corners.into_iter().zip(corner_angles(corners, positions)) {
            sums[all.ids[vertex as usize] as usize] +=
                normal.map_or(Vec4::ZERO.with_w(f32::INFINITY), |normal| normal.extend(1.0) * angle);
        }
    }
    sums
}

/// The mean of such a sum, lengthened so that each face moves out by a whole width, as a mitred corner does.
fn mitred(sum: Vec4) -> Vec3 {
    let (direction, length) = sum.truncate().normalize_and_length();
    if length > LEAST_WELDED * sum.w { direction * (sum.w / length).min(MAX_MITRE) } else { Vec3::ZERO }
}

/// For each vertex, the mean normal of the faces at its position. It is zero where any of them has no hull.
pub fn welded(faces: &Faces, positions: &[Vec3], has_hull: impl Fn(usize) -> Option<bool>) -> Vec<Vec3> {
    let all = faces.corners.iter().zip(&faces.normals).enumerate().filter(|(_, (_, normal))| **normal != Vec3::ZERO);
    let counted = all.filter_map(|(face, (&corners, &normal))| Some((corners, has_hull(face)?.then_some(normal))));
    let sums = weighted_sums(faces, positions, counted);
    faces.ids.iter().map(|&id| mitred(sums[id as usize])).collect()
}

/// The welded normals once some vertices have moved from where they `rest`. Only those beside them are worked out.
pub fn remade_welded_normals(faces: &Faces, rest: &Vertices, positions: &[Vec3]) -> Vec<Vec3> {
    let has_moved = |&vertex: &u32| positions[vertex as usize] != rest.positions[vertex as usize];
    let mut is_stale = vec![false; faces.id_count];
    for vertex in faces.corners.iter().filter(|corners| corners.iter().any(has_moved)).flatten() {
        is_stale[faces.ids[*vertex as usize] as usize] = true;
    }
    let is_near = |corners: &&[u32; 3]| corners.iter().any(|&it| is_stale[faces.ids[it as usize] as usize]);
    let normal = |corners: [u32; 3]| rest.has_hull(corners).then(|| face_normal(at_corners(positions, &corners)));
    let sums = weighted_sums(faces, positions, faces.corners.iter().filter(is_near).map(|&it| (it, normal(it))));
    let remade = |(&id, &old): (&u32, &Vec3)| if is_stale[id as usize] { mitred(sums[id as usize]) } else { old };
    faces.ids.iter().zip(&rest.welded).map(remade).collect()
}

/// The faces around one position that share a normal.
struct Fan {
    first_normal: Vec3,
    sum: Vec3,
    /// The next fan at the same position.
    next: u32,
}

/// Gives smooth normals to the parts that ask for them, and splits their vertices along creases.
pub fn make_missing(mesh: &mut Mesh, faces: &mut Faces) {
    if mesh.parts.iter().all(|part| part.smooth_below.is_none()) {
        return;
    }
    let count = mesh.vertices.len();
    let (mut first_fan, mut fan_of_vertex) = (vec![NONE; faces.id_count], vec![NONE; count]);
    let mut fans: Vec<Fan> = Vec::with_capacity(faces.id_count);
    let mut order: Vec<u32> = (0..count as u32).collect();
    let mut copies: HashMap<(u32, u32), u32> = HashMap::new();

    for (part, own) in mesh.parts.iter().zip(&faces.parts) {
        let Some(crease) = part.smooth_below.map(|degrees| degrees.to_radians().cos()) else { continue };
        let own = faces.corners[own.clone()].iter_mut().zip(&faces.normals[own.clone()]);
        for (corners, &normal) in own.filter(|(_, normal)| **normal != Vec3::ZERO) {
            let angles = corner_angles(*corners, &mesh.vertices.positions);
            for (vertex, angle) in corners.iter_mut().zip(angles) {
                let first = &mut first_fan[faces.ids[*vertex as usize] as usize];
                let mut fan = *first;
                while fan != NONE && fans[fan as usize].first_normal.dot(normal) < crease {
                    fan = fans[fan as usize].next;
                }
                if fan == NONE {
                    fan = fans.len() as u32;
                    fans.push(Fan { first_normal: normal, sum: Vec3::ZERO, next: std::mem::replace(first, fan) });
                }
                fans[fan as usize].sum += normal * angle;

                let owner = &mut fan_of_vertex[*vertex as usize];
                if *owner == NONE {
                    *owner = fan;
                } else if *owner != fan {
                    *vertex = *copies.entry((*vertex, fan)).or_insert_with(|| {
                        order.push(*vertex);
                        fan_of_vertex.push(fan);
                        order.len() as u32 - 1
                    });
                }
            }
        }
    }
    faces.ids = order.iter().map(|&vertex| faces.ids[vertex as usize]).collect();
    faces.store(mesh);
    mesh.vertices.gather(&order);
    mesh.vertices.normals.resize(order.len(), Vec3::ZERO);
    for (normal, fan) in mesh.vertices.normals.iter_mut().zip(fan_of_vertex).filter(|(_, fan)| *fan != NONE) {
        *normal = fans[fan as usize].sum.normalize_or_zero();
    }
}
