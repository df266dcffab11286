//! Knows which suites there are, and loads each one when it is first asked for.

use std::collections::HashMap;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::TempDir;

use super::coursework_keys::strings;
use super::demand::Demand;
use super::location::{self, SuiteLocation, entries_in};
use super::order::natural_order;
use super::overrides::Overrides;
use super::programs::Programs;
use super::samples::SampleSet;
use super::settings::{self, Settings};
use super::tree::{self, EMBEDDED, Tree};
use super::{assemble, collection, formats, groups};
use crate::config::{Config, TomlFile};
use crate::language::Languages;
use crate::model::{Allowances, Error, Origin, Result, Suite};
use crate::text;

/// What is known of a suite before its cases are read.
#[derive(Clone, Debug)]
pub struct CatalogEntry {
    pub id: String,
    pub aliases: Vec<String>,
    /// The files that it requires of a submission.
    pub required: Vec<String>,
    pub origin: Origin,
    /// Absent for an embedded suite.
    location: Option<SuiteLocation>,
    /// Absent where they are read only with the cases, as in a zip.
    settings: Option<Arc<Settings>>,
}

pub struct Catalog {
    entries: Vec<CatalogEntry>,
    /// How many of them lie in no contest. They come first.
    outer_count: usize,
    /// The real paths of the configured folders.
    suite_folders: Vec<PathBuf>,
    languages: Languages,
    allowances: Allowances,
    overrides: Overrides,
    state: Mutex<CatalogState>,
}

#[derive(Default)]
struct CatalogState {
    loaded: HashMap<String, Result<Arc<Suite>>>,
    /// The suites that `expand` found, by the names that it gave them.
    members: HashMap<String, CatalogEntry>,
    /// By zip.
    unpacked: HashMap<PathBuf, PathBuf>,
    private_paths: Vec<PathBuf>,
    /// Removed when the catalog is dropped.
    extractions: Vec<TempDir>,
}

impl Catalog {
    pub fn new(config: &Config, overrides: Overrides) -> Result<Self> {
        let mut catalog = Self {
            entries: Vec::new(),
            outer_count: 0,
            suite_folders: config.suite_folders.iter().flat_map(|f| f.canonicalize()).collect(),
            languages: config.languages.clone(),
            allowances: config.allowances.clone(),
            overrides,
            state: Mutex::default(),
        };
        let mut found = Vec::new();
        for folder in config.suite_folders.iter().filter(|folder| folder.is_dir()) {
            catalog.keep_private(folder);
            found.extend(suites_in(folder)?);
        }
        found.extend(EMBEDDED.iter().map(|(id, _)| (id.to_string(), Origin::Embedded)));
        for (id, origin) in found {
            if catalog.entries.iter().all(|entry| entry.id != id) {
                let entry = catalog.entry(id, origin)?;
                catalog.entries.push(entry);
            }
        }
        catalog.outer_count = catalog.entries.len();
        catalog.add_contests_problems();
        Ok(catalog)
    }

    /// Lets a program be named after a problem of a contest, if nothing else has that name.
    fn add_contests_problems(&mut self) {
        let folders = self.entries.iter().filter_map(|entry| entry.location.as_ref());
        let problems = folders.flat_map(|folder| collection::problem_folders(&folder.path));
        let problems: Vec<_> = problems.filter_map(|path| suite_at(&path)).collect();
        let mut counts = HashMap::<&str, usize>::new();
        for (id, _) in &problems {
            *counts.entry(id).or_default() += 1;
        }
        for (id, origin) in &problems {
            if counts[id.as_str()] == 1
                && self.entries.iter().all(|entry| entry.id != *id && !entry.aliases.contains(id))
                // What is wrong with it is said when its contest is loaded.
                && let Ok(entry) = self.entry(id.clone(), origin.clone())
            {
                self.entries.push(entry);
            }
        }
    }

    /// The outer ones, then the problems of the contests among those.
    pub fn entries(&self) -> &[CatalogEntry] {
        &self.entries
    }

    /// Those in the configured folders, then the embedded ones that they do not shadow.
    pub fn outer_entries(&self) -> impl Iterator<Item = &CatalogEntry> {
        self.entries[..self.outer_count].iter()
    }

    /// The names to load for `names`: a folder or zip of suites stands for each suite in it.
    pub fn expand(&self, names: &[String]) -> Vec<String> {
        let mut expanded = Vec::new();
        for name in names {
            let members = self.resolve(name).and_then(|entry| {
                // Spares the usual suite a second walk over its files.
                if entry.location.as_ref().is_some_and(|at| formats::is_suite_folder(&at.path)) {
                    return Ok(Vec::new());
                }
                let (tree, folder) = self.open(&entry)?;
                self.members(&entry, &tree, folder.as_ref())
            });
            // Whatever went wrong is said when the name is loaded.
            let members = members.unwrap_or_default();
            if members.is_empty() {
                expanded.push(name.clone());
            }
            for member in members {
                let name = format!("{name}/{}", member.id);
                self.state().members.insert(name.clone(), member);
                expanded.push(name);
            }
        }
        expanded
    }

