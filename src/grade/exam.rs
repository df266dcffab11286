//! A suite in use: what all of its submissions share, each part made when first needed.

use std::sync::{Arc, OnceLock};

use super::with_time_limit;
use crate::cache::{Key, KeyBuilder};
use crate::judge::{Check, Judge, Lane, Material};
use crate::model::{Checker, Error, Listener, Origin, Result, Suite};

/// How much of each input is searched for trailing spaces.
const SEARCHED_BYTES: usize = 4096;

pub struct Exam {
    pub suite: Arc<Suite>,
    /// Why nothing can be judged on it.
    pub fault: Option<Error>,
    materials: Vec<OnceLock<Result<Material>>>,
    keys: Vec<OnceLock<Result<Key>>>,
    checker_key: OnceLock<Result<Option<Key>>>,
    check: OnceLock<Result<Check>>,
}

impl Exam {
    pub fn new(judge: &Judge, suite: &Arc<Suite>, listener: Listener) -> Self {
        let timed = with_time_limit(judge, suite, listener);
        Self {
            suite: timed.as_ref().unwrap_or(suite).clone(),
            fault: timed.err(),
            materials: suite.cases.iter().map(|_| OnceLock::new()).collect(),
            keys: suite.cases.iter().map(|_| OnceLock::new()).collect(),
            checker_key: OnceLock::new(),
            check: OnceLock::new(),
        }
    }

    pub fn material(&self, judge: &Judge, case: usize) -> Result<&Material> {
        let material = self.materials[case]
            .get_or_init(|| judge.material(&self.suite, &self.suite.cases[case]));
        material.as_ref().map_err(Error::clone)
    }

    pub fn key(&self, judge: &Judge, case: usize) -> Result<Key> {
        let checker = self.checker_key.get_or_init(|| match &self.suite.checker {
            Checker::Compare(_) => Ok(None),
            Checker::Program(checker) => {
                let mut key = KeyBuilder::new("checker");
                for program in checker.programs() {
                    key.key(&judge.stage(program)?.key);
                }
                Ok(Some(key.finish()))
            }
        });
        let make = || {
            Judge::case_key(
                &self.suite,
                &self.suite.cases[case],
                self.material(judge, case)?,
                checker.clone()?.as_ref(),
            )
        };
        self.keys[case].get_or_init(make).clone()
    }

    pub fn check(&self, lane: &mut Lane) -> Result<&Check> {
        self.check.get_or_init(|| lane.prepare_check(&self.suite)).as_ref().map_err(Error::clone)
    }

    /// Trailing spaces break many solutions that split on single spaces.
    pub fn warning(&self) -> Option<String> {
        if !self.suite.normalize || matches!(self.suite.origin, Origin::Embedded | Origin::Samples)
        {
            return None;
        }
        let mut spaced = self.suite.cases.iter().zip(&self.materials).filter(|(_, material)| {
            let start = material
                .get()
                .and_then(|loaded| Some(loaded.as_ref().ok()?.input.excerpt(SEARCHED_BYTES)));
            start.is_some_and(|start| {
                start.text.contains(" \n")
                    || (start.omitted_after == 0 && start.text.ends_with(' '))
            })
        });
        let (first, _) = spaced.next()?;
        let others = match spaced.count() {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        Some(format!(
            "suite {}: trailing spaces in the input of {}{others} may break correct programs",
            self.suite.id, first.name
        ))
    }
}
