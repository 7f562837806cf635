//! The `spirv` target: the modules of every pass, with a manifest, a C header and the reference scene.

use super::folder::Files;
use super::job::Job;
use super::manifest::{self, ExportedPass, WHITE};
use crate::files::encode_png;
use crate::gpu::ShaderModule;
use crate::scene::{BuiltIn, Scene};
use crate::settings::KEY;
use crate::shader::specialize::with_defaults;
use anyhow::Result;
use bytemuck::{bytes_of, cast_slice};
use image::{Rgba, RgbaImage};
use serde_json::json;

pub fn files(job: &Job<'_>) -> Result<Files> {
    let capture = |more| job.reference.capture(Scene::built_in(BuiltIn::Reference), more);
    let frame = capture(&[])?;
    // A pass that the settings skip is exported all the same.
    let all_passes = capture(&[(KEY.shadow_size, "256"), (KEY.outline_width, "1")])?;
    let mut files = job.image_files()?;
    let mut passes = Vec::new();
    for pass in &all_passes.passes {
        let drawn = frame.passes.iter().find(|it| it.name == pass.name);
        let pass = drawn.unwrap_or(pass);
        let pipeline = &pass.state.pipeline;
        let mut add = |stage: &str, module: &ShaderModule| {
            let file = format!("{}.{stage}.spv", pass.name);
            files.insert(file.clone(), cast_slice(&with_defaults(&module.words, &pipeline.constants)?).into());
            anyhow::Ok(file)
        };
        let cutout_stage = if pipeline.fragment.is_some() { "cutout.frag" } else { "frag" };
        passes.push(ExportedPass {
            vertex: add("vert", &pipeline.vertex)?,
            fragment: pipeline.fragment.as_ref().map(|it| add("frag", it)).transpose()?,
            cutout_fragment: pass.cutout_fragment.as_ref().map(|it| add(cutout_stage, it)).transpose()?,
            is_enabled: drawn.is_some(),
            pass,
        });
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
    let constants = manifest["passes"].as_array().into_iter().flatten().map(|pass| &pass["specialization"]);
    let styled_constants =
        passes.iter().zip(constants).find(|(it, _)| it.pass.state.runs_style).map(|(_, constants)| constants);
    let header = job.fill("header", json!({ "structs": manifest["structs"], "constants": styled_constants }))?;
    files.insert(format!("{}.h", job.name), header.into());
    files.insert("README.md".into(), job.fill("modules.md", manifest.clone())?.into());
    files.insert("manifest.json".into(), format!("{manifest:#}\n").into());
    files.insert(WHITE.into(), encode_png(RgbaImage::from_pixel(1, 1, Rgba([255; 4])))?);
    files.insert("expected.png".into(), encode_png(frame.picture)?);
    Ok(files)
}
