//! What shaders may ask of a device: the features that are turned on for them, and the check on each module.

use crate::error::Error;
use anyhow::{Result, bail};
use ash::vk;
use rspirv::binary::{Consumer, ParseAction};
use rspirv::dr::{Instruction, ModuleHeader, Operand};
use rspirv::spirv::{Capability, Op};

/// The SPIR-V extensions that are part of Vulkan 1.3 and that a fragment shader has a use for.
const EXTENSIONS: [&str; 8] = [
    "SPV_EXT_demote_to_helper_invocation",
    "SPV_GOOGLE_decorate_string",
    "SPV_KHR_float_controls",
    "SPV_KHR_no_integer_wrap_decoration",
    "SPV_KHR_non_semantic_info",
    "SPV_KHR_storage_buffer_storage_class",
    "SPV_KHR_terminate_invocation",
    "SPV_KHR_vulkan_memory_model",
];

/// The optional features that only a user's shader needs. Each is on wherever the device has it.
pub struct ShaderFeatures {
    pub vulkan_10: vk::PhysicalDeviceFeatures,
    pub vulkan_12: vk::PhysicalDeviceVulkan12Features<'static>,
    pub capabilities: Vec<Capability>,
}

impl ShaderFeatures {
    /// `device` must be of this instance, and have Vulkan 1.3.
    pub fn of(instance: &ash::Instance, device: vk::PhysicalDevice) -> Self {
        use vk::SubgroupFeatureFlags as Subgroup;
        let (mut has_12, mut subgroup) =
            <(vk::PhysicalDeviceVulkan12Features, vk::PhysicalDeviceSubgroupProperties)>::default();
        let mut all = vk::PhysicalDeviceFeatures2::default().push_next(&mut has_12);
        // SAFETY: both structures are part of Vulkan 1.3.
        unsafe {
            instance.get_physical_device_features2(device, &mut all);
            let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut subgroup);
            instance.get_physical_device_properties2(device, &mut properties);
        }
        let has = all.features;
        let in_fragments = |operations: Subgroup| {
            let is_offered = subgroup.supported_stages.contains(vk::ShaderStageFlags::FRAGMENT)
                && subgroup.supported_operations.contains(operations);
            vk::Bool32::from(is_offered)
        };
        let offered = [
            (Capability::Shader, vk::TRUE),
            (Capability::Matrix, vk::TRUE),
            (Capability::ImageQuery, vk::TRUE),
            (Capability::DerivativeControl, vk::TRUE),
            (Capability::DemoteToHelperInvocation, vk::TRUE),
            (Capability::VulkanMemoryModel, has_12.vulkan_memory_model),
            (Capability::Float16, has_12.shader_float16),
            (Capability::Float64, has.shader_float64),
            (Capability::Int8, has_12.shader_int8),
            (Capability::Int16, has.shader_int16),
            (Capability::Int64, has.shader_int64),
            (Capability::Geometry, has.geometry_shader),
            (Capability::ImageGatherExtended, has.shader_image_gather_extended),
            (Capability::SampleRateShading, has.sample_rate_shading),
            (Capability::InterpolationFunction, has.sample_rate_shading),
            (Capability::GroupNonUniform, in_fragments(Subgroup::BASIC)),
            (Capability::GroupNonUniformVote, in_fragments(Subgroup::VOTE)),
            (Capability::GroupNonUniformArithmetic, in_fragments(Subgroup::ARITHMETIC)),
            (Capability::GroupNonUniformBallot, in_fragments(Subgroup::BALLOT)),
            (Capability::GroupNonUniformShuffle, in_fragments(Subgroup::SHUFFLE)),
            (Capability::GroupNonUniformShuffleRelative, in_fragments(Subgroup::SHUFFLE_RELATIVE)),
            (Capability::GroupNonUniformClustered, in_fragments(Subgroup::CLUSTERED)),
            (Capability::GroupNonUniformQuad, in_fragments(Subgroup::QUAD)),
        ];
        Self {
            vulkan_10: vk::PhysicalDeviceFeatures {
                shader_float64: has.shader_float64,
                shader_int16: has.shader_int16,
                shader_int64: has.shader_int64,
                geometry_shader: has.geometry_shader,
                shader_image_gather_extended: has.shader_image_gather_extended,
                sample_rate_shading: has.sample_rate_shading,
                ..Default::default()
            },
            vulkan_12: vk::PhysicalDeviceVulkan12Features {
                vulkan_memory_model: has_12.vulkan_memory_model,
                shader_float16: has_12.shader_float16,
                shader_int8: has_12.shader_int8,
                shader_subgroup_extended_types: has_12.shader_subgroup_extended_types,
                ..Default::default()
            },
            capabilities: offered.into_iter().filter(|(_, has)| *has == vk::TRUE).map(|(it, _)| it).collect(),
        }
    }
}

/// Collects the capabilities and extensions, which come first in a module.
struct Preamble(Vec<Operand>);

impl Consumer for Preamble {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, _: ModuleHeader) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        if !matches!(instruction.class.opcode, Op::Capability | Op::Extension) {
            return ParseAction::Stop;
        }
        self.0.extend(instruction.operands);
        ParseAction::Continue
    }
}

/// Refuses a module that needs what is not turned on, before the driver sees it.
pub fn check(name: &str, words: &[u32], enabled: &[Capability]) -> Result<()> {
    let mut preamble = Preamble(Vec::new());
    // Stopping early is reported as an error.
    let _ = rspirv::binary::parse_words(words, &mut preamble);
    for need in preamble.0 {
        match need {
            Operand::Capability(it) if !enabled.contains(&it) => {
                bail!(Error::in_shader(
                    name,
                    format!("it needs the SPIR-V capability {it:?}, which is not available on this device")
                ))
            }
            Operand::LiteralString(it) if !EXTENSIONS.contains(&it.as_str()) => {
                bail!(Error::in_shader(name, format!("it needs the extension {it}, which inkpass does not turn on")))
            }
            _ => {}
        }
    }
    Ok(())
}
