//! A package's programs: its checker, interactor, validators and generators, and their resources.

use super::test_files::{PathPattern, validator_args};
use super::xml::Element;
use crate::language::stem;
use crate::model::{
    Case, Checker, CheckerProgram, Convention, Probe, ProbeKind, Program, Result, Suite, Tool,
    Validator,
};
use crate::suite::formats::package;
use crate::suite::programs::Programs;
use crate::suite::settings::Settings;
use crate::suite::solutions::note_unrun;
use crate::text::path::split;

/// Those that bear on judging or on `verify`, and are read.
const KNOWN_ASSETS: [&str; 5] = ["checker", "interactor", "validator", "validators", "solutions"];

pub struct Assets<'a> {
    problem: Element<'a>,
    pub programs: Programs<'a>,
    /// The files that any program may include or import.
    libraries: Vec<&'a str>,
}

impl<'a> Assets<'a> {
    pub fn new(problem: Element<'a>, programs: Programs<'a>) -> Self {
        let is_library = |path: &&str| {
            let language = programs.languages.for_name(path);
            language.is_none_or(|language| !language.compiles_every_source())
        };
        let resources = problem.all("files/resources/file").into_iter();
        let paths = resources.filter_map(|file| file.attribute("path"));
        let libraries = paths.chain(["files/testlib.h", "testlib.h"]).filter(is_library).collect();
        Self { problem, programs, libraries }
    }

    /// The program in the element's `source`, or else in its `copy`.
    pub fn program(&self, element: Element) -> Result<Program> {
        let source = element.require("source")?;
        let (path, copy) = (source.required_attribute("path")?, element.find("copy"));
        let paths = [Some(path), copy.and_then(|copy| copy.attribute("path"))];
        let found = paths.into_iter().flatten().find(|path| self.programs.tree.get(path).is_some());
        self.programs.read_listed(found.unwrap_or(path), &self.libraries, source.attribute("type"))
    }

    pub fn interactor(&self) -> Option<Element<'a>> {
        self.problem.find("assets/interactor")
    }

    pub fn generator(&self, name: &str) -> Option<Result<Program>> {
        let is_called = |executable: &Element| {
            let path = executable.find("source").and_then(|source| source.attribute("path"));
            path.map(|path| split(path).1).is_some_and(|file| file == name || stem(file) == name)
        };
        let executables = self.problem.all("files/executables/executable");
        executables.into_iter().find(is_called).map(|executable| self.program(executable))
    }

    pub fn read(&self, suite: &mut Suite, settings: &Settings) -> Result<()> {
        let assets = self.problem.all("assets").into_iter().flat_map(Element::children);
        for other in assets.filter(|asset| !KNOWN_ASSETS.contains(&asset.name())) {
            suite.doubt(
                other.error(format!("<{}> is not supported, and is not used", other.name())),
            );
        }
        if settings.keys.checker.is_none() {
            self.read_checker(suite)?;
        } else if let Some(interactor) = self.interactor().filter(|_| !settings.has_interactor()) {
            suite.doubt(interactor.error(
                "the interactor is not used, because suite.toml has a [checker] without one",
            ));
        }
        self.read_validators(suite)?;
        self.read_solutions_resources(suite)
    }

    fn read_checker(&self, suite: &mut Suite) -> Result<()> {
        let element = self.problem.require("assets/checker")?;
        if let Some(kind) = element.attribute("type").filter(|&kind| kind != "testlib") {
            return Err(element.error(format!("a checker of the type `{kind}` is not supported")));
        }
        let mut checker = CheckerProgram::new(self.program(element)?, Convention::Testlib);
        match self.interactor() {
            Some(interactor) => {
                let own = std::mem::replace(&mut checker.program, self.program(interactor)?);
                (checker.interactive, checker.result_checker) = (true, Some(own));
            }
            None => self.read_probes(element, suite)?,
        }
        suite.checker = Checker::Program(Box::new(checker));
        Ok(())
    }

    fn read_validators(&self, suite: &mut Suite) -> Result<()> {
        let elements = ["assets/validators/validator", "assets/validator"];
        for element in elements.into_iter().flat_map(|path| self.problem.all(path)) {
            let path = element.require("source")?.required_attribute("path")?;
            match self.program(element) {
                Ok(program) => {
                    suite.validators.push(Validator::new(split(path).1, Tool::Program(program)));
                    self.read_probes(element, suite)?;
                }
                Err(error) => note_unrun(suite, path, &error.cause),
            }
        }
        Ok(())
    }

    /// The tests of a validator or a checker.
    fn read_probes(&self, tool: Element, suite: &mut Suite) -> Result<()> {
        let Some(testset) = tool.find("testset") else { return Ok(()) };
        for (index, test) in testset.all("tests/test").into_iter().enumerate() {
            let path = |pattern| PathPattern::read(testset, pattern).map(|found| found.path(index));
            let file =
                |pattern| Some(self.programs.tree.get(&path(pattern).ok()?)?.content.clone());
            let (name, output) = (path("input-path-pattern")?, file("output-path-pattern"));
            let kind = match test.attribute("verdict") {
                Some("valid") => Some(ProbeKind::ValidInput),
                Some("invalid") => Some(ProbeKind::InvalidInput),
                Some("ok") => output.map(ProbeKind::ValidOutput),
                Some("wrong-answer" | "presentation-error") => output.map(ProbeKind::InvalidOutput),
                _ => {
                    note_unrun(suite, &name, "the verdict that it expects is not supported");
                    continue;
                }
            };
            let Some((input, kind)) = file("input-path-pattern").zip(kind) else {
                note_unrun(suite, &name, "its files are missing");
                continue;
            };
            let mut case = Case::new(name, input, file("answer-path-pattern"));
            case.validator_args = [(String::new(), validator_args(test))].into();
            suite.probes.push(Probe { case, kind });
        }
        Ok(())
    }

    /// Graders and their headers, which are built with every solution.
    fn read_solutions_resources(&self, suite: &mut Suite) -> Result<()> {
        let mut paths = Vec::new();
        for file in self.problem.all("files/resources/file") {
            let has =
                |path, name| file.all(path).iter().any(|one| one.attribute("name") == Some(name));
            if !has("assets/asset", "solution") {
                continue;
            }
            let path = file.required_attribute("path")?;
            if self.programs.tree.get(path).is_none() {
                return Err(self.programs.tree.error(path, "is missing"));
            } else if !self.programs.languages.iter().any(|language| language.owns(path)) {
                suite.doubt(file.error(format!(
                    "`{path}` is in no known language, so solutions do not get it"
                )));
            }
            paths.push(path);
        }
        package::build_with(suite, self.programs, &paths);
        Ok(())
    }
}
