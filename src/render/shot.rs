//! Camera, light and time: the settings that can change from frame to frame at no cost.

use crate::scene::{Camera, Lens, Moment, Playing, Pose, Scene, Stage, level_axes};
use crate::settings::Values;
use anyhow::{Result, ensure};
use glam::{Mat3, Quat, Vec3};

const DEFAULT_FOV_DEGREES: f32 = 30.0;
/// From the front, a little to the right and above.
const DEFAULT_AHEAD: Vec3 = Vec3::new(-0.5, -0.38, -1.0);
/// From the upper left, so that the side toward the camera has both light and shade.
const DEFAULT_LIGHT: Vec3 = Vec3::new(-0.3, 0.72, 0.72);

/// Vectors are in the world's axes, where Y is up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    position: Option<Vec3>,
    target: Option<Vec3>,
    fov_degrees: Option<f32>,
    file_camera: Option<usize>,
    light: Option<Vec3>,
    pub orbit_degrees: Option<f32>,
    pub moment: Moment,
}

/// A shot worked out for one pose and one shape of picture.
#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub camera: Camera,
    pub target: Vec3,
    /// The unit direction toward the light.
    pub light: Vec3,
}

impl Shot {
    pub fn new(values: &Values, scene: &Scene) -> Result<Self> {
        let time = values.number("time");
        let playing = match values.text("clip") {
            Some(name) => scene.find_clip(name)?,
            None if time.is_some() && !scene.clips.is_empty() => Playing::One(0),
            None => Playing::Nothing,
        };
        let z_up = scene.picture.is_none()
            && values.text("up").map_or(scene.z_up, |axis| axis == "z" || (axis == "auto" && scene.z_up));
        let moment = Moment { playing, time: time.filter(|_| playing != Playing::Nothing).unwrap_or(0.0), z_up };
        let [position, target, light] = ["camera.position", "camera.target", "light.direction"]
            .map(|key| Some(moment.upright() * values.vec3(key)?));
        ensure!(position.is_none() || position != target, "camera.position and camera.target cannot be the same point");
        let file_camera = values.text("camera.name").map(|name| scene.find_camera(name)).transpose()?;
        Ok(Self {
            position,
            target,
            fov_degrees: values.number("camera.fov"),
            file_camera,
            light,
            orbit_degrees: values.number("camera.orbit"),
            moment,
        })
    }

    pub fn aim(&self, scene: &Scene, stage: &Stage, pose: &Pose, [width, height]: [u32; 2]) -> Aim {
        let aspect = width as f32 / height as f32;
        if let Some([picture_width, picture_height]) = scene.picture {
            let half_height = 0.5 * (picture_height as f32).max(picture_width as f32 / aspect);
            let camera = Camera::looking(Vec3::Z, Vec3::ZERO, Lens::Orthographic(half_height));
            return Aim { camera, target: Vec3::ZERO, light: Vec3::Z };
        }
        let centre = Vec3::from(stage.bounds.centre());
        let is_framed = self.position.is_none() && self.file_camera.is_none();
        let ahead = Stage::better_view(scene, pose, DEFAULT_AHEAD).filter(|_| is_framed);
        let (mut camera, mut target) = self.unset_camera(scene, stage, pose, ahead.unwrap_or(DEFAULT_AHEAD), aspect);
        match (self.position, self.target) {
            (None, None) => {}
            (position, wanted) => {
                let wanted = wanted.unwrap_or(if scene.composition.is_some() { target } else { centre });
                camera = Camera::looking(position.unwrap_or(camera.eye + wanted - target), wanted, camera.lens);
                target = wanted;
            }
        }
        let usual = scene
            .file_light(pose)
            .or(scene.composition.map(|[.., light]| light))
            .unwrap_or_else(|| ahead.map_or(DEFAULT_LIGHT, |ahead| level_axes(ahead) * Vec3::new(-0.3, 0.3, 1.0)));
        let light = self.light.unwrap_or(usual).normalize_or(Vec3::Y);
        let Some(degrees) = self.orbit_degrees else { return Aim { camera, target, light } };

        // Camera and light go around the model, which looks the same as the model turning.
        let turn = Quat::from_rotation_y(-degrees.to_radians());
        let around = |point: Vec3| centre + turn * (point - centre);
        let camera = Camera { eye: around(camera.eye), axes: Mat3::from_quat(turn) * camera.axes, ..camera };
        Aim { camera, target: around(target), light: turn * light }
    }

    /// The camera and its target before `camera.position` and `camera.target` have their say.
    fn unset_camera(&self, scene: &Scene, stage: &Stage, pose: &Pose, ahead: Vec3, aspect: f32) -> (Camera, Vec3) {
        if let Some(index) = self.file_camera {
            let mut camera = scene.file_camera(index, pose);
            camera.lens = self.fov_degrees.map_or(camera.lens, |fov| Lens::Perspective(fov.to_radians()));
            return (camera, camera.eye + camera.ahead() * camera.eye.distance(stage.bounds.centre().into()));
        }
        let fov = self.fov_degrees.unwrap_or(DEFAULT_FOV_DEGREES).to_radians();
        let (eye, target) = match scene.composition {
            Some([eye, target, _]) => (eye, target),
            None => stage.frame(ahead, fov, aspect, self.orbit_degrees.is_some()),
        };
        (Camera::looking(eye, target, Lens::Perspective(fov)), target)
    }
}
