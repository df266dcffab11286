//! Readings from /proc.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Process(pub u32);

impl Process {
    /// A line of its status that is given in KiB, such as `VmRSS`. Zero once it has ended.
    pub fn mib(self, field: &str) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0)).unwrap_or_default();
        let value = status.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':'));
        let kib = value.and_then(|value| value.split_whitespace().next()?.parse::<f64>().ok());
        kib.unwrap_or(0.0) / 1024.0
    }

    /// The inode and MiB of each open descriptor. Only memory files have a size here, since
    /// resident size leaves them out.
    pub fn descriptors(self) -> Vec<(u64, f64)> {
        let read = |entry: std::io::Result<fs::DirEntry>| {
            let link = entry.ok()?.path();
            let in_memory = fs::read_link(&link).ok()?.to_string_lossy().starts_with("/memfd:");
            let file = link.metadata().ok()?;
            Some((file.ino(), if in_memory { file.blocks() as f64 / 2048.0 } else { 0.0 }))
        };
        fs::read_dir(format!("/proc/{}/fd", self.0))
            .into_iter()
            .flatten()
            .filter_map(read)
            .collect()
    }
}

/// `root` first, then every living process below it.
pub fn descendants(root: Process) -> Vec<Process> {
    let mut children: BTreeMap<u32, Vec<Process>> = BTreeMap::new();
    let read = |entry: std::io::Result<fs::DirEntry>| {
        let id: u32 = entry.ok()?.file_name().to_str()?.parse().ok()?;
        let stat = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
        let mut fields = stat.rsplit_once(") ")?.1.split(' ');
        fields.next().filter(|&state| state != "Z")?;
        Some((fields.next()?.parse().ok()?, Process(id)))
    };
    for (parent, child) in fs::read_dir("/proc").unwrap().filter_map(read) {
        children.entry(parent).or_default().push(child);
    }
    let (mut found, mut next) = (vec![root], 0);
    while let Some(parent) = found.get(next).copied() {
        found.extend(children.remove(&parent.0).unwrap_or_default());
        next += 1;
    }
    found
}

/// Runs `command` to its end, and shows its processes to `look` at every `interval`.
pub fn watch(
    command: &mut Command,
    interval: Duration,
    mut look: impl FnMut(&[Process]) + Send,
) -> ExitStatus {
    let mut child = command.spawn().unwrap();
    let root = Process(child.id());
    let (running, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while ended.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                look(&descendants(root));
            }
        });
        let status = child.wait().unwrap();
        drop(running);
        status
    })
}
