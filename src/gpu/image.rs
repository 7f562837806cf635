//! Images, which remember their last use so that barriers write themselves.

use super::Gpu;
use super::adapter::DEPTH_FORMATS;
use super::device::Owned;
use super::error::{Explain, USE_LESS_MEMORY};
use super::memory::{Memory, MemoryLocation};
use super::usage::Usage;
use crate::error::Error;
use anyhow::{Result, ensure};
use ash::vk;
use gpu_allocator::vulkan::AllocationScheme;
use std::sync::{Arc, Mutex};

const ATTACHMENT: vk::ImageUsageFlags = vk::ImageUsageFlags::from_raw(
    vk::ImageUsageFlags::COLOR_ATTACHMENT.as_raw() | vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT.as_raw(),
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageDesc {
    pub size: [u32; 2],
    pub format: vk::Format,
    pub usage: vk::ImageUsageFlags,
    pub samples: u32,
    pub levels: u32,
}

impl ImageDesc {
    pub fn new(size: [u32; 2], format: vk::Format, usage: vk::ImageUsageFlags) -> Self {
        Self { size, format, usage, samples: 1, levels: 1 }
    }

    pub(super) fn extent(&self) -> vk::Extent3D {
        vk::Extent3D { width: self.size[0], height: self.size[1], depth: 1 }
    }

    pub(super) fn everything(&self) -> vk::ImageSubresourceRange {
        let is_depth = DEPTH_FORMATS.contains(&self.format);
        let aspect = if is_depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(self.levels).layer_count(1)
    }
}

pub(super) fn color_level(level: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).mip_level(level).layer_count(1)
}

pub struct Image {
    pub desc: ImageDesc,
    pub(super) raw: vk::Image,
    pub(super) view: Owned<vk::ImageView>,
    /// As of the last submission. Recording alone does not change it.
    pub(super) last_use: Arc<Mutex<Usage>>,
    /// A swapchain's images are not ours to free.
    storage: Option<(Owned<vk::Image>, Memory)>,
}

impl Image {
    /// The memory that it takes.
    pub fn bytes(&self) -> u64 {
        self.storage.as_ref().map_or(0, |(_, memory)| memory.allocation.size())
    }

    pub fn new(gpu: &Gpu, name: &str, desc: ImageDesc) -> Result<Self> {
        let (device, [width, height]) = (&gpu.0.raw, desc.size);
        let info = (vk::ImageCreateInfo::default().image_type(vk::ImageType::TYPE_2D).array_layers(1))
            .format(desc.format)
            .extent(desc.extent())
            .mip_levels(desc.levels)
            .samples(vk::SampleCountFlags::from_raw(desc.samples))
            .usage(desc.usage);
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
                .trying_to(&format!("use the format {:?}", desc.format))?;
            let side = most.max_extent.width.min(most.max_extent.height);
            ensure!(
                width.max(height) <= side && width.min(height) > 0,
                "{name} cannot be {width}x{height}: this device takes 1 to {side} a side"
            );
            let bytes = 4 * u64::from(width) * u64::from(height) * u64::from(desc.samples);
            ensure!(
                bytes < most.max_resource_size,
                Error::OutOfMemory(format!(
                    "{name}, at {} MiB, is too large for this device; {USE_LESS_MEMORY}",
                    bytes >> 20
                ))
            );
            ensure!(
                most.sample_counts.contains(info.samples),
                "{name} cannot have {} samples on this device",
                desc.samples
            );

            let handle = gpu.own(device.create_image(&info, None), name, ash::Device::destroy_image)?;
            // Some drivers compress an attachment only in memory of its own.
            let scheme = if desc.usage.intersects(ATTACHMENT) {
                AllocationScheme::DedicatedImage(handle.raw)
            } else {
                AllocationScheme::GpuAllocatorManaged
            };
            let is_transient = desc.usage.contains(vk::ImageUsageFlags::TRANSIENT_ATTACHMENT);
            let location = if is_transient { MemoryLocation::Transient } else { MemoryLocation::Device };
            let memory =
                gpu.allocate(name, device.get_image_memory_requirements(handle.raw), location, false, scheme)?;
            device
                .bind_image_memory(handle.raw, memory.allocation.memory(), memory.allocation.offset())
                .trying_to("bind an image")?;
            let image = Self::around(gpu, name, handle.raw, desc)?;
            Ok(Self { storage: Some((handle, memory)), ..image })
        }
    }

    /// # Safety
    /// `raw` must be a bound image of this device that matches `desc` and outlives the result.
    pub(super) unsafe fn around(gpu: &Gpu, name: &str, raw: vk::Image, desc: ImageDesc) -> Result<Self> {
        let info = vk::ImageViewCreateInfo::default().image(raw).view_type(vk::ImageViewType::TYPE_2D);
        // SAFETY: the caller vouches for the image.
        let view = unsafe {
            gpu.0.raw.create_image_view(&info.format(desc.format).subresource_range(desc.everything()), None)
        };
        Ok(Self {
            desc,
            raw,
            view: gpu.own(view, name, ash::Device::destroy_image_view)?,
            last_use: Arc::new(Mutex::new(Usage::None)),
            storage: None,
        })
    }
}
