use std::sync::Arc;

use super::blob::Blob;
use super::units::ByteSize;

/// The most that one source file may hold.
pub const MAX_SOURCE: ByteSize = ByteSize::mib(8);

/// Something to build and run: a submission, a checker, a generator.
#[derive(Clone, Debug)]
pub struct Program {
    /// An id from `language::Languages`.
    pub language: String,
    /// The file with the entry point.
    pub entry: ProgramFile,
    /// Headers, classes, modules and data that travel with it.
    pub companions: Vec<ProgramFile>,
    /// The same program of fewer files, to be built if this one does not build.
    pub fallback: Option<Box<Program>>,
    /// Why it is not what its suite asks for, and so is not built.
    pub refusal: Option<String>,
    /// Only a repository's program has them.
    pub surroundings: Option<Arc<RepositorySurroundings>>,
    pub dialect: Dialect,
}

/// Whose compilers a program was written for.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    /// The grader's own.
    #[default]
    Usual,
    /// Those of contest systems, which each language knows.
    Contest,
    /// The same, with the macro by which programs know that they run on CMS.
    Cms,
    /// The one that a package names, such as `cpp.g++17`.
    Stated(String),
}

/// What a program takes from its repository, beside files.
#[derive(Debug, Default)]
pub struct RepositorySurroundings {
    /// The files from which the rest was worked out.
    pub manifests: Vec<Blob>,
    /// The edition of its language that a manifest states.
    pub dialect: Option<String>,
    /// Variables for its build.
    pub env: Vec<(String, String)>,
    pub crates: Option<CrateProject>,
    /// Imports of its author's own files that are not there, which no library would cure.
    pub lost_imports: Vec<String>,
}

/// A Cargo project whose root package depends on just the crates that a program uses.
#[derive(Debug)]
pub struct CrateProject {
    pub files: Vec<NamedFile>,
    /// Of those crates.
    pub names: Vec<String>,
    /// Of the packages that are the repository's own.
    pub local_names: Vec<String>,
    pub git_urls: Vec<String>,
}

impl CrateProject {
    /// The folder of the root package.
    pub const ROOT: &str = "root";
    /// The folder that stands for the repository's top.
    pub const REPOSITORY: &str = "repository";
}

#[derive(Clone, Debug)]
pub struct ProgramFile {
    /// Relative to the program's own folder, with `/` separators and no `..`.
    pub name: String,
    pub content: Blob,
    pub role: FileRole,
}

/// Where a file of a program comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileRole {
    /// Its author wrote it, and reports show it.
    Source,
    /// It lies beside the sources, and reports leave it out.
    Data,
    /// The suite adds it to every submission, and it may be secret.
    Supplied,
    /// The grader wrote it.
    Generated,
}

#[derive(Clone, Debug)]
pub struct NamedFile {
    /// Relative to some folder, with `/` separators and no `..`.
    pub name: String,
    pub content: Blob,
}

impl NamedFile {
    pub fn in_role(self, role: FileRole) -> ProgramFile {
        ProgramFile { name: self.name, content: self.content, role }
    }
}

impl Program {
    pub fn of_one_file(language: &str, file: NamedFile) -> Self {
        let entry = file.in_role(FileRole::Source);
        Self {
            language: language.into(),
            entry,
            companions: Vec::new(),
            fallback: None,
            refusal: None,
            surroundings: None,
            dialect: Dialect::Usual,
        }
    }

    /// The program with `change` made to it and to its fallback.
    pub fn with(mut self, change: &impl Fn(&mut Self)) -> Self {
        change(&mut self);
        self.fallback = self.fallback.map(|fallback| Box::new(fallback.with(change)));
        self
    }

    /// The entry file first.
    pub fn files(&self) -> impl Iterator<Item = &ProgramFile> {
        std::iter::once(&self.entry).chain(&self.companions)
    }
}
