//! What every job of one command shares.

use std::sync::Arc;

use super::tool::run_hello;
use crate::build::{Builder, Staged, memory_per_job};
use crate::cache::{Cache, Key};
use crate::exec::{Executor, ExecutorPool, Memo};
use crate::language::Languages;
use crate::model::{ByteSize, Result};
use crate::runner::Sandbox;

/// The means to build programs, run them and keep the results.
pub struct Judge {
    pub builder: Builder,
    pub pool: ExecutorPool,
    pub cache: Arc<Cache>,
    /// Whether case results may come from the cache. Builds always may.
    pub reuses_results: bool,
    /// By toolchain.
    language_checks: Memo<Key, Result<()>>,
}

impl Judge {
    pub fn new(
        sandbox: Sandbox,
        cache: Cache,
        languages: Languages,
        jobs: Option<usize>,
        reuses_results: bool,
    ) -> Self {
        let (sandbox, cache) = (Arc::new(sandbox), Arc::new(cache));
        let builder = Builder::new(languages, sandbox.clone(), cache.clone(), reuses_results);
        Self {
            builder,
            pool: ExecutorPool::new(sandbox, jobs),
            cache,
            reuses_results,
            language_checks: Memo::default(),
        }
    }

    pub fn sandbox(&self) -> &Sandbox {
        &self.pool.sandbox
    }

    /// An error if the program's language, as it is set up, cannot run its own hello-world program.
    pub fn check_language(&self, executor: &mut Executor, staged: &Staged) -> Result<()> {
        let toolchain = &staged.toolchain;
        if toolchain.language.hello.is_empty() {
            return Ok(());
        }
        self.language_checks.get(toolchain.identity, || {
            match self.builder.stored_or_new_hello(executor, toolchain)? {
                Ok(hello) => run_hello(executor, &hello),
                // The program did build, so its flags may need its suite's files.
                Err(_) => Ok(()),
            }
        })
    }

    /// How many threads can build programs, and run them under this memory limit, at once.
    pub fn jobs(&self, memory: ByteSize) -> usize {
        self.pool.jobs_that_fit(memory_per_job(memory))
    }
}
