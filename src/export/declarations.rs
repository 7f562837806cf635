//! Shader text as a list of top-level declarations, which can be pruned and renamed with their comments intact.

use super::Target;
use super::tokens::{Token, is_word, text_at, tokens};
use std::collections::{HashMap, HashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Function,
    Struct,
    Directive,
    Variable,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    /// The blank lines and comments above it.
    pub lead: String,
    pub code: String,
    pub kind: Kind,
    /// What it declares.
    pub names: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Declarations(pub Vec<Declaration>);

impl Declarations {
    pub fn parse(text: &str, language: Target) -> Self {
        let (mut list, mut rest) = (Vec::new(), text);
        let all = tokens(text);
        let mut left = &all[..];
        while let Some(first) = left.first() {
            let (own, others) = left.split_at(length(text, left, language));
            let mut end = own[own.len() - 1].end();
            let line = text[end..].lines().next().unwrap_or_default();
            if line.trim_start().starts_with("//") {
                end += line.len();
            }
            let (kind, names) = describe(own);
            let lead = text[text.len() - rest.len()..first.start].into();
            list.push(Declaration { lead, code: text[first.start..end].into(), kind, names });
            (left, rest) = (others, &text[end..]);
        }
        Self(list)
    }

    pub fn find(&self, name: &str) -> Option<&Declaration> {
        self.0.iter().find(|declaration| declaration.declares(name))
    }

    fn kinds(&self) -> HashMap<String, Kind> {
        self.0.iter().flat_map(|it| it.names.iter().map(|name| (name.clone(), it.kind))).collect()
    }

    /// Keeps what `roots` use, directly or not, and whatever has no name to be used by.
    pub fn keep_reachable(&mut self, roots: &[String]) {
        let kinds = self.kinds();
        let mut wanted: HashSet<&str> = roots.iter().map(String::as_str).collect();
        let mut kept = vec![false; self.0.len()];
        let is_wanted = |it: &Declaration, wanted: &HashSet<&str>| {
            it.names.is_empty() || it.names.iter().any(|name| wanted.contains(name.as_str()))
        };
        while let Some(next) = (0..kept.len()).find(|&at| !kept[at] && is_wanted(&self.0[at], &wanted)) {
            kept[next] = true;
            wanted.extend(self.0[next].mentions(&kinds).iter().map(|token| token.text));
        }
        let mut kept = kept.into_iter();
        self.0.retain(|_| kept.next() == Some(true));
    }

    /// Starts every top-level name with `prefix` and an underscore, unless it does already.
    pub fn prefix(&mut self, prefix: &str) {
        let mut kinds = self.kinds();
        kinds.retain(|name, _| !name.starts_with(&format!("{prefix}_")));
        // GLSL reserves double underscores.
        let renamed = |name: &str| format!("{prefix}_{}{name}", if name.starts_with('_') { "x" } else { "" });
        for declaration in &mut self.0 {
            let mut code = declaration.code.clone();
            for token in declaration.mentions(&kinds).iter().rev() {
                code.replace_range(token.start..token.end(), &renamed(token.text));
            }
            declaration.code = code;
            for name in declaration.names.iter_mut().filter(|name| kinds.contains_key(*name)) {
                *name = renamed(name);
            }
        }
    }

    pub fn text(&self) -> String {
        let paragraph = |it: &Declaration| {
            let is_apart = it.lead.matches('\n').count() > 1 || matches!(it.kind, Kind::Function | Kind::Struct);
            let comment = if it.lead.trim().is_empty() { String::new() } else { format!("{}\n", it.lead.trim()) };
            format!("{}{comment}{}\n", if is_apart { "\n" } else { "" }, it.code)
        };
        self.0.iter().map(paragraph).collect()
    }
}

impl Declaration {
    pub fn declares(&self, name: &str) -> bool {
        self.names.iter().any(|own| own == name)
    }

    /// The tokens that stand for top-level names. A member or a local may be spelt like a function without being one.
    fn mentions(&self, kinds: &HashMap<String, Kind>) -> Vec<Token<'_>> {
        let all = tokens(&self.code);
        let is_mention = |&(at, token): &(usize, &Token<'_>)| {
            let (before, after) = (text_at(&all, at.wrapping_sub(1)), text_at(&all, at + 1));
            let follows_type = is_word(before) || matches!(before, "," | "]");
            let names_member = after == ":" || (follows_type && matches!(after, ";" | "," | "["));
            let is_member = before == "." || (self.kind == Kind::Struct && token.depth == 1 && names_member);
            match kinds.get(token.text) {
                Some(Kind::Directive) => true,
                Some(Kind::Function) => !is_member && (after == "(" || self.kind == Kind::Directive),
                other => other.is_some() && !is_member,
            }
        };
        all.iter().enumerate().filter(is_mention).map(|(_, token)| *token).collect()
    }
}

/// How many of `tokens` the first declaration has.
fn length(text: &str, tokens: &[Token<'_>], language: Target) -> usize {
    let last = if tokens[0].text == "#" {
        let ends_line = |pair: &[Token<'_>]| pair[0].text != "\\" && text[pair[0].end()..pair[1].start].contains('\n');
        tokens.windows(2).position(ends_line)
    } else {
        let mut needs_semicolon = tokens[0].text == "struct" && language != Target::Wgsl;
        tokens.iter().position(|token| {
            needs_semicolon |= token.depth == 0 && token.text == "=";
            token.depth == 0 && (token.text == ";" || (token.text == "}" && !needs_semicolon))
        })
    };
    last.map_or(tokens.len(), |last| last + 1)
}

fn describe(tokens: &[Token<'_>]) -> (Kind, Vec<String>) {
    let outline: Vec<&str> =
        tokens.iter().filter(|it| it.depth == 0 && !matches!(it.text, "[" | "]")).map(|it| it.text).collect();
    match outline[..] {
        ["#", "define", name, ..] => return (Kind::Directive, vec![name.into()]),
        ["#" | "precision", ..] => return (Kind::Directive, Vec::new()),
        ["struct", name, ..] => return (Kind::Struct, vec![name.into()]),
        _ => {}
    }
    let (mut names, mut in_value) = (Vec::new(), false);
    for &[before, word, after] in outline.array_windows() {
        in_value = (in_value || before == "=") && before != ",";
        if in_value || !is_word(word) || !(is_word(before) || matches!(before, "," | ">")) {
            continue;
        }
        match after {
            "(" => return (Kind::Function, vec![word.into()]),
            ":" => return (Kind::Variable, vec![word.into()]),
            "=" | ";" | "," => names.push(word.into()),
            _ => {}
        }
    }
    (Kind::Variable, names)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prunes_and_renames_only_top_level_names() {
        let text = "#define TWICE(x) \\\n (2.0 * (x))\nconst float[2] A = float[](1.0, 2.0), b = A;\n\
            struct S { float b, blend; };\n// Unused.\nfloat blend() { return 1.0; }\n\
            // Uses b.\nfloat root(S s) { float blend = s.b; return TWICE(blend + b[0]); }";
        let mut declarations = Declarations::parse(text, Target::Glsl);
        declarations.keep_reachable(&["root".into()]);
        declarations.prefix("p");
        let expected = "#define p_TWICE(x) \\\n (2.0 * (x))\nconst float[2] p_A = float[](1.0, 2.0), p_b = p_A;\n\n\
            struct p_S { float b, blend; };\n\n\
            // Uses b.\nfloat p_root(p_S s) { float blend = s.b; return p_TWICE(blend + p_b[0]); }\n";
        assert_eq!(declarations.text(), expected);
    }
}
