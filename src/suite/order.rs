//! Natural order: 2 before 10.

use std::cmp::Ordering;

pub fn natural_order(a: &str, b: &str) -> Ordering {
    let (mut left, mut right) = (a.as_bytes(), b.as_bytes());
    while let (Some(&x), Some(&y)) = (left.first(), right.first()) {
        let order = if x.is_ascii_digit() && y.is_ascii_digit() {
            let (x, y) = (take_number(&mut left), take_number(&mut right));
            x.len().cmp(&y.len()).then(x.cmp(y))
        } else {
            (left, right) = (&left[1..], &right[1..]);
            rank(x).cmp(&rank(y))
        };
        if order.is_ne() {
            return order;
        }
    }
    left.len().cmp(&right.len()).then_with(|| a.cmp(b))
}

/// The separator comes first, so that a folder's cases stay together.
fn rank(byte: u8) -> u8 {
    if byte == b'/' { 0 } else { byte.to_ascii_lowercase() }
}

/// The leading digits without their leading zeros. They are never parsed, so any length will do.
fn take_number<'a>(text: &mut &'a [u8]) -> &'a [u8] {
    let digits;
    (digits, *text) = text.split_at(text.iter().take_while(|b| b.is_ascii_digit()).count());
    &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_compare_by_value_and_folders_stay_together() {
        let sorted =
            ["01", "1", "2", "10", "99999999999999999999999", "a/2", "a/10", "a-b", "a2", "B"];
        for (i, a) in sorted.iter().enumerate() {
            for (j, b) in sorted.iter().enumerate() {
                assert_eq!(natural_order(a, b), i.cmp(&j), "{a} and {b}");
            }
        }
    }
}
