//! glTF materials, and the images that they use.

use super::document::{Document, as_index, as_numbers, extension, number, uri_name};
use super::vrm;
use crate::scene::image_file::Reading;
use crate::scene::import::layers::glossed;
use crate::scene::import::textures::{Outcome, Source, TextureRequests};
use crate::scene::material::Layer;
use crate::scene::{Alpha, Material, Mipmaps, Sampling, Scene, TextureRef, Wrap};
use anyhow::{Context, Result};
use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::texture::{MagFilter, MinFilter, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index, Value};
use std::collections::HashMap;

const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";

/// Reads materials as primitives ask for them, so that unused images are never decoded.
#[derive(Default)]
pub struct Materials {
    /// Scene indices, by glTF material and whether it is for bare lines or points.
    known: HashMap<(Option<usize>, bool), usize>,
    requests: TextureRequests,
    /// The first image with each buffer view or data URI.
    first_embedded: HashMap<(Option<usize>, Option<String>), usize>,
    /// The file's UV sets that a mesh's two hold, for the material being read and for each that has been.
    uv_sets: [Option<u64>; 2],
    uv_sets_of: HashMap<usize, [Option<u64>; 2]>,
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
                self.uv_sets_of.insert(index.value(), std::mem::take(&mut self.uv_sets));
                vrm::with_toon(document, index, read.with_context(|| format!("material {}", index.value()))?)
            }
            None => Material::default(),
        };
        if is_bare && material.color == Vec4::ONE && material.texture.is_none() {
            material.color = Material::pencil().color;
        }
        Ok(*self.known.entry(key).or_insert(scene.add_material(material)))
    }

    /// The file's UV sets that a primitive's material reads.
    pub fn uv_sets(&self, primitive: &Primitive) -> [u32; 2] {
        let sets =
            primitive.material.and_then(|index| self.uv_sets_of.get(&index.value())).copied().unwrap_or_default();
        [0, 1].map(|at| sets[at].map_or(at as u32, |set| set as u32))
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
        let Some(image) = extended.or(plain) else {
            self.notes.push(format!("drawn without texture {}: it has no image of a kind that is read", index.value()));
            return Ok(None);
        };
        let moved = &reference["extensions"]["KHR_texture_transform"];
        let set = moved["texCoord"].as_u64().or(reference["texCoord"].as_u64()).unwrap_or(0);
        let order = if set == 0 { [0, 1] } else { [1, 0] };
        let holding = |wanted: Option<u64>| order.into_iter().find(|&at| self.uv_sets[at] == wanted);
        let Some(uv_set) = holding(Some(set)).or(holding(None)) else {
            self.notes
                .push(format!("drawn without texture {}: its material already reads two other UV sets", index.value()));
            return Ok(None);
        };
        self.uv_sets[uv_set] = Some(set);

        let transform = Affine2::from_scale_angle_translation(
            as_numbers(&moved["scale"]).map_or(Vec2::ONE, Vec2::from),
            -number(&moved["rotation"], 0.0),
            as_numbers(&moved["offset"]).map_or(Vec2::ZERO, Vec2::from),
        );
        Ok(Some(TextureRef {
            texture: self.request(document, image, is_color)?.texture,
            sampling: texture
                .sampler
                .and_then(|index| document.root.get(index))
                .map_or_else(Sampling::default, sampling),
            uv_set,
            transform: if transform.is_finite() { transform } else { Affine2::IDENTITY },
        }))
    }

    fn request(&mut self, document: &Document, index: Index<json::Image>, is_color: bool) -> Result<TextureRef> {
        let image = document.get(index)?;
        let name = uri_name(image.uri.as_deref().unwrap_or("data:"), index.value());
        let source = match &image.uri {
            Some(uri) if !uri.starts_with("data:") => Source::of_file(&name, document.find_file(uri)),
            uri => {
                let key = (image.buffer_view.map(|view| view.value()), uri.clone());
                Source::Embedded(*self.first_embedded.entry(key).or_insert(index.value()))
            }
        };
        Ok(self.requests.add(&name, source, Reading::Raw, is_color))
    }

    pub fn decode_textures(&self, document: &Document) -> Vec<Outcome> {
        self.requests.decode(|index| match &document.root.images[index] {
            json::Image { uri: Some(uri), .. } => document.read_uri(uri),
            image => Ok(document.view(image.buffer_view.context("it has no data")?)?.into()),
        })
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
