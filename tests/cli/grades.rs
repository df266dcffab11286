//! One grade for each student, which every report shows alike.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::{Outcome, Project};

const RIGHT: &str = "#!/bin/sh\nread n; echo $((2 * n))\n";
/// Right on the first of three cases.
const THIRD_RIGHT: &str = "#!/bin/sh\necho 2\n";
const SETTINGS: &str = "[assignment]\nweights = { a = 30, b = 70 }
[language.absent]\nextensions = ['absent']\ntool = 'no-such-interpreter'
run = ['{tool}', '{dir}/{entry}']";
/// Out of 20. Fay is excused, Gus and Ida have a grade already, and Eve and Gus handed in nothing.
const WORKSHEET: &str = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)
Participant 1,Ann,,3,20,-\nParticipant 2,Bob,,,20,-\nParticipant 3,Cat,,,20,-
Participant 4,Dan,,,20,-\nParticipant 5,Eve,,,20,-\nParticipant 6,Fay,,EX,20,-
Participant 7,Gus,,17.00,20,-\nParticipant 8,Ida,,12,20,-\n";

/// Ann has a better attempt that is superseded, Bob and Ida a judge error, Cat a refused file and
/// Dan a missing suite. Zed is on no roster, so his work might be that of Eve or Gus.
fn awkward_class() -> Project {
    let project = Project::new();
    project.doubling_suite("a", 3).doubling_suite("b", 3).write("grader.toml", SETTINGS);
    let files = [
        ("Ann/a.sh", RIGHT),
        ("Ann/b_v1.sh", RIGHT),
        ("Ann/b_v2.sh", THIRD_RIGHT),
        ("Bob/a.sh", RIGHT),
        ("Bob/b.absent", "text"),
        ("Cat/a.sh", RIGHT),
        ("Cat/b.zip", "not a zip"),
        ("Dan/a.sh", THIRD_RIGHT),
        ("Fay/a.sh", RIGHT),
        ("Ida/a.absent", "text"),
        ("Zed/a.sh", RIGHT),
    ];
    for (name, content) in files {
        project.write(format!("class/{name}"), content);
    }
    project.write("worksheet.csv", WORKSHEET);
    project.write("list.csv", "Name\nAnn\nBob\nCat\nDan\nEve\nFay\nGus\nIda\n");
    project
}

fn read_json(project: &Project, name: &str) -> Value {
    serde_json::from_str(&project.read(name)).unwrap()
}

/// The entry called `name` in a list of grades or of the page's students.
fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|entry| entry["name"] == name).unwrap()
}

/// A grade's total as text: a number, a kept mark, or `empty`.
fn shown(grade: &Value, empty: &str) -> String {
    match grade["total"].as_f64() {
        Some(total) => total.to_string(),
        None => grade["kept"].as_str().unwrap_or(empty).into(),
    }
}

