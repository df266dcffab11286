//! A solutions repository under CI, where little changes from one run to the next.

use crate::Options;
use crate::harness::Folder;
use crate::programs::multiplier;
use crate::race::{Race, at_most, check_report, cold_run, timed_grader};

const SAMPLES: usize = 3;
/// Above the numbers of the built-in problems, so that each solution is graded on its samples.
const FIRST_PROBLEM: usize = 20_000;
const RUN: &str = "run repository";

pub fn measure(options: &Options) {
    let count = options.common.scaled(5000);
    let folder = &Folder::new();
    for problem in FIRST_PROBLEM..FIRST_PROBLEM + count {
        let (name, source) = solution(problem);
        let path = folder.write(name, source);
        for n in 1..=SAMPLES {
            folder.write(path.with_file_name(format!("input{n}.txt")), format!("{n}\n"));
            folder
                .write(path.with_file_name(format!("output{n}.txt")), format!("{}\n", n * problem));
        }
    }

    let rerun = |changed: &[String]| {
        let seconds = timed_grader(&mut folder.grader(RUN));
        assert_eq!(check_report(folder, count, SAMPLES), changed, "solutions run again");
        seconds
    };
    let mut edits = 0;
    let mut race = Race::new(&format!("repository: {count} solutions in C and Python"), options);
    race.enter("cold", || cold_run(folder, RUN, count, SAMPLES));
    race.enter("unchanged", || rerun(&[]));
    race.enter("one file changed", || {
        edits += 1;
        let (name, source) = solution(FIRST_PROBLEM);
        folder.write(&name, format!("{source}int edits = {edits};\n"));
        rerun(&[name])
    });
    let medians = race.run(3);
    at_most(
        "unchanged, percent of cold",
        100.0 * medians.of("unchanged") / medians.of("cold"),
        2.0,
    );
    println!("  After one file changed, that file alone ran.");
}

/// The path and source of a program that multiplies by its problem's number.
fn solution(problem: usize) -> (String, String) {
    let level = ["Bronze", "Silver", "Gold"][problem % 3];
    let stem = format!("repository/백준/{level}/{problem}. 곱셈/곱셈");
    match problem % 2 {
        0 => (format!("{stem}.c"), multiplier(problem)),
        _ => (format!("{stem}.py"), format!("print(int(input()) * {problem})\n")),
    }
}
