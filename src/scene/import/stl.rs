//! STL, binary and text. Its stored normals, which may be NaN, are never used.

use super::polygons::{Kind, Polygons};
use super::statements::read_statements;
use crate::scene::{Scene, limits};
use anyhow::{Result, anyhow, ensure};
use glam::Vec3;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

const HEADER_BYTES: u64 = 84;
const TRIANGLE_BYTES: usize = 50;
/// Corners are welded this many at a time, so that memory follows the mesh and not the file.
const BATCH: usize = 3 << 18;

#[derive(Default)]
struct Welder {
    polygons: Polygons,
    corners: Vec<Vec3>,
}

pub fn read(path: &Path) -> Result<Scene> {
    let (mut file, mut header, mut welder) = (BufReader::new(File::open(path)?), Vec::new(), Welder::default());
    file.by_ref().take(HEADER_BYTES).read_to_end(&mut header)?;
    let promised = header.get(80..84).map_or(0, |count| bytemuck::pod_read_unaligned::<u32>(count).to_le().into());
    // Binary files often start with `solid`, as text ones do, so only the size tells them apart.
    if HEADER_BYTES + TRIANGLE_BYTES as u64 * promised <= file.get_ref().metadata()?.len() {
        limits::check(promised, limits::TRIANGLES, "triangles")?;
        let mut record = [0; TRIANGLE_BYTES];
        for _ in 0..promised {
            file.read_exact(&mut record)?;
            for corner in record[12..48].as_chunks().0.as_chunks().0 {
                welder.add(Vec3::from(corner.map(f32::from_le_bytes)))?;
            }
        }
    } else {
        read_text(header.chain(file), &mut welder, promised)?;
    }
    welder.flush()?;
    welder.polygons.finish(Scene { z_up: true, ..Scene::default() })
}

/// Several solids become one.
fn read_text(source: impl Read, welder: &mut Welder, promised: u64) -> Result<()> {
    let (mut is_text, mut has_ended, mut damage) = (None, false, Ok(()));
    read_statements(source, |statement| {
        let is_text = is_text.get_or_insert_with(|| statement.keyword.to_ascii_lowercase().starts_with(b"solid"));
        *is_text &= !statement.keyword.contains(&0) && !statement.name().contains(&0);
        has_ended = statement.keyword.get(..8).is_some_and(|start| start.eq_ignore_ascii_case(b"endsolid"));
        let corner = statement.is("vertex").then(|| statement.numbers());
        if let Some(Some(corner)) = corner {
            welder.add(Vec3::from(corner))?;
        } else if damage.is_ok()
            && (corner.is_some() || (statement.is("endloop") && !welder.corners.len().is_multiple_of(3)))
        {
            // A file that is cut short also ends in a damaged line, and that is the better thing to say.
            damage = Err(statement.line);
        }
        Ok(())
    })?;
    ensure!(is_text == Some(true), "it is cut short: it cannot hold the {promised} triangles that it promises");
    ensure!(has_ended, "it is cut short: it does not end with 'endsolid'");
    damage.map_err(|line| anyhow!("line {line}: a facet needs three vertices of three numbers"))
}

impl Welder {
    fn add(&mut self, corner: Vec3) -> Result<()> {
        self.corners.push(corner);
        if self.corners.len() == BATCH { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        let (count, indices) = meshopt::generate_vertex_remap(&self.corners, None);
        let first = self.polygons.vertices.len() as u32;
        self.polygons.vertices.positions.extend(meshopt::remap_vertex_buffer(&self.corners, count, &indices));
        self.corners.clear();
        indices
            .as_chunks::<3>()
            .0
            .iter()
            .try_for_each(|it| self.polygons.add(Kind::default(), &it.map(|index| first + index)))
    }
}
