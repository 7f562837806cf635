//! The GLSL and SPIR-V that the build script put in the binary.

use super::compile::Source;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

/// A file under `glsl/`, by its path there.
pub fn source(path: &str) -> Option<Source> {
    let name = format!("glsl/{path}");
    SOURCES.iter().find(|(known, _)| *known == name).map(|(_, text)| Source { name, text: (*text).into() })
}

/// An include from the library or the passes, with or without its folder.
pub fn include(name: &str) -> Option<Source> {
    ["lib/", "passes/", ""].iter().find_map(|folder| source(&format!("{folder}{name}")))
}

/// A compiled module: a file in `glsl/passes`, or one around a built-in style, as `cel main.frag`.
pub fn module(name: &str) -> Arc<[u32]> {
    static WORDS: LazyLock<HashMap<&str, Arc<[u32]>>> = LazyLock::new(|| {
        MODULES.iter().map(|(name, bytes)| (*name, bytemuck::pod_collect_to_vec(bytes).into())).collect()
    });
    WORDS[name].clone()
}

/// The names of the built-in styles.
pub fn style_names() -> impl Iterator<Item = &'static str> {
    SOURCES.iter().filter_map(|(path, _)| path.strip_prefix("glsl/styles/")?.strip_suffix(".glsl"))
}
