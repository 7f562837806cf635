//! Writing a file whole or not at all, and telling whether two paths lead to one file.

use anyhow::{Context, Result, ensure};
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};
use tempfile::NamedTempFile;

const MAX_LINKS: u32 = 40;

/// Equal for every spelling of a file, whether or not it exists yet.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FileId {
    #[cfg(unix)]
    Inode(u64, u64),
    Path(PathBuf),
}

impl FileId {
    pub fn of(path: &Path) -> Self {
        let path = resolve(path).unwrap_or_else(|_| path.into());
        #[cfg(unix)]
        if let Ok(facts) = fs::metadata(&path) {
            use std::os::unix::fs::MetadataExt;
            return Self::Inode(facts.dev(), facts.ino());
        }
        Self::Path(path)
    }
}

/// Like `canonicalize`, for a path whose file and folders need not exist.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    fn follow(path: &Path, links: u32) -> io::Result<PathBuf> {
        match path.canonicalize() {
            Err(error) if error.kind() == ErrorKind::NotFound && links < MAX_LINKS => {}
            found => return found,
        }
        let mut place = follow(path.parent().ok_or(ErrorKind::NotFound)?, links)?;
        match path.components().next_back() {
            Some(Component::ParentDir) => drop(place.pop()),
            name => match place.join(name.ok_or(ErrorKind::NotFound)?).read_link() {
                Ok(target) => return follow(&place.join(target), links + 1),
                Err(_) => place.extend(name),
            },
        }
        Ok(place)
    }
    follow(&std::path::absolute(path)?, 0)
}

/// A pipe or a device must be written to, never replaced.
fn is_stream(path: &Path) -> bool {
    // Where the shell has redirected one of these to a file, it looks like that file.
    ["/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|name| path.starts_with(name))
        || fs::metadata(path).is_ok_and(|facts| !facts.is_file() && !facts.is_dir())
}

/// Where a path leads, and the file that is there now if it may be replaced.
fn target(path: &Path) -> Result<(PathBuf, Option<Metadata>)> {
    let target = resolve(path)?;
    ensure!(!target.is_dir() && !path.to_string_lossy().ends_with(std::path::is_separator), "it is a folder");
    let earlier = fs::metadata(&target).ok();
    if let Some(facts) = &earlier {
        // Renaming over a file needs no right to write to it, so that right is tested here.
        ensure!(!facts.permissions().readonly(), "it is read-only");
        File::options().append(true).open(&target)?;
    }
    Ok((target, earlier))
}

fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(".inkpass").make_in(folder, |name| File::create_new(name))
}

/// Fails where [`write_whole`] would, and leaves nothing behind.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    let check = || -> Result<()> {
        if !is_stream(path) {
            let (target, _) = target(path)?;
            temporary_in(target.ancestors().skip(1).find(|folder| folder.exists()).context("it has no folder")?)?;
        }
        Ok(())
    };
    check().with_context(|| format!("cannot write {}", path.display()))
}

/// Writes under a temporary name and renames, so that a failure or Ctrl-C leaves any earlier file whole.
/// Makes the folder if need be, and keeps the earlier file's permissions.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> Result<()> {
        if is_stream(path) {
            return Ok(File::options().append(true).open(path)?.write_all(bytes)?);
        }
        let (target, earlier) = target(path)?;
        let folder = target.parent().context("it has no folder")?;
        fs::create_dir_all(folder)?;
        let mut file = temporary_in(folder)?;
        if let Some(earlier) = earlier {
            file.as_file().set_permissions(earlier.permissions())?;
        }
        file.write_all(bytes)?;
        file.persist(&target)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
