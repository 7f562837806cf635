//! Outlines from the picture's own depth, normals and objects. One step finds the silhouettes to within a sample,
//! others spread them outward, and the last inks by distance. The methods differ only in how they spread.

use crate::gpu::Blend;
use crate::render::config::{RenderConfig, Target};
use crate::render::interface::{Features, SEED_INPUT, STYLE_SLOTS};
use crate::render::passes::description::{Attachment, Input, Step};
use crate::render::resources::{DrawStateDesc, pass_variant};
use crate::settings::{Show, Styled};
use anyhow::{Result, ensure};
use ash::vk::Format;
use glam::{Vec4, Vec4Swizzles};

/// A seed holds offsets of up to this many pixels.
const MAX_REACH: f32 = 500.0;

/// The pixels that a step looks at: how many to each side across and down, and how far apart.
type Taps = [u32; 3];

/// Exact, in two steps whose cost follows the reach.
pub fn rows_then_columns(reach: u32) -> Vec<Taps> {
    vec![[reach, 0, 1], [0, reach, 1]]
}

/// Nine taps at strides that halve, so the cost follows the reach's logarithm.
pub fn jump_flood(reach: u32) -> Vec<Taps> {
    (0..=reach.ilog2()).rev().map(|power| [1, 1, 1 << power]).collect()
}

pub fn steps(config: &RenderConfig, spread: fn(u32) -> Vec<Taps>) -> Result<Vec<Step>> {
    let outline = |styled @ Styled { common, .. }: &Styled| {
        let shape = Vec4::new(common.outline_width, common.outline_slip.x, common.outline_slip.y, common.outline_warp);
        [shape * config.common().scale, config.outline_color(styled).extend(1.0)]
    };
    let mut outlines: Vec<[Vec4; 2]> = config.settings.all_styled().map(outline).collect();
    let reach = outlines.iter().map(|[shape, _]| shape.x + shape.yz().length() + 1.5 * shape.w).fold(0.0, f32::max);
    ensure!(
        reach <= MAX_REACH,
        "an outline that reaches {reach:.0} px needs outline.method=hull; the others reach {MAX_REACH}"
    );
    let follows_offsets = outlines.iter().any(|[shape, _]| shape.yzw() != glam::Vec3::ZERO);
    outlines.resize(STYLE_SLOTS, Default::default());

    let draw = |fragment: &str, taps: Taps, blend: Blend| {
        let features = Features { follows_offsets, ..config.features(Features::default()) };
        let mut state = DrawStateDesc::fullscreen(pass_variant(fragment, &config.sampling_defines())?, features);
        state.pipeline.constants.extend(taps);
        state.pipeline.blend = blend;
        state.style_set.uniforms.push(bytemuck::cast_slice(&outlines).to_vec());
        anyhow::Ok(vec![state])
    };
    let seeds = |step: usize| Target {
        name: ["seeds", "other_seeds"][step % 2],
        format: Format::R32G32_UINT,
        ..config.picture()
    };
    let mut steps = vec![Step {
        colors: vec![Attachment::overwritten(seeds(0))],
        inputs: Input::depth_and_surfaces(config),
        procedural: draw("seeds_find.frag", [0, 0, 1], Blend::Replace)?,
        ..Step::default()
    }];
    // A seed lies up to half a pixel from its pixel's centre, and the ink fades over half a pixel more.
    let all_taps = spread(((reach + 0.9) as u32).max(1));
    for (at, &taps) in all_taps.iter().enumerate() {
        let inputs = [Input::depth_and_surfaces(config), vec![Input::texels(SEED_INPUT, seeds(at))]].concat();
        let (color, procedural) = if at + 1 < all_taps.len() {
            (Attachment::overwritten(seeds(at + 1)), draw("seeds_spread.frag", taps, Blend::Replace)?)
        } else {
            let blend = if config.common().show == Show::Overdraw { Blend::Add } else { Blend::Over };
            (Attachment::color(config), draw("seeds_ink.frag", taps, blend)?)
        };
        steps.push(Step { colors: vec![color], inputs, procedural, ..Step::default() });
    }
    Ok(steps)
}
