//! Poses the meshes that deform, in compute, so that every later pass draws them as it does rigid ones.

use super::description::{Pass, PassWork, PoseUpload};
use crate::gpu::{CommandBuffer, Usage};

pub static PASS: Pass = Pass {
    name: "skinning",
    color: [110, 190, 60],
    work: PassWork::Pose { is_needed: |it| it.skinning.is_some(), record },
};

fn record(commands: &CommandBuffer, upload: &PoseUpload<'_>) {
    let Some(skinning) = upload.skinning else { return };
    commands.buffer_barrier(Usage::VertexInput, Usage::ComputeWrite);
    commands.buffer_barrier(Usage::TransferDst, Usage::ComputeWrite);
    commands.dispatch(&skinning.pipeline, skinning.groups);
    commands.buffer_barrier(Usage::ComputeWrite, Usage::VertexInput);
}
