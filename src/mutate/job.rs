//! `grader mutate`: from a suite to the wrong programs that it accepts.

use std::sync::Arc;
use std::time::Duration;

use globset::GlobMatcher;

use super::cover::fewest;
use super::mutants::{Mutant, Original, check_oracle, has_slips, is_wanted, originals};
use super::search::{MutantSearch, Suspect};
use super::trial::{MutantFate, try_all};
use crate::grade::prepare;
use crate::judge::Judge;
use crate::language::Languages;
use crate::model::{
    Error, ErrorKind, Event, Listener, MutantCounts, MutationReport, MutationResult, REPORT_FORMAT,
    Result, Suite, Tool,
};
use crate::reference::Random;
use crate::runner::interrupt;
use crate::stress::{CaseSaver, StressContext, TrialInput};
use crate::text;

/// The search's time for each program that passes the suite, unless a time is given.
const TIME_EACH: Duration = Duration::from_secs(1);
const LEAST_TIME: Duration = Duration::from_secs(10);

pub struct MutateOptions {
    /// For the whole search.
    pub time: Option<Duration>,
    pub attempts: u64,
    pub seed: u64,
    pub most_mutants: usize,
    pub solutions: Option<GlobMatcher>,
    pub save: bool,
}

/// The suite with an accepted solution as its reference, if it names none: the first that can be
/// mutated, and that `wanted` has if it has any.
pub fn with_oracle(
    suite: &Suite,
    wanted: Option<&GlobMatcher>,
    languages: &Languages,
) -> Arc<Suite> {
    let accepted = suite.solutions.iter().filter(|solution| solution.is_accepted());
    let accepted = accepted.min_by_key(|one| (!has_slips(one, languages), !is_wanted(one, wanted)));
    let reference =
        suite.reference.clone().or(accepted.map(|one| Tool::Program(one.program.clone())));
    Arc::new(Suite { reference, ..suite.clone() })
}

/// The report, and the kind of its error if it has one.
pub fn mutate(
    judge: &Judge,
    suite: &Arc<Suite>,
    options: &MutateOptions,
    listener: Listener,
) -> Result<(MutationReport, Option<ErrorKind>)> {
    let saver = options.save.then(|| CaseSaver::open(suite, "mutant")).transpose()?;
    let mut prepared = prepare(judge, suite, listener);
    prepared.fault.take().map_or(Ok(()), Err)?;
    let context = StressContext::new(&mut judge.pool.executor(), &prepared)?;
    check_oracle(&prepared, listener)?;
    let originals = originals(&prepared, options.solutions.as_ref(), listener)?;
    let threads =
        originals.iter().map(|one| context.threads(&one.executable.staged)).min().unwrap_or(1);

    let all: Vec<Mutant> = originals.iter().flat_map(Original::mutants).collect();
    let mut counts = MutantCounts { total: all.len(), ..MutantCounts::default() };
    let mut chosen =
        Random::new(options.seed).sample(all.into_iter().enumerate(), options.most_mutants);
    chosen.sort_by_key(|mutant| mutant.0);
    let mutants: Vec<Mutant> = chosen.into_iter().map(|mutant| mutant.1).collect();
    counts.not_tried = counts.total - mutants.len();
    let fates = try_all(&prepared, &mutants, threads, listener)?;
    let suspects = suspects(&originals, mutants.iter().zip(fates), &mut counts);

    let search = MutantSearch {
        context: &context,
        suspects: &suspects,
        seed: options.seed,
        threads,
        listener,
    };
    let time = options.time.unwrap_or((TIME_EACH * suspects.len() as u32).max(LEAST_TIME));
    let (records, mut error) = search.run(options.attempts, time);
    let unbroken = records.iter().filter(|record| record.failure.is_none());
    let mut tried: Vec<u64> = unbroken.map(|record| record.tried).collect();
    let failures: Vec<_> = suspects
        .iter()
        .zip(records)
        .filter_map(|(one, own)| Some((one, own.tried, own.failure?)))
        .collect();
    listener(Event::started("Shrinking", failures.len()));
    let confirmed =
        judge.pool.map(threads, &failures, |executor, (suspect, _, (attempt, failure))| {
            let confirmed = search.confirmed(executor, suspect, *attempt, failure);
            listener(Event::Advanced(1));
            confirmed
        });
    listener(Event::Finished);

    let (mut results, mut wrong) = (Vec::new(), Vec::new());
    for (&(suspect, own_tried, _), outcome) in failures.iter().zip(confirmed) {
        match outcome {
            Ok(Some((failure, found))) => {
                let (solution, change) = (suspect.original.name.clone(), suspect.change.clone());
                results.push(MutationResult { solution, change, found });
                wrong.push((suspect, failure.trial));
            }
            Ok(None) => tried.push(own_tried),
            Err(own) => error = error.or(Some(own)),
        }
    }
    counts.wrong = results.iter().filter(|result| result.change.is_some()).count();
    counts.unbroken -= counts.wrong;
    let mut saved = Vec::new();
    if let Some(saver) = saver.filter(|_| !interrupt::is_requested()) {
        error = error.or(save(&search, saver, &wrong, &mut saved).err());
    }
    let error = error.filter(|error| !error.is_interruption());
    let report = MutationReport {
        format: REPORT_FORMAT,
        complete: !interrupt::is_requested(),
        sandbox: judge.sandbox().level(),
        seed: options.seed,
        suite: suite.id.clone(),
        mutants: counts,
        tried: tried.into_iter().min().unwrap_or(0),
        results,
        saved,
        error: error.as_ref().map(|error| text::printable(error.to_string())),
    };
    Ok((report, error.map(|error: Error| error.kind)))
}

