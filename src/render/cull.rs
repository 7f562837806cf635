//! From a posed scene and a camera to ordered lists of draws.

use super::interface::{FrameUniforms, InstanceData};
use super::look::Look;
use super::placed::{Placed, Posed, instance_data};
use super::shadow::Fit;
use super::shot::Aim;
use super::sight::{Frustum, Observer};
use super::state::{Phase, State};
use crate::gpu::Indirect;
use crate::scene::{Aabb, level_axes};
use ash::vk::CullModeFlags as Cull;
use glam::{Affine3A, Vec3, Vec3A, Vec4};
use std::ops::Range;

/// The furthest that a level of detail may stray, in pixels or shadow texels.
const TOLERANCE: f32 = 0.5;
/// Longer runs of instances would spoil the front-to-back order.
const MOST_INSTANCES_IN_ORDER: u32 = 256;
/// The ground ends this many times the subject's height away, however low the light.
const LONGEST_SHADOW: f32 = 6.0;

/// Bits of a bucket's index, below its state.
const MIRRORED: usize = 1;
/// A solid seen from outside hides its own back faces, even if its material is double-sided.
const FRONTS_ONLY: usize = 2;
const BUCKETS_IN_STATE: usize = 4;

/// Draws that share a state and a winding.
#[derive(Clone, Debug)]
pub struct Batch {
    pub state: usize,
    pub mirrored: bool,
    pub cull: Cull,
    pub draws: Range<usize>,
}

/// Everything that a frame draws. It is reused, so that a steady frame allocates next to nothing.
#[derive(Default)]
pub struct DrawList {
    pub uniforms: FrameUniforms,
    pub ground: InstanceData,
    pub draws: Vec<Indirect>,
    pub batches: Vec<Batch>,
    /// For each state, one for each combination of `MIRRORED` and `FRONTS_ONLY`.
    buckets: Vec<Bucket>,
    /// For each object, its depth if the camera sees it, and its box in light space.
    seen: Vec<(Option<f32>, Aabb)>,
    /// How far a caster may stray before its shadow shows it.
    shadow_tolerance: f32,
    order: Vec<u64>,
}

#[derive(Default)]
struct Bucket {
    draws: Vec<Indirect>,
    depths: Vec<f32>,
}

impl Bucket {
    /// Adds a draw, joining it to the last if it is the next instance or the next triangles.
    fn push(&mut self, draw: Indirect, depth: f32, most_instances: u32) {
        if let (Some(last), Some(last_depth)) = (self.draws.last_mut(), self.depths.last_mut())
            && last.vertex_offset == draw.vertex_offset
        {
            let same_triangles = (last.first_index, last.index_count) == (draw.first_index, draw.index_count);
            if same_triangles
                && last.first_instance + last.instance_count == draw.first_instance
                && last.instance_count < most_instances
            {
                last.instance_count += 1;
                *last_depth = last_depth.min(depth);
                return;
            }
            if (last.first_instance, last.instance_count, last.first_index + last.index_count)
                == (draw.first_instance, 1, draw.first_index)
                && *last_depth == depth
            {
                last.index_count += draw.index_count;
                return;
            }
        }
        self.draws.push(draw);
        self.depths.push(depth);
    }
}

