//! ICPC problem packages, graded and verified as they are.

use std::io::Write;

use serde_json::json;

use crate::layouts::column;
use crate::support::{DOUBLE_C, Project, has_tool, result};

const CURRENT: &str = "problem_format_version: 2025-09\n";

fn printing(text: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{ puts(\"{text}\"); }}\n")
}

#[test]
fn a_zipped_legacy_package_applies_its_flags_and_derives_its_limit() {
    let project = Project::new();
    let mut zip = zip::ZipWriter::new(std::fs::File::create(project.path("half.kpp")).unwrap());
    let files = [
        ("problem.yaml", "name: Half\nvalidator_flags: float_tolerance 0.01\n"),
        ("data/secret/1.in", ""),
        ("data/secret/1.ans", "Yes 0.5\n"),
        ("submissions/accepted/half.c", &printing("Yes 0.5")),
    ];
    for (name, content) in files {
        zip.start_file(format!("half/{name}"), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    project
        .write("class/a/near.c", printing("YES 0.505"))
        .write("class/b/far.c", printing("Yes 0.6"));
    let report = project.report(&["--suite", "half.kpp", "class"]);
    let near = result(&report, "near.c");
    assert_eq!((&near["verdict"], &near["suite"]), (&json!("AC"), &json!("half")));
    assert_eq!(near["time_limit_ms"], 1000);
    assert_eq!(result(&report, "far.c")["verdict"], "WA");
    project.grader(&["verify", "half.kpp"]).exits(0);
}

#[test]
fn included_files_arguments_and_case_files_reach_the_program() {
    let driver = r#"#include <stdio.h>
        #include <stdlib.h>
        long twice(long);
        int main(int argc, char **argv) {
            long n = 0;
            fscanf(fopen("number.txt", "r"), "%ld", &n);
            printf("%ld\n", twice(n) + atol(argv[1]) + {{extra}});
        }"#;
    let project = Project::new();
    project.write(
        "p/problem.yaml",
        format!("{CURRENT}limits: {{time_limit: 1}}\nconstants: {{extra: 100}}"),
    );
    project.write("p/include/c/driver.c", driver);
    project.write("p/data/secret/1.in", "").write("p/data/secret/1.ans", "117\n");
    project
        .write("p/data/secret/1.yaml", "args: ['3']")
        .write("p/data/secret/1.files/number.txt", "7");
    project.write("p/submissions/accepted/twice.c", "long twice(long n) { return 2 * n; }");
    project.write("student.c", "long twice(long n) { return n + n; }");
    project.grader(&["run", "--suite", "p", "student.c"]).exits(0);
    project.grader(&["verify", "p"]).exits(0);
}

#[test]
fn a_validator_with_a_build_script_scores_groups() {
    let validator = r#"#include <stdio.h>
        int main(int argc, char **argv) {
            long answer, output; char path[4096];
            fscanf(fopen(argv[2], "r"), "%ld", &answer);
            if (scanf("%ld", &output) != 1 || output > answer) return 43;
            sprintf(path, "%sscore_multiplier.txt", argv[3]);
            fprintf(fopen(path, "w"), "%f", 1.0 * output / answer);
            return 42;
        }"#;
    let project = Project::new();
    project.doubling_suite("p/data/secret/a", 2).doubling_suite("p/data/secret/b", 2);
    let write = |name: &str, content: &str| project.write(format!("suites/p/{name}"), content);
    write("problem.yaml", &format!("{CURRENT}type: scoring\nlimits: {{time_limit: 1}}"));
    write("data/secret/a/test_group.yaml", "max_score: 40\nscore_aggregation: sum");
    write("data/secret/b/test_group.yaml", "max_score: 60\nscore_aggregation: min");
    write("output_validator/build", "#!/bin/sh\ncc -o run check.c\nchmod +x run\n");
    write("output_validator/check.c", validator);
    write("submissions/accepted/double.c", DOUBLE_C);
    write("submissions/partial/two.c", &printing("2"));
    project.write("two.c", printing("2"));
    let report = project.report(&["--suite", "p", "two.c"]);
    let two = result(&report, "two.c");
    assert_eq!((column(two, "verdict").as_str(), &two["score"]), ("AC AC AC AC", &json!(60)));

    write("submissions/submissions.yaml", "partial:\n  score: 60\n  secret/b: {score: [29, 31]}");
    project.grader(&["verify", "p"]).exits(0);
    write("submissions/submissions.yaml", "partial:\n  secret/b: {score: 60}");
    project.grader(&["verify", "p"]).exits(1).says("partial/two.c").says("secret/b");
}

#[test]
fn verify_runs_input_validators_and_probes_and_names_what_it_cannot_run() {
    let below = r#"#include <stdio.h>
        #include <stdlib.h>
        int main(int argc, char **argv) { long n; return scanf("%ld", &n) == 1 && n < atol(argv[1]) ? 42 : 0; }"#;
    let project = Project::new();
    project.doubling_suite("p/data/secret", 2);
    let write = |name: &str, content: &str| project.write(format!("suites/p/{name}"), content);
    write("problem.yaml", CURRENT);
    write("data/test_group.yaml", "input_validator_args: {below: ['3']}");
    write("input_validators/below.c", below);
    write("input_validators/shape.viva", "<n>;");
    write("data/invalid_input/big.in", "3\n");
    for (extension, content) in [("in", "1\n"), ("ans", "2\n"), ("out", "3\n")] {
        write(&format!("data/invalid_output/off.{extension}"), content);
    }
    write(
        "submissions/accepted/split/main.c",
        "long twice(long);\n#include <stdio.h>\nint main(void) { long n; scanf(\"%ld\", &n); printf(\"%ld\\n\", twice(n)); }",
    );
    write("submissions/accepted/split/twice.c", "long twice(long n) { return 2 * n; }");
    project.grader(&["verify", "p"]).exits(0).says("VIVA");

    write("data/secret/2.yaml", "input_validator_args: ['2']");
    write("data/invalid_input/big.in", "1\n");
    write("data/invalid_output/off.out", "2\n");
    let failed = project.grader(&["verify", "p"]).exits(1);
    failed.says("secret/2").says("invalid_input/big").says("invalid_output/off");
}

/// A package in `p` with one case that doubles 1.
fn doubling_package(project: &Project, problem: &str) {
    project.write("p/problem.yaml", problem).write("p/.timelimit", "2");
    project.write("p/data/secret/1.in", "1\n").write("p/data/secret/1.ans", "2\n");
}

#[test]
fn a_custom_grader_scores_the_groups_that_ask_for_it() {
    let project = Project::new();
    doubling_package(&project, "type: scoring");
    project.write("p/data/secret/2.in", "2\n").write("p/data/secret/2.ans", "4\n");
    project.write(
        "p/data/secret/testdata.yaml",
        "grading: custom\ngrader_flags: 10\non_reject: continue\nrange: 0 40",
    );
    let squaring = "import sys\npassed = sys.stdin.read().split().count('AC')\nprint('AC', int(sys.argv[1]) * passed ** 2)";
    project.write("p/graders/square.py", squaring);
    project.write("class/a/all.c", DOUBLE_C).write("class/b/one.c", printing("2"));
    let scored = |name| {
        let report = project.report(&["--suite", "p", "class"]);
        let own = result(&report, name);
        json!([own["verdict"], own["score"], own["max_score"]])
    };
    assert_eq!([scored("all.c"), scored("one.c")], [json!(["AC", 40, 40]), json!(["WA", 10, 40])]);
    project.write("p/graders/square.py", "print('fine')");
    assert_eq!(scored("all.c"), json!(["JE", null, 40]));
}

#[test]
fn a_packages_programs_get_a_recent_standard_and_pypy_unless_they_need_the_usual_ones() {
    let project = Project::new();
    doubling_package(&project, "");
    let mut programs = vec![
        (
            "later.cpp",
            "#include <bit>\n#include <cstdio>\nint main() { printf(\"%d\", std::popcount(5u)); }",
        ),
        (
            "earlier.cpp",
            "#include <cstdio>\nint main() { int concept = 2; printf(\"%d\", concept); }",
        ),
        ("usual.py", "import sys\nprint(2 if sys.implementation.name == 'cpython' else 1 // 0)"),
    ];
    if has_tool("pypy3") {
        programs
            .push(("fast.py", "import sys\nprint(2 if sys.implementation.name == 'pypy' else 0)"));
    }
    for (name, source) in programs {
        project.write(format!("p/submissions/accepted/{name}"), source);
    }
    project.grader(&["verify", "p"]).exits(0);
}

#[test]
fn programs_find_their_own_files_and_build_scripts_may_move_about() {
    let project = Project::new();
    doubling_package(&project, "validation: custom");
    project.write("p/include/default/factor.txt", "2");
    project.write(
        "p/submissions/accepted/a.py",
        "print(int(input()) * int(open('factor.txt').read()))",
    );
    project.write("p/input_validators/known/inputs.txt", "1\n");
    project.write(
        "p/input_validators/known/main.py",
        "import sys\nexit(42 if sys.stdin.read() == open('inputs.txt').read() else 43)",
    );
    let build = "cd \"$(dirname \"$0\")\"\ncp check.sh run\n/bin/chmod +x run";
    project.script("p/output_validators/same/build", build);
    project.write(
        "p/output_validators/same/check.sh",
        "#!/bin/sh\ncmp -s - \"$2\" && exit 42\nexit 43\n",
    );
    std::os::unix::fs::symlink("nowhere", project.path("p/input_validators/testlib.h")).unwrap();
    project
        .grader(&["verify", "p"])
        .exits(0)
        .says("inputs are valid")
        .says("testlib.h: cannot read");
    std::os::unix::fs::symlink("nowhere", project.path("p/data/secret/2.in")).unwrap();
    project.grader(&["verify", "p"]).exits(2).says("2.in: cannot read");
}

#[test]
fn scores_messages_and_standard_error_count_as_each_version_says() {
    let project = Project::new();
    let judged = |problem: &str, validator: &str, program: &str| {
        doubling_package(&project, problem);
        let validator = format!(
            "import sys\ndef write(name, text): open(sys.argv[3] + name, 'w').write(text)\n{validator}"
        );
        project.write("p/output_validator/check.py", validator).write("p.py", program);
        let report = project.report(&["--suite", "p", "p.py"]);
        json!([report["results"][0]["verdict"], report["results"][0]["score"]])
    };
    let legacy = "type: scoring\nvalidation: custom score\nlimits: {output: 1}";
    let current = &format!("{CURRENT}type: scoring\nlimits: {{output: 1}}");
    let (rejecting, loud) =
        ("write('score.txt', '5')\nexit(43)", "import sys\nsys.stderr.write('x' * 2000000)");
    assert_eq!(judged(legacy, "write('score.txt', '-2.5')\nexit(42)", ""), json!(["AC", -2.5]));
    assert_eq!(judged(legacy, rejecting, ""), json!(["WA", 0]));
    assert_eq!(judged(current, rejecting, ""), json!(["JE", null]));
    assert_eq!(judged(legacy, "exit(42)", loud)[0], "AC");
    assert_eq!(judged(current, "exit(42)", loud)[0], "OLE");

    judged(current, "write('judgemessage.txt', 'x ' * 900 + 'far too low')\nexit(43)", "");
    project.write("p/submissions/wrong_answer/a.py", "");
    project.write("p/submissions/submissions.yaml", "wrong_answer/a.py: {message: too low}");
    project.grader(&["verify", "p"]).exits(0);
}
