//! What sampling collects.

use super::report::Timing;
use crate::render::Frame;
use std::collections::BTreeMap;
use std::time::Duration;

pub type Timings = BTreeMap<String, Timing>;

/// One variant's frames.
#[derive(Clone, Default)]
pub struct Samples {
    /// One for each round.
    pub frames: Vec<Frame>,
    pub free_running: Vec<Frame>,
    /// With pipeline statistics. The first is the first frame that the variant drew.
    pub counted: Vec<Frame>,
    /// If the frames above waited in a queue: frames of both forms drawn one at a time, for `wall`.
    pub alone: Option<Box<Self>>,
}

/// Everything from one sampling of some variants.
#[derive(Clone, Default)]
pub struct Sampled {
    /// And last the yardstick, if there is one.
    pub variants: Vec<Samples>,
    pub warm_up_rounds: usize,
    /// The share of the time that the GPU was at work.
    pub busy_share: Option<f64>,
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

/// A GPU time is absent if the device gave too few possible ones. It is never filled in from the CPU's clock.
fn timings(frames: &[Frame], alone: Option<&[Frame]>) -> Timings {
    let mut by_round: BTreeMap<&str, Vec<Option<f64>>> = BTreeMap::new();
    for (round, frame) in frames.iter().enumerate() {
        let passes = frame.passes.iter().map(|pass| (pass.name, pass.gpu_time));
        for (name, time) in passes.chain([("frame", frame.gpu_time)]) {
            by_round.entry(name).or_insert_with(|| vec![None; frames.len()])[round] = time.map(milliseconds);
        }
    }
    by_round.insert("wall", alone.unwrap_or(frames).iter().map(|it| Some(milliseconds(it.wall_time))).collect());
    by_round.retain(|_, times| 2 * times.iter().flatten().count() > times.len());
    by_round.into_iter().map(|(name, times)| (name.into(), Timing::of_rounds(times))).collect()
}

impl Samples {
    pub fn timings(&self) -> Timings {
        timings(&self.frames, self.alone.as_ref().map(|it| &it.frames[..]))
    }

    pub fn free_running_timings(&self) -> Timings {
        timings(&self.free_running, self.alone.as_ref().map(|it| &it.free_running[..]))
    }
}
