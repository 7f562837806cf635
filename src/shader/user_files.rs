//! Reading users' shaders and their includes.

use super::compile::Source;
use super::embedded;
use crate::files::{read_limited, read_text};
use anyhow::{Context, Result};
use rspirv::spirv::MAGIC_NUMBER;
use std::path::Path;

const MAX_BYTES: u64 = 64 << 20;

/// A user's file finds its neighbours first. The embedded files see only each other.
pub fn find_include(name: &str, asker: &str) -> Option<Source> {
    let name = name.replace('\\', "/");
    let beside = || {
        let path = Path::new(asker).parent()?.join(&name);
        Some(Source { text: read_text(&path).ok()?, name: path.to_string_lossy().into() })
    };
    let asker_is_embedded = asker.strip_prefix("glsl/").and_then(embedded::source).is_some();
    if asker_is_embedded { None } else { beside() }.or_else(|| embedded::include(&name))
}

/// The words of a file, if it is SPIR-V.
pub fn spirv_in(path: &str) -> Result<Option<Vec<u32>>> {
    let bytes = read_limited(Path::new(path), MAX_BYTES).with_context(|| format!("cannot read {path}"))?;
    Ok(bytes.starts_with(&MAGIC_NUMBER.to_ne_bytes()).then(|| bytemuck::pod_collect_to_vec(&bytes)))
}
