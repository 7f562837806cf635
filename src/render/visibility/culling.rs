//! Chooses each object's level of detail, and the clusters and faces of it that each pass needs.

use super::batching::{BatchKey, DrawBatcher, Sides};
use super::clusters::ClusterCuller;
use super::frustum::Frustum;
use super::objects::{ObjectVisibility, Visibility};
use super::pose::{PosedScene, RenderObject};
use crate::gpu::DrawCommand;
use crate::render::config::{AUTO_SHADOW_SIZE, RenderConfig};
use crate::render::interface::AlphaMode;
use crate::render::resources::{
    Batching, DrawOrder, DrawStates, GpuScene, LEAST_ROOM, MOST_EDGES_IN_DRAW, Primitives, ViewKind,
};
use crate::scene::{Camera, Cluster, EdgeList, Form, Framing};
use ash::vk::CullModeFlags as Cull;

/// The furthest that a level of detail may stray, in pixels or shadow texels.
const TOLERANCE: f32 = 0.5;
/// A small object is mostly edge, so the same shift changes more of it. It may stray by only this share of its radius.
const TOLERANCE_OF_RADIUS: f32 = 0.004;
/// Back faces that must be drawn are mostly hidden. Drawn last, they fail the depth test before they are shaded.
const LAST: f32 = f32::MAX;

pub struct Culler<'a> {
    gpu_scene: &'a GpuScene,
    states: &'a DrawStates,
    posed: &'a PosedScene,
    visibility: &'a Visibility,
    frustum: &'a Frustum,
    /// For states with a margin: an object out of view may have its outline in view.
    wide_frustum: Frustum,
    /// How far a shadow may stray. It follows no setting of the shadow pass, which must not change the other passes.
    shadow_tolerance: f32,
    largest_subject_radius: f32,
    scale: f32,
    is_on: bool,
}

/// An object at its chosen level of detail.
struct Detail<'a> {
    draw: DrawCommand,
    clusters: &'a [Cluster],
    /// Where its mesh's indices start in the shared buffer.
    mesh_start: u32,
}

/// What to do about the back faces of a double-sided surface.
#[derive(Clone, Copy, PartialEq)]
enum Backs {
    InPlace,
    /// A solid seen from outside hides its own.
    Skipped,
    /// It is sent twice, a side at a time.
    SentLast,
    /// Its triangles are too small to repay that, so the clusters that face away go last instead.
    ClustersLast,
}

impl<'a> Culler<'a> {
    pub fn new(
        gpu_scene: &'a GpuScene,
        config: &RenderConfig,
        states: &'a DrawStates,
        framing: &Framing,
        posed: &'a PosedScene,
        frustum: &'a Frustum,
        visibility: &'a Visibility,
    ) -> Self {
        let margin = states.all.iter().map(|state| state.desc.margin).fold(0.0, f32::max);
        let usual_texel = 2.0 * framing.bounds.radius() / AUTO_SHADOW_SIZE as f32;
        Self {
            gpu_scene,
            states,
            posed,
            visibility,
            frustum,
            wide_frustum: Frustum::new(frustum.camera, config.size, margin),
            shadow_tolerance: TOLERANCE * usual_texel.max(visibility.nearest_pixel),
            largest_subject_radius: framing.largest_subject_radius(),
            scale: config.common().scale,
            is_on: config.culls(),
        }
    }

    pub fn add_object(&self, index: usize, seen: &ObjectVisibility, batcher: &mut DrawBatcher) {
        let object = &self.posed.objects[index];
        let casts = |cascade: usize| {
            let region = self.visibility.cascades[cascade].region;
            !(if self.is_on { seen.caster.intersection(region) } else { seen.caster }).is_empty()
        };
        let is_in_view = seen.is_in_view || !self.is_on;
        let is_near_view = is_in_view || self.wide_frustum.touches(&object.bounds);
        if object.bounds.is_empty() || !(is_near_view || casts(0)) {
            return;
        }
        let own_detail = self.detail(index, is_in_view, 1.0);
        let Camera { eye, near, .. } = self.frustum.camera;
        let is_inside = self.posed.instance_bounds[self.instance(index)].distance_to(eye.into()) <= 2.0 * near;
        let least_room =
            if self.is_on { LEAST_ROOM * self.scale * self.frustum.pixel_size_at(&object.bounds) } else { 0.0 };
        // A sky or a vast floor has no lines.
        let has_edges =
            is_near_view && object.edge_room > least_room && object.bounds.radius() <= self.largest_subject_radius;

        for &state in &self.states.of_material[object.variant as usize] {
            let batching @ Batching { order, primitives, cull, view, has_margin, .. } =
                self.states.batching[state as usize];
            match primitives {
                Primitives::MeshFromOutside if is_inside => continue,
                Primitives::MeshFromInside if !is_inside => continue,
                Primitives::Edges(list) => {
                    if has_edges {
                        self.add_edges(index, state, list, least_room / object.stretch, batcher);
                    }
                    continue;
                }
                _ => {}
            }
            let (depth, detail) = match view {
                ViewKind::Light(cascade) if !casts(cascade) => continue,
                ViewKind::Light(cascade) if is_in_view || cascade == 0 => (0.0, &own_detail),
                ViewKind::Light(cascade) => {
                    (0.0, &self.detail(index, false, self.visibility.cascades[cascade].transform.x))
                }
                ViewKind::Camera if is_in_view => (seen.depth, &own_detail),
                ViewKind::Camera if is_near_view && has_margin => (seen.depth, &self.detail(index, true, 1.0)),
                _ => continue,
            };
            let mut push = |sides: Sides, draw: DrawCommand, depth: f32| {
                batcher.push(BatchKey { state, mirrored: object.mirrored, sides }, order, draw, depth)
            };
            let is_two_sided = self.is_on && order == DrawOrder::FrontFacesFirst && cull == Cull::NONE;
            let backs = if is_two_sided { self.backs(index, detail) } else { Backs::InPlace };
            let (sides, cull) =
                if backs == Backs::Skipped { (Sides::Fronts, Cull::BACK) } else { (Sides::OfState, cull) };

            if backs == Backs::SentLast {
                push(Sides::Fronts, detail.draw, depth);
                push(Sides::Backs, detail.draw, LAST);
            } else if detail.clusters.is_empty() {
                push(sides, detail.draw, depth);
            } else if order == DrawOrder::BackToFront {
                let placement = &self.posed.placements[self.instance(index)];
                for cluster in detail.clusters {
                    let depth = self.frustum.depth(placement.transform_point3a(cluster.centre.into()));
                    push(sides, object.piece(detail.mesh_start, &cluster.indices), depth);
                }
            } else {
                let culler = self.cluster_culler(index, batching);
                for cluster in detail.clusters.iter().filter(|cluster| culler.needs(cluster, cull)) {
                    let goes_last = backs == Backs::ClustersLast && culler.is_behind(cluster);
                    push(
                        sides,
                        object.piece(detail.mesh_start, &cluster.indices),
                        if goes_last { LAST } else { depth },
                    );
                }
            }
        }
    }

