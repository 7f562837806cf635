//! Settings as they apply to one input on one device, and the images that they call for.

use super::interface::{DebugView, Features, OcclusionIn};
use crate::gpu::{DeviceKind, Gpu};
use crate::settings::{Common, OcclusionCulling, Optimize, OutlineMethod, Pipeline, Plate, Settings, Show, Styled};
use crate::shader::PostResource;
use ash::vk::Format;
use glam::Vec3;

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

/// How many shadow maps there are, and how much finer each is than the last.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cascades {
    pub count: usize,
    pub ratio: f32,
}

impl Cascades {
    /// `coarseness` is how many pixels a texel of a single map would cover, where the scene is nearest.
    pub fn new(chosen: Option<u32>, coarseness: f32) -> Self {
        let needed = 1 + [4.0, 12.0, 24.0].iter().filter(|&&limit| coarseness > limit).count();
        let count = chosen.map_or(needed, |count| count as usize);
        // The least that makes the finest texel 1.5 px, and whole, so that a small move of the camera changes nothing.
        Self { count, ratio: (coarseness / 1.5).powf(1.0 / (count.max(2) - 1) as f32).ceil().clamp(2.0, 4.0) }
    }

    /// The columns and rows of the atlas that holds them.
    pub fn tiles(self) -> [u32; 2] {
        [self.count.min(2) as u32, self.count.div_ceil(2) as u32]
    }
}

#[derive(Clone)]
pub struct RenderConfig {
    pub gpu: Gpu,
    pub settings: Settings,
    /// False for an image, which has no depth, light or outline.
    pub is_model: bool,
    pub size: [u32; 2],
    pub samples: u32,
    pub anisotropy: u32,
    /// 0 for no shadows.
    pub shadow_size: u32,
    pub cascades: Cascades,
    /// The least size of a shadow texel, in real pixels.
    pub shadow_finest: f32,
    /// Below this many texels to a unit of length, a texture is magnified past what samplers filter smoothly.
    pub magnified_below: f32,
    /// A pixel's size in the world, at the camera's target.
    pub pixel_size: f32,
    /// How many lights the shader sums; 0 for a lone directional one.
    pub lights: usize,
    /// Whether the camera is under a roof.
    pub is_indoors: bool,
    /// Nothing above this height casts a shadow.
    pub ceiling: Option<f32>,
    /// For an export's reference picture, which leaves out what each port does its own way: the mipmaps of a style's
    /// textures, and a plate that takes its part of the picture along when out of register.
    pub is_reference: bool,
    /// A window or an export shows `paper=none` as white.
    pub is_opaque_anyway: bool,
}

impl RenderConfig {
    /// `image_size` is that of the input, if it is an image.
    pub fn new(gpu: &Gpu, settings: &Settings, image_size: Option<[u32; 2]>) -> Self {
        let (common, is_model) = (&settings.base.common, image_size.is_none());
        let usual_anisotropy = if gpu.info().kind == DeviceKind::Software { 1 } else { gpu.most_anisotropy().min(16) };
        Self {
            gpu: gpu.clone(),
            settings: settings.clone(),
            is_model,
            size: common.size.or(image_size).unwrap_or([1920, 1080]),
            samples: if is_model { common.msaa } else { 1 },
            anisotropy: if is_model { common.anisotropy.unwrap_or(usual_anisotropy) } else { 1 },
            shadow_size: if is_model { common.shadow_size.unwrap_or(AUTO_SHADOW_SIZE) } else { 0 },
            shadow_finest: common.shadow_finest.unwrap_or(common.shadow_size.map_or(AUTO_SHADOW_FINEST, |_| 0.0)),
            cascades: Cascades::new(common.shadow_cascades, 1.0),
            magnified_below: 0.0,
            pixel_size: 1.0,
            lights: 0,
            is_indoors: false,
            ceiling: None,
            is_reference: false,
            is_opaque_anyway: false,
        }
    }

    pub fn common(&self) -> &Common {
        &self.settings.base.common
    }

    pub fn culls(&self) -> bool {
        self.common().optimize != Optimize::Off
    }

    /// How many triangles a view must have for its hidden ones to be looked for. Below that, the CPU would take longer
    /// to find them than the device to draw them.
    pub fn occludes_from(&self) -> u64 {
        match self.common().culling_occlusion {
            OcclusionCulling::On => 0,
            OcclusionCulling::Off => u64::MAX,
            OcclusionCulling::Auto if self.gpu.info().kind == DeviceKind::Software => 50_000,
            OcclusionCulling::Auto => 5_000_000,
        }
    }

    /// How much of its tile's width each cascade but the coarsest uses. Half is enough to reach where the next will do.
    pub fn cascade_share(&self) -> f32 {
        if self.common().shadow_size.is_none() { 0.5 } else { 1.0 }
    }

