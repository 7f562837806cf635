//! Values, to and from the text that users type.

use super::{Kind, Param, Range};
use anyhow::{Context, Result, bail, ensure};
use std::fmt;

/// The value of a setting.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Left to the program.
    Auto,
    /// A number.
    Float(f32),
    /// A whole number.
    Int(i32),
    /// Two to four numbers.
    Vector(Vec<f32>),
    /// Three numbers, of which one is so large that 32 bits would round it visibly.
    Far([f64; 3]),
    /// On or off.
    Bool(bool),
    /// Stored sRGB values.
    Color([u8; 3]),
    /// Width and height.
    Size([u32; 2]),
    /// Free text, or one word of a choice.
    Text(String),
}

/// A stored sRGB value as linear light, both 0 to 1.
pub fn linear_from_srgb(stored: f32) -> f32 {
    if stored < 0.04045 { stored / 12.92 } else { ((stored + 0.055) / 1.055).powf(2.4) }
}

/// The inverse of [`linear_from_srgb`].
pub fn srgb_from_linear(linear: f32) -> f32 {
    if linear < 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

impl Value {
    /// A vector, in as many bits as it needs.
    pub(crate) fn point(numbers: [f64; 3]) -> Self {
        let is_far = numbers.iter().any(|number| number.abs() > 4096.0);
        if is_far { Self::Far(numbers) } else { Self::Vector(numbers.map(|number| number as f32).into()) }
    }

    /// The value's numbers, with a colour in linear light. Text has none.
    pub fn numbers(&self) -> Vec<f32> {
        match self {
            Self::Float(number) => vec![*number],
            Self::Int(number) => vec![*number as f32],
            Self::Vector(numbers) => numbers.clone(),
            Self::Far(numbers) => numbers.map(|number| number as f32).into(),
            Self::Bool(on) => vec![f32::from(*on)],
            Self::Color(rgb) => rgb.map(|channel| linear_from_srgb(f32::from(channel) / 255.0)).to_vec(),
            Self::Size(size) => size.map(|side| side as f32).to_vec(),
            Self::Auto | Self::Text(_) => Vec::new(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => write!(out, "auto"),
            Self::Float(number) => write!(out, "{number}"),
            Self::Int(number) => write!(out, "{number}"),
            Self::Vector(numbers) => out.write_str(&numbers.iter().map(f32::to_string).collect::<Vec<_>>().join(",")),
            Self::Far([x, y, z]) => write!(out, "{x},{y},{z}"),
            Self::Bool(on) => write!(out, "{on}"),
            Self::Color([red, green, blue]) => write!(out, "#{red:02x}{green:02x}{blue:02x}"),
            Self::Size([width, height]) => write!(out, "{width}x{height}"),
            Self::Text(text) => out.write_str(text),
        }
    }
}

impl Param {
    /// Reads and checks a value for this setting.
    pub fn parse(&self, text: &str) -> Result<Value> {
        let text = text.trim();
        if self.optional && text.eq_ignore_ascii_case("auto") {
            return Ok(Value::Auto);
        }
        parse(&self.kind, text).with_context(|| format!("{} cannot be '{text}'", self.name))
    }
}

fn parse(kind: &Kind, text: &str) -> Result<Value> {
    Ok(match kind {
        Kind::Float(range) => Value::Float(number(text, range)?),
        Kind::Int(range) => {
            let number = number(text, range)?;
            ensure!(number.fract() == 0.0, "it takes a whole number");
            Value::Int(number as i32)
        }
        Kind::Vector(length, range) => {
            ensure!(text.split(',').count() == *length, "it takes {length} numbers with commas between them");
            let numbers = text.split(',').map(|part| number(part.trim(), range)).collect::<Result<_>>()?;
            let exact: Vec<f64> = text.split(',').flat_map(|part| part.trim().parse()).collect();
            exact.as_array().filter(|_| *range.end() > 1e9).map_or(Value::Vector(numbers), |&exact| Value::point(exact))
        }
        Kind::Bool => Value::Bool(text.to_lowercase().parse().ok().context("it takes true or false")?),
        Kind::Color => Value::Color(color(text).context("it takes a colour as #rrggbb")?),
        Kind::Paper if text.eq_ignore_ascii_case("none") => Value::Text("none".into()),
        Kind::Paper => Value::Color(color(text).context("it takes a colour as #rrggbb, or none")?),
        Kind::Size => Value::Size(size(text).context("it takes WxH, such as 1920x1080, with sides from 1 to 32768")?),
        Kind::Choice(words) => match words.iter().find(|word| word.eq_ignore_ascii_case(text)) {
            Some(word) => Value::Text(word.clone()),
            None => bail!("it takes one of {}", words.join(", ")),
        },
        Kind::Text | Kind::Texture => Value::Text(text.into()),
    })
}

fn number(text: &str, range: &Range) -> Result<f32> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.with_context(|| format!("it takes a number from {} to {}", range.start(), range.end()))
}

fn color(text: &str) -> Option<[u8; 3]> {
    let digits: Vec<u8> = text
        .strip_prefix('#')
        .unwrap_or(text)
        .chars()
        .map(|digit| Some(digit.to_digit(16)? as u8))
        .collect::<Option<_>>()?;
    match digits[..] {
        [red, green, blue] if text.starts_with('#') => Some([red * 17, green * 17, blue * 17]),
        [_, _, _, _, _, _] => Some([0, 2, 4].map(|at| digits[at] * 16 + digits[at + 1])),
        _ => None,
    }
}

fn size(text: &str) -> Option<[u32; 2]> {
    let (width, height) = text.split_once(['x', 'X', '×'])?;
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=32768).contains(side));
    Some([side(width)?, side(height)?])
}
