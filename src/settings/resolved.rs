//! Settings once they are checked and complete.

use super::common::{Common, KEY, common_params};
use super::press_inks::PressInks;
use super::values::Values;
use crate::files::read_limited;
use crate::param::{Kind, POST_PREFIX, Param, Value};
use crate::shader::constants::{Scalar, flattened};
use crate::shader::{PostShader, Style};
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

const MAX_TEXTURE_BYTES: u64 = 1 << 30;

/// A style with a value for each of its parameters and for each common setting.
#[derive(Clone, Debug)]
pub struct Styled {
    /// The style.
    pub style: Arc<Style>,
    /// Every value, by key.
    pub values: Values,
    pub(crate) common: Common,
    pub(crate) post: Option<Arc<PostShader>>,
    /// Whether the style has the shared parameter of this name, and it is on.
    pub(crate) precise_filter: bool,
    /// If the style reads the press separation table with these values.
    pub(crate) press_inks: Option<PressInks>,
    /// One for each of the style's textures.
    pub(crate) textures: Vec<TextureFile>,
}

/// An image as it was when the settings were resolved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TextureFile {
    pub path: PathBuf,
    pub bytes: Arc<[u8]>,
}

/// The one plate that a style prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Plate {
    Last,
    Other,
}

/// Keys that a style's own parameter may take over, since they are newer than the header's format.
pub(super) fn yields_to_style(key: &str) -> bool {
    [KEY.anisotropy, KEY.parameters, KEY.pipeline, KEY.post, KEY.prepass].contains(&key)
}

pub(super) fn has_param(style: &Style, key: &str) -> bool {
    style.header.params.iter().any(|param| param.name == key)
}

pub(super) fn params_of<'a>(style: &'a Style, post: Option<&'a PostShader>) -> impl Iterator<Item = &'a Param> {
    let common = common_params().iter().filter(|param| !has_param(style, &param.name));
    common.chain(&style.header.params).chain(post.into_iter().flat_map(PostShader::params))
}

/// A key that the style has taken over stays at its default.
fn common(style: &Style, values: &Values) -> Common {
    let taken_over = |key: &str| common_params().iter().find(|param| param.name == key && has_param(style, key));
    Common::new(|key| taken_over(key).map_or_else(|| values.get(key), |param| &param.default))
}

impl Styled {
    pub(super) fn new(style: Arc<Style>, post: Option<Arc<PostShader>>, values: Values) -> Result<Self> {
        let has_table =
            style.header.table_when.as_ref().is_some_and(|(key, value)| values.get(key).to_string() == *value);
        let texture = |param: &Param| {
            let path = PathBuf::from(values.get(&param.name).to_string());
            let bytes = read_limited(&path, MAX_TEXTURE_BYTES);
            let bytes = bytes.with_context(|| {
                format!("cannot read {}, the texture {} of {}", path.display(), param.name, style.name)
            })?;
            Ok(TextureFile { path, bytes: bytes.into() })
        };
        Ok(Self {
            textures: style.header.textures().map(texture).collect::<Result<_>>()?,
            common: common(&style, &values),
            precise_filter: values.is_on("precise_filter"),
            press_inks: has_table.then(|| PressInks::new(&values)).transpose()?,
            style,
            post,
            values,
        })
    }

    /// The common settings, then the style's own, then the post shader's.
    pub fn params(&self) -> impl Iterator<Item = &Param> {
        params_of(&self.style, self.post.as_deref())
    }

    /// The common settings, without those that the style has taken over.
    pub(crate) fn common_params(&self) -> impl Iterator<Item = &Param> {
        common_params().iter().filter(|param| !has_param(&self.style, &param.name))
    }

    /// Whether the style reads the press separation table with these values.
    pub fn needs_table(&self) -> bool {
        self.press_inks.is_some()
    }

    pub(crate) fn has_no_paper(&self) -> bool {
        self.values.text(KEY.paper).is_some()
    }

    pub(crate) fn sticks_to_surface(&self) -> bool {
        self.values.text("space") == Some("surface")
    }

    pub(crate) fn reads_light(&self) -> bool {
        ["light.glsl", "facing", "sunlit"].iter().any(|word| self.style.mentions(word))
    }

