//! The text in `assets/export`.

use anyhow::Result;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, UndefinedBehavior};

macro_rules! embed {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../assets/export/", $name, ".jinja")))),*] };
}

const TEMPLATES: &[(&str, &str)] = embed![
    "source",
    "reference",
    "library",
    "table_at",
    "color_near",
    "texture_at",
    "example.glsl",
    "example.essl",
    "example.hlsl",
    "example.wgsl",
    "functions.md",
    "modules.md",
    "header"
];

pub fn fill(name: &str, context: &serde_json::Value) -> Result<String> {
    let mut environment = Environment::new();
    environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).keep_trailing_newline(true).build()?);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    let (_, text) = TEMPLATES.iter().find(|(known, _)| *known == name).expect("every template is listed");
    Ok(environment.render_named_str(name, text, Serde(context))?)
}
