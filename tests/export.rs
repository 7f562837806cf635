//! `inkpass export`, as far as it can be checked with no outside host. `scripts/test-ports` draws the exports.

use inkpass::{DeviceKind, Export, ExportOptions, Gpu, GpuOptions, Parameters, Recipe, Renderer, Scene, Style, Target};
use serde_json::{Value, json};
use std::fs;
use std::process::Command;
use std::sync::LazyLock;

const FUNCTION_TARGETS: [(Target, &str); 4] =
    [(Target::Glsl, "glsl"), (Target::Essl, "essl"), (Target::Hlsl, "hlsl"), (Target::Wgsl, "wgsl")];
static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open(&GpuOptions { validate: true, ..Default::default() }).unwrap());

fn export_with(recipe: &Recipe, target: Target, parameters: Parameters) -> Result<Export, String> {
    let export = Export::new(&GPU, recipe, &ExportOptions { target, parameters, name: None });
    GPU.check_validation().unwrap();
    export.map_err(|error| format!("{error:#}"))
}

fn export(recipe: &Recipe, target: Target) -> Export {
    export_with(recipe, target, Parameters::Constants).unwrap()
}

fn style(name: &str) -> Recipe {
    Recipe::new().set("style", name)
}

fn text<'a>(export: &'a Export, name: &str) -> &'a str {
    str::from_utf8(&export.files[name]).unwrap()
}

fn export_source(file: &str, source: &str, target: Target) -> Result<Export, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(file);
    fs::write(&path, source).unwrap();
    export_with(&style(path.to_str().unwrap()), target, Parameters::Constants)
}

fn returning(expression: &str) -> String {
    format!("vec3 style(Surface surface, Params params) {{ return vec3({expression}); }}")
}

#[test]
fn every_style_keeps_its_function_names_in_every_language() {
    for name in Style::built_in() {
        for (target, extension) in FUNCTION_TARGETS {
            let export = export(&style(name), target);
            let code = text(&export, &format!("inkpass_{name}.{extension}"));
            for function in ["shade", "style", "default_params", "picture_surface"] {
                assert!(code.contains(&format!(" inkpass_{name}_{function}(")), "{name}.{extension} lacks {function}");
            }
            for unwanted in ["main(", "#include", "#version", "binding", "ptr<function", "//!"] {
                assert!(!code.contains(unwanted), "{name}.{extension} has {unwanted}");
            }
        }
    }
}

#[test]
fn an_include_has_only_the_library_code_that_it_uses_with_its_comments() {
    let source = format!("#include \"screen.glsl\"\n// Why.\n{}", returning("round_dot_area(surface.uv.x)"));
    let export = export_source("My  Style--2.glsl", &source, Target::Glsl).unwrap();
    let code = text(&export, "inkpass_my_style_2.glsl");
    assert!(code.contains("float inkpass_my_style_2_round_dot_area(") && code.contains("// Why.\nvec3"), "{code}");
    assert!(!code.contains("dot_threshold") && !code.contains("SHAPE_ROUND"), "{code}");
}

#[test]
fn the_settings_are_the_values() {
    let recipe = style("mono").set("cell", 13.25).set("outline.width", 0);
    assert!(text(&export(&recipe, Target::Glsl), "inkpass_mono.glsl").contains("13.25"));
    let uniforms = export_with(&recipe, Target::Wgsl, Parameters::Uniforms).unwrap();
    // `cell` fills the row of `ink`, and the rest follow with no gaps.
    let block = &uniforms.files["uniforms.bin"];
    assert_eq!((&block[12..16], block.len()), (&13.25_f32.to_ne_bytes()[..], 64));

    let modules = export(&recipe, Target::Spirv);
    let manifest: Value = serde_json::from_str(text(&modules, "manifest.json")).unwrap();
    let constants = manifest["passes"][1]["specialization"].as_array().unwrap();
    assert_eq!(constants.iter().find(|it| it["name"] == "cell").unwrap()["default"], json!([13.25]));
    let outline = &manifest["passes"][2];
    assert_eq!((&outline["enabled"], &outline["cull_mode"]), (&json!(false), &json!("FRONT")));
    assert!(
        ["vertex", "fragment", "cutout_fragment"]
            .iter()
            .all(|it| modules.files.contains_key(outline[it].as_str().unwrap()))
    );
    assert_eq!(manifest["passes"][0]["cutout_fragment"], "shadow.frag.spv");
}

