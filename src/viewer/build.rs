//! The slow work, done away from the window's thread: loading, compiling and making pipelines.

use super::choices::Choices;
use crate::gpu::Gpu;
use crate::param::Value;
use crate::render::{GpuScene, Look, RenderConfig};
use crate::scene::{Info, Scene};
use crate::settings::{KEY, Optimize, Settings};
use anyhow::{Result, ensure};
use std::path::Path;
use std::sync::Arc;

pub type Load = fn(Option<&Path>, &Settings) -> Result<Scene>;

const OUTPUT_NAMES: [&str; 2] = ["picture", "second_picture"];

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
    /// While a slider of the style is dragged, its parameters are uniforms, so that no step needs a new pipeline.
    pub is_tuning: bool,
}

/// A job that went well.
#[derive(Clone)]
pub struct Shown {
    pub job: Job,
    pub gpu_scene: Arc<GpuScene>,
    pub info: Arc<Info>,
    /// For each variant, the settings as they were asked for.
    pub settings: Vec<Settings>,
    /// For each variant, those settings fitted to the viewport.
    pub looks: Vec<Look>,
}

impl Job {
    /// Takes from `last` whatever has not changed.
    pub fn build(self, gpu: &Gpu, load: Load, last: Option<&Shown>) -> Result<Shown> {
        let settings: Vec<Settings> = match last {
            Some(last) if last.job.choices == self.choices && last.job.revision == self.revision => {
                last.settings.clone()
            }
            _ => {
                let earlier =
                    last.filter(|last| last.job.revision == self.revision).map_or(&[][..], |last| &last.settings);
                self.choices.recipes()?.iter().map(|recipe| recipe.resolve_reusing(earlier)).collect::<Result<_>>()?
            }
        };
        let scene = &settings[0].base.common.scene;
        ensure!(settings.iter().all(|it| it.base.common.scene == *scene), "the two variants cannot differ in scene");
        let is_same_scene = |last: &&Shown| {
            last.job.choices.drops == self.choices.drops && last.settings[0].base.common.scene == *scene
        };
        let (gpu_scene, info) = match last.filter(is_same_scene) {
            Some(last) => (last.gpu_scene.clone(), last.info.clone()),
            None => {
                let scene = load(self.choices.input.as_deref(), &settings[0])?;
                let info = Arc::new(scene.info());
                (Arc::new(GpuScene::new(gpu, scene)?), info)
            }
        };
        let look = |(settings, name)| {
            let mut fitted = self.viewport.fit(settings);
            // A style may have a parameter of its own by that name.
            if self.is_tuning && fitted.base.common_params().any(|param| param.name == KEY.parameters) {
                fitted.base.replace(KEY.parameters, Value::Text("uniforms".into()));
            }
            Look::new(
                &gpu_scene,
                RenderConfig { is_opaque_anyway: true, ..RenderConfig::new(gpu, &fitted, info.size) },
                name,
            )
        };
        let looks = settings.iter().zip(OUTPUT_NAMES).map(look).collect::<Result<_>>()?;
        Ok(Shown { job: self, gpu_scene, info, settings, looks })
    }
}

impl Viewport {
    /// The keys that `fit` decides, which `render` needs too if it is to draw the same pixels.
    pub fn keys() -> [&'static str; 3] {
        [KEY.size, KEY.scale, KEY.optimize]
    }

    fn fit(self, settings: &Settings) -> Settings {
        let mut fitted = settings.clone();
        let common = &settings.base.common;
        // A preset with a size, as every saved one has, already counts in real pixels.
        let density = if common.size.is_some() { 1.0 } else { self.density };
        if let Some(range) = settings.base.params().find(|param| param.name == KEY.scale).and_then(|it| it.kind.range())
        {
            fitted.base.replace(KEY.scale, Value::Float((common.scale * density).clamp(*range.start(), *range.end())));
        }
        fitted.base.replace(KEY.size, Value::Size(self.size));
        if common.optimize == Optimize::Auto {
            fitted.base.replace(KEY.optimize, Value::Text("full".into()));
        }
        fitted
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Recipe;

    #[test]
    fn a_dense_display_multiplies_the_scale_once() {
        let viewport = Viewport { size: [640, 480], density: 2.0 };
        let fitted = viewport.fit(&Recipe::new().set("scale", 1.5).resolve().unwrap());
        assert_eq!(fitted.base.common.scale, 3.0);
        assert_eq!(viewport.fit(&fitted).base.values, fitted.base.values);
    }
}
