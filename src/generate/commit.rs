//! Writes a plan so that a failure changes nothing, and a crash leaves no half-written file.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::plan::{CasePart, GenerationPlan};
use crate::model::{Blob, Error, Result};
use crate::runner::interrupt;
use crate::suite::lock_file;

/// Inside the suite, so that renames stay on one file system, and hidden, so that it holds no case.
const STAGING: &str = ".gen-staging";

/// Keeps other `gen` runs out of a suite's folder.
pub struct FolderLock {
    folder: PathBuf,
    _held: File,
}

impl FolderLock {
    pub fn take(folder: &Path) -> Result<Self> {
        let held = File::open(folder).map_err(Error::reading(folder))?;
        // Some network file systems cannot lock, which is no reason to refuse.
        if let Err(fs::TryLockError::WouldBlock) = held.try_lock() {
            return Err(Error::input("another `grader gen` is at work here").in_file(folder));
        }
        // Left by a run that was killed, if it is there at all.
        let _ = fs::remove_dir_all(folder.join(STAGING));
        Ok(Self { folder: folder.into(), _held: held })
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(self.folder.join(STAGING));
    }
}

pub fn commit(plan: &GenerationPlan, FolderLock { folder, .. }: &FolderLock) -> Result<()> {
    if let Some(obstacle) = plan.obstacles.first() {
        return Err(obstacle.clone());
    }
    let mut staging = Staging { folder, count: 0 };
    let mut writes = Vec::new();
    for change in &plan.changes {
        if let Some(new) = &change.new {
            writes.push((change, staging.stage(&new.blob, &change.file)?));
        }
    }
    // Until the old inputs are gone the lock file lists them too, so that a later run can finish.
    let mut both = plan.old_lock_file.clone();
    both.0.extend(plan.lock_file.0.clone());
    let mut stage_lock_file = |lock_file: &lock_file::LockFile| {
        staging.stage(&Blob::memory(lock_file.to_text()), Path::new(lock_file::FILE_NAME))
    };
    let interim = (both != plan.old_lock_file).then(|| stage_lock_file(&both)).transpose()?;
    let last = (both != plan.lock_file).then(|| stage_lock_file(&plan.lock_file)).transpose()?;
    if interrupt::is_requested() {
        return Err(Error::interrupted());
    }

    if let Some(interim) = interim {
        interim.publish()?;
    }
    // A crash may leave an input with no answer, which is an error, but never with a wrong one.
    let rewritten: HashSet<_> = writes.iter().map(|(change, _)| &change.file).collect();
    for change in plan.changes.iter().filter(|change| change.old.is_some()) {
        match &change.part {
            CasePart::Input { answer } if change.new.is_none() || rewritten.contains(answer) => {
                remove(&folder.join(answer))?;
            }
            _ => {}
        }
    }
    writes.iter().try_for_each(|(_, staged)| staged.publish())?;
    for change in plan.changes.iter().filter(|change| change.new.is_none()) {
        remove(&folder.join(&change.file))?;
    }
    last.map_or(Ok(()), |last| last.publish())
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(Error::writing(path)(error)),
        _ => Ok(()),
    }
}

struct Staging<'a> {
    folder: &'a Path,
    count: usize,
}

struct DraftFile {
    temporary: PathBuf,
    destination: PathBuf,
}

impl Staging<'_> {
    fn stage(&mut self, content: &Blob, file: &Path) -> Result<DraftFile> {
        self.count += 1;
        let (staging, destination) = (self.folder.join(STAGING), self.folder.join(file));
        let temporary = staging.join(self.count.to_string());
        let mut content = content.open()?;
        let mut write = || {
            check_writable(&destination)?;
            fs::create_dir_all(&staging)?;
            io::copy(&mut content, &mut File::create(&temporary)?)
        };
        write().map_err(Error::writing(&destination))?;
        Ok(DraftFile { temporary, destination })
    }
}

/// Finds out now what would otherwise stop the renames half way.
fn check_writable(destination: &Path) -> io::Result<()> {
    match destination.ancestors().skip(1).find(|folder| folder.exists()) {
        _ if destination.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Some(folder) if folder.is_dir() => {
            Ok(rustix::fs::access(folder, rustix::fs::Access::WRITE_OK)?)
        }
        _ => Err(io::ErrorKind::NotADirectory.into()),
    }
}

impl DraftFile {
    fn publish(&self) -> Result<()> {
        let made = self.destination.parent().map_or(Ok(()), fs::create_dir_all);
        let moved = made.and_then(|()| fs::rename(&self.temporary, &self.destination));
        moved.map_err(Error::writing(&self.destination))
    }
}
