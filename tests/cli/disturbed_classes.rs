//! Classes with known grades, disturbed as real ones are: each grade is true or listed.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::Value;

use crate::support::{Project, has_tool, zipped};

/// The first two are alike on purpose.
const NAMES: [&str; 8] =
    ["Ann Lee", "Anne Lee", "José Müller", "Bo Kim", "Cy Park", "Di Choi", "Ed Yun", "Flo Han"];
const SUITES: [(&str, &str); 2] = [("sum", "+"), ("mul", "*")];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Site {
    Folders,
    Moodle,
    Canvas,
    Blackboard,
    Brightspace,
    Gradescope,
    Autolab,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Disturbance {
    None,
    AddedExtension,
    LostExtension,
    UnrelatedName,
    Notebook,
    Pdf,
    OnlineText,
    HiddenFolder,
    /// Only an editor's backup has the work, beside the starter code.
    Backup,
    Nested,
    OldCopy,
    /// A copy that scores differently, with nothing to say which is meant.
    Doubled,
    Tester,
    ImportingCheck,
    StarterCode,
    GeneratedDocs,
    /// The download calls them by a longer name than the roster does.
    SimilarName,
    /// The roster has them under another id than the download does.
    OtherId,
    /// They hand in for the next student too.
    Team,
}

#[derive(Clone, Debug)]
struct Student {
    /// For each suite, how many of its two cases their program passes, if they wrote one.
    passed: [Option<u32>; 2],
    disturbance: Disturbance,
}

type Files = Vec<(String, Vec<u8>)>;

fn program(operator: &str, passed: u32) -> String {
    format!("a, b = map(int, input().split())\nprint(a {operator} b if a <= {passed} else -1)\n")
}

fn files_of(student: &Student, suite_count: usize) -> Files {
    let mut files = vec![("README.md".to_owned(), "My homework.".to_owned())];
    for (index, &(suite, operator)) in SUITES[..suite_count].iter().enumerate() {
        let Some(passed) = student.passed[index] else { continue };
        let (own, other) = (program(operator, passed), program(operator, (passed + 1) % 3));
        let plain = (format!("{suite}.py"), own.clone());
        files.extend(match student.disturbance {
            Disturbance::AddedExtension => vec![(format!("{suite}.py.txt"), own)],
            Disturbance::LostExtension => vec![(suite.into(), own)],
            Disturbance::UnrelatedName => vec![(format!("{}.py", ["first", "second"][index]), own)],
            Disturbance::Notebook => vec![(format!("{suite}.ipynb"), "{}".into())],
            Disturbance::Pdf => vec![(format!("page{index}.pdf"), "%PDF".into())],
            Disturbance::OnlineText => {
                vec![(format!("onlinetext{index}.html"), format!("<pre>{own}</pre>"))]
            }
            Disturbance::HiddenFolder => vec![(format!(".work/{suite}.py"), own)],
            Disturbance::Backup => {
                vec![(plain.0, "print('TODO')".into()), (format!("{suite}.py.bak"), own)]
            }
            Disturbance::Nested => vec![(format!("work/src/{suite}.py"), own)],
            Disturbance::OldCopy => vec![plain, (format!("{suite}_old.py"), other)],
            Disturbance::Doubled => {
                vec![(format!("{suite}_a.py"), own), (format!("{suite}_b.py"), other)]
            }
            Disturbance::Tester => {
                vec![plain, (format!("test_{suite}.py"), format!("import {suite}\nprint('ok')"))]
            }
            Disturbance::ImportingCheck => {
                vec![plain, (format!("try{index}.py"), format!("import {suite}\nprint('ok')"))]
            }
            Disturbance::StarterCode => {
                vec![plain, (format!("{suite}/main.py"), "print('TODO')".into())]
            }
            Disturbance::GeneratedDocs => vec![
                plain,
                (format!("doc{index}/index.html"), "<html>".into()),
                (format!("doc{index}/search.js"), "window.search = [];".into()),
            ],
            Disturbance::None
            | Disturbance::SimilarName
            | Disturbance::OtherId
            | Disturbance::Team => vec![plain],
        });
    }
    if files.len() == 1 {
        return Files::new();
    }
    files.into_iter().map(|(name, text)| (name, text.into_bytes())).collect()
}

/// One student's files as the site names them.
fn as_downloaded(site: Site, number: usize, name: &str, mut files: Files) -> Files {
    let is_flat = matches!(site, Site::Canvas | Site::Blackboard | Site::Autolab);
    if is_flat && (site == Site::Autolab || files.iter().any(|(name, _)| name.contains('/'))) {
        files = vec![("handin.zip".into(), zipped(&files))];
    }
    let (id, squeezed) = (500 + number, name.split(' ').rev().collect::<String>().to_lowercase());
    let renamed = files.into_iter().enumerate().map(|(order, (file, content))| {
        let path = match site {
            Site::Folders => format!("{name}/{file}"),
            Site::Moodle => format!("{name}_{id}_assignsubmission_file/{file}"),
            Site::Canvas => format!("{squeezed}_{id}_{}_{file}", 90_000 + 10 * number + order),
            Site::Blackboard => format!("HW_u{id}_attempt_2026-03-02-09-15-00_{file}"),
            Site::Brightspace => format!("{id}-77 - {name} - Mar 9, 2026 905 AM/{file}"),
            Site::Gradescope => format!("submission_{id}/{file}"),
            Site::Autolab => format!("u{id}@example.edu_1_{file}"),
        };
        (path, content)
    });
    renamed.collect()
}

fn roster_header(site: Site, has_own_sheet: bool) -> &'static str {
    match (site, has_own_sheet) {
        (Site::Moodle, true) => {
            "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade)\n"
        }
        (Site::Canvas, true) => "Student,ID,Section,Team,HW (8)\nPoints Possible,,,,MAX\n",
        _ => "Name,Username,Email,Team\n",
    }
}

