//! Turns what `suite.toml` names into a checker, a reference, a validator and generators.

use toml::Spanned;

use super::described;
use super::programs::Programs;
use super::settings::{Settings, bare_name, builtin_id, path_of};
use super::tool_keys::{CheckerTable, arguments};
use crate::model::{
    Checker, CheckerProgram, Error, Generator, GeneratorKind, Program, Result, SubmissionRules,
    Suite, Tool, Validator,
};
use crate::text;

pub fn apply(suite: &mut Suite, settings: &Settings, programs: Programs) -> Result<()> {
    let reader = ToolReader { settings, programs };
    let keys = &settings.keys;
    if let Some(table) = keys.checker.as_ref().map(Spanned::get_ref) {
        suite.checker = reader.checker(table)?;
        let args = table.args.as_ref().map(|args| arguments(args.get_ref())).unwrap_or_default();
        for case in suite.cases.iter_mut().chain(suite.probes.iter_mut().map(|p| &mut p.case)) {
            // A case that suite.toml describes keeps what it says there.
            case.comparison = case.comparison.filter(|_| case.recording.stem.is_some());
            case.checker_args.clone_from(&args);
        }
    }
    let rules = suite.submission.as_deref();
    if let Some(name) = &keys.reference {
        suite.reference = Some(reader.reference(name, rules)?);
    }
    let builtin = suite.reference.clone().filter(|tool| matches!(tool, Tool::Builtin(_)));
    if let Some(name) = keys.validator.as_ref().or(builtin.as_ref().and(keys.reference.as_ref())) {
        let tool = reader.tool(name)?;
        suite.validators.push(Validator::new(name.to_string(), tool));
    }
    let mut names = std::collections::BTreeSet::new();
    for table in &keys.generate {
        let (name, count) =
            (bare_name(&table.name).into(), table.count.as_ref().map(|n| *n.get_ref()));
        let first_case = format!(
            "{name}{}",
            if table.count.is_some() || table.edges.is_some() { "-" } else { "" }
        );
        let description =
            table.is_described().then(|| described::for_table(settings, table, &first_case));
        let args = arguments(&table.args);
        let kind = match (&table.program, description.transpose()?.flatten(), &builtin) {
            (Some(name), ..) => GeneratorKind::Tool(reader.tool(name)?, args),
            (_, Some(description), _) if table.edges.as_ref().is_some_and(|on| *on.get_ref()) => {
                GeneratorKind::Edges(description)
            }
            (_, Some(description), _) => GeneratorKind::Random(description),
            (.., Some(builtin)) => GeneratorKind::Tool(builtin.clone(), args),
            _ => {
                let error = settings.error(&table.name, "this table needs a `program`");
                return Err(error.with_remedy("or describe the `input`, and leave out `args`"));
            }
        };
        let generator = Generator { name, kind, count, case: None, output_file: None };
        if let Some(name) = generator.case_names().find(|name| !names.insert(name.clone())) {
            return Err(settings.error(&table.name, format!("`{name}` is generated twice")));
        }
        suite.generators.push(generator);
    }
    Ok(())
}

struct ToolReader<'a> {
    settings: &'a Settings,
    programs: Programs<'a>,
}

impl ToolReader<'_> {
    fn tool(&self, name: &Spanned<String>) -> Result<Tool> {
        match builtin_id(name) {
            Some(id) => Ok(Tool::Builtin(id.into())),
            None => self.program(name).map(Tool::Program),
        }
    }

    /// Where a suite says what is handed in, its reference is read as a submission is.
    fn reference(&self, name: &Spanned<String>, rules: Option<&SubmissionRules>) -> Result<Tool> {
        let Some(rules) =
            rules.filter(|rules| rules.takes_projects() && builtin_id(name).is_none())
        else {
            return self.tool(name);
        };
        // It may be in another language than is asked for, unless the suite's own build takes it.
        let required = if rules.has_own_build() { rules.required.clone() } else { Vec::new() };
        let rules = SubmissionRules { required, ..rules.clone() };
        self.read(name, |path| self.programs.read_project(path, &rules)).map(Tool::Program)
    }

    fn program(&self, name: &Spanned<String>) -> Result<Program> {
        self.read(name, |path| self.programs.read_tool(path))
    }

    fn read(
        &self,
        name: &Spanned<String>,
        read: impl Fn(&str) -> Result<Program>,
    ) -> Result<Program> {
        let tree = self.programs.tree;
        let path = &path_of(name);
        if path.is_empty() || (tree.get(path).is_none() && tree.under(path).is_empty()) {
            let files = tree.files().iter().map(|file| file.name.as_str());
            let error = self.settings.error(name, format!("the suite has no file `{name}`"));
            return Err(Error { remedy: text::did_you_mean(path, files), ..error });
        }
        let located = |error: Error| Error {
            remedy: error.remedy,
            ..self.settings.error(name, format!("cannot use `{name}`: {}", error.cause))
        };
        read(path).map_err(located)
    }

    fn checker(&self, table: &CheckerTable) -> Result<Checker> {
        if let (Some(name), Some(convention)) = (&table.program, table.kind().convention()) {
            let result_checker =
                table.interactor.as_ref().map(|_| self.program(name)).transpose()?;
            let program = self.program(table.interactor.as_ref().unwrap_or(name))?;
            return Ok(Checker::Program(Box::new(CheckerProgram {
                interactive: table.is_interactive(),
                result_checker,
                max_passes: table.passes.as_ref().map_or(1, |passes| *passes.get_ref()),
                ..CheckerProgram::new(program, convention)
            })));
        }
        Ok(Checker::Compare(table.comparison()))
    }
}
