//! `problem.yaml`: the kind of problem and its limits.

use std::time::Duration;

use crate::model::{ByteSize, DerivedTimeLimit, Limits, Result, Seconds, Suite};
use crate::suite::formats::package::mebibytes;
use crate::suite::formats::yaml::Node;
use crate::suite::tree::Tree;
use crate::text;

const USED_KEYS: &str = "problem_format_version type limits validation validator_flags grading \
    scoring languages constants";
const UNUSED_KEYS: &str = "name uuid version author credits source source_url license \
    rights_owner embargo_until keywords allow_file_writing libraries";
const USED_LIMITS: &str = "time_limit time_multiplier time_multipliers time_resolution memory \
    output validation_time validation_memory validation_output validation_passes";
const UNUSED_LIMITS: &str =
    "time_safety_margin time_for_AC_submissions code compilation_time compilation_memory";

/// The format's typical defaults. The time only caps the runs that a limit is derived from.
const DEFAULT_LIMITS: Limits =
    Limits { time: Duration::from_secs(60), memory: ByteSize::mib(2048), output: ByteSize::mib(8) };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    Legacy,
    /// It changed over time, so packages that claim it mix the keys of the other two.
    Draft,
    Current,
}

#[derive(Debug)]
pub struct ProblemSpec {
    pub version: Version,
    pub scoring: bool,
    pub interactive: bool,
    /// Above 1 for a multi-pass problem.
    pub passes: u32,
    /// Where a legacy package asks for its own output validator.
    pub custom_validation: Option<Node>,
    /// Whether a legacy package's validator writes scores.
    pub validator_scores: bool,
    pub validator_flags: Option<Node>,
    pub checker_limits: Limits,
}

#[derive(Clone, Copy, PartialEq)]
enum Trait {
    Plain,
    Scoring,
    Interactive,
    MultiPass,
    SubmitAnswer,
    Custom,
    Scores,
}

fn title(root: &Node) -> Option<String> {
    let name = root.get("name")?;
    let first = || name.entries().ok()?.first().map(|entry| &entry.1);
    name.get("en").or_else(first).unwrap_or(name).text().ok().map(String::from)
}

/// Also sets the suite's title and limits.
pub fn read(root: &Node, tree: &Tree, suite: &mut Suite) -> Result<ProblemSpec> {
    let version = version(root)?;
    root.check_keys(USED_KEYS, UNUSED_KEYS, &mut suite.warnings)?;
    let (kinds, validation) = (kinds(root)?, validation(root)?);
    let has = |wanted| kinds.contains(&wanted) || validation.contains(&wanted);
    suite.title = title(root);
    note_unenforced(root, suite)?;
    let limit = |key| root.get("limits").and_then(|limits| limits.get(key));
    if let Some(limits) = root.get("limits") {
        limits.check_keys(USED_LIMITS, UNUSED_LIMITS, &mut suite.warnings)?;
    }
    let size = |key, default| match limit(key) {
        Some(node) => node.limit().map(mebibytes),
        None => Ok(default),
    };
    let time = |key| limit(key).map(|node| node.limit().map(Duration::from_secs_f64)).transpose();
    let stated = time("time_limit")?.or(time_limit_of_other_tools(tree)?);
    // The format's own tools do not measure a dialogue, and right solutions pass 8 MiB in some.
    let usual = if has(Trait::Interactive) { Limits::default() } else { DEFAULT_LIMITS };
    suite.limits = Limits {
        time: stated.unwrap_or(DEFAULT_LIMITS.time),
        memory: size(
            "memory",
            memory_limit_of_other_tools(tree)?.unwrap_or(DEFAULT_LIMITS.memory),
        )?,
        output: size("output", usual.output)?,
    };
    let multiplier = limit("time_multipliers").and_then(|map| map.get("ac_to_time_limit"));
    let multiplier = multiplier.or(limit("time_multiplier")).map(Node::limit).transpose()?;
    let derived = DerivedTimeLimit {
        multiplier: multiplier.unwrap_or(if version == Version::Legacy { 5.0 } else { 2.0 }),
        resolution: time("time_resolution")?.unwrap_or(Duration::from_secs(1)),
    };
    suite.derived_time_limit = stated.is_none().then_some(derived);
    let passes = limit("validation_passes").map(Node::limit).transpose()?.unwrap_or(2.0);
    Ok(ProblemSpec {
        version,
        scoring: has(Trait::Scoring),
        interactive: has(Trait::Interactive),
        passes: if has(Trait::MultiPass) { passes as u32 } else { 1 },
        custom_validation: root.get("validation").filter(|_| has(Trait::Custom)).cloned(),
        validator_scores: has(Trait::Scores),
        validator_flags: root.get("validator_flags").cloned(),
        checker_limits: Limits {
            time: time("validation_time")?.unwrap_or(DEFAULT_LIMITS.time),
            memory: size("validation_memory", DEFAULT_LIMITS.memory)?,
            output: size("validation_output", DEFAULT_LIMITS.output)?,
        },
    })
}

