//! Every edge that may be inked, in one storage buffer. Each is drawn as a quad whose vertices a shader makes up.

use crate::gpu::{Buffer, Gpu, Uploader};
use crate::render::interface::{EdgeData, POSITIONS};
use crate::scene::{Aabb, Edge, Edges, Junctions, Mesh, ObjectKey, Part, Scene, leaves};
use anyhow::Result;
use glam::{UVec4, Vec3, Vec4};
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;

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
    /// Within its entry.
    pub first: u32,
    /// `Edge::room` of each, the largest first.
    pub rooms: Box<[f32]>,
}

/// The runs of each `EdgeList`.
type Runs = Arc<[Vec<EdgeRun>; 3]>;

/// The edges of a part, or of its junctions.
#[derive(Default)]
pub struct EdgeEntry {
    pub first: u32,
    /// Each instance of a mesh that deforms has its own entries, which share these.
    pub runs: Runs,
}

pub struct EdgeBuffer {
    pub buffer: Buffer,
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
        let (part_runs, junction_runs) = (sort_parts(&mut scene.meshes), sort_junctions(scene));
        let most_bytes = gpu.limits().max_storage_buffer_range as usize;
        let (mut data, mut entries, mut is_whole) = (Vec::new(), vec![EdgeEntry::default()], true);
        let mut add = |edges: &Edges, runs: &Runs, first: u32, vertices: usize| {
            let bytes = (data.len() + edges.all().count()) * size_of::<EdgeData>();
            let fits = bytes.max((first as usize + vertices) * POSITIONS.stride()) <= most_bytes;
            is_whole &= fits || edges.all().next().is_none();
            if !fits {
                return 0;
            }
            entries.push(EdgeEntry { first: data.len() as u32, runs: runs.clone() });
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
        Ok(Self { buffer, entries, of_parts, of_junctions })
    }

    pub fn most_room(&self, entries: [u32; 2]) -> f32 {
        let runs = entries.iter().flat_map(|&entry| self.entries[entry as usize].runs.iter()).flatten();
        runs.filter_map(|run| run.rooms.first().copied()).fold(0.0, f32::max)
    }
}

fn sort_parts(meshes: &mut [Mesh]) -> Vec<Vec<Runs>> {
    let of_mesh = |mesh: &mut Mesh| {
        let is_rigid = !mesh.deforms();
        let of_part = |part: &mut Part| {
            let is_clustered = is_rigid && part.has_clusters();
            sort_into_runs(&mut part.edges, &mesh.vertices.positions, is_clustered)
        };
        mesh.parts.par_iter_mut().map(of_part).collect()
    };
    meshes.par_iter_mut().map(of_mesh).collect()
}

/// Only rigid objects have junctions.
fn sort_junctions(Scene { junctions, meshes, instances, .. }: &mut Scene) -> Vec<Runs> {
    let of_object = |(&(instance, part), edges): (&ObjectKey, &mut Edges)| {
        let part = &meshes[instances[instance as usize].mesh].parts[part as usize];
        sort_into_runs(edges, &junctions.points, part.has_clusters())
    };
    junctions.edges.par_iter_mut().map(of_object).collect()
}

/// Puts edges in the order that the buffer has them in.
fn sort_into_runs(edges: &mut Edges, positions: &[Vec3], is_clustered: bool) -> Runs {
    let boxed = |edge: Edge| (Aabb::around([0, 1].map(|end| positions[edge.vertices[end] as usize])), edge);
    let mut count = 0;
    Arc::new(edges.0.each_mut().map(|list| {
        let unsorted = std::mem::take(list);
        let mut run = |bounds: Option<Aabb>, mut own: Vec<Edge>| {
            own.sort_by(|a, b| b.room().total_cmp(&a.room()));
            let run = EdgeRun { bounds, first: count, rooms: own.iter().map(Edge::room).collect() };
            count += own.len() as u32;
            list.extend(own);
            run
        };
        if is_clustered && unsorted.len() > MOST_EDGES_IN_CLUSTER {
            let clusters = leaves(&mut Vec::from_iter(unsorted.into_iter().map(boxed)), MOST_EDGES_IN_CLUSTER);
            clusters.into_iter().map(|(bounds, own)| run(Some(bounds), own)).collect()
        } else {
            Vec::from_iter((!unsorted.is_empty()).then(|| run(None, unsorted)))
        }
    }))
}

fn edge_data(edge: &Edge, first_vertex: u32) -> EdgeData {
    let vertices = UVec4::from(edge.vertices) + first_vertex;
    let windings = f32::from(edge.windings[0] + 4 * edge.windings[1]);
    EdgeData { vertices, shape: Vec4::new(edge.line_room, edge.silhouette_room, edge.degrees, windings) }
}
