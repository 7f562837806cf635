//! Each check fails on a fault. Made-up times stand in for true ones, so that nothing here depends on the machine's speed.

use super::pixels;
use super::timers::{Fences, Planted, Twins};
use crate::gpu::Gpu;
use crate::measure::report::Outcome::{Failed, Passed, Undecided};
use crate::measure::tests::report_of;
use crate::settings::Recipe;

#[test]
fn a_wrong_period_or_time_that_slides_between_passes_fails_against_the_fences() {
    let size = ("256x256", 300);
    let slow_clock = Gpu::open_limited(|adapter| adapter.info.timestamp_period_ns /= 80.0).unwrap();
    let mut fences = Fences::gather(&slow_clock, size).unwrap();
    assert_eq!(fences.judge().outcome, Failed);
    for (shadow, main, outcome) in [(15.6, 18.4, Passed), (10.5, 24.0, Failed), (0.0, 19.0, Failed)] {
        fences.passes = [("shadow", [shadow, 15.2]), ("main", [main, 19.4])].into();
        assert_eq!(fences.judge().outcome, outcome);
    }
    let no_clock = Gpu::open_limited(|adapter| adapter.info.timestamp_bits = 0).unwrap();
    assert_eq!(Fences::gather(&no_clock, ("8x8", 1)).unwrap().judge().outcome, Undecided);
}

#[test]
fn planted_work_fails_if_it_is_lost_or_shows_in_another_pass() {
    let judge =
        |more_main, more_shadow| Planted(report_of(&[[2.0, 10.0, 3.0], more_main, more_shadow])).judge().outcome;
    assert_eq!(judge([2.0, 25.0, 3.1], [9.0, 10.4, 3.0]), Passed);
    assert_eq!(judge([2.0, 10.0, 3.0], [9.0, 10.0, 3.0]), Failed);
    assert_eq!(judge([2.0, 18.0, 10.0], [9.0, 10.0, 3.0]), Failed);
    assert_eq!(judge([2.0, 25.0, 3.0], [2.0, 17.0, 3.0]), Failed);
}

#[test]
fn twins_fail_if_one_is_favoured() {
    let judge = |second| Twins(report_of(&[[2.0, 10.0, 3.0], second])).judge().outcome;
    assert_eq!([judge([2.0, 10.1, 3.0]), judge([2.0, 10.8, 3.0])], [Passed, Failed]);
}

#[test]
fn spread_dots_and_a_wrong_picture_fail_the_checks_on_pixels() {
    let gpu = Gpu::open_limited(|_| {}).unwrap();
    let faults = [("dot_gain", "0.05"), ("dot_gain", "0.05"), ("camera.target", "0,3,0")];
    for (check, (key, value)) in [pixels::tone, pixels::color, pixels::techniques].into_iter().zip(faults) {
        let [sound, spoiled] =
            [Recipe::new(), Recipe::new().set(key, value)].map(|recipe| check(&gpu, &recipe).unwrap());
        assert_eq!([sound.outcome, spoiled.outcome], [Passed, Failed], "{}; {}", sound.text, spoiled.text);
    }
    gpu.check_validation().unwrap();
}
