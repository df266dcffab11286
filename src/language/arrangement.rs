//! A program's files as its toolchain must see them.

use std::collections::HashSet;

use super::names::extension_of;
use crate::text::path;

/// The name of a file whose own would confuse a tool.
pub(super) const STAND_IN_STEM: &str = "solution";

pub struct FileArrangement<'a> {
    /// The entry file first. They stay in the order in which they were given.
    pub files: Vec<ArrangedFile<'a>>,
    /// The value of `{main_class}`.
    pub main_class: String,
    /// The name and text of a file to run in place of the entry file.
    pub launcher: Option<(String, String)>,
    /// Why the program cannot start even if it compiles.
    pub start_failure: Option<&'static str>,
    taken: HashSet<String>,
}

pub struct ArrangedFile<'a> {
    pub name: String,
    /// None for a file that is not text.
    pub text: Option<&'a str>,
    /// Whether it is among `{sources}`.
    pub is_compiled: bool,
}

impl<'a> FileArrangement<'a> {
    pub(super) fn new(files: Vec<ArrangedFile<'a>>) -> Self {
        let taken = files.iter().map(|file| file.name.clone()).collect();
        Self { files, main_class: String::new(), launcher: None, start_failure: None, taken }
    }

    /// Gives a file another name in its folder, unless a file has that name. Says whether it did.
    pub(super) fn rename(&mut self, index: usize, name: &str) -> bool {
        let renamed = path::join(path::folder_of(&self.files[index].name), name);
        let is_free = renamed == self.files[index].name || self.taken.insert(renamed.clone());
        if is_free {
            self.files[index].name = renamed;
        }
        is_free
    }

    /// Gives a file a name that no tool minds.
    pub(super) fn use_stand_in_name(&mut self, index: usize) {
        let ending = extension_of(&self.files[index].name).map(|extension| format!(".{extension}"));
        let ending = ending.unwrap_or_default();
        if !self.rename(index, &format!("{STAND_IN_STEM}{ending}")) {
            self.rename(index, &format!("{STAND_IN_STEM}_{index}_{}{ending}", self.files.len()));
        }
    }
}
