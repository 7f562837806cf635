//! How large an input may be. Each limit is checked before the memory for it is taken.

use crate::error::Error;
use anyhow::{Result, ensure};

pub const FILE_BYTES: u64 = 4 << 30;
/// Stored triangles, and likewise stored vertices. Instances of a mesh count once.
pub const TRIANGLES: u64 = 100_000_000;
/// Triangles drawn, with every instance counted.
pub const DRAWN_TRIANGLES: u64 = 2_000_000_000;
pub const NODES: u64 = 2_000_000;
/// Parts of meshes, once for each node and instance.
pub const DRAWS: u64 = 4_000_000;
pub const NODE_DEPTH: u64 = 10_000;
pub const IMAGE_SIDE: u64 = 65_535;
pub const IMAGE_PIXELS: u64 = 16_384 * 16_384;
/// Coordinates past this overflow when they are squared twice.
pub const COORDINATE: f32 = 1e9;

pub fn check(count: u64, limit: u64, what: &str) -> Result<()> {
    ensure!(count <= limit, "it has {count} {what}, and the limit is {limit}");
    Ok(())
}

/// `count` copies of `value`, or an error where memory is short.
pub fn filled<T: Clone>(value: T, count: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    ensure!(
        items.try_reserve_exact(count).is_ok(),
        Error::OutOfMemory(format!("there is not enough memory for its {count} elements"))
    );
    items.resize(count, value);
    Ok(items)
}

/// `bytes` is what it decodes to.
pub fn check_image((width, height): (u32, u32), bytes: u64) -> Result<()> {
    ensure!(width > 0 && height > 0, "it has no pixels");
    check(width.max(height).into(), IMAGE_SIDE, "pixels along a side")?;
    check(u64::from(width) * u64::from(height), IMAGE_PIXELS, "pixels")?;
    // The decoders abort when an allocation fails, so find out first.
    let has_room = Vec::<u8>::new().try_reserve_exact(bytes as usize).is_ok();
    ensure!(has_room, Error::OutOfMemory("there is not enough memory to decode it".into()));
    Ok(())
}
