//! The material libraries of an OBJ file.

use super::decode_texture;
use super::obj_lines::split_statement;
use super::sidecars::Sidecars;
use crate::files::{decode_text, folder_of};
use crate::param::linear_from_srgb;
use crate::scene::{Alpha, Material, Scene, TextureRef, Wrap};
use anyhow::Result;
use glam::{Affine2, Vec2, Vec3};
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

/// Adds the materials in `used` and their textures to `scene`, and returns their indices by name.
pub fn read_libraries(
    folder: &Path,
    sidecars: &Sidecars,
    libraries: &[String],
    used: &BTreeSet<&str>,
    scene: &mut Scene,
) -> HashMap<String, usize> {
    let mut indices = HashMap::new();
    let mut files: Vec<(PathBuf, String)> = Vec::new();
    for statement in libraries.iter().collect::<BTreeSet<_>>() {
        // One name with spaces in it, or several names.
        let words: Vec<&str> = statement.split_whitespace().collect();
        let is_list = words.iter().all(|word| word.to_lowercase().ends_with(".mtl"));
        for name in if is_list { words } else { vec![statement.trim_matches('"')] } {
            let library_folder = folder_of(&folder.join(name.replace('\\', "/"))).to_path_buf();
            let library_folder = if library_folder.is_dir() { library_folder } else { folder.into() };
            let library = sidecars.read(folder, name).and_then(|bytes| parse(&bytes, &library_folder, sidecars));
            let library = library.unwrap_or_else(|error| {
                scene.notes.push(format!("drawn without the materials in {name}: {error:#}"));
                Vec::new()
            });
            for written in library.iter().filter(|written| used.contains(written.name.as_str())) {
                let texture = written.diffuse_texture.as_deref().map(|statement| {
                    let (file, mut texture) = texture_statement(statement);
                    let file = (library_folder.clone(), file);
                    texture.texture = files.iter().position(|known| *known == file).unwrap_or_else(|| {
                        files.push(file);
                        files.len() - 1
                    });
                    texture
                });
                indices.insert(written.name.clone(), scene.add_material(material(written, texture)));
            }
        }
    }
    let decoded =
        files.par_iter().map(|(folder, name)| decode_texture(name, sidecars.read(folder, name), true)).collect();
    scene.attach_textures(decoded);
    indices
}

fn parse(bytes: &[u8], folder: &Path, sidecars: &Sidecars) -> Result<Vec<tobj::Material>> {
    let mut clean = String::new();
    for line in decode_text(bytes).split(['\n', '\r']) {
        let (keyword, rest) = split_statement(line);
        let lower = keyword.to_lowercase();
        if lower.starts_with("map_") || ["bump", "norm", "disp", "decal", "refl"].contains(&lower.as_str()) {
            sidecars.mention(folder, &texture_statement(rest).0);
        }
        // Only what is drawn goes to the parser, so that an oddity elsewhere cannot cost the whole library.
        let keywords = ["newmtl", "Kd", "Ke", "d", "Tr", "map_Kd", "map_d", "map_Ke"];
        if let Some(keyword) = keywords.iter().find(|known| known.eq_ignore_ascii_case(keyword) && !rest.is_empty()) {
            let is_grey = keyword.starts_with('K') && !rest.contains(char::is_whitespace);
            clean += &format!("{keyword} {}\n", if is_grey { [rest; 3].join(" ") } else { rest.into() });
        }
    }
    Ok(tobj::load_mtl_buf(&mut clean.as_bytes())?.0)
}

fn material(written: &tobj::Material, texture: Option<TextureRef>) -> Material {
    let linear = |rgb: [f32; 3]| Vec3::from(rgb.map(linear_from_srgb)).max(Vec3::ZERO).min(Vec3::ONE);
    // Exporters write a black Kd beside a texture, and disagree on whether Tr 1 or d 0 means clear or solid.
    let color = written.diffuse.map(linear).filter(|&color| texture.is_none() || color != Vec3::ZERO);
    let clearness = written.unknown_param.get("Tr").and_then(|text| text.parse::<f32>().ok());
    let opacity =
        written.dissolve.or(clearness.map(|clear| 1.0 - clear)).filter(|opacity| (0.001..1.0).contains(opacity));
    let cut_out = if written.dissolve_texture.is_some() { Alpha::Mask(0.5) } else { Alpha::Opaque };
    Material {
        name: written.name.clone(),
        color: color.unwrap_or(Vec3::ONE).extend(opacity.unwrap_or(1.0)),
        texture,
        // Without the map that it scales, Ke would light the whole surface.
        emission: written.emissive.filter(|_| !written.unknown_param.contains_key("map_Ke")).map_or(Vec3::ZERO, linear),
        alpha: if opacity.is_some() { Alpha::Blend } else { cut_out },
        double_sided: true,
        ..Material::default()
    }
}

/// Reads `[-option values...] file name`.
fn texture_statement(statement: &str) -> (String, TextureRef) {
    let mut texture = TextureRef::to(0);
    let (mut offset, mut scale) = (Vec2::ZERO, Vec2::ONE);
    let mut words = statement.split(' ').peekable();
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
