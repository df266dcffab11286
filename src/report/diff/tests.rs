use super::*;
use crate::gradebook::fixtures::diff;

fn shown(diff: &Diff) -> Vec<String> {
    unified(diff, Style::PLAIN)
}

#[test]
fn a_wrong_number_is_not_taken_for_a_moved_line() {
    let lines = shown(&diff("1\n2\n3\n", "2\n2\n3\n"));
    assert_eq!(lines, ["- 1 | 1", "+ 1 | 2", "  2 | 2", "  3 | 3"]);
}

#[test]
fn an_extra_line_does_not_make_the_rest_differ() {
    let lines = shown(&diff("1\n2\n3\n", "Enter n:\n1\n2\n3\n"));
    assert_eq!(lines, ["+ 1 | Enter·n:", "  2 | 1", "  3 | 2", "  4 | 3"]);
}

#[test]
fn whitespace_is_visible_when_it_is_the_difference() {
    assert_eq!(shown(&diff("1 2\n", "1\t2 \r\n")), ["- 1 | 1·2", "+ 1 | 1→2·\\r"]);
    assert_eq!(shown(&diff("1\n", "1")), ["- 1 | 1↵", "+ 1 | 1"]);
    assert_eq!(shown(&diff("1\n", "1\n\n")), ["  1 | 1", "+ 2 | ↵"]);
}

#[test]
fn spacing_steps_back_behind_a_real_difference() {
    assert_eq!(shown(&diff("1\n2\n", "1 \n3 \n")), ["~ 1 | 1·", "- 2 | 2", "+ 2 | 3·"]);
}

#[test]
fn lines_within_the_tolerance_do_not_crowd_out_the_wrong_one() {
    let found = diff(&"0.50\n".repeat(18), &("0.5\n".repeat(17) + "0.7\n"));
    let lines = shown(&Diff { wrong_line: 18, ..found });
    assert_eq!(lines[2..5], ["~ 17 | 0.5", "- 18 | 0.50", "+ 18 | 0.7"]);
}

#[test]
fn only_the_differing_word_is_marked() {
    let row = align(&diff("10 20 30\n", "10 21 30\n")).rows.remove(0);
    assert_eq!(row.actual.unwrap().spans, ["10·", "21", "·30"]);
}

#[test]
fn a_long_line_is_clipped_around_its_difference() {
    let line = |middle| format!("{0}{middle} {0}\n", "7 ".repeat(300));
    let lines = shown(&diff(&line("left"), &line("right")));
    assert!(lines[1].starts_with("+ 1 | …") && lines[1].ends_with('…'), "{lines:?}");
    assert!(lines[1].contains("·right·") && lines[1].chars().count() < 130, "{lines:?}");
}

#[test]
fn the_edge_of_a_window_is_not_a_difference() {
    let mut cut = diff("1\n22\n", "9\n22\n33\n44\n");
    cut.expected.omitted_after = 2048;
    let note = "(not shown: 2 KiB after in the answer; 6 B after in the output)";
    assert_eq!(shown(&cut), ["- 1 | 1", "+ 1 | 9", "  2 | 22", note]);
}

#[test]
fn no_output_is_said_in_words() {
    assert_eq!(shown(&diff("6\n", "")), ["- 1 | 6", "(the program printed nothing)"]);
}
