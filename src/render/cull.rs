//! From a posed scene and a camera to what each pass must draw.

use super::interface::{FrameUniforms, InstanceData};
use super::look::Look;
use super::placed::{Placed, Posed, instance_data};
use super::queue::{Key, Queue, Sides};
use super::shadow::Fit;
use super::shot::Aim;
use super::sight::{Frustum, Observer};
use super::state::Phase;
use crate::gpu::Indirect;
use crate::scene::{Aabb, Form, level_axes};
use ash::vk::CullModeFlags as Cull;
use glam::{Affine3A, UVec2, Vec3, Vec3A, Vec4};

/// The furthest that a level of detail may stray, in pixels or shadow texels.
const TOLERANCE: f32 = 0.5;
/// The ground ends this many times the subject's height away, however low the light.
const LONGEST_SHADOW: f32 = 6.0;

/// Back faces that must be drawn are mostly hidden. Drawn last, they fail the depth test before they are shaded.
const LAST: f32 = f32::MAX;

/// Everything that a frame draws. It is reused, so that a steady frame allocates next to nothing.
#[derive(Default)]
pub struct DrawList {
    pub uniforms: FrameUniforms,
    pub ground: InstanceData,
    pub shadow_area: [u32; 2],
    pub queue: Queue,
    /// For each object, its depth if the camera sees it, and its box in light space.
    seen: Vec<(Option<f32>, Aabb)>,
    /// How far a caster may stray before its shadow shows it.
    shadow_tolerance: f32,
}

impl DrawList {
    pub fn build(&mut self, look: &Look, posed: &Posed) {
        let (built, canvas) = (&*look.built, &look.built.canvas);
        let Aim { camera, light, .. } = look.shot.aim(&built.model.scene, &look.stage, &posed.pose, canvas.size);
        let frustum = Frustum::new(camera, canvas.size, built.outline_reach);
        self.queue.reset(built.states.len());

        let ground = self.add_ground(look, light);
        let fit = self.survey(look, posed, &frustum, light, ground);
        for (index, object) in posed.objects.iter().enumerate() {
            self.add_object(look, posed, index, object, &frustum, &fit);
        }
        self.queue.arrange(&built.states);

        let [width, height] = canvas.size.map(|side| side as f32);
        let everything = posed.bounds.union(look.stage.bounds).union(ground);
        self.shadow_area = fit.area;
        let (used, side) = (UVec2::from(fit.area).as_vec2(), canvas.shadow_size.max(1) as f32);
        self.uniforms = FrameUniforms {
            to_clip: camera.to_clip(width / height, &everything),
            to_shadow: fit.to_clip(camera.eye),
            eye: camera.eye.extend(camera.is_perspective().into()),
            ahead: camera.ahead().extend(frustum.pixel_size),
            light: light.extend(fit.resolution()),
            viewport: Vec4::new(width, height, canvas.samples as f32, 0.0),
            shadow_area: (used / side, (used - 1.0) / side).into(),
        };
    }

    /// Lays the ground under the subject, only as far as its shadow can reach, and returns its box.
    fn add_ground(&mut self, look: &Look, light: Vec3) -> Aabb {
        let (model, subject) = (&look.built.model, look.stage.bounds);
        let object = model.objects.last().expect("the ground is always listed");
        let Some(&state) = look.built.states_of[object.surface as usize].first().filter(|_| light.y > 0.0) else {
            return Aabb::default();
        };
        let cast =
            Vec3A::from((-light.with_y(0.0) / light.y).clamp_length_max(LONGEST_SHADOW)) * 2.0 * subject.half_size().y;
        let margin = Vec3A::new(0.05, 0.0, 0.05) * subject.radius();
        let area = Aabb {
            min: subject.min + cast.min(Vec3A::ZERO) - margin,
            max: (subject.max + cast.max(Vec3A::ZERO) + margin).with_y(subject.min.y),
        };
        let size = 2.0 * area.half_size();
        self.ground = instance_data(
            Affine3A::from_cols(Vec3A::X * size.x, Vec3A::NEG_Z * size.z, Vec3A::Y * subject.radius(), area.centre()),
            Vec4::ONE,
            subject,
        );

        let first_index = model.geometry.first_index[object.mesh as usize];
        let vertex_offset = model.geometry.first_vertex[object.instance as usize] as i32;
        let square = Indirect { index_count: 6, instance_count: 1, first_index, vertex_offset, first_instance: 0 };
        self.queue.push(Key { state, mirrored: false, sides: Sides::AsPlanned }, Phase::Ground, square, 0.0);
        area
    }

