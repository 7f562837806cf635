//! Notices when files are saved. It watches their folders, since many editors save by renaming a new file into place.

use crate::files::folder_of;
use anyhow::{Context, Result};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// One save is several events, and the file may be half written until they stop.
const QUIET: Duration = Duration::from_millis(50);

pub struct Watch {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<notify::Event>>,
    files: BTreeSet<PathBuf>,
    last_change: Option<Instant>,
}

fn folders(files: &BTreeSet<PathBuf>) -> BTreeSet<&Path> {
    files.iter().map(|file| folder_of(file)).collect()
}

impl Watch {
    pub fn new() -> Result<Self> {
        let (sender, events) = channel();
        let watcher = notify::recommended_watcher(sender).context("cannot watch files for changes")?;
        Ok(Self { watcher, events, files: BTreeSet::new(), last_change: None })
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
            let _ = self.watcher.unwatch(folder);
        }
        new.difference(&old).try_for_each(|folder| {
            let watching = self.watcher.watch(folder, RecursiveMode::NonRecursive);
            watching.with_context(|| format!("cannot watch {} for changes", folder.display()))
        })
    }

    /// True once for each save. With `neighbours`, any file in the same folders counts.
    pub fn has_changed(&mut self, neighbours: bool) -> bool {
        for event in self.events.try_iter().flatten().filter(|event| !event.kind.is_access()) {
            if neighbours || event.need_rescan() || event.paths.iter().any(|path| self.files.contains(path)) {
                self.last_change = Some(Instant::now());
            }
        }
        self.last_change.take_if(|at| at.elapsed() >= QUIET).is_some()
    }
}
