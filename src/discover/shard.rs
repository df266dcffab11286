//! Splits a run among machines that share nothing but the files.

use std::collections::BTreeMap;
use std::str::FromStr;

use crate::cache::{Key, KeyBuilder};
use crate::model::{Checker, NamedFile, Result, Submission, Suite};

const MAX_PARTS: u32 = 10_000;

/// `K/N` on the command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    /// From 1.
    pub index: u32,
    pub count: u32,
}

impl FromStr for Part {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(index, count)| {
            Some(Self { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
        });
        match numbers {
            Some(part) if part.count > MAX_PARTS => {
                Err(format!("there may be {MAX_PARTS} shards at most"))
            }
            Some(part) if (1..=part.count).contains(&part.index) => Ok(part),
            _ => Err("expected K/N with K from 1 to N, such as 2/4".into()),
        }
    }
}

impl Part {
    /// By the path alone: a submission keeps its shard, and so its cache, while others come and go.
    pub fn holds(&self, submission: &Submission) -> bool {
        let hash = blake3::hash(submission.relative_path.as_bytes());
        let start = hash.as_bytes()[..8].iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
        start % u64::from(self.count) == u64::from(self.index - 1)
    }
}

/// Equal for runs of the same programs on the same suites, wherever they were checked out.
pub fn run_digest(submissions: &[Submission]) -> Result<String> {
    let mut suites = BTreeMap::new();
    let mut keys = Vec::new();
    for submission in submissions {
        suites.insert(&submission.suite.id, &submission.suite);
        let mut key = KeyBuilder::new("submission");
        key.text(&submission.relative_path).text(&submission.suite.id);
        key.text(&submission.program.language).text(&format!("{:?}", submission.expected));
        add_files(&mut key, submission.program.files())?;
        keys.push(key.finish());
    }
    keys.sort_unstable();
    for suite in suites.into_values() {
        keys.push(suite_key(suite)?);
    }
    let mut run = KeyBuilder::new("run");
    keys.iter().for_each(|key| _ = run.key(key));
    Ok(run.finish().to_string())
}

/// Settings enter as they print for debugging: shards of one run come from one version.
fn suite_key(suite: &Suite) -> Result<Key> {
    let mut key = KeyBuilder::new("suite");
    let Suite { id, limits, derived_time_limit, allowances, normalize, scoring, .. } = suite;
    key.text(&format!("{:?}", (id, limits, derived_time_limit, allowances, normalize, scoring)));
    match &suite.checker {
        Checker::Compare(comparison) => _ = key.text(&format!("{comparison:?}")),
        Checker::Program(checker) => {
            key.text(&format!(
                "{:?}",
                (checker.convention, checker.interactive, checker.max_passes)
            ));
            add_files(&mut key, checker.programs().flat_map(|program| program.files()))?;
        }
    }
    for case in &suite.cases {
        let settings = (&case.name, case.sample, case.comparison, &case.checker_args, &case.args);
        key.text(&format!("{settings:?}"));
        for content in std::iter::once(&case.input).chain(&case.answer) {
            key.key(&Key::of_blob(content)?);
        }
        add_files(&mut key, case.files.iter())?;
    }
    add_files(&mut key, suite.included.values().flatten())?;
    Ok(key.finish())
}

fn add_files<'a>(key: &mut KeyBuilder, files: impl Iterator<Item = &'a NamedFile>) -> Result<()> {
    for file in files {
        key.text(&file.name).key(&Key::of_blob(&file.content)?);
    }
    Ok(())
}
