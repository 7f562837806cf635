//! From frames to a report's runs, fits and warnings.

use super::report::{FORMAT, Fit, Report, Run, Timing, Work};
use super::statistics::{CONFIDENCE, drift, fit_line, median, timer_step_ns};
use crate::files::{sha256, sha256_of_file};
use crate::gpu::{DeviceKind, Gpu};
use crate::param::Value;
use crate::render::{Frame, Look, PassReport};
use crate::scene::Scene;
use crate::settings::KEY;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

const WORRYING_DRIFT: f64 = 0.05;
/// A time of fewer steps of the timer than this is too coarse to compare.
const FEWEST_TIMER_STEPS: f64 = 20.0;

/// What was collected for one variant.
#[derive(Clone, Default)]
pub struct Samples {
    pub frames: Vec<Frame>,
    pub free_running: Vec<Frame>,
    pub counted: Vec<PassReport>,
    pub warm_up: usize,
    pub rejected: usize,
    /// Seconds of animation from one frame to the next.
    pub step: f32,
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

/// Each timing's samples. What the device could not time is absent, and never filled in from the CPU's clock.
pub fn series(frames: &[Frame]) -> BTreeMap<&'static str, Vec<f64>> {
    let mut series: BTreeMap<_, Vec<f64>> = BTreeMap::new();
    for frame in frames {
        let passes = frame.passes.iter().map(|pass| (pass.name, pass.gpu_time));
        for (name, time) in passes.chain([("frame", frame.gpu_time), ("wall", Some(frame.wall_time))]) {
            if let Some(time) = time {
                series.entry(name).or_default().push(milliseconds(time));
            }
        }
    }
    series
}

/// One hash over the contents of a scene's files, so that a model that was edited in place is told apart.
pub fn scene_hash(scene: &Scene) -> String {
    let hashes: Vec<String> = scene.files().map(|path| sha256_of_file(path).unwrap_or_default()).collect();
    if hashes.len() > 1 { sha256(hashes.concat().as_bytes()) } else { hashes.concat() }
}

pub fn run(label: &str, look: &Look, samples: &Samples, on_clock: impl Fn(Instant) -> f64) -> Run {
    let timings =
        |frames: &[Frame]| series(frames).into_iter().map(|(name, times)| (name.into(), Timing::of(times))).collect();
    let (scene, frames) = (look.scene(), &samples.frames);
    let [width, height] = look.size();
    let mut settings: serde_json::Map<_, _> =
        look.settings().entries().into_iter().map(|(key, value)| (key, value.to_json())).collect();
    settings.insert(KEY.size.into(), format!("{width}x{height}").into());
    settings.insert(KEY.msaa.into(), look.resources.config.samples.into());
    let work = |pass: &PassReport| {
        let counted = samples.counted.iter().filter(|counted| counted.name == pass.name);
        let counters =
            counted.flat_map(|counted| &counted.counters).map(|&(name, count)| (name.into(), count)).collect();
        let typical = |count: fn(&PassReport) -> u64| {
            let passes = frames.iter().flat_map(|frame| &frame.passes).filter(|other| other.name == pass.name);
            median(&passes.map(|pass| count(pass) as f64).collect::<Vec<_>>()) as u64
        };
        (pass.name.into(), Work { draws: typical(|it| it.draws), triangles: typical(|it| it.triangles), counters })
    };
    let used = look.used_values().into_iter().chain([("step", Value::Float(samples.step))]);
    Run {
        label: label.into(),
        scene: scene.name.clone(),
        scene_triangles: scene.triangles(),
        pixels: u64::from(width) * u64::from(height),
        scene_hash: String::new(),
        settings,
        used: used.map(|(key, value)| (key.into(), value.to_json())).collect(),
        shaders: look
            .modules()
            .into_iter()
            .map(|(name, words)| (name.into(), sha256(bytemuck::cast_slice(words))))
            .collect(),
        timings: timings(frames),
        free_running: timings(&samples.free_running),
        record: Timing::of(frames.iter().map(|frame| milliseconds(frame.record_time)).collect()),
        work: frames[0].passes.iter().map(work).collect(),
        warm_up_frames: samples.warm_up,
        rejected_frames: samples.rejected,
        cpu_starts_ms: frames.iter().map(|frame| on_clock(frame.start)).collect(),
        gpu_starts_ms: frames
            .iter()
            .map(|frame| frame.gpu_start.map(&on_clock))
            .collect::<Option<_>>()
            .unwrap_or_default(),
    }
}

