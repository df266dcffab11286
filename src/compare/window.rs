//! The part of each side that a diff shows.

use std::ops::Range;

use super::stream::{Surroundings, count_lines};
use crate::model::{Diff, Excerpt};
use crate::text::printable;

/// When both sides are this small they are shown whole.
const WHOLE_BYTES: u64 = 1024;
const WHOLE_LINES: u64 = 20;
/// Otherwise each reaches this far from the difference, in whole lines unless its own is longer.
const CONTEXT_BYTES: usize = 240;
const CONTEXT_LINES: usize = 3;

/// The answer comes first in both arrays.
pub fn diff(sides: [&Surroundings; 2], lengths: [u64; 2]) -> Diff {
    let whole = lengths.iter().all(|&length| length <= WHOLE_BYTES)
        && sides.iter().all(|near| count_lines(&near.bytes) <= WHOLE_LINES);
    let [(expected, expected_line), (actual, actual_line)] = [0, 1].map(|side| {
        let near = sides[side];
        let shown = if whole { 0..near.bytes.len() } else { context(near) };
        let excerpt = Excerpt {
            omitted_before: near.offset + shown.start as u64,
            omitted_after: lengths[side] - near.offset - shown.end as u64,
            text: printable(&near.bytes[shown.clone()]),
        };
        (excerpt, near.first_line + count_lines(&near.bytes[..shown.start]))
    });
    let wrong_line = sides[1].first_line + count_lines(&sides[1].bytes[..sides[1].position]);
    Diff { expected, actual, expected_line, actual_line, wrong_line }
}

fn context(near: &Surroundings) -> Range<usize> {
    let Surroundings { bytes, position, .. } = near;
    let first = position.saturating_sub(CONTEXT_BYTES);
    let last = bytes.len().min(position + CONTEXT_BYTES);
    let is_line_edge = |&at: &usize| at == 0 || bytes[at - 1] == b'\n';
    let starts = (first..=*position).rev().filter(is_line_edge);
    let ends = (position + 1..=last).filter(|at| is_line_edge(at) || *at == bytes.len());
    let start = starts.take(CONTEXT_LINES + 1).last().unwrap_or(first);
    let end = ends.take(CONTEXT_LINES + 1).last().unwrap_or(last);
    whole_characters(bytes, start..end, 0..bytes.len())
}

/// Widens `range`, within `bounds`, so that it cuts no UTF-8 character.
pub fn whole_characters(bytes: &[u8], range: Range<usize>, bounds: Range<usize>) -> Range<usize> {
    let is_inside_character = |&at: &usize| {
        let continues = bytes.get(at).is_some_and(|byte| byte & 0xC0 == 0x80);
        continues && !bytes[at - 1].is_ascii()
    };
    let back = (bounds.start + 1..=range.start).rev().take(3).take_while(is_inside_character);
    let on = (range.end.max(1)..bounds.end).take(3).take_while(is_inside_character);
    range.start - back.count()..range.end + on.count()
}
