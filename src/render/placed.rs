//! The scene in one pose: where each object is, and the bytes that tell the GPU so.

use super::geometry::{WELDED_SCALE, packed_directions};
use super::interface::{INSTANCES, InstanceData, NORMALS, POSITIONS, WELDED};
use super::model::Model;
use crate::gpu::{Indirect, Stream};
use crate::scene::{Aabb, Deformed, Form, Moment, Pose};
use bytemuck::cast_slice;
use glam::{Affine3A, Mat4, Vec4};
use rayon::prelude::*;

/// What culling reads of an object, kept together because it is read for every object in every frame.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    /// In the world. Empty if the pose has collapsed or lost it.
    pub bounds: Aabb,
    /// The whole of it at full detail.
    pub whole: Indirect,
    pub surface: u32,
    /// The most that its transform stretches any length.
    pub stretch: f32,
    pub mirrored: bool,
    pub form: Form,
    /// Whether it has coarser levels or clusters to choose among.
    pub has_choices: bool,
}

impl Placed {
    /// A draw of some of its mesh's indices, which start at `mesh_start` in the shared buffer.
    pub fn piece(&self, mesh_start: u32, indices: &std::ops::Range<u32>) -> Indirect {
        Indirect { first_index: mesh_start + indices.start, index_count: indices.len() as u32, ..self.whole }
    }
}

pub struct Posed {
    pub moment: Moment,
    pub pose: Pose,
    /// For each instance.
    pub placements: Vec<Affine3A>,
    /// For each instance, around all its parts.
    pub instance_bounds: Vec<Aabb>,
    /// For each object but the ground.
    pub objects: Vec<Placed>,
    pub bounds: Aabb,
}

/// Bytes for a stream, from an element on.
pub struct Update {
    pub stream: Stream,
    pub first: usize,
    pub bytes: Vec<u8>,
}

pub fn instance_data(placement: Affine3A, base_color: Vec4, anchor: Aabb) -> InstanceData {
    let rows = Mat4::from(placement).transpose();
    InstanceData {
        row_x: rows.x_axis,
        row_y: rows.y_axis,
        row_z: rows.z_axis,
        base_color,
        anchor: anchor.centre().extend(anchor.radius()),
    }
}

impl Posed {
    pub fn new(model: &Model, moment: Moment) -> (Self, Vec<Update>) {
        let (scene, geometry) = (&model.scene, &model.geometry);
        let pose = scene.pose(moment);
        let placements: Vec<Affine3A> =
            scene.instances.iter().map(|instance| scene.placement(instance, &pose)).collect();
        let deformed: Vec<Option<Deformed>> =
            scene.instances.par_iter().map(|instance| scene.deform(instance, &pose)).collect();
        let mesh_bounds: Vec<Aabb> = scene.meshes.iter().map(|mesh| mesh.bounds()).collect();

        let count = model.objects.len() - 1;
        let (mut objects, mut instances) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for (index, object) in (0..).zip(&model.objects[..count]) {
            let (instance, mesh, part) = (object.instance as usize, object.mesh as usize, model.part(object));
            let placement = placements[instance];
            let local = deformed[instance].as_ref().map_or(part.bounds, |posed| {
                Aabb::around(
                    scene.meshes[mesh].indices_of(&part.levels[0]).iter().map(|&index| posed.positions[index as usize]),
                )
            });
            let bounds = local.transformed(&placement);
            let stretch = stretch(&placement);
            let indices = &part.levels[0].indices;
            objects.push(Placed {
                bounds: if bounds.radius().is_finite() && stretch > 0.0 { bounds } else { Aabb::default() },
                whole: Indirect {
                    index_count: indices.len() as u32,
                    instance_count: 1,
                    first_index: geometry.first_index[mesh] + indices.start,
                    vertex_offset: geometry.first_vertex[instance] as i32,
                    first_instance: index,
                },
                surface: object.surface,
                stretch,
                mirrored: placement.matrix3.determinant() < 0.0,
                form: model.surfaces[object.surface as usize].form,
                has_choices: part.levels.len() > 1 || !part.levels[0].clusters.is_empty(),
            });
            instances.push(instance_data(
                placement,
                scene.materials[object.material as usize].color,
                mesh_bounds[mesh].transformed(&placement),
            ));
        }

        let mut updates = vec![Update { stream: INSTANCES, first: 0, bytes: cast_slice(&instances).to_vec() }];
        for (posed, &first) in
            deformed.iter().zip(&geometry.first_vertex).filter_map(|(posed, first)| Some((posed.as_ref()?, first)))
        {
            let streams = [
                (POSITIONS, cast_slice(&posed.positions).to_vec()),
                (NORMALS, packed_directions(&posed.normals, 1.0)),
                (WELDED, packed_directions(&posed.welded, WELDED_SCALE)),
            ];
            let present = streams.into_iter().filter(|(_, bytes)| !bytes.is_empty());
            updates.extend(present.map(|(stream, bytes)| Update { stream, first: first as usize, bytes }));
        }
        let mut instance_bounds = vec![Aabb::default(); placements.len()];
        for (object, placed) in model.objects.iter().zip(&objects) {
            let whole = &mut instance_bounds[object.instance as usize];
            *whole = whole.union(placed.bounds);
        }
        let bounds = objects.iter().map(|object| object.bounds).collect();
        (Self { moment, pose, placements, instance_bounds, objects, bounds }, updates)
    }
}

/// An upper bound on how much a transform stretches any length, which is exact unless it shears.
fn stretch(placement: &Affine3A) -> f32 {
    let products = (placement.matrix3.transpose() * placement.matrix3).abs();
    (products.x_axis + products.y_axis + products.z_axis).max_element().sqrt()
}
