//! A minimal input for each wrong answer of a graded run.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use super::context::{StressContext, TrialInput};
use super::inputs::check_searchable;
use super::race::End;
use super::search::Search;
use crate::build::{Build, Staged};
use crate::exec::Executor;
use crate::grade::Graded;
use crate::judge::Judge;
use crate::model::{Case, Counterexample, Event, Listener, Result, Submission, Verdict};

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
struct WrongProgram<'a> {
    context: &'a StressContext<'a>,
    staged: Arc<Staged>,
    case: &'a Case,
    results: Vec<usize>,
}

/// Fills in `counterexample`. The results are those of `submissions`.
pub fn explain(
    judge: &Judge,
    submissions: &[Submission],
    Graded { suites, results }: &mut Graded,
    listener: Listener,
) {
    let wrong: Vec<_> =
        (0..results.len()).filter(|&i| results[i].verdict == Verdict::WrongAnswer).collect();
    let mut contexts = HashMap::new();
    for submission in wrong.iter().map(|&index| &submissions[index]) {
        let (suite, prepared) = (&submission.suite, suites.suite_of(submission));
        contexts.entry(Arc::as_ptr(suite)).or_insert_with(|| {
            let context = check_searchable(suite)
                .and_then(|()| StressContext::new(&mut judge.pool.executor(), prepared));
            if let Err(error) = &context {
                listener(Event::Warning(&format!("cannot explain: {error}")));
            }
            context.ok()
        });
    }
    let (mut tasks, mut task_of) = (Vec::<WrongProgram>::new(), HashMap::new());
    for index in wrong {
        let (submission, failed) = (&submissions[index], results[index].first_failure());
        let suite = Arc::as_ptr(&submission.suite);
        let case =
            submission.suite.cases.iter().find(|case| failed.is_some_and(|f| f.name == case.name));
        let (Some(context), Some(case), Ok(staged)) =
            (&contexts[&suite], case, suites.suite_of(submission).stage(&submission.program))
        else {
            continue;
        };
        let task = *task_of.entry((staged.key, suite)).or_insert_with(|| {
            tasks.push(WrongProgram { context, staged, case, results: Vec::new() });
            tasks.len() - 1
        });
        tasks[task].results.push(index);
    }

    listener(Event::started("Explaining", tasks.len()));
    let jobs = tasks.iter().map(|task| task.context.threads(&task.staged)).min().unwrap_or(1);
    let examples = judge.pool.map(jobs, &tasks, |executor, task| {
        let example = minimal_example(executor, task);
        listener(Event::Advanced(1));
        example
    });
    listener(Event::Finished);
    for (task, example) in tasks.iter().zip(examples) {
        match example {
            Ok(example) => {
                for &index in &task.results {
                    results[index].counterexample = example.clone();
                }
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
    executor: &mut Executor,
    WrongProgram { context, staged, case, .. }: &WrongProgram,
) -> Result<Option<Counterexample>> {
    let Build::Ready(program) = context.prepared.judge.builder.build(executor, staged)? else {
        return Ok(None);
    };
    let known = TrialInput::like(Some(case), case.name.clone(), context.cleaned(&case.input)?);
    let known = context.challenge(executor, context.contender(&program), known)?;
    let executors = std::slice::from_mut(executor);
    let mut search = Search {
        context,
        program: context.contender(&program),
        executors,
        seed: SEED,
        listener: &|_| {},
    };
    let (tried, end) = match &known {
        Some(known) if known.trial.input.len() <= SMALL_BYTES => (0, End::Exhausted),
        _ => search.search(SEARCH_ATTEMPTS, SEARCH_TIME),
    };
    let found = match end {
        End::Found(found) => Some(found),
        End::Failed(error) => return Err(error),
        End::Exhausted | End::OutOfTime => None,
    };
    let wrong = known.into_iter().chain(found).filter(|f| f.run.verdict == Verdict::WrongAnswer);
    let Some(start) = wrong.min_by_key(|failure| failure.trial.input.len()) else {
        return Ok(None);
    };
    let (best, _) = search.shrink(start, tried, SHRINK_TIME);
    Ok((best.trial.input.len() <= MAX_BYTES).then(|| context.describe(executor, &program, &best)))
}
