//! The frame: a shadow pass, a main pass and an outline pass, into an offscreen image.

pub(crate) mod capture;
mod cull;
mod flight;
mod frame;
mod geometry;
mod ground;
pub(crate) mod interface;
mod look;
mod main_pass;
mod model;
mod outline;
mod placed;
pub(crate) mod press;
mod queue;
mod record;
mod shadow;
mod shot;
mod sight;
mod state;
mod stats;
mod surface;
mod survey;
mod targets;
mod textures;
mod used;

pub use frame::{Frame, PassReport, Renderer};
pub use look::Look;
pub(crate) use state::AUTO_SHADOW_SIZE;
pub use stats::{ShaderStats, shader_stats};

#[cfg(feature = "viewer")]
pub(crate) use {model::Model, shot::Shot};
