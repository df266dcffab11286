//! Every grade is certain or listed for attention, and nobody gets another person's.

use serde_json::{Value, json};

use crate::support::{Project, zipped};

const RIGHT: &str = "#!/bin/sh\nread n; echo $((2 * n))\n";
/// Right on the first of two cases.
const HALF: &str = "#!/bin/sh\necho 2\n";
const WORKSHEET: &str = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)\n";

/// A class in which each of `folders` holds one program for the suite `double`.
fn class(folders: &[(&str, &str)], roster: impl AsRef<[u8]>) -> Project {
    let project = Project::new();
    project.doubling_suite("double", 2).write("roster", roster);
    project.write("grader.toml", "[assignment]\nweights = { double = 100 }");
    for (folder, program) in folders {
        let separator = if folder.ends_with('_') { "" } else { "/" };
        project.write(format!("class/{folder}{separator}double.sh"), program);
    }
    project
}

/// Each grade as `name total`, with `-` for an empty one and `!` after one that is listed.
fn grades(report: &Value) -> String {
    let attention = report["attention"].as_array().unwrap();
    let grades = report["grades"].as_array().unwrap().iter().map(|grade| {
        let is_theirs = |e: &Value| e["student"] == grade["name"] && e["id"] == grade["id"];
        let mark = if attention.iter().any(is_theirs) { "!" } else { "" };
        let total = grade["total"].as_f64().map_or("-".into(), |total| total.to_string());
        format!("{} {total}{mark}", grade["name"].as_str().unwrap())
    });
    grades.collect::<Vec<_>>().join(", ")
}

fn graded(project: &Project) -> String {
    grades(&project.report(&["class", "--roster", "roster", "--feedback", "feedback"]))
}

