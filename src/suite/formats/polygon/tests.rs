use std::time::Duration;

use crate::model::*;
use crate::suite::tests::{names, score_of, suite_of};

const CHECKER: &str = r#"<checker type="testlib"><source path="check.cpp"/></checker>"#;

/// With an input and an answer for each of `tests`, which are the attributes of its elements.
fn package(
    judging: &str,
    tests: &[&str],
    groups: &str,
    rest: &str,
    files: &[&str],
) -> Result<Suite> {
    let listed: String = tests.iter().map(|test| format!("<test {test}/>")).collect();
    let xml = format!(
        r#"problem.xml=<problem><names><name language="english" value="Twice"/></names>
        <judging {judging}><testset name="tests">
        <time-limit>1500</time-limit><memory-limit>67108864</memory-limit>
        <input-path-pattern>tests/%02d</input-path-pattern>
        <answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests>{listed}</tests><groups>{groups}</groups></testset></judging>{rest}</problem>"#
    );
    let data = (1..=tests.len()).flat_map(|n| [format!("tests/{n:02}"), format!("tests/{n:02}.a")]);
    let all: Vec<String> = data.chain([xml, "check.cpp".into()]).collect();
    suite_of(&all.iter().map(String::as_str).chain(files.iter().copied()).collect::<Vec<_>>())
}

fn assets(others: &str) -> String {
    format!("<assets>{CHECKER}{others}</assets>")
}

#[test]
fn without_points_it_is_passed_or_failed() {
    let files = r#"input-file="twice.in" output-file="stdout""#;
    let suite = package(files, &[r#"sample="true""#, ""], "", &assets(""), &[]).unwrap();
    assert_eq!((names(&suite), suite.cases[0].sample), (vec!["tests/01", "tests/02"], true));
    assert_eq!(
        (suite.limits.time, suite.limits.memory),
        (Duration::from_millis(1500), ByteSize::mib(64))
    );
    assert_eq!((score_of(&suite, "AC AC"), score_of(&suite, "WA AC")), (100.0, 0.0));
    let rules = suite.submission.unwrap();
    assert_eq!(
        (rules.input_file.as_deref(), rules.output_file.as_deref()),
        (Some("twice.in"), None)
    );
    assert_eq!((suite.title.as_deref(), suite.warnings), (Some("Twice"), vec![]));
}

#[test]
fn groups_score_by_their_policy_after_those_that_they_depend_on() {
    let tests = [
        r#"group="big" points="20""#,
        r#"group="small" points="3""#,
        r#"group="big" points="40""#,
        r#"group="small" points="7""#,
    ];
    let groups = r#"<group name="small" points-policy="each-test"/>
        <group name="big" points-policy="complete-group"><dependencies><dependency group="small"/></dependencies></group>"#;
    let suite = package("", &tests, groups, &assets(""), &[]).unwrap();
    assert_eq!(names(&suite), ["tests/02", "tests/04", "tests/01", "tests/03"]);
    let scores = ["AC AC AC AC", "AC AC AC WA", "WA AC AC AC"].map(|codes| score_of(&suite, codes));
    assert_eq!(scores, [70.0, 10.0, 7.0]);
    // A checker's points are out of the test's own.
    let mut results = vec![CaseResult::unmeasured(String::new(), false, Verdict::Accepted); 4];
    (results[2].award, results[3].award) = (Some(Award::Points(20.0)), Some(Award::Points(20.0)));
    assert_eq!(crate::score::total(&suite, &results, &mut |_, _| unreachable!()).score, Some(40.0));
    assert_eq!(suite.cases[0].validator_args[""], ["--testset", "tests", "--group", "small"]);

    let toml = "suite.toml=[[group]]\nname = 'tests'\npoints = 8\nscoring = 'sum'";
    let restated = package("", &tests, groups, &assets(""), &[toml]).unwrap();
    assert_eq!(score_of(&restated, "WA AC AC AC"), 6.0);
}

#[test]
fn tags_are_labels_and_what_cannot_run_is_named() {
    let solution = |tag, file, kind| {
        format!(r#"<solution tag="{tag}"><source path="{file}" type="{kind}"/></solution>"#)
    };
    let solutions = [
        solution("time-limit-exceeded-or-accepted", "slow.cpp", "cpp.g++17"),
        solution("main", "main.py", "python.pypy3"),
        solution("accepted", "old.py", "python.2"),
        solution("do-not-run", "lost.cpp", ""),
    ];
    let rest = assets(&format!("<solutions>{}</solutions>", solutions.concat()));
    let suite = package("", &[""], "", &rest, &["slow.cpp", "main.py", "old.py"]).unwrap();
    let [slow, main] = &suite.solutions[..] else { panic!("{:?}", suite.solutions) };
    assert_eq!(slow.expectations[0].permitted, [Verdict::Accepted, Verdict::TimeLimit]);
    assert_eq!(
        (&slow.program.dialect, &main.program.dialect),
        (&Dialect::Stated("cpp.g++17".into()), &Dialect::Contest)
    );
    assert!(
        matches!(suite.reference, Some(Tool::Program(program)) if program.entry.name == "main.py")
    );
    assert_eq!(suite.unchecked, ["old.py is not run: Python 2 is not supported"]);
}

#[test]
fn what_would_change_a_verdict_is_refused_with_its_line() {
    let on = |name, other| {
        format!(
            r#"<group name="{name}"><dependencies><dependency group="{other}"/></dependencies></group>"#
        )
    };
    let tests = [r#"group="a" points="1""#, r#"group="b""#];
    let table = [
        (r#"run-count="2""#, String::new(), assets(""), "problem.xml:2: `run-count`"),
        (r#"input-file="../x""#, String::new(), assets(""), "not the name of a file"),
        ("", on("a", "b") + &on("b", "a"), assets(""), "run in a circle"),
        ("", on("a", "c"), assets(""), "problem.xml:6: no group is called `c`"),
        ("", r#"<group name="a" points-policy="best"/>"#.into(), assets(""), "policy `best`"),
        ("", String::new(), String::new(), "lacks <assets/checker>"),
        (
            "",
            String::new(),
            assets("").replace("check.cpp", "check.pas"),
            "check.pas: the file is missing",
        ),
        ("", "<a>".into(), assets(""), "problem.xml:6: "),
    ];
    for (judging, groups, rest, words) in table {
        let error = package(judging, &tests, &groups, &rest, &[]).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    let entity = r#"problem.xml=<!DOCTYPE p [<!ENTITY x SYSTEM "secret.txt">]><problem><judging>&x;</judging></problem>"#;
    assert!(suite_of(&[entity]).unwrap_err().cause.contains("document type"));
    let scorer = package("", &[""], "", &assets("<scorer/>"), &[]).unwrap();
    assert_eq!(scorer.doubts, ["s/problem.xml:6: <scorer> is not supported, and is not used"]);
}
