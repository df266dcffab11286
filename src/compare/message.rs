//! Words for the first difference.

use super::stream::{Surroundings, count_lines, is_space};
use super::window::whole_characters;
use crate::model::Comparison;
use crate::text::{printable_line, with_spaces_shown};

/// Bytes quoted on either side of the difference.
const QUOTED: usize = 32;

pub fn first_difference(
    comparison: Comparison,
    expected: &Surroundings,
    actual: &Surroundings,
) -> String {
    let wanted = piece(comparison, expected);
    if actual.bytes.is_empty() {
        return format!("expected {wanted}, but the output is empty");
    }
    let line = actual.first_line + count_lines(&actual.bytes[..actual.position]);
    format!("line {line}: expected {wanted}, found {}", piece(comparison, actual))
}

/// The token at the difference, or its line where spacing counts.
fn piece(comparison: Comparison, near: &Surroundings) -> String {
    let (by_tokens, with_break) = match comparison {
        Comparison::Tokens(rules) => {
            (!rules.exact_spacing && !rules.exact_lines, rules.exact_spacing)
        }
        other => (false, other != Comparison::Lines),
    };
    let belongs = |byte: &&u8| if by_tokens { !is_space(**byte) } else { **byte != b'\n' };
    let (before, after) = near.bytes.split_at(near.position);
    let start = near.position - before.iter().rev().take_while(belongs).count();
    let mut end = near.position + after.iter().take_while(belongs).count();
    if after.first() == Some(&b'\n') && with_break {
        end += 1;
    }
    if start == end {
        return if after.is_empty() { "the end of the output" } else { "an empty line" }.into();
    }
    let quoted = start.max(near.position.saturating_sub(QUOTED))..end.min(near.position + QUOTED);
    let quoted = whole_characters(&near.bytes, quoted, start..end);
    let dots = |cut: bool| if cut { "..." } else { "" };
    let (lead, trail) = (dots(quoted.start > start), dots(quoted.end < end));
    format!("`{lead}{}{trail}`", with_spaces_shown(&printable_line(&near.bytes[quoted])))
}
