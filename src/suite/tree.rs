//! A suite's files by relative name, whether they lie in a folder or in the binary.

use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::model::{Blob, Error, NamedFile, Result};
use crate::text;

pub type EmbeddedFiles = &'static [(&'static str, &'static [u8])];

/// By suite id. `build.rs` writes the list.
pub static EMBEDDED: &[(&str, EmbeddedFiles)] =
    include!(concat!(env!("OUT_DIR"), "/embedded_suites.rs"));

/// Far above any real suite; it stops a walk of a whole home folder given by mistake.
const MAX_FILES: usize = 500_000;

#[derive(Clone, Debug)]
pub struct Tree {
    /// What messages put before a file's name.
    pub shown: PathBuf,
    /// Sorted by name.
    files: Vec<NamedFile>,
    /// The folder that was read, for the hidden files that `files` leaves out.
    root: Option<PathBuf>,
    /// What could not be read, such as a link that leads nowhere: its name, and why.
    unreadable: Vec<(String, Error)>,
}

impl Tree {
    pub fn new(shown: PathBuf, mut files: Vec<NamedFile>) -> Self {
        files.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Self { shown, files, root: None, unreadable: Vec::new() }
    }

    /// A folder with none of its files listed, so that only the hidden ones can be peeked at.
    pub fn unlisted(folder: &Path) -> Self {
        Self { root: Some(folder.into()), ..Self::new(folder.into(), Vec::new()) }
    }

    /// The files directly in a folder that may hold anything below.
    pub fn shallow(folder: &Path) -> Self {
        let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let file = |path: PathBuf| {
            Some(NamedFile { name: path.file_name()?.to_str()?.into(), content: Blob::file(path) })
        };
        Self::new(folder.into(), paths.filter(|path| path.is_file()).filter_map(file).collect())
    }

