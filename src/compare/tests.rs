use std::io::{self, BufReader, Read};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::stream::{REACH, is_space};
use super::{Mismatch, compare};
use crate::model::Comparison::{self, Exact, Lines, Tokens};
use crate::model::TokenRules;

const PLAIN: TokenRules = TokenRules {
    exact_lines: false,
    ignore_case: false,
    exact_spacing: false,
    absolute_tolerance: None,
    relative_tolerance: None,
    exact_integers: false,
};
const TOKENS: Comparison = Tokens(PLAIN);

fn absolute(tolerance: f64) -> Comparison {
    Tokens(TokenRules { absolute_tolerance: Some(tolerance), ..PLAIN })
}

fn relative(tolerance: f64) -> Comparison {
    Tokens(TokenRules { relative_tolerance: Some(tolerance), ..PLAIN })
}

fn mismatch(
    comparison: Comparison,
    expected: impl AsRef<[u8]>,
    actual: impl AsRef<[u8]>,
) -> Option<Mismatch> {
    compare(comparison, expected.as_ref(), actual.as_ref()).unwrap()
}

#[test]
fn only_exact_minds_how_a_file_was_saved() {
    for saved in ["1 2\r\n3\r\n", "1 2 \n3\t\n", "1 2\n3", "1 2\n3\n\n\n", "\u{feff}1 2\n3\n"] {
        for (expected, actual) in [(saved, "1 2\n3\n"), ("1 2\n3\n", saved)] {
            assert_eq!(mismatch(TOKENS, expected, actual), None, "{saved:?}");
            assert_eq!(mismatch(Lines, expected, actual), None, "{saved:?}");
            let diff = mismatch(Exact, expected, actual).unwrap().diff;
            assert_ne!(diff.expected.text, diff.actual.text);
        }
    }
}

#[test]
fn messages_give_the_line_and_both_pieces() {
    let spaced = Tokens(TokenRules { exact_spacing: true, ..PLAIN });
    let rows = [
        (TOKENS, "1\n25 3\n", "1\n26 3\n", "line 2: expected `25`, found `26`"),
        (TOKENS, "1 2\n", "1\n", "line 2: expected `2`, found the end of the output"),
        (TOKENS, "1\n", "1\n\n7\n", "line 3: expected the end of the output, found `7`"),
        (TOKENS, "5\n", "", "expected `5`, but the output is empty"),
        (
            TOKENS,
            "Yes\n",
            "YES\r\n",
            "line 1: expected `Yes`, found `YES` (only letter case differs)",
        ),
        (TOKENS, "Yes 1\n", "YES 2\n", "line 1: expected `Yes`, found `YES`"),
        (TOKENS, "a: 5", "a:5", "line 1: expected `a:`, found `a:5` (only spacing differs)"),
        (TOKENS, "a", "\x1b[1m\0", "line 1: expected `a`, found `\\x1b[1m\\x00`"),
        (Lines, "a b\n", "a  b\n", "line 1: expected `a b`, found `a  b` (only spacing differs)"),
        (Lines, "a\nb", "a\n\nc", "line 2: expected `b`, found an empty line"),
        (Exact, "5\n", "5", "line 1: expected `5\\n`, found `5` (only spacing differs)"),
        (Exact, "5\n", "5\r\n", "line 1: expected `5\\n`, found `5\\r` (only spacing differs)"),
        (Exact, "\u{feff}5", "5", "line 1: expected `\\u{feff}5`, found `5`"),
        (
            spaced,
            "a b",
            "A\tb",
            "line 1: expected `a b`, found `A\\tb` (only spacing and letter case differ)",
        ),
    ];
    for (comparison, expected, actual, message) in rows {
        assert_eq!(mismatch(comparison, expected, actual).unwrap().message, message);
    }
}

#[test]
fn tolerance_is_decided_in_decimal() {
    let rows = [
        (absolute(0.1), "0.3", "0.4", true),
        (absolute(0.1), "0.3", "0.40000000000000000001", false),
        (absolute(1e-6), "1000000.000001", "1000000.000002", true),
        (absolute(1e-6), "1000000.000001", "1000000.0000020000001", false),
        (absolute(0.5), "100000000000000000001", "100000000000000000002", false),
        (absolute(0.0), "0.00", "-0.00", true),
        (absolute(0.0), "1500", "+1.5E3", true),
        (absolute(0.0), "0", "1e-99999999999999999999", true),
        (relative(1e-2), "-1.1", "-1.111", true),
        (relative(1e-2), "-1.1", "-1.1110000000000000001", false),
        (relative(0.5), "2", "1", true),
        (relative(0.5), "1", "2", false),
        (absolute(1.0), "1 1", "1", false),
        (absolute(1.0), "1.0", "1 1", false),
        (absolute(1.0), "1e308", "-1e308", false),
    ];
    for (comparison, expected, actual, accepted) in rows {
        let found = mismatch(comparison, expected, actual);
        assert_eq!(found.is_none(), accepted, "{comparison:?} {expected} {actual}");
    }
}

