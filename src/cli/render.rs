//! `inkpass render`.

use super::options::{DeviceOptions, SettingsOptions, finish};
use super::output::{note, notes, progress};
use crate::files::{check_writable, same_file, write_png};
use crate::{Effort, Look, Renderer};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};

/// Draws a model or an image to a PNG, or an animation to numbered PNGs
#[derive(clap::Args)]
pub struct Args {
    /// A model (glTF, GLB, OBJ, PLY, STL) or an image (PNG, JPEG, WebP) [default: the demo scene]
    input: Option<PathBuf>,
    /// Where to write. A sequence adds -0000, -0001 and so on to the name
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// Writes the whole of an animation, at this many frames a second; the key 'clip' chooses which
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1000))]
    fps: Option<u16>,
    /// Writes one turn of the model, in this many frames
    #[arg(long, value_name = "FRAMES", value_parser = clap::value_parser!(u32).range(1..=MAX_FRAMES as i64))]
    turntable: Option<u32>,
    #[command(flatten)]
    settings: SettingsOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

const MAX_FRAMES: u32 = 100_000;

pub fn run(args: &Args) -> Result<()> {
    let recipe = args.settings.recipe()?;
    let mut settings = recipe.resolve()?;
    if args.fps.is_some() && settings.base.values.number("time").is_none() {
        settings = recipe.set("time", 0).resolve()?;
    }
    check_output(args)?;
    let is_sequence = args.fps.is_some() || args.turntable.is_some();
    let effort = match settings.base.values.text("optimize") {
        Some("full") => Effort::Full,
        Some("auto") if is_sequence => Effort::Full,
        _ => Effort::OneFrame,
    };
    let mut renderer = args.device.renderer(args.input.as_deref(), &settings, effort)?;
    let look = renderer.look(&settings)?;
    notes(look.notes());
    if is_sequence {
        write_sequence(args, &mut renderer, &look)?;
    } else {
        let picture = renderer.picture(&look)?;
        renderer.gpu().check_validation()?;
        write_png(&args.output, &picture)?;
    }
    finish(&args.device, renderer, look)
}

fn check_output(Args { input, output, .. }: &Args) -> Result<()> {
    check_writable(output)?;
    let is_png = output.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("png"));
    ensure!(is_png, "cannot write {}: the output is a PNG, so give it that extension", output.display());
    let is_input = input.as_ref().is_some_and(|input| same_file(input, output));
    ensure!(!is_input, "cannot write {}: it is the input", output.display());
    Ok(())
}

fn write_sequence(args: &Args, renderer: &mut Renderer, look: &Look) -> Result<()> {
    let (duration, values) = (look.duration(), &look.settings().base.values);
    ensure!(args.fps.is_none() || duration > 0.0, "--fps needs an animation, and {} has none", renderer.scene().name);
    let [start, first_angle] = ["time", "camera.orbit"].map(|key| values.number(key).unwrap_or(0.0));
    let clip_frames = |fps: u16| (((duration - start) * f32::from(fps) - 1e-3).ceil() as u32).max(1);
    let frames = args.turntable.or(args.fps.map(clip_frames)).unwrap_or(1);
    ensure!(frames <= MAX_FRAMES, "the clip would take {frames} frames, and the limit is {MAX_FRAMES}");

    let bar = progress(frames.into());
    let mut unwritten = None;
    for index in 0..frames {
        let mut look = look.clone();
        if let Some(fps) = args.fps {
            look = look.at_time((start + index as f32 / f32::from(fps)) % duration);
        }
        if args.turntable.is_some() {
            look = look.at_orbit(first_angle + 360.0 * index as f32 / frames as f32);
        }
        // The last picture is encoded while this one is drawn.
        let write_last = || unwritten.take().map_or(Ok(()), |(path, picture): (PathBuf, _)| write_png(&path, &picture));
        let (picture, written) = rayon::join(|| renderer.picture(&look), write_last);
        written.and(renderer.gpu().check_validation())?;
        unwritten = Some((numbered(&args.output, index), picture?));
        bar.inc(1);
    }
    unwritten.map_or(Ok(()), |(path, picture)| write_png(&path, &picture))?;
    bar.finish_and_clear();
    note(format_args!("wrote {frames} frames, from {}", numbered(&args.output, 0).display()));
    Ok(())
}

fn numbered(output: &Path, index: u32) -> PathBuf {
    let mut name = output.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{index:04}.png"));
    output.with_file_name(name)
}
