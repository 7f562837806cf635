//! Stanford PLY, binary and text.

use super::decode_texture;
use super::polygons::{Kind, Polygons, origin_near, stored_color};
use super::sidecars::Sidecars;
use crate::files::{decode_text, folder_of, read_limited};
use crate::scene::mesh::{Attributes, strip_triangles};
use crate::scene::{Material, Scene, TextureRef, Vertices, limits};
use anyhow::{Context, Result, ensure};
use glam::{DVec3, Vec2, Vec3};
use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{ElementDef, Property, PropertyAccess, PropertyAccessResult};
use rayon::prelude::*;
use std::io::Read;
use std::path::Path;

/// Elements are parsed this many at a time, so that memory follows the mesh and not the parser's records.
const BATCH: usize = 1 << 14;

/// What is kept of a vertex, a face or an edge.
#[derive(Default)]
struct Element {
    position: DVec3,
    normal: Vec3,
    color: [f32; 3],
    uv: Vec2,
    corners: Vec<u32>,
    corner_uvs: Vec<f32>,
    texture: usize,
}

impl PropertyAccess for Element {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        fn indices<T: Into<i64>>(list: Vec<T>) -> Vec<u32> {
            list.into_iter().map(|index| index.into() as u32).collect()
        }
        // The number, and what full intensity is if it is a colour.
        let (number, full): (f64, f32) = match property {
            Property::Char(number) => (number.into(), 255.0),
            Property::UChar(number) => (number.into(), 255.0),
            Property::Short(number) => (number.into(), 32767.0),
            Property::UShort(number) => (number.into(), 65535.0),
            Property::Int(number) => (number.into(), 255.0),
            Property::UInt(number) => (number.into(), 255.0),
            Property::Float(number) => (number.into(), 1.0),
            Property::Double(number) => (number, 1.0),
            list => {
                match (name.starts_with("vertex_ind"), list) {
                    (true, Property::ListChar(list)) => self.corners = indices(list),
                    (true, Property::ListUChar(list)) => self.corners = indices(list),
                    (true, Property::ListShort(list)) => self.corners = indices(list),
                    (true, Property::ListUShort(list)) => self.corners = indices(list),
                    (true, Property::ListInt(list)) => self.corners = indices(list),
                    (true, Property::ListUInt(list)) => self.corners = list,
                    (false, Property::ListFloat(list)) if name == "texcoord" => self.corner_uvs = list,
                    _ => {}
                }
                return PropertyAccessResult::Set;
            }
        };
        let value = number as f32;
        match name.trim_start_matches("diffuse_").trim_start_matches("texture_") {
            "x" => self.position.x = number,
            "y" => self.position.y = number,
            "z" => self.position.z = number,
            "nx" => self.normal.x = value,
            "ny" => self.normal.y = value,
            "nz" => self.normal.z = value,
            "red" => self.color[0] = value / full,
            "green" => self.color[1] = value / full,
            "blue" => self.color[2] = value / full,
            "s" | "u" => self.uv.x = value,
            "t" | "v" => self.uv.y = 1.0 - value,
            "texnumber" => self.texture = number as usize,
            "vertex1" | "vertex2" => self.corners.push(number as u32),
            _ => {}
        }
        PropertyAccessResult::Set
    }
}

fn attributes(element: &ElementDef) -> Attributes {
    let has = |names: &[&str]| names.iter().any(|name| element.properties.contains_key(*name));
    Attributes {
        normals: has(&["nx"]),
        colors: has(&["red", "diffuse_red"]),
        uvs: [has(&["s", "u", "texture_u", "texcoord"]), false],
    }
}

