//! Form in the shade, roofs and skies, and a file's own lights.

use crate::support::model::{Model, data_uri};
use crate::support::pixels::{RED, at, count, linear, mean_of, png};
use crate::support::{FLAT, Studio, head_on};
use inkpass::Style;
use serde_json::{Value, json};

const PLAIN: &str = "style=cel rim_intensity=-10 highlight=0 shadow.size=256 ground=false";
const WHITE: [f32; 4] = [1.0; 4];

fn lit_by(model: Model, lights: &[(Value, Value)]) -> Model {
    let mut nodes = model.json["nodes"].as_array().unwrap().clone();
    for (index, (_, node)) in lights.iter().enumerate() {
        nodes.push(node.clone());
        nodes.last_mut().unwrap()["extensions"] = json!({ "KHR_lights_punctual": { "light": index } });
    }
    let all: Vec<&Value> = lights.iter().map(|(light, _)| light).collect();
    model.with_nodes(nodes.into()).with("extensions/KHR_lights_punctual/lights", json!(all))
}

#[test]
fn a_rooms_floor_walls_and_ceiling_differ_in_tone_in_every_style() {
    let mut studio = Studio::new(Model::cube().inside_out().colored([0.8, 0.8, 0.8, 1.0]).scene());
    for style in Style::built_in().filter(|style| *style != "unlit") {
        for light in ["auto", "0,0.1,-1"] {
            let view = "size=240x240 camera.position=0,0,0.9 camera.target=0,0,0 camera.fov=115";
            let picture = studio.draw(&format!("{FLAT} {view} style={style} shadow.size=256 light.direction={light}"));
            let tone = |corner| mean_of(&picture, corner, 48, linear)[1];
            let [back, floor, ceiling, left, right] = [[96, 96], [96, 190], [96, 2], [2, 96], [190, 96]].map(tone);
            for (a, b) in [(back, floor), (back, left), (back, right), (floor, left), (floor, right), (ceiling, back)] {
                assert!((a - b).abs() > 0.02, "{style}, {light}: {:?}", [back, floor, ceiling, left, right]);
            }
        }
    }
}

#[test]
fn neither_a_roof_nor_a_sky_shades_what_is_under_it() {
    let unlit = |model: Model| model.with("materials/0/extensions/KHR_materials_unlit", json!({}));
    let two_sided = |model: Model| model.with("materials/0/doubleSided", json!(true));
    for (name, cover, place) in [
        ("a room", Model::cube().inside_out(), json!({ "scale": [9, 3, 9] })),
        ("a two-sided room", two_sided(Model::cube()), json!({ "scale": [9, 3, 9] })),
        ("a slab", Model::cube(), json!({ "scale": [12, 0.8, 12], "translation": [0, 4, 0] })),
        ("a dome", unlit(two_sided(Model::sphere(8, 1.0))), json!({ "scale": [50, 50, 50] })),
    ] {
        let nodes = json!([{ "mesh": 0 }, place]);
        let model = Model::sphere(16, 1.0).and(cover.colored(WHITE)).with_nodes(nodes).with("nodes/1/mesh", json!(1));
        let picture =
            Studio::new(model.scene()).draw(&format!("{FLAT} {PLAIN} camera.position=0,1,5 camera.target=0,0,0"));
        assert!(picture[(64, 50)][0] > 240, "under {name}: {:?}", picture[(64, 50)]);
    }
}

#[test]
fn the_camera_frames_what_is_inside_a_dome() {
    let nodes = json!([{ "mesh": 0 }, { "mesh": 1, "scale": [80, 80, 80] }]);
    let domed = Model::cube().and(Model::sphere(8, 1.0).inside_out().colored(WHITE)).with_nodes(nodes);
    let [alone, domed] = [Model::cube(), domed].map(|it| count(&Studio::new(it.scene()).draw(FLAT), RED));
    assert!(alone > 4000 && alone == domed, "{alone} and {domed}");
}

