//! A fixed piece of work that no setting or input changes, so that its time tells how fast the device is running.

use super::report::PassReport;
use crate::files::sha256;
use crate::gpu::{
    Attachment, BOTH_STAGES, Blend, CommandBuffer, DeviceKind, Gpu, Image, ImageDesc, LoadOp, Pipeline, PipelineDesc,
    PipelineLayout, Profiler, RenderPassDesc,
};
use crate::render::interface::Features;
use crate::render::resources::{DrawStateDesc, pass_module};
use crate::shader::embedded;
use anyhow::Result;
use ash::vk::{CullModeFlags, Format, ImageUsageFlags};

const SHADERS: [&str; 2] = ["yardstick.vert", "yardstick.frag"];
/// The vertices of one layer of the shader's grid.
const LAYER: u32 = 6 * 64 * 64;

pub struct Yardstick {
    /// The same for two yardsticks only if they are the same work.
    pub id: String,
    pipeline: Pipeline,
    layout: PipelineLayout,
    image: Image,
    layers: u32,
}

impl Yardstick {
    /// The name of the pass that draws nothing.
    pub const EMPTY: &str = "empty";

    pub fn new(gpu: &Gpu) -> Result<Self> {
        // A few milliseconds in software, and a few hundred microseconds on a fast GPU.
        let (side, layers) = if gpu.info().kind == DeviceKind::Software { (384, 1) } else { (1024, 8) };
        let desc = ImageDesc::new([side; 2], Format::R8G8B8A8_SRGB, ImageUsageFlags::COLOR_ATTACHMENT);
        let plain = DrawStateDesc::new(SHADERS[0], Some(pass_module(SHADERS[1])), Features::default()).pipeline;
        let layout = PipelineLayout::new(gpu, &[], BOTH_STAGES, 0)?;
        let work = format!("{side} {layers} {}", SHADERS.map(|name| embedded::entry(name).text).concat());
        Ok(Self {
            id: sha256(work.as_bytes())[..12].into(),
            pipeline: Pipeline::new(
                &layout,
                &PipelineDesc { color_formats: vec![desc.format], blend: Blend::Over, ..plain },
            )?,
            image: Image::new(gpu, "the yardstick", desc)?,
            layout,
            layers,
        })
    }

    /// Records a pass that draws nothing, and then the work `count` times.
    pub(super) fn record(&self, profiler: &mut Profiler, count: usize) -> Result<Vec<PassReport>> {
        let empty = (Self::EMPTY, [1, 1], 0);
        let work = ("yardstick", self.image.desc.size, self.layers * LAYER);
        let pass = |(name, area, vertices)| {
            profiler.measure(false, |commands| self.draw(commands, area, vertices))?;
            Ok(PassReport { name, ..PassReport::default() })
        };
        [empty].into_iter().chain(std::iter::repeat_n(work, count)).map(pass).collect()
    }

    fn draw(&self, commands: &CommandBuffer, area: [u32; 2], vertices: u32) {
        let color = Attachment { image: &self.image, load: LoadOp::Clear([0.0; 4]), store: true, resolve: None };
        commands.render(&RenderPassDesc { colors: vec![color], area, ..Default::default() }, &self.layout, |encoder| {
            if vertices > 0 {
                encoder.bind_pipeline(&self.pipeline);
                encoder.set_culling(CullModeFlags::NONE, false);
                encoder.draw(vertices);
            }
        });
    }
}
