//! Work that a user's changes leave alone, so that its time tells how the device is running.

use super::samples::milliseconds;
use super::statistics::median;
use crate::files::sha256;
use crate::gpu::{
    Attachment, BOTH_STAGES, Gpu, Image, ImageDesc, LoadOp, Pace, PipelineLayout, Probe, Profiler, RenderPassDesc,
};
use crate::render::{Look, Renderer};
use crate::settings::{KEY, Recipe};
use anyhow::Result;
use ash::vk::{Format, ImageUsageFlags};
use std::time::Instant;

const EMPTY_PASSES: usize = 64;

/// The same view of the same scene, held still, with every other setting at its default.
///
/// Other load, and a lower clock, slow some kinds of work twice as much as others. So only work of the run's own kind
/// can tell how much of a change in its time is the device's.
pub fn yardstick(renderer: &Renderer, look: &Look) -> Result<Look> {
    let of_view = [KEY.size, KEY.msaa, KEY.up, KEY.clip, KEY.time, KEY.optimize, KEY.gpu_cache];
    let entries = look.settings().entries();
    let kept = entries.iter().filter(|(key, _)| of_view.contains(&&key[..]) || key.starts_with("camera."));
    renderer.look(&kept.fold(Recipe::new(), |recipe, (key, value)| recipe.set(key, value)).resolve()?)
}

/// The same for two yardsticks only if they are the same work. `scene_hash` and `triangles` are of what it drew.
pub fn yardstick_id(look: &Look, scene_hash: &str, triangles: u64) -> String {
    let (settings, shaders) = (serde_json::json!(look.settings().entries()), look.shader_hashes());
    sha256(format!("{scene_hash} {triangles} {settings} {shaders:?}").as_bytes())[..12].into()
}

/// The median time of a rendering scope of one pixel that draws nothing, with its barriers and timestamp.
pub fn empty_pass_ms(gpu: &Gpu) -> Result<f64> {
    let image =
        Image::new(gpu, "a pixel", ImageDesc::new([1, 1], Format::R8G8B8A8_SRGB, ImageUsageFlags::COLOR_ATTACHMENT))?;
    let color = Attachment { image: &image, load: LoadOp::Clear([0.0; 4]), store: true, resolve: None };
    let scope = RenderPassDesc { colors: vec![color], area: [1, 1], ..RenderPassDesc::default() };
    let (layout, start) = (PipelineLayout::new(gpu, &[], BOTH_STAGES, 0)?, Instant::now());
    let mut profiler = Profiler::new(gpu)?;
    profiler.begin(Probe::Passes, Pace::Alone, None, EMPTY_PASSES)?;
    for _ in 0..EMPTY_PASSES {
        profiler.measure(false, |commands| commands.render(&scope, &layout, |_| {}))?;
    }
    profiler.submit()?;
    profiler.commands.wait()?;
    // In eights, since one may be shorter than a step of the timer.
    let spans = profiler.read(start.elapsed())?.spans;
    Ok(median(&Vec::from_iter(spans.chunks(8).map(|spans| milliseconds(spans.iter().sum()) / 8.0))))
}
