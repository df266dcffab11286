//! Writes an edited input, with each number brought within its bounds and each list cut to its count.

use crate::description::evaluate::{add_to_total, exactly, start_total};
use crate::description::interval::Interval;
use crate::description::memory::InputMemory;
use crate::description::output::InputWriter;
use crate::description::reader::Reading;
use crate::model::{
    Description, InputPart, NumberField, Repetition, RoundCount, StatedExpression, TextField,
    ValueOrder,
};

/// The length of an input, then how far its values are from the plainest.
pub type InputWeight = (usize, u128);

/// None where a bound or a count cannot be worked out.
pub fn rewrite(description: &Description, readings: &[Reading]) -> Option<(Vec<u8>, InputWeight)> {
    let (memory, output) = (InputMemory::new(description), InputWriter::default());
    let ranked = vec![Vec::new(); description.variables.len()];
    let mut rewriter = Rewriter { description, memory, output, ranked, distance: 0 };
    rewriter.block(&description.parts, readings)?;
    let weight = (rewriter.output.bytes.len(), rewriter.distance);
    Some((rewriter.output.bytes, weight))
}

struct Rewriter<'a> {
    description: &'a Description,
    memory: InputMemory,
    output: InputWriter,
    /// By variable: the values that are left of a permutation, in rising order.
    ranked: Vec<Vec<i128>>,
    distance: u128,
}

impl Rewriter<'_> {
    fn block(&mut self, parts: &[InputPart], readings: &[Reading]) -> Option<()> {
        for (part, reading) in parts.iter().zip(readings) {
            let InputMemory { values, histories, .. } = &mut self.memory;
            match (part, reading) {
                (InputPart::Number(field), &Reading::Number(value)) => self.number(field, value)?,
                (InputPart::Text(field), Reading::Text(rows)) => self.text(field, rows)?,
                (InputPart::Repeat(repetition), Reading::Rounds(rounds)) => {
                    self.repeat(repetition, rounds)?
                }
                (InputPart::Either(choices), Reading::Choice(chosen, readings)) => {
                    self.block(&choices[*chosen], readings)?;
                }
                (InputPart::Literal(word), _) => self.output.word(word.as_bytes()),
                (InputPart::LineEnd, _) => self.output.end_line(),
                (InputPart::StartTotal(total), _) => start_total(*total, values),
                (InputPart::AddToTotal(total, term), _) => {
                    add_to_total(*total, term, values, histories)
                }
                _ => {}
            }
        }
        Some(())
    }

    fn exactly(&self, stated: &StatedExpression) -> Option<i128> {
        exactly(&stated.expression, &self.memory)
    }

    fn size(&self, stated: &StatedExpression) -> Option<usize> {
        self.exactly(stated)?.try_into().ok()
    }

    fn number(&mut self, field: &NumberField, value: i128) -> Option<()> {
        let NumberField { id, order, .. } = *field;
        let (low, high) = (self.exactly(&field.range.low)?, self.exactly(&field.range.high)?);
        let value = match self.ranked[id].binary_search(&value) {
            Ok(rank) => low + rank as i128,
            Err(_) => value,
        };
        let low = low.max(self.memory.histories[id].floor(order).unwrap_or(low));
        let value = Interval { low, high }.nearest(value);
        self.memory.set(id, value, order);
        self.output.number(value, field.least_decimals..=self.description.variables[id].decimals);
        self.distance =
            self.distance.saturating_add(2 * value.unsigned_abs() + u128::from(value < 0));
        Some(())
    }

    fn text(&mut self, field: &TextField, rows: &[Vec<u8>]) -> Option<()> {
        let count = field.rows.as_ref().map_or(Some(1), |count| self.size(count))?;
        let longest = self.size(&field.length.high)?;
        let rows = rows.iter().take(count).map(|row| &row[..row.len().min(longest)]);
        for row in rows.clone() {
            self.memory.values[field.id] = Interval::of(row.len() as i128);
            self.output.word(row);
            if field.rows.is_some() {
                self.output.end_line();
            }
            let rank = |(at, character)| {
                field.pattern.allowed_at(at, row.len()).iter().position(|one| one == character)
            };
            let ranks = row.iter().enumerate().filter_map(rank).sum::<usize>();
            self.distance = self.distance.saturating_add(ranks as u128);
        }
        for &(character, id) in &field.counted {
            let count = rows.clone().flatten().filter(|&&one| one == character).count();
            self.memory.values[id] = Interval::of(count as i128);
        }
        Some(())
    }

    fn repeat(&mut self, repetition: &Repetition, rounds: &[Vec<Reading>]) -> Option<()> {
        let most = match &repetition.count {
            RoundCount::Stated(count) => self.size(count)?,
            RoundCount::Open { range, .. } => self.size(&range.high)?,
        };
        let rounds = &rounds[..rounds.len().min(most)];
        for (index, part) in repetition.body.iter().enumerate() {
            if let InputPart::Number(NumberField { id, order: ValueOrder::Permutation, .. }) = part
            {
                let value = |round: &Vec<Reading>| match round[index] {
                    Reading::Number(value) => Some(value),
                    _ => None,
                };
                self.ranked[*id] = rounds.iter().filter_map(value).collect();
                self.ranked[*id].sort_unstable();
            }
        }
        for (round, readings) in (1..).zip(rounds) {
            self.memory.begin_round(repetition, round);
            self.block(&repetition.body, readings)?;
        }
        Some(())
    }
}
