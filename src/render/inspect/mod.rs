//! Questions about a frame other than how long it takes.

mod capture;
mod stats;
mod used;

pub use capture::{Capture, CapturedPass};
pub use stats::{ShaderStats, shader_stats};
