//! A model's bounds through a whole clip, and the camera that frames them.

use super::{Aabb, AnimationTime, Form, Instance, Mesh, Part, Pose, Scene, level_axes};
use glam::{Quat, Vec2, Vec3};
use rayon::prelude::*;

/// Poses sampled along a clip.
const POSES: usize = 12;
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

/// The same for each part of a mesh.
fn extremes_of_parts(mesh: &Mesh, positions: &[Vec3]) -> Vec<Vec<Vec3>> {
    if mesh.parts.len() == 1 {
        return vec![extremes(positions)];
    }
    let mut last_part = vec![usize::MAX; positions.len()];
    let of_part = |(index, part): (usize, &Part)| {
        let vertices = mesh.indices_of(&part.levels[0]).iter().map(|&vertex| vertex as usize);
        let distinct = vertices.filter(|&vertex| std::mem::replace(&mut last_part[vertex], index) != index);
        extremes(&distinct.map(|vertex| positions[vertex]).collect::<Vec<_>>())
    };
    mesh.parts.iter().enumerate().map(of_part).collect()
}

/// One part of one instance, through a whole clip.
struct Figure {
    points: Vec<Vec3>,
    bounds: Aabb,
    /// If it surrounds all else, and that is under this share of its size, it is a sky.
    sky_ratio: f32,
}

fn figures(scene: &Scene, animation: AnimationTime) -> Vec<Figure> {
    let rigid: Vec<_> = scene.meshes.par_iter().map(|mesh| extremes_of_parts(mesh, &mesh.vertices.positions)).collect();
    let duration = scene.duration(animation.playing);
    let mut points: Vec<Vec<Vec<Vec3>>> =
        scene.instances.iter().map(|it| vec![Vec::new(); it.materials.len()]).collect();
    for step in 0..if duration > 0.0 { POSES + 1 } else { 1 } {
        let pose = scene.pose(AnimationTime { time: duration * step as f32 / POSES as f32, ..animation });
        points.par_iter_mut().zip(&scene.instances).for_each(|(parts, instance)| {
            let posed =
                scene.deform(instance, &pose).map(|it| extremes_of_parts(&scene.meshes[instance.mesh], &it.positions));
            let placement = scene.placement(instance, &pose);
            for (points, local) in parts.iter_mut().zip(posed.as_ref().unwrap_or(&rigid[instance.mesh])) {
                points.extend(
                    local.iter().map(|&point| placement.transform_point3(point)).filter(|point| point.is_finite()),
                );
                *points = extremes(points);
            }
        });
    }
    let of_instance = |(parts, instance): (Vec<Vec<Vec3>>, &Instance)| {
        let is_inside_out = scene.meshes[instance.mesh].form == Form::InsideOut;
        let figure = |(points, &material): (Vec<Vec3>, &usize)| {
            let material = &scene.materials[material];
            let is_bright = material.unlit || material.emission != Vec3::ZERO;
            let sky_ratio = if is_bright {
                0.5
            } else if is_inside_out {
                0.15
            } else {
                0.08
            };
            Figure { bounds: Aabb::around(points.iter().copied()), points, sky_ratio }
        };
        parts.into_iter().zip(&*instance.materials).map(figure).collect::<Vec<_>>()
    };
    points.into_iter().zip(&scene.instances).flat_map(of_instance).collect()
}

/// Leaves out skies and vast floors, if the rest is small beside them. Returns whether it did.
fn drop_backdrop(figures: &mut Vec<Figure>) -> bool {
    let whole: Aabb = figures.iter().map(|it| it.bounds).collect();
    let is_vast = |it: &Figure| it.bounds.radius() > 0.5 * whole.radius();
    let rest: Aabb = figures.iter().filter(|it| !is_vast(it)).map(|it| it.bounds).collect();
    let is_floor = |it: &Figure| it.bounds.half_size().y < 0.05 * it.bounds.radius();
    // A sky is about as high over the subject as it is far from it, and a half dome may end at the subject's foot.
    let is_sky = |it: &Figure| {
        let is_around = it.bounds.distance_to(rest.centre()) == 0.0 && it.bounds.max.y > rest.max.y;
        is_around
            && it.bounds.half_size().min_element() > 0.2 * it.bounds.radius()
            && rest.radius() < it.sky_ratio * it.bounds.radius()
    };
    let has_sky = figures.iter().any(|it| is_vast(it) && is_sky(it));
    let is_backdrop = |it: &Figure| is_vast(it) && (is_floor(it) || is_sky(it));
    let subject: Aabb = figures.iter().filter(|it| !is_backdrop(it)).map(|it| it.bounds).collect();
    let has_backdrop = !subject.is_empty() && subject.radius() < if has_sky { 0.5 } else { 0.25 } * whole.radius();
    figures.retain(|it| !(has_backdrop && is_backdrop(it)));
    has_backdrop
}

impl Framing {
    pub fn new(scene: &Scene, animation: AnimationTime) -> Self {
        let mut figures = figures(scene, animation);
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
