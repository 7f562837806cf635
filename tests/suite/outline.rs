//! The outline's width, and where it must and must not be.

use crate::support::model::{Model, data_uri};
use crate::support::pixels::{BLACK, BLUE, RED, WHITE, at, count, encoded, linear};
use crate::support::{FLAT, HEAD_ON, Studio, head_on};
use image::RgbImage;
use serde_json::json;

const METHODS: [&str; 3] = ["hull", "edges", "flood"];
const INKED: &str = "outline.width=4 outline.color=#000000";

/// Whether any red pixel is within two of a white one.
pub fn has_gap(picture: &RgbImage) -> bool {
    let touches_paper = |x: u32, y: u32| {
        [(2, 0), (-2, 0), (0, 2), (0, -2)].iter().any(|&(right, down)| {
            picture
                .get_pixel_checked(x.wrapping_add_signed(right), y.wrapping_add_signed(down))
                .is_some_and(|pixel| pixel.0 == WHITE)
        })
    };
    picture.enumerate_pixels().any(|(x, y, pixel)| pixel.0 == RED && touches_paper(x, y))
}

#[test]
fn it_is_closed_on_a_cube_from_every_side() {
    for scale in [[1, 1, 1], [-1, 1, 1]] {
        let mut studio = Studio::new(Model::cube().with("nodes/0/scale", json!(scale)).scene());
        for position in ["0,0,9", "5,4,6", "-7,1,5", "1,8,2", "3,-6,-6", "6,0,6"] {
            let picture = studio.draw(&format!("{FLAT} {INKED} shadow.size=128 camera.position={position}"));
            assert!(count(&picture, RED) > 2000 && !has_gap(&picture), "from {position}");
        }
    }
}

/// The outline's width along a ray from the middle: the sum of its coverage.
fn width_along(picture: &RgbImage, degrees: f64) -> f64 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let (centre_x, centre_y) = (f64::from(picture.width()) / 2.0, f64::from(picture.height()) / 2.0);
    let step = |step: u32| {
        picture[((centre_x + cos * f64::from(step) / 16.0) as u32, (centre_y + sin * f64::from(step) / 16.0) as u32)][0]
    };
    (0..8 * (picture.height() - 2)).map(|at| 1.0 - linear(step(at))).sum::<f64>() / 16.0
}

#[track_caller]
fn assert_width(studio: &mut Studio, settings: &str, width: f64) {
    let picture = studio.draw(&format!("{FLAT} {INKED} {settings} outline.width={width}"));
    let errors = (0..360).step_by(25).map(|degrees| (width_along(&picture, degrees.into()) - width).abs());
    let worst = errors.fold(0.0, f64::max);
    println!("outline error: {worst:.2} of {width} with {settings}");
    assert!(worst <= 0.75, "off by {worst:.2} of {width} with {settings}");
}

#[test]
fn its_width_holds_at_any_scale_and_field_of_view() {
    for scale in [0.001f64, 1.0, -1.0, 1000.0] {
        let mut studio =
            Studio::new(Model::sphere(48, 1.0).with("nodes/0/scale", json!([scale, scale.abs(), scale.abs()])).scene());
        for (fov, width) in [(10.0f64, 2.0), (35.0, 6.0), (90.0, 2.0), (90.0, 6.0)] {
            let distance = scale.abs() / (0.7 * (fov / 2.0).to_radians().tan()).atan().sin();
            let view =
                format!("size=360x200 msaa=4 camera.fov={fov} camera.position=0,0,{distance} camera.target=0,0,0");
            for method in METHODS {
                assert_width(&mut studio, &format!("{view} outline.method={method}"), width);
            }
        }
    }
}

#[test]
fn a_screen_space_outline_holds_its_width_up_to_64_pixels() {
    let mut studio = Studio::new(Model::sphere(48, 1.0).scene());
    for (method, samples, width) in [
        ("flood", 4, 1.0),
        ("flood", 1, 5.0),
        ("flood", 4, 15.5),
        ("flood", 4, 33.0),
        ("flood", 4, 64.0),
        ("edges", 4, 20.0),
    ] {
        let view = format!("{HEAD_ON} camera.fov=3.5 size=220x220 msaa={samples} outline.method={method}");
        assert_width(&mut studio, &view, width);
    }
}

#[test]
fn screen_space_outlines_surround_a_sheet_with_smooth_edges_in_each_materials_colour() {
    for method in &METHODS[1..] {
        let tilted = Model::square().with("nodes/0/rotation", json!([0, 0, 0.1305, 0.9914]));
        let own = "materials.paint.outline.color=#0000ff msaa=4";
        let tilted = tilted.with("materials/0/name", json!("paint")).scene();
        let picture = head_on(tilted, &format!("{INKED} {own} outline.method={method}"));
        let is_partly_inked = |[red, _, blue]: [u8; 3]| blue == 255 && (1..255).contains(&red);
        let blended = picture.pixels().filter(|pixel| is_partly_inked(pixel.0)).count();
        assert!(!has_gap(&picture) && count(&picture, BLUE) > 700 && blended > 200, "{method}: {blended}");
    }
}

