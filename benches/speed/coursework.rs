//! Classes whose work is a project: built by `make` and run by commands, or tested by a framework.

use std::fs;
use std::path::Path;
use std::time::Duration;

use crate::Options;
use crate::harness::{Folder, grader_binary};
use crate::programs::multiplier;
use crate::race::{Race, at_most, check_report, cold_run, in_parallel, peak_memory, timed};

const CASES: usize = 20;
const JOBS: usize = 2;
const RUN: &str = "run class --suite ./suite -j 2";
const JUNIT_5: &str = "junit-platform-console junit-platform-launcher junit-platform-engine \
    junit-platform-commons junit-platform-reporting junit-jupiter-api junit-jupiter-engine \
    opentest4j apiguardian-api picocli";

/// One assignment, and the shell line with which a course's own script would grade one student.
struct Assignment {
    name: &'static str,
    suite: Vec<(&'static str, String)>,
    /// The name of a student's file, and its text for a student's number.
    file: &'static str,
    source: fn(usize) -> String,
    /// Runs in a copy of the student's folder, with the suite's in `$SUITE`.
    script: String,
}

pub fn make(options: &Options) {
    let case = |n| {
        format!(
            "[[case]]\nname = 'c{n}'\ncommand = './double'\nstdin = '{n}'\nstdout = '{}'\n",
            2 * n
        )
    };
    let settings = "[submission]\nfiles = ['double.c']\nprovide = 'Makefile'\nbuild = 'make'\n";
    let assignment = Assignment {
        name: "make",
        suite: vec![
            ("suite.toml", settings.to_owned() + &(1..=CASES).map(case).collect::<String>()),
            ("Makefile", "double: double.c\n\t$(CC) -O2 -o $@ $<\n".into()),
        ],
        file: "double.c",
        source: |student| format!("{}int student = {student};", multiplier(2)),
        script: format!(
            "cp $SUITE/Makefile . && make -s && for n in $(seq {CASES}); do \
             ./double < ../../data/$n.in | diff -q - ../../data/$n.ans || exit 1; done"
        ),
    };
    assignment.race(options, 1.2);
}

pub fn pytest(options: &Options) {
    let tests: String =
        (0..CASES).map(|n| format!("def test_{n}(): assert double({n}) == {}\n", 2 * n)).collect();
    let assignment = Assignment {
        name: "pytest",
        suite: vec![
            ("suite.toml", "reference = 'solution'\n[tests]\nframework = 'pytest'\nsecret = ['test_double.py']".into()),
            ("test_double.py", format!("from double import double\n{tests}")),
        ],
        file: "double.py",
        source: |student| format!("STUDENT = {student}\ndef double(n):\n    return 2 * n\n"),
        script: "cp $SUITE/test_double.py . && pytest -q --junitxml=report.xml test_double.py".into(),
    };
    assignment.race(options, 1.3);

    let students = options.common.scaled(600);
    let folder = assignment.class(students);
    let peak = peak_memory(&mut folder.grader(RUN), Duration::from_millis(50));
    check_report(&folder, students, CASES);
    at_most(&format!("MiB of all its processes, with {students} students"), peak, 500.0);
}

pub fn junit(options: &Options) {
    let jars = |names: &str| {
        let paths = names.split_whitespace().map(|name| format!("/usr/share/java/{name}.jar"));
        paths.collect::<Vec<_>>().join(":")
    };
    let console = "org.junit.platform.console.ConsoleLauncher --disable-banner -c";
    for (name, package, assertions, libraries, runner) in [
        ("JUnit 5", "org.junit.jupiter.api", "Assertions", jars(JUNIT_5), console),
        ("JUnit 4", "org.junit", "Assert", jars("junit4 hamcrest"), "org.junit.runner.JUnitCore"),
    ] {
        let test = |n| {
            let check = format!("{assertions}.assertEquals({}, Twice.of({n}));", 2 * n);
            format!("@Test public void t{n}() {{ {check} }}\n")
        };
        let tests: String = (0..CASES).map(test).collect();
        let settings =
            "reference = 'solution'\n[tests]\nframework = 'junit'\nsecret = ['TwiceTest.java']";
        let assignment = Assignment {
            name,
            suite: vec![
                ("suite.toml", settings.into()),
                (
                    "TwiceTest.java",
                    format!("import {package}.*; public class TwiceTest {{{tests}}}"),
                ),
            ],
            file: "Twice.java",
            source: |n| {
                format!("class Twice {{ int id = {n}; static int of(int n) {{ return 2 * n; }} }}")
            },
            script: format!(
                "javac -cp {libraries} -d . Twice.java $SUITE/TwiceTest.java && \
                 java -cp .:{libraries} {runner} TwiceTest"
            ),
        };
        assignment.race(options, 1.3);
    }
}

impl Assignment {
    fn class(&self, students: usize) -> Folder {
        let folder = Folder::new();
        for (name, content) in &self.suite {
            folder.write(Path::new("suite").join(name), content);
        }
        crate::programs::doubling_suite(&folder, "data", CASES);
        if self.suite[0].1.contains("[tests]") {
            folder.write(format!("suite/solution/{}", self.file), (self.source)(students));
            let listed = folder.command(grader_binary()).args(["gen", "./suite"]).status();
            assert!(
                listed.unwrap().success(),
                "the tests could not be listed; is {} installed?",
                self.name
            );
            folder.remove("cache");
        }
        for student in 0..students {
            folder.write(format!("class/{student}/{}", self.file), (self.source)(student));
        }
        folder
    }

    fn race(&self, options: &Options, most: f64) {
        let students = options.common.scaled(60);
        let folder = &self.class(students);
        let by_script = |_, student: usize| {
            let source = folder.path(format!("class/{student}/{}", self.file));
            let copy =
                folder.write(format!("work/{student}/{}", self.file), fs::read(source).unwrap());
            let mut shell = folder.command("/bin/sh");
            // The system's own tools: a version manager's shims would slow the script alone.
            shell.env("PATH", "/usr/bin:/bin").env("SUITE", folder.path("suite"));
            shell.current_dir(copy.parent().unwrap()).args(["-c", &self.script]);
            assert!(shell.status().unwrap().success(), "{shell:?}");
        };
        let mut race =
            Race::new(&format!("{}: {students} students, {CASES} tests", self.name), options);
        race.enter("script", || {
            folder.remove("work");
            timed(|| in_parallel(JOBS, students, by_script))
        });
        race.enter("grader", || cold_run(folder, RUN, students, CASES));
        let medians = race.run(3);
        at_most("times the script", medians.of("grader") / medians.of("script"), most);
    }
}
