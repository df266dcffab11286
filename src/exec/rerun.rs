//! Which runs are repeated alone, so that verdicts do not depend on what ran beside them.
//!
//! Neighbours inflate CPU time through shared cores and caches. So a run beside others goes on past
//! its limit, to a margin. One that has little data and is stopped there has timed out, which is
//! how endless loops end. No margin covers a run whose data others can push out of the shared
//! cache, so that is repeated, as is any that ends between the limit and the margin.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::gate::Concurrency;
use crate::model::{ByteSize, Result};
use crate::runner::{Facts, Stop};

/// A run alone is stopped at this many times its CPU limit, so that a near miss finishes.
pub const STOP_FACTOR: f64 = 1.15;
/// The same beside other runs.
pub const MARGIN: f64 = 3.0;
/// The same for a program that only ever loops, on which two jobs would else be slower than one.
pub const LOOPING_MARGIN: f64 = 1.75;
/// From this share of its limit on, a run is flagged.
const NEAR_LIMIT: f64 = 0.85;

/// What the policy needs to know of one try.
pub trait Timed {
    fn facts(&self) -> &Facts;

    /// Whether it would be judged as out of time.
    fn is_timeout(&self) -> bool;
}

/// When a timeout that load may have caused is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RerunTime {
    AtOnce,
    /// The caller asks again with `Now`, when that holds up less other work.
    Later,
    /// This is that second call.
    Now,
}

/// What a program's runs have shown so far.
#[derive(Default)]
pub struct Pace {
    has_looped: AtomicBool,
    has_finished: AtomicBool,
}

impl Pace {
    /// Notes a run that ended by itself, or may have.
    pub fn note_finish(&self) {
        self.has_finished.store(true, Ordering::Relaxed);
    }

    fn only_loops(&self) -> bool {
        self.has_looped.load(Ordering::Relaxed) && !self.has_finished.load(Ordering::Relaxed)
    }
}

/// The policy for the runs of one program.
pub struct RerunPolicy<'a> {
    /// Names the run in the log.
    pub name: String,
    pub time_limit: Duration,
    /// Up to this much data, load cannot push a run past the margin.
    pub little_data: ByteSize,
    pub has_neighbours: bool,
    pub rerun_time: RerunTime,
    pub pace: &'a Pace,
}

/// The try that counts.
pub struct Settled<T> {
    pub run: T,
    /// Load on the machine could have decided it.
    pub is_borderline: bool,
    /// It counts only until its rerun, which was left for later.
    pub awaits_rerun: bool,
}

impl RerunPolicy<'_> {
    /// Calls `attempt` beside the other runs, and once more alone if they may have mattered. Its
    /// second argument is how far the run may go on past where it would be stopped alone.
    pub fn settle<T: Timed>(
        &self,
        mut attempt: impl FnMut(Concurrency, Duration) -> Result<T>,
    ) -> Result<Settled<T>> {
        if self.rerun_time == RerunTime::Now {
            return self.rerun(attempt, true);
        }
        let margin = self.margin();
        let first = attempt(Concurrency::Shared, self.extra_cpu(margin))?;
        if first.facts().stopped.is_none() {
            self.pace.note_finish();
        }
        let (facts, has_doubtful_time) = (first.facts(), self.is_doubtful(&first, margin));
        let reason = if facts.may_be_spoilt() {
            "another process may have starved or killed it"
        } else if !has_doubtful_time {
            return Ok(self.settled(first, false));
        } else if self.rerun_time == RerunTime::Later && self.has_neighbours {
            log::debug!("{}: to be run again alone, because load may have slowed it", self.name);
            return Ok(Settled { run: first, is_borderline: true, awaits_rerun: true });
        } else {
            "load may have slowed it"
        };
        log::debug!("{}: run again alone, because {reason}", self.name);
        self.rerun(attempt, has_doubtful_time)
    }

    fn rerun<T: Timed>(
        &self,
        mut attempt: impl FnMut(Concurrency, Duration) -> Result<T>,
        had_doubtful_time: bool,
    ) -> Result<Settled<T>> {
        // Whether it loops, or is only slow, decides how far its later timeouts are believed.
        if had_doubtful_time
            && self.has_neighbours
            && !self.pace.has_finished.load(Ordering::Relaxed)
        {
            let long = attempt(Concurrency::Exclusive, self.extra_cpu(LOOPING_MARGIN))?;
            let Facts { stopped, cpu, .. } = *long.facts();
            if stopped == Some(Stop::CpuTime) || cpu <= self.time_limit {
                return Ok(self.settled(long, true));
            }
            self.pace.note_finish();
        }
        Ok(self.settled(attempt(Concurrency::Exclusive, Duration::ZERO)?, had_doubtful_time))
    }

    fn extra_cpu(&self, margin: f64) -> Duration {
        self.time_limit.mul_f64(margin - STOP_FACTOR)
    }

    fn margin(&self) -> f64 {
        match (self.has_neighbours, self.pace.only_loops()) {
            (false, _) => STOP_FACTOR,
            (true, false) => MARGIN,
            (true, true) => LOOPING_MARGIN,
        }
    }

    /// Whether it may end otherwise with the machine to itself.
    fn is_doubtful(&self, run: &impl Timed, margin: f64) -> bool {
        let facts = run.facts();
        match facts.stopped {
            Some(Stop::WallTime) => true,
            _ if facts.cpu <= self.time_limit => false,
            // Alone it may have been stopped before it failed in that other way.
            _ if !run.is_timeout() => margin > STOP_FACTOR,
            _ if margin == MARGIN && facts.data_memory > self.little_data.0 => true,
            Some(Stop::CpuTime) => false,
            // One that ended by itself well past the margin was split over processes.
            _ => facts.cpu < self.time_limit.mul_f64(margin + 0.1),
        }
    }

    fn settled<T: Timed>(&self, run: T, had_doubtful_time: bool) -> Settled<T> {
        let facts = run.facts();
        let is_hopeless = facts.stopped == Some(Stop::CpuTime);
        let has_looped = is_hopeless && facts.cpu > self.time_limit.mul_f64(LOOPING_MARGIN - 0.01);
        self.pace.has_looped.fetch_or(has_looped, Ordering::Relaxed);
        self.pace.has_finished.fetch_or(facts.stopped.is_none(), Ordering::Relaxed);
        let near = self.time_limit.mul_f64(NEAR_LIMIT)..self.time_limit.mul_f64(STOP_FACTOR);
        let is_near = facts.stopped.is_none() && near.contains(&facts.cpu);
        Settled {
            run,
            is_borderline: is_near || (had_doubtful_time && !is_hopeless),
            awaits_rerun: false,
        }
    }
}
