//! Device memory, and which type of it each resource gets.

use super::device::{Gpu, locked};
use super::error::USE_LESS_MEMORY;
use crate::error::Error;
use anyhow::Result;
use ash::vk::{self, MemoryPropertyFlags as Flags};
use gpu_allocator::MemoryLocation as Hint;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

/// What memory is for. The host's kinds are always coherent, so they need no flushing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MemoryLocation {
    Device,
    /// An attachment that lives only within a rendering scope. A tiling GPU then needs no memory for it.
    Transient,
    /// Written by the host in each frame, and read in place by the device.
    HostToDevice,
    /// The source of a copy. It stays in system memory, so that the copy is what crosses the bus and is timed.
    Staging,
    Readback,
}

/// Freed on drop.
pub(super) struct Memory {
    pub allocation: Allocation,
    gpu: Gpu,
}

/// Those of the `allowed` memory types that suit a location best, or all of them if none does.
fn preferred_types(types: &[Flags], allowed: u32, location: MemoryLocation) -> u32 {
    let suits = |flags: Flags| match location {
        MemoryLocation::Transient => flags.contains(Flags::LAZILY_ALLOCATED),
        MemoryLocation::Staging => {
            flags.contains(Flags::HOST_VISIBLE | Flags::HOST_COHERENT) && !flags.contains(Flags::DEVICE_LOCAL)
        }
        _ => !flags.contains(Flags::LAZILY_ALLOCATED),
    };
    let suited = (0..).zip(types).filter(|(_, flags)| suits(**flags)).fold(0, |bits, (at, _)| bits | 1 << at);
    if allowed & suited == 0 { allowed } else { allowed & suited }
}

impl Gpu {
    /// Whether transient attachments get no memory here, and so cannot be stored.
    pub(crate) fn has_lazy_memory(&self) -> bool {
        self.0.adapter.memory_types.iter().any(|flags| flags.contains(Flags::LAZILY_ALLOCATED))
    }

    /// The bytes of all its buffers and images.
    pub(crate) fn allocated_bytes(&self) -> u64 {
        locked(&self.0.allocator).generate_report().total_allocated_bytes
    }

    pub(super) fn allocate(
        &self,
        name: &str,
        mut requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
        allocation_scheme: AllocationScheme,
    ) -> Result<Memory> {
        requirements.memory_type_bits =
            preferred_types(&self.0.adapter.memory_types, requirements.memory_type_bits, location);
        let location = match location {
            MemoryLocation::Device | MemoryLocation::Transient => Hint::GpuOnly,
            MemoryLocation::HostToDevice | MemoryLocation::Staging => Hint::CpuToGpu,
            MemoryLocation::Readback => Hint::GpuToCpu,
        };
        let request = AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
        let allocation = locked(&self.0.allocator).allocate(&request).map_err(|error| {
            Error::OutOfMemory(format!(
                "no memory for {name}, {} MiB ({error}); {USE_LESS_MEMORY}",
                requirements.size >> 20
            ))
        })?;
        Ok(Memory { allocation, gpu: self.clone() })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // Freeing fails only for memory of another allocator.
        let _ = locked(&self.gpu.0.allocator).free(std::mem::take(&mut self.allocation));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn staging_avoids_the_bar_and_only_transient_images_are_lazy() {
        let host = Flags::HOST_VISIBLE | Flags::HOST_COHERENT;
        let discrete = [Flags::DEVICE_LOCAL, Flags::DEVICE_LOCAL | host, host];
        let tiler = [Flags::DEVICE_LOCAL | Flags::LAZILY_ALLOCATED, Flags::DEVICE_LOCAL | host];
        assert_eq!(preferred_types(&discrete, 0b111, MemoryLocation::Staging), 0b100);
        assert_eq!(preferred_types(&discrete, 0b011, MemoryLocation::Transient), 0b011);
        assert_eq!(preferred_types(&tiler, 0b10, MemoryLocation::Staging), 0b10);
        assert_eq!(preferred_types(&tiler, 0b11, MemoryLocation::Transient), 0b01);
        assert_eq!(preferred_types(&tiler, 0b11, MemoryLocation::Device), 0b10);
    }
}