    /// Why `name` will not load, if that is because it is in a format that has no reader.
    pub fn refusal(&self, name: &str) -> Option<Error> {
        let (tree, _) = self.open(&self.resolve(name).ok()?).ok()?;
        formats::refusal(&tree)
    }

    /// The suite that an id, a folder or a zip stands for, fit to grade on.
    pub fn load(&self, name: &str) -> Result<Arc<Suite>> {
        if let Some(known) = self.state().loaded.get(name) {
            return known.clone();
        }
        let suite = self.read(name, Demand::Complete).map(Arc::new);
        self.state().loaded.entry(name.into()).or_insert(suite).clone()
    }

    /// The suite as it is on disk now, even if cases or answers are still to be generated.
    pub fn load_draft(&self, name: &str) -> Result<Suite> {
        self.read(name, Demand::Draft)
    }

    /// The suite of a solution's own samples.
    pub fn samples(&self, id: &str, set: SampleSet) -> Result<Suite> {
        let mut suite = Suite::new(id, Origin::Samples);
        (suite.title, suite.tool_file, suite.cases) = (set.title, set.tool_file, set.cases);
        suite.limits.time = set.time.unwrap_or(suite.limits.time);
        suite.limits.memory = set.memory.unwrap_or(suite.limits.memory);
        for case in &mut suite.cases {
            case.sample = true;
        }
        suite.scoring = groups::arrange(&mut suite.cases, &Settings::default(), Demand::Complete)?;
        Ok(self.adjusted(suite))
    }

    /// Whether one of the built-in problems has this id, whichever suite stands for it.
    pub fn is_built_in(&self, id: &str) -> bool {
        !embedded(id).is_empty()
    }

    /// Every folder, zip and temporary extraction known so far to hold suite data.
    pub fn private_paths(&self) -> Vec<PathBuf> {
        self.state().private_paths.clone()
    }

