//! Reads arithmetic and conditions, with their names as they are written.

use super::cursor::LineCursor;
use crate::model::{Operator, Result, TotalKind};

const MOST_DEPTH: usize = 24;
const MOST_COPIED_PIECES: usize = 100;
pub const MOST_DECIMALS: u32 = 18;
const LARGEST: i128 = 10i128.pow(36);

#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    /// A whole number of this many decimal places.
    Number(i128, u32),
    /// `count(A)` is a name too, which a text with that character declares.
    Name(String),
    Length(String),
    Element(String, Box<Formula>),
    /// With the words that it is known by.
    Total(TotalKind, Box<Formula>, String),
    Operation(Operator, Box<[Formula; 2]>),
}

#[derive(Clone, Debug)]
pub struct WrittenFormula {
    pub formula: Formula,
    pub text: String,
    pub line: usize,
}

impl Formula {
    pub fn operation(operator: Operator, left: Self, right: Self) -> Self {
        Self::Operation(operator, Box::new([left, right]))
    }

    /// Itself, and all within it but the terms of totals.
    pub fn pieces(&self) -> Vec<&Self> {
        let inner = match self {
            Self::Element(_, position) => position.pieces(),
            Self::Operation(_, operands) => operands.iter().flat_map(Self::pieces).collect(),
            _ => Vec::new(),
        };
        [vec![self], inner].concat()
    }

    fn size(&self) -> usize {
        let of_piece =
            |piece: &&Self| if let Self::Total(_, term, _) = piece { term.size() } else { 1 };
        self.pieces().iter().map(of_piece).sum()
    }

    /// Whether it is about each value that the field called `name` has.
    pub fn is_about(&self, name: &str) -> bool {
        self.pieces().into_iter().any(|piece| match piece {
            Self::Name(own) | Self::Length(own) => own == name,
            Self::Element(own, position) => own == name && position.is_round(),
            _ => false,
        })
    }

    /// As `is_about`, in the terms of totals too.
    pub fn mentions(&self, name: &str) -> bool {
        let in_term =
            |piece: &&Self| matches!(piece, Self::Total(_, term, _) if term.mentions(name));
        self.is_about(name) || self.pieces().iter().any(in_term)
    }

    pub fn is_round(&self) -> bool {
        matches!(self, Self::Name(name) if name == ROUND)
    }

    /// The conditions that must all hold for it to hold.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match self {
            Self::Operation(Operator::And, both) => both.iter().flat_map(Self::conjuncts).collect(),
            other => vec![other],
        }
    }
}

/// The name of the position in an array, and of the round of a `repeat`.
pub const ROUND: &str = "i";

pub fn count_name(character: u8) -> String {
    format!("count({})", character as char)
}

pub fn condition(cursor: &mut LineCursor) -> Result<WrittenFormula> {
    written(cursor, |parser| parser.disjunction())
}

pub fn arithmetic(cursor: &mut LineCursor) -> Result<WrittenFormula> {
    written(cursor, |parser| parser.sum())
}

fn written(
    cursor: &mut LineCursor,
    read: impl Fn(&mut FormulaParser) -> Result<Formula>,
) -> Result<WrittenFormula> {
    let start = *cursor;
    let formula = read(&mut FormulaParser { cursor, depth: 0 })?;
    Ok(WrittenFormula { formula, text: cursor.since(start).into(), line: cursor.line })
}

struct FormulaParser<'c, 'a> {
    cursor: &'c mut LineCursor<'a>,
    depth: usize,
}

impl FormulaParser<'_, '_> {
    fn chain(
        &mut self,
        operators: &[(&str, Operator)],
        operand: fn(&mut Self) -> Result<Formula>,
    ) -> Result<Formula> {
        let mut left = operand(self)?;
        while let Some(operator) = self.cursor.take_one(operators) {
            left = Formula::operation(operator, left, operand(self)?);
        }
        Ok(left)
    }

