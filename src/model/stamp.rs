use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// What the file system says of a file. It changes whenever the file does, even back.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stamp(Option<[i64; 4]>);

impl Stamp {
    pub fn of(path: &Path) -> Self {
        let status = path.metadata().ok();
        Self(status.map(|f| [f.ino() as i64, f.size() as i64, f.ctime(), f.ctime_nsec()]))
    }
}
