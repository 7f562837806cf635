//! The frame. Each module uses only those above it.

pub(crate) mod interface;

mod config;

mod resources;

mod visibility;

mod passes;

mod frame;

mod look;

mod renderer;

mod inspect;

#[cfg(test)]
mod tests;

pub use frame::{Frame, PassReport};
pub use inspect::{Grouping, ShaderStats, shader_stats, shader_stats_for};
pub use look::Look;
pub use renderer::Renderer;

pub(crate) use config::{AUTO_SHADOW_SIZE, RenderConfig, Target};
pub(crate) use frame::AttachmentPlan;
pub(crate) use inspect::{Capture, CapturedPass, Group};
pub(crate) use passes::{CostUnit, Pass};
pub(crate) use resources::{STYLE_SAMPLER, separation_lut};
#[cfg(feature = "viewer")]
pub(crate) use {resources::GpuScene, visibility::ViewParams};