/// Grades the class, holds every report but the CSV to the JSON's grades, and returns those.
fn agreed_grades(project: &Project, roster: &str) -> Vec<Value> {
    let mut command = project.command(&["run", "class", "--roster", roster, "--json", "out.json"]);
    command.args(["--csv", "out.csv", "--html", "out.html", "--feedback", "feedback"]);
    command.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", project.path("summary.md"));
    let terminal = Outcome::of(&mut command).exits(3).stdout;
    let (page, summary) = (project.read("out.html"), project.read("summary.md"));
    let overview = page.split_once(r#"id="overview">"#).unwrap().1.split("</script>").next();
    let overview: Value = serde_json::from_str(overview.unwrap()).unwrap();

    let grades = read_json(project, "out.json")["grades"].as_array().unwrap().clone();
    for grade in &grades {
        let (name, total) = (grade["name"].as_str().unwrap(), shown(grade, "no grade"));
        let max_total = &grade["max_total"];
        let scores = ["a", "b"].map(|suite| grade["suites"][suite]["score"].as_f64());

        let line = terminal.lines().find(|line| line.starts_with(name)).unwrap();
        let words = line.split_whitespace().filter(|w| !["AC", "WA", "JE", "kept"].contains(w));
        let [a, b] = scores.map(|score| score.map_or("-".into(), |score| score.to_string()));
        assert_eq!(words.collect::<Vec<_>>().join(" "), format!("{name} {a} {b} {total}"));
        assert!(terminal.contains(&format!("Total/{max_total}\n")), "{terminal}");

        let on_page = named(&overview["students"], name);
        assert_eq!(on_page["total"].as_str().unwrap_or("no grade"), total, "{name}");
        let cell = |column| on_page["suites"][column]["cell"].as_str().unwrap_or("-");
        assert_eq!(["0", "1"].map(cell), [a, b], "{name}");
        assert_eq!(overview["max_total"].as_f64(), max_total.as_f64());

        let line = summary.lines().find(|line| line.starts_with(&format!("| {name} "))).unwrap();
        assert!(line.ends_with(&format!("| {total} |")), "{line}");

        if project.path("class").join(name).exists() {
            let heading = match total.as_str() {
                "no grade" => "**No total yet**".into(),
                "EX" => "**Total: EX**".into(),
                _ => format!("**Total: {total} / {max_total}**"),
            };
            let feedback = project.read(format!("feedback/{name}.md"));
            assert!(feedback.contains(&heading), "{feedback}");
        }
    }
    grades
}

fn totals(grades: &[Value]) -> String {
    let totals =
        grades.iter().map(|g| format!("{} {}", g["name"].as_str().unwrap(), shown(g, "-")));
    totals.collect::<Vec<_>>().join(", ")
}

fn csv_rows(project: &Project) -> Vec<BTreeMap<String, String>> {
    let sheet = project.read("out.csv");
    csv::Reader::from_reader(sheet.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn every_report_shows_the_grades_of_the_json() {
    let project = awkward_class();
    let grades = agreed_grades(&project, "list.csv");
    assert_eq!(
        totals(&grades),
        "Ann 53.33, Bob -, Cat -, Dan 10, Eve -, Fay 30, Gus -, Ida -, Zed 30"
    );
    let dan = json!({"name": "Dan", "total": 10, "max_total": 100, "penalty": 0, "adjustment": 0,
    "suites": {
        "a": {"score": 33.33, "max_score": 100, "penalty": 0, "adjustment": 0,
              "final_score": 33.33, "weighted": 10, "weight": 30},
        "b": {"score": 0, "max_score": 100, "penalty": 0, "adjustment": 0,
              "final_score": 0, "weighted": 0, "weight": 70},
    }});
    assert_eq!((&grades[3], &grades[8]["unlisted"]), (&dan, &json!(true)));
    let rows = csv_rows(&project);
    assert_eq!(rows.len(), grades.len());
    for (row, grade) in rows.iter().zip(&grades) {
        let scores =
            [&grade["suites"]["a"]["score"], &grade["suites"]["b"]["score"], &grade["total"]];
        assert_eq!(["a", "b", "Total"].map(|c| row[c].parse().ok()), scores.map(Value::as_f64));
    }
}

#[test]
fn a_sheets_maximum_and_kept_cells_reach_every_report() {
    let project = awkward_class();
    let grades = agreed_grades(&project, "worksheet.csv");
    assert_eq!(
        totals(&grades),
        "Ann 10.67, Bob -, Cat -, Dan 2, Eve -, Fay EX, Gus 17, Ida 12, Zed 6"
    );
    let cells: Vec<_> = csv_rows(&project).iter().map(|row| row["Grade"].clone()).collect();
    assert_eq!(cells, ["10.67", "", "", "2", "", "EX", "17.00", "12"]);
}

#[test]
fn gradescope_gets_the_grade_of_the_json_or_no_score_at_all() {
    let project = awkward_class();
    for (name, total) in [("Ann", Some(53.33)), ("Bob", None), ("Cat", None), ("Dan", Some(10.0))] {
        let upload = format!("class/{name}");
        let report = project.report(&[&upload, "--layout", "student", "--gradescope", "out.json"]);
        let results = read_json(&project, "out.json");
        assert_eq!(
            [&report["grades"][0]["total"], &results["score"]].map(Value::as_f64),
            [total; 2]
        );
        let tests = results["tests"].as_array().unwrap().iter();
        let sum = tests.filter_map(|test| test["score"].as_f64()).reduce(|a, b| a + b);
        assert_eq!(sum, total, "{name}");
    }
}

#[test]
fn a_shard_gives_no_partial_total_and_merge_works_the_grades_out_again() {
    let project = awkward_class();
    let whole = project.report(&["class", "--roster", "list.csv"])["grades"].clone();
    for part in 1..=3 {
        let shard = format!("{part}/3");
        let mut report = project.report(&["class", "--roster", "list.csv", "--shard", &shard]);
        for grade in report["grades"].as_array_mut().unwrap() {
            let right = &named(&whole, grade["name"].as_str().unwrap())["total"];
            assert!(grade["total"].is_null() || grade["total"] == *right, "{grade}");
            grade["total"] = json!(999);
        }
        assert!(named(&report["grades"], "Eve")["suites"]["a"]["score"].is_null());
        project.write(format!("{part}.json"), report.to_string());
    }
    let merge = ["merge", "1.json", "2.json", "3.json", "--roster", "list.csv", "--json", "-"];
    assert_eq!(project.grader(&merge).exits(3).json()["grades"], whole);
}

#[test]
fn an_answer_that_nobody_gives_needs_attention_when_several_agree_on_another() {
    let project = Project::new();
    project.doubling_suite("double", 2).write("suites/double/2.ans", "5\n");
    let hand_in = |name: &str, answer: &str| {
        project
            .write(format!("class/{name}/double.sh"), format!("#!/bin/sh\nread n; echo {answer}"));
        project.report(&["class", "--layout", "class"])["attention"].to_string()
    };
    let listed = |attention: String| attention.contains("nobody passes `2`");
    for (name, answer) in [("ana", "$((2 * n))"), ("bo", "$((n + n))"), ("cy", "4")] {
        assert!(!listed(hand_in(name, answer)), "{name}");
    }
    assert!(listed(hand_in("di", "$((n * 2))")));
    assert!(!listed(hand_in("ed", "5")));
}
