//! Stanford PLY, binary and text.

mod record;
mod syntax;

use super::polygons::{Kind, Origin, Polygons, stored_colors};
use super::sidecars::Sidecars;
use super::statements::{decoded, name_as_text};
use super::textures::{Source, TextureRequests};
use crate::files::folder_of;
use crate::scene::image_file::Reading;
use crate::scene::mesh::{Attributes, strip_triangles};
use crate::scene::{Material, Scene, Vertices, limits};
use anyhow::{Context, Result, bail, ensure};
use glam::{Vec2, Vec3};
use record::Record;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use syntax::{Body, Element};

#[derive(Default)]
struct Reader {
    polygons: Polygons,
    origin: Origin,
    /// What the file's own vertices have, and how many they are.
    has: Attributes,
    count: usize,
    has_faces: bool,
    /// Of the element being read, until their range is known.
    colors: Vec<Vec3>,
}

pub fn read(path: &Path, sidecars: &Sidecars) -> Result<Scene> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    bytes.try_reserve_exact(file.metadata()?.len() as usize)?;
    decoded(file).read_to_end(&mut bytes)?;
    let (header, mut body) = syntax::parse(&bytes)?;
    let (mut scene, mut requests, mut reader) = (Scene::default(), TextureRequests::default(), Reader::default());
    for file in header.texture_files {
        let name = name_as_text(file);
        let texture =
            requests.add(&name, Source::of_file(&name, sidecars.find(folder_of(path), file)), Reading::Color, true);
        scene.add_material(Material { texture: Some(texture), double_sided: true, ..Material::default() });
    }
    requests.attach(&mut scene);
    header.elements.iter().try_for_each(|element| reader.read_element(element, &mut body, &mut scene))?;
    drop(bytes);
    if !reader.has_faces {
        let kind = Kind { has: reader.has, ..Kind::default() };
        (0..reader.count as u32).try_for_each(|point| reader.polygons.add(kind, &[point]))?;
    }
    reader.polygons.finish(Scene { origin: reader.origin.point, ..scene })
}

impl Reader {
    fn read_element(&mut self, element: &Element, body: &mut Body<'_>, scene: &mut Scene) -> Result<()> {
        let (Element { name, count, .. }, mut record, left) = (element, Record::new(element), body.bytes.len());
        limits::check(*count, limits::TRIANGLES, &format!("{name} elements"))?;
        ensure!(*count <= left as u64, "it is cut short: {left} bytes cannot hold {count} {name} elements");
        if name == "vertex" {
            let is_packed = element.properties.iter().any(|property| property.name.starts_with("packed_"));
            ensure!(record.has_position || !is_packed, "it holds packed Gaussian splats, which are not read");
            ensure!(record.has_position, "its vertices have no x, y and z");
            ensure!(self.count == 0, "it has two lists of vertices");
            scene.notes.extend(record.is_splat.then(|| "its Gaussian splats are drawn as points".into()));
            (self.has, self.count) = (record.has, *count as usize);
        }
        self.has_faces |= matches!(name.as_str(), "face" | "tristrips") && *count > 0;
        for index in 0..*count {
            record.read(body).with_context(|| format!("it is damaged or cut short, at {name} {index}"))?;
            let material =
                Some(record.texture()).filter(|&at| scene.materials.get(at).is_some_and(|it| it.texture.is_some()));
            let kind = Kind { material, has: self.has, flat: false };
            match name.as_str() {
                "vertex" => self.add_vertex(&record),
                "face" | "edge" => self.add_face(kind, &record)?,
                "tristrips" => {
                    let strips = record.corners.split(|&corner| corner == u32::MAX);
                    strips.flat_map(strip_triangles).try_for_each(|triangle| self.polygons.add(kind, &triangle))?;
                }
                _ => {}
            }
        }
        let (vertices, colors) =
            (&mut self.polygons.vertices, stored_colors(&std::mem::take(&mut self.colors), record.least_full));
        if !colors.is_empty() {
            // The element made the last vertices, and gave each a colour.
            vertices.colors.resize(vertices.len() - colors.len(), [u16::MAX; 4]);
            vertices.colors.extend(colors);
        }
        Ok(())
    }

    fn add_vertex(&mut self, record: &Record<'_>) {
        let vertices = &mut self.polygons.vertices;
        let position = self.origin.localize(record.position(), &mut [&mut vertices.positions]);
        vertices.positions.push(position);
        vertices.normals.extend(record.has.normals.then(|| record.normal()));
        vertices.uvs[0].extend(record.has.uvs[0].then(|| record.uv()));
        self.colors.extend(record.has.colors.then(|| record.color()));
    }

    fn add_face(&mut self, mut kind: Kind, face: &Record<'_>) -> Result<()> {
        let (shared, corners) = (&self.polygons.vertices, &face.corners);
        if let Some(bad) = corners.iter().find(|&&corner| corner as usize >= self.count) {
            bail!("index {bad} is out of range for {} vertices", self.count);
        }
        let has_uvs = kind.material.is_some() && face.corner_uvs.len() == 2 * corners.len();
        if !face.has.colors && !has_uvs {
            return self.polygons.add(kind, corners);
        }
        // A face with its own colour or coordinates needs its own vertices.
        fn copied<T: Copy>(values: &[T], corners: &[u32]) -> Vec<T> {
            corners.iter().filter_map(|&corner| values.get(corner as usize).copied()).collect()
        }
        let own_uvs = || face.corner_uvs.as_chunks::<2>().0.iter().map(|uv| Vec2::new(uv[0], 1.0 - uv[1])).collect();
        let copies = Vertices {
            positions: copied(&shared.positions, corners),
            normals: copied(&shared.normals, corners),
            colors: copied(&shared.colors, corners),
            uvs: [if has_uvs { own_uvs() } else { copied(&shared.uvs[0], corners) }, Vec::new()],
            ..Vertices::default()
        };
        let first = shared.len() as u32;
        self.polygons.vertices.append(copies);
        self.colors.extend(corners.iter().filter(|_| face.has.colors).map(|_| face.color()));
        kind.has.colors |= face.has.colors;
        kind.has.uvs[0] |= has_uvs;
        self.polygons.add(kind, &(first..self.polygons.vertices.len() as u32).collect::<Vec<_>>())
    }
}
