//! A report as CSV, as a Chrome trace, and for github-action-benchmark.

use super::report::{Report, typed};
use crate::settings::KEY;
use anyhow::Result;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

const COUNTERS: [&str; 3] = ["primitives", "vertex_invocations", "fragment_invocations"];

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
        let varies =
            |key: &&String| self.runs.iter().any(|run| run.settings.get(*key) != self.runs[0].settings.get(*key));
        let keys = self.runs.iter().flat_map(|run| run.settings.keys()).filter(varies);
        let keys: BTreeSet<&str> =
            keys.map(String::as_str).filter(|key| ![KEY.style, KEY.size].contains(key)).collect();
        let fixed =
            ["run", "label", "device", "scene", "style", "size", "timing", "sample", "ms", "draws", "triangles"];
        csv.write_record(fixed.into_iter().chain(COUNTERS).chain(keys.iter().copied()).map(as_text))?;
        for (index, run) in self.runs.iter().enumerate() {
            let setting = |key: &str| match run.settings.get(key) {
                Some(Value::Number(number)) => number.to_string(),
                other => other.map(typed).as_deref().map(as_text).unwrap_or_default(),
            };
            let names = [&run.label, &self.device.name, &run.scene].map(|name| as_text(name));
            let (look, varied) =
                ([KEY.style, KEY.size].map(setting), Vec::from_iter(keys.iter().map(|key| setting(key))));
            for (name, timing) in run.all_series() {
                let work = run.work.get(&name);
                let counters = COUNTERS.map(|counter| work.and_then(|work| work.counters.get(counter)));
                for (round, time) in timing.by_round() {
                    let draws = work.map(|it| it.draws_by_frame.get(round).unwrap_or(&it.draws));
                    let triangles = work.map(|it| it.triangles_by_frame.get(round).unwrap_or(&it.triangles));
                    csv.serialize((index, &names, &look, &name, round, time, draws, triangles, counters, &varied))?;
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
            let by_round: BTreeMap<_, _> = run.ordered_timings().map(|(name, it)| (name, it.by_round())).collect();
            let is_queued = run.conditions.as_ref().is_some_and(|it| it.queued);
            for (at, &start) in run.cpu_starts_ms.iter().enumerate() {
                let length = |name: &str| by_round.get(name)?.get(&at).copied().map(nanoseconds);
                let (start, recording) = (nanoseconds(start), nanoseconds(run.record.samples_ms[at]));
                if !is_queued {
                    slice(1, "wall", start, length("wall").unwrap_or(recording));
                }
                slice(1, "record", start, recording);
                let mut gpu_clock = run.gpu_starts_ms.get(at).map_or(start + recording, |&start| nanoseconds(start));
                if let Some(frame) = length("frame") {
                    slice(
                        2,
                        "frame",
                        gpu_clock,
                        frame.max(run.passes().filter_map(|(name, _)| length(name)).sum()) + 2.0,
                    );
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
