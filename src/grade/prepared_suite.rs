//! A suite in use: final in every setting, with what its runs share made when first needed.

use std::sync::{Arc, OnceLock};

use crate::build::Staged;
use crate::cache::{Key, KeyBuilder};
use crate::exec::Executor;
use crate::judge::{CaseData, Check, CleanText, Judge, StagedCheck, head_of};
use crate::language::Language;
use crate::model::{Blob, Case, Error, Limits, NamedFile, Origin, Program, Result, Suite};
use crate::program::{reference_with_supplied, with_supplied};

/// How much of each input is searched for trailing spaces.
const SEARCHED_BYTES: usize = 4096;

/// The one way to a suite's limits, cases, checker and supplied files, for every job.
pub struct PreparedSuite<'j> {
    pub judge: &'j Judge,
    /// With its real time limit, unless there is a `fault`.
    pub suite: Arc<Suite>,
    /// Why no time limit could be derived, so that nothing can be graded on it.
    pub fault: Option<Error>,
    /// As the suite states them. The time is only a cap where the real one is derived.
    stated_limits: Limits,
    data: Vec<OnceLock<Result<Box<CaseData>>>>,
    keys: Vec<OnceLock<Result<Key>>>,
    staged_check: OnceLock<Result<StagedCheck>>,
    check: OnceLock<Result<Check>>,
}

impl<'j> PreparedSuite<'j> {
    pub(super) fn new(judge: &'j Judge, suite: Arc<Suite>, stated_limits: Limits) -> Self {
        Self {
            judge,
            fault: None,
            stated_limits,
            data: suite.cases.iter().map(|_| OnceLock::new()).collect(),
            keys: suite.cases.iter().map(|_| OnceLock::new()).collect(),
            staged_check: OnceLock::new(),
            check: OnceLock::new(),
            suite,
        }
    }

    /// The limits of a submission, with its language's allowance.
    pub fn limits(&self, language: &str) -> Limits {
        self.with_allowance(self.suite.limits, language)
    }

    /// The same before any time limit is derived, so that they do not depend on the answers.
    pub fn stated_limits(&self, language: &str) -> Limits {
        self.with_allowance(self.stated_limits, language)
    }

    fn with_allowance(&self, limits: Limits, language: &str) -> Limits {
        self.suite.allowances.get(language).map_or(limits, |allowance| allowance.apply(limits))
    }

    /// A solution with the files that the suite supplies, ready to build.
    pub fn stage(&self, program: &Program) -> Result<Arc<Staged>> {
        self.stage_with(program, with_supplied)
    }

    pub fn stage_reference(&self, program: &Program) -> Result<Arc<Staged>> {
        self.stage_with(program, reference_with_supplied)
    }

    fn stage_with(
        &self,
        program: &Program,
        join: fn(&Program, &[NamedFile], &Language) -> Program,
    ) -> Result<Arc<Staged>> {
        let builder = &self.judge.builder;
        let language = &builder.toolchain(&program.language)?.language;
        match language.names().chain(["default"]).find_map(|name| self.suite.included.get(name)) {
            Some(supplied) => builder.stage(&join(program, supplied, language)),
            None => builder.stage(program),
        }
    }

    /// Any text as the suite's programs get it.
    pub fn clean(&self, content: &Blob) -> Result<CleanText> {
        CleanText::of(content, self.suite.normalize, self.judge.sandbox())
    }

    /// Any case, made ready to run as one of the suite's is.
    pub fn load(&self, case: &Case) -> Result<CaseData> {
        CaseData::load(case, self.suite.normalize, self.judge.sandbox())
    }

    pub fn case_data(&self, case: usize) -> Result<&CaseData> {
        let data = self.data[case].get_or_init(|| self.load(&self.suite.cases[case]).map(Box::new));
        data.as_deref().map_err(Error::clone)
    }

    /// Equal for cases on which a program must fare the same.
    pub(super) fn case_key(&self, case: usize) -> Result<Key> {
        let make = || {
            let (case, checker) = (self.case_data(case)?.key()?, self.staged_check()?.key);
            Ok(KeyBuilder::new("case").key(&case).key(&checker).finish())
        };
        self.keys[case].get_or_init(make).clone()
    }

    /// Whether the files behind `case_key` are still as they were when they were first read.
    pub(super) fn is_unchanged(&self, case: usize) -> bool {
        self.case_data(case).is_ok_and(CaseData::is_unchanged)
            && self.staged_check().is_ok_and(StagedCheck::is_unchanged)
    }

    fn staged_check(&self) -> Result<&StagedCheck> {
        let stage = || StagedCheck::new(&self.suite.checker, &self.judge.builder);
        self.staged_check.get_or_init(stage).as_ref().map_err(Error::clone)
    }

    pub fn check(&self, executor: &mut Executor) -> Result<&Check> {
        let build = || self.staged_check()?.build(&self.judge.builder, executor);
        self.check.get_or_init(build).as_ref().map_err(Error::clone)
    }

    /// A warning about the inputs that were used, since trailing spaces break many solutions.
    pub(super) fn trailing_spaces(&self) -> Option<String> {
        if !self.suite.normalize || matches!(self.suite.origin, Origin::Embedded | Origin::Samples)
        {
            return None;
        }
        let loaded = self.data.iter().filter_map(|data| data.get()?.as_ref().ok());
        let mut spaced = loaded.filter(|data| {
            let start = head_of(&data.case.input, SEARCHED_BYTES);
            start.text.contains(" \n") || (start.omitted_after == 0 && start.text.ends_with(' '))
        });
        let first = &spaced.next()?.case.name;
        let others = match spaced.count() {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        Some(format!(
            "suite {}: trailing spaces in the input of {first}{others} may break correct programs",
            self.suite.id
        ))
    }
}
