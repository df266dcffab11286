//! Arithmetic on ranges of whole numbers. A result holds every value that the operands could give.

/// Stands for infinity. The product of two 64-bit bounds is still below it.
const HUGE: i128 = 10i128.pow(38) / 2;
/// How many ranges one search for a value may ask about.
const MOST_TRIES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const ANY: Self = Self { low: -HUGE, high: HUGE };
    pub const FALSE: Self = Self::of(0);

    pub const fn of(value: i128) -> Self {
        Self { low: value, high: value }
    }

    /// What overflows stays two numbers wide, and so is never taken for an exact value.
    pub fn new(low: i128, high: i128) -> Self {
        Self { low: low.clamp(-HUGE, HUGE - 1), high: high.clamp(1 - HUGE, HUGE) }
    }

    pub fn at_least(low: i128) -> Self {
        Self::new(low, HUGE)
    }

    pub fn at_most(high: i128) -> Self {
        Self::new(-HUGE, high)
    }

    pub fn truth(may_fail: bool, may_hold: bool) -> Self {
        Self { low: i128::from(!may_fail), high: i128::from(may_hold) }
    }

    pub fn exact(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    /// How many numbers it holds.
    pub fn width(self) -> i128 {
        self.high - self.low + 1
    }

    /// Its number that is closest to `value`.
    pub fn nearest(self, value: i128) -> i128 {
        value.min(self.high).max(self.low)
    }

    pub fn overlap(self, other: Self) -> Option<Self> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        (low <= high).then_some(Self { low, high })
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn plus(self, other: Self) -> Self {
        Self::new(self.low + other.low, self.high + other.high)
    }

    pub fn minus(self, other: Self) -> Self {
        Self::new(self.low - other.high, self.high - other.low)
    }

    pub fn times(self, other: Self) -> Self {
        self.at_corners(other, i128::saturating_mul)
    }

    /// Rounds down.
    pub fn divided_by(self, other: Self) -> Self {
        match other.overlap(Self::at_least(1)) {
            Some(positive) if other.low >= 0 => {
                let quotient = self.at_corners(positive, i128::div_euclid);
                // What has overflowed may be any distance further out.
                let low = if other.low == 0 || self.low == -HUGE { -HUGE } else { quotient.low };
                let high = if other.low == 0 || self.high == HUGE { HUGE } else { quotient.high };
                Self { low, high }
            }
            _ if other.high < 0 => Self::of(0).minus(self).divided_by(Self::of(0).minus(other)),
            _ => Self::ANY,
        }
    }

    /// Never negative.
    pub fn remainder(self, other: Self) -> Self {
        match other.exact().map(i128::abs) {
            Some(0) => Self::ANY,
            Some(modulus) if self.low.div_euclid(modulus) == self.high.div_euclid(modulus) => {
                Self::new(self.low.rem_euclid(modulus), self.high.rem_euclid(modulus))
            }
            _ => Self::new(0, other.low.abs().max(other.high.abs()) - 1),
        }
    }

    pub fn to_power(self, exponent: Self) -> Self {
        let is_known = self.low >= 0 || self.exact().and(exponent.exact()).is_some();
        if !is_known || exponent.low < 0 {
            return Self::ANY;
        }
        // Only the parity of a larger exponent can show.
        self.at_corners(exponent, |base, n| base.saturating_pow(n.min(200 + n % 2) as u32))
    }

    /// For an operation that is monotone in each operand.
    pub fn at_corners(self, other: Self, operate: impl Fn(i128, i128) -> i128) -> Self {
        let [a, b] = [other.low, other.high].map(|right| operate(self.low, right));
        let [c, d] = [other.low, other.high].map(|right| operate(self.high, right));
        Self::new(a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }

    /// Without the numbers at both ends that `allows` rules out. None if it rules out all.
    pub fn narrowed(self, mut allows: impl FnMut(Self) -> bool) -> Option<Self> {
        if !allows(self) {
            return None;
        }
        let low = first_allowed(self.low, self.high, &mut allows).unwrap_or(self.low);
        let high = first_allowed(self.high, low, &mut allows).unwrap_or(self.high);
        Some(Self { low, high })
    }
}

/// The first number on the way from `from` to `to` that `allows` takes, if one is soon found.
///
/// `allows` may take a range that holds no such number, but must not refuse one that does.
pub fn first_allowed(
    from: i128,
    to: i128,
    mut allows: impl FnMut(Interval) -> bool,
) -> Option<i128> {
    let (last, direction) = ((to - from).abs(), (to - from).signum());
    let at = |offset: i128| Interval::of(from + direction * offset);
    let (mut start, mut width) = (0, 1);
    for _ in 0..MOST_TRIES {
        let end = start + (width - 1).min(last - start);
        match allows(at(start).hull(at(end))) {
            true if start == end => return at(start).exact(),
            true => width = (end - start + 1) / 2,
            false if end == last => return None,
            false => (start, width) = (end + 1, width.saturating_mul(2)),
        }
    }
    None
}
