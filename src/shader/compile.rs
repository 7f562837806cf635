//! GLSL to SPIR-V. The build script and the running program both compile through here.

use super::constants::{params_source, textures_source};
use super::header::Header;
use crate::error::Error;
use anyhow::{Context, Result};
use shaderc::{
    CompilationArtifact, CompileOptions, Compiler, EnvVersion, OptimizationLevel, ResolvedInclude, ShaderKind,
    SourceLanguage, TargetEnv,
};
use std::cell::RefCell;
use std::sync::LazyLock;

const MAX_INCLUDE_DEPTH: usize = 32;
/// Files that each include the next twice stay shallow, and still expand without end.
const MAX_INCLUDES: usize = 4096;
const MAX_INCLUDED_BYTES: usize = 64 << 20;
/// Later errors mostly follow from the first.
const MAX_ERROR_LINES: usize = 12;

/// A file of GLSL, under the name that error messages give it.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// The same shader, with these macros defined just after its `#version` line.
    pub fn with_defines(mut self, defines: &[&str]) -> Self {
        if let (Some(end), [_, ..]) = (self.text.find('\n'), defines) {
            let lines: String = defines.iter().map(|name| format!("#define {name}\n")).collect();
            self.text.insert_str(end + 1, &format!("{lines}#line 2\n"));
        }
        self
    }
}

/// Finds an include, given its name and the name of the file that asks for it.
pub type Includer<'a> = &'a dyn Fn(&str, &str) -> Option<Source>;

/// The files of one compilation. shaderc pastes a file's name into the source unescaped, so it is given only numbers.
struct Files {
    sources: Vec<Source>,
    included_bytes: usize,
    /// Once a limit is passed, every later include fails too, or the compiler would try each branch to the end.
    exceeded: Option<String>,
}

impl Files {
    const MARK: char = '@';

    fn alias(index: usize) -> String {
        format!("{0}{index}{0}", Self::MARK)
    }

    /// Puts the names back in a text that has their aliases.
    fn unalias(&self, text: &str) -> String {
        let name = |(at, piece): (usize, &'_ str)| match piece.parse().ok().and_then(|it: usize| self.sources.get(it)) {
            Some(source) if at % 2 == 1 => source.name.clone(),
            _ => piece.to_owned(),
        };
        text.split(Self::MARK).enumerate().map(name).collect()
    }

    /// shaderc reports errors only as text, each as `FILE:LINE: error: ...`.
    fn error(&self, log: &str) -> Error {
        let place = |line: &str| {
            let (file, rest) = line.strip_prefix(Self::MARK)?.split_once(Self::MARK)?;
            Some((&self.sources.get(file.parse::<usize>().ok()?)?.name, rest.split(':').nth(1)?.parse::<u32>().ok()?))
        };
        let (file, line) = log.lines().filter(|line| line.contains(": error")).find_map(place).unzip();
        let mut lines: Vec<String> = log.lines().map(|line| self.unalias(line)).collect();
        lines.dedup();
        lines.truncate(MAX_ERROR_LINES);
        Error::Shader { file: file.unwrap_or(&self.sources[0].name).into(), line, message: lines.join("\n") }
    }

