//! Reading what users typed, and writing results whole or not at all.

mod write;

pub(crate) use write::{FileId, check_writable, write_whole};

use anyhow::{Context, Result, ensure};
use image::DynamicImage;
use sha2::{Digest, Sha256};
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;

const MAX_TEXT_BYTES: u64 = 4 << 20;

/// Reads a regular file of at most `limit` bytes. The error gives the cause; the caller names the file.
pub(crate) fn read_limited(path: &Path, limit: u64) -> Result<Vec<u8>> {
    check_size(path, limit)?;
    Ok(fs::read(path)?)
}

/// The size of a regular file of at most `limit` bytes.
pub(crate) fn check_size(path: &Path, limit: u64) -> Result<u64> {
    let facts = fs::metadata(path)?;
    ensure!(facts.is_file(), "it is not a regular file");
    ensure!(facts.len() <= limit, "it is larger than the limit of {} MiB", limit >> 20);
    Ok(facts.len())
}

/// Bytes as text: UTF-8, unless a byte-order mark says otherwise.
pub(crate) fn decode_text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Reads a preset or a shader.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let bytes = read_limited(path, MAX_TEXT_BYTES).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(decode_text(&bytes).into_owned())
}

/// The folder that a file is in, even when the path names none.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A path that is written in `file`, and so is relative to it.
pub(crate) fn path_beside(file: &str, written: &str) -> String {
    folder_of(Path::new(file)).join(written.replace('\\', "/")).to_string_lossy().into()
}

/// " (did you mean 'x'?)" if one of `known` is close to `typed`, or else nothing.
pub(crate) fn nearest(typed: &str, known: &[impl AsRef<str>]) -> String {
    let typed = typed.to_lowercase();
    let scored = known.iter().map(|name| (strsim::jaro_winkler(&typed, &name.as_ref().to_lowercase()), name.as_ref()));
    let best = scored.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(score, _)| *score > 0.75);
    best.map_or_else(String::new, |(_, name)| format!(" (did you mean '{name}'?)"))
}

/// An 8-bit picture as a PNG that says it is sRGB.
pub(crate) fn encode_png(picture: impl Into<DynamicImage>) -> Result<Vec<u8>> {
    encode(&picture.into(), Some(png::SrgbRenderingIntent::Perceptual))
}

/// One whose values are not colours.
pub(crate) fn encode_data_png(table: impl Into<DynamicImage>) -> Result<Vec<u8>> {
    encode(&table.into(), None)
}

fn encode(image: &DynamicImage, srgb: Option<png::SrgbRenderingIntent>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width(), image.height());
    encoder.set_color(if image.color().has_alpha() { png::ColorType::Rgba } else { png::ColorType::Rgb });
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Sub);
    srgb.into_iter().for_each(|intent| encoder.set_source_srgb(intent));
    encoder.write_header()?.write_image_data(image.as_bytes())?;
    Ok(bytes)
}

/// The SHA-256 of some bytes, in hexadecimal.
pub(crate) fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// The same for a file, which need not fit in memory.
pub(crate) fn sha256_of_file(path: &Path) -> Result<String> {
    check_size(path, u64::MAX)?;
    let (mut file, mut hasher) = (BufReader::with_capacity(1 << 20, fs::File::open(path)?), Sha256::new());
    while let chunk @ [_, ..] = file.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        file.consume(length);
    }
    Ok(hex::encode(hasher.finalize()))
}
