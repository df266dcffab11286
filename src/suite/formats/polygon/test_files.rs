//! Where a test's files lie and what a validator is told of it, for a problem's tests and a tool's.

use super::xml::Element;
use crate::model::Result;
use crate::text::path;

/// The name of the testset that programs are judged on.
pub const MAIN_TESTSET: &str = "tests";

/// A path with a test's number in it, such as `tests/%02d`.
pub struct PathPattern {
    before: String,
    width: usize,
    after: String,
}

impl PathPattern {
    pub fn read(testset: Element, name: &str) -> Result<Self> {
        let element = testset.require(name)?;
        let inside = path::resolve("", element.text()).filter(|path| !path::is_within(path, ".."));
        let parsed = inside.as_deref().and_then(|path| {
            let (before, rest) = path.split_once('%')?;
            let (width, after) = rest.split_once('d')?;
            let width =
                if width.is_empty() { 0 } else { width.parse().ok().filter(|&w| w < 10)? };
            Some(Self { before: before.into(), width, after: after.into() })
        });
        parsed.ok_or_else(|| element.error("expected a path in the package, such as tests/%02d"))
    }

    /// For the test at `index`. Their numbers start at 1.
    pub fn path(&self, index: usize) -> String {
        format!("{}{:03$}{}", self.before, index + 1, self.after, self.width)
    }
}

/// What a validator is told of a test.
pub fn validator_args(test: Element) -> Vec<String> {
    let testset = ["--testset", test.attribute("testset").unwrap_or(MAIN_TESTSET)];
    let group = test.attribute("group").map(|group| ["--group", group]);
    testset.into_iter().chain(group.into_iter().flatten()).map(String::from).collect()
}