#[test]
fn gentle_terrain_has_both_light_and_shade() {
    let point = |at: u32| {
        let (x, z) = ((at % 40) as f32, (at / 40) as f32);
        [x, 0.3 * (0.5 * x).sin() * (0.4 * z).cos(), z]
    };
    let indices: Vec<u32> =
        (0..39 * 40).filter(|at| at % 40 < 39).flat_map(|at| [at, at + 40, at + 41, at, at + 41, at + 1]).collect();
    let terrain = Model::of(&(0..1600).flat_map(point).collect::<Vec<_>>(), &indices);
    let picture = Studio::new(terrain.scene()).draw(&format!("{FLAT} {PLAIN}"));
    let land: Vec<u8> = picture.pixels().filter(|it| it[1] < 50).map(|it| it[0]).collect();
    let lit = land.iter().filter(|&&red| red > 240).count() as f64 / land.len() as f64;
    assert!((0.2..0.8).contains(&lit), "{lit}");
}

#[test]
fn lights_are_summed_and_one_that_is_off_is_not_chosen() {
    let half = std::f64::consts::FRAC_1_SQRT_2;
    let sun = |intensity: f32, color: [u8; 3]| json!({ "type": "directional", "intensity": intensity, "color": color });
    let [from_left, from_right] = [-half, half].map(|y| json!({ "rotation": [0, y, 0, half] }));
    let sides = |lights: &[(Value, Value)]| {
        let picture = head_on(lit_by(Model::sphere(24, 1.0).colored(WHITE), lights).scene(), PLAIN);
        [-0.7, 0.7].map(|x| at(&picture, x, 0.0).map(|channel| channel > 240))
    };
    assert_eq!(
        sides(&[(sun(0.0, [1; 3]), from_left.clone()), (sun(2.0, [1; 3]), from_right.clone())]),
        [[false; 3], [true; 3]]
    );
    assert_eq!(
        sides(&[(sun(900.0, [1, 0, 0]), from_left), (sun(700.0, [0, 0, 1]), from_right)]),
        [[true, false, false], [false, false, true]]
    );
}

#[test]
fn a_spot_lights_its_cone_and_a_point_its_range() {
    let spot = json!({ "type": "spot", "intensity": 5, "spot": { "innerConeAngle": 0.4, "outerConeAngle": 0.45 } });
    let point = json!({ "type": "point", "intensity": 5, "range": 1.6 });
    for pipeline in ["forward", "deferred"] {
        for light in [&spot, &point] {
            let wall = Model::square().with("nodes/0/scale", json!([2, 2, 2]));
            let scene = lit_by(wall, &[(light.clone(), json!({ "translation": [1, 0, 1] }))]).scene();
            let picture = head_on(scene, &format!("{PLAIN} pipeline={pipeline}"));
            assert_eq!([1.0, -0.6].map(|x| at(&picture, x, 0.0)[0] > 240), [true, false], "{light}");
        }
    }
}

#[test]
fn an_occlusion_map_darkens_the_shade_beside_any_normal_map() {
    let normal_maps = [
        json!(null),
        json!({ "index": 1 }),
        json!({ "index": 1, "extensions": { "KHR_texture_transform": { "scale": [3, 3] } } }),
    ];
    for normal_map in normal_maps {
        let [open, closed] = [255, 0].map(|openness| {
            let model = Model::textured(&data_uri(&png([openness, 9, 9])))
                .with(
                    "images",
                    json!([{ "uri": data_uri(&png([openness, 9, 9])) }, { "uri": data_uri(&png([128, 128, 255])) }]),
                )
                .with("textures", json!([{ "source": 0 }, { "source": 1 }]))
                .with("materials/0", json!({ "occlusionTexture": { "index": 0 }, "normalTexture": normal_map }));
            let mut studio = Studio::new(model.scene());
            assert_eq!(count(&studio.draw(FLAT), [255; 3]), 128 * 128, "unlit shows only the base colour");
            linear(studio.draw(&format!("{FLAT} {PLAIN} light.direction=0,0,-1"))[(64, 64)][2])
        });
        assert!((closed / open - 0.5).abs() < 0.03, "{closed} and {open} with {normal_map}");
    }
}
