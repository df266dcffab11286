use std::path::Path;

use super::answer_name;
use super::assemble::read;
use super::demand::Demand;
use super::programs::Programs;
use super::settings::Settings;
use super::tree::Tree;
use crate::config::TomlFile;
use crate::language::Languages;
use crate::model::{Blob, CaseResult, NamedFile, Origin, Result, Suite, Verdict};
use crate::score;

/// A file given as `name` holds its own name; one given as `name=text` holds the text.
pub fn suite_of(files: &[&str]) -> Result<Suite> {
    let file = |given: &&str| {
        let (name, text) = given.split_once('=').unwrap_or((given, given));
        NamedFile { name: name.into(), content: Blob::memory(text) }
    };
    let tree = Tree::new("s".into(), files.iter().map(file).collect());
    let languages = Languages::builtin();
    let toml = tree.get("suite.toml").map(|f| f.content.read().unwrap()).unwrap_or_default();
    let settings = Settings::parse(TomlFile::new(Path::new("suite.toml"), &toml)?, &languages)?;
    let programs = Programs { tree: &tree, languages: &languages };
    read(Suite::new("s", Origin::Embedded), programs, &settings, Demand::Complete)
}

pub fn names(suite: &Suite) -> Vec<&str> {
    suite.cases.iter().map(|case| case.name.as_str()).collect()
}

fn content(blob: &Blob) -> String {
    String::from_utf8(blob.read().unwrap().into()).unwrap()
}

const LAYOUTS: [(&str, &str, &str); 17] = [
    ("1.in", "1.ans", "1"),
    ("a/b/big.IN", "a/b/big.Out", "a/b/big"),
    ("data/secret/in-order.in", "data/secret/in-order.ans", "secret/in-order"),
    ("input/7.txt", "output/7.txt", "7"),
    ("Input/input00.txt", "Output/output00.txt", "00"),
    ("tests/in/x.in", "tests/out/x.out", "tests/x"),
    ("inputs/edge", "expected/edge", "edge"),
    ("input3.txt", "output3.txt", "3"),
    ("INPUT_3.TXT", "OUTPUT_3.TXT", "3"),
    ("input.txt", "output.txt", "input"),
    ("case1/input.txt", "case1/output.txt", "case1"),
    ("input1.in", "output1.out", "1"),
    ("sample_input_1.txt", "sample_output_1.txt", "sample_1"),
    ("1.in.txt", "1.out.txt", "1"),
    ("task.in.2", "task.out.2", "task.2"),
    ("tests/01", "tests/01.a", "tests/01"),
    ("가 나.in", "가 나.ans", "가 나"),
];

#[test]
fn every_layout_pairs_its_files() {
    for (input, answer, name) in LAYOUTS {
        let suite =
            suite_of(&[input, answer, "README.md", "what-is-in-here.txt", "LICENSE"]).unwrap();
        assert_eq!(names(&suite), [name]);
        assert_eq!(content(&suite.cases[0].input), input);
        assert_eq!(content(suite.cases[0].answer.as_ref().unwrap()), answer);
        assert_eq!(suite.warnings, [""; 0]);
    }
}

#[test]
fn a_missing_answer_is_an_error_and_the_suggested_name_mends_it() {
    for (input, ..) in LAYOUTS {
        let error = suite_of(&[input, "other.in", "other.ans"]).unwrap_err();
        assert!(error.cause.contains("no answer"), "{input}: {error}");
        let mended = suite_of(&[input, &answer_name(input)]).unwrap();
        assert_eq!((mended.cases.len(), mended.warnings.len()), (1, 0), "{input}");
    }
}

#[test]
fn an_ans_file_wins_and_a_stray_answer_gets_a_warning() {
    let suite = suite_of(&["1.in", "1.out", "1.ans", "2.ans"]).unwrap();
    assert_eq!(content(suite.cases[0].answer.as_ref().unwrap()), "1.ans");
    assert_eq!(suite.warnings, ["s/2.ans: an answer without an input is not used"]);
}

#[test]
fn two_files_for_one_case_are_refused() {
    for second in ["1.IN", "data/1.in", "input1.txt"] {
        let error = suite_of(&["1.in", "1.ans", second]).unwrap_err();
        assert!(error.cause.contains("both"), "{error}");
    }
}

