//! A model's bounds through a whole clip, and the camera that frames them.

use super::figures::{drop_backdrop, drop_strays, extremes, figures};
use super::{Aabb, AnimationTime, Form, Pose, Scene, level_axes};
use glam::{Quat, Vec2, Vec3};

/// The share of the picture's width or height that the subject fills.
const FILL: f32 = 0.86;

/// Where the subject is. A backdrop, such as a sky or a vast floor, is not part of it.
#[derive(Clone, Debug)]
pub struct Framing {
    pub bounds: Aabb,
    /// Its typical slope, if it is gentle terrain.
    pub gentle_slope: Option<f32>,
    has_backdrop: bool,
    /// Outermost points of the subject.
    points: Vec<Vec3>,
}

impl Framing {
    pub fn new(scene: &Scene, animation: AnimationTime) -> Self {
        let mut figures = figures(scene, animation);
        drop_strays(&mut figures);
        let has_backdrop = drop_backdrop(&mut figures);
        if has_backdrop {
            // A sky may hold a floor that is smaller than itself and still vast.
            drop_backdrop(&mut figures);
        }
        let mut points: Vec<Vec3> = figures.into_iter().flat_map(|figure| figure.points).collect();
        if Aabb::around(points.iter().copied()).radius() == 0.0 || points.is_empty() {
            let centre = points.first().copied().unwrap_or_default();
            points = vec![centre - 1.0, centre + 1.0];
        }
        if points.len() > 4096 {
            points = extremes(&points);
        }
        let bounds = Aabb::around(points.iter().copied());
        Self { bounds, gentle_slope: scene.gentle_slope(&scene.pose(animation), bounds), has_backdrop, points }
    }

    /// The way to look to see into a lone room, or onto the front of a lone sheet, if `usual` would show its back.
    pub fn better_view(scene: &Scene, pose: &Pose, usual: Vec3) -> Option<Vec3> {
        let [only] = &scene.instances[..] else { return None };
        let mesh = &scene.meshes[only.mesh];
        let front = (scene.placement(only, pose).matrix3.inverse().transpose() * mesh.facing).try_normalize()?;
        let is_one_sided = matches!(mesh.form, Form::InsideOut | Form::Flat) && mesh.facing.length() > 0.1;
        (is_one_sided && front.dot(usual) > -0.1).then_some(-front)
    }

    /// Anything whose box has a larger radius is a backdrop.
    pub fn largest_subject_radius(&self) -> f32 {
        if self.has_backdrop { 1.9 * self.bounds.radius() } else { f32::INFINITY }
    }

    /// The eye and target from which the subject fills the picture, looking along `forward`.
    /// With `turning`, it stays in the picture through a whole turn about its centre.
    pub fn frame(&self, forward: Vec3, fov: f32, aspect: f32, turning: bool) -> (Vec3, Vec3) {
        let axes = level_axes(forward);
        let centre = Vec3::from(self.bounds.centre());
        let slope = Vec2::new(aspect, 1.0) * (0.5 * fov).tan() * FILL;
        // How far each of the frustum's four sides must stand out to clear every point.
        let (mut high, mut low) = (Vec2::NEG_INFINITY, Vec2::NEG_INFINITY);
        for turn in 0..if turning { 24 } else { 1 } {
            let rotation = Quat::from_rotation_y((turn as f32 * 15.0).to_radians());
            for &point in &self.points {
                let seen = axes.transpose() * (rotation * (point - centre));
                high = high.max(seen.truncate() + slope * seen.z);
                low = low.max(-seen.truncate() + slope * seen.z);
            }
        }
        let distance = (0.5 * (high + low) / slope).max_element().max(1e-3 * self.bounds.radius());
        let target = centre + axes * (0.5 * (high - low)).extend(0.0);
        (target + axes.z_axis * distance, target)
    }
}
