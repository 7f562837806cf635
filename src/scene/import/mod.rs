//! Reading files into a scene.

mod gltf;
mod layers;
mod mtl;
mod obj;
mod picture;
mod ply;
mod polygons;
mod sidecars;
mod statements;
mod stl;
mod textures;

use super::image_file::{FORMATS, is_ktx2};
use super::{Aabb, AnimationTime, Scene, limits};
use crate::error::Error;
use crate::files::check_size;
use anyhow::{Context, Result, bail, ensure};
use sidecars::{Sidecars, refuse_lfs_pointer};
use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

impl Scene {
    /// Reads a glTF, GLB, OBJ, PLY or STL model, or a picture.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_scene(path.as_ref(), None)
    }

    /// Like [`Scene::load`], with one of a glTF file's scenes chosen by name or index in place of its default.
    pub fn load_scene(path: &Path, chosen: Option<&str>) -> Result<Self> {
        let sidecars = Sidecars::default();
        let scene = read(path, chosen, &sidecars).and_then(checked);
        let scene = scene.with_context(|| format!("cannot read {}", path.display())).map_err(Error::or_bad_input)?;
        let (paths, stand_ins) = sidecars.finish();
        let mut said = HashSet::new();
        let notes = scene.notes.iter().cloned().chain(stand_ins).filter(|note| said.insert(note.clone())).collect();
        Ok(Self {
            name: path.display().to_string(),
            files: [path.to_owned()].into_iter().chain(paths).collect(),
            notes,
            ..scene
        })
    }
}

fn read(path: &Path, chosen: Option<&str>, sidecars: &Sidecars) -> Result<Scene> {
    ensure!(check_size(path, limits::FILE_BYTES)? > 0, "the file is empty");
    let mut start = Vec::new();
    File::open(path)?.take(32).read_to_end(&mut start)?;
    refuse_lfs_pointer(&start)?;
    match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        _ if start.starts_with(b"glTF") => gltf::read(path, chosen, sidecars),
        "gltf" | "glb" | "vrm" => gltf::read(path, chosen, sidecars),
        "obj" => obj::read(path, sidecars),
        "ply" => ply::read(path, sidecars),
        "stl" => stl::read(path),
        "png" | "jpg" | "jpeg" | "webp" | "tga" | "bmp" | "tif" | "tiff" | "dds" | "ktx2" => picture::read(path),
        _ if is_ktx2(&start) || image::guess_format(&start).is_ok_and(|format| format.reading_enabled()) => {
            picture::read(path)
        }
        _ => bail!("its format is not one of glTF, GLB, OBJ, PLY, STL, {FORMATS}"),
    }
}

/// The checks that every format needs, so that nothing invalid reaches the GPU.
fn checked(mut scene: Scene) -> Result<Scene> {
    ensure!(!scene.instances.is_empty(), "it has nothing to draw");
    limits::check(scene.triangles(), limits::DRAWN_TRIANGLES, "triangles with all instances counted")?;
    let deformed = scene.instances.iter().map(|instance| &scene.meshes[instance.mesh]).filter(|mesh| mesh.deforms());
    limits::check(deformed.map(|mesh| mesh.vertices.len() as u64).sum(), limits::TRIANGLES, "vertices to pose")?;

    let pose = scene.pose(AnimationTime::default());
    let boxes: Vec<Aabb> = scene.meshes.iter().map(super::Mesh::bounds).collect();
    let mut whole = Aabb::default();
    for instance in &scene.instances {
        let placement = scene.placement(instance, &pose);
        ensure!(placement.is_finite(), "a node's transform is NaN or infinite");
        let placed = boxes[instance.mesh].transformed(&placement);
        let is_near = placed.min.abs().max(placed.max.abs()).cmple(glam::Vec3A::splat(limits::COORDINATE)).all();
        ensure!(is_near, "it has a coordinate past the limit of {:e}", limits::COORDINATE);
        whole = whole.union(placed);
    }
    if whole.centre().length() > f32::max(1000.0, 100.0 * whole.radius()) {
        scene.origin += whole.centre().as_dvec3();
    }
    match scene.meshes.iter().map(|mesh| mesh.lost_vertices).sum() {
        0 => {}
        count => {
            scene.notes.push(format!("vertices that are NaN or infinite are left out, with what uses them: {count}"))
        }
    }
    Ok(scene)
}
