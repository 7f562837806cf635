//! What the source declares at its top level.

use super::code::Code;
use super::source::Span;
use glsl_lang::ast::{
    ArraySpecifier, CompoundStatement, DeclarationData, ExternalDeclarationData, FullySpecifiedType, FunctionPrototype,
    InitDeclaratorList, Initializer, StructSpecifier, TranslationUnit, TypeSpecifierNonArrayData,
};

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    Struct(&'a StructSpecifier),
    Variable(Variable<'a>),
    Function(&'a FunctionPrototype, Option<&'a CompoundStatement>),
}

pub struct Item<'a> {
    pub name: &'a str,
    pub at: Span,
    pub kind: Kind<'a>,
    /// Its name in the translation, once it has one.
    pub given_name: Option<String>,
    pub is_written: bool,
    /// A variable as an expression, once it is written.
    pub code: Option<Code>,
    pub has_side_effects: bool,
}

impl<'a> Item<'a> {
    pub fn new(name: &'a str, at: Span, kind: Kind<'a>) -> Self {
        Self { name, at, kind, given_name: None, is_written: false, code: None, has_side_effects: false }
    }

    pub fn of_struct(fields: &'a StructSpecifier) -> Self {
        Self::new(fields.name.as_ref().map_or("Struct", |it| it.as_str()), fields.span, Kind::Struct(fields))
    }
}

pub fn items(tree: &TranslationUnit) -> Vec<Item<'_>> {
    let mut items = Vec::new();
    for external in &tree.0 {
        match &**external {
            ExternalDeclarationData::FunctionDefinition(it) => {
                let kind = Kind::Function(&it.prototype, Some(&it.statement));
                items.push(Item::new(it.prototype.name.as_str(), external.span, kind));
            }
            ExternalDeclarationData::Declaration(declaration) => match &**declaration {
                DeclarationData::FunctionPrototype(it) => {
                    items.push(Item::new(it.name.as_str(), external.span, Kind::Function(it, None)));
                }
                DeclarationData::InitDeclaratorList(list) => {
                    if let TypeSpecifierNonArrayData::Struct(fields) = &*list.head.ty.ty.ty {
                        items.push(Item::of_struct(fields));
                    }
                    items.extend(variables(list).into_iter().map(|it| Item::new(it.name, it.at, Kind::Variable(it))));
                }
                _ => {}
            },
            ExternalDeclarationData::Preprocessor(_) => {}
        }
    }
    items
}

#[derive(Clone, Copy)]
pub struct Variable<'a> {
    pub name: &'a str,
    pub at: Span,
    pub ty: &'a FullySpecifiedType,
    pub array: Option<&'a ArraySpecifier>,
    pub initializer: Option<&'a Initializer>,
}

pub fn variables(list: &InitDeclaratorList) -> Vec<Variable<'_>> {
    let (head, ty) = (&list.head, &list.head.ty);
    let first = head.name.iter().map(|name| (name, head.span, &head.array_specifier, &head.initializer));
    let rest = list.tail.iter().map(|it| (&it.ident.ident, it.span, &it.ident.array_spec, &it.initializer));
    (first.chain(rest))
        .map(|(name, at, array, initializer)| Variable {
            name: name.as_str(),
            at,
            ty,
            array: array.as_ref(),
            initializer: initializer.as_ref(),
        })
        .collect()
}
