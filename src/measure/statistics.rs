//! Estimates and intervals that hold up under outliers and under correlation between successive frames.
//!
//! Each interval comes from batch means: the series is cut into consecutive batches, whose means are nearly
//! independent even when its samples are not, and Student's t is applied to those.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The confidence of every interval.
pub const CONFIDENCE: f64 = 0.99;
/// The standard deviations that reach as far.
const DEVIATIONS: f64 = 2.576;
/// With fewer samples, even their whole range misses the median more than one time in a hundred.
pub const FEWEST_FOR_A_MEDIAN: usize = 8;
/// Fewer samples say nothing of how a run wanders.
pub const FEWEST_FOR_A_RATIO: usize = 4;
const BATCHES: usize = 12;
/// The share of samples at each end that a ratio's estimate leaves out.
const TRIM: f64 = 0.2;
/// A few times may lie further apart by chance.
const COARSEST_TIMER_MS: f64 = 0.002048;
/// Coarse times are added up until each sum is this many steps of the timer.
const STEPS_IN_SUM: f64 = 200.0;

fn sorted(samples: &[f64]) -> Vec<f64> {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted
}

fn mean(samples: &[f64]) -> f64 {
    samples.iter().sum::<f64>() / samples.len() as f64
}

fn variance(samples: &[f64]) -> f64 {
    let mean = mean(samples);
    samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>() / (samples.len().max(2) - 1) as f64
}

fn batches(samples: &[f64], most: usize) -> impl Iterator<Item = &[f64]> {
    let count = most.min(samples.len());
    (0..count).map(move |batch| &samples[batch * samples.len() / count..(batch + 1) * samples.len() / count])
}

/// Half the width of the interval for the mean of a correlated series, of which `informative` samples are free to vary.
fn half_width(samples: &[f64], informative: usize) -> f64 {
    let means: Vec<f64> = batches(samples, BATCHES).map(mean).collect();
    let Ok(students) = StudentsT::new(0.0, 1.0, means.len().min(informative) as f64 - 1.0) else {
        return f64::INFINITY;
    };
    students.inverse_cdf(0.5 + 0.5 * CONFIDENCE) * (variance(&means) / means.len() as f64).sqrt()
}

/// The value below which `share` of the samples lie, interpolated; 0 if there are none.
pub fn quantile(samples: &[f64], share: f64) -> f64 {
    let sorted = sorted(samples);
    let Some(last) = sorted.len().checked_sub(1) else { return 0.0 };
    let place = share.clamp(0.0, 1.0) * last as f64;
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    below + place.fract() * (above - below)
}

/// The middle sample.
pub fn median(samples: &[f64]) -> f64 {
    quantile(samples, 0.5)
}

/// The interval for the median: the uncertainty in the share of samples below it, read back through the quantiles.
pub fn median_interval(samples: &[f64]) -> [f64; 2] {
    let middle = median(samples);
    let is_below: Vec<f64> =
        samples.iter().map(|sample| 0.5 - 0.5 * f64::from(sample.total_cmp(&middle) as i8)).collect();
    let if_independent = 1.29 / (samples.len() as f64).sqrt();
    let reach = half_width(&is_below, samples.len()).max(if_independent);
    let rounding = 0.5 * timer_step_ms(samples);
    [quantile(samples, 0.5 - reach).min(middle - rounding), quantile(samples, 0.5 + reach).max(middle + rounding)]
}

/// A ratio with its interval.
#[derive(Clone, Copy, Debug)]
pub struct Ratio {
    /// The estimate.
    pub value: f64,
    /// Its least and greatest plausible values.
    pub interval: [f64; 2],
}

impl Ratio {
    /// False if there were too few samples, so that the interval runs from 0 to infinity.
    pub fn is_bounded(&self) -> bool {
        self.interval[1].is_finite()
    }

    /// Widened for samples from two separate runs, which each wander by `drift`, and for a bias of up to `doubt`.
    pub(super) fn between_runs(self, drift: f64, doubt: f64) -> Self {
        let reach = (self.interval[1] / self.value).ln().hypot(DEVIATIONS * std::f64::consts::SQRT_2 * drift);
        Self::from_logs(self.value.ln(), reach + doubt)
    }

    fn from_logs(centre: f64, reach: f64) -> Self {
        Self { value: centre.exp(), interval: [(centre - reach).exp(), (centre + reach).exp()] }
    }
}

/// A time of no ticks counts as a nanosecond.
fn log(milliseconds: f64) -> f64 {
    milliseconds.max(1e-6).ln()
}

