//! The outermost points of each thing in a scene through a whole clip, and which of the things are its subject.

use super::{Aabb, AnimationTime, Form, Instance, Mesh, Part, Scene, Topology};
use glam::{Affine3A, Vec3};
use rayon::prelude::*;

/// Poses sampled evenly along a clip, and as many again at most where it leaps.
const POSES: usize = 12;
/// A point this many times further out than nearly all the others is a stray.
const STRAY: f32 = 4.0;
/// Meshes under an uneven scale are measured anew for each instance, if there are no more instances than this.
const MOST_MEASURED: usize = 256;

/// The outermost points along the axes and diagonals: a stand-in for the convex hull.
pub fn extremes(points: &[Vec3]) -> Vec<Vec3> {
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

/// Scanners leave a few points far from the rest.
fn without_strays(mut points: Vec<Vec3>) -> Vec<Vec3> {
    let quantile = |mut values: Vec<f32>, share: f32| {
        let at = (share * (values.len() - 1) as f32) as usize;
        *values.select_nth_unstable_by(at, f32::total_cmp).1
    };
    if points.len() >= 16 {
        let middle = Vec3::from([0, 1, 2].map(|axis| quantile(points.iter().map(|it| it[axis]).collect(), 0.5)));
        let reach = STRAY * quantile(points.iter().map(|it| it.distance(middle)).collect(), 0.97);
        points.retain(|point| point.distance(middle) <= reach || reach == 0.0);
    }
    points
}

fn is_uneven(placement: &Affine3A) -> bool {
    let lengths = Vec3::from([0, 1, 2].map(|axis| placement.matrix3.col(axis).length()));
    lengths.max_element().powi(3) > 1.5 * placement.matrix3.determinant().abs()
}

/// The outermost points of each part of a mesh.
fn extremes_of_parts(mesh: &Mesh, positions: &[Vec3]) -> Vec<Vec<Vec3>> {
    if mesh.parts.len() == 1 && mesh.parts[0].topology != Topology::Points {
        return vec![extremes(positions)];
    }
    let mut last_part = vec![usize::MAX; positions.len()];
    let of_part = |(index, part): (usize, &Part)| {
        let vertices = mesh.indices_of(&part.levels[0]).iter().map(|&vertex| vertex as usize);
        let distinct = vertices.filter(|&vertex| std::mem::replace(&mut last_part[vertex], index) != index);
        let points = distinct.map(|vertex| positions[vertex]).collect();
        extremes(&if part.topology == Topology::Points { without_strays(points) } else { points })
    };
    mesh.parts.iter().enumerate().map(of_part).collect()
}

/// One part of one instance, through a whole clip.
pub struct Figure {
    pub points: Vec<Vec3>,
    bounds: Aabb,
    /// If it surrounds all else, and that is under this share of its size, it is a sky.
    sky_ratio: f32,
    is_points: bool,
}

pub fn figures(scene: &Scene, animation: AnimationTime) -> Vec<Figure> {
    let rigid: Vec<_> = scene.meshes.par_iter().map(|mesh| extremes_of_parts(mesh, &mesh.vertices.positions)).collect();
    let duration = scene.duration(animation.playing);
    let mut points: Vec<Vec<Vec<Vec3>>> =
        scene.instances.iter().map(|it| vec![Vec::new(); it.materials.len()]).collect();
    let mut times: Vec<f32> = (0..=POSES).map(|step| duration * step as f32 / POSES as f32).collect();
    times.dedup();
    times.extend(scene.outlying_times(animation.playing, &times).into_iter().take(POSES));
    for time in times {
        let pose = scene.pose(AnimationTime { time, ..animation });
        points.par_iter_mut().zip(&scene.instances).for_each(|(parts, instance)| {
            let (mesh, mut placement) = (&scene.meshes[instance.mesh], scene.placement(instance, &pose));
            let mut positions = scene.posed_positions(instance, &pose);
            // Stretched, other points are the outermost.
            if is_uneven(&placement) && scene.instances.len() <= MOST_MEASURED {
                let local = positions.as_ref().unwrap_or(&mesh.vertices.positions);
                positions = Some(local.iter().map(|&point| placement.transform_point3(point)).collect());
                placement = Affine3A::IDENTITY;
            }
            let posed = positions.map(|positions| extremes_of_parts(mesh, &positions));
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
        let figure = |((points, &material), part): ((Vec<Vec3>, &usize), &Part)| {
            let material = &scene.materials[material];
            let is_bright = material.unlit || material.emission != Vec3::ZERO;
            let sky_ratio = if is_bright {
                0.5
            } else if is_inside_out {
                0.15
            } else {
                0.08
            };
            Figure {
                bounds: Aabb::around(points.iter().copied()),
                points,
                sky_ratio,
                is_points: part.topology == Topology::Points,
            }
        };
        parts
            .into_iter()
            .zip(&*instance.materials)
            .zip(&scene.meshes[instance.mesh].parts)
            .map(figure)
            .collect::<Vec<_>>()
    };
    points.into_iter().zip(&scene.instances).flat_map(of_instance).collect()
}

/// Leaves out a few loose points that are far from all else.
pub fn drop_strays(figures: &mut Vec<Figure>) {
    let is_loose = |it: &Figure| it.is_points && it.points.len() < 16;
    let rest: Aabb = figures.iter().filter(|it| !is_loose(it)).map(|it| it.bounds).collect();
    for figure in figures.iter_mut().filter(|it| is_loose(it) && !rest.is_empty()) {
        figure.points.retain(|&point| rest.distance_to(point.into()) < STRAY * rest.radius());
        figure.bounds = Aabb::around(figure.points.iter().copied());
    }
    figures.retain(|figure| !figure.points.is_empty());
}

/// Leaves out skies and vast floors, if the rest is small beside them. Returns whether it did.
pub fn drop_backdrop(figures: &mut Vec<Figure>) -> bool {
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
