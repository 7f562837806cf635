//! The shadow pass: depth from one directional light, fitted to what the camera sees.

use super::interface::{COLORS, FIRST_UVS, INSTANCES, POSITIONS, Role, SECOND_UVS, SHADOW_FORMAT};
use super::record::Recording;
use super::state::{Canvas, Phase, Plan, pass_module};
use super::surface::{Hull, Surface};
use crate::gpu::{Attachment, Blend, Gpu, Load, Passes, PipelineSpec, SamplerSpec, Scope, Stream};
use crate::scene::{Aabb, Form};
use anyhow::Result;
use ash::vk;
use glam::{Affine3A, Mat4, UVec2, Vec2, Vec3, Vec3A};
use std::ops::RangeInclusive;

/// Only cut-outs read past the positions.
pub const STREAMS: &[Stream] = &[INSTANCES, POSITIONS, COLORS, FIRST_UVS, SECOND_UVS];
pub const PHASES: RangeInclusive<Phase> = Phase::Shadow..=Phase::Shadow;
const RIM_TEXELS: f32 = 6.0;
const DEPTH_STEPS: f32 = 65535.0;

pub fn sampler_spec(gpu: &Gpu) -> SamplerSpec {
    let can_filter = gpu.supports(SHADOW_FORMAT, vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR);
    let filter = if can_filter { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
    // The fit leaves an empty rim, so clamping to it lights everything outside the map.
    let wrap = [vk::SamplerAddressMode::CLAMP_TO_EDGE; 2];
    SamplerSpec { magnify: filter, minify: filter, mipmaps: None, wrap, compare: Some(vk::CompareOp::LESS_OR_EQUAL) }
}

pub fn plan(surface: &Surface, canvas: &Canvas) -> Option<Plan> {
    let casts = matches!(surface.features.role, Role::Lit | Role::Unlit) && !matches!(surface.hull, Hull::Drawn { .. });
    if !casts || canvas.shadow_size == 0 {
        return None;
    }
    let (features, constants, textures) = surface.cutout();
    let pipeline = PipelineSpec {
        vertex: pass_module("shadow.vert"),
        fragment: textures.map(|_| pass_module("shadow.frag")),
        constants: features.bits(),
        streams: STREAMS,
        topology: vk::PrimitiveTopology::TRIANGLE_LIST,
        color_format: None,
        depth_format: Some(SHADOW_FORMAT),
        samples: 1,
        blend: Blend::Replace,
        depth_test: vk::CompareOp::LESS,
        depth_write: true,
        depth_bias: [2, 1],
    };
    // A solid's far side adds nothing. A sheet casts a shadow whichever way it faces.
    let cull = if surface.form == Form::Solid { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE };
    Some(Plan { phase: Phase::Shadow, pipeline, cull, constants, textures, table: None })
}

/// The box of light space that the map covers.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    /// From the world to light space, where +Z is toward the light.
    pub to_light: Affine3A,
    /// Casters that reach into this box matter.
    pub region: Aabb,
    /// The size of a texel in the world.
    pub texel: f32,
    /// The texels in use, from the map's corner. The rest is neither cleared nor read.
    pub area: [u32; 2],
}

impl Fit {
    /// Covers only where `casters` and `receivers`, both in light space, overlap as the light sees them.
    /// Texels are kept from being smaller than `finest`, which would be work that nobody sees.
    pub fn new(to_light: Affine3A, casters: Aabb, receivers: Aabb, size: u32, finest: f32) -> Self {
        let mut region = casters.intersection(Aabb { min: receivers.min, max: receivers.max.with_z(f32::INFINITY) });
        if region.is_empty() {
            region = Aabb::around([casters.max.min(Vec3A::splat(1e9)).max(Vec3A::splat(-1e9)).into()]);
        }
        let extent = (2.0 * region.half_size().truncate().max_element()).max(1e-6 * region.radius()).max(1e-12);
        let size = size.max(1) as f32;
        let texel = (extent / (size - RIM_TEXELS).max(0.5)).max(finest);
        let needed = (2.0 * region.half_size().truncate() / texel + RIM_TEXELS).ceil();
        let area = if finest > 0.0 { needed.min(Vec2::splat(size)) } else { Vec2::splat(size) };
        Self { to_light, region, texel, area: area.as_uvec2().into() }
    }

    fn depth_range(&self) -> f32 {
        2.0 * self.region.half_size().z + 8.0 * self.texel
    }

    /// From positions relative to `eye` to the map's clip space, with Y down as in the picture.
    pub fn to_clip(self, eye: Vec3) -> Mat4 {
        let from_centre = self.to_light.transform_point3(eye) - Vec3::from(self.region.centre());
        let scale =
            (Vec2::new(2.0, -2.0) / (self.texel * UVec2::from(self.area).as_vec2())).extend(-1.0 / self.depth_range());
        let placed = Mat4::from_translation(from_centre) * Mat4::from_mat3a(self.to_light.matrix3);
        Mat4::from_translation(0.5 * Vec3::Z) * Mat4::from_scale(scale) * placed
    }

    /// The smallest step that the map can tell apart, across it or in depth.
    pub fn resolution(&self) -> f32 {
        self.texel.max(self.depth_range() / DEPTH_STEPS)
    }
}

pub fn record(passes: &mut Passes<'_>, recording: &Recording<'_>) -> Result<()> {
    let map = Attachment { image: &recording.look.targets.shadow_map, load: Load::Clear([1.0; 4]), store: true };
    let scope = Scope { depth: Some(map), area: Some(recording.list.shadow_area), ..Scope::default() };
    passes.render(c"shadow", scope, recording.layout(), |drawing| recording.draw(drawing, PHASES, STREAMS))
}
