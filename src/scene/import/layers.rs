//! Bakes a material's further maps into the three that are drawn, so that they cost no more texture reads.

use crate::scene::material::Layer;
use crate::scene::texture::{to_linear, to_stored};
use crate::scene::{Material, Scene, Slot, Texture, TextureRef};
use glam::Vec3;
use image::{Rgba, RgbaImage, imageops};
use rayon::prelude::*;
use std::collections::HashMap;

/// A metal or a velvet has its colour in its gloss, over a base that is nearly black.
pub fn glossed(base: Vec3, gloss: Vec3) -> Vec3 {
    (base + gloss * (1.0 - base.max_element() / 0.25).max(0.0)).clamp(Vec3::ZERO, Vec3::ONE)
}

impl Layer {
    fn name(self) -> &'static str {
        match self {
            Self::Occlusion(_) => "occlusion",
            Self::Transmission(_) => "transmission",
            Self::Mask { .. } => "map_d",
            Self::Gloss(_) => "specular or sheen",
        }
    }

    /// The first of the slots that it can go in whose map is free or lies as this one does.
    fn slot(self, map: TextureRef, material: &mut Material) -> Option<Slot> {
        let slots = if let Self::Occlusion(_) = self { &[Slot::Normal, Slot::Emission][..] } else { &[Slot::Base] };
        slots.iter().copied().find(|&slot| material.texture_slots()[slot as usize].is_none_or(|it| it.lies_as(&map)))
    }

    fn apply(self, [red, green, blue, alpha]: [u8; 4], own: [u8; 4]) -> [u8; 4] {
        let less = |alpha: u8, share: f32| (f32::from(alpha) * (1.0 - share) + 0.5) as u8;
        match self {
            Self::Occlusion(strength) => [red, green, blue, less(255, strength * f32::from(255 - own[0]) / 255.0)],
            Self::Transmission(most) => [red, green, blue, less(alpha, most * f32::from(own[0]) / 255.0)],
            Self::Mask { is_grey } => [red, green, blue, own[if is_grey { 1 } else { 3 }]],
            Self::Gloss([base, gloss]) => {
                let [under, over] =
                    [[red, green, blue], [own[0], own[1], own[2]]].map(|it| Vec3::from(it.map(to_linear)));
                let [red, green, blue] = glossed(base * under, gloss * over).to_array().map(to_stored);
                [red, green, blue, alpha]
            }
        }
    }

    /// At the size of the larger.
    fn bake(self, under: Option<&RgbaImage>, own: &RgbaImage) -> RgbaImage {
        let (width, height) = under.filter(|it| it.len() > own.len()).unwrap_or(own).dimensions();
        let texel = |image: &RgbaImage, x: u32, y: u32| match image.dimensions() == (width, height) {
            true => image[(x, y)].0,
            false => {
                let (u, v) = ((x as f32 + 0.5) / width as f32, (y as f32 + 0.5) / height as f32);
                imageops::sample_bilinear(image, u, v).unwrap_or(Rgba([255; 4])).0
            }
        };
        let mut baked = RgbaImage::new(width, height);
        baked.par_chunks_mut(4 * width as usize).zip(0..height).for_each(|(row, y)| {
            for (pixel, x) in row.as_chunks_mut().0.iter_mut().zip(0..) {
                *pixel = self.apply(under.map_or([255; 4], |under| texel(under, x, y)), texel(own, x, y));
            }
        });
        baked
    }
}

impl Scene {
    pub(super) fn bake_layers(&mut self) {
        let (mut known, mut are_grey) = (HashMap::new(), HashMap::new());
        for material in &mut self.materials {
            for (mut layer, map) in std::mem::take(&mut material.layers) {
                if let Layer::Mask { is_grey } = &mut layer {
                    *is_grey = *are_grey.entry(map.texture).or_insert_with(|| !self.textures[map.texture].has_alpha());
                }
                let Some(slot) = layer.slot(map, material) else {
                    let (name, what) = (&material.name, layer.name());
                    self.notes
                        .push(format!("material '{name}' is drawn without its {what} map, whose UVs are its own"));
                    continue;
                };
                let under = *material.texture_slots()[slot as usize];
                let key = (under.map(|it| it.texture), map.texture, format!("{slot:?}{layer:?}"));
                let texture = *known.entry(key).or_insert_with(|| {
                    let (own, under) =
                        (&self.textures[map.texture], under.map(|it| &self.textures[it.texture].levels[0]));
                    self.textures.push(Texture::new(
                        &own.name,
                        layer.bake(under, &own.levels[0]),
                        slot != Slot::Normal,
                    ));
                    self.textures.len() - 1
                });
                *material.texture_slots()[slot as usize] = Some(TextureRef { texture, ..under.unwrap_or(map) });
                match layer {
                    Layer::Occlusion(_) => material.occlusion_in = Some(slot),
                    Layer::Gloss(_) => material.color = Vec3::ONE.extend(material.color.w),
                    Layer::Transmission(_) | Layer::Mask { .. } => {}
                }
                if slot == Slot::Normal && under.is_none() {
                    material.normal_strength = 0.0;
                }
            }
        }
        self.drop_unused_textures();
    }

    fn drop_unused_textures(&mut self) {
        let mut all: Vec<Option<Texture>> = self.textures.drain(..).map(Some).collect();
        let mut places = vec![0; all.len()];
        for map in self.materials.iter_mut().flat_map(Material::texture_slots).flatten() {
            if let Some(texture) = all[map.texture].take() {
                places[map.texture] = self.textures.len();
                self.textures.push(texture);
            }
            map.texture = places[map.texture];
        }
    }
}
