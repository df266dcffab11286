//! Which differences each comparison forgives.

use std::io::{self, Read};

use super::stream::is_space;
use super::{Pair, number};
use crate::model::{Comparison, TokenRules};

impl<E: Read, A: Read> Pair<E, A> {
    /// At bytes that differ: steps over the difference, if `comparison` allows it.
    pub(super) fn forgive(&mut self, comparison: Comparison) -> io::Result<bool> {
        match comparison {
            Comparison::Exact => Ok(false),
            Comparison::Lines => self.skip_line_ends(),
            Comparison::Tokens(rules) => Ok((!rules.exact_spacing && self.skip_separators()?)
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

    fn skip_separators(&mut self) -> io::Result<bool> {
        let at_space =
            [self.expected.peek()?, self.actual.peek()?].into_iter().flatten().any(is_space);
        if !at_space || self.expected.is_inside_token()? || self.actual.is_inside_token()? {
            return Ok(false);
        }
        self.skip_while(is_space)?;
        Ok(true)
    }

    /// ASCII letters only, as in the ICPC default validator.
    pub(super) fn skip_letter_case(&mut self) -> io::Result<bool> {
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
}
