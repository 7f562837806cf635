//! The pass scope. Opening a pass by name writes its barriers, debug label and queries, so no pass goes untimed.

use super::descriptor::BOTH_STAGES;
use super::usage::Usage;
use super::{Buffer, Commands, DescriptorSet, Image, Layout, Pipeline, Probe, Queries};
use anyhow::Result;
use ash::vk;
use std::ffi::CStr;
use std::ops::Range;
use std::time::{Duration, Instant};

/// `VkDrawIndexedIndirectCommand`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Indirect {
    pub index_count: u32,
    pub instance_count: u32,
    pub first_index: u32,
    pub vertex_offset: i32,
    pub first_instance: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum Load {
    /// To this colour, or to the first number as depth.
    Clear([f32; 4]),
    Keep,
}

#[derive(Clone, Copy)]
pub struct Attachment<'a> {
    pub image: &'a Image,
    pub load: Load,
    /// Whether anything reads it after this pass.
    pub store: bool,
}

/// What a rendering scope writes and reads.
#[derive(Clone, Copy, Default)]
pub struct Scope<'a> {
    pub color: Option<Attachment<'a>>,
    pub depth: Option<Attachment<'a>>,
    pub sampled: Option<&'a Image>,
    /// The width and height to draw to, if less than the attachments'.
    pub area: Option<[u32; 2]>,
}

/// The passes of one frame, as they are recorded.
pub struct Passes<'a> {
    commands: &'a mut Commands,
    queries: &'a mut Queries,
    probe: Probe,
    /// Each pass so far, with its time by the fence if that is the probe.
    done: Vec<(&'static str, Option<Duration>)>,
}

impl<'a> Passes<'a> {
    pub fn begin(commands: &'a mut Commands, queries: &'a mut Queries, probe: Probe) -> Result<Self> {
        commands.begin()?;
        queries.reset(commands, probe);
        if matches!(probe, Probe::Passes | Probe::FreeRunning) {
            queries.stamp(commands);
        }
        Ok(Self { commands, queries, probe, done: Vec::new() })
    }

    /// A pass that draws.
    pub fn render(
        &mut self,
        name: &'static CStr,
        scope: Scope<'_>,
        layout: &Layout,
        draw: impl FnOnce(&Drawing<'_>),
    ) -> Result<()> {
        self.transfer(name, |commands| {
            let size = open(commands, scope);
            draw(&Drawing { commands, layout, size });
            // SAFETY: `open` began the scope.
            unsafe { commands.device().cmd_end_rendering(commands.raw) };
        })
    }

    /// A pass of any other commands.
    pub fn transfer(&mut self, name: &'static CStr, record: impl FnOnce(&Commands)) -> Result<()> {
        let commands = &*self.commands;
        let labelled = || match &commands.gpu().0.debug {
            // SAFETY: the buffer is recording, and the label is closed again.
            Some(debug) => unsafe {
                debug.cmd_begin_debug_utils_label(commands.raw, &vk::DebugUtilsLabelEXT::default().label_name(name));
                record(commands);
                debug.cmd_end_debug_utils_label(commands.raw);
            },
            None => record(commands),
        };
        if self.probe == Probe::Counters {
            self.queries.count(commands, labelled);
        } else {
            labelled();
        }
        let mut by_fence = None;
        if self.probe == Probe::Passes {
            self.queries.stamp(commands);
        } else if self.probe == Probe::Fences {
            let start = Instant::now();
            self.commands.submit()?;
            self.commands.wait()?;
            by_fence = Some(start.elapsed());
            self.commands.begin()?;
        }
        self.done.push((name.to_str()?, by_fence));
        Ok(())
    }

    /// Ends the frame, ready to submit, and lists its passes.
    pub fn end(self) -> Vec<(&'static str, Option<Duration>)> {
        if self.probe == Probe::FreeRunning {
            self.queries.stamp(self.commands);
        }
        self.done
    }
}

/// Begins a rendering scope, after its barriers, and returns its size.
pub(super) fn open(commands: &Commands, scope: Scope<'_>) -> vk::Extent2D {
    if let Some(image) = scope.sampled {
        commands.transition(image, Usage::Sampled, true);
    }
    let attach = |attachment: Attachment<'_>, usage: Usage| {
        commands.transition(attachment.image, usage, matches!(attachment.load, Load::Keep));
        let info = (vk::RenderingAttachmentInfo::default()
            .image_view(attachment.image.view.raw)
            .image_layout(usage.describe().2))
        .store_op(if attachment.store { vk::AttachmentStoreOp::STORE } else { vk::AttachmentStoreOp::DONT_CARE });
        let clear = |value: [f32; 4]| match usage {
            Usage::Depth => {
                vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: value[0], stencil: 0 } }
            }
            _ => vk::ClearValue { color: vk::ClearColorValue { float32: value } },
        };
        match attachment.load {
            Load::Clear(value) => info.load_op(vk::AttachmentLoadOp::CLEAR).clear_value(clear(value)),
            Load::Keep => info.load_op(vk::AttachmentLoadOp::LOAD),
        }
    };
    let (color, depth) =
        (scope.color.map(|it| attach(it, Usage::Color)), scope.depth.map(|it| attach(it, Usage::Depth)));
    let whole = scope.color.or(scope.depth).expect("a pass has an attachment").image.spec.size;
    let [width, height] = [0, 1].map(|axis| scope.area.unwrap_or(whole)[axis].clamp(1, whole[axis]));
    let size = vk::Extent2D { width, height };
    let mut info =
        vk::RenderingInfo::default().render_area(size.into()).layer_count(1).color_attachments(color.as_slice());
    if let Some(depth) = &depth {
        info = info.depth_attachment(depth);
    }
    // SAFETY: the buffer is recording, and the attachments are in the layouts given.
    unsafe { commands.device().cmd_begin_rendering(commands.raw, &info) };
    size
}

