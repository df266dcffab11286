use crate::model::*;
use crate::suite::tests::{names, score_of, suite_of};

fn package(files: &[&str]) -> Result<Suite> {
    let cases = ["0", "1ocen", "1a", "1b", "2", "10a"].into_iter();
    let data: Vec<String> =
        cases.flat_map(|name| [format!("in/abc{name}.in"), format!("out/abc{name}.out")]).collect();
    suite_of(&data.iter().map(String::as_str).chain(files.iter().copied()).collect::<Vec<_>>())
}

#[test]
fn the_names_alone_give_equal_groups_and_the_last_what_is_left() {
    let suite = package(&[]).unwrap();
    assert_eq!(names(&suite), ["abc0", "abc1ocen", "abc1a", "abc1b", "abc2", "abc10a"]);
    assert_eq!(suite.cases.iter().filter(|case| case.sample).count(), 2);
    assert_eq!(
        (score_of(&suite, "WA WA AC WA AC AC"), score_of(&suite, "AC AC AC AC AC WA")),
        (67.0, 66.0)
    );
    assert!(suite.doubts[0].contains("no time limit"));
}

#[test]
fn the_configuration_gives_scores_dependencies_and_limits() {
    let config = "config.yml=time_limit: 500\ntime_limits: {1: 2000, 1b: 3000}\nmemory_limit: 65536\n\
        scores: {1: 10, 2: 30, 10: 60}\nsubtask_dependencies: {10: [1]}\n\
        sinol_expected_scores: {abcs1.cpp: {points: 40}}";
    let suite = package(&[config, "prog/abc.cpp", "prog/abcs1.cpp", "prog/abcchk.cpp"]).unwrap();
    assert_eq!(
        (score_of(&suite, "AC AC AC WA AC AC"), suite.limits.memory),
        (30.0, ByteSize::mib(64))
    );
    let limits = suite.cases[1..5]
        .iter()
        .map(|case| case.time_limit.unwrap_or(suite.limits.time).as_millis());
    assert_eq!(Vec::from_iter(limits), [500, 2000, 3000, 500]);
    assert!(
        matches!(&suite.checker, Checker::Program(checker) if checker.convention == Convention::Sinol)
    );
    assert_eq!(
        (suite.solutions[1].expectations[0].score.clone(), suite.warnings),
        (Some(40.0..=40.0), vec![])
    );
}

#[test]
fn what_is_not_supported_is_named() {
    for (file, words) in [
        ("out/abc3.out", "this answer has no input"),
        ("prog/abcsoc.cpp", "interactive sinol packages"),
        ("config.yml=time_limit: 1\nscores: {1: 50, 2: 50}", "the group 10 has no score"),
        ("config.yml=time_limit: 1\nsubtask_dependencies: {1: [2]}", "a later one"),
    ] {
        let error = package(&[file]).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    let suite =
        package(&["config.yml=time_limit: 1\nmemory_limits: {1: 5}\nsinol_contest_type: oi"])
            .unwrap();
    assert!(suite.doubts[0].contains("`memory_limits`") && suite.doubts[1].contains("`oi`"));
}
