//! `inkpass stats`.

use super::options::{DeviceOptions, SettingsOptions};
use super::terminal::{note, print, print_json, table};
use crate::{ShaderStats, shader_stats};
use anyhow::Result;
use serde_json::{Map, Value, json};

/// Prints the driver compiler's figures for each shader, and counts from its SPIR-V
#[derive(clap::Args)]
pub struct Args {
    /// Prints JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: SettingsOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

pub fn run(args: &Args) -> Result<()> {
    let settings = args.settings.recipe()?.resolve()?;
    let gpu = args.device.open()?;
    let shaders = shader_stats(&gpu, &settings)?;
    let device = gpu.info().clone();
    gpu.close()?;
    if args.json {
        return print_json(&json!({ "device": device, "style": settings.base.style.name, "shaders": shaders }));
    }
    if device.compiler_statistics {
        print(figures("driver, specialized", &shaders, |shader| &shader.driver) + "\n")?;
    } else {
        note(
            "note: this driver gives no compiler statistics. With Mesa's RADV, RADV_FORCE_FAMILY=navi21 gives AMD's without a card",
        );
    }
    print(figures("SPIR-V, unspecialized", &shaders, |shader| &shader.spirv))
}

/// A column for each shader, and a row for each figure that any of them has.
fn figures(title: &str, shaders: &[ShaderStats], of: fn(&ShaderStats) -> &Map<String, Value>) -> String {
    let names: Map<String, Value> = shaders.iter().flat_map(|shader| of(shader).clone()).collect();
    let heading = |own: &ShaderStats| {
        let is_alone = shaders.iter().filter(|it| (it.pass, it.stage) == (own.pass, own.stage)).count() == 1;
        let file = own.shader.split(' ').find_map(|word| word.strip_suffix(".frag")).filter(|_| !is_alone);
        format!(">{}\n{}", own.pass, file.unwrap_or(own.stage))
    };
    let columns: Vec<String> = shaders.iter().map(heading).collect();
    let headings: Vec<&str> = [title].into_iter().chain(columns.iter().map(String::as_str)).collect();
    let row = |name: &String| {
        let cells = shaders.iter().map(|shader| of(shader).get(name).map_or_else(String::new, Value::to_string));
        [name.clone()].into_iter().chain(cells).collect()
    };
    table(&headings, names.keys().map(row))
}
