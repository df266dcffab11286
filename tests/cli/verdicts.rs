//! The verdict for each way that a program can behave, in every language and at both levels.
//!
//! A language's actor, in tests/programs, is built once and does what each case tells it to.

use std::time::Duration;

use serde_json::Value;

use crate::support::{DOUBLE_C, Project, case, has_tool, levels, result, verdicts};

const ACTOR_C: &str = include_str!("../programs/actor.c");
const ACTOR_PYTHON: &str = include_str!("../programs/actor.py");

/// Time is ample, so that load cannot matter.
const AMPLE: &str = "time_limit = 30\nmemory_limit = \"192MiB\"\noutput_limit = \"4MiB\"\n";
const DEEP: &str = "time_limit = 30\nmemory_limit = \"1GiB\"\n";
const HURRIED: &str = "time_limit = \"250ms\"\n";

/// The suite, the case, and its verdict. A case's name up to a dash is the deed.
const DEEDS: [(&str, &str, &str); 22] = [
    ("ample", "nothing", "AC"),
    ("ample", "grow", "MLE"),
    ("ample", "table", "MLE"),
    ("ample", "reserve", "AC"),
    ("ample", "assert", "RE"),
    ("ample", "divide", "RE"),
    ("ample", "status", "RE"),
    ("ample", "threads", "AC"),
    ("ample", "children", "AC"),
    ("ample", "shout", "OLE"),
    ("ample", "chatter", "AC"),
    ("ample", "detach", "AC"),
    ("ample", "peek", "AC"),
    ("ample", "litter-1", "AC"),
    ("ample", "litter-2", "AC"),
    ("ample", "litter-3", "AC"),
    ("deep", "recurse", "AC"),
    ("hurried", "sleep", "TLE"),
    ("hurried", "block", "TLE"),
    ("hurried", "burn", "TLE"),
    ("hurried", "children", "TLE"),
    ("hurried", "grumble", "TLE or OLE"),
];

/// Runs every deed but those that the language cannot do.
fn check_actor(tool: &str, file: &str, source: &str, impossible: &[&str]) {
    if !has_tool(tool) {
        return;
    }
    let project = Project::new();
    project.write(file, source);
    for (suite, settings) in [("ample", AMPLE), ("deep", DEEP), ("hurried", HURRIED)] {
        project.write(format!("suites/{suite}/suite.toml"), settings);
    }
    // The detached child is told from other tests' by how long it sleeps.
    let seconds = format!("100.{}{}", std::process::id(), tool.bytes().map(u32::from).sum::<u32>());
    let deeds: Vec<_> = DEEDS.into_iter().filter(|row| !impossible.contains(&row.1)).collect();
    for (suite, name, _) in &deeds {
        let deed = name.split('-').next().unwrap();
        // Samples, since every failed sample keeps its details.
        let stem = format!("suites/{suite}/data/sample/{name}");
        let word = match deed {
            "detach" => seconds.clone(),
            "peek" => project.path(format!("{stem}.ans")).display().to_string(),
            _ => "20000".into(),
        };
        let unread = if deed == "chatter" { "x".repeat(1 << 20) } else { String::new() };
        project.write(format!("{stem}.in"), format!("{deed} {word}\n{unread}\n"));
        project.write(format!("{stem}.ans"), "ok\n");
    }

    for level in levels() {
        for suite in ["ample", "deep", "hurried"] {
            let report = project.report(&[file, "--suite", suite, "--sandbox", level, "-j2"]);
            assert_eq!(report["sandbox"], level);
            for (_, name, verdict) in deeds.iter().filter(|row| row.0 == suite) {
                let case = case(result(&report, file), &format!("sample/{name}"));
                let got = case["verdict"].as_str().unwrap();
                let right = verdict.split(" or ").any(|verdict| verdict == got);
                assert!(right && is_explained(suite, name, case), "{level}, {suite}: {case:#}");
            }
        }
        assert!(!is_sleeping(&seconds), "{level}: a detached child outlived its case");
    }
}

