//! glTF features, and faults that other viewers shipped.

use crate::support::model::{Model, SQUARE, data_uri};
use crate::support::pixels::{BLUE, GREEN, RED, WHITE, at, count, encoded, patches, png};
use crate::support::{FLAT, Folder, Studio, head_on};
use bytemuck::cast_slice;
use image::ImageFormat;
use inkpass::Scene;
use serde_json::json;

#[track_caller]
fn assert_is_the_square(model: &Model) {
    assert_eq!(count(&head_on(model.scene(), ""), RED), 64 * 64);
}

#[test]
fn mirrored_parts_stay() {
    assert_is_the_square(&Model::square().with("nodes/0/scale", json!([-1, 1, 1])));
    let twice = json!([{ "children": [1], "scale": [1, -1, 1] }, { "mesh": 0, "scale": [-1, 1, 1] }]);
    assert_is_the_square(&Model::square().with("nodes", twice));
}

#[test]
fn backs_show_only_if_double_sided() {
    let turned = Model::square().with("nodes/0/rotation", json!([0, 1, 0, 0]));
    assert_eq!(count(&head_on(turned.scene(), ""), RED), 0);
    assert_is_the_square(&turned.with("materials/0/doubleSided", json!(true)));
}

#[test]
fn strips_and_fans_face_the_front_and_lines_and_points_are_drawn() {
    let with_mode =
        |mode: u32, indices: &[u32]| Model::of(&SQUARE, indices).with("meshes/0/primitives/0/mode", json!(mode));
    assert_is_the_square(&with_mode(5, &[0, 1, 3, 2]));
    assert_is_the_square(&with_mode(6, &[0, 1, 2, 3]));
    let inked = |mode| count(&head_on(with_mode(mode, &[0, 1, 2, 3]).scene(), ""), RED);
    assert_eq!([1, 3, 2].map(|mode| (inked(mode) + 32) / 64), [2, 3, 4]);
    assert!((4..=16).contains(&inked(0)));
}

#[test]
fn a_sparse_accessor_with_no_view_starts_from_zero() {
    let mut model = Model::of(&[9.0; 12], &[0, 1, 2, 0, 2, 3]).with("nodes/0/translation", json!([-1, -1, 0]));
    let (indices, values) = (model.view(&[1, 2, 3]), model.view(cast_slice(&[2f32, 0., 0., 2., 2., 0., 0., 2., 0.])));
    let sparse = json!({ "count": 3, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values } });
    assert_is_the_square(
        &model.with("accessors/0", json!({ "componentType": 5126, "type": "VEC3", "count": 4, "sparse": sparse })),
    );
}

#[test]
fn quantized_interleaved_and_meshopt_positions() {
    let padded: Vec<[i16; 4]> =
        SQUARE.chunks(3).map(|it| [it[0], it[1], it[2], 0.7].map(|number| (number * 32767.0) as i16)).collect();
    let mut model =
        Model::square().with("extensionsRequired", json!(["KHR_mesh_quantization", "EXT_meshopt_compression"]));
    let view = model.view(cast_slice(&padded));
    model.json["bufferViews"][view]["byteStride"] = 8.into();
    let mut model = model.with(
        "accessors/0",
        json!({ "bufferView": view, "componentType": 5122, "normalized": true, "type": "VEC3", "count": 4 }),
    );
    assert_is_the_square(&model);

    let packed = model.view(&meshopt::encode_vertex_buffer(&padded).unwrap());
    let mut packing = model.json["bufferViews"][packed].clone();
    (packing["mode"], packing["count"], packing["byteStride"]) = ("ATTRIBUTES".into(), 4.into(), 8.into());
    model.json["bufferViews"][view] =
        json!({ "buffer": 0, "byteLength": 32, "byteStride": 8, "extensions": { "EXT_meshopt_compression": packing } });
    assert_is_the_square(&model);
}

#[test]
fn textures_are_found_however_their_path_is_written() {
    let folder = Folder::new();
    folder.write("maps/my leaf.png", png(GREEN));
    folder.write("beside.png", png(GREEN));
    for uri in [
        "maps/my%20leaf.png",
        "maps/my leaf.png",
        "maps\\my leaf.png",
        "Maps/My Leaf.PNG",
        "C:\\Users\\art\\beside.png",
    ] {
        assert_eq!(at(&head_on(folder.load("m.gltf", Model::textured(uri).text()), ""), 0.0, 0.0), GREEN, "{uri}");
    }
}

#[test]
fn a_missing_or_remote_texture_is_named_and_the_model_is_drawn_without_it() {
    for (uri, cause) in [("gone.png", "no such file"), ("https://example.invalid/a.png", "only local files")] {
        let scene = Model::textured(uri).scene();
        assert!(scene.notes[0].contains(uri) && scene.notes[0].contains(cause), "{:?}", scene.notes);
        assert_eq!(count(&head_on(scene, "paper=#000000"), WHITE), 64 * 64);
    }
}

