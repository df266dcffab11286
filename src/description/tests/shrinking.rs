use super::support::{DESCRIPTIONS, described, draw, input, numbers, words};
use crate::description::{Recipe, simpler, validate};
use crate::reference::Random;

/// Takes the first step that `fails`, until there is none. Lines are written with `/`.
fn shrunk(text: &str, mut best: Vec<u8>, fails: impl Fn(&[u8]) -> bool) -> String {
    let description = described(text);
    while let Some(next) =
        simpler(&description, &best, 0).unwrap().flatten().find(|next| fails(next))
    {
        best = next;
    }
    String::from_utf8(best).unwrap().trim_end().replace('\n', "/")
}

/// From several drawn inputs that fail.
fn shrunk_from_any(text: &str, fails: impl Fn(&[u8]) -> bool) -> Vec<String> {
    let drawn = (0..).map(|seed| draw(&described(text), &Recipe::of_size(12), seed).unwrap());
    drawn.filter(|input| fails(input)).take(8).map(|input| shrunk(text, input, &fails)).collect()
}

#[test]
fn whatever_is_shrunk_is_valid_and_every_chain_ends() {
    let mut random = Random::new(1);
    for text in DESCRIPTIONS {
        let description = described(text);
        for seed in 0..3 {
            let mut chain = vec![draw(&description, &Recipe::of_size(4), seed).unwrap()];
            loop {
                let offered: Vec<_> = simpler(&description, &chain[chain.len() - 1], 0)
                    .unwrap()
                    .flatten()
                    .take(12)
                    .collect();
                assert!(offered.iter().all(|one| validate(&description, one).is_ok()), "{text}");
                let Some(next) = random.sample(offered, 1).pop() else { break };
                assert!(!chain.contains(&next), "{text}");
                chain.push(next);
            }
        }
    }
}

#[test]
fn tests_and_vertices_go_and_the_rest_are_renumbered() {
    // Fails where a vertex has three neighbours.
    let has_fork = |input: &[u8]| {
        let tests = numbers(input)[1..]
            .split(|line| line.len() == 1)
            .map(<[_]>::concat)
            .collect::<Vec<_>>();
        tests.iter().any(|ends| {
            ends.iter().any(|end| ends.iter().filter(|&other| other == end).count() > 2)
        })
    };
    for small in shrunk_from_any("t: 1..9; repeat t:;  n: 1..50;  tree n", has_fork) {
        assert!(small.starts_with("1/4/") && small.split('/').count() == 5, "{small}");
    }
}

#[test]
fn a_vertex_takes_its_weight_and_its_queries_along() {
    let text = "n: 1..9, q: 0..9; a[n]: 0..9; tree n; repeat q: x: 1..n";
    let asks_for_seven = |input: &[u8]| {
        let lines = numbers(input);
        lines[lines[0][0] as usize + 1..].iter().any(|query| lines[1][query[0] as usize - 1] == 7)
    };
    assert_eq!(
        shrunk(text, input("5 3/1 2 3 7 5/1 2/2 3/3 4/4 5/1/4/5"), asks_for_seven),
        "1 1/7/1"
    );
}

#[test]
fn edges_and_vertices_go_from_a_connected_graph() {
    let has_cycle = |input: &[u8]| numbers(input)[0][1] >= numbers(input)[0][0];
    for small in
        shrunk_from_any("n: 1..50, m: 0..99; graph n m simple connected, w: 1..1e9", has_cycle)
    {
        assert!(
            small.starts_with("3 3/") && small.split('/').skip(1).all(|edge| edge.ends_with(" 1")),
            "{small}"
        );
    }
}

#[test]
fn lists_words_and_grids_come_to_their_plainest() {
    let has_descent = |input: &[u8]| numbers(input)[1].windows(2).any(|pair| pair[0] > pair[1]);
    for (list, expected) in [("p[n]: permutation", "2/2 1"), ("a[n]: 5..1e9", "2/6 5")] {
        assert_eq!(shrunk_from_any(&format!("n: 1..99; {list}"), has_descent), [expected; 8]);
    }
    let has_pair = |input: &[u8]| input.windows(2).any(|pair| pair[0] == pair[1] && pair[0] > b'a');
    assert_eq!(shrunk("s: [a-z]{1,99}", input("hello"), has_pair), "bb");
    let has_wall = |input: &[u8]| words(input).iter().any(|row| row[0].contains("#A"));
    let maze = "r: 1..9, c: 1..9; grid r c: [.#A] where count(A) == 1";
    assert_eq!(shrunk(maze, input("3 4/#..#/.#A./##.."), has_wall), "1 2/#A");
}
