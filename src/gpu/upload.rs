//! Filling device-local buffers and images through one staging buffer of fixed size.

use super::image::color_level;
use super::usage::Usage;
use super::{Buffer, CommandBuffer, Gpu, Image, MemoryLocation};
use anyhow::Result;
use ash::vk;

const STAGING_BYTES: usize = 8 << 20;

pub struct Uploader {
    commands: CommandBuffer,
    staging: Buffer,
    used: usize,
}

impl Uploader {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let staging = Buffer::new(
            gpu,
            "the staging buffer",
            STAGING_BYTES,
            vk::BufferUsageFlags::TRANSFER_SRC,
            MemoryLocation::Staging,
        )?;
        let mut commands = CommandBuffer::new(gpu, "uploads")?;
        commands.begin()?;
        Ok(Self { commands, staging, used: 0 })
    }

    /// Puts at most a staging buffer's worth of bytes there, and returns their offset.
    fn stage(&mut self, bytes: &[u8]) -> Result<u64> {
        if self.used + bytes.len() > STAGING_BYTES {
            self.commands.submit()?;
            self.commands.begin()?;
            self.used = 0;
        }
        let offset = self.used;
        self.staging.write(offset, bytes);
        self.used = (offset + bytes.len()).next_multiple_of(16);
        Ok(offset as u64)
    }

    pub fn buffer(&mut self, to: &mut Buffer, offset: usize, bytes: &[u8]) -> Result<()> {
        if to.is_mapped() {
            to.write(offset, bytes);
            return Ok(());
        }
        for (index, chunk) in bytes.chunks(STAGING_BYTES).enumerate() {
            let (src_offset, dst_offset) = (self.stage(chunk)?, (offset + index * STAGING_BYTES) as u64);
            self.commands.copy_buffer(
                &self.staging,
                to,
                vk::BufferCopy { src_offset, dst_offset, size: chunk.len() as u64 },
            );
        }
        Ok(())
    }

    /// A new storage buffer that holds `bytes`.
    pub fn storage_buffer(&mut self, name: &str, bytes: &[u8]) -> Result<Buffer> {
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::TRANSFER_DST;
        // A descriptor's range cannot be empty.
        let mut buffer = Buffer::new(self.commands.gpu(), name, bytes.len().max(4), usage, MemoryLocation::Device)?;
        self.buffer(&mut buffer, 0, bytes)?;
        Ok(buffer)
    }

    /// Fills every level of a new image and leaves it ready to be sampled.
    pub fn image(&mut self, to: &Image, levels: &[&[u8]]) -> Result<()> {
        assert_eq!(levels.len(), to.desc.levels as usize);
        self.commands.transition(to, Usage::TransferDst, false);
        let (block_side, block_bytes) = match to.desc.format {
            vk::Format::R8G8B8A8_SRGB | vk::Format::R8G8B8A8_UNORM => (1, 4),
            vk::Format::R16G16B16A16_UNORM => (1, 8),
            // BC7 and ASTC.
            _ => (4, 16),
        };
        for (level, bytes) in (0..).zip(levels) {
            let [width, height] = to.desc.size.map(|side| (side >> level).max(1));
            let row_bytes = width.div_ceil(block_side) as usize * block_bytes;
            assert_eq!(bytes.len(), row_bytes * height.div_ceil(block_side) as usize);
            let rows = STAGING_BYTES / row_bytes;
            for (index, chunk) in bytes.chunks(rows * row_bytes).enumerate() {
                let (top, most) = ((index * rows) as u32 * block_side, rows as u32 * block_side);
                let region = (vk::BufferImageCopy::default().buffer_offset(self.stage(chunk)?))
                    .image_subresource(color_level(level))
                    .image_offset(vk::Offset3D { x: 0, y: top as i32, z: 0 })
                    .image_extent(vk::Extent3D { width, height: most.min(height - top), depth: 1 });
                let (commands, layout) = (&self.commands, Usage::TransferDst.layout());
                // SAFETY: the buffer is recording, the rows are staged, and they lie within this level.
                unsafe {
                    commands.device().cmd_copy_buffer_to_image(
                        commands.raw,
                        self.staging.handle.raw,
                        to.raw,
                        layout,
                        &[region],
                    )
                };
            }
        }
        self.commands.transition(to, Usage::Sampled, true);
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.commands.buffer_barrier(Usage::TransferDst, Usage::VertexInput);
        self.commands.submit()?;
        self.commands.wait()
    }
}
