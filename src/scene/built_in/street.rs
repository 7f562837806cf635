//! The street scene: a square in a small town, with flat walls, an arch, sheets, glass and a sky.

use super::shapes::{Shape, at, rgb};
use crate::scene::{Alpha, Material, Scene};
use glam::{Affine3A, Vec3, Vec4};
use std::f32::consts::PI;

const CREAM: u32 = 0xfff6e2;
const STONE: u32 = 0xf3e2c4;
const TILE: u32 = 0xe8583a;
const PANE: u32 = 0x3c6fb8;
const TEAL: u32 = 0x1aa5a8;
const IRON: u32 = 0x3d4466;
const STOREY: f32 = 2.5;
const BAY: f32 = 1.9;

pub fn scene() -> Scene {
    let composition = [Vec3::new(7.5, 3.4, 30.0), Vec3::new(-0.6, 4.9, 0.0), Vec3::new(0.62, 0.56, 0.57)];
    let mut scene = Scene { composition: Some(composition), ..Scene::default() };
    let mut material = |name: &str, material: Material| scene.add_material(Material { name: name.into(), ..material });
    let [walls, paving, plants, iron] =
        ["walls", "paving", "plants", "iron"].map(|it| material(it, Material::default()));
    let cloth = material("cloth", Material { double_sided: true, ..Material::default() });
    let glass = material(
        "glass",
        Material { color: Vec4::new(1.0, 0.85, 0.3, 0.55), alpha: Alpha::Blend, ..Material::default() },
    );
    let sky = material("sky", Material { unlit: true, ..Material::default() });
    let mut put = |material: usize, shape: Shape, place: Affine3A| scene.place(shape.mesh(), &[material], place);

    let dome = Shape::ball(400.0, 48).painted(|at| rgb(0xe6f6f4).lerp(rgb(0x7fd0ee), (at.y / 90.0).clamp(0.0, 1.0)));
    put(sky, dome.inside_out(), Affine3A::IDENTITY);
    put(paving, Shape::block([-24.0, -0.5, -30.0], [24.0, 0.0, 26.0]).colored(0xf0d9b5), Affine3A::IDENTITY);
    // The place of each house's front corner and its heading; its bays and storeys; its wall and its shutters.
    let houses = [
        ([-9.3, 0.0, 0.0], 0.0, [3, 3], 0xffd230, TEAL),
        ([1.6, 0.0, 0.4], 0.0, [2, 4], 0xffa898, 0x2aa86c),
        ([5.4, 0.0, -0.3], 0.0, [3, 3], CREAM, TILE),
        ([11.1, 0.0, 0.3], 0.0, [3, 2], 0x8fdcea, IRON),
        ([-10.4, 0.0, 6.6], 90.0, [3, 4], 0xf0789e, CREAM),
        ([-10.0, 0.0, 14.2], 90.0, [4, 2], 0x8fdcea, TILE),
        ([-7.5, 0.0, -15.0], 0.0, [4, 2], 0xff9426, CREAM),
    ];
    for (corner, heading, size, wall, shutters) in houses {
        put(walls, house(size, wall, shutters), at(corner, [heading, 0.0, 0.0]));
    }
    put(walls, gate(), at([-1.0, 0.0, -0.8], [0.0; 3]));
    put(cloth, awning(5, TILE), at([-8.9, 0.0, 0.0], [0.0; 3]));
    put(cloth, awning(5, PANE), at([5.8, 0.0, -0.3], [0.0; 3]));
    put(cloth, bunting(Vec3::new(-10.3, 8.4, 5.0), Vec3::new(3.5, 8.9, 0.45)), Affine3A::IDENTITY);
    put(paving, fountain(), at([2.6, 0.0, 8.5], [10.0, 0.0, 0.0]));
    for (place, size) in [([-6.3, 0.0, 7.5], 1.0), ([11.0, 0.0, 6.0], 1.25), ([-1.0, 0.0, -9.0], 0.8)] {
        put(plants, tree(), at(place, [40.0 * size, 0.0, 0.0]) * Affine3A::from_scale(Vec3::splat(size)));
    }
    for place in [[-1.6, 0.0, 12.5], [6.4, 0.0, 4.0]].map(|place| at(place, [20.0, 0.0, 0.0])) {
        put(iron, lamp_post(), place);
        put(glass, Shape::turned(4, &[[0.0, 3.3], [0.2, 3.3], [0.34, 3.9], [0.0, 3.9]]), place);
    }
    scene
}

