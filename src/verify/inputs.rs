//! Checks of a suite's data that need no solution: duplicates, stray spaces, and its own probes.

use std::collections::{BTreeMap, HashMap};
use std::io::BufRead;
use std::path::Path;

use crate::cache::Key;
use crate::exec::Executor;
use crate::generate::SuiteTools;
use crate::grade::PreparedSuite;
use crate::judge::{Check, CheckerResult, check_output};
use crate::model::{Blob, Case, Checker, Error, Probe, ProbeKind, Result, Verdict};
use crate::suite::group_of;
use crate::text;

/// What is allowed but probably not meant.
pub fn warnings_about(prepared: &PreparedSuite) -> Result<Vec<String>> {
    let suite = &prepared.suite;
    let mut first_with = HashMap::new();
    // By kind: the first warning, and how many cases have one.
    let mut kinds = BTreeMap::<usize, (String, usize)>::new();
    let mut note = |kind, warning| kinds.entry(kind).or_insert((warning, 0)).1 += 1;
    // Coursework tries odd spacing on purpose, and its cases differ in much else than their input.
    for case in suite.cases.iter().filter(|_| suite.submission.is_none()) {
        let input = prepared.clean(&case.input)?;
        let reading = || Error::reading(case.input.path().unwrap_or(Path::new("")));
        let key = Key::of_blob(&input.blob)?;
        // Subtasks share cases on purpose.
        let alike = (key, &case.args, &case.checker_args, group_of(suite, &case.name));
        let first = *first_with.entry(alike).or_insert(&case.name);
        if *first != case.name && case.files.is_empty() {
            note(0, format!("{} has the same input as {first}", case.name));
        }
        if suite.normalize {
            let oddities = oddities(input.blob.open()?).map_err(reading())?;
            for (kind, oddity) in (1..).zip(oddities).filter_map(|(kind, one)| Some((kind, one?))) {
                note(kind, format!("{}: {oddity}", case.name));
            }
        }
    }
    let with_count = |(first, count): (String, usize)| match count - 1 {
        0 => first,
        more => format!("{first} (and {})", text::counted(more, "more case")),
    };
    Ok(kinds.into_values().map(with_count).collect())
}

/// What in a cleaned input may break a correct program, with a place for each kind.
fn oddities(mut content: impl BufRead) -> std::io::Result<[Option<String>; 3]> {
    if text::is_binary(content.fill_buf()?) {
        return Ok(Default::default());
    }
    let (mut line, mut last) = (1, b'\n');
    let (mut spaced, mut with_return) = (None, None);
    loop {
        let chunk = content.fill_buf()?;
        let Some(&end) = chunk.last() else { break };
        for at in memchr::memchr2_iter(b'\n', b'\r', chunk) {
            if chunk[at] == b'\r' {
                with_return = with_return.or(Some(line));
                continue;
            }
            if at.checked_sub(1).map_or(last, |before| chunk[before]) == b' ' {
                spaced = spaced.or(Some(line));
            }
            line += 1;
        }
        let length = chunk.len();
        last = end;
        content.consume(length);
    }
    Ok([
        spaced
            .or((last == b' ').then_some(line))
            .map(|line| format!("line {line} ends in a space")),
        with_return.map(|line| format!("line {line} keeps a carriage return, as after CR CR LF")),
        (last != b'\n').then(|| "the last line has no line break".into()),
    ])
}

/// The ways in which the validators or the checker misjudge what the suite says they must not.
pub fn misjudgements(tools: &SuiteTools) -> Result<Vec<String>> {
    let PreparedSuite { judge, suite, .. } = tools.prepared;
    // What the reference printed must satisfy a checker, which is free to ignore the answer file.
    let has_outputs = suite.reference.is_some()
        && suite.is_one_run()
        && matches!(suite.checker, Checker::Program(_));
    let own_answer = |case: &Case| {
        Some(Probe { case: case.clone(), kind: ProbeKind::ValidOutput(case.answer.clone()?) })
    };
    let mut probes = suite.probes.clone();
    if has_outputs {
        probes.extend(suite.cases.iter().filter_map(own_answer));
    }
    let found = judge
        .pool
        .map(tools.threads(), &probes, |executor, probe| misjudgement(executor, tools, probe));
    found.into_iter().filter_map(Result::transpose).collect()
}

fn misjudgement(
    executor: &mut Executor,
    tools: &SuiteTools,
    probe: &Probe,
) -> Result<Option<String>> {
    let Probe { case, kind } = probe;
    let name = &case.name;
    let (output, wanted): (&Blob, _) = match kind {
        ProbeKind::InvalidOutput(output) => (output, Verdict::WrongAnswer),
        ProbeKind::ValidOutput(output) => (output, Verdict::Accepted),
        ProbeKind::ValidInput => {
            let objection =
                tools.objection(executor, case, &tools.prepared.clean(&case.input)?.blob)?;
            return Ok(objection.map(|why| format!("{name} should be valid, but {why}")));
        }
        // Not cleaned, since a stray CR may be just what makes it invalid.
        ProbeKind::InvalidInput => {
            let passes =
                tools.has_validator() && tools.objection(executor, case, &case.input)?.is_none();
            return Ok(
                passes.then(|| format!("{name} should be invalid, but no validator objects"))
            );
        }
    };
    let (check, data) = (tools.prepared.check(executor)?, tools.prepared.load(case)?);
    if matches!(check, Check::Program(checker) if checker.settings.interactive) {
        return Ok(Some(format!("{name} gives an output, but the problem is interactive")));
    }
    let output = tools.prepared.clean(output)?;
    let CheckerResult { verdict, message, .. } =
        check_output(executor, check, &data, &output.blob)?;
    Ok(match (verdict, message) {
        (Verdict::JudgeError, message) => {
            return Err(Error::judge(format!("on {name}, {message}")));
        }
        (verdict, _) if verdict == wanted => None,
        (Verdict::Accepted, _) => Some(format!("the checker accepts the wrong output of {name}")),
        (_, message) => Some(format!("the checker rejects the right output of {name}: {message}")),
    })
}
