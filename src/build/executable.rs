//! A built program, and how it is started.

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use super::command::BINARY;
use super::compiler::{BUILD_BOUNDS, Compilation, shell_launch};
use super::launchers::{self, LIMIT_VARIABLES};
use super::shell;
use super::staged::Staged;
use super::warm_ups::WarmUpFiles;
use crate::cache::Key;
use crate::exec::rerun::{Pace, RerunPolicy, RerunTime, STOP_FACTOR};
use crate::exec::{Executor, TemporaryFolder, storage_error};
use crate::language::ProgramForm;
use crate::model::{Blob, ByteSize, Limits, Result};
use crate::runner::bundle::Bundle;
use crate::runner::{Bounds, Launch, Sandbox, StderrHandling};
use crate::text;

/// How much a run may write to files.
pub const SCRATCH_BYTES: u64 = 64 << 20;
/// How many processes and threads it may have at once.
pub const MAX_TASKS: u32 = 256;

/// The most that one thread uses while it builds programs and runs them under this limit.
pub fn memory_per_job(limit: ByteSize) -> ByteSize {
    ByteSize((limit.0 + SCRATCH_BYTES).max(BUILD_BOUNDS.memory))
}

pub struct Executable {
    /// What it was built from, which may be a program's fallback.
    pub staged: Arc<Staged>,
    /// What the compiler said of its author's files.
    pub warnings: Option<String>,
    pub pace: Pace,
    /// The same program on a faster runtime, if it builds there.
    pub faster: Option<Arc<Executable>>,
    /// For the builds that its cases still need.
    pub(super) warm_up: Option<Arc<WarmUpFiles>>,
    products: Products,
    environment: Vec<String>,
}

/// Where a build's files are kept for its runs.
pub(super) enum Products {
    /// Read-only, beside each run's folder, with the path that a run sees.
    Shown(TemporaryFolder, String),
    /// Copied into each run's folder.
    Project(Arc<Bundle>),
}

impl Products {
    pub fn shown(folder: TemporaryFolder, sandbox: &Sandbox) -> Self {
        let shown_as = sandbox.program_path(folder.path());
        Self::Shown(folder, shown_as)
    }

    /// The products in a bundle's stream.
    pub fn load(files: impl Read, staged: &Staged, sandbox: &Sandbox) -> Result<Self> {
        if !staged.runs_in_project() {
            return Ok(Self::shown(TemporaryFolder::unpack(sandbox, files)?, sandbox));
        }
        let mut project = Bundle::from_stream(files).map_err(storage_error)?;
        if staged.language().form != ProgramForm::Project {
            launchers::add(&mut project, staged).map_err(storage_error)?;
        }
        Ok(Self::Project(Arc::new(project)))
    }
}

impl Executable {
    pub(super) fn new(staged: &Arc<Staged>, products: Products, warnings: Option<String>) -> Self {
        Self {
            environment: staged.toolchain.environment(),
            staged: staged.clone(),
            warnings,
            products,
            pace: Pace::default(),
            faster: None,
            warm_up: None,
        }
    }

    /// The built folder that each run gets a copy of.
    pub fn project(&self) -> Option<&Arc<Bundle>> {
        match &self.products {
            Products::Shown(..) => None,
            Products::Project(project) => Some(project),
        }
    }