#[test]
fn tolerance_needs_two_finite_decimals() {
    for word in ["nan", "-nan", "NaN", "inf", "infinity", "1e999", "0x1p0", "1,0", "1.0f", "."] {
        assert!(mismatch(absolute(1e300), "1", word).is_some(), "{word}");
        assert!(mismatch(relative(1e300), word, "0").is_some(), "{word}");
        assert_eq!(mismatch(absolute(1e-6), word, word), None);
    }
    let tail_is_a_number = |last: &str| format!("x{}{last}", "0".repeat(2 * REACH));
    assert!(mismatch(absolute(5.0), tail_is_a_number("1"), tail_is_a_number("2")).is_some());
}

#[test]
fn many_differing_lines_give_a_window_around_the_first() {
    let lines = |shift: u32| -> String {
        (1..=300_000).map(|n| format!("{}\n", if n > 100_000 { n + shift } else { n })).collect()
    };
    let (expected, actual) = (lines(0), lines(7));
    let Mismatch { message, diff, .. } = mismatch(TOKENS, &expected, &actual).unwrap();
    assert_eq!(message, "line 100001: expected `100001`, found `100008`");
    assert_eq!((diff.expected_line, diff.actual_line), (99_998, 99_998));
    assert_eq!(diff.actual.text, "99998\n99999\n100000\n100008\n100009\n100010\n100011\n");
    let shown =
        diff.actual.omitted_before as usize..actual.len() - diff.actual.omitted_after as usize;
    assert_eq!(actual[shown], diff.actual.text);
}

#[test]
fn one_huge_token_is_cut_around_the_difference() {
    const HALF: u64 = 5 << 20;
    let token = |middle: &'static str| {
        let half = || io::repeat(b'x').take(HALF);
        BufReader::new(half().chain(middle.as_bytes()).chain(half()))
    };
    let found = compare(absolute(1.0), token("가"), token("각")).unwrap().unwrap();
    assert!(found.message.contains("x가x") && found.message.len() < 200, "{}", found.message);
    let shown = found.diff.actual;
    assert!(shown.text.contains("x각x") && shown.text.len() < 500);
    assert_eq!(shown.omitted_before + shown.text.len() as u64 + shown.omitted_after, 2 * HALF + 3);
}

#[test]
fn windows_cut_between_characters() {
    for lead in ["", "a", "ab"] {
        let line = |middle: &str| format!("{0}{lead}{middle}{lead}{0}", "가".repeat(1000));
        let found = mismatch(Lines, line("1"), line("2")).unwrap();
        assert!(!found.message.contains('\\') && !found.diff.actual.text.contains('\\'));
    }
}

#[test]
fn a_failed_read_is_no_verdict() {
    let folder = BufReader::new(std::fs::File::open("/").unwrap());
    assert!(compare(TOKENS, &b""[..], folder).is_err());
}

/// Hands out its bytes in reads of the given sizes, over and over.
struct Chunked<'a>(&'a [u8], std::iter::Cycle<std::slice::Iter<'a, usize>>);

impl Read for Chunked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let size = buffer.len().min(*self.1.next().unwrap());
        self.0.read(&mut buffer[..size])
    }
}

/// The comparisons as one would write them with everything in memory.
fn model_accepts(comparison: Comparison, expected: &[u8], actual: &[u8]) -> bool {
    let bare = |text: &[u8]| text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).to_vec();
    let rules = match comparison {
        Exact => return expected == actual,
        Lines => return model_lines(&bare(expected)) == model_lines(&bare(actual)),
        Tokens(rules) => rules,
        Comparison::Loose(..) => unreachable!("their own module tests them"),
    };
    let pieces = |text: &[u8]| -> Vec<Vec<u8>> {
        let text = bare(text);
        let runs = text.chunk_by(|a, b| is_space(*a) == is_space(*b));
        runs.filter(|run| rules.exact_spacing || !is_space(run[0])).map(Vec::from).collect()
    };
    let number = |token: &[u8]| {
        std::str::from_utf8(token).ok()?.parse::<f64>().ok().filter(|value| value.is_finite())
    };
    let same = |(e, a): (&Vec<u8>, &Vec<u8>)| {
        let close = number(e).zip(number(a)).zip(rules.absolute_tolerance);
        e == a
            || (rules.ignore_case && e.eq_ignore_ascii_case(a))
            || close.is_some_and(|((e, a), tolerance)| (e - a).abs() < tolerance)
    };
    let (expected, actual) = (pieces(expected), pieces(actual));
    expected.len() == actual.len() && expected.iter().zip(&actual).all(same)
}

