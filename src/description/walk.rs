//! Lists the parts of a description, however deep they lie.

use crate::model::{InputPart, RoundCount, StatedRange, VariableId};

/// Each part before those within it.
pub fn all_parts(parts: &[InputPart]) -> Vec<&InputPart> {
    let mut all = Vec::new();
    for part in parts {
        all.push(part);
        match part {
            InputPart::Repeat(repetition) => all.extend(all_parts(&repetition.body)),
            InputPart::Either(choices) => all.extend(choices.iter().flat_map(|c| all_parts(c))),
            _ => {}
        }
    }
    all
}

/// The variables whose bounds the description states, each with its bounds.
pub fn bounded_variables(parts: &[InputPart]) -> Vec<(VariableId, &StatedRange)> {
    let (mut bounded, mut ends) = (Vec::new(), Vec::new());
    for part in all_parts(parts) {
        match part {
            InputPart::Number(field) if !ends.contains(&field.id) => {
                bounded.push((field.id, &field.range));
            }
            InputPart::Text(field) => bounded.push((field.id, &field.length)),
            InputPart::Repeat(repetition) => {
                ends.extend(repetition.graph.iter().flat_map(|graph| graph.ends));
                if let RoundCount::Open { id, range, .. } = &repetition.count {
                    bounded.push((*id, range));
                }
            }
            _ => {}
        }
    }
    bounded
}
