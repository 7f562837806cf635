//! A shader and its includes as one text, comments and all.

use crate::shader::compile::Source;
use crate::shader::{embedded, find_include};
use regex_lite::{Captures, Regex};
use std::collections::HashSet;
use std::sync::LazyLock;

/// Comments match too, so that an include within one is passed over.
static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?ms)/\*.*?\*/|//[^\n]*|^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]"#).expect("it is valid")
});
static GUARD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)\A(?:\s|//[^\n]*\n)*#ifndef (\w+)\s+#define (\w+)[ \t]*\n(.*)#endif[^\n]*\s*\z")
        .expect("it is valid")
});

/// Remembers the guarded files that it has written out, and writes each once.
#[derive(Default)]
pub struct Flattener {
    guards: HashSet<String>,
    open: Vec<String>,
}

impl Flattener {
    /// The library files that a style has without asking, because the main pass includes them.
    pub fn prelude(&mut self) -> String {
        let pass = embedded::source("passes/shading.glsl").expect("the build script embeds it");
        let library_file = |found: Captures<'_>| embedded::source(&format!("lib/{}", found.get(1)?.as_str()));
        INCLUDE.captures_iter(&pass.text).filter_map(library_file).map(|file| self.flatten(&file)).collect()
    }

    pub fn flatten(&mut self, source: &Source) -> String {
        let text = source.text.replace("\r\n", "\n");
        let guard = GUARD.captures(&text).filter(|guard| guard[1] == guard[2] && is_balanced(&guard[3]));
        let is_repeat = guard.as_ref().is_some_and(|guard| !self.guards.insert(guard[1].into()));
        if is_repeat || self.open.contains(&source.name) {
            return String::new();
        }
        self.open.push(source.name.clone());
        let body = guard.as_ref().map_or(text.as_str(), |guard| &guard[3]);
        let flat = INCLUDE.replace_all(body, |found: &Captures<'_>| match found.get(1) {
            // The style has compiled, so an include that is missing is in a branch that is never taken.
            Some(name) => find_include(name.as_str(), &source.name).map(|it| self.flatten(&it)).unwrap_or_default(),
            None if found[0].starts_with("//!") => String::new(),
            None => found[0].into(),
        });
        self.open.pop();
        format!("{flat}\n")
    }
}

/// Whether no `#endif` closes a condition from outside, which would make the first line no guard.
fn is_balanced(body: &str) -> bool {
    let step = |depth: u32, line: &str| match line.trim_start() {
        line if line.starts_with("#if") => Some(depth + 1),
        line if line.starts_with("#endif") => depth.checked_sub(1),
        _ => Some(depth),
    };
    body.lines().try_fold(0, step).is_some()
}
