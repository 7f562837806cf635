//! Settings: the schema that every style shares, presets, and the layering of overrides.

mod preset;
mod recipe;
mod values;

pub use preset::preset_names;
pub use recipe::Recipe;
pub(crate) use recipe::split_key;
pub use values::Values;

use crate::param::{Param, Value};
use crate::shader::{Header, Style};
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

static COMMON: LazyLock<Vec<Param>> = LazyLock::new(|| {
    let source = include_str!("../../assets/settings.params");
    Header::parse("settings.params", source, &[]).expect("every test reads this file").params
});

/// The settings that every style has.
pub fn common_params() -> &'static [Param] {
    &COMMON
}

/// A style with a value for each of its parameters and for each common setting.
#[derive(Clone, Debug)]
pub struct Styled {
    /// The style.
    pub style: Arc<Style>,
    /// Every value, by key.
    pub values: Values,
}

impl Styled {
    /// The common settings, then the style's own.
    pub fn params(&self) -> impl Iterator<Item = &Param> {
        COMMON.iter().chain(&self.style.header.params)
    }

    /// Whether the style reads the press separation table with these values.
    pub fn needs_table(&self) -> bool {
        self.style.header.table_when.as_ref().is_some_and(|(key, value)| self.values.get(key).to_string() == *value)
    }
}

/// Everything that decides a picture, checked and complete. Made by [`Recipe::resolve`].
#[derive(Clone, Debug)]
pub struct Settings {
    /// What applies to the whole picture.
    pub base: Styled,
    /// What applies instead to the materials with these names.
    pub materials: BTreeMap<String, Styled>,
}

impl Settings {
    /// What applies to a material.
    pub fn for_material(&self, name: &str) -> &Styled {
        self.materials.get(name).unwrap_or(&self.base)
    }

    /// Every value under its full key. A material lists only what it changes.
    pub fn entries(&self) -> Vec<(String, &Value)> {
        let mut entries: Vec<(String, &Value)> =
            self.base.params().map(|param| (param.name.clone(), self.base.values.get(&param.name))).collect();
        for (material, styled) in &self.materials {
            let restyled = styled.style.name != self.base.style.name;
            for Param { name, .. } in styled.params().filter(|param| recipe::material_may_set(&param.name)) {
                if restyled || styled.values.get(name) != self.base.values.get(name) {
                    entries.push((format!("materials.{material}.{name}"), styled.values.get(name)));
                }
            }
        }
        entries
    }

    /// The user's shader files that these settings were made from.
    pub fn shader_files(&self) -> impl Iterator<Item = &std::path::PathBuf> {
        self.materials.values().chain([&self.base]).flat_map(|styled| &styled.style.files)
    }
}
