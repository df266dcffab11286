//! Builds a program, runs it on a case, and checks what it printed.

mod build;
mod capacity;
mod capture;
mod case;
mod checker;
mod cleaning;
mod command;
mod fault;
mod hints;
mod interaction;
mod java;
mod material;
mod parallel;
mod primer;
mod ruling;
mod staging;
mod tool;
mod toolchain;

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use crate::cache::{Cache, Key};
use crate::language::Languages;
use crate::model::{Error, Result};
use crate::runner::{RunError, Sandbox, WorkerHandle, interrupt};
pub use build::{Build, Executable};
pub use capture::Captured;
pub use case::{Judged, Trial};
pub use checker::Check;
pub use hints::hints;
pub use material::{Clean, Material};
pub use staging::{Staged, limits_for, with_included};
pub use tool::ToolRun;
pub use toolchain::Toolchain;

/// What all threads share. Each gets its own `Lane` to run things in.
pub struct Judge {
    pub sandbox: Sandbox,
    pub cache: Cache,
    /// Whether case results may come from the cache. Builds always may.
    pub reuses_results: bool,
    languages: Languages,
    /// As requested, or else counted when first needed.
    jobs: OnceLock<usize>,
    toolchains: Memo<String, Result<Arc<Toolchain>>>,
    toolchain_checks: Memo<String, Result<()>>,
    interpreters: Memo<String, Result<Key>>,
    tools: Memo<Key, Result<Arc<Executable>>>,
    primers: primer::Primers,
    /// Held shared by every run, and exclusively by one that must be alone.
    floor: RwLock<()>,
}

impl Judge {
    pub fn new(
        sandbox: Sandbox,
        cache: Cache,
        languages: Languages,
        jobs: Option<usize>,
        reuses_results: bool,
    ) -> Self {
        Self {
            sandbox,
            cache,
            reuses_results,
            languages,
            jobs: jobs.map_or_else(OnceLock::new, OnceLock::from),
            toolchains: Memo::default(),
            toolchain_checks: Memo::default(),
            interpreters: Memo::default(),
            tools: Memo::default(),
            primers: primer::Primers::default(),
            floor: RwLock::default(),
        }
    }

    /// Cheap: its worker starts with its first run.
    pub fn lane(&self) -> Lane<'_> {
        let (worker, second_worker) =
            (WorkerHandle::new(&self.sandbox), WorkerHandle::new(&self.sandbox));
        Lane { judge: self, worker, second_worker }
    }

    /// Finds a language's real tool, once.
    pub fn toolchain(&self, language: &str) -> Result<Arc<Toolchain>> {
        self.toolchains.get(language.into(), || {
            let row = self.languages.get(language);
            let row = row.ok_or_else(|| Error::input(format!("unknown language `{language}`")))?;
            // Ctrl-C reaches the tool that is being asked too, which then seems broken.
            let toolchain = Toolchain::resolve(row).map_err(|error| {
                if interrupt::is_requested() { Error::interrupted() } else { error }
            })?;
            toolchain
                .build_grants
                .iter()
                .try_for_each(|folder| self.sandbox.check_grant(folder))?;
            Ok(Arc::new(toolchain))
        })
    }
}

/// One thread's way to run programs.
pub struct Lane<'j> {
    pub judge: &'j Judge,
    worker: WorkerHandle<'j>,
    /// For a checker, or an interactor beside the program.
    second_worker: WorkerHandle<'j>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Company {
    Any,
    Alone,
}

impl Lane<'_> {
    /// Calls `work`, and once more if a worker died under it.
    fn attempt<T>(
        &mut self,
        company: Company,
        mut work: impl FnMut(&mut Self) -> Result<T, RunError>,
    ) -> Result<T> {
        let floor = &self.judge.floor;
        let _shared = (company == Company::Any).then(|| floor.read());
        let _exclusive = (company == Company::Alone).then(|| floor.write());
        let outcome = match work(self) {
            Err(RunError::WorkerLost(_)) => work(self),
            outcome => outcome,
        };
        outcome.map_err(|error| match error {
            RunError::WorkerLost(cause) => {
                Error::judge(format!("the sandbox failed twice: {cause}"))
            }
            RunError::Failed(error) => error,
        })
    }

    /// As `attempt`, and again alone if another run's flood of processes may have made it fail.
    fn attempt_uncrowded<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Result<T, RunError>,
        was_crowded: impl Fn(&T) -> bool,
    ) -> Result<T> {
        match self.attempt(Company::Any, &mut work)? {
            outcome if was_crowded(&outcome) => self.attempt(Company::Alone, work),
            outcome => Ok(outcome),
        }
    }
}

/// Values made once each, while threads that want other keys go on.
struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    fn slot(&self, key: K) -> Arc<OnceLock<V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone()
    }

    fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        self.slot(key).get_or_init(make).clone()
    }
}