#[test]
fn webp_needs_no_fallback_source() {
    let model = Model::textured(&data_uri(&encoded(patches(&[GREEN], 2), ImageFormat::WebP)))
        .with("textures/0", json!({ "extensions": { "EXT_texture_webp": { "source": 0 } } }))
        .with("extensionsRequired", json!(["EXT_texture_webp"]));
    assert_eq!(at(&head_on(model.scene(), ""), 0.0, 0.0), GREEN);
}

#[test]
fn texture_transforms_second_uvs_and_wrapping() {
    let two_tone = Model::textured(&data_uri(&encoded(patches(&[GREEN, BLUE], 8), ImageFormat::Png)));
    let sides = |model: Model| [-0.5, 0.5].map(|x| at(&head_on(model.scene(), ""), x, 0.0));
    let reference = "materials/0/pbrMetallicRoughness/baseColorTexture";
    let shifted =
        two_tone.clone().with(&format!("{reference}/extensions/KHR_texture_transform/offset"), json!([0.5, 0]));
    assert_eq!(sides(shifted.clone()), [BLUE, GREEN]);
    assert_eq!(
        sides(shifted.with("samplers", json!([{ "wrapS": 33071 }])).with("textures/0/sampler", json!(0))),
        [BLUE, BLUE]
    );
    let mut second = two_tone.with(&format!("{reference}/texCoord"), json!(1));
    second.attribute("TEXCOORD_1", "VEC2", &[1., 0., 0., 0., 0., 0., 1., 0.]);
    assert_eq!(sides(second), [BLUE, GREEN]);
}

