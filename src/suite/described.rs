//! Reads `input`, and what groups and tables ask of inputs beyond it.

use std::path::Path;
use std::sync::Arc;

use toml::Spanned;

use super::groups::holds;
use super::settings::{GenerateTable, GroupTable, Settings, bare_name};
use super::tool_keys::arguments;
use crate::description::{self, DescriptionSource, SourceLine};
use crate::model::{Case, Description, Result, Subtask, Suite};
use crate::text::path::folder_of;

pub fn apply(suite: &mut Suite, settings: &Settings) -> Result<()> {
    suite.description = compile(settings, [])?;
    for table in &settings.keys.group {
        let cause = "`validator_args` needs a `validator`";
        settings.require(&table.validator_args, |_| !suite.validators.is_empty(), cause)?;
        let description = table.condition.as_ref().map(|own| compile(settings, [own]));
        suite.subtasks.push(Subtask {
            name: bare_name(&table.name).into(),
            description: description.transpose()?.flatten(),
            validator_args: table.validator_args.as_ref().map(|args| arguments(args.get_ref())),
            includes: settings
                .included_by(table)
                .into_iter()
                .map(|name| bare_name(name).into())
                .collect(),
        });
    }
    for case in &mut suite.cases {
        take_validator_args(case, &suite.subtasks);
    }
    Ok(())
}

/// The description that the case called `name` is drawn from, if the suite has one.
pub fn for_table(
    settings: &Settings,
    table: &GenerateTable,
    name: &str,
) -> Result<Option<Arc<Description>>> {
    let counts = |group: &&GroupTable| {
        let mut names = settings.included_by(group).into_iter().chain([&group.name]);
        names.any(|own| holds(bare_name(own), name))
    };
    let of_groups = settings.keys.group.iter().filter(counts).flat_map(|group| &group.condition);
    compile(settings, of_groups.chain(&table.condition))
}

fn compile<'s>(
    settings: &'s Settings,
    conditions: impl IntoIterator<Item = &'s Spanned<String>>,
) -> Result<Option<Arc<Description>>> {
    let Some(input) = &settings.keys.input else { return Ok(None) };
    let lines_of = |text: &'s Spanned<String>| {
        // A line break that is written as an escape starts no line of the file.
        let (first, last) = settings.file.lines_of_string(text.span()).into_inner();
        let lines = text.get_ref().lines().zip(first..);
        lines.map(move |(text, number)| SourceLine { text, number: number.min(last) })
    };
    let file = settings.file.path().unwrap_or(Path::new(""));
    let source = DescriptionSource { file, lines: lines_of(input).collect() };
    let conditions = conditions.into_iter().flat_map(lines_of);
    let conditions: Vec<_> = conditions.filter(|line| !line.text.trim().is_empty()).collect();
    description::compile(&source, &conditions).map(|description| Some(description.into()))
}

/// The subtasks in which the case called `name` counts.
pub fn subtasks_of<'s>(suite: &'s Suite, name: &str) -> impl Iterator<Item = &'s Subtask> {
    suite.subtasks.iter().filter(move |subtask| {
        subtask.includes.iter().chain([&subtask.name]).any(|own| holds(own, name))
    })
}

/// The closest group that holds the case called `name`, or else its folder.
pub fn group_of<'s>(suite: &'s Suite, name: &'s str) -> &'s str {
    closest(suite.subtasks.iter(), name).map_or(folder_of(name), |subtask| &subtask.name)
}

/// What a case that is added under this name is like, apart from its input.
pub fn new_case(suite: &Suite, name: String) -> Case {
    let mut stated = suite.generators.iter().filter_map(|generator| generator.case.as_ref());
    if let Some(case) = stated.find(|case| case.name == name) {
        return case.clone();
    }
    let mut case = Case { name, ..suite.new_case.clone() };
    // In a package these come from the settings of the folder.
    let (folder, group) = (folder_of(&case.name), group_of(suite, &case.name));
    let is_beside =
        |other: &&Case| folder_of(&other.name) == folder && group_of(suite, &other.name) == group;
    if let Some(other) = suite.cases.iter().rfind(is_beside) {
        case.validator_args.clone_from(&other.validator_args);
    }
    take_validator_args(&mut case, &suite.subtasks);
    case
}

fn take_validator_args(case: &mut Case, subtasks: &[Subtask]) {
    let stating = subtasks.iter().filter(|subtask| subtask.validator_args.is_some());
    if let Some(args) =
        closest(stating, &case.name).and_then(|subtask| subtask.validator_args.clone())
    {
        case.validator_args.insert(String::new(), args);
    }
}

fn closest<'s>(subtasks: impl Iterator<Item = &'s Subtask>, name: &str) -> Option<&'s Subtask> {
    subtasks.filter(|subtask| holds(&subtask.name, name)).max_by_key(|subtask| subtask.name.len())
}
