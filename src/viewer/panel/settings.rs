//! The settings, in sections. A style's own come from its header, so a user's style needs no code here.

use super::picture::VARIANT_NAMES;
use super::{control, keys, theme};
use crate::param::{POST_PREFIX, Param, Value};
use crate::settings::{KEY, preset_names};
use crate::shader::Style;
use crate::viewer::actions::Action;
use crate::viewer::state::State;
use egui::{Align, Button, CollapsingHeader, Label, Layout, Response, RichText, Sense, Ui, vec2};

const LABEL_WIDTH: f32 = 104.0;
const NO_PRESET: &str = "none";
/// A section for the keys with each of these prefixes. The rest are the picture's.
const GROUPS: [(&str, &str); 4] =
    [("outline.", "Outline"), ("shadow.", "Shadows"), ("camera.", "Camera"), ("light.", "Light")];

pub fn show(ui: &mut Ui, state: &mut State) {
    ui.add_space(6.0);
    if state.variants() > 1 {
        row(ui, "editing", false, |ui| {
            let width = 0.5 * (ui.available_width() - ui.spacing().item_spacing.x);
            for (is_second, name) in [false, true].into_iter().zip(VARIANT_NAMES) {
                if ui
                    .add_sized(vec2(width, 20.0), Button::new(name).selected(state.edits_second == is_second))
                    .clicked()
                {
                    state.edits_second = is_second;
                }
            }
        });
    }
    preset(ui, state);
    common(ui, state, "", |key| [KEY.style, KEY.show].contains(&key));
    if !state.reloader.shown.info.clips.is_empty() {
        section(ui, "Animation", true, |ui| animation(ui, state));
    }
    let style = state.reloader.shown.settings[state.variant()].base.style.clone();
    if !style.header.params.is_empty() {
        section(ui, "Style", true, |ui| style.header.params.iter().for_each(|param| setting(ui, state, param, "")));
    }
    if let Some(post) = state.reloader.shown.settings[state.variant()].base.post.clone() {
        section(ui, "Post", true, |ui| post.params().for_each(|param| setting(ui, state, param, POST_PREFIX)));
    }
    if state.reloader.shown.info.size.is_none() {
        for (prefix, title) in GROUPS {
            section(ui, title, prefix == "outline.", |ui| common(ui, state, prefix, |key| key.starts_with(prefix)));
        }
    }
    // The window decides the size, and the rest have controls of their own.
    let placed = [KEY.style, KEY.size, KEY.show, KEY.clip, KEY.time];
    let is_placed = |key: &str| placed.contains(&key) || GROUPS.iter().any(|(prefix, _)| key.starts_with(prefix));
    section(ui, "Picture", false, |ui| common(ui, state, "", |key| !is_placed(key)));
}

fn section(ui: &mut Ui, title: &str, starts_open: bool, body: impl FnOnce(&mut Ui)) {
    ui.separator();
    CollapsingHeader::new(RichText::new(title).size(14.0).strong()).default_open(starts_open).show_unindented(ui, body);
}

/// A name with its control. Returns the response of the name.
fn row(ui: &mut Ui, name: &str, is_set: bool, control: impl FnOnce(&mut Ui)) -> Response {
    let line = |ui: &mut Ui| {
        let text = RichText::new(name).color(if is_set { theme::CYAN } else { theme::TEXT });
        let room = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        let label = ui.allocate_ui_with_layout(room, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(room);
            ui.add(Label::new(text).truncate().sense(Sense::CLICK))
        });
        control(ui);
        label.inner
    };
    ui.push_id(name, |ui| ui.horizontal(line).inner).inner
}

fn common(ui: &mut Ui, state: &mut State, prefix: &str, is_wanted: impl Fn(&str) -> bool) {
    let styled = &state.reloader.shown.settings[state.variant()].base;
    let params: Vec<Param> = styled.common_params().filter(|param| is_wanted(&param.name)).cloned().collect();
    params.iter().for_each(|param| setting(ui, state, param, prefix));
}

fn setting(ui: &mut Ui, state: &mut State, param: &Param, prefix: &str) {
    let (variant, key) = (state.variant_for(&param.name), &param.name);
    let is_set = state.reloader.choices.own_keys(variant).contains_key(key);
    let label = row(ui, &key[prefix.len()..].replace('_', " "), is_set, |ui| {
        if let Some(value) = control::edit(ui, param, &state.reloader.value(variant, param), &names(state, key)) {
            state.set(key, value);
        }
    });
    let label = label.on_hover_ui(|ui| {
        ui.label(&param.meaning);
        ui.monospace(format!("{key}: {} {}", param.kind.allowed(), param.unit));
        if is_set {
            ui.weak("Click to undo your change");
        }
    });
    if label.clicked() {
        state.reloader.choices.own_keys(variant).remove(key);
    }
}

/// The values of a key that only the program, the device or the input knows.
fn names(state: &State, key: &str) -> Vec<String> {
    let shown = &state.reloader.shown;
    let or_auto = |names: Vec<&String>| {
        let name_or_index = |(at, name): (usize, &String)| if name.is_empty() { at.to_string() } else { name.clone() };
        ["auto".to_owned()].into_iter().chain(names.into_iter().enumerate().map(name_or_index)).collect()
    };
    match key {
        _ if key == KEY.style => {
            Style::built_in().map(String::from).chain(state.reloader.style_files.iter().cloned()).collect()
        }
        _ if key == KEY.msaa => shown.gpu_scene.gpu.info().samples.iter().map(u32::to_string).collect(),
        _ if key == KEY.scene => or_auto(shown.info.scenes.iter().collect()),
        _ if key == KEY.camera_name => or_auto(shown.info.cameras.iter().collect()),
        _ if key == KEY.clip => {
            or_auto(shown.info.clips.iter().map(|clip| &clip.name).chain([&"all".to_owned()]).collect())
        }
        _ => Vec::new(),
    }
}

fn preset(ui: &mut Ui, state: &mut State) {
    let choices = &mut state.reloader.choices;
    row(ui, "preset", false, |ui| {
        let names: Vec<String> = [NO_PRESET].into_iter().chain(preset_names()).map(String::from).collect();
        if let Some(name) = control::choose(ui, choices.preset.as_deref().unwrap_or(NO_PRESET), &names) {
            choices.use_preset((name != NO_PRESET).then_some(name));
        }
    });
}

fn animation(ui: &mut Ui, state: &mut State) {
    common(ui, state, "", |key| key == KEY.clip);
    let look = state.reloader.look(0);
    // At rest no clip is playing, and setting a time starts the first.
    let duration = if look.duration() > 0.0 { look.duration() } else { state.reloader.shown.info.clips[0].seconds };
    ui.horizontal(|ui| {
        let button = Button::new(if state.is_playing { "Pause" } else { "Play" });
        if ui.add_sized(vec2(LABEL_WIDTH, 20.0), button).on_hover_text(keys::hint(Action::Play)).clicked() {
            state.act(Action::Play, ui.ctx());
        }
        let mut time = look.params.animation.time;
        control::slider(ui, &mut time, &(0.0..=duration), false);
        if time != look.params.animation.time {
            state.is_playing = false;
            state.reloader.choices.set_live(KEY.time, Value::Float(time));
        }
    });
}
