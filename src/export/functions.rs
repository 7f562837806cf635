//! The look as functions in a shading language, and the targets that are no more than that.

use super::folder::Files;
use super::job::Job;
use super::translate::{Language, Translation};
use super::{pictures, templates};
use crate::shader::compile::Source;
use anyhow::Result;
use serde_json::json;

/// What a host calls to print a picture, in the order of the file.
pub const FOR_PICTURES: &[&str] = &[
    "pass_PAPER",
    "pass_SCALE",
    "Surface",
    "Params",
    "pass_default_params",
    "picture_surface",
    "srgb_encode",
    "srgb_decode",
    "style",
    "pass_shade",
];
/// What else it calls to print a model, or to check a port.
pub const FOR_MODELS: &[&str] = &[
    "pass_model_surface",
    "pass_missing_uv",
    "pass_ground_surface",
    "pass_ground_color",
    "pass_anchor_pixel",
    "pass_OUTLINE_COLOR",
    "pass_default_outline",
    "pass_hull_position",
    "pass_weld_corner",
    "pass_welded_normal",
    "pass_is_reference_ground",
    "pass_reference_surface",
];

/// `roots` and all that they use, checked by a compiler. Also names the functions through which it reaches its host.
pub fn translate(job: &Job<'_>, language: Language, roots: &[&str]) -> Result<(Translation, Vec<String>)> {
    let style = &job.styled.style;
    let stand_ins =
        templates::text("stand_ins.glsl").map(|text| Source { name: "stand_ins.glsl".into(), text: text.into() });
    let find = |name: &str, asker: &str| match name {
        "inkpass:stand_ins" => stand_ins.clone(),
        "inkpass:style" => Some(Source { name: style.source.name.clone(), text: format!("{}\n", style.source.text) }),
        _ => style.include(name, asker),
    };
    let source = Source { name: format!("the export of {}", style.name), text: job.fill("source", json!({}))? };
    let mut translation = Translation::new(&source, &find, language, &job.name, roots)?;
    translation.verify()?;

    let of_textures = job.texture_names().into_iter().map(|name| (format!("{name}_at"), Some(name)));
    let mut hooks = Vec::new();
    for (hook, texture) in ["table_at", "color_near"].map(|it| (it.to_owned(), None)).into_iter().chain(of_textures) {
        if let Some(function) = translation.declarations.iter_mut().find(|it| it.source_name == hook) {
            function.change_body(|body| job.fill("hook", json!({ "hook": hook, "texture": texture, "body": body })))?;
            hooks.push(hook);
        }
    }
    Ok((translation, hooks))
}

/// The file that a host includes.
pub fn library(job: &Job<'_>, translation: &Translation) -> Result<String> {
    job.fill("library", json!({ "code": translation.text(), "extensions": translation.extensions() }))
}

/// The `glsl`, `essl`, `hlsl` and `wgsl` targets.
pub fn files(job: &Job<'_>, language: Language) -> Result<Files> {
    let (mut translation, hooks) =
        translate(job, language, &[FOR_PICTURES, FOR_MODELS, &["pass_reference_color"]].concat())?;
    let reference = translation.take_after("pass_reference_surface");
    let (extension, library) = (job.target.name(), library(job, &translation)?);
    let example = job.fill(&format!("example.{extension}"), json!({ "library": library, "reference": reference }))?;
    let is_glsl = matches!(language, Language::Glsl | Language::Essl);
    let example_name = format!("example.{}", if is_glsl { "frag" } else { &extension });
    let surface = translation.declarations.iter().find(|it| it.source_name == "Surface").map(|it| it.text());
    let readme = job.fill("functions.md", json!({ "surface": surface, "hooks": hooks, "example": example_name }))?;

    let mut files = pictures::in_bands(job)?;
    files.extend(job.image_files()?);
    files.insert("reference.obj".into(), job.fill("reference.obj", json!({}))?.into());
    files.insert("README.md".into(), readme.into());
    files.insert(format!("{}.{extension}", job.name), library.into());
    files.insert(example_name, example.into());
    if job.has_uniforms {
        files.insert("uniforms.bin".into(), job.uniform_block.clone());
    }
    Ok(files)
}
