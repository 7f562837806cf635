//! Shadows: where they fall, and that they fall nowhere else.

use crate::support::model::{Model, data_uri};
use crate::support::pixels::{BLACK, RED, WHITE, at, count, encoded};
use crate::support::{FLAT, Studio};
use serde_json::json;

/// Shade is black, and light leaves colours as they are.
pub const STARK: &str = "style=cel ambient=0 highlight=0 rim_color=#000000 cutoff=0.15,0.15 shadow.size=1024";

fn from_above(scale: f32) -> String {
    format!("{FLAT} {STARK} camera.position=0,{},0 camera.target=0,0,0 camera.fov=2.2915", 100.0 * scale)
}

#[test]
fn a_shadow_touches_its_caster_and_leaves_lit_faces_clean_at_any_scale() {
    for scale in [0.001, 1.0, 1000.0] {
        let half = 0.5 * scale;
        let block =
            Model::cube().with_nodes(json!([{ "mesh": 0, "scale": [half, half, half], "translation": [0, half, 0] }]));
        let picture = Studio::new(block.scene()).draw(&format!("{} light.direction=-1,1,0", from_above(scale)));
        assert_eq!(
            [0.0, 0.53, 1.45, 1.56, -0.6].map(|x| at(&picture, x, 0.0)),
            [RED, BLACK, BLACK, WHITE, WHITE],
            "at scale {scale}"
        );
        assert_eq!(count(&picture, RED), 32 * 32, "acne at scale {scale}");
    }
}

#[test]
fn a_lone_sphere_does_not_shadow_its_lit_side() {
    for scale in [0.001, 1000.0] {
        let mut studio =
            Studio::new(Model::sphere(32, 1.0).with("nodes/0/scale", json!([scale, scale, scale])).scene());
        let [with, without] =
            [2048, 0].map(|size| studio.draw(&format!("{FLAT} {STARK} size=256x256 ground=false shadow.size={size}")));
        assert_eq!(with, without);
    }
}

#[test]
fn a_cut_out_casts_a_cut_out_shadow_from_out_of_view() {
    let left_only = image::RgbaImage::from_fn(16, 1, |x, _| image::Rgba([255, 0, 0, if x < 8 { 255 } else { 0 }]));
    let sheet = Model::textured(&data_uri(&encoded(left_only, image::ImageFormat::Png)))
        .with("materials/0/alphaMode", json!("MASK"));
    let flat = [-1, 0, 0, 1];
    let nodes = json!([{ "mesh": 0, "rotation": flat, "translation": [0, 5, 5] }, { "mesh": 0, "rotation": flat, "translation": [0, 0, -4] }]);
    let picture =
        Studio::new(sheet.with_nodes(nodes).scene()).draw(&format!("{} light.direction=0,1,1", from_above(1.0)));
    assert_eq!([at(&picture, -0.5, 0.0), at(&picture, 0.5, 0.0)], [BLACK, WHITE]);
}

#[test]
fn a_modelled_outline_is_drawn_but_casts_no_shadow_and_gets_no_outline() {
    let triangles = |color: [f32; 4]| {
        let mut studio = Studio::new(Model::cube().inside_out().colored(color).scene());
        let look = studio.look("size=64x64 ground=false");
        let frame = studio.0.draw(&look, inkpass::Probe::Passes).unwrap();
        ["shadow", "main", "outline"].map(|name| frame.passes.iter().any(|it| it.name == name && it.triangles > 0))
    };
    assert_eq!(triangles([0.01, 0.01, 0.01, 1.0]), [false, true, false]);
    assert_eq!(triangles([0.5, 0.01, 0.01, 1.0]), [true; 3]);
}

#[test]
fn a_modelled_outline_takes_no_light() {
    let mut studio = Studio::new(Model::sphere(16, 1.0).inside_out().colored([0.02, 0.02, 0.02, 1.0]).scene());
    let picture = studio.draw("style=cel size=64x64 msaa=1 ground=false paper=#ffffff");
    let ink = picture[(32, 32)];
    assert!(ink.0 != WHITE && picture.pixels().all(|it| *it == ink || it.0 == WHITE));
}
