//! Decides which files of a unit are submissions, which are parts of one, and which are neither.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::attempts::{AttemptRank, NameMatch};
use super::candidates::{Candidate, Examined, examine, unmatched_reason};
use super::context::Context;
use super::file_kinds::{is_build_folder, is_main_name, is_tool, stem};
use super::inventory::{Budget, items};
use super::matching::Match;
use super::samples;
use super::tree::Content;
use super::unit::Unit;
use super::unit_files::UnitFiles;
use crate::language::{EntryPoint, ProgramForm};
use crate::model::{Attempt, Result, SkipKind, Skipped, Submission};
use crate::program::{Assembly, Authorship, Sources, assemble};

const MAX_STUDENT_SOURCES: usize = 1000;

#[derive(Default)]
pub struct Selection {
    pub found: Vec<(Submission, AttemptRank)>,
    pub skipped: Vec<Skipped>,
}

impl Selection {
    fn skip(&mut self, unit: &Unit, path: &str, kind: SkipKind, reason: impl Into<String>) {
        let skipped = Skipped::new(path, kind, reason, unit.student.clone());
        log::debug!("{path}: not graded: {}", skipped.reason);
        self.skipped.push(skipped);
    }
}

pub fn select(context: &Context, unit: &Unit) -> Result<Selection> {
    let mut selection = Selection::default();
    let mut budget = Budget::of_unit(unit);
    match items(unit, &mut budget) {
        Err(reason) => selection.skip(unit, &unit.folder.path, SkipKind::Refused, reason),
        Ok(items) if items.is_empty() && unit.student.is_some() => {
            selection.skip(unit, &unit.folder.path, SkipKind::Ignored, "holds no files");
        }
        Ok(items) => {
            let is_student = unit.student.is_some();
            let authorship = if is_student { Authorship::OnePiece } else { Authorship::Collection };
            let sources = Sources::new(UnitFiles::new(context, unit, items, budget), authorship);
            let (aside, used) = (HashMap::new(), HashSet::new());
            selection = Selector { sources, aside, used }.run()?;
        }
    }
    Ok(selection)
}

struct Selector<'a> {
    sources: Sources<UnitFiles<'a>>,
    /// Why each file is not graded, should no program turn out to use it.
    aside: HashMap<usize, (SkipKind, String)>,
    used: HashSet<usize>,
}

/// Where a program's rivals are looked for: its folder, or all of a student's files. And its suite.
type RivalScope = (String, Option<String>);

impl<'a> Selector<'a> {
    fn run(mut self) -> Result<Selection> {
        let (context, unit) = (self.sources.store.context, self.sources.store.unit);
        let mut candidates = Vec::new();
        for at in 0..self.sources.store.items.len() {
            match examine(&mut self.sources.store, at)? {
                Examined::Program(candidate) => candidates.push(candidate),
                Examined::Other(kind, reason) => drop(self.aside.insert(at, (kind, reason))),
                Examined::Unlisted => {}
            }
        }
        if unit.trusted && context.forced.is_empty() {
            samples::assign(&mut self.sources.store, &mut candidates);
        }
        if !unit.named {
            self.drop_by_products(&mut candidates);
        }
        let mut selection = Selection::default();
        if unit.student.is_some() && candidates.len() > MAX_STUDENT_SOURCES {
            let reason =
                format!("a student may hand in {MAX_STUDENT_SOURCES} source files at most");
            selection.skip(unit, &unit.folder.path, SkipKind::Refused, reason);
            return Ok(selection);
        }
        for (candidate, assembly) in self.entries(candidates) {
            self.submit(candidate, assembly, &mut selection);
        }
        for (at, (kind, reason)) in self.aside {
            if kind == SkipKind::Refused || !self.used.contains(&at) {
                selection.skip(unit, &self.sources.store.items[at].path, kind, reason);
            }
        }
        Ok(selection)
    }

    fn scope(&self, candidate: &Candidate) -> RivalScope {
        let is_student = self.sources.store.unit.student.is_some();
        let folder =
            if is_student { "" } else { self.sources.store.items[candidate.item].folder() };
        (folder.into(), candidate.suite.as_ref().map(|suite| suite.id.clone()))
    }

    fn is_runnable(&mut self, candidate: &Candidate) -> bool {
        candidate.language.form == ProgramForm::Executable
            || self.sources.outline(candidate.item, candidate.language).entry_point.is_runnable()
    }

