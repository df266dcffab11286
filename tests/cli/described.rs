//! `input` in suite.toml: what `gen`, `verify` and `stress` make of it, and checked subtasks.

use crate::support::{Project, result};

const INPUT: &str = "input = '''\nn: 1..50\na[n]: -1e9..1e9\n'''\n";
const GROUPS: &str = "[[group]]\nname = 'secret/small'\npoints = 30\nwhere = 'n <= 3'\n\
                      [[group]]\nname = 'secret/large'\npoints = 70\n";

/// Adds the numbers up, with `slip` run on each of them, `x`.
fn sum(slip: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{ int n; long long x, sum = 0; scanf(\"%d\", &n);\n\
         for (int i = 0; i < n; i++) {{ scanf(\"%lld\", &x); {slip}; sum += x; }} printf(\"%lld\\n\", sum); }}"
    )
}

/// The suite `sum` with a small and a large case, and `settings` after its reference.
fn sum_project(settings: &str) -> Project {
    let project = Project::new();
    project
        .write("suites/sum/sum.c", sum(""))
        .write("suites/sum/suite.toml", format!("reference = 'sum.c'\n{settings}"));
    add_case(&project, "small/one", &[5, 6]);
    add_case(&project, "large/one", &[1, 2, 3, 4]);
    project
}

fn add_case(project: &Project, name: &str, numbers: &[i64]) {
    let words: Vec<String> = numbers.iter().map(i64::to_string).collect();
    project.write(
        format!("suites/sum/data/secret/{name}.in"),
        format!("{}\n{}\n", words.len(), words.join(" ")),
    );
    project.write(
        format!("suites/sum/data/secret/{name}.ans"),
        format!("{}\n", numbers.iter().sum::<i64>()),
    );
}

/// The inputs of a group, in the order of their names.
fn inputs(project: &Project, folder: &str) -> Vec<String> {
    let entries = project.path(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> =
        entries.filter(|path| path.extension().is_some_and(|end| end == "in")).collect();
    paths.sort();
    paths.iter().map(|path| project.read(path)).collect()
}

fn first_number(input: &str) -> u32 {
    input.lines().next().unwrap().parse().unwrap()
}

#[test]
fn the_described_template_is_current_and_reaches_every_bound() {
    let project = Project::new();
    project.grader(&["new", "tree", "--kind", "described"]).exits(0);
    project.grader(&["gen", "tree", "--check"]).exits(0);
    project.grader(&["verify", "tree"]).exits(0).says("the cases reach every bound");
}

#[test]
fn drawn_cases_obey_their_group_and_table_and_are_replaced_with_the_description() {
    let tables = "[[generate]]\nname = 'secret/small/random'\ncount = 9\n\
                  [[generate]]\nname = 'secret/large/exact'\nwhere = 'n == 17'\n\
                  [[generate]]\nname = 'secret/large/edge'\nedges = true\n";
    let project = sum_project(&[INPUT, GROUPS, tables].concat());
    project.grader(&["gen", "sum"]).exits(0);
    let small = inputs(&project, "suites/sum/data/secret/small");
    assert!(small.len() == 10 && small.iter().all(|input| first_number(input) <= 3));
    let large = |name| project.read(format!("suites/sum/data/secret/large/{name}"));
    assert_eq!(first_number(&large("exact.in")), 17);
    assert_eq!(
        (large("edge-min.in"), large("edge-max.ans")),
        ("1\n-1000000000\n".into(), "50000000000\n".into())
    );
    project.grader(&["verify", "sum"]).exits(0).says("the cases reach every bound");

    project.write(
        "suites/sum/suite.toml",
        project.read("suites/sum/suite.toml").replace("1..50", "1..20"),
    );
    project.grader(&["verify", "sum"]).exits(1).says("edge-max.in is out of date");
    project.grader(&["gen", "sum"]).exits(0);
    assert_eq!(large("edge-max.ans"), "20000000000\n");
}

#[test]
fn a_mistake_is_exit_2_with_its_line_in_suite_toml() {
    let table = [
        (INPUT.replace("a[n]", "a[m]"), "suite.toml:4: `m` is not known here"),
        (
            INPUT.replace("a[n]", "a[m]").replace('\n', "\r\n"),
            "suite.toml:4: `m` is not known here",
        ),
        ("input = \"n: 1..9\\nk: 10..n\"".into(), "suite.toml:2: no input can meet this"),
        ([INPUT, &GROUPS.replace("<= 3", "> 50")].concat(), "suite.toml:9: no input can meet this"),
        (GROUPS.into(), "suite.toml:5: `where` is a condition on the names of `input`"),
        ("[[generate]]\nname = 'secret/x'".into(), "suite.toml:3: this table needs a `program`"),
        (
            [INPUT, GROUPS, "includes = ['secret/smal']"].concat(),
            "suite.toml:13: `secret/smal` names no case",
        ),
    ];
    for (settings, words) in table {
        sum_project(&settings)
            .write("sum.c", sum(""))
            .grader(&["run", "sum.c"])
            .exits(2)
            .says(words);
    }
}

#[test]
fn verify_names_what_is_invalid_misplaced_or_never_reached() {
    let project = sum_project(&[INPUT, GROUPS].concat());
    let passed =
        project.grader(&["verify", "sum"]).exits(0).says("no case has n = 1 (the least is 2)");
    passed
        .says("no case has a = 1000000000 (the most is 6)")
        .says("no case of secret/small has n = 3");
    add_case(&project, "small/long", &[1; 4]);
    add_case(&project, "large/high", &[1, 1_000_000_001]);
    let failed = project.grader(&["verify", "sum"]).exits(1);
    let failed = failed.says("secret/small/long is not a valid input: for the group secret/small, line 1: `n <= 3` does not hold, with n = 4");
    failed.says("line 2: `a[2]` is 1000000001, above its bound 1e9");
}

#[test]
fn a_validator_filters_what_is_drawn_and_takes_each_groups_arguments() {
    let settings = [
        INPUT,
        "validator = 'even.sh'\n[[group]]\nname = 'secret/small'\nvalidator_args = [10]\n",
        "[[generate]]\nname = 'secret/small/random'\ncount = 4\n[[generate]]\nname = 'secret/large/edge'\nedges = true",
    ];
    let project = sum_project(&settings.concat());
    project.script("suites/sum/even.sh", "read n; [ $((n % 2)) = 0 ] && [ $n -le ${1:-50} ]");
    project
        .grader(&["gen", "sum"])
        .exits(0)
        .says("left out, as the validator refuses them: `secret/large/edge-min`");
    for (group, most) in [("small", 10), ("large", 50)] {
        let sizes: Vec<_> = inputs(&project, &format!("suites/sum/data/secret/{group}"))
            .iter()
            .map(|i| first_number(i))
            .collect();
        assert!(sizes.len() > 4 && sizes.iter().all(|&n| n % 2 == 0 && n <= most), "{sizes:?}");
    }
    add_case(&project, "small/long", &[1; 12]);
    project.grader(&["verify", "sum"]).exits(1).says("secret/small/long is not a valid input");
    project.script("suites/sum/even.sh", "echo never >&2; false");
    project.grader(&["gen", "sum"]).exits(2).says("the validator refuses every edge case");
}

#[test]
fn included_cases_count_in_both_groups_and_must_fit_both() {
    let settings =
        [INPUT, GROUPS, "scoring = 'sum'\nincludes = ['secret/small']\nwhere = 'a >= 0'"].concat();
    let project = sum_project(&settings);
    add_case(&project, "small/two", &[7]);
    project.write("sum.c", sum("if (x == 5) x++"));
    let graded = &project.report(&["sum.c"])["results"][0];
    // The small group stops at its first failure, but its second case still runs for the large.
    assert_eq!(graded["score"], 46.666667);
    add_case(&project, "small/two", &[-7]);
    project
        .grader(&["verify", "sum"])
        .exits(1)
        .says("for the group secret/large, line 2: `a >= 0` does not hold");
}

#[test]
fn submissions_yaml_states_scores_and_verdicts_by_group() {
    let project = sum_project(&[INPUT, GROUPS].concat());
    project.write("suites/sum/submissions/partially_accepted/short.c", sum("if (i > 2) break"));
    let table = [
        (
            "score: 30\n  secret/large: {required: [WA], score: 0}\n  secret/small: {permitted: [AC]}",
            0,
            "sum passed",
        ),
        ("score: 70", 1, "scores 30, not 70"),
        ("secret/large: {permitted: [AC, TLE]}", 1, "in secret/large, gets WA"),
        ("secret/small: {score: 10}", 1, "in secret/small, scores 30, not 10"),
    ];
    for (rules, code, words) in table {
        project.write(
            "suites/sum/submissions/submissions.yaml",
            format!("partially_accepted/short.c:\n  {rules}\n"),
        );
        project.grader(&["verify", "sum"]).exits(code).says(words);
    }
}

#[test]
fn stress_saves_into_every_group_that_the_input_fits() {
    let project = sum_project(&[INPUT, GROUPS].concat());
    project.write("tiny.c", sum("if (n == 1) x++")).write("long.c", sum("if (i == 5) x++"));
    let fixed = ["--suite", "sum", "--save", "--json", "-", "--seed", "1", "--seconds", "600"];
    let report =
        project.grader(&[&["stress", "tiny.c", "long.c"], &fixed[..]].concat()).exits(1).json();
    let saved = |name| result(&report, name)["saved_to"].as_array().unwrap().len();
    assert_eq!((saved("tiny.c"), saved("long.c")), (2, 1));
    assert_eq!(inputs(&project, "suites/sum/data/secret/small")[1..], ["1\n0\n"]);
    assert_eq!(
        inputs(&project, "suites/sum/data/secret/large")[1..],
        ["6\n0 0 0 0 0 0\n", "1\n0\n"]
    );
    assert_eq!(project.report(&["tiny.c", "--suite", "sum"])["results"][0]["score"], 0.0);
    assert!(!project.grader(&["verify", "sum"]).exits(0).stdout.contains("same input"));
}

#[test]
fn a_wrong_tree_solution_is_explained_by_five_lines_from_a_description_and_a_reference() {
    let highest_degree = |cap: u32| {
        format!(
            "#include <stdio.h>\nint main(void) {{ int t, n, v; scanf(\"%d\", &t); while (t--) {{\n\
             int degree[41] = {{0}}, most = 0; scanf(\"%d\", &n);\n\
             for (n = 2 * n - 2; n--;) if (scanf(\"%d\", &v) && ++degree[v] > most && most < {cap}) most++;\n\
             printf(\"%d\\n\", most); }} }}"
        )
    };
    let project = Project::new();
    let settings = "reference = 'right.c'\ninput = '''\nt: 1..9\nrepeat t:\n  n: 1..40\n  tree n\n'''\n\
                    [[generate]]\nname = 'secret/many'\nwhere = 't == 5 and n > 30'\ncount = 3";
    project
        .write("suites/degree/suite.toml", settings)
        .write("suites/degree/right.c", highest_degree(99));
    project.write("degree.c", highest_degree(2));
    let search = [
        "stress",
        "degree.c",
        "--suite",
        "degree",
        "--json",
        "-",
        "--seed",
        "1",
        "--seconds",
        "600",
    ];
    let found = project.grader(&search).exits(1).json()["results"][0]["found"].clone();
    project.grader(&["gen", "degree"]).exits(0);
    let explained =
        project.report(&["degree.c", "--explain"])["results"][0]["counterexample"].clone();
    for example in [found, explained] {
        let input = example["input"].as_str().unwrap();
        assert!(input.starts_with("1\n4\n") && input.lines().count() == 5, "{input}");
    }
}

#[test]
fn a_package_takes_a_description_and_conditions_through_suite_toml() {
    let tables = "[[group]]\nname = 'secret/small'\nwhere = 'n <= 3'\n[[generate]]\nname = 'secret/small/random'\ncount = 2";
    let project = sum_project(&[INPUT, tables].concat());
    project.write("suites/sum/problem.yaml", "limits: {time_limit: 1}");
    project.grader(&["gen", "sum"]).exits(0).says("secret/small/random-02.in");
    project.grader(&["verify", "sum"]).exits(0);
    add_case(&project, "small/long", &[1; 4]);
    project.grader(&["verify", "sum"]).exits(1).says("for the group secret/small");
}
