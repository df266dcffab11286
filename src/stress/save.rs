//! Adds a found input to its suite as a case of its own.

use std::collections::HashMap;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::context::{Failure, model_case};
use crate::model::{Blob, Error, Origin, Result, Suite};

pub struct CaseSaver {
    folder: PathBuf,
    answer_extension: String,
    /// The settings file of the case that inputs are run like, which a saved one needs too.
    case_settings: Option<PathBuf>,
    /// The suite's inputs by size, so that few have to be read to find a duplicate.
    inputs: HashMap<u64, Vec<PathBuf>>,
}

impl CaseSaver {
    /// Picks the folder of the last secret case, and checks that it can be written.
    pub fn open(suite: &Suite) -> Result<Self> {
        let Origin::Folder(root) = &suite.origin else {
            let cause = format!("--save cannot add to suite {}, which is not a folder", suite.id);
            return Err(Error::input(cause).with_remedy("pass a copy of its folder to --suite"));
        };
        let beside = suite.cases.iter().rev().filter(|case| !case.sample).find_map(|case| {
            let input = case.input.path().filter(|path| path.extension() == Some("in".as_ref()))?;
            let answer = case.answer.as_ref().and_then(|answer| answer.path());
            let answer = answer.filter(|answer| answer.parent() == input.parent());
            let extension = answer.and_then(|answer| answer.extension()?.to_str());
            Some((input.parent()?.to_owned(), extension.unwrap_or("ans")))
        });
        let (folder, extension) = beside.unwrap_or_else(|| (root.join("data/secret"), "ans"));
        let existing = folder.ancestors().find(|folder| folder.is_dir()).unwrap_or(root);
        tempfile::tempfile_in(existing).map_err(Error::writing(existing))?;
        let mut inputs: HashMap<_, Vec<_>> = HashMap::new();
        for case in &suite.cases {
            inputs
                .entry(case.input.size()?)
                .or_default()
                .extend(case.input.path().map(PathBuf::from));
        }
        let model = model_case(suite).and_then(|case| case.input.path());
        let case_settings = model.map(|input| input.with_extension("yaml")).filter(|f| f.is_file());
        Ok(Self { folder, answer_extension: extension.into(), case_settings, inputs })
    }

    /// The file that holds the input: a new `stress-NN.in`, unless the suite has it already.
    pub fn add(&mut self, failure: &Failure) -> Result<PathBuf> {
        let alike = self.inputs.entry(failure.input.len() as u64).or_default();
        let holds_it =
            |path: &&PathBuf| std::fs::read(path).is_ok_and(|text| *text == *failure.input);
        if let Some(path) = alike.iter().find(holds_it) {
            return Ok(path.clone());
        }
        std::fs::create_dir_all(&self.folder).map_err(Error::writing(&self.folder))?;
        let file = |number: u32, extension: &str| {
            self.folder.join(format!("stress-{number:02}.{extension}"))
        };
        let is_free = |&number: &u32| {
            ["in", "ans", "out", "yaml", "files"].iter().all(|end| !file(number, end).exists())
        };
        let number = (1..u32::MAX).find(is_free).unwrap_or_default();
        // The input goes last: a crash may leave stray files, but never a case without its own.
        if let Some(settings) = &self.case_settings {
            create(&self.folder, &file(number, "yaml"), &Blob::file(settings).read()?)?;
        }
        for own in &failure.case.files {
            let path = file(number, "files").join(&own.name);
            let folder = path.parent().unwrap_or(&self.folder);
            std::fs::create_dir_all(folder).map_err(Error::writing(folder))?;
            create(folder, &path, &own.content.read()?)?;
        }
        if let Some(answer) = &failure.answer {
            create(&self.folder, &file(number, &self.answer_extension), answer)?;
        }
        create(&self.folder, &file(number, "in"), &failure.input)?;
        alike.push(file(number, "in"));
        Ok(file(number, "in"))
    }
}

/// Writes a file whole or not at all, and never over another file.
fn create(folder: &Path, path: &Path, content: &[u8]) -> Result<()> {
    let write = || {
        let mode = std::fs::Permissions::from_mode(0o666);
        let mut file = tempfile::Builder::new().permissions(mode).tempfile_in(folder)?;
        file.write_all(content)?;
        file.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(Error::writing(path))
}