    /// Sets aside binaries that were built from sources here, and the tools around a solution.
    fn drop_by_products(&mut self, candidates: &mut Vec<Candidate>) {
        let is_student = self.sources.store.unit.student.is_some();
        let is_tool = |files: &UnitFiles, c: &Candidate| {
            let is_script = c.language.form == ProgramForm::Executable && !c.is_binary;
            is_tool(files.items[c.item].name(), is_script && c.name_match != NameMatch::FileName)
        };
        // With `--suite`, somebody's own test.c is as much a submission as any other file.
        let drops_tools = is_student || self.sources.store.context.forced.len() != 1;
        let is_suspect =
            |files: &UnitFiles, c: &Candidate| c.is_binary || (drops_tools && is_tool(files, c));
        if !candidates.iter().any(|candidate| is_suspect(&self.sources.store, candidate)) {
            return;
        }
        let (mut compiled, mut solved) = (HashSet::new(), HashSet::new());
        let mut compiled_for = HashSet::new();
        for candidate in candidates.iter() {
            let (folder, suite) = self.scope(candidate);
            if candidate.language.makes_binaries() {
                let item = &self.sources.store.items[candidate.item];
                let names = [stem(item.name()), "a", "main"];
                compiled.extend(names.map(|name| (item.folder().to_owned(), name.to_owned())));
                compiled_for.insert(suite.clone());
            }
            if suite.is_some()
                && !is_suspect(&self.sources.store, candidate)
                && self.is_runnable(candidate)
            {
                solved.extend([(folder.clone(), None), (folder, suite)]);
            }
        }
        candidates.retain(|candidate| {
            let (item, scope) = (&self.sources.store.items[candidate.item], self.scope(candidate));
            let is_beside_source =
                compiled.contains(&(item.folder().into(), stem(item.name()).into()));
            let has_source =
                compiled_for.contains(&scope.1) || (scope.1.is_none() && !compiled_for.is_empty());
            let is_made =
                has_source && (is_student || item.folder().split('/').any(is_build_folder));
            let reason = if candidate.is_binary && (is_beside_source || is_made) {
                "build output"
            } else if drops_tools
                && is_tool(&self.sources.store, candidate)
                && solved.contains(&scope)
            {
                "named like a test or a tool, beside a solution"
            } else {
                return true;
            };
            self.aside.insert(candidate.item, (SkipKind::Ignored, reason.into()));
            false
        });
    }

    /// The programs to grade, each with its files.
    fn entries(&mut self, mut candidates: Vec<Candidate<'a>>) -> Vec<(Candidate<'a>, Assembly)> {
        let mut assemblies = self.assemble_runnable(&mut candidates);
        let imported: HashSet<usize> =
            assemblies.values().flat_map(|assembly| &assembly.used).copied().collect();
        // Entry points first, then scripts that only import each other, then files without one.
        let mut turns: Vec<(u8, Candidate)> = Vec::new();
        for candidate in candidates {
            if candidate.suite.is_none() {
                let reason = unmatched_reason(&candidate.matched);
                self.aside.insert(candidate.item, (SkipKind::Unmatched, reason));
                continue;
            }
            let turn = match (
                assemblies.contains_key(&candidate.item),
                imported.contains(&candidate.item),
            ) {
                (true, false) => 0,
                (true, true) if self.is_standalone(&candidate) => {
                    u8::from(candidate.name_match != NameMatch::FileName)
                }
                (true, true) => 2,
                (false, _) => 3,
            };
            turns.push((turn, candidate));
        }
        turns.sort_by_key(|(turn, _)| *turn);
        let (mut entries, mut served) = (Vec::new(), HashSet::new());
        for (turn, candidate) in turns {
            if turn > 0 && self.used.contains(&candidate.item) {
                continue;
            }
            let scope = self.scope(&candidate);
            if turn == 3 && served.contains(&scope) && self.is_library(&candidate) {
                let reason = "it has no entry point, and no graded program uses it";
                self.aside.insert(candidate.item, (SkipKind::Ignored, reason.into()));
                continue;
            }
            let assembly = assemblies.remove(&candidate.item).or_else(|| self.assemble(&candidate));
            let Some(assembly) = assembly else { continue };
            self.used.extend(&assembly.used);
            // Beside a solution that is named for its problem may lie one that forgot its `main`.
            let store = &self.sources.store;
            if store.unit.student.is_some() || is_main_name(store.items[candidate.item].name()) {
                self.used.extend(&assembly.added);
            }
            if turn < 3 {
                served.insert(scope);
            }
            entries.push((candidate, assembly));
        }
        entries
    }

