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

const ENTRY: &str = "vec3 style(Surface surface, Params params)";

#[test]
fn a_style_gets_the_features_that_it_needs_or_is_refused_by_name() {
    let folder = Folder::new();
    let render = "inkpass render --style s.glsl --size 16x16 --validate -o a.png";
    let refused = [
        ("layout(set = 3, binding = 0) uniform sampler2D hatch;", "texture(hatch, surface.uv)", "'hatch'"),
        ("layout(set = 0, binding = 0) uniform Mine { vec4 many[999]; };", "many[998]", "'Mine'"),
        ("layout(set = 1, binding = 0) buffer B { float x; } stored;", "stored.x", "'stored'"),
        ("layout(location = 12) in vec3 v_extra;", "v_extra", "'v_extra'"),
        ("#extension GL_AMD_shader_trinary_minmax : require", "mid3(0.0, 1.0, surface.uv.x)", "trinary_minmax"),
        ("#extension GL_EXT_fragment_shading_rate : require", "gl_ShadingRateEXT", "FragmentShadingRate"),
    ];
    for (declaration, value, name) in refused {
        folder.write("s.glsl", format!("{declaration}\n{ENTRY} {{ return vec3({value}); }}"));
        folder.fails(render, 1, &["s.glsl", name]);
    }
    let explicit = "#extension GL_EXT_shader_explicit_arithmetic_types : require";
    let needs = [
        (explicit, "f16vec3(surface.color) * 0.5hf", "Float16"),
        (explicit, "int64_t(surface.pixel.x) * 3l % 2l", "Int64"),
        ("", "sqrt(dvec3(surface.color))", "Float64"),
        ("", "gl_SampleID", "SampleRateShading"),
        ("layout(set = 3, binding = 0) uniform sampler2D never_read;", "1.0", "nothing"),
    ];
    for (declaration, value, capability) in needs {
        folder.write("s.glsl", format!("{declaration}\n{ENTRY} {{ return vec3({value}); }}"));
        let outcome = folder.shell(render);
        let is_lacking = outcome.stderr.contains(&format!("capability {capability}, which is not available"));
        assert!(outcome.code == 0 || is_lacking, "{}", outcome.stderr);
    }
}

#[test]
fn includes_that_expand_without_end_are_refused() {
    let folder = Folder::new();
    let twice = |name: &str| format!("#include \"{name}\"\n").repeat(2);
    folder.write("a.glsl", twice("b.glsl"));
    folder.write("b.glsl", twice("a.glsl"));
    folder.fails("inkpass styles a.glsl", 1, &["includes itself"]);
    for level in 0..=28 {
        folder.write(
            &format!("{level}.glsl"),
            if level < 28 { twice(&format!("{}.glsl", level + 1)) } else { "".into() },
        );
    }
    folder.fails("inkpass styles 0.glsl", 1, &["limit is 4096 includes"]);
}

#[test]
#[cfg(unix)]
fn a_styles_path_and_header_stay_text() {
    let folder = Folder::new();
    let source =
        format!("//! From C:\\art\\\n//! param color fill = #00ff00 -- A \\ \r\n{ENTRY} {{ return params.fill; }}");
    for name in ["plain/s.glsl", "5\" dots @0@/s.glsl", "a\n#error\n/s\".glsl"] {
        let recipe = recipe(&format!("{FLAT} {HEAD_ON}")).set("style", folder.write(name, &source).display());
        let mut studio = Studio::new(Model::square().scene());
        let picture = studio.0.picture(&studio.0.look(&recipe.resolve().unwrap()).unwrap()).unwrap();
        assert_eq!(at(&picture, 0.0, 0.0), GREEN);
        folder.write(name, "\n\noops");
        assert!(format!("{:#}", recipe.resolve().unwrap_err()).contains(&format!("{name}:")));
    }
}

#[test]
fn a_style_reads_its_textures_and_the_points_position() {
    let folder = Folder::new();
    let body = "{ return surface.position.x > 10.0 ? left_at(surface.uv).rgb : other_at(surface.uv).rgb; }";
    let header = "//! param texture left = art/a--b [1].png -- One\n//! param float gain = 1 [0, 1]\n//! param texture other = red.png";
    folder.write("own/s.glsl", format!("{header}\n{ENTRY} {body}"));
    for (name, color) in [("own/art/a--b [1].png", GREEN), ("own/red.png", RED), ("looks/blue.png", BLUE)] {
        folder.write(name, crate::support::pixels::png(color));
    }
    folder.write("looks/p.toml", "style = \"../own/s.glsl\"\nother = \"blue.png\"");
    folder.write("m.glb", Model::square().with("nodes/0/translation", json!([10, 0, 0])).glb());
    let render =
        "inkpass render m.glb --size 128x128 --set camera.position=10,0,100 --set camera.fov=2.2915 --validate";
    for (flags, colors) in [
        ("--style own/s.glsl", [RED, GREEN]),
        ("--style own/s.glsl --set left=looks/blue.png --set parameters=uniforms", [RED, BLUE]),
        ("--preset looks/p.toml", [BLUE, GREEN]),
    ] {
        folder.succeeds(&format!("{render} {flags} -o a.png"));
        assert_eq!([-0.5, 0.5].map(|x| at(&folder.picture("a.png"), x, 0.0)), colors, "{flags}");
    }
    folder.fails(&format!("{render} --style own/s.glsl -o own/red.png"), 1, &["it is the input"]);
    folder.fails(
        &format!("{render} --style own/s.glsl --set left=gone.png -o a.png"),
        1,
        &["gone.png", "texture left"],
    );
    folder.fails(&format!("{render} --style own/s.glsl --set left=m.glb -o a.png"), 1, &["cannot read m.glb"]);
}

#[test]
fn a_styles_parameter_keeps_its_name_when_a_newer_key_has_the_same() {
    let folder = Folder::new();
    for name in ["anisotropy", "parameters", "pipeline", "post", "prepass"] {
        let body = format!("vec3 style(Surface surface, Params params) {{ return vec3(params.{name}); }}");
        folder.write("s.glsl", format!("//! param float {name} = 0.5 [0, 1]\n{body}"));
        folder.write("a.png", crate::support::pixels::png([9; 3]));
        folder.succeeds(&format!("inkpass render a.png --style s.glsl --set {name}=1 -o b.png"));
        assert_eq!(folder.picture("b.png")[(0, 0)].0, [255; 3]);
        folder.write("own/p.toml", format!("style = '../s.glsl'\n{name} = 0.0"));
        folder.succeeds("inkpass render a.png --preset own/p.toml -o b.png");
        assert_eq!(folder.picture("b.png")[(0, 0)].0, [0; 3]);
    }
}

#[test]
fn a_style_that_adds_up_spot_recipes_prints_the_nearest_ink() {
    let folder = Folder::new();
    let body = "vec3 style(Surface surface, Params params) {
        SpotRecipe sum = SpotRecipe(vec3(0.0), vec2(0.0), 0.0);
        sum = add_entry(sum, opponent(surface.color), 0.0, vec3(1, 0, 0), vec3(0, 1, 0));
        sum = add_entry(sum, opponent(surface.color), 0.0, vec3(0, 0, 1), vec3(1, 0, 1));
        return (sum.ink / sum.weight) * (sum.coverage.x / sum.weight);
    }";
    folder.write("s.glsl", format!("#include \"palette.glsl\"\n{body}"));
    folder.write("a.png", crate::support::pixels::png([255, 0, 0]));
    folder.succeeds("inkpass render a.png --style s.glsl -o b.png");
    assert_eq!(folder.picture("b.png")[(0, 0)].0, [0, 255, 0]);
}
