//! Checker programs, partial scores, interaction and multi-pass problems.

use serde_json::{Value, json};

use crate::support::{Project, result};

fn c_program(body: &str) -> String {
    let includes = ["stdio", "stdlib", "string", "unistd"].map(|h| format!("#include <{h}.h>\n"));
    format!(
        "{}int main(int argc, char **argv) {{ long n = 0, m = 0; {body} }}\n",
        includes.concat()
    )
}

/// Grades each named body against one case, `7` answered by `14`, under the given checker.
fn grade(keys: &str, checker: &str, programs: &[(&str, &str)]) -> Value {
    let project = Project::new();
    project.write(
        "s/suite.toml",
        format!("time_limit = '250ms'\n[checker]\nprogram = 'check.c'\n{keys}"),
    );
    project.write("s/check.c", c_program(checker)).write("s/1.in", "7\n").write("s/1.ans", "14\n");
    for (name, body) in programs {
        project.write(format!("class/{name}/main.c"), c_program(body));
    }
    project.report(&["--suite", "s", "class"])
}

/// Asserts a program's verdict and score, and returns why its case failed.
#[track_caller]
fn expect<'a>(report: &'a Value, name: &str, verdict: &str, score: Value) -> &'a Value {
    let result = result(report, &format!("/{name}/main.c"));
    assert_eq!((&result["verdict"], &result["score"]), (&json!(verdict), &score), "{result:#}");
    &result["cases"][0]["detail"]
}

#[track_caller]
fn assert_holds(text: &Value, part: &str) {
    assert!(text.as_str().is_some_and(|text| text.contains(part)), "no `{part}` in {text}");
}

#[test]
fn a_testlib_checker_decides_by_its_exit_status() {
    let checker = r#"
        fscanf(fopen(argv[1], "r"), "%ld", &n); fscanf(fopen(argv[3], "r"), "%ld", &m);
        if (n != 7 || m != 14) return 3;
        fscanf(fopen(argv[2], "r"), "%ld %ld", &n, &m);
        if (n == 99) abort();
        if (n == 7) fprintf(stderr, "points %ld half way", m); else fprintf(stderr, "status %ld", n);
        return n;"#;
    let outputs = ["0", "1", "2", "3", "7 0", "7 2", "7 4", "7 5", "9", "99"];
    let bodies = outputs.map(|output| format!("puts(\"{output}\");"));
    let programs: Vec<_> = outputs.into_iter().zip(bodies.iter().map(String::as_str)).collect();
    let report = grade("kind = 'testlib'\nfull_score = 4", checker, &programs);
    expect(&report, "0", "AC", json!(100));
    assert_holds(&expect(&report, "1", "WA", json!(0))["message"], "status 1");
    expect(&report, "2", "WA", json!(0));
    expect(&report, "7 4", "AC", json!(100));
    expect(&report, "7 0", "WA", json!(0));
    assert_holds(&expect(&report, "7 2", "AC", json!(50))["message"], "half way");
    for broken in ["3", "7 5", "9", "99"] {
        expect(&report, broken, "JE", Value::Null);
    }
}

