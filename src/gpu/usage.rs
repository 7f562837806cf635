//! The one table from what an image or a buffer is used for to its stage, access and layout.

use ash::vk::{AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stage};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// New, or just taken from the swapchain.
    None,
    /// Every read and write.
    Any,
    Color,
    Depth,
    Sampled,
    TransferSrc,
    TransferDst,
    /// Vertices, indices, instances or joints, which shaders may also read as storage.
    VertexInput,
    ComputeWrite,
    HostRead,
    #[cfg(feature = "viewer")]
    Present,
}

impl Usage {
    pub fn describe(self) -> (Stage, Access, Layout) {
        match self {
            // All stages, so that a barrier from here comes after any semaphore that the submission waits on.
            Self::None => (Stage::ALL_COMMANDS, Access::NONE, Layout::UNDEFINED),
            Self::Any => (Stage::ALL_COMMANDS, Access::MEMORY_READ | Access::MEMORY_WRITE, Layout::GENERAL),
            Self::Color => (
                Stage::COLOR_ATTACHMENT_OUTPUT,
                Access::COLOR_ATTACHMENT_READ | Access::COLOR_ATTACHMENT_WRITE,
                Layout::COLOR_ATTACHMENT_OPTIMAL,
            ),
            Self::Depth => (
                Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS,
                Access::DEPTH_STENCIL_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_WRITE,
                Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            ),
            Self::Sampled => (Stage::FRAGMENT_SHADER, Access::SHADER_READ, Layout::SHADER_READ_ONLY_OPTIMAL),
            Self::TransferSrc => (Stage::ALL_TRANSFER, Access::TRANSFER_READ, Layout::TRANSFER_SRC_OPTIMAL),
            Self::TransferDst => (Stage::ALL_TRANSFER, Access::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL),
            Self::VertexInput => (
                Stage::VERTEX_INPUT | Stage::VERTEX_SHADER | Stage::FRAGMENT_SHADER | Stage::COMPUTE_SHADER,
                Access::VERTEX_ATTRIBUTE_READ | Access::INDEX_READ | Access::SHADER_READ,
                Layout::UNDEFINED,
            ),
            Self::ComputeWrite => (Stage::COMPUTE_SHADER, Access::SHADER_WRITE, Layout::UNDEFINED),
            Self::HostRead => (Stage::HOST, Access::HOST_READ, Layout::UNDEFINED),
            #[cfg(feature = "viewer")]
            Self::Present => (Stage::ALL_COMMANDS, Access::NONE, Layout::PRESENT_SRC_KHR),
        }
    }

    pub fn layout(self) -> Layout {
        self.describe().2
    }

    /// Two reads need no barrier between them. Two writes do, even in one layout.
    pub fn only_reads(self) -> bool {
        matches!(self, Self::Sampled | Self::TransferSrc)
    }
}
