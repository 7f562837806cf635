//! The event loop.

use super::Launch;
use super::window::ViewerWindow;
use anyhow::{Result, anyhow};
use std::time::Duration;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

/// How often an idle window looks for saved files and finished builds.
const IDLE_POLL: Duration = Duration::from_millis(25);

struct App {
    launch: Launch,
    window: Option<ViewerWindow>,
    outcome: Result<()>,
}

/// Shows the window until it is closed.
pub fn run(launch: Launch) -> Result<()> {
    let events = EventLoop::new().map_err(|_| {
        anyhow!("there is no display to open a window on; 'inkpass render -o out.png' draws the same picture to a file")
    })?;
    let mut app = App { launch, window: None, outcome: Ok(()) };
    events.run_app(&mut app)?;
    app.outcome
}

impl App {
    /// Ends the loop on a failure, or when the user has closed the window.
    fn settle(&mut self, events: &ActiveEventLoop, step: Result<()>) {
        if step.is_err() || self.window.as_ref().is_some_and(ViewerWindow::is_closing) {
            self.close(step);
            events.exit();
        }
    }

    fn close(&mut self, step: Result<()>) {
        let closed = self.window.take().map_or(Ok(()), ViewerWindow::close);
        if self.outcome.is_ok() {
            self.outcome = step.and(closed);
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.window.is_none() {
            let step = ViewerWindow::open(events, &self.launch).map(|window| self.window = Some(window));
            self.settle(events, step);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let step = self.window.as_mut().map_or(Ok(()), |window| window.handle(&event));
        self.settle(events, step);
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let step = self.window.as_mut().map_or(Ok(()), ViewerWindow::poll);
        self.settle(events, step);
        events.set_control_flow(ControlFlow::wait_duration(IDLE_POLL));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.close(Ok(()));
    }
}
