//! Finds an input that one program fails on, and makes it as small as it can.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::context::{Contender, Failure, StressContext, TrialInput};
use super::race::{End, race};
use crate::exec::Executor;
use crate::model::{Event, Listener, Result, Shrinking};
use crate::runner::interrupt;

/// How many more inputs are generated in the hope of a smaller one, when none can be shrunk.
const FURTHER_ATTEMPTS: u64 = 200;

pub struct Search<'a, 'j> {
    pub context: &'a StressContext<'a>,
    pub program: Contender<'a>,
    pub executors: &'a mut [Executor<'j>],
    pub seed: u64,
    pub listener: Listener<'a>,
}

impl Search<'_, '_> {
    /// Tries up to `attempts` inputs, and returns how many it took.
    pub fn search(&mut self, attempts: u64, time: Duration) -> (u64, End<Failure>) {
        let Self { context, program, seed, listener, .. } = *self;
        let attempts = 0..attempts.min(context.inputs.count());
        race(self.executors, attempts, Instant::now() + time, |executor, attempt| {
            listener(Event::Advanced(1));
            let input = context.generate(executor, seed, attempt)?;
            context.challenge(executor, program, input)
        })
    }

    /// A failure with the same verdict on a simpler input. The search has made `tried` inputs.
    pub fn shrink(
        &mut self,
        mut best: Failure,
        tried: u64,
        time: Duration,
    ) -> (Failure, Shrinking) {
        let Self { context, program, listener, .. } = *self;
        let deadline = Instant::now() + time;
        let mut rejected = HashSet::<blake3::Hash>::new();
        // After a success the steps before it would mostly fail again, so they wait for the next pass.
        let mut position = 0;
        loop {
            let Some(candidates) = context.simpler(&best.trial.input, position) else {
                return (self.smallest_generated(best, tried, deadline), Shrinking::Generated);
            };
            let mut offered = Vec::new();
            let mut seen = HashSet::new();
            // Many steps in a row may give nothing new, and the race looks at the time only between inputs.
            let is_in_time = || Instant::now() < deadline && !interrupt::is_requested();
            let candidates = (position..).zip(candidates).take_while(|_| is_in_time());
            let candidates = candidates.filter_map(|(index, input)| Some((index, input?))).filter(
                |(_, input)| {
                    let digest = blake3::hash(input);
                    let is_new = !rejected.contains(&digest) && seen.insert(digest);
                    if is_new {
                        offered.push(digest);
                    }
                    is_new
                },
            );
            let (count, end) =
                race(self.executors, candidates, deadline, |executor, (index, input)| {
                    listener(Event::Advanced(1));
                    let attempt = TrialInput::like(
                        Some(&best.trial.case),
                        "a shrunk input".into(),
                        input.into(),
                    );
                    let failure = match context.objection(executor, &attempt)? {
                        Some(_) => None,
                        // A loose validator lets through what the reference or the checker cannot take.
                        None => unless_interrupted(context.challenge(executor, program, attempt))?,
                    };
                    Ok(failure.filter(|f| f.run.verdict == best.run.verdict).map(|f| (index, f)))
                });
            // Those that other threads took past the find do not count, so any number of threads agree.
            rejected.extend(&offered[..count as usize]);
            match end {
                End::Found(found) => (position, best) = found,
                End::Exhausted if !is_in_time() => return (best, Shrinking::Unfinished),
                End::Exhausted if position > 0 => position = 0,
                End::Exhausted => return (best, Shrinking::Minimal),
                End::OutOfTime | End::Failed(_) => return (best, Shrinking::Unfinished),
            }
            if Instant::now() >= deadline {
                return (best, Shrinking::Unfinished);
            }
        }
    }

    fn smallest_generated(
        &mut self,
        mut best: Failure,
        mut next: u64,
        deadline: Instant,
    ) -> Failure {
        let Self { context, program, seed, listener, .. } = *self;
        let last = (next + FURTHER_ATTEMPTS).min(context.inputs.count());
        loop {
            let (count, end) = race(self.executors, next..last, deadline, |executor, attempt| {
                listener(Event::Advanced(1));
                let attempt = context.generate(executor, seed, attempt)?;
                let is_smaller = attempt.input.len() < best.trial.input.len();
                let failure =
                    if is_smaller { context.challenge(executor, program, attempt)? } else { None };
                Ok(failure.filter(|failure| failure.run.verdict == best.run.verdict))
            });
            let End::Found(smaller) = end else { return best };
            (best, next) = (smaller, next + count);
        }
    }
}

fn unless_interrupted(outcome: Result<Option<Failure>>) -> Result<Option<Failure>> {
    outcome.or_else(|error| if error.is_interruption() { Err(error) } else { Ok(None) })
}
