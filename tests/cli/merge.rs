//! `grader merge`: shards, and reports stored by earlier versions.

use crate::support::Project;

const STORED: &str = include_str!("data/format-1.json");
const EVERY_FORMAT: [&str; 12] = [
    "--json",
    "out.json",
    "--junit",
    "out.xml",
    "--csv",
    "out.csv",
    "--html",
    "out.html",
    "--gradescope",
    "results.json",
    "--feedback",
    "-",
];

/// Every format as `merge` writes it from these reports.
fn formats(project: &Project, reports: &[&str]) -> Vec<String> {
    let outcome = project.grader(&[&["merge"], reports, &EVERY_FORMAT].concat()).exits(1);
    let files = EVERY_FORMAT[1..10].iter().step_by(2).map(|name| project.read(name));
    files.chain([outcome.stdout]).collect()
}

#[test]
fn merged_shards_equal_a_single_run_and_broken_sets_are_refused() {
    let project = Project::new();
    project.doubling_suite("double", 3).write("class/s0/essay.pdf", "");
    for student in 0..9 {
        let factor = 2 + student % 2;
        project.write(
            format!("class/s{student}/double.sh"),
            format!("#!/bin/sh\nread n; echo $(({factor} * n))"),
        );
    }
    project.write("class/s1/double_old.sh", "#!/bin/sh\necho 2");
    // With every case in the cache, timings agree too.
    project.grader(&["run", "class"]).exits(1);
    let single = project.grader(&[&["run", "class"][..], &EVERY_FORMAT].concat()).exits(1);
    let files = EVERY_FORMAT[1..10].iter().step_by(2).map(|name| project.read(name));
    let single: Vec<String> = files.chain([single.stdout]).collect();
    for part in 1..=3 {
        let (shard, file) = (format!("{part}/3"), format!("{part}.json"));
        project
            .grader(&["run", "class", "--exit-zero", "--shard", &shard, "--json", &file])
            .exits(0);
        assert!(project.read(&file).contains("essay.pdf"));
    }
    assert_eq!(formats(&project, &["3.json", "1.json", "2.json"]), single);
    project
        .grader(&["merge", "1.json", "2.json", "3.json", "--exit-zero"])
        .exits(0)
        .says("10 submissions");

    project.write(
        "cut.json",
        project.read("3.json").replace(r#""complete": true"#, r#""complete": false"#),
    );
    project.grader(&[
        "run",
        "class",
        "--shard",
        "3/3",
        "--time-limit",
        "1s",
        "--json",
        "other.json",
    ]);
    for (last, cause) in
        [("2.json", "duplicate"), ("cut.json", "incomplete"), ("other.json", "does not match")]
    {
        project
            .grader(&["merge", "1.json", "2.json", last, "--csv", "out.csv"])
            .exits(2)
            .says(cause);
    }
    project
        .grader(&["merge", "1.json", "--csv", "out.csv"])
        .exits(2)
        .says("missing 2 shards: 2/3, 3/3");
    assert_eq!(project.read("out.csv"), single[2]);
}

#[test]
fn a_stored_report_keeps_every_field() {
    let project = Project::new();
    let utf16: Vec<u8> =
        format!("\u{feff}{STORED}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    project.write("stored.json", STORED).write("powershell.json", utf16);
    let written = formats(&project, &["stored.json"]);
    let (before_grades, _) = written[0].split_once(",\n  \"grades\": [").unwrap();
    assert_eq!(format!("{before_grades}\n}}\n"), STORED);
    assert!(written[2].contains("Ann,7,33.33,5,20,late,"), "{}", written[2]);
    assert_eq!(formats(&project, &["powershell.json"]), written);
}

#[test]
fn a_report_with_only_the_required_fields_gives_every_format() {
    let project = Project::new();
    project.write("stored.json", include_str!("data/format-1-minimal.json"));
    let written = formats(&project, &["stored.json"]);
    assert!(written.iter().all(|text| text.contains("namespaces")), "{written:#?}");
    assert!(
        written[1].contains(r#"failures="1""#) && written[2].contains("kim,,40,40,"),
        "{written:#?}"
    );
}

#[test]
fn fields_from_a_later_release_are_ignored() {
    let project = Project::new();
    let later = STORED.replace("{\"", "{\"later\":[1],\"").replace("{\n", "{\"later\":[1],\n");
    // These two objects have no fields: one is keyed by suite, and the other by kind.
    let later = later.replace(r#""later":[1],"double""#, r#""double""#);
    let later = later.replace(r#""later":[1],"share""#, r#""share""#);
    project.write("stored.json", STORED).write("later.json", later);
    assert_eq!(formats(&project, &["later.json"]), formats(&project, &["stored.json"]));
}

#[test]
fn an_interrupted_run_alone_is_shown_but_never_passes() {
    let project = Project::new();
    project.write("cut.json", STORED.replace(r#""complete": true"#, r#""complete": false"#));
    project
        .grader(&["merge", "cut.json", "--exit-zero"])
        .exits(2)
        .says("Incomplete")
        .says("double.c");
}

#[test]
fn what_is_not_a_readable_report_is_refused_by_name() {
    let project = Project::new();
    let cases = [
        (STORED.replace(r#""format": 1"#, r#""format": 2"#), "has format 2"),
        (STORED[..200].to_owned(), "cut short"),
        (r#"{"format": 1, "results": []}"#.to_owned(), "missing field `complete`"),
    ];
    for (text, cause) in cases {
        project
            .write("bad.json", text)
            .grader(&["merge", "bad.json"])
            .exits(2)
            .says("bad.json")
            .says(cause);
    }
}
