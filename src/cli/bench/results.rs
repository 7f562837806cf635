//! Where a benchmark's results go.

use crate::cli::outputs;
use crate::cli::terminal::{note, notes, print, print_table};
use crate::measure::{Report, comparison_table};
use anyhow::Result;
use image::RgbImage;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(next_help_heading = "Outputs (- is stdout)")]
pub struct OutputOptions {
    /// The whole report, with raw samples, for 'inkpass compare'
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// One row for each sample
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// One self-contained page with charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// A Chrome trace, for Perfetto
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// JSON for github-action-benchmark's customSmallerIsBetter
    #[arg(long, value_name = "FILE")]
    github: Option<PathBuf>,
}

impl OutputOptions {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.json, &self.csv, &self.trace, &self.github, &self.html].into_iter().flatten()
    }

    /// Tries every output, since one that fails is no reason to lose the rest.
    pub fn write(&self, report: &Report, picture: impl FnOnce() -> Result<RgbImage>) -> Vec<Result<()>> {
        fn write(path: Option<&PathBuf>, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<()> {
            path.map_or(Ok(()), |path| outputs::write(path, &make()?))
        }
        vec![
            write(self.json.as_ref(), || Ok(serde_json::to_vec_pretty(report)?)),
            write(self.csv.as_ref(), || report.to_csv()),
            write(self.trace.as_ref(), || Ok(serde_json::to_vec(&report.to_trace())?)),
            write(self.github.as_ref(), || Ok(serde_json::to_vec_pretty(&report.to_github_benchmark())?)),
            write(self.html.as_ref(), || Ok(report.to_html(&picture()?)?.into())),
        ]
    }
}

/// The overview of a long sweep already has each run's largest change; the files have the rest.
pub fn show(report: &Report, with_comparisons: bool, with_fits: bool) -> Result<()> {
    if report.runs.len() > 2 {
        print_table(&report.overview())?;
        print_table(&report.used_table())?;
        print(format_args!("all used {}\n", report.runs[0].used_line(|key| report.all_used_same(key))))?;
        report.runs[0].details().iter().try_for_each(|line| print(format_args!("{}: {line}", report.runs[0].label)))?;
    } else {
        for run in &report.runs {
            print(format_args!("{}: {}\nused {}\n", run.label, run.caption(), run.used_line(|_| true)))?;
            print_table(&run.table())?;
            run.details().iter().try_for_each(print)?;
            print("")?;
        }
    }
    for run in report.runs.iter().filter(|run| !run.costs.is_empty()) {
        print(format_args!("{}:", run.label))?;
        print_table(&run.cost_table())?;
    }
    if with_comparisons {
        print_table(&comparison_table(report, report, &report.comparisons))?;
    }
    if with_fits {
        print_table(&report.fit_table())?;
    }
    if !report.pictures.is_empty() {
        report.conclusions().iter().skip(1).try_for_each(print)?;
    }
    notes(&report.notes);
    report.warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
    report.findings.iter().try_for_each(|finding| print(&finding.text))
}
