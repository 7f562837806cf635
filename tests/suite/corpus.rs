//! A folder of public files, named by `INKPASS_CORPUS`, whose README has a table row for each:
//! `` | `path` | triangles or WxH | ... ``. The files are not part of this project.

use crate::optimize::worst_difference;
use crate::support::pixels::count;
use crate::support::{Studio, recipe};
use inkpass::Scene;
use std::path::PathBuf;

const PAPER: [u8; 3] = [1, 2, 3];

fn corpus() -> PathBuf {
    std::env::var_os("INKPASS_CORPUS").expect("set INKPASS_CORPUS").into()
}

#[test]
#[ignore = "needs the corpus"]
fn every_file_has_its_stated_size_and_draws() {
    let readme = std::fs::read_to_string(corpus().join("README.md")).unwrap();
    let rows: Vec<Vec<&str>> =
        readme.lines().filter(|line| line.starts_with("| `")).map(|line| line.split(" | ").collect()).collect();
    assert!(rows.len() >= 80);
    for row in rows {
        let (name, stated, shows) = (row[0].trim_matches(['|', ' ', '`']), row[1], row[3]);
        let scene = Scene::load(corpus().join(name));
        if shows.contains("refusal") {
            assert!(format!("{:#}", scene.unwrap_err()).contains("requires the extension"));
            continue;
        }
        let scene = scene.unwrap();
        assert_eq!(scene.notes.len(), usize::from(name.contains("missing")), "{name}: {:?}", scene.notes);
        let info = scene.info();
        let size = info.size.map(|[width, height]| {
            if name.contains("exif") { format!("{height}×{width}") } else { format!("{width}×{height}") }
        });
        assert_eq!(size.unwrap_or(info.triangles.to_string()), stated, "{name}");

        let mut studio = Studio::new(scene);
        let settings = "style=unlit size=400x300 msaa=1 shadow.size=256 ground=false paper=#010203 outline.color=auto";
        let picture = studio.draw(settings);
        assert!(400 * 300 - count(&picture, PAPER) > 300, "{name} is blank");
        if shows.contains("no red") || shows.contains("Green checks only") {
            let red = picture.pixels().filter(|pixel| pixel[0] > 180 && pixel[1] < 50 && pixel[2] < 50).count();
            assert!(red == 0, "{name} shows {red} red pixels");
        }
        if let Some(clip) = info.clips.iter().max_by(|a, b| a.seconds.total_cmp(&b.seconds)) {
            // Of many clips that move the same nodes, the last wins when all play, and it may be a held pose.
            let mut moves = |chosen: &str| {
                let [early, late] = [0.0, 0.37].map(|share| {
                    let recipe = recipe(settings).set("clip", chosen).set("time", share * clip.seconds.min(2.0));
                    studio.0.picture(&studio.0.look(&recipe.resolve().unwrap()).unwrap()).unwrap()
                });
                early != late
            };
            assert!(moves(&clip.name) || moves("all"), "{name} does not move");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn levels_of_detail_keep_the_picture_on_real_models() {
    let models = [
        "gltf/ToyCar/ToyCar.gltf",
        "gltf/MetalRoughSpheresNoTextures/MetalRoughSpheresNoTextures.glb",
        "obj/koala/koala.obj",
        "gltf/ChessBoard/chess-board.glb",
    ];
    for name in models {
        let mut studio = Studio::new(Scene::load(corpus().join(name)).unwrap());
        for settings in ["style=cel msaa=1 ground=false", "style=cmyk size=960x540"] {
            let worst = worst_difference(&mut studio, settings, 3);
            println!("detail {name} {settings}: {worst:.2}");
            assert!(worst <= 2.0, "{name} {settings}: {worst}");
        }
    }
}
