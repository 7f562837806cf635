//! The `//!` lines of a style file.

use crate::error::Error;
use crate::param::{Kind, Param};
use anyhow::{Context, Result, bail, ensure};

/// With those of the passes, this comes to the sixteen samplers that every device has.
pub const MAX_TEXTURES: usize = 6;

/// What a style declares about itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Header {
    /// What the style looks like.
    pub summary: String,
    /// Its parameters. All but the textures are members of the `Params` struct, in this order.
    pub params: Vec<Param>,
    /// Its own defaults for settings that every style has, as key and value.
    pub defaults: Vec<(String, String)>,
    /// The parameter and value under which it reads the press separation table.
    pub table_when: Option<(String, String)>,
}

impl Header {
    /// Reads the header of `source`. `shared` holds the parameters that `use` can take.
    pub fn parse(file: &str, source: &str, shared: &[Param]) -> Result<Self> {
        let mut header = Self::default();
        for (number, line) in (1..).zip(source.lines()) {
            if let Some(line) = line.trim().strip_prefix("//!") {
                header.read_line(line.trim(), shared).map_err(|error| Error::Shader {
                    file: file.into(),
                    line: Some(number),
                    message: format!("{file}:{number}: {error:#}"),
                })?;
            }
        }
        Ok(header)
    }

    /// The members of the `Params` struct.
    pub fn value_params(&self) -> Vec<Param> {
        self.params.iter().filter(|param| param.kind != Kind::Texture).cloned().collect()
    }

    /// The parameters that are read with `NAME_at(uv)`.
    pub fn textures(&self) -> impl Iterator<Item = &Param> {
        self.params.iter().filter(|param| param.kind == Kind::Texture)
    }

    fn read_line(&mut self, line: &str, shared: &[Param]) -> Result<()> {
        match line.split_once(char::is_whitespace) {
            Some(("param", declaration)) => self.add(Param::declare(declaration)?)?,
            Some(("use", request)) => self.add(borrow(request, shared)?)?,
            Some(("default", assignment)) => {
                self.defaults.push(pair(assignment).context("write 'default KEY = VALUE'")?)
            }
            Some(("table", request)) => {
                let condition = request.trim().strip_prefix("press when").and_then(pair);
                self.table_when = Some(condition.context("write 'table press when KEY = VALUE'")?);
            }
            _ => self.summary = format!("{} {line}", self.summary).trim().into(),
        }
        Ok(())
    }

    fn add(&mut self, param: Param) -> Result<()> {
        ensure!(self.params.iter().all(|other| other.name != param.name), "{} is declared twice", param.name);
        self.params.push(param);
        ensure!(self.textures().count() <= MAX_TEXTURES, "a style can have at most {MAX_TEXTURES} textures");
        Ok(())
    }

    /// Refuses parameters that cannot be members of a GLSL struct.
    pub fn check_for_shader(&self, file: &str) -> Result<()> {
        for Param { name, kind, optional, .. } in &self.params {
            let is_identifier = name.starts_with(|first: char| first.is_ascii_alphabetic())
                && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
            ensure!(
                is_identifier,
                Error::in_shader(file, format!("the parameter name '{name}' is not a GLSL identifier"))
            );
            ensure!(
                !optional && !matches!(kind, Kind::Size | Kind::Text),
                Error::in_shader(file, format!("{name} has a type that GLSL lacks"))
            );
        }
        Ok(())
    }
}

fn pair(assignment: &str) -> Option<(String, String)> {
    assignment.split_once('=').map(|(key, value)| (key.trim().into(), value.trim().into()))
}

/// Reads `NAME [as OTHER] [= DEFAULT] [-- MEANING]`.
fn borrow(request: &str, shared: &[Param]) -> Result<Param> {
    let (request, meaning) = request.split_once("--").map_or((request, None), |(code, text)| (code, Some(text)));
    let (names, default) = request.split_once('=').map_or((request, None), |(names, value)| (names, Some(value)));
    let (name, alias) = match names.split_whitespace().collect::<Vec<_>>()[..] {
        [name] => (name, name),
        [name, "as", alias] => (name, alias),
        _ => bail!("write 'use NAME [as OTHER] [= DEFAULT] [-- MEANING]'"),
    };
    let Some(mut param) = shared.iter().find(|param| param.name == name).cloned() else {
        let names: Vec<&str> = shared.iter().map(|param| param.name.as_str()).collect();
        bail!("no shared parameter is called '{name}'; there are {}", names.join(", "));
    };
    param.name = alias.into();
    if let Some(default) = default {
        param.default = param.parse(default)?;
    }
    if let Some(meaning) = meaning {
        param.meaning = meaning.trim().into();
    }
    Ok(param)
}
