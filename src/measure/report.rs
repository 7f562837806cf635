//! The report: format 1 of `bench --json`.

use super::statistics::{self, Ratio};
use crate::gpu::DeviceInfo;
use crate::render::Pass;
use image::RgbImage;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;

pub(super) const FORMAT: u64 = 1;
/// The timings that are not passes.
pub(super) const TOTALS: [&str; 2] = ["frame", "wall"];
/// A difference smaller than this is not called one, however sure.
const LEAST_DIFFERENCE: f64 = 0.01;
/// Two variants are the same when the whole interval lies this close to 1.
const SAME_WITHIN: f64 = 0.02;

/// Everything that one benchmark measured, and on what.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    /// The version of this layout.
    pub format: u64,
    /// The version of inkpass that wrote it.
    pub inkpass: String,
    /// When it was measured, in UTC, as RFC 3339 writes it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub date: String,
    /// The user's name for it, such as a commit.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub tag: String,
    /// The command line.
    pub command: Vec<String>,
    /// The device, its driver and its layers.
    pub device: DeviceInfo,
    /// The confidence of every interval.
    pub confidence: f64,
    /// Reasons to doubt the numbers.
    pub warnings: Vec<String>,
    /// How variants differ from their baselines beyond the keys that were varied.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// One for each variant.
    pub runs: Vec<Run>,
    /// One for each timing of each variant that has a baseline.
    pub comparisons: Vec<Comparison>,
    /// Cost against size, where sizes were swept.
    pub fits: Vec<Fit>,
    /// How each variant's picture differs from its baseline's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pictures: Vec<PictureChange>,
    /// What came of each budget, and of a limit on slowdowns.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
}

/// The measurements of one variant.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Run {
    /// What sets it apart from the other runs.
    pub label: String,
    /// The input's name.
    pub scene: String,
    /// SHA-256 over the input and the files that it refers to; empty for a built-in scene.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub scene_hash: String,
    /// Triangles in the input, as `inkpass info` counts them.
    pub scene_triangles: u64,
    /// Pixels in the picture.
    pub pixels: u64,
    /// Every setting.
    pub settings: Map<String, Value>,
    /// What [`Look::used_values`](crate::Look::used_values) gives, and as `step`, the seconds of animation between frames.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub used: Map<String, Value>,
    /// SHA-256 of each SPIR-V module that it drew with.
    pub shaders: BTreeMap<String, String>,
    /// GPU time for each pass and for the `frame`, and CPU clock time for all of it as `wall`.
    pub timings: BTreeMap<String, Timing>,
    /// `frame` and `wall` of frames whose passes share rendering scopes, with no timestamps or added barriers.
    pub free_running: BTreeMap<String, Timing>,
    /// CPU time to pose, cull and record.
    pub record: Timing,
    /// What each pass was given to do.
    pub work: BTreeMap<String, Work>,
    /// Frames drawn before sampling began.
    pub warm_up_frames: usize,
    /// Frames that have no GPU times, because a timestamp was impossible.
    pub rejected_frames: usize,
    /// When each sampled frame began on the CPU.
    pub cpu_starts_ms: Vec<f64>,
    /// When it began on the GPU, on the same clock; empty without calibrated timestamps.
    pub gpu_starts_ms: Vec<f64>,
    /// The state of the device while it was measured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conditions: Option<Conditions>,
    /// What it takes before it can draw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setup: Option<Setup>,
    /// If a clip was playing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worst_frame: Option<WorstFrame>,
    /// What each material or object adds to each pass, dearest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub costs: Vec<Cost>,
}

/// The state of the device during a run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Conditions {
    /// Whether frames waited in a full queue. `wall` is then of other frames, drawn one at a time.
    pub queued: bool,
    /// The share of the time that the GPU was at work; absent without timestamps.
    pub busy_share: Option<f64>,
    /// The median time of a pass that draws nothing, with its barriers and timestamp.
    pub empty_pass_ms: Option<f64>,
    /// The timings of the same view with default settings, drawn in every round.
    pub yardstick: BTreeMap<String, Timing>,
    /// The same in two reports only if their yardsticks are the same work.
    pub yardstick_id: String,
}

/// What a variant takes before it can draw.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    /// The graphics pipelines that it draws with.
    pub pipelines: usize,
    /// The driver's time to make them, added up across threads. Its own cache on disk may shorten that.
    pub pipelines_ms: f64,
    /// `wall` of the first frame, in which some drivers finish compiling.
    pub first_frame_ms: f64,
    /// GPU memory for geometry and textures.
    pub scene_bytes: u64,
    /// GPU memory for the merged frame's attachments, the shadow map among them.
    pub attachment_bytes: u64,
}

