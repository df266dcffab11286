//! Knows which suites there are, and loads each one when it is first asked for.

use std::collections::HashMap;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::TempDir;

use super::demand::Demand;
use super::order::natural_order;
use super::overrides::Overrides;
use super::programs::Programs;
use super::settings::{self, Settings};
use super::tree::{self, EMBEDDED, Tree};
use super::{assemble, groups, layout};
use crate::config::{Config, TomlFile};
use crate::language::Languages;
use crate::model::{Allowances, Error, NamedFile, Origin, Result, Suite};
use crate::{archive, text};

/// What is known of a suite before its cases are read.
#[derive(Clone, Debug)]
pub struct CatalogEntry {
    pub id: String,
    pub aliases: Vec<String>,
    pub origin: Origin,
    settings: Arc<Settings>,
}

pub struct Catalog {
    entries: Vec<CatalogEntry>,
    languages: Languages,
    allowances: Allowances,
    overrides: Overrides,
    state: Mutex<CatalogState>,
}

#[derive(Default)]
struct CatalogState {
    loaded: HashMap<String, Result<Arc<Suite>>>,
    private_paths: Vec<PathBuf>,
    /// Removed when the catalog is dropped.
    extractions: Vec<TempDir>,
}

impl Catalog {
    pub fn new(config: &Config, overrides: Overrides) -> Result<Self> {
        let mut catalog = Self {
            entries: Vec::new(),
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
        Ok(catalog)
    }

    /// Those in the configured folders, then the embedded ones that they do not shadow.
    pub fn entries(&self) -> &[CatalogEntry] {
        &self.entries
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

    /// A suite of the inputs among `files` that have an answer there too.
    pub fn samples(&self, id: &str, files: &[NamedFile]) -> Result<Option<Arc<Suite>>> {
        let tree = Tree::new(PathBuf::new(), Vec::new());
        let pairs = layout::pair(&tree, files.iter())?.pairs;
        let mut suite = Suite::new(id, Origin::Samples);
        suite.cases =
            pairs.into_iter().filter(|p| p.answer.is_some()).map(layout::Pair::into_case).collect();
        for case in &mut suite.cases {
            case.sample = true;
        }
        suite.scoring = groups::arrange(&mut suite.cases, &Settings::default(), Demand::Complete)?;
        if suite.cases.is_empty() {
            return Ok(None);
        }
        Ok(Some(Arc::new(self.adjusted(suite))))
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
            Origin::Folder(folder) => self.settings_in(folder, &shown(folder))?,
            Origin::Embedded => {
                let file = embedded(&id).iter().find(|file| file.0 == settings::FILE_NAME);
                let path = Path::new("<built-in>").join(&id).join(settings::FILE_NAME);
                Settings::parse(TomlFile::new(&path, file.map_or(&[], |f| f.1))?, &self.languages)?
            }
            // A zip is opened only when it is needed.
            Origin::Archive(_) | Origin::Samples => Settings::default(),
        };
        let aliases = settings.keys.aliases.clone();
        Ok(CatalogEntry { id, aliases, origin, settings: Arc::new(settings) })
    }

    fn settings_in(&self, folder: &Path, shown: &Path) -> Result<Settings> {
        let path = folder.join(settings::FILE_NAME);
        if !path.is_file() {
            return Ok(Settings::default());
        }
        Settings::parse(TomlFile::read(&path, &shown.join(settings::FILE_NAME))?, &self.languages)
    }

    /// An id wins over a folder of the same name, which may well hold solutions to that problem.
    fn resolve(&self, name: &str) -> Result<CatalogEntry> {
        if let Some(entry) = self.entries.iter().find(|entry| entry.id == name) {
            return Ok(entry.clone());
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
        let CatalogEntry { id, origin, mut settings, .. } = self.resolve(name)?;
        let tree = match &origin {
            Origin::Folder(folder) => {
                self.keep_private(folder);
                Tree::read(folder, shown(folder))?
            }
            Origin::Archive(zip) => {
                self.keep_private(zip);
                let folder = self.extract(zip)?;
                settings = Arc::new(self.settings_in(&folder, &shown(zip))?);
                Tree::read(&folder, shown(zip))?
            }
            Origin::Embedded | Origin::Samples => Tree::embedded(&id, embedded(&id)),
        };
        let programs = Programs { tree: &tree, languages: &self.languages };
        assemble::read(Suite::new(id, origin), programs, &settings, demand)
            .map(|s| self.adjusted(s))
    }

    /// Unpacks a zip and returns the suite's folder, which is often the zip's only entry.
    fn extract(&self, zip: &Path) -> Result<PathBuf> {
        let temporary = tempfile::Builder::new().prefix("grader-suite-").tempdir();
        let temporary = temporary.map_err(Error::writing(&std::env::temp_dir()))?;
        let root = temporary.path().to_owned();
        self.keep_private(&root);
        self.state().extractions.push(temporary);
        archive::extract(zip, &root)?;
        Ok(match &entries_in(&root)?[..] {
            [only] if only.is_dir() && !only.ends_with("sample") && !only.ends_with("secret") => {
                only.clone()
            }
            _ => root,
        })
    }
}

fn embedded(id: &str) -> tree::EmbeddedFiles {
    EMBEDDED.iter().find(|suite| suite.0 == id).map_or(&[], |suite| suite.1)
}

/// Relative to the current folder where it can be, as the user would type it.
pub fn shown(path: &Path) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    match path.strip_prefix(here) {
        Ok(relative) if relative.as_os_str().is_empty() => ".".into(),
        relative => relative.unwrap_or(path).into(),
    }
}

fn entries_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in folder.read_dir().map_err(Error::reading(folder))? {
        let entry = entry.map_err(Error::reading(folder))?;
        if !tree::is_clutter(entry.file_name().as_bytes()) {
            paths.push(entry.path());
        }
    }
    Ok(paths)
}

/// In natural order, and a folder before the zip that it was unpacked from.
fn suites_in(folder: &Path) -> Result<Vec<(String, Origin)>> {
    let mut found: Vec<_> = entries_in(folder)?.iter().filter_map(|path| suite_at(path)).collect();
    let is_zip = |origin: &Origin| matches!(origin, Origin::Archive(_));
    found.sort_by(|a, b| natural_order(&a.0, &b.0).then(is_zip(&a.1).cmp(&is_zip(&b.1))));
    Ok(found)
}

fn suite_at(path: &Path) -> Option<(String, Origin)> {
    let name = text::decode(path.file_name()?.as_bytes());
    if path.is_dir() {
        return Some((name.into(), Origin::Folder(path.into())));
    }
    let (stem, extension) = layout::split_extension(&name);
    let is_zip = ["zip", "kpp"].iter().any(|known| known.eq_ignore_ascii_case(extension));
    is_zip.then(|| (stem.into(), Origin::Archive(path.into())))
}
