//! Where a report goes. A file is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::console::CommandEscaper;
use crate::model::{Error, Result};

const BUFFER_BYTES: usize = 1 << 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    Stdout,
    File(PathBuf),
    /// A device or a pipe, which cannot be replaced.
    Stream(PathBuf),
}

impl Destination {
    /// Checks that `path` can be written, and leaves what is there alone. `-` is standard output.
    pub fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") || path == Path::new("/dev/stdout") {
            return Ok(Self::Stdout);
        }
        let refuse =
            |cause: &str| Err(Error::input(format!("cannot write: {cause}")).in_file(path));
        match fs::metadata(path).map(|found| found.file_type()) {
            Ok(kind) if kind.is_dir() => return refuse("it is a folder"),
            Ok(kind) if kind.is_fifo() => return Ok(Self::Stream(path.into())),
            Ok(kind) => {
                // An empty write changes nothing, but a full device refuses it.
                let probe = File::options().write(true).open(path).and_then(|mut f| f.write(&[]));
                probe.map_err(Error::writing(path))?;
                if !kind.is_file() {
                    return Ok(Self::Stream(path.into()));
                }
            }
            Err(error) if error.kind() != ErrorKind::NotFound => {
                return Err(Error::writing(path)(error));
            }
            Err(_) if path.as_os_str().as_encoded_bytes().ends_with(b"/") => {
                return refuse("it names a folder, not a file");
            }
            Err(_) if !folder_of(path).exists() => return refuse("its folder does not exist"),
            Err(_) => {}
        }
        check_room(folder_of(&resolved(path))).map_err(Error::writing(path))?;
        Ok(Self::File(path.into()))
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Stdout => None,
            Self::File(path) | Self::Stream(path) => Some(path),
        }
    }

    /// Whether writing here would replace the file at `other`, however the two are spelled.
    pub fn replaces(&self, other: &Path) -> bool {
        matches!(self, Self::File(path) if resolved(path) == resolved(other))
    }

    pub fn write(&self, render: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let written = match self {
            Self::Stdout => buffered(CommandEscaper::new(io::stdout().lock()), render),
            Self::Stream(path) => {
                File::options().write(true).open(path).and_then(|file| buffered(file, render))
            }
            Self::File(path) => replace(&resolved(path), render),
        };
        match written {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            _ => written.map_err(Error::writing(self.path().unwrap_or("standard output".as_ref()))),
        }
    }
}

/// Fails unless `folder` takes a new file with something in it.
pub(super) fn check_room(folder: &Path) -> io::Result<()> {
    temporary_in(folder)?.as_file().write_all(b"\n")
}

pub(super) fn replace(
    path: &Path,
    render: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let temporary = temporary_in(folder_of(path))?;
    if let Ok(old) = fs::metadata(path) {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    buffered(temporary.as_file(), render)?;
    temporary.persist(path).map(drop).map_err(|failure| failure.error)
}

fn buffered(
    out: impl Write,
    render: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
    render(&mut out)?;
    out.flush()
}

fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
    // Opened by hand, so that the umask applies and errors do not name the temporary file.
    let create = |path: &Path| File::options().write(true).create_new(true).open(path);
    tempfile::Builder::new().prefix(".grader-").make_in(folder, create)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The path with links followed, so that a link to a report stays a link.
fn resolved(path: &Path) -> PathBuf {
    let in_real_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| path.into())
}

#[cfg(test)]
mod tests {
    use std::fs::Permissions;
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_failed_write_keeps_the_old_report_and_leaves_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("report");
        fs::write(&path, "old").unwrap();
        let failed = Destination::open(&path).unwrap().write(|out| {
            out.write_all(&[0; 2 * BUFFER_BYTES])?;
            Err(ErrorKind::StorageFull.into())
        });
        assert_eq!(failed.unwrap_err().file, Some(path.clone()));
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_replaced_report_keeps_its_link_and_its_mode() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("file"), folder.path().join("link"));
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, Permissions::from_mode(0o600)).unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        let destination = Destination::open(&link).unwrap();
        destination.write(|out| out.write_all(b"new")).unwrap();
        assert!(destination.replaces(&file) && link.is_symlink());
        assert_eq!(fs::read_to_string(&file).unwrap(), "new");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}
