//! The node tree of a glTF file, and what hangs on it.

use super::document::{Document, as_index, extension};
use super::material::Materials;
use super::mesh;
use crate::scene::channel::unit_rotation;
use crate::scene::{
    Alpha, FileCamera, FileLight, Instance, Joint, Lens, MAX_LIGHTS, Node, Scene, Transform, limits, marks_hull,
};
use anyhow::{Context, Result, bail, ensure};
use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::json::extensions::scene::khr_lights_punctual::{Light, Type as LightType};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};
use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

pub struct Tree {
    /// Where each of the file's nodes is in the scene's list.
    places: Vec<usize>,
    /// The file's nodes that are in the chosen scene.
    shown: Vec<usize>,
    /// For each of the file's nodes. A hidden node's camera still works.
    is_hidden: Vec<bool>,
}

impl Tree {
    /// Gives `scene` every node, since a skin's joints may lie outside the chosen scene, and the cameras and lights.
    pub fn read(document: &Document, chosen: Option<&str>, scene: &mut Scene) -> Result<Self> {
        let nodes = &document.root.nodes;
        limits::check(nodes.len() as u64, limits::NODES, "nodes")?;
        let mut parents = vec![None; nodes.len()];
        for (parent, node) in nodes.iter().enumerate() {
            for &child in node.children.iter().flatten() {
                document.get(child)?;
                let is_first = parents[child.value()].replace(parent).is_none();
                ensure!(is_first, "node {} has two parents, or its nodes form a cycle", child.value());
            }
        }
        let mut is_shown = vec![document.root.scenes.is_empty(); nodes.len()];
        for &root in chosen_roots(document, chosen)? {
            document.get(root)?;
            is_shown[root.value()] = true;
        }

        let (mut places, mut is_hidden) = (vec![usize::MAX; nodes.len()], vec![false; nodes.len()]);
        let mut waiting: Vec<(usize, u64)> =
            (0..nodes.len()).rev().filter(|&node| parents[node].is_none()).map(|node| (node, 1)).collect();
        while let Some((index, depth)) = waiting.pop() {
            limits::check(depth, limits::NODE_DEPTH, "or more levels of nodes")?;
            let node = &nodes[index];
            is_shown[index] |= parents[index].is_some_and(|parent| is_shown[parent]);
            is_hidden[index] = extension!(node, "KHR_node_visibility").is_some_and(|it| it["visible"] == false)
                || parents[index].is_some_and(|parent| is_hidden[parent]);
            places[index] = scene.nodes.len();
            let mesh_weights = node.mesh.and_then(|mesh| document.root.get(mesh)?.weights.as_ref());
            let morph_weights = node.weights.as_ref().or(mesh_weights).cloned().unwrap_or_default();
            ensure!(morph_weights.iter().all(|weight| weight.is_finite()), "node {index} has an infinite morph weight");
            let mesh_name = || document.root.get(node.mesh?)?.name.clone();
            scene.nodes.push(Node {
                name: node.name.clone().or_else(mesh_name).unwrap_or_default(),
                parent: parents[index].map(|parent| places[parent]),
                transform: transform(node),
                remainder: document.remainders.get(index).copied().unwrap_or_default(),
                morph_weights,
                is_idle: false,
            });
            waiting.extend(node.children.iter().flatten().rev().map(|child| (child.value(), depth + 1)));
        }
        if let Some(stranded) = places.iter().position(|&place| place == usize::MAX) {
            bail!("its nodes form a cycle, at or above node {stranded}");
        }

        let tree = Self { places, is_hidden, shown: (0..nodes.len()).filter(|&node| is_shown[node]).collect() };
        tree.add_cameras_and_lights(document, scene)?;
        Ok(tree)
    }

    pub fn place_of(&self, node: Index<json::Node>) -> Result<usize> {
        self.places
            .get(node.value())
            .copied()
            .with_context(|| format!("it refers to node {}, which does not exist", node.value()))
    }

