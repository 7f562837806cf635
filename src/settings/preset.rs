//! Presets: settings as TOML.

use super::common::KEY;
use super::resolved::Settings;
use crate::files::{nearest, path_beside, read_text};
use crate::param::Value;
use crate::shader::Style;
use anyhow::{Context, Result, bail, ensure};
use std::path::Path;

include!(concat!(env!("OUT_DIR"), "/presets.rs"));

/// The version that a preset may state under `format`.
const FORMAT: i64 = 1;

/// One `key = value`, as typed.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Entry {
    pub material: Option<String>,
    pub key: String,
    pub value: String,
    /// The value if it is taken for a file, which a preset names from its own folder.
    pub path: String,
    /// The preset that it came from.
    pub origin: Option<String>,
}

/// Whether a value of `post` is a file.
pub(super) fn names_post(value: &str) -> bool {
    !value.trim().eq_ignore_ascii_case("none")
}

fn built_in() -> impl Iterator<Item = (&'static str, &'static str)> {
    PRESETS
        .iter()
        .filter_map(|(path, text)| Some((path.strip_prefix("assets/presets/")?.strip_suffix(".toml")?, *text)))
}

/// The names of the built-in presets.
pub fn preset_names() -> impl Iterator<Item = &'static str> {
    built_in().map(|(name, _)| name)
}

pub(super) fn load(name: &str) -> Result<Vec<Entry>> {
    let text = match built_in().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        Some((_, text)) => text.to_owned(),
        None if Style::is_file(name) => read_text(Path::new(name))?,
        None => {
            let names: Vec<&str> = preset_names().collect();
            bail!(
                "unknown preset '{name}'{}; there are {}, or give a .toml file",
                nearest(name, &names),
                names.join(", ")
            );
        }
    };
    parse(name, &text).with_context(|| name.to_owned())
}

fn parse(name: &str, text: &str) -> Result<Vec<Entry>> {
    let mut table: toml::Table = text.parse()?;
    if let Some(format) = table.remove("format") {
        ensure!(format.as_integer() == Some(FORMAT), "it has format {format}, and this inkpass reads format {FORMAT}");
    }
    let mut sections = Vec::new();
    if let Some(materials) = table.remove("materials") {
        let materials = materials.as_table().context("write each material as a table: [materials.NAME]")?;
        sections.extend(materials.iter().map(|(material, keys)| (Some(material.clone()), keys.clone())));
    }
    sections.push((None, table.into()));

    let mut entries = Vec::new();
    for (material, keys) in sections {
        ensure!(keys.is_table(), "write each material as a table: [materials.NAME]");
        for (key, value) in flatten("", &keys) {
            let path = path_beside(name, value.trim());
            let value = if key == KEY.style && Style::is_file(&value) { path.clone() } else { value };
            entries.push(Entry { material: material.clone(), key, value, path, origin: Some(name.into()) });
        }
    }
    Ok(entries)
}

/// Dotted keys, with their values as they would be typed after `--set`.
fn flatten(key: &str, value: &toml::Value) -> Vec<(String, String)> {
    let typed = |value: &toml::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match value {
        toml::Value::Table(table) => {
            let dot = if key.is_empty() { "" } else { "." };
            table.iter().flat_map(|(name, value)| flatten(&format!("{key}{dot}{name}"), value)).collect()
        }
        toml::Value::Array(items) => {
            vec![(
                key.into(),
                items.iter().map(typed).collect::<Vec<_>>().join(if key == KEY.size { "x" } else { "," }),
            )]
        }
        other => vec![(key.into(), typed(other))],
    }
}

impl Settings {
    /// A preset that gives exactly these settings, wherever it is saved.
    pub fn to_preset(&self) -> Result<String> {
        let mut preset = toml::Table::from_iter([("format".into(), FORMAT.into())]);
        for (material, key, value) in self.entries_by_material() {
            let value = match value {
                Value::Text(path) if self.names_file(key, path) => {
                    std::path::absolute(path)?.to_string_lossy().into_owned().into()
                }
                other => toml::Value::try_from(other)?,
            };
            // A style's own parameter may be called `light`, and then `light.direction` cannot be in a table of that name.
            let is_taken = |group: &str| self.all_styled().any(|it| it.params().any(|param| param.name == group));
            let (group, name) = key.split_once('.').filter(|(group, _)| !is_taken(group)).unzip();
            let mut table = &mut preset;
            for section in material.into_iter().flat_map(|material| ["materials", material]).chain(group) {
                let entry = table.entry(section).or_insert_with(|| toml::Table::new().into());
                table = entry.as_table_mut().with_context(|| format!("'{section}' is both a key and a table"))?;
            }
            table.insert(name.unwrap_or(key).into(), value);
        }
        Ok(toml::to_string(&preset)?)
    }
}
