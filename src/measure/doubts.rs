//! Reasons to doubt a report's numbers.

use super::report::{Report, Run};
use super::statistics::{drift, timer_step_ms};
use crate::gpu::DeviceKind;

const WORRYING_DRIFT: f64 = 0.05;
/// A time of fewer steps of the timer than this is coarse.
const FEWEST_TIMER_STEPS: f64 = 20.0;
/// Below this, a GPU may lower its clocks.
const LEAST_BUSY_SHARE: f64 = 0.9;

impl Report {
    pub(super) fn doubts(&self) -> Vec<String> {
        let device = &self.device;
        let conditions = || self.runs.iter().filter_map(|run| run.conditions.as_ref());
        let passes = || self.runs.iter().flat_map(Run::passes);
        let drifts = conditions().filter_map(|it| Some(drift(&it.yardstick_for("frame")?.samples_ms)));
        let worst_drift = drifts.max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0);
        let least_busy = conditions().filter(|it| it.queued).filter_map(|it| it.busy_share).fold(1.0, f64::min);
        let all_times: Vec<f64> = passes().flat_map(|(_, timing)| timing.samples_ms.clone()).collect();
        let step_ns = (1e6 * timer_step_ms(&all_times)).max(device.timestamp_period_ns.into());
        let coarse = passes().find(|(_, timing)| timing.median_ms * 1e6 < FEWEST_TIMER_STEPS * step_ns);
        let fewest = self.runs.iter().map(|run| run.cpu_starts_ms.len()).min().unwrap_or(0);
        let rejected: usize = self.runs.iter().map(|run| run.rejected_frames).sum();
        let lacks_gpu_times =
            device.timestamp_bits == 0 || self.runs.iter().any(|it| !it.timings.contains_key("frame"));
        let doubts = [
            (device.kind == DeviceKind::Software)
                .then(|| "this is a software device: its times are a CPU's, and do not predict a GPU's".into()),
            lacks_gpu_times.then(|| {
                "this device has no timestamps that can be trusted, so there is only wall, on the CPU's clock".into()
            }),
            (device.layers.iter().any(|layer| layer.contains("validation")))
                .then(|| "the validation layer is on, and slows every call".into()),
            cfg!(debug_assertions).then(|| "this is a debug build, so wall and record are too long".into()),
            (worst_drift.abs() > WORRYING_DRIFT).then(|| {
                format!(
                    "the yardstick drifted by {:+.0}% during the run: throttling, or other load",
                    100.0 * worst_drift
                )
            }),
            (least_busy < LEAST_BUSY_SHARE).then(|| {
                format!("the GPU was busy only {:.0}% of the time, so its clocks may have been low", 100.0 * least_busy)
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
