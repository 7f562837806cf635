//! Everything that one frame draws.

use super::batching::{Batch, BatchKey, DrawBatcher};
use super::cull_context::CullContext;
use super::culling::Culler;
use super::frustum::Frustum;
use super::ground::ground_bounds;
use super::lod::LodSelector;
use super::objects::{ObjectVisibility, Visibility};
use super::occlusion::OcclusionBuffer;
use super::pose::PosedScene;
use super::view::View;
use crate::gpu::DrawCommand;
use crate::render::config::RenderConfig;
use crate::render::interface::FrameUniforms;
use crate::render::resources::{DrawStateDesc, DrawStates, GpuScene};
use crate::scene::{Aabb, Framing, Light};
use glam::{Mat4, UVec2, Vec3A, Vec4};

/// It is reused, so that a steady frame allocates next to nothing.
#[derive(Default)]
pub struct DrawList {
    pub uniforms: FrameUniforms,
    /// The texels of each cascade that are drawn, from its corner.
    pub shadow_area: [u32; 2],
    /// For each cascade, the corner and size of the part that the picture reads.
    pub shadow_scissors: Vec<[[u32; 2]; 2]>,
    batcher: DrawBatcher,
    /// The camera's and the light's.
    occlusion: [OcclusionBuffer; 2],
    of_objects: Vec<ObjectVisibility>,
}

impl DrawList {
    /// A `subset` of the objects is culled as it is in the whole scene, and has no ground.
    pub fn build(
        &mut self,
        gpu_scene: &GpuScene,
        config: &RenderConfig,
        states: &DrawStates,
        (framing, view): (&Framing, View),
        posed: &PosedScene,
        subset: Option<&[bool]>,
    ) {
        let View { camera, light, .. } = view;
        let frustum = Frustum::new(camera, config.size, 0.0);
        let ground = if config.has_ground() { ground_bounds(framing.bounds, light) } else { Aabb::default() };
        let visibility =
            Visibility::new(config, framing, &posed.objects, &frustum, light, ground, &mut self.of_objects);

        let ([width, height], fit) = (config.size.map(|side| side as f32), visibility.fit);
        let [used, side] = [fit.area, config.shadow_map().size].map(|size| UVec2::from(size).as_vec2());
        let (corner, size) = if ground.is_empty() {
            (Vec3A::ZERO, Vec3A::ZERO)
        } else {
            (ground.min - Vec3A::from(camera.eye), ground.max - ground.min)
        };
        let view_proj = camera.view_proj(width / height, &posed.bounds.union(framing.bounds).union(ground));
        let [a, b, c, d] = [0, 1, 2, 3].map(|at| visibility.cascades.get(at).map_or(Vec4::ZERO, |it| it.transform));
        let cone = |Light { axis, cone: [inner, outer], .. }: Light| (-axis).extend(-outer) / (inner - outer).max(1e-3);
        let ceiling = config.ceiling.filter(|_| light.y > 0.05).map(|top| [posed.bounds.union(ground).min.y, top]);
        let shadow_view_proj =
            ceiling.map_or(fit.view_proj(camera.eye), |heights| fit.view_proj_between(camera.eye, heights));
        let to_uv = 0.5 * used / side;
        self.shadow_area = fit.area;
        self.uniforms = FrameUniforms {
            view_proj,
            inverse_view_proj: view_proj.as_dmat4().inverse().as_mat4(),
            shadow_cascades: Mat4::from_cols(a, b, c, d),
            shadow_view_proj,
            shadow_lookup: Mat4::from_translation(to_uv.extend(0.0))
                * Mat4::from_scale(to_uv.extend(1.0))
                * shadow_view_proj,
            eye: camera.eye.extend(camera.is_perspective().into()),
            forward: camera.forward().extend(frustum.pixel_size),
            light: light.extend(fit.resolution()),
            viewport: Vec4::new(width, height, config.samples as f32, config.cascade_share().recip()),
            shadow_area: (used / side, (used - 1.0) / side).into(),
            ground_corner: corner.extend(0.0),
            ground_size: size.extend(0.0),
            origin: (posed.animation.upright() * gpu_scene.scene.origin.as_vec3()).extend(0.0),
            fill: view.fill.extend(0.0),
            light_places: view.lights.map(|it| it.place - camera.eye.extend(0.0) * it.place.w),
            light_powers: view.lights.map(|it| it.power.extend(it.range.powi(-2))),
            light_cones: view.lights.map(cone),
            ground_anchor: framing.bounds.centre().extend(framing.bounds.radius()),
        };

        self.batcher.reset(states.all.len());
        let seen = (visibility, &self.of_objects[..]);
        let context = &CullContext::new(
            (gpu_scene, states, posed),
            config,
            (&frustum, &self.uniforms),
            seen,
            &mut self.occlusion,
        );
        self.shadow_scissors = context.cascades.iter().map(|it| it.scissor(fit.area)).collect();
        let (largest_subject_radius, scale) = (framing.largest_subject_radius(), config.common().scale);
        let lod = LodSelector::new(context, config.size[1]);
        let culler =
            Culler { gpu_scene, states, posed, context, lod, largest_subject_radius, scale, is_on: config.culls() };
        for (index, object) in
            self.of_objects.iter().enumerate().filter(|(index, _)| subset.is_none_or(|it| it[*index]))
        {
            culler.add_object(index, object, &mut self.batcher);
        }
        let is_drawn =
            |desc: &DrawStateDesc| desc.is_fullscreen() || (desc.procedural_vertices > 0 && subset.is_none());
        for (state, it) in (0..).zip(&states.all).filter(|(_, it)| is_drawn(&it.desc)) {
            let draw =
                DrawCommand { index_count: it.desc.procedural_vertices, instance_count: 1, ..DrawCommand::default() };
            self.batcher.push(BatchKey { state, ..BatchKey::default() }, it.desc.order, draw, 0.0);
        }
        self.batcher.sort(&states.batching);
    }

    pub fn draws(&self) -> &[DrawCommand] {
        &self.batcher.draws
    }

    pub fn batches(&self, step: usize) -> &[Batch] {
        let all = &self.batcher.batches;
        &all[all.partition_point(|batch| batch.step < step)..all.partition_point(|batch| batch.step <= step)]
    }
}
