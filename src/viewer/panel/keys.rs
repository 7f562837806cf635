//! The list of keys.

use crate::shader::Style;
use crate::viewer::actions::{Action, SHORTCUTS};
use egui::{Align2, Context, Grid, RichText, Window, vec2};

const GESTURES: [(&str, &str); 5] = [
    ("Drag", "Orbit"),
    ("Shift-drag, middle drag", "Pan"),
    ("Ctrl-drag, right drag", "Move the light"),
    ("Scroll, pinch", "Zoom"),
    ("Drop a file", "Open a model, image, style or preset"),
];

pub fn hint(action: Action) -> String {
    let bound = SHORTCUTS.iter().filter(|(_, bound, _)| *bound == action);
    bound.map(|(key, _, meaning)| format!("{meaning} ({})", key.name())).collect()
}

pub fn show(context: &Context, is_open: &mut bool) {
    let window = Window::new("Keys").open(is_open).collapsible(false).resizable(false);
    window.anchor(Align2::RIGHT_TOP, vec2(-16.0, 16.0)).show(context, |ui| {
        let digits = format!("1 to {}", Style::built_in().count());
        let styles = Style::built_in().collect::<Vec<_>>().join(", ");
        let keys = SHORTCUTS.map(|(key, _, meaning)| (key.name(), meaning));
        Grid::new("keys").spacing(vec2(20.0, 2.0)).show(ui, |ui| {
            for (key, meaning) in GESTURES.into_iter().chain([(&*digits, &*styles)]).chain(keys) {
                ui.label(RichText::new(key).strong());
                ui.label(meaning);
                ui.end_row();
            }
        });
    });
}
