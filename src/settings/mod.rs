//! Settings: the schema that every style shares, presets, and the layering of overrides.

mod common;
mod preset;
mod press_inks;
mod recipe;
mod resolved;
mod values;

pub use common::common_params;
pub use preset::preset_names;
pub use recipe::Recipe;
pub use resolved::{Settings, Styled};
pub use values::Values;

// All of it, so that a new setting needs no line here.
pub(crate) use common::*;
pub(crate) use press_inks::PressInks;
pub(crate) use recipe::split_key;
pub(crate) use resolved::{Plate, TextureFile};
