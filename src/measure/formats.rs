//! A report as CSV, as a Chrome trace, and for github-action-benchmark.

use super::report::Report;
use crate::settings::KEY;
use anyhow::Result;
use serde_json::{Value, json};

/// Keeps a spreadsheet from taking a name for a formula.
fn as_text(name: &str) -> String {
    if name.trim_start().starts_with(['=', '+', '-', '@']) || name.starts_with(['\t', '\r']) {
        format!("'{name}")
    } else {
        name.into()
    }
}

impl Report {
    /// One row for each sample.
    pub fn to_csv(&self) -> Result<Vec<u8>> {
        let mut csv = csv::Writer::from_writer(Vec::new());
        csv.write_record(["run", "label", "device", "scene", "style", "size", "timing", "sample", "ms"])?;
        for (index, run) in self.runs.iter().enumerate() {
            let setting = |key: &str| run.settings.get(key).and_then(Value::as_str).unwrap_or_default();
            let names = [&run.label, &self.device.name, &run.scene, setting(KEY.style), setting(KEY.size)].map(as_text);
            for (name, timing) in run.all_series() {
                for (sample, time) in timing.samples_ms.iter().enumerate() {
                    csv.serialize((index, &names, &name, sample, time))?;
                }
            }
        }
        Ok(csv.into_inner()?)
    }

    /// The Trace Event format, which Perfetto opens: one track for the CPU and one for the GPU.
    pub fn to_trace(&self) -> Value {
        let is_calibrated = self.runs.iter().all(|run| !run.gpu_starts_ms.is_empty());
        let gpu_track = if is_calibrated { "GPU" } else { "GPU (not calibrated: placed at submission)" };
        let label = |kind: &str, track: u32, name: &str| json!({ "ph": "M", "name": kind, "pid": 1, "tid": track, "args": { "name": name } });
        let mut events = vec![
            label("process_name", 1, &format!("inkpass on {}", self.device.name)),
            label("thread_name", 1, "CPU"),
            label("thread_name", 2, gpu_track),
        ];
        for run in &self.runs {
            // Whole nanoseconds, so that rounding cannot push a pass outside its frame.
            let nanoseconds = |ms: f64| (ms * 1e6).round();
            let mut slice = |track: u32, name: &str, start: f64, length: f64| {
                events.push(json!({ "ph": "X", "name": name, "pid": 1, "tid": track, "ts": start / 1e3, "dur": length / 1e3, "args": { "run": run.label } }));
            };
            for (at, &start) in run.cpu_starts_ms.iter().enumerate() {
                let length = |name: &str| run.timings.get(name).map(|timing| nanoseconds(timing.samples_ms[at]));
                let (start, recording) = (nanoseconds(start), nanoseconds(run.record.samples_ms[at]));
                slice(1, "wall", start, length("wall").unwrap_or(recording));
                slice(1, "record", start, recording);
                let mut gpu_clock = run.gpu_starts_ms.get(at).map_or(start + recording, |&start| nanoseconds(start));
                if let Some(frame) = length("frame") {
                    slice(2, "frame", gpu_clock, frame + 2.0);
                }
                for (name, length) in run.passes().filter_map(|(name, _)| Some((name, length(name)?))) {
                    slice(2, name, gpu_clock + 1.0, (length - 1.0).max(0.0));
                    gpu_clock += length;
                }
            }
        }
        json!({ "traceEvents": events, "displayTimeUnit": "ms" })
    }

    /// The `customSmallerIsBetter` format of github-action-benchmark.
    pub fn to_github_benchmark(&self) -> Value {
        let entries =
            self.runs.iter().flat_map(|run| run.ordered_timings().map(move |(name, timing)| (run, name, timing)));
        entries
            .map(|(run, name, timing)| {
                let extra = format!("{} on {}", run.scene, self.device);
                let name = format!("{} / {name}", run.label);
                let mut entry = json!({ "name": name, "unit": "ms", "value": timing.median_ms, "extra": extra });
                if let Some([low, high]) = timing.interval_ms {
                    entry["range"] = format!("± {:.4}", 0.5 * (high - low)).into();
                }
                entry
            })
            .collect()
    }
}
