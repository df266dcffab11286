//! Every job sees a package as `run` does: its drivers, its time limit, and its cases' own files.

use crate::support::{DOUBLE_C, Project, has_tool, verdicts};

const DRIVER_C: &str = "#include <stdio.h>\nlong twice(long);\n\
    int main(void) { long n; scanf(\"%ld\", &n); printf(\"%ld\\n\", twice(n)); }\n";
const TWICE_C: &str = "long twice(long n) { return 2 * n; }\n";

/// The package `p`, which asks for twice a number.
fn package(limits: &str) -> Project {
    let project = Project::new();
    let problem = format!("problem_format_version: 2025-09\nname: p\nlimits: {{{limits}}}\n");
    project.write("p/problem.yaml", problem);
    project.write("p/data/secret/1.in", "4\n").write("p/data/secret/1.ans", "8\n");
    project
}

#[test]
fn a_supplied_driver_wins_over_the_students_own_entry_point() {
    let java_driver = |class: &str| {
        format!(
            "public class {class} {{ public static void main(String[] a) {{\n\
             System.out.println(Twice.of(new java.util.Scanner(System.in).nextInt())); }} }}"
        )
    };
    let java = "public class Twice { static int of(int n) { return 2 * n; }\n\
                public static void main(String[] a) { System.out.println(\"mine\"); } }";
    let go_driver = "package main\nimport \"fmt\"\n\
                     func main() { var n int; fmt.Scan(&n); fmt.Println(twice(n)) }\n";
    let go = "package main\nimport \"fmt\"\nfunc twice(n int) int { return 2 * n }\n\
              func main() { fmt.Println(\"mine\") }\n";
    let c = format!("#include <stdio.h>\n{TWICE_C}int main(void) {{ puts(\"mine\"); }}\n");
    let python_driver = "import twice\nprint(twice.of(int(input())))\n";
    let python = "def of(n):\n    return 2 * n\nif __name__ == '__main__':\n    print('mine')\n";
    for (tool, supplied, driver, own, source) in [
        ("javac", "java/Main.java", &*java_driver("Main"), "Twice.java", java),
        ("javac", "java/Grader.java", &java_driver("Grader"), "Twice.java", java),
        ("gcc", "c/grader.c", DRIVER_C, "twice.c", &c),
        ("g++", "cpp/grader.cpp", DRIVER_C, "twice.cpp", &c),
        ("go", "go/grader.go", go_driver, "twice.go", go),
        ("python3", "python3/driver.py", python_driver, "twice.py", python),
    ] {
        if has_tool(tool) {
            let project = package("time_limit: 30");
            project.write(format!("p/include/{supplied}"), format!("{driver}\n"));
            let report = project.write(own, source).report(&[own, "--suite", "p"]);
            assert_eq!(verdicts(&report), ["AC"], "{report:#}");
            let shown = report["results"][0]["sources"].as_array().unwrap();
            assert!(shown.len() == 1 && shown[0]["text"] == source, "{report:#}");
        }
    }
}

#[test]
fn a_supplied_library_with_a_main_of_its_own_is_no_driver() {
    if !has_tool("javac") {
        return;
    }
    let project = package("time_limit: 30");
    let library = "public class In { static int read() { return new java.util.Scanner(System.in).nextInt(); }\n\
                   public static void main(String[] a) { System.out.println(\"demo\"); } }";
    let own = "class Twice { public static void main(String[] a) { System.out.println(2 * In.read()); } }";
    project.write("p/include/java/In.java", library).write("Twice.java", own);
    assert_eq!(verdicts(&project.report(&["Twice.java", "--suite", "p"])), ["AC"]);
}

#[test]
fn the_reference_gets_the_supplied_files_unless_it_stands_alone() {
    for reference in [TWICE_C, DOUBLE_C] {
        let project = package("time_limit: 30");
        project.write("p/include/c/grader.c", DRIVER_C).write("p/solutions/right.c", reference);
        project.write("p/suite.toml", "reference = 'solutions/right.c'");
        project.write("p/data/secret/2.in", "21\n");
        project.grader(&["gen", "p"]).exits(0);
        assert_eq!(project.read("p/data/secret/2.ans"), "42\n");
        project.grader(&["verify", "p"]).exits(0).says("answers are current");
    }
}

