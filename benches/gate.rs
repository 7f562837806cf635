//! How often verdicts are right, on real frames: `cargo bench --bench gate -- [vs] [compare]`.

use anyhow::Result;
use inkpass::measure::{Later, Outcome, Report, Schedule, Variant, Verdict};
use inkpass::{BuiltIn, Gpu, GpuOptions, Recipe, Renderer, Scene};
use std::time::Duration;

/// Its cost in the main pass follows `steps`, and no other pass changes.
const BUSY_STYLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/busy.glsl");
const STEPS: f64 = 100.0;
const SEPARATE_RUNS: usize = 12;

/// Opens the device anew, as a separate run would, and measures each count of steps against the first.
fn measure(steps: &[f64], seconds: u64) -> Result<Report> {
    let mut renderer = Renderer::new(&Gpu::open(&GpuOptions::default())?, Scene::built_in(BuiltIn::Reference))?;
    let recipe = Recipe::new().set("size", "640x360").set("shadow.size", 1024).set("style", BUSY_STYLE);
    let variant = |(at, steps): (usize, &f64)| {
        let look = renderer.look(&recipe.clone().set("steps", steps.round()).resolve()?)?;
        Ok(Variant { label: String::new(), look, baseline: (at > 0).then_some(0) })
    };
    let variants: Vec<Variant> = steps.iter().enumerate().map(variant).collect::<Result<_>>()?;
    let (mut report, time_limit) = (Report::default(), Duration::from_secs(seconds));
    report.measure(&mut renderer, &variants, Schedule { frames: None, time_limit, step: None }, &|_| {})?;
    Ok(report)
}

fn main_pass(report: &Report) -> (f64, Verdict) {
    report.comparisons.iter().find(|it| it.timing == "main").map_or((1.0, Verdict::Same), |it| (it.ratio, it.verdict))
}

fn count(trials: usize, mut trial: impl FnMut() -> Result<bool>) -> Result<String> {
    let hits: usize = (0..trials).map(|_| trial().map(usize::from)).sum::<Result<_>>()?;
    Ok(format!("{hits} of {trials}"))
}

fn within_one_run(slower: f64) -> Result<()> {
    let verdict = |steps: f64, seconds: u64| Ok::<_, anyhow::Error>(main_pass(&measure(&[STEPS, steps], seconds)?).1);
    let false_calls = count(100, || Ok(matches!(verdict(STEPS, 1)?, Verdict::Faster | Verdict::Slower)))?;
    println!("`--vs`: a variant against itself for a second, called faster or slower: {false_calls}");
    println!(
        "`--vs`: a main pass 3% slower, found within 8 s: {}",
        count(10, || Ok(verdict(slower, 8)? == Verdict::Slower))?
    );
    Ok(())
}

/// Every run as it is against every other, and every slower run against each of those.
fn across_runs(slower: f64) -> Result<()> {
    let pair = |_| Ok([(String::new(), measure(&[STEPS], 8)?), (String::new(), measure(&[slower], 8)?)]);
    let pairs: Vec<_> = (0..SEPARATE_RUNS).map(pair).collect::<Result<_>>()?;
    for (side, title) in ["no change", "a main pass 10% slower"].into_iter().enumerate() {
        let mut outcomes = Vec::new();
        for (base, new) in pairs.iter().flat_map(|base| pairs.iter().map(|new| (&base[0], &new[side]))) {
            if !std::ptr::eq(base, new) {
                outcomes.extend(Later::new(base, new, 5.0)?.findings.iter().map(|it| it.outcome).max());
            }
        }
        let [failed, undecided] =
            [Outcome::Failed, Outcome::Undecided].map(|kind| outcomes.iter().filter(|it| **it == kind).count());
        println!("`compare`: {title}: {failed} of {} failed, and {undecided} were undecided", outcomes.len());
    }
    Ok(())
}

fn main() -> Result<()> {
    let chosen: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    let is_chosen = |name: &str| chosen.is_empty() || chosen.iter().any(|word| word == name);
    let per_step = (main_pass(&measure(&[STEPS, 2.0 * STEPS], 8)?).0 - 1.0) / STEPS;
    let [by_3, by_10] = [0.03, 0.1].map(|share| STEPS + share / per_step);
    let planted = measure(&[STEPS, by_10], 16)?;
    println!("{}; the 10% measures {:.3} within one run", planted.device, main_pass(&planted).0);
    if is_chosen("vs") {
        within_one_run(by_3)?;
    }
    if is_chosen("compare") {
        across_runs(by_10)?;
    }
    Ok(())
}
