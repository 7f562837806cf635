//! Settings made ready to draw.

use super::config::{AUTO_SHADOW_SIZE, Cascades, RenderConfig};
use super::frame::ViewResources;
use super::resources::GpuScene;
use super::visibility::{DrawList, PosedScene, View, ViewParams};
use crate::error::Error;
use crate::files::{nearest, sha256};
use crate::param::Value;
use crate::scene::{Framing, Pose, Scene};
use crate::settings::{Settings, Styled};
use anyhow::Result;
use glam::{Vec3, Vec4};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The pipelines and images for one set of settings on one scene. Made by [`Renderer::look`](crate::Renderer::look).
#[derive(Clone)]
pub struct Look {
    pub(crate) resources: Arc<ViewResources>,
    pub(crate) params: ViewParams,
    /// Whether each object is drawn, if only some are. There is then no ground.
    pub(super) subset: Option<Arc<[bool]>>,
    framing: Arc<Framing>,
    notes: Arc<[String]>,
}

impl Look {
    /// Any thread may call this while another draws. Looks whose `output_name` is the same share their output image.
    pub(crate) fn new(gpu_scene: &Arc<GpuScene>, mut config: RenderConfig, output_name: &'static str) -> Result<Self> {
        let scene = &gpu_scene.scene;
        let params = ViewParams::new(config.common(), scene).map_err(Error::or_bad_input)?;
        let framing = gpu_scene.framing(params.animation);
        fit_to_view(&mut config, scene, &framing, &params);

        let mut notes = unknown_materials(scene, &config.settings);
        if config.is_deferred() && config.settings.all_styled().any(Styled::sticks_to_surface) {
            notes.push(
                "space=surface needs each triangle's own derivatives, so its materials are shaded forward".into(),
            );
        }
        let resources = ViewResources::new(gpu_scene, config, output_name).map_err(Error::or_bad_input)?;
        Ok(Self { resources: Arc::new(resources), params, subset: None, framing, notes: notes.into() })
    }

    /// The width and height of its pictures.
    pub fn size(&self) -> [u32; 2] {
        self.resources.config.size
    }

    /// The settings that it was made from.
    pub fn settings(&self) -> &Settings {
        &self.resources.config.settings
    }

    /// Settings that could not apply to this scene.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The length of the clip that is playing; 0 if none is.
    pub fn duration(&self) -> f32 {
        self.scene().duration(self.params.animation.playing)
    }

    /// The same look at another time in its clip.
    pub fn at_time(&self, seconds: f32) -> Self {
        let mut look = self.clone();
        look.params.animation.time = seconds;
        look
    }

    /// The same look with the model turned to this angle.
    pub fn at_orbit(&self, degrees: f32) -> Self {
        let mut look = self.clone();
        look.params.orbit_degrees = Some(degrees);
        look
    }

    /// SHA-256 of each SPIR-V module that it draws with, by name.
    pub(crate) fn shader_hashes(&self) -> BTreeMap<String, String> {
        let pipelines = self.resources.states.all.iter().map(|state| &state.desc.pipeline);
        let modules = pipelines.flat_map(|pipeline| pipeline.fragment.iter().chain([&pipeline.vertex]));
        modules.map(|module| (module.name.clone(), sha256(bytemuck::cast_slice(&module.words[..])))).collect()
    }

    pub(crate) fn scene(&self) -> &Scene {
        &self.resources.gpu_scene.scene
    }

    /// A point of the world if w is 1, or a direction if it is 0, as a setting gives it.
    pub(crate) fn in_file_axes(&self, vector: Vec4) -> Value {
        let turned = self.params.animation.upright().inverse() * vector.truncate();
        Value::point((turned.as_dvec3() + self.scene().origin * f64::from(vector.w)).into())
    }

    /// Where its camera and light are.
    pub(crate) fn view(&self) -> View {
        self.view_in(&self.scene().pose(self.params.animation))
    }

    fn view_in(&self, pose: &Pose) -> View {
        self.params.resolve(self.scene(), &self.framing, pose, self.size())
    }

    /// What a frame of it draws.
    pub(super) fn draw_list(&self) -> (PosedScene, DrawList) {
        let (posed, mut list) =
            (PosedScene::new(&self.resources.gpu_scene, self.params.animation, None).0, DrawList::default());
        self.cull(&posed, &mut list);
        (posed, list)
    }

    pub(super) fn cull(&self, posed: &PosedScene, list: &mut DrawList) {
        let ViewResources { gpu_scene, config, states, .. } = &*self.resources;
        list.build(
            gpu_scene,
            config,
            states,
            (&self.framing, self.view_in(&posed.pose)),
            posed,
            self.subset.as_deref(),
        );
    }
}

/// Fills in what follows from the scene and its first view.
pub(super) fn fit_to_view(config: &mut RenderConfig, scene: &Scene, framing: &Framing, params: &ViewParams) {
    let pose = scene.pose(params.animation);
    let View { camera, target, lights, .. } = params.resolve(scene, framing, &pose, config.size);
    let has_one_sun = lights[0].place.w == 0.0 && lights[1].power == Vec3::ZERO;
    config.lights = if has_one_sun { 0 } else { lights.iter().filter(|it| it.power != Vec3::ZERO).count() };
    // What is above a lamp is not in its way.
    let lamp = (lights[0].place.w != 0.0).then_some(lights[0].place.y);
    let roof = scene.ceiling_over(&pose, camera.eye);
    config.is_indoors = roof.is_some_and(|height| height < framing.bounds.max.y);
    config.ceiling = roof.into_iter().chain(lamp).reduce(f32::min);

    let depth = if camera.is_perspective() { camera.eye.distance(target) } else { 1.0 };
    let pixel_size = 2.0 * camera.half_height() * depth / config.size[1] as f32;
    config.pixel_size = pixel_size;
    // Steps in a sampler's weights show once each is an eighth of a pixel wide.
    let smooth_up_to = (config.gpu.limits().sub_texel_precision_bits.min(16) as f32).exp2() / 8.0;
    config.magnified_below = 1.0 / (pixel_size * smooth_up_to);

    // Neither the light nor the map's size counts, so that a setting of the shadow pass leaves the others alone.
    let radius = framing.bounds.radius();
    let for_nearest = |nearest: f32| {
        let nearest_pixel = pixel_size * if camera.is_perspective() { nearest.max(radius / 32.0) / depth } else { 1.0 };
        Cascades::new(config.common().shadow_cascades, 2.0 * radius / AUTO_SHADOW_SIZE as f32 / nearest_pixel)
    };
    let mut cascades = for_nearest(framing.bounds.distance_to(camera.eye.into()));
    if cascades.count > 1 && camera.is_perspective() {
        cascades = for_nearest(scene.nearest_in_view(&pose, &camera, config.size[0] as f32 / config.size[1] as f32));
    }
    config.cascades = cascades;
}

fn unknown_materials(scene: &Scene, settings: &Settings) -> Vec<String> {
    let names: Vec<&str> = scene.materials.iter().map(|material| material.name.as_str()).collect();
    let unknown = settings.materials.keys().filter(|name| !names.contains(&name.as_str()));
    unknown.map(|name| format!("{} has no material '{name}'{}", scene.name, nearest(name, &names))).collect()
}
