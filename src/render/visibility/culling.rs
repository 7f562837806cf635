//! Chooses each object's level of detail, and the clusters and faces of it that each pass needs.

use super::batching::{BatchKey, DrawBatcher};
use super::clusters::{Facing, Viewpoint};
use super::cull_context::CullContext;
use super::lod::LodSelector;
use super::objects::ObjectVisibility;
use super::pose::{PosedScene, RenderObject};
use crate::gpu::DrawCommand;
use crate::render::resources::{
    Batching, DrawOrder, DrawStates, GpuScene, LEAST_ROOM, MOST_EDGES_IN_DRAW, Primitives, ViewKind,
};
use crate::scene::{EdgeList, FaceKind, Form, Level};
use ash::vk::CullModeFlags as Cull;
use glam::Affine3A;

/// An object of fewer pixels in radius, and fewer triangles, is not worth culling in pieces.
const SMALL_OBJECT: f32 = 48.0;
const FEW_TRIANGLES: usize = 2000;

pub struct Culler<'a> {
    pub gpu_scene: &'a GpuScene,
    pub states: &'a DrawStates,
    pub posed: &'a PosedScene,
    pub context: &'a CullContext<'a>,
    pub lod: LodSelector<'a>,
    /// A sky or a vast floor, which is larger, has no lines.
    pub largest_subject_radius: f32,
    pub scale: f32,
    pub is_on: bool,
}

/// One object in one state.
struct ObjectDraw<'a> {
    index: usize,
    object: &'a RenderObject,
    /// A pixel's size in the world, at its nearest.
    pixel_size: f32,
    is_small: bool,
    /// Whether the camera is outside its instance, and so cannot see the backs of a solid.
    is_seen_from_outside: bool,
    state: u32,
    batching: &'a Batching,
    batcher: &'a mut DrawBatcher,
}

impl ObjectDraw<'_> {
    /// Whether a level of so many indices is drawn in one piece. A blended part's clusters are what sorts it.
    fn is_whole(&self, indices: usize) -> bool {
        self.is_small && indices < 3 * FEW_TRIANGLES && self.batching.order != DrawOrder::BackToFront
    }

    /// Adds some faces, less the sides that cannot show.
    fn add(&mut self, draw: DrawCommand, depth: f32, kind: FaceKind, facing: Facing) {
        let Batching { primitives, cull, occludes, order, .. } = *self.batching;
        let is_wanted = match primitives {
            Primitives::Hull => kind.has_hull,
            Primitives::HullOfSolids => kind.has_hull && kind.is_on_solid,
            Primitives::HullOfSheets => kind.has_hull && !kind.is_on_solid,
            _ => true,
        };
        let hides_backs = occludes && kind.is_on_solid;
        let fronts = facing.has_fronts && cull != Cull::FRONT;
        let backs = facing.has_backs && cull != Cull::BACK && !hides_backs;
        if is_wanted && (fronts || backs) {
            let fronts_only = hides_backs && cull == Cull::NONE;
            // Back faces, and a room or a modelled outline, lie mostly behind other things. Drawn last, they fail the
            // depth test before they are shaded.
            let is_behind = (backs && facing.is_mostly_backs) || self.object.form == Form::InsideOut;
            let is_last = is_behind && occludes && order == DrawOrder::FrontToBack;
            let key = BatchKey { state: self.state, mirrored: self.object.mirrored, fronts_only, is_last };
            self.batcher.push(key, order, draw, depth);
        }
    }
}

const EITHER_WAY: Facing = Facing { has_fronts: true, has_backs: true, is_mostly_backs: false };