    /// Those with more room than `least`, in the mesh's units.
    fn add_edges(&self, index: usize, state: u32, list: EdgeList, least: f32, batcher: &mut DrawBatcher) {
        let (geometry, object) = (&self.gpu_scene.geometry, &self.posed.objects[index]);
        for run in self.gpu_scene.objects[index].edges.map(|entry| &geometry.edges.runs[entry as usize][list as usize])
        {
            let count = run.rooms.partition_point(|&room| room > least);
            for start in (0..count).step_by(MOST_EDGES_IN_DRAW) {
                let draw = DrawCommand {
                    index_count: 6 * (count - start).min(MOST_EDGES_IN_DRAW) as u32,
                    first_index: geometry.first_index[self.gpu_scene.scene.meshes.len()],
                    vertex_offset: 4 * (run.first as i32 + start as i32),
                    ..object.whole
                };
                batcher.push(BatchKey { state, mirrored: false, sides: Sides::OfState }, DrawOrder::Any, draw, 0.0);
            }
        }
    }

    /// One level serves all passes: a caster that differed from its own surface would shadow it.
    fn detail(&self, index: usize, is_seen: bool, fineness: f32) -> Detail<'_> {
        let (gpu_scene, object @ RenderObject { bounds, .. }) = (self.gpu_scene, &self.posed.objects[index]);
        // A blended part's clusters are what sorts it.
        let is_blended = || gpu_scene.variants[object.variant as usize].features.alpha == AlphaMode::Blend;
        if !object.has_choices || !(self.is_on || is_blended()) {
            return Detail { draw: object.whole, clusters: &[], mesh_start: 0 };
        }
        let mut tolerance = self.shadow_tolerance / fineness;
        if is_seen {
            let most = TOLERANCE * self.frustum.pixel_size_at(bounds);
            tolerance = (TOLERANCE_OF_RADIUS * bounds.radius()).max(0.1 * most).min(most).min(tolerance);
        }
        let levels = &gpu_scene.part(&gpu_scene.objects[index]).levels;
        let level = levels.iter().rfind(|level| level.error <= tolerance / object.stretch).unwrap_or(&levels[0]);
        let mesh_start = object.whole.first_index - levels[0].indices.start;
        Detail { draw: object.piece(mesh_start, &level.indices), clusters: &level.clusters, mesh_start }
    }

    fn backs(&self, index: usize, detail: &Detail<'_>) -> Backs {
        let RenderObject { form, bounds, .. } = &self.posed.objects[index];
        let squared_radius_in_pixels = (bounds.radius() / self.frustum.pixel_size_at(bounds)).powi(2);
        let least_per_triangle = if detail.clusters.is_empty() { 0.5 } else { 16.0 };
        match form {
            Form::Flat => Backs::InPlace,
            Form::Solid if self.frustum.is_outside(&self.posed.instance_bounds[self.instance(index)]) => Backs::Skipped,
            _ if least_per_triangle * (detail.draw.index_count / 3) as f32 <= squared_radius_in_pixels => {
                Backs::SentLast
            }
            _ => Backs::ClustersLast,
        }
    }

    fn cluster_culler(&self, index: usize, Batching { view, has_margin, .. }: Batching) -> ClusterCuller<'_> {
        let placement = &self.posed.placements[self.instance(index)];
        let frustum = if has_margin { &self.wide_frustum } else { self.frustum };
        match view {
            ViewKind::Light(_) => ClusterCuller::light(&self.visibility.fit, placement),
            ViewKind::Camera => ClusterCuller::camera(frustum, placement, self.posed.objects[index].stretch),
        }
    }

    fn instance(&self, object: usize) -> usize {
        self.gpu_scene.objects[object].instance as usize
    }
}
