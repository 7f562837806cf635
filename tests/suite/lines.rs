//! Creases, borders and junctions, and silhouettes whatever the winding.

use crate::outline::has_gap;
use crate::support::model::Model;
use crate::support::pixels::{BLACK, RED, WHITE, at, count, linear};
use crate::support::{FLAT, Studio, head_on};
use image::{RgbImage, Rgba, RgbaImage};
use serde_json::json;

const INKED: &str = "outline.width=4 outline.color=#000000 msaa=4";
const CORNER: &str = "camera.position=4,3.5,6 camera.target=0,0,0 camera.fov=34";
const FLOOR: [f64; 4] = [-std::f64::consts::FRAC_1_SQRT_2, 0.0, 0.0, std::f64::consts::FRAC_1_SQRT_2];

/// In pixels. Only ink takes away red.
fn ink(picture: &RgbImage) -> f64 {
    picture.pixels().map(|pixel| 1.0 - linear(pixel[0])).sum()
}

fn draw(model: &Model, settings: &str) -> RgbImage {
    Studio::new(model.scene()).draw(&format!("{FLAT} {INKED} {CORNER} {settings}"))
}

#[test]
fn a_cube_shows_three_lighter_edges_within_its_silhouette_up_to_their_angle() {
    for method in ["hull", "edges"] {
        let [none, some, under, over] = [0, 40, 89, 91]
            .map(|degrees| draw(&Model::cube(), &format!("outline.method={method} outline.creases={degrees}")));
        assert!(some == under && none == over, "{method}");
        // The three are together about half as long as the six of the silhouette.
        let weight = 2.0 * (ink(&some) - ink(&none)) / ink(&none);
        assert!((0.25..0.7).contains(&weight), "{method}: {weight}");
    }
}

#[test]
fn a_gentle_fold_is_inked_only_on_request() {
    let tent =
        Model::of(&[-3., -3., 0., 0., -3., 0.5, 0., 3., 0.5, -3., 3., 0., 3., 0., 0.], &[0, 1, 2, 0, 2, 3, 1, 4, 2]);
    let ridge =
        [40, 15].map(|degrees| at(&head_on(tent.scene(), &format!("{INKED} outline.creases={degrees}")), 0.0, 0.0));
    assert_eq!(ridge, [RED, BLACK]);
}

#[test]
fn tiles_of_one_floor_have_a_border_around_them_and_none_between() {
    let tiles: Vec<_> = (0..9)
        .map(|at| json!({ "mesh": 0, "rotation": FLOOR, "translation": [at % 3 * 2 - 2, 0, at / 3 * 2 - 2] }))
        .collect();
    let whole = Model::square().with_nodes(json!([{ "mesh": 0, "rotation": FLOOR, "scale": [3, 3, 3] }]));
    for view in ["camera.position=9,9,12", "camera.position=5,2,14"] {
        let [tiled, whole] = [&Model::square().with_nodes(tiles.clone().into()), &whole].map(|it| draw(it, view));
        let is_spoilt = |(ours, theirs): (&image::Rgb<u8>, &image::Rgb<u8>)| theirs.0 == RED && ours.0 != RED;
        assert!(
            ink(&tiled) > 100.0 && tiled.pixels().zip(whole.pixels()).filter(|it| is_spoilt(*it)).count() < 8,
            "{view}"
        );
    }
}

#[test]
fn a_line_runs_where_one_thing_passes_through_another() {
    let nodes = json!([{ "mesh": 0 }, { "mesh": 1, "scale": [9, 9, 9], "translation": [0, 0, 0.6] }]);
    let sunk = Model::sphere(24, 1.0).and(Model::square()).with_nodes(nodes);
    let picture = head_on(sunk.scene(), INKED);
    assert_eq!([0.0, 0.8, 1.2].map(|x| at(&picture, x, 0.0)), [RED, BLACK, RED]);
    assert_eq!(count(&head_on(sunk.scene(), &format!("{INKED} outline.creases=0")), RED), 128 * 128);
    // It would be left behind.
    let moving = sunk.animated(0, "translation", "LINEAR", &[0., 0., 0., 1., 0., 0.]);
    assert_eq!(count(&head_on(moving.scene(), INKED), RED), 128 * 128);
}

