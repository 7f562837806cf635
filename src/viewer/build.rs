//! The slow work, done away from the window's thread: loading, compiling and making pipelines.

use super::choices::Choices;
use crate::gpu::Gpu;
use crate::param::Value;
use crate::render::{Look, Model};
use crate::scene::{Info, Scene};
use crate::settings::{Recipe, Settings};
use anyhow::Result;
use std::path::Path;
use std::sync::Arc;

pub type Load = fn(Option<&Path>, &Settings) -> Result<Scene>;

const OUTPUT_NAMES: [&str; 2] = ["the picture", "the second variant"];

/// The room that the window has for the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub size: [u32; 2],
    /// The display's pixels to a point.
    pub density: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Job {
    pub choices: Choices,
    pub viewport: Viewport,
    /// Goes up when the files must be read again.
    pub revision: u32,
}

/// A job that went well.
#[derive(Clone)]
pub struct Shown {
    pub job: Job,
    pub model: Arc<Model>,
    pub info: Arc<Info>,
    /// For each variant, the settings as they were asked for.
    pub settings: Vec<Settings>,
    /// For each variant, those settings fitted to the viewport.
    pub looks: Vec<Look>,
}

impl Job {
    /// Takes from `last` whatever has not changed.
    pub fn build(self, gpu: &Gpu, load: Load, last: Option<&Shown>) -> Result<Shown> {
        let settings = match last {
            Some(last) if last.job.choices == self.choices && last.job.revision == self.revision => {
                last.settings.clone()
            }
            _ => self.choices.recipes()?.iter().map(Recipe::resolve_leniently).collect::<Result<_>>()?,
        };
        let is_same_scene = |last: &&Shown| {
            last.job.choices.drops == self.choices.drops
                && last.settings[0].base.values.get("scene") == settings[0].base.values.get("scene")
        };
        let (model, info) = match last.filter(is_same_scene) {
            Some(last) => (last.model.clone(), last.info.clone()),
            None => {
                let scene = load(self.choices.input.as_deref(), &settings[0])?;
                let info = Arc::new(scene.info());
                (Arc::new(Model::new(gpu, scene)?), info)
            }
        };
        let look = |(settings, name)| model.look(&self.viewport.fit(settings), name, |_| {});
        let looks = settings.iter().zip(OUTPUT_NAMES).map(look).collect::<Result<_>>()?;
        Ok(Shown { job: self, model, info, settings, looks })
    }
}

impl Viewport {
    /// The keys that `fit` decides, which `render` needs too if it is to draw the same pixels.
    pub const KEYS: [&str; 3] = ["size", "scale", "optimize"];

    fn fit(self, settings: &Settings) -> Settings {
        let mut fitted = settings.clone();
        let values = &mut fitted.base.values;
        // A preset with a size, as every saved one has, already counts in real pixels.
        let density = if values.vec2("size").is_some() { 1.0 } else { self.density };
        let scale = settings.base.params().find(|param| param.name == "scale").and_then(|param| param.kind.range());
        if let (Some(range), Some(asked)) = (scale, values.number("scale")) {
            values.replace("scale", Value::Float((asked * density).clamp(*range.start(), *range.end())));
        }
        values.replace("size", Value::Size(self.size));
        if values.text("optimize") == Some("auto") {
            values.replace("optimize", Value::Text("full".into()));
        }
        fitted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dense_display_multiplies_the_scale_once() {
        let viewport = Viewport { size: [640, 480], density: 2.0 };
        let fitted = viewport.fit(&Recipe::new().set("scale", 1.5).resolve().unwrap());
        assert_eq!(fitted.base.values.number("scale"), Some(3.0));
        assert_eq!(viewport.fit(&fitted).base.values, fitted.base.values);
    }
}
