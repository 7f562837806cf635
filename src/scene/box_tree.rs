//! Finds the boxes that touch another.

use super::Aabb;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use std::ops::ControlFlow;

/// In a heap of overlapping things, only this many are visited.
const MOST_NEIGHBOURS: usize = 200;

/// Numbered boxes.
pub struct BoxTree(RTree<GeomWithData<Rectangle<[f32; 3]>, usize>>);

fn envelope(bounds: Aabb) -> AABB<[f32; 3]> {
    AABB::from_corners(bounds.min.into(), bounds.max.into())
}

impl BoxTree {
    pub fn new(boxes: impl Iterator<Item = Aabb>) -> Self {
        Self(RTree::bulk_load((0..).zip(boxes).map(|(at, it)| GeomWithData::new(envelope(it).into(), at)).collect()))
    }

    pub fn touches(&self, bounds: Aabb) -> bool {
        self.0.locate_in_envelope_intersecting_int(envelope(bounds), |_| ControlFlow::Break(())).is_break()
    }

    pub fn for_each_near(&self, bounds: Aabb, mut visit: impl FnMut(usize)) {
        let mut tried = 0;
        let _ = self.0.locate_in_envelope_intersecting_int(envelope(bounds), |entry| {
            visit(entry.data);
            tried += 1;
            if tried < MOST_NEIGHBOURS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    }
}
