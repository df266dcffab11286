//! What a suite's own solutions should get: by their folders, and by `submissions.yaml`.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use globset::{GlobBuilder, GlobMatcher};

use crate::model::Verdict::{Accepted, TimeLimit, WrongAnswer};
use crate::model::{Expectation, Result, Scope, Suite, Verdict};
use crate::program::StatedProgram;
use crate::score;
use crate::suite::formats::yaml::{self, Node};
use crate::suite::programs::Programs;
use crate::suite::solutions::{self, CRASHES};
use crate::suite::unused;
use crate::text::{self, path::split};

const FILE_NAME: &str = "submissions/submissions.yaml";
const RULE_KEYS: &str = "permitted required score message use_for_time_limit";
const OTHER_KEYS: &str = "language entrypoint authors model_solution";

/// Reads the solutions. `by_folder` gives what those in a folder should get unless the file says more.
pub fn read(
    programs: Programs,
    suite: &mut Suite,
    by_folder: impl Fn(&str, &Suite) -> Option<Expectation>,
) -> Result<()> {
    let misplaced = programs.tree.get(split(FILE_NAME).1).map(|file| file.name.as_str());
    unused::warn(suite, programs.tree, misplaced, "not used; it belongs in submissions/");
    let file = yaml::read(programs.tree, FILE_NAME)?;
    let entries = file.as_ref().map_or(Ok(&[][..]), Node::entries)?;
    let names = solutions::names(programs.tree);
    let mut tables = Vec::new();
    for (pattern, table) in entries {
        let glob = glob(pattern)?;
        if !names.iter().any(|name| covers(&glob, name)) {
            let cause = format!("`{}` matches no solution", pattern.text()?);
            suite.unchecked.push(pattern.error(cause).to_string());
        }
        tables.push((pattern.text()?, glob, table, scoped_rules(table, suite)?));
    }
    let loose = programs.tree.children(solutions::FOLDER).into_iter();
    for path in loose.filter(|name| programs.languages.for_name(name).is_some()) {
        solutions::note_unrun(suite, path, "it is in no folder that names a verdict");
    }
    for name in names {
        let label = split(name).0;
        let usual = by_folder(label, suite);
        let mut rules =
            Vec::from_iter(usual.map(|expectation| SolutionRule { expectation, opted_out: false }));
        let (has_default, mut stated) = (!rules.is_empty(), StatedProgram::default());
        for (pattern, _, table, scoped) in tables.iter().filter(|table| covers(&table.1, name)) {
            // A folder's own name changes its default, where any other pattern adds to it.
            if has_default && *pattern == label {
                rules[0].read(table)?;
            } else {
                let mut rule = SolutionRule::default();
                rule.read(table)?;
                rules.push(rule);
            }
            rules.extend(scoped.iter().cloned());
            let text = |key| table.get(key).map(Node::text).transpose();
            stated.language = text("language")?.or(stated.language);
            stated.entry = text("entrypoint")?.or(stated.entry);
        }
        let timed = rules.iter().flat_map(|rule| rule.timed_cases(suite.cases.len()));
        let timed_cases = BTreeSet::from_iter(timed).into_iter().collect();
        let expectations = rules.into_iter().map(|rule| rule.expectation).collect();
        solutions::add(suite, programs, name, stated, expectations, timed_cases);
    }
    Ok(())
}

#[derive(Clone, Default)]
struct SolutionRule {
    expectation: Expectation,
    opted_out: bool,
}

impl SolutionRule {
    /// Replaces what `table` gives, and keeps the rest.
    fn read(&mut self, table: &Node) -> Result<()> {
        let expectation = &mut self.expectation;
        if let Some(node) = table.get("permitted") {
            (expectation.permitted, expectation.lenient) = (verdicts(node)?, false);
        }
        if let Some(node) = table.get("required") {
            expectation.required = verdicts(node)?;
        }
        if let Some(node) = table.get("score") {
            expectation.score = Some(score_range(node)?);
        }
        if let Some(node) = table.get("message") {
            // A checker's message is compared with its spacing evened out.
            expectation.message = Some(text::single_spaced(node.text()?));
        }
        let Some(node) = table.get("use_for_time_limit") else { return Ok(()) };
        match node.text()? {
            "lower" if expectation.permitted.is_empty() => {
                expectation.permitted = [&[Accepted, WrongAnswer], &CRASHES[..]].concat();
            }
            "lower" => expectation.permitted.retain(|&verdict| verdict != TimeLimit),
            "upper" => expectation.required = vec![TimeLimit],
            _ => self.opted_out = !node.flag()?,
        }
        Ok(())
    }

