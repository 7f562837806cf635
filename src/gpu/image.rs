//! Images, which remember their last use so that barriers write themselves.

use super::Gpu;
use super::device::{Memory, Owned};
use super::error::{Explain, USE_LESS_MEMORY};
use super::usage::Usage;
use anyhow::{Result, ensure};
use ash::vk;
use gpu_allocator::MemoryLocation;
use std::sync::Mutex;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageSpec {
    pub size: [u32; 2],
    pub format: vk::Format,
    pub usage: vk::ImageUsageFlags,
    pub samples: u32,
    pub levels: u32,
}

impl ImageSpec {
    pub fn new(size: [u32; 2], format: vk::Format, usage: vk::ImageUsageFlags) -> Self {
        Self { size, format, usage, samples: 1, levels: 1 }
    }

    pub(super) fn extent(&self) -> vk::Extent3D {
        vk::Extent3D { width: self.size[0], height: self.size[1], depth: 1 }
    }

    pub(super) fn everything(&self) -> vk::ImageSubresourceRange {
        let is_depth = self.usage.contains(vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT);
        let aspect = if is_depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(self.levels).layer_count(1)
    }
}

pub(super) fn color_level(level: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).mip_level(level).layer_count(1)
}

pub struct Image {
    pub spec: ImageSpec,
    pub(super) raw: vk::Image,
    pub(super) view: Owned<vk::ImageView>,
    /// In the order of recording, which is also the order of submission.
    pub(super) last_use: Mutex<Usage>,
    /// A swapchain's images are not ours to free.
    _storage: Option<(Owned<vk::Image>, Memory)>,
}

impl Image {
    pub fn new(gpu: &Gpu, name: &str, spec: ImageSpec) -> Result<Self> {
        let (device, [width, height]) = (&gpu.0.raw, spec.size);
        let info = (vk::ImageCreateInfo::default().image_type(vk::ImageType::TYPE_2D).array_layers(1))
            .format(spec.format)
            .extent(spec.extent())
            .mip_levels(spec.levels)
            .samples(vk::SampleCountFlags::from_raw(spec.samples))
            .usage(spec.usage);
        // SAFETY: the device is asked first whether it can make such an image, and the memory meets its requirements.
        unsafe {
            let most = (gpu.0.instance.raw)
                .get_physical_device_image_format_properties(
                    gpu.0.adapter.raw,
                    info.format,
                    info.image_type,
                    info.tiling,
                    info.usage,
                    info.flags,
                )
                .trying_to(&format!("use the format {:?}", spec.format))?;
            let side = most.max_extent.width.min(most.max_extent.height);
            ensure!(
                width.max(height) <= side,
                "{name} cannot be {width}x{height}: this device's limit is {side} a side"
            );
            let bytes = 4 * u64::from(width) * u64::from(height) * u64::from(spec.samples);
            ensure!(
                bytes < most.max_resource_size,
                "{name}, at {} MiB, is too large for this device; {USE_LESS_MEMORY}",
                bytes >> 20
            );

            let handle = gpu.own(device.create_image(&info, None), name, ash::Device::destroy_image)?;
            let memory =
                gpu.allocate(name, device.get_image_memory_requirements(handle.raw), MemoryLocation::GpuOnly, false)?;
            device
                .bind_image_memory(handle.raw, memory.allocation.memory(), memory.allocation.offset())
                .trying_to("bind an image")?;
            let image = Self::around(gpu, name, handle.raw, spec)?;
            Ok(Self { _storage: Some((handle, memory)), ..image })
        }
    }

    /// # Safety
    /// `raw` must be a bound image of this device that matches `spec` and outlives the result.
    pub(super) unsafe fn around(gpu: &Gpu, name: &str, raw: vk::Image, spec: ImageSpec) -> Result<Self> {
        let info = vk::ImageViewCreateInfo::default().image(raw).view_type(vk::ImageViewType::TYPE_2D);
        // SAFETY: the caller vouches for the image.
        let view = unsafe {
            gpu.0.raw.create_image_view(&info.format(spec.format).subresource_range(spec.everything()), None)
        };
        Ok(Self {
            spec,
            raw,
            view: gpu.own(view, name, ash::Device::destroy_image_view)?,
            last_use: Mutex::new(Usage::None),
            _storage: None,
        })
    }
}
