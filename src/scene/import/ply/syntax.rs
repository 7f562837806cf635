//! PLY's header, and the numbers of its body in any of its three encodings.

use crate::scene::import::statements::real;
use anyhow::{Context, Result, bail};

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    F32,
    F64,
}

pub struct Property {
    /// In lower case.
    pub name: String,
    pub scalar: Scalar,
    /// The type of its length, if it is a list.
    pub length: Option<Scalar>,
}

pub struct Element {
    pub name: String,
    pub count: u64,
    pub properties: Vec<Property>,
}

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

#[derive(Default)]
pub struct Header<'a> {
    pub elements: Vec<Element>,
    pub texture_files: Vec<&'a [u8]>,
}

/// What is still to be read.
pub struct Body<'a> {
    pub bytes: &'a [u8],
    encoding: Encoding,
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

fn scalar(name: &str) -> Option<Scalar> {
    Some(match name {
        "char" | "int8" => Scalar::I8,
        "uchar" | "uint8" => Scalar::U8,
        "short" | "int16" => Scalar::I16,
        "ushort" | "uint16" => Scalar::U16,
        "int" | "int32" => Scalar::I32,
        "uint" | "uint32" => Scalar::U32,
        "float" | "float32" => Scalar::F32,
        "double" | "float64" => Scalar::F64,
        _ => return None,
    })
}

pub fn parse(bytes: &[u8]) -> Result<(Header<'_>, Body<'_>)> {
    let (mut header, mut encoding, mut length) = (Header::default(), None, 0);
    let has_both_line_ends = bytes.get(3..5) == Some(b"\r\n");
    for line in bytes.split_inclusive(is_line_end).take(100_000) {
        length += line.len();
        let text = String::from_utf8_lossy(line).to_lowercase();
        let mut take = || {
            let (length, kind, name) = match text.split_whitespace().collect::<Vec<_>>()[..] {
                ["format", name, ..] => {
                    let all = [
                        ("ascii", Encoding::Text),
                        ("binary_little_endian", Encoding::LittleEndian),
                        ("binary_big_endian", Encoding::BigEndian),
                    ];
                    return all.into_iter().find(|it| it.0 == name).map(|it| encoding = Some(it.1));
                }
                ["comment", "texturefile", _, ..] => {
                    header.texture_files.push(
                        line.trim_ascii()["comment".len()..].trim_ascii().get("texturefile".len()..)?.trim_ascii(),
                    );
                    return Some(());
                }
                ["element", name, count] => {
                    header.elements.push(Element {
                        name: name.into(),
                        count: count.parse().ok()?,
                        properties: Vec::new(),
                    });
                    return Some(());
                }
                ["property", "list", length, kind, name] => (Some(scalar(length)?), kind, name),
                ["property", kind, name] => (None, kind, name),
                ["element" | "property", ..] => return None,
                _ => return Some(()),
            };
            header.elements.last_mut()?.properties.push(Property { name: name.into(), scalar: scalar(kind)?, length });
            Some(())
        };
        take().with_context(|| format!("this line of its header cannot be read: {:.80}", text.trim()))?;
        if text.trim() == "end_header" {
            let rest = &bytes[length..];
            let bytes =
                rest.strip_prefix(b"\n").filter(|_| has_both_line_ends && line.ends_with(b"\r")).unwrap_or(rest);
            return Ok((header, Body { bytes, encoding: encoding.context("its header gives no format")? }));
        }
    }
    bail!("it is not a PLY file, or is cut short: there is no 'end_header'")
}

impl Body<'_> {
    /// In text, each record has a line of its own.
    pub fn start_record(&mut self) {
        if self.encoding == Encoding::Text {
            self.bytes = self.bytes.trim_ascii_start();
        }
    }

    pub fn end_record(&mut self) {
        if self.encoding == Encoding::Text {
            self.bytes = &self.bytes[self.bytes.iter().position(is_line_end).unwrap_or(self.bytes.len())..];
        }
    }

    fn little_endian<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (&(mut bytes), rest) = self.bytes.split_first_chunk()?;
        self.bytes = rest;
        if self.encoding == Encoding::BigEndian {
            bytes.reverse();
        }
        Some(bytes)
    }

    #[inline]
    pub fn number(&mut self, scalar: Scalar) -> Option<f64> {
        if self.encoding == Encoding::Text {
            let rest = &self.bytes[self.bytes.iter().position(|byte| !b" \t".contains(byte))?..];
            let word;
            (word, self.bytes) = rest.split_at(rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len()));
            return real(word);
        }
        Some(match scalar {
            Scalar::I8 => i8::from_le_bytes(self.little_endian()?).into(),
            Scalar::U8 => u8::from_le_bytes(self.little_endian()?).into(),
            Scalar::I16 => i16::from_le_bytes(self.little_endian()?).into(),
            Scalar::U16 => u16::from_le_bytes(self.little_endian()?).into(),
            Scalar::I32 => i32::from_le_bytes(self.little_endian()?).into(),
            Scalar::U32 => u32::from_le_bytes(self.little_endian()?).into(),
            Scalar::F32 => f32::from_le_bytes(self.little_endian()?).into(),
            Scalar::F64 => f64::from_le_bytes(self.little_endian()?),
        })
    }
}
