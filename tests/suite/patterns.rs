//! Pattern spaces, scale, and every style at the ends of its ranges.

use crate::support::model::{Model, data_uri};
use crate::support::pixels::{WHITE, at, count, difference, encoded, linear, mean_of, patches};
use crate::support::{FLAT, Folder, HEAD_ON, Studio, head_on, seeded};
use image::{GenericImageView, ImageFormat, RgbImage};
use inkpass::param::{Kind, Param};
use inkpass::{BuiltIn, Scene, Style};
use proptest::prelude::*;
use serde_json::json;
use std::cell::RefCell;

fn grey_square() -> Model {
    let mut model = Model::square().with("materials/0/pbrMetallicRoughness/baseColorFactor", json!([0.5, 0.5, 0.5, 1]));
    model.attribute("TEXCOORD_0", "VEC2", &[-50., 50., 50., 50., 50., -50., -50., -50.]);
    model
}

#[test]
fn a_plane_in_uv_space_fades_to_its_tone_at_the_horizon() {
    let floor = json!([{ "mesh": 0, "scale": [500, 500, 1], "rotation": [-1, 0, 0, 1] }]);
    let model = grey_square().with_nodes(floor).with("materials/0/extensions", json!({ "KHR_materials_unlit": {} }));
    let view = "size=512x256 camera.position=0,1,0 camera.target=0,1,-1 camera.fov=30";
    let picture =
        Studio::new(model.scene()).draw(&format!("{FLAT} {view} style=mono ink=#000000 grain=0 space=uv uv_size=400"));
    for top in (132..180).step_by(4) {
        for left in (0..488).step_by(8) {
            let [tone, ..] = mean_of(&picture, [left, top], 24, linear);
            assert!((tone - 0.5).abs() < 0.015, "a band of {tone:.3} at {left},{top}");
        }
    }
    let near_row: Vec<u8> = (0..512).map(|x| picture[(x, 250)][0]).collect();
    assert!(
        near_row.iter().any(|&value| value < 60) && near_row.iter().any(|&value| value > 240),
        "the foreground has no dots"
    );
}

#[test]
fn a_strongly_magnified_texture_is_a_smooth_ramp_with_smooth_dots() {
    // Black and white decode exactly on every device, so this shows only the filter's error, a hundred times over.
    let folder = Folder::new();
    let error = "//! use precise_filter\nvec3 style(Surface it, Params params) {
        return vec3(0.5 + 100.0 * (it.color.r - clamp(2.0 * it.uv.x - 0.5, 0.0, 1.0)));\n}";
    let style = folder.write("error.glsl", error);
    let mut studio = Studio::new(Scene::from_image(patches(&[[0; 3], [255; 3]], 1)));
    let [precise, sampled] = [true, false].map(|it| {
        let picture = studio.draw(&format!("style={} size=700x350 precise_filter={it}", style.display()));
        picture.iter().map(|stored| (linear(*stored) - 0.5).abs()).fold(0.0, f64::max)
    });
    assert!(precise < 0.02 && sampled >= precise, "{precise} and {sampled}");
    let magnified = studio.draw("style=mono paper=#ffffff grain=0 cell=20 size=200x100");
    assert!(
        magnified.pixels().filter(|pixel| (60..220).contains(&pixel[0])).count() > 200,
        "rims should be anti-aliased"
    );
}

fn middle(picture: &RgbImage, shift: u32) -> RgbImage {
    picture.view(44 + shift, 44, 40, 40).to_image()
}

#[test]
fn object_space_travels_with_its_object_and_screen_space_does_not() {
    let mut studio = Studio::new(grey_square().animated(0, "translation", "LINEAR", &[0., 0., 0., 2., 0., 0.]).scene());
    for style in ["mono lift=0", "cmyk", "riso", "benday", "halftone light.direction=1,0,0"] {
        let mut draw = |more: &str| studio.draw(&format!("{FLAT} {HEAD_ON} style={style} space=object {more}"));
        let still = middle(&draw("time=0"), 0);
        let object_slid = middle(&draw("time=0.34375"), 11);
        let camera_slid = middle(&draw("time=0 camera.position=-0.34375,0,100 camera.target=-0.34375,0,0"), 11);
        assert!(
            difference(&still, &object_slid, WHITE) < 0.5 && difference(&still, &camera_slid, WHITE) < 0.5,
            "{style}"
        );

        let (fixed, slid) = (middle(&draw("time=0 space=screen"), 0), middle(&draw("time=0.34375 space=screen"), 11));
        assert!(difference(&fixed, &slid, WHITE) > 2.0, "{style} has no pattern to follow");
        // Coming closer keeps the size of the dots, and a twentieth of a pixel changes them little.
        assert!(difference(&still, &middle(&draw("time=0 camera.position=0,0,60"), 0), WHITE) < 0.5, "{style}");
        assert!(difference(&still, &middle(&draw("time=0.0016"), 0), WHITE) < 4.0, "{style} pops");
    }
}

