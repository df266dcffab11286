//! One language: its commands and names, and the conventions of its source.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use super::arrangement::{ArrangedFile, FileArrangement, STAND_IN_STEM};
use super::conventions::{Conventions, NoConventions};
use super::libraries::{Libraries, NoLibraries};
use super::names::{extension_of, stem};
use super::outline::Outline;
use super::slips::{self, Slip};
use crate::model::{ByteSize, Dialect};
use crate::text::path;

/// It fits the cache that a core has to itself.
pub(super) const LITTLE_DATA: ByteSize = ByteSize(512 << 10);

/// Longer names leave no room for what tools add to them.
const LONGEST_NAME: usize = 200;

/// In commands, `{tool}` is the real path of the tool; docs/reference/configuration.md lists the other fields.
#[derive(Clone, Debug)]
pub struct Language {
    pub id: String,
    pub form: ProgramForm,
    /// What ICPC packages call it, beside its id.
    pub package_codes: &'static [&'static str],
    /// Of files that can be an entry point, in lower case. The first is the usual one.
    pub extensions: Vec<String>,
    /// Of files that ask for this language, where another has the same `extensions`.
    pub own_extensions: &'static [&'static str],
    /// Of files that can only travel with a program, such as headers.
    pub headers: Vec<String>,
    /// Names to try on PATH, or paths.
    pub tools: Vec<String>,
    /// Arguments that make the tool, which may be a shim, print where it really is.
    pub locate: Vec<String>,
    pub version: Vec<String>,
    /// Further files and folders that the toolchain reads.
    pub paths: Vec<String>,
    /// Folders in which the tool looks for what programs import.
    pub include: Vec<String>,
    /// Where relative `paths` and `include` start.
    pub settings_folder: PathBuf,
    /// The files under those of them that lie in that folder, which a commit can change.
    pub local_files: Arc<[PathBuf]>,
    pub env: Vec<(String, String)>,
    pub compile: Vec<String>,
    /// Whether `compile` is the user's, which is run as it stands.
    pub has_own_compile: bool,
    pub run: Vec<String>,
    /// A crash with one of these at the end of standard error ran out of memory.
    pub out_of_memory: Vec<String>,
    /// What to install when the tool is missing.
    pub install: String,
    /// A program that prints `hello`, for `grader doctor`.
    pub hello: String,
    /// The names of files that describe a build of its own, which a class does not get.
    pub project_files: &'static [&'static str],
    /// The id of a faster runtime for the same sources, which contest systems use.
    pub faster_twin: Option<&'static str>,
    /// Roughly how long a small program takes to build, so that slow builds can go first.
    pub typical_build_ms: u32,
    /// With no more data than this, what runs beside a program cannot slow it threefold.
    pub little_data: ByteSize,
    /// What the compiler may use on a second try, alone, after running out of memory.
    pub build_memory_alone: Option<ByteSize>,
    pub conventions: &'static dyn Conventions,
    pub libraries: &'static dyn Libraries,
}

/// What a program in a language consists of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProgramForm {
    Source,
    /// One file that runs as it is: an ELF file, or a script with a `#!` line.
    Executable,
    /// A folder with its own `build` or `run` script.
    Scripted,
    /// A folder that a suite's shell lines build and start, with every file as it was named.
    Project,
}

impl Language {
    /// A language with no files and no commands yet.
    pub(super) fn blank(id: &str) -> Self {
        Self {
            id: id.into(),
            form: ProgramForm::Source,
            package_codes: &[],
            extensions: Vec::new(),
            own_extensions: &[],
            headers: Vec::new(),
            tools: Vec::new(),
            locate: Vec::new(),
            version: Vec::new(),
            paths: Vec::new(),
            include: Vec::new(),
            settings_folder: PathBuf::new(),
            local_files: Arc::default(),
            env: Vec::new(),
            compile: Vec::new(),
            has_own_compile: false,
            run: Vec::new(),
            out_of_memory: Vec::new(),
            install: String::new(),
            hello: String::new(),
            project_files: &[],
            faster_twin: None,
            typical_build_ms: 0,
            little_data: LITTLE_DATA,
            build_memory_alone: None,
            conventions: &NoConventions,
            libraries: &NoLibraries,
        }
    }

    /// A language whose tool knows `--version` and leaves a binary.
    pub(super) fn with_tool(id: &str, extensions: &str, tools: &str, install: &str) -> Self {
        Self {
            extensions: words(extensions),
            tools: words(tools),
            version: words("--version"),
            run: words("{dir}/{binary}"),
            install: install.into(),
            ..Self::blank(id)
        }
    }

    /// The language for a project that a suite's shell lines build.
    pub fn of_projects(&self) -> Self {
        let (compile, run, hello) = Default::default();
        Self { form: ProgramForm::Project, compile, run, hello, ..self.clone() }
    }

    /// The language with a suite's flags in its build.
    pub fn with_flags(&self, flags: &[String]) -> Self {
        let mut language = self.clone();
        if !flags.is_empty() && !self.compile.is_empty() {
            self.conventions.add_flags(&mut language.compile, flags);
        }
        language
    }

    /// The real paths of `include`, but for one that holds the settings, and so the suites too.
    pub fn include_folders(&self) -> impl Iterator<Item = PathBuf> {
        let folders = self.include.iter().map(|folder| self.settings_folder.join(folder));
        let real = folders.filter_map(|folder| folder.canonicalize().ok());
        real.filter(|folder| !self.settings_folder.starts_with(folder))
    }

    /// Whether a run starts the one file that the build made.
    pub fn runs_its_binary(&self) -> bool {
        self.run == ["{dir}/{binary}"]
    }

