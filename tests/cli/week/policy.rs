//! Deadlines, attempts and adjustments.

use serde_json::json;

use super::{DUE, HALF, RIGHT, WRONG, column, course, totals, worksheet};
use crate::support::Project;

const LATE: &str = "late = { per_day = '10%', grace = '15m', last_day = 3 }";

fn late_course(more: &str) -> Project {
    course(&format!("{DUE}\n{LATE}\n{more}"))
}

/// A Blackboard upload, at a day and a time in March such as `02-23-59-00`.
fn attempt(project: &Project, user: &str, time: &str, file: &str, program: &str) {
    project.write(format!("class/Week 3_{user}_attempt_2026-03-{time}_{file}"), program);
}

fn adjusted(rows: &str) -> Project {
    let project = course("adjustments = 'adjustments.csv'");
    project.write("class/Ann/double.sh", RIGHT).write("class/Bo/double.sh", HALF);
    project.write("adjustments.csv", format!("student,suite,add,set,due,reason\n{rows}"));
    project
}

#[test]
fn each_day_begun_after_the_grace_costs_its_part() {
    let project = late_course("");
    let times =
        ["03-00-14-00", "03-00-14-01", "04-00-14-00", "04-00-14-01", "06-00-14-00", "06-00-14-01"];
    for (user, time) in ["a", "b", "c", "d", "e", "f"].into_iter().zip(times) {
        attempt(&project, user, time, "double.sh", RIGHT);
    }
    let report = project.report(&["class"]);
    assert_eq!(totals(&report), "a 100, b 90, c 90, d 80, e 70, f 0");
    let suite = json!({"score": 100, "max_score": 100, "penalty": 20, "adjustment": 0,
                       "final_score": 80, "weighted": 80, "weight": 100});
    assert_eq!(report["grades"][3]["suites"]["double"], suite);
    assert_eq!(
        (&report["grades"][0]["late"], &report["grades"][1]["late"]),
        (&json!(null), &json!(true))
    );
}

#[test]
fn the_penalty_is_of_the_full_total_and_spares_a_suite_that_came_in_time() {
    let project = course("");
    project.doubling_suite("twice", 2);
    project.write(
        "grader.toml",
        format!("[assignment]\nweights = {{ double = 60, twice = 40 }}\n{DUE}\n{LATE}"),
    );
    let (in_time, late) = ("02-10-00-00", "03-10-00-00");
    attempt(&project, "both", late, "double.sh", RIGHT);
    attempt(&project, "both", late, "twice.sh", WRONG);
    attempt(&project, "one", late, "double.sh", RIGHT);
    attempt(&project, "part", in_time, "double.sh", RIGHT);
    attempt(&project, "part", late, "twice.sh", RIGHT);
    attempt(&project, "vain", in_time, "double.sh", RIGHT);
    attempt(&project, "vain", late, "twice.sh", WRONG);
    assert_eq!(totals(&project.report(&["class"])), "both 50, one 50, part 96, vain 60");
}

#[test]
fn the_best_attempt_is_the_best_after_its_penalty_in_run_and_in_merge() {
    let project = late_course("");
    attempt(&project, "ann", "02-10-00-00", "double.sh", RIGHT);
    attempt(&project, "ann", "03-10-00-00", "double.sh", RIGHT);
    attempt(&project, "bo", "02-10-00-00", "double.sh", HALF);
    attempt(&project, "bo", "09-10-00-00", "double.sh", RIGHT);
    let latest = project.report(&["class"]);
    assert_eq!(totals(&latest), "ann 90, bo 0!");

    let settings = project.read("grader.toml");
    project
        .write("latest.json", latest.to_string())
        .write("grader.toml", format!("{settings}count = 'best'"));
    let best = project.report(&["class"]);
    assert_eq!(totals(&best), "ann 100, bo 50");
    assert_eq!(best["results"][1]["attempt"]["superseded"], true);
    let merged = |file| project.grader(&["merge", file, "--json", "-"]).json()["grades"].take();
    assert_eq!(merged("latest.json"), best["grades"]);

    project.write("best.json", best.to_string()).write("grader.toml", settings);
    assert_eq!(merged("best.json"), latest["grades"]);
    std::fs::remove_file(project.path("grader.toml")).unwrap();
    assert_eq!(merged("best.json"), best["grades"]);
}

