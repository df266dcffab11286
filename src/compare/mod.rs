//! Compares an output with its answer in one pass and bounded memory.
//!
//! Equal bytes are skipped at the speed of `memcmp`. The comparison's rules are asked only where
//! the bytes differ, and when they forgive the difference the skipping goes on.

mod message;
mod number;
mod rules;
mod stream;
#[cfg(test)]
mod tests;
mod window;

use std::io::{self, BufRead, Read};

use crate::model::{Comparison, Diff};
use stream::{Stream, is_space};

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
    let mut pair = Pair { expected: Stream::new(expected), actual: Stream::new(actual) };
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

/// The answer and the output, each read up to the same point of the text.
struct Pair<E, A> {
    expected: Stream<E>,
    actual: Stream<A>,
}

impl<E: Read, A: Read> Pair<E, A> {
    /// Stops where the bytes differ or one side ends. False when both end together.
    fn skip_equal_bytes(&mut self) -> io::Result<bool> {
        loop {
            let (expected, actual) = (self.expected.ahead(1)?, self.actual.ahead(1)?);
            let shorter = expected.len().min(actual.len());
            if shorter == 0 {
                return Ok(expected.len() != actual.len());
            }
            let equal = common_prefix(&expected[..shorter], &actual[..shorter]);
            self.advance(equal);
            if equal < shorter {
                return Ok(true);
            }
        }
    }

    /// Stops at the next difference that `comparison` does not forgive. False when there is none.
    fn find_difference(&mut self, comparison: Comparison) -> io::Result<bool> {
        while self.skip_equal_bytes()? {
            if !self.forgive(comparison)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Reads on from a difference, to learn whether all of them are of spacing or letter case.
    fn only_difference(&mut self, comparison: Comparison) -> io::Result<Option<&'static str>> {
        let (mut spacing, mut case) = (false, false);
        loop {
            let (expected, actual) = (self.expected.peek()?, self.actual.peek()?);
            // Equal bytes here mean that the rules stepped over unequal blanks before refusing.
            if expected == actual || expected.is_some_and(is_space) || actual.is_some_and(is_space)
            {
                spacing = true;
                self.skip_while(is_space)?;
            } else if self.skip_letter_case()? {
                case = true;
            } else {
                return Ok(None);
            }
            if !self.find_difference(comparison)? {
                return Ok(Some(match (spacing, case) {
                    (true, true) => "spacing and letter case differ",
                    (true, false) => "spacing differs",
                    (false, _) => "letter case differs",
                }));
            }
        }
    }

    fn advance(&mut self, count: usize) {
        self.expected.advance(count);
        self.actual.advance(count);
    }

    fn skip_while(&mut self, skipped: impl Fn(u8) -> bool + Copy) -> io::Result<()> {
        self.expected.skip_while(skipped)?;
        self.actual.skip_while(skipped)
    }
}

/// How many bytes two slices of one length have in common at their start.
fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    const BLOCK: usize = 512;
    // With CRLF or rounded numbers the next difference is a few bytes on: not worth a call.
    let near = left.len().min(32);
    let mut equal = common_words(&left[..near], &right[..near]);
    if equal < near {
        return equal;
    }
    let blocks = left[equal..].chunks_exact(BLOCK).zip(right[equal..].chunks_exact(BLOCK));
    equal += BLOCK * blocks.take_while(|(left, right)| left == right).count();
    equal + common_words(&left[equal..], &right[equal..])
}

fn common_words(left: &[u8], right: &[u8]) -> usize {
    let mut equal = 0;
    for (left, right) in left.as_chunks().0.iter().zip(right.as_chunks().0) {
        let differing_bits = u64::from_le_bytes(*left) ^ u64::from_le_bytes(*right);
        if differing_bits != 0 {
            return equal + differing_bits.trailing_zeros() as usize / 8;
        }
        equal += 8;
    }
    equal + left[equal..].iter().zip(&right[equal..]).take_while(|(l, r)| l == r).count()
}
