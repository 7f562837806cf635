//! GLSL's types, and how each language spells them.

use super::declarations::Kind;
use super::expressions::Code;
use super::{Language, Span, Writer};
use anyhow::Result;
use glsl_lang::ast::{ArraySpecifier, ArraySpecifierDimensionData, TypeSpecifier, TypeSpecifierNonArrayData};

/// In the order in which GLSL converts them without being asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
    Double,
}

/// Each with its name and its vectors' name in GLSL, and its name in WGSL.
const SCALARS: [(Scalar, &str, &str, &str); 5] = [
    (Scalar::Bool, "bool", "bvec", "bool"),
    (Scalar::Int, "int", "ivec", "i32"),
    (Scalar::Uint, "uint", "uvec", "u32"),
    (Scalar::Float, "float", "vec", "f32"),
    (Scalar::Double, "double", "dvec", "f64"),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Void,
    /// A scalar has one component.
    Vector(Scalar, usize),
    /// Columns and rows.
    Matrix(usize, usize),
    Array(Box<Type>, usize),
    /// The index of its item.
    Struct(usize),
    /// One that only GLSL has, by its name if that is known.
    Other(String),
}

pub const BOOL: Type = Type::Vector(Scalar::Bool, 1);
pub const INT: Type = Type::Vector(Scalar::Int, 1);
pub const FLOAT: Type = Type::Vector(Scalar::Float, 1);
pub const UNKNOWN: Type = Type::Other(String::new());

impl Type {
    fn built_in(name: &str) -> Self {
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == 'x');
        let sizes: Vec<usize> = name[stem.len()..].split('x').flat_map(str::parse).collect();
        let scalar = SCALARS.iter().find(|(_, one, many, _)| stem == *one || stem == *many);
        match (stem, scalar, &sizes[..]) {
            ("void", ..) => Self::Void,
            ("mat", _, &[columns, ..]) => Self::Matrix(columns, sizes[sizes.len() - 1]),
            (_, Some(&(scalar, ..)), _) => Self::Vector(scalar, sizes.first().copied().unwrap_or(1)),
            _ => Self::Other(name.into()),
        }
    }

    pub fn scalar(&self) -> Option<Scalar> {
        match self {
            Self::Vector(scalar, _) => Some(*scalar),
            Self::Matrix(..) => Some(Scalar::Float),
            _ => None,
        }
    }

    /// How many times it can be indexed.
    pub fn length(&self) -> usize {
        match self {
            Self::Vector(_, length) | Self::Matrix(length, _) | Self::Array(_, length) => *length,
            _ => 0,
        }
    }

    pub fn element(&self) -> Self {
        match self {
            Self::Vector(scalar, _) => Self::Vector(*scalar, 1),
            Self::Matrix(_, rows) => Self::Vector(Scalar::Float, *rows),
            Self::Array(element, _) => (**element).clone(),
            _ => UNKNOWN,
        }
    }

    /// Whether GLSL passes it for `wanted` without being asked.
    pub fn converts_to(&self, wanted: &Self) -> bool {
        match (self, wanted) {
            (Self::Vector(from, n), Self::Vector(to, m)) => {
                n == m && (from == to || (Scalar::Bool < *from && from < to))
            }
            (Self::Other(_), _) => true,
            _ => self == wanted,
        }
    }
}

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
