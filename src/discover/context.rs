//! What every step of one discovery shares: the suites, the settings and the warnings.

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::matching::{Match, Matcher};
use super::rules::Rules;
use crate::config::{Config, Layout};
use crate::model::{Error, Origin, Result, Suite};
use crate::suite::Catalog;

pub struct Context<'a> {
    pub config: &'a Config,
    pub catalog: &'a Catalog,
    /// What `--suite` named.
    pub forced: &'a [Arc<Suite>],
    pub matcher: Matcher,
    pub rules: Rules<'a>,
    /// The real paths of the suites' own folders and zips.
    pub suite_paths: Vec<PathBuf>,
    /// The only suite of the assignment in grader.toml.
    assigned: Option<Arc<Suite>>,
    sample_ids: RefCell<HashSet<String>>,
    warnings: RefCell<Vec<String>>,
}

impl<'a> Context<'a> {
    pub fn new(forced: &'a [Arc<Suite>], catalog: &'a Catalog, config: &'a Config) -> Result<Self> {
        let mut matcher = Matcher::default();
        for entry in catalog.entries() {
            if forced.len() < 2 || forced.iter().any(|suite| suite.id == entry.id) {
                matcher.add(&entry.id, &entry.aliases);
            }
        }
        for suite in forced {
            matcher.add(&suite.id, &suite.aliases);
        }
        let known = catalog.entries().iter().map(|entry| &entry.origin);
        let real_path = |origin: &Origin| match origin {
            Origin::Folder(path) | Origin::Archive(path) => path.canonicalize().ok(),
            Origin::Embedded | Origin::Samples => None,
        };
        let origins = known.chain(forced.iter().map(|suite| &suite.origin));
        let mut context = Self {
            config,
            catalog,
            forced,
            matcher,
            rules: Rules::new(config)?,
            suite_paths: origins.filter_map(real_path).collect(),
            assigned: None,
            sample_ids: RefCell::default(),
            warnings: RefCell::default(),
        };
        for name in config.rules.iter().filter_map(|rule| rule.suite.as_ref()) {
            let in_rule = |error: Error| match error.file {
                Some(_) => error,
                None => {
                    Error { remedy: error.remedy, ..config.file.error_at(name.span(), error.cause) }
                }
            };
            let suite = context.load(name.get_ref()).map_err(in_rule)?;
            context.suite_paths.extend(real_path(&suite.origin));
        }
        if let [id] = &config.assignment.weights.keys().collect::<Vec<_>>()[..] {
            let suite = context.load(id)?;
            if forced.is_empty() {
                context.assigned = Some(suite);
            }
        }
        Ok(context)
    }

    /// Whether the settings say that the files are students'.
    pub fn expects_class(&self) -> bool {
        match self.config.layout {
            Layout::Auto => !self.config.assignment.weights.is_empty(),
            Layout::Class | Layout::Student => true,
            Layout::Repository => false,
        }
    }

    pub fn knows(&self, id: &str) -> bool {
        self.forced.iter().any(|suite| suite.id == id)
            || self
                .catalog
                .entries()
                .iter()
                .any(|e| e.id == id || e.aliases.iter().any(|a| a == id))
    }

    /// An id, or a folder relative to grader.toml.
    fn load(&self, name: &str) -> Result<Arc<Suite>> {
        if let Some(suite) = self.forced.iter().find(|suite| suite.id == name) {
            return Ok(suite.clone());
        }
        let folder = self.config.root.join(name);
        match folder.to_str() {
            Some(path) if !self.knows(name) && folder.exists() => self.catalog.load(path),
            _ => self.catalog.load(name),
        }
    }

    /// The suite for a program whose path names none.
    pub fn default_suite(&self) -> Option<&Arc<Suite>> {
        match self.forced {
            [only] => Some(only),
            _ => self.assigned.as_ref(),
        }
    }

    /// `directed` is the suite that a marker or a rule gives.
    pub fn suite_for(&self, directed: Option<&str>, matched: &Match) -> Result<Option<Arc<Suite>>> {
        let suite = match (self.forced, directed, matched) {
            ([only], ..) => only.clone(),
            (_, Some(name), _) => self.load(name)?,
            (_, None, Match::Suite { id, .. }) => self.load(id)?,
            (_, None, _) => return Ok(self.default_suite().cloned()),
        };
        let is_wanted = self.forced.is_empty() || self.forced.iter().any(|f| f.id == suite.id);
        Ok(is_wanted.then_some(suite))
    }

    /// `id`, unless another suite has it: reports tell suites apart by id alone.
    pub fn sample_suite_id(&self, id: String, place: &str) -> String {
        let mut taken = self.sample_ids.borrow_mut();
        let mut choice = id.clone();
        for attempt in 1.. {
            if !self.knows(&choice) && taken.insert(choice.clone()) {
                break;
            }
            choice = if attempt == 1 {
                format!("{id} ({place})")
            } else {
                format!("{id} ({place} {attempt})")
            };
        }
        choice
    }

    pub fn warn(&self, warning: String) {
        self.warnings.borrow_mut().push(warning);
    }

    pub fn into_warnings(self) -> Vec<String> {
        self.warnings.into_inner()
    }
}
