//! What the shaders of some settings cost to run, as compilers see it.

use super::interface::{self, Role};
use super::look::plans;
use super::state::{Canvas, Phase};
use super::surface::Surface;
use crate::gpu::{Executable, Gpu, Pipeline};
use crate::settings::Settings;
use anyhow::Result;
use serde::Serialize;
use spirv::Op;

/// The figures for one stage of one pass.
#[derive(Clone, Debug, Serialize)]
pub struct ShaderStats {
    /// `shadow`, `main`, `outline`, or `image` for the main pass on an image.
    pub pass: &'static str,
    /// `vertex` or `fragment`.
    pub stage: &'static str,
    /// Counts from the SPIR-V, before specialization removes the branches not taken.
    pub spirv: serde_json::Map<String, serde_json::Value>,
    /// The driver compiler's figures under its own names; empty if it gives none.
    pub driver: serde_json::Map<String, serde_json::Value>,
}

/// Compiles each pass for a textured, opaque model, and the main pass for an image. Nothing is drawn.
pub fn shader_stats(gpu: &Gpu, settings: &Settings) -> Result<Vec<ShaderStats>> {
    let layout = interface::layout(gpu)?;
    let mut all = Vec::new();
    for (role, picture) in [(Role::Lit, None), (Role::Picture, Some([1920, 1080]))] {
        let canvas = Canvas::new(&settings.base.values, picture, interface::depth_format(gpu));
        for plan in plans(&Surface::typical(role), &settings.base, &canvas)? {
            let pass = match plan.phase {
                _ if picture.is_some() => "image",
                Phase::Shadow => "shadow",
                Phase::Hull => "outline",
                _ => "main",
            };
            let executables = Pipeline::statistics(&layout, &plan.pipeline)?;
            for (stage, module) in
                [("vertex", Some(&plan.pipeline.vertex)), ("fragment", plan.pipeline.fragment.as_ref())]
            {
                let Some(module) = module else { continue };
                let driver = driver_figures(
                    &executables.iter().filter(|executable| executable.stage.contains(stage)).collect::<Vec<_>>(),
                );
                all.push(ShaderStats { pass, stage, spirv: spirv_counts(&module.words), driver });
            }
        }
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

fn spirv_counts(words: &[u32]) -> serde_json::Map<String, serde_json::Value> {
    let mut opcodes = Vec::new();
    // Five words of header; then each instruction starts with its length and opcode.
    let mut at = 5;
    while let Some(word) = words.get(at) {
        opcodes.push(word & 0xFFFF);
        at += (word >> 16).max(1) as usize;
    }
    let code: Vec<u32> = opcodes.into_iter().skip_while(|&opcode| opcode != Op::Function as u32).collect();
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
    counts.into_iter().map(|(name, count)| (name.into(), count.into())).collect()
}
