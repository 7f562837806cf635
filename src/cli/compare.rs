//! `inkpass compare`.

use super::options::percent;
use super::outputs::{self, Content, Outputs};
use super::terminal::{note, print, print_table, status_of};
use crate::measure::{Later, Named, Report, series_page};
use anyhow::Result;
use std::path::PathBuf;
use std::process::ExitCode;

/// Holds reports from 'bench --json' against the first, and exits with 3 if one is slower or lacks a run
#[derive(clap::Args)]
pub struct Args {
    /// The report to compare against
    #[arg(value_name = "BASE.json")]
    base: PathBuf,
    /// The reports to judge
    #[arg(value_name = "NEW.json", required = true)]
    new: Vec<PathBuf>,
    /// The largest slowdown that passes
    #[arg(long, value_name = "PERCENT", default_value = "5", value_parser = percent)]
    fail_above: f64,
    /// One self-contained page for all of them (- is stdout)
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let paths = || [&args.base].into_iter().chain(&args.new);
    Outputs::check(&args.html, Content::Report)?.protect(paths())?;
    let read = |path: &PathBuf| {
        let report = Report::read(path)?;
        let tag = if report.tag.is_empty() { String::new() } else { format!(" ({})", report.tag) };
        Ok((format!("{}{tag}", path.display()), report))
    };
    let reports: Vec<Named> = paths().map(read).collect::<Result<_>>()?;
    let against_first = |new| Later::new(&reports[0], new, args.fail_above);
    let laters: Vec<Later<'_>> = reports[1..].iter().map(against_first).collect::<Result<_>>()?;

    for (name, report) in &reports {
        report.warnings.iter().for_each(|warning| note(format_args!("warning: in {name}, {warning}")));
    }
    for later in &laters {
        print(format_args!("{} against {}: {}\n", later.name, reports[0].0, later.yardstick))?;
        print_table(&later.differences)?;
        print_table(&later.comparisons)?;
        later.findings.iter().try_for_each(|finding| print(&finding.text))?;
    }
    if let Some(path) = &args.html {
        outputs::write(path, series_page(&reports, &laters)?.as_bytes())?;
    }
    Ok(status_of(laters.iter().flat_map(|later| &later.findings).map(|finding| finding.outcome)))
}
