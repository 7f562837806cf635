//! The paths that this machine's driver would never take, and what only the crate can see of a frame.

use super::interface::{Field, FrameUniforms, MaterialConstants};
use super::{Look, Renderer};
use crate::gpu::{Adapter, DEPTH_FORMATS, DeviceKind, Gpu, LoadOp, Probe};
use crate::param::Kind;
use crate::scene::{BuiltIn, Scene};
use crate::settings::Recipe;
use crate::shader::{
    Style,
    compile::{Mode, compile},
    embedded, reflect,
};
use ash::vk;
use image::RgbImage;
use spirv_cross2::reflect::{ResourceType, TypeInner};

fn demo(limit: impl FnOnce(&mut Adapter), size: &str) -> (Renderer, Look) {
    let renderer = Renderer::new(&Gpu::open_limited(limit).unwrap(), Scene::built_in(BuiltIn::Demo)).unwrap();
    let look = renderer.look(&Recipe::new().set("style", "cel").set("size", size).resolve().unwrap()).unwrap();
    (renderer, look)
}

fn picture(limit: impl FnOnce(&mut Adapter)) -> RgbImage {
    let (mut renderer, look) = demo(limit, "160x90");
    let [merged, separate] =
        [Probe::FreeRunning, Probe::Passes].map(|probe| renderer.picture_with(&look, probe).unwrap());
    renderer.gpu().check_validation().unwrap();
    assert!(merged == separate);
    merged
}

#[test]
fn a_device_with_less_draws_the_same_picture() {
    let usual = picture(|_| {});
    assert!(picture(|adapter| adapter.writes_in_place = false) == usual, "through staging");
    assert!(picture(|adapter| adapter.features.multi_draw_indirect = vk::FALSE) == usual, "with no multi-draw");
    // A type that no image can take, which is enough for the two layouts to get images of their own.
    assert!(picture(|adapter| adapter.memory_types.push(vk::MemoryPropertyFlags::LAZILY_ALLOCATED)) == usual);

    let gpu = Gpu::open_limited(|_| {}).unwrap();
    for format in
        DEPTH_FORMATS.into_iter().filter(|it| gpu.supports(*it, vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT))
    {
        let other = picture(|adapter| adapter.depth_format = format);
        let changed = other.pixels().zip(usual.pixels()).filter(|(a, b)| a != b).count();
        assert!(changed < 160 * 90 / 50, "{format:?} changed {changed} pixels");
    }
}

#[test]
fn a_device_with_no_queries_gives_only_the_cpus_times() {
    let no_queries =
        |adapter: &mut Adapter| (adapter.info.timestamp_bits, adapter.info.pipeline_statistics) = (0, false);
    let (mut renderer, look) = demo(no_queries, "16x16");
    for probe in [Probe::Passes, Probe::FreeRunning, Probe::Counters, Probe::Fences] {
        let frame = renderer.draw(&look, probe).unwrap();
        assert!(
            frame.gpu_time.is_none() && frame.passes.iter().all(|it| it.gpu_time.is_none() && it.counters.is_empty())
        );
        assert!(
            frame.passes.len() >= 4
                && frame.passes.iter().all(|it| it.fence_time.is_some() == (probe == Probe::Fences))
        );
    }
    renderer.gpu().check_validation().unwrap();
}

#[test]
fn the_merged_frame_moves_only_the_finished_picture_through_memory() {
    let (_, look) = demo(|_| {}, "1920x1080");
    let resources = &look.resources;
    let megabytes = |probe: Probe| {
        let attachments =
            resources.layout(probe).scopes.iter().flat_map(|scope| scope.colors.iter().chain(&scope.depth));
        let traffic = attachments.filter(|it| it.target != resources.config.shadow_map()).map(|it| {
            it.target.samples * (u32::from(it.load == LoadOp::Load) + u32::from(it.store))
                + u32::from(it.resolve.is_some())
        });
        traffic.sum::<u32>() * 4 * 1920 * 1080 / 1_000_000
    };
    assert_eq!((megabytes(Probe::FreeRunning), megabytes(Probe::Passes)), (8, 207));
    for (target, image) in &resources.merged.images {
        assert_eq!(image.desc.usage.contains(vk::ImageUsageFlags::TRANSIENT_ATTACHMENT), target.samples > 1);
    }
}

#[test]
fn opaque_shaders_hold_no_discard() {
    let alters_depth = |words: &[u32]| reflect::alters_depth(&reflect::parse(words).unwrap());
    for style in Style::built_in().map(|name| Style::load(name).unwrap()) {
        assert_eq!(
            ["main.frag", "main_cutout.frag"].map(|it| alters_depth(&style.module(it, &[]).unwrap().1)),
            [false, true]
        );
    }
    assert_eq!(["outline.frag", "outline_cutout.frag"].map(|it| alters_depth(&embedded::module(it))), [false, true]);
}

