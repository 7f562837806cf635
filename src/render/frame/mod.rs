//! From the passes' descriptions to images, rendering scopes and commands.

mod context;
mod record;
mod report;
mod scopes;
mod view_resources;

pub use context::FrameContext;
pub use report::{Frame, PassReport};
pub use scopes::AttachmentPlan;
pub use view_resources::ViewResources;
