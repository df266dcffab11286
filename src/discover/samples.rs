//! Suites made of the sample files beside a solution that has no other.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::candidates::Candidate;
use super::file_kinds::{is_tool, may_be_sample};
use super::matching::Match;
use super::tree::Content;
use super::unit_files::UnitFiles;
use super::words::number_in;
use crate::language::{is_among, is_main_name, stem};
use crate::model::{NamedFile, Suite};
use crate::program::FileStore;
use crate::text::path::split;

const SAMPLE_FOLDERS: &str = "test tests sample samples testcase testcases input output in out";

/// The samples in a folder that belong to one problem, or to whichever problem the folder holds.
type SampleOwner = (String, Option<u64>);

/// Gives each unmatched solution the samples that are clearly its own.
pub fn assign(files: &mut UnitFiles, candidates: &mut [Candidate]) {
    let wants = |c: &Candidate| {
        c.suite.is_none() && !c.is_binary && matches!(c.matched, Match::Nothing | Match::Unknown(_))
    };
    if !candidates.iter().any(wants) {
        return;
    }
    files.add_neighbours();
    let samples = sample_files(files);
    if samples.is_empty() {
        return;
    }
    let crowded = crowded_folders(files);
    let mut suites: HashMap<SampleOwner, Option<Arc<Suite>>> = HashMap::new();
    for candidate in candidates.iter_mut().filter(|candidate| wants(candidate)) {
        let folder = files.items[candidate.item].folder().to_owned();
        let number =
            if let Match::Unknown(number) = candidate.matched { Some(number) } else { None };
        // A scratch input.txt among many solutions belongs to whichever was written last.
        let keys = [
            number.map(|n| (folder.clone(), Some(n))),
            (!crowded.contains(&folder)).then_some((folder, None)),
        ];
        let Some(key) = keys.into_iter().flatten().find(|key| samples.contains_key(key)) else {
            continue;
        };
        let suite =
            suites.entry(key).or_insert_with_key(|key| load(files, key, number, &samples[key]));
        candidate.suite = suite.clone();
    }
}

fn load(
    files: &mut UnitFiles,
    (folder, _): &SampleOwner,
    number: Option<u64>,
    items: &[usize],
) -> Option<Arc<Suite>> {
    let mut samples = Vec::new();
    for &at in items {
        let name = files.items[at].place[folder.len()..].trim_start_matches('/').to_owned();
        // An empty output.txt is where the author's editor sends the output, not an answer.
        let content = files.content(at).ok().filter(|blob| blob.size().is_ok_and(|size| size > 0));
        samples.extend(content.map(|content| NamedFile { name, content }));
    }
    let place = Some(folder).filter(|f| !f.is_empty()).unwrap_or(&files.unit.setting.name);
    let id = files
        .context
        .sample_suite_id(number.map_or(split(place).1.into(), |n| n.to_string()), place);
    files.context.catalog.samples(&id, &samples).unwrap_or_else(|error| {
        files.context.warn(format!("the samples in `{place}` are not used: {error}"));
        None
    })
}

fn sample_files(files: &UnitFiles) -> HashMap<SampleOwner, Vec<usize>> {
    let mut samples: HashMap<SampleOwner, Vec<usize>> = HashMap::new();
    for (at, item) in files.items.iter().enumerate() {
        if !may_be_sample(item.name()) || matches!(item.content, Content::Skipped(..)) {
            continue;
        }
        let (above, own) = split(item.folder());
        let is_for_above = is_among(&own.to_lowercase(), SAMPLE_FOLDERS);
        for folder in std::iter::once(item.folder()).chain(is_for_above.then_some(above)) {
            samples.entry((folder.into(), number_in(item.name()))).or_default().push(at);
        }
    }
    samples
}

/// The folders whose programs are for more than one problem, as far as their names tell.
fn crowded_folders(files: &UnitFiles) -> HashSet<String> {
    let mut first_seen: HashMap<&str, String> = HashMap::new();
    let mut crowded = HashSet::new();
    let around = files.unit.names.last().and_then(|name| number_in(name));
    let languages = &files.context.config.languages;
    for item in files.items.iter().filter(|item| languages.for_name(item.name()).is_some()) {
        let name = stem(item.name()).to_lowercase();
        let problem = match number_in(&item.place).or(around) {
            Some(number) => number.to_string(),
            None if is_tool(item.name(), false) => continue,
            None if is_main_name(item.name()) => String::new(),
            None => name,
        };
        if *first_seen.entry(item.folder()).or_insert_with(|| problem.clone()) != problem {
            crowded.insert(item.folder().into());
        }
    }
    crowded
}
