//! `inkpass render`.

use super::options::{DeviceOptions, SettingsOptions, finish};
use super::outputs::{self, Content, Outputs, is_stdout};
use super::terminal::{note, notes, progress};
use crate::files::{encode_png, folder_of};
use crate::settings::{KEY, Optimize};
use crate::{Effort, Look, Renderer};
use anyhow::{Result, ensure};
use image::DynamicImage;
use std::path::{Path, PathBuf};

/// Draws a model or an image to a PNG, or an animation to numbered PNGs
#[derive(clap::Args)]
pub struct Args {
    /// A model (glTF, GLB, OBJ, PLY, STL) or an image (PNG, JPEG, WebP, TIFF and others) [default: the demo scene]
    input: Option<PathBuf>,
    /// Where to write; - is stdout. A sequence adds -0000, -0001 and so on to the name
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
    if args.fps.is_some() && settings.base.common.time.is_none() {
        settings = recipe.clone().set(KEY.time, 0).resolve()?;
    }
    let is_png = args.output.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("png"));
    ensure!(is_png, "cannot write {}: the output is a PNG, so give it that extension", args.output.display());
    // The length of a sequence is known only once the input is loaded, which may take long.
    args.check_outputs(1)?.protect(&args.input)?;

    let effort = match settings.base.common.optimize {
        Optimize::Full => Effort::Full,
        Optimize::Auto if args.is_sequence() => Effort::Full,
        _ => Effort::OneFrame,
    };
    let mut renderer = args.device.renderer(args.input.as_deref(), &settings, effort)?;
    let look = renderer.look(&settings)?;
    notes(look.notes());
    let frames = args.frame_count(&renderer, &look)?;
    args.check_outputs(frames)?.protect(recipe.files(&settings).chain(renderer.scene().files()))?;
    args.write_frames(&mut renderer, &look, frames)?;
    if args.writes_numbered_files() {
        note(format_args!("wrote {frames} frames, from {}", args.path_of(0).display()));
        args.name_stale_frames(frames);
    }
    finish(&args.device, renderer, look)
}

impl Args {
    fn is_sequence(&self) -> bool {
        self.fps.is_some() || self.turntable.is_some()
    }

    /// On stdout, the frames of a sequence follow each other.
    fn writes_numbered_files(&self) -> bool {
        self.is_sequence() && !is_stdout(&self.output)
    }

    fn path_of(&self, frame: u32) -> PathBuf {
        if !self.writes_numbered_files() {
            return self.output.clone();
        }
        let mut name = self.output.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{frame:04}.png"));
        self.output.with_file_name(name)
    }

    fn check_outputs(&self, frames: u32) -> Result<Outputs> {
        let files = if self.writes_numbered_files() { frames } else { 1 };
        Outputs::check((0..files).map(|frame| self.path_of(frame)), Content::Picture)
    }

    fn frame_count(&self, renderer: &Renderer, look: &Look) -> Result<u32> {
        let (duration, start) = (look.duration(), look.settings().base.common.time.unwrap_or(0.0));
        let name = &renderer.scene().name;
        ensure!(self.fps.is_none() || duration > 0.0, "--fps needs an animation, and {name} has none");
        let clip_frames = |fps: u16| (((duration - start) * f32::from(fps) - 1e-3).ceil() as u32).max(1);
        let frames = self.turntable.or(self.fps.map(clip_frames)).unwrap_or(1);
        ensure!(frames <= MAX_FRAMES, "the clip would take {frames} frames, and the limit is {MAX_FRAMES}");
        Ok(frames)
    }

    fn write_frames(&self, renderer: &mut Renderer, look: &Look, frames: u32) -> Result<()> {
        let common = &look.settings().base.common;
        let [start, first_angle] = [common.time, common.camera_orbit].map(Option::unwrap_or_default);
        let write = |drawn: Option<(u32, DynamicImage)>| {
            drawn.map_or(Ok(()), |(index, picture)| outputs::write(&self.path_of(index), &encode_png(picture)?))
        };
        let bar = self.is_sequence().then(|| progress(frames.into()));
        let mut unwritten = None;
        for index in 0..frames {
            let mut look = look.clone();
            if let Some(fps) = self.fps {
                look = look.at_time((start + index as f32 / f32::from(fps)) % look.duration());
            }
            if self.turntable.is_some() {
                look = look.at_orbit(first_angle + 360.0 * index as f32 / frames as f32);
            }
            // The last picture is encoded while this one is drawn.
            let (picture, written) = rayon::join(|| renderer.image(&look), || write(unwritten.take()));
            written.and(renderer.gpu().check_validation())?;
            unwritten = Some((index, picture?));
            bar.iter().for_each(|bar| bar.inc(1));
        }
        write(unwritten)
    }

    /// A video made from the folder would take in the frames of an earlier, longer sequence.
    fn name_stale_frames(&self, frames: u32) {
        let index_of = |path: &Path| {
            let index = path.file_stem()?.to_string_lossy().rsplit('-').next()?.parse().ok()?;
            (index >= frames && self.path_of(index).file_name() == path.file_name()).then_some(index)
        };
        let neighbours = folder_of(&self.output).read_dir().into_iter().flatten().flatten();
        let stale: Vec<u32> = neighbours.filter_map(|entry| index_of(&entry.path())).collect();
        if let Some((&first, &last)) = stale.iter().min().zip(stale.iter().max()) {
            let [first, last] = [first, last].map(|index| self.path_of(index).display().to_string());
            let names = if first == last { format!("{first} is") } else { format!("{first} to {last} are") };
            note(format_args!("note: {names} left from an earlier, longer sequence"));
        }
    }
}
