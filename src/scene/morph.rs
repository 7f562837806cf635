//! Morph targets. They are applied on the CPU, since the hull's normals must be made again from the moved faces.

use super::deform::{JointBounds, JointVertices};
use super::topology::{Faces, remade_welded_normals};
use super::{Mesh, Vertices};
use glam::Vec3;

/// What is kept of a mesh so as to morph it in each frame.
pub struct Morpher {
    faces: Faces,
    /// For each part.
    joints: Vec<JointVertices>,
}

impl Morpher {
    pub fn new(mesh: &Mesh) -> Self {
        // With unlike weights on all targets, vertices stay together only if no target parts them, as it may lips.
        let weights: Vec<f32> = (1..=mesh.vertices.morphs.len()).map(|at| 0.3 + 0.2 * (at as f32).sin()).collect();
        let faces = Faces::unlinked(mesh, &mesh.morphed_positions(&weights));
        Self { faces, joints: mesh.parts.iter().map(|part| JointVertices::new(mesh, part)).collect() }
    }

    /// The mesh's vertices, morphed and not yet skinned, and the bounds of each part.
    pub fn apply(&self, mesh: &Mesh, weights: &[f32]) -> (Vertices, Vec<JointBounds>) {
        let (rest, positions) = (&mesh.vertices, mesh.morphed_positions(weights));
        let bounds = self.joints.iter().map(|it| it.bounds(&positions)).collect();
        let vertices = Vertices {
            normals: mesh.morphed(weights, 1, &rest.normals).into_iter().map(Vec3::normalize_or_zero).collect(),
            // A target's own normals differ across hard edges, and would tear the hull open.
            welded: remade_welded_normals(&self.faces, rest, &positions),
            tangents: rest.tangents.clone(),
            positions,
            ..Vertices::default()
        };
        (vertices, bounds)
    }
}

impl Mesh {
    /// For each vertex, whether it is on a face that a target changes. Empty if there is no target.
    pub(super) fn near_morphs(&self) -> Vec<bool> {
        if self.vertices.morphs.is_empty() {
            return Vec::new();
        }
        let mut is_changed = vec![false; self.vertices.len()];
        self.vertices.morphs.iter().flatten().flatten().for_each(|&(vertex, _)| is_changed[vertex as usize] = true);
        let mut is_near = is_changed.clone();
        let faces = self.parts.iter().flat_map(|part| self.indices_of(&part.levels[0]).chunks(3));
        for &vertex in faces.filter(|face| face.iter().any(|&it| is_changed[it as usize])).flatten() {
            is_near[vertex as usize] = true;
        }
        is_near
    }

    pub(super) fn morphed_positions(&self, weights: &[f32]) -> Vec<Vec3> {
        self.morphed(weights, 0, &self.vertices.positions)
    }

    /// Adds its morph targets to its positions if `kind` is 0, or to its normals if it is 1.
    fn morphed(&self, weights: &[f32], kind: usize, values: &[Vec3]) -> Vec<Vec3> {
        let mut values = values.to_vec();
        for (target, &weight) in self.vertices.morphs.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            for &(vertex, change) in &target[kind] {
                values.get_mut(vertex as usize).into_iter().for_each(|value| *value += weight * change);
            }
        }
        values
    }
}

#[cfg(test)]
mod tests {
    use super::super::Material;
    use super::*;

    /// Two tubes end to end, each of three rings, with their own vertices where they meet.
    fn tubes(moved: impl Fn(u32) -> Vec3) -> Mesh {
        let point = |at: u32| {
            let (sine, cosine) = ((at % 24) as f32 / 24.0 * std::f32::consts::TAU).sin_cos();
            Vec3::new(sine, (at / 24 - at / 72) as f32, cosine) + moved(at)
        };
        let quad = |at: u32| [0, 1, 25, 0, 25, 24].map(|it| (at / 24 + it / 24) * 24 + (at + it) % 24);
        let positions: Vec<Vec3> = (0..144).map(point).collect();
        let vertices = Vertices { normals: positions.clone(), positions, ..Vertices::default() };
        let mut mesh = Mesh::of_triangles(vertices, (0..144).filter(|at| at % 72 < 48).flat_map(quad).collect());
        mesh.analyze(&[&Material { double_sided: true, ..Material::default() }]);
        mesh
    }

    #[test]
    fn a_morphed_mesh_has_the_hull_and_bounds_of_one_that_was_made_in_that_shape() {
        let dents = |at: u32| if at == 24 { -0.3 * Vec3::Z } else { Vec3::ZERO };
        let parts = |at: u32| if at >= 72 { Vec3::new(0.3 * (at / 24) as f32, 1.0, 0.0) } else { Vec3::ZERO };
        for change in [dents, parts] {
            let (mut mesh, made) = (tubes(|_| Vec3::ZERO), tubes(|at| 0.5 * change(at)));
            mesh.vertices.morphs.push([(0..144).map(|at| (at, change(at))).collect(), Vec::new()]);
            let (morphed, bounds) = Morpher::new(&mesh).apply(&mesh, &[0.5]);
            assert!(morphed.welded != mesh.vertices.welded);
            for (at, (own, wanted)) in morphed.welded.iter().zip(&made.vertices.welded).enumerate() {
                assert!(own.abs_diff_eq(*wanted, 1e-4), "vertex {at}: {own} and {wanted}");
            }
            let unmoved = glam::Affine3A::IDENTITY;
            assert_eq!(bounds[0].posed(&[], &unmoved), made.parts[0].bounds.transformed(&unmoved));
        }
    }
}
