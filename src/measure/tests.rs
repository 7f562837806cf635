//! Sampling on devices unlike this one, and reports from made-up times.

use super::report::{Comparison, Conditions, Report, Run, Timing, Work};
use super::samples::Samples;
use super::sampling::{Schedule, Variant};
use super::statistics::paired_ratio;
use crate::gpu::{Adapter, DeviceKind, Gpu, Probe};
use crate::render::{Frame, PassReport, Renderer};
use crate::scene::{BuiltIn, Scene};
use crate::settings::Recipe;
use std::time::{Duration, Instant};

/// A run for each set of shadow, main and outline times, each compared with the first.
pub fn report_of(runs: &[[f64; 3]]) -> Report {
    let run = |&[shadow, main, outline]: &[f64; 3]| {
        let passes = [("shadow", shadow), ("main", main), ("outline", outline)];
        let timing = |(name, ms): (&str, f64)| {
            (name.into(), Timing::of((0..40).map(|at| ms + 1e-4 * f64::from(at % 7)).collect()))
        };
        let timings = passes.into_iter().chain([("frame", shadow + main + outline)]).map(timing).collect();
        Run { timings, work: passes.map(|(name, _)| (name.into(), Work::default())).into(), ..Run::default() }
    };
    let mut report = Report { runs: runs.iter().map(run).collect(), ..Report::default() };
    report.device.timestamp_bits = 64;
    for at in 1..runs.len() {
        let ratio_of = |_: &str, [a, b]: [&Timing; 2]| paired_ratio(&a.samples_ms, &b.samples_ms);
        report.comparisons.extend(Comparison::all((0, &report.runs[0]), (at, &report.runs[at]), ratio_of));
    }
    report
}

fn measure(limit: impl FnOnce(&mut Adapter)) -> Report {
    let mut renderer = Renderer::new(&Gpu::open_limited(limit).unwrap(), Scene::built_in(BuiltIn::Reference)).unwrap();
    let variant = |(at, (key, value)): (usize, (&str, &str))| {
        let look = renderer.look(&Recipe::new().set("size", "32x32").set(key, value).resolve().unwrap()).unwrap();
        Variant { baseline: (at > 0).then_some(0), ..Variant::of(look) }
    };
    let variants = Vec::from_iter(
        [("msaa", "4"), ("outline.width", "0"), ("gpu.cache", "cold")].into_iter().enumerate().map(variant),
    );
    let before = renderer.picture(&variants[0].look).unwrap();
    let (mut report, schedule) =
        (Report::default(), Schedule { frames: Some(3), time_limit: Duration::ZERO, step: None });
    report.measure(&mut renderer, &variants, schedule, &|_| {}).unwrap();
    assert!(before == renderer.picture_with(&variants[2].look, Probe::Passes).unwrap());
    renderer.gpu().check_validation().unwrap();
    report
}

#[test]
fn a_gpus_frames_are_queued_and_each_comes_back_to_its_own_variant() {
    let report = measure(|adapter| adapter.info.kind = DeviceKind::Discrete);
    for (run, has_outline) in report.runs.iter().zip([true, false, true]) {
        let conditions = run.conditions.as_ref().unwrap();
        assert!(
            conditions.queued
                && conditions.busy_share > Some(0.0)
                && conditions.yardstick["main"].samples_ms.len() == 3
        );
        assert_eq!(run.timings.contains_key("outline"), has_outline);
        assert!(run.timings.values().all(|timing| timing.samples_ms.len() == 3) && run.free_running.len() == 2);
    }
}

#[test]
fn with_no_timestamps_or_impossible_ones_there_is_the_cpus_clock_and_the_report_says_so() {
    let limits: [fn(&mut Adapter); 2] = [
        |adapter| adapter.info.timestamp_bits = 0,
        |adapter| (adapter.info.kind, adapter.info.timestamp_period_ns) = (DeviceKind::Discrete, 1e9),
    ];
    for report in limits.map(measure) {
        assert!(
            report.runs.iter().all(|run| Vec::from_iter(run.timings.keys()) == ["wall"] && run.details().len() == 1)
        );
        assert!(
            report.warnings.iter().any(|warning| warning.contains("no timestamps")) && report.comparisons.len() == 2
        );
    }
}

#[test]
fn one_bad_frame_costs_only_itself_and_the_rest_keep_their_partners() {
    let timings = |factor: u64, bad: u64| {
        let frame = |round: u64| {
            let (time, start) = (Duration::from_micros(factor * 100 * (1 + round % 5)), Instant::now());
            let gpu_time = (round != bad).then_some(time);
            let passes = vec![PassReport { name: "main", gpu_time, ..PassReport::default() }];
            Frame { passes, gpu_time, busy_time: None, gpu_start: None, start, record_time: time, wall_time: time }
        };
        Samples { frames: (0..20).map(frame).collect(), ..Samples::default() }.timings()
    };
    let (first, second) = (timings(1, 3), timings(2, 11));
    assert_eq!(
        (&first["main"].gaps[..], first["main"].samples_ms.len(), first["wall"].samples_ms.len()),
        (&[3][..], 19, 20)
    );
    let [first, second] = Timing::paired([&first["main"], &second["main"]]);
    assert!(first.len() == 18 && first.iter().zip(second).all(|(first, second)| second == 2.0 * first));
}

#[test]
fn a_coarse_timer_an_idle_gpu_and_throttling_are_noticed_and_a_lighter_view_is_not() {
    let series = |time: fn(u32) -> f64| Timing::of((0..60).map(time).collect());
    let doubts = |yardstick: Timing| {
        let timings = [
            ("main".into(), series(|at| 0.001024 * f64::from(3 + at % 2))),
            ("frame".into(), series(|at| 2.0 - f64::from(at) / 50.0)),
        ];
        let yardstick = [("frame".into(), yardstick)].into();
        let conditions = Some(Conditions { queued: true, busy_share: Some(0.4), yardstick, ..Conditions::default() });
        let runs = vec![Run { timings: timings.into(), conditions, ..Run::default() }];
        Report { runs, ..Report::default() }.doubts().join("\n")
    };
    let throttled = doubts(series(|at| 1.0 + f64::from(at) / 200.0));
    assert!(
        ["resolution of 1024 ns", "drifted by +19%", "only 40%"].iter().all(|it| throttled.contains(it)),
        "{throttled}"
    );
    assert!(!doubts(series(|_| 1.0)).contains("throttling"));
}
