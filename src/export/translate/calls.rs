//! Calls of the shader's own functions.

use super::code::{Code, list};
use super::declarations::Parameter;
use super::items::Kind;
use super::language::Language;
use super::source::Span;
use super::types::Type;
use super::writer::Writer;
use anyhow::Result;
use glsl_lang::ast::{Expr, ExprData, FunIdentifier, FunIdentifierData};

pub struct Overload<'a> {
    item: usize,
    parameters: Vec<Parameter<'a>>,
    returns: Type,
}

impl<'a> Writer<'a> {
    pub(super) fn call(&mut self, function: &'a FunIdentifier, arguments: &'a [Expr], at: Span) -> Result<Code> {
        let codes = self.in_order(arguments)?;
        let name = match &**function {
            FunIdentifierData::TypeSpecifier(ty) => {
                let ty = self.type_of(ty, None)?;
                return self.construct(&ty, codes, at);
            }
            FunIdentifierData::Expr(callee) => match &***callee {
                ExprData::Variable(name) => name.as_str(),
                // The one method is `length`.
                ExprData::Dot(whole, _) => return Ok(Code::whole(self.expression(whole)?.ty.length() as i64)),
                _ => return Err(self.refusal(at, "this is not a function")),
            },
        };
        match self.overload(name, &codes, at)? {
            Some(overload) => self.call_own(overload, codes, arguments),
            None if name.starts_with("pass_") => Err(self.not_exported(name, at)),
            None => self.call_builtin(name, codes, at),
        }
    }

    /// The function of this name that needs the fewest of its arguments converted.
    pub(super) fn overload(&mut self, name: &str, codes: &[Code], at: Span) -> Result<Option<Overload<'a>>> {
        let mut fitting = Vec::new();
        for item in self.visible(name, at).collect::<Vec<_>>() {
            let Kind::Function(prototype, _) = self.items[item].kind else { continue };
            let (parameters, returns) = (self.parameters(prototype)?, self.type_of(&prototype.ty.ty, None)?);
            let pairs = || codes.iter().zip(&parameters);
            if codes.len() == parameters.len() && pairs().all(|(code, it)| code.ty.converts_to(&it.ty)) {
                let conversions = pairs().filter(|(code, it)| code.ty != it.ty).count();
                fitting.push((conversions, Overload { item, parameters, returns }));
            }
        }
        Ok(fitting.into_iter().min_by_key(|(conversions, _)| *conversions).map(|(_, overload)| overload))
    }

    /// `places` are the arguments as written, which only those that are outputs need.
    pub(super) fn call_own(&mut self, overload: Overload<'a>, codes: Vec<Code>, places: &'a [Expr]) -> Result<Code> {
        let item = self.definition(overload.item)?;
        let name = self.use_item(item)?;
        self.body.has_side_effects |= self.items[item].has_side_effects;
        let (mut passed, mut copies) = (Vec::new(), Vec::new());
        for (at, (code, parameter)) in codes.into_iter().zip(&overload.parameters).enumerate() {
            let Some(written) = places.get(at).filter(|_| parameter.output.is_some()) else {
                passed.push(self.converted(code, &parameter.ty)?);
                continue;
            };
            let place = self.place(written)?;
            let is_local =
                matches!(&**written, ExprData::Variable(name) if self.body.locals.find(name.as_str()).is_some());
            passed.push(match self.language {
                Language::Wgsl if is_local && !passed.iter().any(|it| it.text == place.prefixed("&").text) => {
                    place.prefixed("&")
                }
                // A pointer can be only to a whole local variable.
                Language::Wgsl => {
                    let copy = self.temporary(&parameter.ty, Some(&place))?;
                    copies.push((place, copy.clone()));
                    copy.prefixed("&")
                }
                _ => place,
            });
        }
        let call = Code::atom(format!("{name}({})", list(&passed)), overload.returns);
        let changes = self.items[item].has_side_effects || overload.parameters.iter().any(|it| it.output.is_some());
        if !changes {
            return Ok(call);
        }
        let result = if call.ty == Type::Void {
            self.emit(call.text + ";");
            Code::atom("", Type::Void)
        } else {
            self.temporary(&call.ty, Some(&call))?
        };
        copies.into_iter().try_for_each(|(place, copy)| self.store(&place, "", copy))?;
        Ok(result)
    }
}
