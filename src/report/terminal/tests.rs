use super::*;
use crate::gradebook::fixtures::{gradebook, graded, report, skipped, written, wrong};

const LOG: TerminalOptions =
    TerminalOptions { style: Style::PLAIN, verbose: false, list_skipped: false };

fn shown(report: &Report, options: TerminalOptions) -> String {
    written(|out| write(out, &gradebook(report), options))
}

#[test]
fn a_small_class_shows_failures_and_an_aligned_table() {
    let mut class = report(vec![
        graded("Ann", "sum", Verdict::Accepted, Some(100.0)),
        wrong("김민수", "sum", "5 \n"),
    ]);
    class.results[0].cases[0].borderline = true;
    class.skipped = vec![
        skipped("Ann", "notes.c", SkipKind::Unmatched),
        skipped("Bo", "all.zip", SkipKind::Refused),
    ];
    insta::assert_snapshot!(shown(&class, LOG), @r"
    AC   100/100  1.5 ms  2.0 MiB  class/Ann/sum.c  [borderline]

    WA    40/100  1.5 ms  2.0 MiB  class/김민수/sum.c
         wrong answer on secret/1: line 1 differs
         input
           | 3
         diff (- expected, + printed)
           - 1 | 6
           + 1 | 5·

    Student      sum  Total/100
    Ann      100  AC        100
    Bo             -   no grade
    김민수    40  WA         40

    refused class/Bo/all.zip: refused
    Not graded: 1 unmatched file; --list-skipped names them
    2 submissions: 1 AC, 1 WA (1 borderline); sandbox: landlock

    Needs attention (1 student got no grade)
      - Ann: class/Ann/notes.c: unmatched
        fix: replace it with a program named for its suite, or remove it
      - Bo: class/Bo/all.zip: refused
        fix: replace it with a copy that lacks this fault; remove it only if it holds no work
    ");
    let listed = shown(&class, TerminalOptions { list_skipped: true, ..LOG });
    assert!(listed.contains("unmatched class/Ann/notes.c"), "{listed}");
}

#[test]
fn thousands_of_results_make_a_short_log_that_keeps_judge_errors() {
    let mut results: Vec<_> = (0..3000).map(|n| wrong(&format!("s{n}"), "sum", "5\n")).collect();
    results.push(graded("zoe", "sum", Verdict::JudgeError, None));
    let class = report(results);
    let log = shown(&class, LOG);
    assert!(log.lines().count() < 300 && log.contains("class/zoe/sum.c"), "{log}");
    assert!(log.contains("2901 more submissions not listed, 90 failures shown in brief"), "{log}");
    assert_eq!(
        shown(&class, TerminalOptions { verbose: true, ..LOG }).matches("+ 1 | 5").count(),
        3000
    );
}

#[test]
fn an_interrupted_run_says_so() {
    let mut run = report(vec![graded("kim", "sum", Verdict::Skipped, None)]);
    run.complete = false;
    let log = shown(&run, LOG);
    assert!(log.contains("-/100") && log.contains("[unfinished]"), "{log}");
    assert!(log.lines().last().unwrap().starts_with("Incomplete"), "{log}");
}

#[test]
fn escapes_in_a_stored_report_never_reach_the_terminal() {
    let text = serde_json::to_string(&report(vec![wrong("ESC", "ESC", "ESC"); 2])).unwrap();
    let text = text.replace("line 1 differs", "ESC").replace("ESC", "\\u001b[2J");
    let log = shown(&serde_json::from_str(&text).unwrap(), LOG);
    assert!(!log.contains('\x1b') && log.contains("\\x1b[2J"), "{log}");
}
