//! Which parts of the shadow map the picture can read. From inside a scene, that is little of it.

use super::frustum::Frustum;
use super::occlusion::{Footprint, OcclusionBuffer};
use super::shadow_fit::Cascade;
use crate::scene::Aabb;
use glam::{Vec2, Vec3, Vec3A};

/// The view is cut into columns and rows, and each of those into slices along its depth.
const CELLS: [u32; 3] = [16, 9, 8];
/// A tap lands this many texels or pixels from its point at most.
const REACH: f32 = 4.0;

/// Closes the light's buffer but for what the camera can see of `scene`, and shrinks each cascade's window to that.
pub fn open_seen_space(
    light: &mut OcclusionBuffer,
    cascades: &mut [Cascade],
    (camera, frustum): (&OcclusionBuffer, &Frustum),
    scene: Aabb,
) {
    light.fill(f32::MAX);
    let mut windows = vec![Aabb::default(); cascades.len()];
    let ([near, far], cell) = (frustum.depth_range(&scene), 1.0 / Vec2::new(CELLS[0] as f32, CELLS[1] as f32));
    let depth_at = |distance: f32| {
        let clip = camera.project((frustum.camera.eye + distance * frustum.camera.forward()).into());
        clip.z / clip.w
    };
    for corner in (0..CELLS[0] * CELLS[1]).map(|at| cell * Vec2::new((at % CELLS[0]) as f32, (at / CELLS[0]) as f32)) {
        let on_screen = Aabb { min: corner.extend(0.0).into(), max: (corner + cell).extend(0.0).into() };
        let furthest = camera.furthest(&on_screen);
        let end = (0..12).fold([near, far], |[low, high], _| {
            let middle = 0.5 * (low + high);
            if depth_at(middle) < furthest { [low, middle] } else { [middle, high] }
        })[1];
        for slice in 0..CELLS[2] {
            let [from, to] = [slice, slice + 1].map(|at| near + (end - near) * (at as f32 / CELLS[2] as f32).powi(2));
            let corners = frustum.corners(Aabb { min: on_screen.min.with_z(from), max: on_screen.max.with_z(to) });
            let space = Aabb::around(corners).intersection(scene);
            if space.is_empty() {
                continue;
            }
            let lit = Aabb::around(corners.map(|it| light.project(it.into()).truncate()));
            let reach = light.footprint(&Aabb::around([Vec3::ZERO]).grown(REACH * frustum.pixel_size_at_depth(to)));
            let Aabb { min, max } = lit.intersection(light.footprint(&space));
            let footprint: Footprint = Aabb { min: min - reach.half_size(), max: max + reach.half_size() };
            light.open(&footprint, REACH);
            for (at, window) in windows.iter_mut().enumerate() {
                if cascades[at].is_read_at(&footprint) {
                    *window = window.union(footprint);
                }
            }
        }
    }
    for (cascade, Aabb { min, max }) in cascades.iter_mut().zip(windows) {
        let margin = Vec3A::splat(REACH / light.pixels().sqrt());
        let seen = Aabb { min: (min - margin).with_z(f32::MIN), max: (max + margin).with_z(f32::MAX) };
        cascade.window = cascade.window.intersection(seen);
    }
}
