//! Takes a built project through the steps that come before a case.

use std::sync::Arc;

use super::history::{ProjectState, RunHistory, address};
use crate::build::Executable;
use crate::exec::rerun::Timed;
use crate::exec::{Executor, bundle_of, stdin_of};
use crate::model::{Case, Limits, Result, SetupStep, StepKind};
use crate::runner::bundle::Bundle;
use crate::runner::{Facts, Finished, Launch, Stop};

/// The project as `case`, which has these limits, finds it. Each step runs once for a program.
pub fn state_before(
    executor: &mut Executor,
    program: &Executable,
    history: &RunHistory,
    case: &Case,
    limits: Limits,
) -> Result<ProjectState> {
    let files = program.project().into_iter().cloned().collect();
    let mut state = ProjectState { files, failure: None, is_repeatable: true };
    let steps: Vec<_> =
        std::iter::successors(case.setup.as_ref(), |step| step.previous.as_ref()).collect();
    for step in steps.into_iter().rev() {
        state = history.setups.get(address(step), || {
            let mut state = ProjectState { failure: None, ..state };
            if !step.files.is_empty() {
                state.files.push(Arc::new(bundle_of(
                    step.files.iter().map(|file| (&*file.name, &file.content)),
                )?));
            }
            let has_timed_out = || {
                step.previous
                    .as_ref()
                    .is_some_and(|before| history.timeouts.get_if_ready(address(before)).is_some())
            };
            // A step that is stopped leaves the folder as it was.
            let left = match step.kind {
                _ if step.command.is_empty() => None,
                StepKind::Build => build(executor, program, step, &mut state)?,
                StepKind::Replay(_) if has_timed_out() => None,
                StepKind::Replay(own) => {
                    // Where a limit was put in place of the cases' own, it holds for all.
                    let time = own.filter(|_| case.time_limit.is_some()).unwrap_or(limits.time);
                    let finished =
                        replay(executor, program, step, &state, Limits { time, ..limits })?;
                    state.is_repeatable &= finished.facts.stopped != Some(Stop::WallTime);
                    finished.collected
                }
            };
            Ok(ProjectState {
                files: left.map_or(state.files, |left| vec![Arc::new(left)]),
                ..state
            })
        })?;
    }
    Ok(state)
}

fn build(
    executor: &mut Executor,
    program: &Executable,
    step: &SetupStep,
    state: &mut ProjectState,
) -> Result<Option<Bundle>> {
    let files: Vec<_> = state.files.iter().map(Arc::as_ref).collect();
    let build = program.build_further(executor, &step.command, &files)?;
    if !build.succeeded() {
        let failure = build.failure(&program.staged)?;
        state.is_repeatable &= failure.is_repeatable;
        state.failure = Some(failure.message.into());
    }
    Ok(build.files_left)
}

fn replay(
    executor: &mut Executor,
    program: &Executable,
    step: &SetupStep,
    state: &ProjectState,
    limits: Limits,
) -> Result<Finished> {
    let files = state.files.iter().map(Arc::as_ref).collect();
    let mut launch = Launch {
        files,
        collect: vec![String::new()],
        ..program.launch_line(&step.command, limits)
    };
    let policy = program.rerun_policy(executor, &step.command, limits.time);
    let settled = policy.settle(|concurrency, extra_cpu| {
        launch.bounds.extra_cpu = extra_cpu;
        executor.attempt(concurrency, |executor| {
            let stdin = stdin_of(&step.input, step.input.size()?, executor.sandbox)?;
            let finished = executor.worker.start(&launch, stdin)?.finish()?;
            Ok(Replayed { is_timeout: finished.facts.cpu > limits.time, finished })
        })
    })?;
    Ok(settled.run.finished)
}

struct Replayed {
    finished: Finished,
    is_timeout: bool,
}

impl Timed for Replayed {
    fn facts(&self) -> &Facts {
        &self.finished.facts
    }

    fn is_timeout(&self) -> bool {
        self.is_timeout
    }
}
