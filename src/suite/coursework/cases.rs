//! `[[case]]` tables, and the files beside a case that say more than its input and its answer.

use std::collections::{HashMap, HashSet};

use toml::Spanned;

use super::paths::{NamedFrom, files_at};
use crate::model::{
    Blob, Case, CaseAction, ExpectedExit, NamedFile, RecordedPart, Recording, Result,
};
use crate::score::POINTS_RANGE;
use crate::suite::coursework_keys::{CaseTable, StatedExit, strings};
use crate::suite::demand::Demand;
use crate::suite::layout::{self, Pair, split_extension};
use crate::suite::settings::Settings;
use crate::suite::tool_keys::{Argument, arguments};
use crate::suite::tree::Tree;
use crate::text;

pub struct CaseReader<'a> {
    tree: &'a Tree,
    settings: &'a Settings,
    demand: Demand,
    /// Each with its case's name, in their order.
    tables: Vec<(String, &'a Spanned<CaseTable>)>,
    /// What every case starts from.
    pub defaults: Case,
}

impl<'a> CaseReader<'a> {
    pub fn new(tree: &'a Tree, settings: &'a Settings, demand: Demand) -> Result<Self> {
        let (keys, mut tables, mut names) = (&settings.keys, Vec::new(), HashSet::new());
        for (table, number) in keys.case.iter().zip(1..) {
            let stated =
                table.get_ref().name.as_ref().map(|name| settings.case_name(name)).transpose()?;
            let name = stated.map_or(format!("case-{number}"), String::from);
            if !names.insert(name.clone()) {
                return Err(settings.error(table, format!("`{name}` is a case twice")));
            }
            check_table(table.get_ref(), settings)?;
            tables.push((name, table));
        }
        let mut defaults = Case::new("", Blob::Embedded(b""), None);
        if let Some(record) = &keys.record {
            defaults.recording.parts.clone_from(record.get_ref());
        }
        if let Some(key) = &keys.fixtures {
            defaults.files = files_at(tree, settings, key, key.get_ref(), NamedFrom::Folder)?;
        }
        settings.require(
            &keys.absent,
            |_| !strings(&keys.absent).contains(&String::new()),
            EMPTY_ABSENT,
        )?;
        defaults.expected.absent = strings(&keys.absent).to_vec();
        Ok(Self { tree, settings, demand, tables, defaults })
    }

    /// The files that are a table's or a recorded part's, and so are not to be paired by their names.
    pub fn own_files(&self) -> HashSet<String> {
        let stems = self.tables.iter().map(|(name, _)| self.stem_of(name));
        let mut files: HashSet<String> = stems
            .flat_map(|stem| ["in", "ans", "out", "err", "exit"].map(|end| format!("{stem}.{end}")))
            .collect();
        for (part, extension) in [(RecordedPart::Stderr, "err"), (RecordedPart::Exit, "exit")] {
            let names = self
                .tree
                .files()
                .iter()
                .map(|file| &file.name)
                .filter(|_| self.defaults.recording.has(part));
            files.extend(names.filter(|name| split_extension(name).1 == extension).cloned());
        }
        files
    }

    /// The cases of the pairs and of the tables.
    pub fn read(&self, pairs: Vec<Pair>) -> Result<Vec<Case>> {
        let mut tables: HashMap<&str, _> =
            self.tables.iter().map(|(name, table)| (&**name, *table)).collect();
        let mut cases = Vec::new();
        for pair in pairs {
            let (stem, table) =
                (split_extension(&pair.input.name).0.to_owned(), tables.remove(&*pair.name));
            cases.push(self.case(pair.into_case(), stem, table)?);
        }
        for (name, table) in self.tables.iter().filter(|(name, _)| tables.contains_key(&**name)) {
            let stem = self.stem_of(name);
            let file =
                |end| self.tree.get(&format!("{stem}.{end}")).map(|file| file.content.clone());
            let (input, answer) =
                (file("in").unwrap_or(Blob::Embedded(b"")), file("ans").or_else(|| file("out")));
            let found = Case { sample: layout::is_sample(name), ..Case::new(name, input, answer) };
            cases.push(self.case(found, stem, Some(table))?);
        }
        Ok(cases)
    }