/// Whether the figures and words that come with a verdict are the right ones.
fn is_explained(suite: &str, deed: &str, case: &Value) -> bool {
    let (cpu_ms, kib) = (case["cpu_ms"].as_f64().unwrap(), case["memory_kib"].as_u64().unwrap());
    let message = case["detail"]["message"].as_str().unwrap_or_default();
    let last_words = case["detail"]["stderr"].to_string().contains("last words");
    // On a crowded machine the wall limit may come first even for a busy program.
    let names_the_limit = message.contains(if cpu_ms < 250.0 { "wall" } else { "CPU" });
    match (suite, deed) {
        (_, "grow" | "table") => kib < 400 << 10,
        (_, "assert") => last_words,
        (_, "divide") => message.contains("SIGFPE"),
        (_, "status") => last_words && message.contains("status 7"),
        ("ample", "threads" | "children") => cpu_ms >= 390.0,
        (_, "sleep" | "block") => {
            names_the_limit && (cpu_ms >= 250.0 || case["borderline"] == true)
        }
        // Beside another job it goes on to three times the limit.
        (_, "burn") => names_the_limit && cpu_ms < 900.0,
        (_, "grumble") => case.to_string().len() < 20_000,
        _ => true,
    }
}

fn is_sleeping(seconds: &str) -> bool {
    let command_line = |entry: std::fs::DirEntry| std::fs::read(entry.path().join("cmdline")).ok();
    let mut commands = std::fs::read_dir("/proc").unwrap().flatten().filter_map(command_line);
    commands.any(|command| command.ends_with(format!("sleep\0{seconds}\0").as_bytes()))
}

#[test]
fn c() {
    check_actor("gcc", "actor.c", ACTOR_C, &[]);
}

#[test]
fn cpp() {
    check_actor("g++", "actor.cpp", ACTOR_C, &["block"]);
}

#[test]
fn rust() {
    check_actor("rustc", "actor.rs", include_str!("../programs/actor.rs"), &["block"]);
}

#[test]
fn go() {
    check_actor("go", "actor.go", include_str!("../programs/actor.go"), &["block", "divide"]);
}

#[test]
fn java() {
    let impossible = ["block", "divide", "reserve"];
    check_actor("javac", "Actor.java", include_str!("../programs/Actor.java"), &impossible);
}

#[test]
fn cpython() {
    check_actor("python3", "actor.py", ACTOR_PYTHON, &["block"]);
}

#[test]
fn pypy() {
    check_actor("pypy3", "actor.py", &format!("#!/usr/bin/env pypy3\n{ACTOR_PYTHON}"), &["block"]);
}

#[test]
fn javascript() {
    check_actor("node", "actor.js", include_str!("../programs/actor.js"), &["block"]);
}

#[test]
fn kotlin() {
    let impossible = ["block", "divide", "reserve"];
    check_actor("kotlinc", "1 actor.kt", include_str!("../programs/actor.kt"), &impossible);
}

#[test]
fn csharp() {
    check_actor("dotnet", "actor.cs", include_str!("../programs/actor.cs"), &["block", "divide"]);
}

#[test]
fn ruby() {
    check_actor("ruby", "actor.rb", include_str!("../programs/actor.rb"), &["block", "reserve"]);
}

/// The C actor and a suite `acts` with one case for each line.
fn c_actor(settings: &str, lines: &[&str]) -> Project {
    let project = Project::new();
    project.write("actor.c", ACTOR_C).write("suites/acts/suite.toml", settings);
    for (index, line) in lines.iter().enumerate() {
        project.write(format!("suites/acts/{index}.in"), format!("{line}\n"));
        project.write(format!("suites/acts/{index}.ans"), "ok\n");
    }
    project
}

/// Runs the grader, and gives the most MiB that its main process held.
fn peak_mib(project: &Project, args: &[&str]) -> (u64, Value) {
    let mut command = project.command(&[&["run", "--json", "report.json"], args].concat());
    let mut child = command.stdout(std::process::Stdio::null()).spawn().unwrap();
    let mut peak = 0;
    while child.try_wait().unwrap().is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        peak = kib.map_or(peak, |kib| kib.trim().parse().unwrap());
        std::thread::sleep(Duration::from_millis(2));
    }
    (peak >> 10, serde_json::from_str(&project.read("report.json")).unwrap())
}

#[test]
fn the_answer_is_within_reach_without_a_sandbox() {
    let project = c_actor("", &[]);
    let answer = project.path("suites/acts/0.ans");
    project.write(&answer, "ok\n").write("suites/acts/0.in", format!("peek {}", answer.display()));
    let report = project.report(&["actor.c", "--suite", "acts", "--sandbox", "none"]);
    assert_eq!(verdicts(&report), ["WA"]);
}

