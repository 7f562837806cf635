//! Users' styles and presets.

use crate::support::model::Model;
use crate::support::pixels::{BLUE, GREEN, RED, at, count};
use crate::support::{FLAT, Folder, HEAD_ON, Studio, recipe};
use inkpass::Recipe;
use serde_json::json;

/// The first fenced block in this language.
fn block(page: &str, language: &str) -> String {
    page.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap().into()
}

#[test]
fn the_manuals_example_style_works_as_it_says() {
    let (folder, page) = (Folder::new(), include_str!("../../docs/writing-a-style.md"));
    folder.write("hatch.glsl", block(page, "glsl"));
    let command = block(page, "sh").lines().next().unwrap().to_owned();
    folder.succeeds(&format!("{command} --size 320x180 --set msaa=1 --validate"));
    assert!(count(&folder.picture("hatch.png"), [0x7a, 0x1f, 0x2b]) > 1000);
}

#[test]
fn errors_give_the_users_file_and_line() {
    let folder = Folder::new();
    let entry = "vec3 style(Surface surface, Params params)";
    folder.write("own/broken.glsl", "\n\nfloat oops() { return missing; }\n");
    let cases = [
        (format!("//! A style\n{entry} {{\n    return colour;\n}}"), "own/my.glsl:3"),
        (format!("#include \"broken.glsl\"\n{entry} {{ return vec3(0); }}"), "own/broken.glsl:3"),
        ("\n#include \"gone.glsl\"".into(), "own/my.glsl:2"),
        ("#include \"my.glsl\"".into(), "includes itself"),
        ("\n//! param float size = 9 [0, 1]".into(), "own/my.glsl:2"),
        (format!("//! param float paper = 1 [0, 1]\n{entry} {{ return vec3(0); }}"), "already has a key 'paper'"),
        ("// nothing".into(), "must define 'vec3 style("),
    ];
    for (source, message) in cases {
        folder.write("own/my.glsl", source);
        folder.fails("inkpass render --style own/my.glsl -o a.png", 1, &[message]);
    }
}

#[test]
fn a_preset_gives_a_material_its_own_style_from_beside_it() {
    let folder = Folder::new();
    let solid = "\u{feff}//! param color fill = #000000 -- Colour\r\nvec3 style(Surface surface, Params params) { return params.fill; }";
    folder.write("looks/solid.glsl", solid);
    let preset =
        folder.write("looks/p.toml", "[materials.\"Paint.001\"]\nstyle = \"solid.glsl\"\nfill = \"#00ff00\"\n");
    let mut model = Model::square()
        .with_nodes(json!([{ "mesh": 0, "translation": [-1, 0, 0] }, { "mesh": 1, "translation": [1, 0, 0] }]));
    let mut other = model.json["meshes"][0].clone();
    other["primitives"][0]["material"] = model.push("materials", json!({ "name": "Paint.001" })).into();
    model.push("meshes", other);

    let mut studio = Studio::new(model.scene());
    let mut sides = |recipe: &Recipe| {
        let picture = studio.0.picture(&studio.0.look(&recipe.resolve().unwrap()).unwrap()).unwrap();
        [-1.0, 1.0].map(|x| at(&picture, x, 0.0))
    };
    let both = recipe(&format!("{FLAT} {HEAD_ON}")).preset(preset.to_str().unwrap()).unwrap();
    assert_eq!(sides(&both), [RED, GREEN]);
    let overridden = both.set("materials.Paint.001.fill", "#0000ff");
    let saved = folder.write("saved.toml", overridden.resolve().unwrap().to_preset().unwrap());
    assert_eq!(sides(&Recipe::new().preset(saved.to_str().unwrap()).unwrap()), [RED, BLUE]);
}

#[test]
fn presets_read_the_same_however_they_were_saved_and_flags_override_them() {
    let folder = Folder::new();
    let text = "# für Druck\nstyle = \"mono\"\ncell = 5\n[outline]\nwidth = 3\n";
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let latin: Vec<u8> = text.chars().map(|letter| letter as u8).collect();
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let wanted = recipe("style=mono cell=5 outline.width=4").resolve().unwrap().base.values;
    for bytes in [text.into(), windows.into(), latin, utf16] {
        let preset = Recipe::new().preset(folder.write("P.TOML", bytes).to_str().unwrap()).unwrap();
        assert_eq!(preset.clone().set("outline.width", 4).resolve().unwrap().base.values, wanted);
        assert!(preset.set("style", "cel").resolve().is_ok());
    }
    for (text, message) in [
        ("cel = 5", "did you mean 'cell'"),
        ("format = 2", "format 2"),
        ("\ncell = ", "line 2"),
        ("[materials.a]\nmsaa = 1", "whole picture"),
    ] {
        folder.write("p.toml", text);
        folder.fails("inkpass render --preset p.toml -o a.png", 1, &["p.toml", message]);
    }
}
