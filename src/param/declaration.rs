//! Reads `TYPE NAME = DEFAULT [RANGE] UNIT -- MEANING`.

use super::{Kind, Param, Range, Value};
use anyhow::{Context, Result, bail, ensure};

const FORM: &str = "a parameter is declared as 'param TYPE NAME = DEFAULT [MIN, MAX] UNIT -- MEANING'";

impl Param {
    /// Reads a declaration such as `float cell = 8 [1, 512] px -- Dot pitch`.
    pub fn declare(text: &str) -> Result<Self> {
        let (code, meaning) =
            text.split_once(if text.trim_start().starts_with("texture") { " --" } else { "--" }).unwrap_or((text, ""));
        let (left, right) = code.split_once('=').context(FORM)?;
        let [type_name, name] = left.split_whitespace().collect::<Vec<_>>()[..] else { bail!(FORM) };
        let (default, list, unit) = match right.split_once('[') {
            // A file's name may have spaces and brackets in it.
            _ if type_name == "texture" => (right, "", ""),
            Some((default, rest)) => rest.split_once(']').map(|(list, unit)| (default, list, unit)).context(FORM)?,
            None => {
                right.trim().split_once(char::is_whitespace).map_or((right, "", ""), |(value, unit)| (value, "", unit))
            }
        };
        let mut param = Self {
            name: name.into(),
            kind: kind(type_name.trim_end_matches('?'), list)?,
            optional: type_name.ends_with('?'),
            default: Value::Auto,
            unit: unit.trim().into(),
            meaning: meaning.trim().into(),
        };
        param.default = param.parse(default)?;
        Ok(param)
    }
}

fn kind(name: &str, list: &str) -> Result<Kind> {
    Ok(match name {
        "float" => Kind::Float(range(list)?),
        "int" => Kind::Int(range(list)?),
        "vec2" => Kind::Vector(2, range(list)?),
        "vec3" => Kind::Vector(3, range(list)?),
        "bool" => Kind::Bool,
        "color" => Kind::Color,
        "paper" => Kind::Paper,
        "size" => Kind::Size,
        "text" => Kind::Text,
        "texture" => Kind::Texture,
        "choice" => {
            let words: Vec<String> = list.split(',').map(|word| word.trim().into()).collect();
            ensure!(words.iter().all(|word| !word.is_empty()), "a choice needs its words, as [first, second]");
            Kind::Choice(words)
        }
        _ => bail!("unknown type '{name}'; the types are float, int, bool, color, vec2, vec3, choice and texture"),
    })
}

fn range(list: &str) -> Result<Range> {
    let end = |text: &str| text.trim().parse().ok().filter(|end: &f32| end.is_finite());
    let range = list.split_once(',').and_then(|(low, high)| Some(end(low)?..=end(high)?));
    range.filter(|range| !range.is_empty()).context("a number needs its range, as [MIN, MAX]")
}
