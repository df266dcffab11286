//! Suites made of the tests that an author keeps beside a solution. docs/reference/samples.md states the rules.
//!
//! `folders` lists what lies around a source. `tools` finds CPH's and cargo-compete's files there,
//! and `pool` the pairs of files that `names` says are its own. `rules` says how they are judged.

mod folders;
mod names;
mod pool;
mod rules;
mod tools;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::addresses::problem_addresses;
use super::candidates::Candidate;
use super::matching::Match;
use super::own_match::path_in_repository;
use super::tree::{Content, composed, readable};
use super::unit_files::UnitFiles;
use super::words::OnlineJudge;
use crate::language::{NamedDataFiles, ProgramForm, is_among, named_data_files, stem};
use crate::model::{NameMatch, Result, SubmissionRules, Suite};
use crate::suite::{SamplePair, SampleSet};
use crate::text;
use folders::FolderListings;
use pool::SamplePool;
use rules::SampledSolution;
use tools::ToolTests;

/// Folders that hold a problem's sources, while its samples are in the folder above.
const SOURCE_FOLDERS: &str =
    "src source bin main solution solutions code cpp c++ java python py rust go kotlin";
const MAX_SOURCE_FOLDERS: usize = 3;

/// Gives each solution that has no surer suite the samples that are clearly its own.
pub fn assign(files: &mut UnitFiles, candidates: &mut [Candidate]) {
    let mut search = SampleSearch {
        listings: FolderListings::new(files),
        pools: HashMap::new(),
        tools: ToolTests::default(),
    };
    let is_named = files.unit.named;
    for candidate in
        candidates.iter_mut().filter(|one| !one.is_binary && (is_named || !is_surely_tool(one)))
    {
        let is_unsure = matches!(candidate.matched, Match::Unsure(_));
        if candidate.suite.is_some() && !is_unsure
            || matches!(candidate.matched, Match::Ambiguous(_))
        {
            if candidate.directions.tolerance.is_some() || candidate.directions.answers.is_some() {
                candidate.notes.push(
                    "`tolerance` and `answers` are for samples; here the suite decides".into(),
                );
            }
            continue;
        }
        match search.suite_of(files, candidate) {
            Ok(None) => {}
            Ok(Some(suite)) => {
                log::debug!(
                    "{}: it is graded on its own samples, as suite {}",
                    files.items[candidate.item].path,
                    suite.id
                );
                candidate.suite = Some(Arc::new(suite));
                if is_unsure {
                    (candidate.matched, candidate.name_match) =
                        (Match::Nothing, NameMatch::Nothing);
                }
            }
            Err(reason) => (candidate.suite, candidate.matched) = (None, Match::Withheld(reason)),
        }
    }
}

/// Such as a `run.sh` or a `gen.cpp` whose solution is missing, or is in a language that is not set up.
fn is_surely_tool(candidate: &Candidate) -> bool {
    candidate.has_tool_name
        && (!candidate.reads_input || candidate.language.form == ProgramForm::Executable)
}

struct SampleSearch {
    listings: FolderListings,
    /// By the folder of the samples and that of the sources.
    pools: HashMap<(PathBuf, PathBuf), SamplePool>,
    tools: ToolTests,
}

/// A solution's samples, and where they are.
struct FoundSamples {
    set: SampleSet,
    pairs: Vec<SamplePair>,
    root: PathBuf,
    /// Whether they are those of every source there.
    are_the_folders: bool,
}

