//! Draws the characters of words and grids.

use super::spread::{SequencePlace, Spread};
use crate::description::interval::Interval;
use crate::model::WordPattern;
use crate::reference::Random;

/// The characters of all rows. Each of `counted` occurs just that often, which must be possible.
pub fn draw_letters(
    pattern: &WordPattern,
    (rows, length): (usize, usize),
    counted: &[(u8, usize)],
    spread: Spread,
    random: &mut Random,
) -> Vec<u8> {
    let is_free = |character: &u8| counted.iter().all(|one| one.0 != *character);
    let mut free = pattern.clone();
    // With every character counted, all of these are written over.
    if pattern.middle.iter().any(is_free) {
        free.middle.retain(is_free);
    }
    let (mut previous, count) = (None, rows * length);
    let draw = |position: usize| {
        let allowed = free.allowed_at(position % length, length);
        let place = SequencePlace { position: position as i128, count: count as i128, previous };
        let rank = spread.pick(Interval::new(0, allowed.len() as i128 - 1), place, random);
        allowed[*previous.insert(rank) as usize]
    };
    let mut letters: Vec<u8> = (0..count).map(draw).collect();
    let planted =
        counted.iter().flat_map(|&(character, times)| std::iter::repeat_n(character, times));
    if !counted.is_empty() {
        for (position, character) in
            random.sample(0..count, planted.clone().count()).into_iter().zip(planted)
        {
            letters[position] = character;
        }
    }
    // A line that starts or ends with a space would read as badly spaced.
    for row in letters.chunks_mut(length.max(1)).filter(|_| is_free(&b' ')) {
        for position in [0, length - 1] {
            let other = free.allowed_at(position, length).iter().find(|&&other| other != b' ');
            if let (b' ', Some(&other)) = (row[position], other) {
                row[position] = other;
            }
        }
    }
    letters
}
