//! The steps that make a list or a number simpler.

use std::iter::successors;
use std::ops::Range;

/// Made lazily: a large input has thousands, and one of the first few usually serves.
pub type Candidates<T> = Box<dyn Iterator<Item = T> + Send>;

/// Ranges to take out of a list: all of it, then halves, quarters and so on, later ones first.
pub fn cuts(length: usize) -> impl Iterator<Item = Range<usize>> + Send {
    let widths = successors((length > 0).then_some(length), |&w| (w > 1).then(|| w.div_ceil(2)));
    widths.flat_map(move |width| {
        // An alternating pattern survives only the loss of a pair, wherever that pair starts.
        let step = if width == 2 { 1 } else { width };
        (1..=length).rev().step_by(step).map(move |end| end.saturating_sub(width)..end)
    })
}

pub fn without<T: Clone>(items: &[T], cut: &Range<usize>) -> Vec<T> {
    [&items[..cut.start], &items[cut.end..]].concat()
}

/// Numbers from `floor` to just below `value`, each halving the distance that is left.
pub fn smaller(value: usize, floor: usize) -> impl Iterator<Item = usize> + Send {
    let distances = successors(Some(value.saturating_sub(floor)), |distance| Some(distance / 2));
    distances.take_while(|&distance| distance > 0).map(move |distance| value - distance)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_go_from_everything_to_single_items() {
        assert_eq!(cuts(3).collect::<Vec<_>>(), [0..3, 1..3, 0..2, 0..1, 2..3, 1..2, 0..1]);
        assert_eq!(cuts(0).count(), 0);
    }

    #[test]
    fn smaller_numbers_go_from_the_floor_to_the_neighbour() {
        assert_eq!(smaller(30, 1).collect::<Vec<_>>(), [1, 16, 23, 27, 29]);
        assert_eq!(smaller(1, 1).count(), 0);
    }
}
