//! The cost of one run of a program that does next to nothing.

use std::fs::File;
use std::process::Stdio;

use crate::Options;
use crate::harness::Folder;
use crate::peers::{Bapctools, Oj, Wrapper};
use crate::programs::{C_COMPILER, build_c, doubling_suite, multiplier};
use crate::race::{Race, at_least, at_most, cold_run, in_parallel, timed};

pub const CASES: usize = 3000;

/// The executable `double` and the suite `suite`.
pub fn prepare(cases: usize) -> Folder {
    let folder = Folder::new();
    build_c(&folder, C_COMPILER, "double", &multiplier(2));
    doubling_suite(&folder, "suite", cases);
    folder
}

pub fn grade(folder: &Folder, cases: usize, level: &str, jobs: usize) -> f64 {
    cold_run(folder, &format!("run double --suite ./suite --sandbox {level} -j {jobs}"), 1, cases)
}

pub fn many_cases(options: &Options) {
    let cases = options.common.scaled(CASES);
    let folder = &prepare(cases);
    let mut race = Race::new(&format!("tiny: {cases} cases of one executable"), options);
    race.enter("bare spawn loop", || spawn_loop(folder, &Wrapper::Nothing, cases, 1));
    race.enter("bare spawn loop, two threads", || spawn_loop(folder, &Wrapper::Nothing, cases, 2));
    let levels = usable_levels();
    for &level in &levels {
        race.enter(level, move || grade(folder, cases, level, 1));
        race.enter(&format!("{level}, two jobs"), move || grade(folder, cases, level, 2));
    }
    enter_peers(&mut race, folder, cases);
    let medians = race.run(5);
    for level in levels {
        let [one, two] = [level, &format!("{level}, two jobs")].map(|name| medians.of(name));
        at_most(&format!("{level}, times a bare loop"), one / medians.of("bare spawn loop"), 1.25);
        at_least(&format!("{level}, speed-up of two jobs"), one / two, 1.7);
    }
}

pub fn one_case(options: &Options) {
    let folder = &prepare(1);
    let mut race = Race::new("single: one executable on one case", options);
    race.enter("bare spawn", || spawn_loop(folder, &Wrapper::Nothing, 1, 1));
    for level in usable_levels() {
        race.enter(level, move || grade(folder, 1, level, 1));
    }
    enter_peers(&mut race, folder, 1);
    race.run(200);
}

/// Docker, for one, refuses namespaces.
fn usable_levels() -> Vec<&'static str> {
    let folder = prepare(1);
    let starts = |level: &&str| {
        let mut trial = folder.grader(&format!("run double --suite ./suite --sandbox {level}"));
        let refused = trial.status().unwrap().code() == Some(3);
        if refused {
            println!("  the {level} level does not start here");
        }
        !refused
    };
    ["namespaces", "landlock"].into_iter().filter(starts).collect()
}

fn enter_peers<'a>(race: &mut Race<'a>, folder: &'a Folder, cases: usize) {
    for (name, find) in Wrapper::SANDBOXES {
        race.enter_peer(name, || find().map(|it| move || spawn_loop(folder, &it, cases, 1)));
    }
    race.enter_peer("oj", || {
        let (oj, home) = (Oj::new(folder, "suite", cases)?, folder.path(""));
        Ok(move || timed(|| assert_eq!(oj.test(&home, &["./double".into()]), cases)))
    });
    race.enter_peer("BAPCtools", || {
        let package = Bapctools::new(folder, "suite", cases, &[folder.path("sources/double.c")])?;
        Ok(move || package.run(1))
    });
}

/// The least that any grader must do: open the input, start the program, read its output, wait.
fn spawn_loop(folder: &Folder, wrapper: &Wrapper, cases: usize, jobs: usize) -> f64 {
    let (home, words) = (folder.path("tmp"), [folder.path("double").display().to_string()]);
    timed(|| {
        in_parallel(jobs, cases, |lane, index| {
            let input = File::open(folder.path(format!("suite/{}.in", index + 1))).unwrap();
            let mut command = wrapper.command(folder, lane, &home, &words);
            command.env_clear().stdin(input).stdout(Stdio::piped()).stderr(Stdio::inherit());
            let output = command.output().unwrap();
            assert_eq!(output.stdout, format!("{}\n", 2 * (index + 1)).as_bytes());
        })
    })
}
