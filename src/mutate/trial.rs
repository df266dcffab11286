//! Builds each mutant and runs it on the suite, until a case catches it.

use std::sync::{Arc, Mutex, PoisonError};

use super::mutants::{Mutant, with_patience};
use crate::build::{Build, Builder, Executable};
use crate::exec::Executor;
use crate::grade::PreparedSuite;
use crate::judge::{CaseRun, RunHistory, judge_case};
use crate::model::{Event, Listener, Result, Verdict};
use crate::runner::interrupt;

/// How many builds the warm-ups are told of. It is more than any of them needs to pay.
const ANNOUNCED_BUILDS: usize = 10;

pub enum MutantFate {
    NotTried,
    NotBuilt,
    Identical,
    Caught,
    Passes(Arc<Executable>),
}

struct MutantTrial<'a> {
    prepared: &'a PreparedSuite<'a>,
    builder: Builder,
    /// The cases, with the one that last caught a mutant first, and else the smallest.
    order: Mutex<Vec<usize>>,
}

pub fn try_all(
    prepared: &PreparedSuite,
    mutants: &[Mutant],
    threads: usize,
    listener: Listener,
) -> Result<Vec<MutantFate>> {
    let cases = &prepared.suite.cases;
    let mut order: Vec<usize> = (0..cases.len()).collect();
    order.sort_by_cached_key(|&case| cases[case].input.size().unwrap_or(0));
    let builder = prepared.judge.builder.without_cache();
    let same_original = mutants.chunk_by(|a, b| std::ptr::eq(a.original, b.original));
    let coming = same_original.flat_map(|same| same.iter().take(ANNOUNCED_BUILDS));
    builder.expect_builds(coming.map(|mutant| &*mutant.original.executable.staged));
    let trial = MutantTrial { prepared, builder, order: Mutex::new(order) };

    listener(Event::started("Trying mutants", mutants.len()));
    let fates = prepared.judge.pool.map(threads, mutants, |executor, mutant| {
        let fate = if interrupt::is_requested() {
            Ok(MutantFate::NotTried)
        } else {
            trial.run(executor, mutant)
        };
        listener(Event::Advanced(1));
        fate.or_else(
            |error| if error.is_interruption() { Ok(MutantFate::NotTried) } else { Err(error) },
        )
    });
    listener(Event::Finished);
    fates.into_iter().collect()
}

impl MutantTrial<'_> {
    fn run(&self, executor: &mut Executor, mutant: &Mutant) -> Result<MutantFate> {
        let (prepared, original) = (self.prepared, mutant.original);
        let Build::Ready(program) =
            self.builder.build(executor, &prepared.stage(&mutant.program())?)?
        else {
            return Ok(MutantFate::NotBuilt);
        };
        if program.binary_key().is_some_and(|key| Some(key) == original.executable.binary_key()) {
            return Ok(MutantFate::Identical);
        }
        let lock = || self.order.lock().unwrap_or_else(PoisonError::into_inner);
        let (order, history) = (lock().clone(), &RunHistory::default());
        for case in order {
            let (data, check, usual) =
                (prepared.case_data(case)?, prepared.check(executor)?, &original.results[case]);
            let limits = with_patience(
                prepared.case_limits(&data.case, &program.staged.language().id),
                usual.cpu_ms,
            );
            let result =
                judge_case(executor, CaseRun::new(&program, data, check, limits, history))?.result;
            if result.verdict != Verdict::Accepted || result.award != usual.award {
                let mut order = lock();
                order.retain(|&other| other != case);
                order.insert(0, case);
                return Ok(MutantFate::Caught);
            }
        }
        Ok(MutantFate::Passes(program))
    }
}
