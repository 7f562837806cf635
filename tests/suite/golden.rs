//! The demo scene in each style, against pictures that were approved by eye. `INKPASS_BLESS=1` rewrites them.

use crate::support::Studio;
use crate::support::pixels::{linear, mean_of};
use inkpass::{BuiltIn, Scene, Style};

#[test]
fn each_style_looks_as_approved() {
    let mut studio = Studio::new(Scene::built_in(BuiltIn::Demo));
    for style in Style::built_in() {
        let path = format!("{}/tests/golden/{style}.png", env!("CARGO_MANIFEST_DIR"));
        // One sample, since Vulkan leaves it to the driver how a cut-out's alpha becomes coverage.
        let picture = studio.draw(&format!("style={style} size=384x216 scale=0.75 msaa=1 anisotropy=1"));
        if std::env::var_os("INKPASS_BLESS").is_some() {
            picture.save(&path).unwrap();
        }
        let approved = image::open(&path).unwrap().into_rgb8();
        // Drivers differ along edges, so few pixels may differ much, and no patch may differ in any channel's mean.
        let changed = picture
            .pixels()
            .zip(approved.pixels())
            .filter(|(a, b)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 24))
            .count();
        assert!(changed < 384 * 216 / 50, "{style}: {changed} pixels changed");
        for corner in (0..16).flat_map(|x| (0..9).map(move |y| [24 * x, 24 * y])) {
            let [ours, theirs] = [&picture, &approved].map(|it| mean_of(it, corner, 24, linear));
            assert!(
                ours.iter().zip(theirs).all(|(a, b)| (a - b).abs() < 0.02),
                "{style} at {corner:?}: {ours:?} for {theirs:?}"
            );
        }
    }
}
