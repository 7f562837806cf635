//! Writes structs, global variables and functions.

use super::code::Code;
use super::control_flow::may_reach_end;
use super::items::{Item, Kind};
use super::language::Language;
use super::layout::{Declaration, Line, indented};
use super::names::Assigned;
use super::source::{Span, start};
use super::statements::has_storage;
use super::types::Type;
use super::writer::{Body, Writer};
use anyhow::{Context, Result};
use glsl_lang::ast::{
    CompoundStatement, FunctionParameterDeclaration, FunctionParameterDeclarationData, FunctionPrototype,
    StorageQualifierData as Storage, StructSpecifier,
};
use glsl_lang::visitor::Host;

#[derive(Clone, PartialEq)]
pub struct Parameter<'a> {
    name: &'a str,
    pub ty: Type,
    /// `out` or `inout`.
    pub output: Option<&'static str>,
}

fn output_of(parameter: &FunctionParameterDeclaration) -> Option<&'static str> {
    use FunctionParameterDeclarationData::{Named, Unnamed};
    let (Named(qualifier, _) | Unnamed(qualifier, _)) = &**parameter;
    let has = |storage| has_storage(qualifier.as_ref(), &storage);
    has(Storage::InOut).then_some("inout").or(has(Storage::Out).then_some("out"))
}

impl<'a> Writer<'a> {
    pub(super) fn write_roots(&mut self, roots: &[&str]) -> Result<()> {
        let mut found = Vec::new();
        for root in roots {
            let first =
                self.items.iter().position(|it| it.name == *root).with_context(|| format!("{root} is missing"))?;
            // Hosts call these, so they get their names before a style's own functions can.
            let item = self.definition(first)?;
            self.items[item].given_name = Some(self.global_name(root));
            found.push(item);
        }
        found.into_iter().try_for_each(|item| self.use_item(item).map(drop))
    }

    /// The items that a name can mean at `at`, the latest first. A style may reuse a name of the export's own.
    pub(super) fn visible(&self, name: &str, at: Span) -> impl Iterator<Item = usize> {
        (0..self.items.len())
            .rev()
            .filter(move |&it| self.items[it].name == name && start(self.items[it].at) <= start(at))
    }

    pub(super) fn struct_item(&mut self, fields: &'a StructSpecifier) -> usize {
        let is_it = |it: &Item<'_>| matches!(it.kind, Kind::Struct(own) if std::ptr::eq(own, fields));
        self.items.iter().position(is_it).unwrap_or_else(|| {
            self.items.push(Item::of_struct(fields));
            self.items.len() - 1
        })
    }

    /// The definition that a prototype stands for. Any other item is its own.
    pub(super) fn definition(&mut self, item: usize) -> Result<usize> {
        let Kind::Function(prototype, None) = self.items[item].kind else { return Ok(item) };
        let types = |all: Vec<Parameter<'_>>| all.into_iter().map(|it| it.ty).collect::<Vec<_>>();
        let wanted = types(self.parameters(prototype)?);
        for other in (item..self.items.len()).chain(0..item) {
            if let Kind::Function(candidate, Some(_)) = self.items[other].kind
                && candidate.name == prototype.name
                && types(self.parameters(candidate)?) == wanted
            {
                return Ok(other);
            }
        }
        Err(self.refusal(prototype.span, "this function is never defined"))
    }

