//! Layers of `key = value`, and their resolution into settings.

use super::common::{KEY, common_params};
use super::preset::{self, Entry, names_post};
use super::resolved::{Settings, Styled, has_param, material_may_set, params_of, yields_to_style};
use super::values::Values;
use crate::error::Error;
use crate::files::nearest;
use crate::param::{Kind, POST_PREFIX, Param};
use crate::shader::{PostShader, Style};
use anyhow::{Context, Result, bail, ensure};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What the user asked for: later entries override earlier ones, and nothing is checked until it is resolved.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recipe {
    entries: Vec<Entry>,
    preset_files: Vec<PathBuf>,
}

/// The material that a key is for, if any, and the rest of it.
pub(crate) fn split_key(key: &str) -> (Option<&str>, &str) {
    // Material names may have dots in them, as Blender's do.
    let split = |rest: &str| rest.rfind(".outline.").or_else(|| rest.rfind('.'));
    match key.strip_prefix("materials.").and_then(|rest| Some(rest.split_at(split(rest)?))) {
        Some((material, key)) => (Some(material), &key[1..]),
        None => (None, key),
    }
}

impl Recipe {
    /// All defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a built-in preset by name, or a TOML file.
    pub fn preset(mut self, name: &str) -> Result<Self> {
        self.entries.extend(preset::load(name).map_err(Error::or_bad_input)?);
        self.preset_files.extend(Style::is_file(name).then(|| name.into()));
        Ok(self)
    }

    /// Sets a key. `materials.NAME.KEY` sets it for one material.
    pub fn set(mut self, key: &str, value: impl ToString) -> Self {
        let (material, key) = split_key(key.trim());
        let material = material.map(str::to_owned);
        self.entries.retain(|entry| entry.origin.is_some() || entry.material != material || entry.key != key);
        let value = value.to_string();
        self.entries.push(Entry { material, key: key.into(), path: value.trim().into(), value, origin: None });
        self
    }

    /// The keys and values that were set directly, not through a preset.
    pub fn overrides(&self) -> impl Iterator<Item = (String, &str)> {
        self.entries.iter().filter(|entry| entry.origin.is_none()).map(|entry| match &entry.material {
            Some(material) => (format!("materials.{material}.{}", entry.key), entry.value.as_str()),
            None => (entry.key.clone(), entry.value.as_str()),
        })
    }

    /// Every file behind the settings that this recipe resolved to: presets, styles and their includes.
    pub fn files<'a>(&'a self, settings: &'a Settings) -> impl Iterator<Item = &'a Path> {
        // A preset's own shaders are read to check the preset's keys, even when a flag overrides them.
        let named = self.entries.iter().filter(|entry| {
            (entry.key == KEY.style && Style::is_file(&entry.value))
                || (entry.key == KEY.post && names_post(&entry.value))
        });
        let read = self.preset_files.iter().chain(settings.shader_files()).map(PathBuf::as_path);
        read.chain(named.map(|entry| Path::new(&entry.path)))
    }

    /// Loads the styles and checks every value.
    pub fn resolve(&self) -> Result<Settings> {
        Ok(Self::resolve_all(std::slice::from_ref(self))?.remove(0))
    }

    /// Resolves variants together. Each style is compiled once, and a key need only suit one of their styles.
    pub fn resolve_all(recipes: &[Self]) -> Result<Vec<Settings>> {
        let mut shaders = Shaders::default();
        let all: Vec<Settings> = recipes
            .iter()
            .map(|recipe| recipe.build(&mut shaders))
            .collect::<Result<_>>()
            .map_err(Error::or_bad_input)?;
        for recipe in recipes {
            for entry in &recipe.entries {
                recipe.check_key(entry, &all, &mut shaders).map_err(|error| Error::or_bad_input(entry.blame(error)))?;
            }
        }
        Ok(all)
    }

    /// Resolves with no complaint about keys that only other styles have, as when styles are switched live.
    pub fn resolve_leniently(&self) -> Result<Settings> {
        self.resolve_reusing(&[])
    }

    /// The same, with the shaders of earlier settings taken as they are, and not compiled again.
    pub(crate) fn resolve_reusing(&self, earlier: &[Settings]) -> Result<Settings> {
        let known = earlier.iter().flat_map(Settings::all_styled).map(|it| (it.style.name.clone(), it.style.clone()));
        let posts = earlier.iter().filter_map(|it| it.base.post.clone()).map(|post| (post.name.clone(), post));
        self.build(&mut Shaders { styles: known.collect(), posts: posts.collect() }).map_err(Error::or_bad_input)
    }

    fn build(&self, shaders: &mut Shaders) -> Result<Settings> {
        let mut materials = BTreeMap::new();
        for name in self.entries.iter().filter_map(|entry| entry.material.as_ref()) {
            if !materials.contains_key(name) {
                materials.insert(name.clone(), self.styled(Some(name), shaders)?);
            }
        }
        let base = self.styled(None, shaders)?;
        let samples = base.common.msaa;
        ensure!(samples.is_power_of_two(), "msaa cannot be '{samples}': it takes 1, 2, 4, 8 or 16");
        ensure!(base.common.light_direction != Some(glam::Vec3::ZERO), "light.direction cannot be 0,0,0");
        Ok(Settings { base, materials })
    }