/// The commands that go inside a rendering scope. It exists only while one is open, which makes each call sound
/// as long as draws stay within the buffers that are bound.
pub struct Drawing<'a> {
    commands: &'a Commands,
    layout: &'a Layout,
    size: vk::Extent2D,
}

impl Drawing<'_> {
    fn parts(&self) -> (&ash::Device, vk::CommandBuffer) {
        (self.commands.device(), self.commands.raw)
    }

    pub fn pipeline(&self, pipeline: &Pipeline) {
        let (device, raw) = self.parts();
        let viewport =
            vk::Viewport::default().width(self.size.width as f32).height(self.size.height as f32).max_depth(1.0);
        // SAFETY: see the type.
        unsafe {
            device.cmd_bind_pipeline(raw, vk::PipelineBindPoint::GRAPHICS, pipeline.0.raw);
            device.cmd_set_viewport(raw, 0, &[viewport]);
            device.cmd_set_scissor(raw, 0, &[self.size.into()]);
        }
    }

    /// Front faces run anticlockwise, unless the transform mirrors them.
    pub fn faces(&self, cull: vk::CullModeFlags, mirrored: bool) {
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

    pub fn descriptors(&self, set: &DescriptorSet) {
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

    pub fn push(&self, constants: &impl bytemuck::Pod) {
        let (device, raw) = self.parts();
        // SAFETY: see the type.
        unsafe { device.cmd_push_constants(raw, self.layout.handle.raw, BOTH_STAGES, 0, bytemuck::bytes_of(constants)) }
    }

    pub fn vertices(&self, binding: u32, buffer: &Buffer) {
        let (device, raw) = self.parts();
        // SAFETY: see the type.
        unsafe { device.cmd_bind_vertex_buffers(raw, binding, &[buffer.handle.raw], &[0]) }
    }

    pub fn indices(&self, buffer: &Buffer, kind: vk::IndexType) {
        let (device, raw) = self.parts();
        // SAFETY: see the type.
        unsafe { device.cmd_bind_index_buffer(raw, buffer.handle.raw, 0, kind) }
    }

    /// Issues `draws[range]`. `buffer` holds the same list, for devices that can take it in one call.
    pub fn draw(&self, draws: &[Indirect], buffer: &Buffer, range: Range<usize>) {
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
        let (stride, most) = (size_of::<Indirect>(), gpu.limits().max_draw_indirect_count as usize);
        for start in range.clone().step_by(most) {
            let count = most.min(range.end - start) as u32;
            // SAFETY: see the type; the count is within the device's limit.
            unsafe {
                device.cmd_draw_indexed_indirect(raw, buffer.handle.raw, (start * stride) as u64, count, stride as u32)
            }
        }
    }

    /// Draws three vertices that the shader places itself.
    pub fn triangle(&self) {
        let (device, raw) = self.parts();
        // SAFETY: see the type.
        unsafe { device.cmd_draw(raw, 3, 1, 0, 0) }
    }
}
