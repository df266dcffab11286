//! Decides which files of a unit are submissions, which are parts of one, and which are neither.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::attempts::{Fit, Standing};
use super::candidates::{Candidate, Examined, examine, unmatched_reason};
use super::file_kinds::{is_build_folder, is_tool, stem};
use super::gather::{Piece, gather, program};
use super::inventory::{Budget, items};
use super::layout::Unit;
use super::matching::Match;
use super::shelf::Shelf;
use super::tree::Content;
use super::{Context, samples};
use crate::language::{EXECUTABLE, defines_main};
use crate::model::{Attempt, Result, SkipKind, Skipped, Submission};

const MAX_STUDENT_SOURCES: usize = 1000;

#[derive(Default)]
pub struct Selection {
    pub found: Vec<(Submission, Standing)>,
    pub skipped: Vec<Skipped>,
}

impl Selection {
    fn skip(&mut self, unit: &Unit, path: &str, kind: SkipKind, reason: impl Into<String>) {
        let (path, student) = (path.into(), unit.student.clone());
        self.skipped.push(Skipped { path, reason: reason.into(), kind, student });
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
            let shelf = Shelf::new(context, unit, items, budget);
            let (aside, used) = (HashMap::new(), HashSet::new());
            selection = Selector { shelf, aside, used }.run()?;
        }
    }
    Ok(selection)
}

struct Selector<'a> {
    shelf: Shelf<'a>,
    /// Why each file is not graded, should no program turn out to use it.
    aside: HashMap<usize, (SkipKind, String)>,
    used: HashSet<usize>,
}

/// Where a program's rivals are looked for: its folder, or all of a student's files. And its suite.
type Scope = (String, Option<String>);

