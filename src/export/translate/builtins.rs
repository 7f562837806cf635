//! GLSL's built-in functions in the other languages.

use super::code::{Code, Precedence, list};
use super::language::Language;
use super::operators::joined;
use super::source::Span;
use super::types::{BOOL, FLOAT, Scalar, Type, UNKNOWN};
use super::writer::Writer;
use anyhow::Result;

/// What a function converts its arguments to.
#[derive(Clone, Copy, PartialEq)]
enum Takes {
    Floats,
    /// The widest scalar among them.
    Numbers,
    AsGiven,
}

enum Gives {
    /// The type of its longest argument.
    Same,
    /// That shape, of another scalar.
    Each(Scalar),
    Always(Type),
    Transposed,
    Outer,
}

/// Names in GLSL, and what they are in GLSL ES, in Godot or a hook, in HLSL and WGSL:
/// - `=` the same, and `-` nothing;
/// - `+` the function of `stand_ins.glsl`;
/// - another name or an operator, or `A B` for `A(B(...))`, where `T` is the type that it gives.
type Builtin = (&'static str, Takes, Gives, [&'static str; 4]);

const VEC2: Type = Type::Vector(Scalar::Float, 2);
const VEC4: Type = Type::Vector(Scalar::Float, 4);
const UINT: Type = Type::Vector(Scalar::Uint, 1);

#[rustfmt::skip]
const BUILTINS: &[Builtin] = {
    use Gives::{Always, Each, Outer, Same, Transposed};
    use Scalar::{Bool, Float, Int, Uint};
    use Takes::{AsGiven, Floats, Numbers};
    &[
        ("radians degrees tan asin acos atan sinh cosh tanh pow exp log exp2 log2 sqrt floor ceil trunc round step \
          smoothstep normalize cross reflect refract fwidth", Floats, Same, ["=", "=", "=", "="]),
        ("abs min max clamp", Numbers, Same, ["=", "=", "=", "="]),
        ("length distance dot determinant", Floats, Always(FLOAT), ["=", "=", "=", "="]),
        ("any all", AsGiven, Always(BOOL), ["=", "=", "=", "="]),
        ("transpose", AsGiven, Transposed, ["=", "=", "=", "="]),
        ("sin cos", Floats, Same, ["+", "=", "=", "+"]),
        ("mod inverse", Floats, Same, ["=", "=", "+", "+"]),
        ("matrixCompMult", AsGiven, Same, ["=", "=", "+", "+"]),
        ("outerProduct", Floats, Outer, ["=", "=", "+", "+"]),
        ("asinh acosh atanh", Floats, Same, ["=", "=", "+", "="]),
        ("atan2", Floats, Same, ["atan", "atan", "=", "="]),
        ("sign", Numbers, Same, ["=", "=", "T sign", "="]),
        ("mix", Floats, Same, ["=", "=", "lerp", "="]),
        ("select", AsGiven, Same, ["mix", "+", "+", "="]),
        ("fract", Floats, Same, ["=", "=", "frac", "="]),
        ("fma", Floats, Same, ["+", "=", "mad", "="]),
        ("inversesqrt", Floats, Same, ["=", "=", "rsqrt", "inverseSqrt"]),
        ("roundEven", Floats, Same, ["=", "=", "round", "round"]),
        ("faceforward", Floats, Same, ["=", "=", "=", "faceForward"]),
        ("modf", Floats, Same, ["=", "=", "=", "-"]),
        ("ldexp", AsGiven, Same, ["-", "=", "=", "="]),
        ("isnan isinf", Floats, Each(Bool), ["=", "=", "=", "-"]),
        ("dFdx", Floats, Same, ["=", "=", "ddx", "dpdx"]),
        // WebGL counts rows from the bottom.
        ("dFdy", Floats, Same, ["- dFdy", "=", "ddy", "dpdy"]),
        ("dFdxFine", Floats, Same, ["-", "=", "ddx_fine", "dpdxFine"]),
        ("dFdyFine", Floats, Same, ["-", "=", "ddy_fine", "dpdyFine"]),
        ("dFdxCoarse", Floats, Same, ["-", "=", "ddx_coarse", "dpdxCoarse"]),
        ("dFdyCoarse", Floats, Same, ["-", "=", "ddy_coarse", "dpdyCoarse"]),
        ("fwidthFine fwidthCoarse", Floats, Same, ["-", "=", "fwidth", "="]),
        ("not", AsGiven, Same, ["=", "=", "!", "!"]),
        ("lessThan", Numbers, Each(Bool), ["=", "=", "<", "<"]),
        ("lessThanEqual", Numbers, Each(Bool), ["=", "=", "<=", "<="]),
        ("greaterThan", Numbers, Each(Bool), ["=", "=", ">", ">"]),
        ("greaterThanEqual", Numbers, Each(Bool), ["=", "=", ">=", ">="]),
        ("equal", Numbers, Each(Bool), ["=", "=", "==", "=="]),
        ("notEqual", Numbers, Each(Bool), ["=", "=", "!=", "!="]),
        ("floatBitsToInt", Floats, Each(Int), ["=", "=", "asint", "bitcast<T>"]),
        ("floatBitsToUint", Floats, Each(Uint), ["=", "=", "asuint", "bitcast<T>"]),
        ("intBitsToFloat uintBitsToFloat", AsGiven, Each(Float), ["=", "=", "asfloat", "bitcast<T>"]),
        ("bitCount", AsGiven, Each(Int), ["-", "T bitCount", "T countbits", "T countOneBits"]),
        ("findLSB", AsGiven, Each(Int), ["-", "T findLSB", "T firstbitlow", "T firstTrailingBit"]),
        ("findMSB", AsGiven, Each(Int), ["-", "T findMSB", "T firstbithigh", "T firstLeadingBit"]),
        ("bitfieldReverse", AsGiven, Same, ["-", "=", "T reversebits", "reverseBits"]),
        ("bitfieldExtract bitfieldInsert", AsGiven, Same, ["+", "=", "+", "+"]),
        ("packUnorm4x8", Floats, Always(UINT), ["+", "=", "+", "pack4x8unorm"]),
        ("unpackUnorm4x8", AsGiven, Always(VEC4), ["+", "=", "+", "unpack4x8unorm"]),
        ("packHalf2x16", Floats, Always(UINT), ["=", "=", "-", "pack2x16float"]),
        ("unpackHalf2x16", AsGiven, Always(VEC2), ["=", "=", "-", "unpack2x16float"]),
    ]
};

