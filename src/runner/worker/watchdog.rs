//! Waits for a program, and stops it when it passes a bound.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};

use super::calls::CallServer;
use super::descriptors::{self, Held};
use super::processes::{ProcFolder, Process};
use super::procfs::FileIdentity;
use super::scratch::Scratch;
use super::task_allowance::TaskAllowance;
use super::usage::{self, CpuMeter};
use crate::runner::sys::{self, Reaped};
use crate::runner::wire::{Channel, Order};
use crate::runner::{Bounds, Ending, Facts, Stop};

/// Descriptors and files cost more to look at, so only some samples do.
const THOROUGH_EVERY: u32 = 4;
/// Waiting for a CPU is not held against a program, up to this many times its wall limit.
const MAX_STARVATION: u32 = 4;
/// How much may pass through storage that cannot be measured, beyond the bounds themselves.
const UNMEASURED_SLACK: u64 = 512 << 20;
/// Where the kernel does not refuse a fork at the bound, a run is stopped only at this many times
/// as many. A burst a little past it would otherwise pass or fail by when the watchdog looked.
const TASK_MARGIN: usize = 2;
/// A look can fail by chance, when it meets a process that is just starting or ending.
const MAX_INCOMPLETE_LOOKS: u32 = 2;

/// A program that has just been started.
#[derive(Clone, Copy)]
pub struct Started {
    pub leader: i32,
    pub time: Instant,
    pub input: FileIdentity,
}

pub struct Watchdog {
    proc: ProcFolder,
    child_signals: OwnedFd,
    /// Where the filter holds calls for the worker.
    listener: Option<OwnedFd>,
}

/// One run, as far as it has come.
struct Watch<'a> {
    proc: &'a ProcFolder,
    bounds: &'a Bounds,
    scratch: &'a Scratch,
    started: Started,
    ended: Option<(Ending, Duration)>,
    meter: CpuMeter,
    held: Held,
    samples: u32,
    incomplete_looks: u32,
    has_flooded: bool,
    reaped_cpu: Duration,
    sampled_cpu: Duration,
    peak_memory: u64,
    peak_data: u64,
    is_mostly_stack: bool,
    was_at_work: bool,
    shared_memory_before: u64,
}

impl Watchdog {
    pub fn new(proc: PathBuf, listener: Option<OwnedFd>) -> io::Result<Self> {
        Ok(Self { proc: ProcFolder::new(proc), child_signals: sys::child_signals()?, listener })
    }

    pub fn has_listener(&self) -> bool {
        self.listener.is_some()
    }

    /// Returns when the leader has ended and none of its descendants is left.
    pub fn watch(
        &self,
        started: Started,
        bounds: &Bounds,
        channel: &mut Channel,
        scratch: &Scratch,
        tasks: &TaskAllowance,
    ) -> io::Result<Facts> {
        let leader = started.leader;
        let mut watch = Watch::new(&self.proc, bounds, scratch, started);
        let mut calls = CallServer::new(&self.proc, scratch, leader, bounds.scratch);
        let mut next_sample = started.time + bounds.interval;
        let mut stopped = None;
        let mut children_left = true;
        while watch.ended.is_none() && stopped.is_none() {
            let [child_ended, ordered, asked] = self.wait(channel, next_sample);
            if child_ended {
                let _ = rustix::io::read(&self.child_signals, &mut [0; 128]);
                children_left = watch.reap_ended();
            }
            if let Some(listener) = self.listener.as_ref().filter(|_| asked) {
                calls.answer_next(listener.as_fd());
            }
            if watch.ended.is_none() && ordered {
                // A stop, or the end of the grader: both end the run.
                channel.receive::<Order>();
                stopped = Some(Stop::Asked);
            } else if watch.ended.is_none() && Instant::now() >= next_sample {
                stopped = watch.sample();
                calls.follow_groups();
                next_sample = Instant::now() + bounds.interval;
            }
        }
        if stopped == Some(Stop::Tasks) || watch.has_flooded {
            tasks.report_flood();
        }
        if children_left {
            sys::kill(-leader);
            self.proc.end_descendants(|reaped| watch.count(reaped));
        }
        if calls.has_locked_files() {
            scratch.unlock_files();
        }
        let (ending, wall) =
            watch.ended.ok_or_else(|| io::Error::other("the program's end went unseen"))?;
        let cpu = watch.reaped_cpu.max(watch.sampled_cpu);
        Ok(Facts {
            ending,
            stopped,
            cpu,
            wall,
            memory: watch.peak_memory,
            data_memory: watch.peak_data,
            is_mostly_stack: watch.is_mostly_stack,
            was_at_work: watch.was_at_work,
            crowded: false,
        })
    }

    fn wait(&self, channel: &Channel, until: Instant) -> [bool; 3] {
        let timeout =
            Timespec::try_from(until.saturating_duration_since(Instant::now())).unwrap_or_default();
        let listener = self.listener.as_ref().unwrap_or(&self.child_signals);
        let sources = [self.child_signals.as_fd(), channel.as_fd(), listener.as_fd()];
        let mut polled = sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
        let _ = rustix::event::poll(
            &mut polled[..2 + usize::from(self.listener.is_some())],
            Some(&timeout),
        );
        polled.map(|source| !source.revents().is_empty())
    }
}

