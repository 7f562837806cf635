//! Every surface through its style.

use super::description::{Attachment, CostUnit, Pass, PassWork, Step};
use super::shadow;
use crate::gpu::{Blend, ShaderModule, Stream};
use crate::render::config::RenderConfig;
use crate::render::interface::{
    AlphaMode, COLORS, FIRST_UVS, Features, INSTANCES, NORMALS, POSITIONS, Role, SECOND_UVS,
};
use crate::render::resources::{DrawOrder, DrawStateDesc, Hull, MaterialVariant, StyleSetDesc, pass_module};
use crate::scene::Topology;
use crate::settings::{Parameters, Show, Styled};
use anyhow::{Result, ensure};
use ash::vk;

pub static PASS: Pass =
    Pass { name: "main", color: [232, 40, 140], work: PassWork::Render { unit: CostUnit::Pixel, steps } };

const STREAMS: &[Stream] = &[INSTANCES, POSITIONS, NORMALS, COLORS, FIRST_UVS, SECOND_UVS];

/// In the order in which they are drawn.
enum Layer {
    Opaque,
    Cutout,
    Ground,
    Blended,
    DebugView,
}

fn steps(config: &RenderConfig) -> Result<Vec<Step>> {
    let show = config.common().show;
    ensure!(show != Show::Shadow || config.shadow_size > 0, "show=shadow needs a model, and a shadow.size above 0");
    let ground = (config.has_ground() && show != Show::Shadow).then(|| ground(config)).transpose()?;
    Ok(vec![Step {
        colors: vec![Attachment::color(config)],
        depth: Attachment::depth(config),
        inputs: vec![shadow::input(config)],
        materials: (show != Show::Shadow).then_some(states),
        procedural: ground.into_iter().chain(debug_view(show)).collect(),
        ..Step::default()
    }])
}

/// A state whose fragment shader is `entry` around a style.
fn styled_state(
    vertex: &str,
    entry: &'static str,
    own: Features,
    styled: &Styled,
    config: &RenderConfig,
) -> Result<DrawStateDesc> {
    let features = config.features(Features { follows_offsets: !config.is_reference || config.is_model, ..own });
    let has_uniforms = config.common().parameters == Parameters::Uniforms;
    let (name, words) = styled.style.module(entry, if has_uniforms { &["PASS_UNIFORMS"] } else { &[] })?;
    let mut state = DrawStateDesc::new(vertex, Some(ShaderModule { name, words }), features);
    state.style_set = StyleSetDesc {
        press_inks: styled.press_inks.clone(),
        textures: styled.textures.clone(),
        has_mipmaps: !config.is_reference,
        uniforms: Vec::new(),
    };
    if has_uniforms {
        state.style_set.uniforms.push(styled.param_bits());
    } else {
        state.pipeline.constants.extend(styled.param_bits());
    }
    state.pipeline.blend = match own.alpha {
        _ if config.common().show == Show::Overdraw => Blend::Add,
        AlphaMode::Mask if config.samples > 1 => Blend::Coverage,
        AlphaMode::Blend => Blend::Over,
        _ => Blend::Replace,
    };
    Ok(DrawStateDesc { runs_style: true, ..state })
}

fn states(material: &MaterialVariant, styled: &Styled, config: &RenderConfig) -> Result<Vec<DrawStateDesc>> {
    if matches!(material.hull, Hull::Drawn { .. }) {
        return Ok(Vec::new());
    }
    let own = material.features;
    let features = Features {
        normal_map: own.normal_map && config.common().normal_maps,
        magnified: own.texture && styled.precise_filter && material.texel_density < config.magnified_below,
        ..own
    };
    let (vertex, topology) = match material.topology {
        Topology::Triangles => ("main.vert", vk::PrimitiveTopology::TRIANGLE_LIST),
        Topology::Lines => ("main.vert", vk::PrimitiveTopology::LINE_LIST),
        Topology::Points => ("points.vert", vk::PrimitiveTopology::POINT_LIST),
    };
    let (entry, layer, order) = match own.alpha {
        AlphaMode::Opaque => ("main.frag", Layer::Opaque, DrawOrder::FrontFacesFirst),
        AlphaMode::Mask => ("main_cutout.frag", Layer::Cutout, DrawOrder::FrontToBack),
        AlphaMode::Blend => ("main.frag", Layer::Blended, DrawOrder::BackToFront),
    };
    let mut state = styled_state(vertex, entry, features, styled, config)?;
    state.pipeline.streams = STREAMS;
    state.pipeline.topology = topology;
    state.pipeline.depth_write = own.alpha != AlphaMode::Blend;
    let MaterialVariant { constants, textures, .. } = *material;
    Ok(vec![DrawStateDesc { layer: layer as u8, order, cull: material.cull(), constants, textures, ..state }])
}

fn ground(config: &RenderConfig) -> Result<DrawStateDesc> {
    let features = Features { normals: true, role: Role::Ground, ..Features::default() };
    let mut state = styled_state("ground.vert", "ground.frag", features, &config.settings.base, config)?;
    state.pipeline.depth_write = false;
    Ok(DrawStateDesc { layer: Layer::Ground as u8, cull: vk::CullModeFlags::BACK, procedural_vertices: 6, ..state })
}

/// The shadow map, or the scale for overdraw.
fn debug_view(show: Show) -> Option<DrawStateDesc> {
    let fragment = match show {
        Show::Shadow => "shadow_view.frag",
        Show::Overdraw => "overdraw_scale.frag",
        Show::Picture | Show::Normals => return None,
    };
    Some(DrawStateDesc {
        layer: Layer::DebugView as u8,
        ..DrawStateDesc::fullscreen(pass_module(fragment), Features::default())
    })
}
