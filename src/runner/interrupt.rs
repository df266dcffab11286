//! Ctrl-C as an input: a flag to test and a descriptor to poll.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::event::{EventfdFlags, eventfd};

use super::sys;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static ALARM: OnceLock<OwnedFd> = OnceLock::new();

/// From now on SIGINT, SIGTERM and SIGHUP end the runs instead of the process.
pub fn install() -> std::io::Result<()> {
    if ALARM.set(eventfd(0, EventfdFlags::CLOEXEC)?).is_ok() {
        sys::handle_signals(&[libc::SIGINT, libc::SIGTERM, libc::SIGHUP], on_signal);
    }
    Ok(())
}

pub fn is_requested() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Readable for ever after the first signal.
pub(super) fn alarm() -> Option<BorrowedFd<'static>> {
    ALARM.get().map(AsFd::as_fd)
}

extern "C" fn on_signal(_: i32) {
    INTERRUPTED.store(true, Ordering::Relaxed);
    if let Some(alarm) = alarm() {
        let _ = rustix::io::write(alarm, &1u64.to_ne_bytes());
    }
}
