//! A folder of files as the program of a suite that says what is handed in.

use super::folder::{StatedProgram, of_folder, text_of};
use crate::language::frameworks::{self, OwnSource};
use crate::language::{
    Language, Languages, ProgramForm, extension_of, is_build_file, is_compiled, is_in_test_folder,
    is_main_name, is_test_name, outranks, stem,
};
use crate::model::{
    Blob, Dialect, FileRole, NamedFile, OWN_FOLDER, Program, ProgramFile, SubmissionRules,
};
use crate::text::{self, path};

/// The program that these files make. One that breaks the rules has a refusal, and so scores nothing.
///
/// `foreign` names those that are for another suite, which the language's own build leaves out.
pub fn of_project(
    mut files: Vec<NamedFile>,
    foreign: &[String],
    rules: &SubmissionRules,
    languages: &Languages,
) -> Option<Program> {
    // A binary that was handed in would let `make` skip the source.
    files.retain(|file| rules.required.contains(&file.name) || !is_build_product(file));
    files.sort_by_cached_key(|file| (rank(&file.name, rules, languages), file.name.clone()));
    let language = main_language(&files, rules, languages)?;
    let refusal = missing_files(&files, rules);
    let as_it_is = |files: &[NamedFile]| {
        let mut files =
            files.iter().map(|file| file.clone().in_role(role_of(&file.name, languages)));
        let (entry, language) = (files.next()?, language.id.clone());
        Some(Program {
            language,
            entry,
            companions: files.collect(),
            fallback: None,
            refusal: None,
            surroundings: None,
            dialect: Dialect::Usual,
        })
    };
    let program = if rules.has_own_build() || refusal.is_some() || !is_source_of(language, &files) {
        as_it_is(&files)?
    } else {
        let entry = Some(entry_of(&files, language, rules)?.to_owned());
        let stated =
            StatedProgram { language: Some(&language.id), entry: entry.as_deref(), foreign };
        let linked = of_folder(files.clone(), stated, languages).ok();
        linked.map(|program| with_every_header(program, language)).or_else(|| as_it_is(&files))?
    };
    Some(Program { refusal, ..program })
}

/// Provided code may include a header that none of the student's own sources does.
fn with_every_header(program: Program, language: &Language) -> Program {
    program.with(&|program| {
        for file in &mut program.companions {
            if language.owns(&file.name) && !language.is_source(&file.name) {
                file.role = FileRole::Source;
            }
        }
    })
}

/// The name of a file that is a whole solution: that of the one file which the suite wants, in any
/// of its languages, if it can be that.
pub fn wanted_name<'n>(name: &'n str, rules: &'n SubmissionRules) -> &'n str {
    let wanted = &rules.usual_files;
    let is_one_file = wanted.iter().all(|one| stem(one) == stem(&wanted[0]));
    let fitting = wanted.iter().find(|one| is_one_file && extension_of(one) == extension_of(name));
    fitting.map_or(name, String::as_str)
}

/// A program that was found by its entry file, with that under the name which the suite wants.
pub fn with_wanted_name(mut program: Program, rules: &SubmissionRules) -> Program {
    let name = wanted_name(&program.entry.name, rules).to_owned();
    if program.files().all(|file| file.name != name) {
        program.entry.name = name;
        program.fallback = program.fallback.map(|smaller| with_wanted_name(*smaller, rules).into());
    }
    program
}

/// Why a program in this language is not taken, unless it is.
pub fn language_refusal(language: &Language, rules: &SubmissionRules) -> Option<String> {
    let is_unread = language.form != ProgramForm::Source && rules.takes_projects();
    (!is_allowed(language, rules) && !is_unread).then(|| {
        let (own, allowed) = (&language.id, rules.languages.join(", "));
        format!("this is written in {own}, and only these languages are taken: {allowed}")
    })
}

/// A project with the provided files in place of its own, and without what could change the result.
pub fn with_provided(program: &Program, rules: &SubmissionRules, languages: &Languages) -> Program {
    let is_kept = |file: &&ProgramFile| {
        let is_replaced =
            |other: &NamedFile| other.name == file.name || outranks(&file.name, &other.name);
        let is_forbidden = languages
            .for_name(&file.name)
            .is_some_and(|language| !is_allowed(allowed_twin(language, rules, languages), rules));
        let is_dropped = is_forbidden || (rules.testing.is_some() && disturbs_tests(file, rules));
        let is_kept = !rules.provided.iter().any(is_replaced)
            && !path::is_within(&file.name, OWN_FOLDER)
            && (rules.usual_files.contains(&file.name) || !is_dropped);
        if !is_kept {
            log::debug!("{}: the suite's rules leave out {}", program.entry.name, file.name);
        }
        is_kept
    };
    let provided = rules.provided.iter().map(|file| file.clone().in_role(FileRole::Supplied));
    let support = frameworks::of(rules).into_iter().flat_map(|framework| framework.support_files());
    let support = support.map(|&(name, text)| ProgramFile {
        name: name.into(),
        content: Blob::Embedded(text.as_bytes()),
        role: FileRole::Generated,
    });
    let mut files = program.files().filter(is_kept).cloned().chain(provided).chain(support);
    let emptied = || ProgramFile { content: Blob::Embedded(b""), ..program.entry.clone() };
    let entry = files.next().unwrap_or_else(emptied);
    Program { entry, companions: files.collect(), fallback: None, ..program.clone() }
}