    /// Finds what the camera sees, and fits the shadow map to it.
    fn survey(&mut self, look: &Look, posed: &Posed, frustum: &Frustum, light: Vec3, ground: Aabb) -> Fit {
        let to_light = Affine3A::from_mat3(level_axes(-light).transpose());
        // A backdrop would stretch the map over nothing.
        let largest_caster = look.stage.largest_subject_radius().powi(2);
        let (mut casters, mut receivers, mut visible) = (Aabb::default(), Aabb::default(), ground);
        if !ground.is_empty() {
            receivers = ground.transformed(&to_light);
        }
        self.seen.clear();
        self.seen.extend(posed.objects.iter().map(|Placed { bounds, .. }| {
            if bounds.is_empty() {
                return (None, Aabb::default());
            }
            let (lit, is_seen) = (bounds.transformed(&to_light), frustum.touches(bounds));
            if is_seen {
                (receivers, visible) = (receivers.union(lit), visible.union(*bounds));
            }
            let cast = if bounds.half_size().length_squared() <= largest_caster { lit } else { Aabb::default() };
            casters = casters.union(cast);
            ((is_seen || !look.built.culls).then(|| frustum.depth(bounds.centre())), cast)
        }));
        if !visible.is_empty() {
            let in_view =
                Aabb::around(frustum.corners_around(&visible).map(|corner| to_light.transform_point3(corner)));
            receivers = receivers.intersection(in_view);
        }

        let nearest_pixel = if visible.is_empty() { 0.0 } else { frustum.pixel_size_at(&visible) };
        let finest = if look.built.culls { look.built.canvas.shadow_finest * nearest_pixel } else { 0.0 };
        let fit = Fit::new(to_light, casters, receivers, look.built.canvas.shadow_size, finest);
        self.shadow_tolerance = TOLERANCE * fit.texel.max(nearest_pixel);
        fit
    }

    fn add_object(&mut self, look: &Look, posed: &Posed, index: usize, object: &Placed, frustum: &Frustum, fit: &Fit) {
        let (built, (depth, lit)) = (&*look.built, self.seen[index]);
        let casts =
            built.canvas.shadow_size > 0 && !if built.culls { lit.intersection(fit.region) } else { lit }.is_empty();
        let detail = (built.culls && object.has_choices).then(|| {
            // One level serves all passes: a caster that differed from its own surface would shadow it.
            let on_screen = depth.map_or(f32::INFINITY, |_| {
                allowed_error(object.bounds.radius(), frustum.pixel_size_at(&object.bounds))
            });
            let tolerance = on_screen.min(if casts { self.shadow_tolerance } else { f32::INFINITY }) / object.stretch;
            let source = &built.model.objects[index];
            let levels = &built.model.part(source).levels;
            let level = levels.iter().rfind(|level| level.error <= tolerance).unwrap_or(&levels[0]);
            (level, object.whole.first_index - levels[0].indices.start, &posed.placements[source.instance as usize])
        });
        for &state in &built.states_of[object.surface as usize] {
            let plan = &built.states[state as usize].plan;
            let Some(depth) = (if plan.phase == Phase::Shadow { casts.then_some(0.0) } else { depth }) else {
                continue;
            };
            let mut push = |sides: Sides, draw: Indirect, depth: f32| {
                self.queue.push(Key { state, mirrored: object.mirrored, sides }, plan.phase, draw, depth)
            };
            let is_two_sided = built.culls && plan.phase == Phase::Opaque && plan.cull == Cull::NONE;
            // A solid seen from outside hides its own back faces.
            let hides_backs = is_two_sided
                && object.form == Form::Solid
                && frustum.is_outside(&posed.instance_bounds[built.model.objects[index].instance as usize]);
            let (sides, cull) = if hides_backs { (Sides::Fronts, Cull::BACK) } else { (Sides::AsPlanned, plan.cull) };
            let has_backs = is_two_sided && !hides_backs && object.form != Form::Flat;

            let draw = detail.map_or(object.whole, |(level, mesh_start, _)| object.piece(mesh_start, &level.indices));
            let clustered = detail.filter(|(level, ..)| !level.clusters.is_empty());

            // Sending it twice, a side at a time, pays unless its triangles are tiny. Clusters sort roughly at no such cost.
            let least_area = if clustered.is_some() { 16.0 } else { 0.5 };
            if has_backs
                && least_area * (draw.index_count / 3) as f32
                    <= (object.bounds.radius() / frustum.pixel_size_at(&object.bounds)).powi(2)
            {
                push(Sides::Fronts, draw, depth);
                push(Sides::Backs, draw, LAST);
                continue;
            }
            let Some((level, mesh_start, placement)) = clustered else {
                push(sides, draw, depth);
                continue;
            };
            let observer = match plan.phase {
                Phase::Shadow => Observer::light(fit, placement),
                _ => Observer::camera(frustum, placement, object),
            };
            for cluster in level.clusters.iter().filter(|cluster| observer.needs(cluster, cull)) {
                push(
                    sides,
                    object.piece(mesh_start, &cluster.indices),
                    if has_backs && observer.is_behind(cluster) { LAST } else { depth },
                );
            }
        }
    }
}

/// How far an object may stray on screen. A small one is mostly edge, so the same shift changes more of it.
fn allowed_error(radius: f32, pixel_size: f32) -> f32 {
    (0.004 * radius).max(0.1 * TOLERANCE * pixel_size).min(TOLERANCE * pixel_size)
}
