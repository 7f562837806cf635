//! A style, built in or from a user's file.

use super::compile::{Mode, Source, compile_style};
use super::embedded::{self, Variants, entry};
use super::header::Header;
use super::reflect;
use super::user_files::{find_include, spirv_in};
use crate::error::Error;
use crate::files::{nearest, path_beside, read_text};
use crate::param::{Kind, Param, Value};
use anyhow::{Result, bail, ensure};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

const MAIN_ENTRY: &str = "main.frag";

/// By the name that was asked for, and the file that asked.
type Includes = HashMap<(String, String), Source>;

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
    /// Whether it discards or writes depth itself, so that a depth-only pass cannot stand in for it.
    pub alters_depth: bool,
    /// As they were when it was loaded, so that all of its modules are of one version.
    includes: Includes,
    modules: Variants,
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
        let (files, includes, modules) = Default::default();
        Ok(Self { name, header, files, source, alters_depth: false, includes, modules })
    }

    fn compile(path: &str) -> Result<Self> {
        let is_whole = || Error::in_shader(path, format!("it is a whole shader, not a style; use --set post={path}"));
        ensure!(spirv_in(path)?.is_none(), is_whole());
        let source = Source { name: path.into(), text: without_continued_headers(&read_text(Path::new(path))?) };
        let mut header = Header::parse(path, &source.text, &SHARED)?;
        for texture in header.params.iter_mut().filter(|param| param.kind == Kind::Texture) {
            texture.default = Value::Text(path_beside(path, &texture.default.to_string()));
        }
        let has_main = source.text.contains("void main");
        let style =
            Self::from_source(source, header).map_err(|error| if has_main { is_whole().into() } else { error })?;
        style.refuse_own_bindings()?;
        Ok(style)
    }

    /// Compiles a style's text into the main pass.
    pub(crate) fn from_source(source: Source, header: Header) -> Result<Self> {
        let includes = RefCell::new(Includes::new());
        let includer = |name: &str, asker: &str| {
            let found = find_include(name, asker)?;
            includes.borrow_mut().insert((name.into(), asker.into()), found.clone());
            Some(found)
        };
        let modules = Variants::default();
        let spirv = modules.get_or_compile(MAIN_ENTRY, || {
            compile_style(&entry(MAIN_ENTRY), &source, &header, &includer, Mode::Optimized)
        })?;
        let includes = includes.into_inner();
        let own = includes.values().filter(|it| !is_embedded(it)).chain([&source]).map(|it| PathBuf::from(&it.name));
        Ok(Self {
            name: source.name.clone(),
            files: own.collect::<BTreeSet<_>>().into_iter().collect(),
            alters_depth: reflect::alters_depth(&reflect::parse(&spirv)?),
            modules,
            header,
            source,
            includes,
        })
    }

    /// One of the fragment shaders in `glsl/passes` around this style, with these macros defined, and a name for it.
    pub(crate) fn module(&self, entry_name: &str, defines: &[&str]) -> Result<(String, Arc<[u32]>)> {
        let variant = [&[entry_name], defines].concat().join(" ");
        let full_name = format!("{} {variant}", self.name);
        let words = if self.files.is_empty() && defines.is_empty() {
            embedded::module(&full_name)
        } else {
            self.modules.get_or_compile(&variant, || {
                self.compile_into(entry(entry_name).with_defines(defines), Mode::Optimized)
            })?
        };
        Ok((if variant == MAIN_ENTRY { self.name.clone() } else { full_name }, words))
    }

    /// Whether its own files have this text anywhere in them.
    pub(crate) fn mentions(&self, text: &str) -> bool {
        self.includes.values().filter(|it| !is_embedded(it)).chain([&self.source]).any(|it| it.text.contains(text))
    }

    /// An include as it was when the style was loaded.
    pub(crate) fn include(&self, name: &str, asker: &str) -> Option<Source> {
        self.includes.get(&(name.into(), asker.into())).cloned().or_else(|| embedded::include(name))
    }

    fn compile_into(&self, entry: Source, mode: Mode) -> Result<Vec<u32>> {
        compile_style(&entry, &self.source, &self.header, &|name, asker| self.include(name, asker), mode)
    }

    /// Nothing would be bound to them, which a driver may answer with a crash.
    fn refuse_own_bindings(&self) -> Result<()> {
        let variables = |style: &Self, only_used: bool| {
            anyhow::Ok(reflect::interface_variables(
                &reflect::parse(&style.compile_into(entry(MAIN_ENTRY), Mode::Readable)?)?,
                only_used,
            ))
        };
        let own = Vec::from_iter(&variables(self, true)? - &variables(&Self::load("unlit")?, false)?);
        let Some(first) = own.first() else { return Ok(()) };
        let declares = |line: &str| {
            let code = line.split("//").next().unwrap_or_default();
            code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == first)
        };
        let line = (1..).zip(self.source.text.lines()).find_map(|(number, line)| declares(line).then_some(number));
        let message = format!(
            "{}{}: a style cannot declare its own sampler, buffer, input or output, and this one has '{}'; \
             declare '//! param texture NAME = FILE' or another parameter",
            self.name,
            line.map(|line| format!(":{line}")).unwrap_or_default(),
            own.join("', '")
        );
        Err(Error::Shader { file: self.name.clone().into(), line, message }.into())
    }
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
