//! The GLSL and SPIR-V that the build script put in the binary.

use super::compile::{Mode, Source, compile};
use anyhow::Result;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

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

/// Modules that are compiled when first asked for, by name.
#[derive(Debug, Default)]
pub struct Variants(Mutex<HashMap<String, Arc<[u32]>>>);

impl Variants {
    pub fn get_or_compile(&self, name: &str, compile: impl FnOnce() -> Result<Vec<u32>>) -> Result<Arc<[u32]>> {
        let mut modules = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !modules.contains_key(name) {
            modules.insert(name.into(), compile()?.into());
        }
        Ok(modules[name].clone())
    }
}

/// A file in `glsl/passes`.
pub fn entry(name: &str) -> Source {
    source(&format!("passes/{name}")).expect("the build script embeds it")
}

/// Such a file with these macros defined, and a name for it. Only the one with none is compiled ahead.
pub fn variant(file: &str, defines: &[&str]) -> Result<(String, Arc<[u32]>)> {
    static VARIANTS: LazyLock<Variants> = LazyLock::new(Variants::default);
    let name = [&[file], defines].concat().join(" ");
    let compile = || compile(&entry(file).with_defines(defines), &|name, _| include(name), Mode::Optimized);
    let words = if defines.is_empty() { module(file) } else { VARIANTS.get_or_compile(&name, compile)? };
    Ok((name, words))
}

/// The names of the built-in styles.
pub fn style_names() -> impl Iterator<Item = &'static str> {
    SOURCES.iter().filter_map(|(path, _)| path.strip_prefix("glsl/styles/")?.strip_suffix(".glsl"))
}
