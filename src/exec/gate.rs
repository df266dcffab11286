//! Lets runs share the machine, or one of them have it alone.

use super::clock::{Clock, Monitor};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Concurrency {
    /// Beside whatever else is running.
    Shared,
    /// After the others have ended, and before any more begin.
    Exclusive,
}

pub struct Gate<'c>(Monitor<'c, Occupancy>);

#[derive(Default)]
struct Occupancy {
    running: usize,
    /// Exclusive runs that are waiting or under way. No shared run begins before they are over.
    exclusive: usize,
}

/// A run's permission to go on, which ends when it is dropped.
pub struct Admission<'g, 'c>(&'g Gate<'c>, Concurrency);

impl<'c> Gate<'c> {
    pub fn new(clock: &'c dyn Clock) -> Self {
        Self(Monitor::new(Occupancy::default(), clock))
    }

    /// Waits until a run may begin.
    pub fn enter(&self, concurrency: Concurrency) -> Admission<'_, 'c> {
        if concurrency == Concurrency::Exclusive {
            self.0.change(|occupancy| occupancy.exclusive += 1);
        }
        self.0.wait_for(|occupancy| {
            let obstacles = match concurrency {
                Concurrency::Shared => occupancy.exclusive,
                Concurrency::Exclusive => occupancy.running,
            };
            if obstacles > 0 {
                return None;
            }
            occupancy.running += 1;
            Some(Admission(self, concurrency))
        })
    }
}

impl Drop for Admission<'_, '_> {
    fn drop(&mut self) {
        let Self(Gate(monitor), concurrency) = self;
        monitor.change(|occupancy| {
            occupancy.running -= 1;
            occupancy.exclusive -= usize::from(*concurrency == Concurrency::Exclusive);
        });
    }
}
