//! Which objects the camera sees, and where the shadow map must lie.

use super::frustum::Frustum;
use super::pose::RenderObject;
use super::shadow_fit::{Cascade, ShadowFit};
use crate::render::config::RenderConfig;
use crate::scene::{Aabb, Framing, level_axes};
use glam::{Affine3A, Vec3, Vec4};

/// A cascade is centred this share of its half-width ahead of where the scene begins.
const CASCADE_LEAD: f32 = 0.6;

/// Outside this share of its width, `sunlight.glsl` may read the next coarser one too.
const CASCADE_CORE: f32 = 0.84;

/// One object, as the camera and the light see it.
#[derive(Clone, Copy, Debug, Default)]
pub struct ObjectVisibility {
    /// How far ahead its centre is.
    pub depth: f32,
    pub is_in_view: bool,
    /// Its box in light space; empty if it casts no shadow.
    pub caster: Aabb,
}

pub struct Visibility {
    pub fit: ShadowFit,
    pub cascades: Vec<Cascade>,
    /// Around the objects in view, and the ground.
    pub visible: Aabb,
    /// A pixel's size in the world, where the objects in view are nearest.
    pub finest_pixel: f32,
}

impl Visibility {
    /// Fills `of_objects` with one for each object.
    pub fn new(
        config: &RenderConfig,
        framing: &Framing,
        objects: &[RenderObject],
        frustum: &Frustum,
        light: Vec3,
        ground: Aabb,
        of_objects: &mut Vec<ObjectVisibility>,
    ) -> Self {
        let to_light = Affine3A::from_mat3(level_axes(-light).transpose());
        // A backdrop would stretch the map over nothing.
        let largest_caster = framing.largest_subject_radius().powi(2);
        let (mut casters, mut visible) = (Aabb::default(), Aabb::default());
        let mut receivers = if ground.is_empty() { ground } else { ground.transformed(&to_light) };
        of_objects.clear();
        of_objects.extend(objects.iter().map(|RenderObject { bounds, .. }| {
            if bounds.is_empty() {
                return ObjectVisibility::default();
            }
            let (lit, is_seen) = (bounds.transformed(&to_light), frustum.touches(bounds));
            if is_seen {
                (receivers, visible) = (receivers.union(lit), visible.union(*bounds));
            }
            let caster = if bounds.half_size().length_squared() <= largest_caster { lit } else { Aabb::default() };
            casters = casters.union(caster);
            ObjectVisibility { depth: frustum.depth(bounds.centre()), is_in_view: is_seen, caster }
        }));

        let pixel_at = |bounds: &Aabb| if bounds.is_empty() { 0.0 } else { frustum.pixel_size_at(bounds) };
        let (finest_pixel, visible) = (pixel_at(&visible), visible.union(ground));
        if !visible.is_empty() {
            let view = frustum.corners_around(&visible).map(|corner| to_light.transform_point3(corner));
            receivers = receivers.intersection(Aabb::around(view));
        }
        let finest = config.shadow_finest * pixel_at(&visible);
        let for_view = ShadowFit::new(to_light, casters, receivers, config.shadow_size, finest);
        let fit = if config.cascades.count == 1 {
            for_view
        } else {
            // The cascades hang from this one, so it follows neither the camera nor the clip.
            let whole = casters.union(framing.bounds.transformed(&to_light));
            ShadowFit::new(to_light, whole, whole, config.shadow_size, 0.0)
        };
        let share = config.cascade_share();
        let (camera, half_width) = (frustum.camera, 0.5 * share * fit.texel * config.shadow_size as f32);
        let finer = (1..config.cascades.count as i32).map(|index| {
            let scale = config.cascades.ratio.powi(index);
            let ahead = framing.bounds.distance_to(camera.eye.into()) + CASCADE_LEAD * half_width / scale;
            fit.cascade(scale, share, camera.eye + ahead * camera.forward(), for_view.region)
        });
        let coarsest = Cascade::new(for_view.region, Vec4::new(1.0, 0.0, 0.0, fit.resolution()), 1.0);
        let mut cascades: Vec<Cascade> = [coarsest].into_iter().chain(finer).collect();
        (1..cascades.len()).for_each(|at| cascades[at - 1].hole = cascades[at].square(CASCADE_CORE * share));
        Self { fit, cascades, visible, finest_pixel }
    }
}
