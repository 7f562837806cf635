//! Expressions: literals, variables, members and choices.

use super::code::{Code, Precedence, list};
use super::items::Kind;
use super::language::Language;
use super::source::Span;
use super::types::{BOOL, FLOAT, Scalar, Type, UNKNOWN};
use super::writer::Writer;
use anyhow::Result;
use glsl_lang::ast::{Expr, ExprData, UnaryOpData};

impl<'a> Writer<'a> {
    /// Any side effects are emitted, as statements before the one that it is in.
    pub(super) fn expression(&mut self, expression: &'a Expr) -> Result<Code> {
        let code = self.initial_value(expression)?;
        self.usable(code)
    }

    /// HLSL's arrays can be listed only where they are declared. In a global constant, lists nest.
    pub(super) fn usable(&mut self, code: Code) -> Result<Code> {
        let is_loose = code.text.starts_with('{') && self.body.returns.is_some();
        if is_loose { self.temporary(&code.ty, Some(&code)) } else { Ok(code) }
    }

    pub(super) fn initial_value(&mut self, expression: &'a Expr) -> Result<Code> {
        let (at, written) = (expression.span, self.unit.text(expression.span));
        let hexadecimal = written.starts_with("0x").then(|| written.trim_end_matches(['u', 'U']));
        Ok(match &**expression {
            ExprData::Variable(name) => self.variable(name.as_str(), at)?,
            ExprData::BoolConst(on) => Code::literal(on.to_string(), BOOL),
            &ExprData::IntConst(number) => Code::whole(number.into()),
            &ExprData::UIntConst(number) => {
                let text = hexadecimal.map_or_else(|| format!("{number}u"), |digits| format!("{digits}u"));
                Code { value: Some(number.into()), ..Code::literal(text, Type::Vector(Scalar::Uint, 1)) }
            }
            ExprData::FloatConst(number) => {
                let is_plain = written.split('.').map(|digits| digits.parse::<u64>().is_ok()).eq([true, true])
                    && (written.starts_with("0.") || !written.starts_with('0'));
                Code::literal(if is_plain { written.into() } else { format!("{number:?}") }, FLOAT)
            }
            ExprData::DoubleConst(number) => {
                let ty = Type::Vector(Scalar::Double, 1);
                self.spell(&ty, at)?;
                Code::literal(format!("{number:?}{}", if self.language == Language::Hlsl { "L" } else { "LF" }), ty)
            }
            ExprData::Unary(sign, operand) => match **sign {
                UnaryOpData::Inc => self.step(operand, "+")?,
                UnaryOpData::Dec => self.step(operand, "-")?,
                UnaryOpData::Add => self.expression(operand)?,
                _ => match self.expression(operand)? {
                    // WGSL and Godot cannot negate a matrix.
                    matrix @ Code { ty: Type::Matrix(..), .. } => self.binary("*", matrix, Code::whole(-1))?,
                    code => code.prefixed(self.unit.text(sign.span)),
                },
            },
            ExprData::PostInc(place) | ExprData::PostDec(place) => {
                let before = self.expression(place)?;
                let before = self.temporary(&before.ty, Some(&before))?;
                self.effect(expression)?;
                before
            }
            ExprData::Assignment(place, sign, value) => self.assignment(place, sign, value)?,
            ExprData::Comma(first, second) => {
                self.effect(first)?;
                self.expression(second)?
            }
            ExprData::Binary(sign, left, right) => self.operation(self.unit.text(sign.span), left, right)?,
            ExprData::Ternary(test, then, otherwise) => self.choice(test, then, otherwise)?,
            ExprData::Bracket(whole, index) => self.expression(whole)?.indexed(&self.expression(index)?.text),
            ExprData::Dot(whole, name) => {
                let whole = self.expression(whole)?;
                self.member(whole, name.as_str())?
            }
            ExprData::FunCall(function, arguments) => self.call(function, arguments, at)?,
        })
    }

