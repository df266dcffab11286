//! Long runs of every kind of misbehaviour on a busy machine. docs/contributing/benchmarks.md gives the method.

mod coursework;
#[path = "../harness/mod.rs"]
mod harness;
mod plain;
mod workload;

use std::fs;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use clap::Parser;

use harness::processes::{Process, descendants, watch};
use harness::{CommonOptions, Folder, Graded, median};
use workload::{Deed, Workload};

/// How each workload is made, and how many students it has at all levels together.
const WORKLOADS: [(&str, Prepare, usize); 3] = [
    ("plain", plain::programs, 100),
    ("make", coursework::make_project, 200),
    ("pytest", coursework::unit_tests, 160),
];
/// With fewer, the spans that are compared would be empty or all noise.
const MIN_READINGS: usize = 40;

type Prepare = fn(usize) -> Workload;

#[derive(Parser)]
struct Options {
    /// The runs are shared among these sandbox levels.
    #[arg(default_values = ["namespaces", "landlock"])]
    levels: Vec<String>,
    /// Runs this workload alone.
    #[arg(long, value_parser = WORKLOADS.map(|workload| workload.0))]
    only: Option<String>,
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
    let mut failures = 0;
    for level in &options.levels {
        for (id, prepare, students) in WORKLOADS {
            if options.only.as_ref().is_some_and(|only| only != id) {
                continue;
            }
            let students = options.common.scaled(students).div_ceil(options.levels.len());
            failures += soak(level, prepare(students));
        }
    }
    ExitCode::from(u8::from(failures > 0))
}

/// Gives the number of checks that failed.
fn soak(level: &str, Workload { name, folder, deeds }: Workload) -> usize {
    let runs: usize = deeds.iter().map(Vec::len).sum();
    println!("\n{level}, {name}: {} submissions, {runs} cases", deeds.len());
    let files_before = files_in(&folder);
    let mut readings = Vec::new();
    let mut command = folder.grader(&format!("run class --suite ./suite --sandbox {level}"));
    let start = Instant::now();
    let status = while_cores_are_busy(|| {
        let look = |processes: &[Process]| readings.push(Reading::of(processes));
        watch(&mut command, Duration::from_millis(200), look)
    });
    println!("  took {:.0} s", start.elapsed().as_secs_f64());
    let has_failures = deeds.iter().flatten().any(|deed| deed.1 != "AC");
    assert_eq!(status.code(), Some(has_failures.into()), "{command:?}");

    let survivors = descendants(Process(std::process::id())).split_off(1);
    let results: Vec<Graded> = folder.take_report();
    let judged: usize = results.iter().filter(|r| !r.cached).map(|r| r.cases.len()).sum();
    let wrong: usize = results.iter().map(|result| wrong_verdicts(result, &deeds)).sum();
    folder.remove("cache");
    let mut files = files_in(&folder);
    files.retain(|path| !files_before.contains(path));
    let mut checks = vec![
        (judged == runs && wrong == 0, format!("{wrong} wrong verdicts in {judged} cases")),
        (survivors.is_empty(), format!("processes left: {survivors:?}")),
        (files.is_empty(), format!("files left: {files:?}")),
    ];

    // The first quarter holds the start-up, and the last tenth the writing of the report.
    let (count, result_mib) = (readings.len(), runs as f64 / 2048.0);
    let spans = [count / 4..count / 2, count * 3 / 4..count * 9 / 10];
    let mut flat = |what: &str, read: fn(&Reading) -> f64, allowed: f64| {
        if count < MIN_READINGS {
            return println!("  {:<7}{what}: the run was too short", "-");
        }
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

fn wrong_verdicts(result: &Graded, deeds: &[Vec<Deed>]) -> usize {
    let student: usize = result.path.split('/').nth(1).unwrap().parse().unwrap();
    let mut count = 0;
    for (case, got) in result.cases.iter().enumerate() {
        let (deed, wanted) = deeds[student][case];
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
