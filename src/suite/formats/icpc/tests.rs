use std::time::Duration;

use crate::model::*;
use crate::score;
use crate::suite::tests::{names, score_of, suite_of};

const CURRENT: &str = "problem_format_version: 2025-09\n";

fn package(problem: &str, cases: &[&str], others: &[&str]) -> Result<Suite> {
    let pairs =
        cases.iter().flat_map(|case| [format!("data/{case}.in"), format!("data/{case}.ans")]);
    let files: Vec<String> = pairs.chain([format!("problem.yaml={problem}")]).collect();
    suite_of(&files.iter().map(String::as_str).chain(others.iter().copied()).collect::<Vec<_>>())
}

#[test]
fn a_legacy_package_is_pass_fail_in_lexicographic_order() {
    let order = ["sample/1", "secret/10", "secret/2", "secret/2-b", "secret/a/1"];
    let suite = package("name: Plain\nlimits:\n  memory: 512", &order, &[]).unwrap();
    assert_eq!(names(&suite), order);
    assert_eq!((suite.title.as_deref(), suite.limits.memory), (Some("Plain"), ByteSize::mib(512)));
    assert_eq!(suite.derived_time_limit.unwrap().multiplier, 5.0);
    assert_eq!(
        (score_of(&suite, "AC AC AC AC AC"), score_of(&suite, "AC AC AC AC WA")),
        (100.0, 0.0)
    );
}

#[test]
fn a_stated_time_limit_is_found_wherever_tools_keep_it() {
    let places = [
        ("limits: {time_limit: 1.5}", "README"),
        ("", ".timelimit=1.5\n"),
        ("", "domjudge-problem.ini=name='x'\r\ntimelimit='1.5'\r\n"),
    ];
    for (problem, file) in places {
        let suite = package(problem, &["secret/1"], &[file]).unwrap();
        assert_eq!(suite.limits.time, Duration::from_millis(1500));
        assert!(suite.derived_time_limit.is_none());
    }
}

#[test]
fn cases_inherit_validator_flags_and_constants_are_replaced() {
    let files = [
        "data/secret/test_group.yaml=output_validator_args: [float_relative_tolerance, '{{eps}}']",
        "data/secret/2.yaml=output_validator_args: [case_sensitive]\nargs: [010]\nhint: Think.",
        "data/secret/2.files/words.txt",
        "include/python3/limit.py=x = {{{eps.value}}}, {{other}}",
    ];
    let problem = format!("{CURRENT}constants: {{eps: 1e-3}}");
    let suite = package(&problem, &["secret/1", "secret/2"], &files).unwrap();
    let loose =
        TokenRules { ignore_case: true, relative_tolerance: Some(1e-3), ..Default::default() };
    assert_eq!(suite.cases[0].comparison, Some(Comparison::Tokens(loose)));
    let second = &suite.cases[1];
    assert_eq!(second.comparison, Some(Comparison::Tokens(TokenRules::default())));
    assert_eq!((&*second.args[0], &*second.files[0].name), ("010", "words.txt"));
    assert_eq!(second.hint.as_deref(), Some("Think."));
    assert_eq!(&*suite.included["python3"][0].content.read().unwrap(), b"x = {1e-3}, {{other}}");
}

const SUBTASKS: [&str; 5] = ["sample/1", "secret/a/1", "secret/a/2", "secret/b/1", "secret/b/2"];

#[test]
fn legacy_graders_score_by_their_flags() {
    let files = [
        "data/testdata.yaml=on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100",
        "data/secret/testdata.yaml=grader_flags: accept_if_any_accepted",
        "data/secret/a/testdata.yaml=on_reject: break\naccept_score: 30\ngrader_flags: min",
        "data/secret/b/testdata.yaml=accept_score: 70\ngrader_flags: avg always_accept",
    ];
    let suite = package("type: scoring", &SUBTASKS, &files).unwrap();
    assert_eq!(score::maximum(&suite), 100.0);
    assert_eq!(score_of(&suite, "WA AC AC AC AC"), 100.0);
    assert_eq!(score_of(&suite, "AC AC WA WA AC"), 35.0);
    let defaults = package("type: scoring", &SUBTASKS, &[]).unwrap();
    assert_eq!(
        (score_of(&defaults, "AC AC AC AC AC"), score_of(&defaults, "AC AC AC AC WA")),
        (5.0, 0.0)
    );
}

