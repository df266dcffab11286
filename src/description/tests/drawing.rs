use std::collections::{BTreeMap, BTreeSet};

use super::support::{DESCRIPTIONS, compiled, described, draw, numbers, words};
use crate::description::{ReachedBounds, Recipe, edge_recipes, validate};
use crate::model::Description;

fn edges(description: &Description) -> BTreeMap<String, Vec<u8>> {
    let recipes = edge_recipes(description).into_iter();
    recipes.map(|(name, recipe)| (name, draw(description, &recipe, 1).unwrap())).collect()
}

#[test]
fn whatever_is_drawn_is_valid_and_varied() {
    for text in DESCRIPTIONS {
        let (description, mut drawn) = (described(text), BTreeSet::new());
        for seed in 0..40 {
            let recipe =
                if seed < 10 { Recipe::any_size() } else { Recipe::of_size(seed as u32 - 10) };
            let input =
                draw(&description, &recipe, seed).unwrap_or_else(|error| panic!("{text}: {error}"));
            assert!(validate(&description, &input).is_ok(), "{text}");
            drawn.insert(input);
        }
        assert!(drawn.len() > 25, "{text} gives only {} inputs", drawn.len());
    }
}

#[test]
fn the_edge_cases_reach_every_bound() {
    for text in DESCRIPTIONS {
        let description = described(text);
        let mut reached = ReachedBounds::new(&description);
        for input in edges(&description).values() {
            assert!(validate(&description, input).is_ok(), "{text}");
            reached.add(input);
        }
        assert_eq!(reached.missed(None), [""; 0], "{text}");
    }
}

/// By a check of its own, which shares nothing with the description's.
#[test]
fn drawn_graphs_are_simple_and_connected() {
    let description = described("n: 1..12, m: 0..100; graph n m simple connected");
    let mut complete = 0;
    for seed in 0..300 {
        let lines = numbers(&draw(&description, &Recipe::any_size(), seed).unwrap());
        let (n, edges) = (lines[0][0], &lines[1..]);
        let pairs: BTreeSet<_> = edges.iter().flat_map(|e| [(e[0], e[1]), (e[1], e[0])]).collect();
        assert_eq!((edges.len() as i128, pairs.len()), (lines[0][1], 2 * edges.len()));
        let mut reached = BTreeSet::from([1]);
        for _ in 0..n {
            reached = pairs
                .iter()
                .filter(|pair| reached.contains(&pair.0))
                .map(|pair| pair.1)
                .chain([1])
                .collect();
        }
        assert_eq!(reached, (1..=n).collect());
        complete += usize::from(edges.len() == 66);
    }
    assert!(complete > 0);
}

#[test]
fn trees_come_in_varied_shapes() {
    let description = described("tree 60");
    let highest_degree = |input: &[u8]| {
        let ends = numbers(input).concat();
        (1..=60).map(|vertex| ends.iter().filter(|&&end| end == vertex).count()).max().unwrap()
    };
    let edges = edges(&description);
    let shapes = ["path", "binary", "broom", "star"].map(|name| highest_degree(&edges[name]));
    assert_eq!(shapes, [2, 3, 30, 59]);
    let drawn =
        (0..60).map(|seed| highest_degree(&draw(&description, &Recipe::any_size(), seed).unwrap()));
    let drawn: BTreeSet<_> = drawn.collect();
    assert!(drawn.contains(&2) && drawn.contains(&59) && drawn.len() > 5, "{drawn:?}");
}

#[test]
fn a_bounded_sum_goes_to_one_test_or_to_many() {
    let edges = edges(&described("t: 1..100; repeat t:;  n: 1..1000; sum n <= 1000"));
    assert_eq!(numbers(&edges["n-max"]).concat(), [1, 1000]);
    assert_eq!(numbers(&edges["max"]).concat(), [&[100], &[10; 100][..]].concat());
    assert_eq!(numbers(&edges["min"]).concat(), [1, 1]);
}

#[test]
fn a_further_condition_is_obeyed_at_the_size_that_it_asks_for() {
    let text = "n: 1..1e5, m: 0..1e5; a[n]: 1..1e9; graph n m connected simple";
    for condition in [
        "n == 300 and m == n - 1",
        "n == 50 and v == u + 1",
        "m <= 70 and a % 10 == 0",
        "n == 99 and u == 1",
    ] {
        let description = compiled(text, &[condition]).unwrap();
        for seed in 0..5 {
            let input = draw(&description, &Recipe::any_size(), seed)
                .unwrap_or_else(|e| panic!("{condition}: {e}"));
            assert!(validate(&description, &input).is_ok());
        }
    }
    let few_edges = compiled(text, &["m <= 70"]).unwrap();
    assert_eq!(numbers(&edges(&few_edges)["max"])[0], [71, 70]);
}

#[test]
fn sizes_that_bound_each_other_also_come_balanced() {
    let first_line =
        |text| edges(&described(text)).get("balanced").map(|input| numbers(input)[0].clone());
    let grid = "r: 1..400, c: 1..400 where r * c <= 400; repeat r: row[c]: 0..1";
    assert_eq!(first_line(grid), Some(vec![20, 20]));
    assert_eq!(first_line("r: 1..4, c: 1..9; repeat r: row[c]: 0..1"), None);
}

#[test]
fn an_edge_case_stays_near_its_name_where_looking_ahead_falls_short() {
    let edge = |text, name: &str| edges(&described(text)).remove(name).unwrap();
    let grid = "r: 1..300, c: 1..300; grid r c: [.SG] where count(S) == 1 and count(G) == 1";
    assert!(edge(grid, "min").len() <= "2 2/SG/../".len());
    let list = "n: 1..500, b: 1..500 where n * b <= 1000; repeat n: c: 0..b";
    assert_eq!(numbers(&edge(list, "c-max")).concat(), [1, 500, 500]);
    let names = "n: 1..500; repeat n: w: [a-z]{1,2500} distinct; sum len(w) <= 2500";
    assert_eq!(words(&edge(names, "max"))[0], ["500"]);
    assert_eq!(words(&edge(names, "n-max"))[0], ["500"]);
}

#[test]
fn a_value_at_its_extreme_keeps_an_either_to_its_own_line() {
    let text = "t: 1..300; repeat t: either;  a: 0..1;  w: [a-z]{1,300}; sum len(w) <= 600";
    let input = &edges(&described(text))["a-min"];
    assert_eq!(numbers(input).concat(), [&[300], &[0; 300][..]].concat());
}

#[test]
fn decimals_end_in_zeros_only_where_they_must() {
    let text = "x: 0.5..1.0 decimals 3, y: 0.5..1.0 decimals 2..3";
    let edges = edges(&described(text));
    assert_eq!([&edges["min"], &edges["max"]], [b"0.5 0.50\n".as_slice(), b"1 1.00\n"]);
}

#[test]
fn drawing_ends_when_it_is_told_to() {
    let description = described("repeat 100: a: 1..9");
    let drawn = crate::description::draw(&description, &Recipe::any_size(), 1, || true);
    assert!(drawn.unwrap_err().is_interruption());
}
