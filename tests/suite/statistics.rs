//! The statistics, on seeded samples with drift, correlation and stalls.

use inkpass::measure::Verdict;
use inkpass::measure::statistics::{drift, fit_line, median_interval, paired_ratio, quantile, unpaired_ratio};

/// Log-noise in which each value keeps `memory` of the last.
fn wandering(random: &mut fastrand::Rng, count: usize, memory: f64, spread: f64) -> Vec<f64> {
    let mut normal = || (0..12).map(|_| random.f64()).sum::<f64>() - 6.0;
    let mut level = normal();
    let mut next = |_| {
        level = memory * level + (1.0 - memory * memory).sqrt() * normal();
        spread * level
    };
    (0..count).map(&mut next).collect()
}

/// Two interleaved series that share a drift of 20%, and each have correlated noise and stalls of their own.
fn pair(seed: u64, count: usize, ratio: f64, noise: f64) -> [Vec<f64>; 2] {
    let mut random = fastrand::Rng::with_seed(seed);
    let shared = wandering(&mut random, count, 0.98, 0.2);
    [1.0, ratio].map(|factor| {
        let own = wandering(&mut random, count, 0.7, noise);
        shared
            .iter()
            .zip(own)
            .map(|(shared, own)| factor * (shared + own).exp() * if random.f64() < 0.03 { 3.0 } else { 1.0 })
            .collect()
    })
}

fn verdicts(count: usize, ratio: f64, noise: f64, wanted: &[Verdict]) -> usize {
    (0..200)
        .map(|seed| pair(seed, count, ratio, noise))
        .filter(|[a, b]| wanted.contains(&Verdict::of(paired_ratio(a, b))))
        .count()
}

#[test]
fn a_variant_is_seldom_called_different_from_itself() {
    for (count, noise) in [(60, 0.02), (100, 0.1), (400, 0.1)] {
        let false_calls = verdicts(count, 1.0, noise, &[Verdict::Faster, Verdict::Slower]);
        assert!(false_calls <= 10, "{false_calls} of 200 with {count} frames");
    }
    assert!(verdicts(300, 1.0, 0.015, &[Verdict::Same]) >= 190);
}

#[test]
fn three_percent_is_found_under_drift() {
    assert!(verdicts(100, 1.03, 0.015, &[Verdict::Slower]) >= 180);
    assert!(verdicts(100, 0.97, 0.015, &[Verdict::Faster]) >= 180);
}

#[test]
fn the_medians_interval_covers_it_despite_correlation() {
    let covers = |seed: &u64| {
        let [low, high] = median_interval(&wandering(&mut fastrand::Rng::with_seed(*seed), 600, 0.8, 1.0));
        low < 0.0 && high > 0.0 && high - low < 1.6
    };
    assert!((0..200).filter(covers).count() >= 192);
}

#[test]
fn separate_runs_get_a_wider_interval_that_more_frames_do_not_shrink() {
    let [a, b] = pair(1, 4000, 1.0, 0.01);
    let width = |[low, high]: [f64; 2]| high / low - 1.0;
    assert!(width(unpaired_ratio(&a, &b, 0.01).interval) > 0.07 && width(paired_ratio(&a, &b).interval) < 0.01);
}

#[test]
fn one_sample_gives_no_verdict() {
    assert_eq!(Verdict::of(paired_ratio(&[1.0], &[2.0])), Verdict::Inconclusive);
}

#[test]
fn quantiles_lines_and_drift() {
    assert_eq!([0.0, 0.5, 0.875].map(|share| quantile(&[4.0, 1.0, 3.0, 2.0, 5.0], share)), [1.0, 3.0, 4.5]);
    assert_eq!((fit_line(&[(1.0, 5.0), (3.0, 9.0)]), fit_line(&[(1.0, 5.0), (1.0, 6.0)])), (Some((3.0, 2.0)), None));
    assert_eq!(drift(&[[1.0; 30], [1.5; 30]].concat()), 0.5);
}

#[test]
fn a_coarse_timer_neither_makes_up_a_difference_nor_hides_one() {
    let ticks = |usual: f64, longer_in_20: usize| {
        (0..200).map(|at| 0.001024 * (usual + f64::from(at % 20 < longer_in_20))).collect::<Vec<f64>>()
    };
    assert_eq!(Verdict::of(unpaired_ratio(&ticks(9.0, 6), &ticks(9.0, 14), 0.01)), Verdict::Inconclusive);
    assert_eq!(Verdict::of(paired_ratio(&ticks(3.0, 0), &ticks(3.0, 3))), Verdict::Inconclusive);
}

#[test]
fn short_passes_get_verdicts_from_coarse_and_fractional_timers() {
    for (step, ms) in [(0.001024, 0.02), (0.001024, 0.008), (0.0000520833, 0.002)] {
        let mut random = fastrand::Rng::with_seed(7);
        let mut series = |factor: f64| {
            let noise = wandering(&mut random, 2000, 0.5, 0.01);
            let steps = noise.iter().map(|noise| (factor * ms * noise.exp() / step + random.f64()).floor());
            steps.map(|steps| (steps * step * 1e6).round() / 1e6).collect::<Vec<f64>>()
        };
        let [first, same, slower] = [1.0, 1.0, 1.025].map(&mut series);
        assert_eq!([&same, &slower].map(|it| Verdict::of(paired_ratio(&first, it))), [Verdict::Same, Verdict::Slower]);
        let [low, high] = median_interval(&first);
        assert!(low < ms && ms < high && high - low < 2.0 * step, "{low} to {high}");
    }
}
