//! The picture's part of the window: the pointer's gestures, the split view's divider, and errors.

use super::theme;
use crate::viewer::camera_controller::{Gesture, apply_gesture};
use crate::viewer::state::{State, file_name};
use egui::{Align2, Area, CursorIcon, Id, PointerButton, Rect, Response, RichText, ScrollArea, Sense, Ui, pos2, vec2};

/// Points of scrolling that bring the camera e times nearer.
const SCROLL_TO_ZOOM: f32 = 400.0;
pub const VARIANT_NAMES: [&str; 2] = ["A", "B"];

pub fn show(ui: &mut Ui, state: &mut State) {
    let area = ui.max_rect();
    let response = ui.interact(area, Id::new("picture"), Sense::DRAG);
    let reloader = &mut state.reloader;
    if let Some(gesture) = gesture(ui, &response).filter(|_| reloader.shown.info.size.is_none()) {
        let look = reloader.look(0);
        apply_gesture(&mut reloader.choices, &look, gesture);
    }
    if state.variants() > 1 {
        divider(ui, area, state);
    }
    if let Some(error) = &state.reloader.error {
        show_error(ui, area, error);
    }
}

fn gesture(ui: &Ui, response: &Response) -> Option<Gesture> {
    let (keys, zoom) =
        ui.input(|input| (input.modifiers, input.zoom_delta() * (input.smooth_scroll_delta.y / SCROLL_TO_ZOOM).exp()));
    let by = glam::Vec2::new(response.drag_delta().x, response.drag_delta().y) / response.rect.height().max(1.0);
    if by == glam::Vec2::ZERO {
        (response.hovered() && zoom != 1.0).then_some(Gesture::Zoom(zoom))
    } else if keys.command || response.dragged_by(PointerButton::Secondary) {
        Some(Gesture::Light(by))
    } else if keys.shift || response.dragged_by(PointerButton::Middle) {
        Some(Gesture::Pan(by))
    } else {
        Some(Gesture::Orbit(by))
    }
}

fn divider(ui: &Ui, area: Rect, state: &mut State) {
    let column = |divider: f32| area.left() + divider * area.width();
    let grip = Rect::from_center_size(pos2(column(state.divider), area.center().y), vec2(16.0, area.height()));
    let response = ui.interact(grip, Id::new("divider"), Sense::DRAG).on_hover_cursor(CursorIcon::ResizeHorizontal);
    state.divider = (state.divider + response.drag_delta().x / area.width().max(1.0)).clamp(0.0, 1.0);
    let (x, painter) = (column(state.divider), ui.painter());
    painter.vline(x, area.y_range(), (2.0, theme::PANEL));
    painter.circle(pos2(x, area.bottom() - 28.0), 7.0, theme::PAPER, (2.0, theme::PANEL));

    for (variant, (align, side)) in [(Align2::RIGHT_CENTER, -1.0), (Align2::LEFT_CENTER, 1.0)].into_iter().enumerate() {
        let style = file_name(&state.reloader.shown.settings[variant].base.style.name);
        let color = if variant == state.variant() { theme::PAPER } else { ui.visuals().weak_text_color() };
        let text = painter.layout_no_wrap(format!("{}  {style}", VARIANT_NAMES[variant]), Default::default(), color);
        let place = align.anchor_size(pos2(x + side * 26.0, area.bottom() - 28.0), text.size());
        painter.rect_filled(place.expand2(vec2(10.0, 5.0)), 6, theme::PANEL);
        painter.galley(place.min, text, color);
    }
}

fn show_error(ui: &Ui, area: Rect, error: &str) {
    Area::new(Id::new("error")).fixed_pos(area.min + vec2(16.0, 16.0)).constrain(false).show(ui.ctx(), |ui| {
        theme::card().stroke((1.0, theme::ERROR)).show(ui, |ui| {
            ui.set_width((area.width() - 54.0).clamp(1.0, 760.0));
            ScrollArea::vertical().max_height(0.4 * area.height()).show(ui, |ui| {
                ui.label(RichText::new(error).monospace().color(theme::ERROR));
            });
            ui.label(RichText::new("The last good picture stays until this is mended.").small().weak());
        });
    });
}
