//! Adds a found input to its suite, as a case of every group that it is known to fit.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::context::{StressContext, TrialInput};
use crate::exec::Executor;
use crate::model::{Blob, Case, Error, Origin, Result, Suite};
use crate::suite::{self, group_of, subtasks_of};
use crate::text::path::{folder_of, join, split};

pub struct CaseSaver {
    /// In the suite's order.
    groups: Vec<SavingGroup>,
    /// The inputs of the cases that are in none of them, such as samples.
    others: Vec<PathBuf>,
}

/// Where one group keeps its cases.
struct SavingGroup {
    name: String,
    folder: PathBuf,
    /// What a new file's name starts with.
    stem: String,
    answer_extension: String,
    /// Stands for a new case when inputs are validated.
    model: Case,
    /// The settings file of the group's last case, which a new one needs too.
    case_settings: Option<PathBuf>,
    inputs: Vec<PathBuf>,
    /// It takes only what no other group does.
    is_last_resort: bool,
}

impl CaseSaver {
    /// Finds the groups, and checks that they can be written. New files are `{stem}-NN.in`.
    pub fn open(suite: &Suite, stem: &str) -> Result<Self> {
        let Origin::Folder(root) = &suite.origin else {
            let cause = format!("--save cannot add to suite {}, which is not a folder", suite.id);
            return Err(Error::input(cause).with_remedy("pass a copy of its folder to --suite"));
        };
        let (mut groups, mut has_unchecked) = (Vec::<SavingGroup>::new(), false);
        for case in suite.cases.iter().rev().filter(|case| !case.sample) {
            // Nothing could tell whether an input belongs in a group that states no conditions.
            let is_checked = !case.validator_args.is_empty()
                || suite.subtasks.iter().any(|subtask| {
                    subtask.name == group_of(suite, &case.name) && subtask.description.is_some()
                });
            let is_new = groups.iter().all(|group| group.name != group_of(suite, &case.name));
            if is_new
                && (is_checked || !has_unchecked)
                && let Some(group) = SavingGroup::beside(case, suite, stem)
            {
                has_unchecked |= !is_checked;
                groups.push(SavingGroup {
                    is_last_resort: !is_checked && !groups.is_empty(),
                    ..group
                });
            }
        }
        groups.reverse();
        groups.sort_by_key(|group| group.is_last_resort);
        if groups.is_empty() {
            groups.push(SavingGroup {
                name: "secret".into(),
                folder: root.join("data/secret"),
                stem: stem.into(),
                answer_extension: "ans".into(),
                model: suite::new_case(suite, join("secret", stem)),
                case_settings: None,
                inputs: Vec::new(),
                is_last_resort: false,
            });
        }
        let mut others = Vec::new();
        for case in &suite.cases {
            let group = groups.iter_mut().find(|group| group.name == group_of(suite, &case.name));
            group
                .map_or(&mut others, |group| &mut group.inputs)
                .extend(case.input.path().map(PathBuf::from));
        }
        for SavingGroup { folder, .. } in &groups {
            let existing = folder.ancestors().find(|folder| folder.is_dir()).unwrap_or(root);
            tempfile::tempfile_in(existing).map_err(Error::writing(existing))?;
        }
        Ok(Self { groups, others })
    }

    /// The files that hold the input, which are new unless the suite has it there already.
    pub fn add(
        &mut self,
        executor: &mut Executor,
        context: &StressContext,
        trial: &TrialInput,
    ) -> Result<Vec<String>> {
        let shown = |path: &Path| suite::shown(path).display().to_string();
        if let Some(path) = holder_of(&trial.input, &self.others) {
            return Ok(vec![shown(path)]);
        }
        let (mut paths, mut counting, mut objection) = (Vec::new(), Vec::new(), None);
        for group in &mut self.groups {
            // One that includes an earlier group has the new case through that.
            if counting.contains(&&group.name)
                || group.model.args != trial.case.args
                || (group.is_last_resort && !paths.is_empty())
            {
                continue;
            } else if let Some(why) = context.objection_as(executor, &group.model, &trial.input)? {
                objection = Some(why);
                continue;
            }
            counting.extend(
                subtasks_of(&context.prepared.suite, &group.model.name).map(|one| &one.name),
            );
            paths.push(shown(&group.add(trial)?));
        }
        match objection.filter(|_| paths.is_empty()) {
            Some(why) => {
                Err(Error::input(format!("the input is not saved, as it fits no group: {why}")))
            }
            None => Ok(paths),
        }
    }
}

impl SavingGroup {
    /// The group of `case`, if a file can be put beside that case's.
    fn beside(case: &Case, suite: &Suite, stem: &str) -> Option<Self> {
        let input = case.input.path().filter(|path| path.extension() == Some("in".as_ref()))?;
        let answer = case.answer.as_ref().and_then(|answer| answer.path());
        let answer = answer.filter(|answer| answer.parent() == input.parent());
        let name = group_of(suite, &case.name);
        let start =
            name.strip_suffix('*').filter(|start| folder_of(start) == folder_of(&case.name));
        let stem = format!("{}{stem}", start.map_or("", |start| split(start).1));
        Some(Self {
            name: name.into(),
            folder: input.parent()?.into(),
            answer_extension: answer
                .and_then(|answer| answer.extension()?.to_str())
                .unwrap_or("ans")
                .into(),
            model: Case { name: join(folder_of(&case.name), &stem), ..case.clone() },
            case_settings: Some(input.with_extension("yaml")).filter(|file| file.is_file()),
            inputs: Vec::new(),
            is_last_resort: false,
            stem,
        })
    }

    fn add(&mut self, TrialInput { case, input }: &TrialInput) -> Result<PathBuf> {
        if let Some(path) = holder_of(input, &self.inputs) {
            return Ok(path.into());
        }
        std::fs::create_dir_all(&self.folder).map_err(Error::writing(&self.folder))?;
        let file = |number: u32, extension: &str| {
            self.folder.join(format!("{}-{number:02}.{extension}", self.stem))
        };
        let is_free = |&number: &u32| {
            ["in", "ans", "out", "yaml", "files"].iter().all(|end| !file(number, end).exists())
        };
        let number = (1..u32::MAX).find(is_free).unwrap_or_default();
        // The input goes last: a crash may leave stray files, but never a case without its own.
        if let Some(settings) = &self.case_settings {
            create(&self.folder, &file(number, "yaml"), &Blob::file(settings).read()?)?;
        }
        for own in &case.files {
            let path = file(number, "files").join(&own.name);
            let folder = path.parent().unwrap_or(&self.folder);
            std::fs::create_dir_all(folder).map_err(Error::writing(folder))?;
            create(folder, &path, &own.content.read()?)?;
        }
        if let Some(answer) = &case.answer {
            create(&self.folder, &file(number, &self.answer_extension), &answer.read()?)?;
        }
        let path = file(number, "in");
        create(&self.folder, &path, input)?;
        self.inputs.push(path.clone());
        Ok(path)
    }
}

fn holder_of<'p>(input: &[u8], files: &'p [PathBuf]) -> Option<&'p Path> {
    let holds_it = |path: &&PathBuf| {
        path.metadata().is_ok_and(|file| file.len() == input.len() as u64)
            && std::fs::read(path).is_ok_and(|text| text == input)
    };
    files.iter().find(holds_it).map(PathBuf::as_path)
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
