//! A control for any setting, made from its declaration alone.

use crate::param::{Kind, Param, Range, Value};
use crate::viewer::state::file_name;
use egui::{ComboBox, DragValue, Slider, SliderClamping, TextEdit, Ui, emath::Numeric, vec2};
use std::slice;

const NUMBER_WIDTH: f32 = 54.0;

/// The new value as it would be typed, if the user changed it. `names` are the values that a text may take, if known.
pub fn edit(ui: &mut Ui, param: &Param, value: &Value, names: &[String]) -> Option<String> {
    let mut edited = value.clone();
    match (&param.kind, &mut edited) {
        _ if !names.is_empty() => return choose(ui, &value.to_string(), names),
        (Kind::Choice(words), _) => return choose(ui, &value.to_string(), words),
        (Kind::Float(range), Value::Float(number)) if is_unbounded(range) => vector(ui, slice::from_mut(number), range),
        (Kind::Int(range), _) if is_unbounded(range) => return typed(ui, param, value),
        (Kind::Float(range), Value::Float(number)) => slider(ui, number, range, spans_decades(range)),
        (Kind::Int(range), Value::Int(number)) => slider(ui, number, range, spans_decades(range)),
        (Kind::Vector(_, range), Value::Vector(numbers)) => vector(ui, numbers, range),
        (_, Value::Bool(on)) => drop(ui.checkbox(on, "")),
        (_, Value::Color(rgb)) => {
            // The picker's round trip through hue and saturation is no edit.
            let mut picked = *rgb;
            if ui.color_edit_button_srgb(&mut picked).changed() {
                *rgb = picked;
            }
            return typed(ui, param, value).or_else(|| (edited != *value).then(|| edited.to_string()));
        }
        _ => return typed(ui, param, value),
    }
    (edited != *value).then(|| edited.to_string())
}

pub fn choose(ui: &mut Ui, current: &str, words: &[String]) -> Option<String> {
    let mut chosen = None;
    ComboBox::from_id_salt("choice").width(ui.available_width()).truncate().selected_text(file_name(current)).show_ui(
        ui,
        |ui| {
            for word in words {
                if ui.selectable_label(word == current, file_name(word)).clicked() {
                    chosen = Some(word.clone());
                }
            }
        },
    );
    chosen
}

/// A slider over such a range could reach no useful value.
fn is_unbounded(range: &Range) -> bool {
    *range.end() > 1e7
}

/// As lengths do, of which the small ones matter most.
fn spans_decades(range: &Range) -> bool {
    *range.start() >= 0.0 && *range.end() >= 30.0
}

pub fn slider<N: Numeric>(ui: &mut Ui, number: &mut N, range: &Range, logarithmic: bool) {
    let (least, most) = (f64::from(*range.start()), f64::from(*range.end()));
    let ends = N::from_f64(least)..=N::from_f64(most);
    ui.spacing_mut().slider_width = (ui.available_width() - NUMBER_WIDTH - ui.spacing().item_spacing.x).max(1.0);
    let slider = Slider::new(number, ends.clone()).logarithmic(logarithmic).smallest_positive(if N::INTEGRAL {
        1.0
    } else {
        0.25
    });
    ui.add(slider.clamping(SliderClamping::Edits).show_value(false));
    let speed = if logarithmic { 0.01 * number.to_f64().max(1.0) } else { (most - least) / 400.0 };
    let digits = DragValue::new(number).range(ends).clamp_existing_to_range(false).speed(speed);
    let digits = if N::INTEGRAL { digits } else { digits.max_decimals(3) };
    ui.add_sized(vec2(NUMBER_WIDTH, ui.spacing().interact_size.y), digits);
}

fn vector(ui: &mut Ui, numbers: &mut [f32], range: &Range) {
    let (gap, height) = (ui.spacing().item_spacing.x, ui.spacing().interact_size.y);
    let width = (ui.available_width() + gap) / numbers.len() as f32 - gap;
    let speed = 0.01 * numbers.iter().fold(1.0, |most: f32, number| most.max(number.abs()));
    // Leaving a field sets it to the digits that it shows, so one with room shows them all.
    let decimals = if numbers.len() == 1 { 8 } else { 2 };
    for number in numbers {
        let digits = DragValue::new(number).range(range.clone()).speed(speed).max_decimals(decimals);
        ui.add_sized(vec2(width, height), digits);
    }
}

/// A text field that gives up its text when it is left, if that is a valid value.
fn typed(ui: &mut Ui, param: &Param, value: &Value) -> Option<String> {
    let (id, before) = (ui.id().with("draft"), value.to_string());
    let mut text = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| before.clone());
    let color = param.parse(&text).is_err().then_some(super::theme::ERROR);
    let response = ui.add(TextEdit::singleline(&mut text).text_color_opt(color).desired_width(f32::INFINITY));
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    (response.lost_focus() && text != before && param.parse(&text).is_ok()).then_some(text)
}
