use super::*;

/// What is graded in `class/kim`, without the words that every line would share.
fn of_student(files: &[(&str, &str)], forced: &[&'static str]) -> Vec<String> {
    let mut place = Place::with(&[]);
    place.forced = forced.into();
    files.iter().for_each(|(name, content)| place.write(format!("class/kim/{name}"), content));
    place.graded(&["class"]).iter().map(|line| line[4..].replace(" by kim", "")).collect()
}

#[test]
fn each_main_takes_only_the_files_that_it_uses() {
    let files = [
        ("2240.c", "#include \"io.h\"\nint main() { return get(); }"),
        ("2253.c", "#include \"IO.h\"\nint solve(void);\nint main() { return solve(); }"),
        ("12786.c", C),
        ("io.h", "int get(void);"),
        ("io.c", "#include \"io.h\"\nint get(void) { return 0; }"),
        ("search.c", "int solve(void) { return 0; }"),
        ("unused.c", "int broken("),
    ];
    let expected =
        ["12786.c 12786", "2240.c 2240 + io.c + io.h", "2253.c 2253 + io.c + io.h + search.c"];
    assert_eq!(of_student(&files, &[]), expected);
}

#[test]
fn a_project_with_an_include_folder_keeps_its_folders() {
    let files = [
        ("2240/src/main.cpp", "#include \"stack.hpp\"\nint main() {}"),
        ("2240/src/stack.cpp", "#include <stack.hpp>\nvoid Stack::push(int) {}"),
        ("2240/include/stack.hpp", "struct Stack { void push(int); };"),
        ("2240/build/app", ELF),
        ("2240/run.sh", "#!/bin/sh\n./build/app"),
    ];
    assert_eq!(
        of_student(&files, &[]),
        ["2240/src/main.cpp 2240 + include/stack.hpp + src/stack.cpp"]
    );
}

#[test]
fn java_files_that_declare_the_same_types_stay_apart() {
    let main = "import java.util.*; class Node {} class Main { Node n; Stack s; Util u; public static void main(String[] a) {} }";
    let files = [
        ("2240.java", main),
        ("2253.java", main),
        ("Util.java", "class Util {}"),
        ("Node.java", "class Node {}"),
    ];
    assert_eq!(
        of_student(&files, &[]),
        ["2240.java 2240 + Util.java", "2253.java 2253 + Util.java"]
    );
    let mut place = Place::with(&files);
    place.write("Stack.java", "class Stack { }");
    assert_eq!(place.graded(&["2240.java"]), ["2240.java 2240 + Util.java"]);
    place.forced = vec!["2240"];
    assert_eq!(place.graded(&["2240.java", "Util.java"]), ["2240.java 2240 + Util.java"]);
}

#[test]
fn a_java_package_tree_travels_whole() {
    let files = [
        (
            "src/app/Main.java",
            "package app; import lib.*; class Main { Io io; Table t; public static void main(String[] a) {} }",
        ),
        ("src/app/Table.java", "package app; class Table { lib.deep.Cell c; }"),
        (
            "src/lib/Io.java",
            "package lib; public class Io { public static void main(String[] a) {} }",
        ),
        ("src/lib/deep/Cell.java", "package lib.deep; public class Cell {}"),
    ];
    let rest = "2240 + app/Table.java + lib/Io.java + lib/deep/Cell.java";
    assert_eq!(of_student(&files, &["2240"]), [format!("src/app/Main.java {rest}")]);
    let mut place = Place::with(&files);
    place.forced = vec!["2240"];
    assert_eq!(place.graded(&["src/app/Main.java"]), [format!("Main.java {rest}")]);
}

#[test]
fn imported_modules_are_parts_and_other_scripts_are_solutions() {
    let files = [
        ("main.py", "import plum\nfrom pkg import io\nplum.solve()"),
        ("plum.py", "def solve():\n    print(1)"),
        ("pkg/__init__.py", ""),
        ("pkg/io.py", "from .deep import *"),
        ("pkg/deep.py", "X = 1"),
        ("2253.js", "const read = require('./read'); console.log(read())"),
        ("read.js", "module.exports = () => 1"),
        ("12786.rs", "mod input; fn main() {}"),
        ("input/mod.rs", "pub fn read() {}"),
    ];
    let expected = [
        "12786.rs 12786 + input/mod.rs",
        "2253.js 2253 + read.js",
        "main.py 2240 + pkg/__init__.py + pkg/deep.py + pkg/io.py + plum.py",
    ];
    assert_eq!(of_student(&files, &[]), expected);
    let cycle =
        [("a.py", "import b\nb.f()"), ("b.py", "import a\nif __name__ == '__main__':\n  f()")];
    assert_eq!(of_student(&cycle, &["2240"]), ["b.py 2240 + a.py"]);
}

#[test]
fn neighbours_in_a_flat_folder_do_not_travel() {
    let place = Place::with(&[
        ("2240.cpp", "#include \"2240.ans\"\nint n; int main() { return gcd(n, 2); }"),
        ("2240.ans", "6"),
        ("template.cpp", "int gcd(int a, int b) { return a; }"),
        ("2240.go", "package main\nfunc main() { read() }"),
        ("2253.go", "package main\nfunc main() {}\nfunc read() {}"),
        ("io.go", "package main\nfunc read() {}"),
        ("2253.py", "import heapq\nprint(1)"),
        ("heapq.py", PYTHON),
    ]);
    assert_eq!(
        place.graded(&[""]),
        ["2240.cpp 2240", "2240.go 2240 + io.go", "2253.go 2253", "2253.py 2253"]
    );
}

#[test]
fn sources_are_read_however_they_were_saved() {
    let source = "// 자두\n#include \"io.h\"\n// grader: expect=WA\nint main() {}\n";
    let utf16 = source.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cp949 = encoding_rs::EUC_KR.encode(source).0.into_owned();
    let forms =
        [format!("\u{feff}{source}"), source.replace('\n', "\r\n"), source.replace('\n', "\r")];
    for saved in forms.map(String::into_bytes).into_iter().chain([utf16, cp949]) {
        let place = Place::with(&[("io.h", "")]);
        place.write("2240.c", saved);
        assert_eq!(place.graded(&[""]), ["2240.c 2240 + io.h expect WA"]);
    }
}

#[test]
fn a_solution_without_main_is_still_graded() {
    assert_eq!(of_student(&[("2240.c", "int mian() {}")], &[]), ["2240.c 2240"]);
    let mut place = Place::with(&[("good.c", C), ("bad.c", "int mian() {}")]);
    place.forced = vec!["2240"];
    assert_eq!(place.graded(&[""]), ["bad.c 2240", "good.c 2240"]);
}

#[test]
fn a_binary_is_a_submission_unless_its_source_is_beside_it() {
    let script = "#!/bin/sh\necho 1";
    let place = Place::with(&[("2240.c", C), ("2240", ELF), ("2253", ELF), ("12786.sh", script)]);
    assert_eq!(place.graded(&[""]), ["12786.sh 12786", "2240.c 2240", "2253 2253"]);
    assert_eq!(place.graded(&["2240"]), ["2240 2240"]);
    assert_eq!(of_student(&[("a.out", ELF)], &["2240"]), ["a.out 2240"]);
    assert_eq!(of_student(&[("hw", ELF), ("main.c", C)], &["2240"]), ["main.c 2240"]);
}

#[test]
fn only_a_header_of_the_same_work_tree_comes_from_outside_the_argument() {
    let source = "#include \"../lib/io.h\"\n#include \"../other/2240.c\"\nint main() {}";
    let place = Place::with(&[("dp/2240.c", source), ("lib/io.h", ""), ("other/2240.c", C)]);
    assert_eq!(place.graded(&["dp"]), ["2240.c 2240"]);
    place.write(".git/HEAD", "");
    assert_eq!(place.graded(&["dp/2240.c"]), ["2240.c 2240 + lib/io.h"]);
}
