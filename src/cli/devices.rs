//! `inkpass devices`.

use super::terminal::{print, print_json, table};
use crate::{DeviceInfo, Gpu};
use anyhow::Result;

/// Lists the Vulkan devices, and marks the one that is taken by default
#[derive(clap::Args)]
pub struct Args {
    /// Prints JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let devices = Gpu::list()?;
    if args.json {
        return print_json(&devices);
    }
    let preferred = Gpu::preferred(&devices);
    let row = |device: &DeviceInfo| {
        vec![
            device.index.to_string(),
            device.to_string(),
            device.vulkan.clone(),
            format!("{:?}", device.samples),
            match device.timestamp_bits {
                0 => "none".into(),
                bits => format!("{bits} bits of {} ns", device.timestamp_period_ns),
            },
            device.unfit.clone().unwrap_or_else(|| if preferred == Some(device.index) { "default" } else { "" }.into()),
        ]
    };
    print(table(&[">index", "device", "Vulkan", "msaa", "timestamps", ""], devices.iter().map(row)))
}
