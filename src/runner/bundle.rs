//! A folder's files as one stream: how files enter and leave a scratch folder, and rest in the cache.
//!
//! Each entry is the length of its name, the length of its content, the name and the content.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::{FileExt, OpenOptionsExt, PermissionsExt};
use std::path::{Component, Path};

use rustix::fs::MemfdFlags;

const MAX_NAME: u64 = 4096;
const CHUNK: usize = 64 << 10;

/// A bundle in anonymous memory, which a worker can be handed.
#[derive(Debug)]
pub struct Bundle(pub(super) File);

impl Bundle {
    pub fn new() -> io::Result<Self> {
        Ok(Self(rustix::fs::memfd_create("bundle", MemfdFlags::CLOEXEC)?.into()))
    }

    pub fn from_stream(stream: impl Read) -> io::Result<Self> {
        let mut bundle = Self::new()?;
        copy(stream, &mut bundle.0)?;
        Ok(bundle)
    }

    pub fn add(&mut self, name: &str, content: impl Read) -> io::Result<()> {
        let start = self.0.stream_position()?;
        self.0
            .write_all(&[&(name.len() as u64).to_le_bytes(), &[0; 8], name.as_bytes()].concat())?;
        let length = copy(content, &mut self.0)?;
        self.0.write_all_at(&length.to_le_bytes(), start + 8)
    }

    /// Adds the regular files under `folder`. Links and FIFOs are a program's traps, and stay out.
    /// So does whatever passes `room`, which only sparse or hard-linked files can.
    pub(super) fn add_folder(&mut self, folder: &Path, room: u64) -> io::Result<()> {
        if !folder.symlink_metadata().is_ok_and(|status| status.is_dir()) {
            return Ok(());
        }
        let entries = walkdir::WalkDir::new(folder).max_depth(32).sort_by_file_name();
        for entry in entries.into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
            let name = entry.path().strip_prefix(folder).ok().and_then(Path::to_str);
            if let (Some(name), Ok(file)) = (name, File::open(entry.path()))
                && self.size()? + file.metadata()?.len() <= room
            {
                self.add(name, file)?;
            }
        }
        Ok(())
    }

    pub fn size(&self) -> io::Result<u64> {
        Ok(self.0.metadata()?.len())
    }

    /// Reads from the start without moving the descriptor's offset, which workers share.
    pub fn stream(&self) -> impl Read + '_ {
        io::BufReader::with_capacity(CHUNK, Positioned { file: &self.0, offset: 0 })
    }
}

struct Positioned<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for Positioned<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read_at(buffer, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}

/// Calls `visit` with each entry's name and content.
pub fn for_each<R: Read>(
    mut stream: R,
    mut visit: impl FnMut(&str, &mut io::Take<&mut R>) -> io::Result<()>,
) -> io::Result<()> {
    let (mut name_length, mut length) = ([0; 8], [0; 8]);
    while stream.read(&mut name_length[..1])? == 1 {
        stream.read_exact(&mut name_length[1..])?;
        stream.read_exact(&mut length)?;
        let mut name = String::new();
        (&mut stream)
            .take(u64::from_le_bytes(name_length).min(MAX_NAME))
            .read_to_string(&mut name)?;
        let mut content = (&mut stream).take(u64::from_le_bytes(length));
        visit(&name, &mut content)?;
        io::copy(&mut content, &mut io::sink())?;
    }
    Ok(())
}

/// Writes the entries under `folder`, where any user may read and execute them.
pub fn unpack(stream: impl Read, folder: &Path) -> io::Result<()> {
    for_each(stream, |name, content| copy(content, &mut create_open_file(folder, name)?).map(drop))
}

/// `io::copy` moves 8 KiB at a time, and a precompiled header is 100 MB.
fn copy(from: impl Read, to: &mut File) -> io::Result<u64> {
    io::copy(&mut io::BufReader::with_capacity(CHUNK, from), to)
}

/// A new file that any user may read and execute.
pub fn create_open_file(folder: &Path, name: &str) -> io::Result<File> {
    check_name(name)?;
    for (slash, _) in name.match_indices('/') {
        create_open_folder(&folder.join(&name[..slash]))?;
    }
    let file = File::options()
        .write(true)
        .create(true)
        .truncate(true)
        .mode(0o755)
        .open(folder.join(name))?;
    open_up(&file).map(|()| file)
}

fn check_name(name: &str) -> io::Result<()> {
    if Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
        Ok(())
    } else {
        Err(io::Error::other(format!("the file name `{name}` leaves its folder")))
    }
}

pub fn create_open_folder(path: &Path) -> io::Result<()> {
    match fs::create_dir(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        created => created.and_then(|()| open_up(&File::open(path)?)),
    }
}

/// Undoes a strict umask. A worker's umask is lax, so it never needs the chmod that it is denied.
fn open_up(file: &File) -> io::Result<()> {
    match file.metadata()?.permissions().mode() & 0o777 {
        0o755 => Ok(()),
        _ => file.set_permissions(fs::Permissions::from_mode(0o755)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_survives_the_trip_without_its_links() {
        let (from, to) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        fs::create_dir(from.path().join("pkg")).unwrap();
        fs::write(from.path().join("pkg/자두.class"), "code").unwrap();
        std::os::unix::fs::symlink("pkg/자두.class", from.path().join("link")).unwrap();
        let mut bundle = Bundle::new().unwrap();
        bundle.add_folder(from.path(), 1000).unwrap();
        unpack(bundle.stream(), to.path()).unwrap();
        assert_eq!(fs::read(to.path().join("pkg/자두.class")).unwrap(), b"code");
        assert!(to.path().join("link").symlink_metadata().is_err());
    }

    #[test]
    fn a_name_cannot_leave_the_folder() {
        let folder = tempfile::tempdir().unwrap();
        let mut bundle = Bundle::new().unwrap();
        bundle.add("../out", &b"x"[..]).unwrap();
        assert!(unpack(bundle.stream(), &folder.path().join("in")).is_err());
        assert!(!folder.path().join("out").exists());
    }
}
