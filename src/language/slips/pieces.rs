//! A source's tokens, joined into whole operators and numbers.

use std::ops::Range;

use crate::language::conventions::Vocabulary;
use crate::language::lexer::{Token, TokenKind, tokens};
use crate::language::names::is_among;

const OPERATORS: &str = "<<= >>= ..= //= **= ... <= >= == != && || ++ -- += -= *= /= %= &= |= ^= \
                         << >> -> => :: := .. // ** <-";
/// Lines that start so hold names of modules, and no arithmetic.
const IMPORTS: &str = "import from use package extern";
/// How far the end of a list of type arguments is looked for.
const LONGEST_GENERIC: usize = 60;

pub struct SourcePieces<'a> {
    pub source: &'a str,
    pub all: Vec<Token<'a>>,
    /// By piece: it lies within `<` and `>` that are brackets, or is one of them.
    pub is_generic: Vec<bool>,
    keywords: &'static str,
}

impl<'a> SourcePieces<'a> {
    pub fn of(source: &'a str, vocabulary: &Vocabulary, has_generics: bool) -> Self {
        let (mut all, mut is_import) = (Vec::<Token>::new(), false);
        for token in tokens(source, vocabulary.syntax) {
            if token.opens_line {
                let directive = source[token.start..].strip_prefix('#').map(str::trim_start);
                is_import = is_among(token.text, IMPORTS)
                    || directive.is_some_and(|d| !d.starts_with("define"));
            }
            match all.last_mut() {
                _ if is_import => {}
                Some(last) if last.span().end == token.start && continues(last, &token, source) => {
                    last.text = &source[last.start..token.span().end];
                }
                _ => all.push(token),
            }
        }
        let mut is_generic = vec![false; all.len()];
        for start in (1..all.len()).filter(|&at| has_generics && all[at].text == "<") {
            if let Some(length) = generic_length(&all[start..]) {
                is_generic[start..start + length].fill(true);
            }
        }
        Self { source, all, is_generic, keywords: vocabulary.keywords }
    }

    /// Empty past either end.
    pub fn text(&self, index: usize) -> &'a str {
        self.all.get(index).map_or("", |piece| piece.text)
    }

    pub fn before(&self, index: usize) -> &'a str {
        self.text(index.wrapping_sub(1))
    }

    pub fn is_word(&self, index: usize) -> bool {
        self.all.get(index).is_some_and(|piece| piece.kind == TokenKind::Word)
    }

    pub fn is_keyword(&self, index: usize) -> bool {
        self.is_word(index) && is_among(self.text(index), self.keywords)
    }

    /// Whether the piece before this one ends a value, so that an operator here has two operands.
    pub fn follows_value(&self, index: usize) -> bool {
        let Some(last) = index.checked_sub(1) else { return false };
        matches!(self.text(last), ")" | "]") || (self.is_word(last) && !self.is_keyword(last))
    }

    /// The index of the bracket that closes the one at `open`, if that is on the same line.
    pub fn closing(&self, open: usize) -> Option<usize> {
        let mut depth = 0;
        let line = (open..self.all.len()).take_while(|&at| at == open || !self.all[at].opens_line);
        line.take(200).find(|&at| {
            depth += nesting_change(self.text(at));
            depth == 0
        })
    }

    pub fn span(&self, first: usize, last: usize) -> Range<usize> {
        self.all[first].start..self.all[last].span().end
    }
}

pub fn nesting_change(text: &str) -> i32 {
    i32::from(matches!(text, "(" | "[" | "{")) - i32::from(matches!(text, ")" | "]" | "}"))
}

pub fn is_number(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

/// Whether a token that touches the piece before it is part of that.
fn continues(last: &Token, next: &Token, source: &str) -> bool {
    let precedes_digit = is_number(&source[next.span().end..]);
    if !is_number(last.text) {
        return is_among(&source[last.start..next.span().end], OPERATORS);
    }
    match next.text {
        "." | "'" => precedes_digit,
        "-" | "+" => {
            precedes_digit && last.text.ends_with(['e', 'E']) && !last.text.starts_with("0x")
        }
        text => is_number(text),
    }
}

/// How many pieces a list of type arguments has, if `pieces` start with one.
fn generic_length(pieces: &[Token]) -> Option<usize> {
    let (mut angles, mut brackets) = (0, 0);
    for (index, piece) in pieces.iter().enumerate().take(LONGEST_GENERIC) {
        brackets += nesting_change(piece.text);
        match piece.text {
            "<" => angles += 1,
            ">" => angles -= 1,
            ">>" => angles -= 2,
            "," | "::" | "*" | "&" | "." | "..." | "?" | "'" | "(" | ")" | "[" | "]"
                if brackets >= 0 => {}
            _ if piece.kind == TokenKind::Word => {}
            _ => return None,
        }
        if angles <= 0 {
            return (angles == 0).then_some(index + 1);
        }
    }
    None
}
