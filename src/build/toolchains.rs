//! Finds each toolchain once, and joins those that a suite's shell lines need.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::toolchain::{Toolchain, is_tool};
use crate::exec::Memo;
use crate::language::frameworks::{self, Framework};
use crate::language::{KnownTool, Language, Languages, compiler_flags};
use crate::model::{CommandDialect, Error, Result, SubmissionRules};
use crate::runner::{Sandbox, interrupt};

/// Make each tool stop at what it finds and say so briefly, within an ordinary memory limit.
const FINDING_OPTIONS: [(&str, &str); 3] = [
    ("ASAN_OPTIONS", "print_legend=0:quarantine_size_mb=32"),
    ("UBSAN_OPTIONS", "halt_on_error=1:print_stacktrace=1"),
    ("VALGRIND_OPTS", "--vgdb=no -q --leak-check=full"),
];

pub struct Toolchains {
    languages: Languages,
    sandbox: Arc<Sandbox>,
    found: Memo<String, Result<Arc<Toolchain>>>,
}

impl Toolchains {
    pub fn new(languages: Languages, sandbox: Arc<Sandbox>) -> Self {
        Self { languages, sandbox, found: Memo::default() }
    }

    pub fn of_language(&self, id: &str) -> Result<Arc<Toolchain>> {
        self.found.get(id.into(), || self.resolve(self.languages.require(id)?))
    }

    /// The toolchain that can run a framework's tests.
    pub fn of_framework(
        &self,
        framework: &dyn Framework,
        rules: &SubmissionRules,
    ) -> Result<Arc<Toolchain>> {
        if !framework.is_present(rules) {
            let error = Error::judge(format!("`{}` is not installed", framework.id()));
            return Err(error.with_remedy(format!("install {}", framework.package())));
        }
        self.found.get(format!("framework {}", framework.id()), || {
            let mut language = self.languages.require(framework.language())?.clone();
            framework.adapt_language(&mut language);
            self.resolve(&language)
        })
    }

    /// The toolchain of a program in `language` under these rules. `others` are the languages of
    /// its other files.
    pub fn for_suite(
        &self,
        language: &Language,
        others: &BTreeSet<&str>,
        rules: &SubmissionRules,
    ) -> Result<Arc<Toolchain>> {
        let framework =
            frameworks::of(rules).or_else(|| frameworks::started_by(&rules.needed_tools));
        let of_language = |id: &str| match framework {
            Some(framework) if framework.language() == id => self.of_framework(framework, rules),
            _ => self.of_language(id),
        };
        let own = of_language(&language.id)?;
        let (mut joined, mut variables) = (Vec::new(), Vec::new());
        if let Some(framework) = framework {
            let toolchain = of_language(framework.language())?;
            for (name, path) in [("GRADER_TOOL", &toolchain.tool), ("GRADER_HOME", &toolchain.home)]
            {
                variables.push((name.into(), path.to_string_lossy().into()));
            }
            for (name, flags) in compiler_flags(&toolchain.version) {
                variables.push((format!("GRADER_{}", name.to_uppercase()), flags.join(" ")));
            }
            joined.push(toolchain);
        }
        if rules.runs_in_project {
            joined.extend(others.iter().flat_map(|id| of_language(id)));
        }
        for command in &rules.named_tools {
            match self.of_command(command, of_language) {
                Ok(toolchains) => joined.extend(toolchains),
                Err(error) if rules.needed_tools.contains(command) => return Err(error),
                Err(_) => {}
            }
        }
        variables.extend(match rules.dialect {
            CommandDialect::Own => {
                FINDING_OPTIONS.map(|(name, value)| (name.into(), value.into())).to_vec()
            }
            _ => vec![("VALGRIND_OPTS".into(), "--vgdb=no".into())],
        });
        let language = if rules.has_own_build() {
            own.language.of_projects()
        } else {
            own.language.with_flags(rules.flags_for(&language.id))
        };
        Ok(Arc::new(own.joined(language, &joined, variables)))
    }

    /// One of the `KnownTool`s.
    pub fn of_tool(&self, command: &str) -> Result<Arc<Toolchain>> {
        let mut toolchains = self.of_command(command, |id| self.of_language(id))?;
        toolchains.pop().ok_or_else(|| Error::input(format!("unknown tool `{command}`")))
    }

    /// What a shell needs to start `command`, which may come with a language's toolchain.
    fn of_command(
        &self,
        command: &str,
        of_language: impl Fn(&str) -> Result<Arc<Toolchain>>,
    ) -> Result<Vec<Arc<Toolchain>>> {
        let language = KnownTool::named(command)
            .and_then(|tool| tool.language)
            .map(of_language)
            .transpose()?;
        let folders = language.iter().filter_map(|toolchain| toolchain.own_folder());
        let folders = folders.chain(["/usr/bin", "/bin"].map(Path::new));
        let near = folders.map(|folder| folder.join(command)).find(|path| is_tool(path));
        let near = near.map(|path| path.to_string_lossy().into_owned());
        if near.is_some() && KnownTool::named(command).is_none() {
            return Ok(Vec::new());
        }
        let tool = self.found.get(format!("command {command} {near:?}"), || {
            let mut tool = KnownTool::as_language(command);
            tool.tools.splice(..0, near);
            self.resolve(&tool)
        })?;
        Ok(language.into_iter().chain([tool]).collect())
    }

    fn resolve(&self, language: &Language) -> Result<Arc<Toolchain>> {
        let toolchain = Toolchain::resolve(language);
        // Ctrl-C ends the tool that is being asked, which then seems broken.
        if toolchain.is_err() && interrupt::is_requested() {
            return Err(Error::interrupted());
        }
        let toolchain = toolchain?;
        for folder in &toolchain.build_grants {
            self.sandbox.check_grant(folder)?;
        }
        log::debug!("{}: the tool is {:?}", language.id, toolchain.tool);
        Ok(Arc::new(toolchain))
    }
}
