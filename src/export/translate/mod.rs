//! GLSL functions in another shading language, with their names, constants, loops and comments as they were written.
//!
//! shaderc preprocesses and `glsl-lang` parses. The text has compiled already, so nothing here checks it: types are
//! worked out only to write what GLSL leaves implicit. A declaration is written when it is first used, which leaves
//! out all that is not, and puts each after what it needs.

mod builtins;
mod calls;
mod constructors;
mod control_flow;
mod declarations;
mod expressions;
mod layout;
mod names;
mod operators;
mod source;
mod statements;
mod types;
mod verify;

use crate::shader::compile::{Includer, Source};
use anyhow::Result;
use declarations::Item;
use glsl_lang::ast::NodeSpan;
use layout::Line;
use names::Locals;
use source::Unit;
use std::collections::HashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Glsl,
    Essl,
    Hlsl,
    Wgsl,
    Godot,
    /// GLSL in one of mpv's user shaders.
    Hook,
}

impl Language {
    fn name(self) -> &'static str {
        match self {
            Self::Glsl => "GLSL",
            Self::Essl => "GLSL ES 3.00",
            Self::Hlsl => "HLSL",
            Self::Wgsl => "WGSL",
            Self::Godot => "Godot's shading language",
            Self::Hook => "a hook's GLSL",
        }
    }
}

/// A struct, constant or function.
pub struct Declaration {
    /// Its name in the source.
    pub source_name: String,
    /// With its comment, and a function's signature.
    head: Vec<Line>,
    /// A function's statements.
    body: Option<Vec<Line>>,
}

pub struct Translation {
    pub declarations: Vec<Declaration>,
    language: Language,
    unit: Unit,
}

impl Translation {
    /// Translates the first declaration of each of `roots`, and all that they use. Every name starts with `prefix`.
    pub fn new(source: &Source, find: Includer<'_>, language: Language, prefix: &str, roots: &[&str]) -> Result<Self> {
        let (unit, tree) = Unit::parse(source, find)?;
        let mut writer = Writer {
            unit: &unit,
            language,
            prefix,
            items: declarations::items(&tree),
            taken: HashSet::new(),
            written: Vec::new(),
            resets: Vec::new(),
            body: Body::default(),
        };
        writer.write_roots(roots)?;
        Ok(Self { declarations: writer.written, language, unit })
    }

    /// The `#extension` lines, which only GLSL can use.
    pub fn extensions(&self) -> &[String] {
        &self.unit.extensions
    }
}

type Span = Option<NodeSpan>;

struct Writer<'a> {
    unit: &'a Unit,
    language: Language,
    prefix: &'a str,
    items: Vec<Item<'a>>,
    /// The top-level names that have been given out.
    taken: HashSet<String>,
    written: Vec<Declaration>,
    /// The statements that give global variables their first values.
    resets: Vec<Line>,
    body: Body,
}

/// The declaration that is being written.
#[derive(Default)]
struct Body {
    lines: Vec<Line>,
    locals: Locals,
    /// Where in the source its present statement is.
    at: Span,
    /// `None` outside a function.
    returns: Option<types::Type>,
    takes_derivatives: bool,
    /// Whether it discards, or writes to a global variable.
    has_side_effects: bool,
}

impl Writer<'_> {
    fn emit(&mut self, code: impl Into<String>) {
        self.body.lines.push(Line { code: code.into(), at: self.body.at, ..Line::default() });
    }

    /// Runs `write`, and returns the lines that it would have emitted.
    fn aside<T>(&mut self, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<(Vec<Line>, T)> {
        let start = self.body.lines.len();
        let result = write(self)?;
        Ok((self.body.lines.split_off(start), result))
    }

    fn emit_indented(&mut self, lines: Vec<Line>) {
        self.body.lines.extend(lines.into_iter().map(|line| Line { depth: line.depth + 1, ..line }));
    }

    fn refusal(&self, at: Span, reason: &str) -> anyhow::Error {
        self.unit.error(at.or(self.body.at), reason)
    }

    fn lacks(&self, at: Span, what: &str) -> anyhow::Error {
        self.refusal(at, &format!("{} has no {what}", self.language.name()))
    }
}
