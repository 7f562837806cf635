//! Work that treats all vertices at one position as one: the outline's normals, and normals that a file lacks.

use super::bounds::Aabb;
use super::mesh::{Form, Mesh, Vertices, face_normal};
use glam::{DVec3, Vec3};
use std::collections::HashMap;

/// The furthest a corner of the hull may stand out, in outline widths. A cube's needs √3.
const MAX_MITRE: f32 = 1.75;
/// The cosine of 40°: faces that differ by more meet in a hard edge.
const CREASE: f32 = 0.766;

/// A number for each vertex that is the same wherever positions are, give or take rounding; and how many there are.
fn position_ids(positions: &[Vec3]) -> (usize, Vec<u32>) {
    let bounds = Aabb::around(positions.iter().copied());
    // A power of two puts round coordinates, where seams tend to lie, in the middle of a step.
    let per_unit = (18.0 - bounds.half_size().max_element().max(1e-30).log2().ceil()).exp2();
    let origin = (Vec3::from(bounds.min) * per_unit).round();
    let keys: Vec<[i32; 3]> = positions
        .iter()
        .map(|position| (*position * per_unit - origin + 1.5).to_array().map(|step| step as i32))
        .collect();
    meshopt::generate_vertex_remap(&keys, None)
}

impl Mesh {
    /// The welded normals, form and facing of the mesh, with its vertices at `positions`.
    pub(super) fn welded_normals(&self, positions: &[Vec3]) -> (Vec<Vec3>, Form, Vec3) {
        let (count, ids) = position_ids(positions);
        let centre = Vec3::from(self.bounds().centre());
        // For each position, the sum of its faces' normals weighted by their angles there, and the sum of the angles.
        let mut sums = vec![glam::Vec4::ZERO; count];
        let (mut open_edges, mut volume, mut area, mut facing) = (0u64, 0.0, 0.0, DVec3::ZERO);
        for triangle in self.faces() {
            let corners @ [a, b, c] = [0, 1, 2].map(|corner| positions[triangle[corner] as usize]);
            let edges = [b - a, c - b, a - c].map(Vec3::normalize_or_zero);
            let normal = face_normal(corners);
            for corner in 0..3 {
                let [from, to] = [corner, (corner + 1) % 3].map(|at| ids[triangle[at] as usize]);
                // An edge and its reverse cancel, so the total is zero for a closed mesh.
                open_edges = open_edges.wrapping_add(edge_hash(from, to)).wrapping_sub(edge_hash(to, from));
                if normal != Vec3::ZERO {
                    sums[from as usize] += normal.extend(1.0) * angle(-edges[corner].dot(edges[(corner + 2) % 3]));
                }
            }
            let doubled_area = (b - a).as_dvec3().cross((c - a).as_dvec3());
            volume += doubled_area.dot((a - centre).as_dvec3());
            area += doubled_area.length();
            facing += doubled_area;
        }
        let form = if facing.length() >= 0.9999 * area && !self.deforms() {
            Form::Flat
        } else if volume < 0.0 {
            Form::InsideOut
        } else if open_edges == 0 && self.every_shell_faces_out(positions, &ids, count) {
            Form::Solid
        } else {
            Form::Open
        };
        // Lengthened so that each face moves out by a whole width, as a mitred corner does.
        let mitred = |sum: glam::Vec4| {
            let (direction, length) = sum.truncate().normalize_and_length();
            if length > 0.02 * sum.w { direction * (sum.w / length).min(MAX_MITRE) } else { Vec3::ZERO }
        };
        (
            ids.iter().map(|&id| mitred(sums[id as usize])).collect(),
            form,
            (facing / area.max(f64::MIN_POSITIVE)).as_vec3(),
        )
    }
}

