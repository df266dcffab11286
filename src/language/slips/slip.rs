//! A slip, and what a language says of its own.

use std::ops::Range;

use crate::model::SlipKind;

/// What a language's slips depend on.
#[derive(Debug)]
pub struct SlipRules {
    pub statements: StatementEnd,
    /// What stands in for a statement that is dropped.
    pub empty_statement: &'static str,
    /// Whether `<` and `>` may be brackets.
    pub has_generics: bool,
    /// Types, each with a narrower one. Of two that start alike, the longer comes first.
    pub narrower: &'static [(&'static str, &'static str)],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatementEnd {
    Semicolon,
    LineBreak,
}

#[derive(Clone, Debug)]
pub struct Slip {
    pub span: Range<usize>,
    pub replacement: String,
    pub kind: SlipKind,
}

impl Slip {
    pub fn applied_to(&self, source: &str) -> String {
        [&source[..self.span.start], &self.replacement, &source[self.span.end..]].concat()
    }
}
