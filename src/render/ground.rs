//! The floor that catches the subject's shadow. It lies only as far as that shadow can reach.

use super::interface::InstanceData;
use super::look::Look;
use super::placed::instance_data;
use crate::gpu::Indirect;
use crate::scene::Aabb;
use glam::{Affine3A, Vec3, Vec3A, Vec4};

/// The ground ends this many times the subject's height away, however low the light.
const LONGEST_SHADOW: f32 = 6.0;

pub struct Ground {
    pub bounds: Aabb,
    pub instance: InstanceData,
    pub state: u32,
    pub draw: Indirect,
}

impl Ground {
    /// `None` if the look has no ground, or the light is below it.
    pub fn new(look: &Look, light: Vec3) -> Option<Self> {
        let (model, subject) = (&look.built.model, look.stage.bounds);
        let object = model.objects.last()?;
        let state = *look.built.states_of[object.surface as usize].first().filter(|_| light.y > 0.0)?;

        let slope = Vec3A::from((-light.with_y(0.0) / light.y).clamp_length_max(LONGEST_SHADOW));
        let cast = slope * 2.0 * subject.half_size().y;
        let margin = Vec3A::new(0.05, 0.0, 0.05) * subject.radius();
        let bounds = Aabb {
            min: subject.min + cast.min(Vec3A::ZERO) - margin,
            max: (subject.max + cast.max(Vec3A::ZERO) + margin).with_y(subject.min.y),
        };
        let size = 2.0 * bounds.half_size();
        let laid_flat =
            Affine3A::from_cols(Vec3A::X * size.x, Vec3A::NEG_Z * size.z, Vec3A::Y * subject.radius(), bounds.centre());

        let first_index = model.geometry.first_index[object.mesh as usize];
        let vertex_offset = model.geometry.first_vertex[object.instance as usize] as i32;
        let draw = Indirect { index_count: 6, instance_count: 1, first_index, vertex_offset, first_instance: 0 };
        Some(Self { bounds, instance: instance_data(laid_flat, Vec4::ONE, subject), state, draw })
    }
}
