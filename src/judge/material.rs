//! A case's input and answer, cleaned of what an editor may have added.

use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::Judge;
use super::capture::Captured;
use super::cleaning::{Cleaning, needs_cleaning};
use crate::cache::{Key, KeyBuilder};
use crate::model::{Blob, Case, Checker, CheckerProgram, Error, Excerpt, Result, Suite};
use crate::runner::{RunError, Stdin};
use crate::text;

/// Files up to this size are read once and kept.
const KEPT_BYTES: u64 = 16 << 10;
/// Beyond this size a program reads the file itself rather than a copy.
const COPIED_BYTES: u64 = 256 << 10;

/// Beyond this size reading a file is worth another thread.
const LARGE_BYTES: u64 = 4 << 20;

/// Changes when a file does.
#[derive(PartialEq)]
pub(super) struct Stamp(Option<[i64; 4]>);

impl Stamp {
    pub fn of(blob: &Blob) -> Self {
        let status = blob.path().and_then(|path| path.metadata().ok());
        Self(
            status.map(|file| {
                [file.ino() as i64, file.size() as i64, file.ctime(), file.ctime_nsec()]
            }),
        )
    }
}

/// Text as programs and checkers get it.
pub struct Clean {
    blob: Blob,
    size: u64,
    stamp: Stamp,
    _temporary: Option<Captured>,
}

/// Everything about one case that a run needs.
pub struct Material {
    pub input: Clean,
    pub answer: Option<Clean>,
}

impl Judge {
    pub fn material(&self, suite: &Suite, case: &Case) -> Result<Material> {
        let clean = |blob| self.clean(blob, suite.normalize);
        let answer = || case.answer.as_ref().map(clean).transpose();
        // Each is read through once, so two large ones are read side by side.
        let is_large = case.input.size()? > LARGE_BYTES;
        std::thread::scope(|scope| {
            let reader =
                is_large.then(|| std::thread::Builder::new().spawn_scoped(scope, answer).ok());
            let input = clean(&case.input)?;
            let answer =
                reader.flatten().and_then(|reader| reader.join().ok()).unwrap_or_else(answer)?;
            Ok(Material { input, answer })
        })
    }

    /// With `normalize`, a BOM, UTF-16 and CRLF become plain UTF-8 with LF.
    pub fn clean(&self, blob: &Blob, normalize: bool) -> Result<Clean> {
        let reading = || Error::reading(blob.path().unwrap_or(Path::new("")));
        let size = blob.size()?;
        let blob = &match blob {
            Blob::File(_) if size <= KEPT_BYTES => Blob::memory(blob.read()?),
            _ => blob.clone(),
        };
        let stamp = Stamp::of(blob);
        if !normalize || !needs_cleaning(blob.open()?).map_err(reading())? {
            let size = if blob.path().is_some() { size } else { blob.size()? };
            return Ok(Clean { blob: blob.clone(), size, stamp, _temporary: None });
        }
        let captured = self.capture(Cleaning::new(blob.open()?).map_err(reading())?)?;
        let blob = captured.blob().clone();
        Ok(Clean { size: blob.size()?, stamp: Stamp::of(&blob), blob, _temporary: Some(captured) })
    }

    /// Equal for cases on which a program must fare the same. `checker` stands for a checker program.
    pub fn case_key(
        suite: &Suite,
        case: &Case,
        material: &Material,
        checker: Option<&Key>,
    ) -> Result<Key> {
        let mut key = KeyBuilder::new("case");
        for part in material.parts() {
            key.key(&Key::of_blob(&part.blob)?);
        }
        for file in &case.files {
            key.text(&file.name).key(&Key::of_blob(&file.content)?);
        }
        let rules = match &suite.checker {
            Checker::Compare(comparison) => format!("{:?}", case.comparison.unwrap_or(*comparison)),
            Checker::Program(CheckerProgram {
                convention,
                interactive,
                max_passes,
                limits,
                program: _,
                result_checker: _,
            }) => {
                format!("{:?}", (convention, interactive, max_passes, limits, checker))
            }
        };
        Ok(key.text(&rules).text(&format!("{:?}", (&case.args, &case.checker_args))).finish())
    }
}

impl Material {
    fn parts(&self) -> impl Iterator<Item = &Clean> {
        [&self.input].into_iter().chain(&self.answer)
    }

    /// Whether its key takes long enough to be worth another thread.
    pub fn is_large(&self) -> bool {
        self.parts().any(|part| part.size > LARGE_BYTES)
    }

    /// False if a file that was left on disk has changed since it was first read.
    pub fn is_unchanged(&self) -> bool {
        self.parts().all(|part| part.stamp == Stamp::of(&part.blob))
    }
}

impl Clean {
    pub fn blob(&self) -> &Blob {
        &self.blob
    }

    pub fn excerpt(&self, max_bytes: usize) -> Excerpt {
        head_of(&self.blob, max_bytes)
    }

    pub(super) fn stdin(&self, judge: &Judge) -> Result<Stdin, RunError> {
        stdin_of(&self.blob, self.size, judge)
    }
}

pub(super) fn stdin_of(blob: &Blob, size: u64, judge: &Judge) -> Result<Stdin, RunError> {
    Ok(match blob.path().filter(|_| size > COPIED_BYTES) {
        Some(path) => Stdin::from_file(path, &judge.sandbox)?,
        None => Stdin::copy_of(blob.open()?)?,
    })
}

pub(super) fn head_of(blob: &Blob, max_bytes: usize) -> Excerpt {
    let mut start = Vec::new();
    let _ = blob.open().map(|content| content.take(max_bytes as u64 + 1).read_to_end(&mut start));
    text::head_excerpt(&start, blob.size().unwrap_or(0), max_bytes)
}