/// The slowest place in a clip, of those that were drawn.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct WorstFrame {
    /// The `time` setting that holds it.
    pub time: f32,
    /// The median of each timing, from drawing it again.
    pub ms: BTreeMap<String, f64>,
    /// The triangles that its passes submit.
    pub triangles: u64,
    /// The command line that draws it.
    pub command: String,
}

/// What one material or object adds to one pass.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cost {
    /// The material or object.
    pub name: String,
    /// The pass.
    pub timing: String,
    /// The median of what it added in each round, or 0 if that is less.
    pub ms: f64,
    /// The interval for that; absent with too few samples to have one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interval_ms: Option<[f64; 2]>,
}

/// One run's picture against its baseline's: of the timed frames that were checked, the one that differs most.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PictureChange {
    /// The baseline's index among the runs.
    pub baseline: usize,
    /// The other run's index. Its picture is first scaled to the baseline's size, if that differs.
    pub run: usize,
    /// The share of pixels that differ at all.
    pub differing_share: f64,
    /// In any channel of any pixel, out of 255.
    pub largest_difference: u8,
    /// The two pictures, for the page.
    #[serde(skip)]
    pub(super) shown: Option<[RgbImage; 2]>,
}

/// What a gate or a check found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    /// Whether it held.
    pub outcome: Outcome,
    /// What was held against what, starting with a word for the kind.
    pub text: String,
}

/// Whether something held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It did.
    Passed,
    /// The samples allow either answer.
    Undecided,
    /// It did not.
    Failed,
}

/// One series of times.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Timing {
    /// The median.
    pub median_ms: f64,
    /// The interval for the median; absent with too few samples to have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval_ms: Option<[f64; 2]>,
    /// The 95th percentile.
    pub p95_ms: f64,
    /// The 99th percentile.
    pub p99_ms: f64,
    /// Every sample, in order.
    pub samples_ms: Vec<f64>,
    /// The rounds, from 0, that have no sample.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gaps: Vec<usize>,
}

/// What a pass was given to do in a frame: the median, if that varies.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    /// Draws submitted.
    pub draws: u64,
    /// Triangles submitted.
    pub triangles: u64,
    /// Pipeline statistics, where the device has true ones.
    pub counters: BTreeMap<String, u64>,
    /// The draws of each round, if a clip was playing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub draws_by_frame: Vec<u64>,
    /// And its triangles.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub triangles_by_frame: Vec<u64>,
}

/// One timing of one run against the same of another.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comparison {
    /// The baseline's index among the runs.
    pub baseline: usize,
    /// The other run's index.
    pub run: usize,
    /// Which timing.
    pub timing: String,
    /// Run over baseline.
    pub ratio: f64,
    /// The interval for the ratio; absent with too few samples to have one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
    /// What that comes to.
    pub verdict: Verdict,
}

/// What a comparison found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The interval is below 1, and the ratio by over 1%.
    Faster,
    /// The interval is above 1, and the ratio by over 1%.
    Slower,
    /// The interval is within 2% of 1.
    Same,
    /// None of these.
    Inconclusive,
}

/// A straight line through one timing's medians against picture size.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fit {
    /// The runs that it goes through.
    pub runs: Vec<usize>,
    /// Which timing.
    pub timing: String,
    /// The cost at no pixels.
    pub fixed_ms: f64,
    /// The cost of each million more.
    pub ms_per_megapixel: f64,
}

/// Sorts passes as they run, and the totals after them.
pub(super) fn order_of(timing: &str) -> (Option<usize>, Option<usize>) {
    (TOTALS.iter().position(|total| *total == timing), Pass::find(timing).map(|(place, _)| place))
}

/// A setting's value as it would be typed.
pub(super) fn typed(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(typed).collect::<Vec<_>>().join(","),
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    }
}

/// The date and time, as reports give them.
pub(super) fn now() -> String {
    humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string()
}

impl Finding {
    pub(super) fn new(outcome: Outcome, text: String) -> Self {
        Self { outcome, text }
    }

    pub(super) fn held_if(holds: bool, text: String) -> Self {
        Self::new(if holds { Outcome::Passed } else { Outcome::Failed }, text)
    }
}

