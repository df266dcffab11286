//! Reads zip archives that anyone may have made: no name, size or link in one is believed.

mod extract;
mod names;
mod reopened;

use std::io::{BufReader, Cursor, Read, Seek, Write};
use std::path::Path;

use unicode_normalization::UnicodeNormalization;
use zip::ZipReadOptions;
use zip::read::{ArchiveOffset, Config, OwnedZipFileEntry};
use zip::result::ZipError;
use zip::unstable::read::ZipIterable;

use crate::model::{Error, Result};
use crate::text;
pub use extract::extract;
pub use names::NameEncoding;
use reopened::Reopened;

const MAX_ENTRIES: usize = 500_000;
const MAX_LINK_BYTES: u64 = 4096;

trait ReadAndSeek: Read + Seek {}
impl<T: Read + Seek> ReadAndSeek for T {}

/// Errors name no file, since an archive inside another has no path.
pub struct Archive {
    source: Box<dyn ReadAndSeek>,
    /// Every entry, where the crate's own `ZipArchive` keeps only the last of each name.
    entries: Vec<OwnedZipFileEntry>,
}

#[derive(Debug)]
pub struct ArchiveMember {
    pub index: usize,
    /// In composed Unicode, with `/` between its parts.
    pub name: String,
    pub kind: MemberKind,
    /// As the archive claims. Reading fails when there is more.
    pub size: u64,
    pub executable: bool,
    /// Greater for a later time.
    pub modified: Option<u32>,
    /// Set when other entries have the same name.
    pub repeat: Option<RepeatedName>,
}

/// How a member stands to the other entries of its name, which are left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RepeatedName {
    Identical,
    Newest,
    /// The contents differ, and the times do not say which is the latest.
    Undecided,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberKind {
    File,
    Folder,
    Link,
}

impl ArchiveMember {
    pub fn parts(&self) -> impl Iterator<Item = &str> {
        self.name.split('/').filter(|part| !matches!(*part, "" | "."))
    }

    /// Whether unpacking it by its name could write outside the destination.
    pub fn escapes(&self) -> bool {
        let has_drive = matches!(self.name.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic());
        let is_root_itself = self.parts().next().is_none();
        (self.name.starts_with('/') && !is_root_itself)
            || has_drive
            || self.name.contains('\0')
            || self.parts().any(|part| part == "..")
    }
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self> {
        let file = Reopened::new(path).map_err(|e| Error::input(format!("cannot read: {e}")))?;
        Self::new(Box::new(BufReader::with_capacity(16 << 10, file)))
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        Self::new(Box::new(Cursor::new(bytes)))
    }

    fn new(mut source: Box<dyn ReadAndSeek>) -> Result<Self> {
        let mut config = Config::default();
        // When a zip is cut short, a search from its end can find a zip that was stored inside it.
        let mut start = [0; 4];
        if source.read_exact(&mut start).is_ok() && start == *b"PK\x03\x04" {
            config.archive_offset = ArchiveOffset::Known(0);
        }
        let mut zip = ZipIterable::try_new(&mut source, config).map_err(unreadable)?;
        if zip.len() > MAX_ENTRIES {
            return Err(Error::input(format!("an archive may hold {MAX_ENTRIES} entries at most")));
        }
        let entries = zip.files().map_err(unreadable)?.map(|entry| entry.map(Into::into));
        let entries = entries.collect::<Result<_, _>>().map_err(unreadable)?;
        Ok(Self { source, entries })
    }

