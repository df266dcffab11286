//! Gives a suite's validators and checker empty, cut and garbage data, which they should refuse.

use crate::build::Build;
use crate::exec::Executor;
use crate::generate::SuiteTools;
use crate::grade::PreparedSuite;
use crate::judge::{CaseRun, Check, RunHistory, check_output, judge_case};
use crate::language::ProgramForm;
use crate::model::{Blob, Case, NamedFile, Program, Result, Verdict};

/// Nonsense counts as accepted only if it is on each of this many cases, since one may allow it.
const PROBED_CASES: usize = 5;
const GARBAGE: &str = "?! %x -99999999999999999999999999 ~ nan\n";

#[derive(Default)]
pub struct NonsenseFindings {
    pub failures: Vec<String>,
    pub warnings: Vec<String>,
    pub passed: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Nonsense {
    Empty,
    Cut,
    Garbage,
    Extended,
}

impl Nonsense {
    const ALL: [Self; 4] = [Self::Empty, Self::Cut, Self::Garbage, Self::Extended];

    /// Made from a right text. None where that has too few words to lose any.
    fn of(self, right: &[u8]) -> Option<Blob> {
        let words = right.trim_ascii_end();
        let is_space = |&at: &usize| words[at].is_ascii_whitespace();
        let middle = (0..words.len() / 2).rfind(is_space).or((0..words.len()).find(is_space));
        Some(Blob::memory(match self {
            Self::Empty if words.is_empty() => return None,
            Self::Empty => Vec::new(),
            Self::Cut => [&words[..middle?], b"\n"].concat(),
            Self::Garbage => GARBAGE.into(),
            Self::Extended => [right, GARBAGE.as_bytes()].concat(),
        }))
    }

    /// Completes "... data".
    fn adjective(self) -> Option<&'static str> {
        match self {
            Self::Empty => Some("empty"),
            Self::Cut => Some("cut"),
            Self::Garbage => Some("garbage"),
            Self::Extended => None,
        }
    }

    fn described(self, noun: &str) -> String {
        match self {
            Self::Empty => format!("an empty {noun}"),
            Self::Cut => format!("an {noun} that is cut short"),
            Self::Garbage => format!("an {noun} of garbage"),
            Self::Extended => format!("an {noun} with garbage after it"),
        }
    }
}

/// What became of one piece of nonsense.
#[derive(Clone, PartialEq)]
enum Reception {
    Untried,
    Refused,
    Accepted,
    Crashed(String),
}

/// A kind that is in neither list was not tried, or made the tool crash.
#[derive(Default)]
struct Receptions {
    /// On every case.
    accepted: Vec<Nonsense>,
    refused: Vec<Nonsense>,
    first_crash: Option<String>,
}

pub fn probe(tools: &SuiteTools) -> Result<NonsenseFindings> {
    let PreparedSuite { judge, suite, .. } = tools.prepared;
    let (mut found, executor) = (NonsenseFindings::default(), &mut judge.pool.executor());
    // Beside a description, a validator is only a filter for what that has let through.
    if !suite.validators.is_empty() && suite.description.is_none() {
        let inputs = spread_over(tools.prepared, |case| Some(&case.input))?;
        let receptions = offer(&inputs, |case, _, input| {
            let objection = tools.validators_objection(executor, case, input)?;
            Ok(if objection.is_some() { Reception::Refused } else { Reception::Accepted })
        })?;
        found.note("the validator", "input", &receptions);
    }
    let check = tools.prepared.check(executor)?;
    let Check::Program(checker) = check else { return Ok(found) };
    let is_interactive = checker.settings.interactive;
    let role = if is_interactive { "the interactor" } else { "the checker" };
    let answers = spread_over(tools.prepared, |case| match is_interactive {
        true => Some(&Blob::Embedded(b"?")),
        false => case.answer.as_ref().filter(|_| case.comparison.is_none() && suite.is_one_run()),
    })?;
    let receptions = offer(&answers, |case, right, output| match is_interactive {
        true => interact(executor, tools.prepared, case, output),
        false => check_against(executor, tools.prepared, case, right, output),
    })?;
    if receptions.accepted.contains(&Nonsense::Garbage) && receptions.refused.is_empty() {
        found.failures.push(format!("{role} accepts anything: even garbage, and no output at all"));
    } else {
        found.note(role, "output", &receptions);
    }
    found.warnings.extend(
        receptions
            .first_crash
            .map(|crash| format!("{crash}; a student who prints that gets no grade")),
    );
    Ok(found)
}