    fn nested(&mut self, read: fn(&mut Self) -> Result<Formula>) -> Result<Formula> {
        self.depth += 1;
        if self.depth > MOST_DEPTH {
            return Err(self.cursor.error(format!("a formula may nest {MOST_DEPTH} deep")));
        }
        let inner = read(self);
        self.depth -= 1;
        inner
    }

    /// What stands twice in a result would, one within another, grow without bound.
    fn check_copy(&self, formula: &Formula) -> Result<()> {
        match formula.size() > MOST_COPIED_PIECES {
            true => Err(self.cursor.error("this formula is too long")),
            false => Ok(()),
        }
    }

    fn disjunction(&mut self) -> Result<Formula> {
        self.chain(&[("or ||", Operator::Or)], |parser| {
            parser.chain(&[("and &&", Operator::And)], Self::comparison)
        })
    }

    /// `a < b <= c` means `a < b and b <= c`.
    fn comparison(&mut self) -> Result<Formula> {
        use Operator::{And, AtMost, Equal, Less, Unequal};
        // With whether the sides change places.
        let signs = [
            ("<= ≤", (AtMost, false)),
            (">= ≥", (AtMost, true)),
            ("<", (Less, false)),
            (">", (Less, true)),
            ("== =", (Equal, false)),
            ("!= ≠", (Unequal, false)),
        ];
        if self.cursor.take("not") {
            return Ok(Formula::operation(
                Equal,
                self.nested(Self::comparison)?,
                Formula::Number(0, 0),
            ));
        }
        let (mut left, mut all) = (self.sum()?, Vec::new());
        while let Some((operator, is_turned)) = self.cursor.take_one(&signs) {
            let right = self.sum()?;
            if !all.is_empty() {
                self.check_copy(&left)?;
            }
            let (a, b) = if is_turned { (right.clone(), left) } else { (left, right.clone()) };
            all.push(Formula::operation(operator, a, b));
            left = right;
        }
        Ok(all.into_iter().reduce(|a, b| Formula::operation(And, a, b)).unwrap_or(left))
    }

    fn sum(&mut self) -> Result<Formula> {
        use Operator::{Add, Divide, Multiply, Remainder, Subtract};
        self.chain(&[("+", Add), ("- −", Subtract)], |parser| {
            parser.chain(&[("* × · ⋅", Multiply), ("/", Divide), ("%", Remainder)], Self::signed)
        })
    }

    fn signed(&mut self) -> Result<Formula> {
        if self.cursor.take_one(&[("- −", ())]).is_some() {
            return Ok(negated(self.nested(Self::signed)?));
        }
        let base = self.operand()?;
        match self.cursor.take_one(&[("^ **", Operator::Power)]) {
            Some(power) => Ok(Formula::operation(power, base, self.nested(Self::signed)?)),
            None => Ok(base),
        }
    }

    fn operand(&mut self) -> Result<Formula> {
        let start = *self.cursor;
        if self.cursor.take("(") {
            return self.closed_by(")");
        } else if self.cursor.rest().starts_with(|c: char| c.is_ascii_digit()) {
            return self.number();
        }
        let name = self.cursor.name().ok_or_else(|| start.expected("a number or a name"))?;
        let is_joined = self.cursor.is_joined();
        let opens_term = |c: char| c.is_alphanumeric() || c == '(';
        if is_joined && self.cursor.take("[") {
            Ok(Formula::Element(name.into(), self.closed_by("]")?.into()))
        } else if is_joined && self.cursor.rest().starts_with('(') {
            self.call(name, start)
        } else if name == "sum" && self.cursor.rest().starts_with(opens_term) {
            let term = self.nested(Self::sum)?;
            Ok(Formula::Total(TotalKind::Sum, term.into(), self.cursor.since(start).into()))
        } else {
            Ok(Formula::Name(name.into()))
        }
    }

