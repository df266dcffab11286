//! Time limits that a package derives from its accepted solutions.

use std::sync::Arc;
use std::time::Duration;

use super::{Coverage, grade};
use crate::judge::Judge;
use crate::model::{DerivedTimeLimit, Error, Event, Group, Listener, Result, Suite, Verdict};

/// The suite with its real time limit, which may take a run of its own solutions to find.
pub fn with_time_limit(
    judge: &Judge,
    suite: &Arc<Suite>,
    listener: Listener,
) -> Result<Arc<Suite>> {
    let Some(rule) = suite.derived_time_limit else { return Ok(suite.clone()) };
    let capped = Arc::new(Suite { derived_time_limit: None, ..Suite::clone(suite) });
    let only = |cases: &[usize]| match cases.len() == suite.cases.len() {
        true => capped.clone(),
        false => {
            let cases = cases.iter().map(|&index| suite.cases[index].clone()).collect();
            Arc::new(Suite { cases, scoring: Group::default(), ..Suite::clone(&capped) })
        }
    };
    let pacers = suite.solutions.iter().filter(|solution| !solution.timed_cases.is_empty());
    let pacers = pacers.map(|solution| solution.as_submission(&only(&solution.timed_cases)));
    let mut slowest_ms = None::<f64>;
    for result in grade(judge, &pacers.collect::<Vec<_>>(), Coverage::Everything, listener) {
        match result.verdict {
            Verdict::Skipped => return Err(Error::interrupted()),
            Verdict::JudgeError | Verdict::CompileError | Verdict::TimeLimit => {
                let (id, name, verdict) = (&suite.id, &result.path, result.verdict);
                listener(Event::Warning(&format!(
                    "suite {id}: {name} got {verdict}, so the time limit ignores it"
                )));
            }
            _ => {
                slowest_ms =
                    result.cases.iter().map(|case| case.cpu_ms).chain(slowest_ms).reduce(f64::max)
            }
        }
    }
    let slowest_ms = slowest_ms.ok_or_else(|| {
        Error::judge(format!(
            "suite {}: no accepted solution ran, so there is no time limit",
            suite.id
        ))
        .with_remedy("see `grader verify`, or pass --time-limit")
    })?;
    let mut timed = Suite::clone(&capped);
    timed.limits.time = derive(rule, slowest_ms);
    Ok(Arc::new(timed))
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
