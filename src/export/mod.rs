//! A style as files for another engine. Every target is generated from the one GLSL source.

mod by_value;
mod declarations;
mod flatten;
mod folder;
mod functions;
mod limits;
mod manifest;
mod modules;
mod reference;
mod specialization;
mod templates;
mod tokens;
mod translate;

use crate::files::{encode_data_png, encode_png};
use crate::gpu::Gpu;
use crate::render::separation_lut;
use crate::scene::image_file::{self, Reading};
use crate::settings::{Recipe, Styled};
use anyhow::{Context, Result};
use serde_json::json;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// What an export is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    /// One commented include, for Vulkan GLSL or OpenGL
    Glsl,
    /// The modules of every pass, a manifest and a C header
    Spirv,
    /// Functions in GLSL ES 3.00, for WebGL 2
    Essl,
    /// Functions for Shader Model 5.0
    Hlsl,
    /// Functions for WebGPU
    Wgsl,
}

impl Target {
    fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// How an exported function gets the style's parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Parameters {
    /// Compiled in, which is fastest
    Constants,
    /// From a uniform block, so that they can change from draw to draw
    Uniforms,
}

/// What to export.
#[derive(Clone, Debug)]
pub struct ExportOptions {
    /// The language.
    pub target: Target,
    /// Constants or uniforms.
    pub parameters: Parameters,
    /// Stands in for the style's name in the names of files and functions.
    pub name: Option<String>,
}

type Files = BTreeMap<String, Vec<u8>>;

/// The files of an export, in memory.
#[derive(Clone, Debug)]
pub struct Export {
    /// Their contents, by name.
    pub files: BTreeMap<String, Vec<u8>>,
    /// Settings that the export leaves out.
    pub notes: Vec<String>,
    /// The presets and shaders that it was made from.
    pub inputs: Vec<PathBuf>,
}

/// What every target starts from.
struct Job<'a> {
    gpu: &'a Gpu,
    recipe: &'a Recipe,
    styled: &'a Styled,
    target: Target,
    has_uniforms: bool,
    has_table: bool,
    /// An identifier, such as `inkpass_cmyk`.
    name: String,
}

impl Export {
    /// Generates the files, with the recipe's settings as their values. `gpu` draws the expected picture.
    pub fn new(gpu: &Gpu, recipe: &Recipe, options: &ExportOptions) -> Result<Self> {
        let settings = recipe.resolve()?;
        let (styled, target) = (&settings.base, options.target);
        let has_uniforms = options.parameters == Parameters::Uniforms
            || styled.common.parameters == crate::settings::Parameters::Uniforms;
        // A uniform can turn the table on at any time.
        let has_table = styled.needs_table() || (has_uniforms && styled.style.header.table_when.is_some());
        let stem = Path::new(&styled.style.name).file_stem().unwrap_or_default().to_string_lossy();
        let name = identifier(options.name.as_deref().unwrap_or(&stem));
        let job = Job { gpu, recipe, styled, target, has_uniforms, has_table, name };

        let files = if target == Target::Spirv { modules::files(&job) } else { functions::files(&job) };
        let mut files = files.with_context(|| format!("cannot export {} as {}", styled.style.name, target.name()))?;
        if has_table {
            files.insert("table.png".into(), encode_data_png(separation_lut(&styled.table_inks()?))?);
        }
        for (name, file) in job.texture_names().iter().zip(&styled.textures) {
            files.insert(
                format!("texture_{name}.png"),
                encode_png(image_file::decode(&file.bytes, &file.path.to_string_lossy(), Reading::Picture)?.pixels)?,
            );
        }
        files.insert("LICENSE-inkpass".into(), include_bytes!("../../LICENSE-MIT").into());
        let left_out =
            |material| format!("the settings of material '{material}' are left out; export them on their own");
        let inputs = recipe.files(&settings).map(PathBuf::from).collect();
        let notes = settings.materials.keys().map(left_out).chain(reference::techniques_left_out(styled)).collect();
        Ok(Self { files, notes, inputs })
    }

    /// Writes the files into a folder. Writes none if one would replace a file that no export wrote, or an edited one.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<()> {
        folder::write(folder.as_ref(), &self.files)
    }
}

impl Job<'_> {
    /// Fills a template in `assets/export` with what all of them know, and `more`.
    fn fill(&self, template: &str, more: serde_json::Value) -> Result<String> {
        let mut context = json!({
            "name": self.name,
            "target": self.target.name(),
            "uniforms": self.has_uniforms,
            "table": self.has_table,
            "textures": self.texture_names(),
            "summary": self.styled.style.header.summary,
            "license": self.license(),
        });
        for (key, value) in more.as_object().into_iter().flatten() {
            context[key] = value.clone();
        }
        templates::fill(template, &context)
    }

    fn texture_names(&self) -> Vec<&str> {
        self.styled.style.header.textures().map(|param| param.name.as_str()).collect()
    }

    fn license(&self) -> String {
        let whose =
            if self.styled.style.files.is_empty() { "" } else { " The style's own code keeps its author's terms." };
        format!("Generated by inkpass {}. Licence: {}.{whose}", env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_LICENSE"))
    }
}

/// A name that is legal in every language and file system. GLSL reserves double underscores.
fn identifier(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let joined = words.collect::<Vec<_>>().join("_").to_lowercase();
    format!("inkpass_{}", if joined.is_empty() { "style" } else { &joined })
}
