//! How a batch of draws is set up, and the GPU objects that looks share.

use super::interface::{Features, MaterialConstants, Show};
use super::press::Press;
use super::textures::Table;
use crate::gpu::{Image, ImageSpec, Module, Pipeline, PipelineSpec};
use crate::settings::Values;
use crate::shader::embedded;
use anyhow::Result;
use ash::vk;
use glam::Vec3;
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// The most that `shadow.size=auto` takes.
pub const AUTO_SHADOW_SIZE: u32 = 2048;
const AUTO_SHADOW_FINEST: f32 = 0.7;

/// The steps of a frame, in the order in which they are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Phase {
    Shadow,
    Opaque,
    Cutout,
    Ground,
    Blended,
    Hull,
    /// The unseen backs of one-sided sheets, in depth only, so that their hulls stay hidden behind them.
    SheetBacks,
    SheetHull,
}

/// How one surface is drawn in one phase.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub phase: Phase,
    pub pipeline: PipelineSpec,
    pub cull: vk::CullModeFlags,
    pub constants: MaterialConstants,
    /// Which material descriptor set, if it reads one.
    pub textures: Option<usize>,
    pub table: Option<Press>,
}

/// A plan with its GPU objects.
pub struct State {
    pub plan: Plan,
    pub pipeline: Arc<Pipeline>,
    pub table: Option<Arc<Table>>,
}

/// The settings of the whole picture that pipelines depend on.
#[derive(Clone, Copy, Debug)]
pub struct Canvas {
    pub size: [u32; 2],
    pub samples: u32,
    /// A flat picture needs none.
    pub depth_format: Option<vk::Format>,
    pub shadow_size: u32,
    /// In real pixels.
    pub shadow_finest: f32,
    pub shadow_taps: i32,
    pub show: Show,
    pub scale: f32,
    pub paper: Vec3,
    pub normal_maps: bool,
    /// Below this many texels to a unit of length, a texture is magnified past what samplers do smoothly.
    pub magnified_below: f32,
    /// Whether a plate that is out of register takes its part of the texture along.
    pub plates_slip: bool,
}

impl Canvas {
    /// `picture` is the size of the input, if that is a picture.
    pub fn new(values: &Values, picture: Option<[u32; 2]>, depth_format: vk::Format) -> Self {
        let number = |key: &str| values.number(key).unwrap_or_default();
        let is_model = picture.is_none();
        let chosen_size = values.number("shadow.size");
        let shadow_size = if is_model { chosen_size.map_or(AUTO_SHADOW_SIZE, |size| size as u32) } else { 0 };
        Self {
            size: values.vec2("size").map(|size| size.as_uvec2().into()).or(picture).unwrap_or([1920, 1080]),
            samples: if is_model { number("msaa") as u32 } else { 1 },
            depth_format: is_model.then_some(depth_format),
            shadow_size,
            shadow_finest: values.number("shadow.finest").unwrap_or(chosen_size.map_or(AUTO_SHADOW_FINEST, |_| 0.0)),
            shadow_taps: match shadow_size {
                0 => 0,
                _ if values.is_on("shadow.smooth") => 4,
                _ => 1,
            },
            show: match values.text("show") {
                Some("normals") => Show::Normals,
                Some("overdraw") => Show::Overdraw,
                Some("shadow") => Show::Shadow,
                _ => Show::Picture,
            },
            scale: number("scale"),
            paper: values.vec3("paper").unwrap_or(Vec3::ONE),
            normal_maps: values.is_on("normal_maps"),
            magnified_below: 0.0,
            plates_slip: true,
        }
    }

    /// A pipeline that draws triangles into the picture's attachments. Depth is reversed, so greater is nearer.
    pub fn pipeline(&self, vertex: &str, fragment: Module, features: Features) -> PipelineSpec {
        PipelineSpec {
            vertex: pass_module(vertex),
            fragment: Some(fragment),
            constants: features.bits(),
            streams: &[],
            topology: vk::PrimitiveTopology::TRIANGLE_LIST,
            color_format: Some(super::interface::COLOR_FORMAT),
            depth_format: self.depth_format,
            samples: self.samples,
            blend: crate::gpu::Blend::Replace,
            depth_test: vk::CompareOp::GREATER_OR_EQUAL,
            depth_write: true,
            depth_bias: [0, 0],
        }
    }
}

pub fn pass_module(name: &str) -> Module {
    Module { name: name.into(), words: embedded::module(name) }
}

/// Objects that live for as long as some look uses them. Two variants of a benchmark then share all that they can,
/// so that where memory happens to lie cannot favour one.
pub struct Cache<K, V>(Mutex<Vec<(K, Weak<V>)>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: PartialEq + Clone, V> Cache<K, V> {
    pub fn get_or_make(&self, key: &K, make: impl FnOnce() -> Result<V>) -> Result<Arc<V>> {
        let entries = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = entries().iter().filter(|(known, _)| known == key).find_map(|(_, value)| value.upgrade()) {
            return Ok(known);
        }
        let made = Arc::new(make()?);
        let mut entries = entries();
        entries.retain(|(_, value)| value.strong_count() > 0);
        entries.push((key.clone(), Arc::downgrade(&made)));
        Ok(made)
    }
}

#[derive(Default)]
pub struct Caches {
    pub pipelines: Cache<PipelineSpec, Pipeline>,
    pub tables: Cache<Press, Table>,
    /// By name as well, since two roles may have one spec.
    pub images: Cache<(&'static str, ImageSpec), Image>,
}