impl Report {
    /// Fills in what follows from the runs.
    pub(super) fn conclude(&mut self, gpu: &Gpu) {
        (self.format, self.confidence) = (FORMAT, CONFIDENCE);
        (self.inkpass, self.device) = (env!("CARGO_PKG_VERSION").into(), gpu.info().clone());
        self.fits = self.fit_sizes();
        self.warnings = [gpu.notes().to_vec(), self.doubts()].concat();
    }

    fn fit_sizes(&self) -> Vec<Fit> {
        let alike = |a: &Run, b: &Run| {
            a.scene == b.scene
                && a.settings.iter().all(|(key, value)| key == KEY.size || b.settings.get(key) == Some(value))
        };
        let mut fits = Vec::new();
        for (first, run) in self.runs.iter().enumerate() {
            let runs: Vec<usize> = (0..self.runs.len()).filter(|&other| alike(run, &self.runs[other])).collect();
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

    fn doubts(&self) -> Vec<String> {
        let device = &self.device;
        let frames = || self.runs.iter().filter_map(|run| run.timings.get("frame"));
        let passes = || self.runs.iter().flat_map(Run::passes);
        let worst_drift =
            frames().map(|timing| drift(&timing.samples_ms)).max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0);
        let step_ns =
            timer_step_ns(passes().flat_map(|(_, timing)| &timing.samples_ms)).max(device.timestamp_period_ns.into());
        let coarse = passes().find(|(_, timing)| timing.median_ms * 1e6 < FEWEST_TIMER_STEPS * step_ns);
        let fewest = self.runs.iter().map(|run| run.cpu_starts_ms.len()).min().unwrap_or(0);
        let rejected: usize = self.runs.iter().map(|run| run.rejected_frames).sum();
        let doubts = [
            (device.kind == DeviceKind::Software)
                .then(|| "this is a software device: its times are a CPU's, and do not predict a GPU's".into()),
            (device.timestamp_bits == 0).then(|| {
                "this device has no timestamps, so there are no GPU times: only wall, on the CPU's clock".into()
            }),
            device
                .layers
                .iter()
                .any(|layer| layer.contains("validation"))
                .then(|| "the validation layer is on, and slows every call".into()),
            cfg!(debug_assertions).then(|| "this is a debug build, so wall and record are too long".into()),
            (worst_drift.abs() > WORRYING_DRIFT).then(|| {
                format!("frame time drifted by {:+.0}% during the run: throttling, or other load", 100.0 * worst_drift)
            }),
            coarse.map(|(name, _)| {
                format!("the {name} pass is near the timer's resolution of {step_ns:.0} ns; use a larger size or model")
            }),
            (fewest < 10).then(|| {
                format!("with only {fewest} frames, the percentiles are rough, and intervals are wide or absent")
            }),
            (rejected > 0).then(|| format!("{rejected} frames were rejected for impossible timestamps")),
        ];
        doubts.into_iter().flatten().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_timestamps_only_the_cpu_clock_is_reported_and_the_report_says_so() {
        let passes = vec![PassReport { name: "main", ..Default::default() }];
        let time = Duration::from_millis(3);
        let frame = Frame {
            passes,
            gpu_time: None,
            gpu_start: None,
            start: Instant::now(),
            record_time: time,
            wall_time: time,
        };
        assert_eq!(series(&[frame]).into_keys().collect::<Vec<_>>(), ["wall"]);
        assert!(Report::default().doubts().iter().any(|doubt| doubt.contains("no timestamps")));
    }

    #[test]
    fn a_coarse_timer_and_drift_are_noticed() {
        let series = |time: fn(u32) -> f64| Timing::of((0..60).map(time).collect());
        let timings = [
            ("main".into(), series(|at| 0.001024 * f64::from(3 + at % 2))),
            ("frame".into(), series(|at| 1.0 + f64::from(at) / 200.0)),
        ];
        let doubts = Report { runs: vec![Run { timings: timings.into(), ..Default::default() }], ..Default::default() }
            .doubts()
            .join("\n");
        assert!(doubts.contains("resolution of 1024 ns") && doubts.contains("drifted by +19%"), "{doubts}");
    }
}
