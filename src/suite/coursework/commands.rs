//! Reads a suite's shell lines, scripts and Makefiles for the programs and tools that they start.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use crate::language::{KnownTool, Shebang, is_among, is_build_file, is_makefile};
use crate::model::{CaseAction, MemoryTool, NamedFile, SetupStep, SubmissionRules, Suite};
use crate::text::{self, shell};

const MOST_SCRIPT_BYTES: u64 = 64 << 10;

pub struct SuiteCommands {
    /// The suite's own lines.
    lines: Vec<String>,
    /// Their commands' first words.
    commands: Vec<String>,
    /// The names of the suite's files that are put in a project.
    file_names: HashSet<String>,
    /// The text of those that are scripts or build files, and what they start.
    scripts: Vec<String>,
    commands_of_scripts: Vec<String>,
}

impl SuiteCommands {
    pub fn of(suite: &Suite, rules: &SubmissionRules) -> Self {
        let steps = distinct_steps(suite);
        let mut lines: Vec<String> = rules.run.iter().chain(&rules.build).cloned().collect();
        lines.extend(suite.test_groups.iter().map(|group| group.command.clone()));
        lines.extend(steps.iter().map(|step| step.command.clone()));
        for case in &suite.cases {
            if let CaseAction::Command { line, prelude } = &case.action {
                lines.push(format!("{prelude}{line}"));
            }
        }
        let commands = lines.iter().flat_map(|line| shell::commands(line)).collect();
        let (file_names, scripts, commands_of_scripts) = Default::default();
        let mut found = Self { lines, commands, file_names, scripts, commands_of_scripts };
        let of_cases = suite.cases.iter().flat_map(|case| &case.files);
        let mut seen = HashSet::new();
        for file in
            rules.provided.iter().chain(steps.iter().flat_map(|step| &step.files)).chain(of_cases)
        {
            if seen.insert((&file.name, file.content.path())) {
                found.add_file(file);
            }
        }
        found
    }

    fn add_file(&mut self, file: &NamedFile) {
        let start = |count| file.content.start(count).unwrap_or_default();
        self.file_names.insert(file.name.clone());
        let interpreter = Shebang::parse(&start(200)).map(|line| line.name().to_owned());
        let is_shell =
            interpreter.as_deref().map_or(file.name.ends_with(".sh"), |name| name.ends_with("sh"));
        self.commands_of_scripts.extend(interpreter);
        if !is_shell && !is_build_file(&file.name) {
            return;
        }
        let script = text::decode(&start(MOST_SCRIPT_BYTES)).into_owned();
        if is_shell {
            self.commands_of_scripts.extend(shell::commands(&script));
        } else if is_makefile(&file.name) {
            self.commands_of_scripts
                .extend(script.lines().filter_map(shell_part).flat_map(shell::commands));
        }
        self.scripts.push(script);
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// The stated ones, and the known ones that a line starts, as a command or as a module.
    pub fn needed_tools(&self, rules: &SubmissionRules) -> Vec<String> {
        let after_option = self.lines.iter().flat_map(|line| line.split(" -m ").skip(1));
        let modules = after_option.filter_map(|rest| rest.split_whitespace().next());
        let started = self.commands.iter().map(String::as_str).chain(modules);
        let known = started.filter(|name| KnownTool::named(name).is_some()).map(String::from);
        Vec::from_iter(known.chain(rules.needed_tools.clone()).collect::<BTreeSet<_>>())
    }

    pub fn named_tools(&self, rules: &SubmissionRules) -> Vec<String> {
        let all =
            self.commands.iter().chain(&self.commands_of_scripts).filter(|name| may_be_tool(name));
        Vec::from_iter(all.cloned().chain(self.needed_tools(rules)).collect::<BTreeSet<_>>())
    }

    /// Each `./NAME` that a line starts and the suite does not bring, before the stated names.
    pub fn program_names(&self, rules: &SubmissionRules) -> Vec<String> {
        let started = self.commands.iter().filter_map(|command| command.strip_prefix("./"));
        let own = started
            .filter(|name| !name.contains(['/', '.', '$']) && !self.file_names.contains(*name));
        let mut seen = HashSet::new();
        let names = own.map(String::from).chain(rules.program_names.clone());
        names.filter(|name| seen.insert(name.clone())).collect()
    }

    pub fn named_folders(&self) -> Vec<String> {
        let mut folders = BTreeSet::new();
        for words in self.lines.iter().flat_map(|line| shell::simple_commands(line)) {
            for (at, word) in words.iter().enumerate() {
                let path = word.trim_start_matches("./");
                let is_entered = at > 0 && ["cd", "-C"].contains(&&*words[at - 1]);
                let first = path.split_once('/').map(|(first, _)| first);
                folders.extend(first.or(is_entered.then_some(path)).map(String::from));
            }
        }
        folders.into_iter().filter(|name| !name.is_empty()).collect()
    }

    pub fn memory_tools(&self, rules: &SubmissionRules) -> Vec<MemoryTool> {
        let texts = || rules.flags.values().flatten().chain(&self.lines).chain(&self.scripts);
        let lists = texts().flat_map(|text| text.split("-fsanitize=").skip(1));
        let lists: Vec<&str> = lists.filter_map(|rest| rest.split_whitespace().next()).collect();
        let uses = [
            (
                MemoryTool::AddressSanitizer,
                lists.iter().any(|list| list.contains("address") || list.contains("leak")),
            ),
            (MemoryTool::OtherSanitizer, !lists.is_empty()),
            (MemoryTool::Valgrind, self.named_tools(rules).iter().any(|tool| tool == "valgrind")),
        ];
        uses.into_iter().filter(|&(_, is_used)| is_used).map(|(tool, _)| tool).collect()
    }
}

/// The needed tools of a finished suite that no line of it shows.
pub fn stated_tools(suite: &Suite, rules: &SubmissionRules) -> Vec<String> {
    let shown = SuiteCommands::of(suite, rules).needed_tools(&SubmissionRules::default());
    rules.needed_tools.iter().filter(|tool| !shown.contains(tool)).cloned().collect()
}

fn distinct_steps(suite: &Suite) -> Vec<&Arc<SetupStep>> {
    let (mut steps, mut seen) = (Vec::new(), HashSet::new());
    let of_tests = suite.test_groups.iter().map(|group| &group.setup);
    for last in suite.cases.iter().flat_map(|case| &case.setup).chain(of_tests) {
        let chain = std::iter::successors(Some(last), |step| step.previous.as_ref());
        steps.extend(chain.take_while(|step| seen.insert(Arc::as_ptr(step))));
    }
    steps
}

/// The recipe on a line of a Makefile, or the compiler that it chooses.
fn shell_part(line: &str) -> Option<&str> {
    if let Some(recipe) = line.strip_prefix('\t') {
        return Some(recipe.trim_start_matches(['@', '-']));
    }
    let (variable, value) = line.split_once('=')?;
    is_among(variable.trim_matches([' ', ':', '?']), "CC CXX LD").then_some(value)
}

fn may_be_tool(name: &str) -> bool {
    const SHELLS_OWN: &str = "cd exit export set unset source eval exec read for case esac fi done in \
        function return local declare shift trap wait ulimit umask type command builtin pushd popd \
        shopt break continue let alias";
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "+-_.".contains(c))
        && !is_among(name, SHELLS_OWN)
}