impl DrawList {
    pub fn build(&mut self, look: &Look, posed: &Posed) {
        let (built, canvas) = (&*look.built, &look.built.canvas);
        let Aim { camera, light, .. } = look.shot.aim(&built.model.scene, &look.stage, &posed.pose, canvas.size);
        let frustum = Frustum::new(camera, canvas.size, built.outline_reach);
        self.buckets.resize_with(BUCKETS_IN_STATE * built.states.len(), Bucket::default);
        for bucket in &mut self.buckets {
            bucket.draws.clear();
            bucket.depths.clear();
        }

        let ground = self.add_ground(look, light);
        let fit = self.survey(look, posed, &frustum, light, ground);
        for (index, object) in posed.objects.iter().enumerate() {
            self.add_object(look, posed, index, object, &frustum, &fit);
        }
        self.arrange(&built.states);

        let [width, height] = canvas.size.map(|side| side as f32);
        let everything = posed.bounds.union(look.stage.bounds).union(ground);
        self.uniforms = FrameUniforms {
            to_clip: camera.to_clip(width / height, &everything),
            to_shadow: fit.to_clip(camera.eye),
            eye: camera.eye.extend(camera.is_perspective().into()),
            ahead: camera.ahead().extend(frustum.pixel_size),
            light: light.extend(fit.resolution()),
            viewport: Vec4::new(width, height, canvas.samples as f32, 0.0),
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
        self.buckets[BUCKETS_IN_STATE * state as usize].push(
            Indirect { index_count: 6, instance_count: 1, first_index, vertex_offset, first_instance: 0 },
            0.0,
            1,
        );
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
        let fit = Fit::new(to_light, casters, receivers, look.built.canvas.shadow_size);
        let nearest_pixel = if visible.is_empty() { 0.0 } else { frustum.pixel_size_at(&visible) };
        self.shadow_tolerance = TOLERANCE * fit.texel.max(nearest_pixel);
        fit
    }

    fn add_object(&mut self, look: &Look, posed: &Posed, index: usize, object: &Placed, frustum: &Frustum, fit: &Fit) {
        let (built, (depth, lit)) = (&*look.built, self.seen[index]);
        let casts =
            built.canvas.shadow_size > 0 && !if built.culls { lit.intersection(fit.region) } else { lit }.is_empty();
        let detail = (built.culls && object.has_choices).then(|| {
            // One level serves all passes: a caster that differed from its own surface would shadow it.
            let on_screen = depth.map_or(f32::INFINITY, |_| TOLERANCE * frustum.pixel_size_at(&object.bounds));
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
            let most_instances = match plan.phase {
                Phase::Opaque | Phase::Cutout => MOST_INSTANCES_IN_ORDER,
                Phase::Blended => 1,
                _ => u32::MAX,
            };
            let hides_backs = plan.phase == Phase::Opaque
                && plan.cull == Cull::NONE
                && built.culls
                && object.is_solid
                && frustum.is_outside(&object.bounds);
            let variant = MIRRORED * usize::from(object.mirrored) + FRONTS_ONLY * usize::from(hides_backs);
            let cull = if hides_backs { Cull::BACK } else { plan.cull };
            let bucket = &mut self.buckets[BUCKETS_IN_STATE * state as usize + variant];
            let Some((level, mesh_start, placement)) = detail else {
                bucket.push(object.whole, depth, most_instances);
                continue;
            };
            let mut push = |indices: &Range<u32>, depth: f32| {
                let draw = Indirect {
                    first_index: mesh_start + indices.start,
                    index_count: indices.len() as u32,
                    ..object.whole
                };
                bucket.push(draw, depth, most_instances);
            };
            if level.clusters.is_empty() {
                push(&level.indices, depth);
                continue;
            }
            let observer = match plan.phase {
                Phase::Shadow => Observer::light(fit, placement),
                _ => Observer::camera(frustum, placement, object),
            };
            for cluster in level.clusters.iter().filter(|cluster| observer.needs(cluster, cull)) {
                // Back faces that must be drawn are mostly hidden. Drawn last, they fail the depth test before shading.
                let goes_last = plan.phase == Phase::Opaque && cull == Cull::NONE && observer.is_behind(cluster);
                push(&cluster.indices, if goes_last { f32::MAX } else { depth });
            }
        }
    }

    /// Opaque draws go from front to back, so that hidden pixels are not shaded; blended ones from back to front.
    fn arrange(&mut self, states: &[State]) {
        self.draws.clear();
        self.batches.clear();
        let phase_of = |bucket: usize| states[bucket / BUCKETS_IN_STATE].plan.phase;
        let nearest = |bucket: &Bucket| bucket.depths.iter().copied().fold(f32::INFINITY, f32::min);
        let mut filled: Vec<usize> = (0..self.buckets.len()).filter(|&at| !self.buckets[at].draws.is_empty()).collect();
        filled.sort_by_cached_key(|&at| (phase_of(at), sortable(nearest(&self.buckets[at]))));

        for same_phase in filled.chunk_by(|&a, &b| phase_of(a) == phase_of(b)) {
            if phase_of(same_phase[0]) == Phase::Blended {
                let entries = |&at: &usize| {
                    self.buckets[at]
                        .depths
                        .iter()
                        .zip(&self.buckets[at].draws)
                        .map(move |(depth, draw)| (*depth, at, *draw))
                };
                let mut all: Vec<(f32, usize, Indirect)> = same_phase.iter().flat_map(entries).collect();
                all.sort_by(|a, b| b.0.total_cmp(&a.0));
                for (_, at, draw) in all {
                    self.draws.push(draw);
                    self.end_batch(at, states);
                }
                continue;
            }
            for &at in same_phase {
                let bucket = &self.buckets[at];
                if matches!(phase_of(at), Phase::Opaque | Phase::Cutout) {
                    self.order.clear();
                    self.order.extend(
                        (0..)
                            .zip(&bucket.depths)
                            .map(|(index, &depth): (u64, _)| u64::from(sortable(depth)) << 32 | index),
                    );
                    self.order.sort_unstable();
                    self.draws.extend(self.order.iter().map(|&key| bucket.draws[key as u32 as usize]));
                } else {
                    self.draws.extend(&bucket.draws);
                }
                self.end_batch(at, states);
            }
        }
    }

    /// Gives the draws since the last batch to a bucket's state.
    fn end_batch(&mut self, bucket: usize, states: &[State]) {
        let (state, mirrored, end) = (bucket / BUCKETS_IN_STATE, bucket & MIRRORED != 0, self.draws.len());
        let cull = if bucket & FRONTS_ONLY != 0 { Cull::BACK } else { states[state].plan.cull };
        match self.batches.last_mut() {
            Some(last) if (last.state, last.mirrored, last.cull) == (state, mirrored, cull) => last.draws.end = end,
            last => {
                let start = last.map_or(0, |last| last.draws.end);
                self.batches.push(Batch { state, mirrored, cull, draws: start..end });
            }
        }
    }
}

/// The bits of a float that is not negative sort as it does.
fn sortable(depth: f32) -> u32 {
    depth.max(0.0).to_bits() & 0x7FFF_FFFF
}
