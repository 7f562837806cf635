//! The hull's normals, and shading normals for a file that has none.

use super::adjacency::Faces;
use crate::scene::Mesh;
use crate::scene::mesh::at_corners;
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

/// For each vertex, the mean normal of the faces at its position. It is zero where any of them has no hull.
pub fn welded(faces: &Faces, positions: &[Vec3], has_hull: impl Fn(usize) -> Option<bool>) -> Vec<Vec3> {
    // The sum of the normals weighted by their angles, and the sum of the angles.
    let mut sums = vec![Vec4::ZERO; faces.id_count];
    for (face, (&corners, normal)) in faces.corners.iter().zip(&faces.normals).enumerate() {
        let Some(has_hull) = has_hull(face).filter(|_| *normal != Vec3::ZERO) else { continue };
        for (vertex, angle) in corners.into_iter().zip(corner_angles(corners, positions)) {
            sums[faces.ids[vertex as usize] as usize] +=
                if has_hull { normal.extend(1.0) * angle } else { Vec4::ZERO.with_w(f32::INFINITY) };
        }
    }
    // Lengthened so that each face moves out by a whole width, as a mitred corner does.
    let mitred = |sum: Vec4| {
        let (direction, length) = sum.truncate().normalize_and_length();
        if length > LEAST_WELDED * sum.w { direction * (sum.w / length).min(MAX_MITRE) } else { Vec3::ZERO }
    };
    faces.ids.iter().map(|&id| mitred(sums[id as usize])).collect()
}

/// The welded normals of a mesh whose vertices have moved.
pub fn remade_welded_normals(mesh: &Mesh, positions: &[Vec3]) -> Vec<Vec3> {
    let faces = Faces::unlinked(mesh, positions);
    welded(&faces, positions, |face| Some(mesh.vertices.has_hull(faces.corners[face])))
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
