//! `grader stress` and `grader run --explain`.

use serde_json::{Value, json};

use crate::support::{Project, result};

const RIGHT_PLUMS: &str = include_str!("../../suites/2240/submissions/accepted/table.c");
const WRONG_PLUMS: &str =
    include_str!("../../suites/2240/submissions/wrong_answer/free-tree-2-after-first-plum.c");
const WRONG_JUMP: &str =
    include_str!("../../suites/2253/submissions/wrong_answer/misses-two-stones.c");
const WRONG_SUIT: &str =
    include_str!("../../suites/12786/submissions/wrong_answer/no-doubling-above-10.c");

/// Prints a count and that many numbers below 1000.
const GENERATOR: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    srand(atoi(argv[2]));
    int n = 2 + rand() % atoi(argv[1]);
    printf("%d\n", n);
    while (n--) printf("%d%c", rand() % 1000, n ? ' ' : '\n');
}"#;

const VALIDATOR: &str = r#"#include <stdio.h>
int main(void) {
    int n, x;
    if (scanf("%d", &n) != 1 || n < 1 || getchar() != '\n') return 1;
    while (n--) if (scanf("%d", &x) != 1 || x < 0 || getchar() != (n ? ' ' : '\n')) return 1;
    return getchar() != EOF;
}"#;

