//! Settings as they apply to one input on one device, and the images that they call for.

use super::interface::{DebugView, Features};
use crate::gpu::Gpu;
use crate::settings::{Common, Optimize, Settings, Show};
use ash::vk::Format;

/// The most that `shadow.size=auto` takes.
pub const AUTO_SHADOW_SIZE: u32 = 2048;
const AUTO_SHADOW_FINEST: f32 = 0.7;
const COLOR_FORMAT: Format = Format::R8G8B8A8_SRGB;
/// The one depth format that every device has. It halves the shadow pass's writes, and a fitted map needs no more.
const SHADOW_FORMAT: Format = Format::D16_UNORM;

/// An image that passes draw to. Passes that give equal ones share an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub name: &'static str,
    pub size: [u32; 2],
    pub format: Format,
    pub samples: u32,
}

#[derive(Clone)]
pub struct RenderConfig {
    pub gpu: Gpu,
    pub settings: Settings,
    /// False for an image, which has no depth, light or outline.
    pub is_model: bool,
    pub size: [u32; 2],
    pub samples: u32,
    /// 0 for no shadows.
    pub shadow_size: u32,
    /// In real pixels.
    pub shadow_finest: f32,
    /// Below this many texels to a unit of length, a texture is magnified past what samplers filter smoothly.
    pub magnified_below: f32,
    /// For an export's reference picture, which leaves out what each port does its own way: the mipmaps of a style's
    /// textures, and a plate that takes its part of the picture along when out of register.
    pub is_reference: bool,
}

impl RenderConfig {
    /// `image_size` is that of the input, if it is an image.
    pub fn new(gpu: &Gpu, settings: &Settings, image_size: Option<[u32; 2]>) -> Self {
        let (common, is_model) = (&settings.base.common, image_size.is_none());
        Self {
            gpu: gpu.clone(),
            settings: settings.clone(),
            is_model,
            size: common.size.or(image_size).unwrap_or([1920, 1080]),
            samples: if is_model { common.msaa } else { 1 },
            shadow_size: if is_model { common.shadow_size.unwrap_or(AUTO_SHADOW_SIZE) } else { 0 },
            shadow_finest: common.shadow_finest.unwrap_or(common.shadow_size.map_or(AUTO_SHADOW_FINEST, |_| 0.0)),
            magnified_below: 0.0,
            is_reference: false,
        }
    }

    pub fn common(&self) -> &Common {
        &self.settings.base.common
    }

    pub fn culls(&self) -> bool {
        self.common().optimize != Optimize::Off
    }

    pub fn has_ground(&self) -> bool {
        self.common().ground && self.shadow_size > 0 && self.common().show != Show::Normals
    }

    /// A material's constants, with those that the whole picture decides.
    pub fn features(&self, own: Features) -> Features {
        let common = self.common();
        Features {
            shadow_taps: match self.shadow_size {
                0 => 0,
                _ if common.shadow_smooth => 4,
                _ => 1,
            },
            show: match common.show {
                Show::Picture | Show::Shadow => DebugView::None,
                Show::Normals => DebugView::Normals,
                Show::Overdraw => DebugView::Overdraw,
            },
            scale: common.scale,
            paper_red: common.paper.x,
            paper_green: common.paper.y,
            paper_blue: common.paper.z,
            ..own
        }
    }

    /// The finished picture.
    pub fn picture(&self) -> Target {
        Target { name: "picture", size: self.size, format: COLOR_FORMAT, samples: 1 }
    }

    /// What the scene is drawn into: the picture itself, at one sample a pixel.
    pub fn color(&self) -> Target {
        let name = if self.samples > 1 { "multisampled_color" } else { self.picture().name };
        Target { name, samples: self.samples, ..self.picture() }
    }

    /// Reversed, so that greater is nearer.
    pub fn depth(&self) -> Option<Target> {
        self.is_model.then(|| Target { name: "depth", format: self.gpu.depth_format(), ..self.color() })
    }

    /// With no shadows, one texel that is bound and never read.
    pub fn shadow_map(&self) -> Target {
        Target { name: "shadow_map", size: [self.shadow_size.max(1); 2], format: SHADOW_FORMAT, samples: 1 }
    }
}
