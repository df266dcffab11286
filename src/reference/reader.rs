//! Reads lines of bounded numbers, and says which line breaks which rule.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::{SplitInclusive, SplitWhitespace};

use crate::model::{Error, Result};
use crate::text::{decode, printable_line};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strictness {
    /// What a suite may hold: ASCII, single spaces, LF after every line, no value listed twice.
    Canonical,
    /// Whatever the statement allows, in any encoding and spacing that keeps the lines.
    Statement,
}

pub struct InputReader<'a> {
    lines: SplitInclusive<'a, char>,
    words: SplitWhitespace<'a>,
    line: usize,
    strictness: Strictness,
}

impl InputReader<'_> {
    /// Runs `read`, which must use up the input.
    pub fn read_all<T>(
        input: &[u8],
        strictness: Strictness,
        read: impl FnOnce(&mut InputReader) -> Result<T>,
    ) -> Result<T> {
        let text = match strictness {
            Strictness::Canonical => String::from_utf8_lossy(input),
            Strictness::Statement => match decode(input) {
                text if text.contains('\n') => text,
                text => text.replace('\r', "\n").into(),
            },
        };
        let (lines, words) = (text.split_inclusive('\n'), "".split_whitespace());
        let mut reader = InputReader { lines, words, line: 0, strictness };
        let value = read(&mut reader)?;
        if reader.advance()? {
            return Err(reader.error("the input should have ended before this line"));
        }
        Ok(value)
    }

    pub fn is_canonical(&self) -> bool {
        self.strictness == Strictness::Canonical
    }

    /// The number that starts the next line.
    pub fn first(&mut self, name: impl Display, bounds: RangeInclusive<usize>) -> Result<usize> {
        if !self.advance()? {
            return Err(self.error(format!("the input ends before {name}")));
        }
        self.next(name, bounds)
    }

    /// The next number on this line.
    pub fn next(&mut self, name: impl Display, bounds: RangeInclusive<usize>) -> Result<usize> {
        let Some(word) = self.words.next() else {
            return Err(self.error(format!("the line ends before {name}")));
        };
        let digits = word.strip_prefix(['+', '-']).unwrap_or(word);
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(self.error(format!("{name} is `{}`, not a whole number", shown(word))));
        }
        let Some(number) = word.parse().ok().filter(|number| bounds.contains(number)) else {
            let (word, low, high) = (shown(word), bounds.start(), bounds.end());
            return Err(self.error(format!("{name} is {word}, but must be from {low} to {high}")));
        };
        if self.is_canonical() && word.len() > 1 && word.starts_with(['0', '+']) {
            return Err(self.error(format!("{name} is written `{}`, not {number}", shown(word))));
        }
        Ok(number)
    }

    /// Marks `value` in `seen`. Only a suite's inputs must be free of repeats.
    pub fn distinct(&self, name: &str, value: usize, seen: &mut [bool]) -> Result<usize> {
        if std::mem::replace(&mut seen[value], true) && self.is_canonical() {
            return Err(self.error(format!("{name} {value} is listed twice")));
        }
        Ok(value)
    }

    /// Leaves a line that has been used up, and tells whether there is another.
    fn advance(&mut self) -> Result<bool> {
        if let Some(word) = self.words.next() {
            return Err(self.error(format!("the line should have ended before `{}`", shown(word))));
        }
        loop {
            self.line += 1;
            let Some(line) = self.lines.next() else { return Ok(false) };
            if self.is_canonical()
                && let Some(flaw) = spacing_flaw(line)
            {
                return Err(self.error(flaw));
            }
            if !line.trim().is_empty() {
                self.words = line.split_whitespace();
                return Ok(true);
            }
        }
    }

    fn error(&self, cause: impl Into<String>) -> Error {
        Error::input(cause).at_line(self.line)
    }
}

fn spacing_flaw(line: &str) -> Option<&'static str> {
    let content = line.strip_suffix('\n').unwrap_or(line);
    let flaws = [
        (content.starts_with('\u{feff}'), "the line starts with a byte order mark"),
        (content.contains(['\0', '\u{fffd}']), "the line is not ASCII text"),
        (content.contains('\r'), "the line has a carriage return; lines end with LF alone"),
        (content.trim().is_empty(), "the line is blank"),
        (content.starts_with(' '), "the line starts with a space"),
        (content.ends_with(' '), "the line has a trailing space"),
        (
            content.contains("  ") || content.contains(|c: char| c.is_whitespace() && c != ' '),
            "numbers must be separated by single spaces",
        ),
        (!line.ends_with('\n'), "the last line has no line feed"),
    ];
    flaws.into_iter().find(|flaw| flaw.0).map(|flaw| flaw.1)
}

fn shown(word: &str) -> String {
    match word.char_indices().nth(24) {
        Some((end, _)) => printable_line(&word[..end]) + "...",
        None => printable_line(word),
    }
}
