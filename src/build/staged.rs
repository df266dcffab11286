//! Turns files as they were handed in into files that a toolchain accepts.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::command::{as_argument, resolved};
use super::toolchain::{Toolchain, is_tool};
use crate::cache::{Key, KeyBuilder};
use crate::language::frameworks::{self, Framework, OwnSource};
use crate::language::{
    Language, LibraryFailure, ProgramForm, Shebang, WarmUp, is_build_file, structure_digest,
    with_macro_of_cms,
};
use crate::model::{
    Blob, ByteSize, Dialect, Error, FileRole, MAX_SOURCE, NamedFile, Program, ProgramFile,
    RepositorySurroundings, Result, SourceText, Stamp, SubmissionRules,
};
use crate::suite::rules_settings;
use crate::text::{self, path};

const MAX_PROGRAM: ByteSize = ByteSize::mib(256);
/// How much of a program's source a report carries.
const REPORTED_BYTES: usize = 32 << 10;

/// A program that is ready to build.
pub struct Staged {
    pub toolchain: Arc<Toolchain>,
    /// Equal for programs that behave the same.
    pub key: Key,
    /// What is built if this does not build.
    pub fallback: Option<Arc<Staged>>,
    /// The same program for a faster runtime, which is tried first.
    pub(super) faster: Option<Arc<Staged>>,
    /// What each run finds in its working folder: the data that a package supplies.
    pub working_files: Vec<NamedFile>,
    dialect: Dialect,
    /// Those of its suite, if that says what is handed in.
    pub rules: Option<Arc<SubmissionRules>>,
    /// Those of a repository's program, unless its suite says how it is built.
    pub(super) surroundings: Option<Arc<RepositorySurroundings>>,
    /// Equal for programs whose crates are built alike.
    pub(super) crates_key: Option<Key>,
    /// Of the files of those crates, from before that key was taken.
    crate_stamps: Vec<(PathBuf, Stamp)>,
    /// A program that builds in the same way unless the machine is at fault.
    pub(super) control: Option<Arc<Staged>>,
    /// The shell line that builds a project.
    pub(super) build_line: Option<String>,
    /// Stands for all beside the files and the toolchain that a build depends on.
    pub(super) environment: Key,
    /// Of the entry file, on disk if it is there.
    pub(super) path: PathBuf,
    /// The entry file first.
    pub(super) files: Vec<StagedFile>,
    /// The file that a run starts in.
    pub(super) start: String,
    pub(super) main_class: String,
    /// The start of a script's command.
    pub(super) interpreter: Vec<String>,
    /// Why it cannot be built, when no compiler is needed to tell.
    pub(super) refusal: Option<String>,
    /// Why it cannot start even if it compiles.
    pub(super) start_failure: Option<&'static str>,
}

pub(super) struct StagedFile {
    pub name: String,
    pub content: Blob,
    pub given_name: String,
    pub role: FileRole,
    /// As its author wrote it, in UTF-8. None for a file that is not text, which stays where it is.
    pub text: Option<Arc<str>>,
    pub is_compiled: bool,
    stamp: Option<Stamp>,
}

