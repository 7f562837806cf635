//! Buffers.

use super::Gpu;
use super::device::{Memory, Owned};
use super::error::Explain;
use anyhow::Result;
use ash::vk;
use gpu_allocator::MemoryLocation;

/// Who a buffer's memory is placed for. The host's kinds are always coherent, so they need no flushing.
#[derive(Clone, Copy, Debug)]
pub enum Residence {
    Device,
    HostWrites,
    HostReads,
}

pub struct Buffer {
    pub(super) handle: Owned<vk::Buffer>,
    memory: Memory,
    pub size: usize,
}

impl Buffer {
    pub fn new(gpu: &Gpu, name: &str, size: usize, usage: vk::BufferUsageFlags, residence: Residence) -> Result<Self> {
        let device = &gpu.0.raw;
        let info = vk::BufferCreateInfo::default().size(size.max(4) as u64).usage(usage);
        let location = match residence {
            Residence::Device => MemoryLocation::GpuOnly,
            Residence::HostWrites => MemoryLocation::CpuToGpu,
            Residence::HostReads => MemoryLocation::GpuToCpu,
        };
        // SAFETY: the size is not zero, and the memory bound meets the new buffer's own requirements.
        unsafe {
            let handle = gpu.own(device.create_buffer(&info, None), name, ash::Device::destroy_buffer)?;
            let memory = gpu.allocate(name, device.get_buffer_memory_requirements(handle.raw), location, true)?;
            device
                .bind_buffer_memory(handle.raw, memory.allocation.memory(), memory.allocation.offset())
                .trying_to("bind a buffer")?;
            Ok(Self { handle, memory, size })
        }
    }

    /// Whether `write` works. Where memory is shared with the CPU, it does for device buffers too.
    pub(super) fn is_mapped(&self) -> bool {
        let allocation = &self.memory.allocation;
        allocation.mapped_ptr().is_some()
            && allocation.memory_properties().contains(vk::MemoryPropertyFlags::HOST_COHERENT)
    }

    pub fn write<T: bytemuck::Pod>(&mut self, offset: usize, items: &[T]) {
        let mapped = self.memory.allocation.mapped_slice_mut().expect("only mapped buffers are written");
        mapped[offset..][..size_of_val(items)].copy_from_slice(bytemuck::cast_slice(items));
    }

    pub fn read(&self) -> &[u8] {
        &self.memory.allocation.mapped_slice().expect("only mapped buffers are read")[..self.size]
    }
}