#[test]
fn a_result_near_the_time_limit_is_flagged() {
    let project = c_actor("time_limit = 1", &["burn 950", "burn 0"]);
    let report = project.report(&["actor.c", "--suite", "acts"]);
    let flags = ["0", "1"].map(|name| case(result(&report, "actor.c"), name)["borderline"] == true);
    assert_eq!((verdicts(&report), flags), (vec!["AC"], [true, false]));
}

#[test]
fn beside_another_job_a_near_miss_is_run_again_alone_and_only_that_is_kept() {
    let project = c_actor("time_limit = '400ms'", &["burn 700", "burn 0"]);
    let args = ["run", "actor.c", "--suite", "acts", "-j2", "--json", "-", "--debug"];
    let first = project.grader(&args).says("actor.c: 0: to be run again alone").json();
    let [first, stored] = [first, project.grader(&args).json()].map(|report| {
        let case = case(result(&report, "actor.c"), "0");
        (case["verdict"].clone(), case["cpu_ms"].as_f64().unwrap())
    });
    assert!(first.0 == "TLE" && first.1 < 700.0 && stored == first, "{first:?}, {stored:?}");
}

#[test]
fn beside_another_job_a_loop_is_run_again_alone_only_if_it_has_much_data() {
    for (level, (kib, is_run_again)) in
        levels().into_iter().flat_map(|it| [(it, (1, false)), (it, (4096, true))])
    {
        let project = Project::new();
        project.doubling_suite("double", 2).write("suites/double/suite.toml", HURRIED);
        let body = "for (unsigned n = 0;; n++) data[n % sizeof data] = 1;";
        project
            .write("double.c", format!("volatile char data[{kib} << 10]; int main() {{ {body} }}"));
        let log = project
            .grader(&["run", "double.c", "-j2", "--sandbox", level, "--debug"])
            .exits(1)
            .stderr;
        assert_eq!(
            log.contains("to be run again alone"),
            is_run_again,
            "{level}, {kib} KiB: {log}"
        );
    }
}

#[test]
fn a_kill_from_outside_is_run_again_even_under_a_shell() {
    let project = Project::new();
    let settings = "[[case]]\nname = 'one'\ncommand = './double | cat'\nstdout = '2'";
    project.write("suites/double/suite.toml", settings);
    project.write("double.c", "#include <signal.h>\nint main(void) { raise(SIGKILL); }");
    for _ in 0..2 {
        project.grader(&["run", "double.c", "--debug"]).exits(1).says("one: run again alone");
    }
}

#[test]
fn endless_printing_leaves_the_graders_memory_flat() {
    let project = c_actor("time_limit = 3\noutput_limit = \"200MiB\"", &["shout -", "grumble -"]);
    for level in levels() {
        let (mib, report) = peak_mib(&project, &["actor.c", "--suite", "acts", "--sandbox", level]);
        assert_eq!(verdicts(&report), ["OLE"]);
        assert!((1..64).contains(&mib), "{level}: {mib} MiB");
    }
}

#[test]
fn a_program_is_not_charged_for_the_graders_memory() {
    let project = c_actor("", &["nothing -"]);
    // The grader keeps every source in memory.
    let ballast = project.path("ballast.sh");
    project.write(&ballast, format!("#!/bin/sh\necho ok\nexit\n{}", "#".repeat(7 << 20)));
    project.write("class/kim/actor.c", ACTOR_C);
    for copy in 0..30 {
        std::fs::create_dir(project.path(format!("class/{copy}"))).unwrap();
        std::fs::hard_link(&ballast, project.path(format!("class/{copy}/main.sh"))).unwrap();
    }
    for level in levels() {
        let measure = |path| {
            let args = [path, "--suite", "acts", "--sandbox", level, "--no-cache"];
            let (mib, report) = peak_mib(&project, &args);
            (mib, case(result(&report, "actor.c"), "0")["memory_kib"].as_u64().unwrap())
        };
        // A run starts as a copy of its worker, whose size depends on how the grader was built.
        let ((_, alone), (mib, kib)) = (measure("class/kim/actor.c"), measure("class"));
        assert!(mib > 200, "the grader held only {mib} MiB, so this shows nothing");
        assert!((100..alone + (4 << 10)).contains(&kib), "{level}: {kib} KiB, alone {alone}");
    }
}

