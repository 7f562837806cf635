//! The scene in one pose: where each object is, and the bytes that tell the GPU so.

use crate::gpu::{DrawCommand, Stream};
use crate::render::interface::{INSTANCES, InstanceData, NORMALS, POSITIONS, TANGENTS, WELDED};
use crate::render::resources::{GpuScene, WELDED_SCALE, packed_directions, packed_tangents};
use crate::scene::{Aabb, AnimationTime, Deformed, Form, Pose};
use bytemuck::cast_slice;
use glam::{Affine3A, Mat4, Vec4};
use rayon::prelude::*;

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

/// Bytes for a stream, from an element on.
pub struct StreamUpdate {
    pub stream: Stream,
    pub first: usize,
    pub bytes: Vec<u8>,
}

fn instance_data(placement: Affine3A, base_color: Vec4, anchor: Aabb) -> InstanceData {
    let rows = Mat4::from(placement).transpose();
    InstanceData {
        row_x: rows.x_axis,
        row_y: rows.y_axis,
        row_z: rows.z_axis,
        base_color,
        anchor: anchor.centre().extend(anchor.radius()),
    }
}

impl PosedScene {
    pub fn new(gpu_scene: &GpuScene, animation: AnimationTime) -> (Self, Vec<StreamUpdate>) {
        let (scene, geometry) = (&gpu_scene.scene, &gpu_scene.geometry);
        let pose = scene.pose(animation);
        let placements: Vec<Affine3A> =
            scene.instances.iter().map(|instance| scene.placement(instance, &pose)).collect();
        let deformed: Vec<Option<Deformed>> =
            scene.instances.par_iter().map(|instance| scene.deform(instance, &pose)).collect();
        let mesh_bounds: Vec<Aabb> = scene.meshes.iter().map(|mesh| mesh.bounds()).collect();

        let count = gpu_scene.objects.len();
        let (mut objects, mut instances) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for (index, object) in (0..).zip(&gpu_scene.objects) {
            let (instance, mesh, part) = (object.instance as usize, object.mesh as usize, gpu_scene.part(object));
            let placement = placements[instance];
            let local = deformed[instance].as_ref().map_or(part.bounds, |posed| {
                Aabb::around(
                    scene.meshes[mesh].indices_of(&part.levels[0]).iter().map(|&index| posed.positions[index as usize]),
                )
            });
            let bounds = local.transformed(&placement);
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
                edge_room: stretch * geometry.edges.most_room(object.edges),
                mirrored: placement.matrix3.determinant() < 0.0,
                form: gpu_scene.variants[object.variant as usize].form,
                has_choices: part.levels.len() > 1 || !part.levels[0].clusters.is_empty(),
            });
            instances.push(instance_data(
                placement,
                scene.materials[object.material as usize].color,
                mesh_bounds[mesh].transformed(&placement),
            ));
        }

        let mut updates = vec![StreamUpdate { stream: INSTANCES, first: 0, bytes: cast_slice(&instances).to_vec() }];
        for (posed, &first) in
            deformed.iter().zip(&geometry.first_vertex).filter_map(|(posed, first)| Some((posed.as_ref()?, first)))
        {
            let streams = [
                (POSITIONS, cast_slice(&posed.positions).to_vec()),
                (NORMALS, packed_directions(&posed.normals, 1.0)),
                (TANGENTS, packed_tangents(&posed.tangents)),
                (WELDED, packed_directions(&posed.welded, WELDED_SCALE)),
            ];
            let present = streams.into_iter().filter(|(_, bytes)| !bytes.is_empty());
            updates.extend(present.map(|(stream, bytes)| StreamUpdate { stream, first: first as usize, bytes }));
        }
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
