//! Gathers draws into ordered batches, merging those that can be one.

use crate::gpu::DrawCommand;
use crate::render::resources::{Batching, DrawOrder};
use ash::vk::CullModeFlags as Cull;
use std::ops::Range;

/// Longer runs of instances would spoil the front-to-back order.
const MOST_INSTANCES_IN_ORDER: u32 = 256;
/// Depths that differ only in these low bits are within half of each other, which is near enough to share a draw.
const FINE_DEPTH_BITS: u32 = 22;
const BUCKETS_IN_STATE: usize = 8;

/// All that must match for draws to share a batch.
#[derive(Clone, Copy, Debug, Default)]
pub struct BatchKey {
    pub state: u32,
    pub mirrored: bool,
    /// Whether it culls back faces, whatever its state says.
    pub fronts_only: bool,
    /// Whether it follows the rest of its layer, whatever its depth.
    pub is_last: bool,
}

impl BatchKey {
    fn bucket(self) -> usize {
        let flags = usize::from(self.mirrored) | usize::from(self.fronts_only) << 1 | usize::from(self.is_last) << 2;
        BUCKETS_IN_STATE * self.state as usize + flags
    }

    fn of_bucket(bucket: usize) -> Self {
        let [mirrored, fronts_only, is_last] = [1, 2, 4].map(|bit| bucket & bit != 0);
        Self { state: (bucket / BUCKETS_IN_STATE) as u32, mirrored, fronts_only, is_last }
    }
}

/// Draws that share a state and a winding.
#[derive(Clone, Debug)]
pub struct Batch {
    pub state: usize,
    pub step: usize,
    pub mirrored: bool,
    pub cull: Cull,
    pub draws: Range<usize>,
}

#[derive(Default)]
struct Bucket {
    draws: Vec<DrawCommand>,
    depths: Vec<f32>,
}

impl Bucket {
    /// Adds a draw, joining it to the last if it is the next instance, or the next triangles at much the same depth.
    fn push(&mut self, draw: DrawCommand, depth: f32, order: DrawOrder) {
        let (most_instances, ignored_bits) = match order {
            DrawOrder::FrontToBack => (MOST_INSTANCES_IN_ORDER, FINE_DEPTH_BITS),
            DrawOrder::BackToFront => (1, 0),
            DrawOrder::Any => (u32::MAX, 0),
        };
        if let (Some(last), Some(last_depth)) = (self.draws.last_mut(), self.depths.last_mut())
            && last.vertex_offset == draw.vertex_offset
        {
            let same_triangles = (last.first_index, last.index_count) == (draw.first_index, draw.index_count);
            if same_triangles
                && last.first_instance + last.instance_count == draw.first_instance
                && last.instance_count < most_instances
            {
                last.instance_count += 1;
                *last_depth = last_depth.min(depth);
                return;
            }
            if (last.first_instance, last.instance_count, last.first_index + last.index_count)
                == (draw.first_instance, 1, draw.first_index)
                && last_depth.to_bits() >> ignored_bits == depth.to_bits() >> ignored_bits
            {
                last.index_count += draw.index_count;
                *last_depth = last_depth.min(depth);
                return;
            }
        }
        self.draws.push(draw);
        self.depths.push(depth);
    }
}

#[derive(Default)]
pub struct DrawBatcher {
    pub draws: Vec<DrawCommand>,
    pub batches: Vec<Batch>,
    /// One for each key.
    buckets: Vec<Bucket>,
    order: Vec<u64>,
}

impl DrawBatcher {
    pub fn reset(&mut self, states: usize) {
        self.buckets.resize_with(BUCKETS_IN_STATE * states, Bucket::default);
        for bucket in &mut self.buckets {
            bucket.draws.clear();
            bucket.depths.clear();
        }
    }

    #[inline]
    pub fn push(&mut self, key: BatchKey, order: DrawOrder, draw: DrawCommand, depth: f32) {
        self.buckets[key.bucket()].push(draw, depth, order);
    }

    /// Fills `draws` and `batches`: by step, then by layer, then in the order that the layer asks for.
    pub fn sort(&mut self, states: &[Batching]) {
        self.draws.clear();
        self.batches.clear();
        let state_of = |bucket: usize| states[BatchKey::of_bucket(bucket).state as usize];
        let layer_of = |bucket: usize| (state_of(bucket).step, state_of(bucket).layer);
        let nearest = |bucket: &Bucket| bucket.depths.iter().copied().fold(f32::INFINITY, f32::min);
        let mut filled: Vec<usize> = (0..self.buckets.len()).filter(|&at| !self.buckets[at].draws.is_empty()).collect();
        filled.sort_by_cached_key(|&at| {
            (layer_of(at), BatchKey::of_bucket(at).is_last, sortable(nearest(&self.buckets[at])))
        });

        for same_layer in filled.chunk_by(|&a, &b| layer_of(a) == layer_of(b)) {
            let order = state_of(same_layer[0]).order;
            if order == DrawOrder::BackToFront {
                let entries = |&at: &usize| {
                    self.buckets[at]
                        .depths
                        .iter()
                        .zip(&self.buckets[at].draws)
                        .map(move |(depth, draw)| (*depth, at, *draw))
                };
                let mut all: Vec<(f32, usize, DrawCommand)> = same_layer.iter().flat_map(entries).collect();
                all.sort_by(|a, b| b.0.total_cmp(&a.0));
                for (_, at, draw) in all {
                    self.draws.push(draw);
                    self.end_batch(at, states);
                }
                continue;
            }
            for &at in same_layer {
                let bucket = &self.buckets[at];
                if order != DrawOrder::Any {
                    self.order.clear();
                    self.order.extend(
                        (0..)
                            .zip(&bucket.depths)
                            .map(|(index, &depth): (u64, _)| u64::from(sortable(depth)) << 32 | index),
                    );
                    self.order.sort_unstable();
                    self.draws.extend(self.order.iter().map(|&key| bucket.draws[key as u32 as usize]));
                } else {
                    self.draws.extend(&bucket.draws);
                }
                self.end_batch(at, states);
            }
        }
    }