    /// That of a program which a package says is for `compiler`, or why it cannot be built.
    pub fn dialect_for(&self, compiler: &str) -> Result<Dialect, &'static str> {
        match self.conventions.objection_to_compiler(compiler) {
            Some(objection) => Err(objection),
            None if self.faster_twin.is_some_and(|id| compiler.contains(id)) => {
                Ok(Dialect::Contest)
            }
            None => Ok(Dialect::Stated(compiler.into())),
        }
    }

    /// Its id, then its other names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.id.as_str()).chain(self.package_codes.iter().copied())
    }

    pub fn is_source(&self, name: &str) -> bool {
        extension_of(name).is_some_and(|extension| {
            self.extensions.contains(&extension) || self.own_extensions.contains(&&*extension)
        })
    }

    pub fn is_header(&self, name: &str) -> bool {
        extension_of(name).is_some_and(|extension| self.headers.contains(&extension))
    }

    /// Whether a file with this name can be part of a program in this language.
    pub fn owns(&self, name: &str) -> bool {
        self.is_source(name) || self.is_header(name)
    }

    /// Whether a build reads sources that the entry file does not name, so that one can break it.
    pub fn compiles_every_source(&self) -> bool {
        self.compile.iter().any(|word| word == "{sources}")
    }

    /// Whether a build leaves an executable file, which its author may hand in too.
    pub fn makes_binaries(&self) -> bool {
        self.compile.iter().any(|word| word.contains("{binary}"))
    }

    /// The settings that can change a verdict, as text. They are the same on every machine.
    pub fn judging_settings(&self) -> String {
        let Self {
            id,
            extensions,
            headers,
            tools,
            env,
            compile,
            run,
            out_of_memory,
            // These follow from the id.
            form: _,
            package_codes: _,
            own_extensions: _,
            project_files: _,
            faster_twin: _,
            typical_build_ms: _,
            little_data: _,
            build_memory_alone: _,
            conventions: _,
            libraries: _,
            // This follows from `compile`.
            has_own_compile: _,
            // These find the toolchain on one machine, or speak to its user.
            locate: _,
            version: _,
            paths: _,
            include: _,
            settings_folder: _,
            local_files: _,
            install: _,
            hello: _,
        } = self;
        format!("{:?}", (id, extensions, headers, tools, env, compile, run, out_of_memory))
    }

    pub fn outline(&self, name: &str, source: &str) -> Outline {
        let has_bare_returns = source.contains('\r') && !source.contains('\n');
        let source =
            if has_bare_returns { Cow::from(source.replace('\r', "\n")) } else { source.into() };
        self.conventions.outline(path::split(name).1, &source).tidied()
    }

    /// The small mistakes that could be made in a source. None if they are not known for this language.
    pub fn slips(&self, source: &str) -> Option<Vec<Slip>> {
        Some(slips::find(source, &self.conventions.vocabulary(), self.conventions.slip_rules()?))
    }

    /// Lays out files, given as names and texts with the entry file first, for the toolchain.
    ///
    /// Each keeps its own name unless a tool would stumble over it.
    pub fn arrange<'a>(
        &self,
        files: impl Iterator<Item = (String, Option<&'a str>)>,
    ) -> FileArrangement<'a> {
        let arranged = files.enumerate().map(|(index, (name, text))| ArrangedFile {
            is_compiled: index == 0 || self.is_source(&name),
            name,
            text,
        });
        let mut arrangement = FileArrangement::new(arranged.collect());
        match self.form {
            ProgramForm::Project => return arrangement,
            ProgramForm::Scripted => {}
            ProgramForm::Source | ProgramForm::Executable => self.name_entry(&mut arrangement),
        }
        self.conventions.arrange(&mut arrangement);
        arrangement
    }

    fn name_entry(&self, arrangement: &mut FileArrangement) {
        let name = path::split(&arrangement.files[0].name).1.to_owned();
        let own = extension_of(&name).filter(|extension| self.extensions.contains(extension));
        let (stem, extension) = match (&own, self.extensions.first()) {
            (Some(own), _) => (name.rsplit_once('.').map_or("", |split| split.0), Some(own)),
            (None, Some(usual)) => (stem(&name), Some(usual)),
            (None, None) => (name.as_str(), None),
        };
        let stem = if self.accepts_stem(stem) { stem } else { STAND_IN_STEM };
        let ending = extension.map(|extension| format!(".{extension}")).unwrap_or_default();
        arrangement.rename(0, &format!("{stem}{ending}"));
    }

    fn accepts_stem(&self, stem: &str) -> bool {
        // Commands from grader.toml may spell out the stand-in name, as Kotlin's `SolutionKt` does.
        let mut words = self.compile.iter().chain(&self.run);
        let is_spelled_out = words.any(|word| word.to_lowercase().contains(STAND_IN_STEM));
        let must_be_identifier = !self.compile.is_empty() && !self.conventions.takes_any_name();
        let is_identifier = stem.starts_with(|c: char| c.is_ascii_alphabetic())
            && stem.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        !is_spelled_out
            && (is_identifier || !must_be_identifier)
            && stem.len() <= LONGEST_NAME
            && stem.starts_with(|c: char| c.is_alphanumeric() || c == '_')
            && !stem.contains(|c: char| c.is_control() || c == '\\')
    }
}

pub(super) fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}

pub(super) fn list(items: &[&str]) -> Vec<String> {
    items.iter().map(|&item| item.into()).collect()
}

pub(super) fn variables(text: &str) -> Vec<(String, String)> {
    let pairs = text.split_whitespace().filter_map(|pair| pair.split_once('='));
    pairs.map(|(name, value)| (name.into(), value.into())).collect()
}
