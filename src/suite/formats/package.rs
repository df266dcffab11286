//! What the readers of contest systems' packages share: cases, programs and files that a manifest lists.

use crate::model::{
    Blob, ByteSize, Case, Checker, Comparison, Expectation, Generator, GeneratorKind,
    LabelledSolution, NamedFile, Program, Result, Suite, TokenRules, Tool,
};
use crate::program;
use crate::suite::coursework::rules_of;
use crate::suite::lock_file::LockFile;
use crate::suite::programs::Programs;
use crate::suite::solutions::note_unrun;
use crate::suite::tree::Tree;
use crate::text::path::split;

/// Far above any real package. It stops a count that was mistyped.
pub const MOST_CASES: usize = 100_000;

/// How CMS and sinol compare where a task has no checker.
pub const WORDS_ON_LINES: Checker = Checker::Compare(Comparison::Tokens(TokenRules {
    exact_lines: true,
    ignore_case: false,
    exact_spacing: false,
    absolute_tolerance: None,
    relative_tolerance: None,
    exact_integers: false,
}));

pub fn mebibytes(count: f64) -> ByteSize {
    ByteSize((count * f64::from(1 << 20)) as u64)
}

/// How a package makes an input.
pub struct InputRecipe {
    pub kind: GeneratorKind,
    pub output_file: Option<String>,
}

/// Finds the cases that a manifest lists, and declares those that `gen` is to make.
pub struct CaseFinder<'a> {
    tree: &'a Tree,
    generated: LockFile,
}

impl<'a> CaseFinder<'a> {
    pub fn new(tree: &'a Tree) -> Result<Self> {
        let generated = tree.folder().map(LockFile::read).transpose()?.unwrap_or_default();
        Ok(Self { tree, generated })
    }

    /// The case with its files at `paths`, of which either may be missing yet.
    pub fn case(&self, name: String, paths: [String; 2]) -> Case {
        let [input, answer] =
            paths.each_ref().map(|path| Some(self.tree.get(path)?.content.clone()));
        let mut case = Case::new(name, input.unwrap_or(Blob::Embedded(b"")), answer);
        case.recording.paths = Some(paths);
        case
    }

    /// The case, if its input is there. `recipe` is asked only for an input that is missing or that
    /// `gen` wrote: one that came with the package was made by other compilers, and stays as it is.
    pub fn declare(
        &self,
        suite: &mut Suite,
        case: Case,
        recipe: impl FnOnce() -> Result<Option<InputRecipe>>,
    ) -> Result<Option<Case>> {
        let input = case.recording.paths.as_ref().map_or("", |[input, _]| input);
        let exists = self.tree.get(input).is_some();
        if exists && !self.generated.0.contains_key(&case.name) {
            return Ok(Some(case));
        }
        match recipe() {
            Ok(Some(InputRecipe { kind, output_file })) => {
                let (name, case) = (case.name.clone(), Some(case.clone()));
                suite.generators.push(Generator { name, kind, count: None, case, output_file });
            }
            _ if exists => {}
            Ok(None) => {
                let error = self.tree.error(input, "the package lists this input, but lacks it");
                return Err(
                    error.with_remedy("get the whole package, or make its data with its own tools")
                );
            }
            Err(error) => {
                let cause = format!("this input is missing, and cannot be made: {error}");
                return Err(self
                    .tree
                    .error(input, cause)
                    .with_remedy("make the data with the package's own tools"));
            }
        }
        Ok(exists.then_some(case))
    }
}

/// Has programs read and write these files, where a name is not empty and `suite.toml` gives none.
pub fn name_files(suite: &mut Suite, input: &str, output: &str) -> Result<(), String> {
    for name in [input, output] {
        if name.contains(['/', '\\', '\0']) || matches!(name, "." | "..") {
            return Err(format!(
                "`{name}` is not the name of a file in a program's working folder"
            ));
        }
    }
    if !input.is_empty() {
        rules_of(suite).input_file.get_or_insert(input.into());
    }
    if !output.is_empty() {
        rules_of(suite).output_file.get_or_insert(output.into());
    }
    Ok(())
}

/// Builds every program with those of the files at `paths` that are in its language. Where some
/// are sources, a language without one cannot solve the problem, and is not allowed.
pub fn build_with(suite: &mut Suite, programs: Programs, paths: &[&str]) {
    let mut driven = Vec::new();
    for language in programs.languages.iter() {
        let own = paths
            .iter()
            .filter(|path| language.owns(path))
            .filter_map(|path| programs.tree.get(path));
        let beside = |file: &NamedFile| NamedFile {
            name: split(&file.name).1.into(),
            content: file.content.clone(),
        };
        let files: Vec<NamedFile> = own.map(beside).collect();
        if files.iter().any(|file| language.is_source(&file.name)) {
            driven.push(language.id.clone());
        }
        if !files.is_empty() {
            suite.included.insert(language.id.clone(), files);
        }
    }
    if !driven.is_empty() && rules_of(suite).languages.is_empty() {
        rules_of(suite).languages = driven;
    }
}

/// Adds one of the package's own solutions, or notes why it cannot be checked. The first that
/// `is_model` makes the answers.
pub fn add_solution(
    suite: &mut Suite,
    path: &str,
    program: Result<Program>,
    expectations: Vec<Expectation>,
    is_model: bool,
) {
    let program = match (program, &suite.submission) {
        (Ok(program), Some(rules)) => program::with_wanted_name(program, rules),
        (Ok(program), None) => program,
        (Err(error), _) => return note_unrun(suite, path, &error.cause),
    };
    if is_model && suite.reference.is_none() {
        suite.reference = Some(Tool::Program(program.clone()));
    }
    let name = path.into();
    suite.solutions.push(LabelledSolution { name, program, expectations, timed_cases: Vec::new() });
}
