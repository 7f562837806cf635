//! All that is bound for a batch of draws.

use super::style_set::{StyleSet, StyleSetDesc};
use crate::gpu::{Blend, Pipeline, PipelineDesc, ShaderModule};
use crate::render::interface::{Features, MaterialConstants};
use crate::scene::EdgeList;
use crate::shader::embedded;
use anyhow::Result;
use ash::vk;
use std::sync::Arc;

/// Whose view a pass draws, which is also what its draws are culled against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ViewKind {
    #[default]
    Camera,
    /// One of its cascades, from the coarsest.
    Light(usize),
}

/// How the draws of one layer are sorted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DrawOrder {
    #[default]
    Any,
    /// So that hidden pixels are not shaded.
    FrontToBack,
    BackToFront,
}

/// What of an object a state draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Primitives {
    #[default]
    Mesh,
    /// The faces that have a hull.
    Hull,
    /// Of those, the ones whose backs are hidden by their own solid, and the rest.
    HullOfSolids,
    HullOfSheets,
    Edges(EdgeList),
}

/// How a pass draws one material, or something that needs none.
#[derive(Clone, Debug, PartialEq)]
pub struct DrawStateDesc {
    /// Within a pass, lower layers are drawn first. All states of a layer have one order.
    pub layer: u8,
    pub order: DrawOrder,
    pub primitives: Primitives,
    /// Whether its faces have no holes, and so hide what is behind them, a solid's own backs included.
    pub occludes: bool,
    /// Whether it reads no attribute that may differ between vertices at one position.
    pub needs_only_shape: bool,
    pub pipeline: PipelineDesc,
    pub cull: vk::CullModeFlags,
    pub constants: MaterialConstants,
    /// Which material descriptor set.
    pub textures: usize,
    /// Whether its fragment shader holds a style, whose parameters follow the features among its constants.
    pub runs_style: bool,
    pub style_set: StyleSetDesc,
    /// How far it may draw outside its mesh, in pixels.
    pub margin: f32,
    /// How many vertices its shader makes up, if it draws no mesh.
    pub procedural_vertices: u32,
}

impl DrawStateDesc {
    /// Triangles, tested against reversed depth. The pass's attachments later give the pipeline its formats.
    pub fn new(vertex: &str, fragment: Option<ShaderModule>, features: Features) -> Self {
        let pipeline = PipelineDesc {
            vertex: pass_module(vertex),
            fragment,
            constants: features.bits(),
            streams: &[],
            topology: vk::PrimitiveTopology::TRIANGLE_LIST,
            color_formats: Vec::new(),
            depth_format: None,
            samples: 1,
            blend: Blend::Replace,
            writes_other_colors: true,
            depth_test: vk::CompareOp::GREATER_OR_EQUAL,
            depth_write: true,
            depth_bias: [0, 0],
        };
        Self {
            layer: 0,
            order: DrawOrder::Any,
            primitives: Primitives::Mesh,
            occludes: false,
            needs_only_shape: false,
            pipeline,
            cull: vk::CullModeFlags::NONE,
            constants: MaterialConstants::default(),
            textures: 0,
            runs_style: false,
            style_set: StyleSetDesc::default(),
            margin: 0.0,
            procedural_vertices: 0,
        }
    }

    /// One triangle that covers the picture, in front of everything.
    pub fn fullscreen(fragment: ShaderModule, features: Features) -> Self {
        Self { procedural_vertices: 3, ..Self::new("fullscreen.vert", Some(fragment), features) }
    }

    pub fn is_fullscreen(&self) -> bool {
        self.procedural_vertices == 3
    }
}

/// A shader in `glsl/passes`.
pub fn pass_module(name: &str) -> ShaderModule {
    ShaderModule { name: name.into(), words: embedded::module(name) }
}

/// The same with these macros defined.
pub fn pass_variant(name: &str, defines: &[&str]) -> Result<ShaderModule> {
    embedded::variant(name, defines).map(|(name, words)| ShaderModule { name, words })
}

/// A description with its GPU objects.
pub struct DrawState {
    pub desc: DrawStateDesc,
    pub pipeline: Arc<Pipeline>,
    pub style_set: Arc<StyleSet>,
}

/// What culling and sorting read of a state, kept apart because they read it for every object.
#[derive(Clone, Copy, Debug, Default)]
pub struct Batching {
    /// Which step of the frame draws it.
    pub step: usize,
    pub layer: u8,
    pub order: DrawOrder,
    pub primitives: Primitives,
    pub occludes: bool,
    pub needs_only_shape: bool,
    pub cull: vk::CullModeFlags,
    pub view: ViewKind,
    pub has_margin: bool,
}

impl Batching {
    pub fn new(desc: &DrawStateDesc, step: usize, view: ViewKind) -> Self {
        let DrawStateDesc { layer, order, primitives, occludes, needs_only_shape, cull, margin, .. } = *desc;
        Self { step, layer, order, primitives, occludes, needs_only_shape, cull, view, has_margin: margin > 0.0 }
    }
}

/// Every state of a frame.
pub struct DrawStates {
    pub all: Vec<DrawState>,
    /// For each state.
    pub batching: Vec<Batching>,
    /// For each material variant, the states that it is drawn with.
    pub of_material: Vec<Vec<u32>>,
}
