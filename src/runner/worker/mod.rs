//! The worker process: sets the sandbox up once, then serves runs one at a time.

mod bpf;
mod calls;
mod descriptors;
mod filter;
mod identity;
mod keeper;
mod landlock;
mod own_status;
mod processes;
mod procfs;
mod root;
mod scratch;
mod settings;
mod step;
mod task_allowance;
mod transfer;
mod usage;
mod watchdog;

use std::ffi::CString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::process::{Resource, Rlimit};

use super::bundle::Bundle;
use super::inherited_limits::OPEN_FILES;
use super::wire::{Channel, Order, Reply, Request, SCRATCH_MOUNT, VisiblePaths};
use super::{Ending, Facts, Stop, sys};
use crate::model::SandboxLevel;
pub use identity::stays_root;
pub use keeper::{serve_if_asked, start_keeper};
pub use landlock::SCOPES_SIGNALS;
use procfs::FileIdentity;
use root::Root;
use scratch::Scratch;
pub use settings::WorkerSettings;
use step::Step;
use task_allowance::TaskAllowance;
pub use task_allowance::has_private_task_count;
use transfer::Transfer;
use watchdog::{Started, Watchdog};

struct Worker {
    landlock_abi: u32,
    root: Option<Root>,
    scratch: Scratch,
    /// The scratch folder as a program names it.
    working_folder: CString,
    /// What every program's environment starts from: the grader's own only without a sandbox.
    base_env: Vec<String>,
    view: VisiblePaths,
    ruleset: Option<OwnedFd>,
    /// How many runs have added their `own_status` files to the ruleset.
    ruleset_additions: u32,
    tasks: TaskAllowance,
    watchdog: Watchdog,
}

/// Serves until the grader hangs up. An error ends the worker, whose state is then in doubt.
fn serve(settings: &WorkerSettings, channel: &mut Channel) -> io::Result<()> {
    let mut worker = Worker::set_up(settings)?;
    let has_listener = worker.watchdog.has_listener();
    channel.send(&Reply::Ready { landlock_abi: worker.landlock_abi, has_listener }, &[])?;
    while let Some((order, descriptors)) = channel.receive() {
        // A stop may cross the reply that made it needless.
        let Order::Run(request) = order else { continue };
        let facts = worker.run(*request, descriptors, channel)?;
        channel.send(&Reply::Done(facts), &[])?;
        worker.scratch.empty().step("empty the scratch folder")?;
    }
    Ok(())
}

