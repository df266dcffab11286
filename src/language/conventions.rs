//! What only code can say about a language: how its source is read, named and started.

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use super::arrangement::FileArrangement;
use super::failure::{FailedBuild, FailedRun};
use super::lexer::{C_LIKE, Syntax, mentions};
use super::outline::{EntryPoint, Outline};
use super::shebang::Shebang;
use super::slips::SlipRules;
use super::warm_up::WarmUp;

/// How the files of a program find each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linking {
    /// A file names the files that it uses.
    Imports,
    /// A linker joins files from any folder, of which one may have an entry point.
    Symbols,
    /// The files of one folder share their names, and one of them may have an entry point.
    Folder,
    /// A file names types, each is declared once, and any of them may have an entry point.
    Types,
}

impl Linking {
    /// Whether a file takes part in a program without any other naming it.
    pub fn joins_every_file(self) -> bool {
        matches!(self, Self::Symbols | Self::Folder)
    }
}

/// How a language's source is split into words, and which of those are its own.
pub struct Vocabulary {
    pub syntax: Syntax,
    /// With spaces between them.
    pub keywords: &'static str,
}

/// What a tool says of itself.
pub struct Installation {
    /// Its real file, and its folders with `{home}` first.
    pub paths: Vec<PathBuf>,
    pub version: String,
}

/// A language's habits. The defaults suit one that `grader.toml` adds.
pub trait Conventions: Debug + Send + Sync {
    fn outline(&self, _name: &str, source: &str) -> Outline {
        let is_reading = |word: &str| {
            let word = word.to_lowercase();
            ["read", "stdin", "input", "scan", "get", "cat", "awk"]
                .iter()
                .any(|w| word.starts_with(w))
        };
        let reads_input = mentions(source, is_reading);
        Outline { entry_point: EntryPoint::Unknown, reads_input, ..Outline::default() }
    }

    fn vocabulary(&self) -> Vocabulary {
        let syntax = Syntax {
            line_comment: "#",
            has_block_comments: false,
            has_apostrophe_strings: true,
            ..C_LIKE
        };
        let keywords = "if then else elif elsif unless fi for while until do done end case in return \
                        break continue and or not true false";
        Vocabulary { syntax, keywords }
    }

    /// None if `grader mutate` does not know the language.
    fn slip_rules(&self) -> Option<&'static SlipRules> {
        None
    }

    /// Whether a text that came without a source's name is plainly a program in this language.
    fn is_plainly_program(&self, _text: &str) -> bool {
        false
    }

    /// Whether web pages, such as generated documentation, come with files in this language.
    fn runs_in_pages(&self) -> bool {
        false
    }

    fn linking(&self) -> Linking {
        Linking::Imports
    }

    /// Whether a file at this path would stand in for a part of the standard library.
    fn hides_library(&self, _path: &str) -> bool {
        false
    }

    /// The text of a file that stands for the file at `path`, where an import expects that.
    fn forwarding_to(&self, _path: &str) -> Option<String> {
        None
    }

    /// `source` with its entry point renamed, where a program cannot have two.
    fn without_entry_point(&self, _source: &str) -> Option<String> {
        None
    }

    /// False if the compiler may make a module's name of a file's, and so refuse `2240`.
    fn takes_any_name(&self) -> bool {
        true
    }

    /// Renames and adds files as the toolchain needs, and says how the program starts.
    fn arrange(&self, _arrangement: &mut FileArrangement) {}

    /// Adds a suite's flags to a compile command.
    fn add_flags(&self, compile: &mut Vec<String>, flags: &[String]) {
        insert_before_sources(compile, flags);
    }

    /// Whether a supplied file with this name is among `{libraries}`.
    fn is_library(&self, _name: &str) -> bool {
        false
    }

    /// The command that compiles `{sources}` apart, each to an object file of its own name.
    fn object_command(&self, _compile: &[String]) -> Option<Vec<String>> {
        None
    }

    /// Reads what the tool printed when it was asked where it is, or says why it is of no use.
    ///
    /// A path is a line of its own, except that a JVM, which runs many languages, lists properties.
    fn read_location(&self, said: &str) -> Result<Installation, &'static str> {
        let home = said.lines().find_map(|line| line.trim().strip_prefix("java.home = "));
        // Up to Java 8 that is the `jre` inside a JDK, and the compiler's classes lie beside it.
        let is_jdk = |folder: &&str| Path::new(folder).join("lib/tools.jar").is_file();
        let home = home.map(|home| home.strip_suffix("/jre").filter(is_jdk).unwrap_or(home));
        let is_version = |line: &&str| line.contains(" version \"") || line.contains("(build");
        let version = said.lines().filter(is_version).collect::<Vec<_>>().join("\n");
        let paths = home.unwrap_or(said).lines().map(PathBuf::from).collect();
        Ok(Installation { paths, version })
    }

    /// Why a script that asks for this interpreter cannot be run.
    fn objection_to(&self, _shebang: &Shebang) -> Option<&'static str> {
        None
    }

    /// The same for a compiler as a package names it.
    fn objection_to_compiler(&self, _name: &str) -> Option<&'static str> {
        None
    }

    /// The built-in compile command as contest systems have it, and then in the other editions to
    /// try. `compiler` is a package's name for the one that the program was written for, or empty.
    fn contest_commands(&self, compile: &[String], _compiler: &str) -> Vec<Vec<String>> {
        vec![compile.to_vec()]
    }

    /// The dialect that the source is in, if that is not the one which the tool takes.
    fn other_dialect(&self, _source: &str) -> Option<&'static str> {
        None
    }

    /// Whether a program that wrote this to standard error died for want of a library.
    fn tells_of_missing_library(&self, _errors: &str) -> bool {
        false
    }

    /// Whether source in the language with this id is mostly valid in this one too.
    fn builds_source_of(&self, _id: &str) -> bool {
        false
    }

    /// Advice for a program that did not compile.
    fn build_hint(&self, _build: &FailedBuild) -> Option<String> {
        None
    }

    /// Advice for a run that failed.
    fn run_hint(&self, _run: &FailedRun) -> Option<String> {
        None
    }

    /// What would speed up a build of these sources by the tool that prints this version.
    fn warm_up(&self, _version: &str, _sources: &[&str]) -> Option<&'static WarmUp> {
        None
    }
}

pub(super) fn insert_before_sources(compile: &mut Vec<String>, flags: &[String]) {
    let sources = compile.iter().position(|word| word == "{sources}" || word == "{entry}");
    let at = sources.unwrap_or(compile.len());
    compile.splice(at..at, flags.iter().cloned());
}

/// Those of a language that `grader.toml` adds.
#[derive(Debug)]
pub struct NoConventions;

impl Conventions for NoConventions {
    fn takes_any_name(&self) -> bool {
        false
    }
}
