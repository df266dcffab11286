//! Compares what a reference gave on a case with the files that hold the case's expectations.

use std::path::{Path, PathBuf};

use super::plan::{CasePart, Change};
use super::suite_tools::Printed;
use crate::compare::{compare_any, pattern_for};
use crate::grade::PreparedSuite;
use crate::judge::Recorded;
use crate::model::{
    Blob, Case, Comparison, Error, ExpectedExit, LooseComparison, Origin, RecordedPart, Result,
};
use crate::suite::{NO_OUTPUTS, answer_name};
use crate::text;

/// The files of one case.
pub struct CaseFiles<'a> {
    pub prepared: &'a PreparedSuite<'a>,
    pub case: &'a Case,
}

impl CaseFiles<'_> {
    pub fn input_file(&self) -> PathBuf {
        if let Some([input, _]) = &self.case.recording.paths {
            return input.into();
        }
        self.relative(&self.case.input).unwrap_or_else(|| format!("{}.in", self.stem()).into())
    }

    pub fn answer_file(&self) -> PathBuf {
        if let Some([_, answer]) = &self.case.recording.paths {
            return answer.into();
        }
        self.case.answer.as_ref().and_then(|answer| self.relative(answer)).unwrap_or_else(|| {
            let input = self.input_file();
            input.to_str().map_or(input.with_extension("ans"), |name| answer_name(name).into())
        })
    }

    /// The change that makes this the answer, unless it is that already.
    pub fn answer_change(&self, new: Printed) -> Result<Option<Change>> {
        self.change(self.answer_file(), self.case.answer.as_ref(), new)
    }

    /// The changes that make the case expect all of this that it records.
    pub fn recorded_changes(&self, recorded: Recorded) -> Result<Vec<Change>> {
        let (expected, mut changes) = (&self.case.expected, Vec::new());
        let file = |part: RecordedPart| PathBuf::from(part.path(&self.stem()));
        if self.case.recording.has(RecordedPart::Stdout) {
            changes.extend(self.answer_change(Printed::of_blob(recorded.output))?);
        }
        if self.case.recording.has(RecordedPart::Stderr) {
            let new = Printed::of_blob(recorded.stderr);
            changes.extend(self.change(
                file(RecordedPart::Stderr),
                expected.stderr.as_ref(),
                new,
            )?);
        }
        if self.case.recording.has(RecordedPart::Exit)
            && !expected.exit.is_some_and(|exit| exit.allows(recorded.status))
        {
            let new = Some(Printed::text(format!("{}\n", recorded.status)));
            changes.push(answer(file(RecordedPart::Exit), expected.exit.map(exit_text), new));
        }
        if self.case.recording.has(RecordedPart::Files) {
            let (folder, recording) = (file(RecordedPart::Files), &self.case.recording);
            let needs_mark = recorded.files.is_empty() && recording.parts == [RecordedPart::Files];
            if needs_mark != recording.has_no_files_mark {
                let (old, new) = (
                    (!needs_mark).then_some(Blob::Embedded(b"")),
                    needs_mark.then(|| Printed::text(String::new())),
                );
                changes.push(answer(folder.join(NO_OUTPUTS), old, new));
            }
            for old in expected
                .files
                .iter()
                .filter(|old| recorded.files.iter().all(|new| new.name != old.name))
            {
                changes.push(answer(folder.join(&old.name), Some(old.content.clone()), None));
            }
            for new in recorded.files {
                let old =
                    expected.files.iter().find(|old| old.name == new.name).map(|old| &old.content);
                changes.extend(self.change(
                    folder.join(&new.name),
                    old,
                    Printed::of_blob(new.content),
                )?);
            }
        }
        Ok(changes)
    }

    /// The changes that remove all of the case's recorded expectations.
    pub fn removals(&self) -> Vec<Change> {
        let (expected, stem) = (&self.case.expected, self.stem());
        let file = |part: RecordedPart| PathBuf::from(part.path(&stem));
        let single = [
            (self.answer_file(), self.case.answer.clone()),
            (file(RecordedPart::Stderr), expected.stderr.clone()),
            (file(RecordedPart::Exit), expected.exit.map(exit_text)),
        ];
        let outputs = expected
            .files
            .iter()
            .map(|old| (file(RecordedPart::Files).join(&old.name), Some(old.content.clone())));
        let all = single.into_iter().chain(outputs).filter(|(_, old)| old.is_some());
        all.map(|(file, old)| answer(file, old, None)).collect()
    }

    fn change(
        &self,
        file: PathBuf,
        old: Option<&Blob>,
        mut new: Printed,
    ) -> Result<Option<Change>> {
        let comparison = self.prepared.suite.comparison_for(self.case);
        let mut is_equivalent = false;
        if let Some(old) = old {
            if digest(self.prepared, old)? == digest(self.prepared, &new.blob)?
                && !comparison.takes_pattern()
            {
                return Ok(None);
            }
            let clean = self.prepared.clean(old)?;
            let mismatch = compare_any(comparison, clean.blob.open()?, new.blob.open()?)
                .map_err(Error::reading(&file))?;
            is_equivalent = mismatch.is_none();
            // Such an answer is cut down or written by hand, and stays for as long as it holds.
            match (comparison, mismatch) {
                (Comparison::Loose(kind, _), None) if kind != LooseComparison::Numbers => {
                    return Ok(None);
                }
                (_, Some(mismatch)) if comparison.takes_pattern() => {
                    let cause =
                        format!("{}: with the reference, {}", file.display(), mismatch.message);
                    return Err(Error::input(cause).with_remedy("mend the pattern, or delete it"));
                }
                _ => {}
            }
        }
        if comparison.takes_pattern() && !text::is_binary(&new.blob.read()?) {
            new = Printed::text(pattern_for(&text::decode(&new.blob.read()?)));
        }
        Ok(Some(Change {
            part: CasePart::Answer { is_equivalent },
            ..answer(file, old.cloned(), Some(new))
        }))
    }

    fn stem(&self) -> String {
        self.case.recording.stem.clone().unwrap_or_else(|| format!("data/{}", self.case.name))
    }

    fn relative(&self, content: &Blob) -> Option<PathBuf> {
        let Origin::Folder(folder) = &self.prepared.suite.origin else { return None };
        Some(content.path()?.strip_prefix(folder).ok()?.into())
    }
}

pub fn answer(file: PathBuf, old: Option<Blob>, new: Option<Printed>) -> Change {
    Change { file, old, new, part: CasePart::Answer { is_equivalent: false } }
}

fn exit_text(exit: ExpectedExit) -> Blob {
    Blob::memory(format!("{exit}\n"))
}

/// Of the content as programs get it, so that a checkout with CRLF is not drift.
pub fn digest(prepared: &PreparedSuite, content: &Blob) -> Result<String> {
    let clean = prepared.clean(content)?;
    let mut hasher = blake3::Hasher::new();
    let read = hasher.update_reader(clean.blob.open()?);
    read.map_err(Error::reading(content.path().unwrap_or(Path::new(""))))?;
    Ok(hasher.finalize().to_hex()[..16].into())
}
