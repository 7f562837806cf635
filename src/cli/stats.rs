//! `inkpass stats`.

use super::options::{DeviceOptions, SettingsOptions, assignment, load};
use super::terminal::{note, print, print_json, table};
use crate::{Effort, Recipe, ShaderStats, shader_stats_for};
use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};
use std::path::PathBuf;

/// More columns than this go on in another table.
const MOST_COLUMNS: usize = 10;
const NO_CARD_NEEDED: &str =
    "docs/benchmarking.md shows how to get AMD's, NVIDIA's, Adreno's and Apple's with no such GPU";

/// Prints the driver compiler's figures for each shader, and counts from its SPIR-V
#[derive(clap::Args)]
pub struct Args {
    /// A model or an image, whose own shaders are counted [default: those of a textured model, and of an image]
    input: Option<PathBuf>,
    /// Compares with a variant that has this setting; all --vs flags together describe one variant
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    vs: Vec<(String, String)>,
    /// Also prints the driver's disassembly of each shader; with --json, every listing that it gives
    #[arg(long)]
    disassemble: bool,
    /// Prints JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: SettingsOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

pub fn run(args: &Args) -> Result<()> {
    let recipe = args.settings.recipe()?;
    let other =
        (!args.vs.is_empty()).then(|| args.vs.iter().fold(recipe.clone(), |it, (key, value)| it.set(key, value)));
    let settings = Recipe::resolve_all(&Vec::from_iter([recipe].into_iter().chain(other)))?;
    let mut scene = args.input.as_deref().map(|path| load(Some(path), &settings[0])).transpose()?;
    scene.iter_mut().for_each(|scene| scene.prepare(Effort::OneFrame));
    let gpu = args.device.open()?;
    let compile = |settings| shader_stats_for(&gpu, settings, scene.as_ref(), args.disassemble);
    let (variants, device) = (settings.iter().map(compile).collect::<Result<Vec<_>>>()?, gpu.info().clone());
    gpu.close()?;
    let has_listings = variants.iter().flatten().any(|shader| !shader.listings.is_empty());
    ensure!(has_listings || !args.disassemble, "{} gives no disassembly; {NO_CARD_NEEDED}", device.name);

    let label = Vec::from_iter(args.vs.iter().map(|(key, value)| format!("{key}={value}"))).join(" ");
    if args.json {
        let mut all = json!({ "device": device, "style": settings[0].base.style.name, "shaders": variants[0] });
        if let Some(shaders) = variants.get(1) {
            all["vs"] = json!({ "label": label, "style": settings[1].base.style.name, "shaders": shaders });
        }
        return print_json(&all);
    }
    let columns = columns(&variants);
    if variants.len() > 1 {
        print(format_args!("an arrow leads to the figure with {label}\n"))?;
    }
    if device.compiler_statistics {
        print_figures("driver", &columns, |shader| &shader.driver)?;
    } else {
        note(format_args!("note: this driver gives no compiler statistics; {NO_CARD_NEEDED}"));
    }
    print_figures("SPIR-V, specialized", &columns, |shader| &shader.spirv)?;
    for (shaders, title) in variants.iter().zip([String::new(), format!(", with {label}")]) {
        for shader in shaders {
            let listing = |(name, text): &(String, String)| {
                print(format_args!("== {}, {}{title}: {name}\n{text}", shader.pass, shader.shader))
            };
            shader.listings.last().map_or(Ok(()), listing)?;
        }
    }
    Ok(())
}

/// A heading, and the shader under it in each variant.
type Column<'a> = (String, Vec<Option<&'a ShaderStats>>);

/// Shaders of two variants share a column if they have the same pass, stage and file, whatever their styles.
fn columns(variants: &[Vec<ShaderStats>]) -> Vec<Column<'_>> {
    let mut columns: Vec<Column<'_>> = Vec::new();
    for (variant, shaders) in variants.iter().enumerate() {
        for own in shaders {
            let is_alone = variants
                .iter()
                .all(|all| all.iter().filter(|it| (it.pass, it.stage) == (own.pass, own.stage)).count() <= 1);
            let file = own.shader.split(' ').find(|word| word.ends_with(".frag") || word.ends_with(".vert"));
            let heading = format!(">{}\n{}", own.pass, file.filter(|_| !is_alone).unwrap_or(own.stage));
            let free = columns.iter().position(|(known, cells)| *known == heading && cells[variant].is_none());
            let place = free.unwrap_or_else(|| {
                columns.push((heading, vec![None; variants.len()]));
                columns.len() - 1
            });
            columns[place].1[variant] = Some(own);
        }
    }
    columns
}

/// A row for each figure that any shader has.
fn print_figures(title: &str, columns: &[Column<'_>], of: fn(&ShaderStats) -> &Map<String, Value>) -> Result<()> {
    columns.chunks(MOST_COLUMNS).try_for_each(|columns| {
        let shaders = columns.iter().flat_map(|(_, cells)| cells.iter().flatten());
        let names: Map<String, Value> = shaders.flat_map(|shader| of(shader).clone()).collect();
        let headings: Vec<&str> = [title].into_iter().chain(columns.iter().map(|(heading, _)| &heading[..])).collect();
        let cell = |name: &String, (_, shaders): &Column<'_>| {
            let figure = |shader: &Option<&ShaderStats>| {
                shader.and_then(|it| of(it).get(name)).map_or("-".into(), Value::to_string)
            };
            let mut figures: Vec<String> = shaders.iter().map(figure).collect();
            figures.dedup();
            figures.join(" → ")
        };
        let row = |name: &String| [name.clone()].into_iter().chain(columns.iter().map(|it| cell(name, it))).collect();
        print(table(&headings, names.keys().map(row)) + "\n")
    })
}
