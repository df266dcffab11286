use std::ops::RangeInclusive;

/// SplitMix64. Suites are regenerated from this stream, so it uses integers alone and must not change.
pub struct Random {
    state: u64,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    /// A stream for each attempt of a search, so that any thread can make any attempt.
    pub fn for_attempt(seed: u64, attempt: u64) -> Self {
        Self::new(Self::new(Self::new(seed).bits() ^ attempt).bits())
    }

    pub fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        let width = (range.end() - range.start()) as u128 + 1;
        range.start() + ((u128::from(self.bits()) * width) >> 64) as usize
    }

    /// Favours the low end: each doubling of the distance from it is about as likely as the last.
    pub fn skewed(&mut self, range: RangeInclusive<usize>) -> usize {
        let width = range.end() - range.start();
        let digits = self.within(0..=(usize::BITS - width.leading_zeros()) as usize);
        let lowest = (1 << digits) / 2;
        range.start() + self.within(lowest..=width.min((2 * lowest).saturating_sub(1)))
    }

    /// Uniform, skewed or the largest, because mistakes gather at the bounds.
    pub fn varied(&mut self, range: RangeInclusive<usize>) -> usize {
        match self.within(0..=7) {
            0 => *range.end(),
            1..=3 => self.within(range),
            _ => self.skewed(range),
        }
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.within(0..=99) < chance
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.within(0..=items.len() - 1)]
    }

    /// `count` of the items, or all if there are fewer, in random order.
    pub fn sample<T>(&mut self, items: impl IntoIterator<Item = T>, count: usize) -> Vec<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        for index in 0..count.min(items.len()) {
            let chosen = self.within(index..=items.len() - 1);
            items.swap(index, chosen);
        }
        items.truncate(count);
        items
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_stream_is_splitmix64() {
        let mut random = Random::new(1234567);
        let expected = [6457827717110365317, 3203168211198807973, 9817491932198370423];
        assert_eq!([random.bits(), random.bits(), random.bits()], expected);
    }

    #[test]
    fn every_draw_covers_its_range_and_no_more() {
        let mut random = Random::new(1);
        for draw in [Random::within, Random::skewed, Random::varied] {
            for end in 3..=20 {
                let seen: BTreeSet<_> = (0..1000).map(|_| draw(&mut random, 3..=end)).collect();
                assert_eq!(seen, (3..=end).collect());
            }
        }
    }
}
