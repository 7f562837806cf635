//! A glTF mesh: its primitives become the parts of one mesh, so that the outline is welded across them.

use super::accessor::valid;
use super::document::{Document, extension};
use super::draco::Draco;
use crate::scene::mesh::{Influence, Span, pack_color, strip_triangles};
use crate::scene::{Mesh, Topology, Vertices};
use anyhow::{Context, Result, ensure};
use bytemuck::cast_vec;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};
use std::collections::HashMap;

const DRACO: &str = "KHR_draco_mesh_compression";

/// The primitives that have something to draw.
pub fn drawn_primitives<'a>(document: &'a Document, mesh: &'a json::Mesh) -> impl Iterator<Item = &'a Primitive> {
    mesh.primitives.iter().filter(|primitive| {
        let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else { return false };
        let fewest = match primitive.mode {
            Valid(Mode::Points) => 1,
            Valid(Mode::Lines | Mode::LineStrip | Mode::LineLoop) => 2,
            _ => 3,
        };
        document.root.get(primitive.indices.unwrap_or(positions)).is_none_or(|accessor| accessor.count.0 >= fewest)
    })
}

/// The same text for primitives with the same vertices.
fn vertex_key(primitive: &Primitive) -> String {
    format!("{:?}{:?}{:?}", primitive.attributes, primitive.targets, extension!(primitive, DRACO))
}

/// The same text for meshes that differ only in their materials, so that they are stored and instanced as one.
pub fn geometry_key(mesh: &json::Mesh) -> String {
    mesh.primitives.iter().map(|it| format!("{}{:?}{:?}", vertex_key(it), it.indices, it.mode)).collect()
}

pub fn read(document: &Document, index: Index<json::Mesh>) -> Result<Mesh> {
    let source = document.get(index)?;
    let mut mesh = Mesh::default();
    let mut spans: HashMap<String, Span> = HashMap::new();
    for primitive in drawn_primitives(document, source) {
        let added = add_primitive(document, primitive, &mut spans, &mut mesh);
        added.with_context(|| format!("mesh {}", source.name.clone().unwrap_or_else(|| index.value().to_string())))?;
    }
    Ok(mesh.without_unused_vertices())
}

fn add_primitive(
    document: &Document,
    primitive: &Primitive,
    spans: &mut HashMap<String, Span>,
    mesh: &mut Mesh,
) -> Result<()> {
    let draco = extension!(primitive, DRACO).map(|packing| Draco::decode(document, packing)).transpose()?;
    let key = vertex_key(primitive);
    if !spans.contains_key(&key) {
        let vertices = Attributes { document, primitive, draco: draco.as_ref() }.vertices()?;
        spans.insert(key.clone(), mesh.add_vertices(vertices)?);
    }
    let span = &spans[&key];
    let (mode, indices) = match (&draco, primitive.indices) {
        (Some(draco), _) => (Mode::Triangles, draco.indices()),
        (None, Some(indices)) => (valid(primitive.mode, "mode")?, document.indices(indices)?),
        (None, None) => (valid(primitive.mode, "mode")?, (0..span.vertices.len() as u32).collect()),
    };
    ensure!(!indices.is_empty(), "its Draco data has no faces");
    let (topology, indices) = as_list(mode, indices);
    mesh.add_part(span, topology, indices)
}

fn as_list(mode: Mode, mut indices: Vec<u32>) -> (Topology, Vec<u32>) {
    if mode == Mode::LineLoop {
        indices.push(indices[0]);
    }
    match mode {
        Mode::Points => (Topology::Points, indices),
        Mode::Lines | Mode::Triangles => {
            let (topology, corners) = if mode == Mode::Lines { (Topology::Lines, 2) } else { (Topology::Triangles, 3) };
            indices.truncate(indices.len() / corners * corners);
            (topology, indices)
        }
        Mode::LineStrip | Mode::LineLoop => (Topology::Lines, indices.windows(2).flatten().copied().collect()),
        Mode::TriangleStrip => (Topology::Triangles, strip_triangles(&indices).flatten().collect()),
        Mode::TriangleFan => {
            (Topology::Triangles, indices[1..].windows(2).flat_map(|two| [two[0], two[1], indices[0]]).collect())
        }
    }
}

struct Attributes<'a> {
    document: &'a Document,
    primitive: &'a Primitive,
    draco: Option<&'a Draco<'a>>,
}

impl Attributes<'_> {
    /// Empty if the primitive lacks the attribute.
    fn read<const N: usize>(&self, semantic: Semantic) -> Result<Vec<[f32; N]>> {
        let name = semantic.to_string();
        let Some(&index) = self.primitive.attributes.get(&Valid(semantic)) else { return Ok(Vec::new()) };
        let accessor = self.document.get(index)?;
        self.draco
            .and_then(|draco| draco.floats(&name, accessor))
            .map_or_else(|| self.document.floats(index), Ok)
            .context(name)
    }

    fn vertices(&self) -> Result<Vertices> {
        let mut vertices = Vertices {
            positions: cast_vec(self.read::<3>(Semantic::Positions)?),
            normals: cast_vec(self.read::<3>(Semantic::Normals)?),
            colors: self.read::<4>(Semantic::Colors(0))?.into_iter().map(|color| pack_color(color.into())).collect(),
            uvs: [cast_vec(self.read::<2>(Semantic::TexCoords(0))?), cast_vec(self.read::<2>(Semantic::TexCoords(1))?)],
            ..Vertices::default()
        };
        for set in 0.. {
            let (joints, weights) = (self.read::<4>(Semantic::Joints(set))?, self.read::<4>(Semantic::Weights(set))?);
            if joints.is_empty() || weights.is_empty() {
                break;
            }
            ensure!(
                weights.as_flattened().iter().all(|weight| weight.is_finite()),
                "a joint weight is NaN or infinite"
            );
            let influence =
                |(joints, weights): ([f32; 4], _)| Influence { joints: joints.map(|joint| joint as u16), weights };
            vertices.influences.push(joints.into_iter().zip(weights).map(influence).collect());
        }
        for target in self.primitive.targets.iter().flatten() {
            let read =
                |index: Option<_>| index.map_or(Ok(Vec::new()), |index| self.document.floats::<3>(index).map(cast_vec));
            let changes: [Vec<glam::Vec3>; 2] = [read(target.positions)?, read(target.normals)?];
            ensure!(changes[0].iter().all(|change| change.is_finite()), "a morph target's position is NaN or infinite");
            vertices.morphs.push(changes);
        }
        Ok(vertices)
    }
}
