//! Reading files into a scene.

mod gltf;
mod mtl;
mod obj;
mod obj_lines;
mod picture;
mod ply;
mod polygons;
mod stl;

use super::{Aabb, Moment, Scene, Texture, limits, texture};
use crate::files::{check_size, read_limited};
use anyhow::{Context, Result, bail, ensure};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

const LFS_POINTER: &[u8] = b"version https://git-lfs";

impl Scene {
    /// Reads a glTF, GLB, OBJ, PLY or STL model, or a PNG, JPEG, WebP or KTX2 picture.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_scene(path.as_ref(), None)
    }

    /// Like [`Scene::load`], with one of a glTF file's scenes chosen by name or index in place of its default.
    pub fn load_scene(path: &Path, chosen: Option<&str>) -> Result<Self> {
        let scene = read(path, chosen).and_then(checked).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self { name: path.display().to_string(), ..scene })
    }
}

fn read(path: &Path, chosen: Option<&str>) -> Result<Scene> {
    ensure!(check_size(path, limits::FILE_BYTES)? > 0, "the file is empty");
    let mut start = Vec::new();
    File::open(path)?.take(32).read_to_end(&mut start)?;
    refuse_lfs_pointer(&start)?;
    match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        _ if start.starts_with(b"glTF") => gltf::read(path, chosen),
        "gltf" | "glb" => gltf::read(path, chosen),
        "obj" => obj::read(path),
        "ply" => ply::read(path),
        "stl" => stl::read(path),
        "png" | "jpg" | "jpeg" | "webp" | "ktx2" => picture::read(path),
        _ if image::guess_format(&start).is_ok_and(|format| format.reading_enabled()) => picture::read(path),
        _ => bail!("its format is not one of glTF, GLB, OBJ, PLY, STL, PNG, JPEG, WebP and KTX2"),
    }
}

/// The checks that every format needs, so that nothing invalid reaches the GPU.
fn checked(scene: Scene) -> Result<Scene> {
    ensure!(!scene.instances.is_empty(), "it has nothing to draw");
    limits::check(scene.triangles(), limits::DRAWN_TRIANGLES, "triangles with all instances counted")?;
    let deformed = scene.instances.iter().map(|instance| &scene.meshes[instance.mesh]).filter(|mesh| mesh.deforms());
    limits::check(deformed.map(|mesh| mesh.vertices.len() as u64).sum(), limits::TRIANGLES, "vertices to pose")?;

    let pose = scene.pose(Moment::default());
    let boxes: Vec<Aabb> = scene.meshes.iter().map(super::Mesh::bounds).collect();
    for instance in &scene.instances {
        let placement = scene.placement(instance, &pose);
        ensure!(placement.is_finite(), "a node's transform is NaN or infinite");
        let placed = boxes[instance.mesh].transformed(&placement);
        let is_near = placed.min.abs().max(placed.max.abs()).cmple(glam::Vec3A::splat(limits::COORDINATE)).all();
        ensure!(is_near, "it has a coordinate past the limit of {:e}", limits::COORDINATE);
    }
    Ok(scene)
}

fn refuse_lfs_pointer(bytes: &[u8]) -> Result<()> {
    ensure!(!bytes.starts_with(LFS_POINTER), "it is a Git LFS pointer, not the file itself; run 'git lfs pull'");
    Ok(())
}

/// Reads a file that a model refers to, however the machine that saved the model spelled its path.
fn read_beside(folder: &Path, written: &str) -> Result<Vec<u8>> {
    let written = written.replace('\\', "/");
    ensure!(
        !written.contains("://") && !written.starts_with("//"),
        "it is on a network, and only local files are read"
    );
    let name = written.rsplit('/').next().unwrap_or_default();
    let found = Some(folder.join(&written)).filter(|path| path.exists());
    let found = found.or_else(|| ignoring_case(folder, &written)).or_else(|| ignoring_case(folder, name));
    let bytes = read_limited(&found.context("there is no such file")?, limits::FILE_BYTES)?;
    refuse_lfs_pointer(&bytes)?;
    Ok(bytes)
}

fn ignoring_case(folder: &Path, written: &str) -> Option<PathBuf> {
    written.split('/').try_fold(folder.to_path_buf(), |path, name| match name {
        "." | ".." => Some(path.join(name)),
        _ => path
            .read_dir()
            .ok()?
            .flatten()
            .find(|entry| entry.file_name().eq_ignore_ascii_case(name))
            .map(|entry| entry.path()),
    })
}

/// Decodes a model's texture. The error is the note to give, since the model is still drawn.
fn decode_texture(name: &str, bytes: Result<impl AsRef<[u8]>>, is_color: bool) -> Result<Texture, String> {
    let image = bytes.and_then(|bytes| texture::decode(bytes.as_ref(), false));
    image
        .map(|image| Texture::new(name, image, is_color))
        .map_err(|error| format!("drawn without the texture {name}: {error:#}"))
}

impl Scene {
    /// Takes the textures that materials refer to by their place in `decoded`, and notes those that failed.
    fn attach_textures(&mut self, decoded: Vec<Result<Texture, String>>) {
        let mut places = Vec::new();
        for texture in decoded {
            places.push(texture.is_ok().then_some(self.textures.len()));
            match texture {
                Ok(texture) => self.textures.push(texture),
                Err(note) => self.notes.push(note),
            }
        }
        for material in &mut self.materials {
            if material.emission_map.is_some_and(|map| places[map.texture].is_none()) {
                material.emission = glam::Vec3::ZERO;
            }
            for slot in material.texture_slots() {
                *slot = slot.and_then(|used| Some(super::TextureRef { texture: places[used.texture]?, ..used }));
            }
        }
    }
}
