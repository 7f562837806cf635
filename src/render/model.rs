//! A scene on the GPU: all that settings do not change.

use super::geometry::Geometry;
use super::interface::{self, AlphaMode};
use super::state::Caches;
use super::surface::{Hull, Surface, effective_alpha};
use super::textures::{Bindings, Textures};
use crate::gpu::{Gpu, Layout, Sampler, Uploader};
use crate::scene::{Aabb, Alpha, Effort, Form, Material, Mesh, Moment, Part, Scene, Stage, marks_hull};
use anyhow::Result;
use glam::{Affine3A, Vec2};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

/// One part of one instance: the unit of culling, and one element of the instance stream.
#[derive(Clone, Copy, Debug)]
pub struct Object {
    pub instance: u32,
    pub mesh: u32,
    pub part: u32,
    pub material: u32,
    pub surface: u32,
}

pub struct Model {
    pub gpu: Gpu,
    pub scene: Scene,
    /// Those that can be drawn together are neighbours. The last is the ground.
    pub objects: Vec<Object>,
    pub surfaces: Vec<Surface>,
    pub geometry: Geometry,
    pub textures: Textures,
    pub layout: Layout,
    pub shadow_sampler: Sampler,
    pub(super) caches: Caches,
    stages: Mutex<Vec<(Moment, Arc<Stage>)>>,
}

impl Model {
    pub fn new(gpu: &Gpu, mut scene: Scene) -> Result<Self> {
        scene.prepare(Effort::Full);
        let (mut objects, mut surfaces) = list_objects(&scene);

        // The ground is a unit square, placed anew in each frame. It is no part of the scene that is framed and counted.
        let material = scene.add_material(Material::default());
        scene.place(Mesh::rectangle(Vec2::ONE), &[material], Affine3A::IDENTITY);
        let [instance, mesh, surface] =
            [scene.instances.len() - 1, scene.meshes.len() - 1, surfaces.len()].map(|index| index as u32);
        objects.push(Object { instance, mesh, part: 0, material: material as u32, surface });
        surfaces.push(Surface::ground());

        let mut wanted: Vec<Bindings> = Vec::new();
        let mut known = HashMap::new();
        for surface in &mut surfaces {
            surface.textures = *known.entry(surface.bindings).or_insert_with(|| {
                wanted.push(surface.bindings);
                wanted.len() - 1
            });
        }
        let layout = interface::layout(gpu)?;
        let mut uploader = Uploader::new(gpu)?;
        let geometry = Geometry::new(gpu, &mut uploader, &scene, objects.len())?;
        let textures = Textures::new(gpu, &layout, &mut uploader, &mut scene, &wanted)?;
        uploader.finish()?;
        scene.instances.pop();

        let shadow_sampler = Sampler::new(gpu, super::shadow::sampler_spec(gpu))?;
        let (caches, stages) = Default::default();
        Ok(Self {
            gpu: gpu.clone(),
            scene,
            objects,
            surfaces,
            geometry,
            textures,
            layout,
            shadow_sampler,
            caches,
            stages,
        })
    }

    pub fn part(&self, object: &Object) -> &Part {
        &self.scene.meshes[object.mesh as usize].parts[object.part as usize]
    }

    /// The room that the scene needs through the whole of the clip that `moment` is in.
    pub fn stage(&self, moment: Moment) -> Arc<Stage> {
        let moment = Moment { time: 0.0, ..moment };
        let mut stages = self.stages.lock().unwrap_or_else(PoisonError::into_inner);
        let known = stages.iter().position(|(known, _)| *known == moment).unwrap_or_else(|| {
            stages.push((moment, Arc::new(Stage::new(&self.scene, moment))));
            stages.len() - 1
        });
        stages[known].1.clone()
    }
}

fn list_objects(scene: &Scene) -> (Vec<Object>, Vec<Surface>) {
    let rest = scene.pose(Moment::default());
    let textures = scene.textures.iter().zip(scene.textures_with_alpha_in_use());
    let has_clear_texels: Vec<bool> = textures.map(|(texture, in_use)| in_use && texture.has_alpha()).collect();
    let is_hull_material: Vec<bool> = scene.materials.iter().map(|material| marks_hull(&material.name)).collect();
    let parts_of = |instance: &'_ crate::scene::Instance| {
        scene.meshes[instance.mesh].parts.iter().zip(instance.materials.to_vec())
    };

    let mut artists_hulls: Vec<Aabb> = Vec::new();
    for instance in &scene.instances {
        let hulls = parts_of(instance).filter(|(_, material)| instance.is_hull || is_hull_material[*material]);
        artists_hulls.extend(hulls.map(|(part, _)| part.bounds.transformed(&scene.placement(instance, &rest))));
    }

    let (mut objects, mut surfaces) = (Vec::new(), Vec::<Surface>::new());
    let mut known = HashMap::new();
    for (index, instance) in (0..).zip(&scene.instances) {
        let (mesh, placement) = (&scene.meshes[instance.mesh], scene.placement(instance, &rest));
        let alpha_of = |part: &Part, material: usize| {
            effective_alpha(&scene.materials[material], |at| has_clear_texels[at], part.has.colors)
        };
        // A solid with holes cut in it shows its inside.
        let has_holes = parts_of(instance).any(|(part, material)| alpha_of(part, material) != Alpha::Opaque);
        let form = if has_holes && mesh.form == Form::Solid { Form::Open } else { mesh.form };
        for (part_index, (part, material)) in (0..).zip(parts_of(instance)) {
            let is_within = |hull: &Aabb| {
                let placed = part.bounds.transformed(&placement);
                hull.union(placed).radius() < 1.1 * hull.radius()
            };
            let hull = if instance.is_hull || is_hull_material[material] {
                Hull::Drawn { inside_out: form == Form::InsideOut }
            } else if artists_hulls.iter().any(is_within) {
                Hull::Replaced
            } else {
                Hull::Generated
            };
            let surface = *known.entry((material, part.topology, part.has, form, hull)).or_insert_with(|| {
                surfaces.push(Surface {
                    form,
                    hull,
                    ..Surface::new(scene, &scene.materials[material], alpha_of(part, material), part)
                });
                surfaces.len() - 1
            });
            if let Some(texture) = scene.materials[material].texture.filter(|texture| !texture.sampling.magnify_nearest)
            {
                let (width, height) = scene.textures[texture.texture].levels[0].dimensions();
                let texels = (width as f32 * height as f32 * texture.transform.matrix2.determinant().abs()).sqrt();
                let density = texels * part.uv_density / placement.matrix3.determinant().abs().cbrt();
                surfaces[surface].texel_density = surfaces[surface].texel_density.min(density);
            }
            objects.push(Object {
                instance: index,
                mesh: instance.mesh as u32,
                part: part_index,
                material: material as u32,
                surface: surface as u32,
            });
        }
    }
    // A plain colour travels with the instance, so only textures and blending part one mesh's instances.
    objects.sort_by_key(|object| {
        let surface = &surfaces[object.surface as usize];
        (
            surface.features.alpha != AlphaMode::Opaque,
            surface.bindings[0].map(|(texture, _)| texture),
            object.mesh,
            object.part,
        )
    });
    (objects, surfaces)
}
