//! The user interface's triangles and textures.

use super::swapchain::wait_until_idle;
use crate::gpu::device::locked;
use crate::gpu::{Attachment, CommandBuffer, Gpu, Image, LoadOp, RenderPassDesc};
use anyhow::Result;
use ash::vk;
use egui_ash_renderer::allocator::DefaultAllocator;
use egui_ash_renderer::{DynamicRendering, Options, RenderMode, Renderer};

/// One frame of the user interface.
pub struct Overlay {
    pub primitives: Vec<egui::ClippedPrimitive>,
    pub textures: egui::TexturesDelta,
    pub pixels_per_point: f32,
}

pub struct Painter {
    renderer: Renderer<DefaultAllocator>,
    /// Lends its pool for uploads, and keeps the device alive for the renderer.
    uploads: CommandBuffer,
    /// Textures that the last overlay was the last to use.
    unused: Vec<egui::TextureId>,
}

impl Painter {
    pub fn new(gpu: &Gpu, format: vk::Format, in_flight_frames: usize) -> Result<Self> {
        let mode = RenderMode::DynamicRendering(DynamicRendering {
            color_attachment_format: format,
            depth_attachment_format: None,
            stencil_attachment_format: None,
        });
        let options = Options { in_flight_frames, srgb_framebuffer: true, ..Options::default() };
        // Its own allocator: it marks its images as linear, which in ours would break `bufferImageGranularity`.
        let renderer =
            Renderer::with_default_allocator(&gpu.0.instance.raw, gpu.0.adapter.raw, gpu.0.raw.clone(), mode, options)?;
        Ok(Self { renderer, uploads: CommandBuffer::new(gpu, "the panel's uploads")?, unused: Vec::new() })
    }

    /// Frames in flight read these textures, so a change waits for them. Only new glyphs cause one.
    pub fn update(&mut self, changes: &mut egui::TexturesDelta) -> Result<()> {
        let (set, gpu) = (std::mem::take(&mut changes.set), self.uploads.gpu());
        let unused = std::mem::replace(&mut self.unused, changes.free.drain().collect());
        if !set.is_empty() || !unused.is_empty() {
            wait_until_idle(gpu)?;
        }
        for id in unused {
            self.renderer.free_texture(id)?;
        }
        for (id, deltas) in set {
            for delta in deltas {
                self.renderer.set_texture(*locked(&gpu.0.queue), self.uploads.pool.raw, id, &delta)?;
            }
        }
        Ok(())
    }

    pub fn paint(&mut self, commands: &CommandBuffer, image: &Image, overlay: &Overlay) -> Result<()> {
        let mut outcome = Ok(());
        let size = vk::Extent2D { width: image.desc.size[0], height: image.desc.size[1] };
        draw_on(commands, image, LoadOp::Load, || {
            outcome = self.renderer.cmd_draw(commands.raw, size, overlay.pixels_per_point, &overlay.primitives);
        });
        Ok(outcome?)
    }
}

/// A rendering scope that no query times.
pub fn draw_on(commands: &CommandBuffer, image: &Image, load: LoadOp, draw: impl FnOnce()) {
    let colors = vec![Attachment { image, load, store: true, resolve: None }];
    commands.render_raw(&RenderPassDesc { colors, area: image.desc.size, ..RenderPassDesc::default() }, draw);
}
