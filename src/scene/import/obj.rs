//! Wavefront OBJ.

use super::mtl;
use super::obj_lines::ObjLines;
use super::polygons::{Kind, Polygons, stored_color};
use super::sidecars::Sidecars;
use crate::files::folder_of;
use crate::scene::mesh::Attributes;
use crate::scene::{Scene, Vertices};
use anyhow::{Result, anyhow, ensure};
use glam::{Vec2, Vec3};
use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use tobj::LoadError;

pub fn read(path: &Path, sidecars: &Sidecars) -> Result<Scene> {
    let mut lines = ObjLines::new(BufReader::with_capacity(1 << 16, File::open(path)?));
    let options = tobj::LoadOptions { single_index: true, ..Default::default() };
    let loaded = tobj::load_obj_buf(&mut lines, &options, |_| Err(LoadError::OpenFileFailed));
    let (models, _) = loaded.map_err(|error| match error {
        LoadError::FaceVertexOutOfBounds | LoadError::FaceTexCoordOutOfBounds | LoadError::FaceNormalOutOfBounds => {
            anyhow!("a face at or before line {} has an index out of range", lines.line)
        }
        LoadError::FaceColorOutOfBounds => anyhow!("only some of its vertices have a colour"),
        _ => anyhow!("line {}: {error}", lines.line),
    })?;

    let mut scene = Scene::default();
    let used = lines.groups.iter().filter_map(|group| group.material.as_deref()).collect();
    let materials = mtl::read_libraries(folder_of(path), sidecars, &lines.libraries, &used, &mut scene);
    let mut polygons = Polygons::default();
    polygons.origin = lines.origin.unwrap_or_default();
    for tobj::Model { mesh, name } in models {
        let Some(group) = name.parse().ok().and_then(|index: usize| lines.groups.get(index)) else { continue };
        let vertices = vertices(&mesh)?;
        let (normals, colors) = (!vertices.normals.is_empty(), !vertices.colors.is_empty());
        let has = Attributes { normals, colors, uvs: [!vertices.uvs[0].is_empty(), false] };
        let material = group.material.as_ref().and_then(|name| materials.get(name)).copied();
        let kind = Kind { material, has, flat: group.flat };

        let first = polygons.vertices.len() as u32;
        polygons.vertices.append(vertices);
        let corners: Vec<u32> = mesh.indices.iter().map(|index| index + first).collect();
        let mut rest = &corners[..];
        // The parser leaves the list of sizes empty when every face is a triangle.
        let mut sizes = mesh.face_arities.iter().map(|&size| size as usize).chain(std::iter::repeat(3));
        while let Some(face) = sizes.next().and_then(|size| rest.split_off(..size)) {
            polygons.add(kind, face)?;
        }
    }
    polygons.finish(scene)
}

fn vertices(mesh: &tobj::Mesh) -> Result<Vertices> {
    let vectors = |numbers: &[f32]| -> Vec<Vec3> { numbers.chunks_exact(3).map(Vec3::from_slice).collect() };
    let full = if mesh.vertex_color.iter().any(|&channel| channel > 1.5) { 255.0 } else { 1.0 };
    let vertices = Vertices {
        positions: vectors(&mesh.positions),
        normals: vectors(&mesh.normals),
        colors: vectors(&mesh.vertex_color).into_iter().map(|rgb| stored_color((rgb / full).into())).collect(),
        uvs: [mesh.texcoords.chunks_exact(2).map(|uv| Vec2::new(uv[0], 1.0 - uv[1])).collect(), Vec::new()],
        ..Vertices::default()
    };
    let is_whole =
        [vertices.normals.len(), vertices.uvs[0].len()].iter().all(|&count| count == 0 || count == vertices.len());
    ensure!(is_whole, "a face gives a normal or a texture coordinate for only some of its corners");
    Ok(vertices)
}
