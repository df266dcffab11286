//! Unpacks a whole archive into a folder.

use std::fs::{self, OpenOptions};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use super::{Archive, ArchiveMember, MemberKind, RepeatedName};
use crate::model::{ByteSize, Error, Result};
use crate::text;

const MAX_TOTAL: ByteSize = ByteSize::mib(16 << 10);

/// Unpacks `zip` into the empty folder `into`, which the caller discards after an error.
pub fn extract(zip: &Path, into: &Path) -> Result<()> {
    unpack(zip, into).map_err(|error| error.in_file(zip))
}

fn unpack(zip: &Path, into: &Path) -> Result<()> {
    let mut archive = Archive::open(zip)?;
    let mut members = archive.members();
    if let Some(member) = members.iter().find(|member| member.escapes()) {
        return Err(about(member, "leads outside the archive"));
    }
    if members.iter().fold(0, |sum, member| member.size.saturating_add(sum)) > MAX_TOTAL.0 {
        return Err(Error::input(format!("an archive may unpack to {MAX_TOTAL} at most")));
    }
    members.retain(|m| !m.parts().any(|part| part == "__MACOSX" || part.starts_with("._")));
    if let Some(member) = members.iter().find(|m| m.repeat == Some(RepeatedName::Undecided)) {
        return Err(about(member, "is in the archive twice, and neither is the newer"));
    }
    let destination = |member: &ArchiveMember| into.join(member.parts().collect::<PathBuf>());
    for member in &members {
        let written = write(&mut archive, member, &destination(member));
        written.map_err(|error| about(member, &error.cause))?;
    }
    // Links come after every folder exists, so nothing is ever written through one.
    let links = || members.iter().filter(|member| member.kind == MemberKind::Link);
    for link in links() {
        let made = symlink(archive.link_target(link)?, destination(link));
        made.map_err(|error| about(link, &format!("cannot unpack: {error}")))?;
    }
    let root = into.canonicalize().map_err(Error::reading(into))?;
    let stays =
        |link: &ArchiveMember| destination(link).canonicalize().is_ok_and(|t| t.starts_with(&root));
    match links().find(|link| !stays(link)) {
        Some(link) => Err(about(link, "is a link to something that is not in the archive")),
        None => Ok(()),
    }
}

fn write(archive: &mut Archive, member: &ArchiveMember, path: &Path) -> Result<()> {
    let folder = if member.kind == MemberKind::Folder { Some(path) } else { path.parent() };
    folder.map_or(Ok(()), fs::create_dir_all).map_err(Error::writing(path))?;
    if member.kind != MemberKind::File {
        return Ok(());
    }
    let mode = if member.executable { 0o755 } else { 0o644 };
    let file = OpenOptions::new().write(true).create_new(true).mode(mode).open(path);
    archive.copy(member, &mut file.map_err(Error::writing(path))?)
}

fn about(member: &ArchiveMember, cause: &str) -> Error {
    Error::input(format!("`{}` {cause}", text::printable_line(&member.name)))
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};

    use zip::write::{SimpleFileOptions, ZipWriter};

    use super::*;

    /// A content that starts with `->` makes a link.
    fn zipped(entries: &[(&str, &str)]) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let options = SimpleFileOptions::default();
        for (name, content) in entries {
            if let Some(target) = content.strip_prefix("->") {
                zip.add_symlink(*name, target, options).unwrap();
            } else {
                zip.start_file(*name, options).unwrap();
                zip.write_all(content.as_bytes()).unwrap();
            }
        }
        zip.finish().unwrap().into_inner()
    }

    fn extracted(bytes: &[u8]) -> (tempfile::TempDir, Result<()>) {
        let folder = tempfile::tempdir().unwrap();
        let (zip, into) = (folder.path().join("a.zip"), folder.path().join("into"));
        fs::write(&zip, bytes).unwrap();
        fs::create_dir(&into).unwrap();
        let outcome = extract(&zip, &into);
        (folder, outcome)
    }

    #[test]
    fn files_backslashes_and_inner_links_are_unpacked() {
        let entries = [("data\\1.in", "7"), ("data/2.in", "->1.in"), ("__MACOSX/._1.in", "x")];
        let (folder, outcome) = extracted(&zipped(&entries));
        outcome.unwrap();
        assert_eq!(fs::read(folder.path().join("into/data/2.in")).unwrap(), b"7");
        assert!(!folder.path().join("into/__MACOSX").exists());
    }

    #[test]
    fn nothing_reaches_outside_the_folder() {
        let archives: [&[(&str, &str)]; 5] = [
            &[("../outside", "x")],
            &[("a\\..\\..\\outside", "x")],
            &[("up", "->.."), ("up/outside", "x")],
            &[("up", "->.."), ("up/outside", "->a.zip")],
            &[("a/here", "->.."), ("peek", "->a/here/../a.zip")],
        ];
        for entries in archives {
            let (folder, outcome) = extracted(&zipped(entries));
            assert!(outcome.is_err(), "{entries:?}");
            assert!(folder.path().join("outside").symlink_metadata().is_err(), "{entries:?}");
        }
    }

    #[test]
    fn a_member_larger_than_it_claims_is_refused() {
        let mut bytes = zipped(&[("big", &"x".repeat(100_000))]);
        let directory = memchr::memmem::rfind(&bytes, b"PK\x01\x02").unwrap();
        bytes[directory + 24..directory + 28].copy_from_slice(&10u32.to_le_bytes());
        let (folder, outcome) = extracted(&bytes);
        assert!(outcome.unwrap_err().cause.starts_with("`big`"));
        assert!(fs::metadata(folder.path().join("into/big")).unwrap().len() <= 11);
    }

    #[test]
    fn cp949_and_decomposed_names_read_alike() {
        let mut bytes = zipped(&[("ABCD/a", ""), ("\u{110c}\u{1161}\u{1103}\u{116e}/b", "")]);
        while let Some(at) = memchr::memmem::find(&bytes, b"ABCD") {
            bytes[at..at + 4].copy_from_slice(&encoding_rs::EUC_KR.encode("자두").0);
        }
        let members = Archive::from_bytes(bytes).unwrap().members();
        assert_eq!(members.iter().map(|m| &m.name).collect::<Vec<_>>(), ["자두/a", "자두/b"]);
    }
}
