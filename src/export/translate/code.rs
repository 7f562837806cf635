//! An expression in the target language.

use super::types::{BOOL, INT, Type, UNKNOWN};

/// How loosely an expression holds together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Atom,
    Unary,
    Product,
    Sum,
    Bits,
    Comparison,
    And,
    Or,
    Choice,
}

#[derive(Clone, Debug)]
pub struct Code {
    pub text: String,
    pub ty: Type,
    pub precedence: Precedence,
    /// Of a constant whole number.
    pub value: Option<i64>,
    pub is_literal: bool,
    /// The vector and the letters, if it is a swizzle.
    pub swizzle: Option<(String, String)>,
}

impl Code {
    pub fn new(text: impl Into<String>, ty: Type, precedence: Precedence) -> Self {
        Self { text: text.into(), ty, precedence, value: None, is_literal: false, swizzle: None }
    }

    pub fn atom(text: impl Into<String>, ty: Type) -> Self {
        Self::new(text, ty, Precedence::Atom)
    }

    pub fn literal(text: impl Into<String>, ty: Type) -> Self {
        let text = text.into();
        let precedence = if text.starts_with('-') { Precedence::Unary } else { Precedence::Atom };
        Self { is_literal: true, ..Self::new(text, ty, precedence) }
    }

    pub fn whole(value: i64) -> Self {
        Self { value: Some(value), ..Self::literal(value.to_string(), INT) }
    }

    /// Its text, in brackets if it is looser than `loosest`.
    pub fn within(&self, loosest: Precedence) -> String {
        if self.precedence > loosest { format!("({})", self.text) } else { self.text.clone() }
    }

    pub fn tight(&self) -> String {
        self.within(Precedence::Atom)
    }

    pub fn prefixed(&self, sign: &str) -> Self {
        let text = format!("{sign}{}", self.tight());
        let value = self.value.filter(|_| sign == "-").map(|it| -it);
        Self {
            value,
            is_literal: self.is_literal && sign == "-",
            ..Self::new(text, self.ty.clone(), Precedence::Unary)
        }
    }

    pub fn swizzled(&self, letters: &str) -> Self {
        let ty = self.ty.scalar().map_or(UNKNOWN, |scalar| Type::Vector(scalar, letters.len()));
        Self { swizzle: Some((self.tight(), letters.into())), ..Self::atom(format!("{}.{letters}", self.tight()), ty) }
    }

    pub fn indexed(&self, index: &str) -> Self {
        Self::atom(format!("{}[{index}]", self.tight()), self.ty.element())
    }
}

pub fn list(codes: &[Code]) -> String {
    // WGSL would read `a < b, c > d` as a template's arguments.
    let may_open = |at: usize| at + 1 < codes.len() && codes[at].ty == BOOL && codes[at].text.contains(" < ");
    let text = |at: usize| if may_open(at) { codes[at].tight() } else { codes[at].text.clone() };
    (0..codes.len()).map(text).collect::<Vec<_>>().join(", ")
}
