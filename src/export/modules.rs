//! The `spirv` target: the modules of all three passes, with a manifest, a C header and the reference scene.

use super::manifest::{self, Pass, WHITE};
use super::specialization::with_defaults;
use super::{Files, Job, reference};
use crate::files::encode_png;
use crate::shader::embedded;
use anyhow::{Context, Result, ensure};
use bytemuck::{bytes_of, cast_slice};
use image::{Rgba, RgbaImage};
use serde_json::json;

pub fn files(job: &Job<'_>) -> Result<Files> {
    ensure!(!job.has_uniforms, "its parameters are specialization constants; for uniforms, choose another target");
    let frame = reference::capture(job, &[])?;
    // A pass that the settings skip is exported all the same.
    let all_passes = reference::capture(job, &[("shadow.size", "256"), ("outline.width", "1")])?;
    let mut files = Files::new();
    let mut passes = Vec::new();
    for name in ["shadow", "main", "outline"] {
        let drawn = frame.passes.get(name);
        let (plan, _) = drawn.or(all_passes.passes.get(name)).with_context(|| format!("there is no {name} pass"))?;
        let pipeline = &plan.pipeline;
        // The shadow pass has a fragment stage only for cut-outs.
        let fragment =
            pipeline.fragment.as_ref().map_or_else(|| embedded::module("shadow.frag"), |it| it.words.clone());
        for (stage, words) in [("vert", &pipeline.vertex.words), ("frag", &fragment)] {
            files.insert(format!("{name}.{stage}.spv"), cast_slice(&with_defaults(words, &pipeline.constants)).into());
        }
        let draws = drawn.map(|(_, draws)| draws.as_slice());
        passes.push(Pass { name, pipeline, cull: plan.cull, push: plan.constants, draws });
    }

    let mut buffers = json!({});
    let streams = all_passes.streams.iter().map(|(name, bytes)| (*name, bytes.as_slice()));
    for (name, bytes) in streams.chain([("indices", cast_slice(&frame.indices)), ("frame", bytes_of(&frame.uniforms))])
    {
        let file = format!("reference_{name}.bin");
        buffers[name] = file.as_str().into();
        files.insert(file, bytes.into());
    }
    let manifest = manifest::describe(job, &frame, &passes, buffers)?;
    files.insert(format!("{}.h", job.name), job.fill("header", manifest.clone())?.into());
    files.insert("README.md".into(), job.fill("modules.md", manifest.clone())?.into());
    files.insert("manifest.json".into(), format!("{manifest:#}\n").into());
    files.insert(WHITE.into(), encode_png(&RgbaImage::from_pixel(1, 1, Rgba([255; 4])))?);
    files.insert("expected.png".into(), encode_png(&frame.picture)?);
    Ok(files)
}
