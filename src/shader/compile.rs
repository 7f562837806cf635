//! GLSL to SPIR-V. The build script and the running program both compile through here.

use super::constants::specialized_params;
use super::header::Header;
use anyhow::{Context, Result, anyhow};
use shaderc::{CompileOptions, Compiler, EnvVersion, OptimizationLevel, ResolvedInclude, ShaderKind, TargetEnv};

const MAX_INCLUDE_DEPTH: usize = 32;

/// A file of GLSL, under the name that error messages give it.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub name: String,
    pub text: String,
}

/// Finds an include, given its name and the name of the file that asks for it.
pub type Includer<'a> = &'a dyn Fn(&str, &str) -> Option<Source>;

/// Compiles a shader whose name ends in `.vert` or `.frag`. Without `optimize`, functions and names are kept.
pub fn compile(source: &Source, includer: Includer<'_>, optimize: bool) -> Result<Vec<u32>> {
    let compiler = Compiler::new().context("cannot start shaderc")?;
    let mut options = CompileOptions::new().context("cannot start shaderc")?;
    // Vulkan 1.1's SPIR-V needs no optional feature, and every engine and translator reads it.
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_1 as u32);
    options.set_optimization_level(if optimize { OptimizationLevel::Performance } else { OptimizationLevel::Zero });
    options.set_include_callback(|name, _, asker, depth| {
        if depth > MAX_INCLUDE_DEPTH {
            return Err(format!("{name} includes itself"));
        }
        let found =
            includer(name, asker).ok_or_else(|| format!("cannot find {name} beside {asker} or in the library"))?;
        Ok(ResolvedInclude { resolved_name: found.name, content: found.text.replace('\0', " ") })
    });
    let stage = if source.name.ends_with(".vert") { ShaderKind::Vertex } else { ShaderKind::Fragment };
    match compiler.compile_into_spirv(&source.text, stage, &source.name, "main", Some(&options)) {
        Ok(artifact) => Ok(artifact.as_binary().to_vec()),
        Err(shaderc::Error::CompilationError(_, log)) => Err(anyhow!("{}", log.trim())),
        Err(error) => Err(error.into()),
    }
}

/// Compiles the main pass's fragment shader, `entry`, around a style.
pub fn compile_style(entry: &Source, style: &Source, header: &Header, includer: Includer<'_>) -> Result<Vec<u32>> {
    header.check_for_shader(&style.name)?;
    let params = Source { name: format!("the parameters of {}", style.name), text: specialized_params(&header.params) };
    let with_style = |name: &str, asker: &str| match name {
        "inkpass:params" => Some(params.clone()),
        "inkpass:style" => Some(Source { name: style.name.clone(), text: format!("{}\n", style.text) }),
        _ => includer(name, asker),
    };
    compile(entry, &with_style, true).map_err(|error| {
        if error.to_string().contains("No function definition") {
            anyhow!("{}: a style must define 'vec3 style(Surface surface, Params params)', and every function that it declares", style.name)
        } else {
            error
        }
    })
}
