//! Constants that are a little off, and numbers and arrays that have too little room.

use super::pieces::{SourcePieces, is_number};
use super::{Slip, SlipRules};
use crate::model::SlipKind;

/// From this size on, a constant may be a bound or stand for infinity, and is made much smaller too.
const LARGE: u128 = 100;

pub fn changed_constants(pieces: &SourcePieces) -> Vec<Slip> {
    let mut slips = Vec::new();
    for (index, piece) in pieces.all.iter().enumerate() {
        // After a dot it names a field of a tuple.
        if is_number(piece.text) && pieces.before(index) != "." {
            let slip =
                |replacement| Slip { span: piece.span(), replacement, kind: SlipKind::Constant };
            slips.extend(other_values(&piece.text.replace(['_', '\''], "")).into_iter().map(slip));
        }
    }
    slips
}

fn other_values(number: &str) -> Vec<String> {
    if let Some(digits) = number.strip_prefix("0x") {
        return Vec::from_iter(
            digits
                .get(..digits.len() / 2)
                .filter(|half| half.len() > 1)
                .map(|half| format!("0x{half}")),
        );
    } else if let Some((start, Ok(exponent))) =
        number.split_once('e').map(|(a, b)| (a, b.parse::<i32>()))
    {
        let lower = [exponent / 2, exponent - exponent.signum()]
            .map(|exponent| format!("{start}e{exponent}"));
        return lower[usize::from(lower[0] == lower[1])..].into();
    }
    let (digits, suffix) =
        number.split_at(number.find(|c: char| !c.is_ascii_digit()).unwrap_or(number.len()));
    let Ok(value) = digits.parse::<u128>() else { return Vec::new() };
    let values =
        [value.checked_add(1), value.checked_sub(1), (value >= LARGE).then_some(value / 2)];
    values.into_iter().flatten().map(|value| format!("{value}{suffix}")).collect()
}

/// One element less in `int a[n]` or `new int[n]`. A size that ends in a number is a constant's slip.
pub fn smaller_arrays(pieces: &SourcePieces) -> Vec<Slip> {
    let mut slips = Vec::new();
    for open in (2..pieces.all.len()).filter(|&at| pieces.text(at) == "[") {
        let is_type = !pieces.is_keyword(open - 2) || is_type_word(pieces.text(open - 2));
        let is_declared = pieces.is_word(open - 1)
            && !pieces.is_keyword(open - 1) | (pieces.text(open - 2) == "new")
            && !pieces.all[open - 1].opens_line
            && ((pieces.is_word(open - 2) && is_type) || pieces.is_generic[open - 2]);
        if let Some(close) = pieces.closing(open).filter(|&close| is_declared && close > open + 1)
            && !is_number(pieces.before(close))
        {
            let span = pieces.span(open + 1, close - 1);
            let replacement = format!("{} - 1", &pieces.source[span.clone()]);
            slips.push(Slip { span, replacement, kind: SlipKind::SmallerArray });
        }
    }
    slips
}

fn is_type_word(word: &str) -> bool {
    matches!(
        word,
        "int" | "long" | "short" | "char" | "bool" | "double" | "float" | "unsigned" | "new"
    )
}

/// All of one type on one line at once, since a strict compiler lets few of them differ.
pub fn narrower_types(pieces: &SourcePieces, rules: &SlipRules) -> Vec<Slip> {
    let (mut slips, mut index) = (Vec::<(Slip, &str)>::new(), 0);
    let mut line_start = 0;
    while index < pieces.all.len() {
        let at = index;
        let length_here = |wide: &str| {
            let is_here = wide.split(' ').zip(at..).all(|(word, at)| pieces.text(at) == word);
            is_here.then(|| wide.split(' ').count())
        };
        let found = rules
            .narrower
            .iter()
            .find_map(|&(wide, narrow)| Some((length_here(wide)?, wide, narrow)));
        let text = pieces.text(at);
        // The suffix that makes a product wide, as in `1LL * a * b`.
        let plain = text.trim_end_matches(['L', 'l']);
        let suffixed = (is_number(text) && plain != text).then_some((1, "L", plain));
        let (length, wide, narrow) = found.or(suffixed).unwrap_or((1, "", ""));
        if pieces.all[at].opens_line {
            line_start = slips.len();
        }
        index += length;
        if wide.is_empty() {
            continue;
        }
        let span = pieces.span(at, index - 1);
        match slips[line_start..].iter_mut().find(|slip| slip.1 == wide) {
            Some((slip, _)) => {
                slip.replacement.extend([&pieces.source[slip.span.end..span.start], narrow]);
                slip.span.end = span.end;
            }
            None => slips.push((
                Slip { span, replacement: narrow.into(), kind: SlipKind::NarrowerType },
                wide,
            )),
        }
    }
    slips.into_iter().map(|slip| slip.0).collect()
}
