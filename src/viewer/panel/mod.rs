//! The user interface: a side panel, and what lies over the picture.

mod control;
mod costs;
mod keys;
mod picture;
mod settings;
mod theme;

pub use theme::context;

use super::actions::Action;
use super::state::{State, file_name};
use crate::gpu::Presenter;
use egui::{Align, Button, CentralPanel, Frame, Label, Layout, Margin, Panel, RichText, ScrollArea, Ui, vec2};

/// In points.
pub const WIDTH: f32 = 340.0;

/// One turn of the interface. The panel is left out if it is given no pixels.
pub fn show(ui: &mut Ui, state: &mut State, presenter: &mut Presenter, panel_pixels: u32) {
    state.take_keys(ui.ctx());
    if panel_pixels > 0 {
        let padded = Frame::NONE.inner_margin(Margin::symmetric(16, 12));
        let panel = Panel::left("panel").exact_size(panel_pixels as f32 / ui.pixels_per_point()).resizable(false);
        panel.show_separator_line(false).frame(Frame::NONE.fill(theme::PANEL)).show(ui, |ui| {
            Panel::bottom("output").frame(padded).show(ui, |ui| output(ui, state));
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                padded.show(ui, |ui| {
                    heading(ui, state);
                    costs::show(ui, state, presenter);
                    settings::show(ui, state);
                });
            });
        });
    }
    CentralPanel::no_frame().show(ui, |ui| picture::show(ui, state));
    keys::show(ui.ctx(), &mut state.shows_keys);
}

fn heading(ui: &mut Ui, state: &State) {
    let info = &state.reloader.shown.info;
    let size = info.size.map_or(format!("{} triangles", info.triangles), |[width, height]| format!("{width}x{height}"));
    ui.horizontal(|ui| {
        theme::logo(ui);
        ui.heading(RichText::new("inkpass").strong());
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if state.reloader.is_building() {
                ui.spinner();
            }
            ui.add(Label::new(RichText::new(format!("{} · {size}", file_name(&info.name))).weak()).truncate());
        });
    });
    for note in state.reloader.notes() {
        ui.add(Label::new(RichText::new(note).small().color(theme::WARNING)).truncate());
    }
    ui.add_space(4.0);
}

fn output(ui: &mut Ui, state: &mut State) {
    let rows = [
        [("Screenshot", Action::Screenshot), ("Save preset", Action::SavePreset), ("Split view", Action::Split)],
        [("Copy render", Action::CopyRender), ("Copy bench", Action::CopyBench), ("Keys", Action::Keys)],
    ];
    let width = (ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0;
    for row in rows {
        ui.horizontal(|ui| {
            for (label, action) in row {
                if ui.add_sized(vec2(width, 24.0), Button::new(label)).on_hover_text(keys::hint(action)).clicked() {
                    state.act(action, ui.ctx());
                }
            }
        });
    }
    let status = match &state.status {
        Some(Ok(text)) => RichText::new(text),
        Some(Err(text)) => RichText::new(text).color(theme::ERROR),
        None => RichText::new("Drag to orbit, scroll to zoom, drop a file to open it").weak(),
    };
    ui.add(Label::new(status.small()).truncate());
}
