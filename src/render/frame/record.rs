//! Turns a draw list into commands.

use super::report::PassReport;
use super::scopes::{AttachmentPlan, Scope};
use super::view_resources::{FrameLayout, ViewResources};
use crate::gpu::{Attachment, Buffer, CommandBuffer, DescriptorSet, Profiler, RenderEncoder, RenderPassDesc};
use crate::render::passes::{PassWork, PoseUpload};
use crate::render::resources::ViewKind;
use crate::render::visibility::DrawList;
use anyhow::Result;
use ash::vk;
use std::ops::Range;
use std::sync::Arc;

/// All that the passes of one frame draw from.
pub struct PassContext<'a> {
    pub resources: &'a ViewResources,
    pub layout: &'a FrameLayout,
    pub list: &'a DrawList,
    pub upload: PoseUpload<'a>,
    /// For each step: the frame's uniforms, and the step's inputs.
    pub frame_sets: &'a [DescriptorSet],
    /// The list's draws, for the GPU to read.
    pub indirect: &'a Buffer,
}

impl PassContext<'_> {
    /// Records each pass in turn. A scope that several passes share is recorded with the first of them.
    pub fn record(&self, profiler: &mut Profiler) -> Result<Vec<PassReport>> {
        let mut reports = Vec::with_capacity(self.resources.passes.len());
        for (pass, steps) in &self.resources.passes {
            let (draws, triangles) = self.count(steps.clone());
            let fence_time = match pass.work {
                PassWork::Pose { is_needed, .. } if self.upload.copies.is_empty() || !is_needed(&self.upload) => {
                    continue;
                }
                PassWork::Pose { record, .. } => profiler.measure(false, |commands| {
                    commands.label(pass.name, pass.color, || record(commands, &self.upload));
                }),
                PassWork::Render { .. } => profiler.measure(draws > 0, |commands| {
                    let own = self.layout.scopes.iter().filter(|scope| steps.contains(&scope.steps.start));
                    own.for_each(|scope| self.record_scope(commands, scope));
                }),
            }?;
            reports.push(PassReport { name: pass.name, fence_time, draws, triangles, ..PassReport::default() });
        }
        Ok(reports)
    }

    /// How many draws and triangles these steps submit.
    fn count(&self, steps: Range<usize>) -> (u64, u64) {
        steps.flat_map(|step| self.list.batches(step)).fold((0, 0), |(draws, triangles), batch| {
            let topology = self.resources.states.all[batch.state].desc.pipeline.topology;
            let list = &self.list.draws()[batch.draws.clone()];
            let corners: u64 =
                list.iter().map(|draw| u64::from(draw.index_count) * u64::from(draw.instance_count)).sum();
            (
                draws + list.len() as u64,
                triangles + if topology == vk::PrimitiveTopology::TRIANGLE_LIST { corners / 3 } else { 0 },
            )
        })
    }

    fn record_scope(&self, commands: &CommandBuffer, scope: &Scope) {
        let (resources, steps) = (self.resources, &self.resources.steps[scope.steps.clone()]);
        let image = |target| &*self.layout.images[&target];
        let attach = |&AttachmentPlan { target, load, store, resolve }| Attachment {
            image: image(target),
            load,
            store,
            resolve: resolve.map(image),
        };
        let desc = RenderPassDesc {
            colors: scope.colors.iter().map(attach).collect(),
            depth: scope.depth.as_ref().map(attach),
            sampled: steps.iter().flat_map(|step| &step.inputs).map(|input| image(input.target)).collect(),
            area: match steps[0].view {
                ViewKind::Camera => resources.config.size,
                ViewKind::Light(_) => {
                    [0, 1].map(|axis| self.list.shadow_area[axis] * resources.config.cascades.tiles()[axis])
                }
            },
        };
        let pass_of =
            |step: usize| resources.passes.iter().find(|(_, own)| own.contains(&step)).expect("a step has a pass").0;
        let first = pass_of(scope.steps.start);
        commands.label(first.name, first.color, || {
            commands.render(&desc, &resources.gpu_scene.layout, |encoder| {
                for (step, pass) in scope.steps.clone().map(|step| (step, pass_of(step))) {
                    let draw = || self.draw_step(encoder, step);
                    if std::ptr::eq(pass, first) { draw() } else { commands.label(pass.name, pass.color, draw) }
                }
            });
        });
    }

    fn draw_step(&self, encoder: &RenderEncoder<'_>, step: usize) {
        // Lavapipe 22 crashes if a query begins after sets have been bound, and before any pipeline has.
        if self.list.batches(step).is_empty() {
            return;
        }
        let (geometry, textures) = (&self.resources.gpu_scene.geometry, &self.resources.material_sets);
        if let ViewKind::Light(cascade) = self.resources.steps[step].view {
            let [width, height] = self.list.shadow_area;
            let corner = [cascade as u32 % 2 * width, cascade as u32 / 2 * height];
            encoder.viewport(corner, [width, height], self.list.shadow_scissors[cascade]);
        }
        encoder.bind_set(&self.frame_sets[step]);
        encoder.bind_indices(&geometry.indices, geometry.index_type);
        let (mut bound_pipeline, mut bound_style, mut bound_textures, mut bound_streams) = (None, None, None, &[][..]);
        for batch in self.list.batches(step) {
            let state = &self.resources.states.all[batch.state];
            if bound_pipeline.replace(Arc::as_ptr(&state.pipeline)) != Some(Arc::as_ptr(&state.pipeline)) {
                encoder.bind_pipeline(&state.pipeline);
            }
            if bound_style.replace(Arc::as_ptr(&state.style_set)) != Some(Arc::as_ptr(&state.style_set)) {
                encoder.bind_set(&state.style_set.set);
            }
            if bound_textures.replace(state.desc.textures) != Some(state.desc.textures) {
                encoder.bind_set(&textures.sets[state.desc.textures]);
            }
            encoder.set_culling(batch.cull, batch.mirrored);
            encoder.push_constants(&state.desc.constants);
            if state.desc.procedural_vertices > 0 {
                encoder.draw(state.desc.procedural_vertices);
                continue;
            }
            if !std::ptr::eq(bound_streams, state.desc.pipeline.streams) {
                bound_streams = state.desc.pipeline.streams;
                (0..)
                    .zip(bound_streams)
                    .for_each(|(binding, stream)| encoder.bind_vertices(binding, geometry.buffer(*stream)));
            }
            encoder.draw_indexed(self.list.draws(), self.indirect, batch.draws.clone());
        }
    }
}