impl Staged {
    /// Reads and lays out a program. `environment` stands for all beside the files and the toolchain that a build depends on.
    pub(super) fn new(
        program: &Program,
        toolchain: Arc<Toolchain>,
        rules: Option<&Arc<SubmissionRules>>,
        environment: impl Fn(&[String]) -> Result<Key> + Copy,
    ) -> Result<Self> {
        let fallback = match &program.fallback {
            Some(smaller) => {
                Some(Arc::new(Self::new(smaller, toolchain.clone(), rules, environment)?))
            }
            None => None,
        };
        let language = &toolchain.language;
        let (mut files, refusal) = read_files(program, language)?;
        let refusal = program.refusal.clone().or(refusal);
        if language.form != ProgramForm::Project && program.entry.role == FileRole::Supplied {
            disable_own_entry_points(&mut files, language);
        }
        let texts: Vec<_> = files.iter().map(|file| file.text.clone()).collect();
        let named =
            files.iter().zip(&texts).map(|(file, text)| (file.name.clone(), text.as_deref()));
        let arrangement = language.arrange(named);
        for (file, arranged) in files.iter_mut().zip(arrangement.files) {
            (file.name, file.is_compiled) = (arranged.name, arranged.is_compiled);
        }
        let mut start = files[0].name.clone();
        if let Some((name, text)) = arrangement.launcher {
            files.retain(|file| file.name != name);
            start.clone_from(&name);
            let launcher =
                ProgramFile { name, content: Blob::memory(text), role: FileRole::Generated };
            files.push(StagedFile::new(&launcher, false)?);
        }
        let interpreter = match &files[0].text {
            Some(script) if language.form == ProgramForm::Executable => interpreter_of(script)?,
            _ => Vec::new(),
        };

        let environment = environment(&interpreter)?;
        let build_line = rules.and_then(|rules| build_line(&files, rules));
        let mut key = KeyBuilder::new("program");
        key.key(&toolchain.identity).key(&environment);
        key.text(&rules.map(|rules| rules_settings(rules)).unwrap_or_default());
        key.text(refusal.as_deref().unwrap_or_default());
        key.text(&format!("{:?}", (&program.dialect, language.has_own_compile)));
        for file in &files {
            key.text(&file.name).text(&file.given_name).key(&Key::of_blob(&file.content)?);
        }
        if let Some(fallback) = &fallback {
            key.key(&fallback.key);
        }
        let surroundings = program.surroundings.clone().filter(|_| rules.is_none());
        let (mut crates_key, mut crate_stamps) = (None, Vec::new());
        if let Some(RepositorySurroundings { dialect, env, crates, lost_imports, manifests: _ }) =
            surroundings.as_deref()
        {
            key.text(&format!("{:?}", (dialect, env, lost_imports)));
            if let Some(project) = crates {
                let mut own = KeyBuilder::new("crates");
                own.key(&toolchain.identity).key(&environment);
                for file in &project.files {
                    crate_stamps
                        .extend(file.content.path().map(|path| (path.into(), Stamp::of(path))));
                    own.text(&file.name).key(&Key::of_blob(&file.content)?);
                }
                key.key(crates_key.insert(own.finish()));
            }
        }
        let (main_class, start_failure) = (arrangement.main_class, arrangement.start_failure);
        let key = key.finish();
        let path = program.entry.content.path().unwrap_or(program.entry.name.as_ref()).into();
        let is_working_file = |file: &&StagedFile| {
            program.dialect != Dialect::Usual
                && file.role == FileRole::Supplied
                && !language.owns(&file.name)
        };
        let folder = format!("{}/", path::folder_of(&files[0].name));
        let working_files = files.iter().filter(is_working_file).map(|file| NamedFile {
            name: file.name.strip_prefix(&folder).unwrap_or(&file.name).into(),
            content: file.content.clone(),
        });
        Ok(Self {
            working_files: working_files.collect(),
            toolchain,
            key,
            fallback,
            faster: None,
            dialect: program.dialect.clone(),
            rules: rules.cloned(),
            surroundings,
            crates_key,
            crate_stamps,
            control: None,
            build_line,
            environment,
            path,
            files,
            start,
            main_class,
            interpreter,
            refusal,
            start_failure,
        })
    }

    /// Has each case tried with `faster` first.
    pub fn prefer(&mut self, faster: Arc<Self>) {
        self.key = KeyBuilder::new("two runtimes").key(&self.key).key(&faster.key).finish();
        if let (Some(own), Some(other)) =
            (self.fallback.as_mut().and_then(Arc::get_mut), &faster.fallback)
        {
            own.prefer(other.clone());
        }
        self.faster = Some(faster);
    }

    pub fn language(&self) -> &Language {
        &self.toolchain.language
    }

    pub(super) fn needs_build(&self) -> bool {
        self.build_line.is_some() || !self.language().compile.is_empty()
    }

    /// Whether each run is in a copy of its built folder.
    pub fn runs_in_project(&self) -> bool {
        self.rules.as_ref().is_some_and(|rules| rules.runs_in_project)
    }

