//! What the shaders of some settings cost to run, as compilers see it.

use crate::gpu::{Executable, Gpu, Pipeline, PipelineDesc, PipelineLayout};
use crate::param::Value;
use crate::render::config::RenderConfig;
use crate::render::interface::Role;
use crate::render::passes::PASSES;
use crate::render::resources::{MaterialVariant, pipeline_layout};
use crate::settings::{KEY, Settings};
use crate::shader::reflect;
use anyhow::Result;
use rspirv::spirv::Op;
use serde::Serialize;

/// The figures for one stage of one pass.
#[derive(Clone, Debug, Serialize)]
pub struct ShaderStats {
    /// The pass, or `image` for the style on an image.
    pub pass: &'static str,
    /// `vertex` or `fragment`.
    pub stage: &'static str,
    /// The shader's name, which tells apart those of a pass that has several.
    pub shader: String,
    /// Counts from the SPIR-V, before specialization removes the branches not taken.
    pub spirv: serde_json::Map<String, serde_json::Value>,
    /// The driver compiler's figures under its own names; empty if it gives none.
    pub driver: serde_json::Map<String, serde_json::Value>,
}

/// Compiles each pass for a textured, opaque model, and the style for an image. Nothing is drawn.
pub fn shader_stats(gpu: &Gpu, settings: &Settings) -> Result<Vec<ShaderStats>> {
    let layout = pipeline_layout(gpu)?;
    let mut plain = settings.clone();
    // An image has no shadow map to show.
    plain.base.replace(KEY.show, Value::Text("picture".into()));
    let mut all: Vec<ShaderStats> = Vec::new();
    for (role, settings, image_size) in [(Role::Lit, settings, None), (Role::Picture, &plain, Some([1920, 1080]))] {
        let (config, material) = (RenderConfig::new(gpu, settings, image_size), MaterialVariant::typical(role));
        for pass in PASSES {
            for step in pass.steps(&config)?.iter().filter(|step| config.is_model || step.materials.is_some()) {
                let name = if config.is_model { pass.name } else { "image" };
                for state in step.states(step.materials.map(|_| &material), &config)? {
                    // A shader that a pass runs several times, as for each cascade, is listed once.
                    for new in stages(name, &layout, &state.pipeline)? {
                        let is_listed = all.iter().any(|it| it.pass == new.pass && it.shader == new.shader);
                        let is_fullscreen = new.stage == "vertex" && step.materials.is_none();
                        all.extend((!is_listed && !is_fullscreen).then_some(new));
                    }
                }
            }
        }
    }
    Ok(all)
}

fn stages(pass: &'static str, layout: &PipelineLayout, pipeline: &PipelineDesc) -> Result<Vec<ShaderStats>> {
    let executables = Pipeline::statistics(layout, pipeline)?;
    let modules = [("vertex", Some(&pipeline.vertex)), ("fragment", pipeline.fragment.as_ref())];
    let mut all = Vec::new();
    for (stage, module) in modules.into_iter().filter_map(|(stage, module)| Some((stage, module?))) {
        let own: Vec<_> = executables.iter().filter(|executable| executable.stage.contains(stage)).collect();
        all.push(ShaderStats {
            pass,
            stage,
            shader: module.name.clone(),
            spirv: spirv_counts(&module.words)?,
            driver: driver_figures(&own),
        });
    }
    Ok(all)
}

/// Intel's driver compiles one stage at several widths, so with more than one executable each figure says which it is of.
fn driver_figures(executables: &[&Executable]) -> serde_json::Map<String, serde_json::Value> {
    let mut all = serde_json::Map::new();
    for executable in executables {
        for (name, value) in executable.figures.iter().filter(|(name, _)| !name.to_lowercase().contains("hash")) {
            let name = if executables.len() > 1 { format!("{name} ({})", executable.name) } else { name.clone() };
            all.insert(name, if value.fract() == 0.0 { (*value as i64).into() } else { (*value).into() });
        }
    }
    all
}

fn spirv_counts(words: &[u32]) -> Result<serde_json::Map<String, serde_json::Value>> {
    let code: Vec<u32> = reflect::code(&reflect::parse(words)?).map(|it| it.class.opcode as u32).collect();
    let between =
        |first: Op, last: Op| code.iter().filter(|opcode| (first as u32..=last as u32).contains(opcode)).count();
    let counts = [
        ("bytes", size_of_val(words)),
        ("instructions", code.len()),
        ("texture reads", between(Op::ImageSampleImplicitLod, Op::ImageRead)),
        ("derivatives", between(Op::DPdx, Op::FwidthCoarse)),
        ("branches", between(Op::BranchConditional, Op::Switch)),
        ("loops", between(Op::LoopMerge, Op::LoopMerge)),
    ];
    Ok(counts.into_iter().map(|(name, count)| (name.into(), count.into())).collect())
}
