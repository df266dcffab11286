//! What holds for every built-in problem. Inputs are written with `/` for a line break.

use super::*;

/// Compares the solver with another way of solving, on `count` seeded inputs.
pub fn check_random_instances<I: Instance>(
    sizes: RangeInclusive<usize>,
    count: usize,
    other: impl Fn(&I) -> Option<usize>,
) {
    let mut random = Random::new(2024);
    for _ in 0..count {
        let size = random.within(sizes.clone());
        let instance = I::shaped(size, &mut random);
        assert_eq!(instance.answer(), other(&instance), "{instance}");
    }
}

fn lines(text: &str) -> Vec<u8> {
    (text.replace('/', "\n") + "\n").into_bytes()
}

fn generate(id: &str, args: &str) -> Result<String> {
    find(id).unwrap().generate(&args.split_whitespace().map(String::from).collect::<Vec<_>>())
}

const SAMPLES: [(&str, &str, &str); 3] = [
    ("12786", "5/2/1 1/1 2/1 4/1 6/1 5", "1\n"),
    ("2253", "19 3/11/6/16", "6\n"),
    ("2240", "7 2/2/1/1/2/2/1/1", "6\n"),
];

#[test]
fn any_way_of_saving_a_sample_is_solved_but_only_one_is_valid() {
    for (id, sample, answer) in SAMPLES {
        let problem = find(id).unwrap();
        let clean = String::from_utf8(lines(sample)).unwrap();
        problem.validate(clean.as_bytes()).unwrap();
        assert_eq!(problem.solve(clean.as_bytes()).unwrap(), answer);
        let forms: [(Vec<u8>, &str); 11] = [
            (clean.replace('\n', "\r\n").into(), "carriage return"),
            (clean.replace('\n', "\r").into(), "carriage return"),
            (format!("\u{feff}{clean}").into(), "byte order mark"),
            (clean.encode_utf16().flat_map(u16::to_le_bytes).collect(), "not ASCII"),
            (clean.replace('\n', " \n").into(), "trailing space"),
            (format!(" {clean}").into(), "starts with a space"),
            (clean.replace(' ', "\t").into(), "single spaces"),
            (clean.replace(' ', "  ").into(), "single spaces"),
            (format!("{clean}\n").into(), "blank"),
            (clean.trim_end().into(), "no line feed"),
            (format!("0{clean}").into(), "is written `0"),
        ];
        for (form, flaw) in forms {
            assert_eq!(problem.solve(&form).unwrap(), answer, "{id}: {flaw}");
            let error = problem.validate(&form).unwrap_err();
            assert!(error.cause.contains(flaw), "{id}: {error}");
        }
    }
}

#[test]
fn errors_name_the_line_and_the_bound() {
    let rows = [
        ("2240", "0 1", "line 1: T is 0, but must be from 1 to 1000"),
        ("2240", "1001 1", "line 1: T is 1001, but must be from 1 to 1000"),
        ("2240", "1 0/1", "line 1: W is 0, but must be from 1 to 30"),
        ("2240", "1 31/1", "line 1: W is 31, but must be from 1 to 30"),
        ("2240", "2 1/1/3", "line 3: the tree of plum 2 is 3, but must be from 1 to 2"),
        ("2240", "2 1/1", "line 3: the input ends before the tree of plum 2"),
        ("2240", "1 1/1/2", "line 3: the input should have ended before this line"),
        ("2240", "1 1/1 2", "line 2: the line should have ended before `2`"),
        ("2240", "1 1.5/1", "line 1: W is `1.5`, not a whole number"),
        ("2253", "1 0", "line 1: N is 1, but must be from 2 to 10000"),
        ("2253", "10001 0", "line 1: N is 10001, but must be from 2 to 10000"),
        ("2253", "4 3", "line 1: M is 3, but must be from 0 to 2"),
        ("2253", "4 1/1", "line 2: blocked stone 1 is 1, but must be from 2 to 3"),
        ("2253", "4 1/4", "line 2: blocked stone 1 is 4, but must be from 2 to 3"),
        ("2253", "4", "line 1: the line ends before M"),
        ("12786", "101/0", "line 1: N is 101, but must be from 1 to 100"),
        ("12786", "1/-1", "line 2: K is -1, but must be from 0 to 50"),
        ("12786", "1/51", "line 2: K is 51, but must be from 0 to 50"),
        ("12786", "1/0/1 21", "line 3: height 1 of tree 1 is 21, but must be from 1 to 20"),
        ("12786", "2/0/2 1/1 1", "line 3: the line ends before height 2 of tree 1"),
    ];
    for (id, input, message) in rows {
        let problem = find(id).unwrap();
        assert_eq!(problem.validate(&lines(input)).unwrap_err().to_string(), message);
        assert_eq!(problem.solve(&lines(input)).unwrap_err().to_string(), message);
    }
}

