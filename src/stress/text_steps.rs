//! Guesses at simpler forms of an input whose format is unknown. The suite's validator sorts them out.
//!
//! Most formats state how many lines, words or letters follow, so each cut is offered together with
//! a matching change to the numbers that could be that count. Every guess is shorter, or as long
//! with a number nearer zero, so shrinking ends.

use std::ops::Range;
use std::sync::Arc;

use crate::reference::{Candidates, cuts, smaller, without};

/// How many numbers are tried as the count of one list.
const MAX_COUNTS: usize = 4;
/// The most lines that one item of a list is taken to fill.
const MAX_ITEM_LINES: usize = 3;

/// Up to this many lines, guesses are made that grow with the square of their number.
const MAX_SEARCHED_LINES: usize = 100;

type Word = Vec<u8>;

/// A word's line, and its index in that line.
type Place = (usize, usize);

#[derive(Clone)]
struct Text {
    lines: Vec<Vec<Word>>,
}

pub fn simpler(input: &[u8]) -> Candidates<Vec<u8>> {
    let text = Arc::new(Text::parse(input));
    let guesses = fewer_lines(text.clone())
        .chain(fewer_tests(text.clone()))
        .chain(fewer_vertices(text.clone()))
        .chain(fewer_words(text.clone()))
        .chain(fewer_letters(text.clone()))
        .chain(smaller_numbers(text));
    Box::new(guesses.map(|text| text.to_bytes()))
}

fn fewer_lines(text: Arc<Text>) -> impl Iterator<Item = Text> + Send {
    let total = text.lines.len();
    let items = (MAX_ITEM_LINES..total).rev().map(|last| last + 1 - MAX_ITEM_LINES..last + 1);
    cuts(total).filter(move |cut| cut.len() < total).chain(items).flat_map(move |cut| {
        let counts = text.counts((cut.start, 0), |(line, _), count| count < total - line);
        let item_counts = (1..=MAX_ITEM_LINES).filter(|lines| cut.len() % lines == 0);
        let lost: Vec<_> = item_counts.map(|lines| cut.len() / lines).collect();
        Text { lines: without(&text.lines, &cut) }.with_counts_lowered(counts, lost)
    })
}

/// Without one test of any length, where the first line may count the tests.
fn fewer_tests(text: Arc<Text>) -> impl Iterator<Item = Text> + Send {
    let total = text.lines.len();
    let tests =
        magnitude(&text.lines[0][0]).filter(|&tests| tests > 1 && total <= MAX_SEARCHED_LINES);
    let spans = (1..total)
        .flat_map(move |start| (start + MAX_ITEM_LINES + 1..=total).map(move |end| start..end));
    spans.map_while(move |cut| {
        Some(Text { lines: without(&text.lines, &cut) }.with_word((0, 0), (tests? - 1).to_string()))
    })
}

/// With the two ends of an edge made one, where a number may count the vertices of a tree below it.
fn fewer_vertices(text: Arc<Text>) -> impl Iterator<Item = Text> + Send {
    let total = if text.lines.len() <= MAX_SEARCHED_LINES { text.lines.len() } else { 0 };
    let trees = (0..total)
        .flat_map(|head| (head + 1..=head + MAX_ITEM_LINES).map(move |first| (head, first)));
    trees.flat_map(move |(head, first)| {
        let (text, vertices) = (text.clone(), magnitude(&text.lines[head][0]).unwrap_or(0));
        let edges = first..first.saturating_add(vertices.saturating_sub(1));
        let ends = if edges.end <= total { edges.clone() } else { 0..0 }
            .flat_map(|line| [(line, 0), (line, 1)]);
        ends.filter_map(move |end| text.contracted(head, edges.clone(), end))
    })
}