impl Culler<'_> {
    pub fn add_object(&self, index: usize, seen: &ObjectVisibility, batcher: &mut DrawBatcher) {
        let object = &self.posed.objects[index];
        if object.bounds.is_empty() {
            return;
        }
        let is_near_view = !self.is_on || seen.is_in_view || self.context.is_near_view(&object.bounds);
        let frustum = self.context.frustum;
        let pixel_size = frustum.pixel_size_at(&object.bounds);
        let is_small = self.is_on && object.bounds.radius() < SMALL_OBJECT * pixel_size;
        let around = &self.posed.instance_bounds[self.gpu_scene.objects[index].instance as usize];
        let is_seen_from_outside = around.distance_to(frustum.camera.eye.into()) > 2.0 * frustum.camera.near;
        for &state in &self.states.of_material[object.variant as usize] {
            let batching = &self.states.batching[state as usize];
            let is_inside_view = match batching.view {
                ViewKind::Light(_) if !self.is_on => !seen.caster.is_empty(),
                ViewKind::Light(cascade) => !seen.caster.intersection(self.context.cascades[cascade].region).is_empty(),
                ViewKind::Camera => !self.is_on || seen.is_in_view || (is_near_view && batching.has_margin),
            };
            if !is_inside_view
                || (self.context.hides_any(batching.view) && !self.context.shows(batching, &object.bounds))
            {
                continue;
            }
            let mut drawing =
                ObjectDraw { index, object, pixel_size, is_small, is_seen_from_outside, state, batching, batcher };
            match batching.primitives {
                Primitives::Edges(list) => self.add_edges(&mut drawing, list),
                _ => self.add_faces(&mut drawing, if batching.view == ViewKind::Camera { seen.depth } else { 0.0 }),
            }
        }
    }

    fn add_faces(&self, drawing: &mut ObjectDraw<'_>, depth: f32) {
        let (object, view, frustum) = (drawing.object, drawing.batching.view, self.context.frustum);
        let is_outside = view != ViewKind::Camera || drawing.is_seen_from_outside;
        let level = self.level(drawing);
        let Some((level, mesh_start)) =
            level.filter(|(level, _)| !level.clusters.is_empty() && !drawing.is_whole(level.indices.len()))
        else {
            let draw = level.map_or(object.whole, |(level, start)| object.piece(start, &level.indices));
            let kind = FaceKind { is_on_solid: is_outside && object.form == Form::Solid, has_hull: true };
            return drawing.add(draw, depth, kind, EITHER_WAY);
        };

        let (placement, mesh) = (self.placement(drawing), self.gpu_scene.objects[drawing.index].mesh as usize);
        let (viewpoint, openings) =
            (Viewpoint::new(self.context.place(view), placement), &self.gpu_scene.scene.meshes[mesh].openings);
        for cluster in &level.clusters {
            let (draw, bounds) = (object.piece(mesh_start, &cluster.indices), cluster.bounds.transformed(placement));
            let mut facing = viewpoint.facing(cluster);
            // A mesh that bends keeps only the rough place and heading of its clusters.
            if !object.is_rigid {
                facing = Facing { is_mostly_backs: facing.is_mostly_backs, ..EITHER_WAY };
            }
            let is_seen_into = || openings.iter().any(|it| viewpoint.sees_through(it, &cluster.bounds));
            let kind =
                FaceKind { is_on_solid: is_outside && cluster.kind.is_on_solid && !is_seen_into(), ..cluster.kind };
            let is_unwanted = !facing.has_fronts
                && (drawing.batching.cull == Cull::BACK || (drawing.batching.occludes && kind.is_on_solid));
            if is_unwanted || (self.is_on && object.is_rigid && !self.context.shows(drawing.batching, &bounds)) {
                continue;
            }
            let depth = if drawing.batching.order == DrawOrder::Any { 0.0 } else { frustum.depth(bounds.centre()) };
            drawing.add(draw, depth, kind, facing);
        }
    }

    /// The coarsest level that will do, and where its mesh's indices start. `None` for the whole object as it is.
    fn level(&self, drawing @ ObjectDraw { index, object, batching, .. }: &ObjectDraw<'_>) -> Option<(&Level, u32)> {
        let has_choices = object.has_levels || !drawing.is_whole(object.whole.index_count as usize);
        if !has_choices || !(self.is_on || batching.order == DrawOrder::BackToFront) {
            return None;
        }
        let part = self.gpu_scene.part(&self.gpu_scene.objects[*index]);
        let levels = if batching.needs_only_shape { part.levels_of_shape() } else { &part.levels };
        let level =
            if self.is_on { self.lod.choose(levels, batching, object, self.placement(drawing)) } else { &levels[0] };
        Some((level, object.whole.first_index - part.levels[0].indices.start))
    }

    /// Those that have not faded out.
    fn add_edges(&self, drawing: &mut ObjectDraw<'_>, list: EdgeList) {
        let (geometry, object) = (&self.gpu_scene.geometry, drawing.object);
        let least_pixels = if self.is_on { LEAST_ROOM * self.scale } else { 0.0 };
        if object.edge_room <= least_pixels * drawing.pixel_size || object.bounds.radius() > self.largest_subject_radius
        {
            return;
        }
        let entries = self.gpu_scene.objects[drawing.index].edges.map(|at| &geometry.edges.entries[at as usize]);
        let runs = entries.iter().flat_map(|it| geometry.edges.runs.of(it.runs, list).map(|run| (it.first, run)));
        for (first, (run, rooms)) in runs {
            let own = run.bounds.filter(|_| self.is_on).map(|it| it.transformed(self.placement(drawing)));
            let least = least_pixels * own.map_or(drawing.pixel_size, |it| self.context.frustum.pixel_size_at(&it))
                / object.stretch;
            let count = rooms.partition_point(|&room| room > least);
            if count == 0 || own.is_some_and(|bounds| !self.context.shows(drawing.batching, &bounds)) {
                continue;
            }
            for start in (0..count).step_by(MOST_EDGES_IN_DRAW) {
                let draw = DrawCommand {
                    index_count: 6 * (count - start).min(MOST_EDGES_IN_DRAW) as u32,
                    first_index: geometry.first_index[self.gpu_scene.scene.meshes.len()],
                    vertex_offset: 4 * (first as usize + run.edges.start + start) as i32,
                    ..object.whole
                };
                let key = BatchKey { state: drawing.state, ..BatchKey::default() };
                drawing.batcher.push(key, DrawOrder::Any, draw, 0.0);
            }
        }
    }

    fn placement(&self, drawing: &ObjectDraw<'_>) -> &Affine3A {
        &self.posed.placements[self.gpu_scene.objects[drawing.index].instance as usize]
    }
}
