//! The options that several commands share.

use super::terminal::{note, notes};
use crate::settings::KEY;
use crate::{BuiltIn, Effort, Gpu, GpuOptions, Look, Recipe, Renderer, Scene, Settings};
use anyhow::{Result, anyhow};
use std::path::Path;

/// Reads `KEY=VALUE`.
pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.trim().into(), value.into())).ok_or("write it as KEY=VALUE")
}

/// Reads a percentage, with or without its sign.
pub fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|percent| *percent >= 0.0).ok_or("it takes a percentage of 0 or more")
}

#[derive(clap::Args, Debug, Default, PartialEq)]
#[command(next_help_heading = "Settings")]
pub struct SettingsOptions {
    /// A built-in style ('inkpass styles' lists them) or a GLSL file
    #[arg(long, value_name = "NAME|FILE.glsl")]
    pub style: Option<String>,
    /// A built-in preset or a TOML file; the other flags override it
    #[arg(long, value_name = "NAME|FILE.toml")]
    pub preset: Option<String>,
    /// Size of the picture [default: 1920x1080, or an image's own]
    #[arg(long, value_name = "WxH")]
    pub size: Option<String>,
    /// Sets a key; 'inkpass styles NAME' lists them
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
}

impl SettingsOptions {
    /// Defaults, then the preset, then the flags.
    pub fn recipe(&self) -> Result<Recipe> {
        let recipe = self.preset.iter().try_fold(Recipe::new(), |recipe, name| recipe.preset(name))?;
        let short = [(KEY.style, &self.style), (KEY.size, &self.size)]
            .into_iter()
            .filter_map(|(key, value)| Some((key, value.as_ref()?)));
        let long = self.set.iter().map(|(key, value)| (key.as_str(), value));
        Ok(short.chain(long).fold(recipe, |recipe, (key, value)| recipe.set(key, value)))
    }
}

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Device")]
pub struct DeviceOptions {
    /// A device's index or part of its name [default: discrete, then integrated, then software]
    #[arg(long, value_name = "INDEX|TEXT")]
    device: Option<String>,
    /// Turns on the validation layer, and fails on anything that it reports
    #[arg(long)]
    validate: bool,
}

impl DeviceOptions {
    pub fn gpu_options(&self) -> GpuOptions {
        GpuOptions { device: self.device.clone(), validate: self.validate }
    }

    /// Opens the device, and says which it is.
    pub fn open(&self) -> Result<Gpu> {
        let gpu = Gpu::open(&self.gpu_options())?;
        announce(&gpu);
        Ok(gpu)
    }

    /// Loads and prepares the input while the driver starts, and puts the one on the other.
    pub fn renderer(&self, input: Option<&Path>, settings: &Settings, effort: Effort) -> Result<Renderer> {
        let (scene, gpu) = std::thread::scope(|scope| {
            let gpu = scope.spawn(|| Gpu::open(&self.gpu_options()));
            let scene = load(input, settings).map(|mut scene| {
                scene.prepare(effort);
                scene
            });
            (scene, gpu.join().unwrap_or_else(|_| Err(anyhow!("the driver failed to start"))))
        });
        let (scene, gpu) = (scene?, gpu?);
        announce(&gpu);
        let renderer = Renderer::new(&gpu, scene)?;
        notes(&renderer.scene().notes);
        Ok(renderer)
    }
}

fn announce(gpu: &Gpu) {
    note(format_args!("device: {}", gpu.info()));
    notes(gpu.notes());
}

/// Ends a command. Under validation the device is closed, so that leaks are reported; otherwise exiting is faster.
pub fn finish(options: &DeviceOptions, renderer: Renderer, look: Look) -> Result<()> {
    if !options.validate {
        std::mem::forget((renderer, look));
        return Ok(());
    }
    let gpu = renderer.gpu().clone();
    drop((renderer, look));
    gpu.close()
}

/// The input, or a built-in scene if there is none.
pub fn load(input: Option<&Path>, settings: &Settings) -> Result<Scene> {
    Ok(match (input, settings.base.common.scene.as_deref()) {
        (Some(path), chosen) => Scene::load_scene(path, chosen)?,
        (None, None | Some("demo")) => Scene::built_in(BuiltIn::Demo),
        (None, Some("street")) => Scene::built_in(BuiltIn::Street),
        // A preset may name a scene of the model that it was made for.
        (None, Some(other)) => {
            let mut demo = Scene::built_in(BuiltIn::Demo);
            demo.notes.push(format!("there is no built-in scene '{other}', so this is demo; the other is street"));
            demo
        }
    })
}
