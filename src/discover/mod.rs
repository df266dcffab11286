//! Finds the submissions under some paths. docs/reference/submissions.md states the rules.
//!
//! `arguments` and `tree` list names; `layout` divides them into units, each one student's or a
//! repository; `inventory` lists a unit's files; `select` takes each of those to its end, as a
//! submission with its `evidence`, a part of one, or an entry in the `account` of what was skipped.

mod account;
mod addresses;
mod arguments;
mod by_products;
mod candidates;
mod changes;
mod context;
mod entries;
mod evidence;
mod file_kinds;
mod inventory;
mod layout;
mod layout_detector;
mod marker;
mod matching;
mod misnamed;
mod own_match;
mod project_tops;
mod projects;
mod rules;
mod samples;
mod select;
mod shard;
mod sites;
mod suite_ids;
mod templates;
#[cfg(test)]
mod tests;
mod tree;
mod unit;
mod unit_files;
mod words;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use crate::config::Config;
use crate::gradebook::choose_attempts;
use crate::model::{LayoutChoice, Result, Skipped, Submission, Suite};
use crate::runner::interrupt;
use crate::suite::Catalog;
pub use changes::changed_since;
use context::Context;
pub use shard::{ShardChoice, run_digest};
pub use suite_ids::named_suites;
pub use tree::is_passed_over;
#[cfg(feature = "fuzzing")]
pub use {
    matching::Matcher,
    sites::{Download, upload_folder, without_site_numbers},
    tree::{Content, File, Folder},
};

#[derive(Debug, Default)]
pub struct Discovery {
    /// Sorted by path, then suite.
    pub submissions: Vec<Submission>,
    /// Sorted by path.
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<String>,
    /// Sorted by path.
    pub layouts: Vec<LayoutChoice>,
}

/// `forced` is what `--suite` named. Trouble with one submission is a `Skipped`, never an error.
pub fn discover(
    paths: &[PathBuf],
    forced: &[Arc<Suite>],
    catalog: &Catalog,
    config: &Config,
) -> Result<Discovery> {
    let context = Context::new(forced, catalog, config)?;
    let mut closed = context.suite_paths.clone();
    closed.extend(config.cache_folder.as_ref().and_then(|folder| folder.canonicalize().ok()));
    let groups = arguments::read(paths, &closed, &context.matcher)?;
    let units: Vec<_> =
        groups.into_iter().flat_map(|group| layout::units(&context, group)).collect();
    let (mut submissions, mut skipped) = (Vec::new(), Vec::new());
    let mut earlier = HashSet::new();
    for unit in units {
        // Half a listing could pair the wrong files, so after Ctrl-C nothing is found.
        if interrupt::is_requested() {
            return Ok(Discovery::default());
        }
        let mut selection = select::select(&context, &unit)?;
        // Arguments may overlap, or name one folder in two ways.
        if paths.len() > 1 {
            let identity = |Submission { path, suite, .. }: &Submission| {
                (
                    unit.setting.real.join(unit.setting.relative(path)),
                    suite.id.clone(),
                    unit.stamp.clone(),
                )
            };
            selection.found.retain(|submission| earlier.insert(identity(submission)));
        }
        submissions.extend(selection.found);
        skipped.extend(selection.skipped);
    }
    submissions.sort_by(|a: &Submission, b| (&a.path, &a.suite.id).cmp(&(&b.path, &b.suite.id)));
    for template in templates::remove(&mut submissions, &config.languages) {
        context.warn(format!("{}: not graded: {}", template.path, template.reason));
        skipped.push(template);
    }
    // Before a shard or a change narrows them down, so that every part of a run chooses alike.
    choose_attempts(
        submissions.iter_mut().filter_map(|one| {
            Some((one.student.as_ref()?, one.suite.id.as_str(), &mut one.attempt))
        }),
    );
    skipped
        .retain(|skip: &Skipped| submissions.binary_search_by(|s| s.path.cmp(&skip.path)).is_err());
    skipped.sort_by(|a, b| (&a.path, &a.reason).cmp(&(&b.path, &b.reason)));
    skipped.dedup();
    for file in &skipped {
        let account = if file.is_harmless() { "" } else { ", and it may hold work" };
        log::debug!("{}: not graded: {}{account}", file.path, file.reason);
    }
    Ok(Discovery {
        submissions,
        skipped,
        layouts: context.layouts(),
        warnings: context.into_warnings(),
    })
}
