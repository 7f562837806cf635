//! Two reports, from separate runs, side by side.

use super::report::{Comparison, Report, Run, Verdict, typed};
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
    /// The labels of the base report's runs that the new one lacks.
    pub missing: Vec<String>,
}

impl Verdicts {
    /// The slowdowns of more than `percent` that are significant, or have too few samples to be ruled out.
    pub fn regressions(&self, percent: f64) -> impl Iterator<Item = &Comparison> {
        let is_over = move |it: &&Comparison| it.ratio > 1.0 + percent / 100.0;
        self.comparisons.iter().filter(is_over).filter(|it| it.verdict == Verdict::Slower || it.interval.is_none())
    }
}

/// Compares the runs that have the same label, or the only two.
pub fn compare(base: &Report, new: &Report) -> Result<Verdicts> {
    let is_software = [base, new].iter().any(|report| report.device.kind == DeviceKind::Software);
    let drift = if is_software { DRIFT_IN_SOFTWARE } else { DRIFT_ON_HARDWARE };
    let (mut comparisons, mut of_runs) = (Vec::new(), Vec::new());
    let mut unmatched: Vec<(usize, &Run)> = base.runs.iter().enumerate().collect();
    for (index, run) in new.runs.iter().enumerate() {
        let are_only = base.runs.len() == 1 && new.runs.len() == 1;
        let Some(found) = unmatched.iter().position(|(_, old)| are_only || old.label == run.label) else { continue };
        let old = unmatched.remove(found);
        comparisons.extend(Comparison::all(old, (index, run), |old, new| unpaired_ratio(old, new, drift)));
        let with_details = !old.1.used.is_empty() && !run.used.is_empty();
        let facts = [(base, old.1), (new, run)].map(|(report, run)| run_facts(report, run, with_details));
        of_runs.push((&run.label, differences(facts)));
    }
    ensure!(!comparisons.is_empty(), "the two reports have no run with the same label");

    let mut all = differences([base, new].map(report_facts));
    for (label, found) in &of_runs {
        for difference in found {
            if !of_runs.iter().all(|(_, others)| others.contains(difference)) {
                all.push(Difference { what: format!("{} of {label}", difference.what), ..difference.clone() });
            } else if !all.contains(difference) {
                all.push(difference.clone());
            }
        }
    }
    let missing = unmatched.into_iter().map(|(_, run)| run.label.clone()).collect();
    Ok(Verdicts { differences: all, comparisons, missing })
}

fn report_facts(report: &Report) -> BTreeMap<String, String> {
    let device = &report.device;
    let facts = [
        ("device", &device.name),
        ("driver", &device.driver),
        ("layers", &device.layers.join(", ")),
        ("inkpass", &report.inkpass),
    ];
    let runs = report.runs.iter().map(|run| (format!("run {}", run.label), "measured".into()));
    facts.into_iter().map(|(what, fact)| (what.into(), fact.clone())).chain(runs).collect()
}

/// Every name but a setting's has a space or a dash in it, so that no setting can take its place.
/// Reports from before `used` and `scene_hash` can be compared only without those details.
fn run_facts(report: &Report, run: &Run, with_details: bool) -> BTreeMap<String, String> {
    let short = |hash: &str| hash.chars().take(12).collect::<String>();
    let mut facts = BTreeMap::from([
        ("the input".into(), format!("{} ({} triangles)", run.scene, run.scene_triangles)),
        ("triangles drawn".into(), run.triangles_drawn().to_string()),
        ("--step".into(), run.used.get("step").map_or_else(|| step_in(&report.command), typed)),
    ]);
    facts.extend(run.settings.iter().map(|(key, value)| (key.clone(), typed(value))));
    facts.extend(run.shaders.iter().map(|(name, hash)| (format!("shader {name}"), short(hash))));
    facts.extend(run.timings.keys().map(|name| (format!("timing {name}"), "measured".into())));
    if with_details {
        facts.insert("the input's hash".into(), short(&run.scene_hash));
        let resolved = run.used.iter().filter(|(key, value)| run.settings.get(*key).is_some_and(|set| set != *value));
        facts.extend(
            resolved.map(|(key, value)| (key.clone(), format!("{} ({})", typed(&run.settings[key]), typed(value)))),
        );
    }
    facts
}

/// The step of a report that has it only in its command line.
fn step_in(command: &[String]) -> String {
    let mut words = command.iter().flat_map(|word| word.split('=')).skip_while(|word| *word != "--step");
    words.nth(1).and_then(|step| step.parse::<f64>().ok()).unwrap_or(0.0).to_string()
}

fn differences([base, new]: [BTreeMap<String, String>; 2]) -> Vec<Difference> {
    let fact =
        |facts: &BTreeMap<String, String>, what: &str| facts.get(what).map_or("absent", String::as_str).to_owned();
    let all = base.keys().chain(new.keys().filter(|what| !base.contains_key(*what)));
    all.map(|what| Difference { what: what.clone(), base: fact(&base, what), new: fact(&new, what) })
        .filter(|it| it.base != it.new)
        .collect()
}
