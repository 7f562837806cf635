//! A setting's schema: how it is declared, and how its values are read and checked.

mod declaration;
mod value;

pub(crate) use value::srgb_from_linear;
pub use value::{Value, linear_from_srgb};

/// One setting. This declaration gives its shader constant, TOML key, check, slider and documentation.
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    /// The key that users type.
    pub name: String,
    /// Its type and range.
    pub kind: Kind,
    /// Whether `auto` is a valid value.
    pub optional: bool,
    /// Its value when nobody sets it.
    pub default: Value,
    /// Its unit; empty for a plain number.
    pub unit: String,
    /// What it does.
    pub meaning: String,
}

/// What the key of each of a post shader's uniforms and constants starts with.
pub const POST_PREFIX: &str = "post.";

impl Param {
    /// Whether this is its key. A post shader's may be typed without the prefix.
    pub fn answers_to(&self, key: &str) -> bool {
        self.name == key || self.name.strip_prefix(POST_PREFIX) == Some(key)
    }
}

/// The type of a setting, with the values that it allows.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// A number within a range.
    Float(Range),
    /// A whole number within a range.
    Int(Range),
    /// Two to four numbers, each within a range.
    Vector(usize, Range),
    /// `true` or `false`.
    Bool,
    /// `#rrggbb`.
    Color,
    /// `#rrggbb` or `none`.
    Paper,
    /// One of a list of words.
    Choice(Vec<String>),
    /// `WxH`.
    Size,
    /// Any text.
    Text,
    /// The path of an image.
    Texture,
}

/// The values that a number may take, ends included.
pub type Range = std::ops::RangeInclusive<f32>;

impl Kind {
    /// The type's name, as declarations write it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Float(_) => "float",
            Self::Int(_) => "int",
            Self::Vector(2, _) => "vec2",
            Self::Vector(3, _) => "vec3",
            Self::Vector(..) => "vec4",
            Self::Bool => "bool",
            Self::Color | Self::Paper => "color",
            Self::Choice(_) => "choice",
            Self::Size => "size",
            Self::Text => "text",
            Self::Texture => "texture",
        }
    }

    /// The range of a numeric type.
    pub fn range(&self) -> Option<&Range> {
        match self {
            Self::Float(range) | Self::Int(range) | Self::Vector(_, range) => Some(range),
            _ => None,
        }
    }

    /// The allowed values, in words.
    pub fn allowed(&self) -> String {
        match self {
            Self::Float(range) | Self::Vector(_, range) if *range.end() > 1e9 => "any".into(),
            Self::Float(range) | Self::Int(range) | Self::Vector(_, range) => {
                format!("{} to {}", range.start(), range.end())
            }
            Self::Bool => "true, false".into(),
            Self::Color => "#rrggbb".into(),
            Self::Paper => "#rrggbb, none".into(),
            Self::Choice(words) => words.join(", "),
            Self::Size => "WxH".into(),
            Self::Text => String::new(),
            Self::Texture => "an image file".into(),
        }
    }
}
