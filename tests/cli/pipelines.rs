//! What CI and editors rely on: `--changed-since`, `--shard`, `--watch`, and what ships beside the binary.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::{GRADER, Outcome, Project, has_tool};

const DOUBLE_SH: &str = "#!/bin/sh\nread n\necho $((2 * n))\n";
const WRONG_SH: &str = "#!/bin/sh\necho 0\n";

fn git(project: &Project, args: &[&str]) {
    let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
    let mut command = project.command_of("git", &[&identity, args].concat());
    Outcome::of(command.env("GIT_CONFIG_GLOBAL", "/dev/null")).exits(0);
}

fn commit(project: &Project) {
    git(project, &["add", "--all"]);
    git(project, &["commit", "--quiet", "--message", "Change"]);
}

fn column(report: &Value, key: &str) -> Vec<String> {
    report["results"].as_array().unwrap().iter().map(|r| r[key].as_str().unwrap().into()).collect()
}

#[test]
fn changed_since_follows_files_headers_and_suites() {
    if !has_tool("git") {
        return;
    }
    let project = Project::new();
    project.doubling_suite("double", 1).doubling_suite("twice", 1);
    project.write("a/double.sh", DOUBLE_SH).write("a/twice.sh", DOUBLE_SH).write("lib/io.h", "");
    project.write("b/double.c", "#include \"../lib/io.h\"\nint main(void) {}");
    project.grader(&["run", "--changed-since", "HEAD"]).exits(2).says("work tree");
    git(&project, &["init", "--quiet", "--initial-branch", "main"]);
    commit(&project);
    let affected = |revision| column(&project.report(&["--changed-since", revision]), "path");
    project.grader(&["run", "--changed-since", "HEAD"]).exits(0);
    project.grader(&["run", "--changed-since=--output=x"]).exits(2).says("cannot compare");

    project.write("a/double.sh", WRONG_SH).write("a/자두 twice.sh", DOUBLE_SH);
    assert_eq!(affected("HEAD"), ["a/double.sh", "a/자두 twice.sh"]);
    git(&project, &["branch", "old"]);
    commit(&project);
    project.write("suites/twice/1.ans", "3");
    assert_eq!(affected("HEAD"), ["a/twice.sh", "a/자두 twice.sh"]);
    commit(&project);
    project.write("lib/io.h", "int x;");
    assert_eq!(affected("HEAD"), ["b/double.c"]);
    std::fs::remove_file(project.path("lib/io.h")).unwrap();
    assert_eq!(affected("HEAD"), ["b/double.c"]);
    commit(&project);
    project.write("grader.toml", "");
    assert_eq!(affected("HEAD").len(), 4);
    commit(&project);

    // What happened on main after a branch left it is not the branch's change.
    git(&project, &["switch", "--quiet", "old"]);
    assert!(affected("main").is_empty());
}

#[test]
fn shards_from_different_checkouts_merge_into_the_single_run() {
    let checkout = || {
        let project = Project::new();
        project.doubling_suite("double", 2);
        for number in 0..12 {
            let source = if number % 3 == 0 { WRONG_SH } else { DOUBLE_SH };
            project.write(format!("class/s{}/double_v{number}.sh", number / 2), source);
        }
        project
    };
    let merger = checkout();
    for index in 1..=3 {
        let shard = checkout().report(&["class", "--shard", &format!("{index}/3")]);
        assert!((1..12).contains(&column(&shard, "path").len()));
        merger.write(format!("{index}.json"), shard.to_string());
    }
    let merged = merger.grader(&["merge", "1.json", "2.json", "3.json", "--csv", "-"]);
    assert_eq!(merged.exits(1).stdout, merger.grader(&["run", "class", "--csv", "-"]).stdout);

    merger.write(
        "early.json",
        checkout().report(&["class", "--shard=3/3", "--fail-fast"]).to_string(),
    );
    merger.grader(&["merge", "1.json", "2.json", "early.json"]).exits(2);
    let other = checkout();
    other.write("suites/double/2.ans", "5");
    merger.write("3.json", other.report(&["class", "--shard", "3/3"]).to_string());
    merger.grader(&["merge", "1.json", "2.json", "3.json"]).exits(2);
    merger.grader(&["run", "--shard", "0/3"]).exits(2).says("K from 1 to N");
}

