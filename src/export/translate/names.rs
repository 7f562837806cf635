//! Names that are legal in the target language, and stand for one thing each.

use super::builtins;
use super::language::Language;
use super::writer::Writer;
use glsl_lang::ast::{Expr, ExprData, FunIdentifierData, UnaryOpData};
use glsl_lang::visitor::{Visit, Visitor};
use std::collections::HashSet;

/// What each reserves and GLSL does not. HLSL's vector and matrix types are left to `verify`.
const HLSL_KEYWORDS: &str = "auto catch cbuffer center char column_major compile const_cast delete dword explicit \
    export extern friend groupshared half half2 half3 half4 indices line lineadj linear matrix min16float min16int mul \
    mutable new nointerpolation operator packoffset pass payload point primitives private protected register \
    row_major sampler signed snorm string tbuffer technique texture throw triangle triangleadj try typename unorm \
    vector vertices virtual float2 float3 float4 int2 int3 int4 uint2 uint3 uint4 bool2 bool3 bool4";
const GODOT_KEYWORDS: &str = "E PI TAU TIME UV COLOR NORMAL VERTEX ALPHA LIGHT VIEW DEPTH global instance \
    group_uniforms render_mode shader_type source_color table texture";
/// Godot takes a variable that is named like a uniform or a varying for that. These start those of the
/// `godot` target, and Godot's own hints.
const GODOT_PREFIXES: [&str; 10] =
    ["object_", "outline_", "paper_", "screen_", "style_", "texture_", "v_", "filter_", "hint_", "repeat_"];

impl Writer<'_> {
    fn is_keyword(&self, name: &str) -> bool {
        match self.language {
            Language::Glsl | Language::Essl | Language::Hook => false,
            Language::Hlsl => HLSL_KEYWORDS.split(' ').any(|word| word == name),
            Language::Wgsl => naga::keywords::wgsl::RESERVED.contains(&name) || name == "_",
            Language::Godot => GODOT_KEYWORDS.split(' ').any(|word| word == name),
        }
    }

    pub(super) fn member_name(&self, name: &str) -> String {
        if self.is_keyword(name) { format!("{name}_value") } else { name.into() }
    }

    /// Only GLSL lets a variable's initial value read the one that it hides, so none hides another.
    pub(super) fn local_name(&self, name: &str) -> String {
        let is_wgsl_type = self.language == Language::Wgsl && naga::keywords::wgsl::BUILTIN_IDENTIFIERS.contains(&name);
        let is_reserved = self.is_keyword(name) || is_wgsl_type || builtins::is_function(name, self.language);
        let stem = match self.language {
            _ if is_reserved => format!("{name}_value"),
            Language::Godot if GODOT_PREFIXES.iter().any(|it| name.starts_with(it)) => format!("own_{name}"),
            _ => name.into(),
        };
        let in_use =
            |name: &str| self.body.locals.visible.iter().any(|(_, it)| it.text.trim_start_matches('*') == name);
        first_free(&stem, |name| in_use(name) || self.taken.contains(name))
    }

    pub(super) fn temporary_name(&mut self) -> String {
        self.body.locals.temporaries += 1;
        self.local_name(&format!("temporary_{}", self.body.locals.temporaries))
    }

    /// The passes keep out of a style's way with a prefix of their own, which gives way to the export's.
    pub(super) fn global_name(&mut self, name: &str) -> String {
        let bare = name.strip_prefix("pass_").or_else(|| name.strip_prefix("Pass")).unwrap_or(name);
        // GLSL reserves double underscores.
        let name = first_free(&format!("{}_{}", self.prefix, bare.trim_matches('_')), |it| self.taken.contains(it));
        self.taken.insert(name.clone());
        name
    }
}

fn first_free(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{}_{number}", stem.trim_end_matches('_')));
    [stem.to_owned()].into_iter().chain(numbered).find(|name| !is_taken(name)).expect("the numbers do not end")
}

/// The variable that an assignment to `place` changes.
pub fn root_of(place: &Expr) -> Option<&str> {
    match &**place {
        ExprData::Variable(name) => Some(name.as_str()),
        ExprData::Dot(whole, _) | ExprData::Bracket(whole, _) => root_of(whole),
        _ => None,
    }
}

/// Finds the variables that change.
pub struct Assigned<F> {
    pub names: HashSet<String>,
    /// Whether a function of this name may write to the argument at this place.
    pub is_output: F,
}

impl<F: Fn(&str, usize) -> bool> Visitor for Assigned<F> {
    fn visit_expr(&mut self, expression: &Expr) -> Visit {
        let places: Vec<&Expr> = match &**expression {
            ExprData::Assignment(place, ..) | ExprData::PostInc(place) | ExprData::PostDec(place) => vec![place],
            ExprData::Unary(sign, place) if matches!(**sign, UnaryOpData::Inc | UnaryOpData::Dec) => vec![place],
            ExprData::FunCall(function, arguments) => {
                let name = if let FunIdentifierData::Expr(name) = &**function { root_of(name) } else { None };
                let is_output = |at: usize| name.is_some_and(|name| (self.is_output)(name, at));
                (0..arguments.len()).filter(|&at| is_output(at)).map(|at| &arguments[at]).collect()
            }
            _ => Vec::new(),
        };
        self.names.extend(places.into_iter().filter_map(root_of).map(String::from));
        Visit::Children
    }
}
