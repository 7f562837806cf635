//! Culling and levels of detail save work and keep the picture.

use crate::outline::has_gap;
use crate::shadows::STARK;
use crate::support::model::{Model, sphere};
use crate::support::pixels::{BLACK, count, difference};
use crate::support::{FLAT, Studio};
use inkpass::{BuiltIn, Probe, Scene};
use serde_json::json;

const PAPER: [u8; 3] = [246, 239, 223];

fn main_pass(studio: &mut Studio, settings: &str) -> (u64, u64) {
    let frame = studio.0.draw(&studio.look(settings), Probe::Passes).unwrap();
    frame.passes.iter().find(|pass| pass.name == "main").map(|pass| (pass.draws, pass.triangles)).unwrap()
}

/// The worst difference from `optimize=off` through a turn. A level that popped would show as one.
pub fn worst_difference(studio: &mut Studio, settings: &str, steps: usize) -> f64 {
    let at_angle = |degrees: usize| {
        let [full, off] = ["full", "off"]
            .map(|optimize| studio.draw(&format!("{settings} camera.orbit={degrees} optimize={optimize}")));
        difference(&full, &off, PAPER)
    };
    (0..360).step_by(360 / steps).map(at_angle).fold(0.0, f64::max)
}

#[test]
fn a_turntable_keeps_the_picture_with_far_fewer_triangles() {
    let mut studio = Studio::new(Scene::built_in(BuiltIn::Triangles));
    let worst = worst_difference(&mut studio, "style=cel size=640x360 shadow.size=1024", 6);
    assert!(worst <= 2.0, "{worst}");
    assert_eq!(main_pass(&mut studio, "size=640x360 ground=false optimize=off").1, 1_000_000);
    assert!(main_pass(&mut studio, "size=640x360 ground=false").1 < 250_000);
}

#[test]
fn culled_clusters_leave_no_gap_in_the_outline() {
    let mut studio = Studio::new(Model::sphere(128, 1.0).with("nodes/0/scale", json!([-1.5, 1, 0.6])).scene());
    for degrees in (0..360).step_by(40) {
        assert!(!has_gap(&studio.draw(&format!("{FLAT} size=400x300 outline.width=3 camera.orbit={degrees}"))));
    }
}

#[test]
fn a_shared_mesh_is_one_draw_and_what_is_out_of_view_is_none() {
    let row: Vec<_> = (0..50).map(|at| json!({ "mesh": 0, "translation": [3 * at, 0, 0] })).collect();
    let mut studio = Studio::new(Model::cube().with_nodes(row.into()).scene());
    assert_eq!(main_pass(&mut studio, FLAT), (1, 600));
    assert_eq!(main_pass(&mut studio, &format!("{FLAT} camera.position=0,0,4 camera.target=0,0,0")), (1, 12));
}

#[test]
fn opaque_objects_are_drawn_from_front_to_back() {
    let nodes = json!([{ "mesh": 0, "translation": [0, 0, -3] }, { "mesh": 1 }]);
    let mut model = Model::cube().with_nodes(nodes);
    let copy = Model::square().json["accessors"][1].clone();
    let mut front_face = model.json["meshes"][0].clone();
    front_face["primitives"][0]["indices"] = model.push("accessors", copy).into();
    model.push("meshes", front_face);
    let picture = crate::support::head_on(model.scene(), "show=overdraw");
    // One layer of overdraw is a quarter of full red.
    assert_eq!(crate::support::pixels::at(&picture, 0.2, 0.0)[0], 137);
}

#[test]
fn a_double_sided_solid_is_still_there_from_inside() {
    let walls = "v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv 0 0 3\ns off\nf 4 3 2 1\ns 1\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n";
    let mut studio = Studio::new(crate::support::Folder::new().load("room.obj", walls));
    let [full, off] = ["full", "off"]
        .map(|it| studio.draw(&format!("{FLAT} camera.position=0,0,1 camera.target=0,0,0 optimize={it}")));
    assert!(full == off && full[(64, 64)].0 != [255; 3]);
}

#[test]
fn a_depth_prepass_has_its_own_timing_and_saves_shading_with_the_same_picture() {
    let folder = crate::support::Folder::new();
    let holes =
        "vec3 style(Surface surface, Params params) { if (surface.normal.x > 0.5) discard; return surface.color; }";
    let mut studio = Studio::new(Scene::built_in(BuiltIn::Demo));
    for settings in
        ["style=cmyk", "msaa=1 optimize=off", &format!("style={}", folder.write("holes.glsl", holes).display())]
    {
        let [with, without] = ["on", "off"].map(|it| studio.draw(&format!("size=320x180 {settings} prepass={it}")));
        let look = studio.look(&format!("size=320x180 {settings} prepass=on"));
        assert!(with == without && with == studio.0.picture_with(&look, Probe::Passes).unwrap(), "{settings}");
        let passes = studio.0.draw(&look, Probe::Passes).unwrap().passes;
        assert!(passes[1].name == "depth" && passes[1].gpu_time.is_some());
    }
    let [with, without] = ["on", "off"].map(|it| {
        let overdraw = studio.draw(&format!("size=320x180 msaa=1 show=overdraw prepass={it}"));
        overdraw.pixels().map(|pixel| crate::support::pixels::linear(pixel[1])).sum::<f64>()
    });
    assert!(with < 0.95 * without, "{with} against {without}");
}

pub fn triangles(studio: &mut Studio, settings: &str, pass: &str) -> u64 {
    let frame = studio.0.draw(&studio.look(settings), Probe::Passes).unwrap();
    frame.passes.iter().find(|it| it.name == pass).unwrap().triangles
}

