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
}

pub fn number<T: FromStr>(word: &[u8]) -> Option<T> {
    str::from_utf8(word).ok()?.parse().ok()
}

impl<'a> Statement<'a> {
    /// The arguments, up to any comment.
    pub fn words(self) -> impl Iterator<Item = &'a [u8]> + Clone {
        let code = self.rest.split(|&byte| byte == b'#').next().unwrap_or_default();
        code.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
    }

    /// The first `N` arguments, if they are all numbers.
    pub fn numbers<T: FromStr + Default + Copy, const N: usize>(self) -> Option<[T; N]> {
        let (mut words, mut numbers) = (self.words(), [T::default(); N]);
        numbers.iter_mut().try_for_each(|slot| number(words.next()?).map(|number| *slot = number))?;
        Some(numbers)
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

/// Hands over each statement, which a backslash may continue. An error gets the number of its line.
pub fn read_statements(source: impl Read, mut take: impl FnMut(Statement<'_>) -> Result<()>) -> Result<()> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
    let (mut source, mut raw, mut continued, mut line) =
        (BufReader::with_capacity(1 << 16, decoded), Vec::new(), Vec::new(), 0);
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
                take(Statement { line, keyword, rest }).with_context(|| format!("line {line}"))?;
            }
            continued.clear();
        }
        raw.clear();
    }
    Ok(())
}
