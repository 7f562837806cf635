//! From an image file's bytes to 8-bit sRGB pixels.

mod jpeg;
mod ktx2;
mod profile;

pub use ktx2::{BlockFormat, is_ktx2, to_blocks};

use super::limits;
use anyhow::{Context, Result};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use std::io::Cursor;

pub const FORMATS: &str = "PNG, JPEG, WebP, TGA, BMP, TIFF, DDS and KTX2";
const DAMAGED: &str = "it is damaged or cut short";

/// How much of what a file says about its pixels is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reading {
    /// None: they are data, or glTF's, whose specification says to ignore the rest.
    Raw,
    /// Its colour space.
    Color,
    /// Its orientation too.
    Picture,
}

/// `name` tells only a TGA, which has no signature.
pub fn decode(bytes: &[u8], name: &str, reading: Reading) -> Result<RgbaImage> {
    let is_tga = name.to_lowercase().ends_with(".tga").then_some(ImageFormat::Tga);
    let format = match image::guess_format(bytes).ok().filter(|it| it.reading_enabled() || *it == ImageFormat::Dds) {
        _ if is_ktx2(bytes) => return ktx2::decode(bytes),
        Some(ImageFormat::Dds) => return decode_dds(bytes),
        guessed => guessed.or(is_tga).with_context(|| format!("its format is not one of {FORMATS}"))?,
    };
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut room = image::Limits::default();
    room.max_alloc = Some(8 * limits::IMAGE_PIXELS);
    reader.limits(room);
    let mut decoder = reader.into_decoder().context(DAMAGED)?;
    limits::check_image(decoder.dimensions(), decoder.total_bytes())?;
    if format == ImageFormat::Jpeg {
        jpeg::check_whole(bytes)?;
    }
    let orientation = decoder.orientation();
    let space = (reading >= Reading::Color).then(|| profile::read(&mut decoder, bytes, format)).transpose()?.flatten();
    let mut image = match space {
        Some(space) if profile::is_cmyk(&space) && format == ImageFormat::Jpeg => {
            profile::from_inks(&jpeg::inks(bytes)?, decoder.dimensions(), &space)?
        }
        Some(space) => profile::to_srgb(DynamicImage::from_decoder(decoder).context(DAMAGED)?, &space)?,
        None => DynamicImage::from_decoder(decoder).context(DAMAGED)?,
    };
    if let (Reading::Picture, Ok(orientation)) = (reading, orientation) {
        image.apply_orientation(orientation);
    }
    Ok(image.into_rgba8())
}

/// The image crate's own decoder knows only the three oldest block formats.
fn decode_dds(bytes: &[u8]) -> Result<RgbaImage> {
    let mut decoder = dds::Decoder::new(Cursor::new(bytes)).context(DAMAGED)?;
    let size = decoder.main_size();
    limits::check_image((size.width, size.height), size.pixels().saturating_mul(4))?;
    let mut image = RgbaImage::new(size.width, size.height);
    let view = dds::ImageViewMut::new(&mut image, size, dds::ColorFormat::RGBA_U8).context(DAMAGED)?;
    decoder.read_surface(view).context(DAMAGED)?;
    Ok(image)
}