    /// Under `data/`, unless the case has files at the suite's top, or its folder is there.
    fn stem_of(&self, name: &str) -> String {
        let has_files = |stem: &str| {
            let files = self.tree.starting_with(&format!("{stem}."));
            files.iter().any(|file| {
                ["in", "ans", "out", "err", "exit", "files", "outputs"]
                    .contains(&file.name[stem.len() + 1..].split('/').next().unwrap_or_default())
            })
        };
        let in_data = format!("data/{name}");
        let has_folder =
            name.split_once('/').is_some_and(|(top, _)| !self.tree.under(top).is_empty());
        if !has_files(&in_data) && (has_files(name) || has_folder) { name.into() } else { in_data }
    }

    fn case(
        &self,
        mut case: Case,
        stem: String,
        table: Option<&Spanned<CaseTable>>,
    ) -> Result<Case> {
        let own = self.tree.whole_contents(&format!("{stem}.files"))?;
        let shared =
            self.defaults.files.iter().filter(|file| own.iter().all(|one| one.name != file.name));
        case.files = shared.cloned().chain(own.clone()).collect();
        case.expected = self.defaults.expected.clone();
        let stated = table.and_then(|table| table.get_ref().record.as_ref());
        let parts = stated.unwrap_or(&self.defaults.recording.parts).clone();
        self.read_recorded(&mut case, &stem, &parts)?;
        case.recording = Recording { stem: Some(stem), parts, ..Recording::default() };
        if let Some(table) = table {
            apply(table.get_ref(), &mut case);
        }
        let is_expected = |part: &RecordedPart| match part {
            RecordedPart::Stdout => case.answer.is_some(),
            RecordedPart::Stderr => case.expected.stderr.is_some(),
            RecordedPart::Exit => case.expected.exit.is_some_and(|exit| exit != ExpectedExit::Any),
            RecordedPart::Files => case.expected.files.iter().any(|file| file.name != NO_OUTPUTS),
        };
        let expects_something = ALL_PARTS.iter().any(is_expected)
            || table.is_some_and(|table| table.get_ref().absent.is_some());
        if self.settings.keys.reference.is_none()
            && expects_something
            && (table.is_some() || !case.recording.has(RecordedPart::Stdout))
        {
            // No `gen` will write the rest, so it is not checked.
            case.recording.parts =
                case.recording.parts.iter().copied().filter(is_expected).collect();
        }
        let awaits_gen = self.settings.keys.reference.is_some()
            && match self.demand {
                Demand::Draft => !case.recording.parts.is_empty(),
                Demand::Complete => {
                    case.recording.parts.iter().any(|&part| part != RecordedPart::Files)
                }
            };
        let lacks_answer = table.is_none() && case.recording.has(RecordedPart::Stdout);
        if expects_something || awaits_gen || lacks_answer {
            return Ok(case);
        }
        let cause = format!("the case `{}` expects nothing", case.name);
        let error = match table {
            Some(table) => self.settings.error(table, cause),
            None => self.tree.error(case.recording.stem.as_deref().unwrap_or_default(), cause),
        };
        Err(error.with_remedy(
            "state `stdout`, `stderr` or `exit`, or name a `reference` and run `grader gen`",
        ))
    }

    fn read_recorded(&self, case: &mut Case, stem: &str, parts: &[RecordedPart]) -> Result<()> {
        let file =
            |part: RecordedPart| self.tree.get(&part.path(stem)).filter(|_| parts.contains(&part));
        case.answer = case.answer.take().filter(|_| parts.contains(&RecordedPart::Stdout));
        case.expected.stderr = file(RecordedPart::Stderr).map(|file| file.content.clone());
        case.expected.exit =
            file(RecordedPart::Exit).map(|file| read_exit(self.tree, file)).transpose()?;
        if parts.contains(&RecordedPart::Files) {
            case.expected.files = self.tree.whole_contents(&RecordedPart::Files.path(stem))?;
        }
        Ok(())
    }
}