    /// The folder on disk, unless the files are built in.
    pub fn folder(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    pub fn embedded(id: &str, files: EmbeddedFiles) -> Self {
        let file = |&(name, bytes): &(&str, &'static [u8])| NamedFile {
            name: name.into(),
            content: Blob::Embedded(bytes),
        };
        Self::new(Path::new("<built-in>").join(id), files.iter().map(file).collect())
    }

    /// Follows links: packages use them to share cases between groups.
    pub fn read(folder: &Path, shown: PathBuf) -> Result<Self> {
        Self::read_except(folder, shown, is_clutter)
    }

    fn read_except(folder: &Path, shown: PathBuf, is_clutter: fn(&[u8]) -> bool) -> Result<Self> {
        let prefix = folder.join("").as_os_str().len();
        let walk = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
        let name_of = |path: &Path| {
            let relative = &path.as_os_str().as_bytes()[prefix..];
            std::str::from_utf8(relative)
                .map_or_else(|_| text::decode(relative).into_owned(), String::from)
        };
        let (mut files, mut unreadable) = (Vec::new(), Vec::new());
        for entry in walk.filter_entry(|entry| !is_clutter(entry.file_name().as_bytes())) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let path = error.path().unwrap_or(folder);
                    if path.file_name().is_some_and(|name| is_clutter(name.as_bytes())) {
                        continue;
                    }
                    let cause =
                        error.io_error().map_or("a loop of links".into(), |e| e.to_string());
                    let error = Error::input(format!("cannot read: {cause}")).in_file(path);
                    if path == folder {
                        return Err(error);
                    }
                    unreadable.push((name_of(path), error));
                    continue;
                }
            };
            if entry.file_type().is_file() {
                let name = name_of(entry.path());
                files.push(NamedFile { name, content: Blob::file(entry.into_path()) });
            }
            if files.len() > MAX_FILES {
                let cause = format!("a suite may hold {MAX_FILES} files at most");
                return Err(Error::input(cause).in_file(shown));
            }
        }
        unreadable.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(Self { root: Some(folder.into()), unreadable, ..Self::new(shown, files) })
    }

    pub fn unreadable(&self) -> &[(String, Error)] {
        &self.unreadable
    }

    pub fn files(&self) -> &[NamedFile] {
        &self.files
    }

    pub fn get(&self, name: &str) -> Option<&NamedFile> {
        let found = self.files.binary_search_by(|file| file.name.as_str().cmp(name));
        found.ok().map(|index| &self.files[index])
    }

    /// The start of a file as text, even of a hidden one. None if it cannot be read.
    pub fn peek(&self, name: &str) -> Option<String> {
        const MOST_BYTES: u64 = 1 << 20;
        let content = match (self.get(name), &self.root) {
            (Some(file), _) => file.content.clone(),
            (None, Some(root)) if is_hidden(name) && root.join(name).is_file() => {
                Blob::file(root.join(name))
            }
            (None, _) => return None,
        };
        let mut start = Vec::new();
        content.open_unbuffered().ok()?.take(MOST_BYTES).read_to_end(&mut start).ok()?;
        Some(text::decode(&start).into_owned())
    }

    /// Every file below `folder`, at any depth.
    pub fn under(&self, folder: &str) -> &[NamedFile] {
        if folder.is_empty() {
            return &self.files;
        }
        self.starting_with(&format!("{folder}/"))
    }

    pub fn starting_with(&self, prefix: &str) -> &[NamedFile] {
        let rest = &self.files[self.files.partition_point(|file| file.name.as_str() < prefix)..];
        &rest[..rest.partition_point(|file| file.name.starts_with(prefix))]
    }

    /// The same files, named relative to `folder`.
    pub fn contents(&self, folder: &str) -> Vec<NamedFile> {
        let renamed = |file: &NamedFile| NamedFile {
            name: file.name[folder.len()..].trim_start_matches('/').into(),
            content: file.content.clone(),
        };
        self.under(folder).iter().map(renamed).collect()
    }

    /// As `contents`, with the dot-files too, since programs may need them.
    pub fn whole_contents(&self, folder: &str) -> Result<Vec<NamedFile>> {
        let Some(path) =
            self.root.as_ref().map(|root| root.join(folder)).filter(|path| path.is_dir())
        else {
            return Ok(self.contents(folder));
        };
        let is_debris = |name: &[u8]| {
            matches!(name, b".git" | b".DS_Store")
                || name.starts_with(b"._")
                || (!name.starts_with(b".") && is_clutter(name))
        };
        let Self { files, unreadable, .. } =
            Self::read_except(&path, self.shown.join(folder), is_debris)?;
        unreadable.into_iter().next().map_or(Ok(files), |(_, error)| Err(error))
    }

    /// The same tree without some files.
    pub fn without(&self, is_left_out: impl Fn(&str) -> bool) -> Self {
        let files = self.files.iter().filter(|file| !is_left_out(&file.name)).cloned().collect();
        Self { root: self.root.clone(), ..Self::new(self.shown.clone(), files) }
    }

    /// The full names of the files and folders directly in `folder`.
    pub fn children(&self, folder: &str) -> Vec<&str> {
        let start = if folder.is_empty() { 0 } else { folder.len() + 1 };
        let mut names = Vec::new();
        for NamedFile { name, .. } in self.under(folder) {
            names.push(&name[..name[start..].find('/').map_or(name.len(), |at| start + at)]);
        }
        names.dedup();
        names
    }

    /// An error about the file or folder `name`.
    pub fn error(&self, name: &str, cause: impl Into<String>) -> Error {
        let path = if name.is_empty() { self.shown.clone() } else { self.shown.join(name) };
        Error::input(cause).in_file(path)
    }
}

/// What editors, archivers and interpreters leave behind.
pub fn is_clutter(name: &[u8]) -> bool {
    (name.starts_with(b".") && !matches!(name, b".timelimit" | b".memlimit"))
        || name.ends_with(b"~")
        || matches!(name, b"__MACOSX" | b"__pycache__" | b"Thumbs.db" | b"desktop.ini")
}

fn is_hidden(name: &str) -> bool {
    name.split('/').any(|part| part.starts_with('.'))
}

/// The name without its extension, if that is a zip's.
pub fn zip_stem(name: &str) -> Option<&str> {
    let (stem, extension) = name.rsplit_once('.')?;
    ["zip", "kpp"].iter().any(|known| known.eq_ignore_ascii_case(extension)).then_some(stem)
}