fn fewer_words(text: Arc<Text>) -> impl Iterator<Item = Text> + Send {
    (0..text.lines.len()).flat_map(move |line| {
        let (text, width) = (text.clone(), text.lines[line].len());
        cuts(width).filter(move |cut| cut.len() < width).flat_map(move |cut| {
            // A count on the same line stands for the words after it.
            let fits = |(at, index): Place, count| {
                count == if at == line { width - index - 1 } else { width }
            };
            let counts = text.counts((line, cut.start), fits);
            let versions =
                text.cut_rows(line, |row| (row.len() == width).then(|| without(row, &cut)));
            with_counts_lowered(versions, counts, &cut)
        })
    })
}

fn fewer_letters(text: Arc<Text>) -> impl Iterator<Item = Text> + Send {
    text.places().collect::<Vec<_>>().into_iter().flat_map(move |(line, index)| {
        let (text, length) = (text.clone(), text.lines[line][index].len());
        let counts = text.counts((line, index), |_, count| count == length);
        // Digits are letters when something counts them, as in a grid of 0 and 1.
        let word = &text.lines[line][index];
        let is_cut = word.is_ascii() && (magnitude(word).is_none() || !counts.is_empty());
        cuts(if is_cut { length } else { 0 }).filter(move |cut| cut.len() < length).flat_map(
            move |cut| {
                let versions = text.cut_rows(line, |row| {
                    let word = row.get(index).filter(|word| word.len() == length)?;
                    Some([&row[..index], &[without(word, &cut)], &row[index + 1..]].concat())
                });
                with_counts_lowered(versions, counts.clone(), &cut)
            },
        )
    })
}

fn smaller_numbers(text: Arc<Text>) -> impl Iterator<Item = Text> + Send {
    text.places().collect::<Vec<_>>().into_iter().flat_map(move |(line, index)| {
        let (text, word) = (text.clone(), &text.lines[line][index]);
        let (size, negative) = (magnitude(word), word.starts_with(b"-"));
        let positive = size.filter(|_| negative).map(|size| size.to_string());
        let size = size.unwrap_or(0);
        let nearer = (size > 0).then_some(0).into_iter().chain(smaller(size, 1));
        let nearer = nearer.map(move |size| match negative && size > 0 {
            true => format!("-{size}"),
            false => size.to_string(),
        });
        nearer.chain(positive).flat_map(move |word| {
            // A mistake about equal values survives only if they change together.
            let old = &text.lines[line][index];
            let later = text.places().filter(|&at| at > (line, index));
            let twins: Vec<_> = later.filter(|at| text.lines[at.0][at.1] == *old).collect();
            let alone = text.with_word((line, index), word.clone());
            let together = (!twins.is_empty()).then(|| {
                let mut text = alone.clone();
                for at in twins.iter() {
                    text.lines[at.0][at.1] = word.clone().into_bytes();
                }
                text
            });
            together.into_iter().chain([alone])
        })
    })
}

fn with_counts_lowered(
    versions: Vec<Text>,
    counts: Vec<(Place, usize)>,
    cut: &Range<usize>,
) -> impl Iterator<Item = Text> + Send + use<> {
    let lost = cut.len();
    versions.into_iter().flat_map(move |text| text.with_counts_lowered(counts.clone(), vec![lost]))
}

fn magnitude(word: &[u8]) -> Option<usize> {
    str::from_utf8(word.strip_prefix(b"-").unwrap_or(word)).ok()?.parse().ok()
}

impl Text {
    fn parse(input: &[u8]) -> Self {
        let lines = input.strip_suffix(b"\n").unwrap_or(input).split(|&byte| byte == b'\n');
        let words = |line: &[u8]| line.split(|&byte| byte == b' ').map(Vec::from).collect();
        Self { lines: lines.map(words).collect() }
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.lines.iter().flat_map(|line| line.join(&b' ').into_iter().chain([b'\n'])).collect()
    }

    fn places(&self) -> impl Iterator<Item = Place> {
        let lines = self.lines.iter().enumerate();
        lines.flat_map(|(line, words)| (0..words.len()).map(move |index| (line, index)))
    }

