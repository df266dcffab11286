//! Work that builds share must change no verdict.

use serde_json::Value;

use crate::support::{Project, has_tool, result, skip, verdicts};

const INCLUDE: &str = "#include <bits/stdc++.h>\n";
const MAIN: &str = "int main() { long n; std::cin >> n; std::cout << 2 * n; }\n";

/// Whether the cache holds anything as large as a warm-up, which no program here is.
fn has_warm_up(project: &Project) -> bool {
    let files = walkdir::WalkDir::new(project.cache()).into_iter().map(Result::unwrap);
    files.map(|file| file.path().metadata().unwrap().len()).any(|size| size > 4 << 20)
}

/// Grades `sources` together, and then those that should fail each alone, where no warm-up pays.
fn same_alone_and_together(extension: &str, sources: &[(String, &str)]) {
    let grade = |indices: &[usize]| -> (Value, bool) {
        let project = Project::new();
        project.doubling_suite("double", 1);
        for &index in indices {
            project.write(format!("s{index}/double.{extension}"), &sources[index].0);
        }
        (project.report(&["-j1"]), has_warm_up(&project))
    };
    let (together, is_warmed_up) = grade(&Vec::from_iter(0..sources.len()));
    assert!(is_warmed_up);
    for (index, (source, verdict)) in sources.iter().enumerate() {
        let path = format!("s{index}/double.{extension}");
        assert_eq!(result(&together, &path)["verdict"], *verdict, "{source}");
        if *verdict == "CE" {
            let (alone, is_warmed_up) = grade(&[index]);
            assert!(!is_warmed_up);
            assert_eq!(result(&alone, &path)["message"], result(&together, &path)["message"]);
        }
    }
}

#[test]
fn the_precompiled_header_changes_no_build() {
    if !has_tool("g++") {
        return;
    }
    let sources = [
        (format!("{INCLUDE}{MAIN}"), "AC"),
        (format!("{INCLUDE}{INCLUDE}{MAIN}"), "AC"),
        (format!("{INCLUDE}#define _GLIBCXX_DEBUG\n#include <vector>\n{MAIN}"), "AC"),
        (
            format!("{INCLUDE}using namespace std;\nint count;\nint main() {{ return count; }}"),
            "CE",
        ),
        // These two would build if the header were loaded before their first line.
        (format!("#define size 3\n{INCLUDE}{MAIN}"), "CE"),
        (format!("std::vector<int> early;\n{INCLUDE}{MAIN}"), "CE"),
    ];
    same_alone_and_together("cpp", &sources);
}

#[test]
fn the_javac_archive_changes_no_build() {
    if !has_tool("javac") {
        return;
    }
    let printing = |value: String| {
        format!(
            "class Main {{ public static void main(String[] args) {{\n\
             long n = new java.util.Scanner(System.in).nextLong(); System.out.println({value}); }} }}"
        )
    };
    let mut sources: Vec<_> =
        (0..5).map(|k| (printing(format!("2 * n + {k} - {k}")), "AC")).collect();
    sources.push((printing("missing".into()), "CE"));
    same_alone_and_together("java", &sources);
}

#[test]
fn the_javac_archive_changes_no_build_of_unit_tests() {
    if !std::path::Path::new("/usr/share/java/junit-platform-launcher.jar").exists() {
        return skip("JUnit is not installed");
    }
    let project = Project::new();
    let calc = |body: &str| format!("class Calc {{ static int {body} }}");
    let settings = "reference = 'solution'\n[tests]\nframework = 'junit'\nsample = 'Checks.java'";
    let test = "public class Checks { @org.junit.Test public void one() { \
        org.junit.Assert.assertEquals(2, Calc.two()); } }";
    project.write("suites/calc/suite.toml", settings).write("suites/calc/Checks.java", test);
    project.write("suites/calc/solution/Calc.java", calc("two() { return 2; }"));
    project.grader(&["gen", "calc"]).exits(0);
    let bodies = ["two() { return 1 + 1; }", "two() { return 3; }", "two() { }", "one = 1;"];
    for (index, body) in bodies.iter().enumerate() {
        project.write(format!("class/s{index}/Calc.java"), calc(body));
    }
    let grade = |path: &str| project.report(&[path, "--suite", "calc", "-j1"]);
    let faults = |report: &Value, index: usize| {
        let result = result(report, &format!("s{index}/Calc.java"));
        [result["message"].clone(), result["cases"][0]["detail"]["message"].clone()]
    };
    let alone = [2, 3].map(|index| faults(&grade(&format!("class/s{index}/Calc.java")), index));
    assert!(!has_warm_up(&project));
    std::fs::remove_dir_all(project.cache()).unwrap();
    let together = grade("class");
    assert!(has_warm_up(&project));
    assert_eq!(verdicts(&together), ["AC", "WA", "CE", "CE"]);
    assert_eq!([2, 3].map(|index| faults(&together, index)), alone);
}

/// Its builds are slow, so each source also shows another way to write a program.
#[test]
fn the_kotlin_archive_serves_every_kind_of_program() {
    if !has_tool("kotlinc") {
        return;
    }
    let project = Project::new();
    project.doubling_suite("double", 1).write("suites/double/suite.toml", "time_limit = 30");
    let double = "println(2 * readln().toLong())";
    let in_object = format!("object A {{ @JvmStatic fun main(args: Array<String>) = {double} }}");
    let gradle = "package app\nimport util.twice\nfun main() = println(readln().toInt().twice())";
    project
        .write("class/kim/Main.kt", format!("package `1 a`.b\nfun main() {{ {double} }}"))
        .write("class/lee/double.kt", in_object)
        .write("class/park/build.gradle.kts", "plugins { kotlin(\"jvm\") }")
        .write("class/park/src/main/kotlin/app/Main.kt", gradle)
        .write(
            "class/park/src/main/kotlin/util/Math.kt",
            "package util\nfun Int.twice() = 2 * this",
        )
        .write("class/yun/double.kt", "fun main() = println(missing)");
    let report = project.report(&["class", "--suite", "double", "-j1"]);
    assert_eq!(verdicts(&report), ["AC", "AC", "AC", "CE"], "{report:#}");
    let message = result(&report, "yun/double.kt")["message"].as_str().unwrap();
    assert!(message.starts_with("double.kt:1:22: error: unresolved reference"), "{message}");
    assert!(has_warm_up(&project));
}

#[test]
fn a_rust_array_too_large_for_one_build_still_meets_the_memory_limit() {
    let source = "static mut TABLE: [u8; 1 << 29] = [0; 1 << 29];\n\
                  fn main() { unsafe { (*std::hint::black_box(&raw mut TABLE)).fill(1) } }";
    let project = Project::new();
    project.doubling_suite("double", 1).write("double.rs", source);
    assert_eq!(result(&project.report(&[]), "double.rs")["verdict"], "MLE");
}
