//! Prints the median milliseconds to draw a frame and read it back, on the software device: `read_back MODEL KEY=VALUE...`

use anyhow::{Context, Result};
use inkpass::measure::statistics::median;
use inkpass::{Gpu, GpuOptions, Recipe, Renderer, Scene};
use std::time::Instant;

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let (model, settings) = words.split_first().context("give a model")?;
    let recipe = settings
        .iter()
        .filter_map(|it| it.split_once('='))
        .fold(Recipe::new(), |recipe, (key, value)| recipe.set(key, value));
    let gpu = Gpu::open(&GpuOptions { device: Some("software".into()), validate: false })?;
    let mut renderer = Renderer::new(&gpu, Scene::load(model)?)?;
    let look = renderer.look(&recipe.resolve()?)?;
    let mut times = Vec::new();
    for _ in 0..23 {
        let start = Instant::now();
        renderer.picture(&look)?;
        times.push(1e3 * start.elapsed().as_secs_f64());
    }
    println!("{}", median(&times[2..]));
    Ok(())
}
