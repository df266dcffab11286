//! Comparison modes and oddly saved cases, through the binary.

use serde_json::Value;

use crate::support::{Project, case, result};

/// Copies its input to its output, so a case's input is the output under test.
const ECHO_C: &str =
    "#include <stdio.h>\nint main() { for (int c; (c = getchar()) >= 0;) putchar(c); }";
const ECHO: [&str; 3] = ["echo.c", "--suite", "echo"];

/// Each row is an answer and an output. They are samples, so all failures keep their details.
fn echo_project(settings: &str, rows: &[(&[u8], &[u8])]) -> Project {
    let project = Project::new();
    project.write("echo.c", ECHO_C).write("suites/echo/suite.toml", settings);
    for (index, (answer, output)) in rows.iter().enumerate() {
        project.write(format!("suites/echo/data/sample/{index}.in"), output);
        project.write(format!("suites/echo/data/sample/{index}.ans"), answer);
    }
    project
}

fn cases(project: &Project) -> Vec<Value> {
    result(&project.report(&ECHO), "echo.c")["cases"].as_array().unwrap().clone()
}

fn case_verdicts(cases: &[Value]) -> Vec<&str> {
    cases.iter().map(|case| case["verdict"].as_str().unwrap()).collect()
}

/// Settings under which cases reach the comparison as they were saved.
fn raw(checker: &str) -> String {
    format!("normalize = false\ntime_limit = 30\n[checker]\n{checker}\n")
}

#[test]
fn only_exact_minds_line_ends_and_shows_them() {
    let rows: [(&[u8], &[u8]); 4] = [
        (b"1 2\r\n3\r\n", b"1 2\n3\n"),
        (b"1 2\n3\n", b"1 2 \n3\n"),
        (b"1 2\n3\n", b"1 2\n3"),
        (b"\xEF\xBB\xBF1 2\n3\n", b"1 2\n3\n"),
    ];
    let project = echo_project("", &rows);
    for (kind, verdict) in [("tokens", "AC"), ("lines", "AC"), ("exact", "WA")] {
        project.write("suites/echo/suite.toml", raw(&format!("kind = \"{kind}\"")));
        assert_eq!(case_verdicts(&cases(&project)), [verdict; 4], "{kind}");
    }
    // The terminal explains the first failure.
    for ((answer, output), shown) in
        rows.into_iter().zip(["1·2\\r", "1·2·", "`3\\n`", "\\u{feff}1·2"])
    {
        project.write("suites/echo/data/sample/0.ans", answer);
        project.write("suites/echo/data/sample/0.in", output);
        project.grader(&[&["run"], &ECHO[..]].concat()).exits(1).says(shown);
    }
}

#[test]
fn a_wrong_answer_says_when_only_spacing_or_case_differs() {
    let rows: [(&[u8], &[u8]); 3] = [(b"a b\n", b"a  b\n"), (b"Yes\n", b"YES\n"), (b"a b", b"A c")];
    let cases = cases(&echo_project(&raw("kind = \"lines\""), &rows));
    assert_eq!(case_verdicts(&cases), ["WA"; 3]);
    let message = |index: usize| cases[index]["detail"]["message"].as_str().unwrap();
    assert!(message(0).contains("only spacing") && message(1).contains("only letter case"));
    assert!(!message(2).contains("only"));
}

#[test]
fn tolerance_is_for_finite_decimals_and_includes_its_edge() {
    let rows: [(&[u8], &[u8]); 6] = [
        (b"0.00", b"-0.00"),
        (b"0.3", b"0.4"),
        (b"1000", b"1100"),
        (b"0.3", b"0.4000001"),
        (b"1.5", b"nan"),
        (b"inf", b"0"),
    ];
    let cases = cases(&echo_project(&raw("kind = \"float\"\ntolerance = 0.1"), &rows));
    assert_eq!(case_verdicts(&cases), ["AC", "AC", "AC", "WA", "WA", "WA"]);
}

#[test]
fn any_bytes_are_compared_and_every_report_escapes_them() {
    let rows: [(&[u8], &[u8]); 2] = [(b"\xff\0", b"\xff\0"), (b"\xfe", b"\xff\0\x1b[2J")];
    let project = echo_project(&raw(""), &rows);
    assert_eq!(case_verdicts(&cases(&project)), ["AC", "WA"]);
    for format in [None, Some("--json"), Some("--junit"), Some("--html"), Some("--gradescope")] {
        let mut command = project.command(&["run"]);
        command.args(ECHO).args(format.iter().flat_map(|option| [option, "-"]));
        let text = String::from_utf8(command.output().unwrap().stdout).unwrap();
        assert!(text.contains("\\x1b[2J") && !text.contains(['\0', '\x1b']), "{format:?}: {text}");
    }
}

#[test]
fn a_huge_difference_is_shown_through_a_window() {
    let lines = |shift: u32| (0..200_000).map(|n| format!("{}\n", n + shift)).collect::<String>();
    let long_line = |middle: &str| format!("{0}{middle}{0}\n", "x".repeat(5 << 20));
    let texts = [lines(0), lines(1), long_line("A"), long_line("B")];
    let [many, many_wrong, long, long_wrong] = texts.each_ref().map(|text| text.as_bytes());
    let report = echo_project(&raw(""), &[(many, many_wrong), (long, long_wrong)]).report(&ECHO);
    assert!(report.to_string().len() < 50_000);
    let shown = |name| &case(result(&report, "echo.c"), name)["detail"]["diff"]["actual"];
    assert_eq!(shown("sample/0")["text"], "1\n2\n3\n4\n");
    assert_eq!(shown("sample/0")["omitted_after"], many_wrong.len() - 8);
    assert!(shown("sample/1")["text"].as_str().unwrap().contains("xBx"));
    assert!(shown("sample/1")["omitted_before"].as_u64().unwrap() > 5_000_000);
}

#[test]
fn a_missing_answer_or_an_empty_suite_is_an_error() {
    let run = [&["run"], &ECHO[..]].concat();
    let project = echo_project("", &[]);
    project.grader(&run).exits(2).says("no case");
    project.write("suites/echo/1.in", "").write("suites/echo/1.ans", "");
    project.write("suites/echo/lonely.in", "").grader(&run).exits(2).says("lonely.in");
}

#[test]
fn hand_typed_cases_are_used_as_clean_text() {
    let clean = "가 1\n2\n".as_bytes();
    let marked = "\u{feff}가 1\r\n2\r\n";
    let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms = [marked.as_bytes(), &marked.as_bytes()[3..], &wide];
    let rows: Vec<_> = forms.iter().flat_map(|&form| [(form, clean), (clean, form)]).collect();
    let project = echo_project("[checker]\nkind = \"exact\"", &rows);
    assert_eq!(case_verdicts(&cases(&project)), ["AC"; 6]);
    project.write("suites/echo/suite.toml", raw("kind = \"exact\""));
    assert_eq!(case_verdicts(&cases(&project)), ["WA"; 6]);
}

#[test]
fn a_trailing_space_in_an_input_gets_a_warning() {
    let project = echo_project("", &[(b"1\n", b"1\n"), (b"1\n2\n", b"1 \n2\n")]);
    let warned = project.grader(&[&["run"], &ECHO[..]].concat()).exits(0).stderr;
    assert!(warned.contains("sample/1") && warned.contains("space"), "{warned}");
    assert!(!warned.contains("sample/0"), "{warned}");
}
