//! glTF and GLB. Only the `gltf` crate's JSON types are used: its readers panic on bad files and lack the compressed forms.

mod accessor;
mod animation;
mod document;
mod draco;
mod material;
mod mesh;
mod meshopt_view;
mod nodes;
mod vrm;

use super::sidecars::Sidecars;
use crate::scene::Scene;
use anyhow::Result;
use document::Document;
use rayon::prelude::*;
use std::path::Path;

pub fn read(path: &Path, chosen: Option<&str>, sidecars: &Sidecars) -> Result<Scene> {
    let document = Document::open(path, sidecars)?;
    let mut scene = Scene::default();
    let tree = nodes::Tree::read(&document, chosen, &mut scene)?;
    let name = |(index, scene): (usize, &gltf::json::Scene)| scene.name.clone().unwrap_or_else(|| index.to_string());
    scene.file_scenes = document.root.scenes.iter().enumerate().map(name).collect();
    let mut materials = material::Materials::default();
    let sources = tree.place_meshes(&document, &mut materials, &mut scene)?;
    scene.clips = animation::clips(&document, &tree)?;

    let (meshes, textures) = rayon::join(
        || sources.par_iter().map(|&index| mesh::read(&document, index, &materials)).collect::<Result<_>>(),
        || materials.decode_textures(&document),
    );
    scene.meshes = meshes?;
    scene.notes.extend(document.passed_over().chain(materials.notes));
    scene.attach_textures(textures);
    vrm::finish(&document, &mut scene);
    animation::check_skins(&mut scene)?;
    Ok(scene)
}
