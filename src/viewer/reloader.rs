//! Keeps what is shown in step with what is asked for, and holds on to the last good picture when that fails.

use super::Launch;
use super::build::{Job, Load, Shown, Viewport};
use super::choices::{Choices, checked, is_live};
use super::watch::Watch;
use crate::error::Error;
use crate::gpu::Gpu;
use crate::param::{Param, Value};
use crate::render::{Look, ViewParams};
use crate::settings::{KEY, Settings, common_params};
use crate::shader::Style;
use anyhow::{Result, anyhow};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

/// What to show from now on, and why it is not what was asked for.
type Outcome = (Shown, Option<anyhow::Error>);

pub struct Reloader {
    pub choices: Choices,
    pub shown: Shown,
    pub error: Option<String>,
    blamed_file: Option<PathBuf>,
    /// Every style file that has been shown, so that the user can go back to it.
    pub style_files: BTreeSet<String>,
    pub note: fn(&str),
    /// The last job that was started.
    asked: Job,
    revision: u32,
    /// One at a time, so that a dragged slider leaves no queue of stale work behind it.
    building: Option<JoinHandle<Outcome>>,
    watch: Watch,
    load: Load,
}

impl Reloader {
    /// The first build has no picture to fall back on, so its failure is the caller's.
    pub fn new(gpu: &Gpu, launch: &Launch, viewport: Viewport) -> Result<Self> {
        let Launch { load, note, .. } = *launch;
        let asked = Job { choices: launch.choices.clone(), viewport, revision: 0, is_tuning: false };
        let shown = asked.clone().build(gpu, load, None)?;
        let (choices, watch) = (asked.choices.clone(), Watch::new()?);
        let mut reloader = Self {
            choices,
            shown,
            error: None,
            blamed_file: None,
            style_files: BTreeSet::new(),
            note,
            asked,
            revision: 0,
            building: None,
            watch,
            load,
        };
        reloader.print_notes();
        reloader.track_files();
        Ok(reloader)
    }

    pub fn is_building(&self) -> bool {
        self.building.is_some()
    }

    pub fn notes(&self) -> impl Iterator<Item = &String> {
        self.shown.gpu_scene.scene.notes.iter().chain(self.shown.looks[0].notes())
    }

    fn print_notes(&self) {
        self.notes().for_each(|text| (self.note)(&format!("note: {text}")));
    }

    /// Reads the preset and the shaders again.
    pub fn reload(&mut self) {
        self.revision += 1;
    }

    /// Takes in saved files and a finished build. True if there was either.
    pub fn poll(&mut self) -> Result<bool> {
        // What mends an error may be a file that does not exist yet.
        let was_saved = self.watch.has_changed(self.error.is_some());
        if was_saved {
            self.reload();
        }
        let Some(build) = self.building.take_if(|build| build.is_finished()) else { return Ok(was_saved) };
        let (shown, error) = build.join().map_err(|_| anyhow!("the thread that builds pipelines crashed"))?;
        self.blamed_file = match error.as_ref().and_then(anyhow::Error::downcast_ref) {
            Some(Error::Shader { file, .. }) => Some(file.clone()),
            _ => None,
        };
        let error = error.map(|error| format!("{error:#}"));
        if let Some(error) = error.as_ref().filter(|_| error != self.error) {
            (self.note)(&format!("error: {error}"));
        }
        let is_new_scene = !Arc::ptr_eq(&shown.gpu_scene, &self.shown.gpu_scene);
        (self.shown, self.error) = (shown, error);
        if is_new_scene {
            self.print_notes();
        }
        if self.asked.choices.drops != self.shown.job.choices.drops && self.choices.drops == self.asked.choices.drops {
            // An input that failed to open is given up, or every later edit would fail with it.
            self.choices = self.shown.job.choices.clone();
            self.asked = self.shown.job.clone();
        }
        self.track_files();
        Ok(true)
    }

    /// Starts a build if anything has changed. During a drag or playback, the camera, light and time alone do not.
    pub fn request(&mut self, viewport: Viewport, is_dragging: bool, is_playing: bool) {
        let is_tuning = is_dragging && (self.asked.is_tuning || self.choices.differs_in_params(&self.asked.choices));
        let job = Job { choices: self.choices.clone(), viewport, revision: self.revision, is_tuning };
        let only_moved = Job { choices: self.asked.choices.with_view_of(&job.choices), ..self.asked.clone() };
        if self.is_building() || job == self.asked || ((is_dragging || is_playing) && job == only_moved) {
            return;
        }
        self.asked = job.clone();
        let (last, load) = (self.shown.clone(), self.load);
        self.building = Some(std::thread::spawn(move || {
            let build = |job: Job| job.build(&last.gpu_scene.gpu, load, Some(&last));
            match build(job) {
                Ok(shown) => (shown, None),
                // The last good picture still follows the window's size.
                Err(error) => {
                    let refitted = build(Job { viewport, ..last.job.clone() });
                    (refitted.unwrap_or(last), Some(error))
                }
            }
        }));
    }

    fn track_files(&mut self) {
        let in_use = self.shown.settings.iter().map(|settings| settings.base.style.name.clone());
        self.style_files.extend(in_use.filter(|name| Style::is_file(name)));

        let keys = [0, 1].into_iter().flat_map(|variant| self.choices.keys_of(variant));
        let shaders = keys.filter(|(key, _)| key == KEY.style || key == KEY.post).map(|(_, name)| name.to_string());
        let named = shaders.chain(self.choices.preset.clone());
        // A failed compilation lists no includes, only the file at fault.
        let blamed = self.blamed_file.clone().filter(|path| path.is_file());
        let compiled = self.shown.settings.iter().flat_map(Settings::shader_files).cloned();
        let files = named.filter(|name| Style::is_file(name)).map(PathBuf::from).chain(blamed).chain(compiled);
        if let Err(error) = self.watch.follow(files) {
            (self.note)(&format!("note: {error:#}; press R to reload"));
        }
    }

    /// The choices behind the picture as it is now.
    pub fn shown_choices(&self) -> Choices {
        self.shown.job.choices.with_view_of(&self.choices)
    }

    /// All that decides a variant's picture as it is now.
    pub fn shown_settings(&self, variant: usize) -> Settings {
        let (mut settings, keys) =
            (self.shown.looks[variant].settings().clone(), self.shown_choices().keys_of(variant));
        for param in common_params().iter().filter(|param| is_live(&param.name)) {
            if let Some(value) = keys.get(&param.name).and_then(|value| checked(param, value)) {
                settings.base.replace(&param.name, value);
            }
        }
        settings
    }

    /// A variant's look, with the newest camera, light and time.
    pub fn look(&self, variant: usize) -> Look {
        let mut look = self.shown.looks[variant].clone();
        // A view that cannot be is reported by the build that follows.
        look.params = ViewParams::new(&self.shown_settings(variant).base.common, &self.shown.gpu_scene.scene)
            .unwrap_or(look.params);
        look
    }

    /// The value that a variant is asked to have, which may be ahead of its picture.
    pub fn value(&self, variant: usize, param: &Param) -> Value {
        let typed = self.choices.keys_of(variant).get(&param.name).and_then(|value| checked(param, value));
        typed.unwrap_or_else(|| self.shown.settings[variant].base.values.get(&param.name).clone())
    }
}

impl Drop for Reloader {
    fn drop(&mut self) {
        // The build holds the device, which must be free to close.
        drop(self.building.take().map(JoinHandle::join));
    }
}
