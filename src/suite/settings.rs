//! The keys of `suite.toml`, checked as far as they can be without the suite's other files.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::time::Duration;

use serde::Deserialize;
use toml::Spanned;

use super::case_location::CaseLocation;
use super::coursework_keys::{CaseTable, OneOrMany, SubmissionTable, TestsTable};
use super::tool_keys::{Argument, CheckerKind, CheckerTable};
use crate::config::{TomlFile, checked_allowances};
use crate::language::Languages;
use crate::model::{
    Allowance, Allowances, ByteSize, Error, RecordedPart, Result, Seconds, Visibility,
};
use crate::score::POINTS_RANGE;
use crate::{reference, text};

pub const FILE_NAME: &str = "suite.toml";
const MAX_GENERATED: u64 = 100_000;

#[derive(Debug, Default)]
pub struct Settings {
    pub file: TomlFile,
    pub keys: Keys,
    pub allowances: Allowances,
    /// By group name. A table that says nothing else is here alone, and not in `keys.group`.
    pub visibilities: Vec<(Spanned<String>, Visibility)>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Keys {
    pub title: Option<String>,
    pub aliases: Vec<String>,
    pub cases: Option<Spanned<CaseLocation>>,
    pub reference: Option<Spanned<String>>,
    pub input: Option<Spanned<String>>,
    pub validator: Option<Spanned<String>>,
    pub time_limit: Option<Spanned<Seconds>>,
    pub memory_limit: Option<Spanned<ByteSize>>,
    pub output_limit: Option<Spanned<ByteSize>>,
    pub normalize: Option<bool>,
    pub checker: Option<Spanned<CheckerTable>>,
    pub generate: Vec<GenerateTable>,
    pub group: Vec<GroupTable>,
    pub record: Option<Spanned<Vec<RecordedPart>>>,
    pub fixtures: Option<Spanned<String>>,
    pub absent: Option<Spanned<OneOrMany>>,
    pub case: Vec<Spanned<CaseTable>>,
    pub submission: Option<Spanned<SubmissionTable>>,
    pub tests: Option<Spanned<TestsTable>>,
    allowance: BTreeMap<Spanned<String>, Allowance>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GenerateTable {
    pub name: Spanned<String>,
    pub program: Option<Spanned<String>>,
    #[serde(default)]
    pub args: Vec<Argument>,
    pub count: Option<Spanned<u32>>,
    pub edges: Option<Spanned<bool>>,
    #[serde(rename = "where")]
    pub condition: Option<Spanned<String>>,
}

impl GenerateTable {
    /// Whether its inputs are drawn from `input`. A built-in problem's generator takes arguments.
    pub fn is_described(&self) -> bool {
        self.program.is_none() && self.args.is_empty()
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupTable {
    pub name: Spanned<String>,
    pub points: Option<Spanned<f64>>,
    pub scoring: Option<Scoring>,
    #[serde(default)]
    pub requires: Vec<Spanned<String>>,
    #[serde(default)]
    pub includes: Vec<Spanned<String>>,
    #[serde(rename = "where")]
    pub condition: Option<Spanned<String>>,
    pub validator_args: Option<Spanned<Vec<Argument>>>,
    visibility: Option<Visibility>,
}

impl GroupTable {
    /// Whether it says how its cases are scored.
    fn scores(&self) -> bool {
        self.points.is_some()
            || self.scoring.is_some()
            || !self.requires.is_empty()
            || !self.includes.is_empty()
    }

    /// Whether it says what its inputs must be like.
    fn constrains(&self) -> bool {
        self.condition.is_some() || self.validator_args.is_some()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    #[default]
    All,
    Sum,
    Min,
}

/// A case's or a group's name as people write it, without `data/` and stray slashes.
pub fn bare_name(name: &Spanned<String>) -> &str {
    let name = name.get_ref().trim_start_matches("./").trim_end_matches('/');
    name.strip_prefix("data/").unwrap_or(name)
}

/// A file or folder of the suite as people write it, with backslashes or stray slashes.
pub fn path_of(name: &Spanned<String>) -> String {
    name.get_ref().replace('\\', "/").trim_start_matches("./").trim_end_matches('/').into()
}

pub fn builtin_id(name: &Spanned<String>) -> Option<&str> {
    name.get_ref().strip_prefix("builtin:")
}

impl Settings {
    pub fn parse(file: TomlFile, languages: &Languages) -> Result<Self> {
        let mut keys: Keys = file.parse()?;
        let allowances = checked_allowances(&file, languages, std::mem::take(&mut keys.allowance))?;
        let mut settings = Self { file, keys, allowances, visibilities: Vec::new() };
        settings.check_limits()?;
        settings.check_builtins()?;
        let of_cases = settings.keys.case.iter().flat_map(|table| &table.get_ref().checker);
        for table in settings.keys.checker.iter().chain(of_cases) {
            settings.check_checker(table)?;
        }
        settings.check_generators()?;
        settings.check_groups()?;
        settings.take_visibilities();
        Ok(settings)
    }

    /// A table that only withholds results must not change how they are scored.
    fn take_visibilities(&mut self) {
        let tables = &mut self.keys.group;
        let stated = |table: &GroupTable| Some((table.name.clone(), table.visibility?));
        self.visibilities = tables.iter().filter_map(stated).collect();
        let required = tables.iter().flat_map(|table| &table.requires);
        let required: BTreeSet<String> = required.map(|name| bare_name(name).into()).collect();
        tables.retain(|table| {
            table.visibility.is_none()
                || table.scores()
                || table.constrains()
                || required.contains(bare_name(&table.name))
        });
    }

    /// The tables that make groups of the score. One that only says what its inputs are like does
    /// not, unless another requires it.
    pub fn scoring_tables(&self) -> Vec<&GroupTable> {
        let tables = &self.keys.group;
        let is_required = |table: &GroupTable| {
            tables
                .iter()
                .flat_map(|other| &other.requires)
                .any(|name| bare_name(name) == bare_name(&table.name))
        };
        tables
            .iter()
            .filter(|table| table.scores() || !table.constrains() || is_required(table))
            .collect()
    }

    /// What a group includes, and what the groups among that include in turn.
    pub fn included_by<'s>(&'s self, table: &'s GroupTable) -> Vec<&'s Spanned<String>> {
        let mut names: Vec<_> = table.includes.iter().collect();
        // Only an earlier table can be included, so one pass from the last finds them all.
        for other in self.keys.group.iter().rev() {
            if names.iter().any(|name| bare_name(name) == bare_name(&other.name)) {
                names.extend(&other.includes);
            }
        }
        names
    }

    pub fn says_how_to_judge(&self) -> bool {
        self.keys.time_limit.is_some()
            || self.keys.checker.is_some()
            || !self.scoring_tables().is_empty()
    }

    /// Whether `[checker]` names a program that talks to submissions.
    pub fn has_interactor(&self) -> bool {
        self.keys.checker.as_ref().is_some_and(|table| table.get_ref().is_interactive())
    }

    /// The points for which a checker program gives a case its whole worth.
    pub fn full_score(&self) -> Option<f64> {
        self.keys.checker.as_ref()?.get_ref().full_score.as_ref().map(|most| *most.get_ref())
    }

    pub fn error<T>(&self, value: &Spanned<T>, cause: impl Into<String>) -> Error {
        self.file.error_at(value.span(), cause)
    }

    /// Fails with `cause` when the key is given and `holds` is false of its value.
    pub fn require<T>(
        &self,
        key: &Option<Spanned<T>>,
        holds: impl Fn(&T) -> bool,
        cause: &str,
    ) -> Result<()> {
        match key {
            Some(value) if !holds(value.get_ref()) => Err(self.error(value, cause)),
            _ => Ok(()),
        }
    }

    pub fn case_name<'n>(&self, name: &'n Spanned<String>) -> Result<&'n str> {
        let is_plain = |part: &str| {
            !part.is_empty() && !part.starts_with('.') && !part.contains(char::is_control)
        };
        if !bare_name(name).split('/').all(is_plain) {
            return Err(
                self.error(name, format!("`{name}` is not a case name such as `secret/random`"))
            );
        }
        Ok(bare_name(name))
    }

    /// Where the first key stands that says more of the cases than their input and output.
    pub fn first_case_key(&self) -> Option<Range<usize>> {
        let Keys { record, fixtures, absent, case, tests, .. } = &self.keys;
        let spans = [
            record.as_ref().map(Spanned::span),
            fixtures.as_ref().map(Spanned::span),
            absent.as_ref().map(Spanned::span),
            case.first().map(Spanned::span),
            tests.as_ref().map(Spanned::span),
        ];
        spans.into_iter().flatten().next()
    }

    fn check_limits(&self) -> Result<()> {
        let Keys { time_limit, memory_limit, output_limit, .. } = &self.keys;
        let (time, memory) = (Duration::from_millis(1), ByteSize::mib(1));
        self.require(time_limit, |t| t.0 >= time, "`time_limit` is at least 1ms")?;
        self.require(memory_limit, |&m| m >= memory, "`memory_limit` is at least 1MiB")?;
        self.require(output_limit, |size| size.0 > 0, "`output_limit` must be above 0")
    }

    fn check_builtins(&self) -> Result<()> {
        let generators = self.keys.generate.iter().map(|table| &table.program);
        for name in
            [&self.keys.reference, &self.keys.validator].into_iter().chain(generators).flatten()
        {
            if let Some(id) = builtin_id(name).filter(|id| reference::find(id).is_none()) {
                let ids = reference::ids();
                let cause =
                    format!("unknown built-in problem `{id}`, expected one of {}", ids.join(", "));
                return Err(Error {
                    remedy: text::did_you_mean(id, ids),
                    ..self.error(name, cause)
                });
            }
        }
        Ok(())
    }

    fn check_checker(&self, spanned: &Spanned<CheckerTable>) -> Result<()> {
        use CheckerKind::{Exact, Float, Icpc, Lines, Numbers, Testlib};
        let table = spanned.get_ref();
        let kind = table.kind();
        let (runs, talks) = (kind.convention().is_some(), matches!(kind, Testlib | Icpc));
        let needs_program = |key| format!("`{key}` needs kind = \"testlib\", \"icpc\" or \"cms\"");
        let needs_talker = |key| format!("`{key}` needs kind = \"testlib\" or \"icpc\"");
        self.require(&table.program, |_| runs, &needs_program("program"))?;
        self.require(&table.args, |_| runs, &needs_program("args"))?;
        self.require(&table.interactive, |&on| talks || !on, &needs_talker("interactive"))?;
        self.require(
            &table.interactor,
            |_| kind == Testlib,
            "`interactor` needs kind = \"testlib\"",
        )?;
        let agrees = |&on: &bool| on || table.interactor.is_none();
        self.require(&table.interactive, agrees, "a suite with an `interactor` is interactive")?;
        self.require(&table.full_score, |_| talks, &needs_talker("full_score"))?;
        let positive = |score: &f64| score.is_finite() && *score > 0.0;
        self.require(&table.full_score, positive, "`full_score` must be above 0")?;
        self.require(&table.passes, |_| kind == Icpc, "`passes` needs kind = \"icpc\"")?;
        self.require(&table.passes, |n| (1..=1000).contains(n), "`passes` is from 1 to 1000")?;
        self.require(
            &table.tolerance,
            |_| matches!(kind, Float | Numbers),
            "`tolerance` needs kind = \"float\" or \"numbers\"",
        )?;
        let sound = |tolerance: &f64| tolerance.is_finite() && *tolerance >= 0.0;
        self.require(&table.tolerance, sound, "`tolerance` is a number from 0 up")?;
        let cause = "`ignore_case` needs kind = \"tokens\", \"float\", \"contains\", \"suffix\" or \"regex\"";
        self.require(
            &table.ignore_case,
            |_| !runs && !matches!(kind, Lines | Exact | Numbers),
            cause,
        )?;
        if runs && table.program.is_none() {
            return Err(self.error(spanned, "this kind of checker needs a `program`"));
        }
        Ok(())
    }

    fn check_generators(&self) -> Result<()> {
        let reads_data = |cases: &CaseLocation| matches!(cases, CaseLocation::Folder(folder) if folder.is_empty() || folder == "data");
        if !self.keys.generate.is_empty() {
            self.require(
                &self.keys.cases,
                reads_data,
                "[[generate]] writes to data/, which `cases` leaves out",
            )?;
        }
        let mut total = 0;
        for table in &self.keys.generate {
            self.case_name(&table.name)?;
            self.require(&table.count, |&count| count > 0, "`count` is at least 1")?;
            let needs_input = |key| {
                format!(
                    "`{key}` is for inputs that are drawn from `input`, with no `program` or `args`"
                )
            };
            let is_drawn = table.is_described() && self.keys.input.is_some();
            self.require(&table.edges, |&on| is_drawn || !on, &needs_input("edges"))?;
            self.require(&table.condition, |_| is_drawn, &needs_input("where"))?;
            let is_uncounted = |&on: &bool| !on || table.count.is_none();
            self.require(
                &table.edges,
                is_uncounted,
                "`edges` makes as many cases as there are, so it takes no `count`",
            )?;
            total += table.count.as_ref().map_or(1, |count| u64::from(*count.get_ref()));
            if total > MAX_GENERATED {
                let cause = format!("a suite may generate {MAX_GENERATED} cases at most");
                return Err(self.error(&table.name, cause));
            }
        }
        Ok(())
    }

    fn check_groups(&self) -> Result<()> {
        let mut seen = BTreeSet::new();
        for table in &self.keys.group {
            let in_range = |points: &f64| POINTS_RANGE.contains(points);
            self.require(&table.points, in_range, "`points` is a number from 0 up")?;
            let cause = "`where` is a condition on the names of `input`, which this suite lacks";
            self.require(&table.condition, |_| self.keys.input.is_some(), cause)?;
            if !seen.insert(bare_name(&table.name)) {
                return Err(self.error(&table.name, format!("`{}` is a group twice", table.name)));
            }
        }
        Ok(())
    }
}
