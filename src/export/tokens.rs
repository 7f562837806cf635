//! The words and signs of shader text. GLSL, HLSL and WGSL are alike at this level.

use regex_lite::Regex;
use std::sync::LazyLock;

static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)//[^\n]*|/\*.*?\*/|\d[\w.]*|\w+|\S").expect("it is valid"));

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    /// How many brackets of any kind it is within. A bracket is not within itself.
    pub depth: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

pub fn is_word(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}

/// Every token but the comments.
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut depth = 0_usize;
    let code = TOKEN.find_iter(text).filter(|found| !matches!(found.as_str().get(..2), Some("//" | "/*")));
    code.map(|found| {
        let text = found.as_str();
        depth = depth.saturating_sub(matches!(text, ")" | "]" | "}").into());
        let token = Token { text, start: found.start(), depth };
        depth += usize::from(matches!(text, "(" | "[" | "{"));
        token
    })
    .collect()
}

/// The text of the token at `index`; empty past either end.
pub fn text_at<'a>(tokens: &[Token<'a>], index: usize) -> &'a str {
    tokens.get(index).map_or("", |token| token.text)
}
