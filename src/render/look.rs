//! Settings made ready to draw.

use super::interface::{self, Role, Show};
use super::model::Model;
use super::shot::{Aim, Shot};
use super::state::{Canvas, Plan, State};
use super::surface::Surface;
use super::targets::Targets;
use super::textures::Table;
use super::{main_pass, outline, shadow};
use crate::files::nearest;
use crate::gpu::{Pipeline, PipelineSpec, Uploader};
use crate::scene::Stage;
use crate::settings::{Settings, Styled};
use anyhow::{Result, ensure};
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;

/// The pipelines and images for one set of settings on one scene. Made by [`Renderer::look`](super::Renderer::look).
#[derive(Clone)]
pub struct Look {
    pub(crate) built: Arc<Built>,
    pub(crate) shot: Shot,
    pub(super) stage: Arc<Stage>,
}

pub struct Built {
    pub settings: Settings,
    pub notes: Vec<String>,
    pub canvas: Canvas,
    pub targets: Targets,
    pub(super) culls: bool,
    /// Whether the outline pass runs, which it does when asked for, even with nothing to outline.
    pub(super) has_outline: bool,
    /// In the order of their phases.
    pub(super) states: Vec<State>,
    /// For each surface, the states that it is drawn with.
    pub(super) states_of: Vec<Vec<u32>>,
    /// The widest that a hull stands out, in pixels.
    pub(super) outline_reach: f32,
    pub(super) debug_view: Option<Arc<Pipeline>>,
    pub(super) model: Arc<Model>,
}

impl Look {
    /// The width and height of its pictures.
    pub fn size(&self) -> [u32; 2] {
        self.built.canvas.size
    }

    /// The settings that it was made from.
    pub fn settings(&self) -> &Settings {
        &self.built.settings
    }

    /// Settings that could not apply to this scene.
    pub fn notes(&self) -> &[String] {
        &self.built.notes
    }

    /// The length of the clip that is playing; 0 if none is.
    pub fn duration(&self) -> f32 {
        self.built.model.scene.duration(self.shot.moment.playing)
    }

    /// The same look at another time in its clip.
    pub fn at_time(&self, seconds: f32) -> Self {
        let mut look = self.clone();
        look.shot.moment.time = seconds;
        look
    }

    /// The same look with the model turned to this angle.
    pub fn at_orbit(&self, degrees: f32) -> Self {
        let mut look = self.clone();
        look.shot.orbit_degrees = Some(degrees);
        look
    }

    /// The SPIR-V that it draws with, by name.
    pub(crate) fn modules(&self) -> HashMap<&str, &[u32]> {
        let specs = self.built.states.iter().map(|state| &state.plan.pipeline);
        let modules = specs.flat_map(|spec| spec.fragment.iter().chain([&spec.vertex]));
        modules.map(|module| (module.name.as_str(), &module.words[..])).collect()
    }

    /// Where its camera and light are.
    #[cfg(feature = "viewer")]
    pub(crate) fn aim(&self) -> Aim {
        let scene = &self.built.model.scene;
        self.shot.aim(scene, &self.stage, &scene.pose(self.shot.moment), self.size())
    }
}

/// Every way in which a surface is drawn in a frame.
pub(super) fn plans(surface: &Surface, styled: &Styled, canvas: &Canvas) -> Result<Vec<Plan>> {
    let mut plans: Vec<Plan> = shadow::plan(surface, canvas).into_iter().collect();
    plans.extend(main_pass::plan(surface, styled, canvas)?);
    plans.extend(outline::plans(surface, &styled.values, canvas));
    Ok(plans)
}

