//! The back faces of a hull that stands a few pixels out from each mesh.

use crate::gpu::{Blend, Stream};
use crate::render::config::RenderConfig;
use crate::render::interface::{AlphaMode, COLORS, FIRST_UVS, Features, INSTANCES, POSITIONS, SECOND_UVS, WELDED};
use crate::render::passes::description::{Attachment, Step};
use crate::render::resources::{DrawStateDesc, Hull, MaterialVariant};
use crate::scene::Form;
use crate::settings::{Show, Styled};
use anyhow::Result;
use ash::vk::{self, CullModeFlags as Cull};
use glam::{Vec3, Vec4, Vec4Swizzles};

const STREAMS: &[Stream] = &[INSTANCES, POSITIONS, WELDED, COLORS, FIRST_UVS, SECOND_UVS];

/// In the order in which they are drawn.
#[derive(Clone, Copy, PartialEq)]
enum Layer {
    Hull,
    /// The unseen backs of one-sided sheets, in depth only, so that their hulls stay hidden behind them.
    SheetBacks,
    SheetHull,
}

pub fn step(config: &RenderConfig) -> Step {
    Step {
        colors: vec![Attachment::color(config)],
        depth: Attachment::depth(config),
        materials: Some(states),
        ..Step::default()
    }
}

fn states(material: &MaterialVariant, styled: &Styled, config: &RenderConfig) -> Result<Vec<DrawStateDesc>> {
    let own = &styled.common;
    if !material.is_surface() || material.features.alpha == AlphaMode::Blend || own.outline_width == 0.0 {
        return Ok(Vec::new());
    }
    let state = |layer: Layer, cull: Cull, shape: Vec4| {
        let Features { scale, show, .. } = config.features(Features::default());
        let features = Features { follows_offsets: shape.yzw() != Vec3::ZERO, scale, show, ..Features::default() };
        let mut state = material.unshaded_state("outline.vert", Some("outline.frag"), "outline_cutout.frag", features);
        state.pipeline.streams = STREAMS;
        state.pipeline.depth_test = vk::CompareOp::GREATER;
        state.pipeline.blend = match layer {
            _ if config.common().show == Show::Overdraw => Blend::Add,
            Layer::SheetBacks => Blend::NoColor,
            Layer::Hull | Layer::SheetHull => Blend::Replace,
        };
        state.constants.color = own.outline_color.unwrap_or(config.common().paper).extend(state.constants.color.w);
        state.constants.outline = shape;
        // A corner's welded normal is up to twice as long, and the warp runs in both axes.
        let margin = scale * (2.0 * shape.x + shape.yz().length() + 1.5 * shape.w);
        DrawStateDesc { layer: layer as u8, cull, margin, ..state }
    };
    let shape = Vec4::new(own.outline_width, own.outline_slip.x, own.outline_slip.y, own.outline_warp);
    Ok(match (material.hull, material.form) {
        (Hull::Drawn { inside_out }, _) => {
            vec![state(Layer::Hull, if inside_out { Cull::BACK } else { Cull::FRONT }, Vec4::ZERO)]
        }
        (Hull::Replaced, _) | (_, Form::Flat) => Vec::new(),
        (_, form) if form == Form::Solid || material.double_sided => vec![state(Layer::Hull, Cull::FRONT, shape)],
        _ => vec![state(Layer::SheetBacks, Cull::FRONT, Vec4::ZERO), state(Layer::SheetHull, Cull::FRONT, shape)],
    })
}
