//! The keys of `suite.toml` for a checker, and the arguments that programs are given.

use serde::Deserialize;
use toml::Spanned;

use crate::model::{Comparison, Convention, LooseComparison, TokenRules};

const DEFAULT_TOLERANCE: f64 = 1e-6;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table, such as { kind = \"contains\" }")]
pub struct CheckerTable {
    pub kind: Option<CheckerKind>,
    pub tolerance: Option<Spanned<f64>>,
    pub ignore_case: Option<Spanned<bool>>,
    pub program: Option<Spanned<String>>,
    pub args: Option<Spanned<Vec<Argument>>>,
    pub interactive: Option<Spanned<bool>>,
    pub interactor: Option<Spanned<String>>,
    pub passes: Option<Spanned<u32>>,
    pub full_score: Option<Spanned<f64>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CheckerKind {
    Tokens,
    Lines,
    Exact,
    Float,
    Contains,
    Suffix,
    Numbers,
    Regex,
    Testlib,
    Icpc,
    Cms,
}

impl CheckerKind {
    /// None for a kind that runs no program.
    pub fn convention(self) -> Option<Convention> {
        match self {
            Self::Testlib => Some(Convention::Testlib),
            Self::Icpc => Some(Convention::Icpc),
            Self::Cms => Some(Convention::Cms),
            _ => None,
        }
    }
}

impl CheckerTable {
    /// A tolerance alone says enough.
    pub fn kind(&self) -> CheckerKind {
        let implied = self.tolerance.as_ref().map(|_| CheckerKind::Float);
        self.kind.or(implied).unwrap_or(CheckerKind::Tokens)
    }

    /// An `interactor` alone says enough.
    pub fn is_interactive(&self) -> bool {
        self.interactive.as_ref().map_or(self.interactor.is_some(), |on| *on.get_ref())
    }

    /// What it says, for a kind that runs no program.
    pub fn comparison(&self) -> Comparison {
        let kind = self.kind();
        let stated = self.tolerance.as_ref().map(|tolerance| *tolerance.get_ref());
        let tolerance = stated.or((kind == CheckerKind::Float).then_some(DEFAULT_TOLERANCE));
        let rules = TokenRules {
            ignore_case: self.ignore_case.as_ref().is_some_and(|ignores| *ignores.get_ref()),
            absolute_tolerance: tolerance,
            relative_tolerance: tolerance,
            ..TokenRules::default()
        };
        match kind {
            CheckerKind::Lines => Comparison::Lines,
            CheckerKind::Exact => Comparison::Exact,
            CheckerKind::Contains => Comparison::Loose(LooseComparison::Contains, rules),
            CheckerKind::Suffix => Comparison::Loose(LooseComparison::Suffix, rules),
            CheckerKind::Numbers => Comparison::Loose(LooseComparison::Numbers, rules),
            CheckerKind::Regex => Comparison::Loose(LooseComparison::Pattern, rules),
            _ => Comparison::Tokens(rules),
        }
    }
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "an argument is a string or a whole number")]
pub enum Argument {
    Text(String),
    Number(i64),
}

pub fn arguments(list: &[Argument]) -> Vec<String> {
    let text = |argument: &Argument| match argument {
        Argument::Text(text) => text.clone(),
        Argument::Number(number) => number.to_string(),
    };
    list.iter().map(text).collect()
}
