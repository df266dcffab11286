//! Runs a compiler in the sandbox, and says why it failed.

use std::io::{self, Read};
use std::time::Duration;

use super::toolchain::Toolchain;
use crate::exec::{Concurrency, Executor, describe_ending, storage_error};
use crate::model::{ByteSize, Error, Result, Seconds};
use crate::runner::bundle::Bundle;
use crate::runner::{Bounds, Ending, Facts, Launch, RunError, Stdin, Stop};
use crate::text;

pub const BUILD_BOUNDS: Bounds = Bounds {
    cpu: Duration::from_secs(30),
    wall: Duration::from_secs(60),
    memory: 1 << 30,
    output: 256 << 10,
    scratch: 512 << 20,
    tasks: 256,
    interval: Duration::from_millis(40),
};
const MESSAGE_BYTES: usize = 8 << 10;

/// A run of a compiler.
pub struct Compilation {
    facts: Facts,
    message: String,
    /// What it left in its folder, if it succeeded.
    pub products: Option<Bundle>,
}

/// A failure that is the program's own.
pub struct CompileFailure {
    pub message: String,
    /// False if it may end when the load does, or when something is installed.
    pub is_repeatable: bool,
}

/// The launch of a compile command in a folder that holds `sources`.
pub fn launch<'a>(toolchain: &'a Toolchain, argv: Vec<String>, sources: &'a Bundle) -> Launch<'a> {
    Launch {
        argv,
        env: toolchain.environment(),
        grants: &toolchain.build_grants,
        program: None,
        bounds: BUILD_BOUNDS,
        files: vec![sources],
        collect: Some(""),
        merge_streams: true,
    }
}

impl Compilation {
    pub fn run(executor: &mut Executor, toolchain: &Toolchain, mut launch: Launch) -> Result<Self> {
        let first = executor.attempt_undisturbed(
            |executor| Self::attempt(executor, &launch),
            Self::was_disturbed,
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
        let excerpt = text::head_excerpt(&said, said.len() as u64, MESSAGE_BYTES);
        let ending = if excerpt.omitted_after > 0 { "\n[the rest is left out]" } else { "" };
        let products = finished.collected.filter(|_| finished.facts.succeeded());
        Ok(Self { facts: finished.facts, message: excerpt.text + ending, products })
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
        let is_killed = self.facts.ending == Ending::Signaled(libc::SIGKILL)
            || self.message.lines().any(is_sign);
        self.products.is_none() && self.facts.stopped.is_none() && is_killed
    }

    fn was_disturbed(&self) -> bool {
        self.facts.crowded || self.facts.stopped == Some(Stop::WallTime) || self.was_cut_short()
    }

    /// Why it left no products. That is an error when the machine is to blame.
    pub fn failure(&self, toolchain: &Toolchain) -> Result<CompileFailure> {
        if self.was_cut_short() {
            let cause = "something killed the compiler twice, perhaps for want of memory";
            return Err(Error::judge(cause));
        }
        let Self { facts, message, .. } = self;
        let Bounds { cpu, wall, scratch, .. } = BUILD_BOUNDS;
        let is_disk_full = message.contains("No space left on device")
            && rustix::fs::statvfs(std::env::temp_dir())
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
                format!("the compiler was stopped after {} of CPU time", Seconds(cpu))
            }
            (Some(Stop::WallTime), _) => {
                format!("the compiler was stopped after {}", Seconds(wall))
            }
            (Some(Stop::Memory), _) => {
                format!("the compiler was stopped at {} of memory", ByteSize(facts.memory))
            }
            (Some(Stop::Scratch), _) => {
                format!("the compiler wrote more than {}", ByteSize(scratch))
            }
            (Some(Stop::Tasks), _) => "the compiler started too many processes".into(),
            _ if message.trim().is_empty() => format!("the compiler {ending}"),
            _ => String::new(),
        };
        let is_timeout = matches!(facts.stopped, Some(Stop::CpuTime | Stop::WallTime));
        Ok(CompileFailure {
            message: format!("{}\n{reason}", message.trim_end()).trim_matches('\n').into(),
            is_repeatable: !is_timeout && !lacks_a_library(message),
        })
    }
}

/// Whether a failure may end when something is installed, which no cache key would notice.
pub fn lacks_a_library(message: &str) -> bool {
    let signs = [
        "No such file or directory\n",
        "' file not found",
        "ModuleNotFoundError",
        "Cannot find module",
        "error while loading shared libraries",
    ];
    signs.iter().any(|sign| message.contains(sign))
}