impl<'a> Selector<'a> {
    fn run(mut self) -> Result<Selection> {
        let (context, unit) = (self.shelf.context, self.shelf.unit);
        let mut candidates = Vec::new();
        for at in 0..self.shelf.items.len() {
            match examine(&mut self.shelf, at)? {
                Examined::Program(candidate) => candidates.push(candidate),
                Examined::Other(kind, reason) => drop(self.aside.insert(at, (kind, reason))),
                Examined::Unlisted => {}
            }
        }
        if unit.trusted && context.forced.is_empty() {
            samples::assign(&mut self.shelf, &mut candidates);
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
        for (candidate, pieces) in self.entries(candidates) {
            self.submit(candidate, &pieces, &mut selection);
        }
        for (at, (kind, reason)) in self.aside {
            if kind == SkipKind::Refused || !self.used.contains(&at) {
                selection.skip(unit, &self.shelf.items[at].path, kind, reason);
            }
        }
        Ok(selection)
    }

    fn scope(&self, candidate: &Candidate) -> Scope {
        let is_student = self.shelf.unit.student.is_some();
        let folder = if is_student { "" } else { self.shelf.items[candidate.item].folder() };
        (folder.into(), candidate.suite.as_ref().map(|suite| suite.id.clone()))
    }

    fn is_runnable(&mut self, candidate: &Candidate) -> bool {
        let id = &candidate.language.id;
        id == EXECUTABLE || self.shelf.outline(candidate.item, id).runnable
    }

    /// Sets aside binaries that were built from sources here, and the tools around a solution.
    fn drop_by_products(&mut self, candidates: &mut Vec<Candidate>) {
        let is_student = self.shelf.unit.student.is_some();
        let is_tool = |shelf: &Shelf, c: &Candidate| {
            let is_script = c.language.id == EXECUTABLE && !c.is_binary;
            is_tool(shelf.items[c.item].name(), is_script && c.fit != Fit::FileName)
        };
        // With `--suite`, somebody's own test.c is as much a submission as any other file.
        let drops_tools = is_student || self.shelf.context.forced.len() != 1;
        let is_suspect =
            |shelf: &Shelf, c: &Candidate| c.is_binary || (drops_tools && is_tool(shelf, c));
        if !candidates.iter().any(|candidate| is_suspect(&self.shelf, candidate)) {
            return;
        }
        let (mut compiled, mut solved) = (HashSet::new(), HashSet::new());
        let mut compiled_for = HashSet::new();
        for candidate in candidates.iter() {
            let (folder, suite) = self.scope(candidate);
            if defines_main(&candidate.language.id, "").is_some() {
                let item = &self.shelf.items[candidate.item];
                let names = [stem(item.name()), "a", "main"];
                compiled.extend(names.map(|name| (item.folder().to_owned(), name.to_owned())));
                compiled_for.insert(suite.clone());
            }
            if suite.is_some() && !is_suspect(&self.shelf, candidate) && self.is_runnable(candidate)
            {
                solved.extend([(folder.clone(), None), (folder, suite)]);
            }
        }
        candidates.retain(|candidate| {
            let (item, scope) = (&self.shelf.items[candidate.item], self.scope(candidate));
            let is_beside_source =
                compiled.contains(&(item.folder().into(), stem(item.name()).into()));
            let has_source =
                compiled_for.contains(&scope.1) || (scope.1.is_none() && !compiled_for.is_empty());
            let is_made =
                has_source && (is_student || item.folder().split('/').any(is_build_folder));
            let reason = if candidate.is_binary && (is_beside_source || is_made) {
                "build output"
            } else if drops_tools && is_tool(&self.shelf, candidate) && solved.contains(&scope) {
                "named like a test or a tool, beside a solution"
            } else {
                return true;
            };
            self.aside.insert(candidate.item, (SkipKind::Ignored, reason.into()));
            false
        });
    }

    /// The programs to grade, each with its files.
    fn entries(&mut self, mut candidates: Vec<Candidate<'a>>) -> Vec<(Candidate<'a>, Vec<Piece>)> {
        let mut pieces = self.gather_runnable(&mut candidates);
        let imported: HashSet<usize> =
            pieces.values().flat_map(|p| &p[1..]).map(|p| p.item).collect();
        // Entry points first, then scripts that only import each other, then files without one.
        let mut turns: Vec<(u8, Candidate)> = Vec::new();
        for candidate in candidates {
            if candidate.suite.is_none() {
                let reason = unmatched_reason(&candidate.matched);
                self.aside.insert(candidate.item, (SkipKind::Unmatched, reason));
                continue;
            }
            let turn =
                match (pieces.contains_key(&candidate.item), imported.contains(&candidate.item)) {
                    (true, false) => 0,
                    (true, true) if self.is_standalone(&candidate) => {
                        u8::from(candidate.fit != Fit::FileName)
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
            let gathered = pieces.remove(&candidate.item);
            let gathered = gathered
                .unwrap_or_else(|| gather(&mut self.shelf, candidate.item, candidate.language));
            self.used.extend(gathered[1..].iter().map(|piece| piece.item));
            served.extend((turn < 3).then_some(scope));
            entries.push((candidate, gathered));
        }
        entries
    }

    /// The files of each runnable program that has a suite, or takes it from a module that it uses.
    fn gather_runnable(&mut self, candidates: &mut [Candidate]) -> HashMap<usize, Vec<Piece>> {
        let mut modules = HashMap::new();
        for candidate in candidates.iter().filter(|c| c.fit == Fit::FileName && !c.is_binary) {
            if let Some(suite) = candidate.suite.as_ref().filter(|_| !self.is_standalone(candidate))
            {
                modules.insert(candidate.item, (self.scope(candidate).0, suite.clone()));
            }
        }
        let with_modules: HashSet<&String> = modules.values().map(|(folder, _)| folder).collect();
        let mut pieces = HashMap::new();
        for candidate in candidates {
            let may_inherit = candidate.suite.is_none()
                && candidate.matched == Match::Nothing
                && with_modules.contains(&self.scope(candidate).0);
            if !(candidate.suite.is_some() || may_inherit) || !self.is_runnable(candidate) {
                continue;
            }
            let gathered = gather(&mut self.shelf, candidate.item, candidate.language);
            if may_inherit {
                let mut suites =
                    gathered.iter().filter_map(|piece| Some(&modules.get(&piece.item)?.1));
                let first = suites.next();
                candidate.suite =
                    first.filter(|first| suites.all(|s| Arc::ptr_eq(s, first))).cloned();
            }
            pieces.extend(candidate.suite.is_some().then_some((candidate.item, gathered)));
        }
        pieces
    }

    fn is_standalone(&mut self, candidate: &Candidate) -> bool {
        self.shelf.outline(candidate.item, &candidate.language.id).standalone
    }

    /// Whether a file without an entry point is a spare part, rather than a solution that forgot one.
    fn is_library(&mut self, candidate: &Candidate) -> bool {
        let is_student = self.shelf.unit.student.is_some();
        let is_meant = self.shelf.unit.named
            || candidate.fit == Fit::FileName
            || (self.shelf.context.forced.len() == 1
                && self.shelf.items[candidate.item].name() != "__init__.py");
        let defines =
            !self.shelf.outline(candidate.item, &candidate.language.id).defines.is_empty();
        if is_student { defines || candidate.fit != Fit::FileName } else { !is_meant }
    }

    fn submit(&mut self, candidate: Candidate, pieces: &[Piece], selection: &mut Selection) {
        let (unit, item) = (self.shelf.unit, self.shelf.items[candidate.item].clone());
        let runnable = self.is_runnable(&candidate);
        let Some(suite) = candidate.suite else { return };
        let (program, mut notes) = match program(&mut self.shelf, pieces, &candidate.language.id) {
            Ok(built) => built,
            Err(reason) => return selection.skip(unit, &item.path, SkipKind::Refused, reason),
        };
        notes.extend(candidate.notes);
        if candidate.fit == Fit::OtherProblem {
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
        let (stamp, fit, sequence) = (unit.stamp.clone(), candidate.fit, item.sequence);
        let standing = Standing { stamp, runnable, fit, place: item.place, sequence, modified };
        selection.found.push((submission, standing));
    }
}
