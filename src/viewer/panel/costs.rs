//! Each pass's GPU time, as numbers and a rolling graph.

use super::picture::VARIANT_NAMES;
use super::{keys, theme};
use crate::gpu::{DeviceKind, Presenter};
use crate::render::Pass;
use crate::viewer::actions::Action;
use crate::viewer::state::State;
use crate::viewer::timings::{FRAMES_KEPT, Timings, total};
use egui::{Align, Align2, Color32, ComboBox, Label, Layout, Mesh, Rect, RichText, Sense, TextStyle, Ui, vec2};
use std::collections::BTreeSet;

const GRAPH_HEIGHT: f32 = 58.0;
const COLUMN_WIDTH: f32 = 84.0;

fn ink(pass: &str) -> Color32 {
    let [red, green, blue] = Pass::color_of(pass);
    Color32::from_rgb(red, green, blue)
}

pub fn show(ui: &mut Ui, state: &mut State, presenter: &mut Presenter) {
    theme::card().show(ui, |ui| {
        let device = presenter.gpu.info();
        ui.add(Label::new(RichText::new(&device.name).small().weak()).truncate());
        let warning = |text: &str| RichText::new(text).small().color(theme::WARNING);
        if device.kind == DeviceKind::Software {
            ui.label(warning("Software device: these are a CPU's times, not a GPU's"));
        }
        if device.timestamp_bits == 0 {
            ui.label(warning("This device has no timestamps, so it cannot time passes"));
        } else {
            let timings = &state.timings[..state.variants()];
            graphs(ui, timings);
            numbers(ui, timings);
        }
        ui.horizontal(|ui| {
            ui.checkbox(&mut state.is_timing, "live").on_hover_text(keys::hint(Action::Timing));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let name = |mode| format!("{mode:?}").to_lowercase().replace('_', " ");
                ComboBox::from_id_salt("present mode").selected_text(name(presenter.mode)).show_ui(ui, |ui| {
                    for mode in &presenter.modes {
                        ui.selectable_value(&mut presenter.mode, *mode, name(*mode));
                    }
                });
                ui.weak("present mode");
            });
        });
    });
}

/// A stacked bar for each frame. Variants stand side by side, on one scale.
fn graphs(ui: &mut Ui, variants: &[Timings]) {
    let (room, _) = ui.allocate_exact_size(vec2(ui.available_width(), GRAPH_HEIGHT), Sense::hover());
    let mut totals: Vec<f64> = variants.iter().flat_map(|timings| &timings.samples).map(total).collect();
    totals.sort_by(f64::total_cmp);
    // A stray slow frame runs off the top rather than flattening the rest.
    let Some(top) = totals.get(totals.len() * 9 / 10).map(|time| 1.45 * time.max(1e-6)) else { return };
    let (gap, count) = (10.0, variants.len() as f32);
    let width = (room.width() + gap) / count - gap;
    let (step, mut bars) = (width / FRAMES_KEPT as f32, Mesh::default());
    for (index, timings) in variants.iter().enumerate() {
        let right = room.left() + width + index as f32 * (width + gap);
        for (age, sample) in timings.samples.iter().rev().enumerate() {
            let (end, mut floor) = (right - age as f32 * step, room.bottom());
            for (pass, time) in sample {
                let ceiling = (floor - (time / top) as f32 * room.height()).max(room.top());
                bars.add_colored_rect(Rect::from_x_y_ranges(end - step..=end, ceiling..=floor), ink(pass));
                floor = ceiling;
            }
        }
    }
    let (painter, small) = (ui.painter(), TextStyle::Small.resolve(ui.style()));
    painter.hline(room.x_range(), room.top(), (1.0, theme::RULE));
    painter.add(bars);
    let label = painter.layout_no_wrap(milliseconds(top), small, ui.visuals().weak_text_color());
    painter.rect_filled(Rect::from_min_size(room.min, label.size()).expand(1.0), 0, theme::CARD);
    painter.galley(room.min, label, theme::TEXT);
}

fn milliseconds(time: f64) -> String {
    let decimals = if time < 1.0 { 3 } else { 1 + usize::from(time < 10.0) };
    format!("{time:.decimals$} ms")
}

fn numbers(ui: &mut Ui, variants: &[Timings]) {
    // Every pass in the graph keeps its row, so that the panel does not jump when one comes and goes.
    let seen = variants.iter().flat_map(|timings| &timings.samples).flatten().map(|(pass, _)| *pass);
    let mut passes = Vec::from_iter(seen.collect::<BTreeSet<_>>());
    passes.sort_by_key(|pass| Pass::find(pass).map(|(place, _)| place));
    let medians =
        |pass| variants.iter().map(|timings| timings.median(pass).map_or("skipped".into(), milliseconds)).collect();
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        if variants.len() > 1 {
            row(ui, None, "", VARIANT_NAMES.map(String::from).into(), ui.visuals().weak_text_color());
        }
        for pass in &passes {
            row(ui, Some(ink(pass)), pass, medians(pass), theme::TEXT);
        }
        if !passes.is_empty() {
            row(ui, None, "frame", medians("frame"), Color32::WHITE);
        }
    });
}

fn row(ui: &mut Ui, ink: Option<Color32>, name: &str, cells: Vec<String>, color: Color32) {
    let (room, _) = ui.allocate_exact_size(vec2(ui.available_width(), 18.0), Sense::hover());
    let (painter, [body, digits]) =
        (ui.painter(), [TextStyle::Body, TextStyle::Monospace].map(|it| it.resolve(ui.style())));
    if let Some(ink) = ink {
        painter.circle_filled(room.left_center() + vec2(4.0, 0.0), 4.0, ink);
    }
    painter.text(room.left_center() + vec2(15.0, 0.0), Align2::LEFT_CENTER, name, body, color);
    for (from_right, cell) in cells.iter().rev().enumerate() {
        let end = room.right_center() - vec2(from_right as f32 * COLUMN_WIDTH, 0.0);
        painter.text(end, Align2::RIGHT_CENTER, cell, digits.clone(), color);
    }
}
