//! Depth from one directional light, fitted to what the camera sees. Cascades are tiles of one image.

use super::description::{Attachment, CostUnit, Input, Pass, PassWork, Step};
use super::surfaces::UNSHADED_STREAMS;
use crate::gpu::SamplerDesc;
use crate::render::config::RenderConfig;
use crate::render::interface::{AlphaMode, Features, SHADOW_MAP};
use crate::render::resources::{DrawStateDesc, Hull, MaterialVariant, ViewKind};
use crate::settings::Styled;
use anyhow::Result;
use ash::vk;

pub static PASS: Pass =
    Pass { name: "shadow", color: [0, 165, 225], work: PassWork::Render { unit: CostUnit::Triangle, steps } };

fn steps(config: &RenderConfig) -> Result<Vec<Step>> {
    let depth = Some(Attachment::new(config.shadow_map(), [1.0; 4]));
    let cascades = [states::<0>, states::<1>, states::<2>, states::<3>].into_iter().enumerate();
    let step =
        |(cascade, states)| Step { depth, view: ViewKind::Light(cascade), materials: Some(states), ..Step::default() };
    Ok(cascades.take(if config.shadow_size > 0 { config.cascades.count } else { 0 }).map(step).collect())
}

fn states<const CASCADE: i32>(material: &MaterialVariant, _: &Styled, _: &RenderConfig) -> Result<Vec<DrawStateDesc>> {
    if !material.is_surface() || matches!(material.hull, Hull::Drawn { .. } | Hull::Modelled) {
        return Ok(Vec::new());
    }
    let mut state = material.unshaded_state(
        "shadow.vert",
        None,
        "depth_cutout.frag",
        Features { part: CASCADE, ..Features::default() },
    );
    state.pipeline.streams = UNSHADED_STREAMS;
    state.pipeline.depth_test = vk::CompareOp::LESS;
    state.pipeline.depth_bias = [2, 1];
    // A sheet casts a shadow whichever way it faces, but where the camera can see in through a ceiling, so can the light.
    let cull = if material.is_overhead { material.cull() } else { vk::CullModeFlags::NONE };
    let is_opaque = material.features.alpha == AlphaMode::Opaque;
    Ok(vec![DrawStateDesc { cull, occludes: is_opaque, needs_only_shape: is_opaque, ..state }])
}

/// The map, for a later pass to read.
pub fn input(config: &RenderConfig) -> Input {
    let target = config.shadow_map();
    let can_filter = config.gpu.supports(target.format, vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR);
    let filter = if can_filter { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
    // The fit leaves an empty rim, so clamping to it lights everything outside the map.
    let wrap = [vk::SamplerAddressMode::CLAMP_TO_EDGE; 2];
    let compare = Some(vk::CompareOp::LESS_OR_EQUAL);
    Input {
        binding: SHADOW_MAP,
        target,
        sampler: SamplerDesc { magnify: filter, minify: filter, mipmaps: None, wrap, compare, anisotropy: 1 },
    }
}
