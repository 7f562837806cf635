//! What the camera and the light can see of a box in the world.

use super::frustum::Frustum;
use super::objects::{ObjectVisibility, Visibility};
use super::occluders::{draw_occluders, most_saved};
use super::occlusion::OcclusionBuffer;
use super::pose::PosedScene;
use super::receivers::open_seen_space;
use super::shadow_fit::Cascade;
use crate::render::config::RenderConfig;
use crate::render::interface::FrameUniforms;
use crate::render::resources::{Batching, DrawStates, GpuScene, ViewKind};
use crate::scene::{Aabb, LARGEST_ERROR};
use crate::settings::Show;
use glam::{Mat4, Vec3, Vec4};

pub struct CullContext<'a> {
    pub frustum: &'a Frustum,
    pub cascades: Vec<Cascade>,
    /// A pixel's size in the world, where the scene is nearest.
    pub finest_pixel: f32,
    /// How far an outline may reach, in pixels: an object out of view may have its outline in view.
    margin: f32,
    wide_frustum: Frustum,
    camera: &'a OcclusionBuffer,
    light: &'a OcclusionBuffer,
    /// Of the camera, then of the light: a position if w is 1, or the direction toward it if w is 0.
    places: [Vec4; 2],
}

impl<'a> CullContext<'a> {
    pub fn new(
        scene @ (_, states, posed): (&GpuScene, &DrawStates, &PosedScene),
        config: &RenderConfig,
        (frustum, uniforms): (&'a Frustum, &FrameUniforms),
        (Visibility { fit, mut cascades, visible, finest_pixel }, of_objects): (Visibility, &[ObjectVisibility]),
        [camera, light]: &'a mut [OcclusionBuffer; 2],
    ) -> Self {
        let eye = frustum.camera.eye;
        let reversed = Mat4::from_translation(Vec3::Z) * Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0));
        camera.reset(uniforms.view_proj, eye, config.size);
        light.reset(reversed * uniforms.shadow_view_proj, eye, fit.area);
        let all = || of_objects.iter().enumerate();
        let in_view = || all().filter(|(_, it)| it.is_in_view).map(|(index, _)| index);
        if config.culls() && config.is_model && most_saved(in_view(), posed) >= config.occludes_from() {
            let pixel_size_at = |bounds: &Aabb| frustum.touches(bounds).then(|| frustum.pixel_size_at(bounds));
            draw_occluders(camera, ViewKind::Camera, in_view(), pixel_size_at, scene);
        }
        if config.culls() && config.shadow_size > 0 {
            if visible.distance_to(eye.into()) < 0.5 * visible.radius() && config.common().show != Show::Shadow {
                open_seen_space(light, &mut cascades, (camera, frustum), visible);
            }
            let region = cascades[0].region;
            let casting = || all().filter(|(_, it)| !it.caster.intersection(region).is_empty()).map(|(index, _)| index);
            if most_saved(casting(), posed) >= config.occludes_from() {
                let touches = |bounds: &Aabb| !bounds.transformed(&fit.to_light).intersection(region).is_empty();
                draw_occluders(light, ViewKind::Light(0), casting(), |it| touches(it).then_some(fit.texel), scene);
            }
        }
        let margin = states.all.iter().map(|state| state.desc.margin).fold(0.0, f32::max);
        let place =
            if frustum.camera.is_perspective() { eye.extend(1.0) } else { -frustum.camera.forward().extend(0.0) };
        let places = [place, uniforms.light.with_w(0.0)];
        Self {
            frustum,
            cascades,
            finest_pixel,
            margin,
            wide_frustum: Frustum::new(frustum.camera, config.size, margin),
            camera,
            light,
            places,
        }
    }

    pub fn place(&self, view: ViewKind) -> Vec4 {
        self.places[usize::from(view != ViewKind::Camera)]
    }

    pub fn is_near_view(&self, bounds: &Aabb) -> bool {
        self.wide_frustum.touches(bounds)
    }

    /// Whether `shows` can say more of a whole object than its `ObjectVisibility` does.
    pub fn hides_any(&self, view: ViewKind) -> bool {
        !(if view == ViewKind::Camera { self.camera } else { self.light }).hides_nothing()
    }

    /// Whether what a state draws within a box may show. The box is grown by what a coarser level may stray.
    pub fn shows(&self, state: &Batching, bounds: &Aabb) -> bool {
        match state.view {
            ViewKind::Camera => {
                let (frustum, margin) =
                    if state.has_margin { (&self.wide_frustum, self.margin) } else { (self.frustum, 0.0) };
                let grown = || {
                    bounds.grown((LARGEST_ERROR + margin) * frustum.pixel_size_at_depth(frustum.depth_range(bounds)[1]))
                };
                frustum.touches(bounds)
                    && (self.camera.hides_nothing() || self.camera.shows(&self.camera.footprint(&grown())))
            }
            ViewKind::Light(cascade) => {
                let footprint = self.light.footprint(&bounds.grown(self.cascades[0].transform.w));
                let cascade = &self.cascades[cascade];
                cascade.is_read_at(&footprint) && self.light.shows(&footprint.intersection(cascade.window))
            }
        }
    }
}
