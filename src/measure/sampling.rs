//! RenderEncoder the frames of a benchmark: warm-up, then rounds in which every variant is drawn once.

use super::report::{Comparison, Report, Run};
use super::statistics::{FEWEST_FOR_A_RATIO, median, median_interval, paired_ratio};
use super::summary::{self, Samples, milliseconds};
use crate::gpu::Probe;
use crate::render::{Frame, Look, Renderer};
use anyhow::{Result, ensure};
use std::time::{Duration, Instant};

/// Sampling stops when every interval that matters is within this share of its estimate.
const TIGHT: f64 = 0.01;
/// A pass that takes less of the frame than this does not keep sampling going.
const MATTERS: f64 = 0.1;
/// Warm-up ends when the last few rounds are within this share of the few before.
const SETTLED: f64 = 0.03;
/// A GPU's clocks take about this long to rise, however short its frames.
const LEAST_TIME: Duration = Duration::from_millis(400);
const FEWEST_ROUNDS_TO_BE_TIGHT: usize = 24;
const MOST_ROUNDS: usize = 4000;
/// One round in this many also draws each variant free-running.
const FREE_RUNNING_EVERY: usize = 6;
const USUAL_STEP: f32 = 1.0 / 60.0;

/// One set of settings to measure.
#[derive(Clone)]
pub struct Variant {
    /// What sets it apart.
    pub label: String,
    /// What to draw.
    pub look: Look,
    /// The index of the variant to compare it with.
    pub baseline: Option<usize>,
}

/// How long to sample.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    /// An exact count of frames for each variant. Without it, sampling ends when the intervals are tight.
    pub frames: Option<usize>,
    /// The most time to take otherwise, warm-up included.
    pub time_limit: Duration,
    /// Plays the clip, this many seconds further in each round. Without it, a variant that sets `clip` and no `time`
    /// plays at 60 frames a second.
    pub step: Option<f32>,
}

impl Schedule {
    /// How far a look's animation moves on in each round.
    fn step_for(&self, look: &Look) -> f32 {
        let is_still = look.settings().base.common.time.is_some();
        if look.duration() > 0.0 { self.step.unwrap_or(if is_still { 0.0 } else { USUAL_STEP }) } else { 0.0 }
    }
}

struct Sampler<'a> {
    renderer: &'a mut Renderer,
    variants: &'a [Variant],
    schedule: Schedule,
    order: Vec<usize>,
    random: fastrand::Rng,
    /// If any frame has to pose the scene, all do, or the cost would fall on whichever came after a change.
    always_pose: bool,
}

impl Report {
    /// Measures some variants of one scene, interleaved, and adds them. `progress` is told the share that is done.
    pub fn measure(
        &mut self,
        renderer: &mut Renderer,
        variants: &[Variant],
        schedule: Schedule,
        progress: &dyn Fn(f64),
    ) -> Result<()> {
        ensure!(!variants.is_empty(), "there is nothing to measure");
        let poses_differ =
            variants.iter().any(|variant| variant.look.params.animation != variants[0].look.params.animation);
        let order = (0..variants.len()).collect();
        let always_pose = poses_differ || variants.iter().any(|variant| schedule.step_for(&variant.look) > 0.0);
        let mut sampler = Sampler { renderer, variants, schedule, order, random: fastrand::Rng::new(), always_pose };
        let scene_hash = summary::scene_hash(sampler.renderer.scene());
        let empty = |variant: &Variant| Samples { step: schedule.step_for(&variant.look), ..Samples::default() };
        let (start, samples) = (Instant::now(), &mut variants.iter().map(empty).collect::<Vec<_>>());
        sampler.warm_up(samples, start)?;
        sampler.sample(samples, start, progress)?;
        renderer.gpu().check_validation()?;

        let first = self.runs.len();
        // Runs that were measured one after another follow each other on the trace's clock.
        let offset = self
            .runs
            .iter()
            .filter_map(|run| Some(run.cpu_starts_ms.last()? + run.timings["wall"].p99_ms))
            .fold(0.0, f64::max);
        for (variant, samples) in variants.iter().zip(samples.iter()) {
            let on_clock = |instant: Instant| offset + milliseconds(instant.saturating_duration_since(start));
            let run = summary::run(&variant.label, &variant.look, samples, on_clock);
            self.runs.push(Run { scene_hash: scene_hash.clone(), ..run });
        }
        for (run, baseline) in
            (first..).zip(variants).filter_map(|(run, variant)| Some((run, first + variant.baseline?)))
        {
            self.comparisons.extend(Comparison::all(
                (baseline, &self.runs[baseline]),
                (run, &self.runs[run]),
                paired_ratio,
            ));
        }
        self.conclude(renderer.gpu());
        Ok(())
    }
}

