//! GLSL functions to those of another language, by way of unoptimized SPIR-V.

use super::Target;
use super::by_value::pass_by_value;
use super::declarations::Declarations;
use crate::shader::compile::{Mode, Source, compile};
use anyhow::{Result, anyhow, bail};
use spirv_cross2::compile::{CompilableTarget, glsl::GlslVersion, hlsl::HlslShaderModel};
use spirv_cross2::targets::{Glsl, Hlsl};
use spirv_cross2::{Compiler, Module};

/// Compiles functions under `entry`, a `main` that calls those that are to be kept.
pub fn compile_under(functions: &Declarations, entry: &Declarations) -> Result<Vec<u32>> {
    let text = format!("#version 450\n{}{}", functions.text(), entry.text());
    compile(&Source { name: "the exported code".into(), text }, &|_, _| None, Mode::Readable)
}

/// The functions in `target`'s language, still with the entry point.
pub fn translate(functions: &Declarations, entry: &Declarations, target: Target) -> Result<Declarations> {
    let attempt = |copy_all| compile_under(&pass_by_value(functions, copy_all), entry);
    let words = attempt(false).or_else(|_| attempt(true))?;
    let text = match target {
        Target::Essl => essl(&words)?,
        Target::Hlsl => hlsl(&words)?,
        _ => wgsl(&words)?,
    };
    let mut translated = Declarations::parse(&text, target);
    // The version line and the precisions are the host's to write.
    translated.0.retain(|declaration| !declaration.names.is_empty());
    for declaration in &mut translated.0 {
        if let Some(original) = functions.find(&declaration.names[0]) {
            declaration.lead.clone_from(&original.lead);
        }
    }
    Ok(translated)
}

fn essl(words: &[u32]) -> Result<String> {
    let mut options = Glsl::options();
    options.version = GlslVersion::Glsl300Es;
    options.es_default_float_precision_highp = true;
    options.es_default_int_precision_highp = true;
    let text = Compiler::<Glsl>::new(Module::from_words(words))?.compile(&options)?.to_string();
    if let Some(line) = text.lines().find(|line| line.starts_with("#extension")) {
        bail!("it needs '{line}', which WebGL 2 lacks");
    }
    // Once prefixed, these take the place of the built-in functions.
    Ok(format!("{}{text}", include_str!("../../assets/export/trigonometry.essl")))
}

fn hlsl(words: &[u32]) -> Result<String> {
    let mut options = Hlsl::options();
    options.shader_model = HlslShaderModel::ShaderModel5_0;
    Ok(Compiler::<Hlsl>::new(Module::from_words(words))?.compile(&options)?.to_string())
}

fn wgsl(words: &[u32]) -> Result<String> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let mut module = naga::front::spv::parse_u8_slice(bytemuck::cast_slice(words), &Default::default())?;
    for (_, function) in module.functions.iter_mut() {
        // glslang adds the parameters' types to each name.
        function.name = function.name.as_deref().and_then(|name| name.split('(').next()).map(String::from);
    }
    let info = (Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module))
        .map_err(|error| anyhow!(error.into_inner()))?;
    Ok(naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty())?)
}
