//! A window as Vulkan sees it.

use crate::gpu::error::Explain;
use crate::gpu::instance::Instance;
use crate::gpu::{Gpu, GpuOptions};
use anyhow::{Context, Result};
use ash::{khr, vk};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use std::any::Any;
use std::sync::Arc;

pub struct Surface {
    pub raw: vk::SurfaceKHR,
    functions: khr::surface::Instance,
    instance: Arc<Instance>,
    _window: Arc<dyn Any>,
}

impl Surface {
    pub fn new(window: Arc<impl HasDisplayHandle + HasWindowHandle + 'static>, validate: bool) -> Result<Self> {
        let (display, handle) = (window.display_handle()?.as_raw(), window.window_handle()?.as_raw());
        let extensions = ash_window::enumerate_required_extensions(display).trying_to("use this kind of display")?;
        let instance = Arc::new(Instance::new(validate, extensions)?);
        // SAFETY: the instance has the extensions for this display, and the surface keeps it and the window alive.
        let raw = unsafe { ash_window::create_surface(&instance.entry, &instance.raw, display, handle, None) }
            .trying_to("draw in a window")?;
        let functions = khr::surface::Instance::new(&instance.entry, &instance.raw);
        Ok(Self { raw, functions, instance, _window: window })
    }

    /// Opens a device that can present here.
    pub fn open_device(&self, options: &GpuOptions) -> Result<Gpu> {
        // SAFETY: the devices and their queue families come from this surface's instance.
        let can_present = |device, family| unsafe {
            self.functions.get_physical_device_surface_support(device, family, self.raw).unwrap_or(false)
        };
        Gpu::open_on(self.instance.clone(), options, Some(&can_present), |_| {})
    }

    pub fn capabilities(&self, gpu: &Gpu) -> Result<vk::SurfaceCapabilitiesKHR> {
        // SAFETY: the device was opened for this surface.
        unsafe { self.functions.get_physical_device_surface_capabilities(gpu.0.adapter.raw, self.raw) }
            .trying_to("measure the window")
    }

    /// A format that holds the same values as the picture's, so that copying changes none.
    pub fn format(&self, gpu: &Gpu) -> Result<vk::SurfaceFormatKHR> {
        // SAFETY: the device was opened for this surface.
        let offered = unsafe { self.functions.get_physical_device_surface_formats(gpu.0.adapter.raw, self.raw) }
            .trying_to("list the window's formats")?;
        [vk::Format::R8G8B8A8_SRGB, vk::Format::B8G8R8A8_SRGB]
            .map(|format| vk::SurfaceFormatKHR { format, color_space: vk::ColorSpaceKHR::SRGB_NONLINEAR })
            .into_iter()
            .find(|wanted| offered.contains(wanted))
            .context("this display offers no 8-bit sRGB format; 'inkpass render' draws to a file instead")
    }

    /// Those of the four standard modes that are on offer. FIFO always is.
    pub fn present_modes(&self, gpu: &Gpu) -> Result<Vec<vk::PresentModeKHR>> {
        use vk::PresentModeKHR as Mode;
        // SAFETY: the device was opened for this surface.
        let offered = unsafe { self.functions.get_physical_device_surface_present_modes(gpu.0.adapter.raw, self.raw) }
            .trying_to("list present modes")?;
        let standard = [Mode::FIFO, Mode::FIFO_RELAXED, Mode::MAILBOX, Mode::IMMEDIATE];
        Ok(standard.into_iter().filter(|mode| offered.contains(mode)).collect())
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: the presenter drops its swapchain first.
        unsafe { self.functions.destroy_surface(self.raw, None) }
    }
}
