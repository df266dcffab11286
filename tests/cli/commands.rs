//! The small commands, bad settings, and the README's example.

use crate::support::{DOUBLE_C, Outcome, Project, has_tool, result};

#[test]
fn the_example_class_gets_its_verdicts() {
    let (project, root) = (Project::new(), env!("CARGO_MANIFEST_DIR"));
    let mut command = project.command(&["run", "examples/class", "--exit-zero", "--json=-"]);
    let report = Outcome::of(command.current_dir(root)).exits(0).json();
    let expected = [
        ("choi/12786.c", "CE", 0),
        ("kim/2240.c", "AC", 100),
        ("kim/2253.c", "AC", 100),
        ("lee/2240.c", "WA", 0),
        ("park/2253.c", "TLE", 40),
        ("이서연/자두나무.rs", "AC", 100),
    ];
    for (path, verdict, score) in expected {
        let result = result(&report, path);
        assert_eq!(
            (&result["verdict"], &result["score"]),
            (&verdict.into(), &score.into()),
            "{path}"
        );
        assert_eq!(result["author"], path.split('/').next().unwrap());
    }
}

#[test]
fn list_shows_own_and_built_in_suites() {
    let project = Project::new();
    let listing = project.doubling_suite("double", 3).grader(&["list"]).exits(0).stdout;
    let ids: Vec<_> = listing.lines().skip(1).filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(ids, ["double", "12786", "2240", "2253"]);
}

#[test]
fn solve_answers_or_names_the_broken_bound() {
    let project = Project::new();
    project
        .write("suites/double/suite.toml", "reference = 'r.c'")
        .write("suites/double/r.c", DOUBLE_C);
    let solve = |suite, input: &str| {
        let input = std::fs::File::open(project.write("input", input).path("input")).unwrap();
        Outcome::of(project.command(&["solve", suite]).stdin(input))
    };
    assert_eq!(solve("2240", "4 1\r\n2\r\n2\r\n1\r\n1").exits(0).stdout, "2\n");
    solve("2240", "2 1\n1\n3\n").exits(2).says("standard input:3:");
    assert_eq!(solve("double", "21\n").exits(0).stdout, "42\n");
    solve("double", "").exits(3).says("status 1");
}

#[test]
fn a_wrong_setting_is_named_with_its_line() {
    let mistakes = [
        ("\nsuits = ['x']", "grader.toml:2:", "did you mean `suites`?"),
        ("suites = ['nowhere']", "grader.toml:1:", "not a folder"),
        ("\n\ncache_size = 5", "grader.toml:3:", "with a unit"),
        ("[allowance.pyhton]\ntime_factor = 2", "grader.toml:1:", "did you mean `python`?"),
        ("[allowance.java]\ntime_factor = -1", "grader.toml:2:", "above 0"),
        ("[language.cpp]\ncompiel = []", "grader.toml:2:", "did you mean `compile`?"),
        ("[language.pyton]\ntool = 'x'", "grader.toml:1:", "did you mean `python`?"),
        ("[[files]]\nglob = '*'\nexpect = 'TEL'", "grader.toml:3:", "did you mean `TLE`?"),
        ("[assignment.weights]\n2240 = 1\n2254 = 1", "grader.toml:3:", "did you mean `2253`?"),
    ];
    for (settings, place, cause) in mistakes {
        let project = Project::new();
        project.write("grader.toml", settings).write("2240.c", DOUBLE_C);
        assert_eq!(project.grader(&["run"]).exits(2).says(place).says(cause).stdout, "");
    }
}

#[test]
fn the_manuals_language_example_works() {
    if !has_tool("perl") || !has_tool("g++") {
        return;
    }
    let manual = include_str!("../../docs/reference/configuration.md");
    let example =
        manual.split("```toml\n").find(|block| block.starts_with("[language.perl]")).unwrap();
    let project = Project::new();
    project.doubling_suite("double", 2).write("grader.toml", example.split("```").next().unwrap());
    project.write("a/double.pl", "print <STDIN> * 2;").write("b/double.pl", "print (;");
    project.write("c/double.cpp", format!("consteval int newer() {{ return 0; }}\n{DOUBLE_C}"));
    let report = project.report(&[]);
    for (path, verdict) in [("a/double.pl", "AC"), ("b/double.pl", "CE"), ("c/double.cpp", "AC")] {
        assert_eq!(result(&report, path)["verdict"], verdict, "{report:#}");
    }
}
