//! Copies finished pictures to the window. It has its own submission, so none of its cost shows in a pass's time.

use super::overlay::{Overlay, Painter, draw_on};
use super::surface::Surface;
use super::swapchain::{Swapchain, SwapchainDesc, semaphore};
use crate::gpu::device::Owned;
use crate::gpu::image::color_level;
use crate::gpu::usage::Usage;
use crate::gpu::{CommandBuffer, Gpu, GpuOptions, Image, LoadOp};
use anyhow::Result;
use ash::vk;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use std::ops::Range;
use std::sync::Arc;

/// Shows where a picture has not yet caught up with the window's size.
const BACKDROP: [f32; 4] = [0.01, 0.01, 0.013, 1.0];

/// Some columns of a picture, to be shown pixel for pixel.
pub struct Region {
    pub picture: Arc<Image>,
    pub columns: Range<u32>,
    /// The window's column where the picture's first one falls.
    pub left: u32,
}

struct FrameContext {
    /// First, so that dropping waits for the GPU before the rest goes.
    commands: CommandBuffer,
    acquired: Owned<vk::Semaphore>,
    /// Keeps the pictures alive while the GPU copies them.
    regions: Vec<Region>,
}

pub struct Presenter {
    // In the order in which they must be dropped.
    frames: Vec<FrameContext>,
    swapchain: Option<Swapchain>,
    painter: Painter,
    surface: Surface,
    format: vk::SurfaceFormatKHR,
    pub gpu: Gpu,
    pub modes: Vec<vk::PresentModeKHR>,
    /// One of `modes`.
    pub mode: vk::PresentModeKHR,
}

impl Presenter {
    pub const FRAMES_IN_FLIGHT: usize = 2;

    /// Opens a device that can show this window.
    pub fn new(window: Arc<impl HasDisplayHandle + HasWindowHandle + 'static>, options: &GpuOptions) -> Result<Self> {
        let surface = Surface::new(window, options.validate)?;
        let gpu = surface.open_device(options)?;
        let format = surface.format(&gpu)?;
        let frame = |_| {
            let (commands, acquired) =
                (CommandBuffer::new(&gpu, "the window")?, semaphore(&gpu, "a window image is free")?);
            Ok(FrameContext { commands, acquired, regions: Vec::new() })
        };
        Ok(Self {
            frames: (0..Self::FRAMES_IN_FLIGHT).map(frame).collect::<Result<_>>()?,
            swapchain: None,
            painter: Painter::new(&gpu, format.format, Self::FRAMES_IN_FLIGHT)?,
            modes: surface.present_modes(&gpu)?,
            mode: vk::PresentModeKHR::FIFO,
            surface,
            format,
            gpu,
        })
    }

    /// Shows the regions with the overlay on top. False if the window could not take a frame just now.
    pub fn present(
        &mut self,
        window_size: [u32; 2],
        regions: Vec<Region>,
        mut overlay: Overlay,
        before_present: impl FnOnce(),
    ) -> Result<bool> {
        self.painter.update(&mut overlay.textures)?;
        let desc = SwapchainDesc { window_size, format: self.format, mode: self.mode };
        if !self.swapchain.as_ref().is_some_and(|swapchain| swapchain.suits(desc)) {
            self.swapchain = Swapchain::new(&self.gpu, &self.surface, desc, self.swapchain.take())?;
        }
        let Some(swapchain) = &mut self.swapchain else { return Ok(false) };
        let FrameContext { commands, acquired, regions: in_use } = &mut self.frames[0];
        commands.wait()?;
        let Some(index) = swapchain.acquire(acquired.raw)? else { return Ok(false) };
        let target = &swapchain.targets[index];

        commands.begin()?;
        draw_on(commands, &target.image, LoadOp::Clear(BACKDROP), || {});
        regions.iter().for_each(|region| copy(commands, region, &target.image));
        *in_use = regions;
        self.painter.paint(commands, &target.image, &overlay)?;
        commands.transition(&target.image, Usage::Present, true);
        // Holds the next frame back, so that it cannot share the GPU with the overlay and be charged for that.
        commands.execution_barrier();
        commands.submit_between(&[acquired.raw], &[target.drawn.raw])?;
        self.frames.rotate_left(1);
        before_present();
        swapchain.present(index).map(|()| true)
    }
}

/// A blit between boxes of one size: unlike a copy it reorders channels, and it resamples nothing.
fn copy(commands: &CommandBuffer, Region { picture, columns, left }: &Region, to: &Image) {
    let end = columns.end.min(picture.desc.size[0]).min(to.desc.size[0].saturating_sub(*left));
    let bottom = picture.desc.size[1].min(to.desc.size[1]) as i32;
    if columns.start >= end {
        return;
    }
    let corners = |left: u32| {
        [(columns.start, 0, 0), (end, bottom, 1)].map(|(x, y, z)| vk::Offset3D { x: (left + x) as i32, y, z })
    };
    let blit = (vk::ImageBlit::default().src_subresource(color_level(0)).dst_subresource(color_level(0)))
        .src_offsets(corners(0))
        .dst_offsets(corners(*left));
    commands.transition(picture, Usage::TransferSrc, true);
    commands.transition(to, Usage::TransferDst, true);
    let (source, target) = (Usage::TransferSrc.layout(), Usage::TransferDst.layout());
    // SAFETY: the buffer is recording, the images are in these layouts, and the box was cut to lie within both.
    unsafe {
        commands.device().cmd_blit_image(
            commands.raw,
            picture.raw,
            source,
            to.raw,
            target,
            &[blit],
            vk::Filter::NEAREST,
        )
    }
}
