//! What a tree of running processes is using.

use std::collections::HashMap;
use std::time::Duration;

use super::processes::{MAX_READ, ProcFolder, Process};
use super::procfs::{self, FileIdentity};
use crate::runner::sys;

/// CPU time across samples.
#[derive(Default)]
pub struct CpuMeter {
    /// Each process's own ticks when last seen. A parent that ignores SIGCHLD is never charged for
    /// its children, so their time would otherwise vanish with them.
    seen: HashMap<i32, u64>,
    seen_total: u64,
}

pub struct Sample {
    pub cpu: Duration,
    pub resident: u64,
    /// The part of that which is no file's.
    pub data: u64,
    /// The size that each process's first stack has grown to, resident or not.
    pub first_stacks: u64,
    /// Bytes ever faulted in, whether or not they are still resident.
    pub faulted: u64,
}

impl CpuMeter {
    /// `reaped` is the time of the processes that the worker has already collected.
    pub fn sample(&mut self, proc: &ProcFolder, tree: &[Process], reaped: Duration) -> Sample {
        let (mut ticks, mut faults, mut resident, mut data, mut first_stacks) = (0, 0, 0, 0, 0);
        for process in tree {
            let Some(stat) = proc.stat(process.id) else { continue };
            let own = stat.own_ticks;
            self.seen_total += own.saturating_sub(self.seen.insert(process.id, own).unwrap_or(0));
            ticks += own + stat.children_ticks;
            faults += stat.faults;
            let mut statuses = process
                .threads
                .iter()
                .map(|thread| proc.read(format!("{}/task/{thread}/status", process.id)));
            let status = statuses.find(|status| status.contains("\nVmRSS:")).unwrap_or_default();
            resident += procfs::total_bytes(&status, &["VmRSS:", "VmPTE:"]).unwrap_or(0);
            data += procfs::total_bytes(&status, &["RssAnon:", "RssShmem:"]).unwrap_or(0);
            first_stacks += procfs::total_bytes(&status, &["VmStk:"]).unwrap_or(0);
        }
        let time = |ticks: u64| {
            Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second())
        };
        let cpu = (reaped + time(ticks)).max(time(self.seen_total));
        Sample {
            cpu,
            resident,
            data,
            first_stacks,
            faulted: faults * rustix::param::page_size() as u64,
        }
    }
}

/// The sum of the numbers after `labels`. Any thread will do, but the first may have exited.
fn memory_of(proc: &ProcFolder, process: &Process, file: &str, labels: &[&str]) -> Option<u64> {
    process.threads.iter().find_map(|thread| {
        let text = proc.read(format!("{}/task/{thread}/{file}", process.id));
        procfs::total_bytes(&text, labels)
    })
}

/// Resident memory with each shared page counted once. Slow, so it only confirms an excess.
pub fn proportional_memory(proc: &ProcFolder, tree: &[Process]) -> u64 {
    let share = |process| {
        let pages = memory_of(proc, process, "smaps_rollup", &["Pss:"]);
        let pages = pages.or_else(|| memory_of(proc, process, "status", &["VmRSS:"]));
        pages.unwrap_or(0) + memory_of(proc, process, "status", &["VmPTE:"]).unwrap_or(0)
    };
    let owners = tree.iter().filter(|process| !lives_in_parent(proc, process));
    owners.map(share).sum()
}

/// Whether a process has no memory but its parent's, as LeakSanitizer's helper has.
fn lives_in_parent(proc: &ProcFolder, process: &Process) -> bool {
    // The kernel compares first threads, and two that have exited would match.
    sys::share_memory(process.id, process.parent) && proc.has_memory(&process.id.to_string())
}

/// What is resident of the stacks that could have grown to most of `bound`.
pub fn resident_stacks(proc: &ProcFolder, tree: &[Process], bound: u64) -> u64 {
    tree.iter()
        .map(|process| {
            procfs::resident_stacks(&proc.read(format!("{}/smaps", process.id)), bound / 4 * 3)
        })
        .sum()
}

pub fn bytes_written(proc: &ProcFolder, tree: &[Process]) -> u64 {
    tree.iter()
        .filter_map(|process| procfs::labelled(&proc.read(format!("{}/io", process.id)), "wchar:"))
        .sum()
}

/// Whether a process maps shared memory or an unlinked file, whose pages stay without being resident.
pub fn maps_nameless_storage(proc: &ProcFolder, tree: &[Process], input: FileIdentity) -> bool {
    tree.iter().any(|process| {
        let read = |thread| proc.read(format!("{}/task/{thread}/maps", process.id));
        // A thread that has ended shows none.
        let maps = process.threads.iter().map(read).find(|maps| !maps.is_empty());
        maps.is_some_and(|maps| {
            maps.len() as u64 >= MAX_READ || procfs::has_nameless_mapping(&maps, input)
        })
    })
}

/// The longest that any one thread has waited for a CPU.
pub fn longest_wait_for_cpu(proc: &ProcFolder, tree: &[Process]) -> Duration {
    let waits = tree.iter().flat_map(|process| {
        process.threads.iter().filter_map(|thread| {
            procfs::wait_for_cpu(&proc.read(format!("{}/task/{thread}/schedstat", process.id)))
        })
    });
    waits.max().unwrap_or_default()
}

/// Whether any thread is running, or waiting for a CPU or a disk.
pub fn is_at_work(proc: &ProcFolder, tree: &[Process]) -> bool {
    tree.iter().any(|process| {
        process.threads.iter().any(|thread| {
            let stat = proc.read(format!("{}/task/{thread}/stat", process.id));
            stat.rsplit_once(") ").is_some_and(|(_, fields)| fields.starts_with(['R', 'D']))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thread_that_waits_for_another_is_not_at_work() {
        let tree =
            |thread| [Process { id: std::process::id() as i32, parent: 0, threads: vec![thread] }];
        let (proc, own) = (ProcFolder::new("/proc".into()), rustix::thread::gettid().as_raw_pid());
        assert!(is_at_work(&proc, &tree(own)));
        let falls_asleep = move || (0..1_000_000).any(|_| !is_at_work(&proc, &tree(own)));
        assert!(std::thread::spawn(falls_asleep).join().unwrap());
    }
}
