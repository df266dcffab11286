//! The `[[files]]` tables of grader.toml.

use std::path::Path;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::arguments::Setting;
use super::marker::Directions;
use super::tree::composed;
use crate::config::Config;
use crate::model::{Error, Result};

/// Each rule is two globs: one for a file, one for whatever is in a folder.
const GLOBS_PER_RULE: usize = 2;

pub struct Rules<'a> {
    config: &'a Config,
    globs: GlobSet,
}

impl<'a> Rules<'a> {
    pub fn new(config: &'a Config) -> Result<Self> {
        let mut globs = GlobSetBuilder::new();
        for rule in &config.rules {
            let written = composed(rule.glob.get_ref().trim_end_matches('/'));
            // As in .gitignore, a glob without a slash applies at any depth.
            let pattern = match written.strip_prefix("./").or(written.strip_prefix('/')) {
                Some(anchored) => anchored.into(),
                None if written.contains('/') => written,
                None => format!("**/{written}"),
            };
            for pattern in [format!("{pattern}/**"), pattern] {
                let glob = GlobBuilder::new(&pattern).literal_separator(true).build();
                globs.add(glob.map_err(|error| {
                    config.file.error_at(rule.glob.span(), format!("bad glob: {}", error.kind()))
                })?);
            }
        }
        let globs = globs.build().map_err(|error| Error::input(error.to_string()))?;
        Ok(Self { config, globs })
    }

    /// Globs start at grader.toml's folder. A file outside that is matched by the path that is shown.
    pub fn directions(&self, setting: &Setting, shown: &str) -> Directions {
        if self.globs.is_empty() {
            return Directions::default();
        }
        let absolute = setting.real.join(setting.relative(shown));
        let inside = absolute.strip_prefix(&self.config.root).ok();
        let path = composed(inside.and_then(Path::to_str).unwrap_or(shown));
        self.globs.matches(path).into_iter().fold(Directions::default(), |earlier, index| {
            let rule = &self.config.rules[index / GLOBS_PER_RULE];
            let later = Directions {
                suite: rule.suite.as_ref().map(|suite| suite.get_ref().clone()),
                language: rule.language.as_ref().map(|language| language.get_ref().clone()),
                expect: rule.expect,
                skip: rule.exclude,
            };
            later.or(earlier)
        })
    }
}
