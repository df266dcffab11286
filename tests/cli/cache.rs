//! What the cache reuses, what it does not, and what it survives.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::{DOUBLE_C, Outcome, Project, levels, result, verdicts};

const CLASS: [&str; 3] = ["class", "--suite", "double"];

/// A right student and a wrong one.
fn class() -> Project {
    let project = Project::new();
    project.doubling_suite("double", 4).write("class/kim/main.c", DOUBLE_C);
    project.write("class/lee/main.c", DOUBLE_C.replace("2 * n", "n + 2"));
    project
}

fn run(project: &Project, extra: &[&str]) -> Value {
    project.report(&[&CLASS[..], extra].concat())
}

fn cached(report: &Value) -> Vec<bool> {
    report["results"].as_array().unwrap().iter().map(|graded| graded["cached"] == true).collect()
}

/// Everything but `cached`, times and memory included.
fn contents(report: &Value) -> String {
    report.to_string().replace("\"cached\":true", "\"cached\":false")
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

/// A wrong program that prints the time, so a case's digest changes exactly when it runs again.
const CLOCK_C: &str = r#"#include <stdio.h>
#include <time.h>
#include <unistd.h>
int main(void) {
    struct timespec now;
    int n;
    if (scanf("%d", &n) == 1 && n >= 100) usleep(n * 1000);
    clock_gettime(CLOCK_REALTIME, &now);
    printf("%ld.%ld\n", (long)now.tv_sec, now.tv_nsec);
}
"#;

fn digests(report: &Value) -> Vec<Value> {
    let cases = report["results"][0]["cases"].as_array().unwrap();
    cases.iter().map(|case| case["output_digest"].clone()).collect()
}

#[test]
fn a_warm_run_repeats_the_cold_one_unless_asked_not_to() {
    let project = class();
    project.write("class/park/main.c", "int main() { return oops; }");
    let (cold, warm) = (run(&project, &[]), run(&project, &[]));
    assert_eq!(verdicts(&cold), ["AC", "WA", "CE"]);
    assert_eq!((&cached(&cold)[..2], &cached(&warm)[..2]), (&[false; 2][..], &[true; 2][..]));
    assert_eq!(contents(&cold), contents(&warm));
    assert_eq!(cached(&run(&project, &["--no-cache"]))[..2], [false; 2]);
}

#[test]
fn each_ingredient_of_the_key_causes_a_miss() {
    let project = Project::new();
    let source = format!("#include \"factor.h\"\n{}", DOUBLE_C.replace("2 *", "FACTOR *"));
    project.doubling_suite("double", 1).write("class/kim/main.c", &source);
    project.write("class/kim/factor.h", "#define FACTOR 2\n");
    let expect = |change: &str, verdict: &str, extra: &[&str]| {
        let (first, second) = (run(&project, extra), run(&project, extra));
        let seen = (verdicts(&first), cached(&first), cached(&second));
        assert_eq!(seen, (vec![verdict], vec![false], vec![true]), "after a change of {change}");
    };
    expect("everything", "AC", &[]);

    let flags = |flag: &str| {
        format!("[language.c]\ncompile = ['{{tool}}', '{flag}', '-o', '{{binary}}', '{{sources}}']")
    };
    let checker = |status: u8| format!("int main() {{ return {status}; }}");
    let changes = [
        ("class/kim/factor.h", "#define FACTOR 3\n".into(), "WA"),
        ("suites/double/1.ans", "3\n".into(), "AC"),
        ("suites/double/1.in", "2\n".into(), "WA"),
        ("class/kim/main.c", source.replace("* n", "* n / 2"), "AC"),
        ("grader.toml", flags("-Dn=1"), "CE"),
        ("grader.toml", flags("-O0"), "AC"),
        ("grader.toml", "[language.c]\nrun = ['{dir}/{binary}', 'argument']".into(), "AC"),
        ("grader.toml", "[language.c.env]\nNAME = 'value'".into(), "AC"),
        ("grader.toml", "[allowance.c]\ntime_factor = 7".into(), "AC"),
        ("suites/double/suite.toml", "time_limit = 3".into(), "AC"),
        ("suites/double/suite.toml", "memory_limit = '100MiB'".into(), "AC"),
        ("suites/double/suite.toml", "output_limit = '1B'".into(), "OLE"),
        ("suites/double/suite.toml", "checker.kind = 'exact'".into(), "AC"),
        ("suites/double/suite.toml", "checker.tolerance = 0.1".into(), "AC"),
        ("suites/double/suite.toml", "checker.tolerance = 0.2".into(), "AC"),
    ];
    for (file, content, verdict) in changes {
        project.write(file, &content);
        match verdict {
            "CE" => assert_eq!(verdicts(&run(&project, &[])), ["CE"]),
            _ => expect(&format!("{file} to {content}"), verdict, &[]),
        }
    }
    expect("--time-limit", "AC", &["--time-limit", "9s"]);
    expect("--memory-limit", "AC", &["--memory-limit", "99MiB"]);
    for level in levels().into_iter().skip(1).chain(["none"]) {
        expect("the sandbox level", "AC", &["--sandbox", level]);
    }

    let settings = "[checker]\nkind = 'icpc'\nprogram = 'check.c'\n";
    project.write("suites/double/suite.toml", settings).write("suites/double/check.c", checker(42));
    expect("the kind of checker", "AC", &[]);
    project.write("suites/double/check.c", checker(43));
    expect("the checker's source", "WA", &[]);
    project.write("suites/double/suite.toml", format!("{settings}args = ['strict']"));
    expect("the checker's arguments", "WA", &[]);
}

#[test]
fn another_compiler_at_the_same_path_causes_a_miss() {
    let project = Project::new();
    project.doubling_suite("double", 1).write("class/kim/main.c", DOUBLE_C.replace("2 *", "BY *"));
    let tool = project.path("../tools/bin/mycc");
    project.write("grader.toml", format!("[language.c]\ntool = {tool:?}"));
    for (factor, verdict) in [(2, "AC"), (3, "WA")] {
        project.write(&tool, format!("#!/bin/sh\nexec gcc -DBY={factor} \"$@\"\n"));
        fs::set_permissions(&tool, fs::Permissions::from_mode(0o755)).unwrap();
        let report = run(&project, &[]);
        assert_eq!(verdicts(&report), [verdict], "{report:#}");
    }
}

#[test]
fn a_fresh_checkout_elsewhere_is_all_hits() {
    let (first, second) = (class(), class());
    let cold = run(&first, &[]);
    // A CI service restores the cache at another path too.
    fs::rename(first.cache(), second.cache()).unwrap();
    drop(first);
    let warm = run(&second, &[]);
    assert_eq!((cached(&warm), contents(&warm)), (vec![true; 2], contents(&cold)));
}

#[test]
fn one_new_case_runs_alone() {
    let project = Project::new();
    project.doubling_suite("double", 3).write("class/kim/main.c", CLOCK_C);
    let before = digests(&run(&project, &[]));
    // It sorts first, so that every other case moves.
    project.write("suites/double/0.in", "0\n").write("suites/double/0.ans", "0\n");
    let after = run(&project, &[]);
    assert_eq!((cached(&after), &digests(&after)[1..]), (vec![false], &before[..]));
    let afresh = digests(&run(&project, &["--no-cache"]));
    assert_ne!(afresh[1..], before);
    assert_eq!(digests(&run(&project, &[])), afresh, "the new results replace the stored ones");
}

#[test]
fn damage_to_any_file_changes_no_verdict() {
    let project = class();
    let grades = |report: Value| {
        let grade = |name| result(&report, name)["score"].clone();
        (verdicts(&report).join(" "), grade("kim/main.c"), grade("lee/main.c"))
    };
    let cold = grades(run(&project, &[]));
    let stored = files(&project.cache());
    assert!(stored.len() >= 4, "{stored:?}");
    for path in &stored {
        let mut bytes = fs::read(path).unwrap();
        let middle = bytes.len() / 2;
        bytes[middle..].iter_mut().take(1).for_each(|byte| *byte ^= 1);
        fs::write(path, bytes).unwrap();
        assert_eq!(grades(run(&project, &[])), cold, "{}", path.display());
    }
    // Builds are read only when cases must run, so damage everything at once as well.
    let damages: [fn(&Path) -> std::io::Result<()>; 3] = [
        |path| fs::write(path, ""),
        |path| fs::write(path, [0xff; 5000]),
        |path| fs::remove_file(path).and_then(|()| fs::create_dir(path)),
    ];
    for damage in damages {
        stored.iter().for_each(|path| damage(path).unwrap());
        let report = run(&project, &[]);
        assert_eq!((cached(&report), grades(report)), (vec![false; 2], cold.clone()));
        assert_eq!(cached(&run(&project, &[])), [true; 2]);
    }
}

#[test]
fn graders_at_once_share_a_cache() {
    let project = class();
    project.doubling_suite("double", 100);
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                let outcome = project.grader(&[&["run", "--json", "-"], &CLASS[..]].concat());
                assert_eq!(verdicts(&outcome.json()), ["AC", "WA"]);
                assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
            });
        }
    });
    assert_eq!(cached(&run(&project, &[])), [true; 2]);
}

