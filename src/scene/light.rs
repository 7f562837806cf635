//! A file's lights, and which of them is the key.

use super::{Aabb, Pose, Scene};
use glam::{Vec3, Vec4};

pub const MAX_LIGHTS: usize = 8;

/// It shines down its node's -Z.
#[derive(Clone, Copy, Debug)]
pub struct FileLight {
    pub node: usize,
    /// Colour times intensity.
    pub power: Vec3,
    pub is_directional: bool,
    pub range: f32,
    /// The cosines of the angles at which a spot starts to fade and ends.
    pub cone: [f32; 2],
}

/// A light in the world.
#[derive(Clone, Copy, Debug, Default)]
pub struct Light {
    /// Its position if w is 1, or the unit direction toward it if w is 0.
    pub place: Vec4,
    /// Scaled so that the key's is 1 at the subject.
    pub power: Vec3,
    pub range: f32,
    pub axis: Vec3,
    pub cone: [f32; 2],
}

impl Light {
    pub fn sun(toward: Vec3) -> Self {
        let place = toward.normalize_or(Vec3::Y).extend(0.0);
        Self { place, power: Vec3::ONE, range: f32::INFINITY, axis: Vec3::ZERO, cone: [-1.0, -2.0] }
    }

    /// The unit direction toward it from a point.
    pub fn seen_from(&self, point: Vec3) -> Vec3 {
        (self.place.truncate() - point * self.place.w).normalize_or(Vec3::Y)
    }
}

impl Scene {
    /// The strongest at the subject, which is the key, then the next strongest.
    pub(crate) fn placed_lights(&self, pose: &Pose, subject: &Aabb) -> Vec<Light> {
        let placed = |&FileLight { node, power, is_directional, range, cone }: &FileLight| {
            let (back, position) =
                (Vec3::from(pose.world[node].z_axis).normalize_or(Vec3::Z), pose.world[node].translation);
            if is_directional {
                return (power.max_element(), Light { power, ..Light::sun(back) });
            }
            let distance = position.distance(subject.centre()).max(0.4 * subject.radius()).min(0.5 * range);
            let reaches = f32::from(subject.distance_to(position) < range);
            let light = Light { place: position.extend(1.0), power, range, axis: -back, cone };
            (reaches * power.max_element() / (distance * distance), light)
        };
        let mut lights: Vec<(f32, Light)> = self
            .lights
            .iter()
            .map(placed)
            .filter(|(strength, it)| strength.is_normal() && it.place.is_finite())
            .collect();
        lights.sort_by(|a, b| b.0.total_cmp(&a.0));
        lights.iter().take(MAX_LIGHTS).map(|&(_, light)| Light { power: light.power / lights[0].0, ..light }).collect()
    }
}
