//! The images that a model's materials ask for, each decoded once.

use super::sidecars::Sidecars;
use crate::scene::image_file::{self, Decoded, Reading, is_ktx2};
use crate::scene::{Scene, Texture, TextureRef};
use anyhow::Result;
use rayon::prelude::*;
use std::collections::HashMap;
use std::path::PathBuf;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Source {
    File(PathBuf),
    /// Within the model's own file, under a number that its reader knows.
    Embedded(usize),
    /// With the reason.
    Missing(String),
}

impl Source {
    pub fn of_file(name: &str, found: Result<PathBuf>) -> Self {
        let found = found.and_then(|path| Ok(path.canonicalize()?));
        found.map_or_else(|error| Self::Missing(format!("{name}: {error:#}")), Self::File)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Request {
    source: Source,
    reading: Reading,
    is_color: bool,
}

/// The texture, and a note. The model is drawn even without it.
pub type Outcome = (Option<Texture>, Option<String>);

#[derive(Default)]
pub struct TextureRequests {
    all: Vec<(String, Request)>,
    places: HashMap<Request, usize>,
}

impl TextureRequests {
    /// What a material should hold until the textures are attached.
    pub fn add(&mut self, name: &str, source: Source, reading: Reading, is_color: bool) -> TextureRef {
        TextureRef::to(*self.places.entry(Request { source, reading, is_color }).or_insert_with_key(|request| {
            self.all.push((name.into(), request.clone()));
            self.all.len() - 1
        }))
    }

    pub fn decode(&self, embedded: impl Fn(usize) -> Result<Vec<u8>> + Sync) -> Vec<Outcome> {
        let decode = |(name, Request { source, reading, is_color }): &(String, Request)| {
            let bytes = match source {
                Source::File(path) => Sidecars::read_found(path),
                Source::Embedded(number) => embedded(*number),
                Source::Missing(reason) => return (None, Some(format!("drawn without the texture {reason}"))),
            };
            let texture = bytes.and_then(|bytes| {
                let Decoded { pixels, note } = image_file::decode(&bytes, name, *reading)?;
                Ok((
                    Some(Texture { ktx2: is_ktx2(&bytes).then_some(bytes), ..Texture::new(name, pixels, *is_color) }),
                    note,
                ))
            });
            texture.unwrap_or_else(|error| (None, Some(format!("drawn without the texture {name}: {error:#}"))))
        };
        self.all.par_iter().map(decode).collect()
    }

    /// For formats that embed none.
    pub fn attach(&self, scene: &mut Scene) {
        scene.attach_textures(self.decode(|_| Ok(Vec::new())));
    }
}

impl Scene {
    /// Takes the textures that materials refer to by their place in `decoded`, and notes those that failed.
    pub(super) fn attach_textures(&mut self, decoded: Vec<Outcome>) {
        let mut places = Vec::new();
        for (texture, note) in decoded {
            places.push(texture.is_some().then_some(self.textures.len()));
            self.textures.extend(texture);
            self.notes.extend(note);
        }
        for material in &mut self.materials {
            if material.emission_map.is_some_and(|map| places[map.texture].is_none()) {
                material.emission = glam::Vec3::ZERO;
            }
            let placed = |used: TextureRef| Some(TextureRef { texture: places[used.texture]?, ..used });
            material.texture_slots().into_iter().for_each(|slot| *slot = slot.and_then(placed));
            material.layers.retain_mut(|(_, map)| placed(*map).map(|placed| *map = placed).is_some());
        }
        self.bake_layers();
    }
}
