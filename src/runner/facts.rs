use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Where a run is stopped. Each counts the whole process tree.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Bounds {
    pub cpu: Duration,
    /// How far past `cpu` it may go on. What it uses of this does not count against `wall`.
    pub extra_cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    /// Bytes on standard output.
    pub output: u64,
    /// Bytes of files in the scratch folder.
    pub scratch: u64,
    /// Processes and threads.
    pub tasks: u32,
    /// How often the watchdog looks.
    pub interval: Duration,
}

/// What happened in one run.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Facts {
    pub ending: Ending,
    pub stopped: Option<Stop>,
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// The most that it was seen to hold apart from mapped files, such as its code.
    pub data_memory: u64,
    /// When it was last looked at, stacks held most of its memory.
    pub is_mostly_stack: bool,
    /// The clock stopped it while it was at work, rather than asleep.
    pub was_at_work: bool,
    /// It failed while another run had used up a process allowance that the two share.
    pub crowded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signaled(i32),
    /// The kernel refused to execute it, with this errno.
    NotStarted(i32),
}

/// Why the runner ended a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    CpuTime,
    WallTime,
    Memory,
    Output,
    Tasks,
    Scratch,
    /// The watchdog could not see what it was using.
    Unmeasurable,
    /// The caller no longer needed it.
    Asked,
}

impl Facts {
    /// Whether another run, or a look of the watchdog's that failed by chance, may have ended it.
    pub fn may_be_spoilt(&self) -> bool {
        self.crowded || self.stopped == Some(Stop::Unmeasurable) || self.was_killed_from_outside()
    }

    /// Whether it died of a kill that the runner did not send, such as the kernel's, out of memory.
    pub fn was_killed_from_outside(&self) -> bool {
        self.stopped.is_none() && self.ending == Ending::Signaled(libc::SIGKILL)
    }

    pub fn succeeded(&self) -> bool {
        self.stopped.is_none() && self.ending == Ending::Exited(0)
    }
}
