//! Clips, skins and morph targets.

use crate::optimize::{triangles, worst_difference};
use crate::shadows::STARK;
use crate::support::model::{Model, sphere};
use crate::support::pixels::{BLACK, RED, WHITE, at};
use crate::support::{FLAT, Folder, HEAD_ON, Studio, head_on};
use serde_json::json;

/// The x of the red square's left edge.
fn left_edge(model: &Model, settings: &str) -> f32 {
    let picture = head_on(model.scene(), settings);
    ((0..128).find(|&x| picture[(x, 64)].0 == RED).unwrap() as f32 - 64.0) / 32.0
}

#[test]
fn all_three_interpolations() {
    let moved = |interpolation, values: &[f32]| Model::square().animated(0, "translation", interpolation, values);
    let ends = [0., 0., 0., 1., 0., 0.];
    assert_eq!(left_edge(&moved("LINEAR", &ends), "time=0.5"), -0.75);
    assert_eq!(left_edge(&moved("LINEAR", &ends), "clip=move time=9"), 0.0);
    assert_eq!(left_edge(&moved("STEP", &ends), "time=1.9"), -1.0);
    // Leaving at a speed of 1 and arriving at rest: halfway, 0.5 + 2 × 0.125.
    let spline = [[0.; 3], [0.; 3], [1., 0., 0.], [0.; 3], [1., 0., 0.], [0.; 3]];
    assert_eq!(left_edge(&moved("CUBICSPLINE", spline.as_flattened()), "time=1"), -0.25);
}

#[test]
fn rotations_take_the_short_way() {
    let quarter_negated = [0., 0., 0., 1., 0., 0., -1., -1.];
    let picture = head_on(Model::square().animated(0, "rotation", "LINEAR", &quarter_negated).scene(), "time=1");
    assert_eq!([at(&picture, 1.3, 0.0), at(&picture, 0.9, 0.9)], [RED, WHITE]);
}

#[test]
fn morph_targets_take_default_and_animated_weights() {
    let mut model = Model::square().with("meshes/0/weights", json!([0.5]));
    model.primitive()["targets"] = json!([{ "POSITION": model.floats("VEC3", &[1., 0., 0.].repeat(4)) }]);
    let model = model.animated(0, "weights", "LINEAR", &[0.0, 1.0]);
    assert_eq!([left_edge(&model, ""), left_edge(&model, "time=0.5")], [-0.5, -0.75]);
    let mut studio = Studio::new(model.scene());
    for time in ["time=0.5", "", "time=2", "time=3", ""] {
        assert!(studio.draw(&format!("{FLAT} {HEAD_ON} {time}")) == head_on(model.scene(), time), "{time}");
    }
}

#[test]
fn a_camera_follows_a_moving_node_that_has_no_mesh() {
    let nodes = json!([{ "mesh": 0 }, { "children": [2] }, { "camera": 0, "translation": [0, 0, 9] }]);
    let lens = json!({ "xmag": 2, "ymag": 2, "znear": 1, "zfar": 20 });
    let model =
        Model::square().with_nodes(nodes).with("cameras", json!([{ "type": "orthographic", "orthographic": lens }]));
    let mut studio = Studio::new(model.animated(1, "translation", "LINEAR", &[0., 0., 0., 1., 0., 0.]).scene());
    let picture = studio.draw(&format!("{FLAT} camera.name=0 time=2"));
    assert_eq!([at(&picture, -1.5, 0.0), at(&picture, 0.5, 0.0)], [RED, WHITE]);
}

#[test]
fn a_skinned_mesh_is_culled_by_its_posed_bounds_and_posed_in_all_three_passes() {
    let model = Model::cube().skinned().animated(1, "translation", "LINEAR", &[0., 0., 0., 50., 0., 0.]);
    let mut studio = Studio::new(model.with("nodes/1/scale", json!([-0.5, 0.5, 0.5])).scene());
    let view =
        "camera.position=50,100,0 camera.target=50,0,0 light.direction=-1,1,0 outline.width=4 outline.color=#0000ff";
    let picture = studio.draw(&format!("{FLAT} {HEAD_ON} {STARK} {view} time=2"));
    assert_eq!([at(&picture, 0.0, 0.0), at(&picture, -0.56, 0.0), at(&picture, 1.0, 0.0)], [RED, [0, 0, 255], BLACK]);
}

