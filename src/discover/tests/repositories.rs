use super::*;

#[test]
fn a_repository_has_no_students() {
    for paths in [
        &["dp/2240.c", "greedy/2253.c"][..],
        &["02xxx/02240.c"],
        &["2200/2240.c", "12700/12786.c"],
        &["2240/main.c", "2253/main.c"],
        &["백준/Gold/2240. 자두나무/자두나무.c"],
        &["python/2240.c", "cpp/2240.c"],
        &["Class 4/2240.c"],
        &["2240.c", "mine/2253.c"],
    ] {
        let place = Place::with(&paths.iter().map(|&path| (path, C)).collect::<Vec<_>>());
        let graded = place.graded(&[""]);
        assert_eq!(graded.len(), paths.len(), "{graded:?}");
        assert!(graded.iter().all(|line| !line.contains(" by ")), "{graded:?}");
    }
    let place = Place::with(&[(".git/HEAD", ""), ("ann/2240.c", C), ("bo/2240.c", C)]);
    assert_eq!(place.graded(&[""]), ["ann/2240.c 2240", "bo/2240.c 2240"]);
}

#[test]
fn ignored_files_suites_and_other_judges_are_left_alone() {
    let place = Place::with(&[
        (".git/HEAD", ""),
        (".gitignore", "\u{feff}scratch/\r\n*_old.c\r\n"),
        ("dp/.gitignore", "!2253_old.c"),
        ("dp/2240.c", C),
        ("dp/2240_old.c", C),
        ("dp/2253_old.c", C),
        ("dp/12240.c", C),
        ("scratch/2240.c", C),
        ("leetcode/2240.c", C),
        ("README.md", ""),
        ("suites/sum/1.in", "1"),
        ("suites/sum/1.ans", "1"),
        ("suites/sum/sum.c", C),
        ("made/2253/suite.toml", ""),
        ("made/2253/gen.py", PYTHON),
    ]);
    assert_eq!(place.graded(&[""]), ["dp/2240.c 2240", "dp/2253_old.c 2253"]);
    assert_eq!(place.graded(&["dp"]), ["2240.c 2240", "2253_old.c 2253"]);
    assert_eq!(place.graded(&["suites/sum"]), ["sum.c sum"]);
    assert_eq!(place.graded(&["dp/2240_old.c"]), ["2240_old.c 2240"]);
    assert_eq!(
        place.skipped(""),
        [
            "dp/12240.c Unmatched: matches no suite: there is none for problem 12240",
            "dp/2240_old.c Ignored: ignored by .gitignore",
            "leetcode/2240.c Unmatched: matches no suite: it is filed under leetcode",
            "made/2253 Ignored: a suite; name it to grade what it holds",
            "scratch Ignored: ignored by .gitignore",
        ]
    );
}

#[test]
fn markers_win_over_rules_and_rules_over_names() {
    let mut place = Place::with(&[
        ("a.c", "// grader: suite=2253 expect=TLE\nint main() {}"),
        ("b.py", "# grader: suite=2240 language=pypy\nprint()"),
        ("2240.c", "/* grader: skip */ int main() {}"),
        ("typo.c", "// grader: suite=2241\nint main() {}"),
        ("wrong/2253.c", C),
        ("wrong/x.c", C),
        ("old/deep/2240.c", C),
    ]);
    place.settings =
        "[[files]]\nglob = '*.c'\nsuite = '12786'\n[[files]]\nglob = 'wrong/*'\nexpect = 'WA'\n\
        [[files]]\nglob = 'wrong/x.c'\nsuite = '2240'\n[[files]]\nglob = 'old'\nexclude = true"
            .into();
    let expected = [
        "a.c 2253 expect TLE",
        "b.py 2240",
        "wrong/2253.c 12786 expect WA",
        "wrong/x.c 2240 expect WA",
    ];
    assert_eq!(place.graded(&[""]), expected);
    assert_eq!(place.try_discover(&["b.py"]).unwrap().submissions[0].program.language, "pypy");
    assert!(
        place.skipped("")[2]
            .starts_with("typo.c Refused: its marker names the unknown suite `2241`")
    );

    place.settings = "\n[[files]]\nglob = '*'\nsuite = '224'".into();
    let error = place.try_discover(&[""]).unwrap_err().to_string();
    assert!(error.starts_with("grader.toml:4: ") && error.ends_with("`2240`?"), "{error}");
}

#[test]
fn samples_count_only_where_they_are_clearly_a_solutions_own() {
    let place = Place::with(&[
        ("1000. A+B/A+B.c", C),
        ("1000. A+B/gen.py", PYTHON),
        ("1000. A+B/autostart.sh", "#!/bin/sh"),
        ("1000. A+B/input1.txt", "1 2"),
        ("1000. A+B/output1.txt", "3"),
        ("1004/main.c", C),
        ("1004/input.txt", "1"),
        ("1004/output.txt", ""),
        ("2240/main.c", C),
        ("2240/1.in", "1"),
        ("2240/1.out", "1"),
        ("misc/1001.c", C),
        ("misc/1002.c", C),
        ("misc/1002.in", "1"),
        ("misc/1002.out", "1"),
        ("misc/input.txt", "1"),
        ("misc/output.txt", "1"),
    ]);
    assert_eq!(
        place.graded(&[""]),
        ["1000. A+B/A+B.c 1000", "2240/main.c 2240", "misc/1002.c 1002"]
    );
    assert_eq!(place.graded(&["1000. A+B/A+B.c"]), ["A+B.c 1000"]);
    let found = place.try_discover(&[""]).unwrap().submissions;
    let is_sampled = found.iter().map(|s| s.suite.origin == crate::model::Origin::Samples);
    assert_eq!(is_sampled.collect::<Vec<_>>(), [true, false, true]);
}

#[test]
fn overlapping_arguments_grade_a_file_once() {
    let place = Place::with(&[("dp/2240.c", C), ("dp/2253.c", C)]);
    assert_eq!(place.graded(&["dp", "dp/2240.c", "dp/../dp"]).len(), 2);
    assert!(place.try_discover(&["absent"]).unwrap_err().cause.starts_with("cannot read"));
}

#[test]
fn shards_and_the_run_digest_do_not_depend_on_the_checkout() {
    let checkout = |last: &str| {
        let place = Place::with(&[("2253.c", last)]);
        (0..30).for_each(|n| place.write(format!("2240_{n}.c"), C));
        let found = place.try_discover(&[""]).unwrap().submissions;
        let shard_of = |s| {
            (1..=3)
                .filter(|&index| crate::discover::ShardChoice { index, count: 3 }.holds(s))
                .collect()
        };
        let shards: Vec<Vec<u32>> = found.iter().map(shard_of).collect();
        (
            shards,
            crate::discover::run_digest(&found, &crate::language::Languages::builtin()).unwrap(),
        )
    };
    let (first, second, edited) = (checkout(C), checkout(C), checkout("int main() {}"));
    assert_eq!(first, second);
    assert!(first.0.iter().all(|shards| shards.len() == 1));
    assert!((1..=3).all(|index| first.0.contains(&vec![index])));
    assert_eq!(first.0, edited.0);
    assert_ne!(first.1, edited.1);
}
