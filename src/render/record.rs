//! Turns a draw list's batches into commands.

use super::cull::{Batch, DrawList};
use super::look::Built;
use super::state::Phase;
use crate::gpu::{Buffer, DescriptorSet, Drawing, Layout, Stream};
use ash::vk;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// All that the passes of one frame draw from.
pub struct Recording<'a> {
    pub look: &'a Built,
    pub list: &'a DrawList,
    pub frame_set: &'a DescriptorSet,
    /// The list's draws, for the GPU to read.
    pub indirect: &'a Buffer,
    /// The ground's one instance.
    pub ground: &'a Buffer,
}

impl Recording<'_> {
    pub fn layout(&self) -> &Layout {
        &self.look.model.layout
    }

    fn batches(&self, phases: RangeInclusive<Phase>) -> impl Iterator<Item = &Batch> {
        self.list.batches.iter().filter(move |batch| phases.contains(&self.look.states[batch.state].plan.phase))
    }

    /// How many draws and triangles these phases submit.
    pub fn count(&self, phases: RangeInclusive<Phase>) -> (u64, u64) {
        self.batches(phases).fold((0, 0), |(draws, triangles), batch| {
            let is_faces = self.look.states[batch.state].plan.pipeline.topology == vk::PrimitiveTopology::TRIANGLE_LIST;
            let list = &self.list.draws[batch.draws.clone()];
            let corners: u64 =
                list.iter().map(|draw| u64::from(draw.index_count) * u64::from(draw.instance_count)).sum();
            (draws + list.len() as u64, triangles + if is_faces { corners / 3 } else { 0 })
        })
    }

    pub fn draw(&self, drawing: &Drawing<'_>, phases: RangeInclusive<Phase>, streams: &[Stream]) {
        let model = &self.look.model;
        let geometry = &model.geometry;
        drawing.descriptors(self.frame_set);
        drawing.indices(&geometry.indices, geometry.index_type);
        for (binding, stream) in (0..).zip(streams) {
            drawing.vertices(binding, geometry.buffer(*stream));
        }
        let mut bound = None;
        for batch in self.batches(phases) {
            let state = &self.look.states[batch.state];
            if bound.replace(Arc::as_ptr(&state.pipeline)) != Some(Arc::as_ptr(&state.pipeline)) {
                drawing.pipeline(&state.pipeline);
                drawing.descriptors(&state.table.as_deref().unwrap_or(&model.textures.blank_table).set);
            }
            if let Some(textures) = state.plan.textures {
                drawing.descriptors(&model.textures.sets[textures]);
            }
            drawing.faces(batch.cull, batch.mirrored);
            drawing.push(&state.plan.constants);
            let is_ground = state.plan.phase == Phase::Ground;
            if is_ground {
                drawing.vertices(0, self.ground);
            }
            drawing.draw(&self.list.draws, self.indirect, batch.draws.clone());
            if is_ground {
                drawing.vertices(0, geometry.buffer(streams[0]));
            }
        }
    }
}
