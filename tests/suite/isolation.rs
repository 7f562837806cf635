//! A setting changes what it names, and nothing else.

use crate::support::model::Model;
use crate::support::pixels::{BLACK, at, png};
use crate::support::{FLAT, Folder, HEAD_ON, Studio, seeded};
use inkpass::measure::Report;
use inkpass::param::Value;
use inkpass::{BuiltIn, Effort, Probe, Scene};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;
use std::cell::RefCell;

const ALL: &[&str] = &["shadow", "main", "outline"];
/// A key, some values, and the passes whose draws it may change.
const KEYS: [(&str, &[&str], &[&str]); 19] = [
    ("shadow.size", &["auto", "16", "128", "1024"], &["shadow"]),
    ("shadow.finest", &["auto", "0", "4"], &["shadow"]),
    ("shadow.smooth", &["true", "false"], &[]),
    ("light.direction", &["auto", "1,0.2,0", "0,1,0.1"], &["shadow"]),
    ("outline.width", &["2", "0", "60"], &["outline"]),
    ("outline.slip", &["0,0", "50,-50"], &["outline"]),
    ("outline.color", &["#000000", "auto"], &[]),
    ("scale", &["1", "3"], &["outline"]),
    ("ground", &["true", "false"], &["shadow", "main"]),
    ("prepass", &["off", "on"], &[]),
    ("shadow.cascades", &["1", "2", "4"], &["shadow"]),
    ("outline.method", &["hull", "flood"], &["outline"]),
    ("parameters", &["constants", "uniforms"], &[]),
    ("msaa", &["1", "4"], &[]),
    ("style", &["unlit", "cel"], &[]),
    ("paper", &["#ffffff", "#102030"], &[]),
    ("culling.occlusion", &["on", "off"], ALL),
    ("optimize", &["full", "off"], ALL),
    ("size", &["96x54", "64x64"], ALL),
];

/// Dense enough to have levels and clusters, and spread so that a close view leaves some out.
fn spheres() -> Scene {
    let place = |at: i32| json!({ "mesh": 0, "translation": [3 * (at % 3) - 3, 0, -4 * (at / 3)] });
    Model::sphere(24, 1.0).with_nodes((0..6).map(place).collect()).scene()
}

#[test]
fn one_key_leaves_the_other_passes_work_and_the_camera_as_they_were() {
    let studio = RefCell::new(Studio::new(spheres()));
    let observe = |settings: &str| {
        let look = studio.borrow().look(settings);
        let frame = studio.borrow_mut().0.draw(&look, Probe::Passes).unwrap();
        let work = |name: &&str| frame.passes.iter().find(|it| it.name == *name).map(|it| (it.draws, it.triangles));
        let camera: Vec<_> = look.used_values().into_iter().filter(|(key, _)| key.starts_with("camera")).collect();
        (ALL.iter().map(work).collect::<Vec<_>>(), camera)
    };
    let values = KEYS.map(|(_, values, _)| select(values));
    let view = select(&["", "camera.position=1,1,5 camera.target=0,0,0", "camera.position=0,1,-1 camera.fov=70"][..]);
    proptest!(seeded(8), |(values in values, view in view, turn in 1..4usize)| {
        let base = KEYS.iter().zip(values).fold(view.to_owned(), |all, ((key, ..), value)| format!("{all} {key}={value}"));
        let (work, camera) = observe(&base);
        for ((key, choices, may_change), value) in KEYS.iter().zip(values) {
            let other = choices.iter().filter(|it| **it != value).cycle().nth(turn).unwrap();
            let (new_work, new_camera) = observe(&format!("{base} {key}={other}"));
            for (at, pass) in ALL.iter().enumerate().filter(|(_, pass)| !may_change.contains(pass)) {
                prop_assert_eq!(work[at], new_work[at], "{}={} changed {}", key, other, pass);
            }
            prop_assert!(*key == "size" || camera == new_camera, "{}={} moved the camera", key, other);
        }
    });
}

#[test]
fn preparing_a_mesh_does_not_move_the_automatic_camera() {
    // Many vertices of a grid tie for outermost.
    let grid: Vec<f32> =
        (0..400).flat_map(|at| [at % 20, at / 20, at % 20 * (at / 20) % 3].map(|it| it as f32)).collect();
    let cells = (0..380u32).rev().filter(|at| at % 20 < 19);
    let model = Model::of(&grid, &cells.flat_map(|at| [at, at + 1, at + 21, at, at + 21, at + 20]).collect::<Vec<_>>());
    let [quick, full] = [Effort::OneFrame, Effort::Full].map(|effort| {
        let mut scene = model.scene();
        scene.prepare(effort);
        Studio::new(scene).look(FLAT).used_values()
    });
    assert_eq!(quick, full);
}

