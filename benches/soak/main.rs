//! Long runs of every kind of misbehaviour on a busy machine. docs/performance.md gives the method.

#[path = "../harness/mod.rs"]
mod harness;

use std::fs;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use clap::Parser;

use harness::processes::{Process, descendants, watch};
use harness::{CommonOptions, Folder, Graded, median};

const RUNS: usize = 100_000;
const CASES: usize = 1000;
/// What the programs do, in the order that they number it: how often in `CASES`, and the verdict.
const BEHAVIOURS: [(&str, usize, &str); 12] = [
    ("answers", 712, "AC"),
    ("answers wrongly", 100, "WA"),
    ("exits with a status", 30, "RE"),
    ("aborts", 30, "RE"),
    ("leaves a detached child", 30, "AC"),
    ("leaves a file, and fails if it finds one", 50, "AC"),
    ("answers from a thread", 30, "AC"),
    ("floods standard error", 5, "AC"),
    ("prints for ever", 5, "OLE"),
    ("takes too much memory", 5, "MLE"),
    ("spins", 2, "TLE"),
    ("sleeps", 1, "TLE"),
];
const SUITE: &str = "time_limit = \"250ms\"\nmemory_limit = \"32MiB\"\noutput_limit = \"1MiB\"\n";

#[derive(Parser)]
struct Options {
    /// The runs are shared among these sandbox levels.
    #[arg(default_values = ["namespaces", "landlock"])]
    levels: Vec<String>,
    #[command(flatten)]
    common: CommonOptions,
}

fn main() -> ExitCode {
    let options = Options::parse();
    if !options.common.bench {
        return ExitCode::SUCCESS;
    }
    println!("{}", harness::describe_machine());
    // Orphans then stay below this process, where they can be counted.
    rustix::process::set_child_subreaper(Some(rustix::process::getpid())).unwrap();
    let submissions = options.common.scaled(RUNS / CASES).div_ceil(options.levels.len());
    let failures: usize = options.levels.iter().map(|level| soak(level, submissions)).sum();
    ExitCode::from(u8::from(failures > 0))
}

/// Gives the number of checks that failed.
fn soak(level: &str, submissions: usize) -> usize {
    let runs = submissions * CASES;
    println!("\n{level}: {runs} runs");
    let folder = prepare(submissions);
    let files_before = files_in(&folder);
    let mut readings = Vec::new();
    let mut command = folder.grader(&format!("run class --suite ./suite --sandbox {level}"));
    let start = Instant::now();
    let status = while_cores_are_busy(|| {
        let look = |processes: &[Process]| readings.push(Reading::of(processes));
        watch(&mut command, Duration::from_millis(200), look)
    });
    println!("  took {:.0} s", start.elapsed().as_secs_f64());
    assert_eq!(status.code(), Some(1), "{command:?}");

    let survivors = descendants(Process(std::process::id())).split_off(1);
    let results: Vec<Graded> = folder.take_report();
    let judged: usize = results.iter().filter(|r| !r.cached).map(|r| r.cases.len()).sum();
    let wrong: usize = results.iter().map(wrong_verdicts).sum();
    folder.remove("cache");
    let mut files = files_in(&folder);
    files.retain(|path| !files_before.contains(path));
    let mut checks = vec![
        (judged == runs && wrong == 0, format!("{wrong} wrong verdicts in {judged} runs")),
        (survivors.is_empty(), format!("processes left: {survivors:?}")),
        (files.is_empty(), format!("files left: {files:?}")),
    ];

    // The first quarter holds the start-up, and the last tenth the writing of the report.
    let (count, result_mib) = (readings.len(), runs as f64 / 2048.0);
    let spans = [count / 4..count / 2, count * 3 / 4..count * 9 / 10];
    let mut flat = |what: &str, read: fn(&Reading) -> f64, allowed: f64| {
        let [early, late] = spans.clone().map(|span| median(readings[span].iter().map(read)));
        let text = format!("{what}: {early:.1} early, {late:.1} late, may grow by {allowed:.1}");
        checks.push((early > 0.0 && late - early <= allowed, text));
    };
    flat("MiB in the grader, which keeps the results", |it| it.grader_mib, 2.0 + result_mib);
    flat("MiB in its workers", |it| it.worker_mib, 2.0);
    flat("open descriptors", |it| it.descriptors, 16.0);
    flat("processes", |it| it.processes, 4.0);
    for (passed, text) in &checks {
        println!("  {:<7}{text}", if *passed { "ok" } else { "FAILED" });
    }
    checks.iter().filter(|(passed, _)| !passed).count()
}

/// An input lists a behaviour for each student, so all of them are under way at any moment.
fn prepare(submissions: usize) -> Folder {
    let folder = Folder::new();
    folder.write("suite/suite.toml", SUITE);
    for case in 0..CASES {
        let row = (0..submissions).map(|student| behaviour(student, case).to_string());
        let input = format!("{case} {}\n", row.collect::<Vec<_>>().join(" "));
        folder.write_case(&format!("suite/{case}"), input, format!("{}\n", 2 * case));
    }
    for student in 0..submissions {
        let (name, source) = match student % 25 {
            1 => ("mixed.py", include_str!("../programs/mixed.py")),
            _ => ("mixed.c", include_str!("../programs/mixed.c")),
        };
        folder.write(
            format!("class/{student}/{name}"),
            source.replace("STUDENT", &student.to_string()),
        );
    }
    folder
}

/// An index into `BEHAVIOURS`.
fn behaviour(student: usize, case: usize) -> usize {
    let mut slots =
        BEHAVIOURS.iter().enumerate().flat_map(|(index, row)| std::iter::repeat_n(index, row.1));
    // 377 and CASES have no common factor, so each student meets every slot once.
    slots.nth((case * 377 + student * 41) % CASES).unwrap()
}

fn wrong_verdicts(result: &Graded) -> usize {
    let student = result.path.split('/').nth(1).unwrap().parse().unwrap();
    let mut count = 0;
    for (case, got) in result.cases.iter().enumerate() {
        let (deed, _, wanted) = BEHAVIOURS[behaviour(student, case)];
        if got.verdict != wanted {
            println!("  {} {deed} on case {case}: {}, not {wanted}", result.path, got.verdict);
            count += 1;
        }
    }
    count
}

fn files_in(folder: &Folder) -> Vec<std::path::PathBuf> {
    let walk = walkdir::WalkDir::new(folder.path("")).into_iter();
    walk.map(|entry| entry.unwrap().into_path()).collect()
}

fn while_cores_are_busy<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !done.load(Ordering::Relaxed) {
                    std::hint::black_box(());
                }
            });
        }
        // On a thread, so that the spinning ends after a panic too.
        let outcome = scope.spawn(work).join();
        done.store(true, Ordering::Relaxed);
        outcome.unwrap()
    })
}

struct Reading {
    grader_mib: f64,
    worker_mib: f64,
    descriptors: f64,
    processes: f64,
}

impl Reading {
    fn of(processes: &[Process]) -> Self {
        let binary = harness::grader_binary();
        // A worker may hide its executable from its own user.
        let is_own = |process: &&Process| {
            fs::read_link(format!("/proc/{}/exe", process.0)).ok().is_none_or(|path| path == binary)
        };
        let own = || processes.iter().filter(is_own);
        Self {
            grader_mib: processes[0].mib("VmRSS"),
            worker_mib: own().skip(1).map(|process| process.mib("VmRSS")).sum(),
            descriptors: own().map(|process| process.descriptors().len() as f64).sum(),
            processes: processes.len() as f64,
        }
    }
}
