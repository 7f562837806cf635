//! Textures on the GPU, and the descriptor sets that materials read them through.

use super::cache::Cache;
use crate::gpu::{
    Binding, DescriptorSet, DeviceKind, Gpu, Image, ImageDesc, PipelineLayout, Sampler, SamplerDesc, Uploader,
};
use crate::render::interface::{BASE_TEXTURE, EMISSION_TEXTURE, MATERIAL_SET, NORMAL_TEXTURE};
use crate::scene::image_file::{BlockFormat, to_blocks};
use crate::scene::{Mipmaps, Sampling, Scene, Texture, Wrap, linear_texels};
use anyhow::Result;
use ash::vk::{self, Filter, Format, SamplerAddressMode as Address};
use image::{Rgba, RgbaImage};
use std::collections::HashMap;
use std::sync::Arc;

/// For tables, and for images that are read a texel at a time.
pub const NEAREST_SAMPLER: SamplerDesc = SamplerDesc {
    magnify: Filter::NEAREST,
    minify: Filter::NEAREST,
    mipmaps: None,
    wrap: [Address::CLAMP_TO_EDGE; 2],
    compare: None,
    anisotropy: 1,
};

/// The base, normal and emission textures of a material, each with its sampling.
pub type TextureSet = [Option<(usize, Sampling)>; 3];

pub struct Textures {
    images: Vec<Image>,
    wanted: Vec<TextureSet>,
    /// By anisotropy.
    sets: Cache<u32, MaterialSets>,
}

pub struct MaterialSets {
    /// One for each `TextureSet` that is wanted.
    pub sets: Vec<DescriptorSet>,
    _samplers: HashMap<Sampling, Sampler>,
}

const FILTERED: vk::FormatFeatureFlags = vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR;

/// Each with its Vulkan format for data, then for sRGB colour.
const BLOCK_FORMATS: [(BlockFormat, [Format; 2]); 2] = [
    (BlockFormat::Bc7Rgba, [Format::BC7_UNORM_BLOCK, Format::BC7_SRGB_BLOCK]),
    (BlockFormat::Astc4x4Rgba, [Format::ASTC_4X4_UNORM_BLOCK, Format::ASTC_4X4_SRGB_BLOCK]),
];

/// A format other than plain RGBA8, with every level in it.
type Recoded = (Format, Vec<Vec<u8>>);

/// A software device would decode a block for every texel that it reads.
fn as_blocks(gpu: &Gpu, texture: &Texture) -> Option<Recoded> {
    let bytes = texture.ktx2.as_ref().filter(|_| gpu.info().kind != DeviceKind::Software)?;
    let mut formats =
        BLOCK_FORMATS.into_iter().map(|(target, formats)| (target, formats[usize::from(texture.is_color)]));
    let (target, format) = formats.find(|(_, it)| gpu.supports(*it, FILTERED))?;
    Some((format, to_blocks(bytes, target)?))
}

/// Lavapipe decodes sRGB so roughly that the rims of a picture's dots move, so it gets one that is decoded already.
fn as_linear(gpu: &Gpu, texture: &Texture) -> Option<Recoded> {
    let format = Format::R16G16B16A16_UNORM;
    let is_wanted = gpu.info().kind == DeviceKind::Software && gpu.supports(format, FILTERED);
    is_wanted.then(|| (format, texture.levels.iter().map(linear_texels).collect()))
}

/// Makes an image of a texture's levels from `first` on.
fn upload(
    gpu: &Gpu,
    uploader: &mut Uploader,
    texture: &Texture,
    first: usize,
    recoded: Option<Recoded>,
) -> Result<Image> {
    let recoded = recoded.filter(|(_, levels)| levels.len() > first);
    let plain = if texture.is_color { Format::R8G8B8A8_SRGB } else { Format::R8G8B8A8_UNORM };
    let (format, levels): (_, Vec<&[u8]>) = match &recoded {
        Some((format, levels)) => (*format, levels[first..].iter().map(Vec::as_slice).collect()),
        None => (plain, texture.levels[first..].iter().map(|level| level.as_raw().as_slice()).collect()),
    };
    let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
    let desc = ImageDesc::new(texture.levels[first].dimensions().into(), format, usage);
    let image = Image::new(gpu, &texture.name, ImageDesc { levels: levels.len() as u32, ..desc })?;
    uploader.image(&image, &levels)?;
    Ok(image)
}