#[test]
fn a_time_that_is_not_certain_is_listed_and_costs_nothing() {
    let project = late_course("adjustments = 'adjustments.csv'");
    let granted =
        "Submitted for grading - Extension granted until: Thursday, 5 March 2026, 11:59 PM";
    let rows = [
        ["Ann", "Submitted", "", "04/03/2026 10:00"],
        ["Bo", "Submitted", "", "4 marras 2026"],
        ["Cy", granted, "", "Friday, 6 March 2026, 9:00 AM"],
        ["Di", "Submitted", "", "-"],
        ["Ed", "Submitted", "", "Mittwoch, 4. März 2026, 10:00"],
    ];
    project.write("sheet.csv", worksheet(100, &rows));
    project.write("adjustments.csv", "student,submitted,due\nDi,2026-03-03 10:00\nEd,,03/04/2026");
    for (id, [name, ..]) in (1..).zip(rows) {
        project.write(format!("class/{name}_{id}_assignsubmission_file/double.sh"), RIGHT);
    }
    let report = project.report(&["class", "--roster", "sheet.csv"]);
    assert_eq!(totals(&report), "Ann 100!, Bo 100!, Cy 90, Di 90, Ed 100!");
    assert!(report["attention"][0]["reason"].as_str().unwrap().contains("reads two ways"));
    assert!(report["attention"][1]["reason"].as_str().unwrap().contains("`4 marras 2026`"));
    assert_eq!(totals(&project.report(&["class"])), "Ann 100!, Bo 100!, Cy 100!, Di 90, Ed 100!");
}

#[test]
fn gradescopes_times_need_the_deadlines_zone_only_where_it_matters() {
    let project = late_course("");
    let entry = |n, name, time| {
        format!(
            "submission_{n}:\n  :submitters:\n  - :name: {name}\n    :sid: '{n}'\n  :created_at: {time}\n"
        )
    };
    let metadata = entry(1, "Ann", "2026-03-01 09:00:00.0 -08:00")
        + &entry(2, "Bo", "2026-03-02 22:00:00.0 -08:00");
    project.write("class/submission_metadata.yml", metadata);
    project
        .write("class/submission_1/double.sh", RIGHT)
        .write("class/submission_2/double.sh", RIGHT);
    assert_eq!(totals(&project.report(&["class"])), "Ann 100, Bo 100!");
    project.write("grader.toml", project.read("grader.toml").replace("59:00", "59:00-05:00"));
    assert_eq!(totals(&project.report(&["class"])), "Ann 100, Bo 90");
}

#[test]
fn canvas_is_said_to_have_a_penalty_of_its_own() {
    let project = late_course("");
    project
        .write("class/leeann_501_90001_double.sh", RIGHT)
        .write("class/kimbo_LATE_502_90002_double.sh", RIGHT);
    let outcome = project.grader(&["run", "class", "--json", "-"]).says("would count twice");
    assert_eq!(totals(&outcome.json()), "kimbo 100!, leeann 100");
}

#[test]
fn adjustments_add_up_set_and_excuse_with_their_reasons() {
    let project = adjusted(
        "ann,,-10%,,,\"=tabs, *not* spaces\"\nAnn,double,-3,,,\nBo,double,,80,,by hand\nCy,,,EX,,ill\nDi,,-5,,,\n",
    );
    project.write("roster", "Ann\nBo\nCy\nDi\nEd").write("class/Ed/double.pdf", "%PDF");
    let arguments =
        ["class", "--roster", "roster", "--csv", "grades.csv", "--feedback", "feedback"];
    assert_eq!(totals(&project.report(&arguments)), "Ann 87, Bo 80, Cy EX, Di 0, Ed -!");
    assert_eq!(column(&project, "grades.csv", "double"), "97,80,0,0,");
    assert_eq!(column(&project, "grades.csv", "Total"), "87,80,EX,0,");
    assert!(
        column(&project, "grades.csv", "Notes")
            .contains("double: score set to 80 of 100 (by hand)")
    );
    assert!(project.read("feedback/Ann.md").contains(r"tabs, \*not\* spaces"));
    assert!(project.read("feedback/Cy.md").contains("**Total: EX**"));
    assert!(!project.read("feedback/Bo.md").contains("tabs"));

    project.write("adjustments.csv", "student,set\nEd,75%");
    assert_eq!(totals(&project.report(&arguments)), "Ann 100, Bo 50, Cy 0, Di 0, Ed 75");
}

