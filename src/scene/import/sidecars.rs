//! The files that a model refers to: buffers, material libraries and textures. Their names are matched as bytes.

use crate::files::read_limited;
use crate::scene::limits;
use anyhow::{Context, Result, ensure};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Where artists keep a model's textures.
const USUAL_FOLDERS: [&[u8]; 5] = [b"textures", b"texture", b"tex", b"images", b"maps"];

#[derive(Default)]
struct Known {
    paths: BTreeSet<PathBuf>,
    stand_ins: BTreeSet<String>,
    /// Each folder's entries, by their names in lower case.
    folders: HashMap<PathBuf, HashMap<Vec<u8>, PathBuf>>,
}

/// Finds and reads such files, and remembers them so that no output replaces one. Clones share the list.
#[derive(Clone, Default)]
pub struct Sidecars(Arc<Mutex<Known>>);

impl Known {
    fn ignoring_case(&mut self, folder: &Path, names: &[&[u8]]) -> Option<PathBuf> {
        names.iter().try_fold(folder.to_path_buf(), |path, name| match *name {
            b"." => Some(path),
            b".." => Some(path.join("..")),
            _ => {
                let entries = self.folders.entry(path).or_insert_with_key(|path| {
                    let entries = path.read_dir().into_iter().flatten().flatten();
                    entries.map(|it| (it.file_name().as_encoded_bytes().to_ascii_lowercase(), it.path())).collect()
                });
                entries.get(&name.to_ascii_lowercase()).cloned()
            }
        })
    }

    /// The file, and whether it only stands in for the one that is named.
    fn find(&mut self, folder: &Path, written: &[u8]) -> Result<(PathBuf, bool)> {
        let text = String::from_utf8_lossy(written).replace('\\', "/");
        let names: Vec<&[u8]> = written.split(|byte| b"/\\".contains(byte)).filter(|name| !name.is_empty()).collect();
        // Even asking whether a network path exists would reach the network.
        let is_local = !text.contains("://") && !text.starts_with("//");
        let exact = Some(folder.join(&text)).filter(|path| is_local && path.exists());
        let exact = exact.or_else(|| self.ignoring_case(folder, &names)).map(|path| (path, false));
        let last = names.last().copied().unwrap_or_default();
        let shorter = (1..names.len()).map(|start| names[start..].to_vec());
        let mut others = shorter.chain(USUAL_FOLDERS.map(|usual| vec![usual, last]));
        let found = exact
            .or_else(|| others.find_map(|it| Some((self.ignoring_case(folder, &it).filter(|it| it.is_file())?, true))));
        let found = found.context(if is_local {
            "there is no such file"
        } else {
            "it is on a network, and only local files are read"
        })?;
        self.paths.insert(found.0.clone());
        Ok(found)
    }
}

impl Sidecars {
    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Finds a file, however the machine that saved the model spelled its path.
    pub fn find(&self, folder: &Path, written: &[u8]) -> Result<PathBuf> {
        let mut known = self.known();
        let (path, stands_in) = known.find(folder, written)?;
        if stands_in {
            known.stand_ins.insert(format!("{} stands in for {}", path.display(), String::from_utf8_lossy(written)));
        }
        Ok(path)
    }

    /// Remembers a file that belongs to the model but is not drawn, such as a roughness map.
    pub fn mention(&self, folder: &Path, written: &[u8]) {
        // One that is missing cannot be lost.
        let _ = self.known().find(folder, written);
    }

    pub fn read_found(path: &Path) -> Result<Vec<u8>> {
        let bytes = read_limited(path, limits::FILE_BYTES)?;
        refuse_lfs_pointer(&bytes)?;
        Ok(bytes)
    }

    /// The files, and a note for each that stands in for a missing one.
    pub fn finish(self) -> (BTreeSet<PathBuf>, BTreeSet<String>) {
        let Known { paths, stand_ins, .. } = std::mem::take(&mut *self.known());
        (paths, stand_ins)
    }
}

pub fn refuse_lfs_pointer(bytes: &[u8]) -> Result<()> {
    let is_pointer = bytes.starts_with(b"version https://git-lfs");
    ensure!(!is_pointer, "it is a Git LFS pointer, not the file itself; run 'git lfs pull'");
    Ok(())
}
