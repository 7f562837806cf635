//! GLSL functions in another shading language, with their names, constants, loops and comments as they were written.
//!
//! shaderc preprocesses and `glsl-lang` parses. The text has compiled already, so nothing here checks it: types are
//! worked out only to write what GLSL leaves implicit. A declaration is written when it is first used, which leaves
//! out all that is not, and puts each after what it needs.

mod builtins;
mod calls;
mod code;
mod constructors;
mod control_flow;
mod declarations;
mod expressions;
mod items;
mod language;
mod layout;
mod names;
mod operators;
mod source;
mod spelling;
mod statements;
mod types;
mod verify;
mod writer;

pub use language::Language;

use crate::shader::compile::{Includer, Source};
use anyhow::{Result, anyhow};
use layout::{Declaration, paragraphs};
use source::Unit;
use std::collections::HashSet;
use writer::{Body, Writer};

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
            items: items::items(&tree),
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

    pub fn text(&self) -> String {
        paragraphs(&self.declarations)
    }

    /// Takes out all that follows a declaration, as text.
    pub fn take_after(&mut self, source_name: &str) -> String {
        let kept = self.declarations.iter().position(|it| it.source_name == source_name).map_or(0, |at| at + 1);
        paragraphs(&self.declarations.split_off(kept))
    }

    /// Reports what the language's compiler refuses, at the user's own line.
    pub fn verify(&self) -> Result<()> {
        let Some((faulty, message)) = verify::fault(self.language, self.extensions(), &self.text()) else {
            return Ok(());
        };
        let reason = format!("this does not compile as {}: {message}", self.language.name());
        let mut lines = self.declarations.iter().flat_map(|it| it.head.iter().chain(it.body.iter().flatten()));
        let found = lines.rfind(|line| line.at.is_some() && line.text().lines().any(|it| it == faulty));
        Err(found.map_or_else(|| anyhow!("{reason}"), |line| self.unit.error(line.at, &reason)))
    }
}
