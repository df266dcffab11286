//! Chooses the fewest inputs that between them catch every wrong program.

/// How many choices the search for fewer than the greedy one may try.
const MOST_STEPS: usize = 20_000;

/// `catchers` lists for each program the inputs that catch it, of which it has at least one.
pub fn fewest(catchers: &[Vec<usize>]) -> Vec<usize> {
    let (mut best, mut steps) = (None, MOST_STEPS);
    extend(catchers.iter().collect(), &mut Vec::new(), &mut best, &mut steps);
    let mut best = best.unwrap_or_default();
    best.sort_unstable();
    best
}

/// Tries each way to catch the program that has the fewest, the most useful first.
fn extend(
    open: Vec<&Vec<usize>>,
    chosen: &mut Vec<usize>,
    best: &mut Option<Vec<usize>>,
    steps: &mut usize,
) {
    let Some(hardest) = open.iter().min_by_key(|inputs| inputs.len()) else {
        *best = Some(chosen.clone());
        return;
    };
    let left_by = |input: &usize| {
        open.iter().copied().filter(|inputs| !inputs.contains(input)).collect::<Vec<_>>()
    };
    let mut ways: Vec<_> = hardest.iter().map(|input| (*input, left_by(input))).collect();
    ways.sort_by_key(|(_, left)| left.len());
    for (input, left) in ways {
        if best.as_ref().is_some_and(|best| *steps == 0 || chosen.len() + 1 >= best.len()) {
            return;
        }
        *steps = steps.saturating_sub(1);
        chosen.push(input);
        extend(left, chosen, best, steps);
        chosen.pop();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_input_that_catches_most_is_not_always_among_the_fewest() {
        // Input 0 catches four of the six, and 1 and 2 three each.
        let catchers = [vec![0, 1], vec![0, 1], vec![0, 2], vec![0, 2], vec![3, 1], vec![4, 2]];
        assert_eq!(fewest(&catchers), [1, 2]);
        assert_eq!(fewest(&[]), [0; 0]);
    }
}
