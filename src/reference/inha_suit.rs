//! Baekjoon 12786: fly through a hole in every tree with the fewest teleports.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::instance::Instance;
use super::options::Options;
use super::random::Random;
use super::reader::InputReader;
use super::shrink::{Candidates, cuts, smaller, without};
use crate::model::Result;

const TOP: usize = 20;
const HEIGHTS: RangeInclusive<usize> = 1..=TOP;
const MAX_LIMIT: usize = 50;
/// The statement sets no bound on M; this one only keeps the error message readable.
const MAX_LISTED_HOLES: usize = 1_000_000;

#[derive(Clone)]
pub struct Forest {
    limit: usize,
    /// The holes of each tree, in the order they are listed.
    trees: Arc<[Vec<usize>]>,
}

impl Instance for Forest {
    const SIZES: RangeInclusive<usize> = 1..=100;
    const OPTIONS: &[&str] = &["limit", "holes", "heights", "glide", "order"];

    fn read(reader: &mut InputReader) -> Result<Self> {
        let count = reader.first("N", Self::SIZES)?;
        let limit = reader.first("K", 0..=MAX_LIMIT)?;
        let trees = (1..=count).map(|tree| {
            let bounds = if reader.is_canonical() { HEIGHTS } else { 0..=MAX_LISTED_HOLES };
            let holes = reader.first(format_args!("M of tree {tree}"), bounds)?;
            let mut seen = [false; TOP + 1];
            let heights = (1..=holes).map(|hole| {
                let height = reader.next(format_args!("height {hole} of tree {tree}"), HEIGHTS)?;
                reader.distinct("height", height, &mut seen)
            });
            heights.collect()
        });
        Ok(Self { limit, trees: trees.collect::<Result<_>>()? })
    }

    fn answer(&self) -> Option<usize> {
        fewest_teleports(&self.trees).filter(|&teleports| teleports <= self.limit)
    }

    fn generate(size: usize, options: &Options, random: &mut Random) -> Result<Self> {
        let holes = options.range("holes", HEIGHTS)?.unwrap_or_else(|| 1..=random.varied(HEIGHTS));
        let heights = options.range("heights", HEIGHTS)?;
        let heights = heights
            .unwrap_or_else(|| random.pick(&[&HEIGHTS, &HEIGHTS, &(1..=12), &(8..=TOP)]).clone());
        let glide = options.number("glide", 0..=100)?;
        let glide = glide.unwrap_or_else(|| random.pick(&[0, 0, 50, 80, 100]));
        let mut height = 1;
        let trees = (0..size).map(|_| {
            height = if random.percent(glide) {
                random.pick(&free_moves(height))
            } else {
                random.within(heights.clone())
            };
            let others = random.within(holes.clone()) - 1;
            let mut tree = random.sample(heights.clone().filter(|&other| other != height), others);
            tree.push(height);
            options.arrange(tree, random)
        });
        let trees: Arc<[_]> = trees.collect::<Result<_>>()?;

        let needed = fewest_teleports(&trees).unwrap_or(0);
        let (exact, short) = (needed.min(MAX_LIMIT), needed.saturating_sub(1).min(MAX_LIMIT));
        let any = random.within(0..=MAX_LIMIT);
        let limit = match options.text("limit") {
            Some("exact") => exact,
            Some("short") => short,
            _ => match options.number("limit", 0..=MAX_LIMIT) {
                Ok(limit) => limit.unwrap_or_else(|| random.pick(&[exact, short, any, MAX_LIMIT])),
                Err(error) => return Err(error.with_remedy("`exact` and `short` work too")),
            },
        };
        Ok(Self { limit, trees })
    }

    fn uniform(size: usize, random: &mut Random) -> Self {
        let limit = random.within(0..=MAX_LIMIT);
        let trees = (0..size).map(|_| {
            let holes = random.within(HEIGHTS);
            random.sample(HEIGHTS, holes)
        });
        Self { limit, trees: trees.collect() }
    }

    fn simpler(self) -> Candidates<Self> {
        let Self { limit, trees } = self;
        let count = trees.len();
        let [all, same, thinned] = [(); 3].map(|()| trees.clone());
        let needed = fewest_teleports(&trees).unwrap_or(0);
        let shorter = cuts(count).filter(move |cut| cut.len() < count).flat_map(move |cut| {
            let trees: Arc<[_]> = without(&all, &cut).into();
            // Most mistakes show only while the limit stays as tight, or as loose, as it was.
            let alike = (limit + fewest_teleports(&trees).unwrap_or(0)).saturating_sub(needed);
            let limits = Some(alike.min(MAX_LIMIT))
                .filter(|&alike| alike != limit)
                .into_iter()
                .chain([limit]);
            limits.map(move |limit| Self { limit, trees: trees.clone() })
        });
        let stricter = smaller(limit, 0).map(move |limit| Self { limit, trees: same.clone() });
        let fewer_holes = with_one_tree_changed(limit, thinned, |holes| {
            let cuts = cuts(holes.len()).filter(|cut| cut.len() < holes.len());
            cuts.map(|cut| without(holes, &cut)).collect()
        });
        let plainer = with_one_tree_changed(limit, trees, plainer_holes);
        Box::new(shorter.chain(fewer_holes).chain(stricter).chain(plainer))
    }
}

