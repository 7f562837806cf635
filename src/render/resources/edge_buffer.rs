//! Every edge that may be inked, in one storage buffer. Each is drawn as a quad whose vertices a shader makes up.

use crate::gpu::{Buffer, Gpu, Uploader};
use crate::render::interface::{EdgeData, POSITIONS};
use crate::scene::{Aabb, Edge, Edges, Mesh, ObjectKey, Part, Scene, leaves};
use anyhow::Result;
use glam::{UVec4, Vec3, Vec4};
use std::collections::HashMap;

/// With less room than this, in the pixels that settings use, an edge has faded out.
pub const LEAST_ROOM: f32 = 4.5;
/// So that the quads' indices fit in 16 bits.
pub const MOST_EDGES_IN_DRAW: usize = 1 << 13;

pub fn quad_indices() -> Vec<u32> {
    (0..MOST_EDGES_IN_DRAW as u32).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner)).collect()
}

/// A list is cut into runs of at most this many neighbours, to be culled one by one.
const MOST_EDGES_IN_CLUSTER: usize = 48;

/// Edges that lie together in the buffer.
#[derive(Clone, Debug)]
pub struct EdgeRun {
    /// `None` if it is a whole list, which is culled with its object.
    pub bounds: Option<Aabb>,
    pub first: u32,
    /// `Edge::room` of each, the largest first.
    pub rooms: Box<[f32]>,
}

pub struct EdgeBuffer {
    pub buffer: Buffer,
    /// The runs of each `EdgeList`. The first entry is empty.
    pub runs: Vec<[Vec<EdgeRun>; 3]>,
    /// Entries of `runs`, by first vertex and part.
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
        let most_bytes = gpu.limits().max_storage_buffer_range as usize;
        let (mut data, mut runs, mut is_whole) = (Vec::new(), vec![Default::default()], true);
        let mut add = |edges: &Edges, first: u32, positions: &[Vec3], is_clustered: bool| {
            let bytes = (data.len() + edges.all().count()) * size_of::<EdgeData>();
            let fits = bytes.max((first as usize + positions.len()) * POSITIONS.stride()) <= most_bytes;
            is_whole &= fits || edges.all().next().is_none();
            if !fits {
                return 0;
            }
            let mut run = |edges: &mut [Edge], bounds: Option<Aabb>| {
                edges.sort_by(|a, b| b.room().total_cmp(&a.room()));
                let run = EdgeRun { bounds, first: data.len() as u32, rooms: edges.iter().map(Edge::room).collect() };
                data.extend(edges.iter().map(|edge| edge_data(edge, first)));
                run
            };
            runs.push(edges.0.clone().map(|mut list| match is_clustered && list.len() > MOST_EDGES_IN_CLUSTER {
                true => {
                    clusters(&list, positions).into_iter().map(|(bounds, mut it)| run(&mut it, Some(bounds))).collect()
                }
                false => Vec::from_iter((!list.is_empty()).then(|| run(&mut list, None))),
            }));
            runs.len() as u32 - 1
        };
        let mut of_parts = HashMap::new();
        for (mesh, &first) in scene.instances.iter().map(|it| &scene.meshes[it.mesh]).zip(first_vertex) {
            for (index, part) in (0..).zip(&mesh.parts) {
                of_parts
                    .entry((first, index))
                    .or_insert_with(|| add(&part.edges, first, &mesh.vertices.positions, is_clustered(mesh, part)));
            }
        }
        let junctions = &scene.junctions;
        let of_junction = |(&key @ (instance, part), edges): (&ObjectKey, &Edges)| {
            let mesh = &scene.meshes[scene.instances[instance as usize].mesh];
            (key, add(edges, first_point, &junctions.points, is_clustered(mesh, &mesh.parts[part as usize])))
        };
        let of_junctions = junctions.edges.iter().map(of_junction).collect();
        if !is_whole {
            scene
                .notes
                .push("some creases are not inked: the mesh is larger than this device's storage buffers".into());
        }
        data.push(EdgeData::default());
        let buffer = uploader.storage_buffer("edges", bytemuck::cast_slice(&data))?;
        Ok(Self { buffer, runs, of_parts, of_junctions })
    }

    pub fn most_room(&self, entries: [u32; 2]) -> f32 {
        let runs = entries.iter().flat_map(|&entry| &self.runs[entry as usize]).flatten();
        runs.filter_map(|run| run.rooms.first().copied()).fold(0.0, f32::max)
    }
}

fn is_clustered(mesh: &Mesh, part: &Part) -> bool {
    !mesh.deforms() && !part.levels[0].clusters.is_empty()
}

fn clusters(edges: &[Edge], positions: &[Vec3]) -> Vec<(Aabb, Vec<Edge>)> {
    let boxed = |edge: &Edge| (Aabb::around([0, 1].map(|end| positions[edge.vertices[end] as usize])), *edge);
    leaves(&mut Vec::from_iter(edges.iter().map(boxed)), MOST_EDGES_IN_CLUSTER)
}

fn edge_data(edge: &Edge, first_vertex: u32) -> EdgeData {
    let vertices = UVec4::from(edge.vertices) + first_vertex;
    let windings = f32::from(edge.windings[0] + 4 * edge.windings[1]);
    EdgeData { vertices, shape: Vec4::new(edge.line_room, edge.silhouette_room, edge.degrees, windings) }
}