fn roster_row(site: Site, has_own_sheet: bool, name: &str, id: usize, team: &str) -> String {
    match (site, has_own_sheet) {
        (Site::Moodle, true) => format!("Participant {id},{name},,{team},,MAX,-\n"),
        (Site::Canvas, true) => format!("{name},{id},A,{team},\n"),
        _ => format!("{name},u{id},u{id}@example.edu,{team}\n"),
    }
}

/// Writes the download and the roster, and gives each student's true total and whether anything
/// about them was disturbed.
fn write_class(
    project: &Project,
    site: Site,
    has_own_sheet: bool,
    class: &[Student],
    suite_count: usize,
) -> Vec<(u32, bool)> {
    let (mut download, mut metadata) = (Files::new(), String::from("---\n"));
    let mut roster = String::from(roster_header(site, has_own_sheet));
    let mut truth: Vec<(u32, bool)> = Vec::new();
    let mut leader = None::<usize>;
    for (number, (student, name)) in class.iter().zip(NAMES).enumerate() {
        let (id, files) = (500 + number, files_of(student, suite_count));
        let own_leader = leader.take();
        let leads = student.disturbance == Disturbance::Team && own_leader.is_none();
        let team = own_leader.or(leads.then_some(number)).map(|number| format!("Crew {number}"));
        let listed_id = if student.disturbance == Disturbance::OtherId { id + 100 } else { id };
        roster += &roster_row(site, has_own_sheet, name, listed_id, &team.unwrap_or_default());
        if let Some(leader) = own_leader {
            truth.push((truth[leader].0, true));
            continue;
        }
        leader = leads.then_some(number);
        let total = student.passed[..suite_count].iter().flatten().map(|passed| 25 * passed).sum();
        truth.push((total, student.disturbance != Disturbance::None));
        if files.is_empty() {
            continue;
        }
        let is_similar = student.disturbance == Disturbance::SimilarName;
        let name = if is_similar { format!("Mary {name}") } else { name.into() };
        download.extend(as_downloaded(site, number, &name, files));
        metadata += &format!(
            "submission_{id}:\n  :submitters:\n  - :name: {name}\n    :sid: u{id}\n    \
             :email: u{id}@example.edu\n  :created_at: 2026-03-02 09:15:00.000000000 Z\n"
        );
    }
    if site == Site::Gradescope {
        download.push(("submission_metadata.yml".into(), metadata.into()));
    }
    let roster = roster.replace("MAX", &(50 * suite_count).to_string());
    project.write("class.zip", zipped(&download)).write("roster.csv", roster);
    let weights: Vec<_> =
        SUITES[..suite_count].iter().map(|(suite, _)| format!("{suite} = 50")).collect();
    project.write("grader.toml", format!("[assignment]\nweights = {{ {} }}", weights.join(", ")));
    truth
}

