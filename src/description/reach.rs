//! Finds the bounds of a description that no input of a suite reaches.

use super::lookahead::extremes;
use super::output::spelled;
use super::reader::{Sightings, sight};
use super::walk::{all_parts, bounded_variables};
use crate::model::{
    Description, Expression, InputPart, Operator, StatedExpression, TotalKind, VariableId,
};

pub struct ReachedBounds<'d> {
    description: &'d Description,
    sightings: Vec<Sightings>,
}

impl<'d> ReachedBounds<'d> {
    pub fn new(description: &'d Description) -> Self {
        Self { description, sightings: vec![Sightings::default(); description.variables.len()] }
    }

    /// An invalid input counts for nothing.
    pub fn add(&mut self, input: &[u8]) {
        sight(self.description, input, &mut self.sightings);
    }

    /// Such as "n = 1 (the least is 2)". With `wider`, only those that its own conditions narrow.
    pub fn missed(&self, wider: Option<&Description>) -> Vec<String> {
        let texts: Vec<VariableId> = all_parts(&self.description.parts)
            .into_iter()
            .filter_map(|part| if let InputPart::Text(text) = part { Some(text.id) } else { None })
            .collect();
        let mut missed = Vec::new();
        let own = self.own_conditions(wider);
        for (id, range) in bounded_variables(&self.description.parts) {
            if wider.is_some() && !own.iter().any(|one| one.expression.variables().contains(&id)) {
                continue;
            }
            let (variable, seen) = (&self.description.variables[id], self.sightings[id]);
            let Some(possible) = extremes(self.description, id) else { continue };
            let name = match texts.contains(&id) {
                true => format!("len({})", variable.name),
                false => variable.name.clone(),
            };
            let Some(had) = seen.range else {
                missed.extend(
                    wider.is_none().then(|| format!("any {name} (line {})", variable.line)),
                );
                continue;
            };
            let outer = wider.and_then(|wider| extremes(wider, self.twin(id, wider)?));
            let spell = |value| spelled(value, variable.decimals);
            let sides = [
                (&range.low, seen.was_at_low, possible.low, had.low, outer.map(|o| o.low), "least"),
                (
                    &range.high,
                    seen.was_at_high,
                    possible.high,
                    had.high,
                    outer.map(|o| o.high),
                    "most",
                ),
            ];
            for (bound, was_at, extreme, had, outer, side) in sides {
                let falls_short = if side == "least" { had > extreme } else { had < extreme };
                let is_fixed = matches!(bound.expression, Expression::Constant(_));
                if !is_fixed && wider.is_none() {
                    // Other conditions may keep it from that bound, but not from its extreme.
                    let is_reached = was_at || !falls_short;
                    missed.extend((!is_reached).then(|| format!("{name} = {}", bound.text)));
                } else if falls_short && outer != Some(extreme) {
                    missed.push(format!(
                        "{name} = {} (the {side} is {})",
                        spell(extreme),
                        spell(had)
                    ));
                }
            }
        }
        missed.extend(self.missed_sums(&own));
        missed
    }

    /// The same variable in a description that was made from the same text.
    fn twin(&self, id: VariableId, other: &Description) -> Option<VariableId> {
        let own = &self.description.variables[id];
        other.variables.iter().position(|one| one.name == own.name && one.line == own.line)
    }

    fn own_conditions(&self, wider: Option<&Description>) -> Vec<&StatedExpression> {
        let outer = wider.map(conditions).unwrap_or_default();
        let is_own = |one: &&StatedExpression| outer.iter().all(|other| other.text != one.text);
        conditions(self.description).into_iter().filter(is_own).collect()
    }

    fn missed_sums(&self, conditions: &[&StatedExpression]) -> Vec<String> {
        let parts = all_parts(&self.description.parts);
        let is_sum = |id| {
            parts.iter().any(|part| {
                matches!(part, InputPart::StartTotal(t) if t.id == id && t.kind == TotalKind::Sum)
            })
        };
        let mut missed = Vec::new();
        for condition in conditions {
            if let Expression::Operation(Operator::AtMost | Operator::Less, sides) =
                &condition.expression
                && let [Expression::Value(id), Expression::Constant(_)] = **sides
                && let (true, Some(had)) = (is_sum(id), self.sightings[id].range)
                && let Some(most) = extremes(self.description, id).filter(|m| m.high > had.high)
            {
                let variable = &self.description.variables[id];
                let [most, had] = [most.high, had.high].map(|sum| spelled(sum, variable.decimals));
                missed.push(format!("{} = {most} (the most is {had})", variable.name));
            }
        }
        missed
    }
}

fn conditions(description: &Description) -> Vec<&StatedExpression> {
    let parts = all_parts(&description.parts).into_iter();
    parts
        .filter_map(|part| if let InputPart::Check(one) = part { Some(one) } else { None })
        .collect()
}
