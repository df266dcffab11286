//! How many programs the machine can run at once.

use std::fs::read_to_string;

use crate::model::ByteSize;

/// `wanted`, or fewer if that many programs of this size would not fit in memory.
pub fn jobs_that_fit(wanted: usize, each: ByteSize) -> usize {
    if wanted == 1 { 1 } else { capped(wanted, available_memory(), each) }
}

fn capped(wanted: usize, available: u64, each: ByteSize) -> usize {
    wanted.min((available / each.0.max(1)) as usize).max(1)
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
        assert_eq!(capped(8, gib(64).0, ByteSize::mib(256)), 8);
        assert_eq!(capped(8, gib(9).0, gib(4)), 2);
        assert_eq!(capped(8, gib(1).0, gib(4)), 1);
    }
}
