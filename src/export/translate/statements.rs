//! Statements that declare or change variables.

use super::code::Code;
use super::items::{Variable, variables};
use super::language::Language;
use super::layout::Line;
use super::names::root_of;
use super::types::{INT, Type};
use super::writer::Writer;
use anyhow::Result;
use glsl_lang::ast::{
    AssignmentOp, Declaration, DeclarationData, Expr, ExprData, FullySpecifiedType, Initializer, InitializerData,
    StorageQualifierData as Storage, TypeQualifier, TypeQualifierSpecData, UnaryOpData,
};

pub fn has_storage(qualifier: Option<&TypeQualifier>, storage: &Storage) -> bool {
    let mut all = qualifier.into_iter().flat_map(|it| &it.qualifiers);
    all.any(|it| matches!(&**it, TypeQualifierSpecData::Storage(own) if **own == *storage))
}

impl<'a> Writer<'a> {
    pub(super) fn declaration(&mut self, declaration: &'a Declaration) -> Result<()> {
        let DeclarationData::InitDeclaratorList(list) = &**declaration else { return Ok(()) };
        // This makes a struct that is declared here known.
        self.type_of(&list.head.ty.ty, None)?;
        for variable in variables(list) {
            let code = self.declare(variable, &self.local_name(variable.name))?;
            self.body.locals.visible.push((variable.name.into(), code));
        }
        Ok(())
    }

    /// Emits a variable's declaration, and returns it as an expression.
    pub(super) fn declare(&mut self, variable: Variable<'a>, name: &str) -> Result<Code> {
        let Variable { at, ty: FullySpecifiedType { content: given, .. }, .. } = variable;
        let ty = self.type_of(&given.ty, variable.array)?;
        let (is_global, is_const) =
            (self.body.returns.is_none(), has_storage(given.qualifier.as_ref(), &Storage::Const));
        let is_reset = is_global && !is_const;
        let initial = match variable.initializer {
            Some(initializer) if is_reset => Some(self.reset(name, initializer, &ty)?),
            Some(initializer) => Some(self.initializer(initializer, &ty)?),
            None => None,
        };
        let ty = initial.as_ref().filter(|_| matches!(ty, Type::Array(..))).map_or(ty, |it| it.ty.clone());
        let initial = initial.filter(|_| !is_reset);
        // Elsewhere a local constant needs a value that is known when compiling. It is as good as a variable.
        let stays_const = is_const
            && (is_global
                || self.language == Language::Glsl
                || initial.as_ref().is_some_and(|it| it.is_literal || it.value.is_some()));
        let is_precise = self.unit.text(given.qualifier.as_ref().and_then(|it| it.span)).contains("precise");
        let keyword = match (self.language, is_global, stays_const) {
            (Language::Godot, true, false) => return Err(self.lacks(at, "global variables; make it const")),
            (Language::Hlsl, true, true) => "static const ",
            (Language::Hlsl, true, false) => "static ",
            (_, _, true) => "const ",
            (Language::Wgsl, true, _) => "var<private> ",
            (Language::Wgsl, ..) if initial.is_none() || self.body.locals.assigned.contains(variable.name) => "var ",
            (Language::Wgsl, ..) => "let ",
            (Language::Glsl | Language::Hlsl, ..) if is_precise => "precise ",
            _ => "",
        };
        let declarator = self.declarator(&ty, name, at)?;
        let infers = self.language == Language::Wgsl && initial.is_some() && !is_global && !stays_const;
        let value = initial.as_ref().map(|it| format!(" = {}", it.text)).unwrap_or_default();
        // Godot cannot list structs where a local array is declared.
        if self.language == Language::Godot
            && !is_global
            && matches!(ty.element(), Type::Struct(_))
            && initial.is_some()
        {
            self.emit(format!("{declarator};"));
            self.emit(format!("{name}{value};"));
        } else {
            self.emit(format!("{keyword}{}{value};", if infers { name } else { &declarator }));
        }
        Ok(Code { value: initial.and_then(|it| it.value).filter(|_| is_const), ..Code::atom(name, ty) })
    }

    /// Sets a global variable at the top of `style`, since a host may call that more than once for a pixel.
    fn reset(&mut self, name: &str, initializer: &'a Initializer, ty: &Type) -> Result<Code> {
        self.body.returns = Some(Type::Void);
        let (lines, value) = self.aside(|writer| {
            let (mut lines, value) = writer.aside(|writer| {
                let value = writer.initializer(initializer, ty)?;
                writer.usable(value)
            })?;
            let last = Line { code: format!("{name} = {};", value.text), at: writer.body.at, ..Line::default() };
            if lines.is_empty() {
                writer.body.lines.push(last);
            } else {
                // A block keeps its temporaries apart from the function's.
                lines.push(last);
                writer.emit_block("", lines);
            }
            Ok(value)
        })?;
        self.body.returns = None;
        self.resets.extend(lines);
        Ok(value)
    }