impl Model {
    /// Builds a look. Any thread may call this while another draws. `adjust` has the last word on the canvas.
    pub fn look(
        self: &Arc<Self>,
        settings: &Settings,
        output_name: &'static str,
        adjust: impl FnOnce(&mut Canvas),
    ) -> Result<Look> {
        let (scene, values) = (&self.scene, &settings.base.values);
        let shot = Shot::new(values, scene)?;
        let stage = self.stage(shot.moment);
        let mut canvas = Canvas::new(values, scene.picture, interface::depth_format(&self.gpu));
        ensure!(
            canvas.show != Show::Shadow || canvas.shadow_size > 0,
            "show=shadow needs a model, and a shadow.size above 0"
        );

        let Aim { camera, target, .. } = shot.aim(scene, &stage, &scene.pose(shot.moment), canvas.size);
        let depth = if camera.is_perspective() { camera.eye.distance(target) } else { 1.0 };
        let pixel_size = 2.0 * camera.half_height() * depth / canvas.size[1] as f32;
        // Steps in a sampler's weights show once each is an eighth of a pixel wide.
        let smooth_up_to = (self.gpu.limits().sub_texel_precision_bits.min(16) as f32).exp2() / 8.0;
        canvas.magnified_below = 1.0 / (pixel_size * smooth_up_to);
        adjust(&mut canvas);

        let targets = Targets::new(self, &canvas, output_name)?;
        let (plans, states_of) = self.distinct_plans(settings, &canvas)?;
        let built = Built {
            settings: settings.clone(),
            notes: self.unknown_materials(settings),
            culls: values.text("optimize") != Some("off"),
            has_outline: (scene.picture.is_none() && values.number("outline.width") != Some(0.0))
                || plans.iter().any(|plan| outline::PHASES.contains(&plan.phase)),
            outline_reach: plans.iter().map(outline::reach).fold(0.0, f32::max) * canvas.scale,
            debug_view: main_pass::debug_view(&canvas).map(|spec| self.pipeline(&spec)).transpose()?,
            states: self.states(plans)?,
            states_of,
            canvas,
            targets,
            model: self.clone(),
        };
        Ok(Look { built: Arc::new(built), shot, stage })
    }

    /// Surfaces that are drawn alike share a plan, and so a batch.
    fn distinct_plans(&self, settings: &Settings, canvas: &Canvas) -> Result<(Vec<Plan>, Vec<Vec<u32>>)> {
        let mut all: Vec<(usize, Plan)> = Vec::new();
        for (index, surface) in self.surfaces.iter().enumerate() {
            let is_ground = surface.features.role == Role::Ground;
            if !is_ground
                || (settings.base.values.is_on("ground") && canvas.shadow_size > 0 && canvas.show != Show::Normals)
            {
                let styled = if is_ground { &settings.base } else { settings.for_material(&surface.material_name) };
                all.extend(plans(surface, styled, canvas)?.into_iter().map(|plan| (index, plan)));
            }
        }
        all.sort_by_key(|(_, plan)| plan.phase);

        let (mut distinct, mut states_of) = (Vec::new(), vec![Vec::new(); self.surfaces.len()]);
        let mut known = HashMap::new();
        for (surface, plan) in all {
            let key = (
                plan.phase,
                plan.pipeline.clone(),
                plan.cull,
                bytemuck::bytes_of(&plan.constants).to_vec(),
                plan.textures,
            );
            states_of[surface].push(*known.entry(key).or_insert_with(|| {
                distinct.push(plan);
                distinct.len() as u32 - 1
            }));
        }
        Ok((distinct, states_of))
    }

    fn pipeline(&self, spec: &PipelineSpec) -> Result<Arc<Pipeline>> {
        self.caches.pipelines.get_or_make(spec, || Pipeline::new(&self.layout, spec))
    }

    fn states(&self, plans: Vec<Plan>) -> Result<Vec<State>> {
        let specs: std::collections::HashSet<&PipelineSpec> = plans.iter().map(|plan| &plan.pipeline).collect();
        let _compiled_in_parallel: Vec<Arc<Pipeline>> =
            specs.into_par_iter().map(|spec| self.pipeline(spec)).collect::<Result<_>>()?;
        let state = |plan: Plan| {
            let table = plan.table.as_ref().map(|press| {
                self.caches.tables.get_or_make(press, || {
                    let mut uploader = Uploader::new(&self.gpu)?;
                    let table = Table::new(&self.gpu, &self.layout, &mut uploader, press.table())?;
                    uploader.finish().map(|()| table)
                })
            });
            Ok(State { pipeline: self.pipeline(&plan.pipeline)?, table: table.transpose()?, plan })
        };
        plans.into_iter().map(state).collect()
    }

    fn unknown_materials(&self, settings: &Settings) -> Vec<String> {
        let names: Vec<&str> = self.scene.materials.iter().map(|material| material.name.as_str()).collect();
        let unknown = settings.materials.keys().filter(|name| !names.contains(&name.as_str()));
        unknown.map(|name| format!("{} has no material '{name}'{}", self.scene.name, nearest(name, &names))).collect()
    }
}
