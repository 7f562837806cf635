//! The one frame function. `render`, `bench` and `view` all draw through it, so what is timed is what is seen.

use super::config::RenderConfig;
use super::frame::{Frame, FrameContext};
use super::look::Look;
use super::resources::GpuScene;
use super::visibility::{DrawList, PosedScene};
use crate::error::Error;
use crate::gpu::{Gpu, Pace, Probe};
use crate::scene::{Scene, to_linear, to_stored};
use crate::settings::Settings;
use anyhow::{Result, ensure};
use image::{DynamicImage, ImageBuffer, Pixel, RgbImage};
use std::sync::Arc;
use std::time::Instant;

/// Draws one scene.
pub struct Renderer {
    /// One for each frame in flight; the last is the newest.
    contexts: Vec<FrameContext>,
    pub(crate) gpu_scene: Arc<GpuScene>,
    /// What the vertex streams hold.
    posed: Option<PosedScene>,
    pub(super) list: DrawList,
}

impl Renderer {
    /// Puts a scene on the GPU, after preparing it in full if [`Scene::prepare`] has not been called.
    pub fn new(gpu: &Gpu, scene: Scene) -> Result<Self> {
        Self::with_frames_in_flight(Arc::new(GpuScene::new(gpu, scene).map_err(Error::or_bad_input)?), 1)
    }

    pub(crate) fn with_frames_in_flight(gpu_scene: Arc<GpuScene>, count: usize) -> Result<Self> {
        let mut renderer = Self { contexts: Vec::new(), gpu_scene, posed: None, list: DrawList::default() };
        renderer.reserve_frames(count)?;
        Ok(renderer)
    }

    /// The scene, with any notes on how it was loaded.
    pub fn scene(&self) -> &Scene {
        &self.gpu_scene.scene
    }

    /// The device.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu_scene.gpu
    }

    /// Builds the pipelines and images for some settings.
    pub fn look(&self, settings: &Settings) -> Result<Look> {
        Look::new(&self.gpu_scene, RenderConfig::new(self.gpu(), settings, self.scene().picture), "picture")
    }

    /// Draws a frame, waits for it, and reports what `probe` measured.
    pub fn draw(&mut self, look: &Look, probe: Probe) -> Result<Frame> {
        self.submit(look, probe, Pace::Alone)?;
        Ok(self.finish()?.pop().expect("a frame was just submitted"))
    }

    /// Draws a frame and reads it back.
    pub fn picture(&mut self, look: &Look) -> Result<RgbImage> {
        self.picture_with(look, Probe::FreeRunning)
    }

    /// The same, with the frame recorded as it is for `probe`. The picture does not depend on that.
    pub fn picture_with(&mut self, look: &Look, probe: Probe) -> Result<RgbImage> {
        let on_white = |[red, green, blue, alpha]: [u8; 4]| {
            [red, green, blue].map(|stored| to_stored(to_linear(stored) + 1.0 - f32::from(alpha) / 255.0))
        };
        match look.resources.config.is_transparent() {
            true => self.read_back(look, probe, on_white),
            false => self.read_back(look, probe, |[red, green, blue, _]| [red, green, blue]),
        }
    }

    /// Like [`Renderer::picture`], but with `paper=none` it has alpha, where that shows white.
    pub fn image(&mut self, look: &Look) -> Result<DynamicImage> {
        let unmultiplied = |[red, green, blue, alpha]: [u8; 4]| {
            let [red, green, blue] =
                [red, green, blue].map(|it| to_stored(to_linear(it) * 255.0 / f32::from(alpha.max(1))));
            [red, green, blue, alpha]
        };
        Ok(match look.resources.config.is_transparent() {
            true => DynamicImage::ImageRgba8(self.read_back(look, Probe::FreeRunning, unmultiplied)?),
            false => DynamicImage::ImageRgb8(self.picture(look)?),
        })
    }

    fn read_back<P: Pixel<Subpixel = u8>, const N: usize>(
        &mut self,
        look: &Look,
        probe: Probe,
        convert: impl Fn([u8; 4]) -> [u8; N],
    ) -> Result<ImageBuffer<P, Vec<u8>>> {
        self.draw(look, probe)?;
        let pixels = self.contexts[0].read_back(&self.gpu_scene.gpu, look.resources.output())?;
        let [width, height] = look.size();
        let (mut picture, mut row) = (ImageBuffer::new(width, height), vec![[0; 4]; width as usize]);
        for (to, from) in picture.chunks_exact_mut(N * row.len()).zip(pixels.chunks_exact(4 * row.len())) {
            // The mapping may be uncached, so it is read in one run and not a byte at a time.
            row.as_flattened_mut().copy_from_slice(from);
            to.as_chunks_mut().0.iter_mut().zip(&row).for_each(|(to, &from)| *to = convert(from));
        }
        Ok(picture)
    }

    /// Makes the next frame pose the scene, even at the same time in the clip as the last.
    pub(crate) fn forget_pose(&mut self) {
        self.posed = None;
    }

    /// Submits a frame without waiting for it. Returns the report of the earlier frame whose place it takes.
    pub(crate) fn submit(&mut self, look: &Look, probe: Probe, pace: Pace) -> Result<Option<Frame>> {
        ensure!(Arc::ptr_eq(&look.resources.gpu_scene, &self.gpu_scene), "this look was made by another renderer");
        self.contexts.rotate_left(1);
        let context = self.contexts.last_mut().expect("there is at least one");
        let earlier = context.wait()?;

        let start = Instant::now();
        let (posed, updates) = match self.posed.take() {
            Some(posed) if posed.animation == look.params.animation => (posed, Vec::new()),
            last => PosedScene::new(&self.gpu_scene, look.params.animation, last),
        };
        look.cull(&posed, &mut self.list);
        context.submit(&look.resources, &self.list, &updates, (probe, pace), start)?;
        self.posed = Some(posed);
        Ok(earlier)
    }

    /// Waits for the frames in flight, and returns their reports in order.
    pub(crate) fn finish(&mut self) -> Result<Vec<Frame>> {
        self.contexts.iter_mut().filter_map(|context| context.wait().transpose()).collect()
    }

    /// Lets at least this many frames be in flight.
    pub(crate) fn reserve_frames(&mut self, count: usize) -> Result<()> {
        while self.contexts.len() < count {
            self.contexts.insert(0, FrameContext::new(self.gpu())?);
        }
        Ok(())
    }
}
