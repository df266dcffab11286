//! Lays a suite's own files, such as a driver or a header, over a program.

use std::collections::HashSet;

use super::folder::text_of;
use crate::language::{EntryPoint, Language, Linking, Outline, mentions, stem};
use crate::model::{Dialect, FileRole, NamedFile, Program, ProgramFile};
use crate::text::path;

/// `program` with the supplied files in place of its own. A driver among them is where it starts.
pub fn with_supplied(program: &Program, supplied: &[NamedFile], language: &Language) -> Program {
    let mut joined = program.clone();
    if supplied.is_empty() {
        return joined;
    }
    let driver = supplied.iter().position(|file| is_driver(file, program, language));
    // They go beside the entry file, unless their names show that they start from the same top.
    let has_same_top = program.files().any(|own| supplied.iter().any(|file| file.name == own.name));
    let folder = if has_same_top { "" } else { path::folder_of(&program.entry.name) };
    for (index, file) in supplied.iter().enumerate() {
        let name = path::join(folder, &file.name);
        joined.companions.retain(|own| own.name != name);
        let file = ProgramFile { name, content: file.content.clone(), role: FileRole::Supplied };
        if file.name == joined.entry.name {
            joined.entry = file;
        } else if driver == Some(index) {
            log::debug!("{}: the suite's {} drives it", program.entry.name, file.name);
            let own = std::mem::replace(&mut joined.entry, file);
            joined.companions.insert(0, own);
        } else {
            joined.companions.push(file);
        }
    }
    let fallback = program.fallback.as_ref().map(|p| with_supplied(p, supplied, language));
    Program { fallback: fallback.map(Box::new), ..joined }
}

/// As `with_supplied`, but a reference may also be a whole program that the driver knows nothing of.
pub fn reference_with_supplied(
    program: &Program,
    supplied: &[NamedFile],
    language: &Language,
) -> Program {
    let names = own_names(program, language);
    let stands_alone = outline_of(&program.entry, language).entry_point.is_runnable();
    let is_unrelated_driver = |file: &NamedFile| {
        let text = text_of(&file.content).unwrap_or_default();
        let is_related = file.name != program.entry.name && mentions(&text, |w| names.contains(w));
        !is_related && is_driver(file, program, language)
    };
    let kept = supplied.iter().filter(|file| !(stands_alone && is_unrelated_driver(file)));
    let mut joined = with_supplied(program, &kept.cloned().collect::<Vec<_>>(), language);
    if stands_alone && !supplied.is_empty() && language.compiles_every_source() {
        joined.fallback = Some(Box::new(program.clone()));
    }
    joined
}

/// Whether the program starts in this supplied file. A library may have an entry point too, for its tests.
fn is_driver(file: &NamedFile, program: &Program, language: &Language) -> bool {
    if !language.is_source(&file.name) {
        return false;
    }
    let text = text_of(&file.content).unwrap_or_default();
    let outline = language.outline(&file.name, &text);
    // A package may put it in a folder, where no solution's file can have its name.
    let name =
        if program.dialect == Dialect::Usual { &file.name } else { path::split(&file.name).1 };
    let has_default_name = matches!(stem(name), "main" | "Main" | "__main__");
    let has_main = outline.entry_point == EntryPoint::Declared;
    let has_own_main = || outline_of(&program.entry, language).entry_point.is_runnable();
    match language.conventions.linking() {
        Linking::Symbols | Linking::Folder => {
            has_main || (outline.entry_point.is_runnable() && !has_own_main())
        }
        Linking::Types => {
            let names = own_names(program, language);
            let uses_program = || mentions(&text, |word| names.contains(word));
            has_main && (has_default_name || !has_own_main() || uses_program())
        }
        Linking::Imports => {
            let own: HashSet<&str> = program.files().map(|own| path::split(&own.name).1).collect();
            let mut imported = outline.imports.iter().flat_map(|import| &import.candidates);
            has_default_name
                || (outline.entry_point.is_runnable()
                    && imported.any(|candidate| own.contains(path::split(candidate).1)))
        }
    }
}

fn outline_of(file: &ProgramFile, language: &Language) -> Outline {
    language.outline(&file.name, &text_of(&file.content).unwrap_or_default())
}

/// The words by which another file could use the program: its files' names, and what they define.
fn own_names(program: &Program, language: &Language) -> HashSet<String> {
    let mut names = HashSet::new();
    for file in program.files().filter(|file| language.owns(&file.name)) {
        names.insert(stem(path::split(&file.name).1).to_owned());
        if language.conventions.linking() != Linking::Imports {
            names.extend(outline_of(file, language).defines);
        }
    }
    names.remove("main");
    names
}
