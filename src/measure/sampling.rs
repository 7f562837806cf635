//! Draws the frames of a benchmark: warm-up, then rounds in which every variant is drawn once.

use super::queue::{Queue, repeats_for};
use super::report::Timing;
use super::samples::{Sampled, Samples, milliseconds};
use super::statistics::{FEWEST_FOR_A_RATIO, median, median_interval, timer_step_ms};
use crate::gpu::Probe;
use crate::render::{Frame, Look, Renderer};
use anyhow::Result;
use std::time::{Duration, Instant};

/// Sampling stops when every interval that matters is within this share of its estimate.
const TIGHT: f64 = 0.01;
/// A pass that takes less of the frame than this does not keep sampling going.
const MATTERS: f64 = 0.1;
/// Warm-up ends when the last few rounds are within this share of the few before.
const SETTLED: f64 = 0.03;
/// A GPU's clocks take about this much work to rise, however short its frames.
const LEAST_TIME: Duration = Duration::from_millis(400);
const FEWEST_ROUNDS_TO_BE_TIGHT: usize = 24;
const MOST_ROUNDS: usize = 4000;
/// One round in this many also draws each variant free-running, and counts the work of those that move.
const EXTRAS_EVERY: usize = 6;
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

impl Variant {
    /// With no label or baseline.
    pub(super) fn of(look: Look) -> Self {
        Self { label: String::new(), look, baseline: None }
    }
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
    pub(super) fn step_for(&self, look: &Look) -> f32 {
        let is_still = look.settings().base.common.time.is_some();
        if look.duration() > 0.0 { self.step.unwrap_or(if is_still { 0.0 } else { USUAL_STEP }) } else { 0.0 }
    }

    /// The look as it is drawn in a round.
    pub(super) fn in_round(&self, look: &Look, round: usize) -> Look {
        let (start, step) = (look.params.animation.time, self.step_for(look));
        look.at_time(if step > 0.0 { (start + step * round as f32) % look.duration() } else { start })
    }

    /// The rounds that it takes to play a look's clip once; 1 for a still.
    pub(super) fn rounds_in_clip(&self, look: &Look) -> usize {
        let step = self.step_for(look);
        if step > 0.0 { (look.duration() / step).ceil() as usize } else { 1 }
    }
}

struct Sampler<'a> {
    queue: Queue<'a>,
    variants: &'a [Variant],
    schedule: Schedule,
    yardstick: Option<&'a Look>,
    /// The yardstick comes after the variants.
    order: Vec<usize>,
    random: fastrand::Rng,
    /// If any frame has to pose the scene, all do, or the cost would fall on whichever came after a change.
    always_pose: bool,
    /// Fixed once warm-up ends.
    repeats: Vec<usize>,
    sampled: Sampled,
    busy: Duration,
}

/// Samples some variants of one scene, interleaved. `progress` is told the share that is done.
pub fn sample(
    renderer: &mut Renderer,
    variants: &[Variant],
    schedule: Schedule,
    yardstick: Option<&Look>,
    progress: &dyn Fn(f64),
) -> Result<Sampled> {
    let moves = |it: &Variant| {
        schedule.step_for(&it.look) > 0.0 || it.look.params.animation != variants[0].look.params.animation
    };
    let start = Instant::now();
    let count = variants.len() + usize::from(yardstick.is_some());
    let mut sampler = Sampler {
        queue: Queue::new(renderer)?,
        variants,
        schedule,
        yardstick,
        order: (0..count).collect(),
        random: fastrand::Rng::new(),
        always_pose: variants.iter().any(moves),
        repeats: vec![1; count],
        sampled: Sampled { variants: vec![Samples::default(); count], ..Sampled::default() },
        busy: Duration::ZERO,
    };
    // The first frame of each variant, in which a driver may still be compiling, gives the counters and no times.
    sampler.draw_each(0, Probe::Counters)?;
    sampler.collect();
    sampler.queue.keep_full_if_it_helps()?;
    sampler.warm_up(start)?;
    sampler.sample(start, progress)?;
    if sampler.queue.is_kept_full {
        sampler.sample_alone()?;
    }
    let sampled = sampler.sampled;
    renderer.gpu().check_validation()?;
    Ok(sampled)
}

