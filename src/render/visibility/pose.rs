//! The scene in one pose: where each object is, and the bytes that tell the GPU so.

use crate::gpu::{Buffer, DrawCommand};
use crate::render::interface::{INSTANCES, InstanceData, JointData, RestVertex};
use crate::render::resources::{GpuScene, rest_vertices};
use crate::scene::{Aabb, AnimationTime, Form, JointBounds, Pose};
use bytemuck::cast_slice;
use glam::{Affine3A, Mat4, Vec4};
use std::borrow::Cow;

/// What culling reads of an object, kept together because it is read for every object in every frame.
#[derive(Clone, Copy, Debug)]
pub struct RenderObject {
    /// In the world. Empty if the pose has collapsed or lost it.
    pub bounds: Aabb,
    /// The whole of it at full detail.
    pub whole: DrawCommand,
    pub variant: u32,
    /// The most that its transform stretches any length.
    pub stretch: f32,
    /// The most that any of its edges has, in the world.
    pub edge_room: f32,
    pub mirrored: bool,
    pub form: Form,
    /// Whether it has coarser levels or clusters to choose among.
    pub has_choices: bool,
    pub is_rigid: bool,
}

impl RenderObject {
    /// A draw of some of its mesh's indices, which start at `mesh_start` in the shared buffer.
    pub fn piece(&self, mesh_start: u32, indices: &std::ops::Range<u32>) -> DrawCommand {
        DrawCommand { first_index: mesh_start + indices.start, index_count: indices.len() as u32, ..self.whole }
    }
}

pub struct PosedScene {
    pub animation: AnimationTime,
    pub pose: Pose,
    /// For each instance.
    pub placements: Vec<Affine3A>,
    /// For each instance, around all its parts.
    pub instance_bounds: Vec<Aabb>,
    /// For each object.
    pub objects: Vec<RenderObject>,
    pub bounds: Aabb,
}

/// Bytes for a buffer.
pub struct BufferUpdate<'a> {
    pub buffer: &'a Buffer,
    pub offset: usize,
    pub bytes: Vec<u8>,
}

fn joint_data(transform: &Affine3A) -> JointData {
    let rows = Mat4::from(*transform).transpose();
    JointData { row_x: rows.x_axis, row_y: rows.y_axis, row_z: rows.z_axis }
}

/// Stages the joints and whatever morphs. Returns the box in the world of each part of each instance that deforms.
fn deform<'a>(
    gpu_scene: &'a GpuScene,
    pose: &Pose,
    placements: &[Affine3A],
    updates: &mut Vec<BufferUpdate<'a>>,
) -> Vec<Vec<Aabb>> {
    let (scene, Some(skinning)) = (&gpu_scene.scene, &gpu_scene.skinning) else { return Vec::new() };
    let skins: Vec<Vec<Affine3A>> = scene.skins.iter().map(|skin| skin.posed(pose)).collect();
    let mut joints: Vec<JointData> = skins.iter().flatten().map(joint_data).collect();
    let mut bounds = vec![Vec::new(); placements.len()];
    for (index, instance) in scene.instances.iter().enumerate().filter(|(_, it)| scene.meshes[it.mesh].deforms()) {
        joints.push(joint_data(&placements[index].inverse()));
        let mut at_rest: Cow<'_, [JointBounds]> = skinning.bounds[instance.mesh][..].into();
        if let Some(morphed) = scene.morphed(instance, pose) {
            let offset = skinning.first_rest[index] * size_of::<RestVertex>();
            updates.push(BufferUpdate {
                buffer: &skinning.rest,
                offset,
                bytes: cast_slice(&rest_vertices(&morphed)).to_vec(),
            });
            at_rest = scene.meshes[instance.mesh].joint_bounds(&morphed.positions).into();
        }
        let own = instance.skin.map_or(&[][..], |skin| &skins[skin]);
        bounds[index] = at_rest.iter().map(|part| part.posed(own, &placements[index])).collect();
    }
    updates.push(BufferUpdate { buffer: &skinning.joints, offset: 0, bytes: cast_slice(&joints).to_vec() });
    bounds
}

fn instance_data(placement: Affine3A, base_color: Vec4, anchor: Aabb) -> InstanceData {
    let JointData { row_x, row_y, row_z } = joint_data(&placement);
    InstanceData { row_x, row_y, row_z, base_color, anchor: anchor.centre().extend(anchor.radius()) }
}

impl PosedScene {
    pub fn new(gpu_scene: &GpuScene, animation: AnimationTime) -> (Self, Vec<BufferUpdate<'_>>) {
        let (scene, geometry) = (&gpu_scene.scene, &gpu_scene.geometry);
        let pose = scene.pose(animation);
        let placements: Vec<Affine3A> =
            scene.instances.iter().map(|instance| scene.placement(instance, &pose)).collect();
        let mut updates = Vec::new();
        let deformed = deform(gpu_scene, &pose, &placements, &mut updates);
        let mesh_bounds: Vec<Aabb> = scene.meshes.iter().map(|mesh| mesh.bounds()).collect();

        let count = gpu_scene.objects.len();
        let (mut objects, mut instances) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for (index, object) in (0..).zip(&gpu_scene.objects) {
            let (instance, mesh, part) = (object.instance as usize, object.mesh as usize, gpu_scene.part(object));
            let placement = placements[instance];
            let posed = deformed.get(instance).and_then(|parts| parts.get(object.part as usize));
            let bounds = posed.copied().unwrap_or_else(|| part.bounds.transformed(&placement));
            let stretch = stretch(&placement);
            let indices = &part.levels[0].indices;
            objects.push(RenderObject {
                bounds: if bounds.radius().is_finite() && stretch > 0.0 { bounds } else { Aabb::default() },
                whole: DrawCommand {
                    index_count: indices.len() as u32,
                    instance_count: 1,
                    first_index: geometry.first_index[mesh] + indices.start,
                    vertex_offset: geometry.first_vertex[instance] as i32,
                    first_instance: index,
                },
                variant: object.variant,
                stretch,
                edge_room: stretch * object.edge_room,
                mirrored: placement.matrix3.determinant() < 0.0,
                form: gpu_scene.variants[object.variant as usize].form,
                has_choices: part.levels.len().max(part.shapes.len()) > 1 || !part.levels[0].clusters.is_empty(),
                is_rigid: posed.is_none(),
            });
            instances.push(instance_data(
                placement,
                scene.materials[object.material as usize].color,
                mesh_bounds[mesh].transformed(&placement),
            ));
        }

        updates.push(BufferUpdate {
            buffer: geometry.buffer(INSTANCES),
            offset: 0,
            bytes: cast_slice(&instances).to_vec(),
        });
        let mut instance_bounds = vec![Aabb::default(); placements.len()];
        for (object, posed) in gpu_scene.objects.iter().zip(&objects) {
            let whole = &mut instance_bounds[object.instance as usize];
            *whole = whole.union(posed.bounds);
        }
        let bounds = objects.iter().map(|object| object.bounds).collect();
        (Self { animation, pose, placements, instance_bounds, objects, bounds }, updates)
    }
}

/// An upper bound on how much a transform stretches any length, which is exact unless it shears.
fn stretch(placement: &Affine3A) -> f32 {
    let products = (placement.matrix3.transpose() * placement.matrix3).abs();
    (products.x_axis + products.y_axis + products.z_axis).max_element().sqrt()
}
