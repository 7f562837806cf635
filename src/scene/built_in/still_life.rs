//! The demo scene: a jug, fruit, books and a plant on a checked cloth, lit from a window on the left.

use super::shapes::{Shape, at, curve, rgb};
use crate::scene::{Alpha, Material, Scene, Texture};
use glam::{Affine2, Affine3A, Quat, Vec2, Vec3};
use image::{Rgba, RgbaImage};
use std::f32::consts::PI;

const CREAM: u32 = 0xfff6e2;
const COBALT: u32 = 0x2f6fd0;
const VERMILION: u32 = 0xf2503c;
const YELLOW: u32 = 0xffd230;
const ORANGE: u32 = 0xff9426;
const GREEN: u32 = 0x2aa86c;
const BARK: u32 = 0x6b4226;

pub fn scene() -> Scene {
    let composition = [Vec3::new(0.9, 4.2, 10.5), Vec3::new(0.12, 1.52, 0.0), Vec3::new(-0.62, 0.58, 0.56)];
    let mut scene = Scene { composition: Some(composition), ..Scene::default() };
    let mut put = |name: &str, shape: Shape, place: Affine3A| {
        let known = scene.materials.iter().position(|material| material.name == name);
        let material =
            known.unwrap_or_else(|| scene.add_material(Material { name: name.into(), ..Material::default() }));
        scene.place(shape.mesh(), &[material], place);
    };
    let room = Affine3A::IDENTITY;
    put("wall", Shape::block([-9.0, -0.3, -2.4], [8.0, 6.0, -2.2]).colored(0xffd9c0), room);
    put("table", Shape::block([-9.0, -0.3, -2.2], [8.0, -0.02, 4.5]).colored(0xf5b25f), room);
    put("print", framed_print(), at([-3.45, 2.8, -2.14], [0.0, 0.0, 0.0]));
    put("jug", jug(), at([-0.75, 0.0, -0.5], [-12.0, 0.0, 0.0]));
    put("bowl", bowl(), at([1.35, 0.0, 0.75], [0.0; 3]));
    put("fruit", orange(), at([0.9, 0.88, 1.0], [0.0, 25.0, 20.0]));
    put("fruit", apple(), at([1.78, 0.88, 1.02], [0.0, 15.0, -18.0]));
    put("fruit", pear(), at([1.3, 0.72, 0.3], [0.0, 0.0, -8.0]));
    put("fruit", lemon(), at([-0.75, 0.32, 1.75], [25.0, 0.0, 90.0]));
    put("fruit", orange(), at([3.2, 0.41, 1.6], [0.0, 20.0, -25.0]));
    put("books", book(1.1, 0.36, VERMILION), at([-3.25, 0.0, 0.55], [14.0, 0.0, 0.0]));
    put("books", book(0.95, 0.28, 0x1aa5a8), at([-3.2, 0.36, 0.5], [-8.0, 0.0, 0.0]));
    put("books", book(0.8, 0.22, YELLOW), at([-3.3, 0.64, 0.5], [24.0, 0.0, 0.0]));
    put("fruit", apple(), at([-3.15, 1.24, 0.6], [0.0, 0.0, 8.0]));
    put("pot", pot(), at(POT, [10.0, 0.0, 0.0]));
    for (heading, lean, length, _) in LEAVES {
        put("plant", stalk(lean, length), at(POT, [heading, 0.0, 0.0]));
    }
    add_leaves(&mut scene);
    add_cloth(&mut scene);
    scene
}

fn jug() -> Shape {
    let outside =
        [[0.0, 0.0], [0.55, 0.02], [0.82, 0.45], [0.93, 1.0], [0.76, 1.6], [0.45, 2.1], [0.43, 2.5], [0.57, 2.88]];
    let profile = [&outside[..], &[[0.5, 2.86], [0.35, 2.45], [0.0, 2.2]]].concat();
    let surface = |u: f32, v: f32| {
        let (point, (sin, cos)) = (curve(&profile, v), (u.fract() * 2.0 * PI).sin_cos());
        let spout = (-sin).max(0.0).powi(14) * ((point.y - 2.4) / 0.5).max(0.0).powi(2);
        Vec3::new(point.x * sin - 0.26 * spout, point.y + 0.08 * spout, point.x * cos)
    };
    let handle = Shape::tube(&[[0.38, 2.4], [0.85, 2.56], [1.28, 2.2], [1.2, 1.55], [0.82, 1.15]], 0.095);
    let stripes = [
        (0.245, COBALT),
        (0.262, CREAM),
        (0.285, COBALT),
        (0.34, CREAM),
        (0.362, COBALT),
        (0.378, CREAM),
        (1.0, COBALT),
    ];
    banded(&stripes, surface).and(handle.colored(COBALT))
}

