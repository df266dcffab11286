//! `grader stress`: one search for each distinct program.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::time::Duration;

use super::context::{Failure, StressContext};
use super::race::End;
use super::save::CaseSaver;
use super::search::Search;
use crate::build::{Build, Staged};
use crate::exec::Executor;
use crate::grade::PreparedSuites;
use crate::judge::Judge;
use crate::model::{
    Error, ErrorKind, Event, Finding, Listener, Result, SearchResult, Seconds, Submission,
};
use crate::runner::interrupt;
use crate::text;

/// Shrinking gets as long as the search, but never less than this.
const LEAST_SHRINK_TIME: Duration = Duration::from_secs(20);

#[derive(Clone, Copy)]
pub struct StressOptions {
    /// For each submission's search.
    pub time: Duration,
    pub attempts: u64,
    pub seed: u64,
    pub save: bool,
}

/// What became of one submission.
pub struct Searched {
    pub result: SearchResult,
    /// Set when `result.error` is not the submission's own fault.
    pub fault: Option<ErrorKind>,
}

/// What became of one distinct program on one suite.
#[derive(Clone, Default)]
struct SearchOutcome {
    tried: u64,
    found: Option<(Failure, Finding)>,
    problem: Option<SearchProblem>,
}

#[derive(Clone)]
enum SearchProblem {
    /// The compiler's words.
    Unbuilt(String),
    Stopped(Error),
}

/// Takes the submissions in turn, each on all threads. After an interruption the rest are left out.
pub fn stress(
    judge: &Judge,
    submissions: &[Submission],
    options: StressOptions,
    listener: Listener,
) -> Result<Vec<Searched>> {
    let mut savers = HashMap::new();
    if options.save {
        for Submission { suite, .. } in submissions {
            if let Entry::Vacant(place) = savers.entry(Arc::as_ptr(suite)) {
                place.insert(CaseSaver::open(suite, "stress")?);
            }
        }
    }
    let suites = PreparedSuites::of(judge, submissions, listener);
    let mut executors: Vec<Executor> =
        (0..judge.pool.wanted_jobs()).map(|_| judge.pool.executor()).collect();
    let (mut contexts, mut outcomes, mut all) = (HashMap::new(), HashMap::new(), Vec::new());
    for submission in submissions.iter().take_while(|_| !interrupt::is_requested()) {
        let (suite, prepared) = (Arc::as_ptr(&submission.suite), suites.suite_of(submission));
        let context = contexts.entry(suite).or_insert_with(|| {
            // A search needs no cases, so it goes on without the limit that would come from them.
            if let Some(fault) = &prepared.fault {
                let cap = Seconds(prepared.suite.limits.time);
                listener(Event::Warning(&format!("{fault}; the search allows {cap}")));
            }
            StressContext::new(&mut executors[0], prepared)
        });
        let outcome = context.as_ref().map_err(Error::clone).and_then(|context| {
            let staged = prepared.stage(&submission.program)?;
            let search =
                || search(&mut executors, context, &staged, &submission.path, options, listener);
            outcomes.entry((staged.key, suite)).or_insert_with(search).clone()
        });
        let mut outcome = outcome.unwrap_or_else(|error| SearchOutcome {
            problem: Some(SearchProblem::Stopped(error)),
            ..SearchOutcome::default()
        });
        let mut saved_to = Vec::new();
        if let (Some(saver), Ok(context), Some((failure, _))) =
            (savers.get_mut(&suite), &*context, &outcome.found)
        {
            match saver.add(&mut executors[0], context, &failure.trial) {
                Ok(paths) => saved_to = paths,
                Err(error) => outcome.problem = Some(SearchProblem::Stopped(error)),
            }
        }
        let (error, fault) = match outcome.problem {
            Some(SearchProblem::Unbuilt(message)) => (Some(message), None),
            Some(SearchProblem::Stopped(error)) => {
                (Some(text::printable(error.to_string())), Some(error.kind))
            }
            None => (None, None),
        };
        let (path, suite) = (submission.path.clone(), submission.suite.id.clone());
        let (tried, found) = (outcome.tried, outcome.found.map(|found| found.1));
        all.push(Searched {
            result: SearchResult {
                path,
                suite,
                tried,
                found,
                error,
                saved: saved_to.last().cloned(),
                saved_to,
            },
            fault,
        });
    }
    Ok(all)
}

fn search(
    executors: &mut [Executor],
    context: &StressContext,
    staged: &Arc<Staged>,
    path: &str,
    options: StressOptions,
    listener: Listener,
) -> Result<SearchOutcome> {
    let program = match context.prepared.judge.builder.build(&mut executors[0], staged)? {
        Build::Ready(program) => program,
        Build::Failed(message) => {
            return Ok(SearchOutcome {
                problem: Some(SearchProblem::Unbuilt(message)),
                ..SearchOutcome::default()
            });
        }
    };
    let jobs = context.threads(staged).min(executors.len());
    let mut search = Search {
        context,
        program: context.contender(&program),
        executors: &mut executors[..jobs],
        seed: options.seed,
        listener,
    };
    let begin = |verb| listener(Event::started(&format!("{verb} {path}"), 0));
    begin("Searching");
    let (tried, end) = search.search(options.attempts, options.time);
    let mut outcome = SearchOutcome { tried, ..SearchOutcome::default() };
    match end {
        End::Found(failure) => {
            begin("Shrinking");
            let (failure, shrinking) =
                search.shrink(failure, tried, options.time.max(LEAST_SHRINK_TIME));
            let example = context.describe(&mut executors[0], &program, &failure);
            let finding = Finding { example, shrinking, run: failure.run.clone() };
            outcome.found = Some((failure, finding));
        }
        End::Failed(error) => outcome.problem = Some(SearchProblem::Stopped(error)),
        End::Exhausted | End::OutOfTime => {}
    }
    listener(Event::Finished);
    Ok(outcome)
}
