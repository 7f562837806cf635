//! Camera, light and time: the settings that can change from frame to frame at no cost.

use crate::scene::{AnimationTime, Camera, Framing, Lens, Light, MAX_LIGHTS, Playing, Pose, Scene, level_axes};
use crate::settings::{Common, Up};
use anyhow::{Result, ensure};
use glam::{Mat3, Quat, Vec3};

const DEFAULT_FOV_DEGREES: f32 = 30.0;
/// From the front, a little to the right and above.
const DEFAULT_FORWARD: Vec3 = Vec3::new(-0.5, -0.38, -1.0);
/// From the upper left, so that the side toward the camera has both light and shade.
const DEFAULT_LIGHT: Vec3 = Vec3::new(-0.3, 0.72, 0.72);

/// Mostly from above, and unlike for each of a room's six sides.
const FILL: Vec3 = Vec3::new(-0.17, 0.85, 0.5);

/// Vectors are in the world's axes, where Y is up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ViewParams {
    position: Option<Vec3>,
    target: Option<Vec3>,
    fov_degrees: Option<f32>,
    file_camera: Option<usize>,
    light: Option<Vec3>,
    pub orbit_degrees: Option<f32>,
    pub animation: AnimationTime,
}

/// The camera and the light, for one pose and one shape of picture.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub camera: Camera,
    pub target: Vec3,
    /// The unit direction toward the key light, from the subject.
    pub light: Vec3,
    /// The key first. Those that the scene lacks have no power.
    pub lights: [Light; MAX_LIGHTS],
    /// The way that the most ambient light comes from.
    pub fill: Vec3,
}

impl View {
    fn new(camera: Camera, target: Vec3, centre: Vec3, lights: &[Light], fill: Vec3) -> Self {
        let dark = Light { power: Vec3::ZERO, ..Light::sun(Vec3::Y) };
        let lights = std::array::from_fn(|at| lights.get(at).copied().unwrap_or(dark));
        Self { camera, target, light: lights[0].seen_from(centre), lights, fill }
    }
}

impl ViewParams {
    pub fn new(common: &Common, scene: &Scene) -> Result<Self> {
        let playing = match &common.clip {
            Some(name) => scene.find_clip(name)?,
            None if common.time.is_some() && !scene.clips.is_empty() => Playing::One(0),
            None => Playing::Nothing,
        };
        let z_up = scene.picture.is_none() && (common.up == Up::Z || (common.up == Up::Auto && scene.z_up));
        let time = common.time.filter(|_| playing != Playing::Nothing).unwrap_or(0.0);
        let animation = AnimationTime { playing, time, z_up };
        let [position, target] = [common.camera_position, common.camera_target]
            .map(|point| Some(animation.upright() * (point? - scene.origin).as_vec3()));
        let light = common.light_direction.map(|direction| animation.upright() * direction);
        ensure!(position.is_none() || position != target, "camera.position and camera.target cannot be the same point");
        let file_camera = common.camera_name.as_ref().map(|name| scene.find_camera(name)).transpose()?;
        Ok(Self {
            position,
            target,
            fov_degrees: common.camera_fov,
            file_camera,
            light,
            orbit_degrees: common.camera_orbit,
            animation,
        })
    }

    pub fn resolve(&self, scene: &Scene, framing: &Framing, pose: &Pose, [width, height]: [u32; 2]) -> View {
        let aspect = width as f32 / height as f32;
        if let Some([picture_width, picture_height]) = scene.picture {
            let half_height = 0.5 * (picture_height as f32).max(picture_width as f32 / aspect);
            let camera = Camera::looking(Vec3::Z, Vec3::ZERO, Lens::Orthographic(half_height));
            return View::new(camera, Vec3::ZERO, Vec3::ZERO, &[Light::sun(Vec3::Z)], FILL);
        }
        let centre = Vec3::from(framing.bounds.centre());
        let is_framed = self.position.is_none() && self.file_camera.is_none();
        let front = if scene.faces_away { Quat::from_rotation_y(std::f32::consts::PI) } else { Quat::IDENTITY };
        let forward = Framing::better_view(scene, pose, front * DEFAULT_FORWARD).filter(|_| is_framed);
        let (mut camera, mut target) =
            self.default_camera(scene, framing, pose, forward.unwrap_or(front * DEFAULT_FORWARD), aspect);
        match (self.position, self.target) {
            (None, None) => {}
            (position, wanted) => {
                let wanted = wanted.unwrap_or(if scene.composition.is_some() { target } else { centre });
                camera = Camera::looking(position.unwrap_or(camera.eye + wanted - target), wanted, camera.lens);
                target = wanted;
            }
        }
        let mut lights =
            self.light.map_or_else(|| scene.placed_lights(pose, &framing.bounds), |it| vec![Light::sun(it)]);
        if lights.is_empty() {
            lights.push(Light::sun(match (scene.composition, framing.gentle_slope, forward) {
                (Some([.., light]), ..) => light,
                // Low and from the side, so that the slopes fall on both sides of the edge of the shade.
                (_, Some(slope), _) => Vec3::new(-0.93, 0.17 + 0.4 * slope, 0.25),
                (.., Some(forward)) => level_axes(forward) * Vec3::new(-0.3, 0.3, 1.0),
                _ => front * DEFAULT_LIGHT,
            }));
        }
        let Some(degrees) = self.orbit_degrees else { return View::new(camera, target, centre, &lights, front * FILL) };

        // Camera and light go around the model, which looks the same as the model turning.
        let turn = Quat::from_rotation_y(-degrees.to_radians());
        let around = |point: Vec3| centre + turn * (point - centre);
        let camera = Camera { eye: around(camera.eye), axes: Mat3::from_quat(turn) * camera.axes, ..camera };
        for Light { place, axis, .. } in &mut lights {
            let pivot = centre * place.w;
            (*place, *axis) = ((pivot + turn * (place.truncate() - pivot)).extend(place.w), turn * *axis);
        }
        View::new(camera, around(target), centre, &lights, turn * front * FILL)
    }

    /// The camera and its target if neither `camera.position` nor `camera.target` is set.
    fn default_camera(
        &self,
        scene: &Scene,
        framing: &Framing,
        pose: &Pose,
        forward: Vec3,
        aspect: f32,
    ) -> (Camera, Vec3) {
        if let Some(index) = self.file_camera {
            let mut camera = scene.file_camera(index, pose);
            camera.lens = self.fov_degrees.map_or(camera.lens, |fov| Lens::Perspective(fov.to_radians()));
            return (camera, camera.eye + camera.forward() * camera.eye.distance(framing.bounds.centre().into()));
        }
        let fov = self.fov_degrees.unwrap_or(DEFAULT_FOV_DEGREES).to_radians();
        let (eye, target) = match scene.composition {
            Some([eye, target, _]) => (eye, target),
            None => framing.frame(forward, fov, aspect, self.orbit_degrees.is_some()),
        };
        (Camera::looking(eye, target, Lens::Perspective(fov)), target)
    }
}
