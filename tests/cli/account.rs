//! Which of a student's files counts, and what is said of those that do not.

use serde_json::Value;

use crate::support::{DOUBLE_C, Project, has_tool};

const DOUBLE: &str = "print(2 * int(input()))\n";
const WRONG: &str = "print(5 * int(input()))\n";
const JAVA: &str = "public class Double { static int of(int n) { return 2 * n; }\n\
    public static void main(String[] a) {\n\
    System.out.println(of(new java.util.Scanner(System.in).nextInt())); } }";

/// Grades Kim's files beside a tidy classmate's, and gives Kim's total and entries of attention.
fn grade(weights: &str, files: &[(&str, &str)]) -> (Value, Vec<String>) {
    let project = Project::new();
    project.doubling_suite("double", 1).write("suites/double/suite.toml", "time_limit = 30");
    project.write("suites/triple/1.in", "1").write("suites/triple/1.ans", "3");
    project.write("grader.toml", format!("[assignment]\nweights = {{ {weights} }}"));
    project.write("class/lee/double.c", DOUBLE_C);
    for (name, content) in files {
        project.write(format!("class/kim/{name}"), content);
    }
    let outcome = project.grader(&["run", "class", "--json", "-"]);
    let report = outcome.json();
    let entries = report["attention"].as_array().unwrap();
    assert!(entries.iter().all(|entry| entry["student"] == "kim" && entry["remedy"].is_string()));
    let total = report["grades"][0]["total"].clone();
    // An attempt that fails is a failure even when another counts.
    let is_failed_attempt =
        |r: &Value| r["verdict"] != "AC" && r["attempt"]["evidence"]["input"] == "reads";
    if !report["results"].as_array().unwrap().iter().any(is_failed_attempt) {
        assert_eq!(outcome.code, Some(entries.len().min(1) as i32), "{report:#}");
    }
    (total, entries.iter().map(|entry| format!("{} {}", entry["path"], entry["reason"])).collect())
}

const ONE: &str = "double = 100";
const TWO: &str = "double = 50, triple = 50";

#[test]
fn the_solution_counts_beside_testers_templates_and_documentation() {
    if !["javac", "python3"].into_iter().all(has_tool) {
        return;
    }
    let tester = "class DoubleTester { public static void main(String[] a) { Double.of(1); } }";
    let demo = tester.replace("DoubleTester", "Try");
    let template = "public class Main { public static void main(String[] a) {} }";
    let guarded = format!("def run():\n    {DOUBLE}if __name__ == '__main__':\n    run()\n");
    let uploads: [&[(&str, &str)]; 10] = [
        &[("Double.java", JAVA), ("DoubleTester.java", tester)],
        &[("Double.java", JAVA), ("Try.java", &demo)],
        &[("Hw.java", &JAVA.replace("Double", "Hw")), ("Main.java", template)],
        &[("Test.java", &JAVA.replace("Double", "Test")), ("Main.java", template)],
        &[
            ("src/Hw3.java", &JAVA.replace("Double", "Hw3")),
            ("doc/index.html", "<p>"),
            ("doc/lib/z.js", "f()"),
        ],
        &[("double/double.py", DOUBLE), ("test_double/double.py", WRONG)],
        &[("hw.py", DOUBLE), ("zcheck.py", "import hw\nprint('ok')")],
        &[("jar.py", &guarded), ("test_jar.py", "import jar\njar.run()\njar.run()")],
        &[("double.py", DOUBLE), ("double_scratch.py", WRONG), ("other.py", WRONG)],
        &[("double.py", "# TODO\npass\nprint()"), ("mine.py", DOUBLE)],
    ];
    for files in uploads {
        assert_eq!(grade(ONE, files), (100.into(), vec![]), "{files:?}");
    }
}

#[test]
fn a_toss_up_is_listed_only_when_the_scores_differ() {
    if !has_tool("python3") {
        return;
    }
    for (first, second) in [(DOUBLE, WRONG), (WRONG, DOUBLE)] {
        let (_, listed) = grade(ONE, &[("a.py", first), ("b.py", second)]);
        assert!(listed.len() == 1 && listed[0].contains("a.py") && listed[0].contains("b.py"));
    }
    assert_eq!(grade(ONE, &[("a.py", DOUBLE), ("b.py", DOUBLE)]), (100.into(), vec![]));
    let (total, listed) = grade(ONE, &[("double.py", WRONG), ("double_old.py", DOUBLE)]);
    assert_eq!((total, listed.len()), (0.into(), 1));
}

#[test]
fn source_is_graded_whatever_was_added_to_its_name() {
    if !has_tool("python3") {
        return;
    }
    for (name, source) in [
        ("double.py.txt", DOUBLE),
        ("double", DOUBLE),
        ("double.c (1)", DOUBLE_C),
        ("hw.txt", DOUBLE_C),
    ] {
        assert_eq!(grade(ONE, &[(name, source)]), (100.into(), vec![]), "{name}");
    }
    let (_, listed) = grade(ONE, &[("double.c.txt", "It doubles a number.")]);
    assert!(listed[0].contains("does not compile"), "{listed:?}");
}

