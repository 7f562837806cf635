//! A scene on the GPU: all that settings do not change.

use super::cache::Cache;
use super::draw_state::{DrawState, DrawStateDesc};
use super::geometry::Geometry;
use super::material::{Hull, MaterialVariant};
use super::skinning::Skinning;
use super::style_set::StyleSets;
use super::textures::{SampledImage, TextureSet, Textures};
use crate::gpu::{
    BOTH_STAGES, CacheFlush, Gpu, Image, ImageDesc, Pipeline, PipelineDesc, PipelineLayout, Sampler, SamplerDesc,
    Uploader,
};
use crate::render::interface::{AlphaMode, MaterialConstants, Role, bindings};
use crate::scene::{Aabb, Alpha, AnimationTime, BoxTree, Effort, Form, Framing, Part, Scene, marks_hull};
use anyhow::{Result, ensure};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

/// One part of one instance: the unit of culling, and one element of the instance stream.
#[derive(Clone, Copy, Debug)]
pub struct Object {
    pub instance: u32,
    pub mesh: u32,
    pub part: u32,
    pub material: u32,
    pub variant: u32,
    /// Entries of the edge buffer: its part's own, and where it meets others.
    pub edges: [u32; 2],
    /// The most room that any of those edges has.
    pub edge_room: f32,
}

pub struct GpuScene {
    pub gpu: Gpu,
    pub scene: Scene,
    /// Those that can be drawn together are neighbours.
    pub objects: Vec<Object>,
    pub variants: Vec<MaterialVariant>,
    pub geometry: Geometry,
    /// `None` if no mesh deforms.
    pub skinning: Option<Skinning>,
    pub textures: Textures,
    pub layout: PipelineLayout,
    pub blank: SampledImage,
    /// The memory that its geometry and textures take.
    pub bytes: u64,
    cache_flush: Cache<(), CacheFlush>,
    pipelines: Cache<PipelineDesc, Pipeline>,
    style_sets: StyleSets,
    samplers: Cache<SamplerDesc, Sampler>,
    /// By name as well, since two images of one frame may be alike.
    images: Cache<(&'static str, ImageDesc), Image>,
    framings: Mutex<Vec<(AnimationTime, Arc<Framing>)>>,
}

/// The one layout that all render passes share.
pub fn pipeline_layout(gpu: &Gpu) -> Result<PipelineLayout> {
    PipelineLayout::new(gpu, &Vec::from_iter(bindings()), BOTH_STAGES, size_of::<MaterialConstants>())
}

impl GpuScene {
    pub fn new(gpu: &Gpu, mut scene: Scene) -> Result<Self> {
        ensure!(
            !scene.instances.is_empty() && scene.picture.is_none_or(|size| !size.contains(&0)),
            "there is nothing to draw"
        );
        scene.prepare(Effort::Full);
        let (mut objects, mut variants) = list_objects(&scene);
        let mut wanted: Vec<TextureSet> = Vec::new();
        let mut known = HashMap::new();
        for variant in &mut variants {
            variant.textures = *known.entry(variant.bindings).or_insert_with(|| {
                wanted.push(variant.bindings);
                wanted.len() - 1
            });
        }
        let layout = pipeline_layout(gpu)?;
        let bytes_before = gpu.allocated_bytes();
        let mut uploader = Uploader::new(gpu)?;
        let geometry = Geometry::new(gpu, &mut uploader, &mut scene, objects.len())?;
        for Object { instance, part, edges, edge_room, .. } in &mut objects {
            let own = geometry.edges.of_parts[&(geometry.first_vertex[*instance as usize], *part)];
            *edges = [own, geometry.edges.of_junctions.get(&(*instance, *part)).copied().unwrap_or(0)];
            *edge_room = geometry.edges.most_room(*edges);
        }
        let skinning = Skinning::new(gpu, &mut uploader, &scene, &geometry)?;
        let textures = Textures::new(gpu, &mut uploader, &mut scene, wanted)?;
        let blank = SampledImage::blank(gpu, &mut uploader)?;
        uploader.finish()?;
        let (cache_flush, pipelines, style_sets, samplers, images, framings) = Default::default();
        Ok(Self {
            gpu: gpu.clone(),
            scene,
            objects,
            variants,
            geometry,
            skinning,
            textures,
            layout,
            blank,
            bytes: gpu.allocated_bytes().saturating_sub(bytes_before),
            cache_flush,
            pipelines,
            style_sets,
            samplers,
            images,
            framings,
        })
    }

    pub fn image(&self, name: &'static str, desc: ImageDesc) -> Result<Arc<Image>> {
        self.images.get_or_make(&(name, desc), || Image::new(&self.gpu, name, desc))
    }

    pub fn cache_flush(&self) -> Result<Arc<CacheFlush>> {
        self.cache_flush.get_or_make(&(), || CacheFlush::new(&self.gpu))
    }

    pub fn sampler(&self, desc: SamplerDesc) -> Result<Arc<Sampler>> {
        self.samplers.get_or_make(&desc, || Sampler::new(&self.gpu, desc))
    }