/// Ends the process when a test fails before it does.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn watch_regrades_after_each_save_and_survives_a_mistake() {
    let project = Project::new();
    project.doubling_suite("double", 1).write("double.sh", WRONG_SH);
    let mut command = project.command(&["run", "--watch", "--json", "report.json"]);
    let mut child = Running(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    let (sender, lines) = mpsc::channel();
    let stderr = BufReader::new(child.0.stderr.take().unwrap());
    std::thread::spawn(move || stderr.lines().try_for_each(|line| sender.send(line.unwrap())));
    let round = || {
        let said = std::iter::repeat_with(|| lines.recv_timeout(Duration::from_secs(60)).unwrap());
        let said: String = said.take_while(|line| !line.starts_with("Watching")).collect();
        (column(&serde_json::from_str(&project.read("report.json")).unwrap(), "verdict"), said)
    };
    // As editors save: never a half-written file.
    let save = |name: &str, content: &str| {
        project.write(".draft", content);
        std::fs::rename(project.path(".draft"), project.path(name)).unwrap();
    };
    assert_eq!(round().0, ["WA"]);
    save("double.sh", DOUBLE_SH);
    assert_eq!(round().0, ["AC"]);
    save("grader.toml", "suits = []");
    assert!(round().1.contains("did you mean `suites`"));
    save("grader.toml", "");
    assert_eq!(round().0, ["AC"]);
    save("suites/double/1.ans", "0");
    assert_eq!(round().0, ["WA"]);
    save("double_2.sh", WRONG_SH);
    assert_eq!(round().0, ["WA", "AC"]);
    kill_process(Pid::from_child(&child.0), Signal::INT).unwrap();
    assert_eq!(child.0.wait().unwrap().code(), Some(130));
}

#[test]
fn completions_and_the_manual_know_the_options() {
    let project = Project::new();
    project.write("grader.bash", project.grader(&["completions", "bash"]).exits(0).stdout);
    let complete = "source grader.bash; COMP_WORDS=(grader run --cha); COMP_CWORD=2; \
        _grader grader --cha run; echo \"${COMPREPLY[@]}\"";
    assert_eq!(
        Outcome::of(&mut project.command_of("bash", &["-c", complete])).stdout,
        "--changed-since\n"
    );
    project.grader(&["completions", "zsh"]).exits(0).says("#compdef grader");
    project.grader(&["man"]).exits(0).says(".TH grader 1");
    project.grader(&["man", "pages"]).exits(0);
    assert!(project.read("pages/grader-run.1").contains(r"\-\-shard"));
}

#[test]
fn the_actions_script_grades_shards_and_merges_them() {
    let project = Project::new();
    project.doubling_suite("double", 1);
    project.write("my solutions/double.sh", DOUBLE_SH).write("[a] $(touch x)/double.sh", WRONG_SH);
    let temporary = project.cache();
    std::fs::create_dir_all(temporary.join("grader/bin")).unwrap();
    std::os::unix::fs::symlink(GRADER, temporary.join("grader/bin/grader")).unwrap();
    let step = |name, [command, paths, args, shard]: [&str; 4]| {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/contrib/github/action.sh");
        let mut step = project.command_of(script, &[name]);
        step.env("RUNNER_TEMP", &temporary).env("GITHUB_ACTION_PATH", env!("CARGO_MANIFEST_DIR"));
        step.env("GITHUB_PATH", temporary.join("path"))
            .env("GITHUB_OUTPUT", project.path("output"));
        step.env("INPUT_COMMAND", command).env("INPUT_PATHS", paths).env("INPUT_ARGS", args);
        Outcome::of(step.env("INPUT_SHARD", shard).env("INPUT_CHANGED_SINCE", ""))
    };
    step("identify", [""; 4]).exits(0);
    assert!(project.read("output").starts_with("digest="));
    let paths = "my solutions\n[a] $(touch x)\n";
    step("grade", ["run", paths, "--exit-zero\n--json shard-1.json", "1/2"]).exits(0);
    step("grade", ["run", paths, "--exit-zero --json shard-2.json", "2/2"]).exits(0);
    let merged = step("grade", ["merge", "shard-*.json", "--json -", ""]).exits(1).json();
    assert_eq!(column(&merged, "verdict"), ["WA", "AC"]);
    assert!(temporary.join("grader/cache").is_dir() && !project.path("x").exists());
}
