//! Splits a run among machines that share nothing but the files.

use std::collections::BTreeMap;
use std::str::FromStr;

use crate::cache::KeyBuilder;
use crate::language::Languages;
use crate::model::{Result, Submission};
use crate::suite::Fingerprint;

const MAX_SHARDS: u32 = 10_000;

/// `K/N` on the command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShardChoice {
    /// From 1.
    pub index: u32,
    pub count: u32,
}

impl FromStr for ShardChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(index, count)| {
            Some(Self { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
        });
        match numbers {
            Some(choice) if choice.count > MAX_SHARDS => {
                Err(format!("there may be {MAX_SHARDS} shards at most"))
            }
            Some(choice) if (1..=choice.count).contains(&choice.index) => Ok(choice),
            _ => Err("expected K/N with K from 1 to N, such as 2/4".into()),
        }
    }
}

impl ShardChoice {
    /// Whether the submission is this shard's. It goes by the path alone, so that a submission keeps its shard, and so its cache, while others come and go.
    pub fn holds(&self, submission: &Submission) -> bool {
        let hash = blake3::hash(submission.relative_path.as_bytes());
        let start = hash.as_bytes()[..8].iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
        start % u64::from(self.count) == u64::from(self.index - 1)
    }
}

/// A digest that is equal for runs of the same programs, built alike, on the same suites.
pub fn run_digest(submissions: &[Submission], languages: &Languages) -> Result<String> {
    let mut suites = BTreeMap::new();
    let mut keys = Vec::new();
    for submission in submissions {
        suites.insert(&submission.suite.id, &submission.suite);
        let mut key = KeyBuilder::new("submission");
        key.text(&submission.relative_path).text(&submission.suite.id);
        key.text(&format!("{:?}", submission.expected));
        key.key(&Fingerprint::of_program(&submission.program, languages).key()?);
        keys.push(key.finish());
    }
    keys.sort_unstable();
    for suite in suites.into_values() {
        keys.push(Fingerprint::of_suite(suite, languages).key()?);
    }
    let mut run = KeyBuilder::new("run");
    for key in &keys {
        run.key(key);
    }
    Ok(run.finish().to_string())
}
