//! The two promises to users of a release: its command lines still work, and its files still open.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{Outcome, Project};

const RUNNING: &str =
    "-j1 --jobs=1 --time-limit=500ms --memory-limit=128MiB --cache-dir=d --no-cache";
const SANDBOX: &str = "--sandbox=auto --sandbox=namespaces --sandbox=landlock --sandbox=none";
const COLOR: &str = "--color=auto --color=always --color=never";
const REPORTS: &str = "--json=f --junit=f --csv=f --html=f --gradescope=f --feedback=d --roster=f \
                       --grade-column=n --show-secret --list-skipped -v --verbose --exit-zero";
const RUN: &str = "--suite=s --fail-fast --explain --shard=1/2 --changed-since=HEAD --watch \
                   --layout=auto --layout=class --layout=student --layout=repository";
const STRESS: &str = "--suite=s --seconds=1 --inputs=1 --seed=1 --save --exit-zero --json=f";

/// Each released command with its operands, and the words that may follow it.
const COMMANDS: &[(&str, &[&str])] = &[
    ("run a b --suite=r", &[RUN, RUNNING, SANDBOX, REPORTS, COLOR]),
    ("gen a b", &["--check", RUNNING, SANDBOX]),
    ("verify a b", &[RUNNING, SANDBOX]),
    ("stress a b --suite=r", &[STRESS, RUNNING, SANDBOX, COLOR]),
    ("new a", &[]),
    ("solve a", &[RUNNING, SANDBOX]),
    ("merge a b", &[REPORTS, COLOR]),
    ("list", &[]),
    ("doctor", &[SANDBOX]),
    ("clean", &["--cache-dir=d"]),
    ("completions", &["bash elvish fish powershell zsh"]),
    ("man d", &[]),
];

/// Fields whose values differ from one run, or one version of the grader, to the next.
const VARYING: [&str; 4] = [".cpu_ms", ".wall_ms", ".memory_kib", ".shard.run"];

fn released(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/data/released").join(name)
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// A copy of the settings, suites and class that the release was run on.
fn released_project() -> Project {
    let (project, source) = (Project::new(), released("project"));
    for entry in walkdir::WalkDir::new(&source).into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(&source).unwrap();
            project.write(name, std::fs::read(entry.path()).unwrap());
        }
    }
    project
}

fn grader(project: &Project, line: &str) -> Outcome {
    project.grader(&line.split_whitespace().collect::<Vec<_>>())
}

/// What `new` has lost or changed of `old`, which is at `path`. It may have more fields. Of those
/// whose paths end in one of `varying`, only the type counts.
fn losses(path: &str, old: &Value, new: &Value, varying: &[&str]) -> Vec<String> {
    let mut found = Vec::new();
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, old) in old {
                match new.get(key) {
                    Some(new) => found.extend(losses(&format!("{path}.{key}"), old, new, varying)),
                    None => found.push(format!("{path}.{key} is gone")),
                }
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                found.extend(losses(&format!("{path}[{index}]"), old, new, varying));
            }
        }
        _ => {
            // A reader that expects a whole number fails on `1.0`.
            let kind = |value: &Value| (std::mem::discriminant(value), value.is_f64());
            let may_vary = varying.iter().any(|end| path.ends_with(end));
            if kind(old) != kind(new) || (old != new && !may_vary) {
                found.push(format!("{path} was {old} and is {new}"));
            }
        }
    }
    found
}

#[track_caller]
fn assert_keeps(old: &Value, new: &Value, varying: &[&str]) {
    let lost = losses("", old, new, varying);
    assert!(lost.is_empty(), "{lost:#?}");
}

#[test]
fn a_lost_or_changed_field_is_noticed_and_a_new_one_is_not() {
    let old = json!({"cases": [{"score": 1, "cpu_ms": 0.5}]});
    let lost = |cases| losses("", &old, &json!({"cases": cases}), &VARYING);
    assert_eq!(lost(json!([{"score": 1, "cpu_ms": 7.0, "new": true}])), [""; 0]);
    assert_eq!(lost(json!([{"cpu_ms": 0.5}])), [".cases[0].score is gone"]);
    for cases in [
        json!([{"score": 2, "cpu_ms": 0.5}]),
        json!([{"score": 1.0, "cpu_ms": 0.5}]),
        json!([{"score": 1, "cpu_ms": "0.5"}]),
        json!([]),
    ] {
        assert_eq!(lost(cases.clone()).len(), 1, "{cases}");
    }
}

