//! The files that a model refers to: buffers, material libraries and textures.

use crate::files::read_limited;
use crate::scene::limits;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

/// Finds and reads such files, and remembers them so that no output replaces one. Clones share the list.
#[derive(Clone, Default)]
pub struct Sidecars(Arc<Mutex<BTreeSet<PathBuf>>>);

impl Sidecars {
    /// Finds a file, however the machine that saved the model spelled its path.
    pub fn find(&self, folder: &Path, written: &str) -> Result<PathBuf> {
        let written = written.replace('\\', "/");
        let is_local = !written.contains("://") && !written.starts_with("//");
        ensure!(is_local, "it is on a network, and only local files are read");
        let name = written.rsplit('/').next().unwrap_or_default();
        let found = Some(folder.join(&written)).filter(|path| path.exists());
        let found = found.or_else(|| ignoring_case(folder, &written)).or_else(|| ignoring_case(folder, name));
        let found = found.context("there is no such file")?;
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(found.clone());
        Ok(found)
    }

    /// Remembers a file that belongs to the model but is not drawn, such as a roughness map.
    pub fn mention(&self, folder: &Path, written: &str) {
        // One that is missing cannot be lost.
        let _ = self.find(folder, written);
    }

    pub fn read(&self, folder: &Path, written: &str) -> Result<Vec<u8>> {
        let bytes = read_limited(&self.find(folder, written)?, limits::FILE_BYTES)?;
        refuse_lfs_pointer(&bytes)?;
        Ok(bytes)
    }

    pub fn into_paths(self) -> BTreeSet<PathBuf> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

pub fn refuse_lfs_pointer(bytes: &[u8]) -> Result<()> {
    let is_pointer = bytes.starts_with(b"version https://git-lfs");
    ensure!(!is_pointer, "it is a Git LFS pointer, not the file itself; run 'git lfs pull'");
    Ok(())
}

fn ignoring_case(folder: &Path, written: &str) -> Option<PathBuf> {
    written.split('/').try_fold(folder.to_path_buf(), |path, name| match name {
        "." | ".." => Some(path.join(name)),
        _ => path
            .read_dir()
            .ok()?
            .flatten()
            .find(|entry| entry.file_name().eq_ignore_ascii_case(name))
            .map(|entry| entry.path()),
    })
}
