//! `bench --suite`: every style on scenes that each load one part of a GPU.

use super::{Report, Schedule, Variant};
use crate::gpu::Gpu;
use crate::render::Renderer;
use crate::scene::{BuiltIn, Scene};
use crate::settings::{KEY, Recipe};
use crate::shader::Style;
use anyhow::Result;

const SCENES: [BuiltIn; 3] = [BuiltIn::Fill, BuiltIn::Triangles, BuiltIn::Draws];
const SIZES: [&str; 2] = ["1920x1080", "3840x2160"];
const BASELINE: &str = "unlit";

/// Runs the suite. `schedule` is for each scene, and `progress` is told the share that is done.
pub fn suite(gpu: &Gpu, schedule: Schedule, progress: &dyn Fn(f64)) -> Result<Report> {
    let styles: Vec<&str> = [BASELINE].into_iter().chain(Style::built_in().filter(|name| *name != BASELINE)).collect();
    // With nothing culled or simplified, every device does the same work. One sample suits them all.
    let recipe = Recipe::new().set(KEY.optimize, "off").set(KEY.msaa, 1).set(KEY.shadow_size, 2048);
    let mut report = Report::default();
    for (done, scene) in SCENES.into_iter().enumerate() {
        let mut renderer = Renderer::new(gpu, Scene::built_in(scene))?;
        let mut variants = Vec::new();
        for size in SIZES {
            let baseline = variants.len();
            for style in &styles {
                let look = renderer.look(&recipe.clone().set(KEY.style, style).set(KEY.size, size).resolve()?)?;
                let label = format!("{} {style} {size}", renderer.scene().name);
                variants.push(Variant { label, look, baseline: (*style != BASELINE).then_some(baseline) });
            }
        }
        report.measure(&mut renderer, &variants, schedule, &|share| {
            progress((done as f64 + share) / SCENES.len() as f64)
        })?;
    }
    report.note_side_effects(&[KEY.style]);
    Ok(report)
}
