//! VRM characters, and their MToon materials.

use super::document::{Document, as_numbers, extension, number};
use crate::param::linear_from_srgb;
use crate::scene::{Material, OutlineWidth, Scene};
use glam::Vec3;
use gltf::json::{self, Index};

/// MToon is lit: the unlit flag that comes with it is only for programs that lack it.
pub fn with_toon(document: &Document, index: Index<json::Material>, material: Material) -> Material {
    let (shade, width) = if let Some(toon) = extension!(document.root.materials[index.value()], "VRMC_materials_mtoon")
    {
        let width = number(&toon["outlineWidthFactor"], 0.0);
        let width = match toon["outlineWidthMode"].as_str() {
            Some("worldCoordinates") => OutlineWidth::World(width),
            Some("screenCoordinates") => OutlineWidth::ShareOfHeight(width),
            _ => OutlineWidth::World(0.0),
        };
        (as_numbers(&toon["shadeColorFactor"]), width)
    } else if let Some(toon) = extension!(document.root, "VRM")
        .map(|vrm| &vrm["materialProperties"][index.value()])
        .filter(|it| it["shader"] == "VRM/MToon")
    {
        // VRM 0 has sRGB colours, and widths in centimetres or in hundredths of half the picture's height.
        let width = 0.01 * number(&toon["floatProperties"]["_OutlineWidth"], 0.0);
        let width = match number(&toon["floatProperties"]["_OutlineWidthMode"], 0.0) {
            1.0 => OutlineWidth::World(width),
            2.0 => OutlineWidth::ShareOfHeight(0.5 * width),
            _ => OutlineWidth::World(0.0),
        };
        let stored = as_numbers(&toon["vectorProperties"]["_ShadeColor"]);
        (stored.map(|[red, green, blue, _]| [red, green, blue].map(linear_from_srgb)), width)
    } else {
        return material;
    };
    let shade_color = shade.map(|shade| Vec3::from(shade).max(Vec3::ZERO).min(Vec3::ONE));
    Material { unlit: false, shade_color, outline_width: Some(width), ..material }
}

pub fn finish(document: &Document, scene: &mut Scene) {
    scene.faces_away = extension!(document.root, "VRM").is_some();
    // A figure that asks for no outline anywhere has not chosen where to leave it out.
    if scene.materials.iter().all(|it| it.outline_width.is_none_or(|width| width == OutlineWidth::World(0.0))) {
        scene.materials.iter_mut().for_each(|material| material.outline_width = None);
    }
}
