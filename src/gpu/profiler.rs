//! Wraps each pass of a frame in whatever measures it.

use super::{CommandBuffer, Probe, Queries};
use anyhow::Result;
use std::time::{Duration, Instant};

pub struct Profiler<'a> {
    commands: &'a mut CommandBuffer,
    queries: &'a mut Queries,
    probe: Probe,
}

impl<'a> Profiler<'a> {
    /// Starts recording a frame of at most this many passes.
    pub fn begin(
        commands: &'a mut CommandBuffer,
        queries: &'a mut Queries,
        probe: Probe,
        passes: usize,
    ) -> Result<Self> {
        commands.begin()?;
        queries.reset(commands, probe, passes as u32)?;
        if matches!(probe, Probe::Passes | Probe::FreeRunning) {
            queries.write_timestamp(commands);
        }
        Ok(Self { commands, queries, probe })
    }

    /// Records one pass, and returns its time if that is taken by the fence. Only a pass that `draws` is counted.
    pub fn measure(&mut self, draws: bool, record: impl FnOnce(&CommandBuffer)) -> Result<Option<Duration>> {
        if self.probe == Probe::Counters && draws {
            self.queries.count(self.commands, || record(self.commands));
        } else {
            record(self.commands);
        }
        match self.probe {
            Probe::Passes => self.queries.write_timestamp(self.commands),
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

    /// Ends the frame, ready to submit.
    pub fn end(self) {
        if self.probe == Probe::FreeRunning {
            self.queries.write_timestamp(self.commands);
        }
    }
}
