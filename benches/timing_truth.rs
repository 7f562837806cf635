//! Checks the timestamps: `cargo bench --bench timing_truth -- [MODEL]`.
//!
//! Each pass's time should match that pass submitted alone and timed by its fence, and work added to one pass
//! should show there and nowhere else.

use anyhow::Result;
use inkpass::measure::statistics::{median, paired_ratio};
use inkpass::{BuiltIn, Gpu, GpuOptions, Look, Probe, Recipe, Renderer, Scene};

const PASSES: [&str; 4] = ["shadow", "main", "outline", "resolve"];
const ROUNDS: usize = 100;

/// Milliseconds, for each variant and pass.
fn interleave(renderer: &mut Renderer, variants: [(&Look, Probe); 2]) -> Result<[[Vec<f64>; 4]; 2]> {
    let mut times: [[Vec<f64>; 4]; 2] = Default::default();
    for round in 0..ROUNDS + 2 {
        for variant in [round % 2, 1 - round % 2] {
            let frame = renderer.draw(variants[variant].0, variants[variant].1)?;
            for (series, pass) in times[variant].iter_mut().zip(frame.passes).filter(|_| round >= 2) {
                series.extend(pass.gpu_time.or(pass.fence_time).map(|time| 1e3 * time.as_secs_f64()));
            }
        }
    }
    Ok(times)
}

fn row(title: &str, cells: impl Fn(usize) -> f64) {
    println!("| {title} | {} |", [0, 1, 2, 3].map(|pass| format!("{:.3}", cells(pass))).join(" | "));
}

fn main() -> Result<()> {
    let model = std::env::args().skip(1).find(|word| !word.starts_with("--"));
    let gpu = Gpu::open(&GpuOptions::default())?;
    let mut renderer = Renderer::new(&gpu, model.map_or_else(|| Ok(Scene::built_in(BuiltIn::Demo)), Scene::load)?)?;
    let recipe = Recipe::new().set("style", "cel").set("size", "1280x720").set("shadow.size", 2048);
    let base = renderer.look(&recipe.resolve()?)?;
    println!("{}\n\n| | {} |\n|---|--:|--:|--:|--:|", gpu.info(), PASSES.join(" | "));

    let [stamped, fenced] = interleave(&mut renderer, [(&base, Probe::Passes), (&base, Probe::Fences)])?;
    row("By timestamps, ms", |pass| median(&stamped[pass]));
    row("Alone, by its fence, ms", |pass| median(&fenced[pass]));
    for (key, value) in [("shadow.size", "4096"), ("style", "riso"), ("outline.width", "40")] {
        let heavier = renderer.look(&recipe.clone().set(key, value).resolve()?)?;
        let [before, after] = interleave(&mut renderer, [(&base, Probe::Passes), (&heavier, Probe::Passes)])?;
        row(&format!("Ratio with `{key}={value}`"), |pass| paired_ratio(&before[pass], &after[pass]).value);
    }
    Ok(())
}
