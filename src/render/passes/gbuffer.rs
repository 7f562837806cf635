//! For deferred shading: each sample's depth, colour and surface in 20 bytes, and its UV where a style needs that.

use super::description::{Attachment, CostUnit, Input, Pass, PassWork, Step};
use super::surfaces::mesh_state;
use crate::param::Value;
use crate::render::config::{RenderConfig, Target};
use crate::render::interface::{AlphaMode, COLOR_INPUT, UV_INPUT};
use crate::render::resources::{DrawStateDesc, Hull, MaterialVariant, pass_variant};
use crate::settings::Styled;
use anyhow::Result;
use ash::vk::Format;

pub static PASS: Pass =
    Pass { name: "gbuffer", color: [70, 100, 225], work: PassWork::Render { unit: CostUnit::Pixel, steps } };

/// Ten bits a channel would move the rims of dots.
fn base_colors(config: &RenderConfig) -> Target {
    Target { name: "base_colors", format: Format::R16G16B16A16_SFLOAT, ..config.color() }
}

/// A built-in style reads UVs only in `uv` space. A user's may, if it so much as mentions them.
pub fn uvs(config: &RenderConfig) -> Option<Target> {
    let reads_uvs = |styled: &Styled| {
        let is_in_uv_space = styled.params().any(|it| *styled.values.get(&it.name) == Value::Text("uv".into()));
        is_in_uv_space || (!styled.style.files.is_empty() && ["uv", "UV"].iter().any(|it| styled.style.mentions(it)))
    };
    let target = Target { name: "uvs", format: Format::R32G32_SFLOAT, ..config.color() };
    config.settings.all_styled().any(reads_uvs).then_some(target)
}

pub fn colors(config: &RenderConfig) -> Vec<Attachment> {
    let targets = [base_colors(config), config.surfaces()].into_iter().chain(uvs(config));
    targets.map(|target| Attachment::new(target, [0.0; 4])).collect()
}

/// All of it, for the main pass to read.
pub fn inputs(config: &RenderConfig) -> Vec<Input> {
    let own = [(COLOR_INPUT, base_colors(config)), (UV_INPUT, uvs(config).unwrap_or(base_colors(config)))];
    [Input::depth_and_surfaces(config), own.map(|(binding, target)| Input::texels(binding, target)).into()].concat()
}

/// Whether the G-buffer can hold all that a material's style reads. The main pass draws the others itself.
pub fn holds(material: &MaterialVariant, styled: &Styled) -> bool {
    let own = material.features;
    let has_two_colors = own.texture && own.vertex_color && styled.style.mentions("painted");
    let needs_more = has_two_colors || own.toon || styled.sticks_to_surface() || styled.style.mentions("rest_position");
    material.is_surface() && own.alpha != AlphaMode::Blend && !styled.style.alters_depth && !needs_more
}

fn steps(config: &RenderConfig) -> Result<Vec<Step>> {
    let step =
        Step { colors: colors(config), depth: Attachment::depth(config), materials: Some(states), ..Step::default() };
    Ok(Vec::from_iter(config.is_deferred().then_some(step)))
}

fn states(material: &MaterialVariant, styled: &Styled, config: &RenderConfig) -> Result<Vec<DrawStateDesc>> {
    if !holds(material, styled) || matches!(material.hull, Hull::Drawn { .. }) {
        return Ok(Vec::new());
    }
    let defines =
        [(material.features.alpha == AlphaMode::Mask).then_some("PASS_CUTOUT"), uvs(config).map(|_| "PASS_UVS")];
    let fragment = pass_variant("gbuffer.frag", &Vec::from_iter(defines.into_iter().flatten()))?;
    Ok(vec![mesh_state(material, styled, config, fragment, true)?])
}
