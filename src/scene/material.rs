//! What a surface is made of, as far as print cares.

use glam::{Affine2, Vec3, Vec4};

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

    pub fn texture_slots(&mut self) -> [&mut Option<TextureRef>; 3] {
        [&mut self.texture, &mut self.normal_map, &mut self.emission_map]
    }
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
