//! Graphics pipelines, made from a plain description.

use super::device::Owned;
use super::{PipelineLayout, Stream};
use anyhow::{Result, ensure};
use ash::vk;
use std::sync::Arc;
use std::time::{Duration, Instant};

#[derive(Clone, Debug, Eq)]
pub struct ShaderModule {
    pub name: String,
    pub words: Arc<[u32]>,
}

impl ShaderModule {
    pub(super) fn load(&self, gpu: &super::Gpu) -> Result<Owned<vk::ShaderModule>> {
        super::capability::check(&self.name, &self.words, &gpu.0.capabilities)?;
        // SAFETY: the words are a compiler's output, and need nothing that the device lacks.
        let made =
            unsafe { gpu.0.raw.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&self.words), None) };
        gpu.own(made, &self.name, ash::Device::destroy_shader_module)
    }
}

impl PartialEq for ShaderModule {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.words, &other.words) || self.words == other.words
    }
}

impl std::hash::Hash for ShaderModule {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.words.len().hash(state);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blend {
    Replace,
    /// Alpha decides how many of a pixel's samples are written.
    Coverage,
    Over,
    Add,
    /// Only depth is written.
    NoColor,
}

/// Everything that is fixed in a pipeline. Viewport, cull mode and winding are dynamic.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PipelineDesc {
    pub vertex: ShaderModule,
    pub fragment: Option<ShaderModule>,
    /// Specialization constants, as bits, with ids counting from zero.
    pub constants: Vec<u32>,
    pub streams: &'static [Stream],
    pub topology: vk::PrimitiveTopology,
    pub color_formats: Vec<vk::Format>,
    pub depth_format: Option<vk::Format>,
    pub samples: u32,
    /// Of the first colour attachment.
    pub blend: Blend,
    /// Whether any others are written, or left as they are.
    pub writes_other_colors: bool,
    pub depth_test: vk::CompareOp,
    pub depth_write: bool,
    /// The constant and slope factors.
    pub depth_bias: [u8; 2],
}

pub struct Pipeline {
    pub(super) handle: Owned<vk::Pipeline>,
    /// How long the driver took to make it.
    pub build_time: Duration,
}

impl Pipeline {
    pub fn new(layout: &PipelineLayout, desc: &PipelineDesc) -> Result<Self> {
        Self::with_flags(layout, desc, vk::PipelineCreateFlags::empty())
    }

    pub(super) fn with_flags(
        layout: &PipelineLayout,
        desc: &PipelineDesc,
        flags: vk::PipelineCreateFlags,
    ) -> Result<Self> {
        let (gpu, start) = (&layout.handle.gpu, Instant::now());
        let modules = [
            (vk::ShaderStageFlags::VERTEX, Some(&desc.vertex)),
            (vk::ShaderStageFlags::FRAGMENT, desc.fragment.as_ref()),
        ];
        let mut loaded = Vec::new();
        for (stage, module) in modules.into_iter().filter_map(|(stage, module)| Some((stage, module?))) {
            loaded.push((stage, module.load(gpu)?));
        }
        let entries: Vec<_> = (0..desc.constants.len() as u32)
            .map(|id| vk::SpecializationMapEntry { constant_id: id, offset: 4 * id, size: 4 })
            .collect();
        let constants =
            vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(&desc.constants));
        let stages: Vec<_> = (loaded.iter())
            .map(|(stage, module)| {
                vk::PipelineShaderStageCreateInfo::default()
                    .stage(*stage)
                    .module(module.raw)
                    .name(c"main")
                    .specialization_info(&constants)
            })
            .collect();

        let (bindings, attributes) = vertex_input(desc.streams);
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(desc.topology);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = (vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0))
            .depth_bias_enable(desc.depth_bias != [0, 0])
            .depth_bias_constant_factor(desc.depth_bias[0].into())
            .depth_bias_slope_factor(desc.depth_bias[1].into());
        let multisample = (vk::PipelineMultisampleStateCreateInfo::default())
            .rasterization_samples(vk::SampleCountFlags::from_raw(desc.samples))
            .alpha_to_coverage_enable(desc.blend == Blend::Coverage);
        let depth = (vk::PipelineDepthStencilStateCreateInfo::default().depth_test_enable(desc.depth_format.is_some()))
            .depth_write_enable(desc.depth_write)
            .depth_compare_op(desc.depth_test);
        let other = if desc.writes_other_colors { Blend::Replace } else { Blend::NoColor };
        let blends: Vec<_> =
            (0..desc.color_formats.len()).map(|at| blend_state(if at == 0 { desc.blend } else { other })).collect();
        let are_alike = blends
            .iter()
            .all(|it| (it.blend_enable, it.color_write_mask) == (blends[0].blend_enable, blends[0].color_write_mask));
        ensure!(
            are_alike || gpu.0.adapter.features.independent_blend == vk::TRUE,
            "these settings need independentBlend, which this device lacks"
        );
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let dynamic = [
            vk::DynamicState::VIEWPORT,
            vk::DynamicState::SCISSOR,
            vk::DynamicState::CULL_MODE,
            vk::DynamicState::FRONT_FACE,
        ];
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
        let mut formats = (vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&desc.color_formats))
            .depth_attachment_format(desc.depth_format.unwrap_or_default());

        let info = (vk::GraphicsPipelineCreateInfo::default().flags(flags).layout(layout.handle.raw).stages(&stages))
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .push_next(&mut formats);
        // SAFETY: everything that `info` points to is a local that outlives the call.
        let made = unsafe { gpu.0.raw.create_graphics_pipelines(gpu.0.pipeline_cache, &[info], None) };
        let name = format!("the pipeline for {}", desc.fragment.as_ref().unwrap_or(&desc.vertex).name);
        let handle =
            gpu.own(made.map(|made| made[0]).map_err(|(_, code)| code), &name, ash::Device::destroy_pipeline)?;
        Ok(Self { handle, build_time: start.elapsed() })
    }
}

fn vertex_input(
    streams: &[Stream],
) -> (Vec<vk::VertexInputBindingDescription>, Vec<vk::VertexInputAttributeDescription>) {
    let (mut bindings, mut attributes) = (Vec::new(), Vec::new());
    for (binding, stream) in (0..).zip(streams) {
        let input_rate = if stream.per_instance { vk::VertexInputRate::INSTANCE } else { vk::VertexInputRate::VERTEX };
        bindings.push(vk::VertexInputBindingDescription { binding, stride: stream.stride() as u32, input_rate });
        attributes.extend((0..stream.attributes).map(|at| vk::VertexInputAttributeDescription {
            location: stream.location + at,
            binding,
            format: stream.format,
            offset: at * stream.attribute_bytes,
        }));
    }
    (bindings, attributes)
}

fn blend_state(blend: Blend) -> vk::PipelineColorBlendAttachmentState {
    use vk::BlendFactor as Factor;
    let state = vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
    let mixed = |source, target| {
        state
            .blend_enable(true)
            .src_color_blend_factor(source)
            .dst_color_blend_factor(target)
            .src_alpha_blend_factor(Factor::ONE)
            .dst_alpha_blend_factor(target)
    };
    match blend {
        Blend::Replace | Blend::Coverage => state,
        Blend::Over => mixed(Factor::SRC_ALPHA, Factor::ONE_MINUS_SRC_ALPHA),
        Blend::Add => mixed(Factor::ONE, Factor::ONE),
        Blend::NoColor => state.color_write_mask(vk::ColorComponentFlags::empty()),
    }
}
