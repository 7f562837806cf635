//! Chooses the triangles that hide most, and draws them into an occlusion buffer.

use super::occlusion::OcclusionBuffer;
use super::pose::PosedScene;
use crate::render::resources::{DrawStates, GpuScene, ViewKind};
use crate::scene::{Aabb, Mesh, Occluder, keep_largest};
use ash::vk::CullModeFlags as Cull;
use glam::Affine3A;

/// Testing an object costs about as much as drawing this many.
const TRIANGLES_FOR_A_TEST: u64 = 16;
/// A triangle that covers less of the view, or fewer pixels, is not worth drawing.
const LEAST_SHARE: f32 = 5e-5;
const LEAST_PIXELS: f32 = 32.0;
/// Of the occluders in a view, only so many of the largest are tried.
const MOST_TRIED: usize = 500;
/// If their largest faces add up to less of the view than this, they hide too little to be worth drawing.
const LEAST_COVER: f32 = 0.1;

/// An occluder of one object.
struct Candidate<'a> {
    mesh: &'a Mesh,
    faces: &'a [[u32; 3]],
    placement: &'a Affine3A,
    cull: Cull,
    /// In the world.
    bounds: Aabb,
    /// The most pixels that one of its faces may cover.
    pixels: f32,
}

/// The most triangles that culling these objects could save, less what testing them costs.
pub fn most_saved(objects: impl Iterator<Item = usize>, posed: &PosedScene) -> u64 {
    let triangles = objects.map(|index| u64::from(posed.objects[index].whole.index_count / 3));
    triangles.map(|count| count.saturating_sub(TRIANGLES_FOR_A_TEST)).sum()
}

/// Takes the objects in a view, and the size of its pixels at the nearest point of any box that is in it.
pub fn draw_occluders(
    buffer: &mut OcclusionBuffer,
    view: ViewKind,
    objects: impl Iterator<Item = usize>,
    pixel_size_at: impl Fn(&Aabb) -> Option<f32>,
    (gpu_scene, states, posed): (&GpuScene, &DrawStates, &PosedScene),
) {
    let least_pixels = (LEAST_SHARE * buffer.pixels()).max(LEAST_PIXELS);
    // If all that are tried were smaller than this, they would cover too little.
    let least_of_largest = (LEAST_COVER * buffer.pixels() / MOST_TRIED as f32).max(least_pixels);
    let mut found: Vec<Candidate<'_>> = Vec::new();
    for index in objects {
        let object = &posed.objects[index];
        let least_area = pixel_size_at(&object.bounds).map_or(f32::MAX, |size| least_of_largest * size * size);
        if object.bounds.half_size().length_squared() < least_area {
            continue;
        }
        let mut own = states.of_material[object.variant as usize].iter().map(|&it| &states.batching[it as usize]);
        let Some(state) = own.find(|it| it.occludes && it.view == view) else { continue };
        let cull = if object.mirrored && state.cull == Cull::BACK { Cull::FRONT } else { state.cull };
        let placement = &posed.placements[gpu_scene.objects[index].instance as usize];
        let mesh = &gpu_scene.scene.meshes[gpu_scene.objects[index].mesh as usize];
        let area = |it: &Occluder| it.largest_area * object.stretch * object.stretch;
        for occluder in
            gpu_scene.part(&gpu_scene.objects[index]).occluders.iter().take_while(|it| area(it) >= least_area)
        {
            let bounds = occluder.bounds.transformed(placement);
            let pixels = pixel_size_at(&bounds).map_or(0.0, |size| area(occluder) / (size * size));
            if pixels >= least_of_largest {
                found.push(Candidate { mesh, faces: &occluder.faces, placement, cull, bounds, pixels });
            }
        }
    }
    keep_largest(&mut found, MOST_TRIED, |it| it.pixels);
    if found.iter().map(|it| it.pixels).sum::<f32>() < LEAST_COVER * buffer.pixels() {
        return;
    }
    // From front to back, most turn out to be hidden themselves.
    let mut found: Vec<_> = found.into_iter().map(|it| (buffer.footprint(&it.bounds), it)).collect();
    found.sort_unstable_by(|(a, _), (b, _)| b.max.z.total_cmp(&a.max.z));
    for (footprint, Candidate { mesh, faces, placement, cull, .. }) in found {
        if buffer.shows(&footprint) {
            buffer.draw(faces.iter().map(|face| mesh.corners(face)), placement, cull, least_pixels);
        }
    }
}
