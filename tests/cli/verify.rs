//! `grader verify` and `grader new`.

use crate::support::{DOUBLE_C, Project, has_tool};

const PRINTS_FOUR: &str = "#include <stdio.h>\nint main(void) { puts(\"4\"); }";

fn example(id: &str) -> String {
    format!("{}/examples/suites/{id}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn a_new_suite_passes_at_once_and_is_never_overwritten() {
    let project = Project::new();
    project.grader(&["new", "week1"]).exits(0);
    project.grader(&["verify", "week1"]).exits(0).says("wrong_answer/overflow.c");
    let lock = project.read("suites/week1/generated.lock");
    project.grader(&["gen"]).exits(0).says("up to date");
    assert_eq!(project.read("suites/week1/generated.lock"), lock);
    project.write("suites/week1/README.md", "mine");
    project.grader(&["new", "week1"]).exits(2).says("already exists");
    assert_eq!(project.read("suites/week1/README.md"), "mine");
}

#[test]
fn the_example_suites_pass() {
    let project = Project::new();
    project.grader(&["verify", &example("factors"), &example("guess")]).exits(0);
    if has_tool("python3") {
        project.grader(&["verify", &example("rising")]).exits(0);
    }
}

#[test]
fn each_kind_of_fault_fails_the_suite_and_is_named() {
    let faults = [
        ("data/sample/1.ans", "7\n", "data/sample/1.ans"),
        ("data/secret/small/one-zero.in", "1\n0 \n", "must end its line"),
        ("data/secret/small/extra.in", "1\n5\n", "extra.ans"),
        ("submissions/accepted/four.c", PRINTS_FOUR, "accepted/four.c"),
        ("submissions/run_time_error/four.c", PRINTS_FOUR, "run_time_error/four.c"),
        ("submissions/wrong_answer/broken.c", "not C", "does not compile"),
    ];
    let project = Project::new();
    for (number, (file, content, words)) in faults.into_iter().enumerate() {
        let id = format!("s{number}");
        project.grader(&["new", &id]).exits(0);
        project.write(format!("suites/{id}/{file}"), content);
        project.grader(&["verify", &id]).exits(1).says(words);
    }
}

#[test]
fn the_table_shows_which_case_catches_which_wrong_solution() {
    let project = Project::new();
    project.doubling_suite("d", 3).write("suites/d/submissions/accepted/double.c", DOUBLE_C);
    project.write("suites/d/submissions/wrong_answer/four.c", PRINTS_FOUR);
    project.write("suites/d/again.in", "2\n").write("suites/d/again.ans", "4\n");
    project.write("suites/d/spaced.in", "4 \n").write("suites/d/spaced.ans", "8\n");
    let passed = project.grader(&["verify", "d"]).exits(0);
    let passed =
        passed.says("again has the same input as 2").says("spaced: line 1 ends in a space");
    let rows: Vec<Vec<&str>> =
        passed.stdout.lines().map(|l| l.split_whitespace().collect()).collect();
    for row in [["1", "W"], ["2", "."], ["3", "W"]] {
        assert!(rows.contains(&row.to_vec()), "{}", passed.stdout);
    }
    project.write("suites/d/submissions/wrong_answer/right.c", DOUBLE_C);
    project.grader(&["verify", "d"]).exits(1).says("wrong_answer/right.c");
}

#[test]
fn a_validator_or_checker_that_takes_nonsense_is_named() {
    let project = Project::new();
    project.doubling_suite("d", 2).write("suites/d/suite.toml", "validator = 'valid.sh'");
    project.script("suites/d/valid.sh", "true");
    project
        .grader(&["verify", "d"])
        .exits(0)
        .says("the validator accepts an empty input, and an input of garbage");
    let table = [
        ("", "true", 1, "the checker accepts anything"),
        (
            "",
            "read a < $2; read b < $3; [ \"$a\" = $b ]",
            0,
            "the checker accepts an output with garbage after it",
        ),
        ("", "cmp -s $2 $3 || exit 9", 0, "a student who prints that gets no grade"),
        ("", "cmp -s $2 $3", 0, "the checker refuses empty and garbage data"),
        ("interactive = true", "true", 1, "the interactor accepts anything"),
        ("interactive = true", "read a; [ \"$a\" = 2 ]", 0, "the interactor refuses"),
    ];
    for (more, script, code, words) in table {
        project.write(
            "suites/d/suite.toml",
            format!("[checker]\nkind = 'testlib'\nprogram = 'judge.sh'\n{more}"),
        );
        project
            .script("suites/d/judge.sh", script)
            .grader(&["verify", "d"])
            .exits(code)
            .says(words);
    }
    // Only an answer of several words can be cut.
    project.write("suites/d/pair.in", "9\n").write("suites/d/pair.ans", "9 9\n");
    project.write("suites/d/suite.toml", "[checker]\nkind = 'testlib'\nprogram = 'judge.sh'");
    project
        .script("suites/d/judge.sh", "cmp -s $2 $3")
        .grader(&["verify", "d"])
        .exits(0)
        .says("the checker refuses empty, cut and garbage data");
}

#[test]
fn the_validator_of_a_new_suite_is_strict_and_reads_signs() {
    let project = Project::new();
    project.grader(&["new", "s"]).exits(0);
    let validator = project.read("suites/s/validate.c");
    project
        .write("suites/s/validate.c", validator.replace("\"a number\", 0,", "\"a number\", -5,"));
    for (number, words) in [
        ("0007", "leading zero"),
        ("-0", "with a sign"),
        ("-6", "out of range"),
        ("99999999999999999999", "out of range"),
    ] {
        project
            .write("suites/s/data/sample/2.in", format!("1\n{number}\n"))
            .grader(&["gen", "s"])
            .exits(2)
            .says(words);
    }
    project.write("suites/s/data/sample/2.in", "1\n-1\n").grader(&["gen", "s"]).exits(0);
}
