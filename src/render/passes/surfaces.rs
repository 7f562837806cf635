//! What the main and G-buffer passes share: how a material's mesh is drawn, whatever its fragments then write.

use crate::gpu::{Blend, ShaderModule, Stream};
use crate::render::config::RenderConfig;
use crate::render::interface::{
    AlphaMode, COLORS, FIRST_UVS, Features, INSTANCES, NORMALS, POSITIONS, REST_POSITIONS, Role, SECOND_UVS, TANGENTS,
};
use crate::render::resources::{DrawOrder, DrawStateDesc, MaterialVariant, pass_variant};
use crate::scene::Topology;
use crate::settings::Styled;
use anyhow::Result;
use ash::vk;

const STREAMS: &[Stream] = &[INSTANCES, POSITIONS, NORMALS, COLORS, FIRST_UVS, SECOND_UVS, TANGENTS, REST_POSITIONS];
/// Only cut-outs read past the positions.
pub const UNSHADED_STREAMS: &[Stream] = &[INSTANCES, POSITIONS, COLORS, FIRST_UVS, SECOND_UVS];

/// In the order in which they are drawn.
pub enum Layer {
    Opaque,
    Cutout,
    /// The solid texels of blended surfaces, in depth only, so that they hide what is behind them in any order.
    SolidOfBlended,
    Ground,
    Blended,
    DebugView,
}

/// The macros that both stages are compiled with.
pub fn defines(styled: &Styled, writes_surfaces: bool) -> Vec<&'static str> {
    let all = [(writes_surfaces, "PASS_SURFACES"), (styled.sticks_to_surface(), "PASS_REST")];
    all.into_iter().filter_map(|(is_defined, name)| is_defined.then_some(name)).collect()
}

/// The fragment shader must have been compiled with `defines`.
pub fn mesh_state(
    material: &MaterialVariant,
    styled: &Styled,
    config: &RenderConfig,
    fragment: ShaderModule,
    writes_surfaces: bool,
) -> Result<DrawStateDesc> {
    let own = material.features;
    let features = Features {
        normal_map: own.normal_map && config.common().normal_maps,
        magnified: own.texture && styled.precise_filter && material.texel_density < config.magnified_below,
        style_slot: if writes_surfaces { config.settings.slot_of(&material.name) as i32 } else { 0 },
        // A plate holds only its own ink, so there the style must separate points and lines too.
        role: if own.role == Role::Stroke && styled.plate().is_some() { Role::Unlit } else { own.role },
        ..own
    };
    let (vertex, topology) = match material.topology {
        Topology::Triangles => ("main.vert", vk::PrimitiveTopology::TRIANGLE_LIST),
        Topology::Lines => ("main.vert", vk::PrimitiveTopology::LINE_LIST),
        Topology::Points => ("points.vert", vk::PrimitiveTopology::POINT_LIST),
    };
    let (layer, order, blend) = match own.alpha {
        AlphaMode::Opaque => (Layer::Opaque, DrawOrder::FrontToBack, Blend::Replace),
        AlphaMode::Mask if config.samples > 1 => (Layer::Cutout, DrawOrder::FrontToBack, Blend::Coverage),
        AlphaMode::Mask => (Layer::Cutout, DrawOrder::FrontToBack, Blend::Replace),
        AlphaMode::Blend => (Layer::Blended, DrawOrder::BackToFront, Blend::Over),
    };
    let mut state = DrawStateDesc::new(vertex, Some(fragment), config.lit_features(features, styled));
    state.pipeline.vertex = pass_variant(vertex, &defines(styled, writes_surfaces))?;
    state.pipeline.streams = &STREAMS[..STREAMS.len() - usize::from(!styled.sticks_to_surface())];
    state.pipeline.depth_bias = material.depth_bias();
    state.pipeline.topology = topology;
    state.pipeline.blend = blend;
    state.pipeline.writes_other_colors = writes_surfaces;
    state.pipeline.depth_write = own.alpha != AlphaMode::Blend;
    let MaterialVariant { constants, textures, .. } = *material;
    let occludes = own.alpha == AlphaMode::Opaque && !styled.style.alters_depth;
    Ok(DrawStateDesc { layer: layer as u8, order, occludes, cull: material.cull(), constants, textures, ..state })
}
