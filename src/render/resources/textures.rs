//! Textures on the GPU, and the descriptor sets that materials read them through.

use crate::gpu::{Binding, DescriptorSet, Gpu, Image, ImageDesc, PipelineLayout, Sampler, SamplerDesc, Uploader};
use crate::render::interface::{BASE_TEXTURE, EMISSION_TEXTURE, MATERIAL_SET, NORMAL_TEXTURE};
use crate::scene::{Mipmaps, Sampling, Scene, Texture, Wrap};
use anyhow::Result;
use ash::vk::{self, Filter, SamplerAddressMode as Address};
use image::{Rgba, RgbaImage};
use std::collections::HashMap;

pub const LUT_SAMPLER: SamplerDesc = SamplerDesc {
    magnify: Filter::NEAREST,
    minify: Filter::NEAREST,
    mipmaps: None,
    wrap: [Address::CLAMP_TO_EDGE; 2],
    compare: None,
};

/// The base, normal and emission textures of a material, each with its sampling.
pub type TextureSet = [Option<(usize, Sampling)>; 3];

pub struct Textures {
    /// One for each entry of the list that they were made from.
    pub sets: Vec<DescriptorSet>,
    _images: Vec<Image>,
    _samplers: HashMap<Sampling, Sampler>,
}

fn upload(gpu: &Gpu, uploader: &mut Uploader, name: &str, levels: &[RgbaImage], is_color: bool) -> Result<Image> {
    let format = if is_color { vk::Format::R8G8B8A8_SRGB } else { vk::Format::R8G8B8A8_UNORM };
    let desc = ImageDesc::new(
        levels[0].dimensions().into(),
        format,
        vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST,
    );
    let image = Image::new(gpu, name, ImageDesc { levels: levels.len() as u32, ..desc })?;
    uploader.image(&image, levels)?;
    Ok(image)
}

fn sampler_desc(sampling: Sampling) -> SamplerDesc {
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
    }
}

impl Textures {
    pub fn new(
        gpu: &Gpu,
        layout: &PipelineLayout,
        uploader: &mut Uploader,
        scene: &mut Scene,
        wanted: &[TextureSet],
    ) -> Result<Self> {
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
            images.push(upload(gpu, uploader, &texture.name, &texture.levels[too_large..], texture.is_color)?);
        }
        let white = [RgbaImage::from_pixel(1, 1, Rgba([255; 4]))];
        images.push(upload(gpu, uploader, "white", &white, true)?);

        let mut samplers = HashMap::new();
        let mut sets = layout.allocate(MATERIAL_SET, wanted.len())?;
        for (set, bindings) in sets.iter_mut().zip(wanted) {
            let bindings = bindings.map(|binding| binding.unwrap_or((images.len() - 1, Sampling::default())));
            for (_, sampling) in bindings {
                if let std::collections::hash_map::Entry::Vacant(entry) = samplers.entry(sampling) {
                    entry.insert(Sampler::new(gpu, sampler_desc(sampling))?);
                }
            }
            let textures = bindings.map(|(image, sampling)| Binding::Texture(&images[image], &samplers[&sampling]));
            set.write([BASE_TEXTURE, NORMAL_TEXTURE, EMISSION_TEXTURE].into_iter().zip(textures));
        }
        Ok(Self { sets, _images: images, _samplers: samplers })
    }
}

/// An image with the one sampler that it is read through.
pub struct SampledImage {
    image: Image,
    sampler: Sampler,
}

impl SampledImage {
    pub fn new(gpu: &Gpu, uploader: &mut Uploader, texture: &Texture, sampler: SamplerDesc) -> Result<Self> {
        let image = upload(gpu, uploader, &texture.name, &texture.levels, texture.is_color)?;
        Ok(Self { image, sampler: Sampler::new(gpu, sampler)? })
    }

    /// For a descriptor that no shader reads.
    pub fn blank(gpu: &Gpu, uploader: &mut Uploader) -> Result<Self> {
        Self::new(
            gpu,
            uploader,
            &Texture::new("blank", RgbaImage::from_pixel(1, 1, Rgba([255; 4])), false),
            LUT_SAMPLER,
        )
    }

    pub fn binding(&self) -> Binding<'_> {
        Binding::Texture(&self.image, &self.sampler)
    }
}
