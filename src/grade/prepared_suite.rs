//! A suite in use: final in every setting, with what its runs share made when first needed.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::custom_grader;
use super::memory_tools::MemoryToolCheck;
use super::reference_check::ReferenceCheck;
use crate::build::Staged;
use crate::cache::{Key, KeyBuilder};
use crate::exec::{Executor, Memo};
use crate::judge::{CaseData, Check, CleanText, Judge, StagedCheck, head_of};
use crate::model::{
    Blob, ByteSize, Case, CaseResult, Dialect, Error, Limits, Origin, Program, Result, Suite, Tool,
};
use crate::program::{self, reference_with_supplied, with_supplied};
use crate::score::{self, Total};

/// How much of each input is searched for trailing spaces.
const SEARCHED_BYTES: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
enum ProgramRole {
    Solution,
    /// It need not be what the suite asks of others.
    Reference,
}

/// The one way to a suite's limits, cases, checker and supplied files, for every job.
pub struct PreparedSuite<'j> {
    pub judge: &'j Judge,
    /// With its real time limit, unless there is a `fault`.
    pub suite: Arc<Suite>,
    /// Why no time limit could be derived, so that nothing can be graded on it.
    pub fault: Option<Error>,
    /// Its runs are to be timed, so they take turns.
    pub(super) runs_alone: bool,
    /// As the suite states them. The time is only a cap where the real one is derived.
    stated_limits: Limits,
    data: Vec<OnceLock<Result<Box<CaseData>>>>,
    keys: Vec<OnceLock<Result<Key>>>,
    staged_check: OnceLock<Result<StagedCheck>>,
    check: OnceLock<Result<Check>>,
    /// None if there is no reference that can be staged here.
    staged_reference: OnceLock<Option<Arc<Staged>>>,
    /// What the custom grader printed, by its arguments and its input.
    rulings: Memo<(Vec<String>, String), Result<String>>,
    pub(super) reference_check: ReferenceCheck,
    pub(super) memory_tools: MemoryToolCheck,
}

impl<'j> PreparedSuite<'j> {
    pub(super) fn new(judge: &'j Judge, suite: Arc<Suite>, stated_limits: Limits) -> Self {
        Self {
            judge,
            fault: None,
            runs_alone: false,
            stated_limits,
            data: suite.cases.iter().map(|_| OnceLock::new()).collect(),
            keys: suite.cases.iter().map(|_| OnceLock::new()).collect(),
            staged_check: OnceLock::new(),
            check: OnceLock::new(),
            staged_reference: OnceLock::new(),
            rulings: Memo::default(),
            reference_check: ReferenceCheck::default(),
            memory_tools: MemoryToolCheck::default(),
            suite,
        }
    }

    /// The limits of a submission, with its language's allowance.
    pub fn limits(&self, language: &str) -> Limits {
        self.with_allowance(self.suite.limits, language)
    }

    /// The same on one case, which may have a time limit of its own.
    pub fn case_limits(&self, case: &Case, language: &str) -> Limits {
        let limits = self.suite.limits;
        self.with_allowance(
            Limits { time: case.time_limit.unwrap_or(limits.time), ..limits },
            language,
        )
    }

    /// A reference may be a plain, slow program, so it gets many times a submission's time.
    pub fn reference_limits(&self, case: Option<&Case>) -> Limits {
        const TIME_FACTOR: u32 = 10;
        let own = match &self.suite.reference {
            Some(Tool::Program(program)) => self.stated_limits(&program.language),
            _ => self.suite.limits,
        };
        Limits {
            time: (own.time.max(case.and_then(|case| case.time_limit).unwrap_or_default())
                * TIME_FACTOR)
                .max(Duration::from_secs(2)),
            memory: own.memory.max(ByteSize::mib(1024)),
            // An answer past this limit is one that no submission could print.
            output: own.output,
        }
    }

    /// The limits before any time limit is derived, so that they do not depend on the answers.
    pub fn stated_limits(&self, language: &str) -> Limits {
        self.with_allowance(self.stated_limits, language)
    }

