//! Constructors and conversions, in the few forms that every language has.

use super::code::{Code, list};
use super::language::Language;
use super::layout::{Declaration, Line};
use super::source::Span;
use super::types::{FLOAT, Scalar, Type};
use super::writer::Writer;
use anyhow::Result;

impl Writer<'_> {
    /// `ty(parts)`, as it stands.
    fn made_of(&mut self, ty: &Type, parts: &[Code], at: Span) -> Result<Code> {
        Ok(Code::atom(format!("{}({})", self.spell(ty, at)?, list(parts)), ty.clone()))
    }

    /// The conversion that GLSL makes where it wants a `ty`.
    pub(super) fn converted(&mut self, code: Code, ty: &Type) -> Result<Code> {
        ty.scalar().map_or(Ok(code.clone()), |scalar| self.with_scalar(code, scalar))
    }

    /// The same shape, of another scalar.
    pub(super) fn with_scalar(&mut self, code: Code, scalar: Scalar) -> Result<Code> {
        let ty = Type::Vector(scalar, code.ty.length());
        match (code.value.filter(|_| code.is_literal), scalar) {
            _ if !matches!(code.ty, Type::Vector(own, _) if own != scalar) => Ok(code),
            (Some(whole), Scalar::Float) => Ok(Code::literal(format!("{whole}.0"), ty)),
            (Some(whole), Scalar::Uint) => {
                let bits = whole as u32;
                Ok(Code { value: Some(bits.into()), ..Code::literal(format!("{bits}u"), ty) })
            }
            _ => self.made_of(&ty, &[code], None),
        }
    }

    /// A scalar in each of `length` components. Anything else is left as it is.
    pub(super) fn splat(&mut self, code: Code, length: usize) -> Result<Code> {
        let Type::Vector(scalar, 1) = code.ty else { return Ok(code) };
        let ty = Type::Vector(scalar, length);
        match self.language {
            _ if length == 1 => Ok(code),
            Language::Hlsl if code.is_literal => self.made_of(&ty, &vec![code; length], None),
            Language::Hlsl => {
                let cast = format!("({})", self.spell(&ty, None)?);
                Ok(Code { ty, value: None, ..code.prefixed(&cast) })
            }
            _ => self.made_of(&ty, &[code], None),
        }
    }

    pub(super) fn construct(&mut self, ty: &Type, parts: Vec<Code>, at: Span) -> Result<Code> {
        let is_numeric = |it: &Code| it.ty.scalar().is_some();
        match *ty {
            Type::Array(ref element, _) => {
                let parts = parts.into_iter().map(|it| self.converted(it, element)).collect::<Result<Vec<_>>>()?;
                let element =
                    parts.first().map(|it| &it.ty).filter(|it| matches!(it, Type::Array(..))).unwrap_or(element);
                let ty = Type::Array(Box::new(element.clone()), parts.len());
                match self.language {
                    Language::Hlsl => Ok(Code::atom(format!("{{{}}}", list(&parts)), ty)),
                    _ => self.made_of(&ty, &parts, at),
                }
            }
            Type::Struct(item) => {
                let members = self.members(item)?;
                let parts = parts
                    .into_iter()
                    .zip(&members)
                    .map(|(part, (_, ty, _))| self.converted(part, ty).and_then(|it| self.usable(it)));
                let parts = parts.collect::<Result<Vec<_>>>()?;
                match self.language {
                    // A global constant cannot call the maker.
                    Language::Hlsl if self.body.returns.is_none() => {
                        Ok(Code::atom(format!("{{{}}}", list(&parts)), ty.clone()))
                    }
                    Language::Hlsl => Ok(Code::atom(format!("{}({})", self.maker(item)?, list(&parts)), ty.clone())),
                    _ => self.made_of(ty, &parts, at),
                }
            }
            _ if self.language == Language::Glsl || !parts.iter().all(is_numeric) => self.made_of(ty, &parts, at),
            Type::Vector(scalar, length) => self.vector(scalar, length, parts, at),
            Type::Matrix(columns, rows) => {
                let columns = self.columns(columns, rows, parts)?;
                let columns = columns.into_iter().map(|it| self.vector(Scalar::Float, rows, it, at));
                let columns = columns.collect::<Result<Vec<_>>>()?;
                self.made_of(ty, &columns, at)
            }
            _ => self.made_of(ty, &parts, at),
        }
    }

    fn vector(&mut self, scalar: Scalar, length: usize, parts: Vec<Code>, at: Span) -> Result<Code> {
        let ty = Type::Vector(scalar, length);
        self.spell(&ty, at)?;
        let (mut fitted, mut room) = (Vec::new(), length);
        for part in parts.into_iter().flat_map(|it| if let Type::Matrix(..) = it.ty { elements(&it) } else { vec![it] })
        {
            if room > 0 {
                let part = if part.ty.length() > room { part.swizzled(&"xyzw"[..room]) } else { part };
                room -= part.ty.length();
                fitted.push(self.with_scalar(part, scalar)?);
            }
        }
        if fitted.len() == 1 { self.splat(fitted.remove(0), length) } else { self.made_of(&ty, &fitted, at) }
    }

    /// The parts of each column of a matrix.
    fn columns(&mut self, columns: usize, rows: usize, parts: Vec<Code>) -> Result<Vec<Vec<Code>>> {
        let number = |it: &str| Code::literal(it, FLOAT);
        let diagonal = |column: usize, on_it: &Code| -> Vec<Code> {
            (0..rows).map(|row| if row == column { on_it.clone() } else { number("0.0") }).collect()
        };
        Ok(match &parts[..] {
            [only @ Code { ty: Type::Vector(_, 1), .. }] => (0..columns).map(|at| diagonal(at, only)).collect(),
            [only @ Code { ty: Type::Matrix(own_columns, own_rows), .. }] => {
                let column = |at: usize| {
                    let identity = diagonal(at, &number("1.0"));
                    let own = [only.indexed(&at.to_string())].into_iter();
                    if at < *own_columns { own.chain(identity.into_iter().skip(*own_rows)).collect() } else { identity }
                };
                (0..columns).map(column).collect()
            }
            _ if parts.iter().all(|it| it.ty.length() == rows) => parts.into_iter().map(|it| vec![it]).collect(),
            _ => {
                let scalars =
                    parts.into_iter().flat_map(|it| if it.ty.length() > 1 { elements(&it) } else { vec![it] });
                scalars.collect::<Vec<_>>().chunks(rows).take(columns).map(<[Code]>::to_vec).collect()
            }
        })
    }

    /// HLSL's structs have no constructors, so each that needs one gets a function.
    fn maker(&mut self, item: usize) -> Result<String> {
        let ty = self.use_item(item)?;
        let name = format!("{ty}_of");
        if self.taken.insert(name.clone()) {
            let (mut parameters, mut names) = (Vec::new(), Vec::new());
            for (member, ty, at) in self.members(item)? {
                parameters.push(self.declarator(&ty, &self.member_name(member), at)?);
                names.push(self.member_name(member));
            }
            let line = |depth, code| Line { depth, code, ..Line::default() };
            self.written.push(Declaration {
                head: vec![line(0, format!("{ty} {name}({}) {{", parameters.join(", ")))],
                body: Some(vec![
                    line(1, format!("{ty} made_ = {{{}}};", names.join(", "))),
                    line(1, "return made_;".into()),
                ]),
                source_name: String::new(),
            });
        }
        Ok(name)
    }
}

fn elements(whole: &Code) -> Vec<Code> {
    (0..whole.ty.length()).map(|at| whole.indexed(&at.to_string())).collect()
}
