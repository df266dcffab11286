//! Waiting for other threads, in a way that a test's clock can follow.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// Is told when threads wait for each other, so that simulated time can pass once all of them do.
pub trait Clock: Sync {
    /// The calling thread is about to wait for another.
    fn thread_waits(&self) {}

    /// This many waiting threads are about to go on.
    fn threads_resume(&self, _count: usize) {}
}

/// Real time, which passes by itself.
pub struct SystemClock;

impl Clock for SystemClock {}

/// A value that threads change in turn, and whose changes they can wait for.
pub struct Monitor<'c, T> {
    clock: &'c dyn Clock,
    guarded: Mutex<Guarded<T>>,
    changed: Condvar,
}

struct Guarded<T> {
    value: T,
    waiting: usize,
    changes: u64,
}

impl<'c, T> Monitor<'c, T> {
    pub fn new(value: T, clock: &'c dyn Clock) -> Self {
        let guarded = Mutex::new(Guarded { value, waiting: 0, changes: 0 });
        Self { clock, guarded, changed: Condvar::new() }
    }

    /// Calls `attempt` now and after each `change`, until it gives something.
    pub fn wait_for<R>(&self, mut attempt: impl FnMut(&mut T) -> Option<R>) -> R {
        let mut guarded = self.lock();
        loop {
            if let Some(found) = attempt(&mut guarded.value) {
                return found;
            }
            guarded.waiting += 1;
            self.clock.thread_waits();
            let seen = guarded.changes;
            let woken = self.changed.wait_while(guarded, |guarded| guarded.changes == seen);
            guarded = woken.unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// Changes the value, and lets the waiting threads try again.
    pub fn change<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        let mut guarded = self.lock();
        let outcome = change(&mut guarded.value);
        if guarded.waiting > 0 {
            guarded.changes += 1;
            self.clock.threads_resume(std::mem::take(&mut guarded.waiting));
            self.changed.notify_all();
        }
        outcome
    }

    pub fn into_inner(self) -> T {
        self.guarded.into_inner().unwrap_or_else(PoisonError::into_inner).value
    }

    fn lock(&self) -> MutexGuard<'_, Guarded<T>> {
        self.guarded.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