#[test]
fn screen_space_outlines_leave_alone_the_line_where_a_floor_meets_a_wall() {
    let floor = json!({ "mesh": 0, "translation": [0, -9, 9], "rotation": [-0.5f64.sqrt(), 0, 0, 0.5f64.sqrt()], "scale": [9, 9, 9] });
    let mut studio = Studio::new(Model::square().with_nodes(json!([{ "mesh": 0, "scale": [9, 9, 9] }, floor])).scene());
    for view in ["camera.position=2,-6,12", "camera.position=-3,-7,9 msaa=4"] {
        let picture =
            studio.draw(&format!("{FLAT} {INKED} {view} camera.target=0,-9,0 outline.method=edges outline.creases=0"));
        assert_eq!(count(&picture, RED), 128 * 128, "{view}");
    }
}

#[test]
fn it_does_not_paint_over_sheets() {
    let from_above = "camera.position=0,100,1";
    for (double_sided, inside) in [(true, RED), (false, WHITE)] {
        // A tube-like bowl, seen from above: through a one-sided one there is only paper.
        let bowl = Model::sphere(24, 0.7).with("materials/0/doubleSided", json!(double_sided));
        let picture = head_on(bowl.scene(), &format!("{INKED} {from_above}"));
        assert!([-0.4, 0.0, 0.4].iter().all(|&x| at(&picture, x, 0.2) == inside) && count(&picture, BLACK) > 500);
        let sheet = Model::square().with("materials/0/doubleSided", json!(double_sided));
        let [bare, bordered] =
            [0, 40].map(|it| head_on(sheet.scene(), &format!("{INKED} camera.position=0,0,-100 outline.creases={it}")));
        assert_eq!((count(&bare, BLACK), count(&bordered, RED)), (0, count(&bare, RED)));
        assert_eq!(count(&bordered, BLACK) > 0, double_sided);
    }
}

#[test]
fn it_follows_a_cut_out() {
    let top_only = image::RgbaImage::from_fn(1, 16, |_, y| image::Rgba([255, 255, 255, if y < 8 { 255 } else { 0 }]));
    let mut ball =
        Model::sphere(24, 1.0).with("textures", json!([{ "source": 0 }])).with("materials/0/alphaMode", json!("MASK"));
    ball.attribute(
        "TEXCOORD_0",
        "VEC2",
        &(0..49 * 25).flat_map(|at| [0.5, 0.95 - 0.9 * (at / 49) as f32 / 24.0]).collect::<Vec<_>>(),
    );
    let ball = ball.with("images", json!([{ "uri": data_uri(&encoded(top_only, image::ImageFormat::Png)) }]));
    let ball = ball.with("materials/0/pbrMetallicRoughness/baseColorTexture", json!({ "index": 0 }));
    for method in METHODS {
        let picture = head_on(ball.scene(), &format!("{INKED} outline.method={method}"));
        // Only the picture shows where the cut runs.
        let along_the_cut = if method == "hull" { WHITE } else { BLACK };
        let column = [1.06, 0.5, -0.06, -0.5, -1.06].map(|y| at(&picture, 0.0, y));
        assert_eq!(column, [BLACK, RED, along_the_cut, WHITE, WHITE], "{method}");
    }
}

#[test]
fn an_artists_hull_is_drawn_as_it_is_in_place_of_the_generated_one() {
    let nodes = json!([{ "mesh": 0 }, { "mesh": 0, "name": "Box_InkHull.001", "scale": [1.5, 1.001, 1.1] }]);
    let picture = head_on(Model::cube().with_nodes(nodes).scene(), INKED);
    assert_eq!(
        [at(&picture, 0.0, 0.0), at(&picture, 1.4, 0.0), at(&picture, 1.56, 0.0), at(&picture, 0.0, 1.08)],
        [RED, BLACK, WHITE, WHITE]
    );
}

#[test]
fn it_slips_right_and_down() {
    for method in METHODS {
        let picture = head_on(Model::cube().scene(), &format!("{INKED} outline.slip=8,8 outline.method={method}"));
        let places = [(1.3, 0.0), (0.0, -1.3), (-1.08, 0.0), (0.9, -0.9)];
        assert_eq!(places.map(|(x, y)| at(&picture, x, y)), [BLACK, BLACK, WHITE, RED], "{method}");
    }
}