#[test]
fn glsl_lays_the_shared_structs_out_as_rust_does() {
    let words =
        compile(&embedded::source("passes/main.vert").unwrap(), &|name, _| embedded::include(name), Mode::Readable)
            .unwrap();
    let compiler =
        spirv_cross2::Compiler::<spirv_cross2::targets::None>::new(spirv_cross2::Module::from_words(&words)).unwrap();
    let blocks: [(_, &[Field]); 2] =
        [(ResourceType::UniformBuffer, FrameUniforms::FIELDS), (ResourceType::PushConstant, MaterialConstants::FIELDS)];
    for (kind, fields) in blocks {
        let block = compiler.shader_resources().unwrap().resources_for_type(kind).unwrap().next().unwrap();
        let TypeInner::Struct(layout) = compiler.type_description(block.base_type_id).unwrap().inner else { panic!() };
        assert!(
            layout
                .members
                .iter()
                .map(|it| (it.offset as usize, it.size))
                .eq(fields.iter().map(|it| (it.offset, 4 * it.floats)))
        );
    }
}

/// The library is portable, so it cannot include what the build script writes.
#[test]
fn the_librarys_constants_are_the_indices_of_their_words() {
    for (style, key, prefix, file) in [
        ("cmyk", "shape", "SHAPE", "screen.glsl"),
        ("cmyk", "space", "SPACE", "pattern.glsl"),
        ("riso", "shadow_blend", "BLEND", "blend.glsl"),
    ] {
        let (style, library) = (Style::load(style).unwrap(), embedded::include(file).unwrap().text);
        let Kind::Choice(words) = &style.header.params.iter().find(|param| param.name == key).unwrap().kind else {
            panic!()
        };
        for (index, word) in words.iter().enumerate() {
            assert!(library.contains(&format!("const int {prefix}_{} = {index};", word.to_uppercase())), "{word}");
        }
    }
}

/// A UASTC texture of 64 by 64 that is red, with mipmaps that are green.
fn ktx2() -> Vec<u8> {
    let solid = |[red, green]: [u128; 2]| (0x17 | red << 5 | green << 13 | 255 << 29).to_le_bytes();
    let levels: Vec<Vec<u8>> = (0..7)
        .map(|level| solid(if level == 0 { [255, 0] } else { [0, 255] }).repeat((16usize >> level).max(1).pow(2)))
        .collect();
    let format: [u32; 11] = [44, 0, 40 << 16 | 2, 0x0002_01A6, 0x0303, 16, 0, 127 << 16, 0, 0, u32::MAX];
    let header: [u32; 17] = [0, 1, 64, 64, 0, 0, 1, 7, 0, 248, 44, 0, 0, 0, 0, 0, 0];
    let mut end = 248 + 44;
    let index = levels.iter().flat_map(|level| {
        end += level.len() as u64;
        [end - level.len() as u64, level.len() as u64, level.len() as u64].map(u64::to_le_bytes)
    });
    let index: Vec<u8> = index.flatten().collect();
    [
        b"\xABKTX 20\xBB\r\n\x1A\n",
        bytemuck::cast_slice(&header),
        &index,
        bytemuck::cast_slice(&format),
        &levels.concat(),
    ]
    .concat()
}

#[test]
fn a_gpu_gets_a_ktx2s_own_blocks() {
    let folder = tempfile::tempdir().unwrap();
    let card = "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 9 0\nvt 0 9\nf 1/1 2/2 3/3";
    for (name, bytes) in [("t.ktx2", ktx2()), ("m.mtl", "newmtl m\nmap_Kd t.ktx2".into()), ("m.obj", card.into())] {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let colors = [DeviceKind::Software, DeviceKind::Discrete].map(|kind| {
        let gpu = Gpu::open_limited(|adapter| adapter.info.kind = kind).unwrap();
        let mut renderer = Renderer::new(&gpu, Scene::load(folder.path().join("m.obj")).unwrap()).unwrap();
        let recipe = Recipe::new().set("style", "unlit").set("size", "64x64").set("anisotropy", 1);
        let picture = renderer.picture(&renderer.look(&recipe.resolve().unwrap()).unwrap()).unwrap();
        gpu.check_validation().unwrap();
        picture[(22, 36)].0.map(|channel| channel > 128)
    });
    assert_eq!(colors, [[true, false, false], [false, true, false]]);
}
