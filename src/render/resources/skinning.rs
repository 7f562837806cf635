//! What `glsl/passes/skinning.comp` reads: rest vertices, their influences, and the joints of the current pose.

use super::draw_state::pass_module;
use super::geometry::{Geometry, WELDED_SCALE, pack_tangent};
use crate::gpu::{Buffer, ComputePipeline, Gpu, Uploader};
use crate::render::interface::{
    InfluenceData, JointData, NORMALS, POSITIONS, RestVertex, SKINNING_BINDINGS, SKINNING_GROUP, SkinningJob, TANGENTS,
    WELDED, pack_direction,
};
use crate::scene::{JointBounds, Mesh, Morpher, Scene, Vertices};
use anyhow::{Result, ensure};
use bytemuck::cast_slice;
use glam::{UVec4, Vec4};

pub struct Skinning {
    pub pipeline: ComputePipeline,
    pub groups: u32,
    /// The joints of each skin, then the inverse placement of each instance that deforms.
    pub joints: Buffer,
    pub rest: Buffer,
    /// For each instance that morphs, where its own rest vertices start.
    pub first_rest: Vec<usize>,
    /// For each part of each skinned mesh, at rest. One that morphs gets them from its morpher.
    pub bounds: Vec<Vec<JointBounds>>,
    /// For each mesh, if it has morph targets.
    pub morphers: Vec<Option<Morpher>>,
    /// The jobs and the influences, which never change.
    _constant: [Buffer; 2],
}

pub fn rest_vertices(vertices: &Vertices) -> Vec<RestVertex> {
    let vertex = |at: usize| {
        let normal = vertices.normals.get(at).copied().map_or(0, pack_direction);
        let (welded, tangent) =
            (pack_direction(WELDED_SCALE * vertices.welded[at]), vertices.tangents.get(at).map_or(0, pack_tangent));
        RestVertex { position: vertices.positions[at].extend(1.0), directions: UVec4::new(normal, welded, tangent, 0) }
    };
    (0..vertices.len()).map(vertex).collect()
}

fn influences(vertices: &Vertices) -> impl Iterator<Item = InfluenceData> {
    let of_vertex = |at: usize| vertices.influences.iter().map(move |set| set.get(at).copied().unwrap_or_default());
    let data = (0..vertices.len()).flat_map(of_vertex);
    data.map(|it| InfluenceData { joints: it.joints.map(u32::from).into(), weights: Vec4::from(it.weights) })
}

impl Skinning {
    pub fn new(gpu: &Gpu, uploader: &mut Uploader, scene: &Scene, geometry: &Geometry) -> Result<Option<Self>> {
        let (mut jobs, mut rest, mut weights, mut joints) = (Vec::new(), Vec::new(), Vec::new(), scene.joints.len());
        let (mut first_rest, mut shared) = (vec![0; scene.instances.len()], vec![None; scene.meshes.len()]);
        for (index, instance) in scene.instances.iter().enumerate().filter(|(_, it)| scene.meshes[it.mesh].deforms()) {
            let vertices = &scene.meshes[instance.mesh].vertices;
            let [own_rest, own_weights] =
                shared[instance.mesh].filter(|_| vertices.morphs.is_empty()).unwrap_or_else(|| {
                    let starts = [rest.len(), weights.len()];
                    rest.extend(rest_vertices(vertices));
                    weights.extend(influences(vertices));
                    starts
                });
            (shared[instance.mesh], first_rest[index]) = (Some([own_rest, own_weights]), own_rest);
            let (sets, first_joint) =
                instance.skin.map_or((0, 0), |skin| (vertices.influences.len(), scene.skins[skin].start));
            let has = usize::from(!vertices.normals.is_empty()) + 2 * usize::from(!vertices.tangents.is_empty());
            let words = |numbers: [usize; 4]| UVec4::from(numbers.map(|it| it as u32));
            jobs.extend((0..vertices.len()).step_by(SKINNING_GROUP).map(|start| SkinningJob {
                vertices: words([
                    own_rest + start,
                    geometry.first_vertex[index] as usize + start,
                    vertices.len() - start,
                    has,
                ]),
                skin: words([own_weights + start * sets, sets, first_joint, joints]),
            }));
            joints += 1;
        }
        let Some(last) = jobs.last() else { return Ok(None) };

        let (limits, written) = (gpu.limits(), (last.vertices.y + last.vertices.z) as usize * POSITIONS.stride());
        let largest = written.max(size_of_val(&rest[..])).max(size_of_val(&weights[..]));
        ensure!(
            largest <= limits.max_storage_buffer_range as usize
                && jobs.len() <= limits.max_compute_work_group_count[0] as usize,
            "more vertices are skinned or morphed than {} can pose",
            gpu.info().name
        );
        let (needed, most) = (SKINNING_BINDINGS.len(), limits.max_per_stage_descriptor_storage_buffers as usize);
        ensure!(needed <= most, "skins and morph targets need {needed} storage buffers, and this device binds {most}");
        let constant = [
            uploader.storage_buffer("skinning jobs", cast_slice(&jobs))?,
            uploader.storage_buffer("influences", cast_slice(&weights))?,
        ];
        let rest = uploader.storage_buffer("rest vertices", cast_slice(&rest))?;
        let joints = uploader.storage_buffer("joints", &vec![0; joints * size_of::<JointData>()])?;
        let streams = [POSITIONS, NORMALS, WELDED, TANGENTS].map(|stream| geometry.buffer(stream));
        let buffers = [&constant[0], &rest, &constant[1], &joints].into_iter().chain(streams);
        let pipeline = ComputePipeline::new(
            gpu,
            &pass_module("skinning.comp"),
            &Vec::from_iter(SKINNING_BINDINGS.into_iter().zip(buffers)),
        )?;
        let is_only_skinned = |mesh: &Mesh| mesh.deforms() && mesh.vertices.morphs.is_empty();
        let bounds =
            scene.meshes.iter().map(|it| if is_only_skinned(it) { it.joint_bounds() } else { Vec::new() }).collect();
        let morpher = |mesh: &Mesh| (!mesh.vertices.morphs.is_empty()).then(|| Morpher::new(mesh));
        let (morphers, groups) = (scene.meshes.iter().map(morpher).collect(), jobs.len() as u32);
        Ok(Some(Self { pipeline, groups, joints, rest, first_rest, bounds, morphers, _constant: constant }))
    }
}
