//! Puts a benchmark's frames on the GPU, and hands back each one's report.

use crate::gpu::{DeviceKind, Pace, Probe};
use crate::render::{Frame, Look, Renderer};
use anyhow::Result;
use std::collections::VecDeque;
use std::time::Duration;

const FRAMES_IN_FLIGHT: usize = 4;
/// A submission keeps the GPU at work for at least this long, and for twice the CPU's time to record one.
const LEAST_WORK: Duration = Duration::from_millis(2);
const MOST_REPEATS: usize = 256;

/// A frame's variant, and how it was measured.
type Tag = (usize, Probe);

pub struct Queue<'a> {
    pub renderer: &'a mut Renderer,
    /// Whether frames wait behind each other. If not, each has ended before the next begins.
    pub is_kept_full: bool,
    in_flight: VecDeque<Tag>,
    ended: Vec<(Tag, Frame)>,
}

/// How many times over to run a frame like this one, so that the GPU does not run out of work.
pub fn repeats_for(frame: &Frame, longest_recording: Duration) -> usize {
    let work = LEAST_WORK.max(2 * longest_recording);
    frame.gpu_time.map_or(1, |time| (work.div_duration_f64(time).ceil() as usize).min(MOST_REPEATS))
}

impl<'a> Queue<'a> {
    /// Starts with one frame at a time.
    pub fn new(renderer: &'a mut Renderer) -> Result<Self> {
        renderer.finish()?;
        Ok(Self { renderer, is_kept_full: false, in_flight: VecDeque::new(), ended: Vec::new() })
    }

    /// Software has no clocks to keep up, and recording would take a core from it. Without timestamps, only a frame
    /// that is alone can be timed.
    pub fn keep_full_if_it_helps(&mut self) -> Result<()> {
        let device = self.renderer.gpu().info();
        self.is_kept_full = device.kind != DeviceKind::Software && device.timestamp_bits > 0;
        if self.is_kept_full { self.renderer.reserve_frames(FRAMES_IN_FLIGHT) } else { Ok(()) }
    }

    pub fn push(&mut self, variant: usize, look: &Look, probe: Probe, repeats: usize) -> Result<()> {
        let pace = if self.is_kept_full { Pace::Queued(repeats) } else { Pace::Alone };
        let earlier = self.renderer.submit(look, probe, pace)?;
        self.in_flight.push_back((variant, probe));
        self.ended.extend(earlier.and_then(|frame| Some((self.in_flight.pop_front()?, frame))));
        if self.is_kept_full { Ok(()) } else { self.wait() }
    }

    /// Waits for every frame.
    pub fn wait(&mut self) -> Result<()> {
        let frames = self.renderer.finish()?;
        self.ended.extend(self.in_flight.drain(..).zip(frames));
        Ok(())
    }

    /// The frames that have ended since the last call, in order.
    pub fn take_ended(&mut self) -> Vec<(Tag, Frame)> {
        std::mem::take(&mut self.ended)
    }
}
