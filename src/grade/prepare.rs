//! Makes a suite final, which takes a run of its own solutions where its time limit is derived.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use super::batch::grade;
use super::case_queue::Coverage;
use super::prepared_suite::PreparedSuite;
use crate::judge::Judge;
use crate::model::{
    DerivedTimeLimit, Error, Event, Group, Listener, Result, Seconds, Submission, Suite, Verdict,
};

pub fn prepare<'j>(judge: &'j Judge, suite: &Arc<Suite>, listener: Listener) -> PreparedSuite<'j> {
    let Some(rule) = suite.derived_time_limit else { return prepare_without_answers(judge, suite) };
    let mut timed = Suite { derived_time_limit: None, ..Suite::clone(suite) };
    let slowest_ms = slowest_solution_ms(judge, suite, listener);
    if let Ok(slowest_ms) = slowest_ms {
        timed.limits.time = derive(rule, slowest_ms);
        let (id, limit) = (&suite.id, Seconds(timed.limits.time));
        log::debug!("suite {id}: the time limit is {limit}, as its solutions take {slowest_ms} ms");
    }
    let mut prepared = PreparedSuite::new(judge, Arc::new(timed), suite.limits);
    prepared.fault = slowest_ms.err();
    prepared
}

/// For making or checking the answers, before which no time limit can be derived from them.
pub fn prepare_without_answers<'j>(judge: &'j Judge, suite: &Arc<Suite>) -> PreparedSuite<'j> {
    PreparedSuite::new(judge, suite.clone(), suite.limits)
}

/// The suites of some submissions, each prepared once.
pub struct PreparedSuites<'j>(HashMap<usize, PreparedSuite<'j>>);

impl<'j> PreparedSuites<'j> {
    pub fn of(judge: &'j Judge, submissions: &[Submission], listener: Listener) -> Self {
        let mut prepared = HashMap::new();
        for Submission { suite, .. } in submissions {
            prepared.entry(address(suite)).or_insert_with(|| prepare(judge, suite, listener));
        }
        Self(prepared)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &PreparedSuite<'j>> {
        self.0.values()
    }

    /// The suite of one of those submissions.
    pub fn suite_of(&self, submission: &Submission) -> &PreparedSuite<'j> {
        &self.0[&address(&submission.suite)]
    }
}

fn address(suite: &Arc<Suite>) -> usize {
    Arc::as_ptr(suite).addr()
}

fn slowest_solution_ms(judge: &Judge, suite: &Arc<Suite>, listener: Listener) -> Result<f64> {
    let timed = || suite.solutions.iter().filter(|solution| !solution.timed_cases.is_empty());
    let mut parts = BTreeMap::new();
    for solution in timed() {
        let part = parts
            .entry(&solution.timed_cases)
            .or_insert_with_key(|cases| prepare_without_answers(judge, &with_only(cases, suite)));
        part.runs_alone = true;
    }
    let submissions: Vec<_> = timed().map(|one| Submission::of_solution(one, suite)).collect();
    let paired: Vec<_> = submissions.iter().zip(timed().map(|s| &parts[&s.timed_cases])).collect();
    let mut slowest_ms = None::<f64>;
    for result in grade(judge, &paired, Coverage::Everything, listener) {
        match result.verdict {
            Verdict::Skipped => return Err(Error::interrupted()),
            Verdict::JudgeError | Verdict::CompileError | Verdict::TimeLimit => {
                let (id, name, verdict) = (&suite.id, &result.path, result.verdict);
                let warning =
                    format!("suite {id}: {name} got {verdict}, so the time limit ignores it");
                listener(Event::Warning(&warning));
            }
            _ => {
                let times = result.cases.iter().map(|case| case.cpu_ms);
                slowest_ms = times.chain(slowest_ms).reduce(f64::max);
            }
        }
    }
    slowest_ms.ok_or_else(|| {
        let cause =
            format!("suite {}: no accepted solution ran, so there is no time limit", suite.id);
        Error::judge(cause).with_remedy("see `grader verify`, or pass --time-limit")
    })
}

/// The suite with these of its cases alone.
fn with_only(cases: &[usize], suite: &Arc<Suite>) -> Arc<Suite> {
    if cases.len() == suite.cases.len() {
        return suite.clone();
    }
    let cases = cases.iter().map(|&index| suite.cases[index].clone()).collect();
    Arc::new(Suite { cases, scoring: Group::default(), ..Suite::clone(suite) })
}

fn derive(rule: DerivedTimeLimit, slowest_ms: f64) -> Duration {
    let steps = (slowest_ms / 1000.0 * rule.multiplier / rule.resolution.as_secs_f64()).ceil();
    rule.resolution.mul_f64(steps.max(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_rounded_up_and_never_zero() {
        let rule = DerivedTimeLimit { multiplier: 5.0, resolution: Duration::from_secs(1) };
        assert_eq!([0.0, 200.0, 201.0].map(|slowest| derive(rule, slowest).as_secs()), [1, 1, 2]);
    }
}
