//! Polygon packages and CMS tasks, generated, graded and verified as they are.

use serde_json::json;

use crate::support::{DOUBLE_C, Project, result};

/// Prints its argument, or with two writes the first to the file that the second names.
const ECHO_C: &str = r#"#include <stdio.h>
    int main(int argc, char **argv) { fprintf(argc > 2 ? fopen(argv[2], "w") : stdout, "%s\n", argv[1]); }"#;
const TESTLIB_CHECKER: &str = r#"#include <stdio.h>
    int main(int argc, char **argv) {
        long got = -1, wanted = 0;
        fscanf(fopen(argv[2], "r"), "%ld", &got);
        fscanf(fopen(argv[3], "r"), "%ld", &wanted);
        return got != wanted;
    }"#;

/// Writes `p`, whose programs double a number.
pub fn polygon(project: &Project, judging: &str, assets: &str) {
    let xml = format!(
        r#"<?xml version="1.0" encoding="utf-8"?><problem><judging {judging}><testset name="tests">
        <time-limit>2000</time-limit><memory-limit>268435456</memory-limit><test-count>3</test-count>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests><test method="manual" sample="true" points="0"/><test cmd="echo 5" method="generated" points="40"/>
        <test cmd="echo 70 3" from-file="3" method="generated" points="60"/></tests></testset></judging>
        <files><executables><executable><source path="files/echo.c"/></executable></executables></files>
        <assets><checker type="testlib"><source path="files/check.c"/></checker>{assets}
        <solutions><solution tag="main"><source path="solutions/main.c"/></solution>
        <solution tag="wrong-answer"><source path="solutions/small.c"/></solution></solutions></assets></problem>"#
    );
    project.write("p/problem.xml", xml).write("p/tests/01", "1\r\n");
    project.write("p/files/echo.c", ECHO_C).write("p/files/check.c", TESTLIB_CHECKER);
    project
        .write("p/solutions/main.c", DOUBLE_C)
        .write("p/solutions/small.c", solution("", "2 * n % 100"));
}

