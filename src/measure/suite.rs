//! `bench --suite`: every style on scenes that each load one part of a GPU, then the techniques against each other.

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

/// A variant's label, less the scene's name; its settings; and its baseline.
type Planned = (String, Recipe, Option<usize>);

/// Runs the suite. `schedule` is for each scene, and `progress` is told the share that is done.
pub fn suite(gpu: &Gpu, schedule: Schedule, progress: &dyn Fn(f64)) -> Result<Report> {
    // With nothing culled or simplified, every device does the same work. One sample suits them all.
    let recipe = Recipe::new().set(KEY.optimize, "off").set(KEY.msaa, 1).set(KEY.shadow_size, 2048);
    let recipe = recipe.set(KEY.shadow_cascades, 1);
    let choices = [
        (KEY.prepass, "on"),
        (KEY.pipeline, "deferred"),
        (KEY.parameters, "uniforms"),
        (KEY.outline_method, "edges"),
        (KEY.outline_method, "flood"),
        (KEY.outline_creases, "0"),
        (KEY.shadow_cascades, "4"),
    ];
    let mut parts = Vec::from(SCENES.map(|scene| (scene, styles(&recipe), schedule)));
    parts.push((
        BuiltIn::Street,
        techniques(&recipe, &choices),
        Schedule { time_limit: schedule.time_limit / 2, ..schedule },
    ));

    let mut report = Report::default();
    for (done, (scene, planned, schedule)) in parts.iter().enumerate() {
        let mut renderer = Renderer::new(gpu, Scene::built_in(*scene))?;
        let variant = |(label, recipe, baseline): &Planned| {
            let (label, look) = (format!("{} {label}", renderer.scene().name), renderer.look(&recipe.resolve()?)?);
            Ok(Variant { label, look, baseline: *baseline })
        };
        let variants: Vec<Variant> = planned.iter().map(variant).collect::<Result<_>>()?;
        report.measure(&mut renderer, &variants, *schedule, &|share| {
            progress((done as f64 + share) / parts.len() as f64)
        })?;
    }
    report.note_side_effects(&Vec::from_iter(choices.iter().map(|(key, _)| *key).chain([KEY.style])));
    Ok(report)
}

fn styles(recipe: &Recipe) -> Vec<Planned> {
    let mut planned = Vec::new();
    for size in SIZES {
        let baseline = planned.len();
        for style in [BASELINE].into_iter().chain(Style::built_in().filter(|name| *name != BASELINE)) {
            let recipe = recipe.clone().set(KEY.style, style).set(KEY.size, size);
            planned.push((format!("{style} {size}"), recipe, (style != BASELINE).then_some(baseline)));
        }
    }
    planned
}

fn techniques(recipe: &Recipe, choices: &[(&str, &str)]) -> Vec<Planned> {
    let others = choices.iter().map(|(key, value)| (format!("{key}={value}"), recipe.clone().set(key, value), Some(0)));
    [("forward".into(), recipe.clone(), None)].into_iter().chain(others).collect()
}
