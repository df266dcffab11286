//! Baekjoon 2253: cross a row of stones in the fewest jumps, changing speed by at most one.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::instance::Instance;
use super::options::Options;
use super::random::Random;
use super::reader::InputReader;
use super::shrink::{Candidates, cuts, smaller, without};
use crate::model::Result;

#[derive(Clone)]
pub struct Stones {
    last: usize,
    /// In the order they are listed.
    blocked: Arc<[usize]>,
}

impl Instance for Stones {
    const SIZES: RangeInclusive<usize> = 2..=10_000;
    const QUICK_SIZE: usize = 120;
    const OPTIONS: &[&str] = &["blocked", "route", "speed", "wall", "order"];

    fn read(reader: &mut InputReader) -> Result<Self> {
        let last = reader.first("N", Self::SIZES)?;
        let count = reader.next("M", 0..=last - 2)?;
        let mut seen = vec![false; last];
        let blocked = (1..=count).map(|index| {
            let stone = reader.first(format_args!("blocked stone {index}"), 2..=last - 1)?;
            reader.distinct("stone", stone, &mut seen)
        });
        Ok(Self { last, blocked: blocked.collect::<Result<_>>()? })
    }

    fn answer(&self) -> Option<usize> {
        // For each stone, one bit for each speed that has landed on it. A blocked stone starts full.
        let mut landed = vec![[0u64; 3]; self.last + 1];
        for &stone in self.blocked.iter() {
            landed[stone] = [u64::MAX; 3];
        }
        let (mut frontier, mut next) = (vec![(1, 0)], Vec::new());
        let mut jumps = 0;
        while !frontier.is_empty() {
            jumps += 1;
            for (stone, speed) in frontier.drain(..) {
                for speed in next_speeds(speed) {
                    if stone + speed == self.last {
                        return Some(jumps);
                    }
                    let Some(speeds) = landed.get_mut(stone + speed) else { continue };
                    if speeds[speed / 64] >> (speed % 64) & 1 == 0 {
                        speeds[speed / 64] |= 1 << (speed % 64);
                        next.push((stone + speed, speed));
                    }
                }
            }
            std::mem::swap(&mut frontier, &mut next);
        }
        None
    }

    fn generate(last: usize, options: &Options, random: &mut Random) -> Result<Self> {
        let routes = [("none", None), ("fast", Some(100)), ("brisk", Some(60)), ("loose", Some(0))];
        let haste = options.word_or_any("route", &routes, random)?;
        let speed = options.number("speed", 1..=top_speed(*Self::SIZES.end()))?;
        let speed = speed.unwrap_or_else(|| random.varied(1..=top_speed(last)));
        let blocked = options.number("blocked", 0..=last - 2)?;
        let wall = match options.range("wall", 2..=last - 1)? {
            None if blocked.is_none() && last > 2 && random.percent(20) => {
                let start = last - random.varied(1..=last - 2);
                Some(start..=(start + random.within(0..=top_speed(start))).min(last - 1))
            }
            wall => wall,
        };
        let count = blocked.unwrap_or_else(|| random.varied(0..=last - 2));

        let mut spared = vec![false; last + 1];
        for stone in haste.map_or(Vec::new(), |haste| route(last, speed, haste, random)) {
            spared[stone] = true;
        }
        let in_wall = |stone: &usize| wall.as_ref().is_some_and(|wall| wall.contains(stone));
        let loose = (2..last).filter(|stone| !spared[*stone] && !in_wall(stone));
        let mut blocked = random.sample(loose, count);
        blocked.extend(wall.into_iter().flatten());
        Ok(Self { last, blocked: options.arrange(blocked, random)?.into() })
    }

    fn uniform(last: usize, random: &mut Random) -> Self {
        let count = random.within(0..=last - 2);
        Self { last, blocked: random.sample(2..last, count).into() }
    }

    fn simpler(self) -> Candidates<Self> {
        let Self { last, blocked } = self;
        let [near, listed, row] = [(); 3].map(|()| blocked.clone());
        // Rows that go wrong are scattered, so short ones are all tried.
        let ends = (2..last.min(24)).chain(smaller(last, 24));
        let nearer = ends.map(move |last| Self {
            last,
            blocked: near.iter().copied().filter(|&stone| stone < last).collect(),
        });
        let freer = cuts(blocked.len())
            .map(move |cut| Self { last, blocked: without(&listed, &cut).into() });
        let closer = cuts(last - 2).map(move |cut| {
            let gone = cut.start + 2..cut.end + 2;
            let kept = row.iter().filter(|stone| !gone.contains(stone));
            let moved = kept.map(|&stone| stone - if stone < gone.end { 0 } else { gone.len() });
            Self { last: last - gone.len(), blocked: moved.collect() }
        });
        let sorted = (!blocked.is_sorted()).then(|| {
            let mut stones = blocked.to_vec();
            stones.sort_unstable();
            Self { last, blocked: stones.into() }
        });
        Box::new(sorted.into_iter().chain(nearer).chain(freer).chain(closer))
    }
}

