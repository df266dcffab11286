//! `grader mutate`.

use serde_json::{Value, json};

use crate::support::{Project, has_tool};

/// Each prints the larger of two numbers, or 0 if they add up to less than 10.
const SOLUTIONS: [(&str, &str, &str); 6] = [
    (
        "gcc",
        "a.c",
        "#include <stdio.h>\nint main(void) {\n  int a, b;\n  scanf(\"%d %d\", &a, &b);\n  if (a + b < 10) a = b = 0;\n  printf(\"%d\\n\", a > b ? a : b);\n}\n",
    ),
    (
        "g++",
        "a.cpp",
        "#include <cstdio>\nint main() {\n  int a, b;\n  scanf(\"%d %d\", &a, &b);\n  printf(\"%d\\n\", a + b < 10 ? 0 : a > b ? a : b);\n}\n",
    ),
    (
        "python3",
        "a.py",
        "a, b = map(int, input().split())\nprint(0 if a + b < 10 else max(a, b))\n",
    ),
    (
        "javac",
        "Main.java",
        "public class Main {\n  public static void main(String[] args) {\n    var in = new java.util.Scanner(System.in);\n    int a = in.nextInt(), b = in.nextInt();\n    System.out.println(a + b < 10 ? 0 : Math.max(a, b));\n  }\n}\n",
    ),
    (
        "rustc",
        "a.rs",
        "fn main() {\n    let text = std::io::read_to_string(std::io::stdin()).unwrap();\n    let v: Vec<u8> = text.split_whitespace().flat_map(str::parse).collect();\n    let &[a, b] = v.as_slice() else { return };\n    println!(\"{}\", if a + b < 10 { 0 } else { a.max(b) });\n}\n",
    ),
    (
        "go",
        "a.go",
        "package main\nimport \"fmt\"\nfunc main() {\n  var a, b int\n  fmt.Scan(&a, &b)\n  if b > a { a, b = b, a }\n  if a + b < 10 { a = 0 }\n  fmt.Println(a)\n}\n",
    ),
];

/// A suite that has no case at or beside the sum 10.
fn weak_suite(solution: usize) -> Project {
    let (project, (_, name, source)) = (Project::new(), SOLUTIONS[solution]);
    project.write("suites/s/suite.toml", "reference = 'right.c'\ninput = 'a: 0..9, b: 0..9'");
    project
        .write("suites/s/right.c", SOLUTIONS[0].2)
        .write(format!("suites/s/submissions/accepted/{name}"), source);
    for (case, input, answer) in [(1, "1 2", 0), (2, "9 8", 9), (3, "6 8", 8)] {
        project.write(format!("suites/s/data/secret/{case}.in"), format!("{input}\n"));
        project.write(format!("suites/s/data/secret/{case}.ans"), format!("{answer}\n"));
    }
    project
}

/// Bounded by a count, so that a slow machine finds the same.
fn mutate(project: &Project, args: &[&str], code: i32) -> Value {
    let fixed = ["mutate", "s", "--json", "-", "--seconds", "600", "--inputs", "80", "--seed", "1"];
    project.grader(&[&fixed, args].concat()).exits(code).json()
}

fn files_under(folder: &std::path::Path) -> usize {
    walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .count()
}

#[test]
fn the_holes_of_a_suite_are_shown_and_the_fewest_inputs_close_them() {
    let project = weak_suite(0);
    project.grader(&["verify", "s"]).exits(0);
    let before = [project.root(), project.cache()].map(|folder| files_under(&folder));
    let report = mutate(&project, &[], 1);
    assert_eq!(files_under(&project.root()), before[0]);
    // A hello-world program may be built, to see whose fault a failure is.
    assert!(files_under(&project.cache()) <= before[1] + 1);

    let results = report["results"].as_array().unwrap();
    let shown: Vec<_> =
        results.iter().map(|result| result["change"]["after"].as_str().unwrap()).collect();
    assert_eq!(
        shown,
        ["if (a + b <= 10) a = b = 0;", "if (a + b < 11) a = b = 0;", "if (a + b < 9) a = b = 0;"]
    );
    assert_eq!(
        (&results[0]["solution"], &results[0]["change"]["line"]),
        (&json!("accepted/a.c"), &json!(5))
    );
    assert_eq!(
        (&results[0]["found"]["actual"], &results[0]["found"]["shrinking"]),
        (&json!("0\n"), &json!("minimal"))
    );
    let counts = report["mutants"].as_object().unwrap();
    assert_eq!(
        counts.values().filter_map(Value::as_u64).sum::<u64>(),
        2 * counts["total"].as_u64().unwrap()
    );
    assert_eq!(mutate(&project, &["-j", "1"], 1), report);

    assert_eq!(mutate(&project, &["--save"], 1)["saved"].as_array().unwrap().len(), 2);
    assert_eq!(mutate(&project, &[], 0)["results"], json!([]));
    project.grader(&["verify", "s"]).exits(0);
}

#[test]
fn every_language_has_its_comparison_shown() {
    for (index, (_, name, _)) in
        SOLUTIONS.iter().enumerate().skip(1).filter(|(_, one)| has_tool(one.0))
    {
        let arguments = [
            "mutate",
            "s",
            "--solution",
            name,
            "--seconds",
            "600",
            "--inputs",
            "60",
            "--seed",
            "1",
        ];
        weak_suite(index)
            .grader(&arguments)
            .exits(1)
            .says("a + b <= 10")
            .says(&format!("accepted/{name}:"));
    }
}

#[test]
fn an_accepted_solution_that_is_wrong_is_shown_once_and_not_through_its_mutants() {
    let project = weak_suite(0);
    project
        .write("suites/s/submissions/accepted/a.c", SOLUTIONS[0].2.replace("a + b < 10", "a < 4"));
    let report = mutate(&project, &["--solution", "accepted/*", "--mutants", "1"], 1);
    assert_eq!(report["results"][0]["change"], Value::Null);
    assert!(report["mutants"]["not_tried"].as_u64() > Some(0));
}

#[test]
fn a_suite_that_cannot_be_searched_is_refused() {
    let project = weak_suite(0);
    project
        .grader(&["mutate", "s", "--solution", "*.kt"])
        .exits(2)
        .says("no accepted solution to mutate");
    project.grader(&["mutate", "2240", "--save"]).exits(2).says("not a folder");
    project.write("suites/s/suite.toml", "");
    project.grader(&["mutate", "s"]).exits(2).says("describe its `input`");
}