    pub fn draw_states(&self, descs: Vec<DrawStateDesc>) -> Result<Vec<DrawState>> {
        let pipeline = |desc: &PipelineDesc| self.pipelines.get_or_make(desc, || Pipeline::new(&self.layout, desc));
        let distinct: HashSet<&PipelineDesc> = descs.iter().map(|desc| &desc.pipeline).collect();
        let _compiled_in_parallel: Vec<Arc<Pipeline>> =
            distinct.into_par_iter().map(pipeline).collect::<Result<_>>()?;
        let state = |desc: DrawStateDesc| {
            let style_set = self.style_sets.get(&self.gpu, &self.layout, &self.blank, &desc.style_set)?;
            Ok(DrawState { pipeline: pipeline(&desc.pipeline)?, style_set, desc })
        };
        descs.into_iter().map(state).collect()
    }

    pub fn part(&self, object: &Object) -> &Part {
        &self.scene.meshes[object.mesh as usize].parts[object.part as usize]
    }

    /// The scene's bounds through the whole of the clip that `animation` is in.
    pub fn framing(&self, animation: AnimationTime) -> Arc<Framing> {
        let animation = AnimationTime { time: 0.0, ..animation };
        let mut framings = self.framings.lock().unwrap_or_else(PoisonError::into_inner);
        let known = framings.iter().position(|(known, _)| *known == animation).unwrap_or_else(|| {
            framings.push((animation, Arc::new(Framing::new(&self.scene, animation))));
            framings.len() - 1
        });
        framings[known].1.clone()
    }
}

/// The objects of a prepared scene in the order of the instance stream, and the material variants that they use.
pub fn list_objects(scene: &Scene) -> (Vec<Object>, Vec<MaterialVariant>) {
    let rest = scene.pose(AnimationTime::default());
    let textures = scene.textures.iter().zip(scene.textures_with_alpha_in_use());
    let is_coverage: Vec<bool> = textures.map(|(texture, in_use)| in_use && texture.alpha_is_coverage()).collect();
    let is_hull_material: Vec<bool> = scene.materials.iter().map(|material| marks_hull(&material.name)).collect();
    let parts_of = |instance: &'_ crate::scene::Instance| {
        scene.meshes[instance.mesh].parts.iter().zip(instance.materials.to_vec())
    };

    let mut artists_hulls: Vec<Aabb> = Vec::new();
    for instance in &scene.instances {
        let hulls = parts_of(instance).filter(|(_, material)| instance.is_hull || is_hull_material[*material]);
        artists_hulls.extend(hulls.map(|(part, _)| part.bounds.transformed(&scene.placement(instance, &rest))));
    }
    artists_hulls.retain(|hull| hull.radius().is_finite());
    let tree = BoxTree::new(artists_hulls.iter().copied());
    let has_artists_hull = |bounds: Aabb| {
        tree.near(bounds).any(|at| artists_hulls[at].union(bounds).radius() < 1.1 * artists_hulls[at].radius())
    };

    let (mut objects, mut variants) = (Vec::new(), Vec::<MaterialVariant>::new());
    let mut known = HashMap::new();
    for (index, instance) in (0..).zip(&scene.instances) {
        let (mesh, placement) = (&scene.meshes[instance.mesh], scene.placement(instance, &rest));
        let faces_down = (placement.matrix3 * mesh.facing).normalize_or_zero().y * mesh.facing.length() < -0.7;
        let is_overhead = mesh.form == Form::InsideOut || faces_down;
        // A solid with holes cut in it shows its inside.
        let has_holes = parts_of(instance).any(|(_, material)| scene.materials[material].alpha != Alpha::Opaque);
        let form = if has_holes && mesh.form == Form::Solid { Form::Open } else { mesh.form };
        for (part_index, (part, material)) in (0..).zip(parts_of(instance)) {
            let hull = if instance.is_hull || is_hull_material[material] {
                Hull::Drawn { inside_out: form == Form::InsideOut }
            } else if form == Form::InsideOut && scene.materials[material].is_plain_ink() {
                Hull::Modelled
            } else if !artists_hulls.is_empty() && has_artists_hull(part.bounds.transformed(&placement)) {
                Hull::Replaced
            } else if part.has_hull {
                Hull::Generated
            } else {
                Hull::None
            };
            let is_decal = scene.junctions.decals.contains(&(index, part_index));
            let key = (material, part.topology, part.has, form, hull, is_decal, is_overhead);
            let variant = *known.entry(key).or_insert_with(|| {
                let mut own = MaterialVariant::new(scene, &scene.materials[material], part, &is_coverage);
                if hull == Hull::Modelled && own.is_surface() {
                    own.features.role = Role::Unlit;
                }
                variants.push(MaterialVariant { form, hull, is_decal, is_overhead, ..own });
                variants.len() - 1
            });
            if let Some(texture) = scene.materials[material].texture.filter(|texture| !texture.sampling.magnify_nearest)
            {
                let (width, height) = scene.textures[texture.texture].levels[0].dimensions();
                let texels = (width as f32 * height as f32 * texture.transform.matrix2.determinant().abs()).sqrt();
                let density = texels * part.uv_density / placement.matrix3.determinant().abs().cbrt();
                variants[variant].texel_density = variants[variant].texel_density.min(density);
            }
            objects.push(Object {
                instance: index,
                mesh: instance.mesh as u32,
                part: part_index,
                material: material as u32,
                variant: variant as u32,
                edges: [0; 2],
                edge_room: 0.0,
            });
        }
    }
    // A plain colour travels with the instance, so only textures and blending part one mesh's instances.
    objects.sort_by_key(|object| {
        let variant = &variants[object.variant as usize];
        (
            variant.features.alpha != AlphaMode::Opaque,
            variant.bindings[0].map(|(texture, _)| texture),
            object.mesh,
            object.part,
        )
    });
    (objects, variants)
}
