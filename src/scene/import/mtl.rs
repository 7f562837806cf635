//! The material libraries of an OBJ file.

use super::sidecars::Sidecars;
use super::statements::{Statement, name_as_text, read_statements, real};
use super::textures::{Source, TextureRequests};
use crate::files::folder_of;
use crate::param::linear_from_srgb;
use crate::scene::image_file::Reading;
use crate::scene::material::Layer;
use crate::scene::{Alpha, Material, Scene, Texture, TextureRef, Wrap};
use glam::{Affine2, Vec2, Vec3};
use std::collections::{BTreeSet, HashMap};
use std::path::Path;

/// A file's name, and how it lies.
type Map = Option<(Vec<u8>, TextureRef)>;

/// What is drawn of one `newmtl`.
#[derive(Default)]
struct Written {
    name: Vec<u8>,
    diffuse: Option<Vec3>,
    emission: Option<Vec3>,
    opacity: Option<f32>,
    clearness: Option<f32>,
    diffuse_map: Map,
    mask: Map,
    emission_map: Map,
    bump_map: Map,
}

/// Adds the materials that `used` numbers, and their textures, to `scene`. Returns where each number's is.
pub fn read_libraries(
    folder: &Path,
    sidecars: &Sidecars,
    statements: &BTreeSet<Vec<u8>>,
    used: &HashMap<Vec<u8>, usize>,
    scene: &mut Scene,
) -> Vec<Option<usize>> {
    let (mut indices, mut requests, mut has_read_all) = (vec![None; used.len()], TextureRequests::default(), true);
    for written_name in statements.iter().flat_map(|statement| library_names(statement)) {
        let (name, mut library) = (name_as_text(written_name), Vec::new());
        let outcome = sidecars.find(folder, written_name).and_then(|path| {
            read_statements(&Sidecars::read_found(&path)?[..], |statement| {
                if take(statement, &mut library, |file| sidecars.mention(folder_of(&path), file)).is_none() {
                    scene
                        .notes
                        .push(format!("line {} of {name} is passed over: its numbers cannot be read", statement.line));
                }
                Ok(())
            })?;
            for (written, &number) in library.iter().filter_map(|written| Some((written, used.get(&written.name)?))) {
                let request = |map: &Map, is_color: bool| {
                    let ((file, lie), reading) = (map.as_ref()?, if is_color { Reading::Color } else { Reading::Raw });
                    let source = Source::of_file(&name_as_text(file), sidecars.find(folder_of(&path), file));
                    Some(TextureRef {
                        texture: requests.add(&name_as_text(file), source, reading, is_color).texture,
                        ..*lie
                    })
                };
                indices[number] = Some(scene.add_material(material(written, request)));
            }
            Ok(())
        });
        has_read_all &= outcome.is_ok();
        scene.notes.extend(outcome.err().map(|error| format!("drawn without the materials in {name}: {error:#}")));
    }
    // Blender writes these two for faces that have no material.
    let is_unknown = |(name, number): &(&Vec<u8>, &usize)| {
        indices[**number].is_none() && !matches!(&name[..], b"None" | b"(null)" | b"")
    };
    let unknown: BTreeSet<String> = used.iter().filter(is_unknown).map(|(name, _)| name_as_text(name)).collect();
    if let Some(first) = unknown.first().filter(|_| has_read_all) {
        let more = if unknown.len() > 1 { format!(", nor {} more", unknown.len() - 1) } else { String::new() };
        scene.notes.push(format!("no library has the material '{first}'{more}, so its faces are plain"));
    }
    requests.attach(scene);
    settle_by_texels(scene);
    indices
}

/// One name with spaces in it, or several names.
fn library_names(statement: &[u8]) -> Vec<&[u8]> {
    let words: Vec<&[u8]> = statement.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect();
    if words.iter().all(|word| word.to_ascii_lowercase().ends_with(b".mtl")) {
        words
    } else {
        vec![unquoted(statement)]
    }
}

fn unquoted(name: &[u8]) -> &[u8] {
    name.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\"")).unwrap_or(name)
}

/// `None` if a statement that would show cannot be read. `mention` is told of every texture, drawn or not.
fn take(statement: Statement<'_>, library: &mut Vec<Written>, mention: impl Fn(&[u8])) -> Option<()> {
    let keyword = String::from_utf8_lossy(statement.keyword).to_lowercase();
    if keyword == "newmtl" {
        library.push(Written { name: statement.name().into(), ..Written::default() });
    }
    let Some(written) = library.last_mut().filter(|_| !statement.name().is_empty()) else { return Some(()) };
    let single = || statement.floats().filter(|_| statement.words().count() == 1).map(|[number]| number);
    let color = || {
        let stored = Vec3::from(statement.floats().or_else(|| single().map(|grey| [grey; 3]))?);
        stored.is_finite().then(|| stored.map(linear_from_srgb).clamp(Vec3::ZERO, Vec3::ONE))
    };
    let map = || Some(texture_statement(statement.name()));
    if keyword.starts_with("map_") || ["bump", "norm", "disp", "decal", "refl"].contains(&keyword.as_str()) {
        mention(&map()?.0);
    }
    match keyword.as_str() {
        "kd" => written.diffuse = Some(color()?),
        "ke" => written.emission = Some(color()?),
        "d" => written.opacity = Some(statement.floats::<1>()?[0]),
        "tr" => written.clearness = Some(statement.floats::<1>()?[0]),
        "map_kd" => written.diffuse_map = map(),
        "map_d" => written.mask = map(),
        "map_ke" => written.emission_map = map(),
        "norm" | "bump" | "map_bump" => written.bump_map = map(),
        _ => {}
    }
    Some(())
}

