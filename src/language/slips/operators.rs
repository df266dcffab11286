//! One operator or word in place of another.

use super::Slip;
use super::pieces::SourcePieces;
use crate::model::SlipKind::{self, Comparison, MinMax, Operator};

/// Each stands in for the other.
const PAIRS: [(&str, &str, SlipKind); 19] = [
    ("<", "<=", Comparison),
    (">", ">=", Comparison),
    ("==", "!=", Comparison),
    ("..", "..=", Comparison),
    ("lower_bound", "upper_bound", Comparison),
    ("bisect_left", "bisect_right", Comparison),
    ("+", "-", Operator),
    ("+=", "-=", Operator),
    ("&&", "||", Operator),
    ("and", "or", Operator),
    ("|=", "&=", Operator),
    ("break", "continue", Operator),
    ("true", "false", Operator),
    ("True", "False", Operator),
    ("min", "max", MinMax),
    ("Min", "Max", MinMax),
    ("fmin", "fmax", MinMax),
    ("min_element", "max_element", MinMax),
    ("MIN", "MAX", MinMax),
];
/// The second stands in for the first.
const ONE_WAY: [(&str, &str); 11] = [
    ("*", "+"),
    ("/", "*"),
    ("//", "*"),
    ("%", "+"),
    ("^", "|"),
    ("|", "^"),
    ("+=", "="),
    ("|=", "="),
    ("*=", "+="),
    ("^=", "|="),
    ("%=", "+="),
];

pub fn exchanged(pieces: &SourcePieces) -> Vec<Slip> {
    let mut slips = Vec::new();
    for (index, piece) in
        pieces.all.iter().enumerate().filter(|(index, _)| !pieces.is_generic[*index])
    {
        let partner = |&(a, b, kind): &(&'static str, &'static str, SlipKind)| {
            [(a, b), (b, a)]
                .into_iter()
                .find(|pair| pair.0 == piece.text)
                .map(|pair| (pair.1, kind))
        };
        let one_way =
            ONE_WAY.iter().filter(|pair| pair.0 == piece.text).map(|pair| (pair.1, Operator));
        let is_sign = matches!(piece.text, "+" | "-" | "*" | "|") && !pieces.follows_value(index);
        let is_negation =
            piece.text == "not" || (piece.text == "!" && !pieces.follows_value(index));
        let others = PAIRS
            .iter()
            .filter_map(partner)
            .chain(one_way)
            .chain(is_negation.then_some(("", Operator)));
        for (replacement, kind) in others.filter(|_| !is_sign) {
            // A variable may be called `max` too.
            if kind != MinMax || matches!(pieces.text(index + 1), "(" | "<") {
                slips.push(Slip { span: piece.span(), replacement: replacement.into(), kind });
            }
        }
    }
    slips
}
