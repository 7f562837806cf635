//! What a frame did and cost.

use std::time::{Duration, Instant};

/// What one pass of a frame did.
#[derive(Clone, Debug, Default)]
pub struct PassReport {
    /// As in the tables of `inkpass bench`.
    pub name: &'static str,
    /// From timestamp queries. `None` if the device has none or gave impossible ones, or another [`Probe`](crate::Probe) was used.
    pub gpu_time: Option<Duration>,
    /// On the CPU's clock, with [`Probe::Fences`](crate::Probe::Fences).
    pub fence_time: Option<Duration>,
    /// Draws submitted.
    pub draws: u64,
    /// Triangles submitted, after culling and levels of detail.
    pub triangles: u64,
    /// Pipeline statistics, with [`Probe::Counters`](crate::Probe::Counters).
    pub counters: Vec<(&'static str, u64)>,
}

/// What a frame did and cost.
#[derive(Clone, Debug)]
pub struct Frame {
    /// Its passes, in order. A skipped one is absent.
    pub passes: Vec<PassReport>,
    /// GPU time from the first pass's start to the last one's end.
    pub gpu_time: Option<Duration>,
    /// The same with any cache flush, and any repeats that kept the queue full.
    pub(crate) busy_time: Option<Duration>,
    /// When the GPU began, where the device can relate its clock to the CPU's.
    pub gpu_start: Option<Instant>,
    /// When the CPU began.
    pub start: Instant,
    /// CPU time to pose, cull and record.
    pub record_time: Duration,
    /// CPU clock time for all of it: pose, cull, record, submit and wait.
    pub wall_time: Duration,
}
