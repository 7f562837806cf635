//! The preprocessed text, and the way back from it to users' files, lines and comments.

use crate::error::Error;
use crate::shader::compile::{Includer, Source, preprocess};
use anyhow::Result;
use glsl_lang::ast::{IdentifierData, NodeSpan, TranslationUnit};
use glsl_lang::parse::{DefaultParse, ParseContext};

/// Where in the preprocessed text something is.
pub type Span = Option<NodeSpan>;

pub struct Unit {
    text: String,
    lines: Vec<Origin>,
    files: Vec<File>,
    pub extensions: Vec<String>,
}

/// Where a line of the preprocessed text starts, and where it came from. Lines count from 0.
#[derive(Clone, Copy)]
struct Origin {
    offset: usize,
    file: usize,
    line: usize,
}

struct File {
    name: String,
    lines: Vec<FileLine>,
}

struct FileLine {
    comment: Option<String>,
    is_blank: bool,
    has_code: bool,
}

impl Unit {
    pub fn parse(source: &Source, find: Includer<'_>) -> Result<(Self, TranslationUnit)> {
        let (expanded, sources) = preprocess(source, find)?;
        let files = sources.into_iter().map(|it| File { lines: file_lines(&it.text), name: it.name }).collect();
        let mut unit = Self { text: String::new(), lines: Vec::new(), files, extensions: Vec::new() };
        let (mut file, mut line) = (0, 0);
        for text in expanded.lines() {
            match text.split_whitespace().collect::<Vec<_>>()[..] {
                ["#line", number, ref name @ ..] => {
                    line = number.parse::<usize>().unwrap_or(1).saturating_sub(1);
                    let index = name.first().and_then(|name| name.trim_matches(['"', '@']).parse().ok());
                    file = index.filter(|&index| index < unit.files.len()).unwrap_or(file);
                    continue;
                }
                ["#extension", name, ..] if !name.starts_with("GL_GOOGLE") => unit.extensions.push(text.trim().into()),
                [first, ..] if !first.starts_with('#') => {
                    unit.lines.push(Origin { offset: unit.text.len(), file, line });
                    unit.text.extend([with_large_ints_cast(text).as_str(), "\n"]);
                    unit.files[file].lines.iter_mut().skip(line).take(1).for_each(|it| it.has_code = true);
                }
                _ => {}
            }
            line += 1;
        }
        let tree = match TranslationUnit::parse_with_context(&unit.text, &with_extension_types()) {
            Ok((tree, ..)) => tree,
            Err(error) => {
                let at = NodeSpan::new(Default::default(), error.pos());
                return Err(unit.error(Some(at), &error.inner().to_string()));
            }
        };
        Ok((unit, tree))
    }

    pub fn text(&self, span: Span) -> &str {
        span.map_or("", |span| &self.text[span.range()])
    }

    fn origin(&self, offset: usize) -> Origin {
        self.lines[self.lines.partition_point(|it| it.offset <= offset) - 1]
    }

    pub fn error(&self, at: Span, reason: &str) -> anyhow::Error {
        let Origin { file, line, .. } = self.origin(start(at));
        let (file, line) = (&self.files[file].name, line as u32 + 1);
        Error::Shader { file: file.into(), line: Some(line), message: format!("{file}:{line}: {reason}") }.into()
    }

    /// The comments and blank lines above what starts a line. A blank one is `None`.
    pub fn comments_above(&self, at: Span) -> Vec<Option<String>> {
        let Origin { offset, file, line } = self.origin(start(at));
        let above = self.files[file].lines.get(..line).filter(|_| self.text[offset..start(at)].trim().is_empty());
        let gap = above.unwrap_or_default().rsplit(|it| it.has_code).next().unwrap_or_default();
        let kept = gap.iter().filter(|it| it.is_blank || it.comment.is_some());
        let mut comments: Vec<_> = kept.map(|it| it.comment.clone()).collect();
        comments.dedup_by(|a, b| a.is_none() && b.is_none());
        comments
    }

    /// The comment after what ends a line.
    pub fn comment_after(&self, at: Span) -> Option<String> {
        let end = usize::from(at?.range().end());
        let Origin { file, line, .. } = self.origin(end - 1);
        let is_last = self.text[end..].lines().next()?.trim_matches([' ', ';']).is_empty();
        self.files[file].lines.get(line).filter(|_| is_last)?.comment.clone()
    }
}

pub fn start(span: Span) -> usize {
    span.map_or(0, |span| span.range().start().into())
}

fn file_lines(text: &str) -> Vec<FileLine> {
    let mut in_block = false;
    let line = |text: &str| {
        let opened = if in_block { Some(text) } else { text.trim_start().strip_prefix("/*") };
        in_block = opened.is_some_and(|rest| !rest.contains("*/"));
        let in_stars = opened.and_then(|rest| rest.split("*/").next()).map(|it| it.trim().trim_start_matches('*'));
        let comment = in_stars.or_else(|| text.split_once("//").map(|(_, it)| it).filter(|it| !it.starts_with('!')));
        // A backslash would carry the comment on into the next line, and mpv reads `//!` anywhere as a command.
        let harmless = |it: &str| it.trim().trim_end_matches(['\\', ' ']).replace("//!", "// !");
        FileLine { comment: comment.map(harmless), is_blank: text.trim().is_empty(), has_code: false }
    };
    text.lines().map(line).collect()
}

/// The parser refuses a signed literal whose top bit is set, such as `0x9E3779B9`.
fn with_large_ints_cast(line: &str) -> String {
    let is_gap = |letter: char| !(letter.is_ascii_alphanumeric() || "._".contains(letter));
    let cast = |piece: &str| {
        let (word, gap) = piece.split_at(piece.find(is_gap).unwrap_or(piece.len()));
        let digits = word.strip_prefix("0x").or_else(|| word.strip_prefix("0X"));
        let value = digits.map_or_else(|| word.parse::<u32>(), |digits| u32::from_str_radix(digits, 16));
        if value.is_ok_and(|it| i32::try_from(it).is_err()) { format!("int({word}u){gap}") } else { piece.to_owned() }
    };
    line.split_inclusive(is_gap).map(cast).collect()
}

/// The parser knows only core GLSL's types.
fn with_extension_types() -> ParseContext {
    let context = ParseContext::new();
    for (long, short) in [("float", "f"), ("int", "i"), ("uint", "u")] {
        for bits in [8, 16, 32, 64] {
            let shapes = ["vec2", "vec3", "vec4", "mat2", "mat3", "mat4"].map(|shape| format!("{short}{bits}{shape}"));
            for name in shapes.into_iter().chain([format!("{long}{bits}_t")]) {
                context.add_type_name(IdentifierData::from(name.as_str()).into());
            }
        }
    }
    context
}
