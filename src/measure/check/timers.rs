//! The checks on timestamps.

use crate::gpu::{DeviceKind, Gpu, Probe};
use crate::measure::report::{Finding, Outcome, Report, Run, Verdict};
use crate::measure::samples::milliseconds;
use crate::measure::sampling::{Schedule, Variant};
use crate::measure::statistics::median;
use crate::measure::tables::figure;
use crate::render::Renderer;
use crate::scene::{BuiltIn, Scene};
use crate::settings::{KEY, Recipe};
use anyhow::Result;
use std::collections::BTreeMap;
use std::time::Duration;

const FENCE_ROUNDS: usize = 20;
/// A fence also times the submission and the wake-up.
const FENCE_OVERHEAD_MS: f64 = 0.3;
const FENCE_TOLERANCE: f64 = 0.15;
/// The pass with the planted work must grow by this much.
const LEAST_GROWTH: f64 = 1.3;
/// Any other may change by this share of the time that was planted, or of its own.
const MOST_LEAKED: f64 = 0.2;
/// Twins that are surely this far apart are not timed alike.
const MOST_BIAS: f64 = 0.05;
const NO_TIMESTAMPS: &str = "this device has no timestamps";

/// The picture's size, and the steps of the busy style: work that outlasts a fence's overhead, and ends soon.
pub type Size = (&'static str, u32);

pub fn size_for(gpu: &Gpu) -> Size {
    if gpu.info().kind == DeviceKind::Software { ("640x360", 100) } else { ("1920x1080", 2000) }
}

/// The reference scene in a style whose cost can be set.
struct Rig {
    renderer: Renderer,
    recipe: Recipe,
    _style: tempfile::NamedTempFile,
}

impl Rig {
    fn new(gpu: &Gpu, (size, steps): Size) -> Result<Self> {
        let style = tempfile::Builder::new().suffix(".glsl").tempfile()?;
        std::fs::write(&style, include_str!("../../../assets/busy.glsl"))?;
        let recipe = Recipe::new().set(KEY.style, style.path().display()).set("steps", steps).set(KEY.size, size);
        let recipe = recipe.set(KEY.shadow_size, 512).set(KEY.shadow_cascades, 1);
        Ok(Self { renderer: Renderer::new(gpu, Scene::built_in(BuiltIn::Reference))?, recipe, _style: style })
    }

    /// The rig as it is, and each of these against it.
    fn measure(&mut self, others: &[Recipe]) -> Result<Report> {
        let variant = |(at, recipe): (usize, &Recipe)| {
            Ok(Variant { baseline: (at > 0).then_some(0), ..Variant::of(self.renderer.look(&recipe.resolve()?)?) })
        };
        let variants: Vec<Variant> =
            [&self.recipe].into_iter().chain(others).enumerate().map(variant).collect::<Result<_>>()?;
        let schedule =
            Schedule { frames: None, time_limit: Duration::from_secs(2 + 2 * variants.len() as u64), step: None };
        let mut report = Report::default();
        report.measure(&mut self.renderer, &variants, schedule, &|_| {})?;
        Ok(report)
    }
}

fn unless_untimed(device_bits: u32, judge: impl FnOnce() -> Finding) -> Finding {
    if device_bits == 0 { Finding::new(Outcome::Undecided, NO_TIMESTAMPS.into()) } else { judge() }
}

/// Each pass by its timestamps, and submitted alone and timed by its fence.
#[derive(Clone)]
pub struct Fences {
    timestamp_bits: u32,
    pub passes: BTreeMap<&'static str, [f64; 2]>,
}

impl Fences {
    pub fn gather(gpu: &Gpu, size: Size) -> Result<Self> {
        let Rig { mut renderer, recipe, _style } = Rig::new(gpu, size)?;
        let look = renderer.look(&recipe.resolve()?)?;
        renderer.draw(&look, Probe::Passes)?;
        let mut times: BTreeMap<_, [Vec<f64>; 2]> = BTreeMap::new();
        for side in (0..FENCE_ROUNDS).flat_map(|round| [round % 2, 1 - round % 2]) {
            for pass in renderer.draw(&look, [Probe::Passes, Probe::Fences][side])?.passes {
                times.entry(pass.name).or_default()[side].extend(pass.gpu_time.or(pass.fence_time).map(milliseconds));
            }
        }
        let passes = times.into_iter().map(|(name, both)| (name, both.map(|times| median(&times)))).collect();
        Ok(Self { timestamp_bits: gpu.info().timestamp_bits, passes })
    }

    pub fn judge(&self) -> Finding {
        let agrees = |&[stamped, fenced]: &[f64; 2]| {
            let slack = FENCE_TOLERANCE * fenced;
            stamped > 0.0 && (-slack..=slack + FENCE_OVERHEAD_MS).contains(&(fenced - stamped))
        };
        let each = self.passes.iter().map(|(name, both)| format!("{name} {}", both.map(figure).join(" and ")));
        let text = format!("ms by timestamps and by fences: {}", Vec::from_iter(each).join(", "));
        unless_untimed(self.timestamp_bits, || Finding::held_if(self.passes.values().all(agrees), text))
    }
}

/// A baseline, then a run with more work for each of `PLANTED_IN`.
#[derive(Clone)]
pub struct Planted(pub Report);

const PLANTED_IN: [&str; 2] = ["main", "shadow"];

impl Planted {
    pub fn gather(gpu: &Gpu, size: Size) -> Result<Self> {
        let mut rig = Rig::new(gpu, size)?;
        let map = if gpu.info().kind == DeviceKind::Software { 2048 } else { 4096 };
        let others = [rig.recipe.clone().set("steps", 3 * size.1), rig.recipe.clone().set(KEY.shadow_size, map)];
        rig.measure(&others).map(Self)
    }

    pub fn judge(&self) -> Finding {
        let (report, base) = (&self.0, &self.0.runs[0]);
        let (mut holds, mut parts) = (true, Vec::new());
        for (run, planted_in) in (1..).zip(PLANTED_IN) {
            let of_passes = report.comparisons.iter().filter(|it| it.run == run && base.work.contains_key(&it.timing));
            let added = |timing: &str, ratio: f64| (ratio - 1.0) * base.timings[timing].median_ms;
            let (own, others): (Vec<_>, Vec<_>) = of_passes.partition(|it| it.timing == planted_in);
            let growth = own.first().map_or(1.0, |it| it.ratio);
            let planted_ms = own.first().map_or(0.0, |it| added(planted_in, it.ratio));
            let leaks = others.iter().filter(|it| {
                (it.ratio - 1.0).abs() > MOST_LEAKED && added(&it.timing, it.ratio).abs() > MOST_LEAKED * planted_ms
            });
            let leaks: Vec<String> = leaks.map(|it| format!("{} {:.2} times", it.timing, it.ratio)).collect();
            holds &= growth >= LEAST_GROWTH && leaks.is_empty();
            let rest = if leaks.is_empty() { "changed no other".into() } else { leaks.join(" and ") };
            parts.push(format!("work put in {planted_in} made it {growth:.2} times as long, and {rest}"));
        }
        unless_untimed(report.device.timestamp_bits, || Finding::held_if(holds, parts.join("; ")))
    }
}

/// One variant measured against itself.
#[derive(Clone)]
pub struct Twins(pub Report);

impl Twins {
    pub fn gather(gpu: &Gpu, size: Size) -> Result<Self> {
        let mut rig = Rig::new(gpu, size)?;
        rig.measure(&[rig.recipe.clone()]).map(Self)
    }

    pub fn judge(&self) -> Finding {
        let base: &Run = &self.0.runs[0];
        let whole = base.whole_frame().map_or(0.0, |(_, timing)| timing.median_ms);
        let mattering = self.0.comparisons.iter().filter(|it| base.timings[&it.timing].median_ms >= 0.1 * whole);
        let furthest = mattering.max_by(|a, b| (a.ratio - 1.0).abs().total_cmp(&(b.ratio - 1.0).abs()));
        let Some(it) = furthest else { return Finding::held_if(false, "nothing was timed".into()) };
        let outcome = match it.verdict {
            _ if (it.ratio - 1.0).abs() <= MOST_BIAS => Outcome::Passed,
            Verdict::Faster | Verdict::Slower => Outcome::Failed,
            Verdict::Same | Verdict::Inconclusive => Outcome::Undecided,
        };
        let state = base.details().into_iter().skip(1).map(|line| format!("; {line}"));
        Finding::new(
            outcome,
            format!("the furthest ratio is {:.3}, of {}{}", it.ratio, it.timing, String::from_iter(state)),
        )
    }
}
