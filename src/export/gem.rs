//! The model in a reference picture. It has few enough faces for a fragment shader to test them all.

use super::reference::Reference;
use super::templates::numbers;
use crate::render::Capture;
use crate::scene::{Aabb, CREASE_DEGREES, Material, Mesh, Scene, Vertices};
use crate::settings::KEY;
use anyhow::Result;
use glam::{Affine3A, Vec3};
use serde_json::{Value, json};

/// Uneven, so that no two corners have the same angles.
const CORNERS: [[f32; 3]; 6] =
    [[1.3, 0.05, 0.1], [-0.9, -0.1, 0.0], [0.1, 0.45, -0.1], [-0.15, -0.45, 0.05], [0.3, 0.1, 0.55], [0.0, 0.0, -0.5]];
const FACES: [[u32; 3]; 8] = [[0, 2, 4], [2, 1, 4], [1, 3, 4], [3, 0, 4], [2, 0, 5], [1, 2, 5], [3, 1, 5], [0, 3, 5]];
const COLOR: [f32; 3] = [0.9, 0.2, 0.1];
/// It looks along -Z from above the gem, which puts that in the picture's last third.
const EYE: [f32; 3] = [0.0, 1.25, 7.0];
const FOV_DEGREES: f32 = 30.0;
const LIGHT: [f32; 3] = [-0.48, 0.6, 0.64];

fn scene() -> Scene {
    let vertices = Vertices { positions: CORNERS.map(Vec3::from).into(), ..Vertices::default() };
    let mut mesh = Mesh::of_triangles(vertices, FACES.concat());
    mesh.smooth_last_part(0.1 * CREASE_DEGREES);
    let mut scene = Scene::default();
    let material = scene.add_material(Material { color: Vec3::from(COLOR).extend(1.0), ..Material::default() });
    scene.place(mesh, &[material], Affine3A::IDENTITY);
    scene
}

pub fn capture(reference: Reference<'_>, has_black_outline: bool) -> Result<Capture> {
    let [eye, target, light] = [EYE, [EYE[0], EYE[1], 0.0], LIGHT].map(|[x, y, z]| format!("{x},{y},{z}"));
    let fov = FOV_DEGREES.to_string();
    let mut settings = vec![
        (KEY.camera_position, eye.as_str()),
        (KEY.camera_target, &target),
        (KEY.camera_fov, &fov),
        (KEY.camera_orbit, "auto"),
        (KEY.light_direction, &light),
        (KEY.shadow_size, "0"),
    ];
    settings.extend(has_black_outline.then_some((KEY.outline_color, "#000000")));
    reference.capture(scene(), &settings)
}

/// For templates. `frame` is from `capture`.
pub fn facts(frame: &Capture) -> Value {
    let (uniforms, bounds) = (&frame.uniforms, Aabb::around(CORNERS.map(Vec3::from)));
    json!({
        "corners": CORNERS.map(numbers), "faces": FACES, "color": numbers(COLOR),
        "centre": numbers(bounds.centre().to_array()), "radius": numbers([bounds.radius()])[0],
        "eye": numbers(EYE), "fov": FOV_DEGREES, "light": numbers(LIGHT),
        "fill": numbers(uniforms.fill.truncate().to_array()),
        "view_proj": numbers(uniforms.view_proj.to_cols_array()), "pixel_size": numbers([uniforms.forward.w])[0],
    })
}
