//! The text in `assets/export`.

use crate::param::{Value, srgb_from_linear};
use anyhow::Result;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, UndefinedBehavior};

include!(concat!(env!("OUT_DIR"), "/templates.rs"));

/// A file, by its path in `assets/export`.
pub fn text(name: &str) -> Option<&'static str> {
    TEMPLATES.iter().find(|(path, _)| path.strip_prefix("assets/export/") == Some(name)).map(|(_, text)| *text)
}

/// The templates in one of its folders, by the names of the files that they make.
pub fn in_folder(folder: &str) -> impl Iterator<Item = &'static str> {
    TEMPLATES.iter().filter_map(move |(path, _)| {
        path.strip_prefix("assets/export/")?.strip_prefix(folder)?.strip_prefix('/')?.strip_suffix(".jinja")
    })
}

pub fn fill(name: &str, context: &serde_json::Value) -> Result<String> {
    let mut environment = Environment::new();
    environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).keep_trailing_newline(true).build()?);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.set_loader(|name| Ok(text(&format!("{name}.jinja")).map(String::from)));
    environment.add_filter("srgb", |linear: f64| format!("{:.6}", srgb_from_linear(linear as f32)));
    // These keep users' text from being read as anything else.
    environment
        .add_filter("markdown", |text: &str| escaped(text, |it| "\\<>&|[]`".contains(it).then(|| format!("\\{it}"))));
    environment.add_filter("comment", |text: &str| escaped(text, |it| "\\*\"".contains(it).then(|| " ".into())));
    environment.add_filter("word", |text: &str| escaped(text, |it| (!it.is_alphanumeric()).then(|| "_".into())));
    Ok(environment.get_template(name)?.render(Serde(context))?)
}

fn escaped(text: &str, replacement: impl Fn(char) -> Option<String>) -> String {
    text.chars().map(|letter| replacement(letter).unwrap_or_else(|| letter.into())).collect()
}

/// With no more digits than 32 bits hold.
pub fn numbers(floats: impl Into<Vec<f32>>) -> serde_json::Value {
    Value::Vector(floats.into()).to_json()
}
