//! glTF materials, and the images that they use.

use super::document::{Document, as_index, as_numbers, extension, number, uri_name};
use super::vrm;
use crate::scene::import::decode_texture;
use crate::scene::import::layers::glossed;
use crate::scene::material::Layer;
use crate::scene::{Alpha, Material, Mipmaps, Sampling, Scene, Texture, TextureRef, Wrap};
use anyhow::{Context, Result};
use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::texture::{MagFilter, MinFilter, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index, Value};
use rayon::prelude::*;
use std::borrow::Cow;
use std::collections::HashMap;

const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";

/// Reads materials as primitives ask for them, so that unused images are never decoded.
#[derive(Default)]
pub struct Materials {
    /// Scene indices, by glTF material and whether it is for bare lines or points.
    known: HashMap<(Option<usize>, bool), usize>,
    /// Each image in use, and whether as colour.
    images: Vec<(Index<json::Image>, bool)>,
    pub notes: Vec<String>,
}

impl Materials {
    pub fn for_primitive(&mut self, document: &Document, primitive: &Primitive, scene: &mut Scene) -> Result<usize> {
        let is_stroke = matches!(primitive.mode, Valid(Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip));
        let is_bare = is_stroke && !primitive.attributes.contains_key(&Valid(Semantic::Colors(0)));
        let key = (primitive.material.map(|index| index.value()), is_bare);
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let mut material = match primitive.material {
            Some(index) => {
                let read = self.read(document, document.get(index)?);
                vrm::with_toon(document, index, read.with_context(|| format!("material {}", index.value()))?)
            }
            None => Material::default(),
        };
        if is_bare && material.color == Vec4::ONE && material.texture.is_none() {
            material.color = Material::pencil().color;
        }
        Ok(*self.known.entry(key).or_insert(scene.add_material(material)))
    }

