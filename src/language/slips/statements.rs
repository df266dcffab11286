//! A statement that is left out.

use super::pieces::{SourcePieces, nesting_change};
use super::{Slip, SlipRules, StatementEnd};
use crate::model::SlipKind;

const LONGEST_STATEMENT: usize = 200;

pub fn dropped(pieces: &SourcePieces, rules: &SlipRules) -> Vec<Slip> {
    let mut slips = Vec::new();
    // For each open bracket, the word before it.
    let mut open: Vec<(&str, &str)> = Vec::new();
    let mut ended_header = false;
    for (index, piece) in pieces.all.iter().enumerate() {
        let innermost = open.last().map(|bracket| bracket.0);
        let starts = match rules.statements {
            StatementEnd::Semicolon => {
                innermost == Some("{")
                    && (ended_header || matches!(pieces.before(index), ";" | "{" | "}" | "else"))
            }
            StatementEnd::LineBreak => piece.opens_line && matches!(innermost, None | Some("{")),
        };
        if let Some(last) = starts.then(|| last_piece(pieces, index, rules.statements)).flatten()
            && does_work(pieces, index, last)
        {
            let (span, replacement) = (pieces.span(index, last), rules.empty_statement.into());
            slips.push(Slip { span, replacement, kind: SlipKind::DroppedStatement });
        }
        ended_header = false;
        match nesting_change(piece.text) {
            1 => open.push((piece.text, pieces.before(index))),
            -1 => ended_header = matches!(open.pop(), Some(("(", "if" | "for" | "while"))),
            _ => {}
        }
    }
    slips
}

/// The end of the statement that starts at `first`, if that is a simple one on one line.
fn last_piece(pieces: &SourcePieces, first: usize, end: StatementEnd) -> Option<usize> {
    let mut depth = 0;
    for index in (first..pieces.all.len()).take(LONGEST_STATEMENT) {
        let text = pieces.text(index);
        depth += nesting_change(text);
        let ends_line = pieces.all.get(index + 1).is_none_or(|next| next.opens_line);
        match (depth, text) {
            (..0, _) | (1, "{") if end == StatementEnd::Semicolon || depth < 0 => return None,
            (0, ";") => return Some(index),
            (0, ":" | ":=") if end == StatementEnd::LineBreak => return None,
            (0, _) if ends_line && end == StatementEnd::LineBreak => {
                return (text != ",").then_some(index);
            }
            _ if ends_line => return None,
            _ => {}
        }
    }
    None
}

/// Whether it is an assignment, a call or an early exit, and so no declaration.
fn does_work(pieces: &SourcePieces, first: usize, last: usize) -> bool {
    match pieces.text(first) {
        "break" | "continue" | "++" | "--" | "*" => true,
        "return" => matches!(pieces.before(first), ")" | "{" | ":"),
        _ if !pieces.is_word(first) || pieces.is_keyword(first) => false,
        _ => {
            let mut target = (first..last).take_while(|&at| !matches!(pieces.text(at), "=" | "("));
            let follows_type =
                |at: usize| pieces.is_word(at) || pieces.is_generic[at] || pieces.text(at) == "]";
            !target.any(|at| follows_type(at) && pieces.is_word(at + 1))
        }
    }
}
