//! The depth pre-pass: opaque triangles in depth only, so that the main pass shades each of their pixels once.

use super::description::{Access, Attachment, CostUnit, Pass, PassWork, Step};
use super::gbuffer;
use super::surfaces::UNSHADED_STREAMS;
use crate::render::config::RenderConfig;
use crate::render::interface::{AlphaMode, Features};
use crate::render::resources::{DrawOrder, DrawStateDesc, Hull, MaterialVariant};
use crate::settings::{Prepass, Show, Styled};
use anyhow::Result;

pub static PASS: Pass =
    Pass { name: "depth", color: [245, 120, 60], work: PassWork::Render { unit: CostUnit::Triangle, steps } };

fn steps(config: &RenderConfig) -> Result<Vec<Step>> {
    let is_wanted = config.common().prepass == Prepass::On && config.is_model && config.common().show != Show::Shadow;
    // The next pass's colours are bound and not written, so that the two can share a scope.
    let next = if config.is_deferred() { gbuffer::colors(config) } else { Attachment::shaded_colors(config) };
    let colors = next.into_iter().map(|it| Attachment { access: Access::Idle, ..it }).collect();
    let step = Step { colors, depth: Attachment::depth(config), materials: Some(states), ..Step::default() };
    Ok(Vec::from_iter(is_wanted.then_some(step)))
}

fn states(material: &MaterialVariant, styled: &Styled, _: &RenderConfig) -> Result<Vec<DrawStateDesc>> {
    // Where only the fragment shader knows the holes, depth from here would hide what shows through them.
    let is_opaque = material.features.alpha == AlphaMode::Opaque && !styled.style.alters_depth;
    if !material.is_surface() || !is_opaque || matches!(material.hull, Hull::Drawn { .. }) {
        return Ok(Vec::new());
    }
    let mut state = DrawStateDesc::new("depth.vert", None, Features::default());
    state.pipeline.streams = UNSHADED_STREAMS;
    state.pipeline.depth_bias = material.depth_bias();
    // The main pass's order, so that both keep the same faces.
    Ok(vec![DrawStateDesc { order: DrawOrder::FrontToBack, occludes: true, cull: material.cull(), ..state }])
}
