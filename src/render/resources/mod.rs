//! What lives on the GPU for as long as a scene does, and the states that it is drawn with.

mod cache;
mod draw_state;
mod edge_buffer;
mod edge_runs;
mod geometry;
mod gpu_scene;
mod material;
mod separation_lut;
mod skinning;
mod style_set;
mod textures;

pub use draw_state::{Batching, DrawOrder, DrawStateDesc, DrawStates, Primitives, ViewKind, pass_module, pass_variant};
pub use edge_buffer::{LEAST_ROOM, MOST_EDGES_IN_DRAW};
pub use geometry::stream_bytes;
pub use gpu_scene::{GpuScene, Object, list_objects, pipeline_layout};
pub use material::{Hull, MaterialVariant};
pub use separation_lut::separation_lut;
pub use skinning::{Skinning, rest_vertices};
pub use style_set::{STYLE_SAMPLER, StyleSetDesc};
pub use textures::{MaterialSets, NEAREST_SAMPLER};
