//! The outline, by whichever method is chosen.

mod hull;
mod screen_space;

use super::description::{CostUnit, Pass, PassWork, Step};
use crate::render::config::RenderConfig;
use crate::settings::OutlineMethod;
use anyhow::Result;

pub static PASS: Pass =
    Pass { name: "outline", color: [240, 185, 0], work: PassWork::Render { unit: CostUnit::Triangle, steps } };

fn steps(config: &RenderConfig) -> Result<Vec<Step>> {
    match config.outline_method() {
        None => Ok(Vec::new()),
        Some(OutlineMethod::Hull) => Ok(vec![hull::step(config)]),
        Some(OutlineMethod::Edges) => screen_space::steps(config, screen_space::rows_then_columns),
        Some(OutlineMethod::Flood) => screen_space::steps(config, screen_space::jump_flood),
    }
}