fn disturbs_tests(file: &ProgramFile, rules: &SubmissionRules) -> bool {
    let text = if file.role == FileRole::Source { text_of(&file.content) } else { None };
    let source = OwnSource { name: &file.name, text: text.as_deref().unwrap_or_default() };
    is_in_test_folder(&file.name)
        || match frameworks::of(rules) {
            Some(framework) => framework.is_disturbed_by(&source),
            // A command may be any framework, and may be started by a build tool.
            None => {
                is_test_name(&file.name)
                    || is_build_file(&file.name)
                    || frameworks::ALL.iter().any(|one| one.is_disturbed_by(&source))
            }
        }
}

/// The program without the files that it is to write, which may be left from its author's own run.
pub fn without_outputs(program: &Program, rules: &SubmissionRules) -> Program {
    program.clone().with(&|program| {
        program.companions.retain(|file| {
            !rules.outputs.contains(&file.name) || rules.required.contains(&file.name)
        });
    })
}

fn is_allowed(language: &Language, rules: &SubmissionRules) -> bool {
    rules.languages.is_empty() || rules.languages.contains(&language.id)
}

/// The allowed language that takes the same files, as PyPy does CPython's, or else this one.
pub fn allowed_twin<'l>(
    language: &'l Language,
    rules: &SubmissionRules,
    languages: &'l Languages,
) -> &'l Language {
    let is_twin =
        |other: &&Language| other.extensions == language.extensions && is_allowed(other, rules);
    [language].into_iter().chain(languages.iter()).find(is_twin).unwrap_or(language)
}

fn is_build_product(file: &NamedFile) -> bool {
    file.content.start(8).is_ok_and(|start| is_compiled(&start))
        || path::split(&file.name).1 == "CMakeCache.txt"
}

/// Sorts the file that a report names first: a source that the suite asks for.
fn rank(name: &str, rules: &SubmissionRules, languages: &Languages) -> (bool, usize, bool, bool) {
    let position = rules.usual_files.iter().position(|usual| usual == name);
    let is_test = is_test_name(name) || is_in_test_folder(name);
    let is_source = languages.for_name(name).is_some();
    (!is_source, position.unwrap_or(usize::MAX), is_test, !is_main_name(path::split(name).1))
}

/// That of the first source in an allowed language, or else of the first source.
fn main_language<'l>(
    files: &[NamedFile],
    rules: &SubmissionRules,
    languages: &'l Languages,
) -> Option<&'l Language> {
    let known = files.iter().filter_map(|file| languages.for_name(&file.name));
    let mut known = known.map(|language| allowed_twin(language, rules, languages));
    let allowed = known.clone().find(|language| is_allowed(language, rules));
    allowed.or_else(|| known.next()).or_else(|| languages.of_form(ProgramForm::Executable))
}

fn is_source_of(language: &Language, files: &[NamedFile]) -> bool {
    files.iter().any(|file| language.is_source(&file.name))
}

fn role_of(name: &str, languages: &Languages) -> FileRole {
    let is_code = is_build_file(name) || languages.iter().any(|language| language.owns(name));
    if is_code { FileRole::Source } else { FileRole::Data }
}

/// The source in which the language's own build starts: one that can start, and that the suite
/// names if it can. `files` are ranked.
fn entry_of<'f>(
    files: &'f [NamedFile],
    language: &Language,
    rules: &SubmissionRules,
) -> Option<&'f str> {
    let is_driven = rules.provided.iter().any(|file| language.is_source(&file.name));
    let sources = files.iter().filter(|file| language.is_source(&file.name));
    let unfitness = |file: &&NamedFile| {
        let outline = language.outline(&file.name, &text_of(&file.content).unwrap_or_default());
        let is_required = rules.required.contains(&file.name);
        let is_named = rules.program_names.iter().any(|name| name == stem(&file.name));
        let cannot_start = !outline.entry_point.is_runnable();
        // A script needs no sign of starting, and a driver starts any source.
        let must_start = language.compiles_every_source() && !is_driven;
        (must_start && cannot_start, !is_required, cannot_start, !is_named)
    };
    sources.min_by_key(unfitness).map(|file| file.name.as_str())
}

fn missing_files(files: &[NamedFile], rules: &SubmissionRules) -> Option<String> {
    let is_missing = |name: &&String| files.iter().all(|file| file.name != **name);
    let missing: Vec<String> = rules.required.iter().filter(is_missing).cloned().collect();
    let present: Vec<String> = files.iter().map(|file| text::printable_line(&file.name)).collect();
    let what = if missing.len() == 1 { "a required file is" } else { "required files are" };
    (!missing.is_empty()).then(|| {
        format!(
            "{what} missing: {}; this was handed in: {}",
            missing.join(", "),
            text::listed(&present)
        )
    })
}