    pub(super) fn parameters(&mut self, prototype: &'a FunctionPrototype) -> Result<Vec<Parameter<'a>>> {
        let mut parameters = Vec::new();
        for parameter in &prototype.parameters {
            let (name, ty) = match &**parameter {
                FunctionParameterDeclarationData::Named(_, it) => {
                    (it.ident.ident.as_str(), self.type_of(&it.ty, it.ident.array_spec.as_ref())?)
                }
                FunctionParameterDeclarationData::Unnamed(_, ty) => ("unused", self.type_of(ty, None)?),
            };
            parameters.extend((ty != Type::Void).then_some(Parameter { name, ty, output: output_of(parameter) }));
        }
        Ok(parameters)
    }

    /// A struct's members, by their names in the source.
    pub(super) fn members(&mut self, item: usize) -> Result<Vec<(&'a str, Type, Span)>> {
        let Kind::Struct(fields) = self.items[item].kind else { return Ok(Vec::new()) };
        let mut members = Vec::new();
        for field in &fields.fields {
            for (index, it) in field.identifiers.iter().enumerate() {
                let at = if index == 0 { field.span } else { it.span };
                members.push((it.ident.as_str(), self.type_of(&field.ty, it.array_spec.as_ref())?, at));
            }
        }
        Ok(members)
    }

    /// Writes an item if this is its first use, and gives its name.
    pub(super) fn use_item(&mut self, item: usize) -> Result<String> {
        let Item { name, at, kind, .. } = self.items[item];
        let name = self.items[item].given_name.clone().unwrap_or_else(|| self.global_name(name));
        self.items[item].given_name = Some(name.clone());
        if !std::mem::replace(&mut self.items[item].is_written, true) {
            let outer = std::mem::take(&mut self.body);
            let body = self.with_comments(at, |writer| match kind {
                Kind::Struct(_) => writer.write_struct(item, &name).map(|()| None),
                Kind::Variable(variable) => {
                    writer.items[item].code = Some(writer.declare(variable, &name)?);
                    Ok(None)
                }
                Kind::Function(prototype, body) => writer.write_function(prototype, body, &name).map(Some),
            })?;
            let Body { lines, has_side_effects, .. } = std::mem::replace(&mut self.body, outer);
            self.items[item].has_side_effects = has_side_effects;
            let head = lines.into_iter().skip_while(|it| it.code.is_empty() && it.comment.is_none()).collect();
            self.written.push(Declaration { source_name: self.items[item].name.into(), head, body });
        }
        Ok(name)
    }

    fn write_struct(&mut self, item: usize, name: &str) -> Result<()> {
        let is_wgsl = self.language == Language::Wgsl;
        let (members, ()) = self.aside(|writer| {
            writer.members(item)?.into_iter().try_for_each(|(name, ty, at)| {
                let member = writer.declarator(&ty, &writer.member_name(name), at)?;
                writer.with_comments(at, |writer| {
                    writer.emit(member + if is_wgsl { "," } else { ";" });
                    Ok(())
                })
            })
        })?;
        self.emit(format!("struct {name} {{"));
        self.emit_indented(members);
        self.emit(if is_wgsl { "}" } else { "};" });
        Ok(())
    }

    /// Emits the signature, and returns the statements.
    fn write_function(
        &mut self,
        prototype: &'a FunctionPrototype,
        body: Option<&'a CompoundStatement>,
        name: &str,
    ) -> Result<Vec<Line>> {
        let body = body.context("a prototype is resolved before it is used")?;
        let is_output = |function: &str, at: usize| {
            let writes = |it: usize| matches!(self.items[it].kind, Kind::Function(own, _) if own.parameters.get(at).and_then(output_of).is_some());
            self.visible(function, body.span).any(writes)
        };
        let mut assigned = Assigned { names: Default::default(), is_output };
        body.visit(&mut assigned);
        self.body.locals.assigned = assigned.names;

        let returns = self.type_of(&prototype.ty.ty, None)?;
        self.body.returns = Some(returns.clone());
        let (mut lines, parameters) = self.aside(|writer| {
            let parameters = writer.parameters(prototype)?.into_iter().map(|it| writer.parameter(it));
            let parameters = parameters.collect::<Result<Vec<_>>>()?.join(", ");
            body.statement_list.iter().try_for_each(|it| writer.statement(it))?;
            // Only GLSL lets a function that gives a value end without one.
            if returns.scalar().is_some() && may_reach_end(&body.statement_list) {
                let zero = writer.construct(&returns, vec![Code::whole(0)], None)?;
                writer.emit(format!("return {};", zero.text));
            }
            Ok(parameters)
        })?;
        if name == format!("{}_style", self.prefix) {
            lines = std::mem::take(&mut self.resets).into_iter().chain(lines).collect();
        }
        let spelt = self.spell(&returns, prototype.span)?;
        if self.language != Language::Wgsl {
            self.emit(format!("{spelt} {name}({parameters}) {{"));
        } else {
            if self.body.takes_derivatives {
                // WGSL refuses a derivative after any branch that it cannot prove uniform, where GLSL trusts the author.
                self.emit("@diagnostic(off, derivative_uniformity)");
            }
            let result = if returns == Type::Void { String::new() } else { format!(" -> {spelt}") };
            self.emit(format!("fn {name}({parameters}){result} {{"));
        }
        Ok(indented(lines).collect())
    }

    fn parameter(&mut self, Parameter { name, ty, output }: Parameter<'a>) -> Result<String> {
        let own = self.local_name(name);
        let mut code = Code::atom(own.clone(), ty.clone());
        let declared = match (self.language, output) {
            (Language::Wgsl, Some(_)) => {
                code = code.prefixed("*");
                format!("{own}: ptr<function, {}>", self.spell(&ty, None)?)
            }
            // WGSL's parameters cannot change.
            (Language::Wgsl, None) if self.body.locals.assigned.contains(name) => {
                let given = self.local_name(&format!("given_{name}"));
                self.emit(format!("var {own} = {given};"));
                self.body.locals.visible.push((String::new(), Code::atom(given.clone(), ty.clone())));
                self.declarator(&ty, &given, None)?
            }
            (_, Some(direction)) => format!("{direction} {}", self.declarator(&ty, &own, None)?),
            (_, None) => self.declarator(&ty, &own, None)?,
        };
        self.body.locals.visible.push((name.into(), code));
        Ok(declared)
    }
}