    fn add_cameras_and_lights(&self, document: &Document, scene: &mut Scene) -> Result<()> {
        let lights = document.root.extensions.as_ref().and_then(|extensions| extensions.khr_lights_punctual.as_ref());
        for &index in &self.shown {
            let (node, place) = (&document.root.nodes[index], self.places[index]);
            if let Some(camera) = node.camera {
                let camera = document.get(camera)?;
                let (lens, near) = match (&camera.perspective, &camera.orthographic) {
                    (Some(lens), _) => (Lens::Perspective(lens.yfov.clamp(1e-3, 3.1)), lens.znear),
                    (None, Some(lens)) => {
                        (Lens::Orthographic(lens.ymag.abs().clamp(1e-9, limits::COORDINATE)), lens.znear)
                    }
                    (None, None) => continue,
                };
                let name = node.name.clone().or(camera.name.clone()).unwrap_or_else(|| scene.cameras.len().to_string());
                scene.cameras.push(FileCamera { name, node: place, lens, near: near.clamp(0.0, limits::COORDINATE) });
            }
            let light = node
                .extensions
                .as_ref()
                .and_then(|it| lights?.lights.get(it.khr_lights_punctual.as_ref()?.light.value()));
            scene.lights.extend(light.filter(|_| !self.is_hidden[index]).and_then(|light| file_light(light, place)));
        }
        if scene.lights.len() > MAX_LIGHTS {
            scene.notes.push(format!("it has {} lights, and the {MAX_LIGHTS} strongest are used", scene.lights.len()));
        }
        Ok(())
    }

    /// Gives `scene` its instances, skins and materials. Returns the glTF mesh that each of its meshes is to be read from.
    pub fn place_meshes(
        &self,
        document: &Document,
        materials: &mut Materials,
        scene: &mut Scene,
    ) -> Result<Vec<Index<json::Mesh>>> {
        let mut sources = Vec::new();
        let mut by_geometry = HashMap::new();
        let mut by_index: HashMap<usize, (usize, Arc<[usize]>)> = HashMap::new();
        let mut skins: HashMap<usize, usize> = HashMap::new();
        let mut draws = 0;
        for &index in &self.shown {
            let node = &document.root.nodes[index];
            let Some(mesh_index) = node.mesh.filter(|_| !self.is_hidden[index]) else { continue };
            let source = document.get(mesh_index)?;
            if let Entry::Vacant(entry) = by_index.entry(mesh_index.value()) {
                let primitives = mesh::drawn_primitives(document, source);
                let used: Arc<[usize]> =
                    primitives.map(|it| materials.for_primitive(document, it, scene)).collect::<Result<_>>()?;
                if used.is_empty() {
                    continue;
                }
                // Sides and holes decide a mesh's winding and edges, so only meshes that agree in those are shared.
                let sides_and_holes = used.iter().map(|&at| &scene.materials[at]).map(|it| {
                    let holes = (it.alpha != Alpha::Opaque).then_some((it.alpha, it.texture, it.is_see_through()));
                    format!("{}{holes:?}", it.double_sided)
                });
                let key = mesh::geometry_key(source, materials) + &sides_and_holes.collect::<String>();
                let mesh = *by_geometry.entry(key).or_insert_with(|| {
                    sources.push(mesh_index);
                    sources.len() - 1
                });
                entry.insert((mesh, used));
            }
            let (mesh, materials) = &by_index[&mesh_index.value()];
            if let Some(skin) = node.skin.filter(|skin| !skins.contains_key(&skin.value())) {
                skins.insert(skin.value(), scene.skins.len());
                let start = scene.joints.len();
                scene.joints.extend(read_skin(document, self, skin).with_context(|| format!("skin {}", skin.value()))?);
                scene.skins.push(start..scene.joints.len());
            }
            let locals =
                instance_transforms(document, node).with_context(|| format!("the instances of node {index}"))?;
            draws += (locals.len() * materials.len()) as u64;
            limits::check(draws, limits::DRAWS, "or more draws")?;
            let is_hull = [&node.name, &source.name].into_iter().flatten().any(|name| marks_hull(name));
            let (skin, node) = (node.skin.map(|skin| skins[&skin.value()]), self.places[index]);
            let instance = |local| Instance {
                node,
                local,
                mesh: *mesh,
                materials: materials.clone(),
                skin,
                first_joint: 0,
                is_hull,
            };
            scene.instances.extend(locals.into_iter().map(instance));
        }
        Ok(sources)
    }
}

