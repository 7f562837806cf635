//! Timestamps and counters.

use super::device::Owned;
use super::error::Explain;
use super::instance::offers;
use super::{CommandBuffer, Gpu};
use anyhow::Result;
use ash::ext::calibrated_timestamps;
use ash::vk::{self, PipelineStageFlags2 as Stage, QueryPipelineStatisticFlags as Counted};
use std::time::{Duration, Instant};

/// In the order of their bits, which is the order of the results. Clipping counts are left out: drivers disagree on them.
const COUNTERS: [(Counted, &str); 3] = [
    (Counted::INPUT_ASSEMBLY_PRIMITIVES, "primitives"),
    (Counted::VERTEX_SHADER_INVOCATIONS, "vertex_invocations"),
    (Counted::FRAGMENT_SHADER_INVOCATIONS, "fragment_invocations"),
];

/// What to measure in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probe {
    /// Each pass's GPU time, with a barrier after every timestamp.
    Passes,
    /// Only the whole frame's GPU time. Passes overlap, and share rendering scopes, as they would in an engine.
    FreeRunning,
    /// Pipeline statistics for each pass, and no times.
    Counters,
    /// Each pass submitted alone and timed by its fence on the CPU's clock: a check on the timestamps.
    Fences,
}

/// A queue's counter, which may have fewer than 64 bits and ticks of any length.
#[derive(Clone, Copy, Debug)]
struct Clock {
    valid_bits: u32,
    period_ns: f32,
}

impl Clock {
    fn between(self, start: u64, end: u64) -> Duration {
        let ticks = end.wrapping_sub(start) & (u64::MAX >> (64 - self.valid_bits));
        Duration::from_nanos((ticks as f64 * f64::from(self.period_ns)).round() as u64)
    }

    /// The times in some stamps, which the CPU waited `waited` for. There are none if the GPU seems to have taken no
    /// time, or longer than that, which is how a stamp of zero or one out of order looks.
    fn read(self, opening: Option<u64>, stamps: &[u64], waited: Duration) -> Reading {
        let (Some(&first), Some(&last)) = (stamps.first(), stamps.last()) else { return Reading::default() };
        let possible = |span: Duration| (span <= waited.mul_f64(1.1)).then_some(span);
        let spans = stamps.windows(2).map(|pair| possible(self.between(pair[0], pair[1]))).collect();
        match (spans, possible(self.between(first, last))) {
            (Some(spans), Some(total)) if !total.is_zero() => {
                let busy = possible(self.between(opening.unwrap_or(first), last));
                Reading { spans, total: Some(total), busy, ..Reading::default() }
            }
            _ => Reading::default(),
        }
    }
}

/// What the queries of one frame found.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// From each timestamp to the next.
    pub spans: Vec<Duration>,
    /// From the first to the last.
    pub total: Option<Duration>,
    /// From the start of the submission, before any cache flush or repeat, to the last timestamp.
    pub busy: Option<Duration>,
    /// When the first was written, on the CPU's clock, where the device can relate the two.
    pub start: Option<Instant>,
    /// For each pass that drew.
    pub counters: Vec<Vec<(&'static str, u64)>>,
}

pub struct Queries {
    gpu: Gpu,
    timestamps: Option<Owned<vk::QueryPool>>,
    counters: Option<Owned<vk::QueryPool>>,
    calibration: Option<calibrated_timestamps::Device>,
    /// Queries in each pool.
    capacity: u32,
    stamps_written: u32,
    passes_counted: u32,
}

