use super::pages;
use crate::support::{DOUBLE_C, Outcome, Project};

/// What the examples of suite.toml name.
const PROGRAMS: [&str; 9] = [
    "submissions/accepted/walk.c",
    "solution/search.c",
    "provided/main.c",
    "files/check.cpp",
    "checker.cpp",
    "interactor.cpp",
    "test/check.c",
    "src/test/Check.java",
    "pom.xml",
];
const SCRIPTS: [&str; 4] = ["generate.py", "validate.py", "test_public.py", "test_hidden.py"];
const CASES: [&str; 3] = ["data/sample/1", "data/secret/small/1", "data/secret/large/1"];

const CONFIG_KEYS: [&str; 4] = ["suites", "assignment", "files", "language"];

/// Reads it as grader.toml or as suite.toml, whichever its keys belong to.
fn load(example: &str) -> Outcome {
    let project = Project::new();
    let table: toml::Table = example.parse().unwrap_or_else(|error| panic!("{error}\n{example}"));
    if CONFIG_KEYS.iter().any(|key| table.contains_key(*key)) {
        project.doubling_suite("celsius", 1).write("grader.toml", example);
        project.write("ac-library/dsu", "").write("../boost/include/any", "");
        project.write("node_modules/a.js", "");
        project.write("adjustments.csv", "student,add\n").write("class/ana/2240.c", DOUBLE_C);
        return project.grader(&["run", "class", "--suite", "celsius", "--exit-zero"]);
    }
    let write = |name: &str, text: &str| {
        project.write(format!("task/{name}"), text);
    };
    write("suite.toml", example);
    PROGRAMS.iter().for_each(|name| write(name, DOUBLE_C));
    SCRIPTS.iter().for_each(|name| write(name, "print(1)\n"));
    let pairs: Vec<[String; 2]> = match table.get("cases") {
        Some(toml::Value::Table(_)) => vec![["tests/1.dat".into(), "results/1.res".into()]],
        Some(_) => vec![["tests/1.in".into(), "tests/1.ans".into()]],
        None if table.contains_key("tests") => Vec::new(),
        None => CASES.map(|stem| [format!("{stem}.in"), format!("{stem}.ans")]).into(),
    };
    pairs.iter().flatten().for_each(|name| write(name, "1\n"));
    project.grader(&["list", "./task"])
}

#[test]
fn every_example_loads() {
    let (mut count, mut refused) = (0, String::new());
    for page in pages() {
        for (_, example) in page.blocks().filter(|block| block.0 == "toml") {
            let outcome = load(example);
            count += 1;
            if outcome.code != Some(0) {
                refused += &format!("\n{}:\n{example}\n{}", page.name, outcome.stderr);
            }
        }
    }
    assert!(count > 20 && refused.is_empty(), "{count} examples{refused}");
}

#[test]
fn a_misspelt_key_would_not() {
    load("time_limt = '1s'").exits(2).says("time_limt");
    load("[assignment]\nwieghts = {}").exits(2).says("wieghts");
}
