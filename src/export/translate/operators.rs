//! Binary operators.

use super::code::{Code, Precedence};
use super::language::Language;
use super::types::{BOOL, FLOAT, INT, Scalar, Type, UNKNOWN};
use super::writer::Writer;
use anyhow::Result;
use glsl_lang::ast::Expr;

/// An operator's precedence, and the loosest operands that it takes without brackets on its left and right.
/// WGSL wants brackets wherever C's order surprises, and readers of the others are glad of them.
fn precedences(sign: &str) -> [Precedence; 3] {
    use Precedence::{And, Bits, Comparison, Or, Product, Sum, Unary};
    match sign {
        "*" | "/" | "%" => [Product, Product, Unary],
        "+" | "-" => [Sum, Sum, Product],
        "<<" | ">>" | "&" | "|" | "^" => [Bits, Unary, Unary],
        "&&" => [And, And, Comparison],
        "||" => [Or, Comparison, Comparison],
        _ => [Comparison, Sum, Sum],
    }
}

/// `left sign right`, as it stands.
pub fn joined(sign: &str, left: &Code, right: &Code, ty: Type) -> Code {
    let [own, on_left, on_right] = precedences(sign);
    let on_left = if own == Precedence::Or && left.precedence == own { own } else { on_left };
    Code::new(format!("{} {sign} {}", left.within(on_left), right.within(on_right)), ty, own)
}

fn folded(sign: &str, left: i64, right: i64) -> Option<i64> {
    match sign {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" => left.checked_div(right),
        "<<" => left.checked_shl(right.try_into().ok()?),
        _ => None,
    }
}

impl<'a> Writer<'a> {
    pub(super) fn operation(&mut self, sign: &str, left: &'a Expr, right: &'a Expr) -> Result<Code> {
        if !matches!(sign, "&&" | "||") {
            let both = self.in_order([left, right])?;
            return self.binary(if sign == "^^" { "!=" } else { sign }, both[0].clone(), both[1].clone());
        }
        let left = self.expression(left)?;
        let (mut effects, right) = self.aside(|writer| writer.expression(right))?;
        if effects.is_empty() {
            return Ok(joined(sign, &left, &right, BOOL));
        }
        let result = self.temporary(&BOOL, Some(&left))?;
        effects.extend(self.aside(|writer| writer.store(&result, "", right))?.0);
        self.emit_if(&if sign == "&&" { result.clone() } else { result.prefixed("!") }, effects, Vec::new());
        Ok(result)
    }

    /// Both sides, with the conversions that GLSL makes by itself.
    pub(super) fn operands(&mut self, sign: &str, left: Code, right: Code) -> Result<[Code; 2]> {
        let (Some(first), Some(second)) = (left.ty.scalar(), right.ty.scalar()) else { return Ok([left, right]) };
        let scalars = match (sign, self.language) {
            ("<<" | ">>", Language::Wgsl) => [first, Scalar::Uint],
            ("<<" | ">>", Language::Godot) => [first, first],
            ("<<" | ">>", _) => [first, second],
            _ => [first.max(second); 2],
        };
        let (left, right) = (self.with_scalar(left, scalars[0])?, self.with_scalar(right, scalars[1])?);
        let spreads = precedences(sign)[0] == Precedence::Bits || (sign == "%" && self.language == Language::Godot);
        if spreads && matches!(self.language, Language::Wgsl | Language::Godot) {
            let length = left.ty.length().max(right.ty.length());
            return Ok([self.splat(left, length)?, self.splat(right, length)?]);
        }
        Ok([left, right])
    }

    pub(super) fn binary(&mut self, sign: &str, left: Code, right: Code) -> Result<Code> {
        let [left, right] = self.operands(sign, left, right)?;
        if precedences(sign)[0] == Precedence::Comparison {
            return self.comparison(sign, &left, &right);
        }
        // Between a matrix and a scalar, WGSL has only `*`.
        match (sign, left.ty.clone(), right.ty.clone()) {
            _ if self.language != Language::Wgsl => {}
            ("/", Type::Matrix(..), Type::Vector(_, 1)) => {
                return self.binary("*", left, joined("/", &Code::literal("1.0", FLOAT), &right, FLOAT));
            }
            ("+" | "-", ty @ Type::Matrix(columns, rows), Type::Vector(_, 1)) => {
                let right = self.construct(&ty, vec![right; columns * rows], None)?;
                return self.binary(sign, left, right);
            }
            ("+" | "-", Type::Vector(_, 1), ty @ Type::Matrix(columns, rows)) => {
                let left = self.construct(&ty, vec![left; columns * rows], None)?;
                return self.binary(sign, left, right);
            }
            _ => {}
        }
        let product = match (sign, &left.ty, &right.ty) {
            ("*", &Type::Matrix(_, rows), &Type::Matrix(columns, _)) => Some(Type::Matrix(columns, rows)),
            ("*", &Type::Matrix(_, length), Type::Vector(_, 2..))
            | ("*", Type::Vector(_, 2..), &Type::Matrix(length, _)) => Some(Type::Vector(Scalar::Float, length)),
            _ => None,
        };
        let ty = match (product, &left.ty, &right.ty) {
            (Some(ty), ..) if self.language == Language::Hlsl => {
                return Ok(Code::atom(format!("mul({}, {})", right.text, left.text), ty));
            }
            (Some(ty), ..) => ty,
            (_, Type::Other(_), _) | (_, _, Type::Other(_)) => UNKNOWN,
            (_, Type::Vector(_, 1), wider) if wider.length() > 1 => wider.clone(),
            (_, own, _) => own.clone(),
        };
        let value = left.value.zip(right.value).and_then(|(left, right)| folded(sign, left, right));
        // WGSL refuses a constant that overflows, where GLSL wraps it.
        let wrapped = value.map(|it| if ty == INT { i64::from(it as i32) } else { i64::from(it as u32) });
        if let Some(wrapped) = wrapped.filter(|_| wrapped != value && self.language == Language::Wgsl) {
            return self.converted(Code::whole(wrapped), &ty);
        }
        Ok(Code { value, ..joined(sign, &left, &right, ty) })
    }

    /// In GLSL, two vectors are equal or not as a whole.
    fn comparison(&mut self, sign: &str, left: &Code, right: &Code) -> Result<Code> {
        let code = joined(sign, left, right, BOOL);
        match (&left.ty, self.language) {
            (Type::Vector(_, 2..), Language::Hlsl | Language::Wgsl) => {
                Ok(Code::atom(format!("{}({})", if sign == "==" { "all" } else { "any" }, code.text), BOOL))
            }
            (Type::Vector(..), _) | (_, Language::Glsl | Language::Essl | Language::Hook) => Ok(code),
            _ => Err(self.lacks(None, "comparison of whole matrices, arrays or structs")),
        }
    }
}
