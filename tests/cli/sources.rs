//! Source files as students hand them in, and toolchains as people install them.

use std::os::unix::fs::PermissionsExt;

use crate::support::{DOUBLE_C, Outcome, Project, has_tool, levels, result, verdicts};

const DOUBLE_PYTHON: &str = "print(2 * int(input()))\n";
const CLASS: [&str; 3] = ["class", "--suite", "double"];

/// Files under `class`, and the suite `double` with time to spare.
fn class<N: AsRef<str>, C: AsRef<[u8]>>(files: impl IntoIterator<Item = (N, C)>) -> Project {
    let project = Project::new();
    project.doubling_suite("double", 1).write("suites/double/suite.toml", "time_limit = 30");
    for (name, content) in files {
        project.write(format!("class/{}", name.as_ref()), content);
    }
    project
}

fn java(before: &str, name: &str) -> String {
    let body = "System.out.println(2 * new java.util.Scanner(System.in).nextInt());";
    format!("{before} class {name} {{ public static void main(String[] args) {{ {body} }} }}\n")
}

/// `source` in UTF-8 with a BOM and CRLF, in UTF-16, and in CP949.
fn saved_forms(source: &str) -> [Vec<u8>; 3] {
    let marked = format!("\u{feff}{}", source.replace('\n', "\r\n"));
    let wide = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    [marked.into_bytes(), wide, encoding_rs::EUC_KR.encode(source).0.into_owned()]
}

