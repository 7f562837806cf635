//! What the user has asked to see.

use crate::param::{POST_PREFIX, Param, Value};
use crate::settings::{KEY, Recipe, Settings, Styled, common_params};
use crate::shader::Style;
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// What was typed is text. What the pointer and the clock set keeps its type, since it changes in every frame.
pub type Keys = BTreeMap<String, Value>;

/// The keys that a frame can change with nothing rebuilt.
fn live_keys() -> [&'static str; 7] {
    [
        KEY.camera_position,
        KEY.camera_target,
        KEY.camera_fov,
        KEY.camera_name,
        KEY.camera_orbit,
        KEY.light_direction,
        KEY.time,
    ]
}

/// The keys that make sense for one input only.
fn keys_of_the_input() -> impl Iterator<Item = &'static str> {
    live_keys().into_iter().chain([KEY.clip, KEY.scene, KEY.up])
}

pub fn is_live(key: &str) -> bool {
    live_keys().contains(&key)
}

/// A value from [`Keys`], checked.
pub fn checked(param: &Param, value: &Value) -> Option<Value> {
    if let Value::Text(typed) = value { param.parse(typed).ok() } else { Some(value.clone()) }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    /// Without one, the demo scene.
    pub input: Option<PathBuf>,
    /// How many inputs have been dropped, so that dropping one again reads it again.
    pub drops: u32,
    pub preset: Option<String>,
    /// These override the preset.
    pub keys: Keys,
    /// In the split view, how the second variant differs from the first.
    pub versus: Option<Keys>,
}

impl Choices {
    /// The keys that are set for variant 0 or 1.
    pub fn keys_of(&self, variant: usize) -> Keys {
        let own = self.versus.iter().filter(|_| variant > 0).flatten();
        self.keys.iter().chain(own).map(|(key, value)| (key.clone(), value.clone())).collect()
    }

    /// Where an edit to a variant goes.
    pub fn own_keys(&mut self, variant: usize) -> &mut Keys {
        self.versus.as_mut().filter(|_| variant > 0).unwrap_or(&mut self.keys)
    }

    pub fn set(&mut self, variant: usize, key: &str, value: impl ToString) {
        self.own_keys(variant).insert(key.into(), Value::Text(value.to_string()));
    }

    /// Forgets the values that a style refuses, such as another style's name for a plate.
    pub fn make_way_for(&mut self, variant: usize, style: &Style) {
        let is_refused = |key: &str, value: &Value| {
            style.header.params.iter().any(|it| it.name == key && checked(it, value).is_none())
        };
        self.own_keys(variant).retain(|key, value| !is_refused(key, value));
    }

    /// Sets the camera, the light or the time, for both variants.
    pub fn set_live(&mut self, key: &str, value: Value) {
        self.keys.insert(key.into(), value);
    }

    /// Gives a post shader's keys their prefix, as the panel does, so that an edit replaces a key and is not outvoted.
    pub fn spell_out_keys(&mut self, variants: &[Settings]) {
        let params = || variants.iter().flat_map(Settings::all_styled).flat_map(Styled::params);
        let in_full = |(key, value): (String, Value)| {
            let is_short = params().all(|it| it.name != key) && params().any(|it| it.answers_to(&key));
            (if is_short { format!("{POST_PREFIX}{key}") } else { key }, value)
        };
        for keys in self.versus.iter_mut().chain([&mut self.keys]) {
            *keys = std::mem::take(keys).into_iter().map(in_full).collect();
        }
    }

    /// One recipe for each variant. Reads the preset anew.
    pub fn recipes(&self) -> Result<Vec<Recipe>> {
        let preset = self.preset.iter().try_fold(Recipe::new(), |recipe, name| recipe.preset(name))?;
        let recipe = |variant| self.keys_of(variant).iter().fold(preset.clone(), |it, (key, value)| it.set(key, value));
        Ok((0..=usize::from(self.versus.is_some())).map(recipe).collect())
    }

    /// Takes a preset's look, and keeps the point of view.
    pub fn use_preset(&mut self, preset: Option<String>) {
        self.preset = preset;
        self.keys.retain(|key, _| keys_of_the_input().any(|kept| kept == key));
    }

    /// Takes another input, and keeps the look.
    pub fn use_input(&mut self, input: PathBuf) {
        (self.input, self.drops) = (Some(input), self.drops + 1);
        keys_of_the_input().for_each(|key| self.leave_to_auto(key));
    }

    /// Undoes a key, even one that the preset sets.
    pub fn leave_to_auto(&mut self, key: &str) {
        self.versus.iter_mut().chain([&mut self.keys]).for_each(|keys| drop(keys.remove(key)));
        if self.preset.is_some() {
            self.set(0, key, "auto");
        }
    }

    /// Whether any of a style's own parameters is set otherwise in `other`.
    pub fn differs_in_params(&self, other: &Self) -> bool {
        let params = |choices: &Self, variant: usize| {
            let mut keys = choices.keys_of(variant);
            keys.retain(|key, _| common_params().iter().all(|param| param.name != *key));
            keys
        };
        (0..2).any(|variant| params(self, variant) != params(other, variant))
    }

    /// These choices, with the camera, light and time of `newer` if that is of the same input.
    pub fn with_view_of(&self, newer: &Self) -> Self {
        let mut moved = self.clone();
        if self.drops == newer.drops {
            moved.keys.retain(|key, _| !is_live(key));
            moved.keys.extend(newer.keys.clone().into_iter().filter(|(key, _)| is_live(key)));
        }
        moved
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_second_variant_follows_the_first_except_in_its_own_keys() {
        let mut choices = Choices { versus: Some(Keys::new()), ..Choices::default() };
        choices.set(1, "cell", 20);
        choices.set(0, "cell", 5);
        choices.set(0, "msaa", 1);
        let settings = Recipe::resolve_all(&choices.recipes().unwrap()).unwrap();
        let read = |key| [0, 1].map(|variant| settings[variant].base.values.number(key).unwrap());
        assert_eq!((read("cell"), read("msaa")), ([5.0, 20.0], [1.0, 1.0]));
    }

    #[test]
    fn the_panel_overrides_a_post_key_that_was_typed_short() {
        let mut choices = Choices::default();
        choices.set(0, "post", concat!(env!("CARGO_MANIFEST_DIR"), "/examples/vignette.frag"));
        choices.set(0, "strength", 0.9);
        let resolve = |choices: &Choices| Recipe::resolve_all(&choices.recipes().unwrap()).unwrap();
        let settings = resolve(&choices);
        choices.spell_out_keys(&settings);
        choices.set(0, "post.strength", 0.25);
        assert_eq!(resolve(&choices)[0].base.values.number("post.strength"), Some(0.25));
    }

    #[test]
    fn a_new_style_keeps_only_the_values_that_it_takes() {
        let mut choices = Choices::default();
        choices.set(0, "plate", "red");
        choices.set(0, "cell", 5);
        choices.make_way_for(0, &Style::load("cmyk").unwrap());
        assert!(choices.keys.keys().eq(["cell"]));
    }

    #[test]
    fn a_preset_keeps_the_camera_and_a_new_input_keeps_the_look() {
        let mut choices = Choices::default();
        choices.set(0, "cell", 5);
        choices.set(0, "camera.fov", 50);
        let mut other = choices.clone();
        other.set(0, "camera.fov", 60);
        assert!(!other.differs_in_params(&choices) && other.differs_in_params(&Choices::default()));
        choices.use_preset(Some("comic".into()));
        other.use_input("other.glb".into());
        assert!(choices.keys.keys().eq(["camera.fov"]) && other.keys.keys().eq(["cell"]));
    }
}
