//! A command buffer with its fence, and the commands that go outside a rendering scope.

use super::device::{Owned, locked};
use super::error::Explain;
use super::image::color_level;
use super::usage::Usage;
use super::{Buffer, Gpu, Image, Residence};
use anyhow::Result;
use ash::vk::{self, AccessFlags2 as Access, PipelineStageFlags2 as Stage};

pub struct Commands {
    pub(super) raw: vk::CommandBuffer,
    pub(super) pool: Owned<vk::CommandPool>,
    fence: Owned<vk::Fence>,
    is_pending: bool,
}

impl Commands {
    pub fn new(gpu: &Gpu, name: &str) -> Result<Self> {
        let device = &gpu.0.raw;
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.0.adapter.queue_family);
        // SAFETY: plain creation. The command buffer is freed with its pool.
        unsafe {
            let pool = gpu.own(device.create_command_pool(&pool, None), name, ash::Device::destroy_command_pool)?;
            let fence = gpu.own(device.create_fence(&Default::default(), None), name, ash::Device::destroy_fence)?;
            let one = vk::CommandBufferAllocateInfo::default().command_pool(pool.raw).command_buffer_count(1);
            let raw = device.allocate_command_buffers(&one).trying_to("allocate a command buffer")?[0];
            Ok(Self { raw, pool, fence, is_pending: false })
        }
    }

    pub(super) fn gpu(&self) -> &Gpu {
        &self.pool.gpu
    }

    pub(super) fn device(&self) -> &ash::Device {
        &self.pool.gpu.0.raw
    }

    /// Waits for the last submission, if it is still running.
    pub fn wait(&mut self) -> Result<()> {
        if std::mem::take(&mut self.is_pending) {
            // SAFETY: the fence was submitted, and is reset only once it has signalled.
            unsafe {
                self.device().wait_for_fences(&[self.fence.raw], true, u64::MAX).trying_to("finish a frame")?;
                self.device().reset_fences(&[self.fence.raw]).trying_to("reset a fence")?;
            }
        }
        Ok(())
    }

    pub fn begin(&mut self) -> Result<()> {
        self.wait()?;
        let once = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: after the wait, the pool's one buffer is not in use.
        unsafe {
            self.device().reset_command_pool(self.pool.raw, Default::default()).trying_to("reset a command pool")?;
            self.device().begin_command_buffer(self.raw, &once).trying_to("start recording")
        }
    }

    pub fn submit(&mut self) -> Result<()> {
        self.submit_between(&[], &[])
    }

    pub(super) fn submit_between(&mut self, waits: &[vk::Semaphore], signals: &[vk::Semaphore]) -> Result<()> {
        let (buffers, stages) = ([self.raw], vec![vk::PipelineStageFlags::ALL_COMMANDS; waits.len()]);
        let work = vk::SubmitInfo::default()
            .wait_semaphores(waits)
            .wait_dst_stage_mask(&stages)
            .command_buffers(&buffers)
            .signal_semaphores(signals);
        // SAFETY: the buffer is recording, the fence is unsignalled, and the queue is locked for the call.
        unsafe {
            self.device().end_command_buffer(self.raw).trying_to("finish recording")?;
            self.device()
                .queue_submit(*locked(&self.gpu().0.queue), &[work], self.fence.raw)
                .trying_to("submit a frame")?;
        }
        self.is_pending = true;
        Ok(())
    }

    fn barrier(&self, info: &vk::DependencyInfo<'_>) {
        // SAFETY: the buffer is recording, and outside a rendering scope, which `Drawing` has no way to call this from.
        unsafe { self.device().cmd_pipeline_barrier2(self.raw, info) }
    }

    pub(super) fn memory_barrier(&self, (after, written): (Stage, Access), (before, read): (Stage, Access)) {
        let barrier = vk::MemoryBarrier2::default()
            .src_stage_mask(after)
            .src_access_mask(written)
            .dst_stage_mask(before)
            .dst_access_mask(read);
        self.barrier(&vk::DependencyInfo::default().memory_barriers(&[barrier]));
    }

    /// Readies an image for a use. Without `keep`, its contents may be thrown away.
    pub(super) fn transition(&self, image: &Image, to: Usage, keep: bool) {
        let from = std::mem::replace(&mut *locked(&image.last_use), to);
        if from == to && to.only_reads() {
            return;
        }
        let ((after, written, old), (before, accessed, new)) = (from.describe(), to.describe());
        let barrier = (vk::ImageMemoryBarrier2::default().image(image.raw).subresource_range(image.spec.everything()))
            .src_stage_mask(after)
            .src_access_mask(written)
            .old_layout(if keep { old } else { vk::ImageLayout::UNDEFINED })
            .dst_stage_mask(before)
            .dst_access_mask(accessed)
            .new_layout(new)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED);
        self.barrier(&vk::DependencyInfo::default().image_memory_barriers(&[barrier]));
    }

    /// Copies into vertex buffers that earlier frames may still be reading. Each copy is a target, two offsets and a length.
    pub fn update_vertices<'a>(&self, from: &Buffer, copies: impl IntoIterator<Item = (&'a Buffer, vk::BufferCopy)>) {
        let (reading, writing) =
            ((Stage::VERTEX_INPUT, Access::VERTEX_ATTRIBUTE_READ), (Stage::ALL_TRANSFER, Access::TRANSFER_WRITE));
        self.memory_barrier((reading.0 | writing.0, writing.1), writing);
        for (to, region) in copies {
            self.copy_buffer(from, to, region);
        }
        self.memory_barrier(writing, reading);
    }

    pub(super) fn copy_buffer(&self, from: &Buffer, to: &Buffer, region: vk::BufferCopy) {
        assert!(
            region.src_offset + region.size <= from.size as u64 && region.dst_offset + region.size <= to.size as u64
        );
        // SAFETY: the buffer is recording, and the region was just checked.
        unsafe { self.device().cmd_copy_buffer(self.raw, from.handle.raw, to.handle.raw, &[region]) }
    }

    /// Averages the samples of `from` into `to`, which has its size and format.
    pub fn resolve(&self, from: &Image, to: &Image) {
        self.transition(from, Usage::CopyFrom, true);
        self.transition(to, Usage::CopyTo, false);
        let all = vk::ImageResolve::default()
            .src_subresource(color_level(0))
            .dst_subresource(color_level(0))
            .extent(to.spec.extent());
        let (source, target) = (Usage::CopyFrom.describe().2, Usage::CopyTo.describe().2);
        // SAFETY: the buffer is recording, and both images are now in these layouts.
        unsafe { self.device().cmd_resolve_image(self.raw, from.raw, source, to.raw, target, &[all]) }
    }

    /// Reads back an image of four bytes a pixel, and waits for it.
    pub fn download(&mut self, image: &Image) -> Result<Buffer> {
        let bytes = 4 * image.spec.size[0] as usize * image.spec.size[1] as usize;
        let buffer = Buffer::new(
            self.gpu(),
            "the read-back buffer",
            bytes,
            vk::BufferUsageFlags::TRANSFER_DST,
            Residence::HostReads,
        )?;
        self.begin()?;
        self.transition(image, Usage::CopyFrom, true);
        let all = vk::BufferImageCopy::default().image_subresource(color_level(0)).image_extent(image.spec.extent());
        // SAFETY: the buffer is recording, the image is in this layout, and the target holds all of it.
        unsafe {
            self.device().cmd_copy_image_to_buffer(
                self.raw,
                image.raw,
                Usage::CopyFrom.describe().2,
                buffer.handle.raw,
                &[all],
            )
        };
        self.memory_barrier((Stage::ALL_TRANSFER, Access::TRANSFER_WRITE), (Stage::HOST, Access::HOST_READ));
        self.submit()?;
        self.wait()?;
        Ok(buffer)
    }
}

impl Drop for Commands {
    fn drop(&mut self) {
        // A lost device has nothing left to wait for.
        let _ = self.wait();
    }
}
