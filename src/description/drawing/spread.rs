//! The ways in which a variable's values are spread over its range.

use std::collections::HashSet;

use crate::description::interval::Interval;
use crate::model::ValueOrder;
use crate::reference::Random;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    /// This far above the lower bound.
    AboveLow(i128),
    BelowHigh(i128),
    Uniform,
    /// As many small magnitudes as large ones.
    Skewed,
    /// Within this distance of the value that is nearest to zero.
    Small(i128),
    NearHigh(i128),
    BothEnds,
    Alternating,
    Rising,
    Falling,
    /// This many values, which the salt fixes, at random or in turn.
    Few(usize, u64),
    Periodic(usize, u64),
    /// The lowest value with this chance in 100.
    MostlyLow(usize),
    /// Repeats the value before with this chance in 100.
    Runs(usize),
}

/// Where a value stands among those of its variable.
#[derive(Clone, Copy)]
pub struct SequencePlace {
    /// From 0.
    pub position: i128,
    pub count: i128,
    pub previous: Option<i128>,
}

pub const LOWEST: Spread = Spread::AboveLow(0);
pub const HIGHEST: Spread = Spread::BelowHigh(0);

impl Spread {
    /// Any spread for the values of one input. `small` is how far its small values may reach.
    pub fn varied(small: i128, random: &mut Random) -> Self {
        let (few, salt) = (random.within(1..=4), random.bits());
        let near = uniform(Interval::new(1, small), random);
        match random.within(0..=23) {
            0..=7 => Self::Uniform,
            8..=10 => Self::Small(near),
            11 | 12 => Self::Skewed,
            13 | 14 => Self::NearHigh(near),
            15 => Self::BothEnds,
            16 => Self::Rising,
            17 => Self::Falling,
            18 => Self::Few(few + 1, salt),
            19 => Self::Periodic(few, salt),
            20 | 21 => Self::MostlyLow(random.pick(&[60, 75, 90, 98])),
            _ => Self::Runs(random.pick(&[60, 80, 95])),
        }
    }

    pub fn pick(self, range: Interval, place: SequencePlace, random: &mut Random) -> i128 {
        let SequencePlace { position, count, previous } = place;
        let middle = range.nearest(0);
        let around = |reach: i128| {
            Interval::new(range.nearest(middle - reach), range.nearest(middle + reach))
        };
        let slice = |position: i128| {
            let step = (range.width() / count).max(1);
            let start = match range.width() < count {
                true => range.low + position * range.width() / count,
                false => range.low + position * step,
            };
            Interval::new(start, start + step - 1)
        };
        let fixed = |salt, number| uniform(range, &mut Random::for_attempt(salt, number));
        let value = match self {
            Self::AboveLow(distance) => range.low + distance,
            Self::BelowHigh(distance) => range.high - distance,
            Self::Skewed => {
                let bits = 128 - range.width().leading_zeros() as usize;
                uniform(around((1 << random.within(0..=bits.min(125))) - 1), random)
            }
            Self::Small(reach) => uniform(around(reach), random),
            Self::NearHigh(reach) => {
                uniform(Interval::new(range.nearest(range.high - reach), range.high), random)
            }
            Self::BothEnds => random.pick(&[range.low, range.high]),
            Self::Alternating => [range.high, range.low][(position % 2) as usize],
            Self::Rising => uniform(slice(position), random),
            Self::Falling => uniform(slice(count - 1 - position), random),
            Self::Few(kinds, salt) => fixed(salt, random.within(1..=kinds) as u64),
            Self::Periodic(period, salt) => fixed(salt, position as u64 % period as u64),
            Self::MostlyLow(chance) if random.percent(chance) => range.low,
            Self::MostlyLow(_) => {
                uniform(Interval::new(range.nearest(range.low + 1), range.high), random)
            }
            Self::Runs(chance) => match previous.filter(|_| random.percent(chance)) {
                Some(previous) => previous,
                None => uniform(range, random),
            },
            Self::Uniform => uniform(range, random),
        };
        range.nearest(value)
    }

    /// `count` values in the given order. The range must have room for them.
    pub fn sequence(
        self,
        range: Interval,
        count: usize,
        order: ValueOrder,
        random: &mut Random,
    ) -> Vec<i128> {
        let length = count as i128;
        let mut values = if order.forbids_equals() {
            let from = |low: i128, slack: i128| {
                let low = low.min(range.high - length + 1).max(range.low);
                Interval::new(low, range.nearest(low + length - 1 + slack))
            };
            let window = match self {
                Self::AboveLow(distance) => from(range.low + distance, 0),
                Self::BelowHigh(distance) => from(range.high - distance - length + 1, 0),
                Self::Small(slack) => from(range.nearest(0) - length / 2, slack),
                Self::NearHigh(slack) => from(range.high - slack - length + 1, slack),
                Self::Runs(_) => from(uniform(range, random), 0),
                _ => range,
            };
            distinct(window, count, random)
        } else {
            let mut previous = None;
            let pick = |position| {
                *previous.insert(self.pick(
                    range,
                    SequencePlace { position, count: length, previous },
                    random,
                ))
            };
            (0..length).map(pick).collect()
        };
        match (order, self) {
            (ValueOrder::Sorted | ValueOrder::Increasing, _) | (_, Self::Rising) => {
                values.sort_unstable()
            }
            (_, Self::Falling) => values.sort_unstable_by(|a, b| b.cmp(a)),
            _ => {}
        }
        values
    }
}

pub fn uniform(range: Interval, random: &mut Random) -> i128 {
    let width = range.width() as u128;
    let offset = match width >> 64 {
        0 => (u128::from(random.bits()) * width) >> 64,
        _ => (u128::from(random.bits()) << 64 | u128::from(random.bits())) % width,
    };
    range.low + offset as i128
}

/// `count` different numbers of the range in random order, or all if it has fewer.
pub fn distinct(range: Interval, count: usize, random: &mut Random) -> Vec<i128> {
    if range.width() <= 3 * count as i128 {
        return random.sample(range.low..=range.high, count);
    }
    let mut seen = HashSet::new();
    let draws = std::iter::repeat_with(|| uniform(range, random));
    draws.filter(|&value| seen.insert(value)).take(count).collect()
}
