//! Chooses the triangles that hide most, and draws them into an occlusion buffer.

use super::occlusion::OcclusionBuffer;
use super::pose::PosedScene;
use crate::render::resources::{DrawStates, GpuScene, ViewKind};
use ash::vk::CullModeFlags as Cull;
use glam::Vec3;

/// With fewer triangles than this in a view, drawing them all is cheaper than finding the hidden ones.
const FEWEST_TRIANGLES: u64 = 50_000;
/// Testing an object costs about as much as drawing this many.
const TRIANGLES_FOR_A_TEST: u64 = 16;
/// A triangle that covers less of the view, or fewer pixels, is not worth drawing.
const LEAST_SHARE: f32 = 1.5e-4;
const LEAST_PIXELS: f32 = 32.0;
const MOST_TRIED: usize = 10_000;
const MOST_DRAWN: usize = 1000;

/// Takes each object in a view, with the size of one of its pixels at the object's nearest point.
pub fn draw_occluders(
    buffer: &mut OcclusionBuffer,
    view: ViewKind,
    objects: impl Iterator<Item = (usize, f32)> + Clone,
    (gpu_scene, states, posed): (&GpuScene, &DrawStates, &PosedScene),
) {
    let triangles = objects.clone().map(|(index, _)| u64::from(posed.objects[index].whole.index_count / 3));
    if triangles.map(|count| count.saturating_sub(TRIANGLES_FOR_A_TEST)).sum::<u64>() < FEWEST_TRIANGLES {
        return;
    }
    let least_pixels = (LEAST_SHARE * buffer.pixels()).max(LEAST_PIXELS);
    let (mut found, mut tried): (Vec<([Vec3; 3], f32)>, usize) = (Vec::new(), 0);
    for (index, pixel_size) in objects {
        let (object, least_area) = (&posed.objects[index], least_pixels * pixel_size * pixel_size);
        if object.bounds.half_size().length_squared() < least_area || tried > MOST_TRIED {
            continue;
        }
        let mut own = states.of_material[object.variant as usize].iter().map(|&it| &states.batching[it as usize]);
        let Some(state) = own.find(|it| it.occludes && it.view == view) else { continue };
        let cull = if object.mirrored && state.cull == Cull::BACK { Cull::FRONT } else { state.cull };
        let placement = &posed.placements[gpu_scene.objects[index].instance as usize];
        let largest = gpu_scene.part(&gpu_scene.objects[index]).occluders.iter();
        let project = |corner: Vec3| buffer.project(placement.transform_point3a(corner.into()));
        for &([a, b, c], _) in largest.take_while(|(_, area)| area * object.stretch * object.stretch >= least_area) {
            tried += 1;
            buffer.clipped([project(a), project(b), project(c)], cull, |it, area| {
                found.extend((area >= least_pixels).then_some((it, area)))
            });
        }
    }
    if found.len() > MOST_DRAWN {
        found.select_nth_unstable_by(MOST_DRAWN, |a, b| b.1.total_cmp(&a.1));
        found.truncate(MOST_DRAWN);
    }
    let depth = |([a, b, c], _): &([Vec3; 3], f32)| a.z + b.z + c.z;
    found.sort_unstable_by(|a, b| depth(b).total_cmp(&depth(a)));
    found.into_iter().for_each(|(triangle, _)| buffer.draw(triangle));
}
