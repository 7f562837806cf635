//! The checks on rendered pixels. Each takes a recipe to start from, which is empty unless a test spoils it.

use crate::gpu::Gpu;
use crate::measure::pictures::PixelDifferences;
use crate::measure::report::Finding;
use crate::render::Renderer;
use crate::scene::{BuiltIn, Scene, to_linear};
use crate::settings::{KEY, Recipe};
use crate::shader::Style;
use anyhow::{Context, Result};
use glam::Vec3;
use image::imageops::thumbnail;
use image::{RgbImage, Rgba, RgbaImage};
use std::f32::consts::PI;

const PATCH: u32 = 128;
/// In points of linear light, out of 100.
const MOST_ERROR: f32 = 1.0;
const GREYS: [u8; 7] = [0, 60, 110, 150, 190, 225, 255];
const COLORS: [[u8; 3]; 6] =
    [[194, 150, 130], [98, 122, 157], [70, 148, 73], [175, 54, 60], [231, 199, 31], [8, 133, 161]];

/// The worst error in any channel of any patch, printed in a style.
fn patches(gpu: &Gpu, recipe: &Recipe, style: &str, colors: &[[u8; 3]]) -> Result<f32> {
    let color_at = |x: u32| colors[(x / PATCH) as usize];
    let chart = RgbaImage::from_fn(PATCH * colors.len() as u32, PATCH, |x, _| {
        Rgba([color_at(x)[0], color_at(x)[1], color_at(x)[2], 255])
    });
    let mut renderer = Renderer::new(gpu, Scene::from_image(chart))?;
    let picture = renderer
        .picture(&renderer.look(&recipe.clone().set(KEY.style, style).set(KEY.paper, "#ffffff").resolve()?)?)?;

    // A Hann window, so that the dots that a patch's border cuts do not count.
    let weight = |at: u32| 2.0 * (PI * ((at % PATCH) as f32 + 0.5) / PATCH as f32).sin().powi(2) / PATCH as f32;
    let mut errors = Vec::from_iter(colors.iter().map(|color| -Vec3::from(color.map(to_linear))));
    for (x, y, pixel) in picture.enumerate_pixels() {
        errors[(x / PATCH) as usize] += weight(x) * weight(y) * Vec3::from(pixel.0.map(to_linear));
    }
    Ok(100.0 * errors.iter().map(|error| error.abs().max_element()).fold(0.0, f32::max))
}

pub fn tone(gpu: &Gpu, recipe: &Recipe) -> Result<Finding> {
    let error = patches(gpu, &recipe.clone().set("ink", "#000000"), "mono", &GREYS.map(|grey| [grey; 3]))?;
    Ok(Finding::held_if(error <= MOST_ERROR, format!("greys in mono are within {error:.2} points")))
}

pub fn color(gpu: &Gpu, recipe: &Recipe) -> Result<Finding> {
    let error = patches(gpu, recipe, "cmyk", &COLORS)?;
    Ok(Finding::held_if(error <= MOST_ERROR, format!("colours in cmyk are within {error:.2} points")))
}

/// Draws each technique and style, and holds it against the default frame. `spoiled` is not applied to that one.
pub fn techniques(gpu: &Gpu, spoiled: &Recipe) -> Result<Finding> {
    let post = tempfile::Builder::new().suffix(".frag").tempfile()?;
    std::fs::write(&post, include_str!("../../../assets/copy.frag"))?;
    let mut renderer = Renderer::new(gpu, Scene::built_in(BuiltIn::Reference))?;
    let mut draw = |recipe: Recipe| renderer.picture(&renderer.look(&recipe.set(KEY.size, "480x270").resolve()?)?);
    let cel = |recipe: &Recipe| recipe.clone().set(KEY.style, "cel");
    let usual = draw(cel(&Recipe::new()))?;
    let paper = RgbImage::from_pixel(usual.width(), usual.height(), usual[(0, 0)]);
    let covered = PixelDifferences::new([&usual, &paper]).share_over(2);

    // Each with the share of the covered pixels that it may change.
    let choices = [
        (KEY.culling_occlusion, "on", 0.002),
        (KEY.prepass, "on", 0.002),
        (KEY.parameters, "uniforms", 0.01),
        (KEY.post, &post.path().display().to_string(), 0.002),
        (KEY.gpu_cache, "cold", 0.002),
        (KEY.optimize, "off", 0.05),
        (KEY.pipeline, "deferred", 0.05),
        (KEY.shadow_cascades, "4", 0.1),
        (KEY.outline_method, "edges", 0.15),
        (KEY.outline_method, "flood", 0.15),
        (KEY.msaa, "1", 0.15),
    ];
    let mut wrong = Vec::from_iter((covered < 0.1).then(|| "the default frame is blank".to_owned()));
    for (key, value, most) in choices {
        let picture = draw(cel(spoiled).set(key, value)).with_context(|| format!("with {key}={value}"))?;
        let changed = PixelDifferences::new([&usual, &picture]).share_over(2) / covered;
        wrong.extend((changed > most).then(|| format!("{key}={value} changes {:.1}% of the model", 100.0 * changed)));
    }
    // Styles differ in all but where they put ink, which shows once the dots are averaged out.
    let inked = |picture: &RgbImage| {
        let small = thumbnail(picture, 48, 27);
        Vec::from_iter(small.pixels().map(|it| it.0.iter().zip(small[(0, 0)].0).any(|(a, b)| a.abs_diff(b) > 12)))
    };
    for style in Style::built_in() {
        let picture = draw(spoiled.clone().set(KEY.style, style)).with_context(|| format!("with style={style}"))?;
        let (own, expected) = (inked(&picture), inked(&usual));
        let count = |pair: (bool, bool)| own.iter().zip(&expected).filter(|(a, b)| (**a, **b) == pair).count();
        let is_in_place = count((true, true)) > count((false, true)) / 2 + 3 * count((true, false));
        wrong.extend((!is_in_place).then(|| format!("style={style} does not draw the model")));
    }
    let fine =
        format!("{} techniques and {} styles draw the model as they should", choices.len(), Style::built_in().count());
    Ok(Finding::held_if(wrong.is_empty(), if wrong.is_empty() { fine } else { wrong.join("; ") }))
}
