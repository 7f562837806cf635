//! Showing pictures in a window, with a user interface drawn over them.

mod overlay;
mod presenter;
mod surface;
mod swapchain;

pub use overlay::Overlay;
pub use presenter::{Presenter, Region};
