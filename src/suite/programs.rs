//! Finds the files of a suite's own programs.

use super::tree::Tree;
use crate::language::Languages;
use crate::model::{Dialect, Error, NamedFile, Program, Result, SubmissionRules};
use crate::program::{self, StatedProgram};
use crate::text::path::split;

#[derive(Clone, Copy)]
pub struct Programs<'a> {
    pub tree: &'a Tree,
    pub languages: &'a Languages,
}

impl Programs<'_> {
    /// A solution: a file alone, or what a folder holds.
    pub fn read(self, name: &str, stated: StatedProgram) -> Result<Program> {
        let program = match self.file(name) {
            Some(file) => program::of_file(file, Vec::new(), stated, self.languages),
            None => program::of_folder(self.tree.contents(name), stated, self.languages),
        };
        program.map_err(|error| self.placed(error, name))
    }

    /// A checker, validator, generator or reference. It may bring `build` and `run` scripts, and a
    /// single file may use the headers and modules that lie beside it or at the suite's top.
    pub fn read_tool(self, name: &str) -> Result<Program> {
        let Some(file) = self.file(name) else {
            let scripted = program::of_scripted_folder(&self.tree.contents(name), self.languages);
            return scripted.map_or_else(|| self.read(name, StatedProgram::default()), Ok);
        };
        let around = [split(name).0, ""].map(|folder| self.tree.children(folder));
        let neighbours = around.iter().flatten().filter_map(|name| self.file(name)).collect();
        program::of_file(file, neighbours, StatedProgram::default(), self.languages)
            .map_err(|error| self.placed(error, name))
    }

    /// As `read_tool`, for one that was written for a contest system's compilers.
    pub fn read_contest_tool(self, name: &str) -> Result<Program> {
        Ok(self.read_tool(name)?.with(&|one| one.dialect = Dialect::Contest))
    }

    /// A package's program of one file, which may use the `neighbours` that its system lays beside
    /// it. `compiler` is the package's name for what builds it.
    pub fn read_listed(
        self,
        name: &str,
        neighbours: &[&str],
        compiler: Option<&str>,
    ) -> Result<Program> {
        let file = self.file(name).ok_or_else(|| self.tree.error(name, "the file is missing"))?;
        let neighbours = neighbours.iter().filter_map(|name| self.file(name)).collect();
        let program = program::of_file(file, neighbours, StatedProgram::default(), self.languages)
            .map_err(|error| self.placed(error, name))?;
        let dialect = match (compiler, self.languages.get(&program.language)) {
            (Some(compiler), Some(language)) => {
                language.dialect_for(compiler).map_err(|cause| self.tree.error(name, cause))?
            }
            _ => Dialect::Contest,
        };
        Ok(program.with(&|one| one.dialect = dialect.clone()))
    }

    /// A solution to a suite that says what is handed in. A lone file gets the name that is wanted.
    pub fn read_project(self, name: &str, rules: &SubmissionRules) -> Result<Program> {
        let files = match self.file(name) {
            Some(file) => {
                vec![NamedFile { name: program::wanted_name(&file.name, rules).into(), ..file }]
            }
            None => self.tree.contents(name),
        };
        program::of_project(files, &[], rules, self.languages)
            .ok_or_else(|| self.tree.error(name, "it holds no source"))
    }

    /// The file at `name`, without its folder.
    fn file(self, name: &str) -> Option<NamedFile> {
        let content = self.tree.get(name)?.content.clone();
        Some(NamedFile { name: split(name).1.into(), content })
    }

    fn placed(self, error: Error, name: &str) -> Error {
        if error.file.is_some() {
            return error;
        }
        Error { remedy: error.remedy, ..self.tree.error(name, error.cause) }
    }
}
