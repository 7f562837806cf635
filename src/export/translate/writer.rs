//! The state of a translation. Each kind of syntax adds its own methods, in its own file.

use super::code::Code;
use super::items::Item;
use super::language::Language;
use super::layout::{Declaration, Line, indented};
use super::source::{Span, Unit};
use super::types::Type;
use anyhow::Result;
use std::collections::HashSet;

pub struct Writer<'a> {
    pub unit: &'a Unit,
    pub language: Language,
    pub prefix: &'a str,
    pub items: Vec<Item<'a>>,
    /// The top-level names that have been given out.
    pub taken: HashSet<String>,
    pub written: Vec<Declaration>,
    /// The statements that give global variables their first values.
    pub resets: Vec<Line>,
    pub body: Body,
}

/// The declaration that is being written.
#[derive(Default)]
pub struct Body {
    pub lines: Vec<Line>,
    pub locals: Locals,
    /// Where in the source its present statement is.
    pub at: Span,
    /// `None` outside a function.
    pub returns: Option<Type>,
    pub takes_derivatives: bool,
    /// Whether it discards, or writes to a global variable.
    pub has_side_effects: bool,
}

/// The variables of a function.
#[derive(Default)]
pub struct Locals {
    /// By their names in the source, innermost last.
    pub visible: Vec<(String, Code)>,
    /// The names in the source of those that change.
    pub assigned: HashSet<String>,
    pub temporaries: usize,
}

impl Locals {
    pub fn find(&self, name: &str) -> Option<&Code> {
        self.visible.iter().rfind(|(own, _)| own == name).map(|(_, code)| code)
    }
}

impl Writer<'_> {
    pub fn emit(&mut self, code: impl Into<String>) {
        self.body.lines.push(Line { code: code.into(), at: self.body.at, ..Line::default() });
    }

    /// Runs `write`, and returns the lines that it would have emitted.
    pub fn aside<T>(&mut self, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<(Vec<Line>, T)> {
        let start = self.body.lines.len();
        let result = write(self)?;
        Ok((self.body.lines.split_off(start), result))
    }

    pub fn emit_indented(&mut self, lines: Vec<Line>) {
        self.body.lines.extend(indented(lines));
    }

    pub fn refusal(&self, at: Span, reason: &str) -> anyhow::Error {
        self.unit.error(at.or(self.body.at), reason)
    }

    pub fn lacks(&self, at: Span, what: &str) -> anyhow::Error {
        self.refusal(at, &format!("{} has no {what}", self.language.name()))
    }

    /// Runs `write` for what is at `at`, with the comments that it has there.
    pub fn with_comments<T>(&mut self, at: Span, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let above = self.unit.comments_above(at).into_iter();
        self.body.lines.extend(above.map(|comment| Line { comment, ..Line::default() }));
        let outer = std::mem::replace(&mut self.body.at, at);
        let result = write(self)?;
        if let Some(last) = self.body.lines.last_mut().filter(|last| last.code != "}" && last.comment.is_none()) {
            last.comment = self.unit.comment_after(at);
        }
        self.body.at = outer;
        Ok(result)
    }
}
