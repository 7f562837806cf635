//! A command buffer with its fence, and the commands that go outside a rendering scope.

use super::device::{Owned, locked};
use super::error::Explain;
use super::image::color_level;
use super::usage::Usage;
use super::{Buffer, Gpu, Image};
use anyhow::Result;
use ash::vk::{self, CommandBufferUsageFlags as Flags};
use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::CString;
use std::sync::{Arc, Mutex};

/// Where an image keeps its last use, and the use that the recorded commands leave it in.
type RecordedUse = (Arc<Mutex<Usage>>, Usage);

pub struct CommandBuffer {
    pub(super) raw: vk::CommandBuffer,
    pub(super) pool: Owned<vk::CommandPool>,
    fence: Owned<vk::Fence>,
    is_pending: bool,
    repeats: usize,
    /// These reach the images only on submission, so that a recording that is dropped or fails changes nothing.
    recorded_uses: RefCell<HashMap<vk::Image, RecordedUse>>,
}

impl CommandBuffer {
    pub fn new(gpu: &Gpu, name: &str) -> Result<Self> {
        let device = &gpu.0.raw;
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.0.adapter.queue_family);
        // SAFETY: plain creation. The command buffer is freed with its pool.
        unsafe {
            let pool = gpu.own(device.create_command_pool(&pool, None), name, ash::Device::destroy_command_pool)?;
            let fence = gpu.own(device.create_fence(&Default::default(), None), name, ash::Device::destroy_fence)?;
            let one = vk::CommandBufferAllocateInfo::default().command_pool(pool.raw).command_buffer_count(1);
            let raw = device.allocate_command_buffers(&one).trying_to("allocate a command buffer")?[0];
            Ok(Self { raw, pool, fence, is_pending: false, repeats: 1, recorded_uses: RefCell::default() })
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
        if self.is_pending {
            // SAFETY: the fence was submitted, and is reset only once it has signalled.
            unsafe {
                self.device().wait_for_fences(&[self.fence.raw], true, u64::MAX).trying_to("finish a frame")?;
                self.device().reset_fences(&[self.fence.raw]).trying_to("reset a fence")?;
            }
            self.is_pending = false;
        }
        Ok(())
    }

    pub fn begin(&mut self) -> Result<()> {
        self.begin_repeated(1)
    }

    /// Starts commands that one submission runs `repeats` times over. They must not need what an image held before.
    pub fn begin_repeated(&mut self, repeats: usize) -> Result<()> {
        self.wait()?;
        self.recorded_uses.get_mut().clear();
        self.repeats = repeats;
        let usage = if repeats > 1 { Flags::SIMULTANEOUS_USE } else { Flags::ONE_TIME_SUBMIT };
        let info = vk::CommandBufferBeginInfo::default().flags(usage);
        // SAFETY: after the wait, the pool's one buffer is not in use.
        unsafe {
            self.device().reset_command_pool(self.pool.raw, Default::default()).trying_to("reset a command pool")?;
            self.device().begin_command_buffer(self.raw, &info).trying_to("start recording")?;
        }
        if repeats > 1 {
            // Each image's first barrier was made for its use before this submission, so it cannot order two repeats.
            self.buffer_barrier(Usage::Any, Usage::Any);
        }
        Ok(())
    }

    pub fn submit(&mut self) -> Result<()> {
        self.submit_between(&[], &[])
    }

    pub(super) fn submit_between(&mut self, waits: &[vk::Semaphore], signals: &[vk::Semaphore]) -> Result<()> {
        let (buffers, stages) = (vec![self.raw; self.repeats], vec![vk::PipelineStageFlags::ALL_COMMANDS; waits.len()]);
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
        self.recorded_uses.get_mut().drain().for_each(|(_, (last_use, usage))| *locked(&last_use) = usage);
        Ok(())
    }

    fn barrier(&self, info: &vk::DependencyInfo<'_>) {
        // SAFETY: the buffer is recording, and outside a rendering scope, which `RenderEncoder` has no way to call this from.
        unsafe { self.device().cmd_pipeline_barrier2(self.raw, info) }
    }

