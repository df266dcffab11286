//! Where reports go, what a log may hold, and what students are shown.

use serde_json::Value;

use crate::support::{GRADER, Outcome, Project};

const RIGHT: &str = "#!/bin/sh\nread n; echo $((2 * n))\n";

#[test]
fn a_bad_destination_stops_the_run_before_it_starts() {
    let project = Project::new();
    project.doubling_suite("double", 1).write("double.sh", RIGHT).write("list.csv", "Name\nKim\n");
    project.write("week3.zip", "download").write("main.c", "source");
    let cases: [(&[&str], &str); 10] = [
        (&["--csv", "week3.zip"], "week3.zip: the report would replace"),
        (&["--json", "main.c"], "main.c: the report would replace"),
        (
            &["--json", "absent/out.json"],
            "absent/out.json: cannot write: its folder does not exist",
        ),
        (&["--html", "suites"], "it is a folder"),
        (&["--junit", "/dev/full"], "No space left"),
        (&["--feedback", "double.sh"], "double.sh: cannot write"),
        (&["--json", "-", "--csv", "-"], "the same place"),
        (&["--json", "out", "--csv", "./out"], "the same place"),
        (&["--roster", "list.csv", "--csv", "list.csv"], "would replace the roster"),
        (&["--roster", "absent.csv"], "absent.csv: cannot read"),
    ];
    for (args, cause) in cases {
        let outcome = project.grader(&[&["run", "double.sh"], args].concat()).exits(2).says(cause);
        assert_eq!(outcome.stdout, "");
    }
    assert!(!project.path("out").exists());
}

#[test]
fn colour_is_for_terminals_and_those_who_ask() {
    let project = Project::new();
    project.write("stored.json", include_str!("data/format-1.json"));
    let is_coloured = |args: &[&str], settings: &[(&str, &str)]| {
        let mut command = project.command(&[&["merge", "stored.json"], args].concat());
        Outcome::of(command.envs(settings.iter().copied())).exits(1).stdout.contains('\x1b')
    };
    assert!(!is_coloured(&[], &[]));
    assert!(is_coloured(&["--color", "always"], &[]));
    assert!(is_coloured(&[], &[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured(&[], &[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn only_the_grader_speaks_to_the_workflow_runner() {
    let project = Project::new();
    let text = r"\n::error::forged\n  ::stop-commands::forged\r::warning::forged ##[error]forged\n";
    project
        .doubling_suite("double", 1)
        .write("repo/double.c", "int main(void) {\n  return 0;\n}\n#error ##[error]forged\n")
        .write("repo/double.sh", format!("#!/bin/sh\nprintf '{text}'; printf '{text}' >&2"))
        .write("repo/a\n::error::forged ##[error] double.sh", "#!/bin/sh\nexit 1")
        .write("repo/b\n::error::forged ##[error].c", "int main(void) {}");
    let formats = ["--json", "--junit", "--csv", "--html", "--gradescope", "--feedback"];
    for args in formats.map(|format| [format, "-"]).into_iter().chain([["--color", "never"]]) {
        let mut command = project.command(&[&["run", "repo", "--verbose"], &args[..]].concat());
        command
            .env("GITHUB_ACTIONS", "true")
            .env("GITHUB_STEP_SUMMARY", project.path("summary.md"));
        let Outcome { stdout, stderr, .. } = Outcome::of(&mut command).exits(1);
        let (annotated, other) =
            if args[1] == "-" { (&stderr, &stdout) } else { (&stdout, &stderr) };
        let commands = |log: &str| -> Vec<String> {
            assert!(!log.contains("##["), "{log}");
            log.split(['\n', '\r'])
                .filter(|line| line.trim_start().starts_with("::"))
                .map(String::from)
                .collect()
        };
        let annotations = commands(annotated);
        assert_eq!((annotations.len(), commands(other).len()), (3, 0), "{stdout}{stderr}");
        assert!(
            annotations.iter().all(|line| line.starts_with("::error file=repo/")),
            "{annotations:?}"
        );
        assert!(
            annotations[1].starts_with("::error file=repo/double.c,line=4,"),
            "{annotations:?}"
        );
    }
    let summary = project.read("summary.md");
    assert_eq!(summary.matches("## grader: 3 submissions, 3 failed").count(), 7, "{summary}");
}

/// A sample and a secret case, and a program that repeats its input in every way that it can.
fn echoing_student(project: &Project, folder: &str, upload: &str) {
    for (case, input) in
        [("sample/1", "OPEN"), ("secret/1", "HIDDEN"), ("secret/2", "HIDDEN crash")]
    {
        project.write(format!("{folder}/suites/echo/data/{case}.in"), input);
        project.write(format!("{folder}/suites/echo/data/{case}.ans"), format!("{input}-ANSWER"));
    }
    project.write(format!("{folder}/grader.toml"), "[assignment]\nweights = { echo = 20 }\n");
    project.write(
        upload,
        "#!/bin/sh\nread a b; echo $a-OUT; echo $a-ERR >&2; [ -z \"$b\" ] || exit 93\n",
    );
}

#[test]
fn students_see_samples_in_full_and_secret_cases_only_on_request() {
    let project = Project::new();
    echoing_student(&project, ".", "class/kim/echo.sh");
    let pages = |extra: &[&str]| {
        let args = ["run", "class", "--feedback", "class/feedback", "--gradescope", "results.json"];
        project.grader(&[&args, extra].concat()).exits(1);
        [project.read("class/feedback/kim.md"), project.read("results.json")]
    };
    for page in pages(&[]) {
        assert!(
            ["OPEN-ANSWER", "OPEN-OUT", "runtime error"].iter().all(|text| page.contains(text)),
            "{page}"
        );
        assert!(!page.contains("HIDDEN") && !page.contains("93"), "{page}");
    }
    for page in pages(&["--show-secret"]) {
        assert!(
            ["HIDDEN-ANSWER", "HIDDEN-ERR", "93"].iter().all(|text| page.contains(text)),
            "{page}"
        );
    }
    let pages = std::fs::read_dir(project.path("class/feedback")).unwrap().count();
    assert_eq!(pages, 1, "the first run's feedback is not a student");
}

#[test]
fn the_autograder_script_grades_an_upload_and_tells_whose_fault_a_failure_is() {
    let project = Project::new();
    echoing_student(&project, "source", "submission/src/main.sh");
    project
        .write("results/stdout", "")
        .write("submission/grader.toml", "[assignment]\nshow_secret = true");
    std::os::unix::fs::symlink(GRADER, project.path("source/grader")).unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/contrib/gradescope/run_autograder");
    let run = |code| {
        let _ = std::fs::remove_file(project.path("results/results.json"));
        Outcome::of(&mut project.command_of("bash", &[script])).exits(code);
        let text = std::fs::read_to_string(project.path("results/results.json")).ok()?;
        assert!(!text.contains("HIDDEN"), "{text}");
        Some(serde_json::from_str::<Value>(&text).unwrap())
    };
    assert_eq!(run(0).unwrap()["tests"].as_array().unwrap().len(), 4);
    project.write("submission/src/main.sh", "#!/bin/sh\necho \"$(cat)-ANSWER\"");
    assert_eq!(run(0).unwrap()["score"], 20.0);
    std::fs::remove_file(project.path("submission/src/main.sh")).unwrap();
    assert_eq!(run(0).unwrap()["score"], 0);
    project.write("source/grader.toml", "[asignment]");
    assert_eq!(run(2), None);
}