    fn with_allowance(&self, limits: Limits, language: &str) -> Limits {
        self.suite.allowances.get(language).map_or(limits, |allowance| allowance.apply(limits))
    }

    /// A solution with the files that the suite supplies, ready to build.
    pub fn stage(&self, program: &Program) -> Result<Arc<Staged>> {
        let mut staged = self.stage_as(program, ProgramRole::Solution)?;
        let is_contest = matches!(self.dialect_of(program), Dialect::Contest | Dialect::Cms);
        let is_installed = |id: &&str| is_contest && self.judge.builder.toolchain(id).is_ok();
        if let Some(id) = staged.language().faster_twin.filter(is_installed) {
            let twin = program.clone().with(&|one| one.language = id.into());
            let faster = self.stage_as(&twin, ProgramRole::Solution)?;
            // The suite's `languages` may have turned it back.
            if let Some(own) = Arc::get_mut(&mut staged).filter(|_| faster.language().id == id) {
                own.prefer(faster);
            }
        }
        Ok(staged)
    }

    fn dialect_of(&self, program: &Program) -> Dialect {
        match &program.dialect {
            stated @ Dialect::Stated(_) => stated.clone(),
            _ => self.suite.dialect.clone(),
        }
    }

    pub fn stage_reference(&self, program: &Program) -> Result<Arc<Staged>> {
        self.stage_as(program, ProgramRole::Reference)
    }

    /// The reference of a coursework suite, which shows whether a failure is the machine's.
    pub(super) fn control(&self) -> Option<&Arc<Staged>> {
        let stage = || match (&self.suite.submission, &self.suite.reference) {
            (Some(_), Some(Tool::Program(program))) => self.stage_reference(program).ok(),
            _ => None,
        };
        self.staged_reference.get_or_init(stage).as_ref()
    }

    fn stage_as(&self, program: &Program, role: ProgramRole) -> Result<Arc<Staged>> {
        let join = match role {
            ProgramRole::Solution => with_supplied,
            ProgramRole::Reference => reference_with_supplied,
        };
        let (builder, dialect) = (&self.judge.builder, self.dialect_of(program));
        let program = &program.clone().with(&|one| one.dialect = dialect.clone());
        let language = builder.languages.require(&program.language)?;
        let included =
            language.names().chain(["default"]).find_map(|name| self.suite.included.get(name));
        let included = included.map_or(&[][..], Vec::as_slice);
        let Some(rules) = &self.suite.submission else {
            return builder.stage(&join(program, included, language));
        };
        let language = program::allowed_twin(language, rules, &builder.languages);
        let program = &program::without_outputs(program, rules);
        let mut joined = if rules.has_own_build() {
            program::with_provided(program, rules, &builder.languages)
        } else {
            join(program, &[included, &rules.provided].concat(), language)
        };
        joined.language.clone_from(&language.id);
        if role == ProgramRole::Reference {
            return builder.stage_for_suite(&joined, rules, None);
        }
        joined.refusal = program::language_refusal(language, rules).or(joined.refusal);
        joined.fallback = joined.fallback.filter(|_| joined.refusal.is_none());
        builder.stage_for_suite(&joined, rules, self.control())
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

    /// The verdict and the score for these results, of which there is one for each case.
    pub fn total(&self, results: &[CaseResult]) -> Total {
        // It starts no process unless a custom grader has to run.
        let mut executor = self.judge.pool.executor();
        score::total(&self.suite, results, &mut |args, input| {
            let ask =
                || custom_grader::ask(&self.judge.builder, &mut executor, &self.suite, args, input);
            self.rulings.get((args.to_vec(), input.into()), ask)
        })
    }

    /// Why its grades may be wrong, from what its reference did in this run.
    pub(super) fn doubt(&self) -> Option<String> {
        self.reference_check.doubt(&self.suite.id)
    }

    /// A warning about the inputs that were used, since trailing spaces break many solutions.
    pub(super) fn trailing_spaces(&self) -> Option<String> {
        if !self.suite.normalize
            || self.suite.submission.is_some()
            || self.suite.samples_only
            || self.suite.origin == Origin::Embedded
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
