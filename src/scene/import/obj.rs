//! Wavefront OBJ.

use super::mtl;
use super::polygons::{Kind, NO_COLOR, Origin, Polygons, stored_colors};
use super::sidecars::Sidecars;
use super::statements::{Statement, read_statements, real};
use crate::files::folder_of;
use crate::scene::mesh::Attributes;
use crate::scene::{Scene, limits};
use anyhow::{Context, Result, ensure};
use glam::{DVec3, Vec2, Vec3};
use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::path::Path;

const NONE: u32 = u32::MAX;

/// The indices of a position, a texture coordinate and a normal. The last two may be `NONE`.
type Corner = [u32; 3];

#[derive(Default)]
struct Reader {
    positions: Vec<Vec3>,
    /// For each position up to the last that has one.
    colors: Vec<Vec3>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    /// What each vertex of the mesh was made from.
    corners: Vec<Corner>,
    /// For each position, the first vertex made from it. Most have only one, and need no hashing.
    first_vertex: Vec<u32>,
    other_vertices: HashMap<Corner, u32>,
    /// A face's material is an index into this until the libraries are read.
    material_names: HashMap<Vec<u8>, usize>,
    libraries: BTreeSet<Vec<u8>>,
    kind: Kind,
    polygons: Polygons,
    /// Faces that name what the file has not given yet, with their lines.
    early_faces: Vec<(usize, Kind, Vec<Corner>)>,
    indices: Vec<u32>,
    origin: Origin,
    has_curves: bool,
}

pub fn read(path: &Path, sidecars: &Sidecars) -> Result<Scene> {
    let (mut reader, mut face) = (Reader::default(), Vec::new());
    read_statements(File::open(path)?, |statement| reader.take(statement, &mut face))?;
    for (line, kind, mut face) in std::mem::take(&mut reader.early_faces) {
        // Some exporters index texture coordinates or normals that they never write.
        for slot in [1, 2].into_iter().filter(|&slot| reader.counts()[slot] == 0) {
            face.iter_mut().for_each(|corner| corner[slot] = NONE);
        }
        ensure!(reader.has_all(&face), "line {line}: an index is out of range");
        reader.add_face(kind, &face)?;
    }
    let mut scene = Scene::default();
    if reader.has_curves {
        ensure!(!reader.corners.is_empty(), "it has only free-form curves and surfaces, which are not read");
        scene.notes.push("its free-form curves and surfaces are not drawn".into());
    } else if reader.corners.is_empty() {
        (0..reader.positions.len() as u32)
            .try_for_each(|point| reader.add_face(Kind::default(), &[[point, NONE, NONE]]))?;
    }
    let materials =
        mtl::read_libraries(folder_of(path), sidecars, &reader.libraries, &reader.material_names, &mut scene);
    let (origin, mut polygons) = (reader.origin.point, reader.into_polygons());
    polygons.replace_materials(&materials);
    polygons.finish(Scene { origin, ..scene })
}

/// Most of a large file is these, and `str::parse` would check each for UTF-8 first.
fn whole_number(word: &[u8]) -> Option<i64> {
    let (sign, digits) =
        word.strip_prefix(b"-").map_or((1, word.strip_prefix(b"+").unwrap_or(word)), |rest| (-1, rest));
    let add =
        |sum: i64, digit: &u8| (digit.is_ascii_digit() && sum < 1 << 32).then(|| 10 * sum + i64::from(digit - b'0'));
    digits.iter().try_fold(0, add).filter(|_| !digits.is_empty()).map(|size| sign * size)
}

impl Reader {
    fn take(&mut self, statement: Statement<'_>, face: &mut Vec<Corner>) -> Result<()> {
        match statement.keyword {
            b"v" => self.add_position(statement)?,
            // A normal of zero is mended later.
            b"vn" => self.normals.push(statement.floats().map_or(Vec3::ZERO, Vec3::from)),
            b"vt" => {
                let [u, v] = statement.floats().or_else(|| statement.floats().map(|[u]| [u, 0.0])).unwrap_or_default();
                self.uvs.push(Vec2::new(u, 1.0 - v));
            }
            keyword @ (b"f" | b"l" | b"p") => {
                face.clear();
                for word in statement.words() {
                    face.push(self.corner(word).context("an index is damaged or out of range")?);
                }
                let size = match keyword {
                    b"p" => 1,
                    b"l" => 2,
                    _ => face.len().max(1),
                };
                for piece in face.windows(size) {
                    if self.has_all(piece) {
                        self.add_face(self.kind, piece)?;
                    } else {
                        self.early_faces.push((statement.line, self.kind, piece.to_vec()));
                    }
                }
            }
            b"curv" | b"surf" => self.has_curves = true,
            b"s" => self.kind.flat = matches!(statement.words().next(), Some(b"off" | b"0")),
            b"usemtl" => {
                let next = self.material_names.len();
                self.kind.material = Some(*self.material_names.entry(statement.name().into()).or_insert(next));
            }
            b"mtllib" => drop(self.libraries.insert(statement.name().into())),
            _ => {}
        }
        Ok(())
    }

