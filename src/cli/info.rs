//! `inkpass info`.

use super::options::{SettingsOptions, load};
use super::terminal::{notes, print, print_json, table};
use anyhow::Result;
use std::path::PathBuf;

/// Counts a model's triangles and draws, and lists its bounds, materials, cameras and clips
#[derive(clap::Args)]
pub struct Args {
    /// A model or an image [default: the demo scene]
    input: Option<PathBuf>,
    /// Prints JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: SettingsOptions,
}

pub fn run(args: &Args) -> Result<()> {
    let scene = load(args.input.as_deref(), &args.settings.recipe()?.resolve()?)?;
    notes(&scene.notes);
    let info = scene.info();
    if args.json {
        return print_json(&info);
    }
    let clips: Vec<String> = info.clips.iter().map(|clip| format!("{} ({:.2} s)", clip.name, clip.seconds)).collect();
    let rows = [
        ("size", info.size.map_or_else(String::new, |[width, height]| format!("{width}x{height}"))),
        ("triangles", info.triangles.to_string()),
        ("draws", info.draws.to_string()),
        ("vertices", info.vertices.to_string()),
        ("textures", info.textures.to_string()),
        ("bounds", format!("{:?} to {:?}", info.bounds.min, info.bounds.max)),
        ("materials", info.materials.join("\n")),
        ("scenes", info.scenes.join("\n")),
        ("cameras", info.cameras.join("\n")),
        ("clips", clips.join("\n")),
    ];
    let rows = rows.into_iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| vec![name.into(), value]);
    print(table(&["name", &info.name], rows))
}
