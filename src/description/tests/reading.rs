use super::support::{compiled, described, input};
use crate::description::{ReachedBounds, validate};

fn objection(description: &str, text: &str) -> String {
    validate(&described(description), &input(text))
        .err()
        .map(|error| error.to_string())
        .unwrap_or_default()
}

#[test]
fn an_objection_names_the_line_the_variable_and_the_bound() {
    let list = "n: 1..5, k: 1..n; a[n]: -9..1e9";
    let table = [
        (list, "2 2/-9 1000000000", ""),
        (list, "0 1/", "line 1: `n` is 0, below its bound 1"),
        (list, "2 3/1 1", "line 1: `k` is 3, above its bound n = 2"),
        (list, "2 1/1 1000000001", "line 2: `a[2]` is 1000000001, above its bound 1e9"),
        (list, "2 1/1", "line 2: expected `a[2]`, found a line break"),
        (list, "1 1/1 2", "line 2: expected a line break, found `2`"),
        (list, "1 1/1/", "line 3: expected the end of the input, found a line break"),
        (list, "1  1/1", "line 1: expected `k`, found two spaces"),
        (list, "1 1 /1", "line 1: expected a line break, found a space at the end of the line"),
        (list, "1 1/ 1", "line 2: expected `a[1]`, found a space"),
        (list, "1 1/007", "line 2: `a[1]` is `007`, which has a leading zero"),
        (list, "1 1/-0", "line 2: `a[1]` is `-0`, which is zero with a sign"),
        (list, "1 1/+1", "line 2: `a[1]` is `+1`, which is no integer"),
        (list, "1 1/1.0", "line 2: `a[1]` is `1.0`, which is no integer"),
        (
            "s: 1..3, t: 1..3 where s != t",
            "2 2",
            "line 1: `s != t` does not hold, with s = 2, t = 2",
        ),
        (
            "a[3]: 1..9 distinct",
            "1 2 1",
            "line 1: `a[3]` is 1, as an earlier one is, which `distinct` forbids",
        ),
        ("a[2]: 1..9 sorted", "2 2", ""),
        (
            "a[2]: 1..9 sorted",
            "2 1",
            "line 1: `a[2]` is 1, below the one before, which `sorted` forbids",
        ),
        (
            "a[2]: 1..9 increasing",
            "2 2",
            "line 1: `a[2]` is 2, and not above the one before, which `increasing` forbids",
        ),
        ("p[2]: permutation", "1 3", "line 1: `p[2]` is 3, above its bound 2"),
        ("w: [a-c]{1,3}", "abca", "line 1: `w` has the length 4, above its bound 3"),
        ("w: [A-B][a-c]{0,3}", "Aad", "line 1: `w` has `d` at position 3, which is none of `abc`"),
        ("x: 0.0..1.0 decimals 2", "1", ""),
        ("x: 0.0..1.0 decimals 2", "1.01", "line 1: `x` is 1.01, above its bound 1.0"),
        (
            "x: 0.0..1.0 decimals 2",
            "0.125",
            "line 1: `x` is `0.125`, which has more than 2 decimals",
        ),
        ("x: 0..1 decimals 2..2", "0.5", "line 1: `x` is `0.5`, which has fewer than 2 decimals"),
        (
            "grid 2 2: [.A] where count(A) == 1",
            "A./.A",
            "line 2: `count(A) == 1` does not hold, with count(A) = 2",
        ),
        ("grid 2 2: [.#]", "../.", "line 2: `grid` has the length 1, not 2"),
        (
            "repeat 2:;  n: 1..9; sum n <= 9",
            "5/5",
            "line 2: `sum n <= 9` does not hold, with sum n = 10",
        ),
        (
            "repeat 2 distinct: x: 1..2, y: 1..2",
            "1 2/1 2",
            "line 2: this is the same as an earlier round, which `distinct` forbids",
        ),
        (
            "t: 1..2 where sum(n) <= 9; repeat t: n: 1..9",
            "2/5/5",
            "line 3: `sum(n) <= 9` does not hold, with sum(n) = 10",
        ),
        ("op: \"take\" | \"take away\"", "take away", ""),
        ("repeat 2: h: 1..9, s: [LR]{0,h}", "1 /2", ""),
        (
            "repeat 2 as k: a[1]: 1..2 where a != k",
            "2/2",
            "line 2: `a != k` does not hold, with k = 2, a = 2",
        ),
        ("repeat 2:;  a[2]: 1..2 distinct", "1 2/2 1", ""),
        ("either;  \"+\", x: 1..2;  \"?\"", "-", "line 1: expected `+` or `?`, found `-`"),
        (
            "either;  t: 1..1, x: 1..2;  t: 2..2, y: 1..3",
            "2 4",
            "line 1: `y` is 4, above its bound 3",
        ),
        ("repeat 1..2: n: 1..9; \"0\"", "1/2/3/0", "line 4: `rounds` is 3, above its bound 2"),
        (
            "n: 0..1, k: 1..4 / n",
            "0 1",
            "line 1: `4 / n` has no value, with n = 0: it divides by zero, overflows or looks outside an array",
        ),
    ];
    for (description, text, expected) in table {
        assert_eq!(objection(description, text), expected, "{description} on {text}");
    }
    assert!(
        objection("x: 1..1e18 where x^3 / 1e36 <= 100", "1000000000000000000")
            .contains("overflows")
    );
    assert!(
        validate(&described("n: 1..9"), b"1").is_err()
            && validate(&described("n: 1..9"), b"1\r\n").is_err()
    );
}

