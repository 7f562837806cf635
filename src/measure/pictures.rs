//! How two pictures differ.

use super::report::{PictureChange, Report};
use super::sampling::{Schedule, Variant};
use crate::gpu::Probe;
use crate::render::Renderer;
use anyhow::Result;
use image::imageops::{FilterType, resize};
use image::{ImageBuffer, Pixel, Rgb, RgbImage};

/// Of a clip's timed frames, this many are compared.
const MOST_FRAMES: usize = 5;
/// The page shows this many pairs.
const MOST_SHOWN: usize = 4;

/// The largest difference in any channel, for each pixel of two pictures of one size.
pub struct PixelDifferences {
    levels: Vec<u8>,
    size: (u32, u32),
}

impl PixelDifferences {
    /// Compares two pictures, which must be of one size.
    pub fn new<P: Pixel<Subpixel = u8>>([first, second]: [&ImageBuffer<P, Vec<u8>>; 2]) -> Self {
        assert_eq!(first.dimensions(), second.dimensions());
        let level =
            |(a, b): (&P, &P)| a.channels().iter().zip(b.channels()).fold(0, |most, (a, b)| a.abs_diff(*b).max(most));
        Self { levels: first.pixels().zip(second.pixels()).map(level).collect(), size: first.dimensions() }
    }

    /// The share of pixels that differ by more than this.
    pub fn share_over(&self, levels: u8) -> f64 {
        self.levels.iter().filter(|&&level| level > levels).count() as f64 / self.levels.len() as f64
    }

    /// Out of 255.
    pub fn largest(&self) -> u8 {
        self.levels.iter().copied().max().unwrap_or(0)
    }

    /// White where the two agree, grey where they are `within` that many levels, and from orange to dark red beyond.
    pub fn picture(&self, within: u8) -> RgbImage {
        RgbImage::from_fn(self.size.0, self.size.1, |x, y| {
            match self.levels[y as usize * self.size.0 as usize + x as usize] {
                0 => Rgb([255; 3]),
                level if level <= within => Rgb([215; 3]),
                level => Rgb([255 - level / 2, 170u8.saturating_sub(level.saturating_mul(2)), 30]),
            }
        })
    }
}

impl Report {
    /// Fills in `pictures`, by drawing timed frames again just as they were. `variants` are those of its runs.
    pub fn compare_pictures(
        &mut self,
        renderer: &mut Renderer,
        variants: &[Variant],
        schedule: Schedule,
    ) -> Result<()> {
        for (run, baseline) in variants.iter().enumerate().filter_map(|(run, it)| Some((run, it.baseline?))) {
            let looks = [baseline, run].map(|at| &variants[at].look);
            let rounds = looks.map(|look| schedule.rounds_in_clip(look).min(self.runs[run].cpu_starts_ms.len()));
            let rounds = rounds[0].max(rounds[1]);
            let mut most: Option<PictureChange> = None;
            for round in (0..rounds).rev().step_by(rounds.div_ceil(MOST_FRAMES)) {
                let [first, second] =
                    looks.map(|look| renderer.picture_with(&schedule.in_round(look, round), Probe::Passes));
                let (first, second) = (first?, second?);
                let second = resize(&second, first.width(), first.height(), FilterType::Triangle);
                let differences = PixelDifferences::new([&first, &second]);
                let (differing_share, largest_difference) = (differences.share_over(0), differences.largest());
                if most.as_ref().is_none_or(|most| differing_share > most.differing_share) {
                    let shown = (self.pictures.len() < MOST_SHOWN).then_some([first, second]);
                    most = Some(PictureChange { baseline, run, differing_share, largest_difference, shown });
                }
            }
            self.pictures.extend(most);
        }
        Ok(())
    }
}

impl std::fmt::Display for PictureChange {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (100.0 * self.differing_share, self.largest_difference) {
            (_, 0) => write!(out, "the picture is the same"),
            (..0.01, most) => write!(out, "the picture changed in under 0.01% of its pixels, by up to {most} of 255"),
            (percent, most) => {
                write!(out, "the picture changed in {percent:.2}% of its pixels, by up to {most} of 255")
            }
        }
    }
}