fn version(root: &Node) -> Result<Version> {
    let Some(node) = root.get("problem_format_version") else { return Ok(Version::Legacy) };
    let versions = [
        ("legacy", Version::Legacy),
        ("legacy-icpc", Version::Legacy),
        ("2023-07", Version::Draft),
        ("2023-07-draft", Version::Draft),
        ("2025-09-draft", Version::Current),
        ("2025-09", Version::Current),
        ("draft", Version::Current),
    ];
    node.choose(node.text()?, &versions)
}

fn kinds(root: &Node) -> Result<Vec<Trait>> {
    let Some(node) = root.get("type") else { return Ok(Vec::new()) };
    let choices = [
        ("pass-fail", Trait::Plain),
        ("scoring", Trait::Scoring),
        ("interactive", Trait::Interactive),
        ("multi-pass", Trait::MultiPass),
        ("submit-answer", Trait::SubmitAnswer),
    ];
    let kinds: Vec<Trait> =
        node.words()?.iter().map(|word| node.choose(word, &choices)).collect::<Result<_>>()?;
    if kinds.contains(&Trait::SubmitAnswer) {
        return Err(
            node.error("submit-answer problems are not supported: only programs are graded")
        );
    }
    Ok(kinds)
}

fn validation(root: &Node) -> Result<Vec<Trait>> {
    let Some(node) = root.get("validation") else { return Ok(Vec::new()) };
    let choices = [
        ("default", Trait::Plain),
        ("custom", Trait::Custom),
        ("score", Trait::Scores),
        ("scoring", Trait::Scores),
        ("interactive", Trait::Interactive),
        ("multi-pass", Trait::MultiPass),
        ("multipass", Trait::MultiPass),
    ];
    if !node.is_map() {
        return node.words()?.iter().map(|word| node.choose(word, &choices)).collect();
    }
    // Early drafts wrote a map of flags.
    let mut traits = vec![Trait::Custom];
    for (key, value) in node.entries()? {
        let (is_on, named) = (value.flag()?, key.choose(key.text()?, &choices)?);
        if is_on {
            traits.push(named);
        }
    }
    Ok(traits)
}

fn note_unenforced(root: &Node, suite: &mut Suite) -> Result<()> {
    let mut warn = |node: &Node, cause: &str| suite.warnings.push(node.error(cause).to_string());
    if let Some(languages) = root.get("languages")
        && languages.words()? != ["all"]
    {
        warn(languages, "`languages` is not enforced: submissions in any language are graded");
    }
    for key in ["code", "compilation_time", "compilation_memory"] {
        if let Some(limit) = root.get("limits").and_then(|limits| limits.get(key)) {
            warn(limit, &format!("the limit `{key}` is not supported; the grader's own applies"));
        }
    }
    let objective =
        root.get("grading").or(root.get("scoring")).and_then(|map| map.get("objective"));
    if let Some(objective) = objective
        && objective.text()? == "min"
    {
        warn(objective, "lower scores are better here, but reports take higher ones as better");
    }
    Ok(())
}

fn memory_limit_of_other_tools(tree: &Tree) -> Result<Option<ByteSize>> {
    const NAME: &str = ".memlimit";
    let Some(content) = tree.peek(NAME) else { return Ok(None) };
    match content.trim().parse() {
        Ok(mib @ 1.0..=1e6) => Ok(Some(mebibytes(mib))),
        _ => Err(tree.error(NAME, "expected a number of MiB, from 1 to 1000000")),
    }
}

/// The legacy format cannot state a time limit, so DOMjudge and BAPCtools keep one beside it.
fn time_limit_of_other_tools(tree: &Tree) -> Result<Option<Duration>> {
    for name in [".timelimit", "domjudge-problem.ini"] {
        let Some(file) = tree.get(name) else { continue };
        let content = text::decode(&file.content.read()?).into_owned();
        let mut settings = content.lines().filter_map(|line| line.split_once('='));
        let value = match name {
            ".timelimit" => Some(content.as_str()),
            _ => settings.find(|(key, _)| key.trim() == "timelimit").map(|(_, value)| value),
        };
        if let Some(value) = value {
            return match value.trim().trim_matches(['\'', '"']).parse() {
                Ok(Seconds(Duration::ZERO)) => {
                    Err(tree.error(name, "a time limit must be above 0"))
                }
                Ok(Seconds(time)) => Ok(Some(time)),
                Err(cause) => Err(tree.error(name, cause)),
            };
        }
    }
    Ok(None)
}