    fn initializer(&mut self, initializer: &'a Initializer, ty: &Type) -> Result<Code> {
        match &**initializer {
            InitializerData::Simple(value) => {
                let code = self.initial_value(value)?;
                self.converted(code, ty)
            }
            InitializerData::List(list) => {
                let members = if let Type::Struct(item) = ty { self.members(*item)? } else { Vec::new() };
                let type_at = |at: usize| members.get(at).map_or_else(|| ty.element(), |(_, ty, _)| ty.clone());
                let parts = list.iter().enumerate().map(|(at, it)| self.initializer(it, &type_at(at)));
                let parts = parts.collect::<Result<_>>()?;
                self.construct(ty, parts, initializer.span)
            }
        }
    }

    /// A new variable that holds `code`, or nothing yet.
    pub(super) fn temporary(&mut self, ty: &Type, code: Option<&Code>) -> Result<Code> {
        let name = self.temporary_name();
        let (keyword, declarator) =
            (if self.language == Language::Wgsl { "var " } else { "" }, self.declarator(ty, &name, None)?);
        self.emit(format!("{keyword}{declarator}{};", code.map(|it| format!(" = {}", it.text)).unwrap_or_default()));
        Ok(Code::atom(name, ty.clone()))
    }

    /// An expression whose value is not used.
    pub(super) fn effect(&mut self, expression: &'a Expr) -> Result<()> {
        match &**expression {
            ExprData::Comma(first, second) => return self.effect(first).and_then(|()| self.effect(second)),
            ExprData::Assignment(place, sign, value) => self.assignment(place, sign, value)?,
            ExprData::PostInc(place) => self.step(place, "+")?,
            ExprData::PostDec(place) => self.step(place, "-")?,
            ExprData::Unary(sign, place) if **sign == UnaryOpData::Inc => self.step(place, "+")?,
            ExprData::Unary(sign, place) if **sign == UnaryOpData::Dec => self.step(place, "-")?,
            _ => {
                let code = self.expression(expression)?;
                let must_use = self.language == Language::Wgsl && code.ty != Type::Void;
                if !code.text.is_empty() {
                    self.emit(format!("{}{};", if must_use { "_ = " } else { "" }, code.text));
                }
                code
            }
        };
        Ok(())
    }

    /// An expression that is assigned to.
    pub(super) fn place(&mut self, place: &'a Expr) -> Result<Code> {
        self.body.has_side_effects |= root_of(place).is_some_and(|name| self.body.locals.find(name).is_none());
        self.expression(place)
    }

    /// Emits it, and returns what was assigned to.
    pub(super) fn assignment(&mut self, place: &'a Expr, sign: &AssignmentOp, value: &'a Expr) -> Result<Code> {
        let (value, place) = (self.expression(value)?, self.place(place)?);
        let sign = self.unit.text(sign.span).trim_end_matches('=');
        self.store(&place, sign, value)?;
        Ok(place)
    }

    pub(super) fn step(&mut self, place: &'a Expr, sign: &str) -> Result<Code> {
        let place = self.place(place)?;
        if place.ty == INT || self.language != Language::Wgsl {
            self.emit(format!("{}{sign}{sign};", place.tight()));
        } else {
            self.store(&place, sign, Code::whole(1))?;
        }
        Ok(place)
    }

    /// Emits `place sign= value`.
    pub(super) fn store(&mut self, place: &Code, sign: &str, value: Code) -> Result<()> {
        // WGSL assigns to one component at a time.
        let components = place.swizzle.as_ref().filter(|_| self.language == Language::Wgsl && place.ty.length() > 1);
        let is_product = self.language == Language::Hlsl && sign == "*" && matches!(value.ty, Type::Matrix(..));
        let is_wgsl_matrix = self.language == Language::Wgsl && matches!(place.ty, Type::Matrix(..));
        let (sign, value) = match sign {
            "" => ("", self.converted(value, &place.ty)?),
            _ if components.is_some() || is_product || is_wgsl_matrix => ("", self.binary(sign, place.clone(), value)?),
            _ => (sign, self.operands(sign, place.clone(), value)?[1].clone()),
        };
        if let Some((whole, letters)) = components {
            let value = self.temporary(&place.ty, Some(&value))?;
            for (to, from) in letters.chars().zip("xyzw".chars()) {
                self.emit(format!("{whole}.{to} = {}.{from};", value.text));
            }
        } else {
            self.emit(format!("{} {sign}= {};", place.text, value.text));
        }
        Ok(())
    }
}
