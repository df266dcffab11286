//! Reads zip archives that anyone may have made: no name, size or link in one is believed.

mod extract;
mod reopened;

use std::io::{BufReader, Cursor, Read, Seek, Write};
use std::path::Path;

use encoding_rs::Encoding;
use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;
use zip::result::ZipError;

use crate::model::{Error, Result};
use crate::text;
pub use extract::extract;
use reopened::Reopened;

const MAX_ENTRIES: usize = 500_000;
const MAX_LINK_BYTES: u64 = 4096;

trait ReadAndSeek: Read + Seek {}
impl<T: Read + Seek> ReadAndSeek for T {}

/// Errors name no file, since an archive inside another has no path.
pub struct Archive(ZipArchive<Box<dyn ReadAndSeek>>);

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

    fn new(source: Box<dyn ReadAndSeek>) -> Result<Self> {
        let zip = ZipArchive::new(source).map_err(unreadable)?;
        if zip.len() > MAX_ENTRIES {
            return Err(Error::input(format!("an archive may hold {MAX_ENTRIES} entries at most")));
        }
        Ok(Self(zip))
    }

    pub fn members(&self) -> Result<Vec<ArchiveMember>> {
        let legacy = self.legacy_encoding();
        let member = |index| {
            let entry = self.0.by_index_data(index).map_err(unreadable)?;
            let name = match std::str::from_utf8(entry.name_raw()) {
                Ok(name) => name.into(),
                Err(_) => legacy.decode_without_bom_handling(entry.name_raw()).0,
            };
            // Some Windows tools separate folders with backslashes.
            let name: String = name.nfc().map(|c| if c == '\\' { '/' } else { c }).collect();
            let kind = match (name.ends_with('/') || entry.is_dir(), entry.is_symlink()) {
                (true, _) => MemberKind::Folder,
                (false, true) => MemberKind::Link,
                (false, false) => MemberKind::File,
            };
            let time = entry.last_modified();
            Ok(ArchiveMember {
                index,
                name,
                kind,
                size: entry.size(),
                executable: entry.unix_mode().is_some_and(|mode| mode & 0o111 != 0),
                modified: time.map(|t| u32::from(t.datepart()) << 16 | u32::from(t.timepart())),
            })
        };
        (0..self.0.len()).map(member).collect()
    }

    /// One guess from all the names together, so that a folder is spelled alike in each.
    fn legacy_encoding(&self) -> &'static Encoding {
        let legacy = self.0.file_names_raw().filter(|name| std::str::from_utf8(name).is_err());
        let sample: Vec<u8> = legacy.take(1000).flat_map(|name| [b"\n", name].concat()).collect();
        text::detect_encoding(&sample).0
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
        let entry = self.0.by_index(member.index).map_err(unreadable)?;
        entry.take(count).read_to_end(&mut bytes).map_err(cannot_unpack)?;
        Ok(bytes)
    }

    pub fn link_target(&mut self, member: &ArchiveMember) -> Result<String> {
        Ok(text::decode(&self.read_start(member, MAX_LINK_BYTES)?).nfc().collect())
    }

    fn copy(&mut self, member: &ArchiveMember, to: &mut impl Write) -> Result<()> {
        let entry = self.0.by_index(member.index).map_err(unreadable)?;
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