#[test]
fn what_only_the_statement_allows_is_solved_but_not_valid() {
    let rows = [
        ("12786", "2/5/0/1 1", "-1\n", "line 3: M of tree 1 is 0, but must be from 1 to 20"),
        ("12786", "1/0/2 2 2", "0\n", "line 3: height 2 is listed twice"),
        ("2253", "5 2/3/3", "3\n", "line 3: stone 3 is listed twice"),
    ];
    for (id, input, answer, message) in rows {
        let problem = find(id).unwrap();
        assert_eq!(problem.solve(&lines(input)).unwrap(), answer);
        assert_eq!(problem.validate(&lines(input)).unwrap_err().to_string(), message);
    }
}

#[test]
fn random_inputs_are_valid_and_so_is_every_way_down_from_them() {
    let mut random = Random::new(5);
    for problem in ids().into_iter().filter_map(find) {
        for attempt in (0..128).step_by(5).chain(128..250) {
            problem.validate(problem.random(1, attempt).as_bytes()).unwrap();
        }
        for seed in 0..12 {
            let mut chain = vec![problem.random(seed, 20)];
            loop {
                let simpler: Vec<_> =
                    problem.simpler(chain[chain.len() - 1].as_bytes()).unwrap().collect();
                for input in &simpler {
                    problem.validate(input.as_bytes()).unwrap();
                    assert!(!chain.contains(input), "back at {input}");
                }
                let Some(next) = random.sample(simpler, 1).pop() else { break };
                chain.push(next);
            }
            let end = chain.pop().unwrap();
            assert!(["1 1\n1\n", "2 0\n", "1\n0\n1 1\n"].contains(&&*end), "stuck at {end}");
        }
    }
}

#[test]
fn a_search_opens_with_every_order_of_size_from_the_smallest_to_the_largest() {
    for sizes in [plum_tree::Plums::SIZES, jump::Stones::SIZES, inha_suit::Forest::SIZES] {
        let steps = 0..OPENING_ATTEMPTS as usize;
        let opening: Vec<_> = steps.map(|step| opening_size(step, sizes.clone())).collect();
        assert_eq!(opening[0]..=opening[opening.len() - 1], sizes);
        assert!(opening.windows(2).all(|pair| (pair[0]..=2 * pair[0]).contains(&pair[1])));
    }
}

#[test]
fn options_decide_the_shape() {
    let rows = [
        ("2240", "4 7 moves=3 runs=4 first=2 noise=0", "4 3/2/1/2/1"),
        ("2253", "7 route=fast speed=9 blocked=5 order=falling", "7 3/6/5/3"),
        ("2253", "9 blocked=0 wall=4..6 order=rising", "9 3/4/5/6"),
        ("12786", "2 holes=2 heights=7..8 glide=0 order=rising limit=exact", "2/1/2 7 8/2 7 8"),
        ("12786", "1 holes=1 heights=7 glide=0 limit=short", "1/0/1 7"),
    ];
    for (id, args, input) in rows {
        assert_eq!(generate(id, args).unwrap().into_bytes(), lines(input), "{args}");
    }
}

#[test]
fn wrong_generator_arguments_are_explained() {
    let rows = [
        ("", "no size is given"),
        ("101", "the size must be a number from 1 to 100, not `101`"),
        ("5 x", "`x` is not a seed"),
        ("5 1 2", "unexpected argument `2`"),
        ("5 hole=1", "unknown option `hole`"),
        ("5 holes=1 holes=2", "`holes` is given twice"),
        ("5 holes=4..2", "the end of `holes` must be a number from 4 to 20, not `2`"),
        ("5 order=up", "`order` must be one of shuffled, rising, falling, not `up`"),
    ];
    for (args, cause) in rows {
        assert_eq!(generate("12786", args).unwrap_err().cause, cause);
    }
}

#[test]
fn seeds_differ_by_name_and_fit_in_31_bits() {
    let seeds = (0..1000).map(|number| seed_for(&format!("secret/large/random-{number:02}")));
    let seeds: std::collections::BTreeSet<u64> = seeds.collect();
    assert_eq!(seeds.len(), 1000);
    assert!(seeds.iter().all(|&seed| seed < 1 << 31));
}
