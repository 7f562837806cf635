//! Turns pointer movement into a camera and a light.

use super::choices::Choices;
use crate::render::Look;
use crate::scene::{Camera, level_axes};
use crate::settings::KEY;
use glam::{Quat, Vec2, Vec3};
use std::f32::consts::{FRAC_PI_2, PI};

/// Short of straight up, where the horizon would flip.
const STEEPEST: f32 = FRAC_PI_2 - 0.01;

/// Movements are in heights of the picture, right and down.
#[derive(Clone, Copy, Debug)]
pub enum Gesture {
    Orbit(Vec2),
    Pan(Vec2),
    /// How many times nearer.
    Zoom(f32),
    Light(Vec2),
}

/// Writes the keys that move `look` by a gesture.
pub fn apply_gesture(choices: &mut Choices, look: &Look, gesture: Gesture) {
    let view = look.view();
    let (eye, target, light) = moved(&view.camera, view.target, view.light, gesture);
    let (moves_light, was_turned) = (matches!(gesture, Gesture::Light(_)), look.params.orbit_degrees.is_some());
    let mut set = |key, vector| choices.set_live(key, look.in_file_axes(vector));
    // The view has the turntable's angle in it, so both camera and light take that over.
    if !moves_light || was_turned {
        set(KEY.camera_position, eye.extend(1.0));
        set(KEY.camera_target, target.extend(1.0));
    }
    if moves_light || was_turned {
        set(KEY.light_direction, light.extend(0.0));
    }
    if was_turned {
        choices.leave_to_auto(KEY.camera_orbit);
    }
    // Going nearer changes nothing through a file's orthographic camera.
    if matches!(gesture, Gesture::Zoom(_)) && !view.camera.is_perspective() {
        choices.leave_to_auto(KEY.camera_name);
    }
}

/// The eye, the target and the direction toward the light, after a gesture.
fn moved(camera: &Camera, target: Vec3, light: Vec3, gesture: Gesture) -> (Vec3, Vec3, Vec3) {
    let arm = camera.eye - target;
    match gesture {
        Gesture::Orbit(by) => {
            let rise = arm.normalize_or(Vec3::Z).y.clamp(-1.0, 1.0).asin();
            let tilt =
                Quat::from_axis_angle(level_axes(-arm).x_axis, rise - (rise + PI * by.y).clamp(-STEEPEST, STEEPEST));
            (target + Quat::from_rotation_y(-PI * by.x) * tilt * arm, target, light)
        }
        Gesture::Pan(by) => {
            let height = 2.0 * camera.half_height() * if camera.is_perspective() { arm.length() } else { 1.0 };
            let shift = camera.axes * Vec3::new(-by.x, by.y, 0.0) * height;
            (camera.eye + shift, target + shift, light)
        }
        Gesture::Zoom(factor) => {
            // Any nearer, and rounding would merge the eye with the target.
            let nearest = (1e-4 * target.length()).max(1e-9);
            (target + (arm / factor).clamp_length(nearest, 1e11_f32.max(nearest)), target, light)
        }
        Gesture::Light(by) => {
            let turn = Quat::from_scaled_axis(camera.axes * Vec3::new(by.y, by.x, 0.0) * PI);
            (camera.eye, target, turn * light)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Lens;

    fn after(gesture: Gesture) -> (Vec3, Vec3, Vec3) {
        moved(&Camera::looking(2.0 * Vec3::Z, Vec3::ZERO, Lens::Perspective(FRAC_PI_2)), Vec3::ZERO, Vec3::Z, gesture)
    }

    #[test]
    fn the_scene_and_the_light_follow_the_pointer() {
        let right = Vec2::new(0.5, 0.0);
        assert!(after(Gesture::Orbit(right)).0.abs_diff_eq(-2.0 * Vec3::X, 1e-5));
        assert!(after(Gesture::Pan(right)).1.abs_diff_eq(-2.0 * Vec3::X, 1e-5));
        assert!(after(Gesture::Light(right)).2.abs_diff_eq(Vec3::X, 1e-5));
    }

    #[test]
    fn the_camera_stops_short_of_the_pole_and_of_its_target() {
        let (eye, ..) = after(Gesture::Orbit(Vec2::new(0.0, 5.0)));
        assert!(eye.y > 1.99 && eye.z > 0.0);
        assert!(after(Gesture::Zoom(1e15)).0.z > 0.0);
    }
}
