//! What a target cannot express. Translators pass some of these through, or drop them, without a word.

use super::Target::{self, Essl, Glsl, Hlsl, Wgsl};
use super::declarations::{Declarations, Kind};
use super::tokens::tokens;
use anyhow::{Result, bail};
use regex_lite::Regex;

/// A pattern for a whole word, the targets that refuse it, and why.
const LIMITS: &[(&str, &[Target], &str)] = &[
    ("layout|uniform", &[Glsl, Essl, Hlsl, Wgsl], "an exported function has no bindings; declare a parameter instead"),
    (r"double|dvec\d|dmat\d(x\d)?|[\d.]+(lf|LF)", &[Essl, Wgsl], "this target has no double precision"),
    (r"gl_\w+", &[Hlsl, Wgsl], "only an entry point has built-in variables here; read the Surface instead"),
    (
        "bitCount|bitfield(Extract|Insert|Reverse)|find[LM]SB|frexp|ldexp|(un)?pack[US]norm4x8|precise\
         |(dFd[xy]|fwidth)(Fine|Coarse)",
        &[Essl],
        "GLSL ES 3.00 lacks it",
    ),
    ("uaddCarry|usubBorrow|[ui]mulExtended", &[Essl, Hlsl, Wgsl], "this target has no extended arithmetic"),
    ("isnan|isinf", &[Wgsl], "WGSL assumes that every number is finite"),
    ("modf|frexp|outerProduct", &[Wgsl], "naga cannot translate it"),
    ("gl_FragCoord", &[Essl], "WebGL counts its rows from the bottom; read surface.pixel instead"),
];

pub fn check(declarations: &Declarations, target: Target) -> Result<()> {
    let words: Vec<_> = declarations.0.iter().map(|declaration| (declaration, tokens(&declaration.code))).collect();
    for (pattern, _, reason) in LIMITS.iter().filter(|(_, targets, _)| targets.contains(&target)) {
        let pattern = Regex::new(&format!("^({pattern})$"))?;
        for (declaration, tokens) in &words {
            if let Some(token) = tokens.iter().find(|token| pattern.is_match(token.text)) {
                let place = declaration.names.first().map_or("the style", String::as_str);
                bail!("{place} uses '{}': {reason}", token.text);
            }
        }
    }
    for (declaration, tokens) in words.iter().filter(|(it, _)| it.kind == Kind::Variable && target != Glsl) {
        let has = |word: &str| tokens.iter().any(|token| token.text == word);
        // SPIR-V sets such a variable in the entry point, which an export leaves behind.
        if has("=") && !has("const") {
            bail!("the global variable '{}' has an initial value; make it const", declaration.names.join("', '"));
        }
    }
    Ok(())
}
