//! Averages the samples of each pixel. It is a resolve attachment and not a command, so it costs nothing extra where it
//! shares a scope, and MoltenVK's timestamps wait for it where it does not.

use super::description::{Attachment, CostUnit, Input, Pass, PassWork, Step};
use super::post;
use crate::render::config::RenderConfig;
use crate::render::interface::Features;
use crate::render::resources::{DrawStateDesc, pass_variant};
use anyhow::Result;

pub static PASS: Pass =
    Pass { name: "resolve", color: [40, 175, 120], work: PassWork::Render { unit: CostUnit::Pixel, steps } };

fn steps(config: &RenderConfig) -> Result<Vec<Step>> {
    let colors = vec![Attachment { resolve: Some(config.resolved()), ..Attachment::color(config) }];
    let color = (config.samples > 1).then(|| Step { colors, ..Step::default() });
    Ok(color.into_iter().chain(geometry(config)?).collect())
}

/// For a post shader: the depth and normal of each pixel's first sample. An image is far away, and faces no way.
fn geometry(config: &RenderConfig) -> Result<Option<Step>> {
    let targets = post::geometry_targets(config);
    if targets.is_empty() {
        return Ok(None);
    } else if !config.is_model {
        let cleared = targets.into_iter().zip([[0.0; 4], [0.5, 0.5, 0.5, 0.0]]);
        let colors = cleared.map(|(target, value)| Attachment::new(target, value)).collect();
        return Ok(Some(Step { colors, ..Step::default() }));
    }
    let defines = [config.sampling_defines(), Vec::from_iter((targets.len() > 1).then_some("PASS_SURFACES"))].concat();
    let fragment = pass_variant("resolve_geometry.frag", &defines)?;
    Ok(Some(Step {
        inputs: Input::depth_and_surfaces(config)[..targets.len()].into(),
        colors: targets.into_iter().map(Attachment::overwritten).collect(),
        procedural: vec![DrawStateDesc::fullscreen(fragment, config.features(Features::default()))],
        ..Step::default()
    }))
}