    fn include(
        &mut self,
        name: &str,
        asker: &str,
        depth: usize,
        find: Includer<'_>,
    ) -> Result<ResolvedInclude, String> {
        if depth > MAX_INCLUDE_DEPTH {
            self.exceeded.get_or_insert(format!("{name} includes itself; give it an include guard"));
        } else if self.sources.len() > MAX_INCLUDES || self.included_bytes > MAX_INCLUDED_BYTES {
            let mebibytes = MAX_INCLUDED_BYTES >> 20;
            self.exceeded.get_or_insert(format!("the limit is {MAX_INCLUDES} includes, and {mebibytes} MiB of them"));
        }
        if let Some(reason) = &self.exceeded {
            return Err(reason.clone());
        }
        let found = find(name, &self.unalias(asker));
        let found = found.ok_or_else(|| format!("cannot find {name} beside {asker} or in the library"))?;
        self.included_bytes += found.text.len();
        let content = found.text.replace('\0', " ");
        self.sources.push(found);
        Ok(ResolvedInclude { resolved_name: Self::alias(self.sources.len() - 1), content })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Optimized,
    /// Functions and names are kept.
    Readable,
    /// The same, for a fragment shader that may leave its bindings and locations to the compiler.
    #[allow(dead_code, reason = "the build script compiles none")]
    Post,
}

/// Runs shaderc on `source`. Also gives the files that it read, `source` first.
fn run(
    source: &Source,
    includer: Includer<'_>,
    job: impl FnOnce(&Compiler, &mut CompileOptions<'_>) -> shaderc::Result<CompilationArtifact>,
) -> Result<(CompilationArtifact, Vec<Source>)> {
    let files = RefCell::new(Files { sources: vec![source.clone()], included_bytes: 0, exceeded: None });
    // Whenever the last compiler goes, glslang drops its built-in symbols, which take longer to parse than a shader.
    static COMPILER: LazyLock<Option<Compiler>> = LazyLock::new(|| Compiler::new().ok());
    let compiler = COMPILER.as_ref().context("cannot start shaderc")?;
    let mut options = CompileOptions::new().context("cannot start shaderc")?;
    // Vulkan 1.1's SPIR-V needs no optional feature, and every engine and translator reads it.
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_1 as u32);
    options.set_include_callback(|name, _, asker, depth| files.borrow_mut().include(name, asker, depth, includer));
    match job(compiler, &mut options) {
        Ok(artifact) => Ok((artifact, std::mem::take(&mut files.borrow_mut().sources))),
        Err(shaderc::Error::CompilationError(_, log)) => Err(files.borrow().error(&log).into()),
        Err(error) => Err(error.into()),
    }
}

/// Compiles a GLSL fragment shader, unless its name ends in `.vert`, `.comp` or `.hlsl`.
pub fn compile(source: &Source, includer: Includer<'_>, mode: Mode) -> Result<Vec<u32>> {
    let (stage, language) = match source.name.rsplit('.').next() {
        Some("vert") => (ShaderKind::Vertex, SourceLanguage::GLSL),
        Some("comp") => (ShaderKind::Compute, SourceLanguage::GLSL),
        Some("hlsl") => (ShaderKind::Fragment, SourceLanguage::HLSL),
        _ => (ShaderKind::Fragment, SourceLanguage::GLSL),
    };
    let level = if mode == Mode::Optimized { OptimizationLevel::Performance } else { OptimizationLevel::Zero };
    let (artifact, _) = run(source, includer, |compiler, options| {
        options.set_source_language(language);
        options.set_auto_bind_uniforms(mode == Mode::Post);
        options.set_auto_map_locations(mode == Mode::Post);
        options.set_optimization_level(level);
        compiler.compile_into_spirv(&source.text, stage, &Files::alias(0), "main", Some(options))
    })?;
    Ok(artifact.as_binary().to_vec())
}

/// The text with its includes and macros expanded, and its files. `#line` names the Nth of them `"@N@"`.
#[allow(dead_code, reason = "the build script exports nothing")]
pub fn preprocess(source: &Source, includer: Includer<'_>) -> Result<(String, Vec<Source>)> {
    let job = |compiler: &Compiler, options: &mut CompileOptions<'_>| {
        compiler.preprocess(&source.text, &Files::alias(0), "main", Some(options))
    };
    run(source, includer, job).map(|(artifact, files)| (artifact.as_text(), files))
}

/// Compiles a fragment shader, `entry`, around a style.
pub fn compile_style(
    entry: &Source,
    style: &Source,
    header: &Header,
    includer: Includer<'_>,
    mode: Mode,
) -> Result<Vec<u32>> {
    header.check_for_shader(&style.name)?;
    let text = params_source(&header.value_params()) + &textures_source(header.textures());
    let params = Source { name: format!("the parameters of {}", style.name), text };
    let with_style = |name: &str, asker: &str| match name {
        "inkpass:params" => Some(params.clone()),
        "inkpass:style" => Some(Source { name: style.name.clone(), text: format!("{}\n", style.text) }),
        _ => includer(name, asker),
    };
    compile(entry, &with_style, mode).map_err(|error| match error.downcast_ref() {
        // Only the linker's errors have no line.
        Some(Error::Shader { line: None, message, .. }) => {
            let rule =
                "a style must define 'vec3 style(Surface surface, Params params)', and every function that it declares";
            Error::in_shader(&style.name, format!("{rule}\n{message}")).into()
        }
        _ => error,
    })
}
