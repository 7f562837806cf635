//! The window, and one frame of it: the panel's turn, then the pictures, then both onto the screen.

use super::Launch;
use super::build::Viewport;
use super::panel;
use super::reloader::Reloader;
use super::state::State;
use crate::gpu::{Overlay, Pace, Presenter, Probe, Region};
use crate::render::{Look, Renderer};
use anyhow::{Context, Result};
use std::sync::Arc;
use std::time::Instant;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

const DEFAULT_SIZE: LogicalSize<u32> = LogicalSize::new(1440, 900);

pub struct ViewerWindow {
    renderer: Renderer,
    /// What the pictures hold now, for each variant.
    drawn: Vec<Look>,
    state: State,
    presenter: Presenter,
    input: egui_winit::State,
    window: Arc<Window>,
    title: String,
    last_frame: Instant,
    next_frame: Option<Instant>,
    is_hidden: bool,
}

/// The panel's width in pixels, and the room beside it.
fn layout(window: &Window, shows_panel: bool) -> (u32, Viewport) {
    let ([width, height], density): ([u32; 2], _) = (window.inner_size().into(), window.scale_factor() as f32);
    let wanted = (panel::WIDTH * density).round() as u32;
    let left = if shows_panel && 2 * width >= 3 * wanted { wanted } else { 0 };
    (left, Viewport { size: [(width - left).max(1), height.max(1)], density })
}

/// The variants take turns, so a frame context always holds the same one and gives back that one's times.
fn renderer_for(state: &State) -> Result<Renderer> {
    Renderer::with_frames_in_flight(
        state.reloader.shown.gpu_scene.clone(),
        Presenter::FRAMES_IN_FLIGHT * state.variants(),
    )
}

impl ViewerWindow {
    pub fn open(events: &ActiveEventLoop, launch: &Launch) -> Result<Self> {
        let size = launch.window_size.map_or(Size::from(DEFAULT_SIZE), |size| PhysicalSize::<u32>::from(size).into());
        let attributes = Window::default_attributes().with_title("inkpass").with_inner_size(size).with_visible(false);
        let window = Arc::new(events.create_window(attributes).context("cannot open a window")?);
        let presenter = Presenter::new(window.clone(), &launch.gpu)?;
        (launch.note)(&format!("device: {}", presenter.gpu.info()));
        presenter.gpu.notes().iter().for_each(|text| (launch.note)(&format!("note: {text}")));
        let state = State::new(Reloader::new(&presenter.gpu, launch, layout(&window, true).1)?);

        let (density, largest) = (window.scale_factor() as f32, presenter.gpu.limits().max_image_dimension2_d as usize);
        let input = egui_winit::State::new(
            panel::context(),
            egui::ViewportId::ROOT,
            &window,
            Some(density),
            None,
            Some(largest),
        );
        window.set_visible(true);
        Ok(Self {
            renderer: renderer_for(&state)?,
            drawn: Vec::new(),
            state,
            presenter,
            input,
            window,
            title: String::new(),
            last_frame: Instant::now(),
            next_frame: Some(Instant::now()),
            is_hidden: false,
        })
    }

    pub fn is_closing(&self) -> bool {
        self.state.is_closing
    }

    /// Frees everything, and fails if the validation layer has said anything, about leaks too.
    pub fn close(self) -> Result<()> {
        let gpu = self.presenter.gpu.clone();
        drop(self);
        gpu.close()
    }

    pub fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        match event {
            WindowEvent::RedrawRequested => return self.frame(),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.state.is_closing = true,
            WindowEvent::DroppedFile(path) => self.state.open(path),
            WindowEvent::Occluded(is_hidden) => self.is_hidden = *is_hidden,
            WindowEvent::Resized(size) => self.is_hidden = size.width == 0 || size.height == 0,
            _ => {}
        }
        if self.input.on_window_event(&self.window, event).repaint {
            self.next_frame = Some(Instant::now());
        }
        Ok(())
    }

    /// Asks for a frame if one is due.
    pub fn poll(&mut self) -> Result<()> {
        if self.state.reloader.poll()? {
            self.next_frame = Some(Instant::now());
        }
        if !self.is_hidden && self.next_frame.is_some_and(|due| due <= Instant::now()) {
            self.window.request_redraw();
        }
        Ok(())
    }

    fn frame(&mut self) -> Result<()> {
        let since_last = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        self.state.advance(since_last.as_secs_f32());
        let (left, viewport) = layout(&self.window, self.state.shows_panel);
        let overlay = self.run_panel(left);
        let is_dragging = self.input.egui_ctx().input(|input| input.pointer.any_down());
        self.state.reloader.request(viewport, is_dragging, self.state.is_playing);

        self.draw_pictures()?;
        let was_shown = self.presenter.present(self.window.inner_size().into(), self.regions(left), overlay, || {
            self.window.pre_present_notify()
        })?;
        if !was_shown || self.state.is_timing || self.state.is_playing {
            self.next_frame = Some(Instant::now());
        }
        let title = self.state.title();
        if was_shown && title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        Ok(())
    }

    fn run_panel(&mut self, panel_pixels: u32) -> Overlay {
        let (context, events) = (self.input.egui_ctx().clone(), self.input.take_egui_input(&self.window));
        let output = context.run_ui(events, |ui| panel::show(ui, &mut self.state, &mut self.presenter, panel_pixels));
        self.input.handle_platform_output(&self.window, output.platform_output);
        let delay = output.viewport_output.get(&egui::ViewportId::ROOT).map(|viewport| viewport.repaint_delay);
        self.next_frame = delay.and_then(|delay| Instant::now().checked_add(delay));
        let pixels_per_point = output.pixels_per_point;
        let primitives = context.tessellate(output.shapes, pixels_per_point);
        Overlay { primitives, textures: output.textures_delta, pixels_per_point }
    }

    fn draw_pictures(&mut self) -> Result<()> {
        let state = &mut self.state;
        let looks: Vec<Look> = (0..state.variants()).map(|variant| state.reloader.look(variant)).collect();
        if looks.len() != self.drawn.len() || !Arc::ptr_eq(&self.renderer.gpu_scene, &state.reloader.shown.gpu_scene) {
            self.renderer = renderer_for(state)?;
            state.timings = Default::default();
            self.drawn.clear();
        }
        let is_same =
            |(new, old): (&Look, &Look)| Arc::ptr_eq(&new.resources, &old.resources) && new.params == old.params;
        if state.is_timing || self.drawn.is_empty() || !looks.iter().zip(&self.drawn).all(is_same) {
            for (look, timings) in looks.iter().zip(&mut state.timings) {
                if let Some(earlier) = self.renderer.submit(look, Probe::Passes, Pace::Alone)? {
                    timings.add(&earlier);
                }
            }
        }
        self.drawn = looks;
        Ok(())
    }

    /// The first variant up to the divider, and the second from there on.
    fn regions(&self, left: u32) -> Vec<Region> {
        let width = self.drawn[0].size()[0];
        let divider = if self.drawn.len() > 1 { (self.state.divider * width as f32).round() as u32 } else { width };
        let region = |(look, columns): (&Look, _)| Region { picture: look.resources.output().clone(), columns, left };
        self.drawn.iter().zip([0..divider, divider..width]).map(region).collect()
    }
}
