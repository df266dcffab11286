//! Runs a compiler in the sandbox, and says why it failed.

use std::io::{self, Read};
use std::path::PathBuf;
use std::time::Duration;

use super::shell;
use super::staged::Staged;
use super::toolchain::Toolchain;
use crate::exec::{Concurrency, Executor, describe_ending, inherited_limit_note, storage_error};
use crate::model::{ByteSize, Error, Result, Seconds};
use crate::runner::bundle::Bundle;
use crate::runner::{Bounds, Ending, Facts, Launch, RunError, StderrHandling, Stdin, Stop};
use crate::text;

pub const BUILD_BOUNDS: Bounds = Bounds {
    cpu: Duration::from_secs(30),
    extra_cpu: Duration::ZERO,
    wall: Duration::from_secs(60),
    memory: 1 << 30,
    output: 256 << 10,
    scratch: 512 << 20,
    tasks: 256,
    interval: Duration::from_millis(40),
};
/// A shell line may run many compilers, and a build tool beside them.
const SHELL_BOUNDS: Bounds = Bounds {
    cpu: Duration::from_secs(120),
    wall: Duration::from_secs(240),
    memory: 2 << 30,
    output: 16 << 20,
    ..BUILD_BOUNDS
};
/// A warm-up is the grader's own source, and does the work of several builds.
pub const WARM_UP_BOUNDS: Bounds =
    Bounds { cpu: SHELL_BOUNDS.cpu, wall: SHELL_BOUNDS.wall, ..BUILD_BOUNDS };
const MESSAGE_BYTES: usize = 8 << 10;

/// A run of a compiler.
pub struct Compilation {
    facts: Facts,
    bounds: Bounds,
    is_shell: bool,
    /// All that it printed.
    pub said: String,
    /// What it left in its folder, unless it was stopped.
    pub files_left: Option<Bundle>,
    /// What holds the folders of runs.
    storage: PathBuf,
}

/// A failure that is the program's own.
#[derive(Clone)]
pub struct CompileFailure {
    pub message: String,
    /// False if it may end when the load does, or when something is installed.
    pub is_repeatable: bool,
}

/// The launch of a compile command in a folder that holds `sources`.
pub fn launch<'a>(toolchain: &'a Toolchain, argv: Vec<String>, sources: &'a Bundle) -> Launch<'a> {
    Launch {
        argv,
        name: None,
        env: toolchain.environment(),
        grants: &toolchain.build_grants,
        program: None,
        bounds: BUILD_BOUNDS,
        files: vec![sources],
        collect: vec![String::new()],
        is_project: false,
        stderr: StderrHandling::Merged,
    }
}

/// The launch of a shell line that builds, in a folder that holds `files`.
pub fn shell_launch<'a>(staged: &'a Staged, line: &str, files: Vec<&'a Bundle>) -> Launch<'a> {
    Launch {
        // Build tools are programs like any other, and read /dev/urandom.
        grants: &staged.toolchain.run_grants,
        bounds: SHELL_BOUNDS,
        is_project: true,
        files: files.clone(),
        ..launch(&staged.toolchain, shell::argv(line, staged.rules.as_deref()), files[0])
    }
}

impl Compilation {
    /// Runs a shell line on a built project.
    pub fn of_line(
        executor: &mut Executor,
        staged: &Staged,
        line: &str,
        files: Vec<&Bundle>,
    ) -> Result<Self> {
        Self::run(executor, &staged.toolchain, shell_launch(staged, line, files))
    }

    pub(super) fn run(
        executor: &mut Executor,
        toolchain: &Toolchain,
        mut launch: Launch,
    ) -> Result<Self> {
        let has_neighbours = executor.has_neighbours;
        let first = executor.attempt_undisturbed(
            |executor| Self::attempt(executor, &launch),
            |one| {
                one.was_disturbed() || (has_neighbours && one.facts.stopped == Some(Stop::CpuTime))
            },
        )?;
        if first.facts.stopped == Some(Stop::Memory)
            && let Some(memory) = toolchain.language.build_memory_alone
        {
            launch.bounds.memory = memory.0;
            return executor.attempt(Concurrency::Exclusive, |e| Self::attempt(e, &launch));
        }
        Ok(first)
    }

    fn attempt(executor: &mut Executor, launch: &Launch) -> Result<Self, RunError> {
        let mut run = executor.worker.start(launch, Stdin::copy_of(io::empty())?)?;
        let mut said = Vec::new();
        run.read_to_end(&mut said)?;
        let finished = run.finish()?;
        if !finished.facts.succeeded()
            && let Some(note) = inherited_limit_note(&finished, &said)
        {
            said.extend(format!("\n{note}\n").bytes());
        }
        Ok(Self {
            facts: finished.facts,
            bounds: launch.bounds,
            is_shell: launch.is_project,
            said: finished.without_scratch_path(&text::printable(text::without_colours(&said))),
            files_left: finished.collected,
            storage: executor.sandbox.storage().into(),
        })
    }

    pub fn succeeded(&self) -> bool {
        self.facts.succeeded()
    }

    /// Whether it passed one of its limits.
    pub(super) fn was_stopped(&self) -> bool {
        self.facts.stopped.is_some()
    }