    /// The program that starts in a candidate. If that cannot be read, it is refused.
    fn assemble(&mut self, candidate: &Candidate) -> Option<Assembly> {
        match assemble(&mut self.sources, candidate.item, candidate.language) {
            Ok(assembly) => Some(assembly),
            Err(reason) => {
                self.aside.insert(candidate.item, (SkipKind::Refused, reason));
                None
            }
        }
    }

    /// The files of each runnable program that has a suite, or takes it from a module that it uses.
    fn assemble_runnable(&mut self, candidates: &mut [Candidate]) -> HashMap<usize, Assembly> {
        let mut modules = HashMap::new();
        for candidate in
            candidates.iter().filter(|c| c.name_match == NameMatch::FileName && !c.is_binary)
        {
            if let Some(suite) = candidate.suite.as_ref().filter(|_| !self.is_standalone(candidate))
            {
                modules.insert(candidate.item, (self.scope(candidate).0, suite.clone()));
            }
        }
        let with_modules: HashSet<&String> = modules.values().map(|(folder, _)| folder).collect();
        let mut assemblies = HashMap::new();
        for candidate in candidates {
            let may_inherit = candidate.suite.is_none()
                && candidate.matched == Match::Nothing
                && with_modules.contains(&self.scope(candidate).0);
            if !(candidate.suite.is_some() || may_inherit) || !self.is_runnable(candidate) {
                continue;
            }
            let Some(assembly) = self.assemble(candidate) else { continue };
            if may_inherit {
                let mut suites =
                    assembly.used.iter().filter_map(|file| Some(&modules.get(file)?.1));
                let first = suites.next();
                candidate.suite =
                    first.filter(|first| suites.all(|s| Arc::ptr_eq(s, first))).cloned();
            }
            if candidate.suite.is_some() {
                assemblies.insert(candidate.item, assembly);
            }
        }
        assemblies
    }

    fn is_standalone(&mut self, candidate: &Candidate) -> bool {
        self.sources.outline(candidate.item, candidate.language).entry_point == EntryPoint::Declared
    }

    /// Whether a file without an entry point is a spare part, rather than a solution that forgot one.
    fn is_library(&mut self, candidate: &Candidate) -> bool {
        let is_student = self.sources.store.unit.student.is_some();
        let is_meant = self.sources.store.unit.named
            || candidate.name_match == NameMatch::FileName
            || (self.sources.store.context.forced.len() == 1
                && self.sources.store.items[candidate.item].name() != "__init__.py");
        let defines = !self.sources.outline(candidate.item, candidate.language).defines.is_empty();
        if is_student { defines || candidate.name_match != NameMatch::FileName } else { !is_meant }
    }

    fn submit(&mut self, candidate: Candidate, assembly: Assembly, selection: &mut Selection) {
        let (unit, item) =
            (self.sources.store.unit, self.sources.store.items[candidate.item].clone());
        let runnable = self.is_runnable(&candidate);
        let Some(suite) = candidate.suite else { return };
        let Assembly { program, mut notes, .. } = assembly;
        notes.extend(candidate.notes);
        if candidate.name_match == NameMatch::OtherProblem {
            notes.push(format!("its path names another problem than {}", suite.id));
        }
        let modified = match &item.content {
            Content::Member(_, member) => {
                let archive = item.path.strip_suffix(&member.name).unwrap_or_default();
                member.modified.map(|time| (archive.to_owned(), time))
            }
            _ => None,
        };
        let submission = Submission {
            relative_path: unit.setting.relative(&item.path).into(),
            path: item.path,
            program,
            suite,
            student: unit.student.clone(),
            attempt: Attempt { late: unit.late, ..Attempt::default() },
            expected: candidate.expected,
            notes,
        };
        let (stamp, name_match, sequence) =
            (unit.stamp.clone(), candidate.name_match, item.sequence);
        let rank =
            AttemptRank { stamp, runnable, name_match, place: item.place, sequence, modified };
        selection.found.push((submission, rank));
    }
}
