//! How the renderer itself draws an export's reference.

use crate::gpu::Gpu;
use crate::render::{AUTO_SHADOW_SIZE, Capture, Look, RenderConfig, Renderer};
use crate::scene::Scene;
use crate::settings::{KEY, Recipe, Settings, Styled};
use anyhow::Result;

/// The height of each of a picture's three bands. It is even, so that no 2x2 block of derivatives lies across two.
pub const BAND: u32 = 128;
pub const SIZE: [u32; 2] = [3 * BAND; 2];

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

#[derive(Clone, Copy)]
pub struct Reference<'a> {
    pub gpu: &'a Gpu,
    pub recipe: &'a Recipe,
    /// What the recipe resolved to, so that its shaders are not compiled again.
    pub resolved: &'a Settings,
}

impl Reference<'_> {
    /// The user's settings, less those that belong to a model of theirs.
    pub fn settings(&self, more: &[(&str, &str)]) -> Result<Settings> {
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
        let unset = [KEY.camera_position, KEY.camera_target, KEY.camera_name, KEY.clip, KEY.time, KEY.up]
            .map(|key| (key, "auto"));
        // A port draws the whole of its shadow map.
        let side = self.resolved.base.common.shadow_size.unwrap_or(AUTO_SHADOW_SIZE).to_string();
        let whole_map = [(KEY.shadow_size, side.as_str()), (KEY.shadow_finest, "0")];
        let recipe = fixed
            .iter()
            .chain(&exported_techniques())
            .chain(&unset)
            .chain(&whole_map)
            .chain(more)
            .fold(self.recipe.clone(), |it, (key, value)| it.set(key, value));
        Ok(Settings { materials: Default::default(), ..recipe.resolve_reusing(std::slice::from_ref(self.resolved))? })
    }

    pub fn prepare(&self, scene: Scene, settings: &Settings) -> Result<(Renderer, Look)> {
        let usual = RenderConfig::new(self.gpu, settings, scene.picture);
        let renderer = Renderer::new(self.gpu, scene)?;
        let config = RenderConfig { is_reference: true, is_opaque_anyway: true, ..usual };
        let look = Look::new(&renderer.gpu_scene, config, "picture")?;
        Ok((renderer, look))
    }

    /// A scene of one mesh through the passes, with `more` settings on top.
    pub fn capture(&self, scene: Scene, more: &[(&str, &str)]) -> Result<Capture> {
        let (mut renderer, look) = self.prepare(scene, &self.settings(more)?)?;
        renderer.capture(&look)
    }
}
