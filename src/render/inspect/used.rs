//! What became of the settings: the values that were really used, and the keys that had nothing to act on.

use crate::param::Value;
use crate::render::look::Look;
use crate::render::visibility::View;
use crate::scene::Lens;
use crate::settings::{KEY, Show, Styled, common_params, split_key};
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

impl Look {
    /// What its first frame uses for the keys that may be `auto`, or that the input can overrule.
    /// `shadow.size` is the width and height that are drawn. Vectors are in the file's axes.
    pub fn used_values(&self) -> Vec<(&'static str, Value)> {
        let config = &self.resources.config;
        let mut used = vec![(KEY.size, Value::Size(config.size)), (KEY.msaa, Value::Int(config.samples.cast_signed()))];
        if !config.is_model {
            return used;
        }
        let (_, list) = self.draw_list();
        let View { camera, target, light, .. } = self.view();
        let fov = match camera.lens {
            Lens::Perspective(fov) => Value::Float((fov.to_degrees() * 1e4).round() / 1e4),
            Lens::Orthographic(_) => Value::Text("orthographic".into()),
        };
        used.extend([
            (KEY.shadow_size, if config.shadow_size > 0 { Value::Size(list.shadow_area) } else { Value::Int(0) }),
            (KEY.anisotropy, Value::Int(config.anisotropy.cast_signed())),
            (KEY.shadow_cascades, Value::Int(config.cascades.count as i32)),
            (KEY.camera_position, self.in_file_axes(camera.eye.extend(1.0))),
            (KEY.camera_target, self.in_file_axes(target.extend(1.0))),
            (KEY.camera_fov, fov),
            (KEY.light_direction, self.in_file_axes(light.extend(0.0))),
        ]);
        used
    }

    /// How many pipelines it draws with, and the time that the driver took over them, added up across threads.
    pub(crate) fn pipelines(&self) -> (usize, Duration) {
        let all =
            self.resources.states.all.iter().map(|state| (Arc::as_ptr(&state.pipeline), state.pipeline.build_time));
        let distinct: HashMap<_, _> = all.collect();
        (distinct.len(), distinct.values().sum())
    }

    /// The memory of the scene, and of the merged frame's attachments.
    pub(crate) fn memory_bytes(&self) -> [u64; 2] {
        [self.resources.gpu_scene.bytes, self.resources.merged.images.values().map(|image| image.bytes()).sum()]
    }

    /// Why no value of `key` could change this look's frames, if that is so.
    pub fn why_unused(&self, key: &str) -> Option<String> {
        let (config, variants, scene) = (&self.resources.config, &self.resources.gpu_scene.variants, self.scene());
        let (material, key) = split_key(key);
        let styled: Vec<&Styled> = match material {
            Some(name) if variants.iter().all(|variant| variant.name != name) => {
                return Some(format!("{} has no material '{name}'", scene.name));
            }
            Some(name) => vec![config.settings.for_material(name)],
            None => config.settings.all_styled().collect(),
        };
        let is_one_of = |keys: &[&str]| keys.contains(&key);
        let is_of_style = key == KEY.style || common_params().iter().all(|param| param.name != key);
        let (is_of_outline, is_of_shadow) =
            (key.starts_with("outline."), key.starts_with("shadow.") || key == KEY.ground);
        let reasons = [
            ((is_of_style || is_of_outline) && config.common().show == Show::Shadow, "show=shadow draws only the map"),
            (is_of_outline && config.common().show == Show::Normals, "show=normals draws no outline"),
            (
                !config.is_model
                    && !is_of_style
                    && !is_one_of(&[KEY.size, KEY.paper, KEY.scale, KEY.show, KEY.parameters, KEY.post, KEY.gpu_cache]),
                "the input is an image",
            ),
            (
                key == KEY.parameters && styled.iter().all(|it| it.param_bits().is_empty()),
                "the style has no parameters",
            ),
            (key == KEY.culling_occlusion && !config.culls(), "optimize is off"),
            (key == KEY.shadow_finest && config.cascades.count > 1, "cascades are drawn whole"),
            (key == KEY.anisotropy && variants.iter().all(|it| !it.features.texture), "the input has no texture"),
            (is_one_of(&[KEY.clip, KEY.time]) && scene.clips.is_empty(), "the input has no animation"),
            (
                key == KEY.normal_maps && variants.iter().all(|it| !it.features.normal_map),
                "the input has no normal map",
            ),
            (
                is_of_outline && key != KEY.outline_width && styled.iter().all(|it| it.common.outline_width == 0.0),
                "outline.width is 0",
            ),
            (is_of_shadow && key != KEY.shadow_size && config.shadow_size == 0, "shadow.size is 0"),
        ];
        reasons.into_iter().find(|(applies, _)| *applies).map(|(_, reason)| reason.into())
    }
}
