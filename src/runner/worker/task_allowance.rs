//! The process limit. RLIMIT_NPROC counts all of a user's tasks, except in a user namespace on
//! Linux 5.14 and later. Where it is shared, it is only a backstop above what is running now: the
//! watchdog stops the run that floods it, and a run that failed meanwhile is flagged.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::FileExt;

use super::procfs;
use super::settings::WorkerSettings;
use crate::model::SandboxLevel;

/// Room under the shared backstop for every run at once.
const HEADROOM: u64 = 1024;

pub enum TaskAllowance {
    Private,
    Shared {
        /// Tells the number of tasks on the machine, which bounds the user's.
        load: File,
        /// Grows by a byte for each flood that any worker sees.
        floods: File,
        at_start: u64,
    },
}

pub fn has_private_task_count(level: SandboxLevel) -> bool {
    let release = rustix::system::uname().release().to_string_lossy().into_owned();
    let version: Vec<u32> = release.split(['.', '-']).map_while(|part| part.parse().ok()).collect();
    level == SandboxLevel::Namespaces && version[..] >= [5, 14][..]
}

impl TaskAllowance {
    pub fn new(settings: &WorkerSettings) -> io::Result<Self> {
        if has_private_task_count(settings.level) {
            return Ok(Self::Private);
        }
        let floods = File::options()
            .append(true)
            .create(true)
            .open(settings.folder.with_file_name("floods"))?;
        Ok(Self::Shared { load: File::open("/proc/loadavg")?, floods, at_start: 0 })
    }

    /// The RLIMIT_NPROC for a run that starts now and may have `tasks`.
    pub fn limit(&mut self, tasks: u32) -> io::Result<u64> {
        match self {
            // The worker counts too.
            Self::Private => Ok(u64::from(tasks) + 1),
            Self::Shared { load, at_start, .. } => {
                *at_start = running_tasks(load)?;
                Ok(*at_start + HEADROOM)
            }
        }
    }

    pub fn floods(&self) -> io::Result<u64> {
        match self {
            Self::Private => Ok(0),
            Self::Shared { floods, .. } => Ok(floods.metadata()?.len()),
        }
    }

    pub fn report_flood(&self) {
        if let Self::Shared { floods, .. } = self {
            let _ = (&*floods).write(&[1]);
        }
    }

    /// Whether a flood is under way, or was stopped since `floods` returned `before`.
    pub fn was_crowded(&self, before: u64) -> io::Result<bool> {
        let Self::Shared { load, at_start, .. } = self else { return Ok(false) };
        Ok(running_tasks(load)? > at_start + HEADROOM / 2 || self.floods()? != before)
    }
}

fn running_tasks(load: &File) -> io::Result<u64> {
    let mut line = [0; 128];
    let length = load.read_at(&mut line, 0)?;
    let total = procfs::task_count(&String::from_utf8_lossy(&line[..length]));
    total.ok_or_else(|| io::Error::other("/proc/loadavg has no task count"))
}