/// Standing still before the first jump counts as speed 0.
fn next_speeds(speed: usize) -> RangeInclusive<usize> {
    speed.max(2) - 1..=speed + 1
}

/// The speed reached by accelerating all the way to stone `last`.
fn top_speed(last: usize) -> usize {
    ((8 * (last - 1) + 1).isqrt() - 1) / 2
}

/// The stones of a way to `last` no faster than `limit`. `haste` is the percentage of jumps that
/// are as long as they can be; the others are random.
fn route(last: usize, limit: usize, haste: usize, random: &mut Random) -> Vec<usize> {
    let (mut stone, mut speed) = (1, 0);
    let mut stones = Vec::new();
    while stone < last {
        let fits =
            |&s: &usize| s <= limit && stone + s <= last && can_cover(last - stone - s, s, limit);
        let speeds: Vec<usize> = next_speeds(speed).filter(fits).collect();
        speed = if random.percent(haste) { speeds[speeds.len() - 1] } else { random.pick(&speeds) };
        stone += speed;
        stones.push(stone);
    }
    stones
}

/// A given number of jumps covers any distance between always braking and always accelerating.
fn can_cover(distance: usize, speed: usize, limit: usize) -> bool {
    if distance >= speed * (speed - 1) / 2 {
        return true;
    }
    let (mut least, mut most, mut jumps) = (0, 0, 0);
    while most < distance {
        jumps += 1;
        least += speed.saturating_sub(jumps).max(1);
        most += (speed + jumps).min(limit);
    }
    least <= distance
}

impl fmt::Display for Stones {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{} {}", self.last, self.blocked.len())?;
        self.blocked.iter().try_for_each(|stone| writeln!(f, "{stone}"))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::reference::tests::check_random_instances;

    /// Follows every sequence of jumps.
    fn brute_force(stones: &Stones) -> Option<usize> {
        fn land(stones: &Stones, stone: usize, length: usize) -> Option<usize> {
            if length == 0 || stone > stones.last || stones.blocked.contains(&stone) {
                return None;
            }
            let onward = [length - 1, length, length + 1].into_iter();
            let rest = onward.filter_map(|length| land(stones, stone + length, length)).min();
            if stone == stones.last { Some(1) } else { rest.map(|jumps| jumps + 1) }
        }
        land(stones, 2, 1)
    }

    #[test]
    fn agrees_with_brute_force_on_every_small_input() {
        for last in 2..=14 {
            for bits in 0..1usize << (last - 2) {
                let blocked = (2..last).filter(|stone| bits >> (stone - 2) & 1 == 1).collect();
                let stones = Stones { last, blocked };
                assert_eq!(stones.answer(), brute_force(&stones), "{stones}");
            }
        }
    }

    #[test]
    fn agrees_with_brute_force_on_random_inputs() {
        check_random_instances(15..=24, 200, brute_force);
    }

    #[test]
    fn agrees_with_a_forward_table_on_long_rows() {
        check_random_instances(28..=1200, 25, |stones: &Stones| {
            let mut fewest = vec![HashMap::new(); 2 * stones.last + 2];
            fewest[2].insert(1, 1);
            for stone in (2..stones.last).filter(|stone| !stones.blocked.contains(stone)) {
                for (length, jumps) in std::mem::take(&mut fewest[stone]) {
                    for length in (length - 1..=length + 1).filter(|&length| length > 0) {
                        let known = fewest[stone + length].entry(length).or_insert(usize::MAX);
                        *known = (jumps + 1).min(*known);
                    }
                }
            }
            fewest[stones.last].values().copied().min()
        });
    }

    #[test]
    fn a_free_row_takes_as_many_jumps_as_the_first_triangle_that_covers_it() {
        for (last, jumps) in [(9871, 140), (9872, 141), (10_000, 141)] {
            assert_eq!(Stones { last, blocked: Arc::default() }.answer(), Some(jumps));
        }
    }

    #[test]
    fn a_planted_route_is_legal() {
        let mut random = Random::new(3);
        for last in 2..=400 {
            let (limit, haste) = (random.within(1..=30), random.pick(&[0, 60, 100]));
            let stones = route(last, limit, haste, &mut random);
            let blocked = (2..last).filter(|stone| !stones.contains(stone)).collect();
            let answer = Stones { last, blocked }.answer();
            assert!(answer.is_some_and(|jumps| jumps <= stones.len()), "{stones:?}");
        }
    }
}
