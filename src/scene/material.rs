//! What a surface is made of, as far as print cares.

use glam::{Affine2, Vec3, Vec4};

/// From this alpha up, a blended surface hides what is behind it.
pub const SOLID_ALPHA: f32 = 0.98;

#[derive(Clone, Debug)]
pub struct Material {
    pub name: String,
    /// Linear, with alpha.
    pub color: Vec4,
    pub texture: Option<TextureRef>,
    pub normal_map: Option<TextureRef>,
    pub normal_strength: f32,
    pub emission: Vec3,
    pub emission_map: Option<TextureRef>,
    pub alpha: Alpha,
    pub double_sided: bool,
    pub unlit: bool,
    /// Which of the normal and emission maps has ambient occlusion in its alpha.
    pub occlusion_in: Option<Slot>,
    /// What takes the place of `color` in the shade, on a toon material.
    pub shade_color: Option<Vec3>,
    pub outline_width: Option<OutlineWidth>,
    /// Further maps, until they are baked into the three above.
    pub layers: Vec<(Layer, TextureRef)>,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            color: Vec4::ONE,
            texture: None,
            normal_map: None,
            normal_strength: 1.0,
            emission: Vec3::ZERO,
            emission_map: None,
            alpha: Alpha::Opaque,
            double_sided: false,
            unlit: false,
            occlusion_in: None,
            shade_color: None,
            outline_width: None,
            layers: Vec::new(),
        }
    }
}

impl Material {
    /// For points and lines that have no colour, which would be lost on paper in white.
    pub fn pencil() -> Self {
        Self { color: Vec4::new(0.02, 0.02, 0.03, 1.0), ..Self::default() }
    }

    /// For faces that have no colour, in formats that don't say what it should be.
    pub fn clay() -> Self {
        Self { color: Vec4::new(0.85, 0.47, 0.27, 1.0), double_sided: true, ..Self::default() }
    }

    /// In the order of `Slot`.
    pub fn texture_slots(&mut self) -> [&mut Option<TextureRef>; 3] {
        [&mut self.texture, &mut self.normal_map, &mut self.emission_map]
    }

    /// Whether it is all but black, and one-sided: what artists give a hull that they turn inside out.
    pub fn is_plain_ink(&self) -> bool {
        let is_plain = self.texture.is_none() && self.alpha == Alpha::Opaque && !self.double_sided;
        is_plain && (self.color.truncate() + self.emission).max_element() < 0.03
    }

    /// Whether no part of it is solid.
    pub fn is_see_through(&self) -> bool {
        self.alpha == Alpha::Blend && self.color.w < SOLID_ALPHA
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Base,
    Normal,
    Emission,
}

/// What a further map means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layer {
    /// Its red channel, at this strength.
    Occlusion(f32),
    /// Its red channel takes away up to this much alpha.
    Transmission(f32),
    /// It is the alpha. A grey one is that itself, and another has it in its own alpha.
    Mask { is_grey: bool },
    /// Times the second colour, it shows where the base texture times the first is dark.
    Gloss([Vec3; 2]),
}

/// The width that a toon material asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OutlineWidth {
    World(f32),
    ShareOfHeight(f32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    Opaque,
    /// Cut out where alpha is below this.
    Mask(f32),
    Blend,
}

/// A material's use of a texture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextureRef {
    pub texture: usize,
    pub sampling: Sampling,
    pub uv_set: usize,
    pub transform: Affine2,
}

impl TextureRef {
    pub fn to(texture: usize) -> Self {
        Self { texture, sampling: Sampling::default(), uv_set: 0, transform: Affine2::IDENTITY }
    }

    /// Whether the two put the same texel at each point.
    pub fn lies_as(&self, other: &Self) -> bool {
        (self.uv_set, self.transform) == (other.uv_set, other.transform)
    }

    pub fn clamped(mut self) -> Self {
        self.sampling.wrap = [Wrap::Clamp; 2];
        self
    }
}

/// The default is repeating and trilinear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampling {
    pub wrap: [Wrap; 2],
    pub magnify_nearest: bool,
    pub minify_nearest: bool,
    pub mipmaps: Mipmaps,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mipmaps {
    Unused,
    Nearest,
    #[default]
    Blended,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}