#[test]
fn twice_the_size_at_twice_the_scale_is_the_same_picture() {
    let mut studio = Studio::new(Scene::built_in(BuiltIn::Reference));
    for style in ["halftone", "cmyk", "benday", "riso"] {
        let small = studio.draw(&format!("style={style} size=240x160"));
        let mut halved = |scale: u32| {
            let large = studio.draw(&format!("style={style} size=480x320 scale={scale}"));
            difference(&small, &image::imageops::thumbnail(&large, 240, 160), [246, 239, 223])
        };
        let (scaled, unscaled) = (halved(2), halved(1));
        assert!(scaled < 0.6 * unscaled, "{style}: {scaled} against {unscaled}");
    }
}

#[test]
fn riso_prints_the_entry_that_a_vertex_colour_selects_unless_the_texture_covers_it() {
    let half_blue = image::RgbaImage::from_fn(8, 1, |x, _| image::Rgba([0, 0, 255, if x < 4 { 0 } else { 255 }]));
    let mut model = Model::textured(&data_uri(&encoded(half_blue, ImageFormat::Png)));
    model.attribute("COLOR_0", "VEC3", &[1., 0., 0.].repeat(4));
    let picture = head_on(model.scene(), "style=riso mapping=keyed light_speckle=0 ink_red=#11cc88 ink_blue=#cc2211");
    assert_eq!([at(&picture, -0.5, 0.0), at(&picture, 0.5, 0.0)], [[0x11, 0xcc, 0x88], [0xcc, 0x22, 0x11]]);
}

#[test]
fn riso_prints_a_colour_that_is_one_of_its_inks_in_that_ink_alone() {
    // Two of them have nearly one hue, and two nearly one lightness as well.
    let inks = [[0xf0, 0x50, 0x3c], [0xff, 0xb5, 0x2e], [0xb5, 0x80, 0x3a], [0xf7, 0xb9, 0xa0]];
    let model = Model::showing(image::RgbaImage::from_fn(64, 1, |x, _| {
        image::Pixel::to_rgba(&image::Rgb(inks[x as usize / 16]))
    }));
    let palette = "ink_red=#f0503c ink_yellow=#ffb52e ink_green=#b5803a ink_cyan=#f7b9a0";
    let picture = head_on(model.scene(), &format!("style=riso light_speckle=0 {palette}"));
    for (x, ink) in [-0.75, -0.25, 0.25, 0.75].into_iter().zip(inks) {
        let printed = at(&picture, x, 0.0);
        assert!(printed.iter().zip(ink).all(|(ours, ink)| ours.abs_diff(ink) <= 1), "{printed:?} for {ink:?}");
    }
}

#[test]
fn a_normal_map_bends_the_light_the_way_gltf_says() {
    let tilted = data_uri(&crate::support::pixels::png([218, 218, 128]));
    let model = Model::textured(&tilted).with("materials/0", json!({ "normalTexture": { "index": 0 } }));
    let [right, up, _] = at(&head_on(model.scene(), "show=normals"), 0.0, 0.0);
    assert!(right > 200 && up > 200, "{right} {up}");
}

/// One end of a parameter's range, or somewhere between.
fn value_at(param: &Param, pick: u8) -> String {
    let number = |range: &std::ops::RangeInclusive<f32>| {
        range.start() + (range.end() - range.start()) * [0.0, 1.0, 0.3][usize::from(pick % 3)]
    };
    match &param.kind {
        Kind::Float(range) => number(range).to_string(),
        Kind::Int(range) => number(range).round().to_string(),
        Kind::Vector(length, range) => vec![number(range).to_string(); *length].join(","),
        Kind::Choice(words) => words[usize::from(pick) % words.len()].clone(),
        Kind::Color => ["#000000", "#ffffff", "#e04010"][usize::from(pick % 3)].into(),
        _ => pick.is_multiple_of(2).to_string(),
    }
}

#[test]
fn no_settings_give_nan() {
    // Stored as 8 bits, a NaN would pass for black, so each style is wrapped in one that shows it.
    let folder = Folder::new();
    let studio = RefCell::new(Studio::new(Scene::built_in(BuiltIn::Reference)));
    for name in Style::built_in() {
        let source =
            std::fs::read_to_string(format!("{}/glsl/styles/{name}.glsl", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let check = "vec3 style(Surface surface, Params params) {
            uvec3 exponent = floatBitsToUint(inner(surface, params)) & 0x7F800000u;
            return any(equal(exponent, uvec3(0x7F800000u))) ? vec3(1, 0, 0) : vec3(0, 1, 0);
        }";
        let wrapped = folder.write("wrapped.glsl", source.replace("vec3 style(", "vec3 inner(") + check);
        let params = Style::load(name).unwrap().header.params;
        let draw = |picks: &[u8]| {
            let values: Vec<String> = params
                .iter()
                .zip(picks)
                .map(|(param, pick)| format!("{}={}", param.name, value_at(param, *pick)))
                .collect();
            let picture = studio.borrow_mut().draw(&format!(
                "{FLAT} shadow.size=64 ground=false style={} {}",
                wrapped.display(),
                values.join(" ")
            ));
            assert!(count(&picture, [255, 0, 0]) == 0 && count(&picture, [0, 255, 0]) > 1000, "{name} {values:?}");
        };
        draw(&[0; 64]);
        draw(&[1; 64]);
        proptest!(seeded(4), |(picks in prop::collection::vec(any::<u8>(), 64))| draw(&picks));
    }
}
