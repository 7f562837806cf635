//! A rendering scope, with its barriers and the commands that go inside it.

use super::descriptor::BOTH_STAGES;
use super::usage::Usage;
use super::{Buffer, CommandBuffer, DescriptorSet, Image, Pipeline, PipelineLayout};
use ash::vk;
use std::ops::Range;

/// `VkDrawIndexedIndirectCommand`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct DrawCommand {
    pub index_count: u32,
    pub instance_count: u32,
    pub first_index: u32,
    pub vertex_offset: i32,
    pub first_instance: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LoadOp {
    /// To this colour, or to the first number as depth.
    Clear([f32; 4]),
    Load,
    DontCare,
}

#[derive(Clone, Copy)]
pub struct Attachment<'a> {
    pub image: &'a Image,
    pub load: LoadOp,
    pub store: bool,
    /// Gets the average of a colour attachment's samples as the scope ends.
    pub resolve: Option<&'a Image>,
}

/// What a rendering scope writes and reads.
#[derive(Clone, Default)]
pub struct RenderPassDesc<'a> {
    pub colors: Vec<Attachment<'a>>,
    pub depth: Option<Attachment<'a>>,
    pub sampled: Vec<&'a Image>,
    /// The width and height to draw to, from the attachments' corner.
    pub area: [u32; 2],
}

impl CommandBuffer {
    /// Records a rendering scope, after its barriers.
    pub fn render(&self, desc: &RenderPassDesc<'_>, layout: &PipelineLayout, draw: impl FnOnce(&RenderEncoder<'_>)) {
        self.render_raw(desc, || {
            let encoder = RenderEncoder { commands: self, layout };
            encoder.viewport([0, 0], desc.area, [[0, 0], desc.area]);
            draw(&encoder);
        });
    }

    pub(super) fn render_raw(&self, desc: &RenderPassDesc<'_>, draw: impl FnOnce()) {
        desc.sampled.iter().for_each(|image| self.transition(image, Usage::Sampled, true));
        let attach = |attachment: &Attachment<'_>, usage: Usage| {
            assert!((0..2).all(|axis| (1..=attachment.image.desc.size[axis]).contains(&desc.area[axis])));
            self.attach(attachment, usage)
        };
        let colors: Vec<_> = desc.colors.iter().map(|it| attach(it, Usage::Color)).collect();
        let depth = desc.depth.as_ref().map(|it| attach(it, Usage::Depth));
        let area = vk::Extent2D { width: desc.area[0], height: desc.area[1] };
        let mut info = vk::RenderingInfo::default().render_area(area.into()).layer_count(1).color_attachments(&colors);
        if let Some(depth) = &depth {
            info = info.depth_attachment(depth);
        }
        // SAFETY: the buffer is recording, the attachments are in the layouts given, and the area lies within them.
        unsafe {
            self.device().cmd_begin_rendering(self.raw, &info);
            draw();
            self.device().cmd_end_rendering(self.raw);
        }
    }

    fn attach(&self, attachment: &Attachment<'_>, usage: Usage) -> vk::RenderingAttachmentInfo<'static> {
        self.transition(attachment.image, usage, attachment.load == LoadOp::Load);
        let mut info = vk::RenderingAttachmentInfo::default()
            .image_view(attachment.image.view.raw)
            .image_layout(usage.layout())
            .store_op(if attachment.store { vk::AttachmentStoreOp::STORE } else { vk::AttachmentStoreOp::DONT_CARE });
        if let Some(resolved) = attachment.resolve {
            self.transition(resolved, usage, false);
            info = info
                .resolve_mode(vk::ResolveModeFlags::AVERAGE)
                .resolve_image_view(resolved.view.raw)
                .resolve_image_layout(usage.layout());
        }
        let clear = |value: [f32; 4]| match usage {
            Usage::Depth => {
                vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: value[0], stencil: 0 } }
            }
            _ => vk::ClearValue { color: vk::ClearColorValue { float32: value } },
        };
        match attachment.load {
            LoadOp::Clear(value) => info.load_op(vk::AttachmentLoadOp::CLEAR).clear_value(clear(value)),
            LoadOp::Load => info.load_op(vk::AttachmentLoadOp::LOAD),
            LoadOp::DontCare => info.load_op(vk::AttachmentLoadOp::DONT_CARE),
        }
    }
}

/// The commands that go inside a rendering scope. It exists only while one is open, which makes each call sound
/// as long as draws stay within the buffers that are bound.
pub struct RenderEncoder<'a> {
    commands: &'a CommandBuffer,
    layout: &'a PipelineLayout,
}

