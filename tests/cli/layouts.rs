//! Suites as people have them: layouts, saved forms, groups and mistakes.

use serde_json::{Value, json};

use crate::support::{DOUBLE_C, Project, result};

/// Right except on 3.
const FAILS_ON_THREE: &str = r#"#include <stdio.h>
int main(void) { long n; if (scanf("%ld", &n) != 1) return 1; printf("%ld\n", n == 3 ? 0 : 2 * n); }
"#;

/// One field of each case, joined by spaces.
pub fn column(result: &Value, field: &str) -> String {
    let cases = result["cases"].as_array().unwrap().iter();
    cases.map(|case| case[field].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_layout_is_graded_in_natural_order_without_configuration() {
    let layouts = [
        ("flat", "#.in", "#.out"),
        ("nested", "deep/er/#.IN", "deep/er/#.Ans"),
        ("folders", "input/input#.txt", "output/output#.txt"),
        ("numbered", "input#.txt", "output#.txt"),
        ("polygon", "tests/#", "tests/#.a"),
    ];
    let project = Project::new();
    for (id, input, answer) in layouts {
        for number in [2, 3, 10, 11] {
            let path =
                |name: &str| format!("suites/{id}/{}", name.replace('#', &number.to_string()));
            project.write(path(input), format!("{number}\n"));
            project.write(path(answer), format!("{}\n", 2 * number));
        }
        project.write(format!("class/{id}.c"), FAILS_ON_THREE);
    }
    let report = project.report(&["class"]);
    for (id, ..) in layouts {
        let result = result(&report, &format!("{id}.c"));
        assert_eq!(column(result, "verdict"), "AC WA AC AC", "{id}");
        assert_eq!((&result["score"], &result["max_score"]), (&json!(75), &json!(100)), "{id}");
    }
}

#[test]
fn saved_forms_are_cleaned_unless_the_suite_opts_out() {
    let count_bytes = "#include <stdio.h>\nint main(void) { int n = 0; while (getchar() != EOF) n++; printf(\"%d\\n\", n); }";
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let project = Project::new();
    project.write("count.c", count_bytes);
    project.write("s/bom.in", "\u{feff}12\n").write("s/bom.ans", "\u{feff}3\n");
    project.write("s/crlf.in", "12\r\n").write("s/crlf.ans", "3\r\n");
    project.write("s/wide.in", utf16("\u{feff}12\r\n")).write("s/wide.ans", utf16("\u{feff}3\r\n"));
    let verdicts =
        || column(&project.report(&["--suite", "s", "count.c"])["results"][0], "verdict");
    assert_eq!(verdicts(), "AC AC AC");
    project.write("s/suite.toml", "normalize = false");
    assert_eq!(verdicts(), "WA WA WA");
}

#[test]
fn groups_score_by_their_rule_whatever_the_number_of_jobs() {
    let project = Project::new();
    for group in ["all", "sum", "after"] {
        project.doubling_suite(&format!("double/data/secret/{group}"), 4);
    }
    let toml = "[[group]]\nname = 'secret/sum'\npoints = 20\nscoring = 'sum'\n\
        [[group]]\nname = 'secret/all'\npoints = 30\n\
        [[group]]\nname = 'secret/after'\nscoring = 'sum'\nrequires = ['secret/all']";
    project.write("suites/double/suite.toml", toml);
    project.write("class/a/double.c", FAILS_ON_THREE).write("class/b/double.c", DOUBLE_C);
    for jobs in ["1", "4"] {
        let report = project.report(&["class", "--no-cache", "-j", jobs]);
        let wrong = result(&report, "a/double.c");
        assert_eq!(column(wrong, "verdict"), "AC AC WA AC AC AC WA SKIP SKIP SKIP SKIP SKIP");
        assert_eq!(
            wrong["groups"][2],
            json!({"name": "secret/after", "score": 0, "max_score": 50})
        );
        assert_eq!(
            (&wrong["score"], &result(&report, "b/double.c")["score"]),
            (&json!(15), &json!(100))
        );
    }
}

#[test]
fn a_broken_suite_stops_the_run_with_its_cause() {
    let project = Project::new();
    project.write("double.c", DOUBLE_C).write("suites/double/README.md", "");
    project.grader(&["run", "double.c"]).exits(2).says("the suite has no case");
    project.doubling_suite("double", 1).write("suites/double/2.in", "2\n");
    project
        .grader(&["run", "double.c"])
        .exits(2)
        .says("suites/double/2.in: this input has no answer");
    project.write("suites/double/2.ans", "4\n").write("suites/other/suite.toml", "\ntime_limt = 1");
    let refused = project.grader(&["run", "double.c"]).exits(2);
    refused.says("suites/other/suite.toml:2").says("did you mean `time_limit`?");
}
