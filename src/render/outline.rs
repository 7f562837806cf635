//! The outline pass: the back faces of a hull that stands a few pixels out from each mesh.

use super::interface::{
    AlphaMode, COLORS, FIRST_UVS, Features, INSTANCES, MaterialConstants, POSITIONS, Role, SECOND_UVS, Show, WELDED,
};
use super::record::Recording;
use super::state::{Canvas, Phase, Plan, pass_module};
use super::surface::{Hull, Surface};
use crate::gpu::{Attachment, Blend, Load, Passes, PipelineSpec, Scope, Stream};
use crate::scene::Form;
use crate::settings::Values;
use anyhow::Result;
use ash::vk::{self, CullModeFlags as Cull};
use glam::{Vec4, Vec4Swizzles};
use std::ops::RangeInclusive;

pub const STREAMS: &[Stream] = &[INSTANCES, POSITIONS, WELDED, COLORS, FIRST_UVS, SECOND_UVS];
pub const PHASES: RangeInclusive<Phase> = Phase::Hull..=Phase::SheetHull;

pub fn plans(surface: &Surface, values: &Values, canvas: &Canvas) -> Vec<Plan> {
    let number = |key: &str| values.number(key).unwrap_or_default();
    let slip = values.vec2("outline.slip").unwrap_or_default();
    let shape = Vec4::new(number("outline.width"), slip.x, slip.y, number("outline.warp"));
    let is_outlined =
        matches!(surface.features.role, Role::Lit | Role::Unlit) && surface.features.alpha != AlphaMode::Blend;
    if !is_outlined || shape.x == 0.0 || !matches!(canvas.show, Show::Picture | Show::Overdraw) {
        return Vec::new();
    }
    let (features, constants, textures) = surface.cutout();
    let color = values.vec3("outline.color").unwrap_or(canvas.paper).extend(constants.color.w);
    let plan = |phase: Phase, cull: Cull, outline: Vec4| {
        let features = Features {
            follows_offsets: outline.yzw() != glam::Vec3::ZERO,
            scale: canvas.scale,
            show: canvas.show,
            ..features
        };
        let pipeline = PipelineSpec {
            streams: STREAMS,
            blend: match phase {
                _ if canvas.show == Show::Overdraw => Blend::Add,
                Phase::SheetBacks => Blend::Keep,
                _ => Blend::Replace,
            },
            depth_test: vk::CompareOp::GREATER,
            ..canvas.pipeline("outline.vert", pass_module("outline.frag"), features)
        };
        // The shader names the base texture whether or not it reads it, so some set must be bound.
        Plan {
            phase,
            pipeline,
            cull,
            constants: MaterialConstants { color, outline, ..constants },
            textures: textures.or(Some(0)),
            table: None,
        }
    };
    match (surface.hull, surface.form) {
        (Hull::Drawn { inside_out }, _) => {
            vec![plan(Phase::Hull, if inside_out { Cull::BACK } else { Cull::FRONT }, Vec4::ZERO)]
        }
        (Hull::Replaced, _) | (_, Form::Flat) => Vec::new(),
        (_, form) if form == Form::Solid || surface.double_sided => vec![plan(Phase::Hull, Cull::FRONT, shape)],
        _ => vec![plan(Phase::SheetBacks, Cull::FRONT, Vec4::ZERO), plan(Phase::SheetHull, Cull::FRONT, shape)],
    }
}

/// The furthest that a plan's hull stands out from its mesh, in pixels before `scale`.
pub fn reach(plan: &Plan) -> f32 {
    let shape = plan.constants.outline;
    2.0 * shape.x + shape.yz().length() + 1.5 * shape.w
}

pub fn record(passes: &mut Passes<'_>, recording: &Recording<'_>) -> Result<()> {
    let targets = &recording.look.targets;
    let scope = Scope {
        color: Some(Attachment { image: targets.color(), load: Load::Keep, store: true }),
        depth: targets.depth.as_deref().map(|image| Attachment { image, load: Load::Keep, store: false }),
        ..Scope::default()
    };
    passes.render(c"outline", scope, recording.layout(), |drawing| recording.draw(drawing, PHASES, STREAMS))
}