#[test]
fn stress_keeps_to_a_derived_time_limit() {
    let project = package("time_resolution: 0.1");
    project
        .write("p/submissions/accepted/right.c", DOUBLE_C)
        .write("p/make.sh", "#!/bin/sh\necho 7\n");
    let suite = "reference = 'submissions/accepted/right.c'\n\
                 [[generate]]\nname = 'secret/made'\nprogram = 'make.sh'\n";
    project.write("p/suite.toml", suite);
    let spin = "#include <time.h>\n".to_owned()
        + &DOUBLE_C.replace("printf", "while (clock() < 3 * CLOCKS_PER_SEC); printf");
    let outcome =
        project.write("slow.c", spin).grader(&["stress", "slow.c", "--suite=p", "--json=-"]);
    assert_eq!(outcome.exits(1).json()["results"][0]["found"]["verdict"], "TLE");
}

#[test]
fn stress_and_explain_run_an_input_with_its_cases_arguments_and_files() {
    let project = package("time_limit: 30");
    let script = |sum: &str| format!("#!/bin/sh\nread n; echo $(({sum}))\n");
    project.write("p/data/secret/1.yaml", "args: ['3']").write("p/data/secret/1.files/extra", "1");
    project.write("p/right.sh", script("n + $1 + $(cat extra)")).write("p/make.sh", script("7"));
    let suite = "reference = 'right.sh'\n[[generate]]\nname = 'secret/made'\nprogram = 'make.sh'\n";
    project.write("p/suite.toml", suite);
    project.write("right.sh", script("$(cat extra) + $1 + n")).write("wrong.sh", script("n + $1"));
    project.grader(&["stress", "right.sh", "--suite=p"]).exits(0);
    let explained = project.report(&["wrong.sh", "--suite=p", "--explain"]);
    let example = &explained["results"][0]["counterexample"];
    assert!(example["expected"] == "8\n" && example["actual"] == "7\n", "{explained:#}");
    project.grader(&["stress", "wrong.sh", "--suite=p", "--save"]).exits(1);
    let report = project.report(&["right.sh", "--suite=p"]);
    assert_eq!(report["results"][0]["cases"].as_array().unwrap().len(), 2);
    assert_eq!(verdicts(&report), ["AC"], "{report:#}");
}

#[test]
fn a_supplied_library_whose_main_is_for_its_own_tests_is_no_driver() {
    let project = package("time_limit: 30");
    project.write(
        "p/include/c/twice.c",
        format!("{TWICE_C}#ifdef TEST\nint main(void) {{}}\n#endif\n"),
    );
    assert_eq!(verdicts(&project.write("own.c", DRIVER_C).report(&["own.c", "--suite=p"])), ["AC"]);
}

#[test]
fn under_a_driver_each_file_that_nothing_uses_is_an_attempt() {
    let project = package("time_limit: 30");
    let tripling = TWICE_C.replace("2 *", "3 *");
    project.write("p/include/c/grader.c", DRIVER_C);
    project.write("class/ann/sol.c", TWICE_C).write("class/ann/old.c", &tripling);
    project.write("class/bo/sol.c", &tripling).write("class/bo/old.c", TWICE_C);
    for folder in ["class/cy", "p/submissions/accepted/parts"] {
        project.write(format!("{folder}/add.c"), "long add(long a, long b) { return a + b; }");
        let user = "long add(long, long);\nlong twice(long n) { return add(n, n); }";
        project.write(format!("{folder}/work.c"), user);
    }
    let report = project.report(&["class", "--suite=p"]);
    let totals = report["grades"].as_array().unwrap().iter().map(|grade| &grade["total"]);
    assert_eq!(totals.collect::<Vec<_>>(), [100, 0, 100], "{report:#}");
    assert!(report["attention"].as_array().unwrap().iter().all(|entry| entry["student"] == "bo"));
    assert_eq!(report["attention"][0]["student"], "bo");
    assert_eq!(report["results"][4]["path"], "class/cy/work.c");
    assert!(!project.grader(&["verify", "p"]).exits(0).stdout.contains("is not run"));
}
