//! What one frame in flight owns. Its buffers are kept from frame to frame, and only ever grow.

use super::cull::DrawList;
use super::frame::{Frame, PassReport};
use super::interface::{FRAME_SET, FrameUniforms, InstanceData};
use super::look::{Built, Look};
use super::model::Model;
use super::placed::Update;
use super::record::Recording;
use crate::gpu::{Buffer, Commands, DescriptorSet, Gpu, Image, Passes, Probe, Queries, Residence, Slot};
use anyhow::Result;
use ash::vk::{self, BufferUsageFlags as Usage};
use std::time::{Duration, Instant};

pub struct Flight {
    /// First, so that dropping waits for the GPU before the rest goes.
    commands: Commands,
    queries: Queries,
    frame_set: DescriptorSet,
    uniforms: Buffer,
    ground: Buffer,
    indirect: Buffer,
    staging: Buffer,
    submitted: Option<Submitted>,
}

pub struct Submitted {
    pub passes: Vec<PassReport>,
    pub probe: Probe,
    pub start: Instant,
    pub record_time: Duration,
    /// Keeps the pipelines and images alive while the GPU uses them.
    pub _look: Look,
}

/// A new pose, staged and waiting to be copied to the streams.
pub struct Upload<'a> {
    pub staging: &'a Buffer,
    pub copies: Vec<(&'a Buffer, vk::BufferCopy)>,
}

fn indirect_buffer(gpu: &Gpu, bytes: usize) -> Result<Buffer> {
    Buffer::new(gpu, "the draw list", bytes.next_power_of_two(), Usage::INDIRECT_BUFFER, Residence::HostWrites)
}

fn staging_buffer(gpu: &Gpu, bytes: usize) -> Result<Buffer> {
    Buffer::new(gpu, "the staged pose", bytes, Usage::TRANSFER_SRC, Residence::HostWrites)
}

impl Flight {
    pub fn new(model: &Model) -> Result<Self> {
        let gpu = &model.gpu;
        Ok(Self {
            commands: Commands::new(gpu, "a frame")?,
            queries: Queries::new(gpu)?,
            frame_set: model.layout.allocate(FRAME_SET, 1)?.remove(0),
            uniforms: Buffer::new(
                gpu,
                "frame uniforms",
                size_of::<FrameUniforms>(),
                Usage::UNIFORM_BUFFER,
                Residence::HostWrites,
            )?,
            ground: Buffer::new(
                gpu,
                "the ground",
                size_of::<InstanceData>(),
                Usage::VERTEX_BUFFER,
                Residence::HostWrites,
            )?,
            indirect: indirect_buffer(gpu, 1 << 16)?,
            staging: staging_buffer(gpu, 0)?,
            submitted: None,
        })
    }

    /// Writes the frame's data and starts recording. The frame before must have landed.
    pub fn begin<'a>(
        &'a mut self,
        look: &'a Built,
        list: &'a DrawList,
        updates: &[Update],
        probe: Probe,
    ) -> Result<(Passes<'a>, Recording<'a>, Option<Upload<'a>>)> {
        let model = &*look.model;
        if self.indirect.size < size_of_val(&list.queue.draws[..]) {
            self.indirect = indirect_buffer(&model.gpu, size_of_val(&list.queue.draws[..]))?;
        }
        self.indirect.write(0, &list.queue.draws);
        self.uniforms.write(0, &[list.uniforms]);
        self.ground.write(0, &[list.ground]);
        self.frame_set
            .write(&[Slot::Uniform(&self.uniforms), Slot::Texture(&look.targets.shadow_map, &model.shadow_sampler)]);

        let staged_bytes = updates.iter().map(|update| update.bytes.len()).sum();
        if self.staging.size < staged_bytes {
            self.staging = staging_buffer(&model.gpu, staged_bytes)?;
        }
        let (mut copies, mut offset) = (Vec::new(), 0);
        for Update { stream, first, bytes } in updates {
            self.staging.write(offset, bytes);
            let region = vk::BufferCopy {
                src_offset: offset as u64,
                dst_offset: (first * stream.stride()) as u64,
                size: bytes.len() as u64,
            };
            copies.push((model.geometry.buffer(*stream), region));
            offset += bytes.len();
        }
        Ok((
            Passes::begin(&mut self.commands, &mut self.queries, probe)?,
            Recording { look, list, frame_set: &self.frame_set, indirect: &self.indirect, ground: &self.ground },
            (!copies.is_empty()).then_some(Upload { staging: &self.staging, copies }),
        ))
    }

    pub fn submit(&mut self, submitted: Submitted) -> Result<()> {
        self.submitted = Some(submitted);
        self.commands.submit()
    }

    /// Waits for the frame that was submitted, if any, and reads its queries.
    pub fn land(&mut self) -> Result<Option<Frame>> {
        self.commands.wait()?;
        let Some(Submitted { mut passes, probe, start, record_time, .. }) = self.submitted.take() else {
            return Ok(None);
        };
        let wall_time = start.elapsed();
        let reading = self.queries.read()?;
        if probe == Probe::Passes {
            passes.iter_mut().zip(&reading.spans).for_each(|(pass, span)| pass.gpu_time = Some(*span));
        }
        passes.iter_mut().zip(reading.counters).for_each(|(pass, counters)| pass.counters = counters);
        let gpu_time = (!reading.spans.is_empty()).then(|| reading.spans.iter().sum());
        Ok(Some(Frame { passes, gpu_time, gpu_start: reading.start, start, record_time, wall_time }))
    }

    pub fn download(&mut self, image: &Image) -> Result<Buffer> {
        self.land()?;
        self.commands.download(image)
    }
}
