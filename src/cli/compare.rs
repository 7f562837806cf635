//! `inkpass compare`.

use super::terminal::{note, print, print_table, table};
use crate::measure::{Report, compare, comparison_table};
use anyhow::Result;
use std::path::PathBuf;
use std::process::ExitCode;

const CHECK_FAILED: u8 = 3;

/// Compares two reports from 'bench --json', and exits with 3 if the new one is significantly slower or lacks a run
#[derive(clap::Args)]
pub struct Args {
    /// The report to compare against
    #[arg(value_name = "BASE.json")]
    base: PathBuf,
    /// The report to judge
    #[arg(value_name = "NEW.json")]
    new: PathBuf,
    /// The largest slowdown that passes
    #[arg(long, value_name = "PERCENT", default_value = "5", value_parser = percent)]
    fail_above: f64,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    text.trim_end_matches('%')
        .parse()
        .ok()
        .filter(|percent| *percent >= 0.0)
        .ok_or("it takes a percentage of 0 or more")
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let (base, new) = (Report::read(&args.base)?, Report::read(&args.new)?);
    let verdicts = compare(&base, &new)?;
    if !verdicts.differences.is_empty() {
        let rows = verdicts.differences.iter().map(|it| vec![it.what.clone(), it.base.clone(), it.new.clone()]);
        print(table(&["what differs", "base", "new"], rows) + "\n")?;
    }
    print_table(&comparison_table(&base, &new, &verdicts.comparisons))?;
    for warning in &new.warnings {
        note(format_args!("warning: {warning}"));
    }
    for warning in base.warnings.iter().filter(|warning| !new.warnings.contains(warning)) {
        note(format_args!("warning: in the baseline, {warning}"));
    }

    let mut status = ExitCode::SUCCESS;
    for slower in verdicts.regressions(args.fail_above) {
        print(format_args!(
            "regression: {} of {} is {:.1}% slower{}",
            slower.timing,
            new.runs[slower.run].label,
            100.0 * (slower.ratio - 1.0),
            if slower.interval.is_some() { "" } else { ", with too few frames to rule that out" }
        ))?;
        status = CHECK_FAILED.into();
    }
    for label in &verdicts.missing {
        print(format_args!("missing: {} has no run {label}", args.new.display()))?;
        status = CHECK_FAILED.into();
    }
    Ok(status)
}
