//! The one place where the facts of a run become a verdict.

use std::time::Duration;

use super::command::SCRATCH_BYTES;
use crate::model::{ByteSize, Limits, Seconds, Verdict};
use crate::runner::{Ending, Facts, Stop};

/// Why a run failed, whatever it printed. None for a run whose output is worth checking.
///
/// `ran_out_of_memory` says that a crash showed the signs of a failed allocation.
pub fn fault(
    facts: &Facts,
    limits: Limits,
    ran_out_of_memory: impl FnOnce() -> bool,
) -> Option<(Verdict, String)> {
    Some(match facts.stopped {
        Some(Stop::Output) => (
            Verdict::OutputLimit,
            format!("printed more than the output limit of {}", limits.output),
        ),
        Some(Stop::Memory) => over_memory(limits),
        Some(Stop::Tasks) => {
            (Verdict::RuntimeError, "started too many processes or threads".into())
        }
        Some(Stop::Scratch) => (Verdict::RuntimeError, too_many_files()),
        _ if facts.memory > limits.memory.0 => over_memory(limits),
        _ if facts.cpu > limits.time => (
            Verdict::TimeLimit,
            format!("used more than the CPU time limit of {}", Seconds(limits.time)),
        ),
        Some(Stop::WallTime) => {
            let (wall, cpu) = (Seconds(facts.wall), Seconds(facts.cpu));
            (
                Verdict::TimeLimit,
                format!("stopped by the wall-clock limit after {wall}, with {cpu} of CPU time"),
            )
        }
        Some(Stop::Asked) => return None,
        _ if facts.succeeded() => return None,
        _ if ran_out_of_memory() => over_memory(limits),
        _ if facts.ending == Ending::Signaled(libc::SIGXFSZ) => {
            (Verdict::RuntimeError, too_many_files())
        }
        _ => (Verdict::RuntimeError, describe_ending(facts.ending)),
    })
}

pub fn over_memory(limits: Limits) -> (Verdict, String) {
    (Verdict::MemoryLimit, format!("needed more than the memory limit of {}", limits.memory))
}

fn too_many_files() -> String {
    format!("wrote too many files, or more than {} of them", ByteSize(SCRATCH_BYTES))
}

/// Whether a failure may end when something is installed, which no cache key would notice.
pub fn lacks_a_library(message: &str) -> bool {
    let signs = [
        "No such file or directory\n",
        "' file not found",
        "ModuleNotFoundError",
        "Cannot find module",
        "error while loading shared libraries",
    ];
    signs.iter().any(|sign| message.contains(sign))
}

/// A kill that the runner did not send may have come from the kernel, out of memory.
pub fn was_killed_from_outside(facts: &Facts) -> bool {
    facts.stopped.is_none() && facts.ending == Ending::Signaled(libc::SIGKILL)
}

/// Whether load on the machine could have decided this run.
pub fn is_borderline(facts: &Facts, time_limit: Duration) -> bool {
    match facts.stopped {
        Some(Stop::WallTime) => true,
        // One that ended by itself well past the limit was split over processes, and is no near miss.
        None => (time_limit.mul_f64(0.85)..time_limit.mul_f64(1.25)).contains(&facts.cpu),
        Some(_) => false,
    }
}

pub fn describe_ending(ending: Ending) -> String {
    match ending {
        Ending::Exited(status) => format!("exited with status {status}"),
        Ending::NotStarted(errno) => {
            format!("could not be started: {}", std::io::Error::from_raw_os_error(errno))
        }
        Ending::Signaled(signal) => match signal_name(signal) {
            Some(name) => format!("was killed by {name}"),
            None => format!("was killed by signal {signal}"),
        },
    }
}

fn signal_name(signal: i32) -> Option<&'static str> {
    Some(match signal {
        libc::SIGSEGV => "SIGSEGV (invalid memory access)",
        libc::SIGABRT => "SIGABRT (a failed assertion or an uncaught exception)",
        libc::SIGFPE => "SIGFPE (arithmetic error, such as division by zero)",
        libc::SIGBUS => "SIGBUS (invalid memory access)",
        libc::SIGILL => "SIGILL (illegal instruction)",
        libc::SIGTRAP => "SIGTRAP (trap)",
        libc::SIGSYS => "SIGSYS (forbidden system call)",
        libc::SIGPIPE => "SIGPIPE (wrote to a closed pipe)",
        libc::SIGALRM => "SIGALRM",
        libc::SIGHUP => "SIGHUP",
        libc::SIGINT => "SIGINT",
        libc::SIGKILL => "SIGKILL",
        libc::SIGTERM => "SIGTERM",
        libc::SIGXCPU => "SIGXCPU",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn facts(ending: Ending, stopped: Option<Stop>, cpu_ms: u64, memory_mib: u64) -> Facts {
        let cpu = Duration::from_millis(cpu_ms);
        Facts { ending, stopped, cpu, wall: cpu, memory: memory_mib << 20, crowded: false }
    }

    #[test]
    fn limits_are_judged_before_the_way_a_program_ended() {
        let (clean, killed, crashed) =
            (Ending::Exited(0), Ending::Signaled(9), Ending::Signaled(11));
        let table = [
            (facts(clean, None, 2000, 256), false, None),
            (facts(clean, None, 2001, 1), false, Some(Verdict::TimeLimit)),
            (facts(clean, None, 1, 257), false, Some(Verdict::MemoryLimit)),
            (facts(crashed, None, 1, 257), false, Some(Verdict::MemoryLimit)),
            (facts(crashed, None, 1, 1), true, Some(Verdict::MemoryLimit)),
            (facts(clean, None, 1, 1), true, None),
            (facts(killed, None, 1, 1), false, Some(Verdict::RuntimeError)),
            (facts(Ending::Exited(3), None, 1, 1), false, Some(Verdict::RuntimeError)),
            (facts(killed, Some(Stop::WallTime), 1, 1), false, Some(Verdict::TimeLimit)),
            (facts(clean, Some(Stop::Output), 2001, 1), false, Some(Verdict::OutputLimit)),
        ];
        for (facts, out_of_memory, expected) in table {
            let verdict = fault(&facts, Limits::default(), || out_of_memory).map(|fault| fault.0);
            assert_eq!(verdict, expected, "{facts:?}");
        }
    }

    #[test]
    fn only_near_misses_and_wall_timeouts_are_borderline() {
        let near = |stopped, cpu_ms| {
            is_borderline(&facts(Ending::Exited(0), stopped, cpu_ms, 1), Duration::from_secs(1))
        };
        assert!(near(None, 900) && near(None, 1100) && near(Some(Stop::WallTime), 1));
        assert!(!near(None, 500) && !near(Some(Stop::CpuTime), 1160));
    }
}