    /// The numbers before `end` that `fits` takes for a count. Counts head the input or the list,
    /// so only the first few words of the first and the nearest lines are looked at.
    fn counts(&self, end: Place, fits: impl Fn(Place, usize) -> bool) -> Vec<(Place, usize)> {
        let nearest = end.0.saturating_sub(2).max(2)..=end.0;
        let places = (0..2).chain(nearest).flat_map(|line| (0..4).map(move |index| (line, index)));
        let numbers = places.filter(|&place| place < end).filter_map(|(line, index)| {
            let word = self.lines[line].get(index).filter(|word| !word.starts_with(b"-"))?;
            Some(((line, index), magnitude(word)?))
        });
        numbers.filter(|&(place, count)| fits(place, count)).take(MAX_COUNTS).collect()
    }

    /// With `line` alone cut; then, as for a matrix or parallel lists, with the like lines after it too.
    fn cut_rows(&self, line: usize, cut: impl Fn(&[Word]) -> Option<Vec<Word>>) -> Vec<Self> {
        let rows: Vec<_> = self.lines[line..].iter().map_while(|row| cut(row)).collect();
        let spans = [1].into_iter().chain((rows.len() > 1).then_some(rows.len()));
        let splice =
            |span| [&self.lines[..line], &rows[..span], &self.lines[line + span..]].concat();
        spans.map(|span| Self { lines: splice(span) }).collect()
    }

    /// Without the vertex at `end`, whose edges go to its neighbour there. `head` counts the vertices.
    fn contracted(&self, head: usize, edges: Range<usize>, end: Place) -> Option<Self> {
        let vertex = |line: usize, index: usize| magnitude(self.lines[line].get(index)?);
        let all = edges.clone().map(|line| Some([vertex(line, 0)?, vertex(line, 1)?]));
        let all = all.collect::<Option<Vec<_>>>()?;
        let (gone, kept) = (vertex(end.0, end.1)?, vertex(end.0, 1 - end.1)?);
        let (first, count) = (*all.iter().flatten().min()?, edges.len() + 1);
        let mut text = self.with_word((head, 0), edges.len().to_string());
        for (line, ends) in edges.clone().zip(all) {
            for (index, old) in ends.into_iter().enumerate() {
                let new = if old == gone { kept } else { old };
                text.lines[line][index] = (new - usize::from(new > gone)).to_string().into_bytes();
            }
        }
        // A line between that has a word for each vertex.
        for line in text.lines[head + 1..edges.start].iter_mut().filter(|line| line.len() == count)
        {
            line.remove((gone - first).min(count - 1));
        }
        text.lines.remove(end.0);
        Some(text)
    }

    /// With each count lowered by each of `lost`, and last as it is.
    fn with_counts_lowered(
        self,
        counts: Vec<(Place, usize)>,
        lost: Vec<usize>,
    ) -> impl Iterator<Item = Self> + Send + use<> {
        let changes = lost.iter().flat_map(|&lost| {
            counts.iter().filter_map(move |&(place, count)| Some((place, count.checked_sub(lost)?)))
        });
        let changes: Vec<_> = changes.map(Some).chain([None]).collect();
        changes.into_iter().map(move |change| match change {
            Some((place, count)) => self.with_word(place, count.to_string()),
            None => self.clone(),
        })
    }

