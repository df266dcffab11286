//! Compares an output with its answer in one pass and bounded memory.
//!
//! Equal bytes are skipped at the speed of `memcmp`. The comparison's rules are asked only where
//! the bytes differ, and when they forgive the difference the skipping goes on.

mod message;
mod number;
mod pair;
mod stream;
#[cfg(test)]
mod tests;
mod window;

use std::io::{self, BufRead};

use crate::model::{Comparison, Diff};
use pair::StreamPair;
use stream::Stream;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// One printable line: where the first difference is and what stands there on each side.
    pub message: String,
    pub diff: Diff,
    /// Among outputs compared with one answer, equal exactly for those with the same bytes.
    pub output_digest: String,
}

/// None when `actual` is accepted. Either way both are read to their ends.
pub fn compare(
    comparison: Comparison,
    expected: impl BufRead,
    actual: impl BufRead,
) -> io::Result<Option<Mismatch>> {
    let mut pair = StreamPair { expected: Stream::new(expected), actual: Stream::new(actual) };
    let marks = match comparison {
        Comparison::Exact => [false; 2],
        _ => [pair.expected.skip_byte_order_mark()?, pair.actual.skip_byte_order_mark()?],
    };
    if !pair.skip_equal_bytes()? {
        return Ok(None);
    }
    // What came before is a copy of the answer, so its length stands for it: a right output is
    // never hashed.
    pair.actual.start_digest(marks[1]);
    if !pair.find_difference(comparison)? {
        return Ok(None);
    }

    let (expected, actual) = (pair.expected.surroundings()?, pair.actual.surroundings()?);
    let mut message = message::first_difference(comparison, &expected, &actual);
    message.extend(pair.only_difference(comparison)?.map(|what| format!(" (only {what})")));
    let lengths = [pair.expected.drain()?, pair.actual.drain()?];
    let diff = window::diff([&expected, &actual], lengths);
    Ok(Some(Mismatch { message, diff, output_digest: pair.actual.digest() }))
}
