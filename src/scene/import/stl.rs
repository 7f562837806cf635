//! STL, binary and text.

use super::polygons::{Kind, Polygons};
use crate::files::{decode_text, read_limited};
use crate::scene::{Scene, limits};
use anyhow::{Context, Result, ensure};
use glam::Vec3;
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

const HEADER_BYTES: u64 = 84;
const TRIANGLE_BYTES: u64 = 50;
/// Triangles are parsed and welded this many at a time, so that memory follows the mesh and not the file.
const BATCH: u64 = 1 << 18;

pub fn read(path: &Path) -> Result<Scene> {
    let (mut file, mut header, mut polygons) = (File::open(path)?, Vec::new(), Polygons::default());
    file.by_ref().take(HEADER_BYTES).read_to_end(&mut header)?;
    let promised = header.get(80..84).map_or(0, |count| bytemuck::pod_read_unaligned::<u32>(count).to_le().into());
    // Binary files often start with `solid`, as text ones do, so only the size tells them apart.
    if HEADER_BYTES + TRIANGLE_BYTES * promised <= file.metadata()?.len() {
        limits::check(promised, limits::TRIANGLES, "triangles")?;
        for start in (0..promised).step_by(BATCH as usize) {
            let count = BATCH.min(promised - start);
            let mut batch = [&[0; 80][..], &(count as u32).to_le_bytes()].concat();
            file.by_ref().take(TRIANGLE_BYTES * count).read_to_end(&mut batch)?;
            add_triangles(&mut polygons, &batch)?;
        }
    } else {
        read_text(&mut polygons, &decode_text(&read_limited(path, limits::FILE_BYTES)?), promised)?;
    }
    polygons.finish(Scene { z_up: true, ..Scene::default() })
}

/// Several solids become one, and stored normals, which may be NaN and are never used, become zero.
fn read_text(polygons: &mut Polygons, text: &str, promised: u64) -> Result<()> {
    let mut lines =
        text.split(['\n', '\r']).map(|line| line.trim().to_ascii_lowercase()).filter(|line| !line.is_empty());
    let is_text = lines.next().is_some_and(|line| line.starts_with("solid")) && !text.contains('\0');
    ensure!(is_text, "it is cut short: it cannot hold the {promised} triangles that it promises");
    let (mut batch, mut count, mut has_ended) = (String::new(), 0, false);
    let mut flush = |batch: String| add_triangles(polygons, format!("solid all\n{batch}endsolid all\n").as_bytes());
    for line in lines {
        has_ended = line.starts_with("endsolid");
        if line.starts_with("facet") {
            count += 1;
            if count % BATCH == 0 {
                flush(std::mem::take(&mut batch))?;
            }
            batch += "facet normal 0 0 0\n";
        } else if !has_ended && !line.starts_with("solid") {
            batch.extend([&line, "\n"]);
        }
    }
    ensure!(has_ended, "it is cut short: it does not end with 'endsolid'");
    flush(batch)
}

fn add_triangles(polygons: &mut Polygons, stl: &[u8]) -> Result<()> {
    let mut corners: Vec<Vec3> = Vec::new();
    for triangle in stl_io::create_stl_reader(&mut Cursor::new(stl))? {
        corners.extend(triangle.context("it is damaged")?.vertices.map(|corner| Vec3::from(corner.0)));
    }
    let (count, indices) = meshopt::generate_vertex_remap(&corners, None);
    let first = polygons.vertices.len() as u32;
    polygons.vertices.positions.extend(meshopt::remap_vertex_buffer(&corners, count, &indices));
    indices
        .as_chunks::<3>()
        .0
        .iter()
        .try_for_each(|triangle| polygons.add(Kind::default(), &triangle.map(|index| first + index)))
}
