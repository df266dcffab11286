//! Drives the real binary in temporary folders. One test program, so it links once.

mod class;
mod merge;
mod page;
mod reports;
mod support;