fn with_cases(toml: &str, cases: &[&str]) -> Result<Suite> {
    let files =
        cases.iter().flat_map(|case| [format!("data/{case}.in"), format!("data/{case}.ans")]);
    let files: Vec<String> = files.chain([format!("suite.toml={toml}")]).collect();
    suite_of(&files.iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn samples_come_first_then_groups_then_the_rest() {
    let toml = "[[group]]\nname = 'secret/small'\n[[group]]\nname = 'secret/large'\npoints = 60";
    let order = ["sample/1", "secret/small/2", "secret/small/10", "secret/large/a", "secret/a"];
    let suite = with_cases(toml, &order).unwrap();
    assert_eq!(names(&suite), order);
    assert_eq!(score::maximum(&suite), 100.0);
}

#[test]
fn a_requirement_reaches_through_a_skipped_group() {
    let toml = "group = [{name='a'}, {name='b', requires=['a']}, {name='c', requires=['b']}]";
    let suite = with_cases(toml, &["a/1", "b/1", "c/1"]).unwrap();
    let failed = CaseResult::unmeasured("a/1".into(), false, Verdict::WrongAnswer);
    assert!(!score::is_needed(&suite, 2, &[Some(failed), None, None]));
}

#[test]
fn mistakes_name_their_line_and_the_nearest_spelling() {
    let mistakes = [
        ("\ntimelimit = 2", "suite.toml:2: unknown key `timelimit`", "`time_limit`?"),
        ("[checker]\nkind = 'token'", "suite.toml:2: unknown variant", "`tokens`?"),
        ("[checker]\nkind = 'exact'\ntolerance = 0.1", "suite.toml:3: `tolerance` needs", ""),
        ("[checker]\nkind = 'icpc'", "suite.toml:1: this kind of checker needs", ""),
        ("time_limit = 0", "suite.toml:1: `time_limit` is at least", ""),
        ("reference = 'builtin:2204'", "suite.toml:1: unknown built-in", "`2240`?"),
        ("reference = 'solve.py'", "suite.toml:1: the suite has no file", ""),
        ("[[group]]\nname = 'secret/smal'", "suite.toml:2: the group", "`secret/small`?"),
        ("[[generate]]\nname = '../x'", "suite.toml:2: `../x` is not a case name", ""),
        ("[allowance.pyton]", "suite.toml:1: unknown language", "`python`?"),
    ];
    for (toml, start, end) in mistakes {
        let error = with_cases(toml, &["secret/small/1"]).unwrap_err().to_string();
        assert!(error.starts_with(start) && error.ends_with(end), "{error}");
    }
}

#[test]
fn a_checker_takes_headers_along_but_no_other_program() {
    let toml = "suite.toml=[checker]\nkind = 'testlib'\nprogram = 'tools/check.cpp'";
    let files =
        ["1.in", "1.ans", toml, "tools/check.cpp", "tools/gen.cpp=int main() {}", "testlib.h"];
    let crate::model::Checker::Program(checker) = suite_of(&files).unwrap().checker else {
        panic!()
    };
    let taken: Vec<&str> = checker.program.files().map(|file| file.name.as_str()).collect();
    assert_eq!(taken, ["check.cpp", "testlib.h"]);
}

/// The score of a program that gets these verdicts wherever it is run.
pub(super) fn score_of(suite: &Suite, codes: &str) -> f64 {
    let result = |code: &str| CaseResult::unmeasured(String::new(), false, code.parse().unwrap());
    let all: Vec<_> = codes.split(' ').map(result).collect();
    let results = score::without_pointless(suite, &all);
    score::total(suite, &results, &mut |_, _| panic!("it has no custom grader")).score.unwrap()
}

#[test]
fn a_required_group_must_pass_what_it_includes_and_a_condition_changes_no_score() {
    let files = ["a/1.in", "a/1.ans", "b/1.in", "b/1.ans", "c/1.in", "c/1.ans"];
    let scored = |toml: &str, codes| {
        let toml = format!("suite.toml=input = 'n: 1..9'\ngroup = [{toml}]");
        score_of(&suite_of(&[&files[..], &[&toml]].concat()).unwrap(), codes)
    };
    let chain = "{name = 'a', points = 1}, {name = 'b', points = 2, includes = ['a']}, {name = 'c', points = 4, requires = ['b']}";
    assert_eq!((scored(chain, "WA AC AC"), scored(chain, "AC AC AC")), (0.0, 7.0));
    assert_eq!(scored("{name = '*', where = 'n < 5'}", "WA AC AC"), scored("", "WA AC AC"));
}
