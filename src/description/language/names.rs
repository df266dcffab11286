//! The variables of a description, and what each name means at the point that is being compiled.

use super::formula::{Formula, MOST_DECIMALS, ROUND, WrittenFormula};
use crate::description::evaluate::evaluate;
use crate::model::{
    Error, Expression, Operator, Result, StatedExpression, Variable, VariableId, VariableRole,
};
use crate::text;

const MOST_VARIABLES: usize = 300;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NameMeaning {
    Number,
    Word,
    /// The values of a repetition that is over.
    List,
    /// A number that the description does not name itself, and whose name it may take over.
    Implied,
}

#[derive(Clone)]
pub struct DeclaredName {
    pub name: String,
    pub id: VariableId,
    pub meaning: NameMeaning,
}

#[derive(Default)]
pub struct NameTable {
    pub variables: Vec<Variable>,
    /// From the outermost. The last of a name counts.
    pub visible: Vec<DeclaredName>,
    /// The totals that are being added up.
    pub totals: Vec<(Formula, VariableId)>,
    /// Those of them of which no term has been read yet.
    pub unread_totals: Vec<VariableId>,
}

/// An expression whose value is a whole number of this many decimal places.
pub type ScaledExpression = (Expression, u32);

impl NameTable {
    /// A variable that no name stands for yet.
    pub fn add(&mut self, name: &str, line: usize, decimals: u32) -> Result<VariableId> {
        if self.variables.len() == MOST_VARIABLES {
            let cause =
                format!("`input` may have {MOST_VARIABLES} variables, totals and repetitions");
            return Err(Error::input(cause).at_line(line));
        }
        let (name, role) = (name.into(), VariableRole::Unused);
        self.variables.push(Variable { name, line, decimals, role, is_indexed: false });
        Ok(self.variables.len() - 1)
    }

    /// Lets the variable's name stand for it from here on.
    pub fn show(&mut self, id: VariableId, meaning: NameMeaning) -> Result<()> {
        let Variable { name, line, .. } = &self.variables[id];
        let is_taken = |other: &&DeclaredName| {
            matches!(other.meaning, NameMeaning::Number | NameMeaning::Word)
        };
        match self.find(name).filter(is_taken) {
            Some(_) if meaning == NameMeaning::Implied => {}
            Some(other) => {
                let cause = format!(
                    "`{name}` is declared on line {} already",
                    self.variables[other.id].line
                );
                return Err(Error::input(cause).at_line(*line).with_remedy("choose another name"));
            }
            None => self.visible.push(DeclaredName { name: name.clone(), id, meaning }),
        }
        Ok(())
    }

    fn find(&self, name: &str) -> Option<&DeclaredName> {
        self.visible.iter().rev().find(|declared| declared.name == name)
    }

    /// Notes what the expression makes of its variables.
    pub fn put_to_use(&mut self, expression: &Expression, role: VariableRole) {
        for id in expression.variables() {
            self.variables[id].role = self.variables[id].role.max(role);
        }
    }

    /// A bound or a count, for a value of this many decimals.
    pub fn bind(
        &mut self,
        written: &WrittenFormula,
        decimals: u32,
        role: VariableRole,
    ) -> Result<StatedExpression> {
        let WrittenFormula { formula, text, line } = written;
        let (expression, own) = self.resolve(formula).map_err(|error| error.at_line(*line))?;
        if own > decimals {
            let error = Error::input(format!("`{text}` has more decimals than a value here may"));
            return Err(error.at_line(*line).with_remedy("a decimal is `x: 0.0..1.0 decimals 6`"));
        }
        self.put_to_use(&expression, role);
        let expression = rescaled((expression, own), decimals);
        Ok(StatedExpression { expression, text: text.clone(), line: *line })
    }

    pub fn resolve(&mut self, formula: &Formula) -> Result<ScaledExpression> {
        let id = match formula {
            Formula::Number(value, decimals) => {
                return Ok((Expression::Constant(*value), *decimals));
            }
            Formula::Operation(operator, operands) => return self.operation(*operator, operands),
            Formula::Element(name, position) => return self.element(name, position),
            Formula::Name(name) => self.number(name)?,
            Formula::Length(name) => match self.declared(name)? {
                DeclaredName { id, meaning: NameMeaning::Word, .. } => *id,
                _ => {
                    return Err(Error::input(format!(
                        "`{name}` is no single word, so it has no `len`"
                    )));
                }
            },
            Formula::Total(.., words) => {
                if self.has_unread_total(formula) {
                    return Err(Error::input(format!("`{words}` comes before its values")));
                }
                self.total(formula)
                    .ok_or_else(|| Error::input(format!("`{words}` is within another total")))?
            }
        };
        Ok((Expression::Value(id), self.variables[id].decimals))
    }

