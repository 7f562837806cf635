//! Cameras and their projections.

use super::animation::find_named;
use super::{Aabb, Pose, Scene};
use anyhow::Result;
use glam::camera::rh::proj::vulkan as projection;
use glam::{Mat3, Mat4, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    /// The vertical field of view, in radians.
    Perspective(f32),
    /// Half the height of the view.
    Orthographic(f32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub eye: Vec3,
    /// The camera's right, up and back, as columns.
    pub axes: Mat3,
    pub lens: Lens,
    /// Nothing nearer than this is drawn.
    pub near: f32,
}

/// Right, up and back for looking along `forward`, level with the horizon unless that is straight up or down.
pub fn level_axes(forward: Vec3) -> Mat3 {
    let back = -forward.normalize_or(Vec3::NEG_Z);
    let right = if back.x.abs() + back.z.abs() < 1e-6 { Vec3::X } else { Vec3::Y.cross(back).normalize() };
    Mat3::from_cols(right, back.cross(right), back)
}

impl Camera {
    pub fn looking(eye: Vec3, target: Vec3, lens: Lens) -> Self {
        Self { eye, axes: level_axes(target - eye), lens, near: 0.0 }
    }

    pub fn forward(&self) -> Vec3 {
        -self.axes.z_axis
    }

    pub fn is_perspective(&self) -> bool {
        matches!(self.lens, Lens::Perspective(_))
    }

    /// Half the height of the view where clip w is 1.
    pub fn half_height(&self) -> f32 {
        match self.lens {
            Lens::Perspective(fov) => (0.5 * fov).tan(),
            Lens::Orthographic(half_height) => half_height,
        }
    }

    /// From positions relative to the eye to Vulkan's clip space. Depth is reversed, and its range takes in `world`.
    pub fn view_proj(self, aspect: f32, world: &Aabb) -> Mat4 {
        let reach = (Vec3::from(world.centre()).distance(self.eye) + world.radius()).max(1e-12);
        let lens = match self.lens {
            Lens::Perspective(fov) => {
                let near = (0.05 * world.distance_to(self.eye.into())).max(1e-6 * reach).max(self.near);
                projection::perspective_infinite_reverse(fov, aspect, near)
            }
            Lens::Orthographic(half) => {
                projection::orthographic(-half * aspect, half * aspect, -half, half, 2.0 * reach + self.near, self.near)
            }
        };
        lens * Mat4::from_mat3(self.axes.transpose())
    }
}

impl Scene {
    pub(crate) fn find_camera(&self, name: &str) -> Result<usize> {
        find_named(self.cameras.iter().map(|camera| camera.name.as_str()), name, "camera")
    }

    pub(crate) fn file_camera(&self, index: usize, pose: &Pose) -> Camera {
        let place = pose.world[self.cameras[index].node];
        let back = Vec3::from(place.z_axis).normalize_or(Vec3::Z);
        let right = Vec3::from(place.y_axis).cross(back).normalize_or(back.any_orthonormal_vector());
        Camera {
            eye: place.translation.into(),
            axes: Mat3::from_cols(right, back.cross(right), back),
            lens: self.cameras[index].lens,
            near: self.cameras[index].near,
        }
    }
}