/// Staying, up, down and doubling. A move off either end is the same as staying.
fn free_moves(height: usize) -> [usize; 4] {
    [height, (height + 1).min(TOP), (height - 1).max(1), (2 * height).min(TOP)]
}

/// A teleport reaches any hole, so it never pays to spend one early: keep the heights that the
/// fewest teleports so far can reach, and spend one only when a tree stops them all.
fn fewest_teleports(trees: &[Vec<usize>]) -> Option<usize> {
    let set = |heights: &[usize]| heights.iter().fold(0u32, |set, height| set | 1 << height);
    let (mut reached, mut teleports) = (set(&[1]), 0);
    for holes in trees {
        let from = HEIGHTS.filter(|height| reached >> height & 1 == 1);
        reached = from.fold(0, |next, height| next | set(&free_moves(height))) & set(holes);
        if reached == 0 {
            (reached, teleports) = (set(holes), teleports + 1);
        }
    }
    trees.iter().all(|holes| !holes.is_empty()).then_some(teleports)
}

fn with_one_tree_changed(
    limit: usize,
    trees: Arc<[Vec<usize>]>,
    changes: fn(&[usize]) -> Vec<Vec<usize>>,
) -> impl Iterator<Item = Forest> + Send {
    (0..trees.len()).flat_map(move |index| {
        let trees = trees.clone();
        changes(&trees[index]).into_iter().map(move |holes| {
            let mut trees = trees.to_vec();
            trees[index] = holes;
            Forest { limit, trees: trees.into() }
        })
    })
}

/// The same holes in order, then with one of them lower.
fn plainer_holes(holes: &[usize]) -> Vec<Vec<usize>> {
    let mut sorted = holes.to_vec();
    sorted.sort_unstable();
    let lowered = holes.iter().enumerate().flat_map(|(index, &height)| {
        let free = smaller(height, 1).filter(|lower| !holes.contains(lower));
        free.map(move |lower| [&holes[..index], &[lower], &holes[index + 1..]].concat())
    });
    (sorted != holes).then_some(sorted).into_iter().chain(lowered).collect()
}

impl fmt::Display for Forest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}\n{}", self.trees.len(), self.limit)?;
        self.trees.iter().try_for_each(|holes| {
            write!(f, "{}", holes.len())?;
            holes.iter().try_for_each(|height| write!(f, " {height}"))?;
            writeln!(f)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference::tests::check_random_instances;

    fn cost(from: usize, to: usize) -> usize {
        usize::from(from.abs_diff(to) > 1 && to != if from >= 10 { 20 } else { from + from })
    }

    /// Tries every choice of one hole in each tree.
    fn brute_force(forest: &Forest) -> Option<usize> {
        fn fly(from: usize, trees: &[Vec<usize>]) -> Option<usize> {
            let Some((holes, rest)) = trees.split_first() else { return Some(0) };
            holes.iter().filter_map(|&to| Some(cost(from, to) + fly(to, rest)?)).min()
        }
        fly(1, &forest.trees).filter(|&teleports| teleports <= forest.limit)
    }

    #[test]
    fn agrees_with_brute_force_on_every_small_input() {
        let singles: Vec<_> = HEIGHTS.map(|height| vec![height]).collect();
        let pairs = HEIGHTS.flat_map(|low| (low + 1..=TOP).map(move |high| vec![low, high]));
        let middles: Vec<_> = pairs.chain(singles.clone()).collect();
        for first in &singles {
            for middle in &middles {
                for last in &singles {
                    let trees = [first.clone(), middle.clone(), last.clone()].into();
                    let forest = Forest { limit: 2, trees };
                    assert_eq!(forest.answer(), brute_force(&forest), "{forest}");
                }
            }
        }
    }

    #[test]
    fn agrees_with_brute_force_on_random_inputs() {
        check_random_instances(1..=5, 400, brute_force);
    }

    #[test]
    fn agrees_with_a_table_of_every_hole_at_full_size() {
        check_random_instances(6..=100, 300, |forest: &Forest| {
            let mut fewest = vec![(1, 0)];
            for holes in forest.trees.iter() {
                let best = |to| fewest.iter().map(|&(from, used)| used + cost(from, to)).min();
                fewest = holes.iter().map(|&to| (to, best(to).unwrap())).collect();
            }
            fewest.iter().map(|hole| hole.1).min().filter(|&teleports| teleports <= forest.limit)
        });
    }
}
