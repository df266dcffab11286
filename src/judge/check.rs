//! How a suite's outputs are checked.

use std::sync::Arc;

use crate::build::{Builder, Executable, Staged};
use crate::cache::{Key, KeyBuilder};
use crate::exec::Executor;
use crate::model::{Checker, CheckerProgram, Comparison, Result};
use crate::suite::checker_settings;

/// A suite's checker with its programs read, so that its key and its build agree.
pub struct StagedCheck {
    pub key: Key,
    checker: Checker,
    /// In the order of `Checker::programs`.
    programs: Vec<Arc<Staged>>,
}

/// A suite's checker, ready to run.
pub enum Check {
    Compare(Comparison),
    Program(Box<BuiltChecker>),
}

pub struct BuiltChecker {
    pub settings: CheckerProgram,
    pub(super) executable: Arc<Executable>,
    /// Judges the result file of an interactor that accepted.
    pub(super) result_checker: Option<Arc<Executable>>,
}

impl StagedCheck {
    pub fn new(checker: &Checker, builder: &Builder) -> Result<Self> {
        let programs = checker.programs().map(|program| builder.stage(program));
        let programs = programs.collect::<Result<Vec<_>>>()?;
        let mut key = KeyBuilder::new("checker");
        key.text(&checker_settings(checker));
        for program in &programs {
            key.key(&program.key);
        }
        Ok(Self { key: key.finish(), checker: checker.clone(), programs })
    }

    pub fn build(&self, builder: &Builder, executor: &mut Executor) -> Result<Check> {
        let settings = match &self.checker {
            Checker::Compare(comparison) => return Ok(Check::Compare(*comparison)),
            Checker::Program(settings) => CheckerProgram::clone(settings),
        };
        let role = if settings.interactive { "interactor" } else { "checker" };
        let executable = builder.build_tool(executor, &self.programs[0], role)?;
        let last = self.programs.get(1).map(|last| builder.build_tool(executor, last, "checker"));
        let result_checker = last.transpose()?;
        Ok(Check::Program(Box::new(BuiltChecker { settings, executable, result_checker })))
    }

    pub fn is_unchanged(&self) -> bool {
        self.programs.iter().all(|program| program.is_unchanged())
    }
}