fn model_lines(text: &[u8]) -> Vec<&[u8]> {
    fn trim(text: &[u8]) -> &[u8] {
        &text[..text.iter().rposition(|&byte| !is_space(byte)).map_or(0, |last| last + 1)]
    }
    trim(text).split(|&byte| byte == b'\n').map(trim).collect()
}

fn comparisons() -> impl Strategy<Value = Comparison> {
    // No two numbers made of the fragments below are exactly this far apart.
    let tolerance = select(vec![None, Some(0.73)]);
    let tokens =
        (any::<bool>(), any::<bool>(), tolerance).prop_map(|(case, spacing, tolerance)| {
            Tokens(TokenRules {
                ignore_case: case,
                exact_spacing: spacing,
                absolute_tolerance: tolerance,
                ..PLAIN
            })
        });
    prop_oneof![1 => Just(Exact), 2 => Just(Lines), 5 => tokens]
}

/// Two texts made of fragments that are mostly the same, or alike enough to be forgiven.
fn similar_texts() -> impl Strategy<Value = (Vec<u8>, Vec<u8>)> {
    const KINDS: [&[&[u8]]; 5] = [
        &[b" ", b"  ", b"\t", b"\x0b", b""],
        &[b"\n", b"\r\n", b" \n", b"\n\n", b""],
        &[b"a", b"A", b"b", b"\xff", b"\0"],
        &[b" 1", b" 1.0", b" 1.5", b" 1E0", b" 1e0", b" 2", b" -0", b" nan"],
        &[b"", b"", b"\xef\xbb\xbf", b"0"],
    ];
    let fragment = select(&KINDS[..]).prop_flat_map(|kind| (select(kind), select(kind), 0..3));
    prop::collection::vec(fragment, 0..9).prop_map(|fragments| {
        let expected = fragments.iter().flat_map(|fragment| fragment.0);
        let actual = fragments.iter().flat_map(|&(e, a, keep)| if keep > 0 { e } else { a });
        (expected.copied().collect(), actual.copied().collect())
    })
}

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(2240);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(6000))]

    #[test]
    fn agrees_with_the_model_however_reads_fall(
        comparison in comparisons(),
        (expected, actual) in similar_texts(),
        sizes in prop::collection::vec(1..6usize, 1..4),
    ) {
        let found = mismatch(comparison, &expected, &actual);
        prop_assert_eq!(found.is_none(), model_accepts(comparison, &expected, &actual));
        let chunked = |text| BufReader::with_capacity(1, Chunked(text, sizes.iter().cycle()));
        prop_assert_eq!(&found, &compare(comparison, chunked(&expected), chunked(&actual))?);
    }

    #[test]
    fn digests_are_equal_only_for_equal_outputs(
        comparison in comparisons(),
        (expected, first) in similar_texts(),
        cut in 0..30usize,
    ) {
        let second = [&expected[..cut.min(expected.len())], &first[cut.min(first.len())..]].concat();
        let digest = |output| mismatch(comparison, &expected, output).map(|m| m.output_digest);
        if let (Some(one), Some(other)) = (digest(&first), digest(&second)) {
            prop_assert_eq!(one == other, first == second);
        }
    }

    #[test]
    fn tolerance_agrees_with_whole_numbers(
        expected in -10i128.pow(20)..10i128.pow(20),
        tolerance in 0..1000i128,
        beyond in -1..=1i128,
        side in select(vec![-1, 1]),
        power in -30..10,
    ) {
        let actual = expected + side * (tolerance + beyond);
        let scaled = |number: i128| format!("{number}e{power}");
        let found = mismatch(absolute(scaled(tolerance).parse()?), scaled(expected), scaled(actual));
        prop_assert_eq!(found.is_none(), (expected - actual).abs() <= tolerance);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_long_equal_start_changes_only_the_line(
        comparison in comparisons(),
        (expected, actual) in similar_texts(),
        // Around the point where the buffer first slides.
        length in (144usize << 10) - 24..(144 << 10) + 4,
    ) {
        let after = |start: &[u8], text: &[u8]| [start, b"\n", text].concat();
        let message = |start: &[u8]| {
            mismatch(comparison, after(start, &expected), after(start, &actual)).map(|m| m.message)
        };
        let long = [b"\n".repeat(length), b"x".to_vec()].concat();
        let moved = message(b"x").map(|short| {
            let (line, rest) = short["line ".len()..].split_once(':').unwrap();
            format!("line {}:{rest}", line.parse::<usize>().unwrap() + length)
        });
        prop_assert_eq!(message(&long), moved);
    }
}