const ALL_PARTS: [RecordedPart; 4] =
    [RecordedPart::Stdout, RecordedPart::Stderr, RecordedPart::Exit, RecordedPart::Files];
/// Stands in `NAME.outputs/` where nothing else shows that `gen` saw the reference write no file.
pub const NO_OUTPUTS: &str = ".none";
const EMPTY_ABSENT: &str = "every output holds the empty string, so it cannot be `absent`";

/// The exit status that a file states.
pub fn read_exit(tree: &Tree, file: &NamedFile) -> Result<ExpectedExit> {
    let stated = Argument::Text(text::decode(&file.content.read()?).into());
    let exit =
        StatedExit::try_from(stated).map_err(|cause| tree.error(&file.name, cause).at_line(1))?;
    Ok(exit.0)
}

fn check_table(table: &CaseTable, settings: &Settings) -> Result<()> {
    settings.require(
        &table.command,
        |_| table.args.is_none(),
        "a case has `args` or a `command`, not both",
    )?;
    let is_line = |line: &String| !line.trim().is_empty() && !line.contains('\0');
    settings.require(
        &table.command,
        is_line,
        "`command` is a shell line, such as \"./main < input.txt\"",
    )?;
    let can_be_passed =
        |args: &Vec<Argument>| arguments(args).iter().all(|one| !one.contains('\0'));
    settings.require(&table.args, can_be_passed, "an argument cannot hold a NUL")?;
    settings.require(
        &table.points,
        |points| POINTS_RANGE.contains(points),
        "`points` is a number from 0 up",
    )?;
    settings.require(
        &table.time_limit,
        |time| time.0.as_millis() >= 1,
        "`time_limit` is at least 1ms",
    )?;
    let has_text = |_: &_| {
        !strings(&table.absent).is_empty() && !strings(&table.absent).contains(&String::new())
    };
    settings.require(&table.absent, has_text, EMPTY_ABSENT)?;
    let cause = "a case's own checker is a comparison; a checker program is the whole suite's";
    settings.require(&table.checker, |checker| checker.program.is_none(), cause)
}

/// What a table states wins over the files, and is not recorded.
fn apply(table: &CaseTable, case: &mut Case) {
    let inline = |text: &Spanned<String>| Blob::memory(text.get_ref().clone());
    let stated = [
        (RecordedPart::Stdout, table.stdout.is_some()),
        (RecordedPart::Stderr, table.stderr.is_some()),
        (RecordedPart::Exit, table.exit.is_some()),
    ];
    case.recording.parts.retain(|&part| !stated.contains(&(part, true)));
    case.answer = table.stdout.as_ref().map(inline).or(case.answer.take());
    case.expected.stderr = table.stderr.as_ref().map(inline).or(case.expected.stderr.take());
    case.expected.exit = table.exit.map(|exit| exit.0).or(case.expected.exit);
    case.expected.absent.extend_from_slice(strings(&table.absent));
    if let Some(text) = &table.stdin {
        case.input = Blob::memory(text.clone());
    }
    case.args = table.args.as_ref().map(|args| arguments(args.get_ref())).unwrap_or_default();
    if let Some(line) = &table.command {
        case.action = CaseAction::Command { line: line.get_ref().clone(), prelude: String::new() };
    }
    case.comparison = table.checker.as_ref().map(|checker| checker.get_ref().comparison());
    case.time_limit = table.time_limit.as_ref().map(|time| time.get_ref().0);
    case.points = table.points.as_ref().map(|points| *points.get_ref());
    (case.title, case.public_hint) = (table.title.clone(), table.hint.clone());
}
