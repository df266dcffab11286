//! Folders and zip archives as one tree of names. No file is read until it is wanted.

use std::cell::RefCell;
use std::ffi::OsStr;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use super::file_kinds::{file_clutter, folder_clutter, is_zip};
use crate::archive::{Archive, ArchiveMember, MemberKind, NameEncoding, RepeatedName};
use crate::model::SkipKind;
use crate::runner::interrupt;
use crate::suite::SUITE_FILES;
use crate::text::path::join;

const MAX_DEPTH: usize = 64;

#[derive(Default)]
pub struct Folder {
    /// In composed Unicode.
    pub name: String,
    /// As reports show it. Empty for the current folder.
    pub path: String,
    /// Its real path, unless it is an archive or inside one.
    pub disk: Option<PathBuf>,
    pub files: Vec<File>,
    pub folders: Vec<Folder>,
    pub is_clone: bool,
}

#[derive(Clone)]
pub struct File {
    pub name: String,
    pub path: String,
    pub content: Content,
}

#[derive(Clone)]
pub enum Content {
    Disk(PathBuf),
    DiskLink(PathBuf),
    Member(Rc<RefCell<Archive>>, Rc<ArchiveMember>),
    /// With the reason. It may stand for a whole folder.
    Skipped(SkipKind, String),
}

impl Content {
    pub fn refused(reason: impl Into<String>) -> Self {
        Self::Skipped(SkipKind::Refused, reason.into())
    }

    pub fn ignored(reason: impl Into<String>) -> Self {
        Self::Skipped(SkipKind::Ignored, reason.into())
    }

    pub fn special() -> Self {
        Self::refused("not a regular file, but a pipe, a socket or a device")
    }

    /// Up to `count` bytes from the start, or why not.
    pub fn read_start(&self, count: u64) -> Result<Vec<u8>, String> {
        match self {
            Self::Disk(path) => read_file(path, count).map_err(|e| format!("cannot read: {e}")),
            Self::Member(archive, member) => {
                let mut archive = archive.borrow_mut();
                let whole = member.size <= count;
                let read =
                    if whole { archive.read(member) } else { archive.read_start(member, count) };
                read.map_err(|error| error.cause)
            }
            Self::DiskLink(_) => Err("a link that was not followed".into()),
            Self::Skipped(_, reason) => Err(reason.clone()),
        }
    }
}