#[test]
fn an_icpc_checker_reads_the_output_and_leaves_files() {
    let checker = r#"
        char file[99], text[99], path[4096];
        if (argc != 5 || strcmp(argv[4], "flag") || scanf("%ld %s %s", &n, file, text) != 3) return 1;
        sprintf(path, "%s%s", argv[3], file);
        fputs(text, fopen(path, "w"));
        return n;"#;
    let programs = [
        ("right", r#"puts("42 note.txt fine");"#),
        ("wrong", r#"puts("43 judgemessage.txt off-by-one");"#),
        ("points", r#"puts("42 score.txt 12.5");"#),
        ("share", r#"puts("42 score_multiplier.txt 0.25");"#),
        ("garbled", r#"puts("42 score.txt lots");"#),
        ("too-many", r#"puts("42 score.txt 101");"#),
        ("zero", r#"puts("0 note.txt fine");"#),
    ];
    let report = grade("kind = 'icpc'\nargs = ['flag']", checker, &programs);
    expect(&report, "right", "AC", json!(100));
    assert_holds(&expect(&report, "wrong", "WA", json!(0))["message"], "off-by-one");
    expect(&report, "points", "AC", json!(12.5));
    expect(&report, "share", "AC", json!(25));
    for broken in ["garbled", "too-many", "zero"] {
        expect(&report, broken, "JE", Value::Null);
    }
}

#[test]
fn each_way_an_exchange_ends_is_charged_to_the_side_at_fault() {
    let programs = [
        ("right", r#"scanf("%ld", &n); printf("%ld\n", 2 * n);"#),
        ("wrong", r#"scanf("%ld", &n); puts("15");"#),
        ("dies-on-closed-pipe", r#"for (;;) { puts("15"); if (fflush(stdout)) abort(); }"#),
        (
            "dies-on-end-of-input",
            r#"puts("15"); fflush(stdout); while (getchar() != EOF); abort();"#,
        ),
        ("crashes-first", "abort();"),
        (
            "crashes-after-success",
            r#"puts("14"); fflush(stdout); while (getchar() != EOF); return 1;"#,
        ),
        ("says-nothing", ""),
        ("never-flushes", r#"scanf("%ld", &n); printf("14\n"); scanf("%ld", &n);"#),
        ("never-reads", r#"puts("-1"); fflush(stdout); pause();"#),
        ("spins", "for (volatile int i = 0;; i++);"),
        ("crashes-the-interactor", r#"puts("-2"); fflush(stdout); while (getchar() != EOF);"#),
        ("unknown-status", r#"puts("-3");"#),
    ];
    for (kind, accepted, wrong) in [("icpc", 42, 43), ("testlib", 0, 1)] {
        let interactor = format!(
            r#"fscanf(fopen(argv[1], "r"), "%ld", &n); printf("%ld\n", n); fflush(stdout);
            if (scanf("%ld", &m) != 1) return {wrong};
            if (m == -1) for (int i = 0; i < 999999; i++) puts("more");
            if (m == -2) abort();
            return m == -3 ? 9 : m == 2 * n ? {accepted} : {wrong};"#
        );
        // Waiting out the wall clock is slow, and the same in both conventions.
        let is_run = |name: &str| kind == "icpc" || !name.starts_with("never");
        let programs: Vec<_> = programs.into_iter().filter(|(name, _)| is_run(name)).collect();
        let report = grade(&format!("kind = '{kind}'\ninteractive = true"), &interactor, &programs);
        expect(&report, "right", "AC", json!(100));
        assert_eq!(expect(&report, "wrong", "WA", json!(0))["transcript"]["text"], "< 7\n> 15\n");
        let by_verdict: [(&str, &[&str]); 3] = [
            ("WA", &["dies-on-closed-pipe", "dies-on-end-of-input", "says-nothing"]),
            ("RE", &["crashes-first", "crashes-after-success"]),
            ("TLE", &["never-flushes", "never-reads", "spins"]),
        ];
        for (verdict, names) in by_verdict {
            for name in names.iter().filter(|name| is_run(name)) {
                expect(&report, name, verdict, json!(0));
            }
        }
        expect(&report, "crashes-the-interactor", "JE", Value::Null);
        expect(&report, "unknown-status", "JE", Value::Null);
    }
}

#[test]
fn a_checker_has_the_last_word_on_what_a_testlib_interactor_wrote_down() {
    let interactor =
        r#"if (scanf("%ld", &n) != 1) return 1; fprintf(fopen(argv[2], "w"), "%ld", n);"#;
    let checker = |slack| {
        format!(
            r#"fscanf(fopen(argv[2], "r"), "%ld", &n); fscanf(fopen(argv[3], "r"), "%ld", &m); return labs(n - m) > {slack};"#
        )
    };
    let project = Project::new();
    project.write(
        "s/suite.toml",
        "[checker]\nkind = 'testlib'\ninteractor = 'talk.c'\nprogram = 'check.c'",
    );
    project.write("s/talk.c", c_program(interactor)).write("s/1.in", "").write("s/1.ans", "14\n");
    project.write("class/right/main.c", c_program(r#"puts("14");"#));
    project.write("class/near/main.c", c_program(r#"puts("15");"#));
    for (slack, verdict, score) in [(0, "WA", 0), (1, "AC", 100)] {
        let report = project
            .write("s/check.c", c_program(&checker(slack)))
            .report(&["--suite", "s", "class"]);
        expect(&report, "right", "AC", json!(100));
        let transcript = &expect(&report, "near", verdict, json!(score))["transcript"]["text"];
        assert_eq!(transcript.as_str(), (verdict == "WA").then_some("> 15\n"));
    }
}

#[test]
fn a_multi_pass_checker_feeds_a_fresh_run_and_keeps_its_own_files() {
    let checker = r#"
        char next[4096], mark[4096];
        sprintf(next, "%snextpass.in", argv[3]); sprintf(mark, "%ssecond", argv[3]);
        if (scanf("%ld", &n) != 1) return 43;
        if (n != 0 && access(mark, F_OK) == 0) return n == 28 ? 42 : 43;
        fclose(fopen(mark, "w"));
        fprintf(fopen(next, "w"), "%ld\n", n);
        return 42;"#;
    let programs = [
        ("right", r#"scanf("%ld", &n); printf("%ld\n", 2 * n);"#),
        ("wrong-second", r#"puts("14");"#),
        ("crashes-second", r#"scanf("%ld", &n); if (n != 7) abort(); puts("14");"#),
        ("remembers", r#"puts(access("note", F_OK) ? "14" : "28"); fopen("note", "w");"#),
        ("too-many-passes", r#"puts("0");"#),
    ];
    let report = grade("kind = 'icpc'\npasses = 2", checker, &programs);
    expect(&report, "right", "AC", json!(100));
    expect(&report, "wrong-second", "WA", json!(0));
    expect(&report, "crashes-second", "RE", json!(0));
    expect(&report, "remembers", "WA", json!(0));
    expect(&report, "too-many-passes", "JE", Value::Null);
}

#[test]
fn a_checker_that_does_not_build_is_a_judge_error() {
    expect(&grade("kind = 'icpc'", "not C", &[("any", "")]), "any", "JE", Value::Null);
}
