//! The targets that give a style as callable functions: `glsl`, `essl`, `hlsl` and `wgsl`.

use super::declarations::Declarations;
use super::flatten::Flattener;
use super::translate::{compile_under, translate};
use super::{Files, Job, Target, limits, reference};
use crate::param::Param;
use crate::settings::KEY;
use crate::shader::constants::{Scalar, construct, params_function, params_struct, scalars};
use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

/// What hosts call. The entry point in the `source` template calls each, so that translations keep them.
const PUBLIC: [&str; 7] =
    ["shade", "style", "default_params", "picture_surface", "reference_surface", "srgb_encode", "srgb_decode"];
/// What a style may ask of its host. Each has a template.
const HOOKS: [&str; 2] = ["table_at", "color_near"];
const ENTRY: &str = "main";

pub fn files(job: &Job<'_>) -> Result<Files> {
    let (mut functions, entry) = glsl(job)?;
    let surface = functions.find(&format!("{}_Surface", job.name)).map(|it| it.code.clone());
    if job.target != Target::Glsl {
        functions = translate(&functions, &entry, job.target)?;
        functions.keep_reachable(&PUBLIC.map(|name| format!("{}_{name}", job.name)));
        functions.prefix(&job.name);
    }
    let mut hooks = Vec::new();
    let of_textures = (job.texture_names().into_iter().enumerate())
        .map(|(index, name)| (format!("{name}_at"), "texture_at", json!({ "texture": name, "index": index })));
    for (hook, template, facts) in HOOKS.map(|hook| (hook.to_owned(), hook, json!({}))).into_iter().chain(of_textures) {
        if let Some(stand_in) = functions.0.iter_mut().find(|it| it.declares(&format!("{}_{hook}", job.name))) {
            stand_in.code = job.fill(template, facts)?.trim().into();
            hooks.push(hook);
        }
    }

    let language = job.target.name();
    let library = job.fill("library", json!({ "code": functions.text() }))?;
    let example = job.fill(&format!("example.{language}"), json!({ "library": library }))?;
    let example_name = match job.target {
        Target::Glsl | Target::Essl => "example.frag".into(),
        _ => format!("example.{language}"),
    };
    let facts = json!({
        "surface": surface, "hooks": hooks, "example": example_name, "params": described_params(job),
        "paper": reference::paper(job), "scale": job.styled.values.get(KEY.scale).to_json(), "size": reference::SIZE,
    });
    let mut files = reference::pictures(job)?;
    files.insert("README.md".into(), job.fill("functions.md", facts)?.into());
    files.insert(format!("{}.{language}", job.name), library.into());
    files.insert(example_name, example.into());
    if job.has_uniforms {
        files.insert("uniforms.bin".into(), uniform_bytes(job));
    }
    Ok(files)
}

/// The style with all that it uses, prefixed and checked, and an entry point to compile it under.
fn glsl(job: &Job<'_>) -> Result<(Declarations, Declarations)> {
    let style = &job.styled.style;
    let params = &style.header.value_params();
    let literals = |param| construct(param, &values(job, param).iter().map(|it| it.literal()).collect::<Vec<_>>());
    let unpacked = |param: &Param| {
        let component =
            |(scalar, axis): (Scalar, char)| format!("{}(uniforms.{}.{axis})", scalar.glsl_type(), param.name);
        construct(param, &values(job, param).into_iter().zip("xyzw".chars()).map(component).collect::<Vec<_>>())
    };
    let mut flattener = Flattener::default();
    let parts = json!({
        "prelude": flattener.prelude(),
        "style": flattener.flatten(&style.source),
        "reference": reference::surface_function(job)?,
        "params": described_params(job),
        "params_struct": params_struct(params),
        "default_params": params_function("default_params", &params.iter().map(literals).collect::<Vec<_>>()),
        "unpacked": params.iter().map(unpacked).collect::<Vec<_>>(),
    });
    let mut functions = Declarations::parse(&job.fill("source", parts)?, Target::Glsl);
    functions.keep_reachable(&[ENTRY.into()]);
    limits::check(&functions, job.target)?;
    let mut names = functions.0.iter().flat_map(|it| &it.names);
    if let Some(taken) = names.find(|name| name.starts_with(&format!("{}_", job.name))) {
        bail!("'{taken}' starts with the export's prefix; choose another --name");
    }

    // The entry point is renamed with the rest, so that its calls are, and then gets its name back.
    functions.prefix(&job.name);
    let mut entry = Declarations(functions.0.split_off(functions.0.len() - 1));
    entry.0[0].code = entry.0[0].code.replacen(&format!("{}_{ENTRY}", job.name), ENTRY, 1);
    compile_under(&functions, &entry)
        .context("outside the main pass a style has only its Surface, its Params and the library")?;
    Ok((functions, entry))
}

fn values(job: &Job<'_>, param: &Param) -> Vec<Scalar> {
    scalars(param, job.styled.values.get(&param.name))
}

fn described_params(job: &Job<'_>) -> Vec<Value> {
    let describe = |param: &Param| {
        json!({
            "name": param.name, "meaning": param.meaning, "unit": param.unit, "kind": param.kind.name(),
            "allowed": param.kind.allowed(), "value": job.styled.values.get(&param.name).to_string(),
        })
    };
    job.styled.style.header.value_params().iter().map(describe).collect()
}

/// Four floats for each parameter: the one layout on which std140, HLSL and WGSL agree.
fn uniform_bytes(job: &Job<'_>) -> Vec<u8> {
    let params = &job.styled.style.header.value_params();
    let mut slots = vec![[0.0_f32; 4]; params.len().max(1)];
    for (slot, param) in slots.iter_mut().zip(params) {
        for (float, scalar) in slot.iter_mut().zip(values(job, param)) {
            *float = match scalar {
                Scalar::Float(number) => number,
                Scalar::Int(number) => number as f32,
                Scalar::Bool(on) => on.into(),
            };
        }
    }
    bytemuck::pod_collect_to_vec(&slots)
}
