//! A class in three languages, where compilers take most of the time.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::Options;
use crate::harness::Folder;
use crate::peers::{Bapctools, Oj, Wrapper};
use crate::programs::Recipe;
use crate::race::{
    Race, at_least, at_most, check_report, cold_run, in_parallel, timed, timed_grader,
};

const CASES: usize = 20;
const JOBS: usize = 2;
/// How many students hand in each file. Each program prints the sum of the distinct numbers in
/// its input plus ERROR; STUDENT is a constant that makes every copy compile to other code.
const PROGRAMS: [(usize, &str, &str); 4] = [
    (20, "main.cpp", include_str!("../programs/distinct_sort.cpp")),
    (20, "main.cpp", include_str!("../programs/distinct_set.cpp")),
    (8, "Main.java", include_str!("../programs/Distinct.java")),
    (12, "main.py", include_str!("../programs/distinct.py")),
];

struct Class {
    folder: Folder,
    sources: Vec<PathBuf>,
}

pub fn measure(options: &Options) {
    let class = &Class::new(options);
    let (folder, students) = (&class.folder, class.sources.len());
    let words = &format!("run class --suite ./suite -j {JOBS}");
    let mut race = Race::new(&format!("class: {students} students, {CASES} cases"), options);
    race.enter("compile-run-cmp script", || class.script(&Wrapper::Nothing));
    race.enter("grader", || cold_run(folder, words, students, CASES));
    race.enter("grader, unchanged", || {
        let seconds = timed_grader(&mut folder.grader(words));
        assert_eq!(check_report(folder, students, CASES), [""; 0], "submissions run again");
        seconds
    });
    for (name, find) in Wrapper::SANDBOXES {
        race.enter_peer(name, || find().map(|wrapper| move || class.script(&wrapper)));
    }
    race.enter_peer("oj", || {
        let oj = Oj::new(folder, "suite", CASES)?;
        Ok(move || class.build_and_test(&Wrapper::Nothing, |_, home, run| oj.test(home, run)))
    });
    race.enter_peer("BAPCtools", || {
        let package = Bapctools::new(folder, "suite", CASES, &class.sources)?;
        Ok(move || {
            package.forget_builds();
            package.run(JOBS)
        })
    });
    let medians = race.run(3);
    let cold = medians.of("grader");
    at_most("times the script", cold / medians.of("compile-run-cmp script"), 0.4);
    for (name, seconds) in &medians.peers {
        at_least(&format!("{name}, times the grader"), seconds / cold, 1.0);
    }
    at_most("unchanged, percent of cold", 100.0 * medians.of("grader, unchanged") / cold, 2.0);
}

impl Class {
    fn new(options: &Options) -> Self {
        let folder = Folder::new();
        for case in 1..=CASES {
            let count = 25 * case * case;
            let mut numbers: Vec<usize> = (1..=count).map(|n| n * n * case % 10_007).collect();
            let line = numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
            numbers.sort();
            numbers.dedup();
            let answer = format!("{}\n", numbers.iter().sum::<usize>());
            folder.write_case(&format!("suite/{case}"), format!("{count}\n{line}\n"), answer);
        }
        let copies =
            PROGRAMS.iter().flat_map(|program| vec![program; options.common.scaled(program.0)]);
        let hand_in = |(index, (_, name, template)): (usize, &(usize, &str, &str))| {
            let (label, error) = if index % 6 == 2 { ("wrong", "1") } else { ("right", "0") };
            let source = template.replace("ERROR", error).replace("STUDENT", &index.to_string());
            // Spread out, so that the folder's order is not by language.
            folder.write(format!("class/{:02}-{label}/{name}", index * 37 % 61), source)
        };
        let mut sources: Vec<PathBuf> = copies.enumerate().map(hand_in).collect();
        sources.sort();
        Self { folder, sources }
    }

    fn script(&self, wrapper: &Wrapper) -> f64 {
        self.build_and_test(wrapper, |lane, home, run| {
            let passes = |case: &usize| {
                let file = |extension| self.folder.path(format!("suite/{case}.{extension}"));
                let mut program = wrapper.command(&self.folder, lane, home, run);
                program.stdin(File::open(file("in")).unwrap());
                program.stdout(File::create(home.join("output")).unwrap());
                assert!(program.status().unwrap().success(), "{program:?}");
                let mut cmp = self.folder.command("cmp");
                cmp.arg("-s").args([home.join("output"), file("ans")]).status().unwrap().success()
            };
            (1..=CASES).filter(passes).count()
        })
    }

    /// `test(lane, folder, command)` gives the number of cases that a built program passes.
    fn build_and_test(
        &self,
        wrapper: &Wrapper,
        test: impl Fn(usize, &Path, &[String]) -> usize + Sync,
    ) -> f64 {
        self.folder.remove("builds");
        let grade = |lane, index: usize| {
            let (source, home) =
                (&self.sources[index], self.folder.path(format!("builds/{index}")));
            fs::create_dir_all(&home).unwrap();
            if matches!(wrapper, Wrapper::Isolate(_)) {
                // It runs programs as a user of its own.
                fs::set_permissions(&home, Permissions::from_mode(0o777)).unwrap();
            }
            let recipe = Recipe::of(source);
            if let Some(words) = &recipe.compile {
                let mut compiler = wrapper.command(&self.folder, lane, &home, words);
                assert!(compiler.status().unwrap().success(), "{compiler:?}");
            }
            let wanted = if source.to_string_lossy().contains("-wrong/") { 0 } else { CASES };
            assert_eq!(test(lane, &home, &recipe.run), wanted, "{}", source.display());
        };
        timed(|| in_parallel(JOBS, self.sources.len(), grade))
    }
}