    /// The policy for one of its runs, which `name` stands for in the log.
    pub fn rerun_policy(
        &self,
        executor: &Executor,
        name: &str,
        time_limit: Duration,
    ) -> RerunPolicy<'_> {
        RerunPolicy {
            name: format!("{}: {name}", self.staged.path.display()),
            time_limit,
            little_data: self.staged.language().little_data,
            has_neighbours: executor.has_neighbours,
            rerun_time: RerunTime::AtOnce,
            pace: &self.pace,
        }
    }

    /// Runs a shell line that builds on its project, which `files` now make up.
    pub fn build_further(
        &self,
        executor: &mut Executor,
        line: &str,
        files: &[&Bundle],
    ) -> Result<Compilation> {
        let mut compile = |warm_up: Option<&WarmUpFiles>| {
            let mut launch = shell_launch(&self.staged, line, files.to_vec());
            if let Some(files) = warm_up {
                files.add_to(&mut launch);
            }
            Compilation::run(executor, &self.staged.toolchain, launch)
        };
        let first = compile(self.warm_up.as_deref())?;
        let is_doubtful = self.warm_up.as_deref().is_some_and(WarmUpFiles::can_change_failures);
        if is_doubtful && !first.succeeded() { compile(None) } else { Ok(first) }
    }

    /// The shell line that starts it with these arguments, as its author would type it.
    pub fn command_line(&self, args: &[String]) -> String {
        let stated = self.staged.rules.as_ref().and_then(|rules| rules.run.clone());
        let start = stated.unwrap_or_else(|| launchers::default_line(&self.staged));
        format!("{} {}", start.trim_end(), text::shell::line(args)).trim_end().into()
    }

    pub fn launch(&self, args: &[String], limits: Limits) -> Launch<'_> {
        let Products::Shown(folder, shown_as) = &self.products else {
            return self.launch_line(&self.command_line(args), limits);
        };
        let values = limit_values(limits);
        let values: Vec<_> =
            LIMIT_VARIABLES.iter().zip(&values).map(|(names, value)| (names.0, &**value)).collect();
        // A usage message must not depend on where the program lies.
        let is_named = self.staged.rules.is_some() && self.staged.language().runs_its_binary();
        Launch {
            name: is_named.then(|| format!("./{}", launchers::names(&self.staged)[0])),
            program: Some(folder.path()),
            ..self.launch_of([&self.staged.run_command(shown_as, &values), args].concat(), limits)
        }
    }

    /// The launch of a shell line in a copy of its project.
    pub fn launch_line(&self, line: &str, limits: Limits) -> Launch<'_> {
        let mut launch =
            self.launch_of(shell::argv_of_case(line, self.staged.rules.as_deref()), limits);
        let variables = LIMIT_VARIABLES.iter().zip(limit_values(limits));
        launch.env.extend(variables.map(|((_, name), value)| format!("{name}={value}")));
        Launch {
            files: self.project().into_iter().map(Arc::as_ref).collect(),
            is_project: true,
            ..launch
        }
    }

    fn launch_of(&self, argv: Vec<String>, limits: Limits) -> Launch<'_> {
        Launch {
            argv,
            name: None,
            env: self.environment.clone(),
            grants: &self.staged.toolchain.run_grants,
            program: None,
            bounds: bounds_for(limits),
            files: Vec::new(),
            collect: Vec::new(),
            is_project: false,
            stderr: StderrHandling::End,
        }
    }

    /// `message` with the program's files named from its own folder.
    pub fn without_own_path(&self, message: &str) -> String {
        match &self.products {
            Products::Shown(_, shown_as) => message.replace(&format!("{shown_as}/"), ""),
            Products::Project(_) => message.into(),
        }
    }

    /// Equal for two builds that made the same binary. None in a language that makes none.
    pub fn binary_key(&self) -> Option<Key> {
        let Products::Shown(folder, _) = &self.products else { return None };
        Key::of_blob(&Blob::file(folder.path().join(BINARY))).ok()
    }

    /// The most memory that one part of its ELF file takes once it is loaded.
    pub fn largest_segment(&self) -> Option<u64> {
        let Products::Shown(folder, _) = &self.products else { return None };
        let names = [BINARY, &self.staged.start];
        let open = |name: &&str| std::fs::File::open(folder.path().join(name)).ok();
        let mut elf = Vec::new();
        names.iter().find_map(open)?.take(4096).read_to_end(&mut elf).ok()?;
        largest_segment(&elf)
    }
}

/// In the order of `LIMIT_VARIABLES`.
fn limit_values(limits: Limits) -> [String; 3] {
    let memory_mib = limits.memory.0 >> 20;
    // A runtime needs about 32 MiB beside its heap, and a JVM refuses a stack above 1 GiB.
    let heap_mib = memory_mib.saturating_sub(32).max(32);
    let stack_kib = ((limits.memory.0 >> 10) / 10 * 9).clamp(512, 1 << 20);
    [memory_mib, heap_mib, stack_kib].map(|n| n.to_string())
}

fn bounds_for(limits: Limits) -> Bounds {
    Bounds {
        cpu: limits.time.mul_f64(STOP_FACTOR),
        extra_cpu: Duration::ZERO,
        wall: limits.time * 2 + Duration::from_secs(1),
        memory: limits.memory.0,
        output: limits.output.0,
        scratch: SCRATCH_BYTES,
        tasks: MAX_TASKS,
        interval: Duration::from_millis(10),
    }
}

/// The largest `p_memsz` among a 64-bit ELF file's program headers.
fn largest_segment(elf: &[u8]) -> Option<u64> {
    let number =
        |bytes: &[u8], at: usize| Some(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let (table, count) = (number(elf.strip_prefix(b"\x7fELF")?, 28)?, *elf.get(56)?);
    elf.get(table as usize..)?
        .chunks_exact(56)
        .take(count.into())
        .filter_map(|header| number(header, 40))
        .max()
}