fn block(min: [f32; 3], max: [f32; 3], color: u32) -> Shape {
    Shape::block(min, max).colored(color)
}

/// Its front is in the XY plane, from the origin.
fn house([bays, storeys]: [u32; 2], wall: u32, shutters: u32) -> Shape {
    let (width, height) = (bays as f32 * BAY, storeys as f32 * STOREY + 0.4);
    let mut house = block([0.0, 0.0, -5.0], [width, height, 0.0], wall)
        .and(block([-0.02, 0.0, -5.1], [width + 0.02, 0.16, 1.5], STONE))
        .and(block([-0.15, height, -5.15], [width + 0.15, height + 0.2, 0.25], CREAM))
        .and(roof([width + 0.4, 1.9, 5.6]).moved(at([0.5 * width, height + 0.2, -2.45], [0.0; 3])))
        .and(block([0.22 * width, height, -1.9], [0.22 * width + 0.55, height + 2.1, -1.3], STONE));
    for (bay, storey) in (0..bays).flat_map(|bay| (0..storeys).map(move |storey| (bay, storey))) {
        let opening =
            if storey == 0 && bay == bays / 2 { door(shutters) } else { window((storey > 0).then_some(shutters)) };
        house = house.and(opening.moved(at([(bay as f32 + 0.5) * BAY, storey as f32 * STOREY, 0.0], [0.0; 3])));
    }
    house
}

fn roof(size: [f32; 3]) -> Shape {
    let square = Shape::turned(4, &[[0.0, 0.0], [0.5f32.sqrt(), 0.0], [0.16, 1.0], [0.0, 1.0]]);
    square.moved(Affine3A::from_scale(size.into()) * at([0.0; 3], [45.0, 0.0, 0.0])).colored(TILE)
}

fn window(shutters: Option<u32>) -> Shape {
    let frame =
        block([-0.44, 0.85, -0.1], [0.44, 2.2, 0.05], CREAM).and(block([-0.54, 0.74, -0.1], [0.54, 0.86, 0.2], CREAM));
    let panes = [-0.36, 0.03].map(|left| block([left, 0.95, 0.0], [left + 0.33, 2.1, 0.07], PANE));
    let shutters = shutters
        .into_iter()
        .flat_map(|it| [-0.8, 0.46].map(|left| block([left, 0.88, -0.1], [left + 0.34, 2.2, 0.08], it)));
    panes.into_iter().chain(shutters).fold(frame, Shape::and)
}

fn door(color: u32) -> Shape {
    block([-0.62, 0.0, -0.1], [0.62, 2.35, 0.06], CREAM)
        .and(block([-0.48, 0.3, 0.0], [0.48, 2.22, 0.1], color))
        .and(block([-0.8, 0.0, -0.1], [0.8, 0.32, 0.5], STONE))
}

/// A clock tower over an arch, centred on the origin.
fn gate() -> Shape {
    let (radius, spring, top) = (1.7, 2.9, 10.4);
    let on_arch = |u: f32, y: Option<f32>, z: f32| {
        Vec3::new(-radius * (PI * u).cos(), y.unwrap_or(spring + radius * (PI * u).sin()), z)
    };
    let face = |z: f32| Shape::surface([20, 1], |u, v| on_arch(u, (v > 0.0).then_some(5.2), z));
    let vault = Shape::surface([20, 1], |u, v| on_arch(u, None, 3.0 * (v - 1.0)));
    let disc = |radius: f32, depth: f32| Shape::turned(40, &[[0.0, 0.0], [radius, 0.0], [radius, depth], [0.0, depth]]);
    let hand = |length: f32, degrees: f32| {
        block([-0.05, -0.1, 0.1], [0.05, length, 0.22], IRON).moved(at([0.0; 3], [0.0, 0.0, degrees]))
    };
    let dial = disc(1.2, 0.1).colored(TEAL).and(disc(1.0, 0.16).colored(CREAM)).moved(at([0.0; 3], [0.0, 90.0, 0.0]));
    (face(0.0).and(face(-3.0).inside_out()).and(vault).colored(STONE))
        .and(block([-2.7, 0.0, -3.0], [-radius, 5.2, 0.0], STONE))
        .and(block([radius, 0.0, -3.0], [2.7, 5.2, 0.0], STONE))
        .and(block([-2.7, 5.2, -3.1], [2.7, 5.5, 0.2], CREAM))
        .and(block([-2.1, 5.5, -3.0], [2.1, top, 0.0], STONE))
        .and(block([-2.3, top, -3.2], [2.3, top + 0.25, 0.2], CREAM))
        .and(roof([4.8, 1.7, 3.6]).moved(at([0.0, top + 0.25, -1.5], [0.0; 3])))
        .and(dial.and(hand(0.55, 55.0)).and(hand(0.82, -62.0)).moved(at([0.0, 8.3, 0.0], [0.0; 3])))
}

