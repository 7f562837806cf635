//! The scene in one pose: where each object is, and the bytes that tell the GPU so.

use crate::gpu::{Buffer, DrawCommand};
use crate::render::interface::{INSTANCES, InstanceData, JointData};
use crate::render::resources::{GpuScene, Object, rest_vertices};
use crate::scene::{Aabb, AnimationTime, Form, JointBounds, Pose};
use bytemuck::{BoxBytes, NoUninit};
use glam::{Affine3A, Mat4, Vec4};
use std::collections::HashMap;
use std::ops::Range;

/// What culling reads of an object, kept together because it is read for every object in every frame.
#[derive(Clone, Copy, Debug)]
pub struct RenderObject {
    /// In the world. Empty if the pose has collapsed or lost it.
    pub bounds: Aabb,
    /// The whole of it at full detail.
    pub whole: DrawCommand,
    pub variant: u32,
    /// The most that its transform, or any joint of its skin, stretches any length.
    pub stretch: f32,
    /// The most that any of its edges has, in the world.
    pub edge_room: f32,
    pub mirrored: bool,
    pub form: Form,
    /// Whether it has coarser levels to choose among.
    pub has_levels: bool,
    pub is_rigid: bool,
}

impl RenderObject {
    /// A draw of some of its mesh's indices, which start at `mesh_start` in the shared buffer.
    pub fn piece(&self, mesh_start: u32, indices: &Range<u32>) -> DrawCommand {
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
    morphs: Morphs,
}

/// Bytes for a buffer.
pub struct BufferUpdate<'a> {
    pub buffer: &'a Buffer,
    pub offset: usize,
    pub bytes: BoxBytes,
}

impl<'a> BufferUpdate<'a> {
    fn new<T: NoUninit>(buffer: &'a Buffer, first: usize, items: Vec<T>) -> Self {
        Self { buffer, offset: first * size_of::<T>(), bytes: items.into_boxed_slice().into() }
    }
}

fn joint_data(transform: &Affine3A) -> JointData {
    let rows = Mat4::from(*transform).transpose();
    JointData { row_x: rows.x_axis, row_y: rows.y_axis, row_z: rows.z_axis }
}

/// For each instance that morphs, the weights that its rest vertices on the GPU have, and the boxes around those.
type Morphs = HashMap<usize, (Vec<f32>, Vec<JointBounds>)>;

/// Stages the joints, and the vertices of whatever has morphed since `morphs`.
fn deform<'a>(
    gpu_scene: &'a GpuScene,
    (pose, placements): (&Pose, &[Affine3A]),
    morphs: &mut Morphs,
    updates: &mut Vec<BufferUpdate<'a>>,
) {
    let (scene, Some(skinning)) = (&gpu_scene.scene, &gpu_scene.skinning) else { return };
    let mut joints = Vec::with_capacity(skinning.joints.size / size_of::<JointData>());
    joints.extend(pose.joints.iter().map(joint_data));
    for (index, instance) in scene.instances.iter().enumerate().filter(|(_, it)| scene.meshes[it.mesh].deforms()) {
        joints.push(joint_data(&placements[index].inverse()));
        let Some(morpher) = &skinning.morphers[instance.mesh] else { continue };
        let weights = scene.morph_weights(instance, pose);
        if morphs.get(&index).is_none_or(|(staged, _)| staged != weights) {
            let (vertices, bounds) = morpher.apply(&scene.meshes[instance.mesh], weights);
            updates.push(BufferUpdate::new(&skinning.rest, skinning.first_rest[index], rest_vertices(&vertices)));
            morphs.insert(index, (weights.to_vec(), bounds));
        }
    }
    updates.push(BufferUpdate::new(&skinning.joints, 0, joints));
}

fn instance_data(placement: Affine3A, base_color: Vec4, anchor: Aabb) -> InstanceData {
    let JointData { row_x, row_y, row_z } = joint_data(&placement);
    InstanceData { row_x, row_y, row_z, base_color, anchor: anchor.centre().extend(anchor.radius()) }
}

impl PosedScene {
    /// `last` is the pose that the GPU holds, if it holds one.
    pub fn new(gpu_scene: &GpuScene, animation: AnimationTime, last: Option<Self>) -> (Self, Vec<BufferUpdate<'_>>) {
        let (scene, geometry) = (&gpu_scene.scene, &gpu_scene.geometry);
        let pose = scene.pose(animation);
        let placements: Vec<Affine3A> =
            scene.instances.iter().map(|instance| scene.placement(instance, &pose)).collect();
        let (mut morphs, mut updates) = (last.map(|it| it.morphs).unwrap_or_default(), Vec::new());
        deform(gpu_scene, (&pose, &placements), &mut morphs, &mut updates);
        // An object's box in the world, if its mesh deforms.
        let deformed = |&Object { instance, mesh, part, .. }: &Object, placement: &Affine3A| {
            let at_rest = &gpu_scene.skinning.as_ref()?.bounds[mesh as usize];
            let boxes = morphs.get(&(instance as usize)).map_or(at_rest, |(_, own)| own).get(part as usize)?;
            Some(boxes.posed(
                scene.instances[instance as usize].skin.map_or(&[], |skin| &pose.joints[scene.skins[skin].clone()]),
                placement,
            ))
        };
        let mesh_bounds: Vec<Aabb> = scene.meshes.iter().map(|mesh| mesh.bounds()).collect();

        let of_skin = |skin: &Range<usize>| pose.joints[skin.clone()].iter().map(stretch).fold(0.0, f32::max);
        let skin_stretches: Vec<f32> = scene.skins.iter().map(of_skin).collect();

        let count = gpu_scene.objects.len();
        let (mut objects, mut instances) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut instance_bounds = vec![Aabb::default(); placements.len()];
        for (index, object) in (0..).zip(&gpu_scene.objects) {
            let (instance, mesh, part) = (object.instance as usize, object.mesh as usize, gpu_scene.part(object));
            let placement = placements[instance];
            let posed = deformed(object, &placement);
            let bounds = posed.unwrap_or_else(|| part.bounds.transformed(&placement));
            let stretch = stretch(&placement).max(scene.instances[instance].skin.map_or(0.0, |it| skin_stretches[it]));
            let bounds = if bounds.radius().is_finite() && stretch > 0.0 { bounds } else { Aabb::default() };
            instance_bounds[instance] = instance_bounds[instance].union(bounds);
            let indices = &part.levels[0].indices;
            objects.push(RenderObject {
                bounds,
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
                has_levels: part.levels.len().max(part.shapes.len()) > 1,
                is_rigid: posed.is_none(),
            });
            let (color, anchor) =
                (scene.materials[object.material as usize].color, mesh_bounds[mesh].transformed(&placement));
            instances.push(instance_data(placement, color, anchor));
        }

        updates.push(BufferUpdate::new(geometry.buffer(INSTANCES), 0, instances));
        let bounds = instance_bounds.iter().copied().collect();
        (Self { animation, pose, placements, instance_bounds, objects, bounds, morphs }, updates)
    }
}

/// An upper bound on how much a transform stretches any length, which is exact unless it shears.
fn stretch(placement: &Affine3A) -> f32 {
    let products = (placement.matrix3.transpose() * placement.matrix3).abs();
    (products.x_axis + products.y_axis + products.z_axis).max_element().sqrt()
}
