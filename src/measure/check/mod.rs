//! `inkpass check`: whether this device's times and pictures can be trusted.
//!
//! Each check gathers evidence and then judges it, so that a test can spoil the one and watch the other fail.

mod pixels;
mod timers;

#[cfg(test)]
mod tests;

use super::report::{Finding, Outcome};
use crate::gpu::{DeviceInfo, Gpu};
use crate::settings::Recipe;
use anyhow::Result;
use serde::Serialize;

/// What one check found.
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    /// Which it is.
    pub name: &'static str,
    /// Whether it held.
    pub verdict: Outcome,
    /// What was measured, or what went wrong.
    pub detail: String,
}

/// All of them, with what a bug report needs.
#[derive(Clone, Debug, Serialize)]
pub struct CheckReport {
    /// The version of inkpass.
    pub inkpass: &'static str,
    /// When, in UTC.
    pub date: String,
    /// The operating system and processor.
    pub system: String,
    /// The device, its driver and its layers.
    pub device: DeviceInfo,
    /// In the order that they ran.
    pub checks: Vec<Check>,
}

/// Runs every check, and tells `on_each` as it ends. One that meets an error fails, and the rest still run.
pub fn check(gpu: &Gpu, on_each: &mut dyn FnMut(&Check) -> Result<()>) -> Result<CheckReport> {
    let (size, plain) = (timers::size_for(gpu), &Recipe::new());
    let all: [(&str, &dyn Fn() -> Result<Finding>); 6] = [
        ("fences", &|| timers::Fences::gather(gpu, size).map(|it| it.judge())),
        ("planted work", &|| timers::Planted::gather(gpu, size).map(|it| it.judge())),
        ("against itself", &|| timers::Twins::gather(gpu, size).map(|it| it.judge())),
        ("tone", &|| pixels::tone(gpu, plain)),
        ("colour", &|| pixels::color(gpu, plain)),
        ("techniques", &|| pixels::techniques(gpu, plain)),
    ];
    let mut checks = Vec::new();
    for (name, run) in all {
        let judged = run().and_then(|judged| gpu.check_validation().map(|()| judged));
        let Finding { outcome, text } = judged.unwrap_or_else(|error| Finding::held_if(false, format!("{error:#}")));
        checks.push(Check { name, verdict: outcome, detail: text });
        on_each(&checks[checks.len() - 1])?;
    }
    Ok(CheckReport {
        inkpass: env!("CARGO_PKG_VERSION"),
        date: super::report::now(),
        system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
        device: gpu.info().clone(),
        checks,
    })
}
