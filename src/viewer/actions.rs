//! What keys, buttons and dropped files do.

use super::choices::Keys;
use super::state::State;
use super::{command, save};
use crate::param::{Kind, Value};
use crate::settings::KEY;
use crate::shader::Style;
use anyhow::Result;
use egui::{Context, Event, Key};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Reframe,
    Play,
    NextView,
    NextPlate,
    Split,
    OtherSide,
    Reload,
    Screenshot,
    SavePreset,
    CopyRender,
    CopyBench,
    Timing,
    Panel,
    Keys,
    Quit,
}

/// This one table both binds the keys and lists them in the window.
pub const SHORTCUTS: [(Key, Action, &str); 15] = [
    (Key::F, Action::Reframe, "Frame the model"),
    (Key::Space, Action::Play, "Play or pause the animation"),
    (Key::V, Action::NextView, "Picture, normals, overdraw, shadow map"),
    (Key::I, Action::NextPlate, "One ink's plate at a time"),
    (Key::X, Action::Split, "Split view of two variants"),
    (Key::E, Action::OtherSide, "Edit the other variant"),
    (Key::R, Action::Reload, "Reload the shader and the preset"),
    (Key::S, Action::Screenshot, "Save a screenshot"),
    (Key::P, Action::SavePreset, "Save the settings as a preset"),
    (Key::C, Action::CopyRender, "Copy the render command"),
    (Key::B, Action::CopyBench, "Copy the bench command"),
    (Key::T, Action::Timing, "Time every frame, or draw only on change"),
    (Key::U, Action::Panel, "Hide or show the panel"),
    (Key::H, Action::Keys, "Hide or show this list"),
    (Key::Q, Action::Quit, "Quit"),
];

impl State {
    pub fn take_keys(&mut self, context: &Context) {
        if context.egui_wants_keyboard_input() {
            return;
        }
        for event in context.input(|input| input.events.clone()) {
            let Event::Key { key, pressed: true, repeat: false, modifiers, .. } = event else { continue };
            if modifiers.command || modifiers.alt {
                continue;
            }
            if let Some((_, action, _)) = SHORTCUTS.iter().find(|(bound, ..)| *bound == key) {
                self.act(*action, context);
            } else if let Some(style) =
                key.name().parse::<usize>().ok().and_then(|n| Style::built_in().nth(n.checked_sub(1)?))
            {
                self.set(KEY.style, style);
            }
        }
    }

    pub fn act(&mut self, action: Action, context: &Context) {
        let (variant, variants, reloader) = (self.variant(), self.variants(), &mut self.reloader);
        let saved = |path: std::path::PathBuf| format!("saved {}", path.display());
        match action {
            Action::Reframe => [KEY.camera_position, KEY.camera_target, KEY.camera_name]
                .into_iter()
                .for_each(|key| reloader.choices.leave_to_auto(key)),
            Action::Play if reloader.shown.info.clips.is_empty() => {}
            Action::Play => {
                self.is_playing ^= true;
                reloader.choices.set_live(KEY.time, Value::Float(reloader.look(0).params.animation.time));
                // The camera and the shadows must now make room for the whole clip, which takes a build.
                reloader.reload();
            }
            Action::NextView => self.choose_next(KEY.show),
            Action::NextPlate => self.choose_next("plate"),
            Action::Split => {
                self.edits_second = reloader.choices.versus.is_none();
                reloader.choices.versus = self.edits_second.then(Keys::new);
            }
            Action::OtherSide => self.edits_second ^= true,
            Action::Reload => reloader.reload(),
            Action::Screenshot => {
                let path = save::screenshot(&reloader.shown.gpu_scene, &reloader.shown_settings(variant));
                self.report(path.map(saved));
            }
            Action::SavePreset => {
                let path = save::preset(&reloader.shown_settings(variant));
                self.report(path.map(saved));
            }
            Action::CopyRender => {
                let line = command::render(&reloader.shown_choices(), variant, &reloader.shown_settings(variant));
                self.copy(line, context);
            }
            Action::CopyBench => {
                let settings: Vec<_> = (0..variants).map(|variant| reloader.shown_settings(variant)).collect();
                let line = command::bench(&reloader.shown_choices(), &settings);
                self.copy(line, context);
            }
            Action::Timing => self.is_timing ^= true,
            Action::Panel => self.shows_panel ^= true,
            Action::Keys => self.shows_keys ^= true,
            Action::Quit => self.is_closing = true,
        }
    }

    fn copy(&mut self, line: Result<String>, context: &Context) {
        self.report(line.inspect(|line| context.copy_text(line.clone())).map(|line| format!("copied {line}")));
    }

    fn choose_next(&mut self, key: &str) {
        let styled = self.reloader.shown.settings[self.variant()].base.clone();
        match styled.params().find(|param| param.name == key).map(|param| (param, &param.kind)) {
            Some((param, Kind::Choice(words))) => {
                let now = self.reloader.value(self.variant(), param).to_string();
                let next = words.iter().position(|word| *word == now).map_or(0, |at| (at + 1) % words.len());
                self.set(key, &words[next]);
            }
            _ => self.report(Ok(format!("the style {} has no key '{key}'", styled.style.name))),
        }
    }

    /// Opens a dropped file as a style, a preset or an input.
    pub fn open(&mut self, path: &Path) {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("glsl") => self.set(KEY.style, path.display()),
            Some("toml") => self.reloader.choices.use_preset(Some(path.display().to_string())),
            _ => {
                self.is_playing = false;
                self.reloader.choices.use_input(path.into());
            }
        }
    }
}
