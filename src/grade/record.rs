//! One program's case results, stored together: a file for each would cost more than a tiny run.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::cache::{Cache, Key, KeyBuilder};
use crate::model::{Award, Case, CaseResult, Leniency, Limits, Verdict};

/// Past this many, results of cases that the suite no longer has are dropped.
const MAX_STALE: usize = 2000;

#[derive(Serialize, Deserialize)]
struct StoredCase {
    verdict: Verdict,
    cpu_ms: f64,
    wall_ms: f64,
    memory_kib: u64,
    borderline: bool,
    award: Option<Award>,
    allowances: Vec<Leniency>,
    output_digest: Option<String>,
    /// As JSON, since the compact format cannot leave fields out.
    detail: Option<String>,
}

pub struct Record {
    key: Key,
    /// Each with whether this run has used it.
    cases: HashMap<Key, (StoredCase, bool)>,
    /// The compiler's, which a program whose results are all known is not built to get.
    pub warnings: Option<String>,
    is_changed: bool,
}

impl Record {
    pub fn load(cache: &Cache, program: &Key, limits: Limits) -> Self {
        let mut key = KeyBuilder::new("results");
        key.key(program)
            .number(limits.time.as_nanos() as u64)
            .number(limits.memory.0)
            .number(limits.output.0);
        let key = key.finish();
        let stored = cache.get(&key).and_then(|bytes| postcard::from_bytes(&bytes).ok());
        let (cases, warnings): (Vec<(Key, StoredCase)>, _) = stored.unwrap_or_default();
        let cases = cases.into_iter().map(|(case, stored)| (case, (stored, false))).collect();
        Self { key, cases, warnings, is_changed: false }
    }

    pub fn is_empty(&self) -> bool {
        self.cases.is_empty()
    }

    pub fn has_finished_run(&self) -> bool {
        self.cases.values().any(|(stored, _)| stored.verdict != Verdict::TimeLimit)
    }

    pub fn recall(&mut self, key: &Key, case: &Case) -> Option<CaseResult> {
        let (stored, is_used) = self.cases.get_mut(key)?;
        *is_used = true;
        let detail = stored.detail.as_deref().map(serde_json::from_str).transpose().ok()?;
        Some(CaseResult {
            cpu_ms: stored.cpu_ms,
            wall_ms: stored.wall_ms,
            memory_kib: stored.memory_kib,
            borderline: stored.borderline,
            award: stored.award,
            allowances: stored.allowances.clone(),
            output_digest: stored.output_digest.clone(),
            detail: detail.map(Arc::new),
            ..CaseResult::unmeasured(case.name.clone(), case.sample, stored.verdict)
        })
    }

    pub fn remember(&mut self, key: Key, result: &CaseResult) {
        let &CaseResult { verdict, cpu_ms, wall_ms, memory_kib, borderline, award, .. } = result;
        let detail = result.detail.as_ref().and_then(|detail| serde_json::to_string(detail).ok());
        let output_digest = result.output_digest.clone();
        let stored = StoredCase {
            verdict,
            cpu_ms,
            wall_ms,
            memory_kib,
            borderline,
            award,
            allowances: result.allowances.clone(),
            output_digest,
            detail,
        };
        self.cases.insert(key, (stored, true));
        self.is_changed = true;
    }

    pub fn save(&mut self, cache: &Cache) {
        if !std::mem::take(&mut self.is_changed) {
            return;
        }
        let keeps_stale = self.cases.values().filter(|(_, is_used)| !is_used).count() <= MAX_STALE;
        let kept = self.cases.iter().filter(|(_, (_, is_used))| keeps_stale || *is_used);
        let kept: Vec<_> = kept.map(|(key, (stored, _))| (key, stored)).collect();
        if let Ok(bytes) = postcard::to_stdvec(&(kept, &self.warnings)) {
            cache.put(&self.key, &bytes);
        }
    }
}
