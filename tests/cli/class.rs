//! From a course site's download to the sheet that goes back.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use encoding_rs::EUC_KR;
use unicode_normalization::UnicodeNormalization;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::support::{DOUBLE_C, Project, has_tool};

const PYTHON: &str = "print(2 * int(input()))\n";
const JAVA: &str = "package hw;\npublic class Mine { public static void main(String[] a) {
    System.out.println(Twice.of(new java.util.Scanner(System.in).nextInt())); } }\n";
const JAVA_HELPER: &str = "package hw;\nclass Twice { static int of(int n) { return 2 * n; } }\n";
/// Right on the first of two cases.
const HALF_RIGHT: &str = "#!/bin/sh\necho 2\n";

type Files = Vec<(String, Vec<u8>)>;

fn file(name: &str, content: impl AsRef<[u8]>) -> (String, Vec<u8>) {
    (name.into(), content.as_ref().into())
}

/// A name that ends in `@` is a link.
fn zip(files: &Files) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, content) in files {
        if let Some(name) = name.strip_suffix('@') {
            writer.add_symlink(name, String::from_utf8_lossy(content), options).unwrap();
        } else {
            writer.start_file(name, options).unwrap();
            writer.write_all(content).unwrap();
        }
    }
    writer.finish().unwrap().into_inner()
}

/// As Korean Windows writes it: the name in CP949, and no flag to say so.
fn zip_with_cp949_name(name: &str, content: &str) -> Vec<u8> {
    let name = EUC_KR.encode(name).0;
    let placeholder = "#".repeat(name.len());
    let mut bytes = zip(&vec![file(&placeholder, content)]);
    while let Some(at) = memchr::memmem::find(&bytes, placeholder.as_bytes()) {
        bytes[at..at + name.len()].copy_from_slice(&name);
    }
    bytes
}

/// What student `number` hands in for problem 1003, worth 50, and their grade. The other two
/// problems, worth 30 and 20, are always right.
fn third_problem(number: usize) -> (Files, &'static str) {
    let nested = |depth| {
        (0..depth).fold(file("1003.py", PYTHON), |inner, _| file("a.zip", zip(&vec![inner])))
    };
    let project = vec![
        file("hw/1003/main.c", "#include \"twice.h\"\n"),
        file("hw/1003/twice.h", DOUBLE_C),
        file("hw/1003/main.o", "\x7fELF"),
        file("hw/1003/main.c~", "int main"),
        file("__MACOSX/hw/1003/._main.c", "\0\x05"),
    ];
    let own_suite = vec![
        file("1003.sh", HALF_RIGHT),
        file("grader.toml", "suites = ['suites']\n[assignment]\nweights = { 1003 = 100 }"),
        file("suites/1003/suite.toml", ""),
        file("suites/1003/1.in", "1"),
        file("suites/1003/1.ans", "2"),
    ];
    match number {
        0 => (vec![file("upload.zip", zip(&project))], "100"),
        1 => {
            (vec![file("1003/hw/Mine.java", JAVA), file("1003/hw/Twice.java", JAVA_HELPER)], "100")
        }
        2 => (vec![file("a.zip", zip_with_cp949_name("두배.py", PYTHON))], "100"),
        3 => (vec![file(&"두배.py".nfd().collect::<String>(), PYTHON)], "100"),
        4 => (vec![file("1003.py", EUC_KR.encode(&format!("# 두 배\r\n{PYTHON}")).0)], "100"),
        5 => (vec![file("1003_v1.py", PYTHON), file("1003_v2.sh", HALF_RIGHT)], "75"),
        6 => (own_suite, "75"),
        7 => (vec![file("1003.c", "int main( {")], "50"),
        8 => (vec![file("report.pdf", "%PDF")], ""),
        9 => (vec![nested(2)], "100"),
        10 => (vec![nested(9)], ""),
        11 => (vec![file("a.zip", zip(&vec![file("../../1003.py", PYTHON)]))], ""),
        12 => (vec![file("1003.py@", "../../suites/1003/1.ans")], ""),
        13 => (vec![file("1003.zip", "not a zip")], ""),
        14 => (vec![file("1003.absent", "a language whose compiler is missing")], ""),
        _ if number.is_multiple_of(3) => (vec![file("1003.sh", HALF_RIGHT)], "75"),
        _ => (vec![file("hw_1003.py", PYTHON)], "100"),
    }
}

