//! Two reports, from separate runs, side by side.

use super::report::{Comparison, Report, Run, Timing, typed};
use super::statistics::{Ratio, median, unpaired_ratio};
use crate::gpu::DeviceKind;
use crate::settings::KEY;
use anyhow::{Result, ensure};
use std::collections::BTreeMap;

/// How far whole runs wander from each other, as a standard deviation, once each is set against its yardstick.
const DRIFT_LEFT: f64 = 0.007;
/// And with no yardstick. A processor is shared with everything else.
const DRIFT_ON_HARDWARE: f64 = 0.01;
const DRIFT_ON_A_CPU: f64 = 0.04;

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
    /// How much longer the yardstick took in the new report, as a ratio. The comparisons have that taken out.
    /// `None` if the reports are of different devices or drivers, or one has no such yardstick.
    pub yardstick_ratio: Option<f64>,
}

/// Compares the runs that have the same label, or the only two.
pub fn compare(base: &Report, new: &Report) -> Result<Verdicts> {
    let is_software = [base, new].iter().any(|report| report.device.kind == DeviceKind::Software);
    let is_one_device = (&base.device.name, &base.device.driver) == (&new.device.name, &new.device.driver);
    let (mut comparisons, mut of_runs, mut yardstick_ratio) = (Vec::new(), Vec::new(), None);
    let mut unmatched: Vec<(usize, &Run)> = base.runs.iter().enumerate().collect();
    for (index, run) in new.runs.iter().enumerate() {
        let are_only = base.runs.len() == 1 && new.runs.len() == 1;
        let Some(found) = unmatched.iter().position(|(_, old)| are_only || is_same_run(old, run)) else { continue };
        let old = unmatched.remove(found);
        let conditions = old.1.conditions.as_ref().zip(run.conditions.as_ref());
        let conditions = conditions.filter(|(old, new)| is_one_device && old.yardstick_id == new.yardstick_id);
        let yardsticks = |name: &str| Some([conditions?.0.yardstick_for(name)?, conditions?.1.yardstick_for(name)?]);
        yardstick_ratio = yardsticks("frame").map(|[old, new]| new.median_ms / old.median_ms).or(yardstick_ratio);
        let is_one_clip = old.1.is_moving() && step_of(base, old.1) == step_of(new, run);
        comparisons.extend(Comparison::all(old, (index, run), |name, timings| {
            let drift = if is_software || name == "wall" { DRIFT_ON_A_CPU } else { DRIFT_ON_HARDWARE };
            match yardsticks(name) {
                Some(yardsticks) => ratio_at_one_speed(timings, yardsticks),
                // What the clip shows in each round is the same in both, so it is no part of the noise.
                None if is_one_clip => Timing::ratio(timings).between_runs(drift, 0.0),
                None => unpaired_ratio(&timings[0].samples_ms, &timings[1].samples_ms, drift),
            }
        }));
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
    Ok(Verdicts { differences: all, comparisons, missing, yardstick_ratio })
}

/// The label of a run from a preset starts with its name, which an older report's lacks.
fn is_same_run(old: &Run, new: &Run) -> bool {
    let has_style_for_label = new.settings.get(KEY.style).is_some_and(|style| *style == old.label);
    let as_it_was = match new.label.strip_suffix(&old.label).and_then(|rest| rest.strip_suffix(' ')) {
        Some(preset) => !preset.contains('='),
        None => has_style_for_label && !new.label.contains('='),
    };
    old.label == new.label || (old.setup.is_none() && as_it_was)
}

/// The ratio of two timings, round by round, with each sample scaled by how its round's yardstick ran.
fn ratio_at_one_speed(timings: [&Timing; 2], yardsticks: [&Timing; 2]) -> Ratio {
    let usual = |timing: &Timing| median(&timing.samples_ms).max(1e-6);
    let [old_yardstick, new_yardstick] = yardsticks.map(usual);
    // As much of a pass as the yardstick also does follows it. The rest may follow it fully, or not at all.
    let unsure = 0.5 - 0.5 * (old_yardstick / usual(timings[0])).min(1.0);
    let scaled = |side: usize| {
        let (own, yardstick) = (timings[side].by_round(), yardsticks[side].by_round());
        let sample = |round: usize| {
            let slowness = yardstick.get(&round)?.max(1e-6) / old_yardstick;
            Some(own.get(&round)? / slowness.powf(1.0 - unsure))
        };
        Timing::of_rounds((0..own.len() + timings[side].gaps.len()).map(sample).collect())
    };
    let change_in_speed = (new_yardstick / old_yardstick).ln().abs();
    Timing::ratio([&scaled(0), &scaled(1)]).between_runs(DRIFT_LEFT, unsure * change_in_speed)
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
        ("--step".into(), step_of(report, run)),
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

/// An older report has it only in its command line.
fn step_of(report: &Report, run: &Run) -> String {
    let mut words = report.command.iter().flat_map(|word| word.split('=')).skip_while(|word| *word != "--step");
    run.used.get("step").map_or_else(|| words.nth(1).and_then(|it| it.parse().ok()).unwrap_or(0.0).to_string(), typed)
}

fn differences([base, new]: [BTreeMap<String, String>; 2]) -> Vec<Difference> {
    let fact =
        |facts: &BTreeMap<String, String>, what: &str| facts.get(what).map_or("absent", String::as_str).to_owned();
    let all = base.keys().chain(new.keys().filter(|what| !base.contains_key(*what)));
    all.map(|what| Difference { what: what.clone(), base: fact(&base, what), new: fact(&new, what) })
        .filter(|it| it.base != it.new)
        .collect()
}
