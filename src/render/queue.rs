//! Gathers draws into ordered batches, merging those that can be one.

use super::state::{Phase, State};
use crate::gpu::Indirect;
use ash::vk::CullModeFlags as Cull;
use std::ops::Range;

/// Longer runs of instances would spoil the front-to-back order.
const MOST_INSTANCES_IN_ORDER: u32 = 256;
const BUCKETS_IN_STATE: usize = 2 * SIDES.len();
const SIDES: [Sides; 3] = [Sides::AsPlanned, Sides::Fronts, Sides::Backs];

/// Which faces a draw keeps: those that its state says, or one side of a double-sided surface.
#[derive(Clone, Copy, Debug)]
pub enum Sides {
    AsPlanned,
    Fronts,
    Backs,
}

/// All that must match for draws to share a batch.
#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub state: u32,
    pub mirrored: bool,
    pub sides: Sides,
}

/// Draws that share a state and a winding.
#[derive(Clone, Debug)]
pub struct Batch {
    pub state: usize,
    pub mirrored: bool,
    pub cull: Cull,
    pub draws: Range<usize>,
}

#[derive(Default)]
struct Bucket {
    draws: Vec<Indirect>,
    depths: Vec<f32>,
}

impl Bucket {
    /// Adds a draw, joining it to the last if it is the next instance or the next triangles.
    fn push(&mut self, draw: Indirect, depth: f32, most_instances: u32) {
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
                && *last_depth == depth
            {
                last.index_count += draw.index_count;
                return;
            }
        }
        self.draws.push(draw);
        self.depths.push(depth);
    }
}

#[derive(Default)]
pub struct Queue {
    pub draws: Vec<Indirect>,
    pub batches: Vec<Batch>,
    /// One for each key.
    buckets: Vec<Bucket>,
    order: Vec<u64>,
}

impl Queue {
    pub fn reset(&mut self, states: usize) {
        self.buckets.resize_with(BUCKETS_IN_STATE * states, Bucket::default);
        for bucket in &mut self.buckets {
            bucket.draws.clear();
            bucket.depths.clear();
        }
    }

    #[inline]
    pub fn push(&mut self, key: Key, phase: Phase, draw: Indirect, depth: f32) {
        let most_instances = match phase {
            Phase::Opaque | Phase::Cutout => MOST_INSTANCES_IN_ORDER,
            Phase::Blended => 1,
            _ => u32::MAX,
        };
        let bucket = BUCKETS_IN_STATE * key.state as usize + 2 * key.sides as usize + usize::from(key.mirrored);
        self.buckets[bucket].push(draw, depth, most_instances);
    }

    /// Opaque draws go from front to back, so that hidden pixels are not shaded; blended ones from back to front.
    pub fn arrange(&mut self, states: &[State]) {
        self.draws.clear();
        self.batches.clear();
        let phase_of = |bucket: usize| states[bucket / BUCKETS_IN_STATE].plan.phase;
        let nearest = |bucket: &Bucket| bucket.depths.iter().copied().fold(f32::INFINITY, f32::min);
        let mut filled: Vec<usize> = (0..self.buckets.len()).filter(|&at| !self.buckets[at].draws.is_empty()).collect();
        filled.sort_by_cached_key(|&at| (phase_of(at), sortable(nearest(&self.buckets[at]))));

        for same_phase in filled.chunk_by(|&a, &b| phase_of(a) == phase_of(b)) {
            if phase_of(same_phase[0]) == Phase::Blended {
                let entries = |&at: &usize| {
                    self.buckets[at]
                        .depths
                        .iter()
                        .zip(&self.buckets[at].draws)
                        .map(move |(depth, draw)| (*depth, at, *draw))
                };
                let mut all: Vec<(f32, usize, Indirect)> = same_phase.iter().flat_map(entries).collect();
                all.sort_by(|a, b| b.0.total_cmp(&a.0));
                for (_, at, draw) in all {
                    self.draws.push(draw);
                    self.end_batch(at, states);
                }
                continue;
            }
            for &at in same_phase {
                let bucket = &self.buckets[at];
                if matches!(phase_of(at), Phase::Opaque | Phase::Cutout) {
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
    fn end_batch(&mut self, bucket: usize, states: &[State]) {
        let (state, mirrored, end) = (bucket / BUCKETS_IN_STATE, bucket % 2 == 1, self.draws.len());
        let cull = match SIDES[bucket % BUCKETS_IN_STATE / 2] {
            Sides::Fronts => Cull::BACK,
            Sides::Backs => Cull::FRONT,
            Sides::AsPlanned => states[state].plan.cull,
        };
        match self.batches.last_mut() {
            Some(last) if (last.state, last.mirrored, last.cull) == (state, mirrored, cull) => last.draws.end = end,
            last => {
                let start = last.map_or(0, |last| last.draws.end);
                self.batches.push(Batch { state, mirrored, cull, draws: start..end });
            }
        }
    }
}

/// The bits of a float that is not negative sort as it does.
fn sortable(depth: f32) -> u32 {
    depth.max(0.0).to_bits() & 0x7FFF_FFFF
}
