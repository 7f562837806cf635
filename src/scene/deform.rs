//! Skins and morph targets. Posing on the CPU gives all three passes the same vertices, and exact bounds to cull by.

use super::topology::remade_welded_normals;
use super::{Aabb, Instance, Mesh, Pose, Scene};
use glam::{Affine3A, Mat3A, Vec3, Vec3A, Vec4};
use rayon::prelude::*;

#[derive(Clone, Debug)]
pub struct Skin {
    /// Each joint's node and inverse bind matrix. Never empty.
    pub joints: Vec<(usize, Affine3A)>,
}

/// An instance's posed vertices, in the space of its placement.
#[derive(Clone, Debug)]
pub struct Deformed {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vec4>,
    pub welded: Vec<Vec3>,
}

impl Mesh {
    pub fn deforms(&self) -> bool {
        !self.vertices.influences.is_empty() || !self.vertices.morphs.is_empty()
    }
}

impl Scene {
    /// Takes an instance's vertices to the world. A skin ignores its own node, as glTF says. Placing it by
    /// a joint instead keeps mirroring, and the anchor of its pattern, with the figure.
    pub(crate) fn placement(&self, instance: &Instance, pose: &Pose) -> Affine3A {
        let Some(skin) = instance.skin else { return pose.world[instance.node] * instance.local };
        let (node, inverse_bind) = self.skins[skin].joints[instance.first_joint];
        let first_joint = pose.world[node] * inverse_bind;
        if first_joint.inverse().is_finite() { first_joint } else { Affine3A::IDENTITY }
    }

    /// The posed vertices of an instance whose mesh deforms.
    pub(crate) fn deform(&self, instance: &Instance, pose: &Pose) -> Option<Deformed> {
        let mesh = &self.meshes[instance.mesh];
        if !mesh.deforms() {
            return None;
        }
        let rest = &mesh.vertices;
        let mut posed = Deformed {
            positions: rest.positions.clone(),
            normals: rest.normals.clone(),
            tangents: rest.tangents.clone(),
            welded: rest.welded.clone(),
        };

        let weights = pose.morph_weights.get(&instance.node).unwrap_or(&self.nodes[instance.node].morph_weights);
        for ([moves, turns], &weight) in rest.morphs.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            let add = |values: &mut [Vec3], changes: &[(u32, Vec3)]| {
                for &(vertex, change) in changes {
                    values.get_mut(vertex as usize).into_iter().for_each(|value| *value += weight * change);
                }
            };
            add(&mut posed.positions, moves);
            add(&mut posed.normals, turns);
        }
        if weights.iter().any(|&weight| weight != 0.0) && !rest.welded.is_empty() {
            // A target's own normals differ across hard edges, and would tear the hull open.
            posed.welded = remade_welded_normals(mesh, &posed.positions);
        }

        if let Some(skin) = instance.skin {
            let to_placement = self.placement(instance, pose).inverse();
            let joints: Vec<Affine3A> = self.skins[skin]
                .joints
                .iter()
                .map(|&(node, inverse_bind)| to_placement * pose.world[node] * inverse_bind)
                .collect();
            let blended: Vec<Affine3A> =
                (0..rest.len()).into_par_iter().with_min_len(8192).map(|vertex| blend(mesh, vertex, &joints)).collect();
            posed
                .positions
                .iter_mut()
                .zip(&blended)
                .for_each(|(position, skin)| *position = skin.transform_point3(*position));
            for (tangent, skin) in posed.tangents.iter_mut().zip(&blended) {
                *tangent = skin.transform_vector3(tangent.truncate()).normalize_or_zero().extend(tangent.w);
            }
            for normals in [&mut posed.normals, &mut posed.welded] {
                normals.iter_mut().zip(&blended).for_each(|(normal, skin)| *normal = turned(*normal, &skin.matrix3));
            }
        }
        Some(posed)
    }

    /// The box around every vertex in a pose.
    pub(crate) fn exact_bounds(&self, pose: &Pose) -> Aabb {
        let bounds_of = |instance: &Instance| {
            let (mesh, placement) = (&self.meshes[instance.mesh], self.placement(instance, pose));
            let posed = self.deform(instance, pose);
            let positions = posed.as_ref().map_or(&mesh.vertices.positions, |posed| &posed.positions);
            Aabb::around(positions.iter().map(|&position| placement.transform_point3(position)))
        };
        self.instances.par_iter().map(bounds_of).reduce(Aabb::default, Aabb::union)
    }
}

fn blend(mesh: &Mesh, vertex: usize, joints: &[Affine3A]) -> Affine3A {
    let (mut matrix3, mut translation, mut total) = (Mat3A::ZERO, Vec3A::ZERO, 0.0);
    for influence in mesh.vertices.influences.iter().filter_map(|set| set.get(vertex)) {
        for (&joint, &weight) in influence.joints.iter().zip(&influence.weights).filter(|(_, weight)| **weight > 0.0) {
            matrix3 += joints[usize::from(joint)].matrix3 * weight;
            translation += joints[usize::from(joint)].translation * weight;
            total += weight;
        }
    }
    if total > 0.0 {
        Affine3A { matrix3: matrix3 * total.recip(), translation: translation / total }
    } else {
        Affine3A::IDENTITY
    }
}

/// A normal under a transform, at its old length. Cofactors stand in for the inverse transpose.
fn turned(normal: Vec3, &Mat3A { x_axis, y_axis, z_axis }: &Mat3A) -> Vec3 {
    let cofactors = Mat3A::from_cols(y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis));
    (cofactors * normal).normalize_or_zero() * normal.length()
}
