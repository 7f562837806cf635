//! `inkpass check`.

use super::options::DeviceOptions;
use super::outputs::{self, Content, Outputs};
use super::terminal::{print, status_of};
use crate::measure::check;
use anyhow::Result;
use std::path::PathBuf;
use std::process::ExitCode;

/// Checks that this device's times and pictures can be trusted, and exits with 3 if not
#[derive(clap::Args)]
pub struct Args {
    /// Every verdict and the device's details, to attach to a bug report (- is stdout)
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    device: DeviceOptions,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    Outputs::check(&args.json, Content::Report)?;
    let gpu = args.device.open()?;
    let report = check(&gpu, &mut |it| {
        print(format_args!("{:<10} {:<15} {}", format!("{:?}", it.verdict).to_lowercase(), it.name, it.detail))
    })?;
    if let Some(path) = &args.json {
        outputs::write(path, &serde_json::to_vec_pretty(&report)?)?;
    }
    gpu.close()?;
    Ok(status_of(report.checks.iter().map(|it| it.verdict)))
}
