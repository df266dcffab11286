//! The only way to standard output and standard error.
//!
//! CI runners obey commands that they find in a log, and much of what we print was written by a
//! submission. The runner's variables do not always reach a container, so the guard is always on.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::text::printable;

/// Writes to standard output. A reader that has left, as `head` does, is not an error.
pub fn print(text: &str) {
    emit(io::stdout().lock(), &escape_commands(text));
}

/// Writes to standard error.
pub fn print_error(text: &str) {
    emit(io::stderr(), &escape_commands(text));
}

/// Writes without escaping, for the grader's own workflow commands.
pub(super) fn emit(mut out: impl Write, text: &str) {
    let _ = out.write_all(text.as_bytes()).and_then(|()| out.flush());
}

pub fn warn(message: &str) {
    print_error(&format!("warning: {}\n", printable(message)));
}

/// Spells out one character of each workflow command, in a way that JSON reads as unchanged.
pub(super) fn escape_commands(text: &str) -> Cow<'_, str> {
    let is_command = |line: &str| line.trim_start().starts_with("::");
    if !text.contains("##") && !text.split(['\n', '\r']).any(is_command) {
        return Cow::Borrowed(text);
    }
    let text = text.replace("##[", "#\\u0023[").replace("##vso[", "#\\u0023vso[");
    let lines = text.split_inclusive(['\n', '\r']).map(|line| {
        if is_command(line) {
            Cow::Owned(line.replacen(':', "\\u003a", 1))
        } else {
            Cow::Borrowed(line)
        }
    });
    Cow::Owned(lines.collect())
}

/// A stream that escapes workflow commands.
///
/// It holds back an unfinished line until `flush`, so flush only at the end.
pub(super) struct CommandEscaper<W> {
    out: W,
    pending: Vec<u8>,
}

impl<W: Write> CommandEscaper<W> {
    pub fn new(out: W) -> Self {
        Self { out, pending: Vec::new() }
    }

    fn release(&mut self) -> io::Result<()> {
        self.out.write_all(escape_commands(&String::from_utf8_lossy(&self.pending)).as_bytes())?;
        self.pending.clear();
        Ok(())
    }
}

impl<W: Write> Write for CommandEscaper<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (lines, rest) = bytes.split_at(memchr::memrchr(b'\n', bytes).map_or(0, |at| at + 1));
        if !lines.is_empty() {
            self.pending.extend(lines);
            self.release()?;
        }
        self.pending.extend(rest);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.release()?;
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_spelled_out_and_other_text_is_kept() {
        assert_eq!(escape_commands("std::cout\n## Title\n"), "std::cout\n## Title\n");
        assert_eq!(escape_commands("a\n \u{a0}::error::x\n"), "a\n \u{a0}\\u003a:error::x\n");
        assert_eq!(escape_commands("a\r:::b ###[group]"), "a\r\\u003a::b ##\\u0023[group]");
    }

    #[test]
    fn a_command_split_across_writes_is_still_caught() {
        let mut stream = CommandEscaper::new(Vec::new());
        for byte in "가\n::stop-commands::x\n##[error]".bytes() {
            stream.write_all(&[byte]).unwrap();
        }
        stream.flush().unwrap();
        assert_eq!(stream.out, "가\n\\u003a:stop-commands::x\n#\\u0023[error]".as_bytes());
    }
}
