//! Checks the timestamps: `cargo bench --bench timing_truth -- [MODEL]`.
//!
//! Each pass's time should match that pass submitted alone and timed by its fence, and work added to one pass
//! should show there and nowhere else. It exits with 1 if either fails.

use anyhow::{Result, ensure};
use inkpass::measure::statistics::{median, paired_ratio};
use inkpass::{BuiltIn, Gpu, GpuOptions, Look, Probe, Recipe, Renderer, Scene};

const ROUNDS: usize = 100;
/// A fence also times the submission and the wake-up.
const FENCE_OVERHEAD_MS: f64 = 0.25;
const FENCE_TOLERANCE: f64 = 0.1;
/// The pass with the planted work must grow by this much, and the others by less.
const LEAST_GROWTH: f64 = 0.15;

/// Each pass's name, and its milliseconds in each of two variants.
type Times = Vec<(&'static str, [Vec<f64>; 2])>;

fn interleave(renderer: &mut Renderer, variants: [(&Look, Probe); 2]) -> Result<Times> {
    // The first frame of each may upload the pose, or compile.
    renderer.draw(variants[0].0, variants[0].1)?;
    let passes = renderer.draw(variants[1].0, variants[1].1)?.passes;
    let mut times: Times = passes.iter().map(|pass| (pass.name, Default::default())).collect();
    for variant in (0..ROUNDS).flat_map(|round| [round % 2, 1 - round % 2]) {
        let frame = renderer.draw(variants[variant].0, variants[variant].1)?;
        for ((_, series), pass) in times.iter_mut().zip(frame.passes) {
            series[variant].extend(pass.gpu_time.or(pass.fence_time).map(|time| 1e3 * time.as_secs_f64()));
        }
    }
    Ok(times)
}

fn row(title: &str, times: &Times, figure: impl Fn(&[Vec<f64>; 2]) -> f64) -> Vec<f64> {
    let figures: Vec<f64> = times.iter().map(|(_, series)| figure(series)).collect();
    println!("| {title} | {} |", figures.iter().map(|it| format!("{it:.3}")).collect::<Vec<_>>().join(" | "));
    figures
}

fn main() -> Result<()> {
    let model = std::env::args().skip(1).find(|word| !word.starts_with("--"));
    let gpu = Gpu::open(&GpuOptions::default())?;
    let mut renderer = Renderer::new(&gpu, model.map_or_else(|| Ok(Scene::built_in(BuiltIn::Demo)), Scene::load)?)?;
    let recipe = Recipe::new().set("style", "cel").set("size", "1280x720").set("shadow.size", 2048);
    // So that a style brings no outline of its own.
    let recipe = recipe.set("outline.width", 2).set("outline.slip", "0,0").set("outline.warp", 0);
    let base = renderer.look(&recipe.resolve()?)?;
    let mut faults = Vec::new();

    let times = interleave(&mut renderer, [(&base, Probe::Passes), (&base, Probe::Fences)])?;
    let names: Vec<&str> = times.iter().map(|(name, _)| *name).collect();
    println!("{}\n\n| | {} |\n|---|{}", gpu.info(), names.join(" | "), "--:|".repeat(names.len()));
    let stamped = row("By timestamps, ms", &times, |series| median(&series[0]));
    let fenced = row("Alone, by its fence, ms", &times, |series| median(&series[1]));
    for ((name, stamped), fenced) in names.iter().zip(stamped).zip(fenced) {
        if !(-FENCE_TOLERANCE * fenced..=FENCE_TOLERANCE * fenced + FENCE_OVERHEAD_MS).contains(&(fenced - stamped)) {
            faults.push(format!("{name} does not match its fence"));
        }
    }
    for (planted_in, key, value) in
        [("shadow", "shadow.size", "4096"), ("main", "style", "riso"), ("outline", "outline.width", "40")]
    {
        let heavier = renderer.look(&recipe.clone().set(key, value).resolve()?)?;
        let times = interleave(&mut renderer, [(&base, Probe::Passes), (&heavier, Probe::Passes)])?;
        let ratios =
            row(&format!("Ratio with `{key}={value}`"), &times, |[before, after]| paired_ratio(before, after).value);
        let is_wrong = |(name, ratio): &(&&str, f64)| {
            if **name == planted_in { *ratio < 1.0 + LEAST_GROWTH } else { (ratio - 1.0).abs() > LEAST_GROWTH }
        };
        faults.extend(
            names
                .iter()
                .zip(ratios)
                .filter(is_wrong)
                .map(|(name, ratio)| format!("{key}={value} took {name} to {ratio:.2}")),
        );
    }
    ensure!(faults.is_empty(), "the timestamps are not true here: {}", faults.join("; "));
    Ok(())
}
