//! Drives the real binary in temporary folders. One test program, so it links once.

mod cache;
mod checkers;
mod class;
mod commands;
mod comparison;
mod compatibility;
mod containment;
mod disturbances;
mod generate;
mod grades;
mod intake;
mod layouts;
mod merge;
mod packages;
mod page;
mod pipelines;
mod primers;
mod reports;
mod sources;
mod stress;
mod structure;
mod support;
mod verdicts;
mod verify;
