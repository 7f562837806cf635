//! Every surface through its style: from the G-buffer if there is one, and otherwise as it is drawn.

use super::description::{Attachment, CostUnit, Pass, PassWork, Step};
use super::surfaces::{Layer, UNSHADED_STREAMS, defines, mesh_state};
use super::{gbuffer, shadow};
use crate::gpu::{Blend, ShaderModule};
use crate::render::config::RenderConfig;
use crate::render::interface::{AlphaMode, Features, OcclusionIn, Role};
use crate::render::resources::{DrawStateDesc, Hull, MaterialVariant, StyleSetDesc, pass_module};
use crate::scene::SOLID_ALPHA;
use crate::settings::{Parameters, Show, Styled};
use anyhow::{Result, ensure};
use ash::vk;

pub static PASS: Pass =
    Pass { name: "main", color: [232, 40, 140], work: PassWork::Render { unit: CostUnit::Pixel, steps } };

fn steps(config: &RenderConfig) -> Result<Vec<Step>> {
    let show = config.common().show;
    ensure!(show != Show::Shadow || config.shadow_size > 0, "show=shadow needs a model, and a shadow.size above 0");
    let ground = (config.has_ground() && show != Show::Shadow).then(|| ground(config)).transpose()?;
    let forward = Step {
        colors: Attachment::shaded_colors(config),
        depth: Attachment::depth(config),
        inputs: vec![shadow::input(config)],
        materials: (show != Show::Shadow).then_some(states),
        procedural: ground.into_iter().chain(debug_view(config)).collect(),
        ..Step::default()
    };
    Ok(config.is_deferred().then(|| deferred(config)).transpose()?.into_iter().chain([forward]).collect())
}

/// The fragment shader `entry` around a style.
fn styled_module(entry: &str, mut defines: Vec<&str>, styled: &Styled, config: &RenderConfig) -> Result<ShaderModule> {
    defines.extend((config.common().parameters == Parameters::Uniforms).then_some("PASS_UNIFORMS"));
    styled.style.module(entry, &defines).map(|(name, words)| ShaderModule { name, words })
}

/// Gives a state that has such a shader its style's values.
fn with_style(mut state: DrawStateDesc, styled: &Styled, config: &RenderConfig) -> DrawStateDesc {
    let (press_inks, textures) = (styled.press_inks.clone(), styled.textures.clone());
    state.style_set = StyleSetDesc { press_inks, textures, has_mipmaps: !config.is_reference, uniforms: Vec::new() };
    match config.common().parameters {
        Parameters::Uniforms => state.style_set.uniforms.push(styled.param_bits()),
        Parameters::Constants => state.pipeline.constants.extend(styled.param_bits()),
    }
    if config.common().show == Show::Overdraw {
        state.pipeline.blend = Blend::Add;
    }
    DrawStateDesc { runs_style: true, ..state }
}

fn states(material: &MaterialVariant, styled: &Styled, config: &RenderConfig) -> Result<Vec<DrawStateDesc>> {
    if matches!(material.hull, Hull::Drawn { .. }) || (config.is_deferred() && gbuffer::holds(material, styled)) {
        return Ok(Vec::new());
    }
    let alpha = material.features.alpha;
    let entry = if alpha == AlphaMode::Mask { "main_cutout.frag" } else { "main.frag" };
    let writes_surfaces = config.keeps_surfaces() && alpha != AlphaMode::Blend;
    // Alpha to coverage would also write its alpha to the picture.
    let masks_samples = alpha == AlphaMode::Mask && config.is_transparent();
    let defines =
        [defines(styled, writes_surfaces), Vec::from_iter(masks_samples.then_some("PASS_TRANSPARENT"))].concat();
    let mut state =
        mesh_state(material, styled, config, styled_module(entry, defines, styled, config)?, writes_surfaces)?;
    if masks_samples {
        state.pipeline.blend = Blend::Replace;
    }
    let has_solid_texels = alpha == AlphaMode::Blend && material.is_surface() && !material.is_see_through;
    Ok([with_style(state, styled, config)]
        .into_iter()
        .chain(has_solid_texels.then(|| solid_texels(material)))
        .collect())
}

fn solid_texels(material: &MaterialVariant) -> DrawStateDesc {
    let mut material = material.clone();
    (material.features.alpha_is_coverage, material.constants.color.w) = (false, SOLID_ALPHA);
    let mut state = material.unshaded_state("depth.vert", None, "depth_cutout.frag", Features::default());
    (state.pipeline.streams, state.pipeline.depth_bias) = (UNSHADED_STREAMS, material.depth_bias());
    (state.pipeline.blend, state.pipeline.writes_other_colors) = (Blend::NoColor, false);
    DrawStateDesc { layer: Layer::SolidOfBlended as u8, cull: material.cull(), ..state }
}

/// A draw over the whole picture for each style, and with several samples a second for the pixels that hold an edge.
fn deferred(config: &RenderConfig) -> Result<Step> {
    let mut procedural = Vec::new();
    for (style_slot, styled) in (0..).zip(config.settings.all_styled()).filter(|(_, it)| !it.style.alters_depth) {
        let fragment = styled_module("deferred.frag", config.sampling_defines(), styled, config)?;
        for part in 0..config.samples.min(2) as i32 {
            let own = Features {
                emission: true,
                uv: gbuffer::uvs(config).is_some(),
                style_slot,
                occlusion: OcclusionIn::NormalMap,
                part,
                ..Features::default()
            };
            procedural.push(with_style(
                DrawStateDesc::fullscreen(fragment.clone(), config.lit_features(own, styled)),
                styled,
                config,
            ));
        }
    }
    let inputs = [gbuffer::inputs(config), vec![shadow::input(config)]].concat();
    Ok(Step { colors: vec![Attachment::color(config)], inputs, procedural, ..Step::default() })
}

fn ground(config: &RenderConfig) -> Result<DrawStateDesc> {
    let (styled, own) = (&config.settings.base, Features { normals: true, role: Role::Ground, ..Features::default() });
    let fragment = styled_module(
        "ground.frag",
        Vec::from_iter(config.is_transparent().then_some("PASS_TRANSPARENT")),
        styled,
        config,
    )?;
    let mut state = with_style(DrawStateDesc::new("ground.vert", Some(fragment), config.features(own)), styled, config);
    (state.pipeline.depth_write, state.pipeline.writes_other_colors) = (false, false);
    Ok(DrawStateDesc { layer: Layer::Ground as u8, cull: vk::CullModeFlags::BACK, procedural_vertices: 6, ..state })
}

/// The shadow map, or the scale for overdraw.
fn debug_view(config: &RenderConfig) -> Option<DrawStateDesc> {
    let fragment = match config.common().show {
        Show::Shadow => "shadow_view.frag",
        Show::Overdraw => "overdraw_scale.frag",
        Show::Picture | Show::Normals => return None,
    };
    let mut state = DrawStateDesc::fullscreen(pass_module(fragment), config.features(Features::default()));
    state.pipeline.writes_other_colors = false;
    Some(DrawStateDesc { layer: Layer::DebugView as u8, ..state })
}
