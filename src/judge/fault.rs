//! The one place where the facts of a run become a verdict.

use crate::build::{Executable, SCRATCH_BYTES};
use crate::exec::describe_ending;
use crate::model::{ByteSize, ExpectedExit, Limits, Seconds, Verdict};
use crate::runner::{Ending, Facts, Finished, Stop};

/// As `fault`, with what is known of the program and its language.
pub fn fault_of(
    program: &Executable,
    finished: &Finished,
    facts: &Facts,
    limits: Limits,
) -> Option<(Verdict, String)> {
    let ran_out =
        || said_out_of_memory(program, finished) || is_too_large_to_load(program, facts, limits);
    let (verdict, message) = fault(facts, limits, ran_out)?;
    // Only a ready executable can be to blame for not starting.
    let is_ours = matches!(facts.ending, Ending::NotStarted(_))
        && !program.staged.language().tools.is_empty();
    Some((if is_ours { Verdict::JudgeError } else { verdict }, message))
}

/// The facts with an exit status that is no fault, if the case has an expectation of its own for it.
///
/// A shell tells of a crash, and of a command that it could not start, by a status.
pub fn with_ending_allowed(facts: Facts, expected: Option<ExpectedExit>, is_shell: bool) -> Facts {
    use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGKILL, SIGSEGV, SIGTRAP};
    const CRASHES: [i32; 7] = [SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGKILL, SIGSEGV];
    let Ending::Exited(status) = facts.ending else { return facts };
    let ending = match expected {
        Some(exact @ ExpectedExit::Status(_)) if exact.allows(status) => Ending::Exited(0),
        _ if is_shell && CRASHES.contains(&(status - 128)) => Ending::Signaled(status - 128),
        Some(_) if !(is_shell && matches!(status, 126 | 127)) => Ending::Exited(0),
        _ => facts.ending,
    };
    Facts { ending, ..facts }
}

pub fn said_out_of_memory(program: &Executable, finished: &Finished) -> bool {
    let said =
        |sign: &String| memchr::memmem::find(&finished.stderr_end, sign.as_bytes()).is_some();
    !finished.stderr_end.is_empty() && program.staged.language().out_of_memory.iter().any(said)
}

/// The kernel kills a program at once if its static arrays exceed the machine's memory.
fn is_too_large_to_load(program: &Executable, facts: &Facts, limits: Limits) -> bool {
    if facts.ending != Ending::Signaled(libc::SIGSEGV) {
        return false;
    }
    let machine = rustix::system::sysinfo();
    let machine = (machine.totalram + machine.totalswap) * u64::from(machine.mem_unit);
    program.largest_segment().is_some_and(|size| size > machine.max(limits.memory.0))
}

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
        Some(Stop::Unmeasurable) => (
            Verdict::RuntimeError,
            "hid from the sandbox's watchdog, as by executing a file that it may not read".into(),
        ),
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

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn facts(ending: Ending, stopped: Option<Stop>, cpu_ms: u64, memory_mib: u64) -> Facts {
        let cpu = Duration::from_millis(cpu_ms);
        Facts {
            ending,
            stopped,
            cpu,
            wall: cpu,
            memory: memory_mib << 20,
            data_memory: 0,
            is_mostly_stack: false,
            was_at_work: false,
            crowded: false,
        }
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
}