    fn read(&mut self, document: &Document, source: &json::Material) -> Result<Material> {
        // As JSON, every kind of texture reference has one shape, extensions included.
        let written = serde_json::to_value(source)?;
        let (extensions, usual) = (&written["extensions"], &written["pbrMetallicRoughness"]);
        let (factor, texture) = match extensions.get(SPECULAR_GLOSSINESS) {
            Some(older) => (&older["diffuseFactor"], &older["diffuseTexture"]),
            None => (&usual["baseColorFactor"], &usual["baseColorTexture"]),
        };
        let strength = number(&extensions["KHR_materials_emissive_strength"]["emissiveStrength"], 1.0);
        let emission = (Vec3::from(source.emissive_factor.0) * strength).max(Vec3::ZERO).min(Vec3::splat(1e4));
        let mut material = Material {
            name: source.name.clone().unwrap_or_default(),
            color: as_numbers(factor).map_or(Vec4::ONE, Vec4::from).clamp(Vec4::ZERO, Vec4::ONE),
            texture: self.texture(document, texture, true)?,
            normal_map: self.texture(document, &written["normalTexture"], false)?,
            normal_strength: number(&written["normalTexture"]["scale"], 1.0),
            emission,
            emission_map: if emission == Vec3::ZERO {
                None
            } else {
                self.texture(document, &written["emissiveTexture"], true)?
            },
            alpha: match source.alpha_mode {
                Valid(AlphaMode::Mask) => Alpha::Mask(source.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0)),
                Valid(AlphaMode::Blend) => Alpha::Blend,
                _ => Alpha::Opaque,
            },
            double_sided: source.double_sided,
            unlit: extensions.get("KHR_materials_unlit").is_some(),
            ..Material::default()
        };
        let occlusion = Layer::Occlusion(number(&written["occlusionTexture"]["strength"], 1.0).clamp(0.0, 1.0));
        material
            .layers
            .extend(self.texture(document, &written["occlusionTexture"], false)?.map(|map| (occlusion, map)));
        self.add_gloss(document, extensions, &mut material)?;
        self.add_transmission(document, &extensions["KHR_materials_transmission"], &mut material)?;
        Ok(material)
    }

    fn add_gloss(&mut self, document: &Document, extensions: &Value, material: &mut Material) -> Result<()> {
        let (factor, texture) = match (extensions.get(SPECULAR_GLOSSINESS), extensions.get("KHR_materials_sheen")) {
            (Some(it), _) => (as_numbers(&it["specularFactor"]).unwrap_or([1.0; 3]), &it["specularGlossinessTexture"]),
            (None, Some(it)) => (as_numbers(&it["sheenColorFactor"]).unwrap_or_default(), &it["sheenColorTexture"]),
            (None, None) => return Ok(()),
        };
        let [base, gloss] = [material.color.truncate(), Vec3::from(factor)];
        match self.texture(document, texture, true)? {
            Some(map) => material.layers.push((Layer::Gloss([base, gloss]), map)),
            None => material.color = glossed(base, gloss).extend(material.color.w),
        }
        Ok(())
    }

    fn add_transmission(&mut self, document: &Document, written: &Value, material: &mut Material) -> Result<()> {
        // Clear glass keeps a little of its surface, and tinted glass more, or neither would show.
        let kept = 0.15 + 0.4 * (1.0 - material.color.truncate().min_element());
        let clearness = number(&written["transmissionFactor"], 0.0).clamp(0.0, 1.0) * (1.0 - kept);
        if clearness > 0.0 {
            match self.texture(document, &written["transmissionTexture"], false)? {
                Some(map) => material.layers.push((Layer::Transmission(clearness), map)),
                None => material.color.w *= 1.0 - clearness,
            }
            material.alpha = Alpha::Blend;
        }
        Ok(())
    }

    fn texture(&mut self, document: &Document, reference: &Value, is_color: bool) -> Result<Option<TextureRef>> {
        let Some(index) = as_index::<json::Texture>(&reference["index"]) else { return Ok(None) };
        let texture = document.get(index)?;
        let extended = ["EXT_texture_webp", "KHR_texture_basisu"]
            .iter()
            .find_map(|name| as_index(&extension!(texture, *name)?["source"]));
        // The crate marks a missing source with the largest index.
        let plain = Some(texture.source).filter(|source| source.value() != u32::MAX as usize);
        let Some(image) = extended.or(plain) else { return Ok(None) };
        document.get(image)?;
        let moved = &reference["extensions"]["KHR_texture_transform"];
        let uv_set = moved["texCoord"].as_u64().or(reference["texCoord"].as_u64()).unwrap_or(0) as usize;
        if uv_set > 1 {
            self.notes.push(format!(
                "drawn without texture {}: it needs UV set {uv_set}, and only 0 and 1 are read",
                index.value()
            ));
            return Ok(None);
        }
        let place = self.images.iter().position(|&known| known == (image, is_color)).unwrap_or_else(|| {
            self.images.push((image, is_color));
            self.images.len() - 1
        });

        let transform = Affine2::from_scale_angle_translation(
            as_numbers(&moved["scale"]).map_or(Vec2::ONE, Vec2::from),
            -number(&moved["rotation"], 0.0),
            as_numbers(&moved["offset"]).map_or(Vec2::ZERO, Vec2::from),
        );
        Ok(Some(TextureRef {
            texture: place,
            sampling: texture
                .sampler
                .and_then(|index| document.root.get(index))
                .map_or_else(Sampling::default, sampling),
            uv_set,
            transform: if transform.is_finite() { transform } else { Affine2::IDENTITY },
        }))
    }

    pub fn decode_textures(&self, document: &Document) -> Vec<Result<Texture, String>> {
        let decode = |&(index, is_color): &(Index<json::Image>, bool)| {
            let image = &document.root.images[index.value()];
            let bytes = match (&image.uri, image.buffer_view) {
                (Some(uri), _) => document.read_uri(uri).map(Cow::Owned),
                (None, view) => view.context("it has no data").and_then(|view| document.view(view)).map(Cow::Borrowed),
            };
            decode_texture(&uri_name(image.uri.as_deref().unwrap_or("data:"), index.value()), bytes, is_color)
        };
        self.images.par_iter().map(decode).collect()
    }
}

fn sampling(sampler: &json::texture::Sampler) -> Sampling {
    use MinFilter::{Linear, LinearMipmapNearest, Nearest, NearestMipmapLinear, NearestMipmapNearest};
    Sampling {
        wrap: [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
            Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        }),
        magnify_nearest: sampler.mag_filter == Some(Valid(MagFilter::Nearest)),
        minify_nearest: matches!(sampler.min_filter, Some(Valid(Nearest | NearestMipmapNearest | NearestMipmapLinear))),
        mipmaps: match sampler.min_filter {
            Some(Valid(Nearest | Linear)) => Mipmaps::Unused,
            Some(Valid(NearestMipmapNearest | LinearMipmapNearest)) => Mipmaps::Nearest,
            _ => Mipmaps::Blended,
        },
    }
}