    /// What it left in its folder, if it succeeded.
    pub(super) fn take_products(&mut self) -> Option<Bundle> {
        self.files_left.take().filter(|_| self.succeeded())
    }

    /// A compiler's first errors matter most, and a build tool ends with its own.
    fn message(&self) -> String {
        let (said, length) = (self.said.as_bytes(), self.said.len() as u64);
        if said.len() <= MESSAGE_BYTES {
            return self.said.clone();
        }
        let start = text::head_excerpt(said, length, MESSAGE_BYTES * 3 / 4).text;
        let end = text::tail_excerpt(said, length, MESSAGE_BYTES / 4).text;
        format!("{start}\n[some is left out]\n{end}")
    }

    /// Whether the compiler, or a program that it started, was killed or starved from outside.
    fn was_cut_short(&self) -> bool {
        // Each opens a line of the driver's own, so a quoted line of source does not pass for one.
        const SIGNS: [&str; 4] = [
            "fatal error: Killed signal terminated program",
            "fatal error: ld terminated with signal 9",
            "unable to execute command: Killed",
            "signal: killed",
        ];
        let is_sign = |line: &str| {
            line.split_once(": ").is_some_and(|(tool, rest)| {
                let rest = rest.strip_prefix("error: ").unwrap_or(rest);
                !tool.starts_with(' ')
                    && !tool.contains(':')
                    && SIGNS.iter().any(|sign| rest.starts_with(sign))
            })
        };
        let is_killed =
            self.facts.ending == Ending::Signaled(libc::SIGKILL) || self.said.lines().any(is_sign);
        !self.succeeded() && self.facts.stopped.is_none() && is_killed
    }

    fn was_disturbed(&self) -> bool {
        self.facts.may_be_spoilt()
            || self.facts.stopped == Some(Stop::WallTime)
            || self.was_cut_short()
    }

    /// Why it left no products. That is an error when the machine is to blame.
    pub fn failure(&self, staged: &Staged) -> Result<CompileFailure> {
        let toolchain = &staged.toolchain;
        let rules = staged.rules.as_ref();
        if let Some(error) =
            rules.and_then(|rules| shell::missing_tool(&self.said, rules, toolchain))
        {
            return Err(error);
        }
        if self.was_cut_short() {
            let cause = "something killed the compiler twice, perhaps for want of memory";
            return Err(Error::judge(cause));
        } else if self.facts.was_at_work {
            let (cpu, wall) = (Seconds(self.facts.cpu), Seconds(self.facts.wall));
            let error = Error::judge(format!("the build got only {cpu} of CPU time in {wall}"));
            return Err(error.with_remedy("grade when the machine is less busy"));
        }
        let (facts, message) = (&self.facts, &self.message());
        let subject = if self.is_shell { "the build" } else { "the compiler" };
        let Bounds { cpu, wall, scratch, .. } = self.bounds;
        let is_disk_full = message.contains("No space left on device")
            && rustix::fs::statvfs(&self.storage)
                .is_ok_and(|disk| disk.f_bavail * disk.f_frsize < scratch);
        if is_disk_full {
            return Err(storage_error(io::ErrorKind::StorageFull.into()));
        }
        let ending = describe_ending(facts.ending);
        let reason = match (facts.stopped, facts.ending) {
            (None, Ending::NotStarted(_)) => {
                return Err(Error::judge(format!(
                    "the {} compiler {ending}",
                    toolchain.language.id
                )));
            }
            (Some(Stop::CpuTime), _) => {
                format!("{subject} was stopped after {} of CPU time", Seconds(cpu))
            }
            (Some(Stop::WallTime), _) => {
                format!("{subject} was stopped after {}", Seconds(wall))
            }
            (Some(Stop::Memory), _) => {
                format!("{subject} was stopped at {} of memory", ByteSize(facts.memory))
            }
            (Some(Stop::Scratch), _) => {
                format!("{subject} wrote more than {}", ByteSize(scratch))
            }
            (Some(Stop::Tasks), _) => format!("{subject} started too many processes"),
            (Some(Stop::Unmeasurable), _) => format!("{subject} hid from the sandbox's watchdog"),
            _ if message.trim().is_empty() => format!("{subject} {ending}"),
            _ => String::new(),
        };
        let is_timeout = matches!(facts.stopped, Some(Stop::CpuTime | Stop::WallTime));
        Ok(CompileFailure {
            message: format!("{}\n{reason}", message.trim_end()).trim_matches('\n').into(),
            is_repeatable: !is_timeout && !facts.may_be_spoilt() && !lacks_a_library(message),
        })
    }
}

/// Whether a failure may end when something is installed, which no cache key would notice.
pub fn lacks_a_library(message: &str) -> bool {
    let signs = [
        "No such file or directory\n",
        "' file not found",
        "cannot find -l",
        " does not exist\n",
        "NoClassDefFoundError",
        "offline mode",
        ": not found\n",
        ": command not found",
        "ModuleNotFoundError",
        "Cannot find module",
        "error while loading shared libraries",
    ];
    signs.iter().any(|sign| message.contains(sign))
}
