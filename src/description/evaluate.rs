//! Works out expressions, exactly or as far as the values are known.

use super::interval::Interval;
use super::memory::{InputMemory, ValueHistory};
use crate::model::{Expression, Operator, RunningTotal, TotalKind};

pub fn evaluate(
    expression: &Expression,
    values: &[Interval],
    histories: &[ValueHistory],
) -> Interval {
    match expression {
        Expression::Constant(value) => Interval::of(*value),
        Expression::Value(id) => values[*id],
        Expression::Element(id, position) => {
            let position = evaluate(position, values, histories).exact();
            let position = position.and_then(|position| usize::try_from(position - 1).ok());
            let element = position.and_then(|position| histories[*id].list.get(position));
            element.map_or(Interval::ANY, |&value| Interval::of(value))
        }
        Expression::Operation(operator, operands) => {
            let [left, right] = &**operands;
            operate(
                *operator,
                evaluate(left, values, histories),
                evaluate(right, values, histories),
            )
        }
    }
}

/// None after a division by zero, an overflow or a position outside its array.
pub fn exactly(expression: &Expression, memory: &InputMemory) -> Option<i128> {
    evaluate(expression, &memory.values, &memory.histories).exact()
}

pub fn operate(operator: Operator, left: Interval, right: Interval) -> Interval {
    let must_be_equal = || left.exact().is_some() && left == right;
    match operator {
        Operator::Add => left.plus(right),
        Operator::Subtract => left.minus(right),
        Operator::Multiply => left.times(right),
        Operator::Divide => left.divided_by(right),
        Operator::Remainder => left.remainder(right),
        Operator::Power => left.to_power(right),
        Operator::Min | Operator::And => left.at_corners(right, i128::min),
        Operator::Max | Operator::Or => left.at_corners(right, i128::max),
        Operator::Less => Interval::truth(left.high >= right.low, left.low < right.high),
        Operator::AtMost => Interval::truth(left.high > right.low, left.low <= right.high),
        Operator::Equal => Interval::truth(!must_be_equal(), left.overlap(right).is_some()),
        Operator::Unequal => Interval::truth(left.overlap(right).is_some(), !must_be_equal()),
    }
}

/// Gives a total the value that it has before any term.
pub fn start_total(total: RunningTotal, values: &mut [Interval]) {
    values[total.id] = match total.kind {
        TotalKind::Sum => Interval::of(0),
        TotalKind::Min => Interval::at_least(Interval::ANY.high),
        TotalKind::Max => Interval::at_most(Interval::ANY.low),
    };
}

pub fn add_to_total(
    total: RunningTotal,
    term: &Expression,
    values: &mut [Interval],
    histories: &[ValueHistory],
) {
    let operator = match total.kind {
        TotalKind::Sum => Operator::Add,
        TotalKind::Min => Operator::Min,
        TotalKind::Max => Operator::Max,
    };
    values[total.id] = operate(operator, values[total.id], evaluate(term, values, histories));
}
