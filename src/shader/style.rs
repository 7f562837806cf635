//! A style, built in or from a user's file.

use super::compile::{Source, compile_style};
use super::header::Header;
use super::{embedded, reflect};
use crate::files::{nearest, read_text};
use crate::param::Param;
use anyhow::{Result, bail, ensure};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

static SHARED: LazyLock<Vec<Param>> = LazyLock::new(|| {
    let source = embedded::source("styles/shared.params").expect("the build script embeds it");
    Header::parse(&source.name, &source.text, &[]).expect("the build script has read it").params
});

/// One GLSL file that turns a lit surface point into a colour, compiled into the main pass.
#[derive(Debug)]
pub struct Style {
    /// A built-in style's name, or the path of the file.
    pub name: String,
    /// What its header declares.
    pub header: Header,
    /// The user's files that it was made from, includes too.
    pub files: Vec<PathBuf>,
    pub(crate) source: Source,
    pub(crate) spirv: Arc<[u32]>,
}

impl Style {
    /// The names of the built-in styles.
    pub fn built_in() -> impl Iterator<Item = &'static str> {
        embedded::style_names()
    }

    /// Whether a style's or preset's name means a file.
    pub fn is_file(name: &str) -> bool {
        name.contains(['.', '/', '\\'])
    }

    /// Finds a built-in style by name, or compiles a file.
    pub fn load(name: &str) -> Result<Self> {
        if Self::is_file(name) {
            return Self::compile(name);
        }
        let name = name.to_lowercase();
        let Some(source) = embedded::source(&format!("styles/{name}.glsl")) else {
            let names: Vec<&str> = Self::built_in().collect();
            bail!(
                "unknown style '{name}'{}; there are {}, or give a .glsl file",
                nearest(&name, &names),
                names.join(", ")
            );
        };
        let header = Header::parse(&source.name, &source.text, &SHARED)?;
        Ok(Self { spirv: embedded::module(&name), name, header, files: Vec::new(), source })
    }

    fn compile(path: &str) -> Result<Self> {
        let source = Source { name: path.into(), text: without_continued_headers(&read_text(Path::new(path))?) };
        let header = Header::parse(path, &source.text, &SHARED)?;
        let style = Self::from_source(source, header)?;
        style.refuse_own_bindings()?;
        Ok(style)
    }

    /// Compiles a style's text into the main pass.
    pub(crate) fn from_source(source: Source, header: Header) -> Result<Self> {
        let files = RefCell::new(BTreeSet::from([PathBuf::from(&source.name)]));
        let includer = |name: &str, asker: &str| {
            let found = find_include(name, asker)?;
            files.borrow_mut().extend((!is_embedded(&found)).then(|| found.name.clone().into()));
            Some(found)
        };
        let spirv = compile_style(&main_pass(), &source, &header, &includer, true)?.into();
        Ok(Self { name: source.name.clone(), header, files: files.into_inner().into_iter().collect(), source, spirv })
    }

    /// Nothing would be bound to them, which a driver may answer with a crash.
    fn refuse_own_bindings(&self) -> Result<()> {
        let variables = |style: &Self, only_used: bool| {
            let named = compile_style(&main_pass(), &style.source, &style.header, &find_include, false)?;
            anyhow::Ok(reflect::interface_variables(&reflect::parse(&named)?, only_used))
        };
        let own = &variables(self, true)? - &variables(&Self::load("unlit")?, false)?;
        ensure!(
            own.is_empty(),
            "{}: a style cannot declare its own sampler, buffer, input or output, and this one has '{}'; \
             use '//! param' for its values",
            self.name,
            Vec::from_iter(own).join("', '")
        );
        Ok(())
    }
}

fn main_pass() -> Source {
    embedded::source("passes/main.frag").expect("the build script embeds it")
}

/// To GLSL, a header line that ends in a backslash would turn the next line into a comment too.
fn without_continued_headers(text: &str) -> String {
    let is_end = |letter: char| letter == '\\' || letter.is_whitespace();
    let text = text.replace("\r\n", "\n");
    let lines = text.split(['\n', '\r']);
    Vec::from_iter(lines.map(|line| if line.trim().starts_with("//!") { line.trim_end_matches(is_end) } else { line }))
        .join("\n")
}

fn is_embedded(source: &Source) -> bool {
    source.name.strip_prefix("glsl/").and_then(embedded::source).as_ref() == Some(source)
}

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
