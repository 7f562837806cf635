//! Measures variants, and turns their frames into a report's runs.

use super::report::{Comparison, Conditions, FORMAT, Fit, Report, Run, Setup, Timing, Work, WorstFrame, now};
use super::samples::{Samples, milliseconds};
use super::sampling::{Schedule, Variant, sample};
use super::statistics::{CONFIDENCE, fit_line, median};
use super::yardstick::{empty_pass_ms, yardstick, yardstick_id};
use crate::files::{sha256, sha256_of_file};
use crate::gpu::Gpu;
use crate::param::Value;
use crate::render::{Frame, Look, PassReport, Renderer};
use crate::scene::Scene;
use crate::settings::KEY;
use anyhow::{Context, Result};
use std::collections::{BTreeMap, HashSet};
use std::time::{Duration, Instant};

/// This many of a clip's slowest frames are drawn again, each this many times, to tell the worst from a stall.
const SUSPECTS: usize = 4;
const REDRAWS: usize = 3;

impl Report {
    /// Measures some variants of one scene, interleaved, and adds them. `progress` is told the share that is done.
    pub fn measure(
        &mut self,
        renderer: &mut Renderer,
        variants: &[Variant],
        schedule: Schedule,
        progress: &dyn Fn(f64),
    ) -> Result<()> {
        let (scene_hash, gpu) = (scene_hash(renderer.scene()), renderer.gpu().clone());
        let yardstick = yardstick(renderer, &variants.first().context("there is nothing to measure")?.look)?;
        let start = Instant::now();
        let sampled = sample(renderer, variants, schedule, Some(&yardstick), progress)?;
        let of_yardstick = &sampled.variants[variants.len()];
        let triangles = of_yardstick.frames[0].passes.iter().map(|pass| pass.triangles).sum();
        let conditions = Conditions {
            queued: of_yardstick.alone.is_some(),
            busy_share: sampled.busy_share,
            empty_pass_ms: sampled.busy_share.map(|_| empty_pass_ms(&gpu)).transpose()?,
            yardstick: of_yardstick.timings(),
            yardstick_id: yardstick_id(&yardstick, &scene_hash, triangles),
        };

        let first = self.runs.len();
        // Runs that were measured one after another follow each other on the trace's clock.
        let ends = self.runs.iter().filter_map(|run| Some(run.cpu_starts_ms.last()? + run.timings["wall"].p99_ms));
        let offset = ends.fold(0.0, f64::max);
        let on_clock = |instant: Instant| offset + milliseconds(instant.saturating_duration_since(start));
        for (Variant { label, look, .. }, samples) in variants.iter().zip(&sampled.variants) {
            let mut run = run(look, schedule.step_for(look), samples, on_clock);
            (run.label, run.scene_hash) = (label.clone(), scene_hash.clone());
            run.warm_up_frames = sampled.warm_up_rounds;
            let untimed = samples.frames.iter().filter(|it| it.gpu_time.is_none());
            run.rejected_frames = if gpu.info().timestamp_bits > 0 { untimed.count() } else { 0 };
            run.conditions = Some(conditions.clone());
            run.worst_frame = run.is_moving().then(|| worst_frame(renderer, look, schedule, &run)).transpose()?;
            let share_played = samples.frames.len() as f32 / schedule.rounds_in_clip(look) as f32;
            if share_played < 1.0 {
                let (played, whole) = (share_played * look.duration(), look.duration());
                let warning = format!(
                    "only {played:.2} s of the clip's {whole:.2} were drawn; raise --step, or sample for longer"
                );
                self.warnings.push(warning);
            }
            self.runs.push(run);
        }
        for (run, baseline) in (first..).zip(variants).filter_map(|(run, it)| Some((run, first + it.baseline?))) {
            let ratio_of = |_: &str, both: [&Timing; 2]| Timing::ratio(both);
            self.comparisons.extend(Comparison::all(
                (baseline, &self.runs[baseline]),
                (run, &self.runs[run]),
                ratio_of,
            ));
        }
        self.conclude(&gpu);
        Ok(())
    }

    /// Fills in what follows from the runs.
    fn conclude(&mut self, gpu: &Gpu) {
        (self.format, self.confidence) = (FORMAT, CONFIDENCE);
        (self.inkpass, self.device) = (env!("CARGO_PKG_VERSION").into(), gpu.info().clone());
        self.fits = self.fit_sizes();
        self.date = now();
        let mut known = HashSet::new();
        self.warnings = [gpu.notes(), &self.doubts(), &self.warnings].concat();
        self.warnings.retain(|warning| known.insert(warning.clone()));
    }

    fn fit_sizes(&self) -> Vec<Fit> {
        let mut fits = Vec::new();
        for (first, run) in self.runs.iter().enumerate() {
            let runs: Vec<usize> = (0..self.runs.len()).filter(|&at| run.is_like(&self.runs[at], KEY.size)).collect();
            for (name, _) in run.ordered_timings().filter(|_| runs[0] == first) {
                let point =
                    |&at: &usize| Some((self.runs[at].pixels as f64 / 1e6, self.runs[at].timings.get(name)?.median_ms));
                let line = fit_line(&runs.iter().filter_map(point).collect::<Vec<_>>());
                fits.extend(line.map(|(fixed_ms, ms_per_megapixel)| Fit {
                    runs: runs.clone(),
                    timing: name.into(),
                    fixed_ms,
                    ms_per_megapixel,
                }));
            }
        }
        fits
    }
}

