//! `space=surface`: dots that stick to a surface, keep their size on screen and stay exact in tone.

use crate::support::model::Model;
use crate::support::pixels::{WHITE, difference, linear, mean_of};
use crate::support::{FLAT, Studio};
use image::RgbImage;
use serde_json::json;

const DOTS: &str = "style=mono space=surface size=256x256";

/// A grey wall with no UVs, whose colour is final.
fn wall(grey: f32) -> Model {
    let wall = Model::square().colored([grey, grey, grey, 1.0]).with("nodes/0/scale", json!([99, 99, 99]));
    wall.with("materials/0/extensions/KHR_materials_unlit", json!({}))
}

fn zoomed(studio: &mut Studio, octaves: f64, settings: &str) -> RgbImage {
    let distance = 64.0 / octaves.exp2();
    studio.draw(&format!("{FLAT} {DOTS} camera.position=0.3,0.2,{distance} camera.target=0.3,0.2,0 {settings}"))
}

#[test]
fn tone_holds_through_a_zoom() {
    let shapes = ["ellipse", "square", "diamond", "line"].map(|shape| format!("shape={shape}"));
    for settings in
        ["", "cell=12 grain=0", "style=cmyk", "style=cmyk cell=10"].into_iter().chain(shapes.iter().map(String::as_str))
    {
        let mut worst: f64 = 0.0;
        for grey in [0.1, 0.45, 0.85] {
            let mut studio = Studio::new(wall(grey).scene());
            let settings = if settings.contains("cmyk") { settings.into() } else { format!("ink=#000000 {settings}") };
            let _keeps_pipelines = studio.look(&format!("{FLAT} {DOTS} {settings}"));
            for step in 0..12 {
                let [red, green, blue] =
                    mean_of(&zoomed(&mut studio, f64::from(step) * 0.5454, &settings), [0, 0], 256, linear);
                worst = worst.max(100.0 * (0.2126 * red + 0.7152 * green + 0.0722 * blue - f64::from(grey)).abs());
            }
        }
        println!("surface tone {settings}: {worst:.2}");
        assert!(worst <= 1.0, "{settings} is {worst:.2} points off");
    }
}

/// From the count of separate dots.
fn spacing(picture: &RgbImage) -> f64 {
    let mut unseen: std::collections::HashSet<(i32, i32)> =
        picture.enumerate_pixels().filter(|(_, _, it)| it[0] < 170).map(|(x, y, _)| (x as i32, y as i32)).collect();
    let mut dots = 0.0;
    while let Some(&first) = unseen.iter().next() {
        let mut waiting = vec![first];
        while let Some((x, y)) = waiting.pop() {
            waiting.extend(
                unseen
                    .remove(&(x, y))
                    .then(|| (0..9).map(|at| (x + at % 3 - 1, y + at / 3 - 1)).collect::<Vec<_>>())
                    .into_iter()
                    .flatten(),
            );
        }
        dots += 1.0;
    }
    256.0 / f64::sqrt(dots)
}

#[test]
fn spacing_holds_through_a_zoom_and_nothing_pops() {
    let mut studio = Studio::new(wall(0.8).scene());
    let spacings = (0..=24).map(|step| spacing(&zoomed(&mut studio, f64::from(step) * 0.2513, "cell=12")));
    let (least, most) = spacings.fold((f64::MAX, 0.0), |(least, most), it| (it.min(least), it.max(most)));
    println!("surface spacing: {least:.1} to {most:.1}");
    assert!(most / least < 2.0 && least < 12.0 && most > 12.0, "{least} to {most}");

    let mut studio = Studio::new(wall(0.4).scene());
    // Through one whole octave, each small step changes the middle of the picture about as little as the others.
    for style in ["cell=12", "cell=12 shape=line", "style=riso cell=4"] {
        let _keeps_pipelines = studio.look(&format!("{FLAT} {DOTS} {style}"));
        let middle = |picture: RgbImage| image::imageops::crop_imm(&picture, 104, 104, 48, 48).to_image();
        let frames: Vec<_> = (0..=64).map(|step| middle(zoomed(&mut studio, f64::from(step) / 64.0, style))).collect();
        let changes = frames.windows(2).map(|pair| difference(&pair[0], &pair[1], [1, 2, 3]));
        let (worst, unrelated) = (changes.fold(0.0, f64::max), difference(&frames[0], &frames[40], [1, 2, 3]));
        assert!(worst < 0.25 * unrelated, "{style}: {worst} against {unrelated}");
    }
}

#[test]
fn dots_move_with_a_node_and_with_a_skin() {
    let slide = [0., 0., 0., 0.5, 0., 0.];
    let mut bent = wall(0.6)
        .skinned()
        .with("skins/0/joints", json!([2, 1]))
        .with("nodes", json!([{ "mesh": 0, "skin": 0 }, {}, {}]));
    bent.primitive()["attributes"]["JOINTS_0"] = bent.accessor(&[1; 16], 5121, "VEC4", 4).into();
    for model in
        [wall(0.6).animated(0, "translation", "LINEAR", &slide), bent.animated(1, "translation", "LINEAR", &slide)]
    {
        let mut studio = Studio::new(model.scene());
        // Half a unit is sixteen pixels.
        let [before, after] = [(0, 44), (2, 60)].map(|(time, left)| {
            let picture =
                studio.draw(&format!("{FLAT} {} {DOTS} size=128x128 cell=9 time={time}", crate::support::HEAD_ON));
            image::imageops::crop_imm(&picture, left, 44, 40, 40).to_image()
        });
        assert!(difference(&before, &after, WHITE) < 2.0 && before.pixels().any(|it| it[0] < 40));
    }
}