    fn timed_cases(&self, count: usize) -> Vec<usize> {
        let Expectation { scope, permitted, lenient, .. } = &self.expectation;
        let never_slow = !permitted.is_empty() && !permitted.contains(&TimeLimit) && !lenient;
        match scope {
            _ if !never_slow || self.opted_out => Vec::new(),
            Some(scope) => scope.cases.clone(),
            None => (0..count).collect(),
        }
    }
}

/// The rules that a table gives for some of the cases.
fn scoped_rules(table: &Node, suite: &mut Suite) -> Result<Vec<SolutionRule>> {
    let known = || RULE_KEYS.split(' ').chain(OTHER_KEYS.split(' '));
    let mut rules = Vec::new();
    for (key, inner) in table.entries()? {
        let name = key.text()?;
        if known().any(|known| known == name) {
            continue;
        } else if !inner.is_map() {
            return key
                .choose(name, &known().map(|key| (key, ())).collect::<Vec<_>>())
                .map(|()| rules);
        }
        inner.check_keys(RULE_KEYS, "", &mut suite.warnings)?;
        let (glob, mut rule) = (glob(key)?, SolutionRule::default());
        rule.read(inner)?;
        let cases: Vec<usize> =
            (0..suite.cases.len()).filter(|&case| covers(&glob, &suite.cases[case].name)).collect();
        let mut groups = score::group_names(suite);
        groups.push("secret");
        groups.retain(|group| glob.is_match(group));
        let score = rule.expectation.score.take();
        if cases.is_empty() || (score.is_some() && groups.is_empty()) {
            let cause = format!(
                "`{name}` matches no {}",
                if cases.is_empty() { "case" } else { "scored group" }
            );
            suite.unchecked.push(key.error(cause).to_string());
            continue;
        }
        if score.is_some() {
            for group in groups {
                let scope = Some(Scope { name: group.into(), cases: Vec::new() });
                let expectation = Expectation { scope, score: score.clone(), ..Default::default() };
                rules.push(SolutionRule { expectation, opted_out: false });
            }
        }
        rule.expectation.scope = Some(Scope { name: name.into(), cases });
        rules.push(rule);
    }
    Ok(rules)
}

fn glob(pattern: &Node) -> Result<GlobMatcher> {
    let text = pattern.text()?.replace(' ', "");
    let glob = GlobBuilder::new(&text).literal_separator(true).empty_alternates(true).build();
    Ok(glob.map_err(|error| pattern.error(error.to_string()))?.compile_matcher())
}

/// Whether the pattern matches `name` or a folder above it.
fn covers(glob: &GlobMatcher, name: &str) -> bool {
    glob.is_match(name) || name.match_indices('/').any(|(end, _)| glob.is_match(&name[..end]))
}

fn verdicts(list: &Node) -> Result<Vec<Verdict>> {
    let choices: [(&str, &[Verdict]); 7] = [
        ("AC", &[Accepted]),
        ("WA", &[WrongAnswer]),
        ("TLE", &[TimeLimit]),
        ("RTE", &CRASHES),
        ("RE", &[Verdict::RuntimeError]),
        ("MLE", &[Verdict::MemoryLimit]),
        ("OLE", &[Verdict::OutputLimit]),
    ];
    let chosen = list.words()?.into_iter().map(|word| list.choose(&word, &choices));
    Ok(chosen.collect::<Result<Vec<_>>>()?.concat())
}

fn score_range(node: &Node) -> Result<RangeInclusive<f64>> {
    let ends: Vec<Option<f64>> = node.words()?.iter().map(|word| word.parse().ok()).collect();
    match ends[..] {
        [Some(exact)] => Ok(exact..=exact),
        [Some(low), Some(high)] if low <= high => Ok(low..=high),
        _ => Err(node.error("`score` is a number, or a list of the lowest and the highest")),
    }
}
