//! Questions about a frame other than how long it takes.

mod capture;
mod groups;
mod stats;
mod used;

pub use capture::{Capture, CapturedPass};
pub use groups::{Group, Grouping};
pub use stats::{ShaderStats, shader_stats, shader_stats_for};
