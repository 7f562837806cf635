//! The parameters that a style's press separation table is built from.

use super::values::Values;
use crate::param::Value;
use anyhow::{Result, bail};
use glam::Vec3;

/// Inks as they look on white, in the space in which the print is to be exact.
#[derive(Clone, Debug, PartialEq)]
pub struct PressInks {
    /// Paper and the seven overprints, indexed by a bit each for cyan, magenta and yellow.
    pub primaries: [Vec3; 8],
    pub key: Vec3,
    pub black_generation: f32,
}

impl PressInks {
    /// A style declares these itself, so they can be found only by name.
    pub(super) fn new(values: &Values) -> Result<Self> {
        let ink = |name: &str| match values.get(&format!("press_{name}")) {
            Value::Color(stored) if values.text("exact_in") == Some("srgb") => {
                Ok(Vec3::from(stored.map(f32::from)) / 255.0)
            }
            other => match other.numbers()[..] {
                [red, green, blue] => Ok(Vec3::new(red, green, blue)),
                _ => bail!("a style that reads the press table needs the colour parameter press_{name}"),
            },
        };
        let mut primaries = [Vec3::ONE; 8];
        for (primary, name) in
            primaries[1..].iter_mut().zip(["cyan", "magenta", "blue", "yellow", "green", "red", "grey"])
        {
            *primary = ink(name)?;
        }
        Ok(Self { primaries, key: ink("black")?, black_generation: values.number("black").unwrap_or(0.5) })
    }
}
