//! Every built-in comparison.
//!
//! An input is two bytes of settings, an answer, a `|` and an output, as in
//! "0|Total: 1.50 -2e3\n|total:  1.5 -2000\r\n".

use std::io::BufReader;

use crate::compare::{compare, compare_any, pattern_fault, pattern_for};
use crate::model::{Comparison, LooseComparison, TokenRules};
use crate::text::printable_line;

pub fn check(input: &[u8]) {
    let [kind, options, texts @ ..] = input else { return };
    let (expected, actual) = texts.split_at(memchr::memrchr(b'|', texts).unwrap_or(0));
    let actual = actual.get(1..).unwrap_or_default();
    let comparison = comparison(*kind, *options);

    let found = compare(comparison, expected, actual).unwrap();
    let trickle = |bytes| BufReader::with_capacity(1, bytes);
    assert_eq!(found, compare(comparison, trickle(expected), trickle(actual)).unwrap());
    for mismatch in found.iter().chain(&compare_any(comparison, expected, actual).unwrap()) {
        assert_eq!(mismatch.message, printable_line(&mismatch.message));
    }
    if comparison == Comparison::Exact {
        assert_eq!(found.is_none(), expected == actual);
    }

    // Whatever `gen` records from an output accepts that output.
    if !comparison.takes_pattern() {
        assert_eq!(compare(comparison, actual, actual).unwrap(), None);
    } else if let Ok(text) = str::from_utf8(actual) {
        let pattern = pattern_for(text.trim());
        assert_eq!(pattern_fault(&pattern), None);
        assert_eq!(compare(comparison, pattern.as_bytes(), actual).unwrap(), None);
    }
}

fn comparison(kind: u8, options: u8) -> Comparison {
    use LooseComparison::*;
    let tolerance = |bits: u8| [None, Some(0.0), Some(1e-6), Some(1e300)][usize::from(bits & 3)];
    let rules = TokenRules {
        exact_lines: false,
        ignore_case: options & 1 != 0,
        exact_spacing: options & 2 != 0,
        absolute_tolerance: tolerance(options >> 2),
        relative_tolerance: tolerance(options >> 4),
        exact_integers: false,
    };
    let loose =
        [Contains, Suffix, Numbers, Pattern, TrimmedEqual, TrimmedSubstring, TrimmedPattern];
    match usize::from(kind % 16) {
        0..=6 => Comparison::Tokens(rules),
        7 => Comparison::Lines,
        8 => Comparison::Exact,
        other => Comparison::Loose(loose[other - 9], rules),
    }
}