fn column(language: Language) -> Option<usize> {
    match language {
        Language::Glsl => None,
        Language::Essl => Some(0),
        Language::Godot | Language::Hook => Some(1),
        Language::Hlsl => Some(2),
        Language::Wgsl => Some(3),
    }
}

/// Whether a variable of this name would hide a function that a translation may call.
pub fn is_function(name: &str, language: Language) -> bool {
    let words = |(names, .., spellings): &'static Builtin| {
        let spelling = column(language).map_or("", |column| spellings[column]);
        (if spelling == "=" { *names } else { spelling }).split(' ')
    };
    name != "T" && BUILTINS.iter().flat_map(words).any(|word| word == name)
}

impl Writer<'_> {
    pub(super) fn call_builtin(&mut self, name: &str, mut codes: Vec<Code>, at: Span) -> Result<Code> {
        let key = match (name, &codes[..]) {
            ("atan", [_, _]) => "atan2",
            ("mix", [.., choice]) if choice.ty.scalar() == Some(Scalar::Bool) => "select",
            _ => name,
        };
        let builtin = BUILTINS.iter().find(|(names, ..)| names.split(' ').any(|it| it == key));
        let Some(column) = column(self.language) else {
            let ty = builtin.map_or(UNKNOWN, |(_, takes, gives, _)| result(*takes, gives, &codes).1);
            return Ok(Code::atom(format!("{name}({})", list(&codes)), ty));
        };
        let lacking = |writer: &Self| writer.lacks(at, &format!("'{name}'"));
        let Some((_, takes, gives, spellings)) = builtin.filter(|(.., it)| it[column] != "-") else {
            return Err(lacking(self));
        };
        let (scalar, ty) = result(*takes, gives, &codes);
        let spelling = spellings[column];
        // The last argument of these two is a scalar in any language.
        let spread = codes.len() - usize::from(matches!(key, "mix" | "refract"));
        let spreads = *takes != Takes::AsGiven
            && matches!(gives, Gives::Same)
            && (self.language == Language::Wgsl || spelling == "+");
        for (index, code) in codes.iter_mut().enumerate().filter(|_| *takes != Takes::AsGiven) {
            *code = self.with_scalar(code.clone(), scalar)?;
            *code = self.splat(code.clone(), if spreads && index < spread { ty.length() } else { 1 })?;
        }
        self.body.takes_derivatives |= name.starts_with("dFd") || name.starts_with("fwidth");

        // A constant cannot call a stand-in, and naga cannot work out `mix`.
        if self.body.returns.is_none() && matches!(self.language, Language::Hlsl | Language::Wgsl) {
            let sum = match (key, &codes.iter().map(Code::tight).collect::<Vec<_>>()[..]) {
                ("mix", [from, to, share]) => Some(format!("{from} + ({to} - {from}) * {share}")),
                ("mod", [x, y]) => Some(format!("{x} - {y} * floor({x} / {y})")),
                _ => None,
            };
            if let Some(sum) = sum {
                return Ok(Code::new(sum, ty, Precedence::Sum));
            }
        }

        let called = |name: &str| Code::atom(format!("{name}({})", list(&codes)), ty.clone());
        Ok(match spelling.split(' ').collect::<Vec<_>>()[..] {
            // A constant can call only what is built in.
            ["+"] if self.body.returns.is_some() => {
                let stand_in = self.overload(&format!("pass_{key}"), &codes, at)?.ok_or_else(|| lacking(self))?;
                self.call_own(stand_in, codes, &[])?
            }
            ["=" | "+"] => called(key),
            ["!"] => codes[0].prefixed("!"),
            [sign @ ("<" | "<=" | ">" | ">=" | "==" | "!=")] => joined(sign, &codes[0], &codes[1], ty),
            ["-", inner] => called(inner).prefixed("-"),
            ["T", inner] => Code::atom(format!("{}({})", self.spell(&ty, at)?, called(inner).text), ty),
            _ => called(&spelling.replace("<T>", &format!("<{}>", self.spell(&ty, at)?))),
        })
    }
}

/// The scalar that a call works in, and the type that it gives.
fn result(takes: Takes, gives: &Gives, codes: &[Code]) -> (Scalar, Type) {
    let mut scalars = codes.iter().filter_map(|it| it.ty.scalar());
    let scalar = match takes {
        Takes::Floats => scalars.max().max(Some(Scalar::Float)),
        Takes::Numbers => scalars.max(),
        Takes::AsGiven => scalars.next(),
    };
    let scalar = scalar.unwrap_or(Scalar::Float);
    let longest = codes.iter().map(|it| &it.ty).max_by_key(|it| it.length()).unwrap_or(&FLOAT);
    let ty = match (gives, longest) {
        _ if codes.iter().any(|it| it.ty.scalar().is_none()) => UNKNOWN,
        (Gives::Always(ty), _) => ty.clone(),
        (Gives::Transposed, &Type::Matrix(columns, rows)) => Type::Matrix(rows, columns),
        (Gives::Outer, _) => Type::Matrix(codes[1].ty.length(), codes[0].ty.length()),
        (Gives::Each(scalar), _) => Type::Vector(*scalar, longest.length()),
        (_, Type::Vector(_, length)) => Type::Vector(scalar, *length),
        _ => longest.clone(),
    };
    (scalar, ty)
}
