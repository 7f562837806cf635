//! The outline, by whichever method is chosen.

mod hull;
mod lines;
mod pen;
mod screen_space;

use super::description::{Attachment, CostUnit, Pass, PassWork, Step};
use crate::render::config::RenderConfig;
use crate::render::resources::{DrawStateDesc, MaterialVariant};
use crate::settings::{OutlineMethod, Styled};
use anyhow::Result;
use pen::Pen;

pub static PASS: Pass =
    Pass { name: "outline", color: [240, 185, 0], work: PassWork::Render { unit: CostUnit::Triangle, steps } };

fn steps(config: &RenderConfig) -> Result<Vec<Step>> {
    let spread = match config.outline_method() {
        None => return Ok(Vec::new()),
        Some(OutlineMethod::Hull) => None,
        Some(OutlineMethod::Edges) => Some(screen_space::steps(config, screen_space::rows_then_columns)?),
        Some(OutlineMethod::Flood) => Some(screen_space::steps(config, screen_space::jump_flood)?),
    };
    let colors = vec![Attachment::color(config)];
    let meshes = Step { colors, depth: Attachment::depth(config), materials: Some(states), ..Step::default() };
    let draws_meshes = spread.is_none() || config.settings.all_styled().any(|it| it.common.outline_creases > 0.0);
    Ok(draws_meshes.then_some(meshes).into_iter().chain(spread.into_iter().flatten()).collect())
}

fn states(material: &MaterialVariant, styled: &Styled, config: &RenderConfig) -> Result<Vec<DrawStateDesc>> {
    let Some(pen) = Pen::new(material, styled, config) else { return Ok(Vec::new()) };
    // The other methods find silhouettes and the borders of cut-outs in the picture.
    let (creases, is_hull) = (styled.common.outline_creases, config.common().outline_method == OutlineMethod::Hull);
    let mut states = lines::edges(material, &pen, creases, is_hull);
    if is_hull {
        states.extend(lines::cut_borders(material, &pen).filter(|_| creases > 0.0));
        states.extend(hull::states(material, &pen));
    }
    Ok(states)
}