#[test]
fn trees_and_graphs_are_what_they_are_said_to_be() {
    let table = [
        ("tree 1", "", "line 1: expected the end of the input, found a line break"),
        ("tree 3", "3 1/1 2", ""),
        ("tree 3", "1 2/2 1", "line 2: the edge 2 1 closes a cycle, so this is no `tree`"),
        ("tree 3 from 0", "0 1/1 3", "line 2: `v` is 3, above its bound 3 - 1"),
        (
            "tree 3 directed",
            "1 2/3 2",
            "line 2: the edge 3 2 points toward the root of a `directed` tree",
        ),
        ("graph 2 2", "1 1/1 1", ""),
        ("graph 3 2 simple", "1 2/2 2", "line 2: the edge 2 2 is a loop"),
        (
            "graph 3 2 simple",
            "1 2/2 1",
            "line 2: the edge 2 1 is there already, and the graph is `simple`",
        ),
        ("graph 3 2 simple directed", "1 2/2 1", ""),
        (
            "graph 3 2 connected",
            "1 2/2 1",
            "line 1: the graph is not `connected`: 1 and 3 are apart",
        ),
        ("graph 3 3 dag", "1 2/2 3/1 3", ""),
        ("graph 3 3 dag", "1 2/2 3/3 1", "line 1: the graph has a cycle, so it is no `dag`"),
    ];
    for (description, text, expected) in table {
        assert_eq!(objection(description, text), expected, "{description} on {text}");
    }
}

#[test]
fn a_further_condition_holds_wherever_its_names_are_read() {
    let tests = "t: 1..2; repeat t:;  n: 1..9;  a[n]: 0..9;  tree n";
    let table = [
        ("n <= 2", "2/2/1 1/1 2/1/0", "2/1/0/3/1 1 1/1 2/1 3"),
        ("a <= n", "1/2/2 2/1 2", "1/2/2 3/1 2"),
        ("max(a) < 5 and t == 1", "1/1/4", "1/1/5"),
        ("sum n <= 2", "2/1/0/1/0", "2/1/0/2/0 0/1 2"),
        ("v == u + 1", "1/3/0 0 0/1 2/2 3", "1/3/0 0 0/1 2/1 3"),
    ];
    for (condition, fitting, other) in table {
        let description = compiled(tests, &[condition]).unwrap();
        assert!(validate(&description, &input(fitting)).is_ok(), "{condition}");
        assert!(validate(&described(tests), &input(other)).is_ok(), "{condition}");
        assert!(validate(&description, &input(other)).is_err(), "{condition}");
    }
}

#[test]
fn bounds_that_no_input_reaches_are_named() {
    let text = "t: 1..3; repeat t:;  n: 1..9, k: 1..n;  s: [ab]{1,2}; sum n <= 12";
    let (whole, small) = (described(text), compiled(text, &["n <= 4"]).unwrap());
    let missed = |description, wider, inputs: &[&str]| {
        let mut reached = ReachedBounds::new(description);
        inputs.iter().for_each(|text| reached.add(&input(text)));
        reached.missed(wider)
    };
    let expected = [
        "t = 3 (the most is 1)",
        "n = 1 (the least is 2)",
        "k = n",
        "len(s) = 2 (the most is 1)",
        "sum n = 12 (the most is 9)",
    ];
    assert_eq!(missed(&whole, None, &["1/2 1/a", "1/9 2/b", "1/1 1/invalid"]), expected);
    assert_eq!(missed(&whole, None, &["3/1 1/a/2 2/ab/9 1/b", "1/2 1/a"]), [""; 0]);
    let shares = described("n: 2..3; a[n]: 0..9; where sum(a) == 9");
    assert_eq!(missed(&shares, None, &["2/0 9", "3/3 3 3"]), [""; 0]);
    assert_eq!(missed(&small, Some(&whole), &["1/3 3/a"])[0], "n = 4 (the most is 3)");
}
