//! What is found in repositories and downloads also builds, runs and gets its own verdict.

use crate::support::{DOUBLE_C, Project, has_tool, result, zipped};

const WRONG_C: &str = "int main(void) { return 0; }\n";
const USES_HEADER_C: &str = "#include <stdio.h>\n#include \"twice.h\"\n\
    int main(void) { long n; if (scanf(\"%ld\", &n) == 1) printf(\"%ld\\n\", twice(n)); }\n";
const TWICE_C: &str = "long twice(long n) { return 2 * n; }\n";

#[test]
fn a_download_gives_each_student_their_own_verdict() {
    let project = Project::new();
    let inner = zipped(&[
        ("hw/src/double.c", USES_HEADER_C.as_bytes()),
        ("hw/src/twice.c", TWICE_C.as_bytes()),
        ("hw/include/twice.h", b"long twice(long);"),
        ("hw/src/broken.c", b"int ("),
    ]);
    let claims = format!("// grader: expect=WA\n{WRONG_C}");
    let download = zipped(&[
        ("Kim_1_assignsubmission_file/hw.zip", &inner[..]),
        ("Lee_2_assignsubmission_file/double.c", claims.as_bytes()),
        ("Lee_2_assignsubmission_file/suite.toml", b"nonsense"),
        ("Park_3_assignsubmission_file/double.c", TWICE_C.as_bytes()),
        ("Yun_4_assignsubmission_file/../../escaped.c", DOUBLE_C.as_bytes()),
    ]);
    project.doubling_suite("double", 2).write("download.zip", download);
    let report = project.grader(&["run", "download.zip", "--json", "-"]).exits(1).json();
    let results = report["results"].as_array().unwrap().iter();
    let lines: Vec<_> =
        results.map(|r| format!("{} {} {}", r["author"], r["verdict"], r["expected"])).collect();
    assert_eq!(lines, [r#""Kim" "AC" null"#, r#""Lee" "WA" null"#, r#""Park" "CE" null"#]);
    assert_eq!(
        report["results"][0]["path"],
        "download.zip/Kim_1_assignsubmission_file/hw.zip/hw/src/double.c"
    );
    let refused = report["skipped"].as_array().unwrap().last().unwrap();
    assert_eq!((&refused["kind"], &refused["student"]["name"]), (&"refused".into(), &"Yun".into()));
}

#[test]
fn programs_of_several_files_run_in_every_language() {
    let java_main = "package app; import lib.Twice; public class Main { public static void main(String[] a) {\
        System.out.println(Twice.of(new java.util.Scanner(System.in).nextLong())); } }";
    let rust_main = "mod twice; fn main() { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap();\
        println!(\"{}\", twice::of(s.trim().parse().unwrap())); }";
    let programs = [
        (
            "javac",
            [
                ("src/app/Main.java", java_main),
                (
                    "src/lib/Twice.java",
                    "package lib; public class Twice { public static long of(long n) { return 2 * n; } }",
                ),
            ],
        ),
        (
            "python3",
            [
                ("main.py", "from lib.twice import of\nprint(of(int(input())))"),
                ("lib/twice.py", "def of(n):\n    return 2 * n"),
            ],
        ),
        (
            "node",
            [
                (
                    "src/main.js",
                    "console.log(require('../twice')(+require('fs').readFileSync(0, 'utf8')))",
                ),
                ("twice.js", "module.exports = n => 2 * n"),
            ],
        ),
        (
            "rustc",
            [("src/main.rs", rust_main), ("src/twice.rs", "pub fn of(n: i64) -> i64 { 2 * n }")],
        ),
    ];
    let project = Project::new();
    project.doubling_suite("double", 1);
    let programs: Vec<_> = programs.into_iter().filter(|(tool, _)| has_tool(tool)).collect();
    for (tool, files) in &programs {
        for (name, source) in files {
            project.write(format!("class/fond-of-{tool}/{name}"), source);
        }
    }
    let report =
        project.grader(&["run", "class", "--suite", "double", "--json", "-"]).exits(0).json();
    assert_eq!(report["results"].as_array().unwrap().len(), programs.len());
}

#[test]
fn a_repository_passes_on_samples_markers_and_no_configuration() {
    let project = Project::new();
    project
        .write("Silver/9999. Double/Double.c", DOUBLE_C)
        .write("Silver/9999. Double/input1.txt", "\u{feff}4\r\n")
        .write("Silver/9999. Double/output1.txt", "8\r\n")
        .write("dp/idea.c", format!("// grader: suite=2240 expect=WA\n{WRONG_C}"))
        .write("dp/12240.c", WRONG_C)
        .write("leetcode/2240.c", WRONG_C);
    let report = project.grader(&["run", "--json", "-"]).exits(0).json();
    let sampled = result(&report, "Double.c");
    assert_eq!((&sampled["suite"], &sampled["samples_only"]), (&"9999".into(), &true.into()));
    assert_eq!(result(&report, "idea.c")["verdict"], "WA");
    assert!(sampled["author"].is_null());
    project.grader(&["run", "--list-skipped"]).says("dp/12240.c").says("filed under leetcode");
    project.grader(&["run", "leetcode"]).exits(2).says("found nothing to grade");
    project
        .grader(&["run", "dp", "--layout", "student"])
        .exits(2)
        .says("dp/idea.c: matches no suite");
}

#[test]
fn reports_among_the_students_folders_are_not_students() {
    let project = Project::new();
    project
        .doubling_suite("double", 1)
        .write("kim/double.c", DOUBLE_C)
        .write("lee/double.c", DOUBLE_C);
    for _ in 0..2 {
        let args = ["run", "--feedback", "for-each", "--cache-dir", "kept", "--csv", "-"];
        let sheet = project.grader(&args).exits(0).stdout;
        assert_eq!(sheet.lines().count(), 3, "{sheet}");
    }
}
