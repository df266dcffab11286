use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::support::{DESCRIPTIONS, compiled, described, draw};
use crate::description::{Recipe, validate};

#[test]
fn a_mistake_is_named_with_its_line() {
    let deep = format!("n: 1..{}9{}", "(".repeat(30), ")".repeat(30));
    let nested: Vec<_> =
        (0..10).map(|depth| format!("{}repeat 1:", " ".repeat(depth + 1))).collect();
    let table = [
        ("", 1, "`input` is empty"),
        ("n: 1..9; a[m]: 1..9", 2, "`m` is not known here"),
        ("size: 1..9; a[sise]: 1..9", 2, "did you mean `size`?"),
        ("n: 1..9; n: 1..9", 2, "declared on line 1 already"),
        ("n: 1..9; repat n:;  x: 1..2", 2, "did you mean `repeat`?"),
        ("n: 1..9; a[n]: 1..9 distnct", 2, "did you mean `distinct`?"),
        ("n: 1..9; graph n n simpel", 2, "did you mean `simple`?"),
        ("n: 1..9; repeat n:", 2, "needs indented lines"),
        ("n: 1..9;   k: 1..9", 2, "under no `repeat`"),
        ("repeat 2:;    a: 1..2;  b: 1..2", 3, "not indented like"),
        ("n: 1..9 distinct", 1, "read once"),
        ("x: 0.0..1.0", 1, "decimals"),
        ("s: [a-z]+", 1, "needs a bound on its length"),
        ("s: [z-a]", 1, "rising ranges"),
        ("s: [a-z]{1,9}; n: 1..s", 2, "use len(s)"),
        ("a[3]: 1..9; k: 1..a", 2, "max(a)"),
        ("k: 0..sum(a); a[3]: 1..9", 1, "comes before its values"),
        ("n: 1..9 where n", 1, "must compare"),
        ("n: 1..2n", 1, "`2n` is no number"),
        ("n: 1..1e40", 1, "up to 1e36"),
        ("n: 1..1/0", 1, "divides by zero"),
        ("repeat 1..5: x: 1..2; y: 1..2", 1, "runs to the end"),
        ("n: 9..1", 1, "no input can meet this"),
        ("n: 1..9; k: 1..n where k > 9", 2, "no input can meet this"),
        ("n: 5..9; a[n]: 1..4 distinct", 2, "no input can meet this"),
        ("n: 1..3, m: 4..9; graph n m simple", 2, "no input can meet this"),
        ("t: 5..9; repeat t:;  n: 1..9; sum n <= 4", 4, "no input can meet this"),
        ("m: 0..9; repeat m: x: 5..1", 2, "no input that has `x`"),
        (&deep, 1, "may nest 24 deep"),
        (&format!("n: 1..1;{}", nested.join(";")), 11, "may nest 8 deep"),
        (&"\"x\";".repeat(201), 201, "may have 200 lines"),
        (&format!("n: 1..{}9", "1+".repeat(300)), 1, "may have 500 bytes"),
    ];
    for (text, line, words) in table {
        let error = compiled(text, &[]).map(drop).unwrap_err();
        assert_eq!(
            (error.line, error.to_string().contains(words)),
            (Some(line), true),
            "{text}: {error}"
        );
    }
    assert_eq!(compiled("n: 5..9", &["n <= 4"]).unwrap_err().line, Some(99));
}

#[test]
fn what_only_a_search_shows_to_be_impossible_ends_it_too() {
    let table = [
        ("n: 1..9; x: 1..1e9 where x * x == 2 * 10^8", Some(2)),
        ("n: 1..20; a[n]: 2..2e9 where a % 2 == 0; where sum(a) % 2 == 1", Some(3)),
        ("n: 1e9..2e9; a[n]: 1..2", Some(1)),
        ("n: 1e7..2e7; repeat n: \"insert\"", Some(1)),
    ];
    for (text, line) in table {
        assert_eq!(
            draw(&described(text), &Recipe::any_size(), 1).unwrap_err().line,
            line,
            "{text}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    /// A description with a piece of another in it is refused, or draws only what it accepts.
    #[test]
    fn a_garbled_description_never_panics(
        first in 0..DESCRIPTIONS.len(), second in 0..DESCRIPTIONS.len(), ends: [prop::sample::Index; 3],
    ) {
        let [own, other] = [first, second].map(|index| DESCRIPTIONS[index].split_inclusive(' ').collect::<Vec<_>>());
        let (at, from) = (ends[0].index(own.len()), ends[1].index(other.len()));
        let piece = &other[from..=from + ends[2].index((other.len() - from).min(3))];
        let text = [&own[..at], piece, &own[at + 1..]].concat().concat();
        if let Ok(description) = compiled(&text, &[])
            && let Ok(input) = draw(&description, &Recipe::of_size(4), 1)
        {
            prop_assert!(validate(&description, &input).is_ok());
        }
    }
}