pub fn read(path: &Path, sidecars: &Sidecars) -> Result<Scene> {
    let bytes = read_limited(path, limits::FILE_BYTES)?;
    let (header_text, body) = split_header(&bytes)?;
    let mut scene = Scene::default();
    let (mut clean, mut texture_names) = (String::new(), Vec::new());
    for line in header_text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>()) {
        match line[..] {
            ["comment", "TextureFile", ref name @ ..] => texture_names.push(name.join(" ")),
            [] | ["comment" | "obj_info", ..] => {}
            _ => clean += &(line.join(" ") + "\n"),
        }
    }
    for index in 0..texture_names.len() {
        scene.add_material(Material {
            texture: Some(TextureRef::to(index)),
            double_sided: true,
            ..Material::default()
        });
    }
    scene.attach_textures(
        texture_names.par_iter().map(|name| decode_texture(name, sidecars.read(folder_of(path), name), true)).collect(),
    );
    let parser = Parser::<Element>::new();
    let mut reader = Reader::new(clean.as_bytes().chain(body));
    let header = parser.read_header(&mut reader)?;

    let mut polygons = Polygons::default();
    let mut kind = Kind::default();
    let (mut vertex_count, mut has_faces) = (0, false);
    for element in header.elements.values() {
        let (name, count, has) = (element.name.as_str(), element.count, attributes(element));
        limits::check(count as u64, limits::TRIANGLES, &format!("{name} elements"))?;
        ensure!(count <= body.len(), "it is cut short: {} bytes cannot hold {count} {name} elements", body.len());
        for start in (0..count).step_by(BATCH) {
            let part = ElementDef { count: BATCH.min(count - start), ..element.clone() };
            let batch = parser.read_payload_for_element(&mut reader, &part, &header);
            let batch = batch.with_context(|| format!("its {name} list is damaged or cut short"))?;
            if name == "vertex" {
                if start == 0 {
                    polygons.origin = origin_near(batch[0].position);
                }
                polygons.vertices.append(vertices(&batch, has, polygons.origin));
                (kind.has, vertex_count) = (has, polygons.vertices.len());
            } else if matches!(name, "face" | "edge") {
                has_faces = true;
                for face in &batch {
                    let material = Some(face.texture)
                        .filter(|&index| index < scene.materials.len() && scene.materials[index].texture.is_some());
                    add_face(&mut polygons, Kind { material, ..kind }, face, has, vertex_count)?;
                }
            } else if name == "tristrips" {
                has_faces = true;
                let strips = batch.iter().flat_map(|strips| strips.corners.split(|&corner| corner == u32::MAX));
                strips.flat_map(strip_triangles).try_for_each(|triangle| polygons.add(kind, &triangle))?;
            }
        }
    }
    drop(bytes);
    if !has_faces {
        (0..vertex_count as u32).try_for_each(|point| polygons.add(kind, &[point]))?;
    }
    polygons.finish(scene)
}

fn split_header(bytes: &[u8]) -> Result<(String, &[u8])> {
    let mut length = 0;
    for line in bytes.split_inclusive(|&byte| byte == b'\n').take(10_000) {
        length += line.len();
        if line.trim_ascii() == b"end_header" {
            return Ok((decode_text(&bytes[..length]).into_owned(), &bytes[length..]));
        }
    }
    anyhow::bail!("it is not a PLY file, or is cut short: there is no 'end_header'")
}

fn vertices(batch: &[Element], has: Attributes, origin: DVec3) -> Vertices {
    let those = |present: bool| batch.iter().filter(move |_| present);
    Vertices {
        positions: batch.iter().map(|vertex| (vertex.position - origin).as_vec3()).collect(),
        normals: those(has.normals).map(|vertex| vertex.normal).collect(),
        colors: those(has.colors).map(|vertex| stored_color(vertex.color)).collect(),
        uvs: [those(has.uvs[0]).map(|vertex| vertex.uv).collect(), Vec::new()],
        ..Vertices::default()
    }
}

fn add_face(
    polygons: &mut Polygons,
    mut kind: Kind,
    face: &Element,
    own: Attributes,
    vertex_count: usize,
) -> Result<()> {
    if let Some(bad) = face.corners.iter().find(|&&corner| corner as usize >= vertex_count) {
        anyhow::bail!("index {bad} is out of range for {vertex_count} vertices");
    }
    let has_uvs = kind.material.is_some() && face.corner_uvs.len() == 2 * face.corners.len();
    if !own.colors && !has_uvs {
        return polygons.add(kind, &face.corners);
    }
    // A face with its own colour or coordinates needs its own vertices.
    fn copied<T: Copy>(values: &[T], corners: &[u32]) -> Vec<T> {
        corners.iter().filter_map(|&corner| values.get(corner as usize).copied()).collect()
    }
    let (shared, corners) = (&polygons.vertices, &face.corners);
    let own_uvs = || face.corner_uvs.chunks_exact(2).map(|uv| Vec2::new(uv[0], 1.0 - uv[1])).collect();
    let copies = Vertices {
        positions: copied(&shared.positions, corners),
        normals: copied(&shared.normals, corners),
        colors: if own.colors {
            vec![stored_color(face.color); corners.len()]
        } else {
            copied(&shared.colors, corners)
        },
        uvs: [if has_uvs { own_uvs() } else { copied(&shared.uvs[0], corners) }, Vec::new()],
        ..Vertices::default()
    };
    let first = shared.len() as u32;
    polygons.vertices.append(copies);
    kind.has.colors |= own.colors;
    kind.has.uvs[0] |= has_uvs;
    polygons.add(kind, &(first..polygons.vertices.len() as u32).collect::<Vec<_>>())
}
