//! Makes parameters `const`. glslang passes all others by pointer, which translations would show in every signature.

use super::declarations::{Declarations, Kind};
use super::tokens::{Token, is_word, tokens};
use regex_lite::Regex;

/// A function that assigns to a parameter gets a copy of it. `copy_all` is for writes that the text does not show,
/// as through a macro or an `out` argument.
pub fn pass_by_value(declarations: &Declarations, copy_all: bool) -> Declarations {
    let mut declarations = declarations.clone();
    for function in declarations.0.iter_mut().filter(|it| it.kind == Kind::Function) {
        function.code = rewritten(&function.code, copy_all).unwrap_or_else(|| function.code.clone());
    }
    declarations
}

fn rewritten(code: &str, copy_all: bool) -> Option<String> {
    let all = tokens(code);
    let [open, close] = ["(", ")"].map(|sign| all.iter().position(|token| token.text == sign && token.depth == 0));
    let (open, close) = (open?, close?);
    let body = all.get(close + 1).filter(|token| token.text == "{").map(|brace| &code[brace.end()..]);
    let (mut parameters, mut copies) = (Vec::new(), String::new());
    for parameter in all[open + 1..close].split(|token| token.text == "," && token.depth == 1) {
        let words: Vec<&Token<'_>> = parameter.iter().filter(|token| token.text != "in").collect();
        let spelt = |last: &str| {
            let name = words.iter().rposition(|token| token.depth == 1 && is_word(token.text));
            let word = |(at, token): (usize, &&Token<'_>)| {
                format!("{}{}", token.text, if Some(at) == name { last } else { "" })
            };
            words.iter().enumerate().map(word).collect::<Vec<_>>().join(" ")
        };
        let name = words.iter().rfind(|token| token.depth == 1 && is_word(token.text))?.text;
        if words.iter().any(|token| matches!(token.text, "const" | "out" | "inout" | "void")) {
            parameters.push(spelt(""));
        } else if body.is_some_and(|body| copy_all || assigns(body, name)) {
            parameters.push(format!("const {}", spelt("_given")));
            copies += &format!(" {} = {name}_given;", spelt(""));
        } else {
            parameters.push(format!("const {}", spelt("")));
        }
    }
    let rest = body.map_or_else(|| ";".into(), |body| format!(" {{{copies}{body}"));
    Some(format!("{}{}){rest}", &code[..all[open].end()], parameters.join(", ")))
}

fn assigns(body: &str, name: &str) -> bool {
    let pattern = format!(r"[^.\w]{name}(\.\w+|\[[^\]]*\])*\s*([-+*/]?=[^=]|\+\+|--)");
    Regex::new(&pattern).is_ok_and(|pattern| pattern.is_match(body))
}
