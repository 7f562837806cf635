//! Glass, gloss, blending, cut-outs, decals and toon materials.

use crate::support::model::{Model, data_uri};
use crate::support::pixels::{BLACK, BLUE, GREEN, RED, WHITE, at, count, linear, mean_of, png};
use crate::support::{FLAT, Studio, head_on};
use image::{Rgba, RgbaImage};
use serde_json::json;

#[test]
fn transmission_is_see_through_where_its_map_says() {
    let nodes = json!([{ "mesh": 0, "translation": [0, 0, 1] }, { "mesh": 1 }]);
    for (map, is_clear) in [(None, true), (Some(255), true), (Some(0), false)] {
        let transmission =
            json!({ "transmissionFactor": 1, "transmissionTexture": map.map(|_| json!({ "index": 0 })) });
        let glass = Model::textured(&data_uri(&png([map.unwrap_or(0); 3])))
            .with("materials/0", json!({ "extensions": { "KHR_materials_transmission": transmission } }));
        let [red, green, _] = at(&head_on(glass.and(Model::square()).with_nodes(nodes.clone()).scene(), ""), 0.0, 0.0);
        assert_eq!(red - green > 100, is_clear, "{map:?}");
    }
}

#[test]
fn metals_and_velvet_keep_the_colour_of_their_gloss() {
    let map = json!({ "index": 0 });
    for (name, extension) in [
        ("pbrSpecularGlossiness", json!({ "diffuseFactor": [0, 0, 0, 1], "specularFactor": [0, 1, 0] })),
        ("pbrSpecularGlossiness", json!({ "diffuseFactor": [0, 0, 0, 1], "specularGlossinessTexture": map })),
        ("pbrSpecularGlossiness", json!({ "diffuseTexture": map })),
        ("sheen", json!({ "sheenColorFactor": [0, 1, 0] })),
        ("sheen", json!({ "sheenColorFactor": [1, 1, 1], "sheenColorTexture": map })),
    ] {
        let model = Model::textured(&data_uri(&png(GREEN)))
            .with("materials/0", json!({ "extensions": { format!("KHR_materials_{name}"): extension } }));
        assert_eq!(at(&head_on(model.colored([0.0, 0.0, 0.0, 1.0]).scene(), ""), 0.0, 0.0), GREEN, "{extension}");
    }
}

/// Two blended squares in one mesh, the nearer first. It is red and the other blue.
fn two_cards(alpha: f32) -> Model {
    let square = |z: f32| [-1., -1., z, 1., -1., z, 1., 1., z, -1., 1., z];
    let mut cards = Model::of(&[square(0.5), square(0.0)].concat(), &[0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7]);
    cards.attribute("COLOR_0", "VEC4", &[[1., 0., 0., alpha].repeat(4), [0., 0., 1., alpha].repeat(4)].concat());
    cards.colored([1.0; 4]).with("materials/0/alphaMode", json!("BLEND"))
}

#[test]
fn blended_faces_sort_within_a_mesh() {
    for optimize in ["full", "off"] {
        let [red, _, blue] =
            at(&head_on(two_cards(0.6).scene(), &format!("optimize={optimize}")), 0.3, 0.0).map(linear);
        assert!((red - 0.76).abs() < 0.01 && (blue - 0.4).abs() < 0.01, "{red} and {blue}");
    }
}

#[test]
fn a_solid_marked_blend_hides_its_inside_and_has_an_outline() {
    let one_clear_texel = RgbaImage::from_fn(8, 8, |x, y| Rgba([255, 0, 0, if x + y == 0 { 0 } else { 255 }]));
    let textured = Model::showing(one_clear_texel).json;
    let mut body = ["images", "textures", "materials"]
        .iter()
        .fold(Model::sphere(12, 1.0), |it, key| it.with(key, textured[key].clone()));
    body.attribute("TEXCOORD_0", "VEC2", &[0.5; 2 * 25 * 13]);
    let inside = Model::cube().colored([0.0, 0.0, 1.0, 0.9]).with("materials/0/alphaMode", json!("BLEND"));
    let nodes = json!([{ "mesh": 0 }, { "mesh": 1, "scale": [0.2, 0.2, 0.2], "translation": [0, 0, 0.5] }]);
    let scene = body.with("materials/0/alphaMode", json!("BLEND")).and(inside).with_nodes(nodes).scene();
    let picture = head_on(scene, "outline.width=4 outline.color=#000000");
    assert_eq!([0.0, 1.05].map(|x| at(&picture, x, 0.0)), [RED, BLACK]);
}

