//! A minimal input for each wrong answer of a graded run.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use super::arena::{Arena, Attempt};
use super::hunt::Hunt;
use super::inputs::check_searchable;
use super::race::End;
use super::stage;
use crate::judge::{Build, Judge, Lane, Staged};
use crate::model::{
    Case, Counterexample, Event, Listener, Result, Submission, SubmissionResult, Verdict,
};

/// Fixed, so that a run explains the same way each time.
const SEED: u64 = 0;
/// A failed case of up to this many bytes is a better start than a search would give.
const SMALL_BYTES: usize = 100;
const SEARCH_ATTEMPTS: u64 = 64;
const SEARCH_TIME: Duration = Duration::from_secs(3);
const SHRINK_TIME: Duration = Duration::from_secs(10);
/// An input that is still larger than this explains nothing.
const MAX_BYTES: usize = 64 << 10;

/// One distinct program on one suite, and the results that are its own.
struct Task<'a> {
    arena: &'a Arena<'a>,
    staged: Arc<Staged>,
    case: &'a Case,
    results: Vec<usize>,
}

/// Fills in `counterexample`. `results` are those of `submissions`, in their order.
pub fn explain(
    judge: &Judge,
    submissions: &[Submission],
    results: &mut [SubmissionResult],
    listener: Listener,
) {
    let wrong: Vec<_> =
        (0..results.len()).filter(|&i| results[i].verdict == Verdict::WrongAnswer).collect();
    let mut arenas = HashMap::new();
    for suite in wrong.iter().map(|&index| &submissions[index].suite) {
        arenas.entry(Arc::as_ptr(suite)).or_insert_with(|| {
            let arena =
                check_searchable(suite).and_then(|()| Arena::prepare(&mut judge.lane(), suite));
            arena
                .inspect_err(|error| listener(Event::Warning(&format!("cannot explain: {error}"))))
                .ok()
        });
    }
    let (mut tasks, mut task_of) = (Vec::<Task>::new(), HashMap::new());
    for index in wrong {
        let (submission, failed) = (&submissions[index], results[index].first_failure());
        let suite = Arc::as_ptr(&submission.suite);
        let case =
            submission.suite.cases.iter().find(|case| failed.is_some_and(|f| f.name == case.name));
        let (Some(arena), Some(case), Ok(staged)) =
            (&arenas[&suite], case, stage(judge, submission))
        else {
            continue;
        };
        let task = *task_of.entry((staged.key, suite)).or_insert_with(|| {
            tasks.push(Task { arena, staged, case, results: Vec::new() });
            tasks.len() - 1
        });
        tasks[task].results.push(index);
    }

    listener(Event::Started { activity: "Explaining", submissions: 0, steps: tasks.len() as u64 });
    let jobs = tasks.iter().map(|task| task.arena.lanes(judge, &task.staged)).min().unwrap_or(1);
    let examples = judge.map(jobs, &tasks, |lane, task| {
        let example = minimal_example(lane, task);
        listener(Event::Advanced(1));
        example
    });
    listener(Event::Finished);
    for (task, example) in tasks.iter().zip(examples) {
        match example {
            Ok(example) => {
                task.results.iter().for_each(|&i| results[i].counterexample = example.clone())
            }
            Err(error) if error.is_interruption() => {}
            Err(error) => {
                let path = &results[task.results[0]].path;
                listener(Event::Warning(&format!("cannot explain {path}: {error}")));
            }
        }
    }
}

fn minimal_example(
    lane: &mut Lane,
    Task { arena, staged, case, .. }: &Task,
) -> Result<Option<Counterexample>> {
    let Build::Ready(program) = lane.build(staged)? else { return Ok(None) };
    let known = Attempt(case.name.clone(), arena.cleaned(lane, &case.input)?);
    let known = arena.challenge(lane, &program, known)?;
    let lanes = std::slice::from_mut(lane);
    let mut hunt = Hunt { arena, program: &program, lanes, seed: SEED, listener: &|_| {} };
    let (tried, end) = match &known {
        Some(known) if known.input.len() <= SMALL_BYTES => (0, End::Exhausted),
        _ => hunt.search(SEARCH_ATTEMPTS, SEARCH_TIME),
    };
    let found = match end {
        End::Found(found) => Some(found),
        End::Failed(error) => return Err(error),
        End::Exhausted | End::OutOfTime => None,
    };
    let wrong = known.into_iter().chain(found).filter(|f| f.run.verdict == Verdict::WrongAnswer);
    let Some(start) = wrong.min_by_key(|failure| failure.input.len()) else { return Ok(None) };
    let (best, _) = hunt.shrink(start, tried, SHRINK_TIME);
    Ok((best.input.len() <= MAX_BYTES).then(|| arena.describe(lane, &program, &best)))
}
