//! Compiles a translation, so that what its language refuses is reported here, at the user's own line.

use super::{Language, Translation};
use crate::error::Error;
use crate::shader::compile::{Mode, Source, compile};
use anyhow::{Result, anyhow};
use naga::valid::{Capabilities, ValidationFlags, Validator};

/// Godot's compiler is not to hand, and its language is nearest to this one.
const ES: &str = "#version 310 es\nprecision highp float;\nprecision highp int;\n";

impl Translation {
    pub fn verify(&self) -> Result<()> {
        let (head, tail) = match self.language {
            Language::Glsl => (format!("#version 450\n{}\n", self.extensions().join("\n")), "void main() {}"),
            Language::Hook => ("#version 450\n".into(), "void main() {}"),
            Language::Essl | Language::Godot => (ES.into(), "void main() {}"),
            Language::Hlsl => (String::new(), "float4 main() : SV_Target { return 0; }"),
            Language::Wgsl => (String::new(), ""),
        };
        let text = format!("{head}{}{tail}\n", self.text());
        let fault = if self.language == Language::Wgsl { naga_fault(&text) } else { self.shaderc_fault(&text) };
        let Some((number, message)) = fault else { return Ok(()) };

        let reason = format!("this does not compile as {}: {message}", self.language.name());
        let faulty = text.lines().nth(number.saturating_sub(1) as usize).unwrap_or_default();
        let mut lines = self.declarations.iter().flat_map(|it| it.head.iter().chain(it.body.iter().flatten()));
        let found = lines.rfind(|line| line.at.is_some() && line.text().lines().any(|it| it == faulty));
        Err(found.map_or_else(|| anyhow!("{reason}"), |line| self.unit.error(line.at, &reason)))
    }

    fn shaderc_fault(&self, text: &str) -> Option<(u32, String)> {
        let name = if self.language == Language::Hlsl { "export.hlsl" } else { "export.frag" };
        let error = compile(&Source { name: name.into(), text: text.into() }, &|_, _| None, Mode::Readable).err()?;
        let line = if let Some(Error::Shader { line, .. }) = error.downcast_ref() { *line } else { None };
        let message = error.to_string();
        let first = message.lines().find_map(|line| line.split_once("error: ")).map_or(&*message, |(_, it)| it);
        Some((line.unwrap_or(0), first.into()))
    }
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
