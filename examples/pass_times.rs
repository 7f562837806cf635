//! Loads a scene, draws it, and prints each pass's time on the GPU.
//!
//!     cargo run --release --example pass_times -- [MODEL]

use inkpass::{BuiltIn, Gpu, GpuOptions, Probe, Recipe, Renderer, Scene};

fn main() -> anyhow::Result<()> {
    let scene = match std::env::args_os().nth(1) {
        Some(path) => Scene::load(path)?,
        None => Scene::built_in(BuiltIn::Demo),
    };
    let gpu = Gpu::open(&GpuOptions::default())?;
    let mut renderer = Renderer::new(&gpu, scene)?;
    let settings = Recipe::new().set("style", "cmyk").set("size", "1280x720").resolve()?;
    let look = renderer.look(&settings)?;

    // The first frame uploads the pose, and some drivers finish compiling in it.
    renderer.draw(&look, Probe::Passes)?;
    let frame = renderer.draw(&look, Probe::Passes)?;

    println!("{}", gpu.info());
    for pass in &frame.passes {
        match pass.gpu_time {
            Some(time) => println!("{:8} {time:>10.2?} {:>8} triangles", pass.name, pass.triangles),
            None => println!("{:8} this device has no timestamps", pass.name),
        }
    }
    println!("{:8} {:>10.2?}", "wall", frame.wall_time);
    Ok(())
}