    fn closed_by(&mut self, close: &str) -> Result<Formula> {
        let inner = self.nested(Self::disjunction)?;
        self.cursor.require(close).map(|()| inner)
    }

    fn call(&mut self, name: &str, start: LineCursor) -> Result<Formula> {
        if name == "count" {
            let (character, length) = match self.cursor.rest().as_bytes() {
                [_, b'"' | b'\'', character, b'"' | b'\'', b')', ..] => (*character, 5),
                [_, character, b')', ..] => (*character, 3),
                _ => return Err(start.error("`count` takes one character, as in `count(#)`")),
            };
            self.cursor.skip(length);
            return Ok(Formula::Name(count_name(character)));
        }
        self.cursor.require("(")?;
        let mut arguments = vec![self.nested(Self::disjunction)?];
        while self.cursor.take(",") {
            arguments.push(self.nested(Self::disjunction)?);
        }
        self.cursor.require(")")?;
        let total = |kind, term: &Formula| {
            Formula::Total(kind, term.clone().into(), self.cursor.since(start).into())
        };
        let of_all = |operator, first: &Formula, others: &[Formula]| {
            others.iter().cloned().fold(first.clone(), |a, b| Formula::operation(operator, a, b))
        };
        Ok(match (name, &arguments[..]) {
            ("sum", [term]) => total(TotalKind::Sum, term),
            ("min", [term]) => total(TotalKind::Min, term),
            ("max", [term]) => total(TotalKind::Max, term),
            ("min", [first, others @ ..]) => of_all(Operator::Min, first, others),
            ("max", [first, others @ ..]) => of_all(Operator::Max, first, others),
            ("abs", [value]) => {
                self.check_copy(value)?;
                of_all(Operator::Max, value, &[negated(value.clone())])
            }
            ("len", [Formula::Name(word)]) => Formula::Length(word.clone()),
            _ => {
                let known =
                    "sum(a), min(a), max(a), min(x, y), max(x, y), abs(x), len(s) and count(#)";
                let error = start.error(format!("cannot work out `{}`", self.cursor.since(start)));
                return Err(error.with_remedy(format!("the functions are {known}")));
            }
        })
    }

    /// Such as `1_000`, `0.25` or `2.5e5`.
    fn number(&mut self) -> Result<Formula> {
        let rest = self.cursor.rest();
        let bytes = rest.as_bytes();
        let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
        let belongs = |&at: &usize| match bytes[at] {
            b'.' => is_digit(at + 1) && bytes[at - 1] != b'.',
            b'-' | b'+' => matches!(bytes[at - 1], b'e' | b'E'),
            byte => byte.is_ascii_alphanumeric() || byte == b'_',
        };
        let word = &rest[..(0..bytes.len()).take_while(belongs).count()];
        let number = parse_number(&word.replace('_', "")).ok_or_else(|| {
            let error = self.cursor.error(format!("`{word}` is no number up to 1e36"));
            error.with_remedy("write them as 100, 0.5 or 2e5, and products with `*`")
        })?;
        self.cursor.skip(word.len());
        Ok(number)
    }
}

fn negated(formula: Formula) -> Formula {
    Formula::operation(Operator::Subtract, Formula::Number(0, 0), formula)
}

fn parse_number(word: &str) -> Option<Formula> {
    let (digits, exponent) = word.split_once(['e', 'E']).unwrap_or((word, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let value: i128 = format!("{whole}{fraction}").parse().ok()?;
    let places = i32::try_from(fraction.len()).ok()?.checked_sub(exponent.parse().ok()?)?;
    let (value, places) = match u32::try_from(places) {
        Ok(places) => (value, places),
        Err(_) => (value.checked_mul(10i128.checked_pow(places.unsigned_abs())?)?, 0),
    };
    (value <= LARGEST && places <= MOST_DECIMALS).then_some(Formula::Number(value, places))
}