    /// Gives the draws since the last batch to a bucket's state.
    fn end_batch(&mut self, bucket: usize, states: &[Batching]) {
        let BatchKey { state, mirrored, fronts_only, .. } = BatchKey::of_bucket(bucket);
        let (state, end) = (state as usize, self.draws.len());
        let cull = if fronts_only { Cull::BACK } else { states[state].cull };
        match self.batches.last_mut() {
            Some(last) if (last.state, last.mirrored, last.cull) == (state, mirrored, cull) => last.draws.end = end,
            last => {
                let start = last.map_or(0, |last| last.draws.end);
                self.batches.push(Batch { state, step: states[state].step, mirrored, cull, draws: start..end });
            }
        }
    }
}

/// The bits of a float that is not negative sort as it does.
fn sortable(depth: f32) -> u32 {
    depth.max(0.0).to_bits() & 0x7FFF_FFFF
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Takes each draw as its state, first index, instance and depth. Gives its state, first index, and counts of both.
    fn batched(states: &[Batching], draws: &[(u32, u32, u32, f32)]) -> Vec<(usize, u32, u32, u32)> {
        let mut batcher = DrawBatcher::default();
        batcher.reset(states.len());
        for &(state, first_index, first_instance, depth) in draws {
            let draw = DrawCommand { index_count: 3, instance_count: 1, first_index, vertex_offset: 0, first_instance };
            batcher.push(BatchKey { state, ..BatchKey::default() }, states[state as usize].order, draw, depth);
        }
        batcher.sort(states);
        let draws = batcher
            .batches
            .iter()
            .flat_map(|batch| batcher.draws[batch.draws.clone()].iter().map(|it| (batch.state, it)));
        draws.map(|(state, it)| (state, it.first_index, it.index_count, it.instance_count)).collect()
    }

    fn state(step: usize, layer: u8, order: DrawOrder) -> Batching {
        Batching { step, layer, order, ..Batching::default() }
    }

    #[test]
    fn what_is_marked_last_follows_every_state_of_its_layer() {
        let (states, mut batcher) = ([state(0, 0, DrawOrder::FrontToBack); 2], DrawBatcher::default());
        batcher.reset(2);
        for (state, is_last, depth) in [(0, true, 1.0), (0, false, 2.0), (1, false, 3.0)] {
            let key = BatchKey { state, is_last, ..BatchKey::default() };
            batcher.push(key, DrawOrder::FrontToBack, DrawCommand::default(), depth);
        }
        batcher.sort(&states);
        assert_eq!(Vec::from_iter(batcher.batches.iter().map(|it| it.state)), [0, 1, 0]);
    }

    #[test]
    fn only_the_next_instance_or_the_next_triangles_join_a_draw() {
        let any = [state(0, 0, DrawOrder::Any)];
        assert_eq!(batched(&any, &[(0, 0, 0, 1.0), (0, 0, 1, 2.0), (0, 0, 3, 1.0)]), [(0, 0, 3, 2), (0, 0, 3, 1)]);
        assert_eq!(batched(&any, &[(0, 0, 0, 1.0), (0, 3, 0, 1.0), (0, 9, 0, 1.0)]), [(0, 0, 6, 1), (0, 9, 3, 1)]);
        assert_eq!(batched(&any, &[(0, 0, 0, 1.0), (0, 0, 1, 1.0), (0, 3, 0, 1.0)]), [(0, 0, 3, 2), (0, 3, 3, 1)]);
    }

    #[test]
    fn neighbours_share_a_draw_only_at_much_the_same_depth_and_go_by_the_nearest() {
        let draws = [(0, 0, 0, 9.0), (0, 3, 0, 8.1), (0, 6, 0, 40.0), (0, 30, 0, 8.5)];
        let sorted = batched(&[state(0, 0, DrawOrder::FrontToBack)], &draws);
        assert_eq!(sorted, [(0, 0, 6, 1), (0, 30, 3, 1), (0, 6, 3, 1)]);
    }

    #[test]
    fn steps_then_layers_then_depth_decide_the_order() {
        let blended = state(1, 1, DrawOrder::BackToFront);
        let states = [blended, blended, state(1, 0, DrawOrder::FrontToBack), state(0, 5, DrawOrder::Any)];
        let draws =
            [(0, 10, 0, 1.0), (0, 20, 0, 3.0), (1, 30, 0, 2.0), (2, 40, 0, 9.0), (2, 50, 0, 8.0), (3, 60, 0, 99.0)];
        assert_eq!(batched(&states, &draws).iter().map(|draw| draw.1).collect::<Vec<_>>(), [60, 50, 40, 20, 30, 10]);
    }
}
