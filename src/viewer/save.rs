//! Screenshots and presets, each under a name that was free.

use crate::files::{encode_png, write_whole};
use crate::render::{GpuScene, Look, RenderConfig, Renderer};
use crate::settings::Settings;
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::Arc;

/// Draws the picture afresh, exactly as `render` would from these settings.
pub fn screenshot(gpu_scene: &Arc<GpuScene>, settings: &Settings) -> Result<PathBuf> {
    let mut renderer = Renderer::with_frames_in_flight(gpu_scene.clone(), 1)?;
    let look =
        Look::new(gpu_scene, RenderConfig::new(&gpu_scene.gpu, settings, gpu_scene.scene.picture), "screenshot")?;
    write_new("png", &encode_png(renderer.image(&look)?)?)
}

pub fn preset(settings: &Settings) -> Result<PathBuf> {
    write_new("toml", settings.to_preset()?.as_bytes())
}

fn write_new(extension: &str, bytes: &[u8]) -> Result<PathBuf> {
    let mut number = 0;
    loop {
        number += 1;
        let path = PathBuf::from(format!("inkpass-{number:03}.{extension}"));
        // Creating the file is what claims its name, even against another viewer in the same folder.
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
            claimed => drop(claimed.with_context(|| format!("cannot write {}", path.display()))?),
        }
        write_whole(&path, bytes).inspect_err(|_| drop(fs::remove_file(&path)))?;
        return Ok(path);
    }
}
