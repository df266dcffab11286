//! Tries a coursework suite's reference on each case that somebody fails.
//!
//! Shell lines depend on the machine in more ways than can be listed: a tool, a library, the
//! sandbox level. What the reference cannot do here is not held against anyone.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use crate::build::{Builder, Staged};
use crate::exec::{Executor, Memo};
use crate::judge::{CaseRun, RunHistory, judge_case};
use crate::model::{CaseAction, Error, Limits, Result, Verdict};

#[derive(Default)]
pub struct ReferenceCheck {
    history: RunHistory,
    /// By case name.
    verdicts: Memo<String, Result<ReferenceResult>>,
    wrong: Mutex<BTreeSet<String>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReferenceResult {
    /// It passes, or cannot be tried.
    NoObjection,
    /// It runs, and gives another answer than the suite has.
    Disagrees,
}

impl ReferenceCheck {
    /// How the reference fares on the case of `run`. An error if it cannot run that here.
    pub fn try_case(
        &self,
        executor: &mut Executor,
        builder: &Builder,
        reference: &Arc<Staged>,
        run: CaseRun,
        limits: Limits,
    ) -> Result<ReferenceResult> {
        let case = &run.data.case;
        self.verdicts.get(case.name.clone(), || {
            let Ok(program) = builder.build_tool(executor, reference, "reference") else {
                return Ok(ReferenceResult::NoObjection);
            };
            let run = CaseRun::new(&program, run.data, run.check, limits, &self.history);
            let result = judge_case(executor, run)?.result;
            match (result.verdict, &case.action) {
                (Verdict::Accepted, _) => Ok(ReferenceResult::NoObjection),
                (Verdict::WrongAnswer, CaseAction::Program | CaseAction::Command { .. }) => {
                    self.wrong
                        .lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .insert(case.name.clone());
                    Ok(ReferenceResult::Disagrees)
                }
                (verdict, _) => {
                    let message =
                        result.detail.map(|detail| detail.message.clone()).unwrap_or_default();
                    let cause = format!("the reference gets {verdict} on this case too: {message}");
                    Err(Error::judge(cause).with_remedy("see `grader verify` on this machine"))
                }
            }
        })
    }

    /// A warning about the cases on which it gave a wrong answer.
    pub fn doubt(&self, suite: &str) -> Option<String> {
        let wrong =
            Vec::from_iter(self.wrong.lock().unwrap_or_else(PoisonError::into_inner).clone());
        let names = crate::text::listed(&wrong);
        (!wrong.is_empty()).then(|| {
            format!("suite {suite}: its own reference fails {names} here; see `grader verify`")
        })
    }
}
