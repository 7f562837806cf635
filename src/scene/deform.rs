//! Skins, as far as the CPU needs them: to frame, simplify and cull a model. The GPU skins what is drawn.

use super::mesh::renumber;
use super::{Aabb, Instance, Mesh, Part, Pose, Scene, Vertices};
use glam::{Affine3A, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// Steps of this around a circle land as far apart as any can.
const GOLDEN_ANGLE: f32 = 2.399_963;

#[derive(Clone, Debug)]
pub struct Joint {
    pub node: usize,
    pub inverse_bind: Affine3A,
}

/// For each joint, the vertices of a part that follow it; with `None`, those that follow none.
pub struct JointVertices(BTreeMap<Option<usize>, Vec<u32>>);

impl JointVertices {
    pub fn new(mesh: &Mesh, part: &Part) -> Self {
        let mut lists = BTreeMap::<Option<usize>, Vec<u32>>::new();
        for vertex in renumber(&mut mesh.indices_of(&part.levels[0]).to_vec()) {
            let mut joints = mesh.vertices.joints_of(vertex as usize).map(|(joint, _)| Some(joint));
            for joint in [joints.next().flatten()].into_iter().chain(joints) {
                lists.entry(joint).or_default().push(vertex);
            }
        }
        Self(lists)
    }

    pub fn bounds(&self, positions: &[Vec3]) -> JointBounds {
        let around = |vertices: &[u32]| Aabb::around(vertices.iter().map(|&it| positions[it as usize]));
        JointBounds(self.0.iter().map(|(&joint, vertices)| (joint, around(vertices))).collect())
    }
}

/// The box around each of those lists.
#[derive(Clone, Debug)]
pub struct JointBounds(Vec<(Option<usize>, Aabb)>);

impl JointBounds {
    /// A box in the world that holds the part, since each vertex lies between where its joints would put it.
    pub fn posed(&self, joints: &[Affine3A], placement: &Affine3A) -> Aabb {
        self.0
            .iter()
            .map(|(joint, it)| it.transformed(joint.and_then(|at| joints.get(at)).unwrap_or(placement)))
            .collect()
    }
}

impl Vertices {
    pub(super) fn deforms(&self) -> bool {
        !self.influences.is_empty() || !self.morphs.is_empty()
    }

    /// The joints that a vertex follows, with their weights.
    fn joints_of(&self, vertex: usize) -> impl Iterator<Item = (usize, f32)> {
        let sets = self.influences.iter().filter_map(move |set| set.get(vertex));
        sets.flat_map(|it| it.joints.map(usize::from).into_iter().zip(it.weights)).filter(|(_, weight)| *weight > 0.0)
    }

    /// A vertex's weights as three numbers for the simplifier to keep. Two tell its joints apart, by a point on a circle
    /// for each. The sum of the squared weights dips through a bend, which keeps the faces that let it curve.
    pub(super) fn bend(&self, vertex: usize) -> Vec3 {
        let total: f32 = self.joints_of(vertex).map(|(_, weight)| weight).sum();
        let shares = self.joints_of(vertex).map(|(joint, weight)| (joint as f32, weight / total));
        shares.map(|(joint, share)| share * Vec2::from_angle(GOLDEN_ANGLE * joint).extend(share)).sum()
    }
}

impl Mesh {
    pub fn deforms(&self) -> bool {
        self.vertices.deforms()
    }

    /// For each part, at rest.
    pub fn joint_bounds(&self) -> Vec<JointBounds> {
        self.parts.iter().map(|part| JointVertices::new(self, part).bounds(&self.vertices.positions)).collect()
    }

    pub(super) fn joints_in_use(&self) -> BTreeSet<usize> {
        let count = self.vertices.influences.first().map_or(0, Vec::len);
        (0..count).flat_map(|vertex| self.vertices.joints_of(vertex)).map(|(joint, _)| joint).collect()
    }
}

impl Scene {
    /// Takes an instance's vertices to the world. A skin ignores its own node, as glTF says. Placing it by
    /// a joint instead keeps mirroring, and the anchor of its pattern, with the figure.
    pub(crate) fn placement(&self, instance: &Instance, pose: &Pose) -> Affine3A {
        let Some(skin) = instance.skin else { return pose.world[instance.node] * instance.local };
        let first_joint = pose.joints[self.skins[skin].start + instance.first_joint];
        if first_joint.is_finite() && first_joint.matrix3.determinant().is_normal() {
            first_joint
        } else {
            Affine3A::IDENTITY
        }
    }

    pub(crate) fn morph_weights<'a>(&'a self, instance: &Instance, pose: &'a Pose) -> &'a [f32] {
        pose.morph_weights.get(&instance.node).unwrap_or(&self.nodes[instance.node].morph_weights)
    }

    /// Those of an instance whose mesh deforms, in the space of its placement.
    pub(crate) fn posed_positions(&self, instance: &Instance, pose: &Pose) -> Option<Vec<Vec3>> {
        let mesh = Some(&self.meshes[instance.mesh]).filter(|mesh| mesh.deforms())?;
        let mut positions = mesh.morphed_positions(self.morph_weights(instance, pose));
        let Some(skin) = instance.skin else { return Some(positions) };
        let (joints, to_placement) = (&pose.joints[self.skins[skin].clone()], self.placement(instance, pose).inverse());
        for (vertex, position) in positions.iter_mut().enumerate() {
            let weighted =
                |(joint, weight): (usize, f32)| joints[joint].transform_point3(*position).extend(1.0) * weight;
            let sum: Vec4 = mesh.vertices.joints_of(vertex).map(weighted).sum();
            *position = if sum.w > 0.0 { to_placement.transform_point3(sum.truncate() / sum.w) } else { *position };
        }
        Some(positions)
    }

    /// The box around every vertex in a pose.
    pub(crate) fn exact_bounds(&self, pose: &Pose) -> Aabb {
        let bounds_of = |instance: &Instance| {
            let (mesh, placement) = (&self.meshes[instance.mesh], self.placement(instance, pose));
            let posed = self.posed_positions(instance, pose);
            let positions = posed.as_ref().unwrap_or(&mesh.vertices.positions);
            Aabb::around(positions.iter().map(|&position| placement.transform_point3(position)))
        };
        self.instances.par_iter().map(bounds_of).reduce(Aabb::default, Aabb::union)
    }
}
