//! Two reports, from separate runs, side by side.

use super::report::{Comparison, Report, Run, Verdict};
use super::statistics::unpaired_ratio;
use crate::gpu::DeviceKind;
use anyhow::{Result, ensure};
use std::collections::BTreeMap;

/// How far whole runs wander from each other, as a standard deviation. Software shares its processor with everything else.
const DRIFT_ON_HARDWARE: f64 = 0.01;
const DRIFT_IN_SOFTWARE: f64 = 0.04;

/// Something other than time that is not the same in two reports.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// What it is.
    pub what: String,
    /// In the baseline.
    pub base: String,
    /// In the new report.
    pub new: String,
}

/// What [`compare`] found.
#[derive(Clone, Debug)]
pub struct Verdicts {
    /// In device, driver, scene, settings and shaders.
    pub differences: Vec<Difference>,
    /// `baseline` is an index among the base report's runs, and `run` among the new one's.
    pub comparisons: Vec<Comparison>,
}

impl Verdicts {
    /// The significant slowdowns of more than `percent`.
    pub fn regressions(&self, percent: f64) -> impl Iterator<Item = &Comparison> {
        self.comparisons.iter().filter(move |it| it.verdict == Verdict::Slower && it.ratio > 1.0 + percent / 100.0)
    }
}

/// Compares the runs that have the same label, or the only two.
pub fn compare(base: &Report, new: &Report) -> Result<Verdicts> {
    let is_software = [base, new].iter().any(|report| report.device.kind == DeviceKind::Software);
    let drift = if is_software { DRIFT_IN_SOFTWARE } else { DRIFT_ON_HARDWARE };
    let mut verdicts =
        Verdicts { differences: differences(report_facts(base), report_facts(new)), comparisons: Vec::new() };
    let mut unmatched: Vec<(usize, &Run)> = base.runs.iter().enumerate().collect();
    for (index, run) in new.runs.iter().enumerate() {
        let are_only = base.runs.len() == 1 && new.runs.len() == 1;
        let Some(found) = unmatched.iter().position(|(_, old)| are_only || old.label == run.label) else { continue };
        let old = unmatched.remove(found);
        verdicts.comparisons.extend(Comparison::all(old, (index, run), |old, new| unpaired_ratio(old, new, drift)));
        for difference in differences(run_facts(old.1), run_facts(run)) {
            if !verdicts.differences.contains(&difference) {
                verdicts.differences.push(difference);
            }
        }
    }
    ensure!(!verdicts.comparisons.is_empty(), "the two reports have no run with the same label");
    Ok(verdicts)
}

fn report_facts(report: &Report) -> BTreeMap<String, String> {
    let device = &report.device;
    let facts = [
        ("device", &device.name),
        ("driver", &device.driver),
        ("layers", &device.layers.join(", ")),
        ("inkpass", &report.inkpass),
    ];
    let runs = report
        .runs
        .iter()
        .filter(|_| report.runs.len() > 1)
        .map(|run| (format!("run {}", run.label), "measured".into()));
    facts.into_iter().map(|(what, fact)| (what.into(), fact.clone())).chain(runs).collect()
}

fn run_facts(run: &Run) -> BTreeMap<String, String> {
    let scene = ("scene".into(), format!("{} ({} triangles)", run.scene, run.scene_triangles));
    let settings = run
        .settings
        .iter()
        .map(|(key, value)| (key.clone(), value.as_str().map_or_else(|| value.to_string(), str::to_owned)));
    let shaders = run.shaders.iter().map(|(name, hash)| (format!("shader {name}"), hash.chars().take(12).collect()));
    let timings = run.timings.keys().map(|name| (format!("timing {name}"), "measured".into()));
    [scene].into_iter().chain(settings).chain(shaders).chain(timings).collect()
}

fn differences(base: BTreeMap<String, String>, new: BTreeMap<String, String>) -> Vec<Difference> {
    let fact =
        |facts: &BTreeMap<String, String>, what: &str| facts.get(what).map_or("absent", String::as_str).to_owned();
    let all = base.keys().chain(new.keys().filter(|what| !base.contains_key(*what)));
    all.map(|what| Difference { what: what.clone(), base: fact(&base, what), new: fact(&new, what) })
        .filter(|it| it.base != it.new)
        .collect()
}