impl Worker {
    fn set_up(settings: &WorkerSettings) -> io::Result<Self> {
        let level = settings.level;
        let landlock_abi = landlock::usable_abi(level, settings.abi_cap)?;
        let tasks = TaskAllowance::new(settings).step("count processes")?;
        rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
        std::fs::create_dir(&settings.folder).step("make the scratch folder")?;
        identity::leave_root(settings)?;
        let root = if level == SandboxLevel::Namespaces {
            Some(Root::build(&settings.folder)?)
        } else {
            None
        };
        let (scratch, working_folder, proc) = match &root {
            Some(root) => (root.inside(SCRATCH_MOUNT), SCRATCH_MOUNT.into(), root.inside("/proc")),
            None => (settings.folder.clone(), settings.folder.clone(), "/proc".into()),
        };
        let scratch = Scratch::open(scratch, root.is_some()).step("open the scratch folder")?;
        set_standing_limits().step("set limits")?;
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))
            .step("adopt orphans")?;
        let signals_are_scoped = root.is_some() || landlock_abi >= landlock::SCOPES_SIGNALS;
        let listener = match level {
            SandboxLevel::None => None,
            _ => filter::install(filter::Isolation {
                signals_are_scoped,
                has_own_proc: root.is_some(),
            })
            .step("install the seccomp filter")?,
        };
        let inherited = std::env::vars_os()
            .filter_map(|(name, value)| Some(format!("{}={}", name.to_str()?, value.to_str()?)));
        let mut worker = Self {
            landlock_abi,
            root,
            scratch,
            working_folder: sys::c_path(&working_folder)?,
            base_env: if level == SandboxLevel::None {
                inherited.collect()
            } else {
                // There is no list of users in which a runtime could look the name up.
                vec!["USER=nobody".into(), "LOGNAME=nobody".into()]
            },
            view: VisiblePaths::default(),
            ruleset: None,
            ruleset_additions: 0,
            tasks,
            watchdog: Watchdog::new(proc, listener)?,
        };
        worker.rehearse()?;
        Ok(worker)
    }

    /// Takes every step of a start but the last, since a security module may refuse any of them.
    fn rehearse(&mut self) -> io::Result<()> {
        let ruleset = landlock::deny_all(self.landlock_abi).step("create a Landlock ruleset")?;
        let rehearsal = sys::Spawn {
            argv: &[],
            path: None,
            env: &[],
            streams: [self.scratch.as_fd(); 3],
            root: self.root.as_ref().map(Root::path),
            folder: &self.working_folder,
            ruleset: ruleset.as_ref().map(AsFd::as_fd),
            own_files: &[],
            limits: &[],
        };
        sys::spawn(&rehearsal).or_else(|(step, error)| Err(error).step(step))?;
        sys::reap(true).map(drop)
    }

    fn run(
        &mut self,
        mut request: Request,
        mut passed: Vec<OwnedFd>,
        channel: &mut Channel,
    ) -> io::Result<Facts> {
        if passed.len() != 3 + request.bundles + usize::from(!request.collect.is_empty()) {
            return Err(io::Error::other("descriptors were lost on the way to the worker"));
        }
        let mut bundles = passed.split_off(3).into_iter().map(|file| Bundle(file.into()));
        let supplied: Vec<_> = bundles.by_ref().take(request.bundles).collect();
        self.supply(&supplied, &mut request)?;
        self.show(request.view.take(), request.stdin_on_disk.then(|| passed[0].as_fd()))?;

        let floods_before = self.tasks.floods()?;
        let input = rustix::fs::fstat(&passed[0])?;
        let input = FileIdentity { device: input.st_dev, inode: input.st_ino };
        let time = Instant::now();
        let spawned = self.start(&request, &passed)?;
        drop(passed);
        let shows_own_status = self.shows_own_status(&request);
        self.ruleset_additions += u32::from(shows_own_status);
        let mut facts = match spawned {
            Ok(leader) => {
                let _pinned = shows_own_status.then(|| own_status::pin(leader));
                let started = Started { leader, time, input };
                self.watchdog.watch(
                    started,
                    &request.bounds,
                    channel,
                    &self.scratch,
                    &self.tasks,
                )?
            }
            Err(errno) => {
                sys::reap(true)?;
                let (ending, zero) = (Ending::NotStarted(errno), Duration::ZERO);
                Facts {
                    ending,
                    stopped: None,
                    cpu: zero,
                    wall: zero,
                    memory: 0,
                    data_memory: 0,
                    is_mostly_stack: false,
                    was_at_work: false,
                    crowded: false,
                }
            }
        };
        if facts.stopped.is_none() && self.scratch.exceeds(request.bounds.scratch, 0) {
            facts.stopped = Some(Stop::Scratch);
        }
        facts.crowded = facts.stopped != Some(Stop::Tasks)
            && !facts.succeeded()
            && self.tasks.was_crowded(floods_before)?;
        if let (Some(mut collected), None) = (bundles.next(), facts.stopped) {
            self.transfer(&request)
                .collect(&request.collect, &mut collected, request.bounds.scratch)
                .step("collect the run's files")?;
        }
        if request.stdin_on_disk || self.ruleset_additions >= own_status::RUNS_PER_RULESET {
            (self.ruleset, self.ruleset_additions) = (None, 0);
        }
        Ok(facts)
    }

    /// Not for a program that is its own executable: it starts so quickly that the cost would show.
    fn shows_own_status(&self, request: &Request) -> bool {
        let is_built =
            |folder| request.argv.first().is_some_and(|path| Path::new(path).starts_with(folder));
        self.root.is_none()
            && self.landlock_abi > 0
            && !self.view.program.as_ref().is_some_and(is_built)
    }

    /// Puts the request's files in the scratch folder, on top of the room that the program gets.
    fn supply(&mut self, supplied: &[Bundle], request: &mut Request) -> io::Result<()> {
        const STEP: u64 = 16 << 20;
        let bounds = &mut request.bounds;
        let size: u64 = supplied.iter().map(Bundle::size).sum::<io::Result<_>>()?;
        // Rounded up, which covers partly used pages and spares a remount for each new size.
        bounds.scratch += if size == 0 { 0 } else { (size + STEP).next_multiple_of(STEP) };
        self.scratch.resize(bounds.scratch).step("size the scratch folder")?;
        self.transfer(request).place(supplied).step("write to the scratch folder")
    }

    fn transfer(&self, &Request { is_project, .. }: &Request) -> Transfer<'_> {
        let relocates = is_project && self.root.is_none();
        Transfer { scratch: self.scratch.path(), is_project, relocates }
    }

    fn show(&mut self, view: Option<VisiblePaths>, input: Option<BorrowedFd>) -> io::Result<()> {
        let mut has_changed = view.is_some();
        if let Some(view) = view {
            self.view = view;
        }
        if let Some(root) = &mut self.root {
            has_changed |= root.restore_links().step("restore /tmp")?;
            if has_changed {
                root.show(&self.view)?;
            }
        }
        if has_changed {
            self.ruleset = None;
        }
        if self.landlock_abi > 0 && (self.ruleset.is_none() || input.is_some()) {
            let rules = landlock::LandlockRules {
                abi: self.landlock_abi,
                view: &self.view,
                root: self.root.as_ref(),
            };
            self.ruleset =
                Some(rules.build(self.scratch.as_fd(), input).step("write the Landlock rules")?);
        }
        Ok(())
    }

    /// The new process's id, or the errno with which the kernel refused the program.
    fn start(&mut self, request: &Request, streams: &[OwnedFd]) -> io::Result<Result<i32, i32>> {
        let name = |entry: &str| entry.split('=').next().map(str::to_owned);
        let is_kept = |entry: &&String| !request.env.iter().any(|set| name(set) == name(entry));
        let env = request.env.iter().chain(self.base_env.iter().filter(is_kept));
        let terminated = |text: &String| CString::new(text.as_str());
        let env = env.map(terminated).collect::<Result<Vec<_>, _>>()?;
        let mut argv = request.argv.iter().map(terminated).collect::<Result<Vec<_>, _>>()?;
        let name = request.name.as_ref().map(terminated).transpose()?;
        let path = name.map(|name| std::mem::replace(&mut argv[0], name));
        let bounds = &request.bounds;
        let limits = [
            (Resource::Stack, bounds.memory),
            (Resource::Fsize, bounds.scratch),
            // Only a backstop, for a program that outlives its watchdog.
            (Resource::Cpu, (bounds.cpu + bounds.extra_cpu).as_secs() + 2),
            (Resource::Nproc, self.tasks.limit(bounds.tasks)?),
        ];
        // Solutions often raise their own stack limit, which the memory bound makes harmless.
        let limits = limits.map(|(resource, soft)| {
            let hard = if resource == Resource::Stack { u64::MAX } else { soft };
            let ceiling = within_ceiling(resource, hard);
            (resource, [soft.min(ceiling), ceiling])
        });
        let plan = sys::Spawn {
            argv: &argv,
            path: path.as_deref(),
            env: &env,
            streams: [0, 1, 2].map(|index| streams[index].as_fd()),
            root: self.root.as_ref().map(Root::path),
            folder: &self.working_folder,
            ruleset: self.ruleset.as_ref().map(AsFd::as_fd),
            own_files: if self.shows_own_status(request) { &own_status::FILES } else { &[] },
            limits: &limits,
        };
        for _ in 0..1000 {
            match sys::spawn(&plan) {
                Ok(id) => return Ok(Ok(id)),
                // A process that the grader was starting held the new executable open for a moment.
                Err((_, error)) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                    sys::reap(true)?;
                    std::thread::sleep(Duration::from_millis(1));
                }
                Err((sys::EXECUTE, error)) => return Ok(Err(error.raw_os_error().unwrap_or(0))),
                Err((step, error)) => return Err(error).step(step),
            }
        }
        Err(io::ErrorKind::ExecutableFileBusy).step(sys::EXECUTE)
    }
}

fn within_ceiling(resource: Resource, limit: u64) -> u64 {
    limit.min(rustix::process::getrlimit(resource).maximum.unwrap_or(u64::MAX))
}

/// The limits that are the same for every run, which programs inherit.
fn set_standing_limits() -> io::Result<()> {
    let standing =
        [(Resource::Core, 0), (Resource::Nofile, OPEN_FILES), (Resource::Sigpending, 4096)];
    for (resource, limit) in standing {
        let limit = Some(within_ceiling(resource, limit));
        rustix::process::setrlimit(resource, Rlimit { current: limit, maximum: limit })?;
    }
    Ok(())
}
