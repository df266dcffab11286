//! Drives the real binary in temporary folders. One test program, so it links once.

mod checkers;
mod class;
mod generate;
mod layouts;
mod merge;
mod packages;
mod page;
mod reports;
mod support;
mod verify;
