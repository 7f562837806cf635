//! The logical device, and ownership of what is made from it.

use super::adapter::{Adapter, CanPresent, DeviceInfo, choose, passed_over};
use super::capability::ShaderFeatures;
use super::error::Explain;
use super::instance::{Instance, Messages, offers};
use anyhow::{Result, ensure};
use ash::{ext, khr, vk};
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};
use std::ffi::CString;
use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// How to open a device.
#[derive(Clone, Debug, Default)]
pub struct GpuOptions {
    /// An index or part of a name. Without it: a discrete GPU, then an integrated one, then software.
    pub device: Option<String>,
    /// Turns on the validation layer, with synchronization checks.
    pub validate: bool,
}

/// An open Vulkan device. Clones share it.
#[derive(Clone)]
pub struct Gpu(pub(super) Arc<Device>);

pub(super) struct Device {
    pub raw: ash::Device,
    pub adapter: Adapter,
    pub queue: Mutex<vk::Queue>,
    pub allocator: ManuallyDrop<Mutex<Allocator>>,
    pub pipeline_cache: vk::PipelineCache,
    pub notes: Vec<String>,
    pub debug: Option<ext::debug_utils::Device>,
    pub multi_draw: bool,
    pub capabilities: Vec<rspirv::spirv::Capability>,
    pub instance: Arc<Instance>,
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Gpu {
    /// Opens a device. It needs no window or display.
    pub fn open(options: &GpuOptions) -> Result<Self> {
        Self::open_on(Arc::new(Instance::new(options.validate, &[])?), options, None, |_| {})
    }

    /// Opens a device with validation on and some of its abilities hidden, to reach the paths that others take.
    #[cfg(test)]
    pub(crate) fn open_limited(limit: impl FnOnce(&mut Adapter)) -> Result<Self> {
        Self::open_on(Arc::new(Instance::new(true, &[])?), &GpuOptions::default(), None, limit)
    }

    /// Every device, fit or not.
    pub fn list() -> Result<Vec<DeviceInfo>> {
        Ok(Adapter::all(&Instance::new(false, &[])?, &|_, _| true)?.into_iter().map(|adapter| adapter.info).collect())
    }

    /// The index in `devices` that [`Gpu::open`] takes when it is given no preference.
    pub fn preferred(devices: &[DeviceInfo]) -> Option<usize> {
        choose(devices, None).ok()
    }

    pub(super) fn open_on(
        instance: Arc<Instance>,
        options: &GpuOptions,
        can_present: Option<CanPresent<'_>>,
        limit: impl FnOnce(&mut Adapter),
    ) -> Result<Self> {
        let mut adapters = Adapter::all(&instance, can_present.unwrap_or(&|_, _| true))?;
        let infos: Vec<DeviceInfo> = adapters.iter().map(|adapter| adapter.info.clone()).collect();
        let mut adapter = adapters.swap_remove(choose(&infos, options.device.as_deref())?);
        limit(&mut adapter);

        let optional = [
            ext::calibrated_timestamps::NAME,
            khr::pipeline_executable_properties::NAME,
            khr::portability_subset::NAME,
        ];
        let extensions = optional.into_iter().filter(|name| offers(&adapter.extensions, name));
        let extensions: Vec<_> =
            extensions.chain(can_present.map(|_| khr::swapchain::NAME)).map(|name| name.as_ptr()).collect();
        let has = adapter.features;
        let ShaderFeatures { vulkan_10, mut vulkan_12, capabilities } = ShaderFeatures::of(&instance.raw, adapter.raw);
        let features = vk::PhysicalDeviceFeatures {
            multi_draw_indirect: has.multi_draw_indirect,
            draw_indirect_first_instance: has.draw_indirect_first_instance,
            pipeline_statistics_query: has.pipeline_statistics_query,
            full_draw_index_uint32: has.full_draw_index_uint32,
            sampler_anisotropy: has.sampler_anisotropy,
            texture_compression_bc: has.texture_compression_bc,
            texture_compression_astc_ldr: has.texture_compression_astc_ldr,
            large_points: has.large_points,
            independent_blend: has.independent_blend,
            ..vulkan_10
        };
        // Every Vulkan 1.3 device has these.
        let mut core = vk::PhysicalDeviceVulkan13Features::default()
            .dynamic_rendering(true)
            .synchronization2(true)
            .shader_demote_to_helper_invocation(true)
            .shader_terminate_invocation(true);
        let mut executables =
            vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default().pipeline_executable_info(true);
        let queues =
            [vk::DeviceQueueCreateInfo::default().queue_family_index(adapter.queue_family).queue_priorities(&[1.0])];
        let mut info = (vk::DeviceCreateInfo::default().queue_create_infos(&queues))
            .enabled_extension_names(&extensions)
            .enabled_features(&features)
            .push_next(&mut vulkan_12)
            .push_next(&mut core);
        if adapter.info.compiler_statistics {
            info = info.push_next(&mut executables);
        }
        let mut portability = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default();
        // SAFETY: only what the device offers is asked for, and the queue is the one that was created.
        let (raw, queue) = unsafe {
            if offers(&adapter.extensions, khr::portability_subset::NAME) {
                instance.raw.get_physical_device_features2(
                    adapter.raw,
                    &mut vk::PhysicalDeviceFeatures2::default().push_next(&mut portability),
                );
                info = info.push_next(&mut portability);
            }
            let raw = instance.raw.create_device(adapter.raw, &info, None).trying_to("open the device")?;
            let queue = raw.get_device_queue(adapter.queue_family, 0);
            (raw, queue)
        };
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: raw.clone(),
            physical_device: adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(64 << 20, 16 << 20),
        });
        // SAFETY: nothing has been made from the device yet.
        let allocator = allocator.inspect_err(|_| unsafe { raw.destroy_device(None) })?;
        // SAFETY: plain creation. If it fails, the null handle is valid wherever a cache is taken.
        let pipeline_cache = unsafe { raw.create_pipeline_cache(&Default::default(), None) }.unwrap_or_default();
        Ok(Self(Arc::new(Device {
            debug: instance.has_debug_utils.then(|| ext::debug_utils::Device::new(&instance.raw, &raw)),
            multi_draw: has.multi_draw_indirect & has.draw_indirect_first_instance == vk::TRUE,
            allocator: ManuallyDrop::new(Mutex::new(allocator)),
            queue: Mutex::new(queue),
            capabilities,
            pipeline_cache,
            notes: if options.device.is_none() { passed_over(&infos, &adapter.info) } else { Vec::new() },
            raw,
            adapter,
            instance,
        })))
    }

    /// What the device is.
    pub fn info(&self) -> &DeviceInfo {
        &self.0.adapter.info
    }

    /// Why a better kind of device than this one was not taken.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// Fails if the validation layer has said anything since the last call.
    pub fn check_validation(&self) -> Result<()> {
        check(&self.0.instance.messages)
    }

    /// Closes the device, if nothing else holds it, and then checks validation, so that leaks are reported too.
    pub fn close(self) -> Result<()> {
        let messages = self.0.instance.messages.clone();
        drop(self);
        check(&messages)
    }

    pub(crate) fn limits(&self) -> &vk::PhysicalDeviceLimits {
        &self.0.adapter.limits
    }

    pub(crate) fn depth_format(&self) -> vk::Format {
        self.0.adapter.depth_format
    }

    pub(crate) fn most_anisotropy(&self) -> u32 {
        if self.0.adapter.features.sampler_anisotropy == vk::TRUE {
            self.limits().max_sampler_anisotropy as u32
        } else {
            1
        }
    }

    /// Whether images of this format, in optimal tiling, have all of `features`.
    pub(crate) fn supports(&self, format: vk::Format, features: vk::FormatFeatureFlags) -> bool {
        // SAFETY: the physical device belongs to this instance.
        let properties =
            unsafe { self.0.instance.raw.get_physical_device_format_properties(self.0.adapter.raw, format) };
        properties.optimal_tiling_features.contains(features)
    }

    /// Takes charge of a new object, and names it for debuggers.
    pub(super) fn own<H: vk::Handle + Copy>(
        &self,
        made: Result<H, vk::Result>,
        name: &str,
        destroy: Destroy<H>,
    ) -> Result<Owned<H>> {
        let raw = made.map_err(|code| super::error::explained(code, &format!("create {name}")))?;
        if let (Some(debug), Ok(name)) = (&self.0.debug, CString::new(name)) {
            // SAFETY: the handle is new, so no other thread has it. A name that is not set does no harm.
            let _ = unsafe {
                debug.set_debug_utils_object_name(
                    &vk::DebugUtilsObjectNameInfoEXT::default().object_handle(raw).object_name(&name),
                )
            };
        }
        Ok(Owned { raw, gpu: self.clone(), destroy })
    }
}

fn check(messages: &Messages) -> Result<()> {
    let messages = std::mem::take(&mut *locked(messages));
    ensure!(messages.is_empty(), "the validation layer reported:\n{}", messages.join("\n"));
    Ok(())
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: every object holds the device, so none is left. The allocator is not used again.
        unsafe {
            ManuallyDrop::drop(&mut self.allocator);
            self.raw.destroy_pipeline_cache(self.pipeline_cache, None);
            self.raw.destroy_device(None);
        }
    }
}

type Destroy<H> = unsafe fn(&ash::Device, H, Option<&vk::AllocationCallbacks<'_>>);

/// A handle that is destroyed on drop.
pub(super) struct Owned<H: Copy> {
    pub raw: H,
    pub gpu: Gpu,
    destroy: Destroy<H>,
}

impl<H: Copy> Drop for Owned<H> {
    fn drop(&mut self) {
        // SAFETY: the handle came from this device, and by the module's rule no submission still uses it.
        unsafe { (self.destroy)(&self.gpu.0.raw, self.raw, None) }
    }
}
