//! Lines of code as text: indents, comments and wrapping.

use super::source::Span;
use anyhow::Result;

const WIDTH: usize = 120;
const INDENT: &str = "    ";

#[derive(Clone, Default)]
pub struct Line {
    pub depth: usize,
    pub code: String,
    pub comment: Option<String>,
    /// Where in the source it came from.
    pub at: Span,
}

impl Line {
    pub fn text(&self) -> String {
        let indent = INDENT.repeat(self.depth);
        let comment = self.comment.as_ref().map(|it| format!("// {it}")).unwrap_or_default();
        let (mut text, mut rest, mut hanging) = (String::new(), self.code.as_str(), indent.clone());
        while let Some(at) = best_break(rest, WIDTH.saturating_sub(hanging.len())) {
            text.extend([&hanging, &rest[..at], "\n"]);
            (rest, hanging) = (&rest[at + 1..], format!("{indent}{INDENT}"));
        }
        let gap = if rest.is_empty() { "" } else { " " };
        format!("{}\n", format!("{text}{hanging}{rest}{gap}{comment}").trim_end())
    }
}

/// The space at which to break a line that is too long: the last of those within the fewest brackets.
fn best_break(code: &str, width: usize) -> Option<usize> {
    let mut depth = 0;
    let cost = |(at, letter): (usize, char)| {
        depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
        let signs = ["? ", ": ", "|| ", "&& ", "+ ", "- ", "* ", "/ "];
        let strength = signs.iter().position(|sign| code[at + 1..].starts_with(sign)).map(|place| place / 2 + 1);
        let strength = if code[..at].ends_with(',') { Some(0) } else { strength };
        strength.filter(|_| letter == ' ' && at > width / 3).map(|strength| ((depth, strength), usize::MAX - at))
    };
    let best = code.char_indices().take(width).filter_map(cost).min();
    best.filter(|_| code.len() > width).map(|(_, from_end)| usize::MAX - from_end)
}

pub fn indented(lines: Vec<Line>) -> impl Iterator<Item = Line> {
    lines.into_iter().map(|line| Line { depth: line.depth + 1, ..line })
}

fn text(lines: &[Line]) -> String {
    lines.iter().map(Line::text).collect()
}

/// A struct, constant or function.
pub struct Declaration {
    /// Its name in the source.
    pub source_name: String,
    /// With its comment, and a function's signature.
    pub head: Vec<Line>,
    /// A function's statements.
    pub body: Option<Vec<Line>>,
}

impl Declaration {
    pub fn text(&self) -> String {
        text(&self.head) + &self.body.as_ref().map(|body| text(body) + "}\n").unwrap_or_default()
    }

    /// Replaces a function's statements with what `change` makes of them.
    pub fn change_body(&mut self, change: impl FnOnce(&str) -> Result<String>) -> Result<()> {
        let changed = change(&text(self.body.as_deref().unwrap_or_default()))?;
        self.body = Some(changed.lines().map(|code| Line { code: code.into(), ..Line::default() }).collect());
        Ok(())
    }
}

pub fn paragraphs(declarations: &[Declaration]) -> String {
    let texts: Vec<String> = declarations.iter().map(Declaration::text).collect();
    let is_one_line = |at: usize| texts.get(at).is_some_and(|text| text.lines().count() == 1);
    let gap = |at: usize| if is_one_line(at) && is_one_line(at.wrapping_sub(1)) { "" } else { "\n" };
    texts.iter().enumerate().flat_map(|(at, text)| [gap(at), text]).collect()
}
