//! A model's bounds through a whole clip, and the camera that frames them.

use super::{Aabb, AnimationTime, Form, Instance, Pose, Scene, level_axes};
use glam::{Quat, Vec2, Vec3};
use rayon::prelude::*;

/// Poses sampled along a clip.
const POSES: usize = 12;
/// The share of the picture's width or height that the subject fills.
const FILL: f32 = 0.86;

/// Where the subject is. A backdrop, such as a vast floor, is not part of it.
#[derive(Clone, Debug)]
pub struct Framing {
    pub bounds: Aabb,
    has_backdrop: bool,
    /// Outermost points of the subject.
    points: Vec<Vec3>,
}

/// The outermost points along the axes and diagonals: a stand-in for the convex hull.
fn extremes(points: &[Vec3]) -> Vec<Vec3> {
    if points.len() <= 26 {
        return points.to_vec();
    }
    let ends = |code: i32| {
        let direction = Vec3::new((code % 3 - 1) as f32, (code / 3 % 3 - 1) as f32, (code / 9 - 1) as f32);
        let (mut least, mut most) = ((f32::INFINITY, points[0]), (f32::NEG_INFINITY, points[0]));
        for &point in points {
            let along = direction.dot(point);
            // Ties go by position, so that reordering a mesh's vertices cannot move the camera.
            if along <= least.0 && (along, point.to_array()) < (least.0, least.1.to_array()) {
                least = (along, point);
            }
            if along >= most.0 && (along, point.to_array()) > (most.0, most.1.to_array()) {
                most = (along, point);
            }
        }
        [least.1, most.1]
    };
    (0..13).flat_map(ends).collect()
}

impl Framing {
    pub fn new(scene: &Scene, animation: AnimationTime) -> Self {
        let rigid: Vec<Vec<Vec3>> = scene.meshes.par_iter().map(|mesh| extremes(&mesh.vertices.positions)).collect();
        let duration = scene.duration(animation.playing);
        let mut figures: Vec<Vec<Vec3>> = vec![Vec::new(); scene.instances.len()];
        for step in 0..if duration > 0.0 { POSES + 1 } else { 1 } {
            let pose = scene.pose(AnimationTime { time: duration * step as f32 / POSES as f32, ..animation });
            figures.par_iter_mut().zip(&scene.instances).for_each(|(points, instance): (_, &Instance)| {
                let posed = scene.deform(instance, &pose).map(|posed| extremes(&posed.positions));
                let placement = scene.placement(instance, &pose);
                let placed = posed
                    .as_ref()
                    .unwrap_or(&rigid[instance.mesh])
                    .iter()
                    .map(|&point| placement.transform_point3(point));
                points.extend(placed.filter(|point| point.is_finite()));
                *points = extremes(points);
            });
        }

        let boxes: Vec<Aabb> = figures.iter().map(|points| Aabb::around(points.iter().copied())).collect();
        let whole: Aabb = boxes.iter().copied().collect();
        let is_floor = |it: &Aabb| it.radius() > 0.5 * whole.radius() && it.half_size().y < 0.05 * it.radius();
        let rest: Aabb = boxes.iter().filter(|it| !is_floor(it)).copied().collect();
        let has_backdrop = !rest.is_empty() && rest.radius() < 0.25 * whole.radius();
        let subject = figures.into_iter().zip(&boxes).filter(|(_, it)| !(has_backdrop && is_floor(it)));
        let mut points: Vec<Vec3> = subject.flat_map(|(points, _)| points).collect();
        if Aabb::around(points.iter().copied()).radius() == 0.0 || points.is_empty() {
            let centre = points.first().copied().unwrap_or_default();
            points = vec![centre - 1.0, centre + 1.0];
        }
        if points.len() > 4096 {
            points = extremes(&points);
        }
        Self { bounds: Aabb::around(points.iter().copied()), has_backdrop, points }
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
