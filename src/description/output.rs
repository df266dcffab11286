//! Writes values as an input spells them.

use std::io::Write;
use std::ops::RangeInclusive;

#[derive(Default)]
pub struct InputWriter {
    pub bytes: Vec<u8>,
}

impl InputWriter {
    pub fn word(&mut self, word: &[u8]) {
        self.separate();
        self.bytes.extend_from_slice(word);
    }

    /// `value` counts in the last of the `places`. Some validators refuse zeros at the end.
    pub fn number(&mut self, value: i128, places: RangeInclusive<u32>) {
        let (mut value, mut decimals) = (value, *places.end());
        while decimals > *places.start() && value % 10 == 0 {
            (value, decimals) = (value / 10, decimals - 1);
        }
        self.separate();
        // Writing to memory cannot fail.
        let _ = match (decimals, i64::try_from(value)) {
            (0, Ok(small)) => write!(self.bytes, "{small}"),
            _ => write!(self.bytes, "{}", spelled(value, decimals)),
        };
    }

    pub fn end_line(&mut self) {
        self.bytes.push(b'\n');
    }

    fn separate(&mut self) {
        if self.bytes.last().is_some_and(|&last| last != b'\n') {
            self.bytes.push(b' ');
        }
    }
}

/// A value that is kept as a whole number of `decimals` places.
pub fn spelled(value: i128, decimals: u32) -> String {
    if decimals == 0 {
        return value.to_string();
    }
    let (sign, unit, width) = (if value < 0 { "-" } else { "" }, 10i128.pow(decimals), decimals);
    format!("{sign}{}.{:02$}", value.abs() / unit, value.abs() % unit, width as usize)
}
