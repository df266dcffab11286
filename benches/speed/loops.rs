//! Classes with endless loops: whether more jobs help, and whether they change a verdict.

use std::cell::RefCell;
use std::fs::File;

use crate::Options;
use crate::harness::{Folder, Graded, GradedCase, median};
use crate::programs::{C_COMPILER, build_c, doubling_suite, multiplier};
use crate::race::{Race, at_least, at_most, timed, timed_grader};

const CASES: usize = 10;
const LIMIT_SECONDS: f64 = 0.5;
/// The share of the limit that the careful programs need with the machine to themselves.
const SHARE: f64 = 0.8;

fn class_with_limit(cases: usize) -> Folder {
    let folder = Folder::new();
    doubling_suite(&folder, "suite", cases);
    folder.write("suite/suite.toml", format!("time_limit = {LIMIT_SECONDS}"));
    folder
}

/// The seconds, and each submission's path with each of its cases.
fn grade(folder: &Folder, jobs: usize) -> (f64, Vec<(String, GradedCase)>) {
    folder.remove("cache");
    let seconds = timed_grader(&mut folder.grader(&format!("run class --suite ./suite -j {jobs}")));
    let results = folder.take_report::<Graded>().into_iter();
    let cases =
        results.flat_map(|one| one.cases.into_iter().map(move |case| (one.path.clone(), case)));
    (seconds, cases.collect())
}

pub fn speed_up(options: &Options) {
    let (folder, students) = (&class_with_limit(CASES), 2 * options.common.scaled(12));
    for student in 0..students {
        let (label, source) = match student % 2 {
            0 => ("right", format!("{}int student = {student};", multiplier(2))),
            _ => ("loop", format!("int main(void) {{ for (volatile int n = {student};;) n++; }}")),
        };
        folder.write(format!("class/{student:02}-{label}/main.c"), source);
    }
    let run = |jobs| {
        let (seconds, cases) = grade(folder, jobs);
        let is_right = |(path, case): &&(String, GradedCase)| {
            case.verdict == if path.contains("loop") { "TLE" } else { "AC" }
        };
        assert_eq!(cases.iter().filter(is_right).count(), students * CASES, "right verdicts");
        seconds
    };
    let mut race = Race::new(&format!("loops: {students} programs, half of which loop"), options);
    race.enter("one job", || run(1));
    race.enter("two jobs", || run(2));
    let medians = race.run(3);
    at_least("speed-up of two jobs", medians.of("one job") / medians.of("two jobs"), 1.15);
}

pub fn crowding(options: &Options) {
    let (folder, cases) = (&class_with_limit(3), RefCell::new(Vec::new()));
    let (mut student, mut slowest) = (0, 0.0f64);
    for mib in [1, 4, 16, 64] {
        let source = |steps: f64, student: usize| {
            let source = include_str!("../programs/chase.c").replace("MIB", &mib.to_string());
            source.replace("STEPS", &format!("{steps:.0}")).replace("STUDENT", &student.to_string())
        };
        let seconds_for = |steps| {
            let mut command =
                folder.command(build_c(folder, C_COMPILER, "chase", &source(steps, 0)));
            let mut run = |_| {
                timed(|| {
                    drop(command.stdin(File::open(folder.path("suite/1.in")).unwrap()).status())
                })
            };
            median((0..5).map(&mut run))
        };
        let steps = (0..2).fold(4e6, |steps, _| steps * SHARE * LIMIT_SECONDS / seconds_for(steps));
        slowest = slowest.max(seconds_for(steps));
        for _ in 0..options.common.scaled(3) {
            student += 1;
            folder.write(format!("class/{student:02}-careful/main.c"), source(steps, student));
            let hungry =
                include_str!("../programs/sweep.c").replace("STUDENT", &student.to_string());
            folder.write(format!("class/{student:02}-hungry/main.c"), hungry);
        }
    }
    let title = format!(
        "crowding: programs at up to {:.0}% of their limit, beside memory-hungry loops",
        100.0 * slowest / LIMIT_SECONDS
    );
    let mut race = Race::new(&title, options);
    let cores = std::thread::available_parallelism().unwrap().get();
    for jobs in [1, cores, 4 * cores] {
        let cases = &cases;
        race.enter(&format!("{jobs} at a time"), move || {
            let (seconds, own) = grade(folder, jobs);
            let careful = own.into_iter().filter(|(path, _)| path.contains("careful"));
            cases.borrow_mut().extend(careful.map(|(_, case)| (jobs, case)));
            seconds
        });
    }
    race.run(3);
    for jobs in [1, cores, 4 * cores] {
        let cases = cases.borrow();
        let own = cases.iter().filter(|case| case.0 == jobs).map(|case| &case.1);
        // A run alone is stopped sooner. Those that fail so show the machine's own noise.
        let (by_load, alone): (Vec<_>, Vec<_>) = (own.clone().filter(|case| case.verdict != "AC"))
            .partition(|case| case.cpu_ms > 1500.0 * LIMIT_SECONDS);
        let (all, alone) = (own.count(), alone.len());
        let title = format!("{jobs} at a time, {all} cases: {alone} failed alone; beside others");
        at_most(&title, by_load.len() as f64, 0.0);
    }
}