/// Each original, followed by its mutants that pass. The others are counted.
fn suspects<'m, 'o: 'm>(
    originals: &'o [Original],
    fates: impl Iterator<Item = (&'m Mutant<'o>, MutantFate)>,
    counts: &mut MutantCounts,
) -> Vec<Suspect<'o>> {
    let (mut suspects, mut fates) = (Vec::new(), fates.peekable());
    for original in originals {
        suspects.push(Suspect { original, change: None, executable: original.executable.clone() });
        while let Some((mutant, fate)) =
            fates.next_if(|(mutant, _)| std::ptr::eq(mutant.original, original))
        {
            *match fate {
                MutantFate::NotTried => &mut counts.not_tried,
                MutantFate::NotBuilt => &mut counts.not_built,
                MutantFate::Identical => &mut counts.identical,
                MutantFate::Caught => &mut counts.caught,
                MutantFate::Passes(executable) => {
                    suspects.push(Suspect { original, change: Some(mutant.change()), executable });
                    &mut counts.unbroken
                }
            } += 1;
        }
    }
    suspects
}

/// Adds the fewest of the inputs that catch all the programs, each of which comes with its own.
fn save(
    search: &MutantSearch,
    mut saver: CaseSaver,
    wrong: &[(&Suspect, TrialInput)],
    saved: &mut Vec<String>,
) -> Result<()> {
    let pool = &search.context.prepared.judge.pool;
    let mut inputs: Vec<&TrialInput> = wrong.iter().map(|one| &one.1).collect();
    inputs.sort_by_key(|trial| (trial.input.len(), trial.input.clone()));
    inputs.dedup_by_key(|trial| trial.input.clone());
    (search.listener)(Event::started("Choosing inputs", wrong.len()));
    let catchers = pool.map(search.threads, wrong, |executor, (suspect, own)| {
        let catches = |&index: &usize| {
            inputs[index].input == own.input
                || search
                    .failure_on(executor, suspect, inputs[index])
                    .is_ok_and(|failure| failure.is_some())
        };
        let catchers = (0..inputs.len()).filter(catches).collect();
        (search.listener)(Event::Advanced(1));
        catchers
    });
    (search.listener)(Event::Finished);
    let mut outcome = Ok(());
    for index in fewest(&catchers).into_iter().take_while(|_| !interrupt::is_requested()) {
        let added = saver.add(&mut pool.executor(), search.context, inputs[index]);
        outcome = outcome.and(added.map(|paths| saved.extend(paths)));
    }
    outcome
}