fn read_file(path: &Path, count: u64) -> std::io::Result<Vec<u8>> {
    // Should it have become a pipe or a link since it was listed, neither wait nor follow.
    let flags = libc::O_NONBLOCK | libc::O_NOFOLLOW;
    let file = std::fs::OpenOptions::new().read(true).custom_flags(flags).open(path)?;
    let mut bytes = Vec::with_capacity(count.min(8 << 10) as usize);
    file.take(count).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A name from the disk as text. One that is not UTF-8 was most likely unpacked from a zip.
pub fn readable(name: &OsStr) -> String {
    match name.to_str() {
        Some(name) => name.into(),
        None => NameEncoding::detect(name.as_bytes()).decode(name.as_bytes()),
    }
}

pub fn composed(name: &str) -> String {
    if name.is_ascii() { name.into() } else { name.nfc().collect() }
}

impl Folder {
    /// Adds everything beneath the real folder `disk`, except the folders in `closed`.
    pub fn walk(&mut self, disk: &Path, closed: &[PathBuf], depth: usize) -> Result<(), String> {
        self.disk = Some(disk.into());
        for (name, path) in self.list(disk)? {
            let shown = join(&self.path, &name);
            let name = composed(&name);
            let content = if let Some(reason) = clutter_on_disk(&name, &path) {
                Content::ignored(reason)
            } else if closed.contains(&path) || interrupt::is_requested() {
                continue;
            } else if depth >= MAX_DEPTH {
                too_deep()
            } else {
                let mut folder =
                    Self { name: name.clone(), path: shown.clone(), ..Self::default() };
                match folder.walk(&path, closed, depth + 1) {
                    Ok(()) => {
                        self.folders.push(folder);
                        continue;
                    }
                    Err(reason) => Content::refused(reason),
                }
            };
            self.files.push(File { name, path: shown, content });
        }
        self.open_archives();
        Ok(())
    }

    /// Adds the files directly in `disk`, and returns its folders.
    pub fn list(&mut self, disk: &Path) -> Result<Vec<(String, PathBuf)>, String> {
        let mut folders = Vec::new();
        for entry in WalkDir::new(disk).min_depth(1).max_depth(1) {
            let entry = entry.map_err(|error| match error.io_error() {
                Some(cause) => format!("cannot read: {cause}"),
                None => format!("cannot read: {error}"),
            })?;
            let (name, kind) = (readable(entry.file_name()), entry.file_type());
            let content = if name == ".git" {
                self.is_clone = true;
                continue;
            } else if kind.is_dir() {
                folders.push((name, entry.into_path()));
                continue;
            } else if kind.is_file() {
                Content::Disk(entry.into_path())
            } else if kind.is_symlink() {
                Content::DiskLink(entry.into_path())
            } else {
                Content::special()
            };
            self.files.push(File { name: composed(&name), path: join(&self.path, &name), content });
        }
        self.files.sort_by(|a, b| a.path.cmp(&b.path));
        folders.sort();
        Ok(folders)
    }

    /// Turns the zips on disk among the files into folders, which costs only their tables of contents.
    pub fn open_archives(&mut self) {
        self.files.retain_mut(|file| {
            let Content::Disk(path) = &file.content else { return true };
            if !is_zip(&file.name) || file_clutter(&file.name).is_some() {
                return true;
            }
            match Archive::open(path) {
                Ok(archive) => self.folders.push(Self::of_archive(file, archive)),
                Err(error) => {
                    file.content = Content::refused(error.cause);
                    return true;
                }
            }
            false
        });
    }

    pub fn of_archive(file: &File, archive: Archive) -> Self {
        let members = archive.members();
        let archive = Rc::new(RefCell::new(archive));
        let mut root = Self { name: file.name.clone(), path: file.path.clone(), ..Self::default() };
        for member in members {
            root.insert(&archive, Rc::new(member));
        }
        root
    }

    /// Members come sorted, so the folder that one belongs in is the last one, or new.
    fn insert(&mut self, archive: &Rc<RefCell<Archive>>, member: Rc<ArchiveMember>) {
        let parts: Vec<&str> = member.parts().collect();
        let escapes = member.escapes();
        let folder_count = match member.kind {
            // The folders before the `..` still say whose it is.
            _ if escapes => parts.iter().position(|&part| part == "..").unwrap_or(0),
            MemberKind::Folder => parts.len(),
            MemberKind::File | MemberKind::Link => parts.len().saturating_sub(1),
        };
        let mut folder = self;
        for (depth, &name) in parts[..folder_count].iter().enumerate() {
            if name == ".git" {
                folder.is_clone = true;
                return;
            } else if depth >= MAX_DEPTH {
                return folder.add(name, too_deep());
            } else if let Some(reason) = folder_clutter(name) {
                return folder.add(name, Content::ignored(reason));
            }
            if folder.folders.last().is_none_or(|last| last.name != name) {
                let path = join(&folder.path, name);
                folder.folders.push(Self { name: name.into(), path, ..Self::default() });
            }
            let last = folder.folders.len() - 1;
            folder = &mut folder.folders[last];
        }
        let name = parts[folder_count..].join("/");
        if escapes {
            folder.add(&name, Content::refused("its path leads outside the archive"));
        } else if !name.is_empty() {
            folder.add_member(&name, archive, member.clone());
        }
    }

    fn add_member(
        &mut self,
        name: &str,
        archive: &Rc<RefCell<Archive>>,
        member: Rc<ArchiveMember>,
    ) {
        let repeat = if file_clutter(name).is_some() { None } else { member.repeat };
        let outcome = match repeat {
            None => None,
            Some(RepeatedName::Identical) => Some("with the same contents"),
            Some(RepeatedName::Newest) => Some("and the newer one counts"),
            Some(RepeatedName::Undecided) => {
                let reason = "the archive holds this name twice, and the times do not say which \
                              is newer; unpack the one that is meant";
                return self.add(name, Content::refused(reason));
            }
        };
        self.add(name, Content::Member(archive.clone(), member));
        if let Some(outcome) = outcome {
            let reason = format!("the archive holds this name twice, {outcome}");
            self.add(&format!("{name} (other copy)"), Content::ignored(reason));
        }
    }

    fn add(&mut self, name: &str, content: Content) {
        if self.files.last().is_none_or(|last| last.name != name) {
            self.files.push(File { name: name.into(), path: join(&self.path, name), content });
        }
    }

    pub fn file(&self, name: &str) -> Option<&File> {
        self.files.iter().find(|file| file.name == name)
    }

    pub fn is_marked_as_suite(&self) -> bool {
        SUITE_FILES.iter().any(|name| self.file(name).is_some())
    }
}

fn clutter_on_disk(name: &str, path: &Path) -> Option<&'static str> {
    let is_cargos = || name == "target" && path.join("CACHEDIR.TAG").exists();
    folder_clutter(name).or_else(|| is_cargos().then_some("build output"))
}

/// Whether no submission is ever looked for in this folder.
pub fn is_passed_over(name: &str, path: &Path) -> bool {
    clutter_on_disk(name, path).is_some()
}

fn too_deep() -> Content {
    Content::refused(format!("folders may be nested {MAX_DEPTH} deep at most"))
}
