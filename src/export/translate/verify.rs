//! Compiles a translation with the nearest compiler that is to hand.

use super::language::Language;
use crate::error::Error;
use crate::shader::compile::{Mode, Source, compile};
use anyhow::anyhow;
use naga::valid::{Capabilities, ValidationFlags, Validator};

/// Godot's compiler is not to hand, and its language is nearest to this one.
const ES: &str = "#version 310 es\nprecision highp float;\nprecision highp int;\n";

/// The text of the line at fault, and what is wrong with it.
pub fn fault(language: Language, extensions: &[String], code: &str) -> Option<(String, String)> {
    let (head, tail) = match language {
        Language::Glsl => (format!("#version 450\n{}\n", extensions.join("\n")), "void main() {}"),
        Language::Hook => ("#version 450\n".into(), "void main() {}"),
        Language::Essl | Language::Godot => (ES.into(), "void main() {}"),
        Language::Hlsl => (String::new(), "float4 main() : SV_Target { return 0; }"),
        Language::Wgsl => (String::new(), ""),
    };
    let text = format!("{head}{code}{tail}\n");
    let (number, message) = match language {
        Language::Wgsl => naga_fault(&text),
        Language::Hlsl => shaderc_fault("export.hlsl", &text),
        _ => shaderc_fault("export.frag", &text),
    }?;
    Some((text.lines().nth(number.saturating_sub(1) as usize).unwrap_or_default().into(), message))
}

fn shaderc_fault(name: &str, text: &str) -> Option<(u32, String)> {
    let error = compile(&Source { name: name.into(), text: text.into() }, &|_, _| None, Mode::Readable).err()?;
    let line = if let Some(Error::Shader { line, .. }) = error.downcast_ref() { *line } else { None };
    let message = error.to_string();
    let first = message.lines().find_map(|line| line.split_once("error: ")).map_or(&*message, |(_, it)| it);
    Some((line.unwrap_or(0), first.into()))
}

fn naga_fault(text: &str) -> Option<(u32, String)> {
    let line = |place: Option<naga::SourceLocation>| place.map_or(0, |it| it.line_number);
    match naga::front::wgsl::parse_str(text) {
        Err(error) => Some((line(error.location(text)), error.message().into())),
        Ok(module) => {
            let error = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).err()?;
            let narrowest = error.spans().last().map(|(span, _)| span.location(text));
            Some((line(narrowest), anyhow!(error.into_inner()).root_cause().to_string()))
        }
    }
}