#[test]
fn skinning_is_a_timed_pass_of_the_frames_that_change_a_skins_pose() {
    let moved = |model: Model, node| model.animated(node, "translation", "LINEAR", &[0., 0., 0., 1., 0., 0.]).scene();
    let is_skinned = |studio: &mut Studio, settings| {
        let frame = studio.0.draw(&studio.look(settings), inkpass::Probe::Passes).unwrap();
        frame.passes.iter().any(|pass| pass.name == "skinning" && pass.gpu_time.is_some())
    };
    let mut studio = Studio::new(moved(Model::cube().skinned(), 1));
    assert!(is_skinned(&mut studio, "size=64x64 time=1") && !is_skinned(&mut studio, "size=64x64 time=1"));
    assert!(!is_skinned(&mut Studio::new(moved(Model::cube(), 0)), "size=64x64 time=1"));
}

#[test]
fn render_writes_sequences_and_bench_plays_a_clip() {
    let folder = Folder::new();
    folder.write("m.glb", Model::cube().animated(0, "translation", "LINEAR", &[0., 0., 0., 2., 0., 0.]).glb());
    folder.succeeds("inkpass render m.glb --size 64x64 --fps 2 -o clip.png --validate && inkpass render m.glb --size 64x64 --turntable 3 -o turn.png");
    folder.succeeds("inkpass render m.glb --size 64x64 --set time=1.5 -o still.png");
    assert_eq!(folder.succeeds("ls clip* turn* | wc -l").trim(), "7");
    assert_eq!(folder.picture("clip-0003.png"), folder.picture("still.png"));
    assert_ne!(folder.picture("turn-0000.png"), folder.picture("turn-0001.png"));
    assert!(folder.succeeds("inkpass bench m.glb --size 64x64 --step 0.1 --frames 3 --validate").contains("upload"));
    folder.fails("inkpass render m.glb --set clip=mvoe -o x.png", 1, &["did you mean 'move'"]);
}

/// A tube of 36,864 triangles along x, from -2 to 2. Its right end follows node 2, and its middle half bends.
fn limb() -> Model {
    let (mut positions, indices) = sphere(96, 1.0);
    let (mut normals, mut weights) = (Vec::new(), Vec::new());
    for (at, position) in positions.as_chunks_mut().0.iter_mut().enumerate() {
        let (x, (y, z)) =
            ((at / 193) as f32 / 24.0 - 2.0, (std::f32::consts::TAU * (at % 193) as f32 / -192.0).sin_cos());
        let share = (0.5 * x + 0.5).clamp(0.0, 1.0);
        *position = [x, 0.2 * y, 0.2 * z];
        normals.extend([0.0, y, z]);
        weights.extend([1.0 - share, share, 0.0, 0.0]);
    }
    let (mut model, count) = (Model::of(&positions, &indices).skinned(), positions.len() / 3);
    model.primitive()["attributes"]["JOINTS_0"] =
        model.accessor(&[0, 1, 0, 0].repeat(count), 5121, "VEC4", count).into();
    model.attribute("WEIGHTS_0", "VEC4", &weights);
    model.attribute("NORMAL", "VEC3", &normals);
    model.with_nodes(json!([{ "mesh": 0, "skin": 0 }, {}, {}])).with("skins/0/joints", json!([1, 2]))
}

#[test]
fn a_skins_levels_keep_the_picture_however_its_joints_turn_or_grow() {
    let poses = [
        ("rotation", json!([0, 0, 0.707, 0.707]), 3.0),
        ("rotation", json!([0.707, 0, 0, 0.707]), 1.0),
        ("scale", json!([1, 12, 12]), 0.3),
    ];
    for (path, value, most) in poses {
        let mut studio = Studio::new(limb().with(&format!("nodes/2/{path}"), value).scene());
        let view = "style=cel size=1080x1080 msaa=1 ground=false";
        let (worst, drawn) = (worst_difference(&mut studio, view, 2), triangles(&mut studio, view, "main"));
        assert!(worst < most && drawn < 12_000, "{path}: {worst} with {drawn}");
    }
}

#[test]
fn levels_keep_the_faces_that_a_target_moves_and_thin_the_rest() {
    let is_raised = |&[x, y, z]: &[f32; 3]| x.hypot(y) < 0.1 && z > 0.0;
    let positions = sphere(128, 1.0).0;
    let changes = positions.as_chunks().0.iter().flat_map(|it| [0.0, 0.0, if is_raised(it) { 0.8 } else { 0.0 }]);
    let mut model = Model::sphere(128, 1.0).with("meshes/0/weights", json!([1]));
    model.primitive()["targets"] = json!([{ "POSITION": model.floats("VEC3", &Vec::from_iter(changes)) }]);
    let mut studio = Studio::new(model.scene());
    let view = "style=cel size=1080x1080 msaa=1 ground=false camera.position=7,1,2";
    let (worst, drawn) = (worst_difference(&mut studio, view, 2), triangles(&mut studio, view, "main"));
    assert!(worst < 1.0 && drawn < 10_000, "{worst} with {drawn} of 65,536");
}