/// Adds the numbers up, with `slip` run on each of them, `x`.
fn sum(slip: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{ int n, x, sum = 0; scanf(\"%d\", &n);\n\
         for (int i = 0; i < n; i++) {{ scanf(\"%d\", &x); {slip}; sum += x; }} printf(\"%d\\n\", sum); }}"
    )
}

/// The suite `sum`, with `settings` among its keys and one large case.
fn sum_project(settings: &str) -> Project {
    let project = Project::new();
    let table = "[[generate]]\nname = 'secret/random'\nprogram = 'gen.c'\nargs = ['30', '{seed}']";
    project
        .write("suites/sum/suite.toml", format!("reference = 'sum.c'\n{settings}\n{table}"))
        .write("suites/sum/sum.c", sum(""))
        .write("suites/sum/gen.c", GENERATOR)
        .write("suites/sum/valid.c", VALIDATOR)
        .write("suites/sum/data/secret/1.in", format!("61\n{}750\n", "1 ".repeat(60)))
        .write("suites/sum/data/secret/1.ans", "810\n");
    project
}

/// Bounded by a count, so that a slow machine finds the same.
fn stress(project: &Project, args: &[&str], code: i32) -> Value {
    let fixed = ["stress", "--json", "-", "--seconds", "600", "--inputs", "150", "--seed", "1"];
    project.grader(&[&fixed, args].concat()).exits(code).json()
}

#[test]
fn built_in_problems_shrink_to_their_smallest_inputs_on_any_number_of_jobs() {
    let project = Project::new();
    project
        .write("class/right/2240.c", RIGHT_PLUMS)
        .write("class/wrong/2240.c", WRONG_PLUMS)
        .write("class/wrong/2253.c", WRONG_JUMP)
        .write("class/wrong/12786.c", WRONG_SUIT);
    let report = stress(&project, &["class", "-j", "3"], 1);
    let right = json!({"path": "class/right/2240.c", "suite": "2240", "tried": 150, "found": null});
    assert_eq!(*result(&report, "right/2240.c"), right);
    let plums = json!({
        "input": "4 1\n2\n2\n1\n1\n", "expected": "2\n", "actual": "3\n",
        "verdict": "WA", "shrinking": "minimal",
    });
    assert_eq!(result(&report, "wrong/2240.c")["found"], plums);
    assert_eq!(result(&report, "2253.c")["found"]["input"], "2 0\n");
    assert_eq!(result(&report, "12786.c")["found"]["input"], "2\n1\n1 11\n1 20\n");
    assert_eq!(stress(&project, &["class", "-j", "1"], 1), report);

    let shown = project.grader(&["stress", "class/wrong/2253.c", "--seed", "4"]).exits(1);
    shown.says("wrong answer after 1 input").says("| 2 0").says("--seed 4 repeats");
}

#[test]
fn an_own_suite_shrinks_under_its_validator_and_keeps_the_verdict() {
    let project = sum_project("validator = 'valid.c'");
    project
        .write("wrong.c", sum("if (x > 700) x--"))
        // Its simplest inputs crash instead, which is another failure.
        .write("two-faults.c", sum("if (n == 1 && x > 700) return 1; if (x > 700) x--"))
        .write("crashes.c", sum("if (i == 2) return 1"))
        .write("broken.c", "int main( {");
    let report = stress(
        &project,
        &["wrong.c", "two-faults.c", "crashes.c", "broken.c", "--suite", "sum"],
        1,
    );
    let found = |name| &result(&report, name)["found"];
    assert_eq!(
        (&found("wrong.c")["input"], &found("wrong.c")["actual"]),
        (&json!("1\n701\n"), &json!("700\n"))
    );
    assert!(
        ["2\n0 701\n", "2\n701 0\n"].contains(&found("two-faults.c")["input"].as_str().unwrap())
    );
    assert_eq!(
        (&found("crashes.c")["input"], &found("crashes.c")["verdict"]),
        (&json!("3\n0 0 0\n"), &json!("RE"))
    );
    assert!(result(&report, "broken.c")["error"].as_str().unwrap().contains("broken.c:1"));
}

#[test]
fn without_a_validator_the_smallest_generated_input_is_kept() {
    let project = sum_project("");
    project.write("wrong.c", sum("if (i == 3) x++"));
    let found = &stress(&project, &["wrong.c", "--suite", "sum"], 1)["results"][0]["found"];
    assert_eq!(found["shrinking"], "generated");
    assert!(found["input"].as_str().unwrap().starts_with("4\n"), "{found}");
}

#[test]
fn saved_cases_catch_the_class_and_are_saved_once() {
    let project = sum_project("validator = 'valid.c'");
    project
        .write("class/kim/sum.c", sum("if (x > 800) x--"))
        .write("class/lee/sum.c", sum("if (x > 800) x++"))
        .write("class/park/sum.c", sum("if (x > 900) x = 0"))
        .write("class/yoon/sum.c", sum(""));
    project.grader(&["run", "class"]).exits(0);
    for _ in 0..2 {
        let report = stress(&project, &["class", "--save"], 1);
        assert_eq!(result(&report, "lee/sum.c")["saved"], "suites/sum/data/secret/stress-01.in");
    }
    let saved = |name| project.read(format!("suites/sum/data/secret/stress-{name}"));
    assert_eq!(
        ["01.in", "01.ans", "02.in", "02.ans"].map(saved),
        ["1\n801\n", "801\n", "1\n901\n", "901\n"]
    );
    assert_eq!(project.path("suites/sum/data/secret").read_dir().unwrap().count(), 6);
    let report = project.report(&["class"]);
    let verdict = |name| result(&report, &format!("{name}/sum.c"))["verdict"].clone();
    assert_eq!(["kim", "lee", "park", "yoon"].map(verdict), ["WA", "WA", "WA", "AC"]);
}

#[test]
fn a_checker_decides_what_is_wrong() {
    let project =
        sum_project("validator = 'valid.c'\n[checker]\nkind = 'testlib'\nprogram = 'near.c'");
    let checker = r#"#include <stdio.h>
        int main(int argc, char **argv) {
            int output, answer;
            fscanf(fopen(argv[2], "r"), "%d", &output), fscanf(fopen(argv[3], "r"), "%d", &answer);
            return output - answer > 2;
        }"#;
    project.write("suites/sum/near.c", checker).write("over.c", sum("x++"));
    let found = &stress(&project, &["over.c", "--suite", "sum"], 1)["results"][0]["found"];
    assert_eq!((&found["input"], &found["actual"]), (&json!("3\n0 0 0\n"), &json!("3\n")));
}

#[test]
fn faults_of_the_suite_are_never_blamed_on_the_submission() {
    let project = sum_project("validator = 'valid.c'");
    project.write("right.c", sum("")).doubling_suite("double", 1);
    let error = || {
        let report = stress(&project, &["right.c", "--suite", "sum"], 3);
        assert_eq!(report["results"][0]["found"], Value::Null);
        report["results"][0]["error"].as_str().unwrap().to_owned()
    };
    project.write("suites/sum/sum.c", sum("if (i == 5) return 7"));
    assert!(error().contains("the reference exited with status 7"));
    project.write("suites/sum/gen.c", GENERATOR.replace("% 1000", "% 1000 - 999"));
    assert!(
        error().contains("secret/random with the seed") && error().contains("not a valid input")
    );

    project.grader(&["stress", "right.c", "--suite", "double"]).exits(2).says("has no generator");
    project
        .grader(&["stress", "right.c", "--suite", "2240", "--save"])
        .exits(2)
        .says("not a folder");
}

#[test]
fn explain_adds_a_minimal_input_to_each_wrong_answer_that_can_have_one() {
    let project = sum_project("validator = 'valid.c'");
    project
        .doubling_suite("double", 1)
        .write("class/kim/sum.c", sum("if (x > 700) x--"))
        .write("class/kim/double.c", "int main(void) {}")
        .write("class/kim/2240.c", WRONG_PLUMS)
        .write("class/lee/2240.c", WRONG_PLUMS)
        .write("class/lee/sum.c", sum(""));
    assert!(!project.report(&["class"]).to_string().contains("counterexample"));
    let outcome = project.grader(&["run", "class", "--explain", "--json", "-"]).exits(1);
    let report = outcome.says("suite double has no generator").json();
    let example = |name| &result(&report, name)["counterexample"];
    let expected =
        json!({"input": "1\n701\n", "expected": "701\n", "actual": "700\n", "verdict": "WA"});
    assert_eq!(*example("kim/sum.c"), expected);
    assert_eq!(example("kim/2240.c")["input"], "4 1\n2\n2\n1\n1\n");
    assert_eq!(example("lee/2240.c"), example("kim/2240.c"));
    assert!(example("lee/sum.c").is_null() && example("double.c").is_null());
}