impl NonsenseFindings {
    fn note(&mut self, role: &str, noun: &str, receptions: &Receptions) {
        let refused: Vec<&str> =
            receptions.refused.iter().filter_map(|kind| kind.adjective()).collect();
        let kinds: Vec<String> =
            receptions.accepted.iter().map(|kind| kind.described(noun)).collect();
        if !kinds.is_empty() {
            self.warnings.push(format!("{role} accepts {}", kinds.join(", and ")));
        } else if let (Some((last, others)), None) = (refused.split_last(), &receptions.first_crash)
        {
            let and = if others.is_empty() { "" } else { " and " };
            self.passed.push(format!("{role} refuses {}{and}{last} data", others.join(", ")));
        }
    }
}

/// A few cases from all over the suite, each with its text.
fn spread_over<'p>(
    prepared: &'p PreparedSuite,
    text_of: impl Fn(&Case) -> Option<&Blob>,
) -> Result<Vec<(&'p Case, Vec<u8>)>> {
    let (cases, mut chosen) = (&prepared.suite.cases, Vec::new());
    for case in cases.iter().step_by(cases.len().div_ceil(PROBED_CASES).max(1)) {
        let Some(text) = text_of(case) else { continue };
        let text = prepared.clean(text)?.blob.read()?.into_owned();
        chosen.push((case, text));
    }
    Ok(chosen)
}

fn offer(
    cases: &[(&Case, Vec<u8>)],
    mut receive: impl FnMut(&Case, &[u8], &Blob) -> Result<Reception>,
) -> Result<Receptions> {
    let mut all = Receptions::default();
    for kind in Nonsense::ALL {
        let mut last = Reception::Untried;
        for (case, right) in cases {
            let Some(nonsense) = kind.of(right) else { continue };
            last = receive(case, right, &nonsense)?;
            if let Reception::Crashed(why) = &last {
                all.first_crash.get_or_insert(format!(
                    "on {} for {}, {why}",
                    kind.described("output"),
                    case.name
                ));
            }
            if last != Reception::Accepted {
                break;
            }
        }
        all.accepted.extend((last == Reception::Accepted).then_some(kind));
        all.refused.extend((last == Reception::Refused).then_some(kind));
    }
    Ok(all)
}

fn check_against(
    executor: &mut Executor,
    prepared: &PreparedSuite,
    case: &Case,
    right: &[u8],
    output: &Blob,
) -> Result<Reception> {
    let (check, data) = (prepared.check(executor)?, prepared.load(case)?);
    let result = check_output(executor, check, &data, output)?;
    // A scoring checker may accept anything, for fewer points.
    let is_docked = result.award.is_some()
        && result.award != check_output(executor, check, &data, &Blob::memory(right))?.award;
    Ok(reception(result.verdict, result.message, is_docked))
}

/// Has the interactor talk to a script that says `output` whatever it is told.
fn interact(
    executor: &mut Executor,
    prepared: &PreparedSuite,
    case: &Case,
    output: &Blob,
) -> Result<Reception> {
    let builder = &prepared.judge.builder;
    let said = crate::text::shell::line([String::from_utf8_lossy(&output.read()?)]);
    let script = NamedFile {
        name: "nonsense".into(),
        content: Blob::memory(format!("#!/bin/sh\nprintf %s {said}\n")),
    };
    let language =
        builder.languages.of_form(ProgramForm::Executable).map_or("", |language| &language.id);
    let staged = builder.stage(&Program::of_one_file(language, script))?;
    let Build::Ready(program) = builder.build(executor, &staged)? else {
        return Ok(Reception::Untried);
    };
    let (data, check, history) =
        (&prepared.load(case)?, prepared.check(executor)?, &RunHistory::default());
    let run = CaseRun::new(&program, data, check, prepared.limits(language), history);
    let result = judge_case(executor, run)?.result;
    let is_docked = result.award.is_some_and(|award| award.amount() <= 0.0);
    Ok(reception(
        result.verdict,
        result.detail.map(|detail| detail.message.clone()).unwrap_or_default(),
        is_docked,
    ))
}

fn reception(verdict: Verdict, message: String, is_docked: bool) -> Reception {
    match verdict {
        Verdict::JudgeError => Reception::Crashed(message),
        Verdict::Accepted if !is_docked => Reception::Accepted,
        _ => Reception::Refused,
    }
}
