//! From an image file's bytes to 8-bit sRGB pixels.

mod jpeg;
mod ktx2;
mod profile;

pub use ktx2::{BlockFormat, is_ktx2, to_blocks};

use super::limits;
use anyhow::{Context, Result, bail};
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

pub struct Decoded {
    pub pixels: RgbaImage,
    /// If they may not be as the file means them.
    pub note: Option<String>,
}

/// `name` tells a TGA, which has no signature.
pub fn decode(bytes: &[u8], name: &str, reading: Reading) -> Result<Decoded> {
    let is_tga = name.to_lowercase().ends_with(".tga").then_some(ImageFormat::Tga);
    let format = match image::guess_format(bytes).ok().filter(|it| it.reading_enabled() || *it == ImageFormat::Dds) {
        _ if is_ktx2(bytes) => return Ok(Decoded { pixels: ktx2::decode(bytes)?, note: None }),
        Some(ImageFormat::Dds) => return Ok(Decoded { pixels: decode_dds(bytes)?, note: None }),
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
    let space = if reading >= Reading::Color { profile::read(&mut decoder, bytes, format) } else { Ok(None) };
    let mut image = DynamicImage::from_decoder(decoder).context(DAMAGED)?;
    let converted = space.and_then(|space| match space {
        Some(space) if profile::is_cmyk(&space) => profile::from_inks(&mut image, &inks(bytes, format)?, &space),
        Some(space) => profile::to_srgb(&mut image, space),
        None => Ok(()),
    });
    if let (Reading::Picture, Ok(orientation)) = (reading, orientation) {
        image.apply_orientation(orientation);
    }
    let note =
        converted.err().map(|_| format!("{name} is taken as sRGB: its colour profile is damaged, or does not fit it"));
    Ok(Decoded { pixels: image.into_rgba8(), note })
}

/// Cyan, magenta, yellow and black for each pixel. The image crate gives only its own guess at their colour.
fn inks(bytes: &[u8], format: ImageFormat) -> Result<Vec<u8>> {
    if format == ImageFormat::Jpeg {
        return jpeg::inks(bytes);
    }
    let mut decoder = tiff::decoder::Decoder::new(Cursor::new(bytes))?.with_limits(tiff::decoder::Limits::unlimited());
    match (decoder.colortype()?, decoder.read_image()?) {
        (tiff::ColorType::CMYK(8), tiff::decoder::DecodingResult::U8(inks)) => Ok(inks),
        _ => bail!("it has no inks"),
    }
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
