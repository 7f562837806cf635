//! Benchmarks: sampling, statistics, comparison and reports. `docs/benchmarking.md` gives the method.

mod charts;
mod compare;
mod formats;
mod html;
mod report;
mod sampling;
mod side_effects;
pub mod statistics;
mod suite;
mod summary;
mod tables;

pub use compare::{Difference, Verdicts, compare};
pub use report::{Comparison, Fit, Report, Run, Timing, Verdict, Work};
pub use sampling::{Schedule, Variant};
pub use suite::suite;
pub use tables::{Table, comparison_table};
