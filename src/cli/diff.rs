//! `inkpass diff`.

use super::options::percent;
use super::outputs::{self, Content, Outputs};
use super::terminal::{print, status_of};
use crate::files::{encode_png, read_limited};
use crate::measure::{Outcome, PixelDifferences};
use crate::scene::image_file::{Reading, decode};
use anyhow::{Context, Result, ensure};
use image::RgbaImage;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const MAX_BYTES: u64 = 1 << 30;

/// Compares two pictures by their stored values, and exits with 3 if too many pixels differ
#[derive(clap::Args)]
pub struct Args {
    /// A picture, such as an export's expected.png
    #[arg(value_name = "A.png")]
    first: PathBuf,
    /// Another of the same size
    #[arg(value_name = "B.png")]
    second: PathBuf,
    /// A pixel matches if no channel differs by more than this, out of 255
    #[arg(long, value_name = "LEVELS", default_value = "2")]
    within: u8,
    /// The share of pixels that must match
    #[arg(long, value_name = "PERCENT", default_value = "99.9", value_parser = share)]
    share: f64,
    /// Writes a picture that is grey where they differ and still match, and orange to red where they do not
    #[arg(short, long, value_name = "DIFFERENCE.png")]
    output: Option<PathBuf>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    percent(text).ok().filter(|share| *share <= 100.0).ok_or("it takes a percentage from 0 to 100")
}

fn read(path: &Path) -> Result<RgbaImage> {
    let decoded = read_limited(path, MAX_BYTES).and_then(|bytes| decode(&bytes, &path.to_string_lossy(), Reading::Raw));
    let mut pixels = decoded.with_context(|| format!("cannot read {}", path.display()))?.pixels;
    // Programs keep any colour at all under a pixel that is wholly clear.
    pixels.pixels_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| pixel.0 = [0; 4]);
    Ok(pixels)
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let paths = [&args.first, &args.second];
    Outputs::check(&args.output, Content::Picture)?.protect(paths)?;
    let (first, second) = rayon::join(|| read(paths[0]), || read(paths[1]));
    let pictures = [first?, second?];
    let sizes =
        [0, 1].map(|at| format!("{} is {}x{}", paths[at].display(), pictures[at].width(), pictures[at].height()));
    ensure!(pictures[0].dimensions() == pictures[1].dimensions(), "the sizes differ: {}", sizes.join(", and "));

    let differences = PixelDifferences::new(pictures.each_ref());
    let matching = 100.0 - 100.0 * differences.share_over(args.within);
    let (outcome, word) =
        if matching >= args.share - 1e-9 { (Outcome::Passed, "match") } else { (Outcome::Failed, "differ") };
    // Rounded down, so that a miss never reads as the share that was asked for.
    let (shown, Args { within, share, .. }) = ((1e3 * matching + 1e-6).floor() / 1e3, args);
    let largest = differences.largest();
    print(format_args!(
        "{word}: {shown}% of pixels are within {within} of 255, against {share}%; the largest difference is {largest}"
    ))?;
    if let Some(path) = &args.output {
        outputs::write(path, &encode_png(differences.picture(args.within))?)?;
    }
    Ok(status_of([outcome]))
}
