//! The recent past of each pass's GPU time.

use crate::measure::statistics::median;
use crate::render::Frame;
use std::collections::VecDeque;

pub const FRAMES_KEPT: usize = 90;
/// Enough to steady a number, and few enough that it soon follows an edit.
const FRAMES_IN_MEDIAN: usize = 15;

/// Each pass of a frame with its milliseconds.
pub type Sample = Vec<(&'static str, f64)>;

#[derive(Default)]
pub struct Timings {
    /// Oldest first.
    pub samples: VecDeque<Sample>,
    is_warm: bool,
}

pub fn total(sample: &Sample) -> f64 {
    sample.iter().map(|(_, time)| time).sum()
}

impl Timings {
    pub fn add(&mut self, frame: &Frame) {
        // The first frame uploads the pose, and some drivers compile their shaders in it.
        if !std::mem::replace(&mut self.is_warm, true) {
            return;
        }
        if self.samples.len() == FRAMES_KEPT {
            self.samples.pop_front();
        }
        let timed = frame.passes.iter().filter_map(|pass| Some((pass.name, 1e3 * pass.gpu_time?.as_secs_f64())));
        self.samples.push_back(timed.collect());
    }

    /// The recent median of a pass, or of `frame`. `None` if the newest frame skipped it.
    pub fn median(&self, name: &str) -> Option<f64> {
        let time = |sample: &Sample| match name {
            "frame" => (!sample.is_empty()).then(|| total(sample)),
            _ => sample.iter().find(|(pass, _)| *pass == name).map(|(_, time)| *time),
        };
        time(self.samples.back()?)?;
        Some(median(&self.samples.iter().rev().take(FRAMES_IN_MEDIAN).filter_map(time).collect::<Vec<_>>()))
    }
}
