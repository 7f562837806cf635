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

use super::{Aabb, AnimationTime, Scene, Texture, TextureRef, limits, texture};
use crate::error::Error;
use crate::files::check_size;
use anyhow::{Context, Result, bail, ensure};
use sidecars::{Sidecars, refuse_lfs_pointer};
use std::fs::File;
use std::io::Read;
use std::path::Path;

impl Scene {
    /// Reads a glTF, GLB, OBJ, PLY or STL model, or a PNG, JPEG, WebP or KTX2 picture.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_scene(path.as_ref(), None)
    }

    /// Like [`Scene::load`], with one of a glTF file's scenes chosen by name or index in place of its default.
    pub fn load_scene(path: &Path, chosen: Option<&str>) -> Result<Self> {
        let sidecars = Sidecars::default();
        let scene = read(path, chosen, &sidecars).and_then(checked);
        let scene = scene.with_context(|| format!("cannot read {}", path.display())).map_err(Error::or_bad_input)?;
        let files = [path.to_owned()].into_iter().chain(sidecars.into_paths()).collect();
        Ok(Self { name: path.display().to_string(), files, ..scene })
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

    let pose = scene.pose(AnimationTime::default());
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
            let placed = |used: TextureRef| Some(TextureRef { texture: places[used.texture]?, ..used });
            material.texture_slots().into_iter().for_each(|slot| *slot = slot.and_then(placed));
            material.layers.retain_mut(|(_, map)| placed(*map).map(|placed| *map = placed).is_some());
        }
        self.bake_layers();
    }
}
