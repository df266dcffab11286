//! Baekjoon 2240: catch the most plums from two trees with a limited number of moves.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::instance::Instance;
use super::options::Options;
use super::random::Random;
use super::reader::InputReader;
use super::shrink::{Candidates, cuts, smaller, without};
use crate::model::Result;

const MOVES: RangeInclusive<usize> = 1..=30;

#[derive(Clone)]
pub struct Plums {
    moves: usize,
    /// The tree, 1 or 2, that drops each second's plum.
    trees: Arc<[usize]>,
}

impl Instance for Plums {
    const SIZES: RangeInclusive<usize> = 1..=1000;
    const OPTIONS: &[&str] = &["moves", "runs", "first", "noise"];

    fn read(reader: &mut InputReader) -> Result<Self> {
        let seconds = reader.first("T", Self::SIZES)?;
        let moves = reader.next("W", MOVES)?;
        let tree = |second| reader.first(format_args!("the tree of plum {second}"), 1..=2);
        Ok(Self { moves, trees: (1..=seconds).map(tree).collect::<Result<_>>()? })
    }

    fn answer(&self) -> Option<usize> {
        // The best catch so far for each exact number of moves, whose parity tells the tree.
        // Zero is right for all of them at first: any number of moves fits before the first plum.
        let mut caught = vec![0; self.moves + 1];
        for &tree in self.trees.iter() {
            let mut best = 0;
            for (moves, caught) in caught.iter_mut().enumerate() {
                best = best.max(*caught);
                *caught = best + usize::from(moves % 2 + 1 == tree);
            }
        }
        caught.into_iter().max()
    }

    fn generate(size: usize, options: &Options, random: &mut Random) -> Result<Self> {
        let moves = options.number("moves", MOVES)?.unwrap_or_else(|| {
            // With a move for every other plum there is hardly anything to choose.
            let scarce = (size / 3).clamp(1, *MOVES.end());
            let most = random.pick(&[scarce, scarce, *MOVES.end()]);
            random.varied(1..=most)
        });
        let runs = options.number("runs", 1..=size)?.unwrap_or_else(|| random.varied(1..=size));
        let mut tree = options.number("first", 1..=2)?.unwrap_or_else(|| random.within(1..=2));
        let noise = options.number("noise", 0..=50)?;
        let noise = noise.unwrap_or_else(|| random.pick(&[0, 0, 0, 10, 50]));
        let mut starts_run = vec![false; size];
        for second in random.sample(1..size, runs - 1) {
            starts_run[second] = true;
        }
        let trees = starts_run.into_iter().map(|starts_run| {
            tree = if starts_run { other(tree) } else { tree };
            if random.percent(noise) { other(tree) } else { tree }
        });
        Ok(Self { moves, trees: trees.collect() })
    }

    fn uniform(size: usize, random: &mut Random) -> Self {
        let moves = random.within(MOVES);
        Self { moves, trees: (0..size).map(|_| random.within(1..=2)).collect() }
    }

    fn simpler(self) -> Candidates<Self> {
        let Self { moves, trees } = self;
        let (seconds, all, same) = (trees.len(), trees.clone(), trees.clone());
        let fewer_moves = smaller(moves, 1).map(move |moves| Self { moves, trees: same.clone() });
        let shorter = cuts(seconds).filter(move |cut| cut.len() < seconds).flat_map(move |cut| {
            let rest: Arc<[usize]> = without(&all, &cut).into();
            // Losing runs without losing moves often makes the input too easy to go wrong on.
            let reduced = moves.saturating_sub(changes(&all) - changes(&rest)).max(1);
            let budgets = (reduced < moves).then_some(reduced).into_iter().chain([moves]);
            budgets.map(move |moves| Self { moves, trees: rest.clone() })
        });
        let twos: Vec<_> = (0..seconds).filter(|&second| trees[second] == 2).collect();
        let plainer = twos.into_iter().map(move |second| {
            let trees = [&trees[..second], &[1], &trees[second + 1..]].concat();
            Self { moves, trees: trees.into() }
        });
        Box::new(fewer_moves.chain(shorter).chain(plainer))
    }
}

fn other(tree: usize) -> usize {
    3 - tree
}

/// The moves that catching every plum takes.
fn changes(trees: &[usize]) -> usize {
    std::iter::once(&1).chain(trees).zip(trees).filter(|(from, to)| from != to).count()
}

impl fmt::Display for Plums {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{} {}", self.trees.len(), self.moves)?;
        self.trees.iter().try_for_each(|tree| writeln!(f, "{tree}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference::tests::check_random_instances;

    /// Tries every choice of the tree to stand under in each second.
    fn brute_force(plums: &Plums) -> Option<usize> {
        let falls = plums.trees.iter().rev().fold(0u32, |bits, &t| bits << 1 | u32::from(t == 2));
        let all = (1u32 << plums.trees.len()) - 1;
        let allowed = |stand: &u32| ((stand ^ stand << 1) & all).count_ones() <= plums.moves as u32;
        (0..=all).filter(allowed).map(|stand| (!(stand ^ falls) & all).count_ones() as usize).max()
    }

    #[test]
    fn agrees_with_brute_force_on_every_small_input() {
        for seconds in 1..=9 {
            for bits in 0..1usize << seconds {
                for moves in 1..=seconds + 1 {
                    let trees = (0..seconds).map(|second| 1 + (bits >> second & 1)).collect();
                    let plums = Plums { moves, trees };
                    assert_eq!(plums.answer(), brute_force(&plums), "{plums}");
                }
            }
        }
    }

    #[test]
    fn agrees_with_brute_force_on_random_inputs() {
        check_random_instances(10..=15, 200, brute_force);
    }

    #[test]
    fn agrees_with_a_backward_table_at_full_size() {
        check_random_instances(16..=1000, 50, |plums: &Plums| {
            let mut ahead = vec![[0, 0]; plums.moves + 1];
            for &tree in plums.trees.iter().rev() {
                let catch = |left: usize, at: usize| ahead[left][at] + usize::from(at + 1 == tree);
                let best = |left: usize, at: usize| match left {
                    0 => catch(0, at),
                    _ => catch(left, at).max(catch(left - 1, 1 - at)),
                };
                ahead = (0..=plums.moves).map(|left| [best(left, 0), best(left, 1)]).collect();
            }
            Some(ahead[plums.moves][0])
        });
    }
}
