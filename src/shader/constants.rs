//! Parameters as GLSL: the `Params` struct, and the constants or uniforms that fill it.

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

pub fn glsl_type(param: &Param) -> &'static str {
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

/// `chosen_params()`, which returns the `Params` with these members.
fn params_function(members: &[String]) -> String {
    let members = if members.is_empty() { "0".into() } else { members.join(",\n        ") };
    format!("Params chosen_params() {{\n    return Params(\n        {members});\n}}\n")
}

/// Each component of each parameter, in order, as the shader gets it.
pub fn flattened<'a>(params: &[Param], value_of: impl Fn(&Param) -> &'a Value) -> Vec<Scalar> {
    params.iter().flat_map(|param| scalars(param, value_of(param))).collect()
}

/// `Params`, and `chosen_params()` to fill it: from specialization constants, or with `PASS_UNIFORMS` from a block.
pub fn params_source(params: &[Param]) -> String {
    let gather = |component: &dyn Fn(usize, Scalar) -> String| {
        let mut places = 0..;
        let member = |param: &Param| {
            let own = scalars(param, &param.default).into_iter().zip(&mut places);
            construct(param, &own.map(|(scalar, at)| component(at, scalar)).collect::<Vec<_>>())
        };
        params_function(&params.iter().map(member).collect::<Vec<_>>())
    };
    let defaults: Vec<Scalar> = params.iter().flat_map(|param| scalars(param, &param.default)).collect();
    let constant = |(at, it): (usize, &Scalar)| {
        format!("layout(constant_id = PASS_CONSTANTS + {at}) const {} PARAM_{at} = {};\n", it.glsl_type(), it.literal())
    };
    let from_uniforms = gather(&|at, scalar| {
        let cast = if matches!(scalar, Scalar::Float(_)) { "uintBitsToFloat" } else { scalar.glsl_type() };
        format!("{cast}(pass_parameters[{}][{}])", at / 4, at % 4)
    });
    format!(
        "{}#ifdef PASS_UNIFORMS\nPASS_UNIFORMS_0 uniform PassParameters {{ uvec4 pass_parameters[{}]; }};\n{from_uniforms}#else\n{}{}#endif\n",
        params_struct(params),
        defaults.len().div_ceil(4).max(1),
        defaults.iter().enumerate().map(constant).collect::<String>(),
        gather(&|at, _| format!("PARAM_{at}")),
    )
}

/// `NAME_at` for each texture.
pub fn textures_source<'a>(textures: impl Iterator<Item = &'a Param>) -> String {
    let function = |(at, it): (usize, &Param)| {
        format!("vec4 {}_at(vec2 uv) {{ return texture(pass_texture_{at}, uv); }}\n", it.name)
    };
    textures.enumerate().map(function).collect()
}
