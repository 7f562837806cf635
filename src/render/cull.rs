//! From a posed scene and a camera to what each pass must draw.

use super::ground::Ground;
use super::interface::{FrameUniforms, InstanceData};
use super::look::{Built, Look};
use super::placed::{Placed, Posed};
use super::queue::{Key, Queue, Sides};
use super::shot::Aim;
use super::sight::{Frustum, Observer};
use super::state::{AUTO_SHADOW_SIZE, Phase};
use super::survey::{Sighting, Survey};
use crate::gpu::Indirect;
use crate::scene::{Aabb, Cluster, Form};
use ash::vk::CullModeFlags as Cull;
use glam::{UVec2, Vec4};

/// The furthest that a level of detail may stray, in pixels or shadow texels.
const TOLERANCE: f32 = 0.5;
/// A small object is mostly edge, so the same shift changes more of it. It may stray by only this share of its radius.
const TOLERANCE_OF_RADIUS: f32 = 0.004;
/// Back faces that must be drawn are mostly hidden. Drawn last, they fail the depth test before they are shaded.
const LAST: f32 = f32::MAX;

/// Everything that a frame draws. It is reused, so that a steady frame allocates next to nothing.
#[derive(Default)]
pub struct DrawList {
    pub uniforms: FrameUniforms,
    pub ground: InstanceData,
    pub shadow_area: [u32; 2],
    pub queue: Queue,
    sightings: Vec<Sighting>,
}

impl DrawList {
    pub fn build(&mut self, look: &Look, posed: &Posed) {
        let (built, canvas) = (&*look.built, &look.built.canvas);
        let Aim { camera, light, .. } = look.shot.aim(&built.model.scene, &look.stage, &posed.pose, canvas.size);
        let [frustum, hull_frustum] = [0.0, built.outline_reach].map(|reach| Frustum::new(camera, canvas.size, reach));
        self.queue.reset(built.states.len());

        let ground = Ground::new(look, light).map_or_else(Aabb::default, |Ground { bounds, instance, state, draw }| {
            self.ground = instance;
            self.queue.push(Key { state, mirrored: false, sides: Sides::AsPlanned }, Phase::Ground, draw, 0.0);
            bounds
        });
        let survey = Survey::new(look, &posed.objects, &frustum, light, ground, &mut self.sightings);
        let usual_texel = 2.0 * look.stage.bounds.radius() / AUTO_SHADOW_SIZE as f32;
        let shadow_tolerance = TOLERANCE * usual_texel.max(survey.nearest_pixel);
        let culler =
            Culler { built, posed, frustum: &frustum, hull_frustum: &hull_frustum, survey: &survey, shadow_tolerance };
        for (index, sighting) in self.sightings.iter().enumerate() {
            culler.queue_object(index, sighting, &mut self.queue);
        }
        self.queue.arrange(&built.states);

        let ([width, height], fit) = (canvas.size.map(|side| side as f32), survey.fit);
        let (used, side) = (UVec2::from(fit.area).as_vec2(), canvas.shadow_size.max(1) as f32);
        self.shadow_area = fit.area;
        self.uniforms = FrameUniforms {
            to_clip: camera.to_clip(width / height, &posed.bounds.union(look.stage.bounds).union(ground)),
            to_shadow: fit.to_clip(camera.eye),
            eye: camera.eye.extend(camera.is_perspective().into()),
            ahead: camera.ahead().extend(frustum.pixel_size),
            light: light.extend(fit.resolution()),
            viewport: Vec4::new(width, height, canvas.samples as f32, 0.0),
            shadow_area: (used / side, (used - 1.0) / side).into(),
        };
    }
}

struct Culler<'a> {
    built: &'a Built,
    posed: &'a Posed,
    frustum: &'a Frustum,
    /// Wider, since an object out of view may have its outline in view.
    hull_frustum: &'a Frustum,
    survey: &'a Survey,
    /// How far a shadow may stray. It follows no setting of the shadow pass, which must not change the other passes.
    shadow_tolerance: f32,
}

/// An object at its chosen level of detail.
struct Detail<'a> {
    draw: Indirect,
    clusters: &'a [Cluster],
    /// Where its mesh's indices start in the shared buffer.
    mesh_start: u32,
}

/// What to do about the back faces of a double-sided surface.
#[derive(Clone, Copy, PartialEq)]
enum Backs {
    AsPlanned,
    /// A solid seen from outside hides its own.
    Skipped,
    /// It is sent twice, a side at a time.
    SentLast,
    /// Its triangles are too small to repay that, so the clusters that face away go last instead.
    ClustersLast,
}

