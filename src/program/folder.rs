//! A suite's own programs, each of which is one file or one folder.

use std::collections::HashSet;

use super::assembly::assemble;
use super::sources::{Authorship, FileStore, Reach, Sources};
use crate::language::{
    EntryPoint, Language, Languages, ProgramForm, Shebang, extension_of, is_elf, stem,
};
use crate::model::{Blob, Error, FileRole, MAX_SOURCE, NamedFile, Program, Result};
use crate::text;

/// What a suite says about a program, in place of what its files suggest.
#[derive(Clone, Copy, Default)]
pub struct StatedProgram<'a> {
    /// A language's id, or an ICPC package's code for it.
    pub language: Option<&'a str>,
    pub entry: Option<&'a str>,
    /// Files of its folder that are for another suite.
    pub foreign: &'a [String],
}

/// The program in `file`, with those of its `neighbours` that belong to it.
pub fn of_file(
    file: NamedFile,
    neighbours: Vec<NamedFile>,
    stated: StatedProgram,
    languages: &Languages,
) -> Result<Program> {
    let language = language_of(std::slice::from_ref(&file), stated, languages)?;
    let mut names = HashSet::new();
    let files = [file].into_iter().chain(neighbours).filter(|file| names.insert(file.name.clone()));
    let mut sources = SuiteFiles::sources(files.collect(), language);
    Ok(assemble(&mut sources, 0, language).map_err(Error::input)?.program)
}

/// The program that a folder with these files holds. What is not source goes with it as data.
pub fn of_folder(
    files: Vec<NamedFile>,
    stated: StatedProgram,
    languages: &Languages,
) -> Result<Program> {
    let language = language_of(&files, stated, languages)?;
    let mut sources = SuiteFiles::sources(files, language);
    sources.store.foreign = stated.foreign.to_vec();
    let entry = entry_of(&mut sources, stated.entry).ok_or_else(|| {
        Error::input("cannot tell which file the program starts in").with_remedy("name it `main`")
    })?;
    let mut program = assemble(&mut sources, entry, language).map_err(Error::input)?.program;
    add_data(&mut program, &sources.store);
    Ok(program)
}

/// The program of a folder that brings its own `build` or `run` script, if it does.
pub fn of_scripted_folder(files: &[NamedFile], languages: &Languages) -> Option<Program> {
    let named = |script: &&str| files.iter().find(|file| file.name == *script);
    let script = ["build", "run"].iter().find_map(named)?;
    let language = languages.of_form(ProgramForm::Scripted)?;
    let others = files.iter().filter(|file| file.name != script.name);
    let companions = others.map(|file| file.clone().in_role(FileRole::Data)).collect();
    Some(Program { companions, ..Program::of_one_file(&language.id, script.clone()) })
}

/// Adds the folder's other files, except the sources that a build would compile.
fn add_data(program: &mut Program, folder: &SuiteFiles) {
    let taken: HashSet<String> = program.files().map(|file| file.name.clone()).collect();
    for file in folder.files.iter().filter(|file| !taken.contains(&file.name)) {
        if !(folder.language.is_source(&file.name) && folder.language.compiles_every_source()) {
            program.companions.push(file.clone().in_role(FileRole::Data));
        }
    }
    if let Some(fallback) = &mut program.fallback {
        add_data(fallback, folder);
    }
}

fn language_of<'l>(
    files: &[NamedFile],
    stated: StatedProgram,
    languages: &'l Languages,
) -> Result<&'l Language> {
    if let Some(code) = stated.language {
        let unknown = || Error::input(format!("the language `{code}` is not supported"));
        return languages.for_package_code(code).ok_or_else(unknown);
    }
    let is_source = |file: &NamedFile| languages.for_name(&file.name).is_some();
    let has_sources = files.iter().any(is_source);
    let mut found: Vec<&Language> = Vec::new();
    for file in files.iter().filter(|file| !has_sources || is_source(file)) {
        let start = file.content.start(256)?;
        let Some(language) = languages.for_file(&file.name, &start) else { continue };
        let shebang = Shebang::parse(&start);
        if let Some(objection) = shebang.and_then(|line| language.conventions.objection_to(&line)) {
            return Err(Error::input(objection));
        }
        if found.iter().all(|known| known.id != language.id) {
            found.push(language);
        }
    }
    Err(Error::input(match (&found[..], files) {
        ([language], _) => return Ok(language),
        ([a, b], _) if a.extensions == b.extensions => return Ok(a),
        ([a, b, ..], _) => format!("the program mixes {} and {}", a.id, b.id),
        ([], [file]) => match extension_of(&file.name).as_deref() {
            Some("ctd") => "the Checktestdata language is not supported".into(),
            Some("viva") => "the VIVA language is not supported".into(),
            _ => format!("`{}` is in no known language", file.name),
        },
        ([], _) => "no file here is in a known language".into(),
    }))
}

