//! A compute shader, with the storage buffers that it works on.

use super::device::Owned;
use super::{Binding, BindingDesc, Buffer, CommandBuffer, DescriptorSet, Gpu, PipelineLayout, ShaderModule};
use anyhow::Result;
use ash::vk::{self, PipelineBindPoint, ShaderStageFlags};

pub struct ComputePipeline {
    handle: Owned<vk::Pipeline>,
    layout: PipelineLayout,
    set: DescriptorSet,
}

impl ComputePipeline {
    /// The buffers must outlive every dispatch.
    pub fn new(gpu: &Gpu, module: &ShaderModule, buffers: &[(BindingDesc, &Buffer)]) -> Result<Self> {
        let layout =
            PipelineLayout::new(gpu, &Vec::from_iter(buffers.iter().map(|it| it.0)), ShaderStageFlags::COMPUTE, 0)?;
        let mut set = layout.allocate(0, 1)?.remove(0);
        set.write(buffers.iter().map(|&(place, buffer)| (place, Binding::Buffer(buffer))));
        let loaded = module.load(gpu)?;
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(ShaderStageFlags::COMPUTE)
            .module(loaded.raw)
            .name(c"main");
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout.handle.raw);
        // SAFETY: everything that `info` points to is a local that outlives the call.
        let made = unsafe { gpu.0.raw.create_compute_pipelines(gpu.0.pipeline_cache, &[info], None) };
        let made = made.map(|made| made[0]).map_err(|(_, code)| code);
        Ok(Self { handle: gpu.own(made, &module.name, ash::Device::destroy_pipeline)?, layout, set })
    }
}

impl CommandBuffer {
    pub fn dispatch(&self, pipeline: &ComputePipeline, groups: u32) {
        assert!(groups <= self.gpu().limits().max_compute_work_group_count[0]);
        let (device, layout) = (self.device(), pipeline.layout.handle.raw);
        // SAFETY: the buffer is recording, outside a rendering scope, and the count was just checked.
        unsafe {
            device.cmd_bind_pipeline(self.raw, PipelineBindPoint::COMPUTE, pipeline.handle.raw);
            device.cmd_bind_descriptor_sets(self.raw, PipelineBindPoint::COMPUTE, layout, 0, &[pipeline.set.raw], &[]);
            device.cmd_dispatch(self.raw, groups, 1, 1);
        }
    }
}
