//! Who handed in what: each site's names, damaged archives, layouts and the choice of suite.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::write::{FullFileOptions, SimpleFileOptions, ZipWriter};
use zip::{CompressionMethod, DateTime};

use crate::support::{Project, result};

const RIGHT: &str = "#!/bin/sh\nread n; echo $((2 * n))\n";
const WRONG: &str = "#!/bin/sh\necho 0\n";
const SHELL: &str = "[language.shell]\nextensions = ['shell']\ntool = 'sh'\n\
    locate = ['-c', 'echo /usr/bin']\nversion = ['-c', 'echo 1']\npaths = ['/bin/sh']\n\
    run = ['{tool}', '{dir}/{entry}']\n";

/// A project with these suites and more lines of grader.toml.
fn project(suites: &[&str], settings: &str) -> Project {
    let project = Project::new();
    for suite in suites {
        project.doubling_suite(suite, 1);
    }
    project.write("grader.toml", format!("{settings}\n{SHELL}"));
    project
}

/// A stored zip. Each entry has a name, a content and the hour at which it was saved.
fn zipped_at(entries: &[(&str, &[u8], u8)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for &(name, content, hour) in entries {
        let time = DateTime::from_date_and_time(2026, 3, 9, hour, 0, 0).unwrap();
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        zip.start_file(name, stored.last_modified_time(time)).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn zipped(entries: &[(&str, &str)]) -> Vec<u8> {
    zipped_at(&Vec::from_iter(entries.iter().map(|(name, text)| (*name, text.as_bytes(), 0))))
}

/// Puts bytes that the zip writer would not accept in place of others of the same length.
fn patched(mut zip: Vec<u8>, from: &str, to: &[u8]) -> Vec<u8> {
    while let Some(at) = memchr::memmem::find(&zip, from.as_bytes()) {
        zip[at..at + to.len()].copy_from_slice(to);
    }
    zip
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or("-")
}

/// `NAME|ID|SUITE|VERDICT` for each attempt that counts, sorted.
fn counted(report: &Value) -> Vec<String> {
    let results = report["results"].as_array().unwrap().iter();
    let line = |r: &Value| {
        [&r["student"]["name"], &r["student"]["id"], &r["suite"], &r["verdict"]].map(text).join("|")
    };
    let mut lines: Vec<_> =
        results.filter(|r| r["attempt"]["superseded"] != true).map(line).collect();
    lines.sort();
    lines
}

/// `FILE|STUDENT` for each skipped file of a kind.
fn skipped(report: &Value, kind: &str) -> Vec<String> {
    let files = report["skipped"].as_array().unwrap().iter().filter(|file| file["kind"] == kind);
    let line = |file: &Value| {
        let name = text(&file["path"]).rsplit('/').next().unwrap();
        format!("{name}|{}", text(&file["student"]["name"]))
    };
    files.map(line).collect()
}

#[test]
fn brightspace_attempts_count_in_the_order_of_their_dates() {
    let project = project(&["sum"], "");
    let download = zipped(&[
        ("11-70 - Ana Souza - Mar 9, 2026 905 AM/sum.shell", WRONG),
        ("11-70 - Ana Souza - Mar 9, 2026 1005 AM/sum.shell", RIGHT),
        ("12-70 - Bo Li - Kim - 30 mars 2026 2359 - sum.shell", WRONG),
        ("12-70 - Bo Li - Kim - 1 avr. 2026 005 - sum.shell", RIGHT),
        ("index.html", "<html>"),
    ]);
    let report = project.write("d.zip", download).report(&["d.zip"]);
    assert_eq!(counted(&report), ["Ana Souza|11|sum|AC", "Bo Li - Kim|12|sum|AC"]);
    assert_eq!(skipped(&report, "ignored"), ["index.html|-"]);
    assert_eq!(report["layouts"][0]["site"], "brightspace");
}

#[test]
fn gradescope_authors_come_from_the_metadata_alone() {
    let metadata = "---\nsubmission_1:\n  :submitters:\n  - :name: Ana Souza\n    :sid: 007\n    \
        :email: ana@x.edu\n  - :name: Bo Li\n    :sid:\n    :email: bo@x.edu\n  \
        :created_at: &1 2026-03-09 09:05:00.000000000 Z\n  :results:\n    output: \"\\q\n...\n\
        submission_2:\n  :submitters:\n  - :name: Cy\n    :sid: ''\n    :email: cy@x.edu\n  \
        :created_at: *1\nsubmission_3:\n  :submitters: [\n\
        submission_5:\n  :submitters:\n  - :name: Di\n    :sid: '5'\n";
    let project = project(&["sum"], "");
    project.write("d/export/submission_metadata.yml", metadata);
    for number in 1..=4 {
        project.write(format!("d/export/submission_{number}/sum.shell"), RIGHT);
    }
    let forged = "submission_2:\n  :submitters:\n  - :name: Eve\n";
    project.write("d/export/submission_2/submission_metadata.yml", forged);
    let report = project.report(&["d"]);
    assert_eq!(counted(&report), ["Ana Souza|007|sum|AC", "Cy|cy@x.edu|sum|AC"]);
    assert_eq!(
        report["results"][0]["student"]["teammates"],
        json!([{"name": "Bo Li", "id": "bo@x.edu", "site": "gradescope"}])
    );
    assert_eq!(
        skipped(&report, "refused"),
        ["submission_3|-", "submission_4|-", "submission_5|Di"]
    );

    let one = project.report(&["d/export/submission_1"]);
    assert_eq!(counted(&one), ["Ana Souza|007|sum|AC"]);
    assert_eq!(skipped(&one, "refused"), [""; 0]);

    std::fs::remove_file(project.path("d/export/submission_metadata.yml")).unwrap();
    project.grader(&["run", "d/export"]).exits(2).says("there is no submission_metadata.yml");
}

#[test]
fn autolab_versions_count_in_the_order_of_their_numbers() {
    let project = project(&["sum"], "");
    project.write("d/a_b@x.edu_9_sum.shell", WRONG).write("d/a_b@x.edu_10_sum.shell", RIGHT);
    assert_eq!(counted(&project.report(&["d"])), ["a_b@x.edu|a_b@x.edu|sum|AC"]);
}

#[test]
fn a_number_in_a_canvas_name_is_never_taken_for_a_user() {
    let project = project(&["sum"], "");
    for name in ["team_1_501_90001", "kim_502_90002_1", "lee_503_90003", "yun_504_90004_90005"] {
        project.write(format!("d/{name}_sum.shell"), RIGHT);
    }
    let report = project.report(&["d"]);
    assert_eq!(counted(&report), ["kim|502|sum|AC", "lee|503|sum|AC", "team_1|501|sum|AC"]);
    assert_eq!(skipped(&report, "refused"), ["yun_504_90004_90005_sum.shell|-"]);
}

#[test]
fn a_canvas_upload_counter_is_told_from_a_part_or_refused() {
    let project = project(&["1", "2"], "");
    for name in ["kim_1_901_q2-1", "lee_2_902_lab2-1", "park_3_903_hw2", "yun_4_904_hw2-1"] {
        project.write(format!("d/{name}.shell"), RIGHT);
    }
    let report = project.report(&["d"]);
    assert_eq!(counted(&report), ["kim|1|2|AC", "lee|2|1|AC", "park|3|2|AC"]);
    assert_eq!(skipped(&report, "refused"), ["yun_4_904_hw2-1.shell|yun"]);
}

#[test]
fn blackboard_is_read_in_any_language_and_receipts_name_the_user() {
    let project = project(&["sum"], "");
    let name = |user: &str, end: &str| format!("d/Week_3_{user}_poging_2026-03-09-09-05-00{end}");
    project.write(name("s_kim", ".txt"), "\u{feff}Naam: Minsu Kim (s_kim)\r\nOpdracht: Week_3\r\n");
    project.write(name("s_kim", "_sum.shell"), RIGHT).write(name("s_lee", "_sum.shell"), WRONG);
    assert_eq!(counted(&project.report(&["d"])), ["Minsu Kim|s_kim|sum|AC", "s_lee|s_lee|sum|WA"]);
}

#[test]
fn folders_keep_their_students_names_and_lose_the_assignments() {
    for (folders, settings, names) in [
        (["kim", "uri"], "", ["kim", "uri"]),
        (["gold", "kim"], "[assignment]\nweights = { sum = 1 }", ["gold", "kim"]),
        (["linked-list-alice", "linked-list-bob"], "", ["alice", "bob"]),
        (["calc-alice", "calc-bob"], "[assignment]\nname = 'Calc'", ["alice", "bob"]),
        (["kim-jiwoo", "kim-minsu"], "", ["kim-jiwoo", "kim-minsu"]),
        (["mary-ann", "mary-jo"], "", ["mary-ann", "mary-jo"]),
        (["van-der-berg", "van-der-meer"], "", ["van-der-berg", "van-der-meer"]),
    ] {
        let project = project(&["sum"], settings);
        for folder in folders {
            project.write(format!("d/{folder}/sum.shell"), RIGHT);
        }
        assert_eq!(counted(&project.report(&["d"])), names.map(|name| format!("{name}|-|sum|AC")));
    }
}

#[test]
fn the_report_says_which_layout_it_chose_and_merge_keeps_that() {
    let project = project(&["sum"], "[assignment]\nweights = { sum = 1 }");
    project.write("a/Kim_1_assignsubmission_file/sum.shell", RIGHT).write("b/dp/sum.shell", RIGHT);
    project
        .grader(&["run", "a", "--json", "a.json"])
        .says("Layout: `a` is a class from Moodle (1 upload");
    project.grader(&["run", "b", "--json", "b.json"]).says("`b/dp` holds programs but is not read");
    let merged = project.grader(&["merge", "b.json", "a.json", "--json", "-"]).json();
    let layouts = merged["layouts"].as_array().unwrap().iter();
    let layouts: Vec<_> =
        layouts.map(|l| [&l["path"], &l["layout"], &l["site"]].map(text)).collect();
    assert_eq!(layouts, [["a", "class", "moodle"], ["b", "repository", "-"]]);
}

#[test]
fn a_download_that_is_cut_short_is_refused_and_is_nobodys() {
    let whole = zipped(&[("Kim_1_assignsubmission_file/sum.shell", RIGHT)]);
    let folders = zipped(&[("kim/sum.shell", RIGHT), ("yun/sum.shell", RIGHT)]);
    let inner = zipped(&[("sum.shell", RIGHT)]);
    let other = zipped_at(&[("Lee_2_assignsubmission_file/hw.zip", &inner, 0)]);
    // The last two leave the inner zip whole, with its own table of contents near the end.
    let directory = memchr::memmem::rfind(&other, b"PK\x01\x02").unwrap();
    for length in [0, 40, directory, other.len() - 1] {
        let cut = &other[..length];
        let project = project(&["sum"], "");
        project.write("d/a.zip", &whole).write("d/b.zip", cut);
        project.write("e/a.zip", &folders).write("e/b.zip", cut);
        project.write("f/Kim_1_assignsubmission_file/sum.shell", RIGHT).write("f/b.zip", cut);
        project.write("g.zip", zipped_at(&[("a.zip", &whole, 0), ("b.zip", cut, 0)]));
        for paths in [&["d/a.zip", "d/b.zip"][..], &["d"], &["e"], &["f"], &["g.zip"]] {
            let report = project.report(paths);
            assert_eq!(skipped(&report, "refused"), ["b.zip|-"], "{paths:?} cut at {length}");
            assert!(counted(&report)[0].to_lowercase().starts_with("kim|"), "{paths:?}");
        }
    }
}

#[test]
fn of_one_name_twice_in_a_zip_the_newer_counts() {
    let (right, wrong) = (RIGHT.as_bytes(), WRONG.as_bytes());
    let download = zipped_at(&[
        ("ann/sum.shell", right, 9),
        ("ann/SUM.shell", wrong, 8),
        ("bo/sum.shell", wrong, 8),
        ("bo/SUM.shell", right, 9),
        ("cy/sum.shell", right, 8),
        ("cy/SUM.shell", wrong, 8),
        ("di/sum.shell", right, 8),
        ("di/SUM.shell", right, 8),
    ]);
    let project = project(&["sum"], "");
    let report = project.write("d.zip", patched(download, "SUM", b"sum")).report(&["d.zip"]);
    assert_eq!(counted(&report), ["ann|-|sum|AC", "bo|-|sum|AC", "di|-|sum|AC"]);
    assert_eq!(skipped(&report, "refused"), ["sum.shell|cy"]);
    let copies = ["ann", "bo", "di"].map(|name| format!("sum.shell (other copy)|{name}"));
    assert_eq!(skipped(&report, "ignored"), copies);
}

#[test]
fn dos_names_unicode_path_fields_and_deflate64_are_read() {
    let project = project(&["sum"], "");
    let dos = zipped(&[("JosX MXller_1_assignsubmission_file/sum.shell", RIGHT)]);
    project.write("dos.zip", patched(dos, "JosX MXller", b"Jos\x82 M\x81ller"));

    let plain = "Lukasz_2_assignsubmission_file/sum.shell";
    let mut checksum = zip::ZipArchive::new(Cursor::new(zipped(&[("name", plain)]))).unwrap();
    let checksum = checksum.by_index(0).unwrap().crc32().to_le_bytes();
    let field = [&[1], &checksum[..], plain.replace('L', "Ł").as_bytes()].concat();
    let mut options = FullFileOptions::default();
    // Written under a free id, "~~", and then given that of the Unicode path field.
    options.add_extra_field(0x7e7e, field, false).unwrap();
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(plain, options).unwrap();
    zip.write_all(RIGHT.as_bytes()).unwrap();
    let mut zip = patched(zip.finish().unwrap().into_inner(), "~~", b"up");
    // Without long matches, a Deflate stream is a Deflate64 stream too.
    let directory = memchr::memmem::rfind(&zip, b"PK\x01\x02").unwrap();
    (zip[8], zip[directory + 10]) = (9, 9);
    let report = project.write("new.zip", zip).report(&["dos.zip", "new.zip"]);
    assert_eq!(counted(&report), ["José Müller|1|sum|AC", "Łukasz|2|sum|AC"]);
}

#[test]
fn suites_in_folders_of_one_name_stay_apart() {
    let rule = |q: &str| format!("[[files]]\nglob = '{q}.shell'\nsuite = '{q}/tests'\n");
    let project = project(&[], &(rule("q1") + &rule("q2")));
    for part in ["q1", "q2"] {
        project
            .write(format!("{part}/tests/1.in"), "1\n")
            .write(format!("{part}/tests/1.ans"), "2\n");
    }
    project.write("class/kim/q1.shell", WRONG).write("class/kim/q2.shell", RIGHT);
    let expected = ["kim|-|q1/tests|WA", "kim|-|q2/tests|AC"];
    let report = project.report(&["class"]);
    assert_eq!(counted(&report), expected);
    assert_eq!(report["grades"][0]["max_total"], 200);
    let forced = ["class", "--suite", "q1/tests", "--suite", "q2/tests"];
    assert_eq!(counted(&project.report(&forced)), expected);
    project.write("grader.toml", SHELL);
    assert_eq!(counted(&project.report(&forced)), expected);
}

#[test]
fn very_many_rules_work_or_name_their_limit() {
    let rules = |count, end: &str| {
        String::from_iter((0..count).map(|n| format!("[[files]]\nglob='f{n}{end}'\nsuite='s'\n")))
    };
    for (count, end) in [(25_000, ".shell"), (250, ".*")] {
        let project = project(&["s"], &rules(count, end));
        project.write(format!("d/f{}.shell", count - 1), RIGHT);
        assert_eq!(counted(&project.report(&["d"])), ["-|-|s|AC"]);
    }
    let refused = project(&["s"], &rules(25_000, ".*")).grader(&["run"]).exits(2);
    refused.says("grader.toml:30002").says("10000 [[files]] rules may have wildcards");
}

#[test]
fn each_part_of_a_homework_goes_to_its_own_suite() {
    let project = project(&["1", "2"], "");
    for name in ["ann/hw1_1", "ann/hw1_2", "bo/lab2-1", "bo/hw1_q2", "cy/hw1/2", "cy/1_2"] {
        project.write(format!("class/{name}.shell"), RIGHT);
    }
    let report = project.report(&["class"]);
    assert_eq!(
        counted(&report),
        ["ann|-|1|AC", "ann|-|2|AC", "bo|-|1|AC", "bo|-|2|AC", "cy|-|2|AC"]
    );
    assert_eq!(skipped(&report, "unmatched"), ["1_2.shell|cy"]);
}

#[test]
fn with_weights_only_an_own_suites_id_leads_outside_the_assignment() {
    let project = project(&["frog", "warmup", "1"], "[assignment]\nweights = { frog = 100 }");
    project.write("suites/warmup/suite.toml", "aliases = ['hop']");
    let expected = [
        ("ann/jump", "frog"),
        ("bo/hw_12786", "frog"),
        ("cy/hop", "frog"),
        ("di/try1", "frog"),
        ("ed/frog_warmup", "frog"),
        ("flo/warmup", "warmup"),
        ("gus/1", "1"),
    ];
    for (name, _) in expected {
        project.write(format!("class/{name}.shell"), RIGHT);
    }
    let report = project.report(&["class"]);
    for (name, suite) in expected {
        assert_eq!(result(&report, &format!("{name}.shell"))["suite"], suite, "{name}");
    }
}
