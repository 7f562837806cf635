//! The descriptor set that holds what a style reads: its table, its textures and its uniforms.

use super::cache::Cache;
use super::separation_lut::separation_lut;
use super::textures::{NEAREST_SAMPLER, SampledImage};
use crate::gpu::{Binding, Buffer, DescriptorSet, Gpu, MemoryLocation, PipelineLayout, SamplerDesc, Uploader};
use crate::render::interface::{STYLE_SET, STYLE_TEXTURES, STYLE_UNIFORMS, TABLE_TEXTURE};
use crate::scene::Texture;
use crate::scene::image_file::{self, Reading};
use crate::settings::{PressInks, TextureFile};
use crate::shader::MAX_TEXTURES;
use anyhow::{Context, Result, ensure};
use ash::vk;
use std::sync::Arc;

const _: () = assert!(STYLE_TEXTURES.len() == MAX_TEXTURES);

pub const STYLE_SAMPLER: SamplerDesc = SamplerDesc {
    magnify: vk::Filter::LINEAR,
    minify: vk::Filter::LINEAR,
    mipmaps: Some(vk::SamplerMipmapMode::LINEAR),
    wrap: [vk::SamplerAddressMode::REPEAT; 2],
    compare: None,
    anisotropy: 1,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StyleSetDesc {
    pub press_inks: Option<PressInks>,
    pub textures: Vec<TextureFile>,
    pub has_mipmaps: bool,
    /// The words of each uniform block.
    pub uniforms: Vec<Vec<u32>>,
}

pub struct StyleSet {
    pub set: DescriptorSet,
    _images: Vec<Arc<SampledImage>>,
    _buffers: Vec<Buffer>,
}

/// A slider changes only the uniforms, so the images are shared apart from the sets.
#[derive(Default)]
pub struct StyleSets {
    sets: Cache<StyleSetDesc, StyleSet>,
    luts: Cache<PressInks, SampledImage>,
    textures: Cache<(TextureFile, bool), SampledImage>,
}

impl StyleSets {
    pub fn get(
        &self,
        gpu: &Gpu,
        layout: &PipelineLayout,
        blank: &SampledImage,
        desc: &StyleSetDesc,
    ) -> Result<Arc<StyleSet>> {
        self.sets.get_or_make(desc, || {
            let lut = desc.press_inks.as_ref().map(|inks| self.lut(gpu, inks)).transpose()?;
            let textures = desc.textures.iter().map(|file| self.texture(gpu, file, desc.has_mipmaps));
            let textures: Vec<_> = textures.collect::<Result<_>>()?;
            // The last, which is empty, stands in for the blocks that are not read.
            let blocks = desc.uniforms.iter().map(Vec::as_slice).chain([&[][..]]);
            let buffers: Vec<_> = blocks.map(|words| uniform_buffer(gpu, words)).collect::<Result<_>>()?;

            let mut set = layout.allocate(STYLE_SET, 1)?.remove(0);
            set.write([(TABLE_TEXTURE, lut.as_deref().unwrap_or(blank).binding())]);
            let images = textures.iter().map(|it| it.binding()).chain(std::iter::repeat(blank.binding()));
            set.write(STYLE_TEXTURES.into_iter().zip(images));
            let blocks = buffers.iter().chain(buffers.last().into_iter().cycle()).map(Binding::Buffer);
            set.write(STYLE_UNIFORMS.into_iter().zip(blocks));
            Ok(StyleSet { set, _images: textures.into_iter().chain(lut).collect(), _buffers: buffers })
        })
    }

    fn lut(&self, gpu: &Gpu, inks: &PressInks) -> Result<Arc<SampledImage>> {
        self.luts.get_or_make(inks, || {
            upload(gpu, &Texture::new("the separation table", separation_lut(inks), false), NEAREST_SAMPLER)
        })
    }

    fn texture(&self, gpu: &Gpu, file: &TextureFile, has_mipmaps: bool) -> Result<Arc<SampledImage>> {
        self.textures.get_or_make(&(file.clone(), has_mipmaps), || {
            let name = file.path.display().to_string();
            let image = image_file::decode(&file.bytes, &name, Reading::Picture)
                .with_context(|| format!("cannot read {name}"))?;
            let mut texture = Texture::new(&name, image.pixels, true);
            if has_mipmaps {
                texture.build_mipmaps(false);
            }
            upload(gpu, &texture, STYLE_SAMPLER)
        })
    }
}

fn upload(gpu: &Gpu, texture: &Texture, sampler: SamplerDesc) -> Result<SampledImage> {
    let mut uploader = Uploader::new(gpu)?;
    let image = SampledImage::new(gpu, &mut uploader, texture, sampler)?;
    uploader.finish().map(|()| image)
}

fn uniform_buffer(gpu: &Gpu, words: &[u32]) -> Result<Buffer> {
    let (bytes, most) = (size_of_val(words).next_multiple_of(16).max(16), gpu.limits().max_uniform_buffer_range);
    ensure!(bytes <= most as usize, "a uniform block has {bytes} bytes, and this device takes {most}");
    let mut buffer = Buffer::new(
        gpu,
        "a style's uniforms",
        bytes,
        vk::BufferUsageFlags::UNIFORM_BUFFER,
        MemoryLocation::HostToDevice,
    )?;
    buffer.write(0, words);
    Ok(buffer)
}