#[test]
fn blending_emission_and_specular_glossiness() {
    let middle = |material| at(&head_on(Model::square().with("materials/0", material).scene(), ""), 0.3, 0.0);
    let [red, green, _] =
        middle(json!({ "alphaMode": "BLEND", "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 0.5] } }));
    assert!(red == 255 && green.abs_diff(188) <= 1);
    assert_eq!(
        middle(json!({ "emissiveFactor": [0, 1, 0], "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 0, 1] } })),
        GREEN
    );
    assert_eq!(
        middle(json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": { "diffuseFactor": [0, 0, 1, 1] } } })),
        BLUE
    );
}

#[test]
fn instances_scenes_and_cameras() {
    let mut model = Model::square();
    let attributes = json!({ "TRANSLATION": model.floats("VEC3", &[-1.5, 0., 0., 1.5, 0., 0., 0., 9., 0.]) });
    let nodes = json!([{ "mesh": 0, "extensions": { "EXT_mesh_gpu_instancing": { "attributes": attributes } } }, { "camera": 0, "translation": [1.5, 0, 5] }, { "mesh": 0 }]);
    let model = (model.with("nodes", nodes).with("scenes", json!([{ "nodes": [2], "name": "lone" }, { "nodes": [0, 1] }, {}])).with("scene", json!(1)))
        .with("cameras", json!([{ "name": "front", "type": "orthographic", "orthographic": { "xmag": 2, "ymag": 2, "znear": 0, "zfar": 9 } }]));
    assert_eq!(model.scene().info().triangles, 6);
    assert_eq!(count(&Studio::new(model.scene()).draw(&format!("{FLAT} camera.name=front")), RED), 64 * 64);
    let folder = Folder::new();
    assert_eq!(Scene::load_scene(&folder.write("m.glb", model.glb()), Some("lone")).unwrap().info().triangles, 2);
}

#[test]
fn a_texture_too_large_for_the_device_is_scaled_down_with_a_note() {
    let wide = image::RgbaImage::from_pixel(65535, 1, image::Rgba([0, 255, 0, 255]));
    let mut studio = Studio::new(Model::textured(&data_uri(&encoded(wide, ImageFormat::Png))).scene());
    assert!(studio.0.scene().notes[0].contains("scaled down"));
    assert!(count(&studio.draw(FLAT), GREEN) > 1000);
}

#[test]
fn a_cameras_near_plane_and_a_hidden_node_take_away_what_is_in_front() {
    let cards = Model::square().and(Model::square().colored([0.0, 0.0, 1.0, 1.0]));
    let nodes = json!([{ "mesh": 0 }, { "children": [3] }, { "camera": 0, "translation": [0, 0, 9] }, { "mesh": 1, "translation": [0, 0, 6] }]);
    let middle = |near: f32, is_visible: bool| {
        let model = (cards.clone().with("nodes", nodes.clone()).with("scenes/0/nodes", json!([0, 1, 2])))
            .with("cameras", json!([{ "type": "perspective", "perspective": { "yfov": 0.5, "znear": near } }]))
            .with("nodes/1/extensions/KHR_node_visibility/visible", json!(is_visible));
        Studio::new(model.scene()).draw(&format!("{FLAT} camera.name=0"))[(64, 64)].0
    };
    assert_eq!([middle(1.0, true), middle(4.0, true), middle(1.0, false)], [BLUE, RED, RED]);
}

#[test]
fn any_uv_set_is_read() {
    let mut model = Model::showing(patches(&[RED, GREEN], 4));
    model.attribute("TEXCOORD_3", "VEC2", &[0.75; 8]);
    let model = model.with("materials/0/pbrMetallicRoughness/baseColorTexture/texCoord", json!(3));
    assert_eq!(at(&head_on(model.scene(), ""), -0.5, 0.0), GREEN);
}

#[test]
fn a_files_tangents_turn_its_normal_map() {
    for (tangent, bent) in
        [(None, [200, 128]), (Some([0., 1., 0., 1.]), [128, 200]), (Some([-1., 0., 0., -1.]), [55, 128])]
    {
        let mut model = Model::showing(patches(&[[200, 128, 232]], 2))
            .with("materials/0", json!({ "normalTexture": { "index": 0 } }));
        model.attribute("NORMAL", "VEC3", &[0., 0., 1.].repeat(4));
        tangent.iter().for_each(|it| model.attribute("TANGENT", "VEC4", &it.repeat(4)));
        let normal = at(&head_on(model.scene(), "show=normals"), 0.0, 0.0);
        assert!(normal.iter().zip(bent).all(|(got, wanted)| got.abs_diff(wanted) < 3), "{tangent:?}: {normal:?}");
    }
}

#[test]
fn a_joint_with_no_weights_changes_nothing() {
    let [plain, mirrored, flat] = [[1.0, 1.0, 1.0], [-1.0, 1.0, 1.0], [1.0, 1e-4, 1.0]].map(|scale| {
        let mut model = Model::sphere(8, 1.0).skinned().with("skins/0/joints", json!([2, 1]));
        model.primitive()["attributes"]["JOINTS_0"] = model.accessor(&[1; 4 * 17 * 9], 5121, "VEC4", 17 * 9).into();
        model.push("nodes", json!({ "scale": scale }));
        head_on(model.scene(), "show=normals")
    });
    assert!(plain == mirrored && plain == flat);
}

#[test]
fn framing_holds_a_brief_jump_and_an_uneven_scale() {
    let mut jumper = Model::cube().animated(0, "translation", "LINEAR", &[0.; 6]);
    let (times, places) = ([0., 3.2, 3.4, 3.6, 24.], [[0.; 6], [0., 9., 0., 0., 0., 0.]].concat());
    jumper.json["animations"][0]["samplers"][0] = json!({ "input": jumper.floats("SCALAR", &times), "output": jumper.floats("VEC3", &[&places[..], &[0.; 3]].concat()) });
    let squeezed = Model::sphere(16, 1.0)
        .with_nodes(json!([{ "mesh": 0, "scale": [30, 1, 0.1], "rotation": [0, 0, 0.38268, 0.92388] }]));
    for (model, settings) in [(jumper, "time=3.4"), (squeezed, "")] {
        let picture = Studio::new(model.scene()).draw(&format!("{FLAT} {settings}"));
        let is_cut = picture.enumerate_pixels().any(|(x, y, it)| it.0 == RED && [x, y].iter().any(|at| at % 127 == 0));
        assert!(count(&picture, RED) > 100 && !is_cut, "{settings}");
    }
}

#[test]
fn what_would_show_and_is_not_read_gets_one_note() {
    let model =
        Model::square().with("extensionsUsed", json!(["KHR_animation_pointer", "KHR_materials_ior", "ACME_notes"]));
    assert!(matches!(&model.scene().notes[..], [only] if only.contains("KHR_animation_pointer")));
}

#[test]
fn shared_images_and_accessors_are_read_once() {
    let folder = Folder::new();
    folder.write("a.png", png(GREEN));
    let mut model = Model::textured("a.png").with("materials/0/emissiveFactor", json!([1, 1, 1]));
    model.push("images", json!({ "uri": "./a.png" }));
    model.json["materials"][0]["emissiveTexture"] = json!({ "index": model.push("textures", json!({ "source": 1 })) });
    assert_eq!(folder.load("a.glb", model.glb()).info().textures, 1);

    let sphere = Model::sphere(40, 1.0).rewound(|triangles| triangles.retain(|it| it[0] / 81 == 20));
    assert!(sphere.scene().info().vertices == 162 && count(&head_on(sphere.scene(), ""), RED) > 100);
}
