//! The floor that catches the subject's shadow. It lies only as far as that shadow can reach.

use crate::scene::Aabb;
use glam::{Vec3, Vec3A};

/// The ground ends this many times the subject's height away, however low the light.
const LONGEST_SHADOW: f32 = 6.0;

/// Empty if the light is below the ground.
pub fn ground_bounds(subject: Aabb, light: Vec3) -> Aabb {
    if light.y <= 0.0 {
        return Aabb::default();
    }
    let slope = Vec3A::from((-light.with_y(0.0) / light.y).clamp_length_max(LONGEST_SHADOW));
    let cast = slope * 2.0 * subject.half_size().y;
    let margin = Vec3A::new(0.05, 0.0, 0.05) * subject.radius();
    Aabb {
        min: subject.min + cast.min(Vec3A::ZERO) - margin,
        max: (subject.max + cast.max(Vec3A::ZERO) + margin).with_y(subject.min.y),
    }
}