    fn styled(&self, material: Option<&String>, shaders: &mut Shaders) -> Result<Styled> {
        let general = self.entries.iter().filter(|entry| entry.material.is_none());
        let own = self.entries.iter().filter(|entry| material.is_some() && entry.material.as_ref() == material);
        let entries: Vec<&Entry> = general.chain(own).collect();
        let style = shaders.style_chosen_by(entries.iter().copied())?;
        let post = shaders.post_chosen_by(self.entries.iter().filter(|_| !has_param(&style, KEY.post)))?;

        let params: Vec<&Param> = params_of(&style, post.as_deref()).collect();
        let find = |key: &str| params.iter().find(|param| param.answers_to(key));
        let mut values: BTreeMap<_, _> =
            params.iter().map(|param| (param.name.clone(), param.default.clone())).collect();
        for (key, text) in &style.header.defaults {
            let param = find(key).with_context(|| format!("{}: unknown key '{key}' after 'default'", style.name))?;
            values.insert(key.clone(), param.parse(text).context(style.name.clone())?);
        }
        for entry in entries {
            if let Some(param) = find(&entry.key) {
                let is_file = param.kind == Kind::Texture || (entry.key == KEY.post && post.is_some());
                let text = if is_file { &entry.path } else { &entry.value };
                values.insert(param.name.clone(), param.parse(text).map_err(|error| entry.blame(error))?);
            }
        }
        Styled::new(style, post, Values(values))
    }

    fn check_key(&self, entry: &Entry, variants: &[Settings], shaders: &mut Shaders) -> Result<()> {
        let key = entry.key.as_str();
        let mut in_use: Vec<Arc<Style>> = Vec::new();
        for settings in variants {
            match &entry.material {
                Some(name) => in_use.push(settings.for_material(name).style.clone()),
                None => in_use.extend(settings.all_styled().map(|it| it.style.clone())),
            }
        }
        if let Some(material) = &entry.material {
            ensure!(
                material_may_set(key) || in_use.iter().any(|style| has_param(style, key)),
                "{key} belongs to the whole picture, so the material '{material}' cannot set it"
            );
        }
        let mut posts: Vec<_> = variants.iter().filter_map(|it| it.base.post.clone()).collect();
        if entry.origin.is_some() {
            // A preset stays valid when a flag overrides its style.
            let own = self.entries.iter().filter(|other| other.origin == entry.origin);
            let style = shaders.style_chosen_by(own.clone().filter(|other| other.material.is_none()))?;
            in_use.push(style);
            posts.extend(shaders.post_chosen_by(own.filter(|_| !in_use.iter().any(|it| has_param(it, KEY.post))))?);
        }
        let own_params = in_use.iter().flat_map(|style| &style.header.params);
        let post_params = posts.iter().filter(|_| entry.material.is_none()).flat_map(|post| post.params());
        let params: Vec<&Param> = common_params().iter().chain(own_params).chain(post_params).collect();
        if params.iter().any(|param| param.answers_to(key)) {
            return Ok(());
        }
        let known: Vec<&str> = params.iter().map(|param| param.name.as_str()).collect();
        let of_post = Vec::from_iter(known.iter().filter_map(|it| it.strip_prefix(POST_PREFIX)).take(20));
        ensure!(
            of_post.is_empty(),
            "unknown key '{key}'{}; the post shader has {}",
            nearest(key, &known),
            of_post.join(", ")
        );
        let has_key = |name: &&str| Style::load(name).is_ok_and(|style| has_param(&style, key));
        let owners: Vec<&str> = Style::built_in().filter(has_key).collect();
        let style = &in_use[0].name;
        ensure!(owners.is_empty(), "the style {style} has no key '{key}'; it belongs to {}", owners.join(", "));
        bail!("unknown key '{key}'{}; 'inkpass styles {style}' lists the keys", nearest(key, &known))
    }
}

impl Entry {
    fn blame(&self, error: anyhow::Error) -> anyhow::Error {
        match &self.origin {
            Some(preset) => error.context(preset.clone()),
            None => error,
        }
    }
}

/// Those loaded so far, by name.
#[derive(Default)]
struct Shaders {
    styles: HashMap<String, Arc<Style>>,
    posts: HashMap<String, Arc<PostShader>>,
}

impl Shaders {
    fn post_chosen_by<'a>(&mut self, entries: impl Iterator<Item = &'a Entry>) -> Result<Option<Arc<PostShader>>> {
        let chosen = entries.filter(|entry| entry.key == KEY.post && entry.material.is_none()).last();
        let Some(path) = chosen.filter(|entry| names_post(&entry.value)).map(|entry| &entry.path) else {
            return Ok(None);
        };
        if !self.posts.contains_key(path) {
            self.posts.insert(path.clone(), Arc::new(PostShader::load(path)?));
        }
        Ok(self.posts.get(path).cloned())
    }

    /// The style that the last of these entries to name one chooses.
    fn style_chosen_by<'a>(&mut self, entries: impl Iterator<Item = &'a Entry>) -> Result<Arc<Style>> {
        let chosen = entries.filter(|entry| entry.key == KEY.style).last();
        let name = chosen.map_or_else(|| common_params()[0].default.to_string(), |entry| entry.value.trim().into());
        if let Some(style) = self.styles.get(&name) {
            return Ok(style.clone());
        }
        let style = Style::load(&name)?;
        if let Some(taken) = common_params().iter().find(|it| has_param(&style, &it.name) && !yields_to_style(&it.name))
        {
            bail!("{name}: every style already has a key '{}'; give the parameter another name", taken.name);
        }
        Ok(self.styles.entry(name).or_insert(Arc::new(style)).clone())
    }
}