#[test]
fn the_table_comes_wherever_it_can_be_turned_on() {
    let has_table = |inks, target| export(&style("cmyk").set("inks", inks), target).files.contains_key("table.png");
    assert!(has_table("ideal", Target::Glsl) && has_table("press", Target::Spirv));
    assert!(!has_table("ideal", Target::Spirv));
}

#[test]
fn translations_read_as_they_were_written() {
    for (target, extension) in FUNCTION_TARGETS {
        let export = export(&style("cmyk"), target);
        let code = text(&export, &format!("inkpass_cmyk.{extension}"));
        for kept in
            ["- 0.055;", "== inkpass_cmyk_INKS_PRESS", "params.inks = 0; // ideal", "// Screens 30 degrees apart"]
        {
            assert!(code.contains(kept), "{extension} lacks {kept}");
        }
    }
}

#[test]
fn textures_go_in_the_bind_group_that_is_chosen() {
    let options = ExportOptions { target: Target::Wgsl, parameters: Parameters::Constants, name: None };
    let export = Export::in_bind_group(&GPU, &style("cmyk").set("inks", "press"), &options, 3).unwrap();
    let code = text(&export, "inkpass_cmyk.wgsl");
    assert!(code.contains("@group(3) @binding(0) var inkpass_cmyk_table:") && !code.contains("@group(1)"));
}

#[test]
fn the_first_band_is_what_render_makes_of_the_input() {
    for name in ["cmyk", "riso"] {
        let [banded, flat] = [Target::Glsl, Target::Mpv].map(|target| export(&style(name), target));
        assert_eq!(banded.files["input.png"], flat.files["input.png"]);
        let input = image::load_from_memory(&flat.files["input.png"]).unwrap().to_rgba8();
        let mut renderer = Renderer::new(&GPU, Scene::from_image(input)).unwrap();
        let rendered = renderer.picture(&renderer.look(&style(name).resolve().unwrap()).unwrap()).unwrap();
        let [banded, flat] =
            [banded, flat].map(|it| image::load_from_memory(&it.files["expected.png"]).unwrap().to_rgb8());
        // A GPU's sampler need not decode sRGB exactly, so there `render` may move the rims of dots.
        let is_exact = GPU.info().kind == DeviceKind::Software;
        for other in [flat].into_iter().chain(is_exact.then_some(rendered)) {
            let pairs = banded.pixels().zip(other.pixels()).take(384 * 128);
            let differing = pairs.filter(|(a, b)| (0..3).any(|at| a[at].abs_diff(b[at]) > 2)).count();
            assert!(differing <= 384 * 128 / 1000, "{name}: {differing}");
        }
    }
}

#[test]
fn what_a_target_lacks_is_refused_at_the_users_line() {
    let cases = [
        (Target::Essl, returning("bitCount(int(surface.pixel.x))"), "'bitCount'"),
        (Target::Wgsl, returning("double(surface.facing)"), "'double'"),
        (Target::Wgsl, returning("isnan(surface.facing)"), "'isnan'"),
        (Target::Hlsl, returning("gl_FragCoord.x"), "'gl_FragCoord'"),
        (Target::Essl, returning("gl_FragCoord.y"), "'gl_FragCoord'"),
        (Target::Mpv, returning("gl_FragCoord.y"), "'gl_FragCoord'"),
        (Target::Wgsl, returning("modf(surface.uv.x, surface.facing)"), "'modf'"),
        (Target::Glsl, returning("frame.eye.x"), "'frame'"),
        (Target::Godot, format!("float gain = 2.0; {}", returning("gain")), "global variables"),
        // Only the compiler finds this one.
        (Target::Wgsl, returning("-uint(surface.pixel.x)"), "does not compile as WGSL"),
    ];
    for (target, source, construct) in cases {
        let source = format!("//! Odd.\n#include \"screen.glsl\"\n{source}");
        let message = export_source("odd.glsl", &source, target).unwrap_err();
        assert!(message.contains(construct) && message.contains("odd.glsl:3: "), "{message}");
    }
    assert!(export_source("odd.glsl", &returning("bitCount(int(surface.pixel.x))"), Target::Wgsl).is_ok());
}

