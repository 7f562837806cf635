//! Checked values, by key.

use crate::param::Value;
use glam::{Vec2, Vec3};
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;

/// A value for each key. The typed readers give `None` for `auto` and for a key of another type.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values(pub(super) BTreeMap<String, Value>);

impl Values {
    /// The value of a key; `Auto` if there is no such key.
    pub fn get(&self, key: &str) -> &Value {
        self.0.get(key).unwrap_or(&Value::Auto)
    }

    /// A number, or a switch as 0 or 1.
    pub fn number(&self, key: &str) -> Option<f32> {
        self.numbers(key).map(|[number]| number)
    }

    /// A pair of numbers.
    pub fn vec2(&self, key: &str) -> Option<Vec2> {
        self.numbers(key).map(Vec2::from_array)
    }

    /// Three numbers, or a colour in linear light.
    pub fn vec3(&self, key: &str) -> Option<Vec3> {
        self.numbers(key).map(Vec3::from_array)
    }

    /// Text, or the word of a choice.
    pub fn text(&self, key: &str) -> Option<&str> {
        if let Value::Text(text) = self.get(key) { Some(text) } else { None }
    }

    /// Whether a switch is on.
    pub fn is_on(&self, key: &str) -> bool {
        *self.get(key) == Value::Bool(true)
    }

    fn numbers<const N: usize>(&self, key: &str) -> Option<[f32; N]> {
        self.get(key).numbers().try_into().ok()
    }
}

/// Numbers and switches as themselves, and the rest as it would be typed.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        // Going through text keeps 0.1 from becoming 0.10000000149.
        let exact = |number: &f32| number.to_string().parse::<f64>().unwrap_or_default();
        match self {
            Self::Float(number) => out.serialize_f64(exact(number)),
            Self::Int(number) => out.serialize_i32(*number),
            Self::Bool(on) => out.serialize_bool(*on),
            Self::Far(numbers) => out.collect_seq(numbers),
            Self::Vector(numbers) => out.collect_seq(numbers.iter().map(exact)),
            other => out.collect_str(other),
        }
    }
}

impl Value {
    /// The value for JSON: numbers and switches as themselves, the rest as it would be typed.
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::json!(self)
    }
}
