//! What the user has asked to see, as they would type it.

use crate::settings::Recipe;
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::PathBuf;

pub type Keys = BTreeMap<String, String>;

/// The keys that a frame can change with nothing rebuilt.
const LIVE: [&str; 7] =
    ["camera.position", "camera.target", "camera.fov", "camera.name", "camera.orbit", "light.direction", "time"];
/// With the live keys, those that make sense for one input only.
const OF_THE_INPUT: [&str; 3] = ["clip", "scene", "up"];

pub fn is_live(key: &str) -> bool {
    LIVE.contains(&key)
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
        self.own_keys(variant).insert(key.into(), value.to_string());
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
        self.keys.retain(|key, _| is_live(key) || OF_THE_INPUT.contains(&key.as_str()));
    }

    /// Takes another input, and keeps the look.
    pub fn use_input(&mut self, input: PathBuf) {
        (self.input, self.drops) = (Some(input), self.drops + 1);
        LIVE.iter().chain(&OF_THE_INPUT).for_each(|key| self.leave_to_auto(key));
    }

    /// Undoes a key, even one that the preset sets.
    pub fn leave_to_auto(&mut self, key: &str) {
        self.versus.iter_mut().chain([&mut self.keys]).for_each(|keys| drop(keys.remove(key)));
        if self.preset.is_some() {
            self.set(0, key, "auto");
        }
    }

    /// These choices, with the camera, light and time of `newer` if that is of the same input.
    pub fn steered_by(&self, newer: &Self) -> Self {
        let mut steered = self.clone();
        if self.drops == newer.drops {
            steered.keys.retain(|key, _| !is_live(key));
            steered.keys.extend(newer.keys.clone().into_iter().filter(|(key, _)| is_live(key)));
        }
        steered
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
    fn a_preset_keeps_the_camera_and_a_new_input_keeps_the_look() {
        let mut choices = Choices::default();
        choices.set(0, "cell", 5);
        choices.set(0, "camera.fov", 50);
        let mut other = choices.clone();
        choices.use_preset(Some("comic".into()));
        other.use_input("other.glb".into());
        assert!(choices.keys.keys().eq(["camera.fov"]) && other.keys.keys().eq(["cell"]));
    }
}