#[test]
fn lines_thin_with_distance_and_never_blacken_a_crowd_of_creases() {
    let side = 60;
    let point = |at: u32| [(at % side) as f32 / 10.0 - 3.0, (at / side) as f32 / 10.0 - 3.0, 0.1 * (at % 2) as f32];
    let corners = (0..side * (side - 1)).filter(|at| at % side < side - 1);
    let indices: Vec<u32> = corners.flat_map(|at| [at, at + 1, at + side + 1, at, at + side + 1, at + side]).collect();
    let pleats = Model::of(&(0..side * side).flat_map(point).collect::<Vec<_>>(), &indices);
    let mut studio = Studio::new(pleats.scene());
    // The pleats are a tenth of a unit wide.
    let widths = [64.0f64, 12.0, 6.0, 3.0].map(|pitch| {
        let fov = 2.0 * (6.4 / pitch / 100.0).atan().to_degrees();
        let view = format!("camera.position=0.05,0,{} camera.target=0.05,0,0 camera.fov={}", 10, 10.0 * fov);
        let share = ink(&studio.draw(&format!("{FLAT} {INKED} outline.width=2 {view}"))) / (128.0 * 128.0);
        assert!(share < 0.12, "{share} at {pitch}");
        share * pitch
    });
    assert!(widths[0] > 1.0 && widths.is_sorted_by(|near, far| near > far), "{widths:?}");
}

#[test]
fn the_silhouette_is_the_same_whatever_the_winding() {
    let flip_some = |every: usize| {
        move |triangles: &mut Vec<[u32; 3]>| triangles.iter_mut().skip(1).step_by(every).for_each(|it| it.swap(1, 2))
    };
    let both_ways =
        |triangles: &mut Vec<[u32; 3]>| triangles.extend(triangles.clone().iter().map(|&[a, b, c]| [a, c, b]));
    for shape in [Model::cube(), Model::sphere(12, 1.0)] {
        let usual = ink(&draw(&shape, "outline.creases=0"));
        let broken = [
            shape.clone().rewound(flip_some(1000)),
            shape.clone().rewound(flip_some(3)),
            shape.clone().rewound(both_ways),
            shape.inside_out(),
        ];
        for (case, model) in broken.iter().enumerate() {
            for double_sided in [true, false] {
                let picture =
                    draw(&model.clone().with("materials/0/doubleSided", json!(double_sided)), "outline.creases=0");
                let (ratio, has_holes) = (ink(&picture) / usual, case < 2 && !double_sided);
                assert!(
                    (0.8..if has_holes { 1.5 } else { 1.2 }).contains(&ratio),
                    "case {case}, {double_sided}: {ratio}"
                );
                assert!(has_holes || !has_gap(&picture), "case {case}, {double_sided}");
            }
        }
    }
}

#[test]
fn a_cube_of_six_meshes_is_inked_as_one() {
    let half = std::f64::consts::FRAC_1_SQRT_2;
    let turns =
        [[0., 0., 0., 1.], [0., 1., 0., 0.], [0., half, 0., half], [0., -half, 0., half], [half, 0., 0., half], FLOOR];
    let face = Model::of(&[-1., -1., 1., 1., -1., 1., 1., 1., 1., -1., 1., 1.], &[0, 1, 2, 0, 2, 3]);
    let faces = face.with_nodes(turns.map(|turn| json!({ "mesh": 0, "rotation": turn })).into());
    let ratio = ink(&draw(&faces, "")) / ink(&draw(&Model::cube(), ""));
    assert!((0.85..1.15).contains(&ratio), "{ratio}");
}

#[test]
fn unseen_walls_neither_paint_nor_hide_the_outline_of_what_is_behind_them() {
    let open_ball = Model::sphere(16, 0.9);
    let alone = ink(&head_on(open_ball.scene(), INKED));
    let around =
        |scale: [i32; 3], z: i32| json!([{ "mesh": 0 }, { "mesh": 1, "scale": scale, "translation": [0, 0, z] }]);
    for (name, wall, nodes) in [
        ("a room from outside", Model::cube().inside_out(), around([9, 9, 9], 0)),
        ("a wall from behind", Model::square().inside_out(), around([9, 9, 9], 5)),
        ("a dome from outside", Model::sphere(8, 1.0).inside_out(), around([20, 20, 20], 0)),
        ("a solid from inside", Model::cube(), around([90, 90, 200], 0)),
    ] {
        let ratio =
            ink(&head_on(open_ball.clone().and(wall).with_nodes(nodes).scene(), &format!("{INKED} outline.creases=0")))
                / alone;
        assert!((0.9..1.1).contains(&ratio), "{name}: {ratio}");
    }
}

#[test]
fn a_cut_out_is_inked_at_its_holes_and_not_around_its_card() {
    let disc = RgbaImage::from_fn(64, 64, |x, y| {
        Rgba([255, 0, 0, 255 * u8::from((x as f32 - 31.5).hypot(y as f32 - 31.5) < 24.0)])
    });
    let picture = head_on(Model::showing(disc).with("materials/0/alphaMode", json!("MASK")).scene(), INKED);
    assert_eq!([0.0, 0.7, 0.9, 1.02].map(|x| at(&picture, x, 0.0)), [RED, BLACK, WHITE, WHITE]);
}