    /// Expressions in order. One that a later one's side effects could change is held in a variable first.
    pub(super) fn in_order(&mut self, expressions: impl IntoIterator<Item = &'a Expr>) -> Result<Vec<Code>> {
        let mut codes: Vec<Code> = Vec::new();
        for expression in expressions {
            let (effects, code) = self.aside(|writer| writer.expression(expression))?;
            for earlier in codes.iter_mut().filter(|it| !effects.is_empty() && !it.is_literal && it.ty != UNKNOWN) {
                *earlier = self.temporary(&earlier.ty, Some(earlier))?;
            }
            self.body.lines.extend(effects);
            codes.push(code);
        }
        Ok(codes)
    }

    fn variable(&mut self, name: &str, at: Span) -> Result<Code> {
        if let Some(local) = self.body.locals.find(name) {
            return Ok(local.clone());
        }
        let global = self.visible(name, at).find(|&it| matches!(self.items[it].kind, Kind::Variable(_)));
        match global {
            Some(item) => {
                self.use_item(item)?;
                self.items[item].code.clone().ok_or_else(|| self.refusal(at, "a variable cannot start as itself"))
            }
            None if name.starts_with("gl_") && self.language == Language::Glsl => Ok(Code::atom(name, UNKNOWN)),
            None if name.starts_with("gl_") => Err(self.lacks(at, &format!("'{name}' here; read the Surface instead"))),
            None => Err(self.not_exported(name, at)),
        }
    }

    pub(super) fn not_exported(&self, name: &str, at: Span) -> anyhow::Error {
        let rule = "an exported style has only its Surface, its Params and the library";
        self.refusal(at, &format!("'{name}' belongs to the main pass; {rule}"))
    }

    fn member(&mut self, whole: Code, name: &str) -> Result<Code> {
        match whole.ty {
            Type::Struct(item) => {
                let ty =
                    self.members(item)?.into_iter().find(|(own, ..)| *own == name).map_or(UNKNOWN, |(_, ty, _)| ty);
                Ok(Code::atom(format!("{}.{}", whole.tight(), self.member_name(name)), ty))
            }
            Type::Vector(_, 1) => self.splat(whole, name.len()),
            _ => {
                let common = |letter: char| "stpq".find(letter).map_or(letter, |at| b"xyzw"[at].into());
                Ok(whole.swizzled(&name.chars().map(common).collect::<String>()))
            }
        }
    }

    fn choice(&mut self, test: &'a Expr, then: &'a Expr, otherwise: &'a Expr) -> Result<Code> {
        let test = self.expression(test)?;
        let (then_effects, then) = self.aside(|writer| writer.expression(then))?;
        let (other_effects, otherwise) = self.aside(|writer| writer.expression(otherwise))?;
        let ty = if then.ty.converts_to(&otherwise.ty) { otherwise.ty.clone() } else { then.ty.clone() };
        let (then, otherwise) = (self.converted(then, &ty)?, self.converted(otherwise, &ty)?);
        let can_choose = matches!(ty, Type::Vector(..)) || self.language == Language::Glsl;
        if !(can_choose && then_effects.is_empty() && other_effects.is_empty()) {
            let result = self.temporary(&ty, None)?;
            let mut branch = |effects, value| {
                self.aside(|writer| {
                    writer.body.lines.extend::<Vec<_>>(effects);
                    writer.store(&result, "", value)
                })
            };
            let ((then, ()), (otherwise, ())) = (branch(then_effects, then)?, branch(other_effects, otherwise)?);
            self.emit_if(&test, then, otherwise);
            Ok(result)
        } else if self.language == Language::Wgsl {
            Ok(Code::atom(format!("select({})", list(&[otherwise, then, test])), ty))
        } else {
            let [test, then] = [test, then].map(|it| it.within(Precedence::Or));
            // Godot groups a chain of these from the left.
            let otherwise =
                otherwise.within(if self.language == Language::Godot { Precedence::Or } else { Precedence::Choice });
            Ok(Code::new(format!("{test} ? {then} : {otherwise}"), ty, Precedence::Choice))
        }
    }
}
