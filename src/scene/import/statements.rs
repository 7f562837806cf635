//! OBJ, MTL and text STL: a keyword and its arguments on each line.

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{BufRead, BufReader, Read};
use std::str::FromStr;

/// It is kept as bytes, so that names in any encoding stay distinct.
#[derive(Clone, Copy)]
pub struct Statement<'a> {
    pub line: usize,
    pub keyword: &'a [u8],
    rest: &'a [u8],
    /// The same, up to any comment.
    code: &'a [u8],
}

fn number<T: FromStr>(word: &[u8]) -> Option<T> {
    str::from_utf8(word).ok()?.parse().ok()
}

/// Windows programs print NaN in ways of their own.
pub fn real(word: &[u8]) -> Option<f64> {
    let is_nan = || word.contains(&b'#') || word.to_ascii_lowercase().windows(3).any(|three| three == b"nan");
    number(word).or_else(|| is_nan().then_some(f64::NAN))
}

/// A name as text. Bytes that are not UTF-8 are written out, so that distinct names stay distinct.
pub fn name_as_text(name: &[u8]) -> String {
    name.utf8_chunks().map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
}

impl<'a> Statement<'a> {
    /// The arguments, up to any comment.
    pub fn words(self) -> impl Iterator<Item = &'a [u8]> + Clone {
        self.code.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
    }

    /// The first `N` arguments, if they are all numbers.
    pub fn numbers<const N: usize>(self) -> Option<[f64; N]> {
        let (mut words, mut numbers) = (self.words(), [0.0; N]);
        numbers.iter_mut().try_for_each(|slot| real(words.next()?).map(|number| *slot = number))?;
        Some(numbers)
    }

    pub fn floats<const N: usize>(self) -> Option<[f32; N]> {
        Some(self.numbers()?.map(|number| number as f32))
    }

    /// The arguments as one name, less a trailing comment. A `#` within it, as in `Material #25`, stays.
    pub fn name(self) -> &'a [u8] {
        let is_comment =
            |&at: &usize| self.rest[at] == b'#' && self.rest.get(at + 1).is_none_or(u8::is_ascii_whitespace);
        self.rest[..(0..self.rest.len()).find(is_comment).unwrap_or(self.rest.len())].trim_ascii()
    }

    /// For keywords that people write in any case.
    pub fn is(self, keyword: &str) -> bool {
        self.keyword.eq_ignore_ascii_case(keyword.as_bytes())
    }
}

/// A `#` after a full stop is part of a NaN.
fn without_comment(text: &[u8]) -> &[u8] {
    // A fold has no early exit, so it compiles to vector instructions.
    let has_mark = text.iter().fold(false, |has_mark, &byte| has_mark | (byte == b'#'));
    let is_comment = |&at: &usize| text[at] == b'#' && !text[..at].ends_with(b".");
    &text[..has_mark.then(|| (0..text.len()).find(is_comment)).flatten().unwrap_or(text.len())]
}

/// UTF-16 becomes UTF-8. Anything else passes as it is.
pub fn decoded(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// Hands over each statement, which a backslash may continue. An error gets the number of its line.
pub fn read_statements(source: impl Read, mut take: impl FnMut(Statement<'_>) -> Result<()>) -> Result<()> {
    let (mut source, mut raw, mut continued, mut line) =
        (BufReader::with_capacity(1 << 16, decoded(source)), Vec::new(), Vec::new(), 0);
    while source.read_until(b'\n', &mut raw)? > 0 {
        for text in raw.trim_ascii_end().split(|&byte| byte == b'\r') {
            line += 1;
            let text = match text.trim_ascii() {
                [b'#', ..] => continue,
                [start @ .., b'\\'] => {
                    continued.extend(start.iter().chain(b" "));
                    continue;
                }
                whole if continued.is_empty() => whole,
                end => {
                    continued.extend(end);
                    &continued
                }
            };
            let (keyword, rest) = text.split_at(text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len()));
            if !keyword.is_empty() {
                take(Statement { line, keyword, rest, code: without_comment(rest) })
                    .with_context(|| format!("line {line}"))?;
            }
            continued.clear();
        }
        raw.clear();
    }
    Ok(())
}