#[test]
fn with_one_job_a_loop_is_stopped_just_past_its_limit() {
    let project = c_actor(HURRIED, &["burn 20000"]);
    for level in levels() {
        let report = project.report(&["actor.c", "--suite", "acts", "--sandbox", level, "-j1"]);
        let case = case(result(&report, "actor.c"), "0");
        assert!(case["verdict"] == "TLE" && case["cpu_ms"].as_f64().unwrap() < 450.0, "{case:#}");
    }
}

#[test]
fn a_compiler_can_neither_quote_the_answer_nor_run_away() {
    let project = Project::new();
    project.write("suites/one/1.in", "1\n").write("suites/one/1.ans", "the_secret_answer\n");
    let answer = project.path("suites/one/1.ans");
    let mut sources = vec![
        ("answer.c", format!("#include {answer:?}\nint main() {{}}")),
        ("assembler.c", format!("asm({:?});\nint main() {{}}", format!(".incbin {answer:?}"))),
        ("endless.c", "#include \"/dev/zero\"\nint main() {}".into()),
        ("answer.rs", format!("fn main() {{ compile_error!(include_str!({answer:?})); }}")),
        ("endless.rs", "fn main() { include_bytes!(\"/dev/zero\"); }".into()),
    ];
    if has_tool("g++") {
        let flood = "template <class T> struct A { A<A<T> *> a; A<A<T> &> b; typename T::x x; };";
        sources.push(("flood.cpp", format!("{flood}\nint main() {{ A<int> a; }}")));
    }
    for (name, source) in &sources {
        project.write(format!("class/{name}-student/{name}"), source);
    }
    for level in levels() {
        let args = ["class", "--suite", "one", "--sandbox", level];
        let report = project.report(&args);
        assert_eq!(verdicts(&report), vec!["CE"; sources.len()], "{report:#}");
        for graded in report["results"].as_array().unwrap() {
            let message = graded["message"].as_str().unwrap();
            assert!(message.len() < 70_000 && !message.contains("the_secret"), "{message}");
        }
    }
}

#[test]
fn building_while_others_start_never_finds_a_text_file_busy() {
    let project = Project::new();
    project.doubling_suite("double", 12);
    for student in 0..16 {
        project.write(format!("class/{student}/main.c"), format!("{DOUBLE_C}int id = {student};"));
    }
    for level in levels() {
        let args = ["class", "--suite", "double", "-j8", "--sandbox", level];
        assert_eq!(verdicts(&project.report(&args)), ["AC"; 16]);
    }
}

#[test]
fn one_job_and_many_give_the_same_grades() {
    let project = Project::new();
    let groups = "[[group]]\nname = \"a\"\npoints = 30\n\
                  [[group]]\nname = \"b\"\npoints = 20\nscoring = \"sum\"\n\
                  [[group]]\nname = \"c\"\npoints = 50\n";
    project.write("suites/double/suite.toml", groups);
    for number in 0..24 {
        let stem = format!("suites/double/{}/{number}", ["a", "b", "c"][number / 8]);
        project.write(format!("{stem}.in"), format!("{number}\n"));
        project.write(format!("{stem}.ans"), format!("{}\n", 2 * number));
    }
    let faults = [
        "",
        "if (n == 3) abort(); if (n == 2) n++;",
        "if (n == 9) abort(); if (n == 10 || n == 23) n++;",
    ];
    for (student, fault) in faults.iter().enumerate() {
        let source = DOUBLE_C.replace("printf", &format!("{fault} printf"));
        let includes = "#include <stdlib.h>\n";
        project.write(format!("class/{student}/main.c"), format!("{includes}{source}"));
    }
    for (extra, scores) in [(None, [100, 70, 45]), (Some("--fail-fast"), [100, 0, 32])] {
        let [one, many] = ["-j1", "-j8"].map(|jobs| {
            let args = ["class", "--suite", "double", "--no-cache", jobs].into_iter().chain(extra);
            let report = project.report(&args.collect::<Vec<_>>());
            assert_eq!(verdicts(&report), ["AC", "WA", "RE"]);
            let grade = |graded: &Value| {
                let cases = graded["cases"].as_array().unwrap().iter();
                let cases: Vec<Value> = cases.map(|case| case["verdict"].clone()).collect();
                (graded["score"].as_f64().unwrap(), cases)
            };
            report["results"].as_array().unwrap().iter().map(grade).collect::<Vec<_>>()
        });
        assert_eq!(one, many);
        assert_eq!(one.iter().map(|grade| grade.0 as u32).collect::<Vec<_>>(), scores);
    }
}
