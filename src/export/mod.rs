//! A style as files for another engine. Every target is generated from the one GLSL source.

mod folder;
mod functions;
mod gem;
mod godot;
mod job;
mod manifest;
mod modules;
mod mpv;
mod options;
mod params;
mod pictures;
mod reference;
mod specialization;
mod templates;
mod translate;

pub use options::{ExportOptions, Parameters, Target};

use crate::gpu::Gpu;
use crate::settings::Recipe;
use anyhow::{Context, Result};
use job::Job;
use reference::Reference;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use translate::Language;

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

impl Export {
    /// The group that a `wgsl` export's textures are in, unless another is chosen.
    pub const BIND_GROUP: u32 = 1;

    /// Generates the files, with the recipe's settings as their values. `gpu` draws the expected picture.
    pub fn new(gpu: &Gpu, recipe: &Recipe, options: &ExportOptions) -> Result<Self> {
        Self::in_bind_group(gpu, recipe, options, Self::BIND_GROUP)
    }

    /// The same, with a `wgsl` export's textures in this group.
    pub fn in_bind_group(gpu: &Gpu, recipe: &Recipe, options: &ExportOptions, bind_group: u32) -> Result<Self> {
        let settings = recipe.resolve()?;
        let styled = &settings.base;
        let reference = Reference { gpu, recipe, resolved: &settings };
        let files = Job::new(reference, options, bind_group).and_then(|job| match options.target {
            Target::Glsl => functions::files(&job, Language::Glsl),
            Target::Essl => functions::files(&job, Language::Essl),
            Target::Hlsl => functions::files(&job, Language::Hlsl),
            Target::Wgsl => functions::files(&job, Language::Wgsl),
            Target::Spirv => modules::files(&job),
            Target::Godot => godot::files(&job),
            Target::Mpv => mpv::files(&job),
        });
        let mut files =
            files.with_context(|| format!("cannot export {} as {}", styled.style.name, options.target.name()))?;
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