    fn add_position(&mut self, statement: Statement<'_>) -> Result<()> {
        let mut words = statement.words();
        let mut next = || words.next().and_then(real).context("a vertex needs three numbers");
        let position = DVec3::new(next()?, next()?, next()?);
        if let Some([.., red, green, blue]) = words.nth(2).and_then(|_| statement.floats::<6>()) {
            self.colors.resize(self.positions.len(), NO_COLOR);
            self.colors.push(Vec3::new(red, green, blue));
        }
        let local = self.origin.localize(position, &mut [&mut self.positions, &mut self.polygons.vertices.positions]);
        self.positions.push(local);
        self.first_vertex.push(NONE);
        limits::check(self.positions.len() as u64, limits::TRIANGLES, "vertices or more")
    }

    fn counts(&self) -> [usize; 3] {
        [self.positions.len(), self.uvs.len(), self.normals.len()]
    }

    /// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`. Indices count from 1, or back from the end if they are negative.
    fn corner(&self, word: &[u8]) -> Option<Corner> {
        let mut corner = [NONE; 3];
        for ((slot, count), written) in corner.iter_mut().zip(self.counts()).zip(word.split(|&byte| byte == b'/')) {
            if !written.is_empty() {
                let index = whole_number(written)?;
                *slot = u32::try_from(if index < 0 { count as i64 + index } else { index - 1 })
                    .ok()
                    .or((count == 0).then_some(NONE))?;
            }
        }
        (corner[0] != NONE).then_some(corner)
    }

    fn has_all(&self, face: &[Corner]) -> bool {
        let counts = self.counts();
        face.iter()
            .all(|corner| corner.iter().zip(counts).all(|(&index, count)| index == NONE || (index as usize) < count))
    }

    fn add_face(&mut self, kind: Kind, face: &[Corner]) -> Result<()> {
        self.indices.clear();
        for corner in face {
            let (next, first) = (self.corners.len() as u32, &mut self.first_vertex[corner[0] as usize]);
            let index = match self.corners.get(*first as usize) {
                None => {
                    *first = next;
                    next
                }
                Some(known) if known == corner => *first,
                Some(_) => *self.other_vertices.entry(*corner).or_insert(next),
            };
            if index == next {
                self.corners.push(*corner);
                self.polygons.vertices.positions.push(self.positions[corner[0] as usize]);
            }
            self.indices.push(index);
        }
        let has = |slot: usize| face.iter().all(|corner| corner[slot] != NONE);
        let colors = face.iter().any(|corner| self.colors.get(corner[0] as usize).is_some_and(|it| *it != NO_COLOR));
        self.polygons.add(
            Kind { has: Attributes { normals: has(2), tangents: false, colors, uvs: [has(1), false] }, ..kind },
            &self.indices,
        )
    }

    fn into_polygons(self) -> Polygons {
        fn gather<T: Copy>(corners: &[Corner], slot: usize, values: &[T], neutral: T) -> Vec<T> {
            let value = |corner: &Corner| values.get(corner[slot] as usize).copied().unwrap_or(neutral);
            if values.is_empty() { Vec::new() } else { corners.iter().map(value).collect() }
        }
        let Self { mut polygons, corners, colors, uvs, normals, .. } = self;
        polygons.vertices.colors = gather(&corners, 0, &stored_colors(&colors, 1.0), [u16::MAX; 4]);
        polygons.vertices.uvs[0] = gather(&corners, 1, &uvs, Vec2::ZERO);
        polygons.vertices.normals = gather(&corners, 2, &normals, Vec3::ZERO);
        polygons
    }
}