fn write_script(project: &Project, name: &str, body: &str) {
    project.write(name, format!("#!/bin/sh\n{body}\n"));
    std::fs::set_permissions(project.path(name), std::fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn java_runs_whatever_its_file_package_and_class_are_called() {
    if !has_tool("javac") {
        return;
    }
    let decoys = "// public class Comment {\n/* class Block { void main( */\n\
                  class Helper { String text = \"public class Text {\"; }\npublic";
    let project = class([
        ("kim/2240.java", java("package 백준.dp;\npublic", "자두나무")),
        ("lee/Main-1 (2).java", java(decoys, "Solution")),
        ("park/parkjisoo_1234_5678_Main.java", java("", "Main")),
    ]);
    for level in levels() {
        let mut command = project.command(&["run", "--json", "-", "--sandbox", level]);
        let report = Outcome::of(command.args(CLASS).env("LC_ALL", "C")).json();
        assert_eq!(verdicts(&report), ["AC"; 3], "{report:#}");
    }
}

#[test]
fn any_encoding_and_any_path_builds_in_the_c_locale() {
    let programs = [
        ("gcc", "c", "#include <stdio.h>\nint main() { puts(\"안녕하세요\"); }\n"),
        ("g++", "cpp", "#include <cstdio>\nint main() { std::puts(\"안녕하세요\"); }\n"),
        ("rustc", "rs", "fn main() { println!(\"안녕하세요\"); }\n"),
        ("go", "go", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(\"안녕하세요\") }\n"),
        ("python3", "py", "# -*- coding: cp949 -*-\nprint('안녕하세요')\n"),
        ("node", "js", "console.log('안녕하세요');\n"),
        (
            "javac",
            "java",
            "class A { public static void main(String[] a) { System.out.println(\"안녕하세요\"); } }\n",
        ),
    ];
    let mut files = Vec::new();
    for (_, extension, source) in programs.into_iter().filter(|program| has_tool(program.0)) {
        for (form, content) in ["-o x", "과제 1", "@it's $(x)"].iter().zip(saved_forms(source)) {
            files.push((format!("-김 민수 {}/{form}.{extension}", files.len()), content));
        }
    }
    let (count, project) = (files.len(), class(files));
    project.write("suites/double/1.ans", "안녕하세요\n");
    let mut command = project.command(&["run", "--json", "-"]);
    let report = Outcome::of(command.args(CLASS).env("LC_ALL", "C")).json();
    assert_eq!(verdicts(&report), vec!["AC"; count], "{report:#}");
}

#[test]
fn files_of_one_name_get_their_own_verdicts() {
    let tripling = DOUBLE_C.replace("2 *", "3 *");
    let project = class([("a/main.c", DOUBLE_C), ("b/main.c", &tripling), ("c/main.c", DOUBLE_C)]);
    assert_eq!(verdicts(&project.report(&CLASS)), ["AC", "WA", "AC"]);
}

#[test]
fn a_local_input_file_gets_a_hint_unless_it_is_guarded() {
    let open = "if (!freopen(\"input.txt\", \"r\", stdin)) return 1;";
    let opening = |code: &str| DOUBLE_C.replace("long n;", &format!("long n;\n{code}\n"));
    let mut files = vec![
        ("a/guarded.c", opening(&format!("#ifndef ONLINE_JUDGE\n{open}\n#endif"))),
        ("b/bare.c", opening(open)),
    ];
    if has_tool("python3") {
        files.push((
            "c/bare.py",
            format!("import sys\nsys.stdin = open('input.txt')\n{DOUBLE_PYTHON}"),
        ));
    }
    let report = class(files.clone()).report(&CLASS);
    assert_eq!(result(&report, "guarded.c")["verdict"], "AC");
    for (name, _) in &files[1..] {
        let graded = result(&report, name);
        let hints = format!("{} {}", graded["hints"], graded["cases"][0]["detail"]["hint"]);
        assert!(graded["verdict"] == "RE" && hints.contains("standard input"), "{graded:#}");
    }
}

#[test]
fn cpp_in_a_c_file_gets_a_hint() {
    let source = "#include <iostream>\nint main() { std::cout << 2; }\n";
    let report = class([("kim/main.c", source)]).report(&CLASS);
    assert_eq!(verdicts(&report), ["CE"]);
    assert!(result(&report, "main.c")["hints"].to_string().contains(".cpp"), "{report:#}");
}

#[test]
fn a_shim_is_resolved_once_and_stays_out_of_the_sandbox() {
    if !has_tool("python3") {
        return;
    }
    let project = class([("a/main.py", DOUBLE_PYTHON)]);
    project.doubling_suite("double", 5);
    let (shim, log) = (project.path("shims/python3"), project.path("shims/calls"));
    project.write("class/b/main.py", format!("open({shim:?})\n{DOUBLE_PYTHON}"));
    let path = std::env::var("PATH").unwrap();
    let body = format!("echo \"$1\" >> {log:?}\nPATH={path:?} exec python3 \"$@\"");
    write_script(&project, "shims/python3", &body);
    for level in levels() {
        project.write(&log, "");
        let mut command = project.command(&["run", "--json", "-", "--sandbox", level]);
        command.args(CLASS).env("PATH", format!("{}:{path}", project.path("shims").display()));
        assert_eq!(verdicts(&Outcome::of(&mut command).json()), ["AC", "RE"]);
        assert!(project.read(&log).lines().count() <= 1, "{}", project.read(&log));
    }
}

#[test]
fn go_compiles_no_more_than_the_submission() {
    if !has_tool("go") {
        return;
    }
    // With -v, Go names each package that it compiles, and a failed build shows what Go said.
    let source = "package main\nimport (\"bufio\"; \"fmt\"; \"sort\")\n\
                  func main() { fmt.Println(bufio.MaxScanTokenSize, sort.IsSorted, undefined) }\n";
    let project = class([("a/main.go", source)]);
    project.write("grader.toml", "[language.go.env]\nGOFLAGS = \"-v\"\n");
    let report = project.report(&CLASS);
    let message = result(&report, "main.go")["message"].as_str().unwrap();
    let compiled: Vec<_> = message.lines().filter(|line| !line.contains(' ')).collect();
    assert_eq!(compiled, ["command-line-arguments"], "{message}");
}

#[test]
fn a_missing_compiler_is_a_judge_error_that_says_what_to_install() {
    let project = class([("a/main.c", DOUBLE_C), ("b/Main.java", &java("", "Main"))]);
    project.write("grader.toml", "[language.java]\ntool = \"absent-javac\"\n");
    let report = project.grader(&[&["run", "--json", "-"], &CLASS[..]].concat()).exits(3).json();
    assert_eq!(verdicts(&report), ["AC", "JE"]);
    let graded = result(&report, "Main.java");
    assert!(graded["score"].is_null() && graded["message"].to_string().contains("JDK"), "{graded}");
}
