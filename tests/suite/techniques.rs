//! The other ways to draw a frame give the same picture, and work in any combination.

use crate::support::model::Model;
use crate::support::pixels::{WHITE, agreement, difference, linear};
use crate::support::{Folder, Studio, seeded};
use image::RgbImage;
use inkpass::param::Value;
use inkpass::{BuiltIn, Probe, Scene, Style};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;
use std::cell::RefCell;

#[test]
fn deferred_shading_and_uniforms_agree_with_the_default_in_every_style() {
    let mut studio = Studio::new(Scene::built_in(BuiltIn::Demo));
    let mixed = "cel materials.jug.style=cmyk materials.apple.style=mono";
    for style in Style::built_in().chain([mixed]) {
        for samples in [1, 4] {
            let base = format!("paper=#ffffff size=960x540 msaa={samples} style={style}");
            let usual = studio.draw(&base);
            for choice in ["pipeline=deferred", "parameters=uniforms"] {
                let share = agreement(&usual, &studio.draw(&format!("{base} {choice}")), WHITE);
                println!("agreement: {share:.4} with {base} {choice}");
                assert!(share >= 0.99, "{share:.4} with {base} {choice}");
            }
        }
    }
}

#[test]
fn blended_surfaces_follow_the_deferred_ones() {
    let nodes = json!([{ "mesh": 0 }, { "mesh": 1, "translation": [0.5, 0.5, 1] }]);
    let mut model = Model::square();
    let glass = json!({ "alphaMode": "BLEND", "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 1, 0.5] } });
    let mut primitive = model.primitive().clone();
    primitive["material"] = model.push("materials", glass).into();
    model.push("meshes", json!({ "primitives": [primitive] }));
    let mut studio = Studio::new(model.with_nodes(nodes).scene());
    let [forward, deferred] = ["forward", "deferred"]
        .map(|it| studio.draw(&format!("style=unlit size=64x64 paper=#ffffff camera.position=0,0,9 pipeline={it}")));
    assert!(agreement(&forward, &deferred, WHITE) > 0.99);
    assert!(matches!(deferred[(32, 32)].0, [187..=188, 0, 187..=188]), "half of the red shows through");
}

/// Small blocks, far apart on a wide floor.
fn yard() -> Studio {
    let floor = json!({ "mesh": 0, "translation": [0, -1.5, 0], "scale": [150, 0.5, 150] });
    let block = |place: i32| json!({ "mesh": 0, "translation": [place, 0, place] });
    Studio::new(Model::cube().with_nodes(json!([floor, block(-140), block(0), block(140)])).scene())
}

const BESIDE: &str = "style=cel size=192x128 msaa=1 outline.width=0 ground=false camera.fov=60 light.direction=-1,1,-0.4 rim_intensity=-10 highlight=0";

/// The share of the picture that is clearly lighter or darker than in `other`.
fn changed(picture: &RgbImage, other: &RgbImage) -> f64 {
    let differs = |(a, b): &(&image::Rgb<u8>, &image::Rgb<u8>)| (linear(a[0]) - linear(b[0])).abs() > 0.15;
    picture.pixels().zip(other.pixels()).filter(differs).count() as f64 / picture.pixels().len() as f64
}

#[test]
fn cascades_are_taken_where_the_view_needs_them_and_sharpen_near_shadows() {
    let mut studio = yard();
    let near = format!("{BESIDE} size=768x512 camera.position=3,1,4 camera.target=1.5,-1,0");
    let count = |settings: &str| {
        studio.look(settings).used_values().into_iter().find(|it| it.0 == "shadow.cascades").unwrap().1
    };
    assert_eq!([count("camera.position=0,300,600"), count(&format!("{near} size=1920x1080"))], [1, 4].map(Value::Int));
    let [one, four, finest] = ["1 shadow.size=256", "4 shadow.size=256", "4 shadow.size=2048"]
        .map(|cascades| studio.draw(&format!("{near} shadow.cascades={cascades}")));
    let (coarse, fine) = (changed(&one, &finest), changed(&four, &finest));
    assert!(coarse > 0.005 && fine < coarse / 3.0, "{coarse} and {fine}");
}

#[test]
fn a_cascades_texels_stay_put_as_the_camera_moves() {
    // Seen straight down, a step of a whole number of pixels moves the floor's picture by just that.
    let mut studio = yard();
    let pixel = 2.0 * 9.0 * 30f64.to_radians().tan() / 128.0;
    let [before, after] = [0.0, 7.0 * pixel].map(|step| {
        let x = 3.0 + step;
        let view = format!("camera.position={x},8,0 camera.target={x},-1,-0.0001");
        studio.draw(&format!("{BESIDE} {view} shadow.cascades=4 shadow.size=128"))
    });
    let floor = |picture: &RgbImage, left: u32| image::imageops::crop_imm(picture, left, 0, 100, 128).to_image();
    let (before, after) = (floor(&before, 85), floor(&after, 78));
    assert!(before.pixels().any(|pixel| pixel[0].abs_diff(before[(99, 0)][0]) > 40), "no shadow is in view");
    assert!(difference(&before, &after, WHITE) < 0.05, "{}", difference(&before, &after, WHITE));
}

#[test]
fn any_combination_draws_cleanly_and_alike_in_both_forms_of_the_frame() {
    let folder = Folder::new();
    let post = folder.write("p.frag", crate::post::READS_ALL);
    let post = format!("post={}", post.display());
    let choices = [
        vec!["style=unlit", "style=cel", "style=halftone space=uv", "style=cel materials.jug.style=mono"],
        vec!["pipeline=forward", "pipeline=deferred"],
        vec!["prepass=off", "prepass=on"],
        vec!["parameters=constants", "parameters=uniforms"],
        vec!["outline.method=hull", "outline.method=edges", "outline.method=flood", "outline.width=0"],
        vec!["outline.slip=0,0", "outline.slip=3,-2 outline.warp=2"],
        vec![
            "shadow.size=0",
            "shadow.cascades=1",
            "shadow.cascades=2 shadow.size=64",
            "shadow.cascades=3 shadow.size=32",
        ],
        vec!["msaa=1", "msaa=4"],
        vec!["post=none", &post],
        vec!["show=picture", "show=picture size=33x17", "show=normals", "show=overdraw", "show=shadow shadow.size=16"],
    ];
    let studio = RefCell::new(Studio::new(Scene::built_in(BuiltIn::Demo)));
    let choices = choices.map(|words| select(Vec::from_iter(words.into_iter().map(String::from))));
    proptest!(seeded(24), |(choices in choices)| {
        let settings = format!("size=64x48 {}", choices.join(" "));
        let studio = &mut *studio.borrow_mut();
        let (merged, look) = (studio.draw(&settings), studio.look(&settings));
        let separate = studio.0.picture_with(&look, Probe::Passes).unwrap();
        studio.0.gpu().check_validation().unwrap();
        prop_assert!(merged == separate && merged.pixels().any(|pixel| *pixel != merged[(0, 0)]));
    });
}

#[test]
fn each_choice_is_one_comparison_with_its_own_timings() {
    let folder = Folder::new();
    let report =
        folder.succeeds("inkpass bench --size 32x32 --frames 2 --vs pipeline=deferred --vs outline.method=flood");
    assert!(report.contains("gbuffer") && report.contains("outline"));
    let stats =
        folder.succeeds("inkpass stats --set pipeline=deferred --set outline.method=flood --set outline.width=9");
    assert!(["gbuffer", "seeds_find", "seeds_ink"].iter().all(|it| stats.contains(it)));
    assert_eq!(stats.matches("seeds_spread").count(), stats.matches("seeds_ink").count());
    let too_wide = "--set outline.method=flood --set outline.width=64 --set scale=9";
    folder.fails(&format!("inkpass render --size 8x8 {too_wide} -o a.png"), 1, &["outline.method=hull"]);
}
