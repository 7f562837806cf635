//! The outline's width, and where it must and must not be.

use crate::support::model::{Model, data_uri};
use crate::support::pixels::{BLACK, RED, WHITE, at, count, encoded, linear};
use crate::support::{FLAT, Studio, head_on};
use image::RgbImage;
use serde_json::json;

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
    (0..16 * 99).map(|at| 1.0 - linear(step(at))).sum::<f64>() / 16.0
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
            let picture = studio.draw(&format!("{FLAT} {INKED} {view} outline.width={width}"));
            for degrees in (0..360).step_by(25) {
                let measured = width_along(&picture, degrees.into());
                println!("outline error: {:.2}", (measured - width).abs());
                assert!((measured - width).abs() <= 0.75, "{measured:.2} for {width} at scale {scale}, fov {fov}");
            }
        }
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
        assert_eq!(count(&head_on(sheet.scene(), &format!("{INKED} camera.position=0,0,-100")), BLACK), 0);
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
    let picture =
        head_on(ball.with("materials/0/pbrMetallicRoughness/baseColorTexture", json!({ "index": 0 })).scene(), INKED);
    assert_eq!(
        [at(&picture, 0.0, 1.06), at(&picture, 0.0, 0.5), at(&picture, 0.0, -0.5), at(&picture, 0.0, -1.06)],
        [BLACK, RED, WHITE, WHITE]
    );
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
    let picture = head_on(Model::cube().scene(), &format!("{INKED} outline.slip=8,8"));
    assert_eq!(
        [at(&picture, 1.3, 0.0), at(&picture, 0.0, -1.3), at(&picture, -1.08, 0.0), at(&picture, 0.9, -0.9)],
        [BLACK, BLACK, WHITE, RED]
    );
}
