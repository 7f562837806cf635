//! The main pass: every surface through its style.

use super::interface::{AlphaMode, COLORS, FIRST_UVS, Features, INSTANCES, NORMALS, POSITIONS, Role, SECOND_UVS, Show};
use super::press::Press;
use super::record::Recording;
use super::state::{Canvas, Phase, Plan, pass_module};
use super::surface::{Hull, Surface};
use crate::gpu::{Attachment, Blend, Load, Module, Passes, PipelineSpec, Scope, Stream};
use crate::scene::Topology;
use crate::settings::Styled;
use crate::shader::constants::scalars;
use anyhow::Result;
use ash::vk;
use glam::Vec3;
use std::ops::RangeInclusive;

pub const STREAMS: &[Stream] = &[INSTANCES, POSITIONS, NORMALS, COLORS, FIRST_UVS, SECOND_UVS];
pub const PHASES: RangeInclusive<Phase> = Phase::Opaque..=Phase::Blended;

pub fn features(surface: &Surface, styled: &Styled, canvas: &Canvas) -> Features {
    let own = surface.features;
    Features {
        normal_map: own.normal_map && canvas.normal_maps,
        magnified: own.texture
            && styled.values.is_on("precise_filter")
            && surface.texel_density < canvas.magnified_below,
        follows_offsets: canvas.plates_slip,
        shadow_taps: canvas.shadow_taps,
        show: canvas.show,
        scale: canvas.scale,
        paper: canvas.paper,
        ..own
    }
}

pub fn plan(surface: &Surface, styled: &Styled, canvas: &Canvas) -> Result<Option<Plan>> {
    if matches!(surface.hull, Hull::Drawn { .. }) || canvas.show == Show::Shadow {
        return Ok(None);
    }
    let (style, features) = (&styled.style, features(surface, styled, canvas));
    let (phase, blend) = match features.alpha {
        _ if features.role == Role::Ground => (Phase::Ground, Blend::Replace),
        AlphaMode::Opaque => (Phase::Opaque, Blend::Replace),
        AlphaMode::Mask => (Phase::Cutout, if canvas.samples > 1 { Blend::Coverage } else { Blend::Replace }),
        AlphaMode::Blend => (Phase::Blended, Blend::Over),
    };
    let mut pipeline = PipelineSpec {
        streams: STREAMS,
        topology: match surface.topology {
            Topology::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
            Topology::Lines => vk::PrimitiveTopology::LINE_LIST,
            Topology::Points => vk::PrimitiveTopology::POINT_LIST,
        },
        blend: if canvas.show == Show::Overdraw { Blend::Add } else { blend },
        depth_write: phase < Phase::Ground,
        ..canvas.pipeline("main.vert", Module { name: style.name.clone(), words: style.spirv.clone() }, features)
    };
    let own_constants = style.header.params.iter().flat_map(|param| scalars(param, styled.values.get(&param.name)));
    pipeline.constants.extend(own_constants.map(|scalar| scalar.bits()));
    Ok(Some(Plan {
        phase,
        pipeline,
        cull: if surface.double_sided { vk::CullModeFlags::NONE } else { vk::CullModeFlags::BACK },
        constants: surface.constants,
        textures: Some(surface.textures),
        table: styled.needs_table().then(|| Press::from_values(&styled.values)).transpose()?,
    }))
}

/// The pipeline that draws the shadow map, or the scale for overdraw, over the picture.
pub fn debug_view(canvas: &Canvas) -> Option<PipelineSpec> {
    let fragment = match canvas.show {
        Show::Shadow => "shadow_view.frag",
        Show::Overdraw => "overdraw_scale.frag",
        _ => return None,
    };
    Some(canvas.pipeline("fullscreen.vert", pass_module(fragment), Features::default()))
}

pub fn record(passes: &mut Passes<'_>, recording: &Recording<'_>) -> Result<()> {
    let (look, targets) = (recording.look, &recording.look.targets);
    let background = if look.canvas.show == Show::Overdraw { Vec3::ZERO } else { look.canvas.paper };
    let scope = Scope {
        color: Some(Attachment {
            image: targets.color(),
            load: Load::Clear(background.extend(1.0).into()),
            store: true,
        }),
        depth: targets.depth.as_deref().map(|image| Attachment {
            image,
            load: Load::Clear([0.0; 4]),
            store: look.has_outline,
        }),
        sampled: Some(&targets.shadow_map),
        area: None,
    };
    passes.render(c"main", scope, recording.layout(), |drawing| {
        recording.draw(drawing, PHASES, STREAMS);
        if let Some(pipeline) = &look.debug_view {
            drawing.pipeline(pipeline);
            drawing.faces(vk::CullModeFlags::NONE, false);
            drawing.triangle();
        }
    })
}
