//! A style, built in or from a user's file.

use super::compile::{Source, compile_style};
use super::embedded;
use super::header::Header;
use crate::files::{nearest, read_text};
use crate::param::Param;
use anyhow::{Result, bail};
use std::cell::RefCell;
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
        let source = Source { name: path.into(), text: read_text(Path::new(path))? };
        let header = Header::parse(path, &source.text, &SHARED)?;
        let files = RefCell::new(vec![PathBuf::from(path)]);
        let includer = |name: &str, asker: &str| {
            let found = find_include(name, asker)?;
            if !is_embedded(&found) {
                files.borrow_mut().push(found.name.clone().into());
            }
            Some(found)
        };
        let entry = embedded::source("passes/main.frag").expect("the build script embeds it");
        let spirv = compile_style(&entry, &source, &header, &includer)?.into();
        Ok(Self { name: path.into(), header, files: files.into_inner(), source, spirv })
    }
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