impl Sampler<'_> {
    fn draw_each(&mut self, round: usize, probe: Probe) -> Result<()> {
        for &at in &self.order {
            let look = match (self.variants.get(at), self.yardstick) {
                (Some(variant), _) => self.schedule.in_round(&variant.look, round),
                (None, Some(yardstick)) if probe == Probe::Passes => yardstick.clone(),
                _ => continue,
            };
            if self.always_pose {
                self.queue.renderer.forget_pose();
            }
            let repeats = if probe == Probe::Counters { 1 } else { self.repeats[at] };
            self.queue.push(at, &look, probe, repeats)?;
        }
        Ok(())
    }

    /// A random order is followed by its reverse, so that no variant tends to go first.
    fn round(&mut self, round: usize) -> Result<()> {
        self.draw_each(round, Probe::Passes)?;
        if round.is_multiple_of(2) {
            self.order.reverse()
        } else {
            self.random.shuffle(&mut self.order)
        }
        Ok(())
    }

    fn extras(&mut self, round: usize) -> Result<()> {
        if round % EXTRAS_EVERY == 1 || self.schedule.frames == Some(1) {
            self.draw_each(round, Probe::FreeRunning)?;
        }
        let is_moving = self.variants.iter().any(|it| self.schedule.step_for(&it.look) > 0.0);
        if is_moving && round % EXTRAS_EVERY == EXTRAS_EVERY - 1 {
            self.draw_each(round, Probe::Counters)?;
        }
        Ok(())
    }

    fn collect(&mut self) {
        for ((at, probe), frame) in self.queue.take_ended() {
            self.busy += frame.busy_time.unwrap_or_default();
            let own = &mut self.sampled.variants[at];
            match probe {
                Probe::FreeRunning => own.free_running.push(frame),
                Probe::Counters => own.counted.push(frame),
                Probe::Passes | Probe::Fences => own.frames.push(frame),
            }
        }
    }

    /// The rounds of which every frame has ended.
    fn rounds_done(&self) -> usize {
        self.sampled.variants.iter().map(|it| it.frames.len()).min().unwrap_or(0)
    }

    fn warm_up(&mut self, start: Instant) -> Result<()> {
        let time = |frame: &Frame| milliseconds(frame.gpu_time.unwrap_or(frame.wall_time));
        let mut totals: Vec<f64> = Vec::new();
        let limit = (self.schedule.time_limit / 5).min(Duration::from_secs(2));
        let mut rounds = 0;
        // However slow the first frames were, one round must show how to pace the rest.
        while rounds == 0 || start.elapsed() < limit {
            self.round(rounds)?;
            rounds += 1;
            if rounds == 1 {
                self.queue.wait()?;
            }
            self.collect();
            let of_round = |round: usize| self.sampled.variants.iter().map(|it| time(&it.frames[round])).sum::<f64>();
            totals.extend((totals.len()..self.rounds_done()).map(of_round));
            self.set_repeats();
            let has_risen = self.busy >= LEAST_TIME || (self.busy.is_zero() && start.elapsed() >= LEAST_TIME);
            if has_risen && has_settled(&totals) {
                break;
            }
        }
        self.queue.wait()?;
        self.collect();
        // Without true timestamps, only a frame that is alone can be timed.
        self.queue.is_kept_full &= self.sampled.variants.iter().all(|it| it.timings().contains_key("frame"));
        self.sampled.variants.iter_mut().for_each(|it| it.frames.clear());
        (self.sampled.warm_up_rounds, self.busy) = (rounds + 1, Duration::ZERO);
        Ok(())
    }

    fn set_repeats(&mut self) {
        let latest = || self.sampled.variants.iter().filter_map(|it| it.frames.last());
        let longest_recording = latest().map(|frame| frame.record_time).max().unwrap_or_default();
        self.repeats = latest().map(|frame| repeats_for(frame, longest_recording)).collect();
    }

    fn sample(&mut self, start: Instant, progress: &dyn Fn(f64)) -> Result<()> {
        let Schedule { frames: wanted, time_limit, .. } = self.schedule;
        let whole_clip = self.variants.iter().map(|it| self.schedule.rounds_in_clip(&it.look)).max().unwrap_or(1);
        let (began, mut next_check) = (Instant::now(), FEWEST_ROUNDS_TO_BE_TIGHT.max(whole_clip));
        for rounds in 1.. {
            self.round(rounds - 1)?;
            self.extras(rounds - 1)?;
            self.collect();
            let time_used = start.elapsed().div_duration_f64(time_limit);
            progress(wanted.map_or(time_used, |wanted| rounds as f64 / wanted as f64).min(1.0));
            let is_done = match wanted {
                Some(wanted) => rounds >= wanted,
                None if rounds < FEWEST_FOR_A_RATIO || !rounds.is_multiple_of(2) => false,
                None if time_used >= 1.0 || rounds >= MOST_ROUNDS.max(whole_clip) => true,
                None if rounds >= next_check => {
                    next_check = rounds + rounds / 3;
                    began.elapsed() >= LEAST_TIME && self.is_tight()
                }
                None => false,
            };
            if is_done {
                break;
            }
        }
        self.queue.wait()?;
        let elapsed = began.elapsed();
        self.collect();
        self.sampled.busy_share = (!self.busy.is_zero()).then(|| self.busy.div_duration_f64(elapsed).min(1.0));
        Ok(())
    }

    /// A frame that waits behind others has no `wall` of its own, so that comes from the same rounds drawn again.
    fn sample_alone(&mut self) -> Result<()> {
        let (rounds, start) = (self.rounds_done(), Instant::now());
        let queued = std::mem::replace(&mut self.sampled.variants, vec![Samples::default(); self.order.len()]);
        self.queue.is_kept_full = false;
        for round in 0..rounds {
            let is_late = self.schedule.frames.is_none() && start.elapsed() > self.schedule.time_limit / 8;
            if is_late && round >= FEWEST_FOR_A_RATIO {
                break;
            }
            self.round(round)?;
            self.extras(round)?;
        }
        self.collect();
        let alone = std::mem::replace(&mut self.sampled.variants, queued);
        self.sampled.variants.iter_mut().zip(alone).for_each(|(own, alone)| own.alone = Some(alone.into()));
        Ok(())
    }

    /// Looks only at the intervals' widths. Stopping on a verdict would make false ones likelier.
    fn is_tight(&self) -> bool {
        let timings: Vec<_> = self.sampled.variants.iter().map(Samples::timings).collect();
        let compares = self.variants.iter().any(|variant| variant.baseline.is_some());
        self.variants.iter().zip(&timings).all(|(variant, own)| {
            let whole = own.get("frame").unwrap_or(&own["wall"]).median_ms;
            let matters = |(name, it): &(&String, &Timing)| {
                it.median_ms >= MATTERS * whole && !(self.queue.is_kept_full && *name == "wall")
            };
            own.iter().filter(matters).all(|(name, timing)| {
                let ([low, high], step) = match variant.baseline.and_then(|baseline| timings[baseline].get(name)) {
                    Some(baseline) => (Timing::ratio([baseline, timing]).interval, 0.0),
                    None if compares => return true,
                    None => (median_interval(&timing.samples_ms), timer_step_ms(&timing.samples_ms)),
                };
                high <= low * (1.0 + 2.0 * TIGHT) + 1.01 * step
            })
        })
    }
}

fn has_settled(totals: &[f64]) -> bool {
    let window = (totals.len() / 4).max(2);
    let Some(start) = totals.len().checked_sub(2 * window) else { return false };
    let (before, latest) = totals[start..].split_at(window);
    (median(latest) / median(before) - 1.0).abs() < SETTLED
}
