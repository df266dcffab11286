//! How many programs the machine can run at once.

use std::fs::read_to_string;

use super::Judge;
use super::build::BUILD_BOUNDS;
use super::command::SCRATCH_BYTES;
use crate::model::ByteSize;

impl Judge {
    /// `--jobs`, or else one for each core.
    pub fn wanted_jobs(&self) -> usize {
        *self.jobs.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    /// `wanted_jobs`, or fewer if that many builds, or runs that use `memory`, would not fit.
    pub fn jobs(&self, memory: ByteSize) -> usize {
        match self.wanted_jobs() {
            1 => 1,
            wanted => jobs_that_fit(wanted, available_memory(), memory),
        }
    }
}

fn jobs_that_fit(wanted: usize, available: u64, memory: ByteSize) -> usize {
    let each = (memory.0 + SCRATCH_BYTES).max(BUILD_BOUNDS.memory);
    wanted.min((available / each) as usize).max(1)
}

/// The least of what the kernel can spare and of the limits of this process's cgroups.
fn available_memory() -> u64 {
    let info = read_to_string("/proc/meminfo").unwrap_or_default();
    let spare = info.lines().find_map(|line| line.strip_prefix("MemAvailable:"));
    let spare = spare.and_then(|kib| kib.trim_end_matches("kB").trim().parse::<u64>().ok());
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limits = [("0::", "", "memory.max"), (":memory:", "/memory", "memory.limit_in_bytes")];
    let limits = limits.into_iter().flat_map(|(marker, mount, file)| {
        let own =
            groups.lines().find_map(|line| line.split_once(marker)).map_or("/", |split| split.1);
        std::path::Path::new(own).ancestors().filter_map(move |group| {
            read_to_string(format!("/sys/fs/cgroup{mount}{}/{file}", group.display()))
                .ok()?
                .trim()
                .parse()
                .ok()
        })
    });
    limits.chain(spare.map(|kib| kib << 10)).min().unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_caps_the_jobs_but_never_to_none() {
        let gib = |count: u64| ByteSize::mib(count << 10);
        assert_eq!(jobs_that_fit(8, gib(64).0, ByteSize::mib(256)), 8);
        assert_eq!(jobs_that_fit(8, gib(9).0, gib(4)), 2);
        assert_eq!(jobs_that_fit(8, gib(1).0, gib(4)), 1);
    }
}