#[test]
fn current_groups_score_and_require_each_other() {
    let files = [
        "data/secret/a/test_group.yaml=max_score: 30\nrequire_pass: sample",
        "data/secret/b/test_group.yaml=max_score: 70\nscore_aggregation: sum\nrequire_pass: [secret/a]",
    ];
    let suite = package(&format!("{CURRENT}type: scoring"), &SUBTASKS, &files).unwrap();
    assert_eq!(score_of(&suite, "AC AC AC WA AC"), 65.0);
    assert_eq!(score_of(&suite, "AC AC WA AC AC"), 0.0);
    assert_eq!(score_of(&suite, "WA AC AC AC AC"), 0.0);
}

#[test]
fn submissions_yaml_changes_a_folders_rule_or_adds_to_it() {
    let files = [
        "submissions/submissions.yaml=wrong_answer: {permitted: [WA, TLE]}\n\
         '*/{x,y}.py':\n  sample: {use_for_time_limit: lower}\n  secret/b: {required: [AC]}\naccepted/*: {language: python3}",
        "submissions/wrong_answer/x.py",
        "submissions/accepted/z.txt",
        "submissions/accepted/old.php",
    ];
    let suite = package(CURRENT, &SUBTASKS, &files).unwrap();
    let wrong = suite.solutions.last().unwrap();
    assert_eq!(wrong.expectations[0].permitted, [Verdict::WrongAnswer, Verdict::TimeLimit]);
    assert_eq!(wrong.expectations[0].required, [Verdict::WrongAnswer]);
    assert_eq!(wrong.expectations.last().unwrap().scope.as_ref().unwrap().cases, [3, 4]);
    assert_eq!((&wrong.timed_cases[..], suite.solutions[1].timed_cases.len()), (&[0][..], 5));
    assert_eq!(suite.solutions[1].program.language, "python");
}

#[test]
fn what_would_change_a_verdict_is_refused_by_name() {
    let bomb = format!("a: {}{}", "[".repeat(100), "]".repeat(100));
    let refusals = [
        ("type: submit-answer", "README", "problem.yaml:1: submit-answer"),
        ("problem_format_version: 2031-01", "README", "unknown value `2031-01`"),
        ("\nvalidator_flag: case_sensitive", "README", ":2: unknown key `validator_flag`; did you"),
        ("validator_flags: float_tolerance", "README", "needs a number"),
        ("validation: custom", "README", "needs an output validator"),
        ("validation: custom", "output_validators/check.hs", "in no known language"),
        ("type: scoring", "data/testdata.yaml=grading: custom", "needs a program in graders/"),
        ("type: scoring", "data/secret/testdata.yaml=max_score: 5", "another version"),
        (CURRENT, "static_validator/check.py", "static validators"),
        ("name: [", "README", "problem.yaml:"),
        (&bomb, "README", "nested too deeply"),
    ];
    for (problem, file, words) in refusals {
        let error = package(problem, &["secret/1"], &[file]).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn what_only_verify_would_use_is_named() {
    let files = ["input_validators/check.ctd", "submissions/accepted/old.py=#!/usr/bin/python2"];
    let suite = package("colour: red", &["secret/1"], &files).unwrap();
    assert_eq!(suite.warnings, ["s/problem.yaml:1: unknown key `colour` is ignored"]);
    assert!(
        suite.unchecked[0].contains("Checktestdata") && suite.unchecked[1].contains("Python 2")
    );
}

#[test]
fn a_legacy_pass_fail_problem_keeps_its_graders_verdict() {
    let flags = ["data/sample/testdata.yaml=grader_flags: always_accept", ".memlimit=64\n"];
    let suite = package("", &SUBTASKS, &flags).unwrap();
    assert_eq!(
        (score_of(&suite, "WA AC AC AC AC"), score_of(&suite, "AC AC WA AC AC")),
        (100.0, 0.0)
    );
    assert_eq!(suite.limits.memory, ByteSize::mib(64));
    assert!(
        package("problem_format_version: draft", &SUBTASKS, &[]).unwrap().cases[0].limits_stderr
    );
}

#[test]
fn a_program_that_loses_points_is_not_accepted_whatever_the_grader_says() {
    let files = ["data/testdata.yaml=on_reject: continue\ngrader_flags: always_accept"];
    let suite = package("type: scoring", &["secret/1", "secret/2"], &files).unwrap();
    let results = [Verdict::Accepted, Verdict::WrongAnswer]
        .map(|one| CaseResult::unmeasured(String::new(), false, one));
    let total = score::total(&suite, &results, &mut |_, _| unreachable!());
    assert_eq!((total.verdict, total.score), (Verdict::WrongAnswer, Some(1.0)));
}