impl Verdict {
    /// The verdict on a ratio.
    pub fn of(Ratio { value, interval: [low, high] }: Ratio) -> Self {
        if low > 1.0 && value > 1.0 + LEAST_DIFFERENCE {
            Self::Slower
        } else if high < 1.0 && value < 1.0 - LEAST_DIFFERENCE {
            Self::Faster
        } else if low >= 1.0 - SAME_WITHIN && high <= 1.0 + SAME_WITHIN {
            Self::Same
        } else {
            Self::Inconclusive
        }
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl Comparison {
    /// Compares each timing that both runs have.
    pub(super) fn all(
        baseline: (usize, &Run),
        run: (usize, &Run),
        ratio_of: impl Fn(&str, [&Timing; 2]) -> Ratio,
    ) -> Vec<Self> {
        let compare = |(name, timing): (&str, &Timing)| {
            let ratio = ratio_of(name, [baseline.1.timings.get(name)?, timing]);
            Some(Self {
                baseline: baseline.0,
                run: run.0,
                timing: name.into(),
                ratio: ratio.value,
                interval: ratio.is_bounded().then_some(ratio.interval),
                verdict: Verdict::of(ratio),
            })
        };
        run.1.ordered_timings().filter_map(compare).collect()
    }
}

impl Timing {
    /// Summarizes some samples.
    pub fn of(samples_ms: Vec<f64>) -> Self {
        let [median_ms, p95_ms, p99_ms] = [0.5, 0.95, 0.99].map(|share| statistics::quantile(&samples_ms, share));
        let has_interval = samples_ms.len() >= statistics::FEWEST_FOR_A_MEDIAN;
        Self {
            median_ms,
            interval_ms: has_interval.then(|| statistics::median_interval(&samples_ms).map(|end| end.max(0.0))),
            p95_ms,
            p99_ms,
            samples_ms,
            gaps: Vec::new(),
        }
    }

    pub(super) fn of_rounds(rounds: Vec<Option<f64>>) -> Self {
        let gaps = (0..rounds.len()).filter(|&round| rounds[round].is_none()).collect();
        Self { gaps, ..Self::of(rounds.into_iter().flatten().collect()) }
    }

    /// Each sample, with its round.
    pub fn by_round(&self) -> BTreeMap<usize, f64> {
        (0..).filter(|round| self.gaps.binary_search(round).is_err()).zip(self.samples_ms.iter().copied()).collect()
    }

    /// The second over the first, round by round.
    pub(super) fn ratio(both: [&Self; 2]) -> Ratio {
        let [first, second] = Self::paired(both);
        statistics::paired_ratio(&first, &second)
    }

    /// The samples of the rounds that both have.
    pub(super) fn paired(both: [&Self; 2]) -> [Vec<f64>; 2] {
        let [first, second] = both.map(Self::by_round);
        let pairs = first.iter().filter_map(|(round, time)| Some((*time, *second.get(round)?)));
        <(Vec<f64>, Vec<f64>)>::from_iter(pairs).into()
    }
}

impl Conditions {
    /// The yardstick's timing of this name, or else that of its whole frame.
    pub(super) fn yardstick_for(&self, name: &str) -> Option<&Timing> {
        [name].into_iter().chain(TOTALS).find_map(|name| self.yardstick.get(name))
    }
}

impl Run {
    /// The time of a whole frame: the GPU's, or failing that the CPU's.
    pub fn whole_frame(&self) -> Option<(&str, &Timing)> {
        TOTALS.into_iter().find_map(|name| Some((name, self.timings.get(name)?)))
    }

    /// Whether a clip was playing, so that each round drew another frame of it.
    pub fn is_moving(&self) -> bool {
        self.used.get("step").map_or(self.timings.contains_key("upload"), |step| step.as_f64() > Some(0.0))
    }

    /// Whether the two have one scene and the same settings, but for one key.
    pub(super) fn is_like(&self, other: &Self, but_for: &str) -> bool {
        self.scene == other.scene
            && self.settings.iter().all(|(key, value)| key == but_for || other.settings.get(key) == Some(value))
    }

    /// The triangles that all passes of a frame submit.
    pub fn triangles_drawn(&self) -> u64 {
        self.work.values().fold(0, |sum, work| sum.saturating_add(work.triangles))
    }

    /// The passes in the order that they ran, then `frame` and `wall`.
    pub fn ordered_timings(&self) -> impl Iterator<Item = (&str, &Timing)> {
        let mut timings: Vec<(&str, &Timing)> =
            self.timings.iter().map(|(name, timing)| (name.as_str(), timing)).collect();
        timings.sort_by_key(|(name, _)| order_of(name));
        timings.into_iter()
    }

    /// The passes alone.
    pub fn passes(&self) -> impl Iterator<Item = (&str, &Timing)> {
        self.ordered_timings().filter(|(name, _)| !TOTALS.contains(name))
    }

    /// Every series, with the free-running and CPU ones named apart.
    pub fn all_series(&self) -> impl Iterator<Item = (String, &Timing)> {
        let free = self.free_running.iter().map(|(name, timing)| (format!("free-running {name}"), timing));
        self.ordered_timings()
            .map(|(name, timing)| (name.to_owned(), timing))
            .chain([("record".into(), &self.record)])
            .chain(free)
    }
}