impl Sampler<'_> {
    /// Draws every variant once. A random order is followed by its reverse, so that no variant tends to go first.
    fn round(&mut self, index: usize, probe: Probe) -> Result<Vec<Frame>> {
        let mut frames = Vec::with_capacity(self.variants.len());
        for &at in &self.order {
            let mut look = self.variants[at].look.clone();
            let step = self.schedule.step_for(&look);
            if step > 0.0 {
                look = look.at_time((look.params.animation.time + step * index as f32) % look.duration());
            }
            if self.always_pose {
                self.renderer.forget_pose();
            }
            frames.push((at, self.renderer.draw(&look, probe)?));
        }
        if index.is_multiple_of(2) && probe == Probe::Passes {
            self.order.reverse();
        } else if probe == Probe::Passes {
            self.random.shuffle(&mut self.order);
        }
        frames.sort_by_key(|(at, _)| *at);
        Ok(frames.into_iter().map(|(_, frame)| frame).collect())
    }

    fn warm_up(&mut self, samples: &mut [Samples], start: Instant) -> Result<()> {
        // The first frame of each variant, in which a driver may still be compiling, gives the counters and no times.
        for (samples, frame) in samples.iter_mut().zip(self.round(0, Probe::Counters)?) {
            samples.counted = frame.passes;
        }
        let mut totals: Vec<f64> = Vec::new();
        while start.elapsed() < (self.schedule.time_limit / 5).min(Duration::from_secs(2)) {
            totals
                .push(self.round(totals.len(), Probe::Passes)?.iter().map(|frame| milliseconds(frame.wall_time)).sum());
            let window = (totals.len() / 4).max(2);
            if totals.len() >= 2 * window && start.elapsed() >= LEAST_TIME {
                let (before, latest) = totals[totals.len() - 2 * window..].split_at(window);
                if (median(latest) / median(before) - 1.0).abs() < SETTLED {
                    break;
                }
            }
        }
        samples.iter_mut().for_each(|samples| samples.warm_up = totals.len() + 1);
        Ok(())
    }

    fn sample(&mut self, samples: &mut [Samples], start: Instant, progress: &dyn Fn(f64)) -> Result<()> {
        let Schedule { frames: wanted, time_limit, .. } = self.schedule;
        let mut next_check = FEWEST_ROUNDS_TO_BE_TIGHT;
        for index in 0.. {
            let frames = self.round(index, Probe::Passes)?;
            let is_valid = frames.iter().all(is_possible);
            for (samples, frame) in samples.iter_mut().zip(frames) {
                if is_valid { samples.frames.push(frame) } else { samples.rejected += 1 }
            }
            if index % FREE_RUNNING_EVERY == 1 || wanted == Some(1) {
                let frames = self.round(index, Probe::FreeRunning)?;
                samples.iter_mut().zip(frames).for_each(|(samples, frame)| samples.free_running.push(frame));
            }
            let (kept, rejected) = (samples[0].frames.len(), samples[0].rejected);
            ensure!(
                rejected < 20 + kept,
                "this device's timestamps cannot be trusted: {rejected} of {} rounds had impossible ones",
                index + 1
            );

            let time_used = start.elapsed().as_secs_f64() / time_limit.as_secs_f64();
            progress(wanted.map_or(time_used, |wanted| kept as f64 / wanted as f64).min(1.0));
            let is_done = match wanted {
                Some(wanted) => kept >= wanted,
                None if kept < FEWEST_FOR_A_RATIO || index.is_multiple_of(2) => false,
                None if time_used >= 1.0 || kept >= MOST_ROUNDS => true,
                None if kept >= next_check => {
                    next_check = kept + kept / 3;
                    samples[0].frames[0].start.elapsed() >= LEAST_TIME && self.is_tight(samples)
                }
                None => false,
            };
            if is_done {
                break;
            }
        }
        Ok(())
    }

    /// Looks only at the intervals' widths. Stopping on a verdict would make false ones likelier.
    fn is_tight(&self, samples: &[Samples]) -> bool {
        let series: Vec<_> = samples.iter().map(|samples| summary::series(&samples.frames)).collect();
        let compares = self.variants.iter().any(|variant| variant.baseline.is_some());
        self.variants.iter().zip(&series).all(|(variant, own)| {
            let whole = median(own.get("frame").unwrap_or(&own["wall"]));
            let mut mattering = own.iter().filter(|(_, times)| median(times) >= MATTERS * whole);
            mattering.all(|(name, times)| {
                let [low, high] = match variant.baseline.and_then(|baseline| series[baseline].get(name)) {
                    Some(baseline) => paired_ratio(baseline, times).interval,
                    None if compares => return true,
                    None => median_interval(times),
                };
                high <= low * (1.0 + 2.0 * TIGHT)
            })
        })
    }
}

/// The GPU cannot have taken no time, nor longer than the CPU waited. A counter that ran backward looks like the latter.
fn is_possible(frame: &Frame) -> bool {
    frame.gpu_time.is_none_or(|time| !time.is_zero() && time <= frame.wall_time.mul_f64(1.1))
}