fn rows(sheet: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_reader(sheet.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn a_moodle_download_of_200_becomes_a_worksheet_feedback_and_a_page() {
    if !has_tool("python3") || !has_tool("javac") {
        return;
    }
    let project = Project::new();
    project.doubling_suite("1001", 2).doubling_suite("1002", 2).doubling_suite("1003", 2);
    project.write("suites/1003/suite.toml", "aliases = ['두배']");
    let settings = "[assignment]\nname = 'Week 3'\nweights = { 1001 = 30, 1002 = 20, 1003 = 50 }
        [language.absent]\nextensions = ['absent']\ntool = 'no-such-interpreter'\nrun = ['{tool}', '{dir}/{entry}']";
    project.write("grader.toml", settings);

    let mut worksheet =
        "Identifier;Full name;Status;Grade;Maximum Grade;Last modified (grade)\r\n".to_owned();
    let (mut download, mut expected) = (Files::new(), BTreeMap::new());
    for number in 0..200 {
        // Namesakes abound, and three participant ids are problem numbers.
        let (name, id) = (["김민수", "Ana Souza", "이지우", "=1+1"][number % 4], 1000 + number);
        let (mut files, grade) = third_problem(number);
        files.extend([file("1001.c", DOUBLE_C), file("1002.py", PYTHON)]);
        let owner = if number % 8 == 0 { name.nfd().collect() } else { name.to_owned() };
        let ending = if number % 2 == 0 { "/" } else { "_/" };
        let ending = if number > 190 { "_" } else { ending };
        let in_folder = |(file, content)| {
            (format!("{owner}_{id}_assignsubmission_file{ending}{file}"), content)
        };
        download.extend(files.into_iter().map(in_folder));
        worksheet += &format!("Participant {id};{name};Submitted;;100,00;-\r\n");
        expected.insert(format!("Participant {id}"), grade.to_owned());
    }
    worksheet += "Participant 7;박서준;No submission;;100,00;-\r\n";
    expected.insert("Participant 7".into(), "0".into());
    project
        .write("CS1-Week 3-1001.zip", zip(&download))
        .write("worksheet.csv", EUC_KR.encode(&worksheet).0);

    let reports = ["--csv", "grades.csv", "--feedback", "feedback", "--html", "page.html"];
    let outcome = project.grader(
        &[&["run", "CS1-Week 3-1001.zip", "--roster", "worksheet.csv"][..], &reports].concat(),
    );
    let outcome =
        outcome.exits(3).says("6 students got no grade").says("handed in nothing: 박서준 (7)");
    assert_eq!(outcome.stdout.lines().filter(|line| line.starts_with("refused ")).count(), 4);

    let sheet = rows(&project.read("grades.csv"));
    let grades = sheet.iter().map(|row| (row["Identifier"].clone(), row["Grade"].clone()));
    assert_eq!(grades.collect::<BTreeMap<_, _>>(), expected);
    assert_eq!([0, 3].map(|row| sheet[row]["Full name"].as_str()), ["김민수", "'=1+1"]);
    assert_eq!(std::fs::read_dir(project.path("feedback")).unwrap().count(), 200);
    let feedback =
        |owner: &str| project.read(format!("feedback/{owner}_assignsubmission_file_feedback.md"));
    assert!(feedback("김민수_1000").contains("**Total: 100 / 100**"));
    assert!(feedback("Ana Souza_1005").contains("File: 1003_v2.sh"));
    assert!(feedback("1-1_1007").contains("1003.c:1:"));
    assert!(feedback("이지우_1014").contains("no fault of yours"));
    assert!(project.read("page.html").contains(r#""id":"1199""#));
}

#[test]
fn a_canvas_download_fills_its_column_and_other_rosters_add_the_absent() {
    let project = Project::new();
    let right = "#!/bin/sh\nread n; echo $((2 * n))\n";
    let download = vec![
        file("kimminsu_11_901_double.sh", HALF_RIGHT),
        file("souzaana_LATE_12_902_double-1.sh", right),
    ];
    let export = "Student,ID,Section,Quiz (7),Week 3 (8)\nPoints Possible,,,5.00,40.00\n\
        \"Kim, Minsu\",11,A,4.00,\n\"Souza, Ana\",12,A,,\n\"March, Jo\",13,A,,\n";
    project
        .doubling_suite("double", 2)
        .write("submissions.zip", zip(&download))
        .write("export.csv", export);
    let run = |args: &[&str]| {
        project.grader(&[&["run", "submissions.zip", "--csv", "-", "--roster"], args].concat())
    };

    let undecided = run(&["export.csv", "--json", "out.json"]).exits(2).says("--grade-column");
    assert!(
        undecided.stdout.is_empty() && !project.path("out.json").exists(),
        "refused before the run"
    );
    let filled =
        run(&["export.csv", "--grade-column", "Week 3"]).exits(1).says("scaled to the 40 points");
    let grades: Vec<_> = rows(&filled.stdout)
        .iter()
        .map(|row| format!("{}|{}", row["Quiz (7)"], row["Week 3 (8)"]))
        .collect();
    assert_eq!(grades, ["5.00|40.00", "4.00|20", "|40", "|0"]);

    let list = "Spring term\n\nFIRST NAME\tLast Name\n\nAna\tSouza\nJo\tMarch\n";
    project.write(
        "list.txt",
        format!("\u{feff}{list}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    let listed = run(&["list.txt"]).exits(1).says("double.sh: matches nobody");
    let summary = |row: &BTreeMap<String, String>| {
        let note = row["Notes"].split(':').next().unwrap();
        [&row["Student"], &row["Total"], &row["Late"], note].join("|")
    };
    let expected =
        ["Ana Souza|100|late|", "Jo March|||needs attention", "kimminsu|50||needs attention"];
    assert_eq!(rows(&listed.stdout).iter().map(summary).collect::<Vec<_>>(), expected);
}

#[test]
fn suites_that_a_run_left_out_are_not_zeros() {
    let project = Project::new();
    project.doubling_suite("a", 2).doubling_suite("b", 2).write("class/kim/a.sh", HALF_RIGHT);
    project.write("grader.toml", "[assignment]\nweights = { a = 10, b = 10 }");
    let cells = |args: &[&str]| {
        let sheet =
            project.grader(&[&["run", "class", "--csv", "-"], args].concat()).exits(1).stdout;
        ["a", "b", "Total"].map(|column| rows(&sheet)[0][column].clone())
    };
    assert_eq!(cells(&[]), ["50", "0", "5"]);
    assert_eq!(cells(&["--suite", "a"]), ["50", "", ""]);
}
