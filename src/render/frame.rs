//! The one frame function. `render`, `bench` and `view` all draw through it, so what is timed is what is seen.

use super::cull::DrawList;
use super::flight::{Flight, Submitted};
use super::look::{Built, Look};
use super::model::Model;
use super::placed::Posed;
use super::state::Phase;
use super::{main_pass, outline, shadow};
use crate::gpu::{Gpu, Probe};
use crate::scene::Scene;
use crate::settings::Settings;
use anyhow::{Result, ensure};
use image::RgbImage;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// What one pass of a frame did.
#[derive(Clone, Debug, Default)]
pub struct PassReport {
    /// `shadow`, `main` or `outline`; `resolve` with MSAA; `upload` in a frame whose pose changed.
    pub name: &'static str,
    /// From timestamp queries. `None` if the device has none, or another [`Probe`] was used.
    pub gpu_time: Option<Duration>,
    /// On the CPU's clock, with [`Probe::Fences`].
    pub fence_time: Option<Duration>,
    /// Draws submitted.
    pub draws: u64,
    /// Triangles submitted, after culling and levels of detail.
    pub triangles: u64,
    /// Pipeline statistics, with [`Probe::Counters`].
    pub counters: Vec<(&'static str, u64)>,
}

/// What a frame did and cost.
#[derive(Clone, Debug)]
pub struct Frame {
    /// Its passes, in order. A skipped one is absent.
    pub passes: Vec<PassReport>,
    /// GPU time from the first pass's start to the last one's end.
    pub gpu_time: Option<Duration>,
    /// When the GPU began, where the device can relate its clock to the CPU's.
    pub gpu_start: Option<Instant>,
    /// When the CPU began.
    pub start: Instant,
    /// CPU time to pose, cull and record.
    pub record_time: Duration,
    /// CPU clock time for all of it: pose, cull, record, submit and wait.
    pub wall_time: Duration,
}

/// Draws one scene.
pub struct Renderer {
    /// First, so that they are waited for before anything that they use is dropped.
    flights: Vec<Flight>,
    pub(crate) model: Arc<Model>,
    pub(super) posed: Option<Posed>,
    pub(super) list: DrawList,
}

impl Renderer {
    /// Puts a scene on the GPU, after preparing it in full if [`Scene::prepare`] has not been called.
    pub fn new(gpu: &Gpu, scene: Scene) -> Result<Self> {
        Self::with_flights(Arc::new(Model::new(gpu, scene)?), 1)
    }

    /// A renderer that can have `count` frames on the GPU at once.
    pub(crate) fn with_flights(model: Arc<Model>, count: usize) -> Result<Self> {
        let flights = (0..count).map(|_| Flight::new(&model)).collect::<Result<_>>()?;
        Ok(Self { flights, model, posed: None, list: DrawList::default() })
    }

    /// The scene, with any notes on how it was loaded.
    pub fn scene(&self) -> &Scene {
        &self.model.scene
    }

    /// The device.
    pub fn gpu(&self) -> &Gpu {
        &self.model.gpu
    }

    /// Builds the pipelines and images for some settings.
    pub fn look(&self, settings: &Settings) -> Result<Look> {
        self.model.look(settings, "the picture", |_| {})
    }

    /// Draws a frame, waits for it, and reports what `probe` measured.
    pub fn draw(&mut self, look: &Look, probe: Probe) -> Result<Frame> {
        self.submit(look, probe)?;
        let flight = self.flights.last_mut().expect("there is at least one");
        Ok(flight.land()?.expect("a frame was just submitted"))
    }

    /// Draws a frame and reads it back.
    pub fn picture(&mut self, look: &Look) -> Result<RgbImage> {
        self.draw(look, Probe::FreeRunning)?;
        let pixels = self.flights[0].download(&look.built.targets.output)?;
        let [width, height] = look.size();
        let mut picture = RgbImage::new(width, height);
        for (rgb, rgba) in picture.as_chunks_mut::<3>().0.iter_mut().zip(pixels.read().as_chunks::<4>().0) {
            *rgb = [rgba[0], rgba[1], rgba[2]];
        }
        Ok(picture)
    }

    /// Makes the next frame pose the scene, even at the same moment as the last.
    pub(crate) fn forget_pose(&mut self) {
        self.posed = None;
    }

    /// Submits a frame without waiting for it. Returns the report of the earlier frame whose place it takes.
    pub(crate) fn submit(&mut self, look: &Look, probe: Probe) -> Result<Option<Frame>> {
        ensure!(Arc::ptr_eq(&look.built.model, &self.model), "this look was made by another renderer");
        self.flights.rotate_left(1);
        let flight = self.flights.last_mut().expect("there is at least one");
        let earlier = flight.land()?;
        let start = Instant::now();

        let (posed, updates) = match self.posed.take() {
            Some(posed) if posed.moment == look.shot.moment => (posed, Vec::new()),
            _ => Posed::new(&self.model, look.shot.moment),
        };
        self.list.build(look, &posed);
        let (built, targets) = (&*look.built, &look.built.targets);
        let probe = survivable(probe, built, &self.list);
        let (mut passes, recording, upload) = flight.begin(built, &self.list, &updates, probe)?;

        if let Some(upload) = upload {
            passes.transfer(c"upload", |commands| commands.update_vertices(upload.staging, upload.copies))?;
        }
        if built.canvas.shadow_size > 0 {
            shadow::record(&mut passes, &recording)?;
        }
        main_pass::record(&mut passes, &recording)?;
        if built.has_outline {
            outline::record(&mut passes, &recording)?;
        }
        if let Some(multisampled) = &targets.multisampled {
            passes.transfer(c"resolve", |commands| commands.resolve(multisampled, &targets.output))?;
        }

        let report = |(name, fence_time)| {
            let (draws, triangles) = match name {
                "shadow" => recording.count(shadow::PHASES),
                "main" => recording.count(main_pass::PHASES),
                "outline" => recording.count(outline::PHASES),
                _ => (0, 0),
            };
            PassReport { name, fence_time, draws, triangles, ..PassReport::default() }
        };
        let passes = passes.end().into_iter().map(report).collect();
        flight.submit(Submitted { passes, probe, start, record_time: start.elapsed(), _look: look.clone() })?;
        self.posed = Some(posed);
        Ok(earlier)
    }
}

/// Lavapipe 22 crashes when it counts a pass that only clears, so such a frame goes without counters.
fn survivable(probe: Probe, built: &Built, list: &DrawList) -> Probe {
    let draws = |phases: RangeInclusive<Phase>| {
        list.queue.batches.iter().any(|batch| phases.contains(&built.states[batch.state].plan.phase))
    };
    let can_count = || draws(main_pass::PHASES) && (built.canvas.shadow_size == 0 || draws(shadow::PHASES));
    if probe == Probe::Counters && !can_count() { Probe::FreeRunning } else { probe }
}