fn solution(opening: &str, answer: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{ long n; {opening} scanf(\"%ld\", &n); printf(\"%ld\\n\", {answer}); }}"
    )
}

#[test]
fn gen_makes_a_polygon_packages_inputs_and_answers() {
    let project = Project::new();
    let validator = r#"<validators><validator><source path="files/valid.c"/><testset>
        <input-path-pattern>files/tests/%d</input-path-pattern><tests><test verdict="invalid"/></tests></testset></validator></validators>"#;
    polygon(&project, "", validator);
    let valid =
        "#include <stdio.h>\nint main(void) { int n; return scanf(\"%d\", &n) != 1 || n > 99; }";
    project.write("p/files/valid.c", valid).write("p/files/tests/1", "100\n");
    let run = ["run", "--suite", "p", "p/solutions/small.c"];
    project
        .grader(&run)
        .exits(2)
        .says("p/tests/02: the package has only the command")
        .says("run `grader gen`");
    project.grader(&["gen", "p"]).exits(0);
    let made = ["01.a", "02", "03", "03.a"].map(|name| project.read(format!("p/tests/{name}")));
    assert_eq!(made, ["2\n", "5\n", "70\n", "140\n"]);
    assert_eq!(project.report(&run[1..])["results"][0]["score"], 40);
    project.grader(&["verify", "p"]).exits(0).says("generated inputs are current");
    project.write("p/files/tests/1", "9\n").write("p/solutions/small.c", DOUBLE_C);
    project
        .grader(&["verify", "p"])
        .exits(1)
        .says("files/tests/1 should be invalid")
        .says("solutions/small.c");
}

#[test]
fn a_polygon_interactors_result_is_checked_against_that_of_the_main_solution() {
    let interactor = r#"#include <stdio.h>
        int main(int argc, char **argv) {
            long n;
            fscanf(fopen(argv[1], "r"), "%ld", &n);
            printf("%ld\n", n);
            fflush(stdout);
            if (scanf("%ld", &n) != 1) return 1;
            fprintf(fopen(argv[2], "w"), "%ld\n", n);
        }"#;
    let project = Project::new();
    polygon(&project, "", r#"<interactor><source path="files/talk.c"/></interactor>"#);
    project.write("p/files/talk.c", interactor).grader(&["gen", "p"]).exits(0);
    assert_eq!(project.read("p/tests/03.a"), "140\n");
    project.grader(&["verify", "p"]).exits(0);
}

#[test]
fn named_files_are_where_programs_read_and_write() {
    let project = Project::new();
    polygon(&project, r#"input-file="p.in" output-file="p.out""#, "");
    let opening = r#"freopen("p.in", "r", stdin); freopen("p.out", "w", stdout);"#;
    project
        .write("p/solutions/main.c", solution(opening, "2 * n"))
        .write("p/solutions/small.c", DOUBLE_C);
    project.grader(&["gen", "p"]).exits(0);
    assert_eq!(project.read("p/tests/02.a"), "10\n");
    project.grader(&["verify", "p"]).exits(0);
}

/// Half the points for an output that is one too high.
const CMS_CHECKER: &str = r#"#include <stdio.h>
    int main(int argc, char **argv) {
        long got = -1, wanted = 0;
        fscanf(fopen(argv[2], "r"), "%ld", &wanted);
        fscanf(fopen(argv[3], "r"), "%ld", &got);
        puts(got == wanted ? "1.0" : got == wanted + 1 ? "0.5" : "0");
    }"#;

#[test]
fn a_cms_task_builds_programs_with_its_grader_and_scores_by_its_checker() {
    let project = Project::new();
    let write = |name: &str, content: &str| project.write(format!("t/{name}"), content);
    write("task.yaml", "name: twice\ntime_limit: 2\nmemory_limit: 256\ninfile: ''\noutfile: ''\n");
    write("gen/GEN", "# ST: 20\n#COPY: testo/first.txt\n# ST: 80\n5\n70\n");
    write("gen/generatore.c", ECHO_C);
    write("testo/first.txt", "1\n");
    write("check/checker.c", CMS_CHECKER);
    write("sol/twice.h", "long twice(long);\n");
    write(
        "sol/grader.c",
        &format!(
            "#include \"twice.h\"\n{}",
            solution("\n#ifndef EVAL\nreturn 1;\n#endif\n", "twice(n)")
        ),
    );
    write("sol/grader.py", "import twice\nprint(twice.twice(int(input())))\n");
    write("sol/soluzione.c", "#include \"twice.h\"\nlong twice(long n) { return 2 * n * EVAL; }");
    write("sol/solution.py", "def twice(n):\n    return 2 * n\n");
    write("sol/solution.pas", "begin end.");
    project.grader(&["gen", "t"]).exits(0).says("no validator has checked");
    assert_eq!(project.read("t/output/output2.txt"), "140\n");
    let verified = project.grader(&["verify", "t"]).exits(0).says("sol/solution.py");
    verified.says("sol/solution.pas is not run").says("no validator has checked");
    project.write(
        "class/a/mine.c",
        "#include \"twice.h\"\nlong twice(long n) { return 2 * n + (n > 9); }",
    );
    project.write("class/b/mine.py", "def twice(n):\n    return 2 * n * (n < 9)\n");
    let report = project.report(&["--suite", "t", "class"]);
    let scores = ["mine.c", "mine.py"].map(|name| &result(&report, name)["score"]);
    assert_eq!(scores, [&json!(60), &json!(20)]);
}

#[test]
fn any_suite_may_have_a_cms_checker() {
    let project = Project::new();
    project.doubling_suite("s", 2).write("suites/s/check.c", CMS_CHECKER);
    project.write("suites/s/suite.toml", "checker = { kind = 'cms', program = 'check.c' }");
    project.write("s.c", solution("", "2 * n + n - 1"));
    assert_eq!(project.report(&["s.c"])["results"][0]["score"], 75);
}

#[test]
fn without_a_checker_cms_wants_the_same_words_on_the_same_lines() {
    let project = Project::new();
    project.write(
        "t/task.yaml",
        "n_input: 1\ninfile: ''\noutfile: ''\ntime_limit: 2\nmemory_limit: 256",
    );
    project.write("t/input/input0.txt", "").write("t/output/output0.txt", "1 2\n3\n");
    for (printed, code) in [(" 1\\t 2 \\n3\\n\\n", 0), ("1 2 3", 1), ("1 2\\n\\n3", 1)] {
        project
            .write("t.py", format!("print('{printed}')"))
            .grader(&["run", "--suite", "t", "t.py"])
            .exits(code);
    }
}

#[test]
fn a_suite_toml_still_stands_in_for_a_package_that_cannot_be_read() {
    let project = Project::new();
    project
        .doubling_suite("double", 1)
        .write("double.c", DOUBLE_C)
        .write("suites/double/task.yaml", "n_input: 1");
    project.grader(&["run", "double.c"]).exits(2).says("input0.txt");
    project.write("suites/double/suite.toml", "");
    project.grader(&["run", "double.c"]).exits(0).says("input0.txt").says("only suite.toml counts");
    project
        .write("suites/double/input/input1.txt", "1\n")
        .write("suites/double/output/output1.txt", "2\n");
    project.grader(&["run", "double.c"]).exits(2).says("input0.txt");
}

fn icpc(project: &Project, settings: &str) {
    project.write("p/problem.yaml", settings).write("p/.timelimit", "0.3");
    for n in 1..=3 {
        project.write(format!("p/data/secret/{n}.in"), format!("{n}\n"));
        project.write(format!("p/data/secret/{n}.ans"), format!("{}\n", 2 * n));
    }
    project.write("p/submissions/accepted/double.c", DOUBLE_C);
}

#[test]
fn verify_tells_what_it_could_not_check_from_what_failed() {
    let project = Project::new();
    icpc(&project, "name: p");
    project.write("p/submissions/accepted/old.py", "print 2 * input()\n");
    project.write("p/submissions/time_limit_exceeded/loop.c", "int main(void) { for (;;); }");
    let verified = project.grader(&["verify", "p", "-j1"]).exits(0).says("≥ 0/100");
    verified.says("old.py is not checked: it is Python 2");
    project.write("p/input_validators/broken.py", "len(map(int, []))\n");
    let refused = project.grader(&["verify", "p"]).exits(1).says("no input at all is valid");
    assert_eq!(refused.stdout.matches("is not a valid input").count(), 1, "{}", refused.stdout);
    assert!(!refused.stdout.contains("the validator refuses"), "{}", refused.stdout);
}

#[test]
fn a_note_among_the_output_validators_is_no_second_one() {
    let project = Project::new();
    icpc(&project, "validation: custom");
    project.write("p/output_validators/any/any.c", "int main(void) { return 42; }");
    project.write("p/output_validators/check.template", "INT(1, 2)");
    let run = ["run", "--suite", "p", "p/submissions/accepted/double.c"];
    project.grader(&run).exits(0).says("check.template: this is no program");
    project.write("p/output_validators/second.c", "int main(void) { return 42; }");
    project.grader(&run).exits(2).says("more than one output validator");
}

#[test]
fn a_checker_beside_a_folder_of_tests_is_named() {
    let project = Project::new();
    project.write("t/test/t.in.1a", "1\n").write("t/test/t.out.1a", "2\n").write("t.c", DOUBLE_C);
    let run = || project.grader(&["run", "t.c", "--suite", "t/test"]).exits(0);
    assert!(!run().stderr.contains("checker"));
    project.write("t/checker.cpp", "int main() {}");
    run().says("`checker.cpp` beside it looks like a checker");
}

#[test]
fn an_included_main_drives_from_within_a_folder() {
    let project = Project::new();
    icpc(&project, "name: p");
    let driver = "import os, runpy\ntop = os.path.dirname(os.path.dirname(__file__))\n\
        [own] = [name for name in os.listdir(top) if name.endswith('.py')]\n\
        print(runpy.run_path(os.path.join(top, own))['twice'](int(input())))";
    project.write("p/include/python3/apart/main.py", driver);
    project.write("mine.py", "def twice(n):\n    return 2 * n\n");
    project.grader(&["run", "mine.py", "--suite", "p", "--time-limit", "5s"]).exits(0);
}

#[test]
fn without_secret_data_the_samples_decide_even_if_the_package_ignores_them() {
    let project = Project::new();
    icpc(&project, "type: scoring");
    std::fs::rename(project.path("p/data/secret"), project.path("p/data/sample")).unwrap();
    project.write("p/data/testdata.yaml", "grader_flags: ignore_sample\non_reject: continue");
    project.write("wrong.c", solution("", "2L"));
    project.grader(&["run", "wrong.c", "--suite", "p"]).exits(1).says("no case in data/secret");
}

#[test]
fn misplaced_solutions_and_validators_are_named() {
    let project = Project::new();
    icpc(&project, "name: p");
    project.write("p/submissions/loose.c", DOUBLE_C).write("p/input_validator/v.c", DOUBLE_C);
    project.grader(&["verify", "p"]).exits(0).says("loose.c is not run").says("v.c is not run");
}
