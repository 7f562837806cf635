//! What the image crate does not give of a JPEG: whether it is whole, and its inks.

use anyhow::{Context, Result, ensure};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};

const END: [u8; 2] = [0xFF, 0xD9];

fn decode(bytes: &[u8], space: ColorSpace) -> Result<Vec<u8>> {
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    let options = options.set_strict_mode(false).jpeg_set_out_colorspace(space);
    JpegDecoder::new_with_options(ZCursor::new(bytes), options).decode().ok().context("it is damaged or cut short")
}

/// Cyan, magenta, yellow and black for each pixel. Files store them inverted.
pub fn inks(bytes: &[u8]) -> Result<Vec<u8>> {
    Ok(decode(bytes, ColorSpace::CMYK)?.into_iter().map(|stored| 255 - stored).collect())
}

/// The decoder would fill the rest of a cut JPEG with grey and say nothing.
pub fn check_whole(bytes: &[u8]) -> Result<()> {
    // An embedded thumbnail has its own end marker, before the first scan.
    let last_end = bytes.windows(2).rposition(|pair| pair == END);
    if first_scan(bytes).zip(last_end).is_some_and(|(scan, end)| end > scan) {
        return Ok(());
    }
    // If only the marker is missing, no pixel depends on what comes next.
    let [low, high] = [0x00, 0xA7].map(|filler| decode(&[bytes, &[filler; 64], &END].concat(), ColorSpace::RGB).ok());
    ensure!(low.is_some() && low == high, "it is cut short");
    Ok(())
}

fn first_scan(bytes: &[u8]) -> Option<usize> {
    let mut at = 2;
    loop {
        match *bytes.get(at..at + 4)? {
            [0xFF, 0xDA, ..] => return Some(at),
            [0xFF, marker, high, low] if marker != 0xFF => at += 2 + usize::from(u16::from_be_bytes([high, low])),
            _ => at += 1,
        }
    }
}
