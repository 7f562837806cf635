//! `input.png` and `expected.png`.

use super::folder::Files;
use super::job::Job;
use super::reference::{BAND, SIZE};
use crate::files::encode_png;
use crate::scene::{Scene, color_chart};
use crate::shader::Style;
use crate::shader::compile::Source;
use anyhow::Result;
use image::{RgbImage, RgbaImage, imageops};
use serde_json::json;
use std::sync::Arc;

fn input() -> RgbaImage {
    let chart = color_chart(SIZE[0], BAND);
    RgbaImage::from_fn(SIZE[0], SIZE[1], |x, y| chart[(x, y % BAND)])
}

/// The style's own source, untouched by export, in the real main pass. It is fed the input's exact colours, and if
/// `has_bands`, by `reference_surface`.
fn printed(job: &Job<'_>, has_bands: bool) -> Result<RgbImage> {
    let Style { source, header, .. } = &*job.styled.style;
    let text = format!("{}#line 1\n{}", job.fill("reference", json!({ "has_bands": has_bands }))?, source.text);
    let mut settings = job.reference.settings(&[])?;
    settings.base.style = Arc::new(Style::from_source(Source { name: source.name.clone(), text }, header.clone())?);
    let (mut renderer, look) = job.reference.prepare(Scene::from_image(input()), &settings)?;
    renderer.picture(&look)
}

fn with_input(expected: RgbImage) -> Result<Files> {
    Ok(Files::from([("input.png".into(), encode_png(input())?), ("expected.png".into(), encode_png(expected)?)]))
}

/// The input, and the style's print of it.
pub fn flat(job: &Job<'_>) -> Result<Files> {
    with_input(printed(job, false)?)
}

/// The input, and a picture of it in three bands: flat, on a dome beside the ground, and the gem in its place.
pub fn in_bands(job: &Job<'_>) -> Result<Files> {
    let mut expected = printed(job, true)?;
    let gem = imageops::crop_imm(&job.gem_picture, 0, 2 * BAND, SIZE[0], BAND).to_image();
    imageops::replace(&mut expected, &gem, 0, i64::from(2 * BAND));
    with_input(expected)
}