#[test]
fn what_a_wall_hides_from_the_camera_or_the_light_is_not_drawn_and_shows_once_past_its_edge() {
    let scene = |across: f32| {
        let nodes = json!([{ "mesh": 0 }, { "mesh": 1, "translation": [across, 0, 2], "scale": [2, 2, 0.1] }]);
        Studio::new(Model::sphere(128, 1.0).and(Model::cube().colored([1.0; 4])).with_nodes(nodes).scene())
    };
    let view = "style=cel size=320x240 ground=false camera.position=0,0,9 camera.target=0,0,0 light.direction=0,0.05,1";
    let (without, view) = (format!("{view} culling.occlusion=off"), &format!("{view} culling.occlusion=on"));
    let (mut hidden, mut half_hidden) = (scene(0.0), scene(2.0));
    for pass in ["shadow", "main"] {
        let [none, some] = [&mut hidden, &mut half_hidden].map(|studio| triangles(studio, view, pass));
        assert!(none <= 24 && some > 200, "{pass}: {none} and {some}");
        assert!(triangles(&mut hidden, &without, pass) > 200);
    }
    for studio in [&mut hidden, &mut half_hidden] {
        let [full, off] = ["full", "off"].map(|it| studio.draw(&format!("{view} optimize={it}")));
        assert!(difference(&full, &off, PAPER) < 1.0 && full == studio.draw(&without));
    }
}

/// Squares that face +Z, each given by its centre and half its side.
fn squares(all: impl Iterator<Item = ([f32; 3], f32)>) -> Model {
    let corners = |([x, y, z], half): ([f32; 3], f32)| {
        [(-half, -half), (half, -half), (half, half), (-half, half)].map(|(right, up)| [x + right, y + up, z])
    };
    let positions: Vec<f32> = all.flat_map(corners).flatten().collect();
    let indices = (0..positions.len() as u32 / 12).flat_map(|at| [0, 1, 2, 0, 2, 3].map(|corner| 4 * at + corner));
    Model::of(&positions, &Vec::from_iter(indices))
}

#[test]
fn a_near_wall_hides_things_however_many_larger_faces_are_out_of_view() {
    let elsewhere = (0..3000).map(|at| ([50.0 + 11.0 * at as f32, 0.0, 2.0], 5.0));
    let model = Model::sphere(128, 1.0).and(squares(elsewhere.chain([([0.0, 0.0, 2.0], 2.0)])));
    let mut studio = Studio::new(model.with_nodes(json!([{ "mesh": 0 }, { "mesh": 1 }])).scene());
    let view = format!("{FLAT} camera.position=0,0,9 camera.target=0,0,0 culling.occlusion=on");
    let drawn = triangles(&mut studio, &view, "main");
    assert!(drawn <= 32, "{drawn}");
}

#[test]
fn a_part_that_reaches_behind_the_camera_takes_its_level_from_what_shows() {
    let (mut positions, mut indices) = sphere(64, 1.0);
    indices.extend([0, 1, 2].map(|it| positions.len() as u32 / 3 + it));
    positions.extend([0., 0., 30., 1., 0., 30., 0., 1., 30.]);
    let mut studio = Studio::new(Model::of(&positions, &indices).scene());
    let view = format!("{FLAT} size=300x1080 camera.position=0,0,20 camera.target=0,0,0");
    let [full, off] = ["full", "off"].map(|it| studio.draw(&format!("{view} optimize={it}")));
    let drawn = triangles(&mut studio, &view, "main");
    assert!(drawn < 4000 && difference(&full, &off, [255; 3]) < 3.0, "{drawn}");
}

#[test]
fn a_thin_bar_keeps_its_shadow_where_texels_are_larger_than_pixels() {
    let (mut positions, indices) = sphere(16, 1.0);
    positions.as_chunks_mut().0.iter_mut().for_each(|[x, y, _]| [*x, *y] = [0.02 * *x, 0.02 * *y]);
    let nodes = json!([{ "mesh": 0, "translation": [0, 0.3, 0] }, { "mesh": 1, "scale": [1, 0.01, 1] }]);
    let mut studio = Studio::new(Model::of(&positions, &indices).and(Model::cube()).with_nodes(nodes).scene());
    let view = format!("{FLAT} {STARK} size=600x600 ground=false camera.position=0,4,0.01 light.direction=-1,1,0");
    for cascades in [1, 2] {
        let settings = format!("{view} shadow.size={} shadow.cascades={cascades}", 128 / cascades);
        let [full, off] = ["full", "off"].map(|it| count(&studio.draw(&format!("{settings} optimize={it}")), BLACK));
        assert!(off > 2000 && 10 * full > 9 * off, "{full} of {off}");
    }
}

#[test]
fn a_scans_back_faces_are_drawn_only_where_they_show_through_its_opening() {
    let mut studio = Studio::new(Model::sphere(48, 0.85).with("materials/0/doubleSided", json!(true)).scene());
    let from = |height: i32| format!("{FLAT} size=300x300 camera.position=0,{height},0.5 camera.target=0,0,0");
    let [into_opening, away] = [5, -5].map(|height| triangles(&mut studio, &from(height), "main"));
    assert!(away < into_opening, "{away} and {into_opening}");
    let [full, off] = ["full", "off"].map(|it| studio.draw(&format!("{} optimize={it}", from(5))));
    assert!(full[(150, 150)] == off[(150, 150)] && difference(&full, &off, [255; 3]) < 2.0);
}
