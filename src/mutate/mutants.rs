//! The solutions that pass a suite, and the mutants of each.

use std::sync::Arc;
use std::time::Duration;

use globset::GlobMatcher;

use crate::build::{Build, Executable};
use crate::grade::{Coverage, PreparedSuite, grade};
use crate::language::{Languages, Slip};
use crate::model::{
    Blob, CaseResult, Error, Event, FileRole, LabelledSolution, Limits, LineChange, Listener,
    Program, Result, Submission, Tool, Verdict,
};
use crate::text;

pub struct Original {
    pub name: String,
    program: Program,
    pub executable: Arc<Executable>,
    /// On each case of the suite.
    pub results: Vec<CaseResult>,
    /// Its own files, each with its position among the program's.
    sources: Vec<(usize, String)>,
}

pub struct Mutant<'o> {
    pub original: &'o Original,
    source: &'o (usize, String),
    slip: Slip,
}

/// A mutant that takes far longer than its original is taken to hang, so as not to wait for it.
pub fn with_patience(limits: Limits, original_ms: f64) -> Limits {
    let patience = Duration::from_secs_f64((5.0 * original_ms + 250.0) / 1000.0);
    Limits { time: limits.time.min(patience), ..limits }
}

pub fn is_wanted(solution: &LabelledSolution, wanted: Option<&GlobMatcher>) -> bool {
    wanted.is_none_or(|glob| {
        glob.is_match(&solution.name) || glob.is_match(&solution.program.entry.name)
    })
}

pub fn has_slips(solution: &LabelledSolution, languages: &Languages) -> bool {
    languages.get(&solution.program.language).is_some_and(|language| language.slips("").is_some())
}

/// A reference that fails the suite would have right programs shown as wrong. It may be slow.
pub fn check_oracle(prepared: &PreparedSuite, listener: Listener) -> Result<()> {
    let Some(Tool::Program(program)) = prepared.suite.answering_reference() else { return Ok(()) };
    let submission = Submission::of_solution(&LabelledSolution::accepted(program), &prepared.suite);
    let results = grade(prepared.judge, &[(&submission, prepared)], Coverage::FailFast, listener);
    match results
        .iter()
        .flat_map(|result| &result.cases)
        .find(|case| case.verdict == Verdict::WrongAnswer)
    {
        Some(case) => {
            let cause = format!(
                "{}, which gives the answers, is wrong on {}",
                program.entry.name, case.name
            );
            Err(Error::judge(cause).with_remedy("mend it or the case; `grader verify` says more"))
        }
        None => Ok(()),
    }
}

/// The accepted solutions and the reference, as far as they can be mutated and do pass.
pub fn originals(
    prepared: &PreparedSuite,
    wanted: Option<&GlobMatcher>,
    listener: Listener,
) -> Result<Vec<Original>> {
    let (suite, builder) = (&prepared.suite, &prepared.judge.builder);
    let mut solutions: Vec<_> =
        suite.solutions.iter().filter(|one| one.is_accepted()).cloned().collect();
    if let Some(Tool::Program(program)) = &suite.reference {
        let text = program.entry.content.read()?;
        if !solutions
            .iter()
            .any(|one| one.program.entry.content.read().is_ok_and(|own| own == text))
        {
            solutions.push(LabelledSolution::accepted(program));
        }
    }
    let warn = |name: &str, cause: &str| {
        listener(Event::Warning(&format!("{name} is not mutated: {cause}")))
    };
    solutions.retain(|one| is_wanted(one, wanted));
    solutions.retain(|one| {
        let is_known = has_slips(one, &builder.languages);
        if !is_known {
            warn(&one.name, &format!("no slips are known in {}", one.program.language));
        }
        is_known
    });
    let submissions: Vec<_> =
        solutions.iter().map(|one| Submission::of_solution(one, suite)).collect();
    let paired: Vec<_> = submissions.iter().map(|submission| (submission, prepared)).collect();
    let results = grade(prepared.judge, &paired, Coverage::FailFast, listener);
    let mut originals = Vec::new();
    for (LabelledSolution { name, program, .. }, result) in solutions.into_iter().zip(results) {
        match result.verdict {
            Verdict::Accepted => {}
            Verdict::Skipped => return Err(Error::interrupted()),
            other => {
                warn(&name, &format!("it gets {other} itself"));
                continue;
            }
        }
        let built =
            builder.build(&mut prepared.judge.pool.executor(), &prepared.stage(&program)?)?;
        let Build::Ready(executable) = built else { continue };
        let own = program.files().enumerate().filter(|(_, file)| file.role == FileRole::Source);
        let own = own.map(|(index, file)| {
            Ok((index, text::decode(&file.content.read()?).replace("\r\n", "\n")))
        });
        let sources = own.collect::<Result<_>>()?;
        originals.push(Original { name, program, executable, results: result.cases, sources });
    }
    if originals.is_empty() {
        let error = Error::input(format!("suite {} has no accepted solution to mutate", suite.id));
        return Err(error.with_remedy(match wanted {
            Some(_) => "--solution matches none that passes and can be mutated",
            None => "put one in C, C++, Java, Python, Rust or Go under submissions/accepted",
        }));
    }
    Ok(originals)
}

impl Original {
    pub fn mutants(&self) -> impl Iterator<Item = Mutant<'_>> {
        self.sources.iter().flat_map(move |source| {
            let slips = self.executable.staged.language().slips(&source.1).unwrap_or_default();
            slips.into_iter().map(move |slip| Mutant { original: self, source, slip })
        })
    }

    pub fn slowest_ms(&self) -> f64 {
        self.results.iter().map(|result| result.cpu_ms).fold(0.0, f64::max)
    }
}

impl Mutant<'_> {
    pub fn program(&self) -> Program {
        // The fallback would be the original again.
        let mut program = Program { fallback: None, ..self.original.program.clone() };
        let (index, source) = self.source;
        let file =
            index.checked_sub(1).map_or(&mut program.entry, |index| &mut program.companions[index]);
        file.content = Blob::memory(self.slip.applied_to(source));
        program
    }

    pub fn change(&self) -> LineChange {
        let (index, source) = self.source;
        let earlier = source[..self.slip.span.start].matches('\n').count();
        let line_of =
            |text: &str| text.split('\n').nth(earlier).unwrap_or_default().trim().to_owned();
        LineChange {
            file: self
                .original
                .program
                .files()
                .nth(*index)
                .map(|file| file.name.clone())
                .unwrap_or_default(),
            line: earlier + 1,
            kind: self.slip.kind,
            before: line_of(source),
            after: line_of(&self.slip.applied_to(source)),
        }
    }
}