/// `run` over `baseline`, for samples taken in the same rounds. Drift that both share cancels round by round.
pub fn paired_ratio(baseline: &[f64], run: &[f64]) -> Ratio {
    // A pass starts at any point between two steps of the timer, so that its rounding averages out in a sum.
    // Only times that vary show that it does.
    let (doubt, varies) = (timer_doubt(baseline, run), |times: &[f64]| times.iter().any(|time| *time != times[0]));
    let longest_sum = if varies(baseline) && varies(run) { baseline.len() / (2 * BATCHES) } else { 1 };
    let in_sum = ((STEPS_IN_SUM * doubt) as usize).min(longest_sum).max(1);
    let log_of_sum = |times: &[f64]| log(times.iter().sum());
    let sums = baseline.chunks_exact(in_sum).zip(run.chunks_exact(in_sum));
    let logs: Vec<f64> = sums.map(|(baseline, run)| log_of_sum(run) - log_of_sum(baseline)).collect();
    let (sorted, cut) = (sorted(&logs), (TRIM * logs.len() as f64) as usize);
    let kept = &sorted[cut..sorted.len() - cut];
    let (Some(&low), Some(&high)) = (kept.first(), kept.last()) else { return Ratio::from_logs(0.0, f64::INFINITY) };
    // A trimmed mean's error is that of the winsorized series, scaled by the share that was kept.
    let winsorized: Vec<f64> = logs.iter().map(|log| log.clamp(low, high)).collect();
    let reach = half_width(&winsorized, kept.len()) * logs.len() as f64 / kept.len() as f64;
    let reach = if logs.len() < FEWEST_FOR_A_RATIO { f64::INFINITY } else { reach };
    Ratio::from_logs(mean(kept), reach.max(0.5 * doubt / in_sum as f64))
}

/// `run` over `baseline`, for separate runs. More frames do not average out the drift between runs, so each side is taken
/// to wander as much as its own stretches did, plus `drift`, the standard deviation of a run's log that no run can show.
pub fn unpaired_ratio(baseline: &[f64], run: &[f64], drift: f64) -> Ratio {
    let wander = |samples: &[f64]| {
        if samples.len() < FEWEST_FOR_A_RATIO {
            return f64::INFINITY;
        }
        variance(&batches(samples, 5).map(|batch| log(median(batch))).collect::<Vec<_>>()) + drift * drift
    };
    Ratio::from_logs(
        log(median(run)) - log(median(baseline)),
        DEVIATIONS * (wander(baseline) + wander(run)).sqrt() + timer_doubt(baseline, run),
    )
}

/// How much the last third of a series differs from the first, as a share; 0 if that may be chance.
pub fn drift(samples: &[f64]) -> f64 {
    let third = samples.len() / 3;
    let (first, last) = (&samples[..third], &samples[samples.len() - third..]);
    let ([first_low, first_high], [last_low, last_high]) = (median_interval(first), median_interval(last));
    if third >= 4 && (last_low > first_high || last_high < first_low) {
        median(last) / median(first) - 1.0
    } else {
        0.0
    }
}

/// The intercept and slope of the least-squares line through some points, if their x differs.
pub fn fit_line(points: &[(f64, f64)]) -> Option<(f64, f64)> {
    let (xs, ys): (Vec<f64>, Vec<f64>) = points.iter().copied().unzip();
    let (x_mean, y_mean) = (mean(&xs), mean(&ys));
    let spread: f64 = xs.iter().map(|x| (x - x_mean).powi(2)).sum();
    let slope = points.iter().map(|(x, y)| (x - x_mean) * (y - y_mean)).sum::<f64>() / spread;
    (spread > 1e-12).then_some((y_mean - slope * x_mean, slope))
}

/// The timer's real step, which may be far coarser than its stated period: the least gap between two times.
pub fn timer_step_ms(samples: &[f64]) -> f64 {
    let sorted = sorted(samples);
    let gaps = sorted.iter().zip([&0.0].into_iter().chain(&sorted)).map(|(time, before)| time - before);
    gaps.filter(|gap| *gap > 1e-7).fold(COARSEST_TIMER_MS, f64::min)
}

/// One step of the timer as a share of the baseline. Rounding to it can hide a difference that large, or make one up.
fn timer_doubt(baseline: &[f64], run: &[f64]) -> f64 {
    timer_step_ms(&[baseline, run].concat()) / median(baseline).max(1e-6)
}