impl Mesh {
    /// Whether each connected piece of a closed mesh encloses a positive volume.
    fn every_shell_faces_out(&self, positions: &[Vec3], ids: &[u32], count: usize) -> bool {
        fn root(parents: &mut [u32], mut id: u32) -> usize {
            while parents[id as usize] != id {
                parents[id as usize] = parents[parents[id as usize] as usize];
                id = parents[id as usize];
            }
            id as usize
        }
        let mut parents: Vec<u32> = (0..count as u32).collect();
        for triangle in self.faces() {
            let roots = [0, 1, 2].map(|corner| root(&mut parents, ids[triangle[corner] as usize]));
            roots.iter().for_each(|&it| parents[it] = roots[0].min(roots[1]).min(roots[2]) as u32);
        }
        let mut volumes = vec![0.0; count];
        for triangle in self.faces() {
            let [a, b, c] = [0, 1, 2].map(|corner| (positions[triangle[corner] as usize] - positions[0]).as_dvec3());
            volumes[root(&mut parents, ids[triangle[0] as usize])] += a.cross(b).dot(c);
        }
        volumes.iter().all(|&volume| volume >= 0.0)
    }
}

/// The angle with this cosine, to within a thousandth of a radian, for a fraction of `acos`'s cost.
fn angle(cosine: f32) -> f32 {
    let size = cosine.abs().min(1.0);
    let acute = (1.0 - size).sqrt() * (1.5703 + size * (-0.2055 + size * 0.0514));
    if cosine < 0.0 { std::f32::consts::PI - acute } else { acute }
}

fn edge_hash(from: u32, to: u32) -> u64 {
    let mixed = (u64::from(from) << 32 | u64::from(to)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed ^ mixed >> 29).wrapping_mul(0xD6E8_FEB8_6659_FD93).rotate_left(31).wrapping_mul(mixed | 1)
}

/// The faces around one position that share a normal.
struct Fan {
    first_normal: Vec3,
    sum: Vec3,
    /// The next fan at the same position.
    next: u32,
}

const NONE: u32 = u32::MAX;

/// Gives the vertices of these triangle lists smooth normals, and splits them along creases.
pub(super) fn add_creased_normals(vertices: &mut Vertices, lists: Vec<&mut Vec<u32>>) {
    let (count, ids) = position_ids(&vertices.positions);
    let mut first_fan = vec![NONE; count];
    let mut fans: Vec<Fan> = Vec::with_capacity(count);
    let mut fan_of_vertex = vec![NONE; vertices.len()];
    let mut order: Vec<u32> = (0..vertices.len() as u32).collect();
    let mut copies: HashMap<(u32, u32), u32> = HashMap::new();

    for triangle in lists.into_iter().flat_map(|list| list.chunks_exact_mut(3)) {
        let corners = vertices.corners(triangle);
        let normal = face_normal(corners);
        if normal == Vec3::ZERO {
            continue;
        }
        let edges = [0, 1, 2].map(|at| (corners[(at + 1) % 3] - corners[at]).normalize_or_zero());
        for (corner, index) in triangle.iter_mut().enumerate() {
            let first = &mut first_fan[ids[*index as usize] as usize];
            let mut fan = *first;
            while fan != NONE && fans[fan as usize].first_normal.dot(normal) < CREASE {
                fan = fans[fan as usize].next;
            }
            if fan == NONE {
                fan = fans.len() as u32;
                fans.push(Fan { first_normal: normal, sum: Vec3::ZERO, next: std::mem::replace(first, fan) });
            }
            fans[fan as usize].sum += normal * angle(-edges[corner].dot(edges[(corner + 2) % 3]));

            let owner = &mut fan_of_vertex[*index as usize];
            if *owner == NONE {
                *owner = fan;
            } else if *owner != fan {
                *index = *copies.entry((*index, fan)).or_insert_with(|| {
                    order.push(*index);
                    fan_of_vertex.push(fan);
                    order.len() as u32 - 1
                });
            }
        }
    }
    drop((ids, first_fan, copies));
    vertices.gather(&order);
    vertices.normals.resize(order.len(), Vec3::ZERO);
    for (normal, fan) in vertices.normals.iter_mut().zip(fan_of_vertex).filter(|(_, fan)| *fan != NONE) {
        *normal = fans[fan as usize].sum.normalize_or_zero();
    }
}
