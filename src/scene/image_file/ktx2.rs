//! KTX2 with Basis Universal data, as pixels or as a GPU's own blocks.

use crate::scene::limits;
use anyhow::{Context, Result};
use basisu::{DecodeFlags, Transcoder};
use image::RgbaImage;

pub type BlockFormat = basisu::TargetFormat;

pub fn is_ktx2(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xABKTX 20\xBB")
}

pub fn decode(bytes: &[u8]) -> Result<RgbaImage> {
    let transcoder =
        Transcoder::new(bytes).ok().context("it is damaged, or is a KTX2 with other than Basis Universal data")?;
    let (width, height) = transcoder.base_dimensions();
    limits::check_image((width, height), (u64::from(width) * u64::from(height)).saturating_mul(4))?;
    let pixels = transcoder.transcode(0, BlockFormat::Rgba32, DecodeFlags::NONE).ok();
    pixels.and_then(|pixels| RgbaImage::from_raw(width, height, pixels)).context("it is damaged or cut short")
}

/// Each level in blocks of 4 by 4 texels and 16 bytes. `None` if the file has no mipmaps, which blocks cannot be given.
pub fn to_blocks(bytes: &[u8], format: BlockFormat) -> Option<Vec<Vec<u8>>> {
    let transcoder = Transcoder::new(bytes).ok().filter(|it| it.level_count() > 1)?;
    let (width, height) = transcoder.base_dimensions();
    let level = |level: u32| {
        let [across, down] = [width, height].map(|side| (side >> level).max(1).div_ceil(4) as usize);
        transcoder.transcode(level, format, DecodeFlags::NONE).ok().filter(|blocks| blocks.len() == 16 * across * down)
    };
    (0..transcoder.level_count().min(width.max(height).ilog2() + 1)).map(level).collect()
}
