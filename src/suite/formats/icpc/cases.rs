//! A package's `data/` folder: its cases in order, with the settings that each one inherits.

use std::collections::BTreeMap;
use std::ops::Range;

use super::problem::{ProblemSpec, Version};
use crate::model::{Aggregation, Case, Checker, Comparison, Group, Result, Suite, TokenRules};
use crate::suite::formats::yaml::{self, Node};
use crate::suite::probes::{self, PROBE_FOLDERS};
use crate::suite::tree::Tree;
use crate::text;
use crate::text::path::{is_within, split};

pub const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
const USED_KEYS: &str = "args input_validator_args input_validator_flags output_validator_args \
    output_validator_flags full_feedback hint max_score score_aggregation require_pass scoring \
    static_validation_score on_reject grading grader_flags accept_score reject_score range";
const UNUSED_KEYS: &str = "description desc input_visualizer_args output_visualizer_args \
    static_validator_args answer_validator_args";

/// A folder under `data/` that has cases.
pub struct DataFolder {
    /// Relative to `data/`.
    pub name: String,
    pub settings: Option<Node>,
    pub inherited: Inherited,
    pub cases: Range<usize>,
    pub items: Vec<DataItem>,
}

pub enum DataItem {
    Case(usize),
    Folder(DataFolder),
}

impl DataFolder {
    pub fn folders(&self) -> impl Iterator<Item = &DataFolder> {
        self.items.iter().filter_map(|item| match item {
            DataItem::Case(_) => None,
            DataItem::Folder(folder) => Some(folder),
        })
    }

    /// Every case in and below the folder, as direct members that are worth nothing yet.
    pub fn flat(&self, aggregation: Aggregation, points: f64) -> Group {
        Group { points, aggregation, ..Group::of_cases(self.cases.clone()) }
    }

    /// The first of `keys` that this folder or one below it sets.
    pub fn find_key(&self, keys: &[&str]) -> Option<&Node> {
        let own = self.settings.as_ref().and_then(|map| keys.iter().find_map(|key| map.get(key)));
        own.or_else(|| self.folders().find_map(|folder| folder.find_key(keys)))
    }
}

/// Settings files from the outermost inward.
#[derive(Clone, Default)]
pub struct Inherited(Vec<Node>);

impl Inherited {
    /// The innermost value of a key that goes by any of these spellings.
    pub fn get(&self, spellings: &[&str]) -> Option<&Node> {
        self.0.iter().rev().find_map(|map| spellings.iter().find_map(|key| map.get(key)))
    }

    fn with(&self, inner: Option<Node>) -> Self {
        Self(self.0.iter().cloned().chain(inner).collect())
    }
}

/// Fills in the suite's cases and probes. Its checker must be known already.
pub fn read(tree: &Tree, problem: &ProblemSpec, suite: &mut Suite) -> Result<DataFolder> {
    let mut reader = DataReader { tree, problem, suite };
    let root = reader.folder("data", &Inherited::default())?;
    for folder in PROBE_FOLDERS {
        for mut probe in probes::read(tree, folder)? {
            let mut inherited = root.inherited.clone();
            for (end, _) in probe.case.name.match_indices('/') {
                let path = format!("data/{}", &probe.case.name[..end]);
                inherited = inherited.with(reader.group_settings(&path)?);
            }
            reader.configure(&mut probe.case, &inherited)?;
            reader.suite.probes.push(probe);
        }
    }
    let known = || PROBE_FOLDERS.iter().chain(&["data/sample", "data/secret"]);
    let mut inputs = tree.under("data").iter().filter(|file| file.name.ends_with(".in"));
    if let Some(stray) = inputs.find(|file| !known().any(|folder| is_within(&file.name, folder))) {
        let cause = "cases outside data/sample and data/secret are not used";
        suite.warnings.push(tree.error(&stray.name, cause).to_string());
    }
    Ok(root)
}

struct DataReader<'a> {
    tree: &'a Tree,
    problem: &'a ProblemSpec,
    suite: &'a mut Suite,
}

