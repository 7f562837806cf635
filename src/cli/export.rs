//! `inkpass export`.

use super::options::{DeviceOptions, SettingsOptions};
use super::outputs::{Content, Outputs, is_stdout};
use super::terminal::{notes, print};
use crate::{Export, ExportOptions, Parameters, Target};
use anyhow::{Result, ensure};
use std::path::PathBuf;

/// Writes a style for another engine, with a reference picture to check the port against
#[derive(clap::Args)]
pub struct Args {
    /// What to write
    #[arg(long)]
    target: Target,
    /// The folder, which is made if need be. Only files that an export wrote, unedited, are replaced
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// How the style gets its parameters
    #[arg(long, default_value = "constants")]
    parameters: Parameters,
    /// Files and functions are called inkpass_NAME... [default: the style's name]
    #[arg(long)]
    name: Option<String>,
    /// The group of a wgsl export's textures
    #[arg(long, value_name = "N", default_value_t = Export::BIND_GROUP)]
    bind_group: u32,
    #[command(flatten)]
    settings: SettingsOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

pub fn run(args: &Args) -> Result<()> {
    let options = ExportOptions { target: args.target, parameters: args.parameters, name: args.name.clone() };
    let recipe = args.settings.recipe()?;
    ensure!(!is_stdout(&args.output), "an export is several files, so it needs a folder and cannot go to stdout");
    Outputs::check([args.output.join("README.md")], Content::Export)?;
    let gpu = args.device.open()?;
    let export = Export::in_bind_group(&gpu, &recipe, &options, args.bind_group)?;
    gpu.close()?;
    notes(&export.notes);
    let paths: Vec<PathBuf> = export.files.keys().map(|name| args.output.join(name)).collect();
    Outputs::check(&paths, Content::Export)?.protect(&export.inputs)?;
    export.write(&args.output)?;
    paths.iter().try_for_each(|path| print(path.display()))
}
