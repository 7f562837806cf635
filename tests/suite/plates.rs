//! Single plates, and printing on no paper.

use crate::support::model::Model;
use crate::support::pixels::{WHITE, count, linear};
use crate::support::{FLAT, Folder, Studio};
use inkpass::{BuiltIn, Scene};

#[test]
fn a_plate_holds_only_its_own_ink() {
    let mut studio = Studio::new(Scene::built_in(BuiltIn::Street));
    let small = "size=240x135 paper=#ffffff outline.color=#1d1a26";
    for (channel, plate) in ["cyan", "magenta", "yellow"].into_iter().enumerate() {
        let picture = studio.draw(&format!("{small} style=cmyk plate={plate}"));
        let is_own = |pixel: &image::Rgb<u8>| (0..3).all(|at| at == channel || pixel[at] == 255);
        assert!(picture.pixels().all(is_own) && picture.pixels().any(|pixel| pixel[channel] == 0), "{plate}");
    }
    assert!(
        studio.draw(&format!("{small} style=cmyk plate=black")).pixels().all(|it| it[0] == it[1] && it[1] == it[2])
    );
    for plate in ["red", "yellow", "green", "cyan", "blue", "magenta", "shadow"] {
        let key = if plate == "shadow" { "shadow_ink".into() } else { format!("ink_{plate}") };
        let picture = studio.draw(&format!("{small} style=riso plate={plate} {key}=#ff8060"));
        assert!(picture.pixels().all(|it| it[0] >= 254) && picture.pixels().any(|it| it[2] < 200), "riso's {plate}");
    }
}

#[test]
fn a_white_model_shows_in_riso() {
    let mut studio = Studio::new(Model::cube().colored([1.0; 4]).scene());
    let covered = 128 * 128 - count(&studio.draw(&format!("{FLAT} style=cel")), WHITE);
    let inked = studio.draw(&format!("{FLAT} style=riso")).pixels().filter(|it| it[1] < 245).count();
    assert!(inked > 6000 && inked > covered, "{inked}");
}

#[test]
fn with_no_paper_the_picture_is_transparent_and_the_same_over_white() {
    let folder = Folder::new();
    folder.write("cube.glb", Model::cube().glb());
    for input in ["cube.glb", "--set camera.position=3,9,40", "--set camera.position=3,9,40 --set pipeline=deferred"] {
        let render = format!("inkpass render {input} --size 256x144 --style cel --validate --set paper=");
        folder.succeeds(&format!("{render}none -o none.png && {render}#ffffff -o white.png"));
        let (clear, white) = (image::open(folder.path("none.png")).unwrap().into_rgba8(), folder.picture("white.png"));
        assert!(
            clear[(0, 0)][3] == 0 && clear[(128, 72)][3] == 255 && clear.pixels().any(|it| (1..255).contains(&it[3]))
        );
        let differs = |(ours, theirs): &(&image::Rgba<u8>, &image::Rgb<u8>)| {
            let alpha = f64::from(ours[3]) / 255.0;
            (0..3).any(|at| (linear(ours[at]) * alpha + 1.0 - alpha - linear(theirs[at])).abs() > 0.03)
        };
        let changed = clear.pixels().zip(white.pixels()).filter(differs).count();
        assert!(changed < 40, "{input}: {changed}");
    }
}
