//! A user's own full-screen shader.

use crate::support::model::Model;
use crate::support::pixels::{BLACK, BLUE, GREEN, RED, WHITE, at, png};
use crate::support::{Folder, head_on, recipe};
use inkpass::{Recipe, Scene};
use shaderc::{CompileOptions, Compiler, ShaderKind, SourceLanguage};

pub const READS_ALL: &str = "#version 450
layout(set = 3, binding = 9) uniform sampler2D scene;
layout(set = 0, binding = 0) uniform sampler2D depth;
layout(set = 0, binding = 1) uniform sampler2D normal;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = vec4(texture(scene, uv).g, texture(depth, uv).r > 0.0, texture(normal, uv).z > 0.9, 1.0); }";

const TINT: &str = "#version 450
layout(constant_id = 17) const float gain = 1.0;
layout(constant_id = 4) const bool flip = false;
struct Lamp { int count; vec4 tint[2]; };
layout(push_constant) uniform Push { layout(offset = 16) float scale; };
uniform Block { vec2 resolution; Lamp lamp; } block;
out vec4 color;
void main() {
    bool is_left = gl_FragCoord.x < 0.5 * block.resolution.x;
    color = is_left != flip ? gain * block.lamp.tint[1] : vec4(scale, block.lamp.count == -3, 0.0, 1.0);
}";

#[test]
fn it_gets_colour_depth_and_normals_over_a_model_or_an_image() {
    let folder = Folder::new();
    let post = format!("post={}", folder.write("p.frag", READS_ALL).display());
    for more in ["", "msaa=4", "msaa=4 pipeline=deferred"] {
        let picture = head_on(Model::cube().scene(), &format!("{post} {more}"));
        assert_eq!([at(&picture, 0.0, 0.0), at(&picture, 1.5, 0.0)], [[0, 255, 255], RED], "{more}");
    }
    let image = Scene::load(folder.write("a.png", png(GREEN))).unwrap();
    assert_eq!(at(&head_on(image, &post), 0.0, 0.0), RED);
}

#[test]
fn its_uniforms_and_constants_are_settings_that_a_preset_keeps() {
    let folder = Folder::new();
    let values = "lamp.tint[1]=0,0,2,1 gain=0.5 post.scale=1 lamp.count=-3";
    let settings = format!("post={} {values}", folder.write("p.frag", TINT).display());
    for (flip, sides) in [(false, [BLUE, [255, 255, 0]]), (true, [[255, 255, 0], BLUE])] {
        let picture = head_on(Model::cube().scene(), &format!("{settings} flip={flip}"));
        assert_eq!([at(&picture, -0.1, 0.0), at(&picture, 0.1, 0.0)], sides);
    }
    let typed = recipe(&settings).resolve().unwrap();
    let saved = folder.write("elsewhere/p.toml", typed.to_preset().unwrap());
    assert_eq!(
        Recipe::new().preset(saved.to_str().unwrap()).unwrap().resolve().unwrap().base.values,
        typed.base.values
    );

    folder.write("sub/p.toml", "post = '../p.frag'\ngain = 2");
    let report = folder.succeeds("inkpass bench --size 8x8 --frames 2 --preset sub/p.toml --vs post=none");
    assert!(report.contains("post ") && folder.succeeds("inkpass stats --set post=p.frag").contains("post"));
    folder.fails("inkpass render --set post=p.frag --set gian=1 -o a.png", 1, &["gian", "flip, gain"]);
    folder.fails("inkpass render --set post=p.frag -o p.frag", 1, &["p.frag"]);
    assert_eq!(folder.text("p.frag"), TINT);
}

#[test]
fn a_presets_shader_is_an_input_even_when_a_flag_overrides_it() {
    let folder = Folder::new();
    let shader = folder.write("own/p.frag", TINT);
    let preset = folder.write("own/p.toml", "post = 'p.frag'");
    let recipe = inkpass::Recipe::new().preset(preset.to_str().unwrap()).unwrap().set("post", "none");
    assert!(recipe.files(&recipe.resolve().unwrap()).any(|path| path == shader));
}