/// A surface in bands that each end at some v. Each has its own vertices, so that its colour ends sharply.
fn banded(bands: &[(f32, u32)], surface: impl Fn(f32, f32) -> Vec3) -> Shape {
    let mut start = 0.0;
    bands.iter().fold(Shape::default(), |shape, &(end, color)| {
        let from = std::mem::replace(&mut start, end);
        shape.and(
            Shape::surface([72, (90.0 * (end - from)).ceil() as u32], |u, v| surface(u, from * (1.0 - v) + end * v))
                .colored(color),
        )
    })
}

fn bowl() -> Shape {
    let profile =
        [[0.0, 0.0], [0.5, 0.01], [0.5, 0.12], [0.92, 0.36], [1.2, 0.82], [1.13, 0.83], [0.85, 0.45], [0.0, 0.28]];
    banded(&[(0.525, CREAM), (0.76, 0x1aa5a8), (1.0, CREAM)], |u, v| {
        Quat::from_rotation_y(u.fract() * 2.0 * PI) * curve(&profile, v).extend(0.0)
    })
}

fn stem(height: f32) -> Shape {
    Shape::tube(&[[0.0, height - 0.1], [0.02, height + 0.08], [0.09, height + 0.22]], 0.024).colored(BARK)
}

fn orange() -> Shape {
    let calyx = Shape::ball(0.045, 6).colored(0x3d7a32).moved(at([0.0, 0.4, 0.0], [0.0; 3]));
    Shape::ball(0.42, 28).colored(ORANGE).and(calyx)
}

fn apple() -> Shape {
    let profile = [[0.0, -0.32], [0.18, -0.37], [0.37, -0.14], [0.43, 0.12], [0.32, 0.33], [0.14, 0.36], [0.0, 0.28]];
    let blush = |point: Vec3| rgb(0xe8302e).lerp(rgb(0xffb03a), (point.y - point.x - 0.15).clamp(0.0, 1.0) * 0.8);
    Shape::lathe([48, 42], |v| curve(&profile, v)).painted(blush).and(stem(0.33))
}

fn pear() -> Shape {
    let profile = [[0.0, 0.0], [0.27, 0.04], [0.43, 0.33], [0.35, 0.64], [0.21, 0.9], [0.14, 1.12], [0.0, 1.19]];
    let ripening = |point: Vec3| rgb(0xe4dc3c).lerp(rgb(0x86c440), (point.y / 1.2).clamp(0.0, 1.0));
    Shape::lathe([48, 42], |v| curve(&profile, v)).painted(ripening).and(stem(1.19))
}

fn lemon() -> Shape {
    let profile = [[0.0, -0.52], [0.08, -0.46], [0.25, -0.29], [0.32, 0.0], [0.25, 0.29], [0.08, 0.46], [0.0, 0.54]];
    Shape::lathe([40, 42], |v| curve(&profile, v)).colored(YELLOW)
}

fn book(half_width: f32, thickness: f32, cover: u32) -> Shape {
    let (half_depth, board) = (0.7 * half_width, 0.04);
    let covers = Shape::block([-half_width, 0.0, -half_depth], [half_width, board, half_depth])
        .and(Shape::block([-half_width, thickness - board, -half_depth], [half_width, thickness, half_depth]))
        .and(Shape::block([-half_width - board, 0.0, -half_depth], [-half_width + 0.001, thickness, half_depth]));
    let pages = Shape::block(
        [-half_width, board, board - half_depth],
        [half_width - board, thickness - board, half_depth - board],
    );
    covers.colored(cover).and(pages.colored(CREAM))
}

fn framed_print() -> Shape {
    let relief = |left: f32, bottom: f32, right: f32, top: f32, depth: f32| {
        Shape::block([left, bottom, 0.0], [right, top, depth])
    };
    let frame = relief(-1.25, -0.9, 1.25, -0.78, 0.12)
        .and(relief(-1.25, 0.78, 1.25, 0.9, 0.12))
        .and(relief(-1.25, -0.779, -1.13, 0.779, 0.12))
        .and(relief(1.13, -0.779, 1.25, 0.779, 0.12));
    let sun = Shape::turned(48, &[[0.0, 0.0], [0.42, 0.0], [0.42, 0.045], [0.0, 0.045]])
        .moved(at([0.3, 0.02, 0.0], [0.0, 90.0, 0.0]));
    (frame.colored(CREAM))
        .and(relief(-1.15, -0.8, 1.15, 0.8, 0.03).colored(0x8fdcea))
        .and(sun.colored(VERMILION))
        .and(relief(-1.15, -0.8, 1.15, -0.22, 0.1).colored(COBALT))
}

