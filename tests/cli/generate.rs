//! `grader gen`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::support::{DOUBLE_C, Project};

const PRINTS_ITS_ARGUMENT: &str = "#include <stdio.h>\nint main(int n, char **v) { puts(v[1]); }";
const REFUSES_ZERO: &str = r#"#include <stdio.h>
int main(void) { long n; scanf("%ld", &n); if (!n) fputs("zero is too small", stderr); return !n; }"#;

fn settings(count: u32) -> String {
    format!(
        "reference = 'ref.c'\nvalidator = 'valid.c'\ntime_limit = '100ms'\n\
         [[generate]]\nname = 'secret/random'\nprogram = 'gen.c'\nargs = ['{{seed}}']\ncount = {count}\n"
    )
}

/// The suite `s`, with one hand-made input and nothing generated yet.
fn draft() -> Project {
    let project = Project::new();
    project.write("s/suite.toml", settings(3)).write("s/data/secret/hand.in", "21\n");
    project
        .write("s/ref.c", DOUBLE_C)
        .write("s/gen.c", PRINTS_ITS_ARGUMENT)
        .write("s/valid.c", REFUSES_ZERO);
    project
}

fn generated() -> Project {
    let project = draft();
    project.grader(&["gen", "s"]).exits(0);
    project
}

/// Every file and folder, hidden ones too.
fn snapshot(project: &Project) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths = walkdir::WalkDir::new(project.root()).into_iter().map(|e| e.unwrap().into_path());
    paths.map(|path| (path.clone(), std::fs::read(path).ok())).collect()
}

#[track_caller]
fn fails_and_changes_nothing(project: &Project, args: &[&str], code: i32, words: &str) {
    let before = snapshot(project);
    project.grader(args).exits(code).says(words);
    assert_eq!(snapshot(project), before);
}

#[test]
fn inputs_and_answers_are_written_and_drift_is_listed() {
    let project = draft();
    fails_and_changes_nothing(&project, &["gen", "--check", "s"], 1, "data/secret/random-03.in");
    project.grader(&["gen", "s"]).exits(0);
    let number =
        |name: &str| project.read(format!("s/data/secret/{name}")).trim().parse::<u64>().unwrap();
    assert_eq!((number("hand.ans"), number("random-02.ans")), (42, 2 * number("random-02.in")));
    assert_ne!(number("random-01.in"), number("random-02.in"));
    project.grader(&["gen", "--check", "s"]).exits(0);

    let current = snapshot(&project);
    project.write("s/data/secret/hand.ans", "41\n").write("s/data/secret/random-01.in", "5\n");
    fails_and_changes_nothing(&project, &["gen", "--check", "s"], 1, "41 -> 42");
    project.grader(&["gen", "s"]).exits(0).says("random-01.in");
    assert_eq!(snapshot(&project), current);
}

#[test]
fn a_failure_midway_changes_no_file_and_a_repair_gives_right_answers() {
    let project = generated();
    project.write("s/suite.toml", settings(5));
    let broken = |how| {
        format!(
            "#include <stdio.h>\nint main(void) {{ long n; scanf(\"%ld\", &n); puts(\"0\"); if (n == 21) {how}; }}"
        )
    };
    for how in ["return 1", "for (volatile int i = 0;; i++)"] {
        project.write("s/ref.c", broken(how));
        fails_and_changes_nothing(&project, &["gen", "s"], 3, "secret/hand");
    }
    project.write("s/ref.c", DOUBLE_C).write("s/data/secret/hand.in", "0\n");
    fails_and_changes_nothing(&project, &["gen", "s"], 2, "zero is too small");
    project.write("s/data/secret/hand.in", "4\n").grader(&["gen", "s"]).exits(0);
    assert_eq!(project.read("s/data/secret/hand.ans"), "8\n");
    assert_ne!(project.read("s/data/secret/random-05.ans").trim(), "");
}

#[test]
fn only_untouched_generated_cases_are_removed() {
    let project = generated();
    let first = project.read("s/data/secret/random-01.in");
    project.write("s/data/secret/random-03.in", "8\n").write("s/data/secret/random-07.in", "9\n");
    project.write("s/suite.toml", settings(1)).grader(&["gen", "s"]).exits(0).says("removed");
    assert!(!project.path("s/data/secret/random-02.in").exists());
    assert!(!project.path("s/data/secret/random-02.ans").exists());
    assert_eq!(project.read("s/data/secret/random-01.in"), first);
    assert_eq!(project.read("s/data/secret/random-03.ans"), "16\n");
    assert_eq!(project.read("s/data/secret/random-07.ans"), "18\n");

    project.write("s/suite.toml", settings(3));
    fails_and_changes_nothing(&project, &["gen", "s"], 2, "random-03.in");
}

#[test]
fn a_generator_seeded_by_the_clock_is_noticed() {
    let by_clock =
        "#include <stdio.h>\n#include <time.h>\nint main(void) { printf(\"%ld\\n\", time(0)); }";
    let project = draft();
    fails_and_changes_nothing(
        project.write("s/gen.c", by_clock),
        &["gen", "s"],
        3,
        "not repeatable",
    );
}

#[test]
fn files_saved_on_windows_are_not_drift() {
    let project = generated();
    for name in [
        "generated.lock",
        "data/secret/random-01.in",
        "data/secret/hand.in",
        "data/secret/hand.ans",
    ] {
        let path = format!("s/{name}");
        project.write(&path, format!("\u{feff}{}", project.read(&path).replace('\n', "\r\n")));
    }
    project.grader(&["gen", "--check", "s"]).exits(0);
}

#[test]
fn without_a_name_it_takes_the_suite_here_or_the_configured_ones() {
    let project = Project::new();
    project.grader(&["gen", "--check"]).exits(0).says("12786");
    project.grader(&["gen", "2240"]).exits(2).says("built in");
    for id in ["a", "b"] {
        project.write(format!("suites/{id}/suite.toml"), "reference = 'builtin:2240'");
        project.write(format!("suites/{id}/input/1.txt"), "1 1\n2\n");
    }
    assert!(
        project
            .command(&["gen"])
            .current_dir(project.path("suites/a"))
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(project.read("suites/a/output/1.txt"), "1\n");
    assert!(!project.path("suites/b/output").exists());
    project.grader(&["gen"]).exits(0);
    assert_eq!(project.read("suites/b/output/1.txt"), "1\n");
}
