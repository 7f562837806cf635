//! Checks the verdicts of `--vs` on real frames: `cargo bench --bench verdicts -- [same] [planted]`.

use anyhow::Result;
use inkpass::measure::statistics::paired_ratio;
use inkpass::measure::{Report, Schedule, Variant, Verdict};
use inkpass::{BuiltIn, Gpu, GpuOptions, Look, Recipe, Renderer, Scene};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Its cost in the main pass follows `steps`, and no other pass changes.
const BUSY_STYLE: &str = "//! param int steps = 100 [1, 100000]
vec3 style(Surface surface, Params params) {
    vec3 color = surface.color;
    for (int at = 0; at < params.steps; at++) color = fract(color.gbr * 1.7 + surface.facing);
    return color;
}";

fn compare(renderer: &mut Renderer, looks: [&Look; 2], seconds: f64, frames: Option<usize>) -> Result<Report> {
    let variants = [None, Some(0)].map(|baseline| Variant {
        label: String::new(),
        look: looks[usize::from(baseline.is_some())].clone(),
        baseline,
    });
    let mut report = Report::default();
    report.measure(
        renderer,
        &variants,
        Schedule { frames, time_limit: Duration::from_secs_f64(seconds), step: None },
        &|_| {},
    )?;
    Ok(report)
}

fn differs(report: &Report, pass: &str) -> Option<Verdict> {
    let verdict = report.comparisons.iter().find(|comparison| comparison.timing == pass)?.verdict;
    matches!(verdict, Verdict::Faster | Verdict::Slower).then_some(verdict)
}

fn false_verdicts(renderer: &mut Renderer, recipe: &Recipe) -> Result<usize> {
    let mut count = 0;
    for _ in 0..100 {
        let looks = [renderer.look(&recipe.resolve()?)?, renderer.look(&recipe.resolve()?)?];
        count += usize::from(differs(&compare(renderer, looks.each_ref(), 1.0, None)?, "main").is_some());
    }
    Ok(count)
}

fn same(renderer: &mut Renderer, recipe: &Recipe) -> Result<()> {
    println!("A variant against itself, idle: {} of 100 called faster or slower", false_verdicts(renderer, recipe)?);
    let is_done = AtomicBool::new(false);
    let count = std::thread::scope(|scope| {
        scope.spawn(|| std::iter::repeat(()).take_while(|()| !is_done.load(Ordering::Relaxed)).count());
        let count = false_verdicts(renderer, recipe);
        is_done.store(true, Ordering::Relaxed);
        count
    })?;
    println!("With one core kept busy: {count} of 100");
    Ok(())
}

fn planted(renderer: &mut Renderer, recipe: &Recipe) -> Result<()> {
    let style = tempfile::Builder::new().suffix(".glsl").tempfile()?;
    std::fs::write(&style, BUSY_STYLE)?;
    let with_steps = |renderer: &Renderer, steps: f64| {
        renderer.look(&recipe.clone().set("style", style.path().display()).set("steps", steps.round()).resolve()?)
    };
    let main_ratio = |report: &Report| {
        paired_ratio(&report.runs[0].timings["main"].samples_ms, &report.runs[1].timings["main"].samples_ms).value
    };

    let (base, doubled) = (with_steps(renderer, 100.0)?, with_steps(renderer, 200.0)?);
    let per_step = (main_ratio(&compare(renderer, [&base, &doubled], 8.0, Some(40))?) - 1.0) / 100.0;
    let slower = with_steps(renderer, 100.0 + 0.03 / per_step)?;
    let (mut found, mut misblamed, mut longest, mut total) = (0, 0, Duration::ZERO, 0.0);
    for _ in 0..10 {
        let start = Instant::now();
        let report = compare(renderer, [&base, &slower], 8.0, None)?;
        longest = longest.max(start.elapsed());
        total += main_ratio(&report);
        found += usize::from(differs(&report, "main") == Some(Verdict::Slower));
        misblamed += usize::from(["shadow", "outline"].iter().any(|pass| differs(&report, pass).is_some()));
    }
    println!(
        "A main pass {:.3} times as slow: found in {found} of 10 runs, another pass blamed in {misblamed}, longest run {longest:.1?}",
        total / 10.0
    );
    Ok(())
}

fn main() -> Result<()> {
    let chosen: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    let is_chosen = |name: &str| chosen.is_empty() || chosen.iter().any(|word| word == name);
    let gpu = Gpu::open(&GpuOptions::default())?;
    let mut renderer = Renderer::new(&gpu, Scene::built_in(BuiltIn::Reference))?;
    let recipe = Recipe::new().set("size", "640x360").set("msaa", 1).set("shadow.size", 1024);
    println!("{}", gpu.info());
    if is_chosen("same") {
        same(&mut renderer, &recipe)?;
    }
    if is_chosen("planted") {
        planted(&mut renderer, &recipe)?;
    }
    Ok(())
}
