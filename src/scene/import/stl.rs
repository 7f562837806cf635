//! STL, binary and text. Its stored normals, which may be NaN, are never used.

use super::polygons::{Kind, NO_COLOR, Origin, Polygons, stored_colors};
use super::statements::read_statements;
use crate::scene::mesh::Attributes;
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
const FLAG: u16 = 0x8000;

#[derive(Default)]
struct Welder {
    polygons: Polygons,
    origin: Origin,
    corners: Vec<Vec3>,
    /// The two spare bytes of each corner's facet, and of each vertex's.
    corner_spares: Vec<u16>,
    vertex_spares: Vec<u16>,
    /// The colour in the header of a file from Magics.
    overall: Option<Vec3>,
}

pub fn read(path: &Path) -> Result<Scene> {
    let (mut file, mut header, mut welder) = (BufReader::new(File::open(path)?), Vec::new(), Welder::default());
    file.by_ref().take(HEADER_BYTES).read_to_end(&mut header)?;
    let promised = header.get(80..84).map_or(0, |count| bytemuck::pod_read_unaligned::<u32>(count).to_le().into());
    // Binary files often start with `solid`, as text ones do, so only the size tells them apart.
    if HEADER_BYTES + TRIANGLE_BYTES as u64 * promised <= file.get_ref().metadata()?.len() {
        limits::check(promised, limits::TRIANGLES, "triangles")?;
        let overall = header.windows(9).find_map(|nine| nine.strip_prefix(b"COLOR=")?.first_chunk());
        welder.overall = overall.map(|rgb: &[u8; 3]| rgb.map(f32::from).into());
        let mut record = [0; TRIANGLE_BYTES];
        for _ in 0..promised {
            file.read_exact(&mut record)?;
            for corner in record[12..48].as_chunks().0.as_chunks().0 {
                welder.add(Vec3::from(corner.map(f32::from_le_bytes)), u16::from_le_bytes([record[48], record[49]]))?;
            }
        }
    } else {
        read_text(header.chain(file), &mut welder, promised)?;
    }
    welder.finish()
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
            let local = welder.origin.localize(corner.into(), &mut [&mut welder.corners]);
            welder.add(local, 0)?;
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
    fn add(&mut self, corner: Vec3, spare: u16) -> Result<()> {
        self.corners.push(corner);
        self.corner_spares.push(if self.has_color(spare) { spare } else { 0 });
        if self.corners.len() == BATCH { self.flush() } else { Ok(()) }
    }

    /// Magics colours every facet. VisCAM and SolidView flag those that they do.
    fn has_color(&self, spare: u16) -> bool {
        self.overall.is_some() || spare >= FLAG
    }

    fn flush(&mut self) -> Result<()> {
        let keys: Vec<(Vec3, u32)> = self.corners.drain(..).zip(self.corner_spares.drain(..).map(u32::from)).collect();
        let (count, indices) = meshopt::generate_vertex_remap(&keys, None);
        let first = self.polygons.vertices.len() as u32;
        for (position, spare) in meshopt::remap_vertex_buffer(&keys, count, &indices) {
            self.polygons.vertices.positions.push(position);
            self.vertex_spares.push(spare as u16);
        }
        for (triangle, keys) in indices.as_chunks::<3>().0.iter().zip(keys.chunks(3)) {
            let has = Attributes { colors: self.has_color(keys[0].1 as u16), ..Attributes::default() };
            self.polygons.add(Kind { has, ..Kind::default() }, &triangle.map(|index| first + index))?;
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Scene> {
        self.flush()?;
        let is_unused = self.vertex_spares.iter().all(|&spare| spare == 0);
        let color = |&spare: &u16| {
            let from_low_bits = Vec3::from([0, 5, 10].map(|shift| f32::from(spare >> shift & 31) * 255.0 / 31.0));
            match self.overall {
                Some(overall) if spare >= FLAG || is_unused => overall,
                Some(_) => from_low_bits,
                None if spare >= FLAG => glam::Vec3Swizzles::zyx(from_low_bits),
                None => NO_COLOR,
            }
        };
        if self.overall.is_some() || !is_unused {
            self.polygons.vertices.colors =
                stored_colors(&self.vertex_spares.iter().map(color).collect::<Vec<_>>(), 255.0);
        }
        self.polygons.finish(Scene { z_up: true, origin: self.origin.point, ..Scene::default() })
    }
}
