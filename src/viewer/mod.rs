//! The live viewer: a window around the same frame function that `render` and `bench` use.
//!
//! The panel and the pointer edit [`Choices`]. A reloader builds those into looks on another thread, and the window
//! goes on drawing the last good ones meanwhile.

mod actions;
mod app;
mod build;
mod camera_controller;
mod choices;
mod command;
mod panel;
mod reloader;
mod save;
mod state;
mod timings;
mod watch;
mod window;

pub use app::run;
pub use choices::Choices;

use crate::gpu::GpuOptions;

/// What the viewer starts from.
pub struct Launch {
    pub choices: Choices,
    /// In pixels.
    pub window_size: Option<[u32; 2]>,
    pub gpu: GpuOptions,
    pub load: build::Load,
    /// Tells the terminal what the window has to say.
    pub note: fn(&str),
}
