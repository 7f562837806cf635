//! Small glTF files, written here.

use super::Folder;
use base64::Engine;
use inkpass::Scene;
use serde_json::{Value, json};
use std::f32::consts::{PI, TAU};

pub const SQUARE: [f32; 12] = [-1., -1., 0., 1., -1., 0., 1., 1., 0., -1., 1., 0.];

#[derive(Clone)]
pub struct Model {
    pub json: Value,
    pub binary: Vec<u8>,
}

pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes))
}

/// The positions and indices of a unit sphere with a seam, from its bottom up to `height` as a share of the way to the top.
pub fn sphere(rings: u32, height: f32) -> (Vec<f32>, Vec<u32>) {
    let (mut positions, mut indices, row) = (Vec::new(), Vec::new(), 2 * rings + 1);
    for at in 0..row * (rings + 1) {
        let (around, up) = (TAU * (at % row) as f32 / (row - 1) as f32, height * PI * (at / row) as f32 / rings as f32);
        positions.extend([up.sin() * around.sin(), -up.cos(), up.sin() * around.cos()]);
        if at % row < row - 1 && at / row < rings {
            indices.extend([at, at + 1, at + row + 1, at, at + row + 1, at + row]);
        }
    }
    (positions, indices)
}

impl Model {
    /// One node with one red primitive.
    pub fn of(positions: &[f32], indices: &[u32]) -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "accessors": [], "bufferViews": [], "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
            "materials": [{ "name": "red", "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 1] } }],
            "meshes": [{ "primitives": [{ "attributes": {}, "material": 0 }] }],
        });
        let mut model = Self { json, binary: Vec::new() };
        model.attribute("POSITION", "VEC3", positions);
        model.primitive()["indices"] =
            model.accessor(bytemuck::cast_slice(indices), 5125, "SCALAR", indices.len()).into();
        model
    }

    pub fn square() -> Self {
        Self::of(&SQUARE, &[0, 1, 2, 0, 2, 3])
    }

    /// A white square that shows the image at `uri`.
    pub fn textured(uri: &str) -> Self {
        let mut model = Self::square();
        model.attribute("TEXCOORD_0", "VEC2", &[0., 1., 1., 1., 1., 0., 0., 0.]);
        model.json["materials"][0]["pbrMetallicRoughness"] = json!({ "baseColorTexture": { "index": 0 } });
        model.json["textures"] = json!([{ "source": 0 }]);
        model.json["images"] = json!([{ "uri": uri }]);
        model
    }

    /// From -1 to 1, with vertices of its own for each face.
    pub fn cube() -> Self {
        let mut positions = Vec::new();
        for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            for corner in SQUARE.chunks(3) {
                let mut point = [side * corner[0], corner[1], side];
                point.rotate_right(axis);
                positions.extend(point);
            }
        }
        Self::of(
            &positions,
            &(0..6).flat_map(|face| [0, 1, 2, 0, 2, 3].map(|corner| 4 * face + corner)).collect::<Vec<_>>(),
        )
    }

    pub fn sphere(rings: u32, height: f32) -> Self {
        let (positions, indices) = sphere(rings, height);
        let mut model = Self::of(&positions, &indices);
        model.attribute("NORMAL", "VEC3", &positions);
        model
    }

    /// Its triangles, after a change to their list.
    pub fn rewound(mut self, change: impl Fn(&mut Vec<[u32; 3]>)) -> Self {
        let accessor = self.primitive()["indices"].as_u64().unwrap() as usize;
        let view = &self.json["bufferViews"][self.json["accessors"][accessor]["bufferView"].as_u64().unwrap() as usize];
        let [start, length] = ["byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap() as usize);
        let mut triangles = bytemuck::pod_collect_to_vec(&self.binary[start..][..length]);
        change(&mut triangles);
        self.primitive()["indices"] =
            self.accessor(bytemuck::cast_slice(&triangles), 5125, "SCALAR", 3 * triangles.len()).into();
        self
    }

    pub fn inside_out(self) -> Self {
        self.rewound(|triangles| triangles.iter_mut().for_each(|it| it.swap(1, 2)))
    }

    /// Adds the mesh of `other`, with its material, as the next mesh.
    pub fn and(mut self, mut other: Self) -> Self {
        let mut primitive = other.primitive().clone();
        let first_accessor = self.json["accessors"].as_array().unwrap().len() as u64;
        for (accessor, view) in
            other.json["accessors"].as_array().unwrap().iter().zip(other.json["bufferViews"].as_array().unwrap())
        {
            let [start, length] = ["byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap() as usize);
            let mut accessor = accessor.clone();
            accessor["bufferView"] = self.view(&other.binary[start..][..length]).into();
            self.push("accessors", accessor);
        }
        let shift = |index: &mut Value| *index = (index.as_u64().unwrap() + first_accessor).into();
        primitive["attributes"].as_object_mut().unwrap().values_mut().for_each(shift);
        shift(&mut primitive["indices"]);
        primitive["material"] = self.push("materials", other.json["materials"][0].clone()).into();
        self.push("meshes", json!({ "primitives": [primitive] }));
        self
    }

    /// A white square that shows an image.
    pub fn showing(image: image::RgbaImage) -> Self {
        Self::textured(&data_uri(&super::pixels::encoded(image, image::ImageFormat::Png)))
    }

    pub fn colored(self, color: [f32; 4]) -> Self {
        self.with("materials/0/pbrMetallicRoughness/baseColorFactor", json!(color))
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Sets the value at a path such as `nodes/0/scale`.
    pub fn with(mut self, path: &str, value: Value) -> Self {
        *path.split('/').fold(&mut self.json, |at, key| match key.parse::<usize>() {
            Ok(index) => &mut at[index],
            Err(_) => &mut at[key],
        }) = value;
        self
    }

    /// Makes these the roots of the scene.
    pub fn with_nodes(self, nodes: Value) -> Self {
        let all: Vec<usize> = (0..nodes.as_array().unwrap().len()).collect();
        self.with("nodes", nodes).with("scenes/0/nodes", all.into())
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = self
            .push("bufferViews", json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() }));
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        view
    }

    pub fn accessor(&mut self, bytes: &[u8], component: u32, kind: &str, count: usize) -> usize {
        let view = self.view(bytes);
        self.push("accessors", json!({ "bufferView": view, "componentType": component, "type": kind, "count": count }))
    }

    pub fn floats(&mut self, kind: &str, numbers: &[f32]) -> usize {
        let width = kind.strip_prefix("VEC").map_or(1, |width| width.parse().unwrap());
        self.accessor(bytemuck::cast_slice(numbers), 5126, kind, numbers.len() / width)
    }

    pub fn attribute(&mut self, name: &str, kind: &str, numbers: &[f32]) {
        self.primitive()["attributes"][name] = self.floats(kind, numbers).into();
    }

    /// Adds a clip called `move` that has keys at 0 and 2 seconds.
    pub fn animated(mut self, node: usize, path: &str, interpolation: &str, values: &[f32]) -> Self {
        let kind = [("rotation", "VEC4"), ("weights", "SCALAR")]
            .iter()
            .find(|(known, _)| *known == path)
            .map_or("VEC3", |(_, kind)| kind);
        let sampler = json!({ "input": self.floats("SCALAR", &[0.0, 2.0]), "output": self.floats(kind, values), "interpolation": interpolation });
        let channel = json!({ "sampler": 0, "target": { "node": node, "path": path } });
        self.with("animations", json!([{ "name": "move", "samplers": [sampler], "channels": [channel] }]))
    }

    /// Binds all of its vertices to node 1, which it adds.
    pub fn skinned(mut self) -> Self {
        let count = self.json["accessors"][0]["count"].as_u64().unwrap() as usize;
        self.primitive()["attributes"]["JOINTS_0"] = self.accessor(&vec![0; 4 * count], 5121, "VEC4", count).into();
        self.attribute("WEIGHTS_0", "VEC4", &[1., 0., 0., 0.].repeat(count));
        self.with_nodes(json!([{ "mesh": 0, "skin": 0 }, {}])).with("skins", json!([{ "joints": [1] }]))
    }

    pub fn text(&self) -> String {
        let buffers = json!([{ "uri": data_uri(&self.binary), "byteLength": self.binary.len() }]);
        serde_json::to_string_pretty(&self.clone().with("buffers", buffers).json).unwrap()
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text =
            self.clone().with("buffers", json!([{ "byteLength": self.binary.len() }])).json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let length = 28 + text.len() + self.binary.len();
        [
            b"glTF",
            &word(2)[..],
            &word(length),
            &word(text.len()),
            b"JSON",
            &text,
            &word(self.binary.len()),
            b"BIN\0",
            &self.binary,
        ]
        .concat()
    }

    pub fn scene(&self) -> Scene {
        Folder::new().load("model.glb", self.glb())
    }
}
