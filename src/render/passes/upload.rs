//! Copies a new pose to the device: instances, joints, and vertices that have morphed.

use super::description::{Pass, PassWork, PoseUpload};
use crate::gpu::{CommandBuffer, Usage};

pub static PASS: Pass =
    Pass { name: "upload", color: [150, 110, 220], work: PassWork::Pose { is_needed: |_| true, record } };

fn record(commands: &CommandBuffer, upload: &PoseUpload<'_>) {
    // An earlier frame may still be reading the streams.
    commands.buffer_barrier(Usage::VertexInput, Usage::TransferDst);
    for (stream, region) in &upload.copies {
        commands.copy_buffer(upload.staging, stream, *region);
    }
    commands.buffer_barrier(Usage::TransferDst, Usage::VertexInput);
}
