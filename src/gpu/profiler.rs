//! Records and submits a frame, with each pass wrapped in whatever measures it.

use super::query::{Queries, Reading};
use super::{Buffer, CommandBuffer, Gpu, MemoryLocation, Probe, Usage};
use anyhow::Result;
use ash::vk;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Each half of the buffer is as large as the last-level cache of any desktop GPU.
const FLUSH_BYTES: u64 = 128 << 20;

/// How a frame is put on the queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// Once.
    Alone,
    /// Behind other frames, and this many times over, so that the GPU has work while the CPU records the next.
    /// The last run is the one that is timed.
    Queued(usize),
}

/// Memory to copy, which evicts all else from the GPU's caches.
pub struct CacheFlush(Buffer);

impl CacheFlush {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let usage = vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        Buffer::new(gpu, "the cache flush", 2 * FLUSH_BYTES as usize, usage, MemoryLocation::Device).map(Self)
    }

    fn record(&self, commands: &CommandBuffer) {
        commands.buffer_barrier(Usage::Any, Usage::Any);
        let half = vk::BufferCopy { src_offset: 0, dst_offset: FLUSH_BYTES, size: FLUSH_BYTES };
        commands.copy_buffer(&self.0, &self.0, half);
    }
}

pub struct Profiler {
    /// The command buffers come first, so that dropping waits for the GPU before the rest goes.
    pub commands: CommandBuffer,
    /// Goes just before the frame, with the timestamp that starts the GPU's busy time, and any cache flush.
    opening: CommandBuffer,
    queries: Queries,
    opening_queries: Queries,
    probe: Probe,
    pace: Pace,
    flush: Option<Arc<CacheFlush>>,
}

impl Profiler {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            commands: CommandBuffer::new(gpu, "a frame")?,
            opening: CommandBuffer::new(gpu, "a frame's opening")?,
            queries: Queries::new(gpu),
            opening_queries: Queries::new(gpu),
            probe: Probe::Passes,
            pace: Pace::Alone,
            flush: None,
        })
    }

    /// Starts recording a frame of at most this many passes. With `flush`, it is the flush that is repeated.
    pub fn begin(&mut self, probe: Probe, pace: Pace, flush: Option<Arc<CacheFlush>>, passes: usize) -> Result<()> {
        self.commands.wait()?;
        self.opening.wait()?;
        (self.probe, self.pace, self.flush) = (probe, pace, flush);
        self.commands.begin_repeated(if self.flush.is_some() { 1 } else { self.repeats() })?;
        self.queries.reset(&self.commands, probe, passes as u32)?;
        if probe != Probe::Fences {
            self.queries.write_timestamp(&self.commands);
        }
        Ok(())
    }

    fn repeats(&self) -> usize {
        if let Pace::Queued(repeats) = self.pace { repeats } else { 1 }
    }

    fn has_opening(&self) -> bool {
        self.pace != Pace::Alone || self.flush.is_some()
    }

    /// Records one pass, and returns its time if that is taken by the fence. Only a pass that `draws` is counted.
    pub fn measure(&mut self, draws: bool, record: impl FnOnce(&CommandBuffer)) -> Result<Option<Duration>> {
        if self.probe == Probe::Counters && draws {
            self.queries.count(&self.commands, || record(&self.commands));
        } else {
            record(&self.commands);
        }
        match self.probe {
            Probe::Passes => self.queries.write_timestamp(&self.commands),
            Probe::Fences => {
                let start = Instant::now();
                self.commands.submit()?;
                self.commands.wait()?;
                let time = start.elapsed();
                self.commands.begin()?;
                return Ok(Some(time));
            }
            Probe::FreeRunning | Probe::Counters => {}
        }
        Ok(None)
    }

    /// Ends the frame and submits it. Returns how long the CPU waited for a cache flush, which is no part of the frame.
    pub fn submit(&mut self) -> Result<Duration> {
        if matches!(self.probe, Probe::FreeRunning | Probe::Counters) {
            self.queries.write_timestamp(&self.commands);
        }
        let (start, mut flushing) = (Instant::now(), Duration::ZERO);
        if self.has_opening() {
            self.opening.begin()?;
            self.opening_queries.reset(&self.opening, Probe::Passes, 0)?;
            self.opening_queries.write_timestamp(&self.opening);
            if let Some(flush) = &self.flush {
                (0..self.repeats()).for_each(|_| flush.record(&self.opening));
            }
            self.opening.submit()?;
            if self.pace == Pace::Alone {
                self.opening.wait()?;
                flushing = start.elapsed();
            }
        }
        self.commands.submit()?;
        Ok(flushing)
    }

    /// Reads the queries of a frame that has ended, which the CPU began `waited` ago.
    pub fn read(&self, waited: Duration) -> Result<Reading> {
        let opening = if self.has_opening() { self.opening_queries.stamps()?.pop() } else { None };
        self.queries.read(opening, waited)
    }
}
