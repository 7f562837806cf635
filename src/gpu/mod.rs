//! Vulkan, and all of the crate's `unsafe`.
//!
//! Every object holds its device and frees itself on drop. The one rule left to callers within the crate is
//! to keep what a submission uses alive until it ends; [`CommandBuffer`] waits for that when dropped.
#![allow(unsafe_code, reason = "Vulkan is a C API")]

mod adapter;
mod buffer;
mod capability;
mod command_buffer;
mod compute;
mod descriptor;
mod device;
mod encoder;
mod error;
mod executable;
mod image;
mod instance;
mod memory;
mod pipeline;
mod profiler;
mod query;
mod shader_layout;
mod upload;
mod usage;
#[cfg(feature = "viewer")]
mod window;

pub use adapter::{DeviceInfo, DeviceKind};
pub use device::{Gpu, GpuOptions};
pub use query::Probe;

#[cfg(test)]
pub(crate) use adapter::{Adapter, DEPTH_FORMATS};
pub(crate) use buffer::Buffer;
pub(crate) use command_buffer::CommandBuffer;
pub(crate) use compute::ComputePipeline;
pub(crate) use descriptor::{BOTH_STAGES, Binding, DescriptorSet, PipelineLayout, Sampler, SamplerDesc};
pub(crate) use encoder::{Attachment, DrawCommand, LoadOp, RenderEncoder, RenderPassDesc};
pub(crate) use executable::Executable;
pub(crate) use image::{Image, ImageDesc};
pub(crate) use memory::MemoryLocation;
pub(crate) use pipeline::{Blend, Pipeline, PipelineDesc, ShaderModule};
pub(crate) use profiler::{CacheFlush, Pace, Profiler};
pub(crate) use shader_layout::{BindingDesc, Stream};
pub(crate) use upload::Uploader;
pub(crate) use usage::Usage;
#[cfg(feature = "viewer")]
pub(crate) use window::{Overlay, Presenter, Region};
