//! Whatever can change a result is known to the cache, to shards and to `--changed-since` alike.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::{DOUBLE_C, Outcome, Project, has_tool, verdicts};

const PROBLEM: &str = "problem_format_version: 2025-09\nname: p\nlimits: {time_limit: 30}\n";

/// Each of these changes how a program in `s/` fares on the package `p`.
const EDITS: [(&str, &str); 8] = [
    ("p/data/secret/1.in", "5\n"),
    ("p/data/secret/1.ans", "9\n"),
    ("p/data/secret/1.files/extra", "other"),
    ("p/data/secret/1.yaml", "args: [x]"),
    ("p/data/secret/1.yaml", "output_validator_args: [case_sensitive]"),
    ("p/include/c/limit.h", "#define LIMIT 2"),
    ("shared/linked", "other"),
    ("grader.toml", "[language.c]\ncompile = ['{tool}', '-O0', '-o', '{binary}', '{sources}']"),
];

fn project() -> Project {
    let project = Project::new();
    project.write("p/problem.yaml", PROBLEM).write("s/double.c", DOUBLE_C).write("grader.toml", "");
    project.write("p/data/secret/1.in", "4\n").write("p/data/secret/1.ans", "8\n");
    project.write("p/data/secret/1.files/extra", "").write("p/data/secret/1.yaml", "args: []");
    project.write("p/include/c/limit.h", "").write("shared/linked", "");
    let link = project.path("p/data/secret/1.files/linked");
    std::os::unix::fs::symlink(project.path("shared/linked"), link).unwrap();
    project
}

#[test]
fn each_edit_misses_the_cache_parts_shards_and_counts_as_a_change() {
    if !has_tool("git") {
        return;
    }
    let project = project();
    let git = |args: &str| {
        let line = format!("-c user.name=a -c user.email=a@example.com {args}");
        Outcome::of(&mut project.command_of("git", &line.split(' ').collect::<Vec<_>>())).exits(0);
    };
    for args in ["init -q", "add .", "commit -qm first"] {
        git(args);
    }
    let run = |extra: &[&str]| project.report(&[&["s", "--suite=p"], extra].concat());
    let merge_with = |first: &serde_json::Value| {
        project.write("../1.json", first.to_string());
        project.write("../2.json", run(&["--shard=2/2"]).to_string());
        project.grader(&["merge", "../1.json", "../2.json", "--exit-zero"])
    };
    let first = run(&["--shard=1/2"]);
    merge_with(&first).exits(0);
    assert_eq!(run(&[])["results"][0]["cached"], true);
    assert_eq!(verdicts(&run(&["--changed-since=HEAD"])), [""; 0]);
    for (file, content) in EDITS {
        project.write(file, content);
        assert_eq!(run(&["--changed-since=HEAD"])["results"][0]["cached"], false, "{file}");
        merge_with(&first).exits(2);
        git("checkout -q .");
    }
}

#[test]
fn a_result_from_a_file_that_was_edited_during_the_run_is_not_stored() {
    let project = project();
    let padded = |text: &str| format!("{text}{}", " ".repeat(1 << 20));
    project.write("p/data/secret/1.files/extra", padded("8"));
    // So much is logged that the grader cannot get far ahead of the test, which holds its pipe.
    for student in 0..600 {
        let script = format!("#!/bin/sh\n# {student}\nhead -c 1 extra\n");
        project.write(format!("many/{student:03}{}.sh", "x".repeat(200)), script);
    }
    let args = ["run", "many", "--suite=p", "--layout=repository", "-j1", "--json=../out.json"];
    let mut command = project.command(&args);
    let mut grader =
        command.arg("--debug").stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(grader.stderr.take().unwrap()).lines().map(Result::unwrap);
    log.find(|line| line.contains("so it ran")).unwrap();
    project.write("p/data/secret/1.files/extra", padded("9"));
    log.for_each(drop);
    assert_eq!(grader.wait().unwrap().code(), Some(1), "some programs saw the edit");
    project.write("p/data/secret/1.files/extra", padded("8"));
    project.grader(&args).exits(0);
}
