//! Types as the source names them, and as each language spells them.

use super::code::Code;
use super::items::Kind;
use super::language::Language;
use super::source::Span;
use super::types::{SCALARS, Scalar, Type};
use super::writer::Writer;
use anyhow::Result;
use glsl_lang::ast::{ArraySpecifier, ArraySpecifierDimensionData, TypeSpecifier, TypeSpecifierNonArrayData};

impl<'a> Writer<'a> {
    /// `array` is what follows the name. A size that is left out is 0.
    pub(super) fn type_of(&mut self, given: &'a TypeSpecifier, array: Option<&'a ArraySpecifier>) -> Result<Type> {
        let mut ty = match &*given.ty {
            TypeSpecifierNonArrayData::Struct(fields) => Type::Struct(self.struct_item(fields)),
            _ => {
                let name = self.unit.text(given.ty.span);
                let found = self.visible(name, given.span).find(|&it| matches!(self.items[it].kind, Kind::Struct(_)));
                found.map_or_else(|| Type::built_in(name), Type::Struct)
            }
        };
        for size in array.into_iter().chain(&given.array_specifier).flat_map(|it| &it.dimensions).rev() {
            let length = match &**size {
                ArraySpecifierDimensionData::Unsized => 0,
                ArraySpecifierDimensionData::ExplicitlySized(size) => match self.expression(size)? {
                    Code { value: Some(length), .. } => length as usize,
                    _ => return Err(self.refusal(size.span, "write this array's size as a whole number")),
                },
            };
            ty = Type::Array(Box::new(ty), length);
        }
        Ok(ty)
    }

    pub(super) fn spell(&mut self, ty: &Type, at: Span) -> Result<String> {
        use Language::{Essl, Glsl, Godot, Hlsl, Wgsl};
        Ok(match (ty, self.language) {
            (Type::Void, _) => "void".into(),
            (Type::Vector(Scalar::Double, _), Essl | Wgsl | Godot) => return Err(self.lacks(at, "'double'")),
            (&Type::Vector(scalar, length), language) => {
                let (_, one, many, wgsl) = SCALARS[scalar as usize];
                match (language, length) {
                    (Wgsl, 1) => wgsl.into(),
                    (Wgsl, _) if scalar == Scalar::Bool => format!("vec{length}<bool>"),
                    (Wgsl, _) => format!("vec{length}{}", &wgsl[..1]),
                    (_, 1) => one.into(),
                    (Hlsl, _) => format!("{one}{length}"),
                    _ => format!("{many}{length}"),
                }
            }
            // HLSL indexes rows where GLSL indexes columns, so each matrix is kept transposed and products are swapped.
            (Type::Matrix(columns, rows), Hlsl) => format!("float{columns}x{rows}"),
            (Type::Matrix(columns, rows), Wgsl) => format!("mat{columns}x{rows}f"),
            (Type::Matrix(columns, rows), _) if columns == rows => format!("mat{columns}"),
            (Type::Matrix(..), Godot) => return Err(self.lacks(at, "matrices that are not square")),
            (Type::Matrix(columns, rows), _) => format!("mat{columns}x{rows}"),
            (Type::Array(element, length), Wgsl) => format!("array<{}, {length}>", self.spell(element, at)?),
            (Type::Array(..), _) => self.declarator(ty, "", at)?.replace(' ', ""),
            (&Type::Struct(item), _) => self.use_item(item)?,
            (Type::Other(name), Glsl) => name.clone(),
            (Type::Other(name), _) => return Err(self.lacks(at, &format!("'{name}'"))),
        })
    }

    /// A name with its type, as in a declaration.
    pub(super) fn declarator(&mut self, ty: &Type, name: &str, at: Span) -> Result<String> {
        match (ty, self.language) {
            (_, Language::Wgsl) => Ok(format!("{name}: {}", self.spell(ty, at)?)),
            (Type::Array(..), Language::Essl | Language::Godot) if name.ends_with(']') => {
                Err(self.lacks(at, "arrays of arrays"))
            }
            (Type::Array(element, length), _) => self.declarator(element, &format!("{name}[{length}]"), at),
            _ => Ok(format!("{} {name}", self.spell(ty, at)?)),
        }
    }
}
