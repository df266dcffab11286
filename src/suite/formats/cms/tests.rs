use crate::model::*;
use crate::suite::tests::{names, score_of, suite_of};

/// A task with four cases.
fn task(keys: &str, files: &[&str]) -> Result<Suite> {
    let data =
        (0..4).flat_map(|n| [format!("input/input{n}.txt"), format!("output/output{n}.txt")]);
    let all: Vec<String> = data
        .chain([format!("task.yaml=name: twice\ntime_limit: 0.5\nmemory_limit: 32\n{keys}")])
        .collect();
    suite_of(&all.iter().map(String::as_str).chain(files.iter().copied()).collect::<Vec<_>>())
}

#[test]
fn absent_file_keys_mean_named_files_and_empty_ones_the_streams() {
    let suite = task("n_input: 4\ntotal_value: 20", &[]).unwrap();
    assert_eq!((names(&suite), score_of(&suite, "AC WA AC AC")), (vec!["0", "1", "2", "3"], 15.0));
    assert_eq!((suite.limits.time.as_millis(), suite.limits.memory), (500, ByteSize::mib(32)));
    let rules = suite.submission.unwrap();
    assert_eq!(
        (rules.input_file.as_deref(), rules.output_file.as_deref()),
        (Some("input.txt"), Some("output.txt"))
    );
    assert!(task("n_input: 4\ninfile: ''\noutfile:", &[]).unwrap().submission.is_none());
}

#[test]
fn subtasks_come_from_gen_unless_the_task_states_them() {
    let lines = "gen/GEN=# n seed\r\n#ST: 30\r\n#COPY: one.txt\r\n\r\n# ST: 70\r\n5 1 # small\r\n9 2\r\n9 3";
    let suite = task("", &[lines]).unwrap();
    assert_eq!((score_of(&suite, "AC AC WA AC"), score_of(&suite, "WA AC AC AC")), (30.0, 70.0));
    let with_old_line_ends = task("", &[&lines.replace('\n', "")]).unwrap();
    assert_eq!(score_of(&with_old_line_ends, "AC AC WA AC"), 30.0);
    assert_eq!(suite.cases[3].validator_args[""], ["input.txt", "2"]);
    for (kind, parameters, score) in [
        ("Sum", "5", 15.0),
        ("GroupMin", "[[10, 2], [90, 2]]", 90.0),
        ("GroupMin", "[[10, '00[01]'], [20, '002'], [70, '.*']]", 20.0),
        ("GroupMul", "[[10, ['000', '003']], [90, ['001']]]", 90.0),
    ] {
        let keys = format!("n_input: 4\nscore_type: {kind}\nscore_type_parameters: {parameters}");
        assert_eq!(score_of(&task(&keys, &[lines]).unwrap(), "WA AC AC AC"), score, "{parameters}");
    }
}

#[test]
fn what_is_not_supported_is_named() {
    for (keys, file, words) in [
        ("n_input: 4", "check/manager.cpp", "a CMS communication task"),
        ("output_only: True", "README", "a CMS output-only task"),
        ("output_only_testcases: 1, 2", "README", "a CMS output-only task"),
        ("n_input: 5", "README", "input4.txt: the package lists this input"),
        ("n_input: 4", "check/compare.cpp", "called `checker` or `correttore`"),
        ("n_input: 4", "gen/cases.gen", "read from gen/GEN"),
        ("", "gen/GEN=1\n# ST: 100\n2", "GEN:2: cases stand before"),
        (
            "n_input: 4\nscore_type: GroupThreshold\nscore_type_parameters: []",
            "README",
            "`GroupThreshold`",
        ),
        (
            "n_input: 4\nscore_type: GroupMin\nscore_type_parameters: [[100, 5]]",
            "README",
            "not among",
        ),
        ("n_input: 4\ninfiles: ''", "README", "did you mean `infile`?"),
    ] {
        let error = task(keys, &[file]).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert!(task("n_input: 3", &[]).unwrap().doubts[0].contains("input3.txt: not used"));
}

#[test]
fn an_empty_manifest_is_not_passed_over() {
    for name in ["task.yaml", "problem.xml"] {
        let suite = suite_of(&["input/input0.txt", "output/output0.txt", &format!("{name}=\n")]);
        let doubts = suite.unwrap().doubts.concat();
        assert!(doubts.contains(&format!("{name}: it is empty")), "{doubts}");
    }
}
