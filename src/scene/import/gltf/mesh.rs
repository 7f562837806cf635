//! A glTF mesh: its primitives become the parts of one mesh, so that the outline is welded across them.

use super::accessor::valid;
use super::document::{Document, extension};
use super::draco::Draco;
use super::material::Materials;
use crate::scene::mesh::{Influence, Span, pack_color, strip_triangles};
use crate::scene::{Mesh, Topology, Vertices};
use anyhow::{Context, Result, ensure};
use bytemuck::cast_vec;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};
use std::collections::hash_map::{Entry, HashMap};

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
fn vertex_key(primitive: &Primitive, materials: &Materials) -> String {
    let Primitive { attributes, targets, .. } = primitive;
    format!("{attributes:?}{targets:?}{:?}{:?}", extension!(primitive, DRACO), materials.uv_sets(primitive))
}

/// The same text for meshes that differ only in their materials, so that they are stored and instanced as one.
pub fn geometry_key(mesh: &json::Mesh, materials: &Materials) -> String {
    mesh.primitives.iter().map(|it| format!("{}{:?}{:?}", vertex_key(it, materials), it.indices, it.mode)).collect()
}

pub fn read(document: &Document, index: Index<json::Mesh>, materials: &Materials) -> Result<Mesh> {
    let source = document.get(index)?;
    let mut mesh = Mesh::default();
    let mut spans: HashMap<String, Span> = HashMap::new();
    for primitive in drawn_primitives(document, source) {
        let added = add_primitive(document, primitive, materials, &mut spans, &mut mesh);
        added.with_context(|| format!("mesh {}", source.name.clone().unwrap_or_else(|| index.value().to_string())))?;
    }
    Ok(mesh.without_unused_vertices())
}

fn add_primitive(
    document: &Document,
    primitive: &Primitive,
    materials: &Materials,
    spans: &mut HashMap<String, Span>,
    mesh: &mut Mesh,
) -> Result<()> {
    let draco = extension!(primitive, DRACO).map(|packing| Draco::decode(document, packing)).transpose()?;
    let count = document.get(primitive.attributes[&Valid(Semantic::Positions)])?.count.0;
    let (mode, mut indices) = match (&draco, primitive.indices) {
        (Some(draco), _) => (Mode::Triangles, Some(draco.indices())),
        (None, indices) => (valid(primitive.mode, "mode")?, indices.map(|it| document.indices(it)).transpose()?),
    };
    // Many meshes may share one accessor, and each should pay only for the vertices that it uses.
    let picks = indices.as_mut().filter(|it| draco.is_none() && 2 * (it.len() as u64) < count).map(|it| compact(it));
    let (draco, uv_sets) = (draco.as_ref(), materials.uv_sets(primitive));
    let mut add =
        || mesh.add_vertices(Attributes { document, primitive, draco, picks: picks.as_deref(), uv_sets }.vertices()?);
    let span = match spans.entry(vertex_key(primitive, materials)) {
        _ if picks.is_some() => add()?,
        Entry::Occupied(known) => known.get().clone(),
        Entry::Vacant(entry) => entry.insert(add()?).clone(),
    };
    let indices = indices.unwrap_or_else(|| (0..span.vertices.len() as u32).collect());
    ensure!(!indices.is_empty(), "its Draco data has no faces");
    let (topology, indices) = as_list(mode, indices);
    mesh.add_part(&span, topology, indices)
}

/// Numbers the vertices in use from zero. Returns their old numbers, in order.
fn compact(indices: &mut [u32]) -> Vec<u32> {
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    indices.iter_mut().for_each(|index| *index = used.partition_point(|it| it < index) as u32);
    used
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
    /// The vertices to read, if not all.
    picks: Option<&'a [u32]>,
    uv_sets: [u32; 2],
}

impl Attributes<'_> {
    /// Empty if the primitive lacks the attribute.
    fn read<const N: usize>(&self, semantic: Semantic) -> Result<Vec<[f32; N]>> {
        let name = semantic.to_string();
        let Some(&index) = self.primitive.attributes.get(&Valid(semantic)) else { return Ok(Vec::new()) };
        let accessor = self.document.get(index)?;
        self.draco
            .and_then(|draco| draco.floats(&name, accessor))
            .map_or_else(|| self.document.picked_floats(index, self.picks), Ok)
            .context(name)
    }

    fn vertices(&self) -> Result<Vertices> {
        let mut vertices = Vertices {
            positions: cast_vec(self.read::<3>(Semantic::Positions)?),
            normals: cast_vec(self.read::<3>(Semantic::Normals)?),
            tangents: self.read::<4>(Semantic::Tangents)?.into_iter().map(Into::into).collect(),
            colors: self.read::<4>(Semantic::Colors(0))?.into_iter().map(|color| pack_color(color.into())).collect(),
            uvs: [
                cast_vec(self.read::<2>(Semantic::TexCoords(self.uv_sets[0]))?),
                cast_vec(self.read::<2>(Semantic::TexCoords(self.uv_sets[1]))?),
            ],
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
                |index: Option<_>| index.map_or(Ok(Vec::new()), |index| self.document.changes(index, self.picks));
            let changes = [read(target.positions)?, read(target.normals)?];
            ensure!(
                changes[0].iter().all(|(_, change)| change.is_finite()),
                "a morph target's position is NaN or infinite"
            );
            ensure!(
                changes.iter().flatten().all(|(at, _)| (*at as usize) < vertices.len()),
                "its attributes differ in count"
            );
            vertices.morphs.push(changes);
        }
        Ok(vertices)
    }
}