    /// One member for each name, sorted by its parts.
    pub fn members(&self) -> Vec<ArchiveMember> {
        let mut all = self.all_members();
        // Among the entries of one name, the newest comes first.
        all.sort_by(|a, b| a.parts().cmp(b.parts()).then(b.modified.cmp(&a.modified)));
        let contents = |member: &ArchiveMember| (member.size, self.entries[member.index].crc32());
        let mut members: Vec<ArchiveMember> = Vec::new();
        for member in all {
            let is_namesake = |kept: &&mut ArchiveMember| {
                kept.parts().eq(member.parts())
                    && kept.kind != MemberKind::Folder
                    && member.kind != MemberKind::Folder
                    && kept.escapes() == member.escapes()
            };
            let Some(kept) = members.last_mut().filter(is_namesake) else {
                members.push(member);
                continue;
            };
            let repeat = if contents(kept) == contents(&member) {
                RepeatedName::Identical
            } else if member.modified.is_some() && member.modified < kept.modified {
                RepeatedName::Newest
            } else {
                RepeatedName::Undecided
            };
            kept.repeat = kept.repeat.max(Some(repeat));
        }
        members
    }

    fn all_members(&self) -> Vec<ArchiveMember> {
        let encoding = self.name_encoding();
        let member = |(index, entry): (usize, &OwnedZipFileEntry)| {
            // The crate has already put a Unicode path field in the name's place.
            let name = encoding.decode(entry.name_raw());
            // Some Windows tools separate folders with backslashes.
            let name: String = name.nfc().map(|c| if c == '\\' { '/' } else { c }).collect();
            let kind = match (name.ends_with('/') || entry.is_dir(), entry.is_symlink()) {
                (true, _) => MemberKind::Folder,
                (false, true) => MemberKind::Link,
                (false, false) => MemberKind::File,
            };
            let time = entry.last_modified();
            ArchiveMember {
                index,
                name,
                kind,
                size: entry.size(),
                executable: entry.unix_mode().is_some_and(|mode| mode & 0o111 != 0),
                modified: time.map(|t| u32::from(t.datepart()) << 16 | u32::from(t.timepart())),
                repeat: None,
            }
        };
        self.entries.iter().enumerate().map(member).collect()
    }

    /// One guess from all the names together, so that a folder is spelled alike in each.
    fn name_encoding(&self) -> NameEncoding {
        let names = self.entries.iter().map(|entry| entry.name_raw());
        let legacy = names.filter(|name| std::str::from_utf8(name).is_err());
        let sample: Vec<u8> = legacy.take(1000).flat_map(|name| [b"\n", name].concat()).collect();
        NameEncoding::detect(&sample)
    }

    /// The whole of a member. The caller has found its `size` acceptable.
    pub fn read(&mut self, member: &ArchiveMember) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.copy(member, &mut bytes)?;
        Ok(bytes)
    }

    /// The first `count` bytes of a member.
    pub fn read_start(&mut self, member: &ArchiveMember, count: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let entry = self.reader(member)?;
        entry.take(count).read_to_end(&mut bytes).map_err(cannot_unpack)?;
        Ok(bytes)
    }

    pub fn link_target(&mut self, member: &ArchiveMember) -> Result<String> {
        Ok(text::decode(&self.read_start(member, MAX_LINK_BYTES)?).nfc().collect())
    }

    fn reader(&mut self, member: &ArchiveMember) -> Result<impl Read> {
        let entry = self.entries[member.index].as_ref();
        entry.with_reader(&mut self.source, ZipReadOptions::new()).map_err(unreadable)
    }

    fn copy(&mut self, member: &ArchiveMember, to: &mut impl Write) -> Result<()> {
        let entry = self.reader(member)?;
        let copied = std::io::copy(&mut entry.take(member.size.saturating_add(1)), to);
        if copied.map_err(cannot_unpack)? != member.size {
            return Err(Error::input("cannot unpack: its size is not what the archive says"));
        }
        Ok(())
    }
}

fn unreadable(error: ZipError) -> Error {
    match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => {
            Error::input("the archive needs a password")
        }
        other => Error::input(format!("not a readable zip archive: {other}")),
    }
}

fn cannot_unpack(error: std::io::Error) -> Error {
    Error::input(format!("cannot unpack: {error}"))
}
