//! An explicit Vulkan renderer that draws models and images as print, and times every pass.
//!
//! Load a [`Scene`], resolve a [`Recipe`] into [`Settings`], and let a [`Renderer`] turn those into a [`Look`] that it
//! can draw:
//!
//! ```
//! use inkpass::{BuiltIn, Gpu, GpuOptions, Probe, Recipe, Renderer, Scene};
//!
//! let gpu = Gpu::open(&GpuOptions::default())?;
//! let mut renderer = Renderer::new(&gpu, Scene::built_in(BuiltIn::Demo))?;
//! let look = renderer.look(&Recipe::new().set("style", "cmyk").set("size", "320x180").resolve()?)?;
//! for pass in renderer.draw(&look, Probe::Passes)?.passes {
//!     println!("{}: {:?}", pass.name, pass.gpu_time);
//! }
//! assert_eq!(renderer.picture(&look)?.width(), 320);
//! # anyhow::Ok(())
//! ```

// Each module uses only those above it.
mod error;

mod files;

pub mod param;

mod shader;

mod settings;

mod scene;

mod gpu;

mod render;

mod export;

pub mod measure;

#[cfg(feature = "viewer")]
mod viewer;

#[doc(hidden)]
pub mod cli;

pub use error::Error;
pub use export::{Export, ExportOptions, Parameters, Target};
pub use gpu::{DeviceInfo, DeviceKind, Gpu, GpuOptions, Probe};
pub use render::{Frame, Grouping, Look, PassReport, Renderer, ShaderStats, shader_stats, shader_stats_for};
pub use scene::{BuiltIn, ClipInfo, Corners, Effort, Info, Scene};
pub use settings::{Recipe, Settings, Styled, Values, common_params, preset_names};
pub use shader::{Header, Style};