#[test]
fn a_minified_fence_keeps_its_share_of_the_picture_and_a_veil_stays_cut() {
    let fence = RgbaImage::from_fn(1024, 1024, |x, _| Rgba([0, 0, 0, 255 * u8::from(x % 8 < 2)]));
    let veil = RgbaImage::from_pixel(1024, 1024, Rgba([0, 0, 0, 64]));
    for (image, covered) in [(fence, 0.25), (veil, 0.0)] {
        let model = Model::showing(image).with("materials/0/alphaMode", json!("MASK"));
        for samples in [1, 4] {
            let bare = mean_of(&head_on(model.scene(), &format!("msaa={samples}")), [36, 36], 56, linear)[0];
            assert!((1.0 - bare - covered).abs() < 0.02, "{bare} at {samples}");
        }
    }
}

#[test]
fn a_decal_on_a_wall_does_not_stripe() {
    let turn = [0.0, 0.0, 0.1305, 0.9914];
    for (mode, alpha, settings) in
        [("OPAQUE", 1.0, ""), ("OPAQUE", 1.0, "prepass=on"), ("MASK", 0.9, "pipeline=deferred"), ("BLEND", 0.9999, "")]
    {
        let decal = Model::square().colored([0.0, 0.0, 1.0, alpha]).with("materials/0/alphaMode", json!(mode));
        let blue = [1.0, 1.01].map(|z| {
            let nodes = json!([{ "mesh": 0, "scale": [0.6, 0.6, 1], "rotation": turn, "translation": [0, 0, z] }, { "mesh": 1 }]);
            let scene = decal.clone().and(Model::cube()).with_nodes(nodes).scene();
            count(&Studio::new(scene).draw(&format!("{FLAT} camera.position=5,2,6 {settings}")), BLUE)
        });
        assert!(blue[0] > 1000 && blue[0].abs_diff(blue[1]) < 30, "{mode} {settings}: {blue:?}");
    }
}

#[test]
fn a_vrm_0_figure_faces_the_camera() {
    let nodes = json!([{ "mesh": 0, "translation": [0, 0, -0.1], "scale": [1, 1, 0.1] }, { "mesh": 1, "translation": [0, 0, 0.1], "scale": [1, 1, 0.1] }]);
    let figure = Model::cube().and(Model::cube().colored([0.0, 0.0, 1.0, 1.0])).with_nodes(nodes);
    let [plain, vrm] = [figure.clone(), figure.with("extensions/VRM", json!({}))]
        .map(|it| Studio::new(it.scene()).draw(FLAT)[(64, 64)].0);
    assert_eq!([plain, vrm], [BLUE, RED]);
}

#[test]
fn mtoon_is_lit_with_its_shade_colour_and_outline_width() {
    let newer =
        json!({ "shadeColorFactor": [0, 0, 0.5], "outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 0.25 });
    let older = json!({
        "shader": "VRM/MToon", "vectorProperties": { "_ShadeColor": [0, 0, 0.735, 1] },
        "floatProperties": { "_OutlineWidthMode": 2, "_OutlineWidth": 12.5 },
    });
    for (path, toon) in
        [("materials/0/extensions/VRMC_materials_mtoon", newer), ("extensions/VRM/materialProperties", json!([older]))]
    {
        let ball =
            Model::sphere(24, 1.0).with("materials/0/extensions/KHR_materials_unlit", json!({})).with(path, toon);
        let lit = "style=cel rim_intensity=-10 highlight=0 light.direction=1,0,0 outline.width=2 outline.color=#000000";
        let picture = head_on(ball.scene(), lit);
        assert_eq!([0.6, 1.2, 1.3].map(|x| at(&picture, x, 0.0)), [RED, BLACK, WHITE], "{path}");
        assert!(matches!(at(&picture, -0.6, 0.0), [..10, ..10, 140..=210]), "{path}: {:?}", at(&picture, -0.6, 0.0));
    }
}

#[test]
fn anisotropic_filtering_keeps_a_slanted_floor_sharp() {
    let planks = RgbaImage::from_fn(256, 256, |x, _| Rgba([if x % 16 < 8 { 0 } else { 255 }, 0, 0, 255]));
    let mut studio = Studio::new(Model::showing(planks).scene());
    let [blurred, sharp] = [1, 16].map(|anisotropy| {
        let picture = studio.draw(&format!("{FLAT} camera.position=0,-4,0.35 anisotropy={anisotropy}"));
        let reds = || (40..88).map(|x| picture[(x, 64)][0]);
        reds().max().unwrap() - reds().min().unwrap()
    });
    assert!(blurred < 60 && sharp > 150, "{blurred} and {sharp}");
}
