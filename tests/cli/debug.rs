//! `--debug` gives each decision with its reason, and changes nothing.

use crate::support::{DOUBLE_C, Project};

#[test]
fn each_kind_of_decision_is_logged_on_standard_error() {
    let project = Project::new();
    project.doubling_suite("double", 1).write("class/kim/double.c", DOUBLE_C);
    project.write("class/kim/double_old.c", DOUBLE_C).write("class/kim/spare.c", "int spare;");
    project.write("class/lee/double.c", DOUBLE_C).write("class/lee/a\n::error::b.png", "");
    let args = ["run", "class", "--csv", "-"];
    let logged = project.grader(&[&args[..], &["--debug"]].concat());
    let plain = project.grader(&args);
    assert_eq!((logged.code, &logged.stdout), (plain.code, &plain.stdout));
    assert!(!plain.stderr.contains("debug:"));
    for (subject, reason) in [
        ("layout: ", "class"),
        ("class/kim/double.c", "for suite double, because the file's name says so"),
        ("class/kim/double.c", "other sources add [\"spare.c\"]"),
        ("kim/double.c", "the other is named as an old version"),
        ("class/lee/a\\n::error::b.png", "not graded"),
        ("class/kim/double.c", "cache miss"),
    ] {
        let says = |line: &str| line.contains(subject) && line.contains(reason);
        let mut lines = logged.stderr.lines().filter(|line| line.starts_with("debug: "));
        assert!(lines.any(says), "{subject}: {reason}\n{}", logged.stderr);
    }
}