    pub fn has_ground(&self) -> bool {
        self.common().ground && self.shadow_size > 0 && self.common().show != Show::Normals
    }

    pub fn is_deferred(&self) -> bool {
        self.is_model && self.common().pipeline == Pipeline::Deferred && self.common().show != Show::Shadow
    }

    /// `None` if there is no outline.
    pub fn outline_method(&self) -> Option<OutlineMethod> {
        let is_wanted = self.settings.all_styled().any(|styled| styled.common.outline_width > 0.0);
        let is_shown = self.is_model && matches!(self.common().show, Show::Picture | Show::Overdraw);
        (is_wanted && is_shown).then_some(self.common().outline_method)
    }

    /// On one plate alone, the outline is line art: printed on the last plate, and left bare on the others.
    pub fn outline_color(&self, styled: &Styled) -> Vec3 {
        let paper = self.common().paper;
        match (styled.common.outline_color, styled.plate()) {
            (Some(color), None) => color,
            (Some(color), Some(Plate::Last)) => paper * color.dot(Vec3::new(0.2126, 0.7152, 0.0722)),
            _ => paper,
        }
    }

    /// Whether the background is left clear. The picture is then premultiplied by its alpha.
    pub fn is_transparent(&self) -> bool {
        self.settings.base.has_no_paper() && self.common().show == Show::Picture && !self.is_opaque_anyway
    }

    /// Whether a pass after the main one reads the surface target, which the main pass must then write.
    pub fn keeps_surfaces(&self) -> bool {
        self.outline_method().is_some_and(|method| method != OutlineMethod::Hull)
            || (self.is_model && self.post_reads(PostResource::Normal))
    }

    pub fn post_reads(&self, resource: PostResource) -> bool {
        self.settings.base.post.as_ref().is_some_and(|post| post.reads(resource))
    }

    /// For shaders that read the camera's targets.
    pub fn sampling_defines(&self) -> Vec<&'static str> {
        Vec::from_iter((self.samples > 1).then_some("PASS_MULTISAMPLED"))
    }

    /// A material's constants, with those that the whole picture decides.
    pub fn features(&self, own: Features) -> Features {
        let common = self.common();
        Features {
            shadow_taps: match self.shadow_size {
                0 => 0,
                _ if common.shadow_smooth => 3,
                _ => 1,
            },
            show: match common.show {
                Show::Picture | Show::Shadow => DebugView::None,
                Show::Normals => DebugView::Normals,
                Show::Overdraw => DebugView::Overdraw,
            },
            follows_offsets: !self.is_reference || self.is_model,
            cascades: self.cascades.count as i32,
            samples: self.samples as i32,
            scale: common.scale,
            paper_red: common.paper.x,
            paper_green: common.paper.y,
            paper_blue: common.paper.z,
            ..own
        }
    }

    /// Those of a material that a style shades. One that reads no light gets the base colour as it is.
    pub fn lit_features(&self, own: Features, styled: &Styled) -> Features {
        self.features(match styled.reads_light() {
            true => Features { lights: self.lights as i32, indoors: self.is_indoors, ..own },
            false => Features { toon: false, occlusion: OcclusionIn::Nothing, ..own },
        })
    }

    /// The finished picture.
    pub fn picture(&self) -> Target {
        Target { name: "picture", size: self.size, format: COLOR_FORMAT, samples: 1 }
    }

    /// The scene at one sample a pixel: the picture itself, unless a post shader follows.
    pub fn resolved(&self) -> Target {
        if self.settings.base.post.is_some() {
            Target { name: "resolved_color", ..self.picture() }
        } else {
            self.picture()
        }
    }

    /// What the scene is drawn into.
    pub fn color(&self) -> Target {
        let name = if self.samples > 1 { "multisampled_color" } else { self.resolved().name };
        Target { name, samples: self.samples, ..self.picture() }
    }

    /// Reversed, so that greater is nearer.
    pub fn depth(&self) -> Option<Target> {
        self.is_model.then(|| Target { name: "depth", format: self.gpu.depth_format(), ..self.color() })
    }

    /// Each sample's normal, object and style, as `glsl/passes/point.glsl` packs them.
    pub fn surfaces(&self) -> Target {
        Target { name: "surfaces", format: Format::R32G32_UINT, ..self.color() }
    }

    /// With no shadows, one texel that is bound and never read.
    pub fn shadow_map(&self) -> Target {
        Target {
            name: "shadow_map",
            size: self.cascades.tiles().map(|tiles| (tiles * self.shadow_size).max(1)),
            format: SHADOW_FORMAT,
            samples: 1,
        }
    }
}
