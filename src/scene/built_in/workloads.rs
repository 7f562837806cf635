//! Scenes that each load one part of a GPU, and the reference scene for ports.

use super::shapes::{Shape, rgb};
use crate::scene::{Material, Scene};
use glam::{Affine3A, Vec3};
use image::{Rgba, RgbaImage};
use std::f32::consts::{PI, TAU};

const COLORS: [u32; 5] = [0xf2503c, 0xffd230, 0x2aa86c, 0x2f6fd0, 0xf0789e];

/// Every hue across, and from white through full colour to black downward.
pub fn color_chart(width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| {
        let (hue, shade) = (x as f32 / width as f32, 2.0 * y as f32 / (height - 1) as f32);
        let pure = [0.0, 1.0, 2.0].map(|third| 0.5 + 0.5 * (TAU * (hue - third / 3.0)).cos());
        let [red, green, blue] =
            pure.map(|pure| if shade < 1.0 { 1.0 + shade * (pure - 1.0) } else { pure * (2.0 - shade) });
        Rgba([red, green, blue, 1.0].map(|channel| (255.0 * channel).round() as u8))
    })
}

pub fn fill() -> Scene {
    Scene::from_image(color_chart(1920, 1080))
}

/// `side` by `side` shapes, a unit apart.
fn field(side: usize, shape: impl Fn(usize) -> Shape) -> Scene {
    let mut scene = Scene::default();
    let materials =
        COLORS.map(|color| scene.add_material(Material { color: rgb(color).extend(1.0), ..Material::default() }));
    for index in 0..side * side {
        let place = Vec3::new((index % side) as f32, 0.0, (index / side) as f32);
        scene.place(
            shape(index).mesh(),
            &[materials[(index + index / side) % COLORS.len()]],
            Affine3A::from_translation(place),
        );
    }
    scene
}

pub fn triangles() -> Scene {
    field(4, |index| {
        Shape::surface([250, 125], |u, v| {
            let (around, (ring, height)) = (u.fract() * TAU, ((v.min(1.0 - v) * PI).sin(), -(v * PI).cos()));
            let radius = 0.42 + 0.05 * ring * (around * (3 + index % 5) as f32 + 9.0 * v).sin();
            radius * Vec3::new(ring * around.sin(), height, ring * around.cos())
        })
    })
}

pub fn draws() -> Scene {
    field(100, |index| {
        let (x, z) = ((index % 100) as f32, (index / 100) as f32);
        Shape::block([0.0; 3], [0.7, 3.0 + 2.5 * (0.13 * x).sin() * (0.17 * z).cos() + 1e-4 * index as f32, 0.7])
    })
}

pub fn reference() -> Scene {
    let mut scene = Scene::default();
    let material = scene.add_material(Material::default());
    let ball = Shape::ball(0.8, 24).moved(Affine3A::from_translation(Vec3::new(-0.7, 0.8, 0.3)));
    let shape = (ball.painted(|at| rgb(COLORS[0]).lerp(rgb(COLORS[1]), at.y / 1.6)))
        .and(Shape::block([0.5, 0.0, -0.9], [1.5, 1.1, 0.1]).colored(COLORS[3]))
        .and(Shape::block([-2.0, -0.2, -1.5], [2.0, 0.0, 1.5]).colored(0xe8f0d8));
    scene.place(shape.mesh(), &[material], Affine3A::IDENTITY);
    scene
}