#[test]
fn a_shadow_size_that_is_set_is_drawn_whole() {
    let studio = Studio::new(Scene::built_in(BuiltIn::Reference));
    let drawn = |settings: &str| {
        let used = studio.look(&format!("size=64x64 {settings}")).used_values();
        let Some((_, Value::Size(size))) = used.into_iter().find(|(key, _)| *key == "shadow.size") else { panic!() };
        size
    };
    assert_eq!([drawn("shadow.size=512"), drawn("shadow.size=2048")], [[512; 2], [2048; 2]]);
    assert!(drawn("")[0] < 512 && drawn("") == drawn("shadow.size=2048 shadow.finest=0.7"));
    assert_eq!(drawn(""), drawn("optimize=off"));
}

#[test]
fn reports_give_the_values_used_and_what_else_differs() {
    let folder = Folder::new();
    let outcome = folder.shell("inkpass bench --size 32x32 --frames 1 --style cel --vs style=benday --json r.json");
    assert!(
        outcome.stderr.contains("style=benday: ambient (0.55, from 0.48), outline.width (3, from 2)"),
        "{}",
        outcome.stderr
    );
    let report = Report::read(&folder.path("r.json")).unwrap();
    let run = &report.runs[0];
    let map = run.used["shadow.size"].as_str().unwrap();
    assert!(map.contains('x') && run.used["camera.position"].is_array() && report.notes.len() == 1);
    for shown in [format!("shadow.size={map}"), "msaa=4".into(), format!("{} drawn", run.triangles_drawn())] {
        assert!(outcome.stdout.contains(&shown), "{shown}");
    }
    let sweep = folder.shell("inkpass bench --size 32x32 --frames 1 --sweep shadow.size=16,32,64");
    assert!(sweep.stdout.contains("64x64") && !sweep.stderr.contains("also different"), "{}", sweep.stderr);
}

#[test]
fn a_varied_key_that_cannot_apply_is_refused() {
    let folder = Folder::new();
    folder.write("a.png", png(BLACK));
    for (flags, reason) in [
        ("a.png --vs msaa=1", "is an image"),
        ("a.png --sweep shadow.size=16,32", "is an image"),
        ("a.png --vs cell=4 --vs camera.fov=9", "camera.fov would change nothing"),
        ("--vs time=1", "no animation"),
        ("--vs normal_maps=false", "no normal map"),
        ("--set outline.width=0 --vs outline.warp=3", "outline.width is 0"),
        ("--set shadow.size=0 --vs shadow.smooth=false", "shadow.size is 0"),
        ("--vs materials.jgu.cell=3", "no material 'jgu'"),
    ] {
        folder.fails(&format!("inkpass bench --size 8x8 --frames 1 {flags}"), 1, &[reason]);
    }
    folder.succeeds("inkpass bench a.png --frames 1 --set msaa=4 --vs cell=4");
    folder
        .succeeds("inkpass bench --size 8x8 --frames 1 --set outline.width=0 --vs outline.width=1 --vs outline.warp=3");
}

#[test]
fn a_clip_plays_unless_a_time_holds_it_still() {
    let folder = Folder::new();
    folder.write("m.glb", Model::cube().animated(0, "translation", "LINEAR", &[0., 0., 0., 2., 0., 0.]).glb());
    for (flags, step) in [("", 1.0 / 60.0), ("--set time=1", 0.0), ("--set time=1 --step 0.5", 0.5)] {
        folder.succeeds(&format!("inkpass bench m.glb --size 8x8 --frames 2 --set clip=move {flags} --json r.json"));
        let run = Report::read(&folder.path("r.json")).unwrap().runs.remove(0);
        assert!((run.used["step"].as_f64().unwrap() - step).abs() < 1e-6);
        assert_eq!(run.timings.contains_key("upload"), step > 0.0);
    }
}

#[test]
fn overdraw_counts_the_ground_and_the_outline_and_has_a_scale() {
    let mut studio = Studio::new(Model::cube().scene());
    let above = "camera.position=0,100,0 light.direction=-1,1,0 shadow.size=64 outline.width=8";
    let picture = studio.draw(&format!("{FLAT} {HEAD_ON} {above} show=overdraw"));
    let swatch = |index: u32| picture[(11 * index, 127)].0;
    let [cube, outline, ground, nothing] = [0.0, -1.2, 1.8, -1.8].map(|x| at(&picture, x, 0.0));
    assert_eq!([cube, outline, ground, nothing], [swatch(0), swatch(0), swatch(0), BLACK]);
    let outline_over_ground = at(&picture, 1.2, 0.0);
    assert!(outline_over_ground.iter().zip(swatch(1)).all(|(a, b)| a.abs_diff(b) <= 1) && swatch(1) != swatch(0));
}
