//! Benchmarks: sampling, statistics, comparison and reports. `docs/benchmarking.md` gives the method.

mod charts;
mod check;
mod compare;
mod costs;
mod doubts;
mod formats;
mod gate;
mod html;
mod pictures;
mod queue;
mod read;
mod report;
mod samples;
mod sampling;
mod series;
mod side_effects;
pub mod statistics;
mod suite;
mod summary;
mod tables;
mod yardstick;

#[cfg(test)]
mod tests;

pub use check::{Check, CheckReport, check};
pub use compare::{Difference, Verdicts, compare};
pub use gate::{Budget, judge_slowdowns};
pub use pictures::PixelDifferences;
pub use report::{
    Comparison, Conditions, Cost, Finding, Fit, Outcome, PictureChange, Report, Run, Setup, Timing, Verdict, Work,
    WorstFrame,
};
pub use sampling::{Schedule, Variant};
pub use series::{Later, Named, series_page};
pub use suite::suite;
pub use tables::{Table, comparison_table};
