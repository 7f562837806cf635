//! A window's images, for one size and one present mode.

use super::surface::Surface;
use crate::gpu::device::{Owned, locked};
use crate::gpu::error::{Explain, explained};
use crate::gpu::usage::Usage;
use crate::gpu::{Gpu, Image, ImageDesc};
use anyhow::{Result, ensure};
use ash::{khr, vk};

/// A compositor gives no image to a hidden window, and the window must still answer events.
const ACQUIRE_TIMEOUT_NS: u64 = 100_000_000;

/// What a swapchain is made for. When any of it changes, so must the swapchain.
#[derive(Clone, Copy, PartialEq)]
pub struct SwapchainDesc {
    pub window_size: [u32; 2],
    pub format: vk::SurfaceFormatKHR,
    pub mode: vk::PresentModeKHR,
}

pub struct Target {
    pub image: Image,
    /// One for each image: only acquiring the image again shows that its last presentation is done with this.
    pub drawn: Owned<vk::Semaphore>,
}

pub struct Swapchain {
    pub targets: Vec<Target>,
    desc: SwapchainDesc,
    is_out_of_date: bool,
    raw: vk::SwapchainKHR,
    functions: khr::swapchain::Device,
    gpu: Gpu,
}

pub fn semaphore(gpu: &Gpu, name: &str) -> Result<Owned<vk::Semaphore>> {
    // SAFETY: plain creation.
    gpu.own(unsafe { gpu.0.raw.create_semaphore(&Default::default(), None) }, name, ash::Device::destroy_semaphore)
}

pub fn wait_until_idle(gpu: &Gpu) -> Result<()> {
    // SAFETY: the queue is locked for the call.
    unsafe { gpu.0.raw.queue_wait_idle(*locked(&gpu.0.queue)) }.trying_to("finish the window's frames")
}

impl Swapchain {
    /// `None` while the window has no area, as when it is minimized.
    pub fn new(gpu: &Gpu, surface: &Surface, desc: SwapchainDesc, old: Option<Self>) -> Result<Option<Self>> {
        wait_until_idle(gpu)?;
        let can = surface.capabilities(gpu)?;
        let (least, most, [width, height]) = (can.min_image_extent, can.max_image_extent, desc.window_size);
        let extent = match can.current_extent.width {
            // The window takes its size from the swapchain, as on Wayland.
            u32::MAX => vk::Extent2D {
                width: width.max(least.width).min(most.width),
                height: height.max(least.height).min(most.height),
            },
            _ => can.current_extent,
        };
        if extent.width == 0 || extent.height == 0 {
            return Ok(None);
        }
        let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_DST;
        ensure!(can.supported_usage_flags.contains(usage), "this driver cannot copy a picture into a window");
        let most_images = if can.max_image_count == 0 { u32::MAX } else { can.max_image_count };
        // The lowest bit is OPAQUE, where that is on offer.
        let alpha = 1 << can.supported_composite_alpha.as_raw().trailing_zeros();
        let info = (vk::SwapchainCreateInfoKHR::default().surface(surface.raw).image_array_layers(1))
            .min_image_count((can.min_image_count + 1).min(most_images))
            .image_format(desc.format.format)
            .image_color_space(desc.format.color_space)
            .image_extent(extent)
            .image_usage(usage)
            .pre_transform(can.current_transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alpha))
            .present_mode(desc.mode)
            .clipped(true)
            .old_swapchain(old.as_ref().map_or_else(Default::default, |old| old.raw));
        let functions = khr::swapchain::Device::new(&gpu.0.instance.raw, &gpu.0.raw);
        let image_desc = ImageDesc::new([extent.width, extent.height], desc.format.format, usage);
        // SAFETY: `info` is within what the surface offers. The images match `image_desc`, and go before the swapchain.
        unsafe {
            let raw = functions.create_swapchain(&info, None).trying_to("make the window's images")?;
            let mut new = Self { targets: Vec::new(), desc, is_out_of_date: false, raw, functions, gpu: gpu.clone() };
            for image in new.functions.get_swapchain_images(raw).trying_to("list the window's images")? {
                let image = Image::around(gpu, "a window image", image, image_desc)?;
                new.targets.push(Target { image, drawn: semaphore(gpu, "a window image is drawn")? });
            }
            Ok(Some(new))
        }
    }

    pub fn suits(&self, desc: SwapchainDesc) -> bool {
        self.desc == desc && !self.is_out_of_date
    }

    /// The index of a target, which is free once `acquired` signals. `None` if there is none just now.
    pub fn acquire(&mut self, acquired: vk::Semaphore) -> Result<Option<usize>> {
        // SAFETY: the submission that last waited on the semaphore has ended, and no other image is held.
        match unsafe { self.functions.acquire_next_image(self.raw, ACQUIRE_TIMEOUT_NS, acquired, vk::Fence::null()) } {
            Ok((index, is_suboptimal)) => {
                self.is_out_of_date |= is_suboptimal;
                *locked(&self.targets[index as usize].image.last_use) = Usage::None;
                Ok(Some(index as usize))
            }
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => Ok(None),
            Err(code) => self.survive(code, "take a window image").map(|()| None),
        }
    }

    pub fn present(&mut self, index: usize) -> Result<()> {
        let (drawn, swapchains, indices) = ([self.targets[index].drawn.raw], [self.raw], [index as u32]);
        let info =
            vk::PresentInfoKHR::default().wait_semaphores(&drawn).swapchains(&swapchains).image_indices(&indices);
        // SAFETY: the image was acquired, a submission signals its semaphore, and the queue is locked for the call.
        let outcome = unsafe { self.functions.queue_present(*locked(&self.gpu.0.queue), &info) };
        outcome.map(|is_suboptimal| self.is_out_of_date |= is_suboptimal).or_else(|code| self.survive(code, "present"))
    }

    fn survive(&mut self, code: vk::Result, action: &str) -> Result<()> {
        self.is_out_of_date = true;
        if code == vk::Result::ERROR_OUT_OF_DATE_KHR { Ok(()) } else { Err(explained(code, action)) }
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        // A lost device has nothing left to wait for.
        let _ = wait_until_idle(&self.gpu);
        self.targets.clear();
        // SAFETY: the queue is idle, and the views of the images are gone.
        unsafe { self.functions.destroy_swapchain(self.raw, None) }
    }
}
