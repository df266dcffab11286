//! Searches for inputs that break submissions, and shrinks them.

mod arena;
mod explain;
mod hunt;
mod inputs;
mod race;
mod save;
mod text_steps;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use crate::judge::{Build, Judge, Lane, Staged, with_included};
use crate::model::{Error, ErrorKind, Event, Finding, Listener, Result, SearchResult, Submission};
use crate::runner::interrupt;
use crate::{suite, text};
use arena::{Arena, Failure};
pub use explain::explain;
use hunt::Hunt;
pub use inputs::check_searchable;
use race::End;
use save::Shelf;

/// Shrinking gets as long as the search, but never less than this.
const LEAST_SHRINK_TIME: Duration = Duration::from_secs(20);

#[derive(Clone, Copy)]
pub struct Plan {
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
struct Outcome {
    tried: u64,
    found: Option<(Failure, Finding)>,
    /// The compiler's words, or what stopped the search.
    problem: Option<Result<String>>,
}

/// Takes the submissions in turn, each on all lanes. After an interruption the rest are left out.
pub fn stress(
    judge: &Judge,
    submissions: &[Submission],
    plan: Plan,
    listener: Listener,
) -> Result<Vec<Searched>> {
    let mut shelves = HashMap::new();
    for suite in submissions.iter().map(|submission| &submission.suite).filter(|_| plan.save) {
        if let std::collections::hash_map::Entry::Vacant(place) = shelves.entry(Arc::as_ptr(suite))
        {
            place.insert(Shelf::open(suite)?);
        }
    }
    let mut lanes: Vec<Lane> = (0..judge.wanted_jobs()).map(|_| judge.lane()).collect();
    let (mut arenas, mut outcomes, mut all) = (HashMap::new(), HashMap::new(), Vec::new());
    for submission in submissions.iter().take_while(|_| !interrupt::is_requested()) {
        let suite = Arc::as_ptr(&submission.suite);
        let arena =
            arenas.entry(suite).or_insert_with(|| Arena::prepare(&mut lanes[0], &submission.suite));
        let staged = stage(judge, submission);
        let outcome = arena.as_ref().map_err(Error::clone).and_then(|arena| {
            let staged = staged.clone()?;
            let search = || search(&mut lanes, arena, &staged, &submission.path, plan, listener);
            outcomes.entry((staged.key, suite)).or_insert_with(search).clone()
        });
        let mut outcome = outcome
            .unwrap_or_else(|error| Outcome { problem: Some(Err(error)), ..Outcome::default() });
        let mut saved = None;
        if let (Some(shelf), Some((failure, _))) = (shelves.get_mut(&suite), &outcome.found) {
            match shelf.add(failure) {
                Ok(path) => saved = Some(suite::shown(&path).display().to_string()),
                Err(error) => outcome.problem = Some(Err(error)),
            }
        }
        let (error, fault) = match (outcome.problem, staged) {
            (Some(Ok(message)), Ok(staged)) => (Some(staged.with_given_names(&message)), None),
            (Some(Err(error)), _) => (Some(text::printable(error.to_string())), Some(error.kind)),
            _ => (None, None),
        };
        let (path, suite) = (submission.path.clone(), submission.suite.id.clone());
        let (tried, found) = (outcome.tried, outcome.found.map(|found| found.1));
        all.push(Searched {
            result: SearchResult { path, suite, tried, found, error, saved },
            fault,
        });
    }
    Ok(all)
}

fn stage(judge: &Judge, submission: &Submission) -> Result<Arc<Staged>> {
    judge.stage(&with_included(&submission.program, &submission.suite)).map(Arc::new)
}

fn search(
    lanes: &mut [Lane],
    arena: &Arena,
    staged: &Arc<Staged>,
    path: &str,
    plan: Plan,
    listener: Listener,
) -> Result<Outcome> {
    let program = match lanes[0].build(staged)? {
        Build::Ready(program) => program,
        Build::Failed(message) => {
            return Ok(Outcome { problem: Some(Ok(message)), ..Outcome::default() });
        }
    };
    let jobs = arena.lanes(lanes[0].judge, staged).min(lanes.len());
    let mut hunt =
        Hunt { arena, program: &program, lanes: &mut lanes[..jobs], seed: plan.seed, listener };
    let begin = |verb| {
        listener(Event::Started { activity: &format!("{verb} {path}"), submissions: 0, steps: 0 })
    };
    begin("Searching");
    let (tried, end) = hunt.search(plan.attempts, plan.time);
    let mut outcome = Outcome { tried, ..Outcome::default() };
    match end {
        End::Found(failure) => {
            begin("Shrinking");
            let (failure, shrinking) =
                hunt.shrink(failure, tried, plan.time.max(LEAST_SHRINK_TIME));
            let example = arena.describe(&mut lanes[0], &program, &failure);
            let finding = Finding { example, shrinking, run: failure.run.clone() };
            outcome.found = Some((failure, finding));
        }
        End::Failed(error) => outcome.problem = Some(Err(error)),
        End::Exhausted | End::OutOfTime => {}
    }
    listener(Event::Finished);
    Ok(outcome)
}
