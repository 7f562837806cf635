//! Writes an export without harming what else is in its folder.

use crate::files::{check_writable, read_limited, read_text, sha256, write_whole};
use anyhow::{Context, Result, ensure};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Contents, by name.
pub type Files = BTreeMap<String, Vec<u8>>;

const RECORD: &str = ".inkpass-export";
const HEADING: &str = "# The files that inkpass export wrote here, and so may replace.";
const MAX_FILE_BYTES: u64 = 256 << 20;

fn entry(name: &str, bytes: &[u8]) -> String {
    format!("{}  {name}", sha256(bytes))
}

fn read_record(path: &Path) -> Result<BTreeSet<String>> {
    let Ok(facts) = fs::symlink_metadata(path) else { return Ok(BTreeSet::new()) };
    let text = if facts.is_file() { read_text(path)? } else { String::new() };
    let entries = text.strip_prefix(HEADING).with_context(|| format!("no export wrote {}", path.display()))?;
    Ok(entries.trim().lines().map(String::from).collect())
}

pub fn write(folder: &Path, files: &Files) -> Result<()> {
    let mut record = read_record(&folder.join(RECORD))?;
    let is_in_the_way = |name: &&str| {
        let path = folder.join(name);
        let is_ours = || read_limited(&path, MAX_FILE_BYTES).is_ok_and(|bytes| record.contains(&entry(name, &bytes)));
        fs::symlink_metadata(&path).is_ok_and(|facts| !facts.is_file() || !is_ours())
    };
    let in_the_way: Vec<&str> = files.keys().map(String::as_str).filter(is_in_the_way).collect();
    ensure!(
        in_the_way.is_empty(),
        "will not overwrite {} in {}: not written by an export, or edited since; move that away or choose another folder",
        in_the_way.join(", "),
        folder.display()
    );

    files.keys().try_for_each(|name| check_writable(&folder.join(name)))?;
    // The record goes first and keeps its old entries, so that an interrupted export can be run again.
    record.extend(files.iter().map(|(name, bytes)| entry(name, bytes)));
    let text = record.iter().fold(format!("{HEADING}\n"), |text, entry| text + entry + "\n");
    write_whole(&folder.join(RECORD), text.as_bytes())?;
    files.iter().try_for_each(|(name, bytes)| write_whole(&folder.join(name), bytes))
}
