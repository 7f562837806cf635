//! From a scene, a camera and a light to the ordered draws of each pass. Nothing here calls Vulkan.

mod batching;
mod clusters;
mod cull_context;
mod culling;
mod draw_list;
mod frustum;
mod ground;
mod lod;
mod objects;
mod occluders;
mod occlusion;
mod pose;
mod receivers;
mod shadow_fit;
mod view;

pub use draw_list::DrawList;
pub use pose::{BufferUpdate, PosedScene};
pub use view::{View, ViewParams};
