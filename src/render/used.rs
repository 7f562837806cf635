//! What became of the settings: the values that were really used, and the keys that had nothing to act on.

use super::cull::DrawList;
use super::interface::Show;
use super::look::Look;
use super::placed::Posed;
use super::shot::Aim;
use crate::param::Value;
use crate::scene::Lens;
use glam::Vec3;

impl Look {
    /// What its first frame uses for the keys that may be `auto`, or that the input can overrule.
    /// `shadow.size` is the width and height that are drawn. Vectors are in the file's axes.
    pub fn used_values(&self) -> Vec<(&'static str, Value)> {
        let (canvas, scene) = (&self.built.canvas, &self.built.model.scene);
        let mut used = vec![("size", Value::Size(canvas.size)), ("msaa", Value::Int(canvas.samples.cast_signed()))];
        if scene.picture.is_some() {
            return used;
        }
        let (posed, _) = Posed::new(&self.built.model, self.shot.moment);
        let mut list = DrawList::default();
        list.build(self, &posed);
        let Aim { camera, target, light } = self.shot.aim(scene, &self.stage, &posed.pose, canvas.size);
        let vector = |world: Vec3| Value::Vector((self.shot.moment.upright().inverse() * world).to_array().into());
        used.extend([
            ("shadow.size", if canvas.shadow_size > 0 { Value::Size(list.shadow_area) } else { Value::Int(0) }),
            ("camera.position", vector(camera.eye)),
            ("camera.target", vector(target)),
            (
                "camera.fov",
                match camera.lens {
                    Lens::Perspective(fov) => Value::Float((fov.to_degrees() * 1e4).round() / 1e4),
                    Lens::Orthographic(_) => Value::Text("orthographic".into()),
                },
            ),
            ("light.direction", vector(light)),
        ]);
        used
    }

    /// Why no value of `key` could change this look's frames, if that is so.
    pub fn why_unused(&self, key: &str) -> Option<String> {
        let (built, model) = (&self.built, &self.built.model);
        let (scene, canvas) = (&model.scene, &built.canvas);
        let (material, key) = crate::settings::split_key(key);
        let styled = match material {
            Some(name) if model.surfaces.iter().all(|surface| surface.material_name != name) => {
                return Some(format!("{} has no material '{name}'", scene.name));
            }
            Some(name) => vec![built.settings.for_material(name)],
            None => built.settings.materials.values().chain([&built.settings.base]).collect(),
        };
        let group = key.split('.').next().unwrap_or(key);
        let is_of_style = key == "style" || crate::settings::common_params().iter().all(|param| param.name != key);
        let reason = match (group, key) {
            (_, "size" | "paper" | "scale" | "show") => return None,
            _ if (is_of_style || group == "outline") && canvas.show == Show::Shadow => "show=shadow draws only the map",
            _ if is_of_style => return None,
            _ if scene.picture.is_some() => "the input is an image",
            (_, "clip" | "time") if scene.clips.is_empty() => "the input has no animation",
            (_, "normal_maps") if model.surfaces.iter().all(|it| !it.features.normal_map) => {
                "the input has no normal map"
            }
            (_, "outline.width" | "shadow.size") => return None,
            ("outline", _) if styled.iter().all(|it| it.values.number("outline.width") == Some(0.0)) => {
                "outline.width is 0"
            }
            ("shadow" | "ground", _) if canvas.shadow_size == 0 => "shadow.size is 0",
            _ => return None,
        };
        Some(reason.into())
    }
}