impl SampleSearch {
    /// None without samples. An error says why those that there are cannot be used.
    fn suite_of(
        &mut self,
        files: &mut UnitFiles,
        candidate: &Candidate,
    ) -> Result<Option<Suite>, String> {
        let source = files.source(candidate.item)?;
        let (item, context) = (&files.items[candidate.item], files.context);
        let home = match &item.content {
            Content::Disk(path) => path.parent().unwrap_or(path).to_owned(),
            _ => PathBuf::from(item.folder()),
        };
        let source = text::decode(&source);
        let opened = named_data_files(candidate.language, &source);
        let Some(FoundSamples { mut set, pairs, root, are_the_folders }) =
            self.find(files, candidate, &home, &opened)?
        else {
            return Ok(None);
        };
        if set.is_interactive {
            return Err("its problem is interactive, so its samples cannot be run".into());
        }
        let path = path_in_repository(files, item);
        let addresses = problem_addresses(set.address.as_deref().unwrap_or(&source));
        let is_on_codeforces =
            addresses.iter().any(|one| one.judge == OnlineJudge::Other("codeforces".into()))
                || path.iter().any(|name| name.to_lowercase().contains("codeforces"));
        let solution = SampledSolution {
            file: item.name(),
            opened: &opened,
            directions: &candidate.directions,
            pairs: &pairs,
            folder: &self.listings.of(&root),
            folds_yes_and_no: is_on_codeforces,
        };
        solution.apply(&mut set).map_err(|name| {
            format!("it opens `{name}`, outside its folder, so it cannot be given its samples")
        })?;

        let folder = folder_name(files, &root);
        let (own, id) = if are_the_folders {
            ("", folder.as_str())
        } else {
            (stem(item.name()), stem(item.name()))
        };
        let id = match candidate.matched {
            Match::Unknown(number)
                if are_the_folders || number.to_string() == id.trim_start_matches('0') =>
            {
                number.to_string()
            }
            _ => id.into(),
        };
        let place = Some(item.folder())
            .filter(|place| !place.is_empty())
            .unwrap_or(&files.unit.setting.name);
        let id = context.sample_suite_id(root.join(own), id, place);
        let mut suite = context.catalog.samples(&id, set).map_err(|error| error.to_string())?;
        if opened.looks_beside_source && (!opened.paths.is_empty() || !opened.endings.is_empty()) {
            let program_names = vec![stem(item.name()).into()];
            suite.submission = Some(Arc::new(SubmissionRules {
                runs_in_project: true,
                program_names,
                ..SubmissionRules::default()
            }));
        }
        Ok(Some(suite))
    }

    fn find(
        &mut self,
        files: &UnitFiles,
        candidate: &Candidate,
        home: &Path,
        opened: &NamedDataFiles,
    ) -> Result<Option<FoundSamples>, String> {
        let (file, languages) =
            (files.items[candidate.item].name(), &files.context.config.languages);
        let unusable = |error| {
            let reason = format!("its tests are not used: {error}");
            files.context.warn(format!("{}: {reason}", files.items[candidate.item].path));
            reason
        };
        let of_tool = |set: SampleSet, root: &Path| {
            let has_tests = !set.cases.is_empty() || set.is_interactive;
            has_tests.then(|| FoundSamples {
                set,
                pairs: Vec::new(),
                root: root.into(),
                are_the_folders: false,
            })
        };
        if let Some(set) = self.tools.of_cph(&mut self.listings, home, file).map_err(unusable)? {
            return Ok(of_tool(set, home));
        }
        let mut has_unclaimed = false;
        let opens_its_own = !pool::opened_names(file, opened).is_empty();
        for (root, is_near) in self.roots(home).into_iter().filter(|root| root.1 || opens_its_own) {
            if let Some(set) = tools::of_cargo_compete(&mut self.listings, languages, root, file)
                .map_err(unusable)?
            {
                return Ok(of_tool(set, root));
            }
            let new = || {
                SamplePool::new(
                    &mut self.listings,
                    languages,
                    root,
                    home,
                    &folder_name(files, root),
                )
            };
            let pool = self.pools.entry((root.into(), home.into())).or_insert_with(new);
            let own =
                if is_near { pool.of_source(file, opened) } else { pool.opened(file, opened) };
            let pairs: Vec<SamplePair> = own.into_iter().cloned().collect();
            if !pairs.is_empty() {
                let set = SampleSet {
                    cases: pairs.iter().map(SamplePair::case).collect(),
                    ..SampleSet::default()
                };
                return Ok(Some(FoundSamples {
                    set,
                    pairs,
                    root: root.into(),
                    are_the_folders: is_near && pool.owns_folder(file),
                }));
            }
            has_unclaimed |= is_near && pool.has_generic();
        }
        if has_unclaimed && !matches!(candidate.matched, Match::Unsure(_) | Match::Withheld(_)) {
            return Err(format!(
                "the samples beside it may be another problem's; name its own `{}.in`",
                stem(file)
            ));
        }
        Ok(None)
    }

    /// The source's folder and those above it, each with whether all between only hold sources.
    fn roots<'p>(&mut self, home: &'p Path) -> Vec<(&'p Path, bool)> {
        let (mut roots, mut is_near) = (Vec::new(), true);
        for root in home.ancestors().take(1 + MAX_SOURCE_FOLDERS) {
            roots.push((root, is_near));
            let name = root.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            // An IDE runs a Java package's class at the top of the project.
            let is_package =
                root.ancestors().take(MAX_SOURCE_FOLDERS).any(|above| above.ends_with("src"));
            is_near &= is_among(&name, SOURCE_FOLDERS);
            if !is_near && !is_package || self.listings.of(root).is_top {
                break;
            }
        }
        roots
    }
}

fn folder_name(files: &UnitFiles, folder: &Path) -> String {
    folder.file_name().map_or(files.unit.setting.name.clone(), |name| composed(&readable(name)))
}
