//! `--baseline`.

use serde_json::{Value, json};

use super::{HALF, RIGHT, WRONG, course, worksheet};
use crate::support::{Outcome, Project};

fn repository() -> Project {
    let project = Project::new();
    project.doubling_suite("double", 2).write("grader.toml", "layout = 'repository'");
    project.write("repo/good/double.sh", RIGHT).write("repo/bad/double.sh", HALF);
    project.grader(&["run", "repo", "--json", "base.json"]).exits(1);
    project
}

fn against_baseline(project: &Project, code: i32) -> Value {
    let arguments = ["run", "repo", "--baseline", "base.json", "--json", "-"];
    let changes = project.grader(&arguments).exits(code).json()["changes"].take();
    changes
        .as_array()
        .unwrap()
        .iter()
        .map(|c| json!([c["path"], c["kind"], c["before"], c["after"]]))
        .collect()
}

#[test]
fn a_repository_fails_only_on_what_got_worse_or_is_new_and_fails() {
    let project = repository();
    assert_eq!(against_baseline(&project, 0), json!([]));
    std::fs::rename(project.path("repo/bad"), project.path("repo/moved")).unwrap();
    assert_eq!(against_baseline(&project, 0), json!([]));

    for (file, program, code, change) in [
        (
            "moved",
            RIGHT,
            0,
            json!([
                ["repo/moved/double.sh", "new", null, 100],
                ["repo/bad/double.sh", "gone", 50, null]
            ]),
        ),
        (
            "moved",
            WRONG,
            1,
            json!([
                ["repo/moved/double.sh", "new", null, 0],
                ["repo/bad/double.sh", "gone", 50, null]
            ]),
        ),
    ] {
        project.write(format!("repo/{file}/double.sh"), program);
        assert_eq!(against_baseline(&project, code), change);
    }

    std::fs::rename(project.path("repo/moved"), project.path("repo/bad")).unwrap();
    let other_half = "#!/bin/sh\necho 4\n";
    for (program, code, kind, after) in
        [(RIGHT, 0, "better", 100), (WRONG, 1, "worse", 0), (other_half, 1, "worse", 50)]
    {
        project.write("repo/bad/double.sh", program);
        assert_eq!(
            against_baseline(&project, code),
            json!([["repo/bad/double.sh", kind, 50, after]])
        );
    }
}

#[test]
fn only_new_failures_are_annotated() {
    let project = repository();
    project.write("repo/good/double.sh", WRONG);
    let mut command = project.command(&["run", "repo", "--baseline", "base.json"]);
    let outcome =
        Outcome::of(command.env("GITHUB_ACTIONS", "true")).exits(1).says("::error file=repo/good");
    assert!(!outcome.stdout.contains("::error file=repo/bad"), "{outcome:?}");
    outcome.says(
        "repo/good/double.sh: 100 -> 0 (double AC -> WA)\n    double 1 AC -> WA, double 2 AC -> WA",
    );
}

#[test]
fn another_scale_is_no_change_and_new_trouble_is_a_failure() {
    let project = course("");
    project.write("class/Ann/double.sh", HALF).write("class/Bo/double.pdf", "%PDF");
    project.write("sheet.csv", worksheet(20, &[["Ann", "", "", "-"], ["Bo", "", "", "-"]]));
    project.grader(&["run", "class", "--layout", "class", "--json", "base.json"]).exits(1);
    let arguments =
        ["run", "class", "--layout", "class", "--roster", "sheet.csv", "--baseline", "base.json"];
    project.grader(&arguments).exits(0).says("Nothing changed since the baseline");
    project.write("class/Ann/other.zip", "damaged");
    project.grader(&arguments).exits(1);
}

#[test]
fn a_released_report_is_a_baseline_and_a_damaged_one_is_refused() {
    let project = Project::new();
    project.write("old.json", include_str!("../data/released/report.json")).write("cut.json", "{");
    project
        .grader(&["merge", "old.json", "--baseline", "old.json"])
        .exits(0)
        .says("Nothing changed");
    project
        .grader(&["merge", "old.json", "--baseline", "cut.json"])
        .exits(2)
        .says("cut.json: the report is empty");
}

#[test]
fn a_new_folder_of_the_same_name_does_not_make_an_old_failure_new() {
    let project = Project::new();
    let add = |folder: &str, answer: &str| {
        project.write(format!("{folder}/main.c"), crate::support::DOUBLE_C);
        project.write(format!("{folder}/test/sample-1.in"), "1\n");
        project.write(format!("{folder}/test/sample-1.out"), answer);
    };
    add("round2/a", "3\n");
    project.grader(&["run", "--json", "main.json"]).exits(1);
    add("round1/a", "2\n");
    let report = project.grader(&["run", "--baseline", "main.json", "--json", "-"]).exits(0).json();
    let changes = report["changes"].as_array().unwrap();
    assert!(changes.len() == 1 && changes[0]["path"] == "round1/a/main.c", "{changes:#?}");
}
