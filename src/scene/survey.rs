//! What kind of place a scene is, so that its light can suit it: a room under a roof, or gentle terrain.

use super::{Aabb, Camera, Pose, Scene, Topology};
use crate::scene::mesh::face_normal;
use glam::{Quat, Vec2, Vec3, Vec3A};
use rayon::prelude::*;

/// One straight up, and two rings around it.
const RAYS: usize = 13;
/// The steep ones, which meet a ceiling and not a wall.
const STEEP_RAYS: usize = 5;

/// How far along a ray from the origin a triangle is (Möller and Trumbore).
fn distance_to([a, b, c]: [Vec3A; 3], ray: Vec3A) -> f32 {
    let (across, up) = (ray.cross(c - a), (b - a).cross(a));
    let [u, v, distance] = [-a.dot(across), ray.dot(up), (c - a).dot(up)].map(|it| it / (b - a).dot(across));
    if u >= -1e-4 && v >= -1e-4 && u + v <= 1.0001 && distance > 0.0 { distance } else { f32::INFINITY }
}

impl Scene {
    /// The triangles at rest of the parts whose boxes pass a test, in the world. Of a large part, about `most` are taken.
    fn sample_triangles<'a>(
        &'a self,
        pose: &'a Pose,
        wanted: impl Fn(Aabb) -> bool + Copy + Send + Sync + 'a,
        most: usize,
    ) -> impl ParallelIterator<Item = ([Vec3; 3], usize)> + 'a {
        self.instances.par_iter().flat_map_iter(move |instance| {
            let (mesh, placement) = (&self.meshes[instance.mesh], self.placement(instance, pose));
            let parts = mesh
                .parts
                .iter()
                .filter(move |it| it.topology == Topology::Triangles && wanted(it.bounds.transformed(&placement)));
            parts.flat_map(move |part| {
                let stride = 1 + part.triangles as usize / most;
                let triangles = mesh.indices_of(&part.levels[0]).as_chunks::<3>().0.iter().step_by(stride);
                triangles
                    .map(move |it| (mesh.vertices.corners(it).map(|corner| placement.transform_point3(corner)), stride))
            })
        })
    }

    /// How far along each ray the first triangle is.
    fn cast<const N: usize>(
        &self,
        pose: &Pose,
        wanted: impl Fn(Aabb) -> bool + Copy + Send + Sync,
        eye: Vec3,
        rays: [Vec3A; N],
    ) -> [f32; N] {
        let none = || [f32::INFINITY; N];
        let hits = self.sample_triangles(pose, wanted, usize::MAX).fold(none, |mut hits, (corners, _)| {
            let corners = corners.map(|corner| Vec3A::from(corner - eye));
            hits.iter_mut().zip(rays).for_each(|(hit, ray)| *hit = hit.min(distance_to(corners, ray)));
            hits
        });
        hits.reduce(none, |a, b| std::array::from_fn(|at| a[at].min(b[at])))
    }

    /// How far ahead the nearest surface is, at a few points across a perspective view.
    pub(crate) fn nearest_in_view(&self, pose: &Pose, camera: &Camera, aspect: f32) -> f32 {
        let rays: [Vec3A; 15] = std::array::from_fn(|at| {
            let across = Vec2::new(0.45 * aspect * ((at % 5) as f32 - 2.0), 0.9 * ((at / 5) as f32 - 1.0));
            (camera.axes * (across * camera.half_height()).extend(-1.0)).into()
        });
        self.cast(pose, |_| true, camera.eye, rays).into_iter().fold(f32::INFINITY, f32::min)
    }

    /// The height of the ceiling, if next to no sky is over this point.
    pub(crate) fn ceiling_over(&self, pose: &Pose, eye: Vec3) -> Option<f32> {
        let rays: [Vec3A; RAYS] = std::array::from_fn(|at| {
            let tilt: f32 = if at == 0 {
                0.0
            } else if at < STEEP_RAYS {
                0.3
            } else {
                1.0
            };
            let turn = std::f32::consts::TAU * at as f32 / if at < STEEP_RAYS { 4.0 } else { 8.0 };
            Quat::from_rotation_y(turn + 0.2) * Vec3A::new(tilt.sin(), tilt.cos(), 0.0)
        });
        // Nearly every view has open sky straight above, and ends here.
        let is_overhead = |it: Aabb| it.distance_to(eye.with_y(it.max.y).into()) == 0.0 && it.max.y > eye.y;
        Some(self.cast(pose, is_overhead, eye, [Vec3A::Y])[0]).filter(|hit| hit.is_finite())?;
        let hits = self.cast(pose, |it| it.max.y > eye.y, eye, rays);
        let mut heights: [f32; STEEP_RAYS] = std::array::from_fn(|at| hits[at] * rays[at].y);
        heights.sort_by(f32::total_cmp);
        (hits.iter().filter(|hit| hit.is_infinite()).count() <= 1).then_some(eye.y + 0.97 * heights[STEEP_RAYS / 2])
    }

    /// The typical slope of the subject, if it is terrain that is too gentle to show under a high light.
    pub(crate) fn gentle_slope(&self, pose: &Pose, subject: Aabb) -> Option<f32> {
        Some(subject).filter(|it| it.half_size().y < 0.25 * it.radius())?;
        let is_large = |it: Aabb| (0.08..1.5).contains(&(it.radius() / subject.radius()));
        let samples: Vec<_> = self.sample_triangles(pose, is_large, 4000).collect();
        let (mut top, mut gentle, mut slopes) = (0.0, 0.0, 0.0);
        for (corners @ [a, b, c], stride) in samples {
            let (area, up) = ((b - a).cross(c - a).y.abs() * stride as f32, face_normal(corners).y.abs());
            let slope = (1.0 - up * up).max(0.0).sqrt();
            // A block's flat underside is no part of its top.
            top += if a.y.max(b.y).max(c.y) > subject.min.y + 1e-5 * subject.radius() { area } else { 0.0 };
            if (0.005..0.45).contains(&slope) {
                (gentle, slopes) = (gentle + area, slopes + area * slope);
            }
        }
        (gentle > 0.6 * top).then_some(slopes / gentle).filter(|slope| slope.is_finite())
    }
}
