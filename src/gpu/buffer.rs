//! Buffers.

use super::Gpu;
use super::device::Owned;
use super::error::Explain;
use super::memory::{Memory, MemoryLocation};
use anyhow::Result;
use ash::vk;
use gpu_allocator::vulkan::AllocationScheme;

pub struct Buffer {
    pub(super) handle: Owned<vk::Buffer>,
    memory: Memory,
    pub size: usize,
}

impl Buffer {
    pub fn new(
        gpu: &Gpu,
        name: &str,
        size: usize,
        usage: vk::BufferUsageFlags,
        location: MemoryLocation,
    ) -> Result<Self> {
        let device = &gpu.0.raw;
        let info = vk::BufferCreateInfo::default().size(size.max(4) as u64).usage(usage);
        // SAFETY: the size is not zero, and the memory bound meets the new buffer's own requirements.
        unsafe {
            let handle = gpu.own(device.create_buffer(&info, None), name, ash::Device::destroy_buffer)?;
            let requirements = device.get_buffer_memory_requirements(handle.raw);
            let memory = gpu.allocate(name, requirements, location, true, AllocationScheme::GpuAllocatorManaged)?;
            device
                .bind_buffer_memory(handle.raw, memory.allocation.memory(), memory.allocation.offset())
                .trying_to("bind a buffer")?;
            Ok(Self { handle, memory, size })
        }
    }

    /// Whether `write` works. Where memory is shared with the CPU, it does for device buffers too.
    pub(super) fn is_mapped(&self) -> bool {
        let allocation = &self.memory.allocation;
        self.handle.gpu.0.adapter.writes_in_place
            && allocation.mapped_ptr().is_some()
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
