//! Turns the paths on the command line into trees.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use super::file_kinds::is_zip;
use super::matching::Matcher;
use super::sites::upload_folder;
use super::tree::{Content, File, Folder, composed, readable};
use crate::model::{Error, Result};
use crate::text::path::join;

/// Where a tree stands.
#[derive(Clone, Debug)]
pub struct Setting {
    /// As reports show it.
    pub shown: String,
    pub real: PathBuf,
    /// Its own name.
    pub name: String,
    /// The names that lead to it, outermost first, which may hold a problem's number.
    pub names: Vec<String>,
}

impl Setting {
    /// Of the folders that the user did not spell out on purpose, only plainly named ones count:
    /// a checkout called `user1234` or `/tmp/job-2240` must grade like any other.
    fn of(typed: &Path, real: PathBuf, matcher: &Matcher) -> Self {
        let here = std::env::current_dir().unwrap_or_default();
        let from_here = here.file_name().filter(|_| typed.is_relative());
        // Each name, and whether it was meant.
        let mut names = Vec::from_iter(from_here.map(|name| (readable(name), false)));
        let mut shown = String::new();
        for part in typed.components().filter(|&part| part != Component::CurDir) {
            let name = readable(part.as_os_str());
            shown = join(&shown, &name);
            match part {
                Component::Normal(_) => names.push((name, typed.is_relative())),
                _ => {
                    names.pop();
                }
            }
        }
        let name = composed(&names.last().map_or_else(
            || real.file_name().map(readable).unwrap_or_default(),
            |(name, _)| name.clone(),
        ));
        let kept = |(name, is_meant): &(String, bool)| {
            let counts = *is_meant
                || is_zip(name)
                || upload_folder(name).is_some()
                || matcher.is_plain(name);
            if counts { composed(name) } else { String::new() }
        };
        Self { shown, real, name, names: names.iter().map(kept).collect() }
    }

    /// The part of a shown path that lies beneath this.
    pub fn relative<'a>(&self, path: &'a str) -> &'a str {
        path.strip_prefix(&self.shown).unwrap_or(path).trim_start_matches('/')
    }
}

/// The arguments that share a parent, as a folder that holds only them. `class/*` is then a class.
pub struct Siblings {
    pub parent: Folder,
    pub setting: Setting,
    /// For each of the parent's folders.
    pub settings: Vec<Setting>,
}

/// Nothing in `closed` is entered unless an argument names it, or something in it.
pub fn read(paths: &[PathBuf], closed: &[PathBuf], matcher: &Matcher) -> Result<Vec<Siblings>> {
    let mut by_parent: BTreeMap<&Path, Vec<&Path>> = BTreeMap::new();
    for path in paths {
        by_parent.entry(path.parent().unwrap_or(path)).or_default().push(path);
    }
    let read_group = |(parent, mut paths): (&Path, Vec<&Path>)| {
        paths.sort();
        paths.dedup();
        let real = Path::new(".").join(parent).canonicalize().map_err(Error::reading(paths[0]))?;
        let setting = Setting::of(parent, real, matcher);
        let folder =
            Folder { name: setting.name.clone(), path: setting.shown.clone(), ..Folder::default() };
        let mut siblings = Siblings { parent: folder, setting, settings: Vec::new() };
        let is_alone = paths.len() == 1;
        for path in paths {
            siblings.add(path, closed, matcher, is_alone)?;
        }
        Ok(siblings)
    };
    by_parent.into_iter().map(read_group).collect()
}

impl Siblings {
    fn add(
        &mut self,
        typed: &Path,
        closed: &[PathBuf],
        matcher: &Matcher,
        is_alone: bool,
    ) -> Result<()> {
        let metadata = typed.metadata().map_err(Error::reading(typed))?;
        // A pipe from the shell's `<(...)` has no real path.
        let setting =
            Setting::of(typed, typed.canonicalize().unwrap_or_else(|_| typed.into()), matcher);
        let name = setting.name.clone();
        let path = setting.shown.clone();
        let mut holder = Folder::default();
        let mut file = File { name, path, content: Content::special() };
        if metadata.is_dir() {
            let is_asked_for = |folder: &&PathBuf| **folder == setting.real;
            let others: Vec<PathBuf> =
                closed.iter().filter(|s| !is_asked_for(s)).cloned().collect();
            let mut folder =
                Folder { name: file.name.clone(), path: file.path.clone(), ..Folder::default() };
            match folder.walk(&setting.real, &others, 0) {
                Ok(()) => holder.folders.push(folder),
                Err(reason) => {
                    holder.files.push(File { content: Content::refused(reason), ..file })
                }
            }
        } else {
            if metadata.is_file() {
                file.content = Content::Disk(setting.real.clone());
            }
            holder.files.push(file);
            holder.open_archives();
        }
        match (holder.folders.pop(), holder.files.pop()) {
            (Some(folder), _) => {
                self.parent.folders.push(folder);
                self.settings.push(setting);
            }
            (_, Some(File { name, content: Content::Skipped(_, reason), .. }))
                if is_alone && (metadata.is_dir() || is_zip(&name)) =>
            {
                return Err(Error::input(reason).in_file(typed));
            }
            (_, file) => self.parent.files.extend(file),
        }
        Ok(())
    }
}
