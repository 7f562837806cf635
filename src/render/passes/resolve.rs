//! Averages the samples of each pixel. It is a resolve attachment and not a command, so it costs nothing extra where it
//! shares a scope, and MoltenVK's timestamps wait for it where it does not.

use super::description::{Attachment, CostUnit, Pass, PassWork, Step};
use crate::render::config::RenderConfig;
use anyhow::Result;

pub static PASS: Pass =
    Pass { name: "resolve", color: [40, 175, 120], work: PassWork::Render { unit: CostUnit::Pixel, steps } };

fn steps(config: &RenderConfig) -> Result<Vec<Step>> {
    let colors = vec![Attachment { resolve: Some(config.picture()), ..Attachment::color(config) }];
    Ok(Vec::from_iter((config.samples > 1).then(|| Step { colors, ..Step::default() })))
}
