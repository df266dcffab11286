//! A machine on which nothing runs and no real time passes, for testing what decides about runs.

use std::collections::BTreeSet;
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use super::clock::Clock;
use super::gate::{Concurrency, Gate};
use super::rerun::{STOP_FACTOR, Timed};
use crate::runner::{Ending, Facts, Stop};

/// Time that jumps to the end of the next sleep whenever every thread sleeps or waits.
pub struct FakeClock {
    state: Mutex<ClockState>,
    woken: Condvar,
}

#[derive(Default)]
struct ClockState {
    now: Duration,
    active_threads: usize,
    /// When each sleep ends, with a number that tells equal times apart.
    sleeps: BTreeSet<(Duration, u64)>,
    sleeps_begun: u64,
}

impl FakeClock {
    pub fn new(threads: usize) -> Self {
        let state = ClockState { active_threads: threads, ..ClockState::default() };
        Self { state: Mutex::new(state), woken: Condvar::new() }
    }

    pub fn now(&self) -> Duration {
        self.state.lock().unwrap().now
    }

    pub fn sleep(&self, time: Duration) {
        let mut state = self.state.lock().unwrap();
        let sleep = (state.now + time, state.sleeps_begun);
        state.sleeps_begun += 1;
        state.sleeps.insert(sleep);
        self.pause(&mut state);
        drop(self.woken.wait_while(state, |state| state.sleeps.contains(&sleep)).unwrap());
    }

    /// Each thread calls this as its last act.
    pub fn thread_ends(&self) {
        self.thread_waits();
    }

    fn pause(&self, state: &mut ClockState) {
        state.active_threads -= 1;
        if state.active_threads == 0
            && let Some((end, _)) = state.sleeps.pop_first()
        {
            (state.now, state.active_threads) = (end, 1);
            self.woken.notify_all();
        }
    }
}

impl Clock for FakeClock {
    fn thread_waits(&self) {
        self.pause(&mut self.state.lock().unwrap());
    }

    fn threads_resume(&self, count: usize) {
        self.state.lock().unwrap().active_threads += count;
    }
}

/// How a program behaves on one case.
#[derive(Clone, Copy, Debug)]
pub struct FakeBehaviour {
    /// With the machine to itself.
    pub cpu: Duration,
    /// How many times longer it takes if another run overlaps it.
    pub slowdown: f64,
    /// It has one byte of data, where others have none.
    pub is_large: bool,
    /// It fails for want of processes if another run overlaps it.
    pub is_fragile: bool,
}

pub struct FakeRun {
    pub facts: Facts,
    limit: Duration,
}

impl Timed for FakeRun {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn is_timeout(&self) -> bool {
        self.facts.cpu > self.limit
    }
}

/// Runs take simulated time, pass the real gate, and suffer from their neighbours.
pub struct FakeExecutor<'c> {
    clock: &'c FakeClock,
    gate: Gate<'c>,
    /// The runs under way, and the number that have begun.
    runs: Mutex<(usize, u64)>,
}

impl<'c> FakeExecutor<'c> {
    pub fn new(clock: &'c FakeClock) -> Self {
        Self { clock, gate: Gate::new(clock), runs: Mutex::default() }
    }

    pub fn run(
        &self,
        concurrency: Concurrency,
        behaviour: FakeBehaviour,
        limit: Duration,
        extra_cpu: Duration,
    ) -> FakeRun {
        let _admission = self.gate.enter(concurrency);
        let (running, begun) = self.change_runs(|(running, begun)| (running + 1, begun + 1));
        let stop = limit.mul_f64(STOP_FACTOR) + extra_cpu;
        let undisturbed = behaviour.cpu.min(stop);
        self.clock.sleep(undisturbed);
        let had_neighbours = running > 1 || self.change_runs(|runs| runs).1 > begun;
        let slowdown = if had_neighbours { behaviour.slowdown } else { 1.0 };
        let cpu = behaviour.cpu.mul_f64(slowdown).min(stop);
        if cpu > undisturbed {
            self.clock.sleep(cpu - undisturbed);
        }
        self.change_runs(|(running, begun)| (running - 1, begun));
        let crowded = had_neighbours && behaviour.is_fragile;
        let stopped = (cpu == stop).then_some(Stop::CpuTime);
        let ending = Ending::Exited(crowded.into());
        FakeRun {
            facts: Facts {
                ending,
                stopped,
                cpu,
                wall: cpu,
                memory: 0,
                data_memory: behaviour.is_large.into(),
                is_mostly_stack: false,
                was_at_work: false,
                crowded,
            },
            limit,
        }
    }

    fn change_runs(&self, change: impl FnOnce((usize, u64)) -> (usize, u64)) -> (usize, u64) {
        let mut runs = self.runs.lock().unwrap();
        *runs = change(*runs);
        *runs
    }
}
