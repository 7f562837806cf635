//! The CPU's stages: `cargo bench --bench stages`.

use criterion::{BatchSize, Criterion};
use inkpass::{BuiltIn, Effort, Gpu, GpuOptions, Probe, Recipe, Renderer, Scene};
use std::time::Duration;

fn grid_as_obj(side: u32) -> String {
    let vertex = |at: u32| format!("v {} {} {}\n", at % side, (f64::from(at) * 0.37).sin(), at / side);
    let face = |at: u32| format!("f {} {} {} {}\n", at + 1, at + side + 1, at + side + 2, at + 2);
    (0..side * side).map(vertex).chain((0..side * (side - 1)).filter(|at| at % side != side - 1).map(face)).collect()
}

fn main() -> anyhow::Result<()> {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_secs(1))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    let file = tempfile::Builder::new().suffix(".obj").tempfile()?;
    std::fs::write(&file, grid_as_obj(225))?;
    criterion.bench_function("read an OBJ of 100k triangles", |bench| bench.iter(|| Scene::load(&file)));
    for effort in [Effort::OneFrame, Effort::Full] {
        criterion.bench_function(&format!("prepare 100k triangles, {effort:?}"), |bench| {
            bench.iter_batched(
                || Scene::load(&file).expect("it was just written"),
                |mut scene| scene.prepare(effort),
                BatchSize::LargeInput,
            );
        });
    }
    criterion.bench_function("mipmap a 1080p picture", |bench| {
        bench.iter_batched(
            || Scene::built_in(BuiltIn::Fill),
            |mut scene| scene.prepare(Effort::Full),
            BatchSize::LargeInput,
        );
    });

    let mut renderer = Renderer::new(&Gpu::open(&GpuOptions::default())?, Scene::built_in(BuiltIn::Draws))?;
    let look = renderer.look(&Recipe::new().set("size", "64x36").set("msaa", 1).set("shadow.size", 64).resolve()?)?;
    criterion.bench_function("cull and record 10,000 objects", |bench| {
        bench.iter_custom(|frames| {
            (0..frames).map(|_| renderer.draw(&look, Probe::Passes).expect("the frame draws").record_time).sum()
        });
    });
    criterion.final_summary();
    Ok(())
}
