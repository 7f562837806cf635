//! What the searches for junctions look through, and what they find.

use crate::scene::topology::edges::Piece;
use crate::scene::{Aabb, Alpha, AnimationTime, Edge, Edges, ObjectKey, Scene, Topology};
use glam::{Affine3A, Vec3};
use std::collections::HashSet;

/// An object that keeps its place among the others of its group, whatever the clip.
pub struct RigidObject<'a> {
    pub key: ObjectKey,
    pub group: usize,
    pub placement: Affine3A,
    pub bounds: Aabb,
    pub positions: &'a [Vec3],
    pub triangles: &'a [[u32; 3]],
    pub edges: &'a Edges,
    pub pieces: &'a [Piece],
    pub is_opaque: bool,
    pub is_double_sided: bool,
}

pub enum Found<'a> {
    /// With its vertices in the world.
    Line(&'a RigidObject<'a>, Edge, [Vec3; 4]),
    Decal(ObjectKey),
}

pub fn rigid_objects<'a>(scene: &'a Scene, pieces: &'a [Vec<Piece>]) -> Vec<RigidObject<'a>> {
    let moving: HashSet<usize> = scene.clips.iter().flat_map(|clip| &clip.channels).map(|it| it.node).collect();
    let mut groups = Vec::with_capacity(scene.nodes.len());
    for (index, node) in scene.nodes.iter().enumerate() {
        groups.push(if moving.contains(&index) {
            index
        } else {
            node.parent.map_or(usize::MAX, |parent| groups[parent])
        });
    }
    let (pose, mut objects) = (scene.pose(AnimationTime::default()), Vec::new());
    for (index, instance) in (0..).zip(&scene.instances) {
        let (mesh, placement) = (&scene.meshes[instance.mesh], scene.placement(instance, &pose));
        if mesh.deforms() || instance.is_hull || !placement.inverse().is_finite() {
            continue;
        }
        for ((part_index, part), &material) in (0..).zip(&mesh.parts).zip(&*instance.materials) {
            objects.extend((part.topology == Topology::Triangles).then(|| RigidObject {
                key: (index, part_index),
                group: groups[instance.node],
                placement,
                bounds: part.bounds.transformed(&placement),
                positions: &mesh.vertices.positions,
                triangles: mesh.indices_of(&part.levels[0]).as_chunks().0,
                edges: &part.edges,
                pieces: &pieces[instance.mesh],
                is_opaque: scene.materials[material].alpha == Alpha::Opaque,
                is_double_sided: scene.materials[material].double_sided,
            }));
        }
    }
    objects
}

impl RigidObject<'_> {
    pub fn handedness(&self) -> i8 {
        self.placement.matrix3.determinant().signum() as i8
    }

    /// As the edge shader reckons it.
    pub fn scale(&self) -> f32 {
        (self.placement.matrix3.to_cols_array().iter().map(|it| it * it).sum::<f32>() / 3.0).sqrt()
    }

    pub fn point(&self, vertex: u32) -> Vec3 {
        self.placement.transform_point3(self.positions[vertex as usize])
    }
}
