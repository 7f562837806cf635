//! The reference inputs, and what the renderer itself draws from them.

use super::{Files, Job};
use crate::files::encode_png;
use crate::render::{AUTO_SHADOW_SIZE, Capture, Look, RenderConfig, Renderer};
use crate::scene::{BuiltIn, Scene, color_chart};
use crate::settings::{KEY, Settings, Styled};
use crate::shader::Style;
use crate::shader::compile::Source;
use anyhow::Result;
use image::RgbaImage;
use serde_json::json;
use std::sync::Arc;

/// The height is a multiple of four, so that no 2x2 block of derivatives lies across the two halves.
pub const SIZE: [u32; 2] = [384, 256];

/// An export has one way to draw.
fn exported_techniques() -> [(&'static str, &'static str); 5] {
    [
        (KEY.pipeline, "forward"),
        (KEY.prepass, "off"),
        (KEY.outline_method, "hull"),
        (KEY.shadow_cascades, "1"),
        (KEY.post, "none"),
    ]
}

/// A note for each other way that the settings ask for.
pub fn techniques_left_out(styled: &Styled) -> impl Iterator<Item = String> {
    exported_techniques().into_iter().filter_map(|(key, exported)| {
        let chosen = styled.values.get(key).to_string();
        (chosen != exported && chosen != "auto")
            .then(|| format!("{key}={chosen} is left out; the export has {key}={exported}"))
    })
}

/// The user's settings, less those that belong to a model of theirs.
fn settings(job: &Job<'_>, more: &[(&str, &str)]) -> Result<Settings> {
    let size = format!("{}x{}", SIZE[0], SIZE[1]);
    let fixed = [
        (KEY.size, size.as_str()),
        (KEY.msaa, "1"),
        (KEY.ground, "false"),
        (KEY.outline_creases, "0"),
        (KEY.optimize, "off"),
        (KEY.show, "picture"),
        (KEY.parameters, "constants"),
    ];
    let unset =
        [KEY.camera_position, KEY.camera_target, KEY.camera_name, KEY.clip, KEY.time, KEY.up].map(|key| (key, "auto"));
    // A port draws the whole of its shadow map.
    let side = job.styled.common.shadow_size.unwrap_or(AUTO_SHADOW_SIZE).to_string();
    let whole_map = [(KEY.shadow_size, side.as_str()), (KEY.shadow_finest, "0")];
    let recipe = fixed
        .iter()
        .chain(&exported_techniques())
        .chain(&unset)
        .chain(&whole_map)
        .chain(more)
        .fold(job.recipe.clone(), |it, (key, value)| it.set(key, value));
    Ok(Settings { materials: Default::default(), ..recipe.resolve_leniently()? })
}

/// The reference scene through the passes, with `more` settings on top.
pub fn capture(job: &Job<'_>, more: &[(&str, &str)]) -> Result<Capture> {
    let mut renderer = Renderer::new(job.gpu, Scene::built_in(BuiltIn::Reference))?;
    let config = RenderConfig {
        is_reference: true,
        is_opaque_anyway: true,
        ..RenderConfig::new(job.gpu, &settings(job, more)?, None)
    };
    let look = Look::new(&renderer.gpu_scene, config, "picture")?;
    renderer.capture(&look)
}

/// The paper's colour, in linear light.
pub fn paper(job: &Job<'_>) -> String {
    let channels: Vec<String> = job.styled.common.paper.to_array().iter().map(|it| format!("{it:?}")).collect();
    channels.join(", ")
}

/// The GLSL that turns a texel of the input into a `Surface`.
pub fn surface_function(job: &Job<'_>) -> Result<String> {
    let scale = format!("{:?}", job.styled.common.scale);
    job.fill("reference", json!({ "size": SIZE, "paper": paper(job), "scale": scale }))
}

/// The input and the expected picture of the function targets.
pub fn pictures(job: &Job<'_>) -> Result<Files> {
    let [width, height] = SIZE;
    let chart = color_chart(width, height / 2);
    let input = RgbaImage::from_fn(width, height, |x, y| chart[(x, y % chart.height())]);
    let mut settings = settings(job, &[])?;
    settings.base.style = Arc::new(on_reference_surface(job)?);
    let mut renderer = Renderer::new(job.gpu, Scene::from_image(input.clone()))?;
    let config = RenderConfig {
        is_reference: true,
        is_opaque_anyway: true,
        ..RenderConfig::new(job.gpu, &settings, Some(SIZE))
    };
    let look = Look::new(&renderer.gpu_scene, config, "picture")?;
    let expected = renderer.picture(&look)?;
    Ok(Files::from([("input.png".into(), encode_png(input)?), ("expected.png".into(), encode_png(expected)?)]))
}

/// The style's own source, untouched by export, in the real main pass but fed by `reference_surface`.
fn on_reference_surface(job: &Job<'_>) -> Result<Style> {
    let style = &job.styled.style;
    // Rounding recovers the stored values, since samplers decode sRGB only roughly.
    let text = format!(
        "#define style style_under_test\n{}\n#undef style\n{}
        vec3 style(Surface surface, Params params) {{
            vec3 stored = round(255.0 * srgb_encode(surface.color)) / 255.0;
            return style_under_test(reference_surface(stored, gl_FragCoord.xy), params);
        }}",
        style.source.text,
        surface_function(job)?
    );
    Style::from_source(Source { name: style.source.name.clone(), text }, style.header.clone())
}