#[test]
fn a_zero_for_want_of_a_program_needs_every_file_explained() {
    let tripling = DOUBLE_C.replace("2 *", "3 *");
    for (name, content) in [
        ("triple.ipynb", "{}"),
        ("problem2.c", &tripling),
        ("report.pdf", "%PDF"),
        ("onlinetext.html", "<p>"),
        ("answer.xyz", "?"),
        ("Triple.class", "?"),
        ("triple.exe", "MZ"),
        ("triple.c~", &tripling),
        ("problem2.exe", "MZ"),
        ("tempCodeRunnerFile.c", &tripling),
    ] {
        let (total, listed) = grade(TWO, &[("double.c", DOUBLE_C), (name, content)]);
        assert!(
            total.is_null() && listed.len() == 1 && listed[0].contains(name),
            "{name}: {listed:?}"
        );
    }
    let furniture = [
        "README.md",
        "Makefile",
        ".DS_Store",
        "double.o",
        "double.exe",
        "pom.xml",
        "1.in",
        "double.c.bak",
        ".vscode/tasks.json",
    ];
    let mut files = Vec::from_iter(furniture.map(|name| (name, "?")));
    files.extend([("double.c", DOUBLE_C), ("empty.txt", ""), ("input.txt", "2 -3\n")]);
    assert_eq!(grade(TWO, &files), (50.into(), vec![]));
    for name in [
        "README.md",
        "double.o",
        "venv/double.py",
        ".work/double.py",
        ".double.py.icloud",
        ".git/HEAD",
    ] {
        assert!(grade(ONE, &[(name, DOUBLE)]).0.is_null(), "{name}");
    }
    assert!(grade(TWO, &[("double.c", DOUBLE_C), (".hw/triple.c", &tripling)]).0.is_null());
    assert_eq!(grade(ONE, &[(".DS_Store", "?")]), (0.into(), vec![]));
}

#[test]
fn a_report_beside_a_program_is_listed_only_if_the_program_earns_nothing() {
    let pictures = [("report.pdf", "%PDF"), ("a.png", "?"), ("b.png", "?")];
    let with = |source: &str| grade(ONE, &[&pictures[..], &[("double.c", source)]].concat());
    assert_eq!(with(DOUBLE_C), (100.into(), vec![]));
    for starter in ["int main(void) {}", &DOUBLE_C.replace("2 *", "0 *")] {
        let (_, listed) = with(starter);
        assert!(listed.len() == 1 && listed[0].contains("`b.png`, `report.pdf`"), "{listed:?}");
    }
}

#[test]
fn a_spare_program_may_be_the_one_that_another_suite_lacks() {
    let tripling = DOUBLE_C.replace("2 *", "3 *");
    for (name, content) in
        [("double/q2.c", &*tripling), ("double/q2.ipynb", "{}"), ("doubleAgain.ts", "?")]
    {
        let (total, listed) = grade(TWO, &[("double/double.c", DOUBLE_C), (name, content)]);
        assert!(
            total.is_null() && listed[0].contains("no program for `triple`"),
            "{name}: {listed:?}"
        );
    }
    let revised = [("double.c", DOUBLE_C), ("double_old.c", &*tripling)];
    assert_eq!(grade(TWO, &revised), (50.into(), vec![]));
}

#[test]
fn a_program_for_another_toolchain_is_listed() {
    if !has_tool("python3") {
        return;
    }
    for (name, source, cause) in [
        ("double.py", "print 2 * input()", "Python 2"),
        ("double.py", &format!("import absent_library\n{DOUBLE}"), "not installed"),
        ("double.c", "#include <iostream>\nint main() { std::cin.get(); }", "cpp source"),
    ] {
        let (_, listed) = grade(ONE, &[(name, source)]);
        assert!(listed.len() == 1 && listed[0].contains(cause), "{listed:?}");
    }
}

#[test]
fn a_backup_beside_a_template_may_be_the_work() {
    let (_, listed) = grade(ONE, &[("double.c", "int main(void) {}"), ("double.c.bak", DOUBLE_C)]);
    assert!(listed.len() == 1 && listed[0].contains("double.c.bak"), "{listed:?}");
}

#[test]
fn a_program_named_for_a_suite_without_a_weight_may_be_the_missing_one() {
    let (total, listed) = grade(ONE, &[("triple.c", DOUBLE_C)]);
    assert!(total.is_null() && listed.len() == 1 && listed[0].contains("no weight"), "{listed:?}");
    let both = [("triple.c", DOUBLE_C), ("double.c", DOUBLE_C)];
    assert_eq!(grade(ONE, &both), (100.into(), vec![]));
}

#[test]
fn a_project_that_needs_its_own_build_is_listed() {
    let main = "fn main() { std::io::stdin(); calc::run() }";
    let files =
        [("Cargo.toml", "[package]"), ("src/main.rs", main), ("src/lib.rs", "pub fn run() {}")];
    assert!(grade(ONE, &files).1[0].contains("Cargo.toml"));
}

#[test]
fn merging_two_runs_chooses_as_one_run_does() {
    let project = Project::new();
    project.doubling_suite("double", 1);
    let tripling = DOUBLE_C.replace("2 *", "3 *");
    for (download, user, day, source) in [
        ("week1", "kim", 1, DOUBLE_C),
        ("resubmit", "kim", 2, &tripling),
        ("week1", "lee", 1, DOUBLE_C),
    ] {
        project.write(
            format!("{download}/HW_{user}_attempt_2026-03-0{day}-10-00-00_double.c"),
            source,
        );
    }
    for download in ["week1", "resubmit"] {
        project.write(format!("{download}.json"), project.report(&[download]).to_string());
    }
    let whole = project.report(&["week1", "resubmit"]);
    let merged = project.grader(&["merge", "week1.json", "resubmit.json", "--json", "-"]).json();
    assert_eq!((&merged["grades"], &merged["attention"]), (&whole["grades"], &whole["attention"]));
    assert!(whole["grades"][0]["total"] == 0 && whole["attention"][0].is_null(), "{whole:#}");
}
