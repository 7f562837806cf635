//! Vulkan, and all of the crate's `unsafe`.
//!
//! Every object holds its device and frees itself on drop. The one rule left to callers within the crate is
//! to keep what a submission uses alive until it ends; [`Commands`] waits for that when dropped.
#![allow(unsafe_code, reason = "Vulkan is a C API")]

mod adapter;
mod buffer;
mod capability;
mod commands;
mod descriptor;
mod device;
mod error;
mod image;
mod instance;
mod pass;
mod pipeline;
mod query;
mod upload;
mod usage;
#[cfg(feature = "viewer")]
mod window;

pub use adapter::{DeviceInfo, DeviceKind};
pub use device::{Gpu, GpuOptions};
pub use query::Probe;

pub(crate) use buffer::{Buffer, Residence};
pub(crate) use commands::Commands;
pub(crate) use descriptor::{DescriptorSet, Layout, Sampler, SamplerSpec, Slot};
pub(crate) use image::{Image, ImageSpec};
pub(crate) use pass::{Attachment, Drawing, Indirect, Load, Passes, Scope};
pub(crate) use pipeline::{Blend, Executable, Module, Pipeline, PipelineSpec, Stream};
pub(crate) use query::Queries;
pub(crate) use upload::Uploader;
#[cfg(feature = "viewer")]
pub(crate) use window::{Overlay, Presenter, Region};
