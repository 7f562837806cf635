//! Hands an OBJ file to the parser in the plain form that it reads right, one line at a time.

use super::polygons::origin_near;
use crate::files::decode_text;
use glam::DVec3;
use std::fmt::Write;
use std::io::{self, BufRead, Read};

/// The parser holds a group's faces at a hundred bytes each, so groups are kept small.
const FACES_IN_GROUP: usize = 1 << 16;

/// What the faces of one group share. The parser sees only its index, as the group's name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    pub material: Option<String>,
    pub flat: bool,
    /// Whether corners name a texture coordinate, and a normal. The parser misaligns a group that mixes forms.
    form: [bool; 2],
}

pub struct ObjLines<R> {
    source: R,
    raw: Vec<u8>,
    clean: String,
    consumed: usize,
    state: Group,
    faces_in_group: usize,
    pub groups: Vec<Group>,
    pub libraries: Vec<String>,
    /// What is subtracted from every position, once the first has been seen.
    pub origin: Option<DVec3>,
    /// The number of the last line read.
    pub line: usize,
}

/// A statement's keyword and the rest, less a trailing comment. A `#` within a name, as in `Material #25`, stays.
pub fn split_statement(line: &str) -> (&str, &str) {
    let (keyword, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
    let takes_name = keyword.len() > 3;
    let is_comment = |&at: &usize| !takes_name || rest[at + 1..].chars().next().is_none_or(char::is_whitespace);
    let end = rest.match_indices('#').map(|(at, _)| at).find(is_comment);
    (keyword, rest[..end.unwrap_or(rest.len())].trim())
}

impl<R: BufRead> ObjLines<R> {
    pub fn new(source: R) -> Self {
        let (raw, clean, state, groups, libraries) = Default::default();
        Self { source, raw, clean, consumed: 0, state, faces_in_group: 0, groups, libraries, origin: None, line: 0 }
    }

    /// Reads one statement, which a backslash may continue. False at the end of the file.
    fn read_statement(&mut self) -> io::Result<bool> {
        self.raw.clear();
        while self.source.read_until(b'\n', &mut self.raw)? > 0 {
            self.line += 1;
            match self.raw.trim_ascii() {
                [first, .., b'\\'] if *first != b'#' => {
                    self.raw.truncate(self.raw.trim_ascii_end().len() - 1);
                    self.raw.push(b' ');
                }
                _ => break,
            }
        }
        Ok(!self.raw.is_empty())
    }

    fn translate(&mut self, line: &str) -> std::fmt::Result {
        let (keyword, rest) = split_statement(line);
        let mut words = rest.split_ascii_whitespace();
        match keyword {
            "v" => self.vertex(rest)?,
            // Windows programs print NaN in ways that nothing parses. A normal of zero is mended later.
            "vt" | "vn" if rest.contains('(') || line.contains(".#") => writeln!(self.clean, "{keyword} 0 0 0")?,
            "vt" | "vn" => writeln!(self.clean, "{keyword} {rest} 0")?,
            "f" => self.face(rest)?,
            "p" => words.try_for_each(|point| self.face(point))?,
            "l" => words.collect::<Vec<_>>().windows(2).try_for_each(|ends| self.face(&ends.join(" ")))?,
            "s" => self.state.flat = matches!(rest, "off" | "0"),
            "usemtl" => self.state.material = Some(rest.into()),
            "mtllib" => self.libraries.push(rest.into()),
            _ => {}
        }
        Ok(())
    }

    fn vertex(&mut self, numbers: &str) -> std::fmt::Result {
        let position = || {
            let mut each = numbers.split_ascii_whitespace().map(|word| word.parse().ok());
            Some(DVec3::new(each.next()??, each.next()??, each.next()??))
        };
        let origin = *self.origin.get_or_insert_with(|| origin_near(position().unwrap_or_default()));
        // A seventh number is alpha, which the parser refuses.
        let mut words = numbers.split_ascii_whitespace().take(6);
        self.clean.push('v');
        if let Some(moved) = (origin != DVec3::ZERO).then(position).flatten().map(|position| position - origin) {
            write!(self.clean, " {} {} {}", moved.x, moved.y, moved.z)?;
            words.nth(2);
        }
        self.clean.extend(words.flat_map(|word| [" ", word]));
        writeln!(self.clean)
    }

    fn face(&mut self, corners: &str) -> std::fmt::Result {
        let mut first = corners.split_ascii_whitespace().next().unwrap_or_default().split('/').skip(1);
        self.state.form = [(); 2].map(|()| first.next().is_some_and(|index| !index.is_empty()));
        self.faces_in_group += 1;
        if self.groups.last() != Some(&self.state) || self.faces_in_group > FACES_IN_GROUP {
            writeln!(self.clean, "g {}", self.groups.len())?;
            self.groups.push(self.state.clone());
            self.faces_in_group = 0;
        }
        writeln!(self.clean, "f {corners}")
    }
}

impl<R: BufRead> BufRead for ObjLines<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.consumed == self.clean.len() && self.read_statement()? {
            self.clean.clear();
            self.consumed = 0;
            let raw = std::mem::take(&mut self.raw);
            decode_text(&raw).split('\r').try_for_each(|line| self.translate(line)).map_err(io::Error::other)?;
            self.raw = raw;
        }
        Ok(&self.clean.as_bytes()[self.consumed..])
    }

    fn consume(&mut self, amount: usize) {
        self.consumed += amount;
    }
}

impl<R: BufRead> Read for ObjLines<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(into)?;
        self.consume(count);
        Ok(count)
    }
}