/// Two stripes to a unit of length.
fn awning(length: u32, color: u32) -> Shape {
    let profile = [[1.5, 2.2], [1.5, 2.45], [0.0, 3.1]];
    (0..2 * length).fold(Shape::default(), |awning, stripe| {
        let place = |u: f32, v: f32| {
            let [out, up] = profile[(2.0 * v) as usize];
            Vec3::new(0.5 * (stripe as f32 + u), up, out)
        };
        awning.and(Shape::surface([1, 2], place).colored(if stripe % 2 == 0 { color } else { CREAM }))
    })
}

fn bunting(from: Vec3, to: Vec3) -> Shape {
    const FLAGS: usize = 20;
    let cord = |along: f32| from.lerp(to, along) - 6.5 * along * (1.0 - along) * Vec3::Y;
    (0..FLAGS).zip([TILE, CREAM, TEAL, 0xffd230].into_iter().cycle()).fold(Shape::default(), |all, (flag, color)| {
        let place =
            |u: f32, v: f32| cord((flag as f32 + 0.5 + (u - 0.5) * v) / FLAGS as f32) - 0.7 * (1.0 - v) * Vec3::Y;
        all.and(Shape::surface([1, 1], place).colored(color))
    })
}

fn fountain() -> Shape {
    let basin = [[0.0, 0.0], [2.2, 0.0], [2.2, 0.2], [1.9, 0.2], [1.9, 0.75], [1.62, 0.75], [1.62, 0.3], [0.0, 0.3]];
    let stem =
        [[0.0, 0.3], [0.4, 0.3], [0.2, 0.9], [0.18, 1.5], [0.7, 1.75], [0.9, 2.0], [0.14, 2.0], [0.1, 2.5], [0.0, 2.5]];
    (Shape::turned(8, &basin).and(Shape::turned(32, &stem)).colored(CREAM))
        .and(Shape::turned(8, &[[0.0, 0.4], [1.7, 0.4], [1.7, 0.62], [0.0, 0.62]]).colored(0x4fc0e8))
        .and(Shape::ball(0.22, 12).colored(0xffd230).moved(at([0.0, 2.65, 0.0], [0.0; 3])))
}

fn tree() -> Shape {
    let trunk = Shape::turned(16, &[[0.0, 0.0], [0.26, 0.0], [0.16, 0.6], [0.13, 3.0], [0.0, 3.0]]).colored(0x8a5a36);
    let boughs =
        [([0.0, 4.3, 0.0], 1.25), ([-0.95, 3.5, 0.3], 0.9), ([0.9, 3.45, 0.35], 1.0), ([0.1, 3.3, -0.8], 0.95)];
    let bough = |(centre, radius)| Shape::ball(radius, 16).colored(0x4cbf6a).moved(at(centre, [0.0; 3]));
    boughs.into_iter().map(bough).fold(trunk, Shape::and)
}

fn lamp_post() -> Shape {
    let post = [[0.0, 0.0], [0.2, 0.0], [0.15, 0.6], [0.06, 0.75], [0.05, 3.15], [0.2, 3.29], [0.0, 3.29]];
    let cap = Shape::turned(4, &[[0.0, 3.91], [0.44, 3.91], [0.0, 4.25]]);
    let bulb = Shape::ball(0.1, 8).colored(CREAM).moved(at([0.0, 3.52, 0.0], [0.0; 3]));
    Shape::turned(12, &post).and(cap).colored(IRON).and(bulb)
}
