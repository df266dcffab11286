//! Walks the answer and the output in step, over the differences that a comparison forgives.

use std::io::{self, Read};

use super::number;
use super::stream::{Stream, is_space};
use crate::model::{Comparison, TokenRules};

/// The answer and the output, each read up to the same point of the text.
pub struct StreamPair<E, A> {
    pub expected: Stream<E>,
    pub actual: Stream<A>,
}

impl<E: Read, A: Read> StreamPair<E, A> {
    /// Stops where the bytes differ or one side ends. False when both end together.
    pub fn skip_equal_bytes(&mut self) -> io::Result<bool> {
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
    pub fn find_difference(&mut self, comparison: Comparison) -> io::Result<bool> {
        while self.skip_equal_bytes()? {
            if !self.forgive(comparison)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Reads on from a difference, to learn whether all of them are of spacing or letter case.
    pub fn only_difference(&mut self, comparison: Comparison) -> io::Result<Option<&'static str>> {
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

    /// At bytes that differ: steps over the difference, if `comparison` allows it.
    fn forgive(&mut self, comparison: Comparison) -> io::Result<bool> {
        match comparison {
            Comparison::Exact | Comparison::Loose(..) => Ok(false),
            Comparison::Lines => self.skip_line_ends(),
            Comparison::Tokens(rules) => Ok((!rules.exact_spacing
                && self.skip_separators(rules)?)
                || (rules.ignore_case && self.skip_letter_case()?)
                || self.skip_close_numbers(rules)?),
        }
    }

    /// Blanks may end a line, and empty lines may end the text.
    fn skip_line_ends(&mut self) -> io::Result<bool> {
        self.skip_while(|byte| byte != b'\n' && is_space(byte))?;
        Ok(match (self.expected.peek()?, self.actual.peek()?) {
            (Some(b'\n'), Some(b'\n')) => true,
            (None, _) | (_, None) => {
                self.skip_while(is_space)?;
                self.expected.peek()? == self.actual.peek()?
            }
            _ => false,
        })
    }

    fn skip_separators(&mut self, rules: TokenRules) -> io::Result<bool> {
        let at_space =
            [self.expected.peek()?, self.actual.peek()?].into_iter().flatten().any(is_space);
        if !at_space || self.expected.is_inside_token()? || self.actual.is_inside_token()? {
            return Ok(false);
        }
        if !rules.exact_lines {
            self.skip_while(is_space)?;
            return Ok(true);
        }
        let lines_end = self.skip_line_ends()?;
        let goes_on = |next: Option<u8>| next.is_some_and(|byte| !is_space(byte));
        Ok(lines_end || (goes_on(self.expected.peek()?) && goes_on(self.actual.peek()?)))
    }

    /// ASCII letters only, as in the ICPC default validator.
    fn skip_letter_case(&mut self) -> io::Result<bool> {
        let pairs = self.expected.ahead(1)?.iter().zip(self.actual.ahead(1)?);
        let count = pairs.take_while(|(e, a)| e != a && e.eq_ignore_ascii_case(a)).count();
        self.advance(count);
        Ok(count > 0)
    }

    fn skip_close_numbers(&mut self, rules: TokenRules) -> io::Result<bool> {
        if rules.absolute_tolerance.is_none() && rules.relative_tolerance.is_none() {
            return Ok(false);
        }
        let (Some((expected, expected_unread)), Some((actual, actual_unread))) =
            (self.expected.token()?, self.actual.token()?)
        else {
            return Ok(false);
        };
        // Otherwise the tokens are not counterparts, or the difference is in the spacing after them.
        let differ_here = expected.len() - expected_unread == actual.len() - actual_unread
            && expected_unread + actual_unread > 0;
        let close = differ_here && number::is_close(expected, actual, rules);
        if close {
            self.expected.advance(expected_unread);
            self.actual.advance(actual_unread);
        }
        Ok(close)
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
