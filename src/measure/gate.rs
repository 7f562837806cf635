//! Holds runs against budgets, and comparisons against a limit on slowdowns.

use super::report::{Comparison, Finding, Outcome, Report, Run, TOTALS};
use super::statistics::median;
use super::tables::figure;
use crate::files::nearest;
use crate::render::Pass;
use std::str::FromStr;

/// A slowdown that adds less than this share of the frame fails nothing.
const LEAST_THAT_MATTERS: f64 = 0.01;
/// A slowdown over the limit fails if it is still one this far down toward its interval's end: about 95% sure.
const BENEFIT_OF_DOUBT: f64 = 0.62;
/// One that is this far over the limit fails, however noisy.
const TOO_FAR_TO_EXCUSE: f64 = 0.1;

/// The most that a timing may take. It is read from `[TIMING=]MS`.
#[derive(Clone, Debug, PartialEq)]
pub struct Budget {
    /// `None` for the whole frame.
    pub timing: Option<String>,
    /// In milliseconds.
    pub ms: f64,
}

impl FromStr for Budget {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (timing, ms) = text.split_once('=').map_or((None, text), |(timing, ms)| (Some(timing.trim()), ms));
        let others = ["record", "free-running frame", "free-running wall"];
        let names: Vec<&str> = Pass::names().chain(TOTALS).chain(others).collect();
        if let Some(unknown) = timing.filter(|timing| !names.contains(timing)) {
            return Err(format!(
                "there is no timing '{unknown}'{}; they are {}",
                nearest(unknown, &names),
                names.join(", ")
            ));
        }
        let ms =
            ms.trim().trim_end_matches("ms").trim_end().parse().ok().filter(|ms: &f64| *ms > 0.0 && ms.is_finite());
        Ok(Self { timing: timing.map(Into::into), ms: ms.ok_or("it takes milliseconds above 0, as 2 or main=1.5")? })
    }
}

impl Budget {
    /// A finding for each run that has the timing. A still is judged by its median, and a clip by its worst frame too.
    pub fn judge(&self, report: &Report) -> Vec<Finding> {
        let findings: Vec<Finding> = report.runs.iter().filter_map(|run| self.judge_run(run)).collect();
        let name = self.timing.as_deref().unwrap_or("frame");
        let absent = || Finding::new(Outcome::Failed, format!("missing: {name} has a budget, and was not measured"));
        if findings.is_empty() { vec![absent()] } else { findings }
    }

    fn judge_run(&self, run: &Run) -> Option<Finding> {
        let name = self.timing.as_deref().or(run.whole_frame().map(|(name, _)| name))?;
        let (_, timing) = run.all_series().find(|(own, _)| own == name)?;
        let worst = run.worst_frame.as_ref().and_then(|frame| Some((frame.time, *frame.ms.get(name)?)));
        let (ms, basis) = match worst.filter(|(_, ms)| *ms > timing.median_ms) {
            Some((time, ms)) => (ms, format!("in the worst frame, at {time:.2} s")),
            None => (timing.median_ms, format!("(p95 {})", figure(timing.p95_ms))),
        };
        let (outcome, word) = match timing.interval_ms {
            _ if ms > self.ms => (Outcome::Failed, "over budget:"),
            Some([_, high]) if high <= self.ms => (Outcome::Passed, "within budget:"),
            _ => (Outcome::Undecided, "undecided: could not tell for sure, but"),
        };
        let text = format!("{word} {name} of {} takes {} ms {basis}, against {} ms", run.label, figure(ms), self.ms);
        Some(Finding::new(outcome, text))
    }
}

/// Whether any run of `new` is over `percent` slower than its baseline in `base`, which may be the same report.
pub fn judge_slowdowns(base: &Report, new: &Report, comparisons: &[Comparison], percent: f64) -> Vec<Finding> {
    let limit = 1.0 + percent / 100.0;
    let judge = |it: &Comparison| {
        let baseline = &base.runs[it.baseline];
        let [own, whole] = [&baseline.timings[&it.timing], baseline.whole_frame()?.1].map(|it| median(&it.samples_ms));
        let is_over = |ratio: f64| ratio > limit && (ratio - 1.0) * own >= LEAST_THAT_MATTERS * whole;
        let what = format!("{} of {}", it.timing, new.runs[it.run].label);
        let slower = format!("{what} is {:.1}% slower", 100.0 * (it.ratio - 1.0));
        let (outcome, text) = match it.interval {
            Some([low, _]) if is_over(it.ratio) && it.ratio * (low / it.ratio).powf(BENEFIT_OF_DOUBT) > 1.0 => {
                (Outcome::Failed, format!("regression: {slower}"))
            }
            Some(_) if is_over(it.ratio - TOO_FAR_TO_EXCUSE) => {
                (Outcome::Failed, format!("regression: {slower}, with too much noise to rule that out"))
            }
            None if is_over(it.ratio) => {
                (Outcome::Failed, format!("regression: {slower}, with too few frames to rule that out"))
            }
            Some([_, high]) if !is_over(high) => return None,
            Some([low, high]) => {
                let [low, high] = [low, high].map(|end| 100.0 * (end - 1.0));
                (
                    Outcome::Undecided,
                    format!(
                        "undecided: could not tell whether {what} is over {percent}% slower: it is {low:+.1}% to {high:+.1}%"
                    ),
                )
            }
            None => {
                (Outcome::Undecided, format!("undecided: could not tell whether {what} is slower, from so few frames"))
            }
        };
        Some(Finding::new(outcome, text))
    };
    let findings: Vec<Finding> = comparisons.iter().filter_map(judge).collect();
    let held = || Finding::new(Outcome::Passed, format!("passed: nothing that matters is over {percent}% slower"));
    if findings.is_empty() { vec![held()] } else { findings }
}