#[test]
fn an_excused_suite_leaves_the_others_to_stand_for_it_and_a_team_shares_a_row() {
    let project = adjusted("Bo,twice,,EX,,\nOwls,,+2,,,\n");
    project.doubling_suite("twice", 1).write("roster", "Name,Team\nAnn,Owls\nBo,\nCy,Owls");
    project.write("grader.toml", project.read("grader.toml").replace("100", "60, twice = 40"));
    assert_eq!(totals(&project.report(&["class", "--roster", "roster"])), "Ann 62, Bo 50, Cy 62");
}

#[test]
fn what_a_sites_sheet_cannot_show_is_listed() {
    let project = adjusted("Ann,,5,,,\nBo,,10,,,\nCy,,5,,,\nDi,,,EX,,\nEd,,,50,,\n");
    let row = |name, grade| [name, "", grade, "-"];
    project.write(
        "sheet.csv",
        worksheet(
            20,
            &[row("Ann", ""), row("Bo", ""), row("Cy", "17"), row("Di", "3"), row("Ed", "1")],
        ),
    );
    let report = project.report(&["class", "--roster", "sheet.csv", "--csv", "grades.csv"]);
    assert_eq!(totals(&report), "Ann 21!, Bo 12, Cy 17!, Di 3!, Ed 10");
    assert_eq!(column(&project, "grades.csv", "Grade"), "21,12,17,3,10");
    assert_eq!(report["attention"][0]["remedy"], "add a row with -5 under `add`");
    assert_eq!(
        report["grades"][1]["items"][0]["effect"],
        "adjusted by +10 of 100, which is 2 of 20"
    );

    project.write(
        "sheet.csv",
        "Student,ID,Section,Week 3 (9)\n\"Ann\",1,A,\nBo,2,A,\nCy,3,A,\nDi,4,A,3\nEd,5,A,EX\n",
    );
    project
        .grader(&["run", "class", "--roster", "sheet.csv", "--csv", "canvas.csv"])
        .says("Ed (5): EX -> 50");
    assert_eq!(column(&project, "canvas.csv", "Week 3 (9)"), "105,60,5,EX,50");
}

#[test]
fn a_row_that_cannot_be_applied_stops_the_run_before_anything_is_written() {
    for (rows, fault) in [
        ("Ann,,1,,,\nAnna Lee,,1,,,", "adjustments.csv:3: `Anna Lee` names nobody"),
        (
            "Ann,doubel,1,,,",
            "adjustments.csv:2: the assignment has no suite `doubel`; did you mean",
        ),
        ("Ann,,,1,,\nann,,,2,,", "adjustments.csv:3: this contradicts line 2"),
        ("Ann,,,,2026-03-04,", "adjustments.csv:2: an extension needs a deadline"),
        ("Ann,,lots,,,", "adjustments.csv:2: `lots` is not an amount"),
    ] {
        let project = adjusted(rows);
        project
            .grader(&["run", "class", "--csv", "grades.csv", "--shard", "1/2"])
            .exits(2)
            .says(fault);
        assert!(!project.path("grades.csv").exists());
    }
    let project = adjusted("Ann,,1,,,");
    project
        .grader(&["run", "class", "--csv", "adjustments.csv"])
        .exits(2)
        .says("replace the adjustments");
    project.grader(&["run", "class", "--json", "run.json"]);
    project.write("adjustments.csv", "student,add\nZed,1");
    project.grader(&["merge", "run.json"]).exits(2).says("adjustments.csv:2: `Zed` names nobody");
    project.grader(&["run", "class/Ann", "--layout", "student"]).exits(0);
}

