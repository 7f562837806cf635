//! Damaged and hostile files get a message, never a panic.

use crate::formats::{OBJ, PLY, STL, binary_ply, binary_stl};
use crate::support::model::{Model, SQUARE, data_uri};
use crate::support::pixels::{GREEN, RED, encoded, patches, png};
use crate::support::{FLAT, Folder, recipe, seeded};
use inkpass::{Gpu, GpuOptions, Renderer, Scene};
use proptest::prelude::*;
use serde_json::{Value, json};

fn cut(bytes: impl AsRef<[u8]>, by: usize) -> Vec<u8> {
    bytes.as_ref()[..bytes.as_ref().len() - by].to_vec()
}

#[test]
fn each_fault_is_named_with_its_file_under_a_memory_cap() {
    let square = Model::square;
    let chain: Vec<Value> =
        (1..=10_001).map(|next| json!({ "children": [next] })).chain([json!({ "mesh": 0 })]).collect();
    let jpeg = encoded(image::DynamicImage::from(patches(&[RED, GREEN], 64)).into_rgb8(), image::ImageFormat::Jpeg);
    let mut vast_jpeg = jpeg.clone();
    let frame_header = jpeg.windows(2).position(|pair| pair == [0xFF, 0xC0]).unwrap();
    vast_jpeg[frame_header + 5..][..4].fill(0xF0);
    let unbacked = |count: u64| {
        square().with("accessors/0", json!({ "componentType": 5126, "type": "VEC3", "count": count })).glb()
    };
    let draco = json!({ "KHR_draco_mesh_compression": { "bufferView": 0, "attributes": { "POSITION": 0 } } });
    let cases: Vec<(&str, Vec<u8>, &str)> = vec![
        ("a.glb", cut(square().glb(), 9), "cut short"),
        ("a.gltf", cut(square().text(), 9), "cut short"),
        ("a.glb", Vec::new(), "empty"),
        ("a.glb", b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n".into(), "Git LFS"),
        ("a.glb", square().with("accessors/0/count", json!(4_000_000_000u64)).glb(), "larger than its buffer"),
        ("a.glb", unbacked(4_000_000_000), "limit"),
        ("a.glb", unbacked(99_000_000), "elements with no data"),
        ("a.glb", Model::of(&SQUARE, &[0, 1, 4]).glb(), "index 4 is out of range"),
        ("a.glb", Model::of(&[f32::NAN; 9], &[0, 1, 2]).glb(), "NaN"),
        ("a.glb", square().with("nodes/0/children", json!([0])).glb(), "cycle"),
        ("a.glb", square().with("nodes", chain.into()).glb(), "limit is 10000"),
        ("a.glb", square().with("nodes/0/mesh", json!(7)).glb(), "mesh 7"),
        ("a.glb", square().with("nodes/0/scale", json!([1e30, 1, 1])).glb(), "coordinate"),
        ("a.glb", square().with("extensionsRequired", json!(["ACME_geometry"])).glb(), "ACME_geometry"),
        ("a.glb", square().with("meshes/0/primitives/0/extensions", draco).glb(), "Draco"),
        ("a.gltf", square().text().replace("data:application", "https://example.invalid/").into(), "only local files"),
        ("a.obj", OBJ.replace("4/1", "9/1").into(), "out of range"),
        ("a.obj", OBJ.replace("v 1 1 0", "v 1 one 0").into(), "line 5"),
        ("a.obj", OBJ.replace("v 1 1 0", "v 1 nan 0").into(), "NaN"),
        ("a.ply", cut(binary_ply(), 5), "cut short"),
        ("a.ply", PLY.replace("vertex 4", "vertex 90000000").into(), "cut short"),
        ("a.ply", PLY.replace("4 0 1 2 3", "4 0 1 2 8").into(), "index 8"),
        ("a.ply", PLY.replace("float x", "uint packed_position").into(), "packed Gaussian splats"),
        ("a.ply", PLY.replace("float y", "real y").into(), "property real y"),
        ("a.ply", PLY.replace("1 1 0\n", "1 1\n").into(), "at vertex 2"),
        ("a.stl", cut(binary_stl(), 5), "cut short"),
        ("a.stl", cut(STL, 30), "cut short"),
        ("a.png", cut(png(RED), 20), "cut short"),
        ("a.jpg", cut(jpeg, 60), "cut short"),
        ("a.jpg", vast_jpeg, "limit"),
        ("a.fbx", b"Kaydara".into(), "format"),
    ];
    let folder = Folder::new();
    for (name, bytes, cause) in cases {
        folder.write(name, bytes);
        folder.fails(&format!("ulimit -v 1000000; RAYON_NUM_THREADS=2 inkpass info {name}"), 1, &[name, cause]);
    }
    folder.fails("truncate -s 5G big.glb; ulimit -v 1000000; inkpass info big.glb", 1, &["big.glb", "limit"]);
}

fn rich_model() -> Model {
    let mut model = Model::textured(&data_uri(&png(RED))).skinned().animated(
        1,
        "rotation",
        "LINEAR",
        &[0., 0., 0., 1., 0., 1., 0., 0.],
    );
    model.primitive()["targets"] = json!([{ "POSITION": 0 }]);
    model
        .with("meshes/0/weights", json!([0.5]))
        .with("meshes/0/primitives/0/mode", json!(4))
        .with("bufferViews/0/byteStride", json!(12))
}

/// Loads a file and, if it is taken, draws it with validation on.
fn survives(gpu: &Gpu, name: &str, bytes: &[u8]) {
    let folder = Folder::new();
    match Scene::load(folder.write(name, bytes)) {
        Err(error) => assert!(format!("{error:#}").contains(name)),
        Ok(scene) => {
            let mut renderer = Renderer::new(gpu, scene).unwrap();
            let settings = recipe(&format!("{FLAT} size=8x8 outline.width=1 shadow.size=8 ground=false time=1"))
                .resolve()
                .unwrap();
            renderer.picture(&renderer.look(&settings).unwrap()).unwrap();
            gpu.check_validation().unwrap();
        }
    }
}

fn numbers(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Number(_) => vec![value],
        Value::Array(items) => items.iter_mut().flat_map(numbers).collect(),
        Value::Object(members) => members.values_mut().flat_map(numbers).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn changed_numbers_in_a_gltf_never_panic_or_reach_the_gpu() {
    let gpu = Gpu::open(&GpuOptions { validate: true, ..Default::default() }).unwrap();
    let odd = prop::sample::select(vec![0u64, 1, 2, 3, 5, 6, 255, 5120, 5123, 5126, u32::MAX.into(), u64::MAX]);
    proptest!(seeded(150), |(changes in prop::collection::vec((any::<prop::sample::Index>(), odd), 1..3))| {
        let mut model = rich_model();
        for (place, number) in changes {
            **place.get_mut(&mut numbers(&mut model.json)) = number.into();
        }
        survives(&gpu, "a.glb", &model.glb());
    });
}

#[test]
fn changed_bytes_never_panic() {
    let folder = Folder::new();
    let [webp, jpeg] =
        [image::ImageFormat::WebP, image::ImageFormat::Jpeg].map(|format| encoded(image::RgbImage::new(9, 9), format));
    let text = [("a.obj", OBJ), ("a.ply", PLY), ("a.stl", STL)].map(|(name, text)| (name, text.as_bytes().to_vec()));
    let binary = [
        ("a.glb", rich_model().glb()),
        ("b.ply", binary_ply()),
        ("b.stl", binary_stl()),
        ("a.png", png(RED)),
        ("a.webp", webp),
        ("a.jpg", jpeg),
    ];
    let mtl =
        b"newmtl Paint #2\nKd 1 0.5 0\nd 0.5\nmap_Kd -s 2 2 -clamp on a.png\nmap_d a.png\nbump -bm 1 a.png\nKe 1\n";
    let byte = prop_oneof![any::<u8>(), prop::sample::select(b"0123456789 -/\n.e".to_vec())];
    for (name, clean) in text.into_iter().chain(binary).chain([("my paints.mtl", mtl.to_vec())]) {
        proptest!(seeded(400), |(changes in prop::collection::vec((any::<prop::sample::Index>(), byte.clone()), 1..4), cut_by in 0..40usize)| {
            let mut bytes = cut(&clean, cut_by.saturating_sub(30));
            changes.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
            let path = folder.write(name, bytes);
            match Scene::load(if name.ends_with("mtl") { folder.write("a.obj", OBJ) } else { path }) {
                Ok(mut scene) => {
                    scene.prepare(inkpass::Effort::Full);
                    prop_assert!(scene.info().draws > 0);
                }
                Err(error) => prop_assert!(error.to_string().contains(name)),
            }
        });
    }
}