fn material(written: &Written, mut request: impl FnMut(&Map, bool) -> Option<TextureRef>) -> Material {
    let [texture, emission_map] = [&written.diffuse_map, &written.emission_map].map(|map| request(map, true));
    let is_own_alpha = written.mask.as_ref().map(|it| &it.0) == written.diffuse_map.as_ref().map(|it| &it.0);
    let mask = if is_own_alpha { None } else { request(&written.mask, false) };
    // Exporters write a black colour beside a texture, and disagree on whether Tr 1 or d 0 means clear or solid.
    let beside = |color: Option<Vec3>, map: Option<TextureRef>| color.filter(|&it| map.is_none() || it != Vec3::ZERO);
    let opacity = written.opacity.or(written.clearness.map(|clear| 1.0 - clear)).filter(|it| (0.001..1.0).contains(it));
    Material {
        name: name_as_text(&written.name),
        color: beside(written.diffuse, texture).unwrap_or(Vec3::ONE).extend(opacity.unwrap_or(1.0)),
        texture,
        normal_map: request(&written.bump_map, false),
        emission: beside(written.emission, emission_map).unwrap_or(Vec3::splat(emission_map.is_some().into())),
        emission_map,
        alpha: Alpha::Blend,
        double_sided: true,
        layers: Vec::from_iter(mask.map(|mask| (Layer::Mask { is_grey: true }, mask))),
        ..Material::default()
    }
}

/// MTL does not say whether alpha cuts or blends, nor whether a bump map holds heights or normals. The texels do.
fn settle_by_texels(scene: &mut Scene) {
    let alpha_of = |texture: &Texture| match texture.levels[0].pixels().any(|texel| texel[3] > 0) && texture.has_alpha()
    {
        true if texture.alpha_is_coverage() => Alpha::Mask(0.5),
        true => Alpha::Blend,
        false => Alpha::Opaque,
    };
    let has_normals = |texture: &Texture| {
        let samples = || texture.levels[0].pixels().step_by(97);
        2 * samples().filter(|texel| texel[2].saturating_sub(texel[0].min(texel[1])) > 32).count() > samples().count()
    };
    let facts: Vec<(Alpha, bool)> = scene.textures.iter().map(|it| (alpha_of(it), has_normals(it))).collect();
    for material in &mut scene.materials {
        if material.color.w == 1.0 {
            material.alpha = material.texture.map_or(Alpha::Opaque, |map| facts[map.texture].0);
        }
        if material.normal_map.take_if(|map| !facts[map.texture].1).is_some() {
            scene.notes.push("bump maps that hold heights are not drawn; those that hold normals are".into());
        }
    }
}

/// Reads `[-option values...] file name`.
fn texture_statement(statement: &[u8]) -> (Vec<u8>, TextureRef) {
    let mut texture = TextureRef::to(0);
    let (mut offset, mut scale) = (Vec2::ZERO, Vec2::ONE);
    let mut words = statement.split(u8::is_ascii_whitespace).peekable();
    while let Some(option) = words.next_if(|word| word.starts_with(b"-") || word.is_empty()) {
        let number = |word: &&[u8]| real(word).map(|it| it as f32).filter(|it| it.is_finite());
        let is_word = |word: &[u8]| matches!(word, b"on" | b"off" | b"r" | b"g" | b"b" | b"m" | b"l" | b"z" | b"");
        let values: Vec<&[u8]> =
            std::iter::from_fn(|| words.next_if(|it| number(it).is_some() || is_word(it))).collect();
        let mut numbers = values.iter().filter_map(number);
        match option {
            b"-o" => offset = Vec2::new(numbers.next().unwrap_or(0.0), numbers.next().unwrap_or(0.0)),
            b"-s" => scale = Vec2::new(numbers.next().unwrap_or(1.0), numbers.next().unwrap_or(1.0)),
            b"-clamp" if values.contains(&&b"on"[..]) => texture.sampling.wrap = [Wrap::Clamp; 2],
            _ => {}
        }
    }
    // OBJ's v points up, and ours down.
    texture.transform =
        Affine2::from_scale_angle_translation(scale, 0.0, Vec2::new(offset.x, 1.0 - scale.y - offset.y));
    (unquoted(&words.collect::<Vec<_>>().join(&b' ')).into(), texture)
}