    fn with_word(&self, (line, index): Place, word: String) -> Self {
        let mut text = self.clone();
        text.lines[line][index] = word.into_bytes();
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Takes the first guess that `keeps`, until there is none. Lines are written with `/`.
    fn shrunk(input: &str, keeps: impl Fn(&[Vec<&str>]) -> bool) -> String {
        let mut input = input.replace('/', "\n") + "\n";
        loop {
            let mut guesses = simpler(input.as_bytes()).map(|g| String::from_utf8(g).unwrap());
            let kept = guesses.find(|guess| {
                keeps(&guess.lines().map(|line| line.split(' ').collect()).collect::<Vec<_>>())
            });
            match kept {
                Some(guess) => input = guess,
                None => return input.trim_end().replace('\n', "/"),
            }
        }
    }

    fn counts(word: &str, count: usize) -> bool {
        word == count.to_string()
    }

    #[test]
    fn a_counted_list_loses_words_and_its_numbers_near_zero() {
        let keeps = |lines: &[Vec<&str>]| {
            lines.len() == 2
                && counts(lines[0][0], lines[1].len())
                && lines[1].iter().any(|word| word.parse().is_ok_and(|n: i64| n < -40))
        };
        assert_eq!(shrunk("6/5 900 -77 3 -2 8", keeps), "1/-41");
    }

    #[test]
    fn equal_numbers_stay_equal() {
        let keeps = |lines: &[Vec<&str>]| lines[0].windows(2).any(|pair| pair[0] == pair[1]);
        assert_eq!(shrunk("4 58 58 9", keeps), "0 0");
    }

    #[test]
    fn parallel_lists_lose_the_same_places() {
        let keeps = |lines: &[Vec<&str>]| {
            lines.len() == 3
                && lines[1..].iter().all(|line| counts(lines[0][0], line.len()))
                && lines[1].iter().zip(&lines[2]).any(|pair| pair == (&"7", &"9"))
        };
        assert_eq!(shrunk("5/1 2 7 4 5/6 7 9 9 1", keeps), "1/7/9");
    }

    #[test]
    fn a_grid_loses_rows_and_columns() {
        let keeps = |lines: &[Vec<&str>]| {
            let [head, rows @ ..] = lines else { return false };
            head.len() == 2
                && counts(head[0], rows.len())
                && rows.iter().all(|row| counts(head[1], row[0].len()))
                && rows.iter().any(|row| row[0].contains("#."))
        };
        assert_eq!(shrunk("3 5/...../.##../....#", keeps), "1 2/#.");
    }

    #[test]
    fn one_of_several_tests_is_left() {
        let keeps = |lines: &[Vec<&str>]| {
            let [head, tests @ ..] = lines else { return false };
            tests.len() % 2 == 0
                && counts(head[0], tests.len() / 2)
                && tests.chunks(2).all(|test| counts(test[0][0], test[1].len()))
                && tests.chunks(2).any(|test| test[1].contains(&"13"))
        };
        assert_eq!(shrunk("4/2/1 2/1/5/3/4 13 6/2/8 8", keeps), "1/1/13");
    }

    #[test]
    fn of_several_trees_one_small_one_is_left() {
        let keeps = |lines: &[Vec<&str>]| {
            let number = |word: &str| word.parse::<usize>().unwrap_or(0);
            let (mut rest, mut tests, mut has_fork) = (&lines[1..], 0, false);
            while let [head, more @ ..] = rest {
                let count = number(head[0]);
                let Some((edges, after)) =
                    count.checked_sub(1).and_then(|n| more.split_at_checked(n))
                else {
                    return false;
                };
                let degree =
                    |vertex| edges.iter().flatten().filter(|end| number(end) == vertex).count();
                let is_tree = edges.iter().all(|edge| edge.len() == 2 && edge[0] != edge[1])
                    && (1..=count).map(degree).sum::<usize>() == 2 * edges.len()
                    && (count == 1 || (1..=count).all(|vertex| degree(vertex) > 0));
                if !is_tree {
                    return false;
                }
                has_fork |= (1..=count).any(|vertex| degree(vertex) > 2);
                (rest, tests) = (after, tests + 1);
            }
            has_fork && counts(lines[0][0], tests)
        };
        let input = "3/6/1 2/2 3/3 4/4 5/5 6/7/3 7/7 1/1 5/5 2/5 6/6 4/5/1 2/2 3/3 4/4 5";
        assert_eq!(shrunk(input, keeps).split('/').count(), 5);
    }

    #[test]
    fn any_bytes_shrink_to_an_end() {
        let mut random = crate::reference::Random::new(9);
        for _ in 0..300 {
            let mut chain =
                vec![(0..14).map(|_| random.pick(b"0123- \n\nx\xff")).collect::<Vec<_>>()];
            while let Some(next) = random.sample(simpler(&chain[chain.len() - 1]), 1).pop() {
                assert!(!chain.contains(&next), "back at {next:?}");
                chain.push(next);
            }
        }
    }
}