fn feedback_files(project: &Project) -> Vec<String> {
    let files = std::fs::read_dir(project.path("feedback")).unwrap();
    let mut names: Vec<_> = files.map(|f| f.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// The grades that `merge` gives after `edit` has changed the run's report.
fn merged(project: &Project, edit: impl FnOnce(&mut Value)) -> Value {
    let mut report = project.report(&["class"]);
    edit(&mut report);
    project.write("run.json", report.to_string());
    project.grader(&["merge", "run.json", "--roster", "roster", "--json", "-"]).json()
}

#[test]
fn a_tidy_class_needs_no_attention_and_an_absent_student_gets_zero() {
    let project = class(&[("Ann", RIGHT), ("Bo", RIGHT)], "Ann\nBo\nCy\n");
    let outcome = project.grader(&["run", "class", "--roster", "roster", "--json", "-"]).exits(0);
    assert_eq!(outcome.json()["attention"], json!([]));
    assert_eq!(grades(&outcome.json()), "Ann 100, Bo 100, Cy 0");
    assert!(!outcome.stderr.contains("attention"), "{outcome:?}");
}

#[test]
fn a_loose_match_is_listed_in_every_report_and_not_applied() {
    let project = class(&[("Mary Ann Lee", RIGHT), ("Bo Kim", RIGHT)], "Ann Lee\nBo Kim\nCy Lee\n");
    assert_eq!(graded(&project), "Ann Lee -!, Bo Kim 100, Cy Lee 0, Mary Ann Lee 100!");

    let run = ["run", "class", "--roster", "roster", "--json", "run.json", "--html", "page.html"];
    let terminal = project.grader(&run).exits(1).stdout;
    let list = terminal.split_once("\nNeeds attention (1 student got no grade)\n").unwrap().1;
    assert_eq!(list.lines().count(), 4, "{list}");
    assert!(list.contains("only resembles Ann Lee (line 1)") && list.contains("fix: give it"));
    assert!(project.read("page.html").contains(r#""attention":[{"students":["Ann Lee"]"#));
    project.grader(&[&run[..], &["--exit-zero"]].concat()).exits(0);

    let merge = |args: &[&str]| {
        project.grader(&[&["merge", "run.json", "--roster", "roster"], args].concat())
    };
    let sheet = merge(&["--csv", "-"]).exits(1);
    assert!(sheet.stdout.contains("Ann Lee,,,,,\"needs attention: class/Mary"), "{sheet:?}");
    assert!(sheet.stderr.ends_with(list), "{sheet:?}");
    let run: Value = serde_json::from_str(&project.read("run.json")).unwrap();
    assert_eq!(
        merge(&["--json", "-", "--exit-zero"]).exits(0).json()["attention"],
        run["attention"]
    );
}

#[test]
fn a_file_that_was_not_graded_empties_or_questions_what_it_could_change() {
    let project = class(&[("Ann", RIGHT), ("Bo", HALF)], "Ann\nBo\nCy\n");
    project.doubling_suite("other", 2);
    let with = |weights: Value, file: Value| {
        grades(&merged(&project, |report| {
            let of = |name| {
                let mut file = file.clone();
                file["path"] = json!(format!("class/{name}/file"));
                file["reason"] = json!("why");
                file["student"] = json!({"name": name, "site": "folder"});
                file
            };
            report["skipped"] = json!(["Ann", "Bo", "Cy"].map(of));
            let suites = weights.as_object().unwrap().keys();
            report["suites"] = suites.map(|id| json!({"id": id, "max_score": 100})).collect();
            report["assignment"]["weights"] = weights;
        }))
    };
    let (one, two) = (|| json!({"double": 100}), || json!({"double": 100, "other": 100}));
    let unexplained = || json!({"kind": "ignored", "unexplained": true});
    for kind in ["unmatched", "refused"] {
        assert_eq!(with(one(), json!({"kind": kind})), "Ann 100, Bo 50!, Cy -!");
        assert_eq!(with(two(), json!({"kind": kind})), "Ann -!, Bo -!, Cy -!");
        assert_eq!(with(two(), json!({"kind": kind, "suite": "double"})), "Ann 100, Bo 50!, Cy -!");
    }
    assert_eq!(with(one(), unexplained()), "Ann 100, Bo 50, Cy -!");
    assert_eq!(with(two(), unexplained()), "Ann -!, Bo -!, Cy -!");
    assert_eq!(with(two(), json!({"kind": "ignored"})), "Ann 100, Bo 50, Cy 0");
}

#[test]
fn work_without_an_owner_may_be_that_of_anyone_absent() {
    let project = class(&[("Ann", RIGHT), ("Bo", HALF)], "Ann\nBo\nCy\n");
    for (kind, cy) in [("refused", "-!"), ("unmatched", "-!"), ("ignored", "0")] {
        let file = json!({"path": "loose", "reason": "why", "kind": kind, "remedy": "do this"});
        let report = merged(&project, |report| report["skipped"] = json!([file]));
        assert_eq!(grades(&report), format!("Ann 100, Bo 50, Cy {cy}"));
        let own_entry = json!({"path": "loose", "reason": "why", "remedy": "do this"});
        assert_eq!(report["attention"][0] == own_entry, kind == "refused");
    }
    project.write("class/xXcoderXx/double.sh", RIGHT);
    assert_eq!(graded(&project), "Ann 100, Bo 50, Cy -!, xXcoderXx 100!");
}

#[test]
fn the_students_of_a_download_that_is_cut_short_are_empty() {
    let rows = "Participant 1,Ann,,,100,-\nParticipant 2,Bo,,,100,-\n";
    let project = class(&[], format!("{WORKSHEET}{rows}"));
    let second = zipped(&[("Bo_2_assignsubmission_file/double.sh", RIGHT)]);
    project.write("a.zip", zipped(&[("Ann_1_assignsubmission_file/double.sh", RIGHT)]));
    project.write("b.zip", &second[..second.len() / 2]);
    let report = project.report(&["a.zip", "b.zip", "--roster", "roster"]);
    assert!(grades(&report).starts_with("Ann 100, Bo -!"), "{report:#}");
    assert_eq!(report["attention"][0]["path"], "b.zip");
}

#[test]
fn a_stray_may_be_the_program_that_a_student_lacks() {
    let project = class(&[("Ann", RIGHT), ("Bo", RIGHT), ("Cy", RIGHT)], "Ann\nBo\nCy\n");
    project.doubling_suite("other", 2).write("class/Ann/other.sh", RIGHT);
    project.write("grader.toml", "[assignment]\nweights = { double = 50, other = 50 }");
    let with = |stray: &str, args: &[&str]| {
        project.write(stray, RIGHT);
        let found = grades(&project.report(&[&["class"], args].concat()));
        std::fs::remove_file(project.path(stray)).unwrap();
        found
    };
    assert!(
        with("class/x_other.sh", &[]).starts_with("Ann 100, Bo -!, class/x_other.sh 50, Cy -!")
    );
    assert!(with("x.zip", &["x.zip"]).starts_with("Ann 100, Bo -!, Cy -!"));
    let roster = ["--roster", "roster"];
    assert_eq!(with("class/xx/other.sh", &roster), "Ann 100, Bo -!, Cy -!, xx 50!");
    assert_eq!(with("class/xx/double.sh", &roster), "Ann 100, Bo 50, Cy 50, xx 50!");
}

#[test]
fn a_document_beside_the_folders_empties_the_zero_of_whom_it_names() {
    let project = class(&[("Ann", RIGHT), ("Bo", RIGHT)], "Ann\nBo\nCy\nDi\n");
    project.write("class/cy.pdf", "%PDF").write("class/handout.pdf", "%PDF");
    assert_eq!(graded(&project), "Ann 100, Bo 100, Cy -!, Di 0");
}

#[test]
fn a_text_or_a_later_document_on_blackboard_is_no_plain_zero() {
    let attempt = |user: &str, day: u8| format!("HW_{user}_attempt_2026-03-0{day}-09-15-00");
    let (ann, bo) = (attempt("ann", 2) + "_", attempt("bo", 2) + "_");
    let project = class(&[(&ann, HALF), (&bo, HALF)], "ann\nbo\ncy\n");
    project.write(format!("class/{}_final.docx", attempt("ann", 3)), "PK");
    project.write(format!("class/{}_draft.docx", attempt("bo", 1)), "PK");
    project.write(format!("class/{}.txt", attempt("cy", 2)), format!("Name: (cy)\n\n{RIGHT}"));
    assert_eq!(graded(&project), "ann 50!, bo 50, cy -!");
    project.write(format!("class/{}_other.sh", attempt("bo", 4)), "#!/bin/sh\nread n\n");
    assert_eq!(graded(&project), "ann 50!, bo 0!, cy -!");
    project
        .write(format!("class/{}_double.sh", attempt("cy", 3)), "#!/bin/sh\nread n; . ./two.sh\n");
    project.write(format!("class/{}_two.sh", attempt("cy", 4)), "#!/bin/sh\n");
    let report = project.report(&["class"]);
    let is_toss_up = |entry: &Value| entry["path"].as_str().unwrap().ends_with("two.sh");
    assert!(report["attention"].as_array().unwrap().iter().any(is_toss_up), "{report:#}");
}

#[test]
fn an_id_counts_only_as_far_as_the_roster_has_such_ids() {
    let attempt = |user: &str| format!("HW_{user}_attempt_2026-03-02-09-15-00");
    let blackboard = |roster: &str| {
        let project = class(&[], roster);
        for (name, user) in [("Ann Lee", "alee2"), ("Bo Kim", "bkim")] {
            project.write(format!("class/{}_double.sh", attempt(user)), RIGHT);
            project.write(format!("class/{}.txt", attempt(user)), format!("Name: {name} ({user})"));
        }
        graded(&project)
    };
    assert_eq!(
        blackboard("Name,Username\nAnn Lee,alee1\nBo Kim,bkim"),
        "Ann Lee -!, Bo Kim 100, Ann Lee 100!"
    );
    assert_eq!(blackboard("Name,GitHub\nAnn Lee,annie\nBo Kim,bobo"), "Ann Lee 100, Bo Kim 100");

    let folders = ["Ann Lee_7", "Bo Kim_8"].map(|name| format!("{name}_assignsubmission_file"));
    let moodle = |bo: u8| {
        let roster = format!("Name,ID\nAnn Lee,7\nAnn Lee,9\nBo Kim,{bo}");
        graded(&class(&[(&folders[0], RIGHT), (&folders[1], RIGHT)], roster))
    };
    assert_eq!(moodle(3), "Ann Lee -!, Ann Lee -!, Bo Kim 100, Ann Lee 100!");
    assert_eq!(moodle(8), "Ann Lee 100, Ann Lee 0, Bo Kim 100");
}

#[test]
fn no_part_of_a_folders_name_is_dropped_to_make_it_fit() {
    let roster = "Name,Email\nAnn Li,a.li@x.edu\nBo Kim,b.kim@x.edu";
    let project = class(&[("ali", RIGHT), ("b_kim", HALF)], roster);
    assert_eq!(graded(&project), "Ann Li -!, Bo Kim 50, ali 100!");

    let project = class(&[("Ann Li_bo12", RIGHT), ("Cy", HALF)], "Ann Li\nBo Kim\nCy");
    assert_eq!(graded(&project), "Ann Li -!, Bo Kim -!, Cy 50, Ann Li_bo12 100!");

    let folders = [("Maria-Jose-Lopez", RIGHT), ("Maria-Jose-Diaz", HALF)];
    let project = class(&folders, "Maria Jose Lopez\nMaria Jose Diaz\nLopez");
    assert_eq!(graded(&project), "Maria Jose Lopez 100, Maria Jose Diaz 50, Lopez 0");
}

#[test]
fn a_repository_has_no_entry_for_a_program_that_matches_no_suite() {
    let project = Project::new();
    project.doubling_suite("double", 2).doubling_suite("other", 2);
    project.write("double.sh", RIGHT).write("idea.c", "int main(void) {}");
    let report = project.grader(&["run", "--json", "-"]).exits(0).json();
    assert_eq!(
        (&report["skipped"][0]["kind"], &report["attention"]),
        (&json!("unmatched"), &json!([]))
    );
}

#[test]
fn an_id_and_a_name_that_disagree_are_refused() {
    let folders =
        ["Ann Lee_1", "Bo Kim_2", "Cy Ito_3"].map(|f| format!("{f}_assignsubmission_file"));
    let rows =
        "Participant 2,Ann Lee,,,100,-\nParticipant 1,Bo Kim,,,100,-\nParticipant 3,Cy Ito,,,100,-";
    let project = class(
        &[(&folders[0], RIGHT), (&folders[1], HALF), (&folders[2], RIGHT)],
        format!("{WORKSHEET}{rows}"),
    );
    assert_eq!(graded(&project), "Ann Lee -!, Bo Kim -!, Cy Ito 100, Ann Lee 100!, Bo Kim 50!");
    let pages = ["Ann Lee_1.md", "Bo Kim_2.md", "Cy Ito_3_assignsubmission_file_feedback.md"];
    assert_eq!(feedback_files(&project), pages);

    let roster = "ID,Name\n2001,Ann Lee\n2002,Bo Kim\n2003,Cy Ito\n";
    let project = class(&[("2001_Bo Kim", RIGHT), ("hw1-2003_Ito Cy", HALF)], roster);
    assert_eq!(graded(&project), "Ann Lee -!, Bo Kim -!, Cy Ito 50, 2001_Bo Kim 100!");
}

#[test]
fn accents_stop_no_match_unless_they_tell_two_people_apart() {
    let folders = ["Jose Muller", "SOREN STRAUSS", "dorde_lukasz", "Zoe\u{308} Roy", "Rene Fay"];
    let roster = "José Müller\nSøren Strauß\nŁukasz Đorđe\nZoë Roy\nRené Fay\nRenè Fay\n";
    assert_eq!(
        graded(&class(&folders.map(|folder| (folder, RIGHT)), roster)),
        "José Müller 100, Søren Strauß 100, Łukasz Đorđe 100, Zoë Roy 100, \
         René Fay -!, Renè Fay -!, Rene Fay 100!"
    );
}

#[test]
fn a_moodle_group_is_not_taken_for_the_participant_with_its_number() {
    let rows = "Participant 5,Ann,x,Team A,,100.00,Yes,-\nParticipant 6,Bo,x,Team A,,100.00,Yes,-
Participant 7,Cy,x,Team_B,,100.00,Yes,-\nParticipant 8,Di,x,Team C,,100.00,Yes,-\n";
    let headers = [
        "Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed,Last modified (grade)",
        "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Änderbar,Geändert (Bewertung)",
    ];
    let downloads: [&[(&str, &str)]; 2] = [
        &[("Team A_7", RIGHT), ("Team B_5", HALF)],
        &[("Team A-Ann_5", RIGHT), ("Team A-Bo_6", RIGHT), ("Team B-Cy_7", HALF)],
    ];
    for (header, download) in headers.iter().flat_map(|header| downloads.map(|d| (header, d))) {
        let project = class(&[], format!("{header}\n{rows}"));
        for (prefix, program) in download {
            project.write(format!("class/{prefix}_assignsubmission_file/double.sh"), program);
        }
        assert_eq!(graded(&project), "Ann 100, Bo 100, Cy 50, Di 0", "{header} {download:?}");
        let pages = feedback_files(&project);
        let ids: Vec<_> = pages.iter().map(|page| page.split('_').nth(1).unwrap()).collect();
        assert_eq!(ids, ["5", "6", "7"]);
    }
    let project = class(&[("Team A_7_assignsubmission_file", RIGHT)], "ID,Name\n5,Ann\n7,Cy\n");
    assert_eq!(graded(&project), "Ann -!, Cy -!, Team A 100!");
}

#[test]
fn a_canvas_group_gives_every_member_the_grade_or_leaves_them_empty() {
    let download = [("teama_11_901_", RIGHT), ("itocy_13_902_", HALF)];
    let export = "Student,ID,Section,Week 3 (8)\nPoints Possible,,,100
\"Lee, Ann\",11,A,\n\"Kim, Bo\",12,A,\n\"Ito, Cy\",13,A,\n";
    assert_eq!(graded(&class(&download, export)), "Lee, Ann 100!, Kim, Bo -!, Ito, Cy 50");
    let list = "Name,Team\nAnn Lee,Team A\nBo Kim,Team A\nCy Ito,\nDi Fox,\n";
    assert_eq!(graded(&class(&download, list)), "Ann Lee 100, Bo Kim 100, Cy Ito 50, Di Fox 0");
}

#[test]
fn teammates_that_the_download_names_share_the_grade() {
    let project = class(&[("Ann", RIGHT), ("Cy", HALF)], "Ann\nBo\nCy\n");
    let report = merged(&project, |report| {
        report["results"][0]["student"]["teammates"] = json!([{"name": "Bo", "site": "folder"}]);
    });
    assert_eq!(grades(&report), "Ann 100, Bo 100, Cy 50");
}

#[test]
fn a_rosters_teams_share_a_folder_named_for_the_team_or_a_member() {
    let roster =
        "Name,Team\nAnn,1\nBo,1\nCy,Owls\nDi,Owls\nEd,Rays\nFi,Rays\nGus,Rays\nHal,n/a\nIda,n/a";
    let folders = [("team-1", RIGHT), ("Di", HALF), ("Ed", RIGHT), ("Fi", HALF), ("Hal", RIGHT)];
    let project = class(&folders, roster);
    assert_eq!(
        graded(&project),
        "Ann 100, Bo 100, Cy 50, Di 50, Ed 100, Fi 50!, Gus -!, Hal 100, Ida 0"
    );
    assert!(project.read("feedback/Cy.md").contains("Cy\n\n**Total: 50 / 100**"));
}

#[test]
fn a_group_that_is_a_lab_section_shares_no_grade() {
    let roster = "Name,Group\nAnn,A\nBo,A\nCy,B\nDi,B\nEd,C\nFi,C\n";
    let folders = [("Ann", RIGHT), ("Bo", HALF), ("Cy", RIGHT), ("Di", HALF), ("Ed", RIGHT)];
    assert_eq!(graded(&class(&folders, roster)), "Ann 100, Bo 50, Cy 100, Di 50, Ed 100, Fi -!");
    let as_many = graded(&class(&folders[2..], roster));
    assert_eq!(as_many, "Ann 0, Bo 0, Cy 100, Di 50, Ed 100, Fi -!");
    assert_eq!(
        graded(&class(&[folders[0], folders[2]], roster)),
        "Ann 100, Bo -!, Cy 100, Di -!, Ed 0, Fi 0"
    );
    let teams = roster.replace("Group", "Team");
    assert_eq!(graded(&class(&folders[2..], teams)), as_many);
}

#[test]
fn people_who_share_a_mark_for_no_team_share_no_grade() {
    for (mark, bo) in [("solo", "0"), ("No group", "0"), ("0", "-!")] {
        let project = class(
            &[("Ann", RIGHT), ("Cy", HALF)],
            format!("Name,Team\nAnn,{mark}\nBo,{mark}\nCy,"),
        );
        assert_eq!(graded(&project), format!("Ann 100, Bo {bo}, Cy 50"));
    }
}

#[test]
fn whoever_the_worksheet_says_handed_in_gets_no_zero_for_absence() {
    let rows = "Participant 1,Ann,Submitted for grading,,100,-\nParticipant 2,Bo,Submitted for grading,,100,-
Participant 3,Cy,No submission,,100,-\n";
    let project = class(&[("Ann_1_assignsubmission_file", RIGHT)], format!("{WORKSHEET}{rows}"));
    assert_eq!(graded(&project), "Ann 100, Bo -!, Cy 0");
}

#[test]
fn the_roster_restores_what_every_blackboard_user_name_begins_with() {
    let [ann, bo] = ["s_ann", "s_bo"].map(|user| format!("HW_{user}_attempt_2026-03-02-09-15-00_"));
    let project = class(&[(&ann, RIGHT), (&bo, HALF)], "Name,Username\nAnn Lee,s_ann\nBo Kim,s_bo");
    assert_eq!(graded(&project), "Ann Lee 100, Bo Kim 50");
}

#[test]
fn a_section_is_no_student() {
    let folders = ["Section A/Ann", "Section A/Bo", "Section B/Cy", "Section B/Di"];
    let project = class(&folders.map(|folder| (folder, RIGHT)), "");
    assert_eq!(grades(&project.report(&["class"])), "Ann 100, Bo 100, Cy 100, Di 100");
}

#[test]
fn what_a_suite_leaves_unused_needs_attention_in_a_class() {
    let files = [
        &["tests.zip"][..],
        &["I.2", "O.2"],
        &["q4.txt", "a4.txt"],
        &["compare.py"],
        &["wcmp.cpp"],
        &["problem.yml"],
    ];
    for names in files {
        let project = class(&[("Ann", RIGHT), ("Bo", RIGHT)], "");
        for name in names {
            let text = if name.ends_with(".cpp") { "registerTestlibCmd(argc, argv);" } else { "1" };
            project.write(format!("suites/double/{name}"), text);
        }
        let report = project.grader(&["run", "class", "--json", "-"]).exits(1).json();
        let entry = &report["attention"][0];
        let is_named = |name: &&str| entry["reason"].as_str().unwrap().contains(name);
        assert!(entry["suite"] == "double" && names.iter().any(is_named), "{entry}");
    }
}

#[test]
fn a_problems_folder_of_cases_is_not_taken_for_all_of_it() {
    let project = class(&[("Ann", RIGHT)], "");
    project.write("task/problem.yaml", "name: task");
    project.write("task/data/secret/1.in", "1").write("task/data/secret/1.ans", "2");
    for part in ["task/data", "task/data/secret"] {
        let outcome = project.grader(&["run", "class/Ann/double.sh", "--suite", part]);
        assert!(outcome.stderr.contains("lie inside an ICPC package"), "{outcome:?}");
    }
}

#[test]
fn a_comment_keeps_its_dash_and_what_a_student_typed_is_no_formula() {
    let worksheet = "Identifier,Full name,Status,Grade,Maximum Grade,Online text,\
        Last modified (grade),Feedback comments\nParticipant 1,-Ann,,,100,-1+A1,-,- no tests\n";
    let export =
        "Student,ID,Section,Notes,Week 3 (8)\nPoints Possible,,,,100\n-Ann,11,A,- see me,\n";
    for (folder, sheet, row) in [
        ("Ann_1_assignsubmission_file", worksheet, "1,'-Ann,,100,100,'-1+A1,-,- no tests\r\n"),
        ("ann_11_901_", export, "'-Ann,11,A,- see me,100\r\n"),
    ] {
        let project = class(&[(folder, RIGHT)], sheet);
        project.grader(&["run", "class", "--roster", "roster", "--csv", "-"]).exits(0).says(row);
    }
}

/// A workbook whose one sheet has these rows.
fn workbook(rows: &str) -> Vec<u8> {
    const OFFICE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |kind, target| {
        let link = format!(r#"<Relationship Id="r1" Type="{OFFICE}/{kind}" Target="{target}"/>"#);
        format!("<Relationships>{link}</Relationships>")
    };
    let sheets = r#"<sheets><sheet name="Class" sheetId="1" r:id="r1"/></sheets>"#;
    zipped(&[
        ("_rels/.rels", &link("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", &format!(r#"<workbook xmlns:r="{OFFICE}">{sheets}</workbook>"#)),
        ("xl/_rels/workbook.xml.rels", &link("worksheet", "sheet.xml")),
        ("xl/sheet.xml", &format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ])
}

#[test]
fn a_workbook_is_a_roster_and_its_numbers_are_ids() {
    let text = |at, text| format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#);
    let rows = format!(
        r#"<row>{}{}</row><row><c r="B4"><v>2.0231234E7</v></c>{}</row>
        <row><c r="B1048576"><v>123.0</v></c>{}</row>"#,
        text("B2", "ID"),
        text("C2", "Name"),
        text("C4", "Ann"),
        text("C1048576", "Bo"),
    );
    let project = class(&[("20231234", RIGHT), ("123", HALF)], workbook(&rows));
    let report = project.report(&["class", "--layout", "class", "--roster", "roster"]);
    assert_eq!(grades(&report), "Ann 100, Bo 50");
    assert_eq!([0, 1].map(|row| &report["grades"][row]["id"]), ["20231234", "123"]);
}

#[test]
fn a_roster_that_is_damaged_or_would_fill_the_memory_is_refused() {
    let far_cell = |row| format!(r#"<row><c r="XFD{row}"><v>1</v></c></row>"#);
    for (roster, cause) in [
        (workbook("")[..100].to_vec(), "roster: cannot read this as an .xlsx workbook"),
        (workbook(&(1..200).map(far_cell).collect::<String>()), "roster: a sheet holds at most"),
        (workbook(&" ".repeat(129 << 20)), "roster: a workbook may unpack to 128 MiB"),
    ] {
        let project = class(&[("Ann", RIGHT)], roster);
        project.grader(&["run", "class", "--roster", "roster"]).exits(2).says(cause);
    }
}

#[test]
fn blank_rows_do_not_count_against_a_rosters_size() {
    let roster = format!("Name,ID\nAnn,1\n{}Bo,2\n", ",\n".repeat(2_600_000));
    assert_eq!(graded(&class(&[("Ann", RIGHT), ("Bo", HALF)], roster)), "Ann 100, Bo 50");
}