impl RenderEncoder<'_> {
    fn parts(&self) -> (&ash::Device, vk::CommandBuffer) {
        (self.commands.device(), self.commands.raw)
    }

    /// The scissor's corner counts from the viewport's.
    pub fn viewport(&self, [x, y]: [u32; 2], [width, height]: [u32; 2], [corner, size]: [[u32; 2]; 2]) {
        let (device, raw) = self.parts();
        let offset = vk::Offset2D { x: (x + corner[0]) as i32, y: (y + corner[1]) as i32 };
        let scissor = vk::Rect2D { offset, extent: vk::Extent2D { width: size[0], height: size[1] } };
        let viewport = vk::Viewport::default().x(x as f32).y(y as f32).width(width as f32).height(height as f32);
        // SAFETY: see the type.
        unsafe {
            device.cmd_set_viewport(raw, 0, &[viewport.max_depth(1.0)]);
            device.cmd_set_scissor(raw, 0, &[scissor]);
        }
    }

    pub fn bind_pipeline(&self, pipeline: &Pipeline) {
        let (device, raw) = self.parts();
        // SAFETY: see the type.
        unsafe { device.cmd_bind_pipeline(raw, vk::PipelineBindPoint::GRAPHICS, pipeline.handle.raw) }
    }

    /// Front faces run anticlockwise, unless the transform mirrors them.
    pub fn set_culling(&self, cull: vk::CullModeFlags, mirrored: bool) {
        let (device, raw) = self.parts();
        // SAFETY: see the type.
        unsafe {
            device.cmd_set_cull_mode(raw, cull);
            device.cmd_set_front_face(
                raw,
                if mirrored { vk::FrontFace::CLOCKWISE } else { vk::FrontFace::COUNTER_CLOCKWISE },
            );
        }
    }

    pub fn bind_set(&self, set: &DescriptorSet) {
        let (device, raw) = self.parts();
        // SAFETY: see the type.
        unsafe {
            device.cmd_bind_descriptor_sets(
                raw,
                vk::PipelineBindPoint::GRAPHICS,
                self.layout.handle.raw,
                set.index,
                &[set.raw],
                &[],
            )
        }
    }

    pub fn push_constants(&self, constants: &impl bytemuck::Pod) {
        let (device, raw) = self.parts();
        // SAFETY: see the type.
        unsafe { device.cmd_push_constants(raw, self.layout.handle.raw, BOTH_STAGES, 0, bytemuck::bytes_of(constants)) }
    }

    pub fn bind_vertices(&self, binding: u32, buffer: &Buffer) {
        let (device, raw) = self.parts();
        // SAFETY: see the type.
        unsafe { device.cmd_bind_vertex_buffers(raw, binding, &[buffer.handle.raw], &[0]) }
    }

    pub fn bind_indices(&self, buffer: &Buffer, kind: vk::IndexType) {
        let (device, raw) = self.parts();
        // SAFETY: see the type.
        unsafe { device.cmd_bind_index_buffer(raw, buffer.handle.raw, 0, kind) }
    }

    /// Issues `draws[range]`. `buffer` holds the same list, for devices that can take it in one call.
    pub fn draw_indexed(&self, draws: &[DrawCommand], buffer: &Buffer, range: Range<usize>) {
        let ((device, raw), gpu) = (self.parts(), self.commands.gpu());
        if !gpu.0.multi_draw || range.len() == 1 {
            for it in &draws[range] {
                // SAFETY: see the type.
                unsafe {
                    device.cmd_draw_indexed(
                        raw,
                        it.index_count,
                        it.instance_count,
                        it.first_index,
                        it.vertex_offset,
                        it.first_instance,
                    )
                }
            }
            return;
        }
        let (stride, most) = (size_of::<DrawCommand>(), gpu.limits().max_draw_indirect_count as usize);
        for start in range.clone().step_by(most) {
            let count = most.min(range.end - start) as u32;
            // SAFETY: see the type; the count is within the device's limit.
            unsafe {
                device.cmd_draw_indexed_indirect(raw, buffer.handle.raw, (start * stride) as u64, count, stride as u32)
            }
        }
    }

    /// Draws vertices that the shader places itself.
    pub fn draw(&self, vertices: u32) {
        let (device, raw) = self.parts();
        // SAFETY: see the type.
        unsafe { device.cmd_draw(raw, vertices, 1, 0, 0) }
    }
}