    pub(super) fn framework(&self) -> Option<&'static dyn Framework> {
        frameworks::of(self.rules.as_ref()?)
    }

    /// The entry file's name, as its author gave it.
    pub fn entry_name(&self) -> &str {
        &self.files[0].given_name
    }

    /// What its author wrote, the entry file first.
    fn own_texts(&self) -> impl Iterator<Item = (&str, &str)> {
        let own = self.files.iter().filter(|file| file.role == FileRole::Source);
        own.filter_map(|file| Some((file.given_name.as_str(), file.text.as_deref()?)))
    }

    /// The text of the first file that its author wrote.
    pub fn main_source(&self) -> &str {
        self.own_texts().next().map_or("", |(_, text)| text)
    }

    /// All that its author wrote, as one text.
    pub fn whole_source(&self) -> String {
        self.own_texts().flat_map(|(_, text)| [text, "\n"]).collect()
    }

    /// The source as a report shows it.
    pub fn sources(&self) -> Vec<SourceText> {
        let mut room = REPORTED_BYTES;
        let excerpt = |(name, source): (&str, &str)| {
            let content = text::head_excerpt(source.as_bytes(), source.len() as u64, room);
            room = room.saturating_sub(source.len());
            SourceText { name: name.into(), content }
        };
        self.own_texts().map(excerpt).collect()
    }

    /// Equal for programs that differ only in names, comments and spacing. None for a short one.
    pub fn structure_digest(&self) -> Option<String> {
        let supplied = self.files.iter().filter(|file| file.role == FileRole::Supplied);
        let supplied: Vec<&str> = supplied.filter_map(|file| file.text.as_deref()).collect();
        structure_digest(self.language(), &Vec::from_iter(self.own_texts()), &supplied)
    }

    /// The sources of `program`, from which this was staged, that its suite's rules left out.
    pub fn left_out_of(&self, program: &Program) -> Vec<String> {
        let kept: HashSet<&str> = self.files.iter().map(|file| &*file.given_name).collect();
        let own = program
            .files()
            .filter(|file| file.role == FileRole::Source && !kept.contains(&*file.name));
        own.map(|file| file.name.clone()).collect()
    }

    /// The names of the files that its fallback does without.
    pub fn beyond_fallback(&self) -> Vec<String> {
        let Some(fallback) = &self.fallback else { return Vec::new() };
        // The two may name their files from different folders.
        let identity =
            |file: &StagedFile| (path::split(&file.given_name).1.to_owned(), file.text.clone());
        let kept: HashSet<_> = fallback.files.iter().map(identity).collect();
        let others = self
            .files
            .iter()
            .filter(|file| file.role != FileRole::Generated && !kept.contains(&identity(file)));
        others.map(|file| file.given_name.clone()).collect()
    }

    /// `message` with each file under the name that its author gave it.
    pub fn with_given_names(&self, message: &str) -> String {
        const LONGEST_SHOWN: usize = 255;
        let is_renamed = |file: &&StagedFile| {
            file.name != file.given_name
                && file.name.contains('.')
                && file.given_name.len() <= LONGEST_SHOWN
        };
        let renamed: Vec<&StagedFile> = self.files.iter().filter(is_renamed).collect();
        // In one pass, since a given name may hold other files' names many times over.
        let (mut shown, mut rest) = (String::new(), message);
        while let Some(next) = rest.chars().next() {
            let named = renamed.iter().filter(|file| rest.starts_with(&file.name));
            if let Some(file) = named.max_by_key(|file| file.name.len()) {
                shown += &text::printable_line(&file.given_name);
                rest = &rest[file.name.len()..];
            } else {
                shown.push(next);
                rest = &rest[next.len_utf8()..];
            }
        }
        shown
    }

    /// Whether the files that were left on disk are still as they were when `key` was taken.
    pub fn is_unchanged(&self) -> bool {
        self.files.iter().all(|file| file.stamp == file.content.path().map(Stamp::of))
            && self.crate_stamps.iter().all(|(path, stamp)| *stamp == Stamp::of(path))
    }

    /// The compile commands to try, of which there is at least one.
    pub fn commands(&self) -> Vec<Vec<String>> {
        let Language { compile, conventions, libraries, has_own_compile, .. } = self.language();
        match (&self.dialect, &self.surroundings) {
            _ if *has_own_compile => vec![compile.clone()],
            (Dialect::Contest, _) => conventions.contest_commands(compile, ""),
            (Dialect::Cms, _) => conventions.contest_commands(&with_macro_of_cms(compile), ""),
            (Dialect::Stated(compiler), _) => conventions.contest_commands(compile, compiler),
            (Dialect::Usual, Some(around)) => {
                libraries.commands(compile, around.dialect.as_deref())
            }
            (Dialect::Usual, None) => vec![compile.clone()],
        }
    }

    /// In a repository, the error for a library that the compiler's words show to be absent.
    pub(super) fn absent_from_build(&self, said: &str) -> Option<Error> {
        let lost_imports = &self.surroundings.as_ref()?.lost_imports;
        let failure = LibraryFailure { said, source: &self.whole_source(), lost_imports };
        self.language().libraries.absent_from_build(&failure)
    }

    /// The same for the standard error of a run that crashed.
    pub fn absent_from_run(&self, said: &str) -> Option<Error> {
        let lost_imports = &self.surroundings.as_ref()?.lost_imports;
        let failure = LibraryFailure { said, source: &self.whole_source(), lost_imports };
        self.language().libraries.absent_from_run(&failure)
    }

    /// What would speed up its build.
    pub fn warm_up(&self) -> Option<&'static WarmUp> {
        let Toolchain { language, version, .. } = &*self.toolchain;
        if let Some(framework) = self.framework() {
            return framework.warm_up().filter(|_| framework.language() == language.id);
        }
        // Its flags are the tool's, and would confuse a wrapper.
        language.compile.first().filter(|first| *first == "{tool}")?;
        // A repository's headers come after the entry file's first line, which is all that matters.
        let files =
            self.files.iter().filter(|file| file.is_compiled || self.surroundings.is_none());
        let texts: Vec<&str> = files.map(|file| file.text.as_deref().unwrap_or("")).collect();
        language.conventions.warm_up(version, &texts)
    }

    /// A compile command with these as its `{sources}`.
    pub(super) fn filled_compile(&self, template: &[String], sources: Vec<String>) -> Vec<String> {
        let (entry, libraries) = (as_argument(&self.files[0].name), self.libraries("."));
        let values = [
            ("entry", &*entry),
            ("main_class", &*self.main_class),
            ("dir", "."),
            ("libraries", &libraries),
        ];
        let mut argv = Vec::new();
        for word in self.toolchain.command(template, &values) {
            if word == "{sources}" {
                argv.extend_from_slice(&sources);
            } else {
                argv.push(word);
            }
        }
        resolved(argv)
    }

    /// The command that starts it from `folder`. `limits` are the values of the other placeholders.
    pub(super) fn run_command(&self, folder: &str, limits: &[(&str, &str)]) -> Vec<String> {
        let libraries = self.libraries(folder);
        let values = [
            ("dir", folder),
            ("entry", &self.start),
            ("main_class", &self.main_class),
            ("libraries", &libraries),
        ];
        let command = self.toolchain.command(&self.language().run, &[&values, limits].concat());
        resolved([self.interpreter.clone(), command].concat())
    }

    /// The value of `{libraries}`.
    fn libraries(&self, folder: &str) -> String {
        let supplied = self.files.iter().filter(|file| file.role == FileRole::Supplied);
        let libraries = supplied.filter(|file| self.language().conventions.is_library(&file.name));
        libraries.map(|file| format!(":{folder}/{}", file.name)).collect()
    }
}

