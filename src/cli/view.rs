//! `inkpass view`.

use super::options::{DeviceOptions, SettingsOptions, assignment, load};
use super::terminal::note;
use crate::Recipe;
use crate::param::Value;
use crate::settings::KEY;
use crate::viewer::{self, Choices, Launch};
use anyhow::Result;
use std::path::PathBuf;

/// Opens a window: orbit the scene, tune a style, edit its shader and watch each pass's cost
#[derive(clap::Args)]
#[command(mut_arg("size", |size| size.help("Size of the window, in pixels")))]
pub struct Args {
    /// A model (glTF, GLB, OBJ, PLY, STL) or an image (PNG, JPEG, WebP, TIFF and others) [default: the demo scene]
    input: Option<PathBuf>,
    /// Starts in the split view, with a second variant that differs by these keys
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    vs: Vec<(String, String)>,
    #[command(flatten)]
    settings: SettingsOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

pub fn run(args: &Args) -> Result<()> {
    let recipe = args.settings.recipe()?;
    let mut choices = Choices {
        input: args.input.clone(),
        drops: 0,
        preset: args.settings.preset.clone(),
        keys: recipe.overrides().map(|(key, value)| (key, Value::Text(value.into()))).collect(),
        versus: (!args.vs.is_empty())
            .then(|| args.vs.iter().map(|(key, value)| (key.clone(), Value::Text(value.clone()))).collect()),
    };
    // The window is lenient about keys, so that styles can be switched. A mistyped flag should still be an error.
    let settings = Recipe::resolve_all(&choices.recipes()?)?;
    choices.spell_out_keys(&settings);
    let window_size = choices.keys.remove(KEY.size).and(settings[0].base.common.size);
    viewer::run(Launch { choices, window_size, gpu: args.device.gpu_options(), load, note: |text| note(text) })
}
