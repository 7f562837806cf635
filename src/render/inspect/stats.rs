//! What the shaders of some settings cost to run, as compilers see it.

use crate::gpu::{Executable, Gpu, PipelineDesc, PipelineLayout};
use crate::param::Value;
use crate::render::config::RenderConfig;
use crate::render::interface::Role;
use crate::render::look::fit_to_view;
use crate::render::passes::PASSES;
use crate::render::resources::{MaterialVariant, list_objects, pipeline_layout};
use crate::render::visibility::ViewParams;
use crate::scene::{Framing, Scene};
use crate::settings::{KEY, Settings};
use crate::shader::{reflect, specialize::specialized};
use anyhow::Result;
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::Op;
use serde::Serialize;
use std::collections::HashSet;

/// The figures for one stage of one pass.
#[derive(Clone, Debug, Serialize)]
pub struct ShaderStats {
    /// The pass, or `image` for the style on an image.
    pub pass: &'static str,
    /// `vertex` or `fragment`.
    pub stage: &'static str,
    /// The shader's name, which tells apart those of a pass that has several.
    pub shader: String,
    /// Counts from the SPIR-V, once specialization has removed the branches not taken.
    pub spirv: serde_json::Map<String, serde_json::Value>,
    /// The driver compiler's figures under its own names; empty if it gives none.
    pub driver: serde_json::Map<String, serde_json::Value>,
    /// The driver's disassembly and its other listings, each with its name, if they were asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub listings: Vec<(String, String)>,
}

/// Compiles each pass for a textured, opaque model, and the style for an image. Nothing is drawn.
pub fn shader_stats(gpu: &Gpu, settings: &Settings) -> Result<Vec<ShaderStats>> {
    shader_stats_for(gpu, settings, None, false)
}

/// The same for each distinct shader of a prepared scene, if one is given, and with the driver's listings if they are
/// wanted. The device need not be able to draw, or even to hold the scene.
pub fn shader_stats_for(
    gpu: &Gpu,
    settings: &Settings,
    scene: Option<&Scene>,
    with_listings: bool,
) -> Result<Vec<ShaderStats>> {
    let inputs = match scene {
        Some(scene) => {
            let (mut config, params) =
                (RenderConfig::new(gpu, settings, scene.picture), ViewParams::new(&settings.base.common, scene)?);
            fit_to_view(&mut config, scene, &Framing::new(scene, params.animation), &params);
            vec![(config, list_objects(scene).1)]
        }
        None => {
            let mut plain = settings.clone();
            // An image has no shadow map to show.
            plain.base.replace(KEY.show, Value::Text("picture".into()));
            let typical =
                |(role, settings, size)| (RenderConfig::new(gpu, settings, size), vec![MaterialVariant::typical(role)]);
            [(Role::Lit, settings, None), (Role::Picture, &plain, Some([1920, 1080]))].map(typical).into()
        }
    };
    let (layout, mut known, mut all) = (pipeline_layout(gpu)?, HashSet::new(), Vec::<ShaderStats>::new());
    for (config, materials) in &inputs {
        let is_extra = scene.is_none() && !config.is_model;
        for pass in PASSES {
            let name = if is_extra { "image" } else { pass.name };
            for step in pass.steps(config)?.iter().filter(|step| !is_extra || step.materials.is_some()) {
                let states = materials.iter().map(|material| step.states(step.materials.map(|_| material), config));
                for state in states.collect::<Result<Vec<_>>>()?.concat() {
                    if !known.insert((name, state.pipeline.clone())) {
                        continue;
                    }
                    for new in stages(name, &layout, &state.pipeline, with_listings)? {
                        // A typical shader that a pass runs with several constants, as for each cascade, is listed once.
                        let is_alike =
                            |it: &ShaderStats| scene.is_none() || (&it.spirv, &it.driver) == (&new.spirv, &new.driver);
                        let is_listed =
                            all.iter().any(|it| (it.pass, &it.shader) == (new.pass, &new.shader) && is_alike(it));
                        all.extend((!(is_listed || new.stage == "vertex" && state.is_fullscreen())).then_some(new));
                    }
                }
            }
        }
    }
    Ok(all)
}

fn stages(
    pass: &'static str,
    layout: &PipelineLayout,
    pipeline: &PipelineDesc,
    with_listings: bool,
) -> Result<Vec<ShaderStats>> {
    let executables = Executable::all(layout, pipeline, with_listings)?;
    let modules = [("vertex", Some(&pipeline.vertex)), ("fragment", pipeline.fragment.as_ref())];
    let mut all = Vec::new();
    for (stage, module) in modules.into_iter().filter_map(|(stage, module)| Some((stage, module?))) {
        let own: Vec<_> = executables.iter().filter(|executable| executable.stage.contains(stage)).collect();
        all.push(ShaderStats {
            pass,
            stage,
            shader: module.name.clone(),
            spirv: spirv_counts(&module.words, &pipeline.constants, &stage[..4])?,
            listings: own.iter().flat_map(|executable| executable.listings.clone()).collect(),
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

fn spirv_counts(
    words: &[u32],
    constants: &[u32],
    extension: &str,
) -> Result<serde_json::Map<String, serde_json::Value>> {
    // A post shader from another compiler may hold what GLSL cannot say. It is counted as it is, and marked.
    let specialized = specialized(words, constants, extension).ok();
    let mark = specialized.is_none().then(|| ("specialized".into(), false.into()));
    let words = specialized.as_deref().unwrap_or(words);
    let module = reflect::parse(words)?;
    let code: Vec<u32> = reflect::code(&module).map(|it| it.class.opcode as u32).collect();
    let between =
        |first: Op, last: Op| code.iter().filter(|opcode| (first as u32..=last as u32).contains(opcode)).count();
    let counts = [
        ("bytes", size_of_val(words)),
        ("instructions", code.len()),
        ("texture reads", between(Op::ImageSampleImplicitLod, Op::ImageRead)),
        ("derivatives", between(Op::DPdx, Op::FwidthCoarse)),
        ("branches", between(Op::BranchConditional, Op::Switch)),
        ("loops", loops(&module)),
    ];
    Ok(counts.into_iter().map(|(name, count)| (name.into(), count.into())).chain(mark).collect())
}

/// The optimizer also wraps a function that returns early in a loop, which never comes round.
fn loops(module: &Module) -> usize {
    let is_false = |id: &Operand| {
        reflect::definition(module, id.id_ref_any()).is_ok_and(|it| it.class.opcode == Op::ConstantFalse)
    };
    let goes_to = |it: &Instruction, label: &Operand| match it.class.opcode {
        Op::BranchConditional if is_false(&it.operands[0]) => it.operands[2] == *label,
        Op::Branch | Op::BranchConditional | Op::Switch => it.operands.contains(label),
        _ => false,
    };
    let ways_to = |label: &Operand| reflect::code(module).filter(|it| goes_to(it, label)).count();
    let comes_round = |block: &&rspirv::dr::Block| {
        let merge = block.instructions.iter().find(|it| it.class.opcode == Op::LoopMerge);
        merge
            .zip(block.label_id())
            .is_some_and(|(merge, own)| ways_to(&merge.operands[1]) > 0 && ways_to(&Operand::IdRef(own)) > 1)
    };
    module.functions.iter().flat_map(|function| &function.blocks).filter(comes_round).count()
}