    fn state(&self) -> std::sync::MutexGuard<'_, CatalogState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn keep_private(&self, path: &Path) {
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        let paths = &mut self.state().private_paths;
        if !paths.iter().any(|known| path.starts_with(known)) {
            paths.push(path);
        }
    }

    fn adjusted(&self, mut suite: Suite) -> Suite {
        self.overrides.apply(&mut suite);
        suite.allowances.extend(self.allowances.clone());
        suite
    }

    fn entry(&self, id: String, origin: Origin) -> Result<CatalogEntry> {
        let settings = match &origin {
            Origin::Folder(folder) => Some(self.settings_in(&SuiteLocation::of(folder))?),
            Origin::Embedded => {
                let file = embedded(&id).iter().find(|file| file.0 == settings::FILE_NAME);
                let path = Path::new("<built-in>").join(&id).join(settings::FILE_NAME);
                let file = TomlFile::new(&path, file.map_or(&[], |f| f.1))?;
                Some(Settings::parse(file, &self.languages)?)
            }
            // A zip is opened only when it is needed.
            Origin::Archive(_) | Origin::Samples => None,
        };
        let aliases = settings.as_ref().map(|s| s.keys.aliases.clone()).unwrap_or_default();
        let location = match &origin {
            Origin::Folder(path) | Origin::Archive(path) => Some(SuiteLocation::of(path)),
            Origin::Embedded | Origin::Samples => None,
        };
        let submission = settings.as_ref().and_then(|settings| settings.keys.submission.as_ref());
        let required =
            submission.map(|table| strings(&table.get_ref().files).to_vec()).unwrap_or_default();
        Ok(CatalogEntry {
            id,
            aliases,
            required,
            origin,
            location,
            settings: settings.map(Arc::new),
        })
    }

    fn settings_in(&self, folder: &SuiteLocation) -> Result<Settings> {
        let SuiteLocation { path, shown } = folder.join(settings::FILE_NAME);
        if !path.is_file() {
            return Ok(Settings::default());
        }
        Settings::parse(TomlFile::read(&path, &shown)?, &self.languages)
    }

    /// An id wins over a folder of the same name, which may well hold solutions to that problem.
    fn resolve(&self, name: &str) -> Result<CatalogEntry> {
        if let Some(entry) = self.entries.iter().find(|entry| entry.id == name) {
            return Ok(entry.clone());
        }
        if let Some(member) = self.state().members.get(name) {
            return Ok(member.clone());
        }
        let path = Path::new(name);
        if let Some((id, origin)) = path.canonicalize().ok().and_then(|path| suite_at(&path)) {
            return self.entry(id, origin);
        }
        let known_as = |entry: &&CatalogEntry| entry.aliases.iter().any(|alias| alias == name);
        self.entries.iter().find(known_as).cloned().ok_or_else(|| {
            let ids = self.entries.iter().map(|entry| entry.id.as_str());
            let remedy = text::did_you_mean(name, ids);
            Error::input(format!("`{name}` is no suite's id, folder or zip"))
                .with_remedy(remedy.unwrap_or("`grader list` shows the known suites".into()))
        })
    }

    fn read(&self, name: &str, demand: Demand) -> Result<Suite> {
        let entry = self.resolve(name)?;
        let (tree, folder) = self.open(&entry)?;
        if let Some(first) = self.members(&entry, &tree, folder.as_ref())?.first() {
            let cause =
                format!("this is a folder of suites, such as `{}`, and not one suite", first.id);
            return Err(tree
                .error("", cause)
                .with_remedy("name one of them, or give the folder to --suite"));
        }
        let settings = match (entry.settings, folder) {
            (Some(settings), _) => settings,
            (None, Some(folder)) => Arc::new(self.settings_in(&folder)?),
            (None, None) => Arc::default(),
        };
        let programs = Programs { tree: &tree, languages: &self.languages };
        let suite =
            assemble::read(Suite::new(entry.id, entry.origin), programs, &settings, demand)?;
        Ok(self.adjusted(suite))
    }

    /// The suite's files, and the folder that holds them unless they are embedded.
    fn open(&self, entry: &CatalogEntry) -> Result<(Tree, Option<SuiteLocation>)> {
        let Some(mut location) = entry.location.clone() else {
            return Ok((Tree::embedded(&entry.id, embedded(&entry.id)), None));
        };
        self.keep_private(&location.path);
        if !location.path.is_dir() {
            location.path = self.unpacked(&location.path)?;
        }
        Ok((Tree::read(&location.path, location.shown.clone())?, Some(location)))
    }

    /// The folder that a zip was unpacked to, the first time that it was needed.
    fn unpacked(&self, zip: &Path) -> Result<PathBuf> {
        if let Some(folder) = self.state().unpacked.get(zip) {
            return Ok(folder.clone());
        }
        let temporary = tempfile::Builder::new().prefix("grader-suite-").tempdir();
        let temporary = temporary.map_err(Error::writing(&std::env::temp_dir()))?;
        let root = temporary.path().to_owned();
        self.keep_private(&root);
        self.state().extractions.push(temporary);
        let folder = location::unpack(zip, &root)?;
        self.state().unpacked.insert(zip.into(), folder.clone());
        Ok(folder)
    }

    /// The suites inside `entry`, which `open` gave as `tree` and `folder`; none if it is one itself.
    fn members(
        &self,
        entry: &CatalogEntry,
        tree: &Tree,
        folder: Option<&SuiteLocation>,
    ) -> Result<Vec<CatalogEntry>> {
        let Some(folder) = folder else { return Ok(Vec::new()) };
        let names = collection::members(tree, self.suite_folders.contains(&folder.path))?;
        let mut members = Vec::new();
        for (name, id) in names.iter().zip(collection::ids(&names)) {
            let location = folder.join(name);
            let is_zip = tree.get(name).is_some();
            let origin = match &entry.origin {
                Origin::Folder(_) if is_zip => Origin::Archive(location.path.clone()),
                Origin::Folder(_) => Origin::Folder(location.path.clone()),
                outer => outer.clone(),
            };
            let member = CatalogEntry {
                id,
                aliases: Vec::new(),
                required: Vec::new(),
                origin,
                location: Some(location),
                settings: None,
            };
            // A zip that cannot be opened stays, so that loading it says why.
            let is_other_zip = is_zip
                && self.open(&member).is_ok_and(|(tree, _)| !collection::holds_a_suite(&tree));
            if !is_other_zip {
                members.push(member);
            }
        }
        Ok(members)
    }
}

fn embedded(id: &str) -> tree::EmbeddedFiles {
    EMBEDDED.iter().find(|suite| suite.0 == id).map_or(&[], |suite| suite.1)
}

/// In natural order, and a folder before the zip that it was unpacked from.
///
/// An export is left out: it has its suite's id, and must not stand in for that.
fn suites_in(folder: &Path) -> Result<Vec<(String, Origin)>> {
    let mut found: Vec<_> = entries_in(folder)?
        .iter()
        .filter(|path| !formats::is_export(path))
        .filter_map(|path| suite_at(path))
        .collect();
    let is_zip = |origin: &Origin| matches!(origin, Origin::Archive(_));
    found.sort_by(|a, b| natural_order(&a.0, &b.0).then(is_zip(&a.1).cmp(&is_zip(&b.1))));
    Ok(found)
}

fn suite_at(path: &Path) -> Option<(String, Origin)> {
    let name = text::decode(path.file_name()?.as_bytes());
    if path.is_dir() {
        return Some((name.into(), Origin::Folder(path.into())));
    }
    Some((tree::zip_stem(&name)?.into(), Origin::Archive(path.into())))
}