/// Waits, for a minute or more, until a program below `grader` has named itself `slow-case`.
fn reaches_slow_case(grader: u32) -> bool {
    (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        has_slow_case(grader)
    })
}

fn has_slow_case(root: u32) -> bool {
    let status = |id: u32| fs::read_to_string(format!("/proc/{id}/status")).ok();
    let parent = |id: &u32| {
        status(*id)?.lines().find_map(|line| line.strip_prefix("PPid:")?.trim().parse().ok())
    };
    let names = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.file_name());
    let ids = names.filter_map(|name| name.to_str()?.parse::<u32>().ok());
    ids.filter(|&id| status(id).is_some_and(|status| status.starts_with("Name:\tslow-case")))
        .any(|id| std::iter::successors(Some(id), parent).any(|ancestor| ancestor == root))
}

#[test]
fn an_interrupted_run_resumes() {
    let project = Project::new();
    let announcing = CLOCK_C.replace("usleep(", "prctl(PR_SET_NAME, \"slow-case\"), usleep(");
    project.write("class/kim/main.c", format!("#include <sys/prctl.h>\n{announcing}"));
    project.doubling_suite("double", 4).write("suites/double/4.in", "50000\n");
    project.write("suites/double/suite.toml", "time_limit = 60");
    let mut command = project.command(&["run", "-j1", "--json", "-"]);
    let child = command.args(CLASS).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let reached = reaches_slow_case(child.id());
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((reached, output.status.code()), (true, Some(130)));
    let interrupted: Value = serde_json::from_slice(&output.stdout).unwrap();

    let resumed = run(project.write("suites/double/4.in", "4\n"), &[]);
    assert_eq!((&interrupted["complete"], &resumed["complete"]), (&false.into(), &true.into()));
    assert_eq!(digests(&resumed)[..3], digests(&interrupted)[..3]);
    assert!(digests(&resumed).iter().all(Value::is_string));
}

