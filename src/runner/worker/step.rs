//! Errors that say which step of the worker failed.

use std::io;

/// Names the step that an error came from.
pub trait Step<T> {
    fn step(self, what: impl std::fmt::Display) -> io::Result<T>;
}

impl<T, E: Into<io::Error>> Step<T> for Result<T, E> {
    fn step(self, what: impl std::fmt::Display) -> io::Result<T> {
        self.map_err(|error| io::Error::other(format!("cannot {what}: {}", error.into())))
    }
}
