//! The built-in ways to compare an output with its answer.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    /// `tokens`, `float` and the ICPC default validator.
    Tokens(TokenRules),
    Lines,
    Exact,
    /// The answer says only part of what the output holds.
    Loose(LooseComparison, TokenRules),
}

impl Default for Comparison {
    fn default() -> Self {
        Self::Tokens(TokenRules::default())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LooseComparison {
    Contains,
    Suffix,
    Numbers,
    Pattern,
    /// GitHub Classroom's three, which trim both sides first.
    TrimmedEqual,
    TrimmedSubstring,
    TrimmedPattern,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TokenRules {
    pub ignore_case: bool,
    pub exact_spacing: bool,
    /// Line breaks must be where the answer has them, and only other spacing is free.
    pub exact_lines: bool,
    /// Two finite decimals match when either tolerance holds.
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    /// An integer of the answer gets no tolerance, though `2.0` is 2.
    pub exact_integers: bool,
}

impl Comparison {
    pub fn ignores_case(self) -> bool {
        matches!(self, Self::Tokens(rules) | Self::Loose(_, rules) if rules.ignore_case)
    }

    /// Whether the answer is a regular expression.
    pub fn takes_pattern(self) -> bool {
        matches!(self, Self::Loose(LooseComparison::Pattern | LooseComparison::TrimmedPattern, _))
    }
}