#[test]
fn a_killed_run_keeps_the_submissions_that_it_finished() {
    let project = class();
    let sleeper = "#include <sys/prctl.h>\n#include <unistd.h>\n\
                   int main() { prctl(PR_SET_NAME, \"slow-case\"); sleep(50); }";
    project.write("class/zed/main.c", sleeper).write("suites/double/suite.toml", "time_limit = 60");
    let mut command = project.command(&["run", "-j1"]);
    let mut child = command.args(CLASS).stdout(Stdio::null()).spawn().unwrap();
    let reached = reaches_slow_case(child.id());
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(reached);
    fs::remove_dir_all(project.path("class/zed")).unwrap();
    let resumed = run(&project, &[]);
    assert_eq!((verdicts(&resumed), cached(&resumed)), (vec!["AC", "WA"], vec![true; 2]));
}

#[test]
fn judge_errors_and_wall_timeouts_are_not_kept() {
    let project = Project::new();
    project.doubling_suite("double", 1).write("class/kim/main.c", CLOCK_C);
    project.write("suites/double/check.c", "int main() { return 1; }");
    project.write("suites/double/suite.toml", "[checker]\nkind = 'icpc'\nprogram = 'check.c'");
    let twice = |verdict: &str| {
        for report in [run(&project, &[]), run(&project, &[])] {
            assert_eq!((verdicts(&report), cached(&report)), (vec![verdict], vec![false]));
        }
    };
    twice("JE");
    project.write("suites/double/1.in", "50000\n");
    project.write("suites/double/suite.toml", "time_limit = '50ms'");
    twice("TLE");
}

#[test]
fn the_size_bound_holds_and_clean_spares_other_files() {
    let project = class();
    let size = || files(&project.path("mine")).iter().map(|f| f.metadata().unwrap().len()).sum();
    project.write("mine/notes.txt", "mine");
    run(&project, &["--cache-dir", "mine"]);
    let unbounded: u64 = size();
    project.write("grader.toml", format!("cache_size = '{}B'", unbounded * 2 / 3));
    assert_eq!(verdicts(&run(&project, &["--cache-dir", "mine"])), ["AC", "WA"]);
    assert!((5..=unbounded * 2 / 3).contains(&size()));
    project.grader(&["clean", "--cache-dir", "mine"]).exits(0);
    assert_eq!(files(&project.path("mine")), [project.path("mine/notes.txt")]);
}

#[test]
fn an_unusable_cache_is_only_a_warning() {
    let project = class();
    let mut command = project.write("taken", "").command(&["run", "--cache-dir", "taken"]);
    Outcome::of(command.args(CLASS)).exits(1).says("cannot write to the cache").says("WA");
}
