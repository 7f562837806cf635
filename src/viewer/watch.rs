//! Notices when files are saved. It watches their folders, since many editors save by renaming a new file into place.

use crate::files::folder_of;
use anyhow::{Context, Result};
use notify_debouncer_mini::notify::{RecommendedWatcher, RecursiveMode};
use notify_debouncer_mini::{DebounceEventResult, DebouncedEventBatch, DebouncedEventKind, Debouncer, new_debouncer};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// One save is several events, and the file may be half written until they stop.
const QUIET: Duration = Duration::from_millis(50);

pub struct Watch {
    debouncer: Debouncer<RecommendedWatcher>,
    events: Receiver<DebounceEventResult>,
    files: BTreeSet<PathBuf>,
}

fn folders(files: &BTreeSet<PathBuf>) -> BTreeSet<&Path> {
    files.iter().map(|file| folder_of(file)).collect()
}

impl Watch {
    pub fn new() -> Result<Self> {
        let (sender, events) = channel();
        let debouncer = new_debouncer(QUIET, sender).context("cannot watch files for changes")?;
        Ok(Self { debouncer, events, files: BTreeSet::new() })
    }

    /// Watches these files and no others.
    pub fn follow(&mut self, files: impl Iterator<Item = PathBuf>) -> Result<()> {
        // Both where the name is and where it leads, which differ for a link; and the file may be missing for now.
        let places = |file: PathBuf| {
            let named = folder_of(&file).canonicalize().ok().zip(file.file_name()).map(|(at, name)| at.join(name));
            [named, file.canonicalize().ok()]
        };
        let before = std::mem::replace(&mut self.files, files.flat_map(places).flatten().collect());
        let (old, new) = (folders(&before), folders(&self.files));
        for folder in old.difference(&new) {
            // A folder that was deleted is no longer watched anyway.
            let _ = self.debouncer.watcher().unwatch(folder);
        }
        new.difference(&old).try_for_each(|folder| {
            let watching = self.debouncer.watcher().watch(folder, RecursiveMode::NonRecursive);
            watching.with_context(|| format!("cannot watch {} for changes", folder.display()))
        })
    }

    /// True once for each save. With `neighbours`, any file in the same folders counts.
    pub fn has_changed(&mut self, neighbours: bool) -> bool {
        let is_change = |batch: &DebouncedEventBatch| match batch {
            DebouncedEventBatch::Events(events) => {
                let mut finished = events.iter().filter(|event| event.kind == DebouncedEventKind::Any);
                finished.any(|event| neighbours || self.files.contains(&event.path))
            }
            // Events were lost, so anything may have changed.
            _ => true,
        };
        self.events.try_iter().flatten().filter(is_change).count() > 0
    }
}
