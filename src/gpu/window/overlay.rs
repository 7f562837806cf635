//! The user interface's triangles and textures.

use super::swapchain::wait_until_idle;
use crate::gpu::device::locked;
use crate::gpu::{Attachment, Commands, Gpu, Image, Load, Scope, pass};
use anyhow::Result;
use ash::vk;
use egui_ash_renderer::allocator::GpuAllocator;
use egui_ash_renderer::{DynamicRendering, Options, RenderMode, Renderer};

/// One frame of the user interface.
pub struct Overlay {
    pub primitives: Vec<egui::ClippedPrimitive>,
    pub textures: egui::TexturesDelta,
    pub pixels_per_point: f32,
}

pub struct Painter {
    renderer: Renderer<GpuAllocator>,
    /// Lends its pool for uploads, and keeps the device alive for the renderer.
    uploads: Commands,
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
        let renderer = Renderer::with_gpu_allocator((*gpu.0.allocator).clone(), gpu.0.raw.clone(), mode, options)?;
        Ok(Self { renderer, uploads: Commands::new(gpu, "the panel's uploads")?, unused: Vec::new() })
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

    pub fn paint(&mut self, commands: &Commands, image: &Image, overlay: &Overlay) -> Result<()> {
        let mut outcome = Ok(());
        draw_on(commands, image, Load::Keep, |size| {
            outcome = self.renderer.cmd_draw(commands.raw, size, overlay.pixels_per_point, &overlay.primitives);
        });
        Ok(outcome?)
    }
}

/// A rendering scope that no query times.
pub fn draw_on(commands: &Commands, image: &Image, load: Load, draw: impl FnOnce(vk::Extent2D)) {
    draw(pass::open(commands, Scope { color: Some(Attachment { image, load, store: true }), ..Scope::default() }));
    // SAFETY: `open` began the scope.
    unsafe { commands.device().cmd_end_rendering(commands.raw) };
}