#[test]
fn spirv_from_hlsl_runs_with_its_own_entry_point_and_separate_samplers() {
    let source = "Texture2D image : register(t0); SamplerState smooth : register(s1);
        cbuffer Values : register(b2) { float level; };
        float4 Invert(float2 uv : TEXCOORD0) : SV_Target { return level - image.Sample(smooth, uv); }";
    let mut options = CompileOptions::new().unwrap();
    options.set_source_language(SourceLanguage::HLSL);
    let compiler = Compiler::new().unwrap();
    let module = compiler.compile_into_spirv(source, ShaderKind::Fragment, "a", "Invert", Some(&options)).unwrap();
    let folder = Folder::new();
    let path = folder.write("p.spv", module.as_binary_u8());
    let picture = head_on(Model::cube().scene(), &format!("post={} level=1", path.display()));
    assert_eq!([at(&picture, 0.0, 0.0), at(&picture, 1.5, 0.0)], [[0, 255, 255], BLACK]);

    folder.fails("inkpass render --style p.spv -o a.png", 1, &["post=p.spv"]);
    for length in (4..module.as_binary_u8().len()).step_by(37) {
        let cut = folder.write("cut.spv", &module.as_binary_u8()[..length]);
        assert!(recipe(&format!("post={}", cut.display())).resolve().is_err(), "{length}");
    }
}

#[test]
fn a_matrix_is_set_by_columns_however_it_is_stored() {
    let folder = Folder::new();
    for layout in ["column_major", "row_major"] {
        let text = format!(
            "#version 450\nlayout({layout}) uniform Block {{ mat2x3 m; }};\nout vec3 color;\nvoid main() {{ color = m[1]; }}"
        );
        let settings = format!("post={} m[1]=1,0,1", folder.write("p.frag", text).display());
        assert_eq!(at(&head_on(Model::cube().scene(), &settings), 0.0, 0.0), [255, 0, 255], "{layout}");
    }
    folder.fails("inkpass render --size 8x8 --set post=p.frag --set paper=none -o a.png", 1, &["vec4"]);
}

#[test]
fn where_it_discards_there_is_paper() {
    let folder = Folder::new();
    let text = "#version 450\nout vec4 color;\nvoid main() { if (gl_FragCoord.x < 64.0) discard; color = vec4(0.0); }";
    let picture = head_on(Model::cube().scene(), &format!("post={}", folder.write("p.glsl", text).display()));
    assert_eq!([at(&picture, -0.5, 0.0), at(&picture, 0.5, 0.0)], [WHITE, BLACK]);
}

#[test]
fn what_cannot_be_bound_is_refused_by_name() {
    let folder = Folder::new();
    for (declaration, value, name) in [
        ("uniform sampler2D scene, noise;", "texture(scene, vec2(0)) + texture(noise, vec2(0))", "'noise'"),
        ("uniform samplerCube sky;", "texture(sky, vec3(1))", "'sky'"),
        ("uniform sampler2D layers[2];", "texture(layers[1], vec2(0))", "'layers'"),
        ("uniform sampler2DShadow depth;", "vec4(texture(depth, vec3(1)))", "'depth'"),
        ("readonly buffer Lights { vec4 first; };", "first", "'Lights'"),
        ("layout(location = 1) in vec4 tint;", "tint", "'tint'"),
        ("layout(location = 1) out vec4 glow;", "glow = vec4(1)", "'glow'"),
        ("layout(push_constant) uniform Push { mat4 a, b; vec4 last; };", "last", "'last'"),
        ("", "missing", "p.frag:4"),
    ] {
        let text = format!(
            "#version 450\n{declaration}\nlayout(location = 0) out vec4 color;\nvoid main() {{ color = {value}; }}"
        );
        folder.write("p.frag", text);
        folder.fails("inkpass render --size 8x8 --set post=p.frag -o a.png", 1, &["p.frag", name]);
    }
    folder.write("p.frag", READS_ALL);
    folder.fails("inkpass render --style p.frag -o a.png", 1, &["post=p.frag"]);
}
