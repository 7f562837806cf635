//! Reading what users typed, and writing results whole or not at all.

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use std::fs;
use std::io::Write;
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

/// Writes a file under a temporary name and renames it, so that a failure or Ctrl-C leaves any earlier one whole.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> Result<()> {
        // A pipe or a device such as /dev/stdout must be written to, never replaced.
        if is_stream(path) {
            return Ok(fs::OpenOptions::new().append(true).open(path)?.write_all(bytes)?);
        }
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let mut file =
            tempfile::Builder::new().prefix(".inkpass").make_in(folder_of(&path), |name| fs::File::create_new(name))?;
        file.write_all(bytes)?;
        file.persist(&path)?;
        Ok(())
    };
    check_writable(path)?;
    write().with_context(|| format!("cannot write {}", path.display()))
}

fn is_stream(path: &Path) -> bool {
    // Where the shell has redirected one of these to a file, it looks like that file.
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|name| path.starts_with(name))
        || fs::metadata(path).is_ok_and(|facts| !facts.is_file())
}

/// Whether two paths name one file, however they are spelled.
pub(crate) fn same_file(a: &Path, b: &Path) -> bool {
    a == b || a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// Fails early for an output that could not be written after a long run.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    let folder = folder_of(path);
    ensure!(folder.is_dir(), "cannot write {}: there is no folder {}", path.display(), folder.display());
    ensure!(!path.is_dir(), "cannot write {}: it is a folder", path.display());
    Ok(())
}

/// " (did you mean 'x'?)" if one of `known` is close to `typed`, or else nothing.
pub(crate) fn nearest(typed: &str, known: &[impl AsRef<str>]) -> String {
    let typed = typed.to_lowercase();
    let scored = known.iter().map(|name| (strsim::jaro_winkler(&typed, &name.as_ref().to_lowercase()), name.as_ref()));
    let best = scored.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(score, _)| *score > 0.75);
    best.map_or_else(String::new, |(_, name)| format!(" (did you mean '{name}'?)"))
}

/// A picture as a PNG, at the encoder's fast setting.
pub(crate) fn encode_png<P: image::PixelWithColorType<Subpixel = u8>>(
    picture: &image::ImageBuffer<P, Vec<u8>>,
) -> Result<Vec<u8>> {
    use image::codecs::png::{CompressionType, FilterType, PngEncoder};
    let mut bytes = Vec::new();
    picture.write_with_encoder(PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Sub))?;
    Ok(bytes)
}

/// Writes a picture whole or not at all.
pub(crate) fn write_png(path: &Path, picture: &image::RgbImage) -> Result<()> {
    write_whole(path, &encode_png(picture)?)
}

/// The SHA-256 of some bytes, in hexadecimal.
pub(crate) fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