fn entry_of(sources: &mut Sources<SuiteFiles>, stated: Option<&str>) -> Option<usize> {
    let (language, count) = (sources.store.language, sources.store.files.len());
    if count == 1 {
        return Some(0);
    }
    let mut own: Vec<usize> = (0..count).collect();
    own.retain(|&file| language.is_source(sources.store.path(file)));
    let entry_points: Vec<_> =
        own.iter().map(|&file| (file, sources.outline(file, language).entry_point)).collect();
    let called = |wanted: &str| {
        let is_it = |name: &str| name == wanted || stem(name) == wanted;
        own.iter().copied().find(|&file| is_it(sources.store.path(file)))
    };
    if let Some(stated) = stated {
        return called(stated).or_else(|| called(&stated.replace('.', "/")));
    }
    let only = |least: EntryPoint| {
        let mut fitting = entry_points.iter().filter(|(_, entry_point)| *entry_point >= least);
        fitting.next().filter(|_| fitting.next().is_none()).map(|&(file, _)| file)
    };
    let by_name = ["__main__", "main", "Main"].into_iter().find_map(called);
    // A compiled program cannot start in a file without `main`, but a script can start anywhere.
    let by_name_if_able = by_name.filter(|&file| {
        !language.compiles_every_source() || entry_points.contains(&(file, EntryPoint::Declared))
    });
    let by_entry_point = [EntryPoint::Declared, EntryPoint::Possible, EntryPoint::Absent];
    // Without any entry point it needs a driver, to which all its files are alike.
    let is_driven = entry_points.iter().all(|(_, entry_point)| !entry_point.is_runnable());
    let any = own.first().copied().filter(|_| is_driven);
    by_name_if_able.or_else(|| by_entry_point.into_iter().find_map(only)).or(by_name).or(any)
}

struct SuiteFiles<'l> {
    files: Vec<NamedFile>,
    language: &'l Language,
    foreign: Vec<String>,
}

impl<'l> SuiteFiles<'l> {
    fn sources(files: Vec<NamedFile>, language: &'l Language) -> Sources<Self> {
        Sources::new(Self { files, language, foreign: Vec::new() }, Authorship::OnePiece)
    }
}

impl FileStore for SuiteFiles<'_> {
    fn list(&mut self) -> Vec<usize> {
        (0..self.files.len()).filter(|&file| self.language.owns(self.path(file))).collect()
    }

    fn path(&self, file: usize) -> &str {
        &self.files[file].name
    }

    fn find(&mut self, path: &str, _reach: Reach) -> Option<usize> {
        self.files.iter().position(|file| file.name == path)
    }

    fn problem(&self, file: usize) -> Option<String> {
        let is_foreign = self.foreign.contains(&self.files[file].name);
        Some(if is_foreign { "another" } else { "this" }.into())
    }

    fn is_one_program(&self) -> bool {
        true
    }

    fn text(&mut self, file: usize) -> Option<String> {
        text_of(&self.files[file].content)
    }

    fn content(&mut self, file: usize) -> Result<Blob, String> {
        Ok(self.files[file].content.clone())
    }
}

/// The contents as text, unless they are compiled, too large for a source or unreadable.
pub(super) fn text_of(content: &Blob) -> Option<String> {
    content.size().ok().filter(|&size| size <= MAX_SOURCE.0)?;
    let bytes = content.read().ok().filter(|bytes| !is_elf(bytes))?;
    Some(text::decode(&bytes).into_owned())
}
