//! Every edge that may be inked, in one storage buffer. Each is drawn as a quad whose vertices a shader makes up.

use super::edge_runs::{EdgeRuns, RunsOfPart};
use crate::gpu::{Buffer, Gpu, Uploader};
use crate::render::interface::{EdgeData, POSITIONS};
use crate::scene::{Edge, Edges, Junctions, Scene};
use anyhow::Result;
use glam::{UVec4, Vec4};
use std::collections::HashMap;

/// With less room than this, in the pixels that settings use, an edge has faded out.
pub const LEAST_ROOM: f32 = 4.5;
/// So that the quads' indices fit in 16 bits.
pub const MOST_EDGES_IN_DRAW: usize = 1 << 13;

pub fn quad_indices() -> Vec<u32> {
    (0..MOST_EDGES_IN_DRAW as u32).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner)).collect()
}

/// The edges of a part, or of its junctions. The instances of a mesh that deforms each have one, and share its runs.
#[derive(Clone, Copy, Default)]
pub struct EdgeEntry {
    pub first: u32,
    pub runs: RunsOfPart,
}

pub struct EdgeBuffer {
    pub buffer: Buffer,
    pub runs: EdgeRuns,
    /// The first is empty.
    pub entries: Vec<EdgeEntry>,
    /// Numbers of entries, by first vertex and part.
    pub of_parts: HashMap<(u32, u32), u32>,
    /// The same by instance and part, for where it meets others.
    pub of_junctions: HashMap<(u32, u32), u32>,
}

impl EdgeBuffer {
    /// `first_vertex` is each instance's, and `first_point` is where the junctions' points are among the positions.
    pub fn new(
        gpu: &Gpu,
        uploader: &mut Uploader,
        scene: &mut Scene,
        first_vertex: &[u32],
        first_point: u32,
    ) -> Result<Self> {
        let mut runs = EdgeRuns::default();
        let (part_runs, junction_runs) = (runs.add_parts(&mut scene.meshes), runs.add_junctions(scene));
        let most_bytes = gpu.limits().max_storage_buffer_range as usize;
        let (mut data, mut entries, mut is_whole) = (Vec::new(), vec![EdgeEntry::default()], true);
        let mut add = |edges: &Edges, &runs: &RunsOfPart, first: u32, vertices: usize| {
            let bytes = (data.len() + edges.all().count()) * size_of::<EdgeData>();
            let fits = bytes.max((first as usize + vertices) * POSITIONS.stride()) <= most_bytes;
            is_whole &= fits || edges.all().next().is_none();
            if !fits {
                return 0;
            }
            entries.push(EdgeEntry { first: data.len() as u32, runs });
            data.extend(edges.all().map(|edge| edge_data(edge, first)));
            entries.len() as u32 - 1
        };
        let mut of_parts = HashMap::new();
        for (instance, &first) in scene.instances.iter().zip(first_vertex) {
            let mesh = &scene.meshes[instance.mesh];
            for ((index, part), runs) in (0..).zip(&mesh.parts).zip(&part_runs[instance.mesh]) {
                of_parts.entry((first, index)).or_insert_with(|| add(&part.edges, runs, first, mesh.vertices.len()));
            }
        }
        let Junctions { edges, points, .. } = &scene.junctions;
        let junctions = edges.iter().zip(&junction_runs);
        let of_junctions =
            junctions.map(|((&key, edges), runs)| (key, add(edges, runs, first_point, points.len()))).collect();
        if !is_whole {
            scene
                .notes
                .push("some creases are not inked: the mesh is larger than this device's storage buffers".into());
        }
        data.push(EdgeData::default());
        let buffer = uploader.storage_buffer("edges", bytemuck::cast_slice(&data))?;
        Ok(Self { buffer, runs, entries, of_parts, of_junctions })
    }

    pub fn most_room(&self, entries: [u32; 2]) -> f32 {
        entries.map(|at| self.runs.most_room(self.entries[at as usize].runs)).into_iter().fold(0.0, f32::max)
    }
}

fn edge_data(edge: &Edge, first_vertex: u32) -> EdgeData {
    let vertices = UVec4::from(edge.vertices) + first_vertex;
    let windings = f32::from(edge.windings[0] + 4 * edge.windings[1]);
    EdgeData { vertices, shape: Vec4::new(edge.line_room, edge.silhouette_room, edge.degrees, windings) }
}
