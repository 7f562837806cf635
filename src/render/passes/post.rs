//! A user's own fragment shader over the finished picture.

use super::description::{Attachment, CostUnit, Input, Pass, PassWork, Step};
use crate::gpu::{BindingDesc, SamplerDesc, ShaderModule};
use crate::render::config::{RenderConfig, Target};
use crate::render::interface::{COLOR_INPUT, DEPTH_INPUT, Features, STYLE_UNIFORMS, SURFACE_INPUT};
use crate::render::resources::{DrawStateDesc, NEAREST_SAMPLER, pass_module};
use crate::shader::PostResource;
use anyhow::{Result, ensure};
use ash::vk::{Filter, Format};

pub static PASS: Pass =
    Pass { name: "post", color: [150, 85, 210], work: PassWork::Render { unit: CostUnit::Pixel, steps } };

fn binding(resource: PostResource) -> BindingDesc {
    match resource {
        // Vulkan lets a shader read just the sampler, or just the image, of a combined descriptor.
        PostResource::Picture | PostResource::Sampler => COLOR_INPUT,
        PostResource::Depth => DEPTH_INPUT,
        PostResource::Normal => SURFACE_INPUT,
        PostResource::Block(at) => STYLE_UNIFORMS[at],
    }
}

/// Depth, then normals, as far as the shader needs them: plain images, which the resolve pass fills.
pub fn geometry_targets(config: &RenderConfig) -> Vec<Target> {
    let depth = Target { name: "resolved_depth", format: Format::R32_SFLOAT, ..config.picture() };
    let normals = Target { name: "resolved_normals", format: Format::R16G16B16A16_SFLOAT, ..config.picture() };
    match [PostResource::Depth, PostResource::Normal].map(|resource| config.post_reads(resource)) {
        [_, true] => vec![depth, normals],
        [true, _] => vec![depth],
        _ => Vec::new(),
    }
}

fn steps(config: &RenderConfig) -> Result<Vec<Step>> {
    let styled = &config.settings.base;
    let Some(post) = &styled.post else { return Ok(Vec::new()) };
    ensure!(post.writes_alpha || !config.is_transparent(), "with paper=none, {} must write a vec4", post.name);
    let words = post.bound_to(|resource| [binding(resource).set, binding(resource).binding]).into();
    let values = post.values(|param| styled.values.get(&param.name), config.size);
    let mut state = DrawStateDesc::fullscreen(ShaderModule { name: post.name.clone(), words }, Features::default());
    state.pipeline.vertex = pass_module("fullscreen_uv.vert");
    state.pipeline.constants = values.constants;
    state.constants = bytemuck::cast(values.push_constants);
    state.style_set.uniforms = values.blocks.into();

    let sampler = SamplerDesc { magnify: Filter::LINEAR, minify: Filter::LINEAR, ..NEAREST_SAMPLER };
    let picture = Input { binding: COLOR_INPUT, target: config.resolved(), sampler };
    let geometry = [DEPTH_INPUT, SURFACE_INPUT].into_iter().zip(geometry_targets(config));
    let inputs = geometry.map(|(binding, target)| Input::texels(binding, target)).chain([picture]).collect();
    let over_paper = Attachment { target: config.picture(), ..Attachment::color(config) };
    let colors = vec![if post.discards { over_paper } else { Attachment::overwritten(config.picture()) }];
    Ok(vec![Step { colors, inputs, procedural: vec![state], ..Step::default() }])
}
