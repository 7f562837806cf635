//! The material libraries of an OBJ file.

use super::decode_texture;
use super::sidecars::Sidecars;
use super::statements::{Statement, read_statements};
use crate::files::folder_of;
use crate::param::linear_from_srgb;
use crate::scene::{Alpha, Material, Scene, TextureRef, Wrap};
use glam::{Affine2, Vec2, Vec3};
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

/// What is drawn of one `newmtl`.
#[derive(Default)]
struct Written {
    name: Vec<u8>,
    diffuse: Option<Vec3>,
    emission: Option<Vec3>,
    opacity: Option<f32>,
    clearness: Option<f32>,
    texture: Option<(String, TextureRef)>,
    has_mask: bool,
    has_emission_map: bool,
}

/// Adds the materials that `used` numbers, and their textures, to `scene`. Returns where each number's is.
pub fn read_libraries(
    folder: &Path,
    sidecars: &Sidecars,
    libraries: &BTreeSet<String>,
    used: &HashMap<Vec<u8>, usize>,
    scene: &mut Scene,
) -> Vec<Option<usize>> {
    let mut indices = vec![None; used.len()];
    let mut files: Vec<(PathBuf, String)> = Vec::new();
    for statement in libraries {
        // One name with spaces in it, or several names.
        let words: Vec<&str> = statement.split_whitespace().collect();
        let is_list = words.iter().all(|word| word.to_lowercase().ends_with(".mtl"));
        for name in if is_list { words } else { vec![statement.trim_matches('"')] } {
            let library_folder = folder_of(&folder.join(name.replace('\\', "/"))).to_path_buf();
            let library_folder = if library_folder.is_dir() { library_folder } else { folder.into() };
            let mut library = Vec::new();
            let outcome = sidecars.read(folder, name).and_then(|bytes| {
                read_statements(&bytes[..], |statement| {
                    if take(statement, &mut library, |file| sidecars.mention(&library_folder, file)).is_none() {
                        scene.notes.push(format!(
                            "line {} of {name} is passed over: its numbers cannot be read",
                            statement.line
                        ));
                    }
                    Ok(())
                })
            });
            scene.notes.extend(outcome.err().map(|error| format!("drawn without the materials in {name}: {error:#}")));
            for (written, &number) in library.iter().filter_map(|written| Some((written, used.get(&written.name)?))) {
                let texture = written.texture.clone().map(|(file, texture)| {
                    let file = (library_folder.clone(), file);
                    let known = files.iter().position(|known| *known == file).unwrap_or_else(|| {
                        files.push(file);
                        files.len() - 1
                    });
                    TextureRef { texture: known, ..texture }
                });
                indices[number] = Some(scene.add_material(material(written, texture)));
            }
        }
    }
    let decoded =
        files.par_iter().map(|(folder, name)| decode_texture(name, sidecars.read(folder, name), true)).collect();
    scene.attach_textures(decoded);
    indices
}

/// `None` if a statement that would show cannot be read. `mention` is told of every texture, drawn or not.
fn take(statement: Statement<'_>, library: &mut Vec<Written>, mention: impl Fn(&str)) -> Option<()> {
    let keyword = String::from_utf8_lossy(statement.keyword).to_lowercase();
    if keyword == "newmtl" {
        library.push(Written { name: statement.name().into(), ..Written::default() });
    }
    let Some(written) = library.last_mut().filter(|_| !statement.name().is_empty()) else { return Some(()) };
    let single = || statement.numbers().map(|[number]| number);
    let color = || {
        let stored = statement.numbers().or_else(|| single().map(|grey| [grey; 3]))?;
        Some(Vec3::from(stored.map(linear_from_srgb)).max(Vec3::ZERO).min(Vec3::ONE))
    };
    let texture = || texture_statement(&String::from_utf8_lossy(statement.name()));
    if keyword.starts_with("map_") || ["bump", "norm", "disp", "decal", "refl"].contains(&keyword.as_str()) {
        mention(&texture().0);
    }
    match keyword.as_str() {
        "kd" => written.diffuse = Some(color()?),
        "ke" => written.emission = Some(color()?),
        "d" => written.opacity = Some(single()?),
        "tr" => written.clearness = Some(single()?),
        "map_kd" => written.texture = Some(texture()),
        "map_d" => written.has_mask = true,
        "map_ke" => written.has_emission_map = true,
        _ => {}
    }
    Some(())
}

fn material(written: &Written, texture: Option<TextureRef>) -> Material {
    // Exporters write a black Kd beside a texture, and disagree on whether Tr 1 or d 0 means clear or solid.
    let color = written.diffuse.filter(|&color| texture.is_none() || color != Vec3::ZERO);
    let opacity = written.opacity.or(written.clearness.map(|clear| 1.0 - clear)).filter(|it| (0.001..1.0).contains(it));
    let cut_out = if written.has_mask { Alpha::Mask(0.5) } else { Alpha::Opaque };
    Material {
        name: String::from_utf8_lossy(&written.name).into(),
        color: color.unwrap_or(Vec3::ONE).extend(opacity.unwrap_or(1.0)),
        texture,
        // Without the map that it scales, Ke would light the whole surface.
        emission: written.emission.filter(|_| !written.has_emission_map).unwrap_or_default(),
        alpha: if opacity.is_some() { Alpha::Blend } else { cut_out },
        double_sided: true,
        ..Material::default()
    }
}

/// Reads `[-option values...] file name`.
fn texture_statement(statement: &str) -> (String, TextureRef) {
    let mut texture = TextureRef::to(0);
    let (mut offset, mut scale) = (Vec2::ZERO, Vec2::ONE);
    let mut words = statement.split([' ', '\t']).peekable();
    while let Some(option) = words.next_if(|word| word.starts_with('-') || word.is_empty()) {
        let is_value = |word: &&str| {
            word.parse::<f32>().is_ok_and(f32::is_finite)
                || matches!(*word, "on" | "off" | "r" | "g" | "b" | "m" | "l" | "z" | "")
        };
        let values: Vec<&str> = std::iter::from_fn(|| words.next_if(is_value)).collect();
        let mut numbers = values.iter().filter_map(|word| word.parse().ok());
        match option {
            "-o" => offset = Vec2::new(numbers.next().unwrap_or(0.0), numbers.next().unwrap_or(0.0)),
            "-s" => scale = Vec2::new(numbers.next().unwrap_or(1.0), numbers.next().unwrap_or(1.0)),
            "-clamp" if values.contains(&"on") => texture.sampling.wrap = [Wrap::Clamp; 2],
            _ => {}
        }
    }
    // OBJ's v points up, and ours down.
    texture.transform =
        Affine2::from_scale_angle_translation(scale, 0.0, Vec2::new(offset.x, 1.0 - scale.y - offset.y));
    (words.collect::<Vec<_>>().join(" ").trim_matches('"').into(), texture)
}
