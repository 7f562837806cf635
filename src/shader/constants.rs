//! Parameters as GLSL: the `Params` struct, and the specialization constants that fill it.

use crate::param::{Kind, Param, Value};

/// A specialization constant's value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Float(f32),
    Int(i32),
    Bool(bool),
}

impl From<f32> for Scalar {
    fn from(number: f32) -> Self {
        Self::Float(number)
    }
}

impl From<i32> for Scalar {
    fn from(number: i32) -> Self {
        Self::Int(number)
    }
}

impl From<bool> for Scalar {
    fn from(on: bool) -> Self {
        Self::Bool(on)
    }
}

impl Scalar {
    pub fn bits(self) -> u32 {
        match self {
            Self::Float(number) => number.to_bits(),
            Self::Int(number) => number.cast_unsigned(),
            Self::Bool(on) => on.into(),
        }
    }

    pub fn glsl_type(self) -> &'static str {
        match self {
            Self::Float(_) => "float",
            Self::Int(_) => "int",
            Self::Bool(_) => "bool",
        }
    }

    pub fn literal(self) -> String {
        match self {
            Self::Float(number) => format!("{number:?}"),
            Self::Int(number) => number.to_string(),
            Self::Bool(on) => on.to_string(),
        }
    }
}

/// A value as the shader gets it: a colour in linear light, and a choice as the index of its word.
pub fn scalars(param: &Param, value: &Value) -> Vec<Scalar> {
    match (&param.kind, value) {
        (Kind::Choice(words), Value::Text(chosen)) => {
            vec![Scalar::Int(words.iter().position(|word| word == chosen).unwrap_or(0) as i32)]
        }
        (_, Value::Int(number)) => vec![Scalar::Int(*number)],
        (_, Value::Bool(on)) => vec![Scalar::Bool(*on)],
        _ => value.numbers().into_iter().map(Scalar::Float).collect(),
    }
}

fn glsl_type(param: &Param) -> &'static str {
    match param.kind {
        Kind::Color => "vec3",
        Kind::Choice(_) => "int",
        _ => param.kind.name(),
    }
}

/// An expression of the parameter's type, from one expression for each component.
pub fn construct(param: &Param, components: &[String]) -> String {
    match components {
        [only] => only.clone(),
        _ => format!("{}({})", glsl_type(param), components.join(", ")),
    }
}

/// The declaration of `Params`.
pub fn params_struct(params: &[Param]) -> String {
    let member = |param: &Param| {
        let note = match &param.kind {
            Kind::Choice(words) => {
                words.iter().enumerate().map(|(index, word)| format!("{index} {word}")).collect::<Vec<_>>().join(", ")
            }
            Kind::Color => "linear".into(),
            kind => format!("{} {}", kind.allowed(), param.unit),
        };
        // The closing bracket also keeps a backslash in the meaning from continuing the comment.
        format!("    {} {}; // {} ({})\n", glsl_type(param), param.name, param.meaning, note.trim())
    };
    let members: String = if params.is_empty() {
        "    int unused; // GLSL has no empty structs\n".into()
    } else {
        params.iter().map(member).collect()
    };
    format!("struct Params {{\n{members}}};\n")
}

/// A function called `name` that returns the `Params` with these members.
pub fn params_function(name: &str, members: &[String]) -> String {
    let members = if members.is_empty() { "0".into() } else { members.join(",\n        ") };
    format!("Params {name}() {{\n    return Params(\n        {members});\n}}\n")
}

/// `Params`, a constant for each component of each parameter, and `chosen_params()` to gather them.
pub fn specialized_params(params: &[Param]) -> String {
    let mut source = params_struct(params);
    let mut ids = 0..;
    let mut members = Vec::new();
    for param in params {
        let mut components = Vec::new();
        for (scalar, id) in scalars(param, &param.default).into_iter().zip(&mut ids) {
            source += &format!(
                "layout(constant_id = PASS_CONSTANTS + {id}) const {} PARAM_{id} = {};\n",
                scalar.glsl_type(),
                scalar.literal()
            );
            components.push(format!("PARAM_{id}"));
        }
        members.push(construct(param, &components));
    }
    source + &params_function("chosen_params", &members)
}