#[test]
fn every_released_command_flag_and_value_is_accepted() {
    let project = Project::new();
    // The words before `--help` are parsed, and then nothing runs.
    let code = |line: &str| grader(&project, &format!("{line} --help")).code;
    for (command, groups) in COMMANDS {
        let words = groups.iter().flat_map(|group| group.split_whitespace());
        for word in words.chain(["--config=f", "-h", ""]) {
            assert_eq!(code(&format!("{command} {word}")), Some(0), "{command} {word}");
        }
    }
    for line in ["rum", "run --fast", "run --layout=x", "run --watch=1", "clean a", "completions x"]
    {
        assert_eq!(code(line), Some(2), "{line}");
    }
    assert_eq!(grader(&project, "list a").exits(2).stdout, "");
    for line in ["-V", "--version", "-h", "help run", "--config=f list --help"] {
        grader(&project, line).exits(0);
    }
}

/// 130, for an interrupted run, is checked with the other effects of Ctrl-C.
#[test]
fn the_released_exit_codes_hold() {
    let project = released_project();
    let absent =
        "[language.absent]\nextensions = ['absent']\ntool = 'absent-tool'\nrun = ['{tool}']\n";
    project.write("grader.toml", project.read("grader.toml") + absent).write("half.absent", "0.5");
    for (line, code) in [
        ("run class/ann/half.shell", 0),
        ("run class/bo/double.shell", 1),
        ("run class/bo/double.shell --exit-zero", 0),
        ("run missing.shell --exit-zero", 2),
        ("run class --suite missing", 2),
        ("run half.absent --suite half --exit-zero", 3),
        ("stress class/ann/twice.shell --inputs 2", 0),
        ("stress class/bo/double.shell --seed 7 --seconds 600 --exit-zero", 0),
        ("verify double", 0),
    ] {
        let outcome = grader(&project, &format!("{line} --sandbox none"));
        assert_eq!(outcome.code, Some(code), "{line}: {outcome:#?}");
    }
    project.write("problems/double/data/sample/1.ans", "3\n");
    grader(&project, "gen double --check --sandbox none").exits(1);
    grader(&project, "verify double --sandbox none").exits(1);
}

#[test]
fn a_released_suite_is_up_to_date_and_its_lock_is_understood() {
    let project = released_project();
    grader(&project, "gen double --check --sandbox none").exits(0).says("up to date");
    // Only an input that the lock vouches for may be replaced.
    let settings = project.read("problems/double/suite.toml");
    project.write("problems/double/suite.toml", settings.replace("[4, 9]", "[5, 9]"));
    grader(&project, "gen double --sandbox none").exits(0);
    assert_eq!(project.read("problems/double/data/secret/small/fixed.in"), "5\n");
}

/// The two `format-1` files have the fields that the small project cannot bring about.
#[test]
fn merge_keeps_every_field_of_a_released_report() {
    for name in ["report.json", "shard.json", "../format-1.json", "../format-1-minimal.json"] {
        let mut old = read_json(&released(name));
        let project = Project::new();
        project.write("old.json", std::fs::read(released(name)).unwrap());
        let merged = grader(&project, "merge old.json --json -").exits(1).json();
        // Joined shards are no longer a shard.
        old.as_object_mut().unwrap().remove("shard");
        assert_keeps(&old, &merged, &[]);
    }
}

#[test]
fn the_same_command_still_writes_every_released_field() {
    for (name, line) in [
        ("report.json", "run class"),
        ("shard.json", "run class --suite half --suite echo --shard 1/1"),
        (
            "stress.json",
            "stress class/bo/double.shell --suite double --seed 7 --inputs 20 --seconds 600",
        ),
    ] {
        // The one level that every machine has, since the report names it.
        let outcome = grader(&released_project(), &format!("{line} --sandbox none --json -"));
        assert_keeps(&read_json(&released(name)), &outcome.exits(1).json(), &VARYING);
    }
}