    /// Orders two uses of any number of buffers. Drivers gain nothing from being told which.
    pub fn buffer_barrier(&self, from: Usage, to: Usage) {
        let ((after, written, _), (before, accessed, _)) = (from.describe(), to.describe());
        let barrier = vk::MemoryBarrier2::default()
            .src_stage_mask(after)
            .src_access_mask(written)
            .dst_stage_mask(before)
            .dst_access_mask(accessed);
        self.barrier(&vk::DependencyInfo::default().memory_barriers(&[barrier]));
    }

    /// Holds all later work back until all earlier work is done.
    pub(super) fn execution_barrier(&self) {
        self.buffer_barrier(Usage::None, Usage::None);
    }

    /// Names the commands that `record` adds, for debuggers.
    pub fn label(&self, name: &str, color: [u8; 3], record: impl FnOnce()) {
        let (Some(debug), Ok(name)) = (&self.gpu().0.debug, CString::new(name)) else { return record() };
        let [red, green, blue] = color.map(|channel| f32::from(channel) / 255.0);
        let label = vk::DebugUtilsLabelEXT::default().label_name(&name).color([red, green, blue, 1.0]);
        // SAFETY: the buffer is recording, and the label is closed again.
        unsafe {
            debug.cmd_begin_debug_utils_label(self.raw, &label);
            record();
            debug.cmd_end_debug_utils_label(self.raw);
        }
    }

    /// Readies an image for a use. Without `keep`, its contents may be thrown away.
    pub(super) fn transition(&self, image: &Image, to: Usage, keep: bool) {
        let mut recorded = self.recorded_uses.borrow_mut();
        let entry = recorded.entry(image.raw).or_insert_with(|| (image.last_use.clone(), *locked(&image.last_use)));
        let from = std::mem::replace(&mut entry.1, to);
        if from == to && to.only_reads() {
            return;
        }
        let ((after, written, old), (before, accessed, new)) = (from.describe(), to.describe());
        let barrier = (vk::ImageMemoryBarrier2::default().image(image.raw).subresource_range(image.desc.everything()))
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

    pub fn copy_buffer(&self, from: &Buffer, to: &Buffer, region: vk::BufferCopy) {
        assert!(
            region.src_offset + region.size <= from.size as u64 && region.dst_offset + region.size <= to.size as u64
        );
        // SAFETY: the buffer is recording, and the region was just checked.
        unsafe { self.device().cmd_copy_buffer(self.raw, from.handle.raw, to.handle.raw, &[region]) }
    }

    /// Copies an image of four bytes a pixel into a buffer that the host can then read.
    pub fn read_back(&self, image: &Image, to: &Buffer) {
        assert!(4 * image.desc.size[0] as usize * image.desc.size[1] as usize <= to.size);
        self.transition(image, Usage::TransferSrc, true);
        self.buffer_barrier(Usage::TransferDst, Usage::TransferDst);
        let all = vk::BufferImageCopy::default().image_subresource(color_level(0)).image_extent(image.desc.extent());
        // SAFETY: the buffer is recording, the image is in this layout, and the target holds all of it.
        unsafe {
            self.device().cmd_copy_image_to_buffer(
                self.raw,
                image.raw,
                Usage::TransferSrc.layout(),
                to.handle.raw,
                &[all],
            )
        };
        self.buffer_barrier(Usage::TransferDst, Usage::HostRead);
    }
}

impl Drop for CommandBuffer {
    fn drop(&mut self) {
        // A lost device has nothing left to wait for.
        let _ = self.wait();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::ImageDesc;

    #[test]
    fn an_images_layout_changes_only_when_the_commands_are_submitted() {
        let gpu = Gpu::open_limited(|_| {}).unwrap();
        let desc = ImageDesc::new([1, 1], vk::Format::R8G8B8A8_UNORM, vk::ImageUsageFlags::SAMPLED);
        let (image, mut commands) = (Image::new(&gpu, "a", desc).unwrap(), CommandBuffer::new(&gpu, "b").unwrap());
        for _dropped_once in 0..2 {
            commands.begin().unwrap();
            commands.transition(&image, Usage::Sampled, true);
            assert_eq!(*locked(&image.last_use), Usage::None);
        }
        commands.submit().unwrap();
        assert_eq!(*locked(&image.last_use), Usage::Sampled);
        assert!(Image::new(&gpu, "c", ImageDesc { size: [0, 1], ..desc }).is_err());
        gpu.check_validation().unwrap();
    }
}