fn white() -> Texture {
    Texture::new("white", RgbaImage::from_pixel(1, 1, Rgba([255; 4])), true)
}

fn sampler_desc(sampling: Sampling, anisotropy: u32) -> SamplerDesc {
    let is_smooth = sampling.mipmaps == Mipmaps::Blended && !sampling.magnify_nearest && !sampling.minify_nearest;
    let filter = |is_nearest: bool| if is_nearest { Filter::NEAREST } else { Filter::LINEAR };
    SamplerDesc {
        magnify: filter(sampling.magnify_nearest),
        minify: filter(sampling.minify_nearest),
        mipmaps: match sampling.mipmaps {
            Mipmaps::Unused => None,
            Mipmaps::Nearest => Some(vk::SamplerMipmapMode::NEAREST),
            Mipmaps::Blended => Some(vk::SamplerMipmapMode::LINEAR),
        },
        wrap: sampling.wrap.map(|wrap| match wrap {
            Wrap::Repeat => Address::REPEAT,
            Wrap::Mirror => Address::MIRRORED_REPEAT,
            Wrap::Clamp => Address::CLAMP_TO_EDGE,
        }),
        compare: None,
        anisotropy: if is_smooth { anisotropy } else { 1 },
    }
}

impl Textures {
    pub fn new(gpu: &Gpu, uploader: &mut Uploader, scene: &mut Scene, wanted: Vec<TextureSet>) -> Result<Self> {
        let limit = gpu.limits().max_image_dimension2_d;
        let mut images = Vec::new();
        for texture in &scene.textures {
            let too_large = texture.levels.partition_point(|level| level.width().max(level.height()) > limit);
            if too_large > 0 {
                let (width, height) = texture.levels[too_large].dimensions();
                scene.notes.push(format!(
                    "{} is larger than this device allows, and was scaled down to {width}x{height}",
                    texture.name
                ));
            }
            let recoded = as_blocks(gpu, texture).or_else(|| scene.picture.and_then(|_| as_linear(gpu, texture)));
            images.push(upload(gpu, uploader, texture, too_large, recoded)?);
        }
        images.push(upload(gpu, uploader, &white(), 0, None)?);
        Ok(Self { images, wanted, sets: Cache::default() })
    }

    pub fn sets(&self, gpu: &Gpu, layout: &PipelineLayout, anisotropy: u32) -> Result<Arc<MaterialSets>> {
        self.sets.get_or_make(&anisotropy, || self.make_sets(gpu, layout, anisotropy))
    }

    fn make_sets(&self, gpu: &Gpu, layout: &PipelineLayout, anisotropy: u32) -> Result<MaterialSets> {
        let (Self { images, wanted, .. }, mut samplers) = (self, HashMap::new());
        let mut sets = layout.allocate(MATERIAL_SET, wanted.len())?;
        for (set, bindings) in sets.iter_mut().zip(wanted) {
            let bindings = bindings.map(|binding| binding.unwrap_or((images.len() - 1, Sampling::default())));
            for (_, sampling) in bindings {
                if let std::collections::hash_map::Entry::Vacant(entry) = samplers.entry(sampling) {
                    entry.insert(Sampler::new(gpu, sampler_desc(sampling, anisotropy))?);
                }
            }
            let textures = bindings.map(|(image, sampling)| Binding::Texture(&images[image], &samplers[&sampling]));
            set.write([BASE_TEXTURE, NORMAL_TEXTURE, EMISSION_TEXTURE].into_iter().zip(textures));
        }
        Ok(MaterialSets { sets, _samplers: samplers })
    }
}

/// An image with the one sampler that it is read through.
pub struct SampledImage {
    image: Image,
    sampler: Sampler,
}

impl SampledImage {
    pub fn new(gpu: &Gpu, uploader: &mut Uploader, texture: &Texture, sampler: SamplerDesc) -> Result<Self> {
        let image = upload(gpu, uploader, texture, 0, None)?;
        Ok(Self { image, sampler: Sampler::new(gpu, sampler)? })
    }

    /// For a descriptor that no shader reads.
    pub fn blank(gpu: &Gpu, uploader: &mut Uploader) -> Result<Self> {
        Self::new(gpu, uploader, &white(), NEAREST_SAMPLER)
    }

    pub fn binding(&self) -> Binding<'_> {
        Binding::Texture(&self.image, &self.sampler)
    }
}
