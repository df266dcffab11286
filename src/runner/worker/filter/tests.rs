//! The real filter, interpreted rather than installed.

use super::*;
use crate::runner::worker::bpf::interpreter::{
    SystemCall, calls_around_tests, intended, interpret, shadowed_calls,
};

const PASS: u64 = 0x1111_2222_3333_4444;
/// Well above the highest number that any kernel has given out.
const CALL_NUMBERS: i64 = 1024;

#[test]
fn every_call_is_answered_as_the_tables_say() {
    for signals in [ALLOW, ASK_WORKER, fail(EPERM)] {
        let policy = policy(signals, PASS);
        let program = policy.clone().assemble();
        let mut calls = calls_around_tests(&policy);
        for number in 0..CALL_NUMBERS {
            calls.extend([0, u64::MAX, PASS].map(|all| SystemCall::new(number, &[all; 6])));
        }
        for call in calls {
            assert_eq!(interpret(&program, call), intended(&policy, call), "{call:?}");
        }
    }
}

#[test]
fn no_rule_is_hidden_by_another_entry() {
    assert_eq!(shadowed_calls(&policy(ASK_WORKER, PASS)), [0; 0]);
}

#[test]
fn the_calls_of_another_abi_are_never_allowed() {
    let (i386, arm, x32_bit) = (0x4000_0003, 0x4000_0028, 0x4000_0000);
    let program = policy(ALLOW, PASS).assemble();
    for number in 0..CALL_NUMBERS {
        for abi in [i386, arm] {
            let call = SystemCall { abi, ..SystemCall::new(number, &[PASS; 6]) };
            assert_eq!(interpret(&program, call), SECCOMP_RET_KILL_PROCESS, "{call:?}");
        }
        let call = SystemCall::new(number | x32_bit, &[]);
        assert_eq!(interpret(&program, call), fail(ENOSYS), "{call:?}");
    }
}

#[test]
fn the_calls_that_containment_rests_on_get_their_answers() {
    let thread = CLONE_VM | CLONE_SIGHAND | CLONE_THREAD;
    let expected: &[(i64, &[i32], Action)] = &[
        (SYS_read, &[], ALLOW),
        (SYS_ptrace, &[], fail(ENOSYS)),
        (SYS_mount, &[], fail(ENOSYS)),
        (SYS_unshare, &[], fail(ENOSYS)),
        (SYS_clone3, &[], fail(ENOSYS)),
        (SYS_openat2, &[], fail(ENOSYS)),
        (SYS_io_uring_setup, &[], fail(ENOSYS)),
        (SYS_memfd_create, &[], fail(ENOSYS)),
        (SYS_sendmsg, &[], fail(ENOSYS)),
        (SYS_clone, &[SIGCHLD], ALLOW),
        (SYS_clone, &[thread | CLONE_FILES], ALLOW),
        (SYS_clone, &[thread], fail(EPERM)),
        (SYS_clone, &[CLONE_NEWUSER | SIGCHLD], fail(EPERM)),
        (SYS_socket, &[AF_INET, SOCK_STREAM], fail(EACCES)),
        (SYS_socketpair, &[AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC], ALLOW),
        (SYS_socketpair, &[AF_UNIX, SOCK_DGRAM], fail(EACCES)),
        (SYS_openat, &[AT_FDCWD, 0, O_WRONLY | O_TRUNC], ALLOW),
        (SYS_openat, &[AT_FDCWD, 0, O_RDONLY | O_TRUNC], fail(EACCES)),
        (SYS_mkdirat, &[AT_FDCWD, 0, 0o755], ALLOW),
        (SYS_mkdirat, &[AT_FDCWD, 0, 0o300], fail(EPERM)),
        (SYS_fcntl, &[0, F_GETFL], ALLOW),
        (SYS_fcntl, &[0, F_SETOWN], fail(EPERM)),
        (SYS_ioctl, &[0, TIOCSTI as i32], fail(ENOTTY)),
        (SYS_prctl, &[PR_SET_DUMPABLE], fail(EINVAL)),
        (SYS_prlimit64, &[0], ALLOW),
        (SYS_prlimit64, &[1], fail(EPERM)),
        (SYS_fchmod, &[], fail(EPERM)),
        (SYS_setsid, &[], fail(0)),
        (SYS_kill, &[1, SIGTERM], ASK_WORKER),
    ];
    let program = policy(ASK_WORKER, PASS).assemble();
    for &(number, arguments, action) in expected {
        // The kernel ignores an int's upper half, so nothing there may change the answer.
        for upper in [0, u64::MAX << 32] {
            let arguments: Vec<_> =
                arguments.iter().map(|&a| u64::from(a as u32) | upper).collect();
            let call = SystemCall::new(number, &arguments);
            assert_eq!(interpret(&program, call), action, "{call:?}");
        }
    }
}
