//! `--debug`: the grader's decisions on standard error.

use log::{LevelFilter, Log, Metadata, Record};

use crate::{report, text};

struct DebugLog;

pub fn enable() {
    if log::set_logger(&DebugLog).is_ok() {
        log::set_max_level(LevelFilter::Debug);
    }
}

/// The top-level module that a message comes from. Those of other crates have none.
fn module<'a>(metadata: &Metadata<'a>) -> Option<&'a str> {
    metadata.target().strip_prefix("grader::")?.split("::").next()
}

impl Log for DebugLog {
    fn enabled(&self, metadata: &Metadata) -> bool {
        module(metadata).is_some()
    }

    fn log(&self, record: &Record) {
        if let Some(module) = module(record.metadata()) {
            // It holds names that students chose, which must not start a line of their own.
            let message = text::printable_line(record.args().to_string());
            report::print_error(&format!("debug: {module}: {message}\n"));
        }
    }

    fn flush(&self) {}
}
