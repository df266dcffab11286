//! Finds the files of a unit that could be programs, and the suite that each is for.

use std::sync::Arc;

use super::attempts::NameMatch;
use super::file_kinds::{is_document, is_foreign_source, stem};
use super::marker::{Directions, read_markers};
use super::matching::Match;
use super::tree::Content;
use super::unit_files::UnitFiles;
use crate::language::{Language, ProgramForm};
use crate::model::{Result, SkipKind, Suite, Verdict};
use crate::text;

const SNIFFED_BYTES: u64 = 256;

pub struct Candidate<'a> {
    pub item: usize,
    pub language: &'a Language,
    /// A compiled executable, as opposed to source or a script.
    pub is_binary: bool,
    pub matched: Match,
    pub suite: Option<Arc<Suite>>,
    pub name_match: NameMatch,
    pub expected: Option<Verdict>,
    pub notes: Vec<String>,
}

pub enum Examined<'a> {
    Program(Candidate<'a>),
    /// Listed unless it turns out to be part of a program.
    Other(SkipKind, String),
    /// Of no interest in a repository, such as a README.
    Unlisted,
}

pub fn examine<'a>(files: &mut UnitFiles<'a>, at: usize) -> Result<Examined<'a>> {
    let (context, unit) = (files.context, files.unit);
    let languages = &context.config.languages;
    let item = files.items[at].clone();
    let ruled = context.rules.directions(&unit.setting, &item.path);
    let is_source = languages.for_name(item.name()).is_some();
    let is_listed = !unit.trusted || unit.named;
    let other = |kind, reason: &str, listed: bool| {
        Ok(if listed { Examined::Other(kind, reason.into()) } else { Examined::Unlisted })
    };
    if ruled.skip == Some(true) {
        return other(SkipKind::Ignored, "excluded by grader.toml", is_listed || is_source);
    }
    let name_is_bare = stem(item.name()) == item.name() && !item.name().starts_with('.');
    if let Content::Skipped(kind, reason) = &item.content {
        let matters = name_is_bare || (*kind == SkipKind::Refused && !is_document(item.name()));
        return other(*kind, reason, is_listed || is_source || matters);
    }
    let is_header = !is_source && languages.iter().any(|language| language.owns(item.name()));
    let is_asked_for = ruled.language.is_some() && !is_header && !is_document(item.name());
    let start = if is_source {
        files.source(at)
    } else if is_header {
        return other(SkipKind::Ignored, "a header that no graded program includes", is_listed);
    } else if is_document(item.name()) && !unit.named {
        Ok(Arc::default())
    } else {
        item.content.read_start(SNIFFED_BYTES).map(Arc::from)
    };
    let start = match start {
        Ok(start) => start,
        Err(reason) => return other(SkipKind::Refused, &reason, true),
    };
    let by_rule = ruled.language.as_ref().filter(|_| is_asked_for).and_then(|id| languages.get(id));
    let Some(mut language) = by_rule.or_else(|| languages.for_file(item.name(), &start)) else {
        if is_foreign_source(item.name()) {
            return other(SkipKind::Unmatched, "no language is set up for this kind of file", true);
        }
        return other(SkipKind::Ignored, "not a program", is_listed);
    };
    let is_binary = language.form == ProgramForm::Executable && start.starts_with(b"\x7fELF");
    let source = match if is_binary { Ok(Arc::default()) } else { files.source(at) } {
        Ok(source) => source,
        Err(reason) => return other(SkipKind::Refused, &reason, true),
    };
    let mut notes = Vec::new();
    let marked = match markers_in(&source, files) {
        Ok(marked) if unit.trusted || marked == Directions::default() => marked,
        Err(reason) if unit.trusted => return other(SkipKind::Refused, &reason, true),
        _ => {
            notes.push("its `grader:` comment has no effect in a class".into());
            Directions::default()
        }
    };
    if marked.skip == Some(true) {
        return other(SkipKind::Ignored, "excluded by its marker comment", true);
    }
    language = marked.language.as_ref().and_then(|id| languages.get(id)).unwrap_or(language);
    let directions = marked.or(ruled);
    let folders = item.folder().rsplit('/').chain(unit.names.iter().rev().map(String::as_str));
    let folders = folders.filter(|name| !name.is_empty());
    let matched = context.matcher.find(item.name(), folders, !unit.trusted);
    let suite = context.suite_for(directions.suite.as_deref(), &matched)?;
    let name_match =
        match (&matched, &suite) {
            _ if directions.suite.is_some() => NameMatch::FileName,
            (Match::Suite { id, by_file_name }, Some(suite)) if *id == suite.id => {
                if *by_file_name { NameMatch::FileName } else { NameMatch::Folder }
            }
            (Match::Suite { .. }, _) => NameMatch::OtherProblem,
            _ => NameMatch::Nothing,
        };
    if let Match::Suite { id, .. } = &matched {
        files.named_suites.insert(at, id.clone());
    }
    log::debug!(
        "{}: {} source; {}",
        item.path,
        language.id,
        match_reason(suite.as_deref(), directions.suite.as_deref(), name_match, &matched)
    );
    let expected = directions.expect.filter(|&verdict| verdict != Verdict::Accepted);
    Ok(Examined::Program(Candidate {
        item: at,
        language,
        is_binary,
        matched,
        suite,
        name_match,
        expected,
        notes,
    }))
}

fn markers_in(source: &[u8], files: &UnitFiles) -> Result<Directions, String> {
    // Guessing a code page is slow, and few files have a marker.
    let may_have_one = memchr::memmem::find(source, b"grader:").is_some();
    if !may_have_one && text::unicode_encoding(source).is_none() {
        return Ok(Directions::default());
    }
    let marked = read_markers(&text::decode(source), &files.context.config.languages)?;
    let known = || files.context.catalog.entries().iter().map(|entry| entry.id.as_str());
    match &marked.suite {
        Some(id) if !files.context.knows(id) => {
            let hint = text::did_you_mean(id, known()).map(|hint| format!("; {hint}"));
            Err(format!("its marker names the unknown suite `{id}`{}", hint.unwrap_or_default()))
        }
        _ => Ok(marked),
    }
}

fn match_reason(
    suite: Option<&Suite>,
    directed: Option<&str>,
    name_match: NameMatch,
    matched: &Match,
) -> String {
    let Some(Suite { id, .. }) = suite else { return unmatched_reason(matched) };
    let reason = match name_match {
        _ if directed.is_some() => "a marker or a rule says so",
        NameMatch::FileName => "the file's name says so",
        NameMatch::Folder => "a folder's name says so",
        NameMatch::Nothing | NameMatch::OtherProblem => "that is the only one to be graded",
    };
    format!("it is for suite {id}, because {reason}")
}

/// Why a program has no suite.
pub fn unmatched_reason(matched: &Match) -> String {
    match matched {
        Match::Unknown(number) => format!("matches no suite: there is none for problem {number}"),
        Match::OtherJudge(judge) => format!("matches no suite: it is filed under {judge}"),
        Match::Ambiguous(ids) => format!("matches several suites: {}", ids.join(", ")),
        Match::Suite { .. } | Match::Nothing => "matches no suite".into(),
    }
}