const POT: [f32; 3] = [3.0, 0.0, -0.9];
/// For each leaf: the heading of its stalk in degrees, how far it leans and rises, and the leaf's length.
const LEAVES: [(f32, f32, f32, f32); 6] = [
    (-8.0, 0.95, 1.7, 1.55),
    (172.0, 0.9, 2.15, 1.6),
    (10.0, 0.4, 2.6, 1.6),
    (190.0, 0.25, 2.85, 1.3),
    (-55.0, 0.6, 1.45, 1.15),
    (215.0, 0.6, 1.55, 1.1),
];

fn pot() -> Shape {
    let profile =
        [[0.0, 0.0], [0.52, 0.0], [0.7, 0.95], [0.8, 0.95], [0.8, 1.22], [0.68, 1.22], [0.66, 1.1], [0.0, 1.1]];
    Shape::turned(8, &profile).colored(0xf0789e)
}

fn stalk(lean: f32, height: f32) -> Shape {
    Shape::tube(&[[0.1 * lean, 1.0], [0.35 * lean, 0.45 + 0.55 * height], [lean, height]], 0.028).colored(GREEN)
}

/// A split leaf, with its base at the top of the image. Its shape is all in alpha.
fn leaf_image() -> RgbaImage {
    RgbaImage::from_fn(256, 256, |x, y| {
        let (aside, along) = ((x as f32 / 127.5 - 1.0).abs(), y as f32 / 255.0);
        let body = (along - 0.03).max(0.0) / 0.94;
        let edge = 0.95 * (PI * body.min(1.0).powf(0.62)).sin().max(0.0).powf(0.75) - aside;
        let rib = (5.5 * (along - 0.42 * aside * (0.2 + along)) + 0.15).rem_euclid(1.0);
        let slit = (rib - 0.5).abs() - 0.2 * (aside - 0.2).max(0.0).sqrt() + 0.03;
        let alpha = 0.5 + (40.0 * edge - 0.6).min(if aside > 0.2 { 14.0 * slit } else { 1.0 });
        let is_vein = aside < 0.022 || !(0.035..0.965).contains(&rib);
        let [_, red, green, blue] = if is_vein { 0x9be08a } else { GREEN }.to_be_bytes();
        Rgba([red, green, blue, (255.0 * alpha) as u8])
    })
}

fn add_leaves(scene: &mut Scene) {
    let texture = Some(scene.add_texture(Texture::new("leaf", leaf_image(), true)).clamped());
    let leaf =
        Material { name: "leaves".into(), texture, alpha: Alpha::Mask(0.5), double_sided: true, ..Material::default() };
    let material = scene.add_material(leaf);
    for (heading, lean, height, length) in LEAVES {
        let blade = Shape::surface([12, 12], |u, v| {
            let aside = u - 0.5;
            length * Vec3::new(0.92 * aside, v - 0.08, 0.25 * aside * aside - 0.16 * v * v)
        });
        let tip = at(POT, [heading, 0.0, 0.0]).transform_point3(Vec3::new(lean, height, 0.0));
        let roll = -62.0 * (tip.x - POT[0]);
        scene.place(blade.mesh(), &[material], at(tip.into(), [-6.0, 12.0, roll]));
    }
}

fn add_cloth(scene: &mut Scene) {
    let gingham = RgbaImage::from_fn(128, 128, |x, y| {
        let [_, red, green, blue] = [CREAM, 0xffa898, VERMILION][(x / 64 + y / 64) as usize].to_be_bytes();
        Rgba([red, green, blue, 255])
    });
    let mut texture = scene.add_texture(Texture::new("gingham", gingham, true));
    texture.transform = Affine2::from_scale(Vec2::splat(1.25));
    let material = scene.add_material(Material { name: "cloth".into(), texture: Some(texture), ..Material::default() });
    let cloth = Shape::block([-2.4, -0.03, -1.6], [2.4, 0.0, 1.6]);
    scene.place(cloth.mesh(), &[material], at([0.35, 0.0, 0.45], [-17.0, 0.0, 0.0]));
}
