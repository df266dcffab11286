//! Drives the real binary in temporary folders. One test program, so it links once.

mod cache;
mod checkers;
mod class;
mod comparison;
mod generate;
mod intake;
mod layouts;
mod merge;
mod packages;
mod page;
mod pipelines;
mod reports;
mod sources;
mod commands;
mod containment;
mod layers;
mod support;
mod verdicts;
mod verify;
