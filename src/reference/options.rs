//! The arguments of a built-in generator: `SIZE [SEED] [OPTION=VALUE]...`.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::Random;
use crate::model::{Error, Result};

#[derive(Default)]
pub struct Options<'a> {
    values: BTreeMap<&'a str, &'a str>,
}

/// The size, the seed (0 when left out) and the options, whose names are among `known`.
pub fn parse<'a>(
    args: &'a [String],
    sizes: RangeInclusive<usize>,
    known: &[&str],
) -> Result<(usize, u64, Options<'a>)> {
    let misuse = |cause: String| {
        let known = known.join(", ");
        Error::input(cause).with_remedy(format!(
            "the generator takes SIZE [SEED] [OPTION=VALUE]..., and its options are {known}"
        ))
    };
    let mut options = Options::default();
    let mut numbers = Vec::new();
    for arg in args {
        match arg.split_once('=') {
            None => numbers.push(arg.as_str()),
            Some((name, _)) if !known.contains(&name) => {
                return Err(misuse(format!("unknown option `{name}`")));
            }
            Some((name, value)) => {
                if options.values.insert(name, value).is_some() {
                    return Err(misuse(format!("`{name}` is given twice")));
                }
            }
        }
    }
    let (size, seed) = match numbers[..] {
        [] => return Err(misuse("no size is given".into())),
        [size] => (size, "0"),
        [size, seed] => (size, seed),
        [_, _, extra, ..] => return Err(misuse(format!("unexpected argument `{extra}`"))),
    };
    let seed = seed.parse().map_err(|_| misuse(format!("`{seed}` is not a seed")))?;
    Ok((bounded("the size", size, &sizes)?, seed, options))
}

fn bounded(name: &str, text: &str, bounds: &RangeInclusive<usize>) -> Result<usize> {
    text.parse().ok().filter(|number| bounds.contains(number)).ok_or_else(|| {
        let (low, high) = (bounds.start(), bounds.end());
        Error::input(format!("{name} must be a number from {low} to {high}, not `{text}`"))
    })
}

impl Options<'_> {
    pub fn text(&self, name: &str) -> Option<&str> {
        self.values.get(name).copied()
    }

    pub fn number(&self, name: &str, bounds: RangeInclusive<usize>) -> Result<Option<usize>> {
        self.text(name).map(|text| bounded(&format!("`{name}`"), text, &bounds)).transpose()
    }

    /// `LOW..HIGH` with both ends included, or one number.
    pub fn range(
        &self,
        name: &str,
        bounds: RangeInclusive<usize>,
    ) -> Result<Option<RangeInclusive<usize>>> {
        let Some(text) = self.text(name) else { return Ok(None) };
        let (low, high) = text.split_once("..").unwrap_or((text, text));
        let low = bounded(&format!("`{name}`"), low, &bounds)?;
        Ok(Some(low..=bounded(&format!("the end of `{name}`"), high, &(low..=*bounds.end()))?))
    }

    /// The meaning of the option's word, or of any word.
    pub fn word_or_any<T: Copy>(
        &self,
        name: &str,
        words: &[(&str, T)],
        random: &mut Random,
    ) -> Result<T> {
        let Some(text) = self.text(name) else { return Ok(random.pick(words).1) };
        words.iter().find(|word| word.0 == text).map(|word| word.1).ok_or_else(|| {
            let words: Vec<_> = words.iter().map(|word| word.0).collect();
            Error::input(format!("`{name}` must be one of {}, not `{text}`", words.join(", ")))
        })
    }

    /// Puts `items` in the order that the option `order` asks for.
    pub fn arrange(&self, items: Vec<usize>, random: &mut Random) -> Result<Vec<usize>> {
        #[derive(Clone, Copy)]
        enum Arrangement {
            Shuffled,
            Rising,
            Falling,
        }
        let words = [
            ("shuffled", Arrangement::Shuffled),
            ("rising", Arrangement::Rising),
            ("falling", Arrangement::Falling),
        ];
        let mut items = items;
        match self.word_or_any("order", &words, random)? {
            Arrangement::Shuffled => items = random.sample(items, usize::MAX),
            Arrangement::Rising => items.sort_unstable(),
            Arrangement::Falling => items.sort_unstable_by(|a, b| b.cmp(a)),
        }
        Ok(items)
    }
}