impl Queries {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            timestamps: None,
            counters: None,
            calibration: calibration(gpu),
            capacity: 0,
            stamps_written: 0,
            passes_counted: 0,
        }
    }

    fn grow(&mut self, capacity: u32) -> Result<()> {
        let gpu = &self.gpu;
        let pool = |is_offered: bool, name: &str, info: vk::QueryPoolCreateInfo<'_>| {
            // SAFETY: a pool is made only of a kind that the device has.
            let make = || unsafe { gpu.0.raw.create_query_pool(&info.query_count(capacity), None) };
            is_offered.then(|| gpu.own(make(), name, ash::Device::destroy_query_pool)).transpose()
        };
        let of_type = |kind| vk::QueryPoolCreateInfo::default().query_type(kind);
        let counted = COUNTERS.iter().fold(Counted::empty(), |all, (flag, _)| all | *flag);
        let statistics = of_type(vk::QueryType::PIPELINE_STATISTICS).pipeline_statistics(counted);
        self.timestamps = pool(gpu.info().timestamp_bits > 0, "timestamps", of_type(vk::QueryType::TIMESTAMP))?;
        self.counters = pool(gpu.info().pipeline_statistics, "counters", statistics)?;
        self.capacity = capacity;
        Ok(())
    }

    /// Makes room for a frame of this many passes. No submission may still be using the queries.
    pub(super) fn reset(&mut self, commands: &CommandBuffer, probe: Probe, passes: u32) -> Result<()> {
        (self.stamps_written, self.passes_counted) = (0, 0);
        if self.capacity <= passes {
            self.grow(passes + 1)?;
        }
        for pool in self.timestamps.iter().chain(self.counters.iter().filter(|_| probe == Probe::Counters)) {
            // SAFETY: the buffer is recording, outside a rendering scope.
            unsafe { commands.device().cmd_reset_query_pool(commands.raw, pool.raw, 0, self.capacity) };
        }
        Ok(())
    }

    /// Writes a timestamp once all earlier work is done, and holds later work back until then.
    /// Without that barrier, or inside a rendering scope, time slides from one pass to another.
    pub(super) fn write_timestamp(&mut self, commands: &CommandBuffer) {
        let Some(pool) = &self.timestamps else { return };
        assert!(self.stamps_written < self.capacity);
        // SAFETY: the buffer is recording, and this query was reset and not yet written.
        unsafe {
            commands.device().cmd_write_timestamp2(commands.raw, Stage::ALL_COMMANDS, pool.raw, self.stamps_written)
        };
        commands.execution_barrier();
        self.stamps_written += 1;
    }

    pub(super) fn count(&mut self, commands: &CommandBuffer, record: impl FnOnce()) {
        let Some(pool) = &self.counters else { return record() };
        assert!(self.passes_counted < self.capacity);
        // SAFETY: the buffer is recording, the query was reset, and it begins and ends outside a rendering scope.
        unsafe {
            commands.device().cmd_begin_query(
                commands.raw,
                pool.raw,
                self.passes_counted,
                vk::QueryControlFlags::empty(),
            );
            record();
            commands.device().cmd_end_query(commands.raw, pool.raw, self.passes_counted);
        }
        self.passes_counted += 1;
    }

    pub(super) fn stamps(&self) -> Result<Vec<u64>> {
        results(self.timestamps.as_ref(), self.stamps_written)
    }

    /// Call once the frame's fence has signalled.
    pub(super) fn read(&self, opening: Option<u64>, waited: Duration) -> Result<Reading> {
        let (clock, stamps) = (self.clock(), self.stamps()?);
        let times = clock.read(opening, &stamps, waited);
        let named = |values: [u64; COUNTERS.len()]| {
            let all = COUNTERS.iter().map(|(_, name)| *name).zip(values);
            all.filter(|(name, _)| *name != "fragment_invocations" || !self.gpu.0.adapter.miscounts_fragments).collect()
        };
        Ok(Reading {
            start: times.total.and_then(|_| {
                let (ticks, now) = self.now()?;
                now.checked_sub(clock.between(stamps[0], ticks))
            }),
            counters: results(self.counters.as_ref(), self.passes_counted)?.into_iter().map(named).collect(),
            ..times
        })
    }

    fn clock(&self) -> Clock {
        let (instance, adapter) = (&self.gpu.0.instance, &self.gpu.0.adapter);
        let mut clock = Clock { valid_bits: adapter.info.timestamp_bits, period_ns: adapter.info.timestamp_period_ns };
        // MoltenVK estimates the period, and revises it as the GPU runs.
        if offers(&adapter.extensions, ash::khr::portability_subset::NAME) {
            // SAFETY: the physical device belongs to this instance.
            clock.period_ns =
                unsafe { instance.raw.get_physical_device_properties(adapter.raw) }.limits.timestamp_period;
        }
        clock
    }

    /// The device's counter and the CPU's clock at one moment.
    fn now(&self) -> Option<(u64, Instant)> {
        let request = [vk::CalibratedTimestampInfoEXT::default().time_domain(vk::TimeDomainEXT::DEVICE)];
        let before = Instant::now();
        // SAFETY: `calibration` exists only where the extension is on and offers this domain.
        let (ticks, _) = unsafe { self.calibration.as_ref()?.get_calibrated_timestamps(&request) }.ok()?;
        Some((ticks[0], before + before.elapsed() / 2))
    }
}

fn calibration(gpu: &Gpu) -> Option<calibrated_timestamps::Device> {
    let (instance, adapter) = (&gpu.0.instance, &gpu.0.adapter);
    if !offers(&adapter.extensions, calibrated_timestamps::NAME) {
        return None;
    }
    let loader = calibrated_timestamps::Instance::new(&instance.entry, &instance.raw);
    // SAFETY: the device has the extension.
    let domains = unsafe { loader.get_physical_device_calibrateable_time_domains(adapter.raw) }.ok()?;
    domains.contains(&vk::TimeDomainEXT::DEVICE).then(|| calibrated_timestamps::Device::new(&instance.raw, &gpu.0.raw))
}

fn results<T: bytemuck::Pod>(pool: Option<&Owned<vk::QueryPool>>, count: u32) -> Result<Vec<T>> {
    let mut values = vec![T::zeroed(); count as usize];
    if let Some(pool) = pool.filter(|_| count > 0) {
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        // SAFETY: these queries were written, and `T` has one 64-bit word for each value of a query.
        unsafe { pool.gpu.0.raw.get_query_pool_results(pool.raw, 0, &mut values, flags) }.trying_to("read queries")?;
    }
    Ok(values)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_become_time_across_a_wrap() {
        let intel = Clock { valid_bits: 36, period_ns: 52.08 };
        assert_eq!(intel.between(1000, 2000), Duration::from_nanos(52_080));
        assert_eq!(intel.between((1 << 36) - 400, 600), Duration::from_nanos(52_080));
        assert_eq!(intel.between(0xABC << 36 | 1000, 2000), Duration::from_nanos(52_080));
        let full = Clock { valid_bits: 64, period_ns: 1.0 };
        assert_eq!(full.between(u64::MAX - 4, 5), Duration::from_nanos(10));
    }

    #[test]
    fn equal_stamps_are_a_pass_of_no_time_and_impossible_ones_are_no_times_at_all() {
        let clock = Clock { valid_bits: 64, period_ns: 1000.0 };
        let read = |stamps: [u64; 3]| clock.read(Some(4950), &stamps, Duration::from_micros(200));
        let Reading { spans, total, busy, .. } = read([5000, 5000, 5100]);
        assert_eq!((spans[0], total, busy), (Duration::ZERO, Some(spans[1]), Some(Duration::from_micros(150))));
        for stamps in [[0, 5050, 5100], [5000, 0, 5100], [5000, 5110, 5100], [5000; 3], [0; 3], [5000, 5150, 5300]] {
            assert!(read(stamps).spans.is_empty() && read(stamps).total.is_none(), "{stamps:?}");
        }
    }
}