impl Culler<'_> {
    fn queue_object(&self, index: usize, sighting: &Sighting, queue: &mut Queue) {
        let (built, object) = (self.built, &self.posed.objects[index]);
        let reaching = if built.culls { sighting.caster.intersection(self.survey.fit.region) } else { sighting.caster };
        let casts = built.canvas.shadow_size > 0 && !reaching.is_empty();
        let is_outlined = sighting.is_in_view || self.hull_frustum.touches(&object.bounds);
        if object.bounds.is_empty() || !(casts || is_outlined || !built.culls) {
            return;
        }
        let own_detail = self.detail(index, sighting.is_in_view);

        for &state in &built.states_of[object.surface as usize] {
            let (phase, cull) = (built.states[state as usize].plan.phase, built.states[state as usize].plan.cull);
            let (is_drawn, depth, detail) = match phase {
                Phase::Shadow => (casts, 0.0, &own_detail),
                _ if sighting.is_in_view || !built.culls => (true, sighting.depth, &own_detail),
                _ => (phase >= Phase::Hull && is_outlined, sighting.depth, &self.detail(index, true)),
            };
            if !is_drawn {
                continue;
            }
            let mut push = |sides: Sides, draw: Indirect, depth: f32| {
                queue.push(Key { state, mirrored: object.mirrored, sides }, phase, draw, depth)
            };
            let is_two_sided = built.culls && phase == Phase::Opaque && cull == Cull::NONE;
            let backs = if is_two_sided { self.backs(index, detail) } else { Backs::AsPlanned };
            let (sides, cull) =
                if backs == Backs::Skipped { (Sides::Fronts, Cull::BACK) } else { (Sides::AsPlanned, cull) };

            if backs == Backs::SentLast {
                push(Sides::Fronts, detail.draw, depth);
                push(Sides::Backs, detail.draw, LAST);
            } else if detail.clusters.is_empty() {
                push(sides, detail.draw, depth);
            } else {
                let observer = self.observer(index, phase);
                for cluster in detail.clusters.iter().filter(|cluster| observer.needs(cluster, cull)) {
                    let goes_last = backs == Backs::ClustersLast && observer.is_behind(cluster);
                    push(
                        sides,
                        object.piece(detail.mesh_start, &cluster.indices),
                        if goes_last { LAST } else { depth },
                    );
                }
            }
        }
    }

    /// One level serves all passes: a caster that differed from its own surface would shadow it.
    fn detail(&self, index: usize, is_seen: bool) -> Detail<'_> {
        let (model, object @ Placed { bounds, .. }) = (&self.built.model, &self.posed.objects[index]);
        if !self.built.culls || !object.has_choices {
            return Detail { draw: object.whole, clusters: &[], mesh_start: 0 };
        }
        let mut tolerance = self.shadow_tolerance;
        if is_seen {
            let most = TOLERANCE * self.frustum.pixel_size_at(bounds);
            tolerance = (TOLERANCE_OF_RADIUS * bounds.radius()).max(0.1 * most).min(most).min(tolerance);
        }
        let levels = &model.part(&model.objects[index]).levels;
        let level = levels.iter().rfind(|level| level.error <= tolerance / object.stretch).unwrap_or(&levels[0]);
        let mesh_start = object.whole.first_index - levels[0].indices.start;
        Detail { draw: object.piece(mesh_start, &level.indices), clusters: &level.clusters, mesh_start }
    }

    fn backs(&self, index: usize, detail: &Detail<'_>) -> Backs {
        let Placed { form, bounds, .. } = &self.posed.objects[index];
        let squared_radius_in_pixels = (bounds.radius() / self.frustum.pixel_size_at(bounds)).powi(2);
        let least_per_triangle = if detail.clusters.is_empty() { 0.5 } else { 16.0 };
        match form {
            Form::Flat => Backs::AsPlanned,
            Form::Solid if self.frustum.is_outside(&self.posed.instance_bounds[self.instance(index)]) => Backs::Skipped,
            _ if least_per_triangle * (detail.draw.index_count / 3) as f32 <= squared_radius_in_pixels => {
                Backs::SentLast
            }
            _ => Backs::ClustersLast,
        }
    }

    fn observer(&self, index: usize, phase: Phase) -> Observer<'_> {
        let placement = &self.posed.placements[self.instance(index)];
        match phase {
            Phase::Shadow => Observer::light(&self.survey.fit, placement),
            _ if phase >= Phase::Hull => Observer::camera(self.hull_frustum, placement, &self.posed.objects[index]),
            _ => Observer::camera(self.frustum, placement, &self.posed.objects[index]),
        }
    }

    fn instance(&self, object: usize) -> usize {
        self.built.model.objects[object].instance as usize
    }
}
