//! A suite is understood or refused: other tools' formats, unused files and folders of suites.

use std::io::Write;

use serde_json::json;

use crate::layouts::column;
use crate::support::{DOUBLE_C, Outcome, Project, result};

/// A file beside `1.in` and `1.ans`, what it holds, and the format that it gives away.
const FOREIGN: [(&str, &str, &str); 20] = [
    ("task.yaml", "n_input: 1\noutput_only: true\n", "CMS output-only"),
    ("problem.xml", "<problem><judging><script><verifier/></script></judging></problem>", "PCMS"),
    ("init.yml", "test_cases:\n- {in: 1.in, out: 1.ans}\n", "DMOJ"),
    ("info.toml", "title = 'Double'\ntimelimit = 2.0\n", "Library Checker"),
    ("problem.conf", "n_tests 1\ninput_suf in\n", "UOJ"),
    ("config.yml", "1.in:\n  timeLimit: 1000\n  memoryLimit: 1024\n", "Luogu"),
    ("testdata/config.yaml", "time: 1s\nmemory: 64m\n", "Hydro"),
    ("data.yml", "inputFile: '#.in'\noutputFile: '#.ans'\n", "SYZOJ"),
    ("problem.json", r#"{"display_id":"1","time_limit":1000}"#, "QDUOJ"),
    ("problem.json", "{\n  \"name\": \"double\",\n  \"time_limit\": 1.0\n}", "TPS"),
    ("domjudge-problem.ini", "timelimit='3'\n", "DOMjudge"),
    (".github/workflows/classroom.yml", "steps:\n- with:\n    test-name: one\n", "Classroom"),
    ("vpl_evaluate.cases", "Case = one\nInput = 1\nOutput = 2\n", "VPL"),
    ("config/config.json", "{ // Tests\n\"testcases\": [{\"title\": \"One\"}]}", "Submitty"),
    (".cs50.yml", "check50:\n  files: []\n", "check50"),
    ("1.rc", "1\n", "exit statuses"),
    ("1.args", "--twice\n", "arguments"),
    ("one/run.sh", "./double 1\n", "Gradescope"),
    ("include/c/driver.c", "int main(void) {}", "ICPC"),
    ("include/python3/main.py", "import double", "ICPC"),
];

/// `double.c` and `suites/double`, which has one case.
fn project() -> Project {
    let project = Project::new();
    project.doubling_suite("double", 1).write("double.c", DOUBLE_C);
    project
}

fn run(project: &Project) -> Outcome {
    project.grader(&["run", "--suite", "double", "double.c"])
}

fn case_names(project: &Project) -> String {
    column(&project.report(&["--suite", "double", "double.c"])["results"][0], "name")
}

fn write_zip(project: &Project, name: &str, files: &[(&str, &str)]) {
    let mut zip = zip::ZipWriter::new(std::fs::File::create(project.path(name)).unwrap());
    for (name, content) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
}

fn write_package(project: &Project, folder: &str, answer: &str) {
    project.write(format!("{folder}/problem.yaml"), "limits: {time_limit: 2}");
    project.write(format!("{folder}/data/secret/1.in"), "1\n");
    project.write(format!("{folder}/data/secret/1.ans"), answer);
    project.write(format!("{folder}/submissions/accepted/double.c"), DOUBLE_C);
}

#[test]
fn another_tools_files_are_refused_until_a_suite_toml_takes_over() {
    let project = project();
    for (index, (file, content, format)) in FOREIGN.into_iter().enumerate() {
        let id = format!("s{index}");
        project.doubling_suite(&id, 1).write(format!("suites/{id}/{file}"), content);
        project.write(format!("suites/{id}/one/input"), "1\n");
        project.write(format!("suites/{id}/one/output"), "2\n");
        let named = format!("suites/{id}/{}", file.split('/').next().unwrap());
        let run = || project.grader(&["run", "--suite", &id, "double.c"]);
        run().exits(2).says(&named).says(format).says(&format!("suites/{id}/suite.toml"));
        project.write(format!("suites/{id}/suite.toml"), "");
        run().exits(0).says(&named).says(format).says("not used");
    }
}

#[test]
fn files_that_only_share_a_manifests_name_change_nothing() {
    let project = project();
    for (file, content) in [
        ("config.yml", "title: Course\n# time_limit: 1\nphp:\n  memory_limit: 1G\n"),
        ("_config.yml", "title: Course\ntime_limit: 1\n"),
        ("config.yaml", "cluster:\n  time: 1h\n  memory: 4G\n"),
        ("config.json", r#"{"title": "testcases"}"#),
        ("task.yaml", "version: 3\ntasks:\n  test: {cmds: [make]}\n"),
        ("problem.xml", "<problem><text>Double it.</text></problem>"),
        ("init.yml", "- hosts: all\n"),
        ("info.toml", "title = 'Double'\n"),
        ("problem.json", r#"{"title": "Double"}"#),
        ("app.rc", "1"),
        ("run.sh", "./double < 1.in | diff - 1.ans\n"),
        ("1.png", ""),
        ("input.c", ""),
    ] {
        project.write(format!("suites/double/{file}"), content);
    }
    let outcome = run(&project).exits(0);
    assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
}

#[test]
fn a_manifest_is_told_in_a_zip_in_a_subfolder_and_in_any_saved_form() {
    let project = project();
    let refused = |suite| project.grader(&["run", "--suite", suite, "double.c"]).exits(2);
    write_zip(
        &project,
        "a.zip",
        &[("a/problem.conf", "n_tests 1"), ("a/1.in", ""), ("a/1.ans", "")],
    );
    refused("a.zip").says("a.zip/problem.conf").says("UOJ");
    let hidden = [(".cs50.yml", "check50: true"), ("tests/1.in", ""), ("tests/1.ans", "")];
    write_zip(&project, "b.zip", &hidden);
    refused("b.zip").says("check50");
    let wide = "\u{feff}test_cases: 1\r\nname: [".encode_utf16().flat_map(u16::to_le_bytes);
    project.doubling_suite("c/inner", 1).write("suites/c/inner/init.yml", Vec::from_iter(wide));
    refused("c").says("c/inner/init.yml").says("DMOJ");
    project.doubling_suite("d/testdata", 1).write("suites/d/problem.yaml", "pid: P1");
    project.write("suites/d/testdata/config.yaml", "checker_type: testlib");
    refused("d").says("Hydro");
}

#[test]
fn a_foreign_folder_stops_only_what_uses_it() {
    let project = project();
    project.doubling_suite("alien", 1).write("suites/alien/problem.conf", "n_tests 1");
    project.grader(&["run", "double.c"]).exits(0);
    project.grader(&["list"]).exits(0).says("suites/double").says("UOJ");
    project.grader(&["verify"]).exits(0).says("double passed").says("skipped suites/alien");
    project.grader(&["gen"]).exits(0).says("skipped suites/alien");
    project.grader(&["verify", "alien"]).exits(2).says("UOJ");
    project.write("alien.c", DOUBLE_C).grader(&["run", "alien.c"]).exits(2).says("UOJ");
    std::fs::remove_dir_all(project.path("suites/double")).unwrap();
    project.grader(&["verify"]).exits(2).says("UOJ");
}

#[test]
fn suite_toml_says_where_the_cases_are() {
    let project = project();
    let write = |name: &str, content: &str| project.write(format!("suites/double/{name}"), content);
    project.doubling_suite("double/tests", 2);
    write("suite.toml", "cases = './tests/'");
    assert_eq!(case_names(&project), "tests/1 tests/2");
    run(&project).exits(0).says("double/1.ans: this looks like part of a case");

    write("odd/big", "4\n");
    write("odd/big.res", "8\n");
    write("suite.toml", "cases = { input = 'odd/*', answer = 'odd/*.res' }");
    assert_eq!(case_names(&project), "big");
    run(&project).exits(0);
    write("odd/small", "1\n");
    run(&project).exits(2).says("odd/small: this input has no answer").says("`odd/small.res`");
}

#[test]
fn a_wrong_place_for_cases_is_refused_with_its_line() {
    let project = project();
    project.doubling_suite("double/tests", 1);
    for (toml, cause) in [
        ("\ncases = '../other'", "leaves the suite"),
        ("\ncases = '/tests'", "leaves the suite"),
        ("\ncases = 'test'", "did you mean `tests`?"),
        ("\ncases = 3", "a folder, or a table"),
        ("[cases]\ninput = 'a/../../*.in'\nanswer = '*.ans'", "leaves the suite"),
        ("[cases]\ninput = '1.in'\nanswer = '*.ans'", "exactly one `*`"),
        ("[cases]\ninputs = '*.in'\nanswer = '*.ans'", "`input`?"),
        ("\ncases = { input = '*.in', answer = '*.in' }", "the same pattern"),
        ("\ncases = { input = '*.dat', answer = '*.ans' }", "no input matches `*.dat`"),
        ("\ncases = 'tests'\n[[generate]]\nname = 'a'", "writes to data/"),
    ] {
        project.write("suites/double/suite.toml", toml);
        run(&project).exits(2).says("suite.toml:2: ").says(cause);
    }
    project.write("suites/double/suite.toml", "");
    write_package(&project, "p", "2\n");
    project.write("p/suite.toml", "cases = 'data'");
    project.grader(&["verify", "p"]).exits(2).says("suite.toml:1: an ICPC package");
}

#[test]
fn cocis_names_give_its_samples_and_subtasks() {
    let project = Project::new();
    project.write("two.c", "#include <stdio.h>\nint main(void) { puts(\"2\"); }");
    for (task, label, number) in
        [("t.dummy", "1", 1), ("t", "1a", 2), ("t", "1b", 3), ("t", "2", 4)]
    {
        project.write(format!("t/{task}.in.{label}"), format!("{number}\n"));
        project.write(format!("t/{task}.out.{label}"), format!("{}\n", 2 * number));
    }
    let run = || project.grader(&["run", "--suite", "t", "two.c", "--json", "-"]);
    let report = run().exits(1).says("2 subtasks but not their points").json();
    let two = &report["results"][0];
    assert_eq!(column(two, "name"), "t.dummy.1 t.1a t.1b t.2");
    assert_eq!(two["score"], 0);
    assert_eq!(
        (&two["cases"][0]["sample"], &two["cases"][1]["sample"]),
        (&json!(true), &json!(null))
    );
    project.write("t/t.out.1a", "2\n").write("t/t.out.1b", "2\n");
    assert_eq!(run().json()["results"][0]["score"], 50);
    project.write(
        "t/suite.toml",
        "group = [{name = 't.1', points = 30}, {name = 't.2', points = 70}]",
    );
    let stated = run();
    assert_eq!(
        (&stated.json()["results"][0]["score"], stated.stderr.contains("warning")),
        (&json!(30), false)
    );
    project.write("t/t.in.2b", "5\n");
    run().exits(2).says("add `t.out.2b`");
}

#[test]
fn what_looks_like_a_case_or_a_tool_and_is_unused_is_reported() {
    let project = project();
    for (file, cause) in [
        ("2.in.gz", "this looks like part of a case"),
        ("big_input.txt", "this looks like part of a case"),
        ("test3.dat", "this looks like part of a case"),
        ("1.err", "this looks like part of a case"),
        ("check.cpp", "this looks like a checker"),
        ("prog/dblchk.cpp", "this looks like a checker"),
        ("interactor.cpp", "this looks like an interactor"),
        ("submissions.yaml", "not used"),
    ] {
        let path = format!("suites/double/{file}");
        project.write(&path, "1\n");
        run(&project).exits(0).says(&format!("{path}: {cause}"));
        std::fs::remove_file(project.path(path)).unwrap();
    }
    project.write("suites/double/check.c", "int main(void) { return 0; }");
    project.write("suites/double/suite.toml", "validator = 'check.c'");
    assert!(!run(&project).exits(0).stderr.contains("check.c"));

    write_package(&project, "p", "2\n");
    project.write("p/check.cpp", "").write("p/data/secret/2.ans", "4\n");
    let verified = project.grader(&["verify", "p"]).exits(0);
    verified.says("p/check.cpp: this looks like a checker").says("2.ans: this looks like part");
}

#[test]
fn answers_that_are_all_empty_are_reported() {
    let project = project();
    project.write("suites/double/2.in", "2\n").write("suites/double/2.ans", "");
    assert!(!run(&project).exits(1).stderr.contains("every answer is empty"));
    project.write("suites/double/1.ans", "\r\n");
    run(&project).exits(1).says("every answer is empty");
}

#[test]
fn a_package_without_secret_data_says_so_and_fails_verify() {
    let project = Project::new();
    write_package(&project, "suites/double", "2\n");
    project.write("double.c", DOUBLE_C);
    let data = project.path("suites/double/data");
    std::fs::rename(data.join("secret"), data.join("sample")).unwrap();
    run(&project).exits(0).says("no case in data/secret");
    project.grader(&["verify", "double"]).exits(1).says("no case in data/secret");
}

#[test]
fn each_suite_of_a_contest_is_taken_by_itself() {
    let project = Project::new();
    write_package(&project, "contest/day1/apple", "2\n");
    write_package(&project, "contest/day2/berry", "3\n");
    project.write("contest/cherry/1.in", "2\n").write("contest/cherry/1.ans", "4\n");
    write_zip(&project, "contest/damson.zip", &[("1.in", "3\n"), ("1.ans", "6\n")]);
    write_zip(&project, "contest/statements.zip", &[("apple.pdf", "")]);
    let verified = project.grader(&["verify", "contest"]).exits(1);
    verified.says("apple passed").says("berry failed").says("cherry passed").says("damson passed");
    let toml = "reference = 'submissions/accepted/double.c'";
    for folder in ["day1/apple", "day2/berry"] {
        project.write(format!("contest/{folder}/suite.toml"), toml);
    }

    project.write("class/apple.c", DOUBLE_C).write("class/berry.c", DOUBLE_C);
    let report = project.report(&["--suite", "contest", "class"]);
    for (id, verdict) in [("apple", "AC"), ("berry", "WA")] {
        let result = result(&report, &format!("{id}.c"));
        assert_eq!((&result["suite"], &result["verdict"]), (&json!(id), &json!(verdict)));
    }
    assert_eq!(report["suites"].as_array().unwrap().len(), 4);

    project.grader(&["gen", "contest"]).says("apple").says("berry");
    assert_eq!(project.read("contest/day2/berry/data/secret/1.ans"), "2\n");
}

#[test]
fn a_zipped_contest_keeps_problems_of_one_name_apart() {
    let project = Project::new();
    let files = [
        ("c/day1/a/data/secret/1.in", "1\n"),
        ("c/day1/a/data/secret/1.ans", "2\n"),
        ("c/day2/a/data/secret/1.in", "2\n"),
        ("c/day2/a/data/secret/1.ans", "4\n"),
    ];
    write_zip(&project, "c.zip", &files);
    project.grader(&["verify", "c.zip"]).exits(0).says("day1-a: 1 case").says("day2-a: 1 case");
}

#[test]
fn a_folder_of_suites_is_never_one_suite() {
    let project = project();
    project.doubling_suite("triple", 2);
    project.grader(&["verify", "suites"]).exits(0).says("double: 1 case").says("triple: 2 cases");

    write_package(&project, "suites/contest/a", "2\n");
    write_package(&project, "suites/contest/b", "2\n");
    project.write("contest.c", DOUBLE_C);
    project
        .grader(&["run", "contest.c"])
        .exits(2)
        .says("suites/contest: this is a folder of suites");
    project.grader(&["list"]).exits(0).says("suites/contest/a").says("suites/contest/b");
    assert!(
        !project.grader(&["list", "contest"]).exits(0).says("contest/b").stdout.contains("triple")
    );
    project.write("class/b.c", DOUBLE_C);
    assert_eq!(project.report(&["class"])["results"][0]["suite"], "b");

    write_package(&project, "suites/double/old", "2\n");
    run(&project).exits(2).says("cases of its own and also the suite `old`");
}