#[test]
fn a_global_variable_starts_afresh_in_each_call() {
    let globals = "float halved(float x) { return 0.5 * x; }\nfloat count = halved(1.0);\n";
    for (target, extension) in FUNCTION_TARGETS {
        let export = export_source("own.glsl", &format!("{globals}{}", returning("count *= 0.5")), target).unwrap();
        let code = text(&export, &format!("inkpass_own.{extension}"));
        assert!(code.contains("{\n    inkpass_own_count = inkpass_own_halved(1.0);"), "{code}");
    }
}

#[test]
fn a_users_text_stays_text() {
    let header = "//! param choice mode = a [a, b] -- */ <b>|\n// Not a //!HOOK \\\n\n";
    let source = format!("{header}{}", returning("params.mode"));
    let hook = export_source("odd.glsl", &source, Target::Mpv).unwrap();
    assert_eq!(text(&hook, "inkpass_odd.hook").matches("//!HOOK").count(), 1);
    assert!(text(&hook, "README.md").contains(r"*/ \<b\>\|"));
    let godot = export_source("odd.glsl", &source, Target::Godot).unwrap();
    assert!(text(&godot, "look.gdshaderinc").contains("/**  / <b>| */"));
}

#[test]
fn only_its_own_unedited_files_are_replaced() {
    let [first, second] = [4, 5].map(|cell| export(&style("mono").set("cell", cell), Target::Glsl));
    let folder = tempfile::tempdir().unwrap();
    let (readme, include) = (folder.path().join("README.md"), folder.path().join("inkpass_mono.glsl"));

    fs::write(&readme, "mine").unwrap();
    assert!(first.write(&folder).unwrap_err().to_string().contains("README.md"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert_eq!(fs::read(&readme).unwrap(), b"mine");

    fs::rename(&readme, folder.path().join("notes.md")).unwrap();
    first.write(&folder).unwrap();
    second.write(&folder).unwrap();
    assert_eq!(fs::read(&include).unwrap(), second.files["inkpass_mono.glsl"]);

    fs::write(&include, "edited").unwrap();
    assert!(first.write(&folder).unwrap_err().to_string().contains("inkpass_mono.glsl"));
    assert_eq!(fs::read(&include).unwrap(), b"edited");
    assert_eq!(fs::read(&readme).unwrap(), second.files["README.md"]);
}

#[test]
fn the_command_lists_what_it_wrote() {
    let folder = tempfile::tempdir().unwrap();
    let run = |flags: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_inkpass"));
        command.args(["export", "--validate", "-o"]).arg(folder.path().join("new/out")).args(flags).output().unwrap()
    };
    assert_eq!(run(&["--target", "metal"]).status.code(), Some(2));
    assert_eq!(run(&["--target", "spirv", "--parameters", "uniforms"]).status.code(), Some(1));
    let done = run(&["--target", "spirv", "--name", "dots"]);
    let listed = String::from_utf8(done.stdout).unwrap();
    assert!(done.status.success() && listed.contains("inkpass_dots.h"), "{}", String::from_utf8_lossy(&done.stderr));
    assert!(listed.lines().all(|path| fs::metadata(path).is_ok()));
}