/// `None` if it is off.
fn file_light(light: &Light, node: usize) -> Option<FileLight> {
    let power = Vec3::from(light.color).max(Vec3::ZERO) * light.intensity;
    let spot = light.spot.as_ref().filter(|_| light.type_ == Valid(LightType::Spot));
    (power.is_finite() && power.max_element() > 0.0).then(|| FileLight {
        node,
        power,
        is_directional: light.type_ == Valid(LightType::Directional),
        range: light.range.filter(|range| *range > 0.0).unwrap_or(f32::INFINITY),
        cone: spot.map_or([-1.0, -2.0], |spot| [spot.inner_cone_angle.cos(), spot.outer_cone_angle.cos()]),
    })
}

fn chosen_roots<'a>(document: &'a Document, chosen: Option<&str>) -> Result<&'a [Index<json::Node>]> {
    let scenes = &document.root.scenes;
    let names = scenes.iter().map(|scene| scene.name.as_deref().unwrap_or_default());
    Ok(match (chosen, document.root.scene) {
        (Some(name), _) => &scenes[crate::scene::animation::find_named(names, name, "scene")?].nodes,
        (None, Some(default)) if !scenes.is_empty() => &document.get(default)?.nodes,
        _ => scenes.first().map_or(&[], |first| &first.nodes),
    })
}

fn transform(node: &json::Node) -> Transform {
    match node.matrix {
        Some(matrix) => Transform::Matrix(Affine3A::from_mat4(Mat4::from_cols_array(&matrix))),
        None => Transform::Parts {
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
            rotation: node.rotation.map_or(Quat::IDENTITY, |rotation| unit_rotation(rotation.0.into())),
            translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
        },
    }
}

fn instance_transforms(document: &Document, node: &json::Node) -> Result<Vec<Affine3A>> {
    fn read<const N: usize>(document: &Document, accessor: &json::Value) -> Result<Vec<[f32; N]>> {
        let Some(index) = as_index::<json::Accessor>(accessor) else { return Ok(Vec::new()) };
        limits::check(document.get(index)?.count.0, limits::DRAWS, "instances")?;
        document.floats(index)
    }
    let Some(instancing) = extension!(node, "EXT_mesh_gpu_instancing") else { return Ok(vec![Affine3A::IDENTITY]) };
    let attributes = &instancing["attributes"];
    let (scales, rotations) =
        (read::<3>(document, &attributes["SCALE"])?, read::<4>(document, &attributes["ROTATION"])?);
    let translations = read::<3>(document, &attributes["TRANSLATION"])?;
    let transform = |at: usize| {
        Affine3A::from_scale_rotation_translation(
            scales.get(at).map_or(Vec3::ONE, |&scale| scale.into()),
            rotations.get(at).map_or(Quat::IDENTITY, |&rotation| unit_rotation(rotation.into())),
            translations.get(at).map_or(Vec3::ZERO, |&translation| translation.into()),
        )
    };
    Ok((0..scales.len().max(rotations.len()).max(translations.len()).max(1)).map(transform).collect())
}

fn read_skin(document: &Document, tree: &Tree, index: Index<json::Skin>) -> Result<Vec<Joint>> {
    let skin = document.get(index)?;
    ensure!(!skin.joints.is_empty(), "it has no joints");
    let matrices = match skin.inverse_bind_matrices {
        Some(accessor) => document.floats::<16>(accessor)?,
        None => vec![Mat4::IDENTITY.to_cols_array(); skin.joints.len()],
    };
    ensure!(matrices.len() >= skin.joints.len(), "it has fewer inverse bind matrices than joints");
    ensure!(
        matrices.as_flattened().iter().all(|number| number.is_finite()),
        "an inverse bind matrix is NaN or infinite"
    );
    let inverse_binds = matrices.iter().map(|it| Affine3A::from_mat4(Mat4::from_cols_array(it)));
    let joint = |(&node, inverse_bind)| Ok(Joint { node: tree.place_of(node)?, inverse_bind });
    skin.joints.iter().zip(inverse_binds).map(joint).collect()
}