#[test]
fn shards_merge_to_the_grades_of_one_run() {
    let project = adjusted("Ann,,-1,,,\nBo,double,2,,,");
    for (shard, file) in [("1/2", "1.json"), ("2/2", "2.json")] {
        project.grader(&["run", "class", "--shard", shard, "--json", file, "--exit-zero"]).exits(0);
    }
    std::fs::remove_file(project.path("grader.toml")).unwrap();
    assert_eq!(
        totals(&project.grader(&["merge", "1.json", "2.json", "--json", "-"]).json()),
        "Ann 99, Bo 52"
    );
}

#[test]
fn a_wrong_policy_is_refused_with_its_line() {
    for (settings, fault) in [
        ("due = 'Friday'", "grader.toml:3: `Friday` is not a time"),
        ("due = 23:59:00", "grader.toml:3: `23:59:00` is not a time"),
        ("count = 'bset'", "did you mean `best`"),
        (LATE, "grader.toml:3: `late` needs a deadline"),
        (
            "due = 2026-03-02\nlate = { per_day = '-10%' }",
            "grader.toml:4: `-10%` is not what a day costs",
        ),
        (
            "due = 2026-03-02\nlate = { per_day = 5, grace = 15 }",
            "grader.toml:4: `15` is not a time",
        ),
        ("due = 2026-03-02\nlate = { perday = 5 }", "did you mean `per_day`"),
        ("adjustments = 'none.csv'", "none.csv: cannot read"),
    ] {
        course(settings)
            .write("class/Ann/double.sh", RIGHT)
            .grader(&["run", "class"])
            .exits(2)
            .says(fault);
    }
}

#[test]
fn an_extension_is_later_than_the_deadline_and_one_members_own() {
    let project = late_course("count = 'best'\nadjustments = 'adjustments.csv'");
    attempt(&project, "ann", "02-10-00-00", "double.sh", HALF);
    attempt(&project, "ann", "09-10-00-00", "double.sh", RIGHT);
    project
        .write("roster", "Username,Team\nann,Owls\nbo,Owls")
        .write("adjustments.csv", "student,due\nann,2025-03-09");
    project.grader(&["run", "class", "--roster", "roster"]).exits(2).says("is before the deadline");
    project.write("adjustments.csv", "student,due\nann,2026-03-09");
    assert_eq!(totals(&project.report(&["class", "--roster", "roster"])), "ann 100, bo 50");
}

#[test]
fn the_stated_penalty_is_what_the_total_loses_beside_an_excused_suite() {
    let project = late_course("adjustments = 'adjustments.csv'");
    project.write("grader.toml", project.read("grader.toml").replace("100", "50, twice = 50"));
    project.doubling_suite("twice", 1).write("adjustments.csv", "student,suite,set\nann,twice,EX");
    attempt(&project, "ann", "04-10-00-00", "double.sh", RIGHT);
    attempt(&project, "bo", "01-10-00-00", "double.sh", RIGHT);
    let grade = project.report(&["class"])["grades"][0].take();
    assert_eq!((&grade["total"], &grade["penalty"]), (&json!(80), &json!(20)));
}

#[test]
fn merge_takes_no_policy_from_another_assignment_or_a_file_without_one() {
    let project = Project::new();
    project
        .doubling_suite("double", 1)
        .write("grader.toml", format!("[assignment]\n{DUE}\n{LATE}"));
    attempt(&project, "ann", "03-10-00-00", "double.sh", RIGHT);
    attempt(&project, "bo", "01-10-00-00", "double.sh", RIGHT);
    project.grader(&["run", "class", "--json", "run.json"]);
    for settings in [project.read("grader.toml").replace("03-02", "03-09"), "not [toml".into()] {
        project.write("grader.toml", settings);
        assert_eq!(
            totals(&project.grader(&["merge", "run.json", "--json", "-"]).json()),
            "ann 90, bo 100"
        );
    }
}

#[test]
fn a_time_of_handing_in_is_no_extension() {
    let project = course(&format!("{DUE}\nadjustments = 'adjustments.csv'"));
    project.write("adjustments.csv", "student,submitted\nana,2026-03-04 10:00\n");
    project.write("class/ana/double.sh", RIGHT);
    assert_eq!(project.report(&["class"])["grades"][0]["items"][0]["kind"], "adjustment");
}