impl DataReader<'_> {
    fn folder(&mut self, path: &str, outer: &Inherited) -> Result<DataFolder> {
        let settings = self.group_settings(path)?;
        let inherited = outer.with(settings.clone());
        let (first, mut items) = (self.suite.cases.len(), Vec::new());
        let mut children = self.tree.children(path);
        children.retain(|child| path != "data" || matches!(*child, "data/sample" | "data/secret"));
        // The format orders by name without the extension, character by character.
        children.sort_by_key(|child| input_stem(child).unwrap_or(child));
        for child in children {
            match (self.tree.get(child), input_stem(child)) {
                (Some(input), Some(stem)) => {
                    let answer = self.tree.get(&format!("{stem}.ans")).map(|f| f.content.clone());
                    let mut case = Case::new(&stem["data/".len()..], input.content.clone(), answer);
                    self.configure(&mut case, &inherited)?;
                    items.push(DataItem::Case(self.suite.cases.len()));
                    self.suite.cases.push(case);
                }
                (None, _) if !child.ends_with(".files") => {
                    let folder = self.folder(child, &inherited)?;
                    if !folder.cases.is_empty() {
                        items.push(DataItem::Folder(folder));
                    }
                }
                _ => {}
            }
        }
        let name = path.strip_prefix("data/").unwrap_or_default().into();
        Ok(DataFolder { name, settings, inherited, cases: first..self.suite.cases.len(), items })
    }

    fn group_settings(&mut self, path: &str) -> Result<Option<Node>> {
        let mut names = GROUP_FILES.iter().map(|file| format!("{path}/{file}"));
        let found = names.find(|name| self.tree.get(name).is_some());
        found.map_or(Ok(None), |name| self.settings(&name))
    }

    fn settings(&mut self, name: &str) -> Result<Option<Node>> {
        let Some(map) = yaml::read(self.tree, name)? else { return Ok(None) };
        map.check_keys(USED_KEYS, UNUSED_KEYS, &mut self.suite.warnings)?;
        if let Some(node) = map.get("static_validation_score") {
            return Err(node.error("static validators are not supported"));
        }
        Ok(Some(map))
    }

    fn configure(&mut self, case: &mut Case, inherited: &Inherited) -> Result<()> {
        let stem = format!("data/{}", case.name);
        let settings = inherited.with(self.settings(&format!("{stem}.yaml"))?);
        let shown = settings.get(&["full_feedback"]).map(Node::flag).transpose()?;
        // An interactive problem's input is the interactor's secret, even in a sample.
        case.sample = shown.unwrap_or(is_within(&case.name, "sample")) && !self.problem.interactive;
        case.limits_stderr = self.problem.version == Version::Current;
        case.args = settings.get(&["args"]).map_or(Ok(Vec::new()), Node::words)?;
        case.files = self.tree.contents(&format!("{stem}.files"));
        case.hint = match (settings.get(&["hint"]), self.tree.get(&format!("{stem}.hint"))) {
            (Some(hint), _) => Some(hint.text()?.trim().into()),
            (None, Some(file)) => Some(text::decode(&file.content.read()?).trim().into()),
            (None, None) => None,
        };
        if let Some(node) = settings.get(&["input_validator_args", "input_validator_flags"]) {
            case.validator_args = by_validator(node)?;
        }
        let own = settings.get(&["output_validator_args", "output_validator_flags"]);
        let mut sources = self.problem.validator_flags.iter().chain(own);
        let mut flags = Vec::new();
        for node in sources.clone() {
            flags.extend(by_validator(node)?.into_values().flatten());
        }
        match (&self.suite.checker, sources.next_back()) {
            (Checker::Program(_), _) => case.checker_args = flags,
            (Checker::Compare(_), Some(node)) => case.comparison = Some(comparison(node, &flags)?),
            (Checker::Compare(_), None) => {}
        }
        Ok(())
    }
}

fn input_stem(name: &str) -> Option<&str> {
    let (stem, extension) = name.rsplit_once('.')?;
    (extension.eq_ignore_ascii_case("in") && !split(stem).1.is_empty()).then_some(stem)
}

/// Arguments for every validator, for those named as keys, or as legacy's `name` and `flags`.
fn by_validator(node: &Node) -> Result<BTreeMap<String, Vec<String>>> {
    if !node.is_map() {
        return Ok([(String::new(), node.words()?)].into());
    }
    if let (Some(name), Some(flags)) = (node.get("name"), node.get("flags")) {
        return Ok([(name.text()?.into(), flags.words()?)].into());
    }
    node.entries()?.iter().map(|(name, args)| Ok((name.text()?.into(), args.words()?))).collect()
}

/// The default output validator under these flags.
fn comparison(node: &Node, flags: &[String]) -> Result<Comparison> {
    #[derive(Clone, Copy)]
    enum Flag {
        Case,
        Space,
        Tolerance { absolute: bool, relative: bool },
    }
    let choices = [
        ("case_sensitive", Flag::Case),
        ("space_change_sensitive", Flag::Space),
        ("float_tolerance", Flag::Tolerance { absolute: true, relative: true }),
        ("float_absolute_tolerance", Flag::Tolerance { absolute: true, relative: false }),
        ("float_relative_tolerance", Flag::Tolerance { absolute: false, relative: true }),
    ];
    let mut rules = TokenRules { ignore_case: true, ..TokenRules::default() };
    let mut words = flags.iter().flat_map(|flag| flag.split_whitespace());
    while let Some(word) = words.next() {
        match node.choose(word, &choices)? {
            Flag::Case => rules.ignore_case = false,
            Flag::Space => rules.exact_spacing = true,
            Flag::Tolerance { absolute, relative } => {
                let value = words.next().and_then(|number| number.parse().ok());
                let value = value.filter(|value: &f64| value.is_finite() && *value >= 0.0);
                let value = value.ok_or_else(|| node.error(format!("`{word}` needs a number")))?;
                if absolute {
                    rules.absolute_tolerance = Some(value);
                }
                if relative {
                    rules.relative_tolerance = Some(value);
                }
            }
        }
    }
    Ok(Comparison::Tokens(rules))
}