    fn total(&self, formula: &Formula) -> Option<VariableId> {
        self.totals.iter().rev().find(|total| total.0 == *formula).map(|total| total.1)
    }

    pub fn has_unread_total(&self, formula: &Formula) -> bool {
        let mut totals = formula.pieces().into_iter().filter_map(|piece| self.total(piece));
        totals.any(|id| self.unread_totals.contains(&id))
    }

    fn declared(&self, name: &str) -> Result<&DeclaredName> {
        self.find(name).ok_or_else(|| {
            let names = self.visible.iter().map(|declared| declared.name.as_str());
            let remedy = match self.variables.iter().find(|variable| variable.name == name) {
                _ if name == ROUND => Some("it is the position in an array or a `repeat`".into()),
                Some(inner) => {
                    Some(format!("that of line {} is known only in its own block", inner.line))
                }
                None if name.starts_with("count(") => {
                    Some("no grid or word of one part here has that character".into())
                }
                None => text::did_you_mean(name, names),
            };
            Error { remedy, ..Error::input(format!("`{name}` is not known here")) }
        })
    }

    fn number(&self, name: &str) -> Result<VariableId> {
        let DeclaredName { id, meaning, .. } = self.declared(name)?;
        let (what, remedy) = match meaning {
            NameMeaning::Number | NameMeaning::Implied => return Ok(*id),
            NameMeaning::Word => ("is a word", format!("use len({name})")),
            NameMeaning::List => {
                ("has many values", format!("use {name}[i], max({name}) or sum({name})"))
            }
        };
        Err(Error::input(format!("`{name}` {what}")).with_remedy(remedy))
    }

    fn element(&mut self, name: &str, position: &Formula) -> Result<ScaledExpression> {
        let DeclaredName { id, meaning, .. } = *self.declared(name)?;
        let decimals = self.variables[id].decimals;
        let is_in_round = self.find(ROUND).is_some_and(|round| round.id < id);
        match (meaning, self.resolve(position)?) {
            (NameMeaning::Number, _) if is_in_round && position.is_round() => {
                Ok((Expression::Value(id), decimals))
            }
            (NameMeaning::Number | NameMeaning::List, (position, 0)) => {
                self.variables[id].is_indexed = true;
                Ok((Expression::Element(id, position.into()), decimals))
            }
            _ => Err(Error::input(format!("`{name}[...]` needs numbers, and a whole position"))),
        }
    }

    fn operation(
        &mut self,
        operator: Operator,
        [left, right]: &[Formula; 2],
    ) -> Result<ScaledExpression> {
        use Operator::*;
        if matches!(operator, And | Or) {
            require_condition(left).and(require_condition(right))?;
        }
        let (left, right) = (self.resolve(left)?, self.resolve(right)?);
        let (widest, product) = (left.1.max(right.1), left.1 + right.1);
        let (left, right, decimals) = match operator {
            Multiply if product <= 2 * MOST_DECIMALS => (left.0, right.0, product),
            Multiply | Divide | Remainder | Power if widest > 0 => {
                return Err(Error::input(
                    "`/`, `%`, `^` and long products take whole numbers only",
                ));
            }
            Less | AtMost | Equal | Unequal => (rescaled(left, widest), rescaled(right, widest), 0),
            _ => (rescaled(left, widest), rescaled(right, widest), widest),
        };
        let expression = folded(Expression::operation(operator, left, right));
        if expression.variables().is_empty() && !matches!(expression, Expression::Constant(_)) {
            return Err(Error::input("this divides by zero, or is too large"));
        }
        Ok((expression, decimals))
    }
}

pub fn require_condition(formula: &Formula) -> Result<()> {
    use Operator::*;
    match formula {
        Formula::Operation(Less | AtMost | Equal | Unequal | And | Or, _) => Ok(()),
        _ => Err(Error::input("a condition must compare two things, as `n <= 10` does")),
    }
}

fn rescaled((expression, own): ScaledExpression, decimals: u32) -> Expression {
    if own == decimals {
        return expression;
    }
    let unit = Expression::Constant(10i128.pow(decimals - own));
    folded(Expression::operation(Operator::Multiply, expression, unit))
}

/// A constant in place of an expression without variables.
pub fn folded(expression: Expression) -> Expression {
    let value = expression.variables().is_empty().then(|| evaluate(&expression, &[], &[]).exact());
    value.flatten().map_or(expression, Expression::Constant)
}