    /// `None` unless it has a choice named `plate`, at other than its first word.
    pub(crate) fn plate(&self) -> Option<Plate> {
        let param = self.style.header.params.iter().find(|param| param.name == "plate")?;
        let Kind::Choice(words) = &param.kind else { return None };
        let chosen =
            words.iter().position(|word| Some(word.as_str()) == self.values.text("plate")).filter(|&at| at > 0)?;
        Some(if chosen + 1 == words.len() { Plate::Last } else { Plate::Other })
    }

    /// The components of its parameters, as the shader gets them.
    pub(crate) fn param_bits(&self) -> Vec<u32> {
        let scalars = flattened(&self.style.header.value_params(), |param| self.values.get(&param.name));
        scalars.into_iter().map(Scalar::bits).collect()
    }

    /// The inks of the table, even if these values leave it unread.
    pub(crate) fn table_inks(&self) -> Result<PressInks> {
        PressInks::new(&self.values)
    }

    /// Replaces the value of a common setting, which must be of its type.
    pub(crate) fn replace(&mut self, key: &str, value: Value) {
        self.values.0.insert(key.into(), value);
        self.common = common(&self.style, &self.values);
    }
}

/// Everything that decides a picture, checked and complete. Made by [`Recipe::resolve`](crate::Recipe::resolve).
#[derive(Clone, Debug)]
pub struct Settings {
    /// What applies to the whole picture.
    pub base: Styled,
    /// What applies instead to the materials with these names.
    pub materials: BTreeMap<String, Styled>,
}

/// A material has its own style and outline; the rest of the common settings belong to the whole picture.
pub(super) fn material_may_set(key: &str) -> bool {
    key == KEY.style
        || (key.starts_with("outline.") && key != KEY.outline_method)
        || (common_params().iter().all(|param| param.name != key) && !key.starts_with(POST_PREFIX))
}

impl Settings {
    /// What applies to a material.
    pub fn for_material(&self, name: &str) -> &Styled {
        self.materials.get(name).unwrap_or(&self.base)
    }

    /// The base, then each material's.
    pub(crate) fn all_styled(&self) -> impl Iterator<Item = &Styled> {
        [&self.base].into_iter().chain(self.materials.values())
    }

    /// False for a key that only some other style has, which a command line would refuse.
    pub(crate) fn takes_key(&self, key: &str) -> bool {
        key.starts_with("materials.") || self.all_styled().flat_map(Styled::params).any(|param| param.answers_to(key))
    }

    /// Where a material's settings are among `all_styled`.
    pub(crate) fn slot_of(&self, material: &str) -> usize {
        self.materials.keys().position(|name| name == material).map_or(0, |at| at + 1)
    }

    /// Whether a key's value is the path of a file.
    pub(super) fn names_file(&self, key: &str, value: &str) -> bool {
        let is_texture = || self.all_styled().any(|it| it.style.header.textures().any(|param| param.name == key));
        (key == KEY.style && Style::is_file(value)) || (key == KEY.post && self.base.post.is_some()) || is_texture()
    }

    /// Every value under its full key. A material lists only what it changes.
    pub fn entries(&self) -> Vec<(String, &Value)> {
        let full_key = |(material, key, value): (Option<&str>, &str, _)| {
            (material.map_or_else(|| key.into(), |material| format!("materials.{material}.{key}")), value)
        };
        self.entries_by_material().into_iter().map(full_key).collect()
    }

    pub(super) fn entries_by_material(&self) -> Vec<(Option<&str>, &str, &Value)> {
        let mut entries: Vec<_> =
            self.base.params().map(|it| (None, &it.name[..], self.base.values.get(&it.name))).collect();
        for (material, styled) in &self.materials {
            let restyled = styled.style.name != self.base.style.name;
            for Param { name, .. } in styled.params().filter(|param| material_may_set(&param.name)) {
                if restyled || styled.values.get(name) != self.base.values.get(name) {
                    entries.push((Some(material.as_str()), name, styled.values.get(name)));
                }
            }
        }
        entries
    }

    /// The user's shaders that these settings were made from, with their includes and textures.
    pub fn shader_files(&self) -> impl Iterator<Item = &PathBuf> {
        let styles =
            self.all_styled().flat_map(|it| it.style.files.iter().chain(it.textures.iter().map(|it| &it.path)));
        styles.chain(self.base.post.iter().flat_map(|post| &post.files))
    }
}
