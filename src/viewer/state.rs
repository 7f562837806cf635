//! All that the user can see and change.

use super::reloader::Reloader;
use super::timings::Timings;
use crate::param::Value;
use crate::settings::KEY;
use crate::shader::Style;
use anyhow::Result;

pub struct State {
    pub reloader: Reloader,
    /// For each variant.
    pub timings: [Timings; 2],
    /// Whether frames are drawn, and so timed, even when nothing changes.
    pub is_timing: bool,
    pub is_playing: bool,
    pub is_closing: bool,
    pub shows_panel: bool,
    pub shows_keys: bool,
    /// Whether, in the split view, edits go to the second variant.
    pub edits_second: bool,
    /// Where the split view divides, from 0 at the picture's left to 1 at its right.
    pub divider: f32,
    /// How the last save or copy went.
    pub status: Option<Result<String, String>>,
}

impl State {
    pub fn new(reloader: Reloader) -> Self {
        Self {
            reloader,
            timings: Default::default(),
            is_timing: true,
            is_playing: false,
            is_closing: false,
            shows_panel: true,
            shows_keys: false,
            edits_second: false,
            divider: 0.5,
            status: None,
        }
    }

    pub fn variants(&self) -> usize {
        self.reloader.shown.looks.len()
    }

    /// The variant that is edited and saved.
    pub fn variant(&self) -> usize {
        usize::from(self.edits_second && self.variants() > 1)
    }

    /// The variant that an edit to a key goes to. Both draw the first one's scene.
    pub fn variant_for(&self, key: &str) -> usize {
        if key == KEY.scene { 0 } else { self.variant() }
    }

    pub fn set(&mut self, key: &str, value: impl ToString) {
        let (variant, value) = (self.variant_for(key), value.to_string());
        // A file is compiled off this thread, and reports its own errors.
        if key == KEY.style
            && !Style::is_file(&value)
            && let Ok(style) = Style::load(&value)
        {
            self.reloader.choices.make_way_for(variant, &style);
        }
        self.reloader.choices.set(variant, key, value);
    }

    /// Says in the window and on the terminal how something went.
    pub fn report(&mut self, outcome: Result<String>) {
        let outcome = outcome.map_err(|error| format!("error: {error:#}"));
        let (Ok(text) | Err(text)) = &outcome;
        (self.reloader.note)(text);
        self.status = Some(outcome);
    }

    /// Moves a playing animation on, around its loop.
    pub fn advance(&mut self, seconds: f32) {
        if self.is_playing {
            let look = self.reloader.look(0);
            self.is_playing = look.duration() > 0.0;
            if self.is_playing {
                self.reloader
                    .choices
                    .set_live(KEY.time, Value::Float((look.params.animation.time + seconds) % look.duration()));
            }
        }
    }

    /// What is shown, for the title bar.
    pub fn title(&self) -> String {
        let Reloader { shown, error, .. } = &self.reloader;
        let styles: Vec<&str> = shown.settings.iter().map(|settings| file_name(&settings.base.style.name)).collect();
        let [width, height] = shown.job.viewport.size;
        let state = match error {
            _ if self.reloader.is_building() => " (building)",
            Some(_) => " (error)",
            None => "",
        };
        format!("inkpass - {} - {} - {width}x{height}{state}", file_name(&shown.info.name), styles.join(" vs "))
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(std::path::is_separator).next().unwrap_or(path)
}