fn worst_frame(renderer: &mut Renderer, look: &Look, schedule: Schedule, run: &Run) -> Result<WorstFrame> {
    let mut slowest: Vec<(usize, f64)> = run.whole_frame().into_iter().flat_map(|(_, it)| it.by_round()).collect();
    slowest.sort_by(|a, b| b.1.total_cmp(&a.1));
    let suspect = |&(round, _): &(usize, f64)| Variant::of(schedule.in_round(look, round));
    let suspects: Vec<Variant> = slowest.iter().take(SUSPECTS).map(suspect).collect();
    let again = Schedule { frames: Some(REDRAWS), time_limit: Duration::ZERO, step: Some(0.0) };
    let redrawn = sample(renderer, &suspects, again, None, &|_| {})?;
    let frames = suspects.iter().zip(&redrawn.variants).map(|(variant, samples)| WorstFrame {
        time: variant.look.params.animation.time,
        ms: samples.timings().into_iter().map(|(name, timing)| (name, timing.median_ms)).collect(),
        triangles: samples.frames[0].passes.iter().map(|pass| pass.triangles).sum(),
        command: String::new(),
    });
    let whole = |frame: &WorstFrame| *frame.ms.get("frame").unwrap_or(&frame.ms["wall"]);
    Ok(frames.max_by(|a, b| whole(a).total_cmp(&whole(b))).unwrap_or_default())
}

/// One hash over the contents of a scene's files, so that a model that was edited in place is told apart.
fn scene_hash(scene: &Scene) -> String {
    let hashes: Vec<String> = scene.files().map(|path| sha256_of_file(path).unwrap_or_default()).collect();
    if hashes.len() > 1 { sha256(hashes.concat().as_bytes()) } else { hashes.concat() }
}

fn work(name: &str, samples: &Samples, is_moving: bool) -> Work {
    fn own<'a>(frames: &'a [Frame], name: &'a str) -> impl Iterator<Item = &'a PassReport> {
        frames.iter().flat_map(|frame| &frame.passes).filter(move |pass| pass.name == name)
    }
    let typical = |counts: &[u64]| median(&Vec::from_iter(counts.iter().map(|&count| count as f64))) as u64;
    let mut counters: BTreeMap<&str, Vec<u64>> = BTreeMap::new();
    for &(counter, count) in own(&samples.counted, name).flat_map(|pass| &pass.counters) {
        counters.entry(counter).or_default().push(count);
    }
    let (draws, triangles): (Vec<u64>, Vec<u64>) =
        own(&samples.frames, name).map(|it| (it.draws, it.triangles)).unzip();
    Work {
        draws: typical(&draws),
        triangles: typical(&triangles),
        counters: counters.into_iter().map(|(counter, counts)| (counter.into(), typical(&counts))).collect(),
        draws_by_frame: if is_moving { draws } else { Vec::new() },
        triangles_by_frame: if is_moving { triangles } else { Vec::new() },
    }
}

fn run(look: &Look, step: f32, samples: &Samples, on_clock: impl Fn(Instant) -> f64) -> Run {
    let (scene, frames) = (look.scene(), &samples.frames);
    let [width, height] = look.size();
    let mut settings: serde_json::Map<_, _> =
        look.settings().entries().into_iter().map(|(key, value)| (key, value.to_json())).collect();
    settings.insert(KEY.size.into(), format!("{width}x{height}").into());
    settings.insert(KEY.msaa.into(), look.resources.config.samples.into());
    let used = look.used_values().into_iter().chain([("step", Value::Float(step))]);
    let ((pipelines, build_time), [scene_bytes, attachment_bytes]) = (look.pipelines(), look.memory_bytes());
    let [pipelines_ms, first_frame_ms] = [build_time, samples.counted[0].wall_time].map(milliseconds);
    Run {
        scene: scene.name.clone(),
        scene_triangles: scene.triangles(),
        pixels: u64::from(width) * u64::from(height),
        settings,
        used: used.map(|(key, value)| (key.into(), value.to_json())).collect(),
        shaders: look.shader_hashes(),
        timings: samples.timings(),
        free_running: samples.free_running_timings(),
        record: Timing::of(frames.iter().map(|frame| milliseconds(frame.record_time)).collect()),
        work: frames[0].passes.iter().map(|pass| (pass.name.into(), work(pass.name, samples, step > 0.0))).collect(),
        setup: Some(Setup { pipelines, pipelines_ms, first_frame_ms, scene_bytes, attachment_bytes }),
        cpu_starts_ms: frames.iter().map(|frame| on_clock(frame.start)).collect(),
        gpu_starts_ms: frames
            .iter()
            .map(|frame| frame.gpu_start.map(&on_clock))
            .collect::<Option<_>>()
            .unwrap_or_default(),
        ..Run::default()
    }
}