impl<'a> Watch<'a> {
    fn new(
        proc: &'a ProcFolder,
        bounds: &'a Bounds,
        scratch: &'a Scratch,
        started: Started,
    ) -> Self {
        Self {
            proc,
            bounds,
            scratch,
            started,
            ended: None,
            meter: CpuMeter::default(),
            held: Held::default(),
            samples: 0,
            incomplete_looks: 0,
            has_flooded: false,
            reaped_cpu: Duration::ZERO,
            sampled_cpu: Duration::ZERO,
            peak_memory: 0,
            peak_data: 0,
            is_mostly_stack: false,
            was_at_work: false,
            shared_memory_before: 0,
        }
    }

    /// Collects the children that have ended, and says whether any is left.
    fn reap_ended(&mut self) -> bool {
        loop {
            match sys::reap(false) {
                Ok(Some(reaped)) => self.count(reaped),
                other => return other.is_ok(),
            }
        }
    }

    fn count(&mut self, reaped: Reaped) {
        self.reaped_cpu += reaped.cpu;
        self.peak_memory = self.peak_memory.max(reaped.peak_memory);
        if reaped.id == self.started.leader && self.ended.is_none() {
            let ending = if libc::WIFSIGNALED(reaped.status) {
                Ending::Signaled(libc::WTERMSIG(reaped.status))
            } else {
                Ending::Exited(libc::WEXITSTATUS(reaped.status))
            };
            self.ended = Some((ending, self.started.time.elapsed()));
        }
    }

    fn sample(&mut self) -> Option<Stop> {
        let tasks = self.bounds.tasks as usize;
        let Some(tree) = self.proc.descendants(TASK_MARGIN * tasks) else {
            return Some(Stop::Tasks);
        };
        self.has_flooded |= tree.iter().map(|process| process.threads.len()).sum::<usize>() > tasks;
        let sample = self.meter.sample(self.proc, &tree, self.reaped_cpu);
        self.sampled_cpu = self.sampled_cpu.max(sample.cpu);
        self.peak_data = self.peak_data.max(sample.data);
        self.samples += 1;
        let thorough = self.samples.is_multiple_of(THOROUGH_EVERY);
        if thorough {
            self.held = descriptors::held(self.proc, &tree, self.started.input);
            self.incomplete_looks += u32::from(self.held.is_incomplete);
        }
        let memory = self.memory(&tree, sample.resident, thorough) + self.held.buffers;
        self.peak_memory = self.peak_memory.max(memory);
        // The exact figure takes a walk over every page, so it waits until the run is over its bound.
        let stacks = match memory > self.bounds.memory {
            true => usage::resident_stacks(self.proc, &tree, self.bounds.memory),
            false => sample.first_stacks,
        };
        if sample.resident > 0 {
            self.is_mostly_stack = stacks > sample.resident / 2;
        }
        if memory > self.bounds.memory || (thorough && self.may_hoard(&tree, sample.faulted)) {
            Some(Stop::Memory)
        } else if sample.cpu > self.bounds.cpu + self.bounds.extra_cpu {
            Some(Stop::CpuTime)
        } else if thorough && self.scratch.exceeds(self.bounds.scratch, self.held.unlinked_files) {
            Some(Stop::Scratch)
        } else if self.incomplete_looks > MAX_INCOMPLETE_LOOKS {
            Some(Stop::Unmeasurable)
        } else if self.is_out_of_wall_time(&tree) {
            self.was_at_work = usage::is_at_work(self.proc, &tree);
            Some(Stop::WallTime)
        } else {
            None
        }
    }

    fn memory(&mut self, tree: &[Process], resident: u64, thorough: bool) -> u64 {
        if tree.len() == 1 {
            self.shared_memory_before = 0;
            return resident;
        }
        // A compiler is several processes for its whole run, and far from its bound.
        let is_worth_measuring =
            resident > self.bounds.memory || (thorough && self.bounds.memory < 1 << 30);
        if !is_worth_measuring {
            return 0;
        }
        // The lower of two looks, because for a moment a vfork child shows all of its parent's memory.
        let now = usage::proportional_memory(self.proc, tree);
        now.min(std::mem::replace(&mut self.shared_memory_before, now))
    }

    /// Pages of nameless storage cannot be counted, but all that went into them can.
    fn may_hoard(&self, tree: &[Process], faulted: u64) -> bool {
        let ceiling = 2 * self.bounds.memory + self.bounds.scratch + UNMEASURED_SLACK;
        // An interactor's output has no bound.
        let ceiling = ceiling.saturating_add(self.bounds.output);
        faulted + usage::bytes_written(self.proc, tree) > ceiling
            && usage::maps_nameless_storage(self.proc, tree, self.started.input)
    }

    fn is_out_of_wall_time(&self, tree: &[Process]) -> bool {
        let allowed = self.bounds.wall + self.sampled_cpu.saturating_sub(self.bounds.cpu);
        let Some(overdue) = self.started.time.elapsed().checked_sub(allowed) else {
            return false;
        };
        overdue
            >= usage::longest_wait_for_cpu(self.proc, tree).min(self.bounds.wall * MAX_STARVATION)
    }
}
