//! STL, binary and text.

use super::polygons::{Kind, Polygons};
use crate::files::{decode_text, read_limited};
use crate::scene::{Scene, limits};
use anyhow::{Context, Result, bail};
use glam::Vec3;
use std::io::Cursor;
use std::path::Path;

const HEADER_BYTES: usize = 84;
const TRIANGLE_BYTES: usize = 50;

pub fn read(path: &Path) -> Result<Scene> {
    let mut source = Cursor::new(unambiguous(read_limited(path, limits::FILE_BYTES)?)?);
    let mut corners: Vec<Vec3> = Vec::new();
    for triangle in stl_io::create_stl_reader(&mut source)? {
        corners.extend(triangle.context("it is damaged or cut short")?.vertices.map(|corner| Vec3::from(corner.0)));
    }
    drop(source);

    let (count, indices) = meshopt::generate_vertex_remap(&corners, None);
    let mut polygons = Polygons::default();
    polygons.vertices.positions = meshopt::remap_vertex_buffer(&corners, count, &indices);
    drop(corners);
    for triangle in indices.chunks_exact(3) {
        polygons.add(Kind::default(), triangle)?;
    }
    drop(indices);
    polygons.finish(Scene { z_up: true, ..Scene::default() })
}

/// The file in a form that the parser cannot mistake. Binary files often start with `solid`, as text ones do.
fn unambiguous(mut bytes: Vec<u8>) -> Result<Vec<u8>> {
    let promised = bytes.get(80..HEADER_BYTES).map(|count| bytemuck::pod_read_unaligned::<u32>(count).to_le() as usize);
    if let Some(count) = promised.filter(|count| HEADER_BYTES + TRIANGLE_BYTES * count <= bytes.len()) {
        limits::check(count as u64, limits::TRIANGLES, "triangles")?;
        bytes[..80].fill(0);
        return Ok(bytes);
    }
    let text = decode_text(&bytes).to_ascii_lowercase();
    if !text.trim_start().starts_with("solid") || text.contains('\0') {
        bail!(
            "it is cut short: {} bytes cannot hold the {} triangles that it promises",
            bytes.len(),
            promised.unwrap_or(0)
        );
    }
    if !text.contains("endsolid") {
        bail!("it is cut short: there is no 'endsolid'");
    }
    // Several solids become one, and stored normals, which may be NaN and are never used, become zero.
    let mut clean = String::from("solid all\n");
    for line in text.split(['\n', '\r']).map(str::trim) {
        if !line.is_empty() && !line.starts_with("solid") && !line.starts_with("endsolid") {
            clean += if line.starts_with("facet") { "facet normal 0 0 0" } else { line };
            clean.push('\n');
        }
    }
    Ok((clean + "endsolid all\n").into_bytes())
}
