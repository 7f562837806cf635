//! What one frame in flight owns. Its buffers are kept from frame to frame, and only ever grow.

use super::record::PassContext;
use super::report::{Frame, PassReport};
use super::view_resources::ViewResources;
use crate::gpu::{Binding, BindingDesc, Buffer, DescriptorSet, Gpu, Image, MemoryLocation, Pace, Probe, Profiler};
use crate::render::interface::{
    EDGE_BUFFER, FRAME, FRAME_SET, FrameUniforms, INSTANCE_BUFFER, INSTANCES, POSITION_BUFFER, POSITIONS, bindings,
};
use crate::render::passes::PoseUpload;
use crate::render::resources::GpuScene;
use crate::render::visibility::{BufferUpdate, DrawList};
use anyhow::Result;
use ash::vk::{self, BufferUsageFlags as Usage};
use std::sync::Arc;
use std::time::{Duration, Instant};

pub struct FrameContext {
    /// First, so that dropping waits for the GPU before the rest goes.
    profiler: Profiler,
    frame_sets: Vec<DescriptorSet>,
    uniforms: Buffer,
    indirect: GrowingBuffer,
    staging: GrowingBuffer,
    readback: GrowingBuffer,
    submitted: Option<Submitted>,
}

struct Submitted {
    passes: Vec<PassReport>,
    probe: Probe,
    start: Instant,
    record_time: Duration,
    flush_time: Duration,
    /// Keeps the pipelines and images alive while the GPU uses them.
    _resources: Arc<ViewResources>,
}

struct GrowingBuffer {
    name: &'static str,
    usage: Usage,
    location: MemoryLocation,
    buffer: Option<Buffer>,
}

impl GrowingBuffer {
    fn with_room(&mut self, gpu: &Gpu, bytes: usize) -> Result<&mut Buffer> {
        let buffer = match self.buffer.take().filter(|buffer| buffer.size >= bytes) {
            Some(buffer) => buffer,
            None => Buffer::new(gpu, self.name, bytes.next_multiple_of(1 << 16), self.usage, self.location)?,
        };
        Ok(self.buffer.insert(buffer))
    }
}

impl FrameContext {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let growing = |name, usage, location| GrowingBuffer { name, usage, location, buffer: None };
        Ok(Self {
            profiler: Profiler::new(gpu)?,
            frame_sets: Vec::new(),
            uniforms: Buffer::new(
                gpu,
                "frame uniforms",
                size_of::<FrameUniforms>(),
                Usage::UNIFORM_BUFFER,
                MemoryLocation::HostToDevice,
            )?,
            indirect: growing("the draw list", Usage::INDIRECT_BUFFER, MemoryLocation::HostToDevice),
            staging: growing("the staged pose", Usage::TRANSFER_SRC, MemoryLocation::Staging),
            readback: growing("the read-back buffer", Usage::TRANSFER_DST, MemoryLocation::Readback),
            submitted: None,
        })
    }

    /// Records and submits a frame that the CPU began at `start`. The one before must have been waited for.
    pub fn submit(
        &mut self,
        resources: &Arc<ViewResources>,
        list: &DrawList,
        updates: &[BufferUpdate<'_>],
        (probe, pace): (Probe, Pace),
        start: Instant,
    ) -> Result<()> {
        let (gpu_scene, layout) = (&*resources.gpu_scene, resources.layout(probe));
        let indirect = self.indirect.with_room(&gpu_scene.gpu, size_of_val(list.draws()))?;
        indirect.write(0, list.draws());
        self.uniforms.write(0, &[list.uniforms]);
        if self.frame_sets.len() < resources.steps.len() {
            self.frame_sets = gpu_scene.layout.allocate(FRAME_SET, resources.steps.len())?;
        }
        for (set, step) in self.frame_sets.iter_mut().zip(&resources.steps) {
            let binding = |place: BindingDesc| match step.inputs.iter().find(|input| input.binding == place) {
                Some(input) => Binding::Texture(&layout.images[&input.target], &resources.samplers[&input.sampler]),
                None if place == FRAME => Binding::Buffer(&self.uniforms),
                None if place == INSTANCE_BUFFER => Binding::Buffer(gpu_scene.geometry.buffer(INSTANCES)),
                None if place == POSITION_BUFFER => Binding::Buffer(gpu_scene.geometry.buffer(POSITIONS)),
                None if place == EDGE_BUFFER => Binding::Buffer(&gpu_scene.geometry.edges.buffer),
                // Some drivers read every descriptor of a set, and this one may still name an image that is gone.
                None => gpu_scene.blank.binding(),
            };
            set.write(bindings().filter(|place| place.set == FRAME_SET).map(|place| (place, binding(place))));
        }
        let upload = stage(gpu_scene, &mut self.staging, updates)?;

        let context = PassContext { resources, layout, list, upload, frame_sets: &self.frame_sets, indirect };
        self.profiler.begin(probe, pace, resources.cache_flush.clone(), resources.passes.len())?;
        let passes = context.record(&mut self.profiler)?;
        let record_time = start.elapsed();
        let flush_time = self.profiler.submit()?;
        self.submitted =
            Some(Submitted { passes, probe, start, record_time, flush_time, _resources: resources.clone() });
        Ok(())
    }

    /// Waits for the frame that was submitted, if any, and reads its queries.
    pub fn wait(&mut self) -> Result<Option<Frame>> {
        self.profiler.commands.wait()?;
        let Some(Submitted { mut passes, probe, start, record_time, flush_time, .. }) = self.submitted.take() else {
            return Ok(None);
        };
        let waited = start.elapsed();
        let reading = self.profiler.read(waited)?;
        if probe == Probe::Passes {
            passes.iter_mut().zip(&reading.spans).for_each(|(pass, span)| pass.gpu_time = Some(*span));
        }
        let counted = passes.iter_mut().filter(|pass| pass.draws > 0);
        counted.zip(reading.counters).for_each(|(pass, counters)| pass.counters = counters);
        Ok(Some(Frame {
            passes,
            gpu_time: reading.total.filter(|_| probe != Probe::Counters),
            busy_time: reading.busy,
            gpu_start: reading.start,
            start,
            record_time,
            wall_time: waited - flush_time,
        }))
    }

    /// The bytes of an image of four to a pixel, in memory that may be slow to read in small pieces.
    pub fn read_back(&mut self, gpu: &Gpu, image: &Image) -> Result<&[u8]> {
        self.wait()?;
        let bytes = 4 * image.desc.size[0] as usize * image.desc.size[1] as usize;
        let buffer = self.readback.with_room(gpu, bytes)?;
        let commands = &mut self.profiler.commands;
        commands.begin()?;
        commands.read_back(image, buffer);
        commands.submit()?;
        commands.wait()?;
        Ok(&buffer.read()[..bytes])
    }
}

fn stage<'a>(
    gpu_scene: &'a GpuScene,
    staging: &'a mut GrowingBuffer,
    updates: &[BufferUpdate<'a>],
) -> Result<PoseUpload<'a>> {
    let staging = staging.with_room(&gpu_scene.gpu, updates.iter().map(|update| update.bytes.len()).sum())?;
    let (mut copies, mut offset) = (Vec::new(), 0);
    for BufferUpdate { buffer, offset: target, bytes } in updates {
        staging.write(offset, bytes);
        let region = vk::BufferCopy { src_offset: offset as u64, dst_offset: *target as u64, size: bytes.len() as u64 };
        copies.push((*buffer, region));
        offset += bytes.len();
    }
    Ok(PoseUpload { staging, copies, skinning: gpu_scene.skinning.as_ref() })
}
