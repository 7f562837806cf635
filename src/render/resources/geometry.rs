//! All meshes in one buffer for each stream, so that a whole pass can be a few multi-draws.

use super::edge_buffer::{EdgeBuffer, quad_indices};
use crate::gpu::{Buffer, Gpu, MemoryLocation, Stream, Uploader};
use crate::render::interface::{
    COLORS, FIRST_UVS, INSTANCES, NORMALS, POSITIONS, REST_POSITIONS, SECOND_UVS, TANGENTS, WELDED, pack_direction,
};
use crate::scene::{Scene, Vertices};
use anyhow::Result;
use ash::vk::{self, BufferUsageFlags as Usage};
use bytemuck::{cast_slice, pod_collect_to_vec};
use glam::{Vec3, Vec4};
use std::borrow::Cow;

const VERTEX_STREAMS: [Stream; 8] =
    [POSITIONS, NORMALS, TANGENTS, WELDED, COLORS, FIRST_UVS, SECOND_UVS, REST_POSITIONS];

pub struct Geometry {
    /// Only the streams that some mesh has.
    streams: Vec<(Stream, Buffer)>,
    pub indices: Buffer,
    pub index_type: vk::IndexType,
    /// For each mesh, then for the edges' quads.
    pub first_index: Vec<u32>,
    /// For each instance. Those that deform have vertices of their own; the rest share their mesh's.
    pub first_vertex: Vec<u32>,
    pub edges: EdgeBuffer,
}

fn packed_directions(directions: &[Vec3], scale: f32) -> Vec<u8> {
    directions.iter().flat_map(|&direction| pack_direction(direction * scale).to_ne_bytes()).collect()
}

pub fn pack_tangent(tangent: &Vec4) -> u32 {
    pack_direction(tangent.truncate()) | if tangent.w < 0.0 { 0 } else { 3 << 30 }
}

/// Welded normals grow at corners, so they are stored at half length.
pub const WELDED_SCALE: f32 = 0.5;

/// The bytes of one stream; none if these vertices lack it.
pub fn stream_bytes(vertices: &Vertices, stream: Stream) -> Cow<'_, [u8]> {
    match stream {
        NORMALS => packed_directions(&vertices.normals, 1.0).into(),
        WELDED => packed_directions(&vertices.welded, WELDED_SCALE).into(),
        TANGENTS => vertices.tangents.iter().flat_map(|it| pack_tangent(it).to_ne_bytes()).collect(),
        COLORS => cast_slice(&vertices.colors).into(),
        FIRST_UVS => cast_slice(&vertices.uvs[0]).into(),
        SECOND_UVS => cast_slice(&vertices.uvs[1]).into(),
        _ => cast_slice(&vertices.positions).into(),
    }
}

impl Geometry {
    /// `objects` is the length of the instance stream, which is filled when the scene is posed.
    pub fn new(gpu: &Gpu, uploader: &mut Uploader, scene: &mut Scene, objects: usize) -> Result<Self> {
        let (meshes, mut shared) = (&scene.meshes, vec![None; scene.meshes.len()]);
        let mut copies: Vec<(&Vertices, u32)> = Vec::new();
        let mut count = 0;
        let mut first_vertex = vec![0; scene.instances.len()];
        // Those that deform come first, where a storage buffer's range is sure to reach them.
        let deforming =
            |wanted| scene.instances.iter().enumerate().filter(move |(_, it)| meshes[it.mesh].deforms() == wanted);
        for (index, instance) in deforming(true).chain(deforming(false)) {
            let mesh = &scene.meshes[instance.mesh];
            let first = shared[instance.mesh].filter(|_| !mesh.deforms()).unwrap_or_else(|| {
                let first = count;
                for vertices in [&mesh.vertices, &mesh.moved] {
                    copies.push((vertices, count));
                    count += vertices.len() as u32;
                }
                first
            });
            shared[instance.mesh] = Some(first);
            first_vertex[index] = first;
        }

        let points = Vertices { positions: scene.junctions.points.clone(), ..Vertices::default() };
        copies.push((&points, count));

        let create = |name: &str, bytes: usize, usage: Usage| {
            Buffer::new(gpu, name, bytes, usage | Usage::TRANSFER_DST, MemoryLocation::Device)
        };
        let mut streams = vec![(
            INSTANCES,
            create(INSTANCES.name, objects * INSTANCES.stride(), Usage::VERTEX_BUFFER | Usage::STORAGE_BUFFER)?,
        )];
        let deforms = scene.meshes.iter().any(|mesh| mesh.deforms());
        for stream in VERTEX_STREAMS.into_iter().filter(|&stream| deforms || stream != REST_POSITIONS) {
            for &(vertices, first) in &copies {
                let bytes = stream_bytes(vertices, stream);
                if bytes.is_empty() {
                    continue;
                }
                if streams.last().is_none_or(|(last, _)| *last != stream) {
                    let bytes = (count as usize + points.len()) * stream.stride();
                    streams.push((stream, create(stream.name, bytes, Usage::VERTEX_BUFFER | Usage::STORAGE_BUFFER)?));
                }
                let last = streams.len() - 1;
                uploader.buffer(&mut streams[last].1, first as usize * stream.stride(), &bytes)?;
            }
        }

        let is_narrow = scene.meshes.iter().all(|mesh| mesh.vertices.len() + mesh.moved.len() <= usize::from(u16::MAX));
        let (index_type, index_bytes) = if is_narrow { (vk::IndexType::UINT16, 2) } else { (vk::IndexType::UINT32, 4) };
        let quads = quad_indices();
        let lists = scene.meshes.iter().map(|mesh| &mesh.indices).chain([&quads]);
        let total: usize = lists.clone().map(Vec::len).sum();
        let mut indices = create("indices", total * index_bytes, Usage::INDEX_BUFFER)?;
        let mut first_index = vec![0];
        for (at, list) in lists.enumerate() {
            let narrowed = || pod_collect_to_vec(&list.iter().map(|&index| index as u16).collect::<Vec<u16>>()).into();
            let bytes: Cow<'_, [u8]> = if is_narrow { narrowed() } else { cast_slice(list).into() };
            uploader.buffer(&mut indices, first_index[at] as usize * index_bytes, &bytes)?;
            first_index.push(first_index[at] + list.len() as u32);
        }
        let edges = EdgeBuffer::new(gpu, uploader, scene, &first_vertex, count)?;
        Ok(Self { streams, indices, index_type, first_index, first_vertex, edges })
    }

    /// A stream's buffer. Positions stand in for one that no mesh has: none is wider, so no fetch is out of bounds.
    /// They are also the rest positions, if no mesh deforms.
    pub fn buffer(&self, stream: Stream) -> &Buffer {
        let find = |wanted: Stream| self.streams.iter().find(|(known, _)| *known == wanted).map(|(_, buffer)| buffer);
        find(stream).or_else(|| find(POSITIONS)).expect("every mesh has positions")
    }
}