fn any_student() -> impl Strategy<Value = Student> {
    use Disturbance::*;
    const DISTURBANCES: &[Disturbance] = &[
        AddedExtension,
        LostExtension,
        UnrelatedName,
        Notebook,
        Pdf,
        OnlineText,
        HiddenFolder,
        Backup,
        Nested,
        OldCopy,
        Doubled,
        Tester,
        ImportingCheck,
        StarterCode,
        GeneratedDocs,
        SimilarName,
        OtherId,
        Team,
    ];
    let passed = || proptest::option::weighted(0.85, 0..=2u32);
    let disturbance = prop_oneof![1 => Just(None), 2 => select(DISTURBANCES)];
    ([passed(), passed()], disturbance)
        .prop_map(|(passed, disturbance)| Student { passed, disturbance })
}

#[test]
fn every_grade_is_true_or_listed_and_no_undisturbed_student_is_listed() {
    use Site::*;
    if !has_tool("python3") {
        return;
    }
    // One project, so that the few distinct programs run once and then come from the cache.
    let project = Project::new();
    for (suite, answers) in [("sum", [4, 5]), ("mul", [3, 6])] {
        project.write(format!("suites/{suite}/suite.toml"), "time_limit = 30");
        for (a, answer) in (1..).zip(answers) {
            project.write(format!("suites/{suite}/{a}.in"), format!("{a} 3\n"));
            project.write(format!("suites/{suite}/{a}.ans"), answer.to_string());
        }
    }
    let sites =
        select(&[Folders, Moodle, Canvas, Blackboard, Brightspace, Gradescope, Autolab][..]);
    let config = ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(12786),
        failure_persistence: None,
        max_shrink_iters: 60,
        ..ProptestConfig::default()
    };
    let classes = (sites, any::<bool>(), vec(any_student(), NAMES.len()), 1..=2usize);
    let checked =
        TestRunner::new(config).run(&classes, |(site, has_own_sheet, mut class, suite_count)| {
            // With nothing to grade there is no report.
            class[0] = Student { passed: [Some(2); 2], disturbance: Disturbance::None };
            let truth = write_class(&project, site, has_own_sheet, &class, suite_count);
            let report = project.report(&["class.zip", "--roster", "roster.csv"]);
            let attention = report["attention"].as_array().unwrap();
            let has_stranger = report["grades"].as_array().unwrap().len() > NAMES.len();
            for (number, (name, (total, is_disturbed))) in NAMES.iter().zip(truth).enumerate() {
                let grade: &Value = &report["grades"][number];
                let is_listed = attention.iter().any(|entry| entry["student"] == *name);
                // Work that matches nobody may be that of anyone who seems absent.
                let is_absent = files_of(&class[number], suite_count).is_empty();
                let may_be_stranger = has_stranger && is_absent;
                prop_assert_eq!(&grade["name"], name);
                prop_assert!(is_listed || grade["total"] == total, "{name}: {grade}, not {total}");
                prop_assert!(
                    !is_listed || is_disturbed || may_be_stranger,
                    "{name} in {attention:#?}"
                );
            }
            Ok(())
        });
    checked.unwrap();
}