impl StagedFile {
    fn new(file: &ProgramFile, is_text: bool) -> Result<Self> {
        let text: Option<Arc<str>> =
            if is_text { Some(clean_source(&file.content.read()?).into()) } else { None };
        let content = text.clone().map_or(file.content.clone(), |text| Blob::Memory(text.into()));
        Ok(Self {
            // The runner would fill in this one placeholder wherever it stood.
            name: file.name.replace("{scratch}", "_scratch_"),
            given_name: file.name.clone(),
            role: file.role,
            stamp: content.path().map(Stamp::of),
            is_compiled: false,
            content,
            text,
        })
    }
}

/// The suite's own build, then its framework's.
fn build_line(files: &[StagedFile], rules: &SubmissionRules) -> Option<String> {
    let own = files.iter().filter(|file| file.role == FileRole::Source);
    let own =
        own.filter_map(|file| Some(OwnSource { name: &file.name, text: file.text.as_deref()? }));
    let testing = frameworks::of(rules)
        .and_then(|framework| framework.build(rules, &own.collect::<Vec<_>>()));
    match (rules.build.as_ref().filter(|line| !line.trim().is_empty()), testing) {
        (Some(first), Some(second)) => Some(format!("({first}\n) || exit\n{second}")),
        (first, second) => first.cloned().or(second),
    }
}

