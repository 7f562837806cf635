//! Which levels of detail are fine enough for a view.

use super::cull_context::CullContext;
use super::pose::RenderObject;
use crate::render::resources::{Batching, ViewKind};
use crate::scene::{Cluster, Level, UNSEEN_ERROR};
use glam::Affine3A;

/// For a shadow, in texels, or in pixels if those are smaller. Most points stray by under half of it, which is how far
/// `sunlight.glsl` lifts them.
const SHADOW_TOLERANCE: f32 = 3.0;
/// In texels, however large they are on screen. With more, a thin bar would lose its shadow.
const LEAST_SHADOW_TOLERANCE: f32 = 0.25;
/// The height of picture that a level's tolerance is for.
const FULL_HEIGHT: f32 = 1080.0;
/// A tolerance is for the nearest point of an object's box, and most of an object is further. A cluster's is not.
const CLUSTER_SHARE: f32 = 0.5;

pub struct LodSelector<'a> {
    context: &'a CullContext<'a>,
    /// How much of each tolerance the picture allows.
    share: f32,
}

impl<'a> LodSelector<'a> {
    pub fn new(context: &'a CullContext<'a>, height: u32) -> Self {
        // More of a small picture lies on an edge, where any error shows. This power keeps the mean difference level.
        Self { context, share: (height as f32 / FULL_HEIGHT).min(1.0).powf(1.6) }
    }

    /// The coarsest that will do.
    pub fn choose<'l>(
        &self,
        levels: &'l [Level],
        state: &Batching,
        object: &RenderObject,
        placement: &Affine3A,
    ) -> &'l Level {
        let coarsest = match state.view {
            ViewKind::Light(cascade) => self.for_shadow(&levels[1..], cascade, object),
            ViewKind::Camera => self.for_camera(&levels[1..], state, object, placement),
        };
        coarsest.unwrap_or(&levels[0])
    }

    fn for_shadow<'l>(&self, levels: &'l [Level], cascade: usize, object: &RenderObject) -> Option<&'l Level> {
        let texel = self.context.cascades[cascade].transform.w;
        let most_error = (SHADOW_TOLERANCE * texel.min(self.context.finest_pixel)).max(LEAST_SHADOW_TOLERANCE * texel);
        levels.iter().rfind(|it| it.error * object.stretch <= most_error)
    }

    fn for_camera<'l>(
        &self,
        levels: &'l [Level],
        state: &Batching,
        object: &RenderObject,
        placement: &Affine3A,
    ) -> Option<&'l Level> {
        let frustum = self.context.frustum;
        let [nearest, furthest] = frustum.depth_range(&object.bounds).map(|depth| frustum.pixel_size_at_depth(depth));
        levels.iter().rfind(|level| {
            let error = level.error * object.stretch;
            let least_pixel_size = error / (self.share * level.tolerance).max(UNSEEN_ERROR);
            // A part may reach all around the camera, and yet show only in the distance.
            // What is hidden still counts, so that occlusion culling never changes the picture.
            let is_far_or_unseen = |cluster: &Cluster| {
                let bounds = cluster.bounds.transformed(placement).grown(error);
                let is_seen = || frustum.touches(&bounds) || (state.has_margin && self.context.is_near_view(&bounds));
                CLUSTER_SHARE * frustum.pixel_size_at(&bounds) >= least_pixel_size || !is_seen()
            };
            let may_show_far =
                object.is_rigid && CLUSTER_SHARE * furthest >= least_pixel_size && !level.clusters.is_empty();
            nearest >= least_pixel_size || (may_show_far && level.clusters.iter().all(is_far_or_unseen))
        })
    }
}
