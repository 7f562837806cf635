//! The back faces of a hull that stands a few pixels out from each mesh.

use super::pen::{Layer, Pen};
use crate::gpu::{Blend, Stream};
use crate::render::interface::{AlphaMode, COLORS, FIRST_UVS, Features, INSTANCES, POSITIONS, SECOND_UVS, WELDED};
use crate::render::resources::{DrawStateDesc, Hull, MaterialVariant, Primitives};
use ash::vk::{self, CullModeFlags as Cull};
use glam::Vec4;

const STREAMS: &[Stream] = &[INSTANCES, POSITIONS, WELDED, COLORS, FIRST_UVS, SECOND_UVS];

pub fn states(material: &MaterialVariant, pen: &Pen) -> Vec<DrawStateDesc> {
    let is_drawn = matches!(material.hull, Hull::Drawn { .. });
    let state = |layer: Layer, primitives: Primitives| {
        let is_extruded = layer != Layer::SheetBacks && !is_drawn;
        let follows_offsets = pen.features.follows_offsets && is_extruded;
        let features = Features { follows_offsets, part: is_drawn.into(), ..pen.features };
        let mut state = material.unshaded_state("outline.vert", Some("outline.frag"), "outline_cutout.frag", features);
        state.pipeline.streams = STREAMS;
        state.pipeline.depth_test = vk::CompareOp::GREATER;
        state = pen.draws(state, layer, if layer == Layer::SheetBacks { Blend::NoColor } else { Blend::Replace });
        state.constants.outline = if is_extruded { pen.shape } else { Vec4::ZERO };
        let cull = if material.hull == (Hull::Drawn { inside_out: true }) { Cull::BACK } else { Cull::FRONT };
        DrawStateDesc { cull, primitives, needs_only_shape: material.features.alpha == AlphaMode::Opaque, ..state }
    };
    match material.hull {
        Hull::Replaced | Hull::None | Hull::Modelled => Vec::new(),
        Hull::Drawn { .. } => vec![state(Layer::Hull, Primitives::Mesh)],
        Hull::Generated if material.double_sided => vec![state(Layer::Hull, Primitives::Hull)],
        Hull::Generated => vec![
            state(Layer::Hull, Primitives::HullOfSolids),
            state(Layer::SheetBacks, Primitives::HullOfSheets),
            state(Layer::SheetHull, Primitives::HullOfSheets),
        ],
    }
}