/// The files as far as they are within the limits, and what to say if one is not.
fn read_files(program: &Program, language: &Language) -> Result<(Vec<StagedFile>, Option<String>)> {
    let (mut files, mut total) = (Vec::new(), 0);
    for file in program.files() {
        let is_source = file.role == FileRole::Source && language.form != ProgramForm::Executable;
        let is_text =
            is_source || language.owns(&file.name) || is_build_file(&file.name) || is_script(file)?;
        let size = file.content.size()?;
        total += size;
        if (is_text && size > MAX_SOURCE.0) || total > MAX_PROGRAM.0 {
            let refusal = format!(
                "{}: too large: a source file may be {MAX_SOURCE}, and a whole program {MAX_PROGRAM}",
                text::printable_line(&file.name)
            );
            let empty = ProgramFile { content: Blob::memory([]), ..file.clone() };
            files.push(StagedFile::new(&empty, false)?);
            return Ok((files, Some(refusal)));
        }
        files.push(StagedFile::new(file, is_text)?);
    }
    Ok((files, None))
}

/// Makes room for a supplied driver's entry point.
fn disable_own_entry_points(files: &mut [StagedFile], language: &Language) {
    for file in files.iter_mut().filter(|file| file.role == FileRole::Source) {
        let source = file.text.as_deref().unwrap_or_default();
        if let Some(changed) = language.conventions.without_entry_point(source) {
            file.content = Blob::memory(changed);
        }
    }
}

fn is_script(file: &ProgramFile) -> Result<bool> {
    Ok(Shebang::parse(&file.content.start(200)?).is_some())
}

fn clean_source(bytes: &[u8]) -> String {
    let mut source = text::decode(bytes).replace("\r\n", "\n");
    // A script's declaration of its encoding would no longer be true.
    if std::str::from_utf8(bytes).is_err() || bytes.starts_with("\u{feff}".as_bytes()) {
        let opening: usize = source
            .split_inclusive('\n')
            .take(2)
            .take_while(|line| line.starts_with('#'))
            .map(str::len)
            .sum();
        let undeclared =
            source[..opening].replace("coding:", "coding was").replace("coding=", "coding was ");
        source.replace_range(..opening, &undeclared);
    }
    source
}

/// Only the system's own commands: a `#!` line must not be a way to have any other file granted.
fn interpreter_of(script: &str) -> Result<Vec<String>> {
    let Some(shebang) = Shebang::parse(script.as_bytes()) else { return Ok(Vec::new()) };
    let mut candidates =
        ["/usr/bin", "/bin"].iter().map(|folder| PathBuf::from(folder).join(shebang.name()));
    let found = candidates.find(|path| is_tool(path)).ok_or_else(|| {
        Error::judge(format!("the interpreter `{}` is not in /usr/bin", shebang.name()))
            .with_remedy("install it, or add it as a language in grader.toml")
    })?;
    Ok([found.to_string_lossy().into()].into_iter().chain(shebang.args).collect())
}
