//! What every job of one command shares.

use std::sync::Arc;

use crate::build::{Builder, memory_per_job};
use crate::cache::Cache;
use crate::exec::ExecutorPool;
use crate::language::Languages;
use crate::model::ByteSize;
use crate::runner::Sandbox;

/// The means to build programs, run them and keep the results.
pub struct Judge {
    pub builder: Builder,
    pub pool: ExecutorPool,
    pub cache: Arc<Cache>,
    /// Whether case results may come from the cache. Builds always may.
    pub reuses_results: bool,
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
        Self { builder, pool: ExecutorPool::new(sandbox, jobs), cache, reuses_results }
    }

    pub fn sandbox(&self) -> &Sandbox {
        &self.pool.sandbox
    }

    /// How many threads can build programs, and run them under this memory limit, at once.
    pub fn jobs(&self, memory: ByteSize) -> usize {
        self.pool.jobs_that_fit(memory_per_job(memory))
    }
}
